//! The keys of a form, for the key bar and help.

use itertools::Itertools;

use super::keys::{AND, MORE, SKIP};
use super::{Asked, Focus, Form};
use crate::engine::Shown;
use crate::tui::KeyHint;
use crate::tui::dialog::chooser::InputMode;
use crate::tui::dialog::hotkeys::Press;
use crate::tui::dialog::{FORCE, interruption_hints};

impl Form {
    pub(super) fn has_advanced(&self) -> bool {
        self.all_fields().any(|field| field.param.shown == Shown::Advanced && !field.param.required)
    }

    pub(super) fn hints(&self) -> Vec<KeyHint> {
        let mut hints = match &self.focus {
            Focus::Asking { what: Asked::Rows, .. } => self.row_hints(),
            Focus::Asking { chooser, .. } => vec![
                match chooser.input_mode {
                    InputMode::Number => KeyHint::new("0-9", "type"),
                    _ => KeyHint::new("a-z", if chooser.is_picked_by_letter() { "pick" } else { "type" }),
                },
                KeyHint::new("Enter", "take it"),
                KeyHint::new("Tab", "next option"),
                KeyHint::new("Delete", "leave this option out").minor(),
            ],
            Focus::Ready => match &self.preview.refusal {
                Some(refusal) => refusal.can_force.then(|| KeyHint::new(FORCE, "do it anyway")).into_iter().collect(),
                None if self.dice_input.slots.is_empty() => vec![KeyHint::new("Enter", "do it")],
                None => self.dice_input.hints(),
            },
        };
        let skip = KeyHint::new(SKIP, "skip").explained("leave this row out");
        hints.extend((self.draft.ticked().count() > 1 && matches!(self.focus, Focus::Ready)).then_some(skip));
        let target = self.target().filter(|_| matches!(self.focus, Focus::Ready));
        hints.extend(target.map(|field| {
            KeyHint::new("A-Z", format!("new {}", field.name())).explained("a handle, typed with its capital")
        }));
        hints.push(KeyHint::new("Esc", "close"));
        hints.extend(
            self.latest_list()
                .filter(|_| !self.trail.is_empty())
                .map(|_| KeyHint::new(AND, "and").explained("add another to the list")),
        );
        hints.extend(interruption_hints(&self.interruptions).filter(|hint| hint.label != self.draft.spec.name));
        hints.extend(self.minor_hints().into_iter().map(KeyHint::minor));
        hints
    }

    fn row_hints(&self) -> Vec<KeyHint> {
        let all = if self.needs_no_dice() { "do it with those ticked" } else { "all those ticked" };
        let enter = KeyHint::new("Enter", if self.draft.ticked().next().is_some() { all } else { "take it" });
        let one = KeyHint::new("1-9", "just that one")
            .explained("picks one piece, as its handle does. A command's handle and Enter pick all of it");
        if self.draft.spec.is_tick_list {
            return vec![KeyHint::new("1-9 a-z", "tick"), enter];
        }
        let options = self.draft.ticked().next().map(|_| KeyHint::new("Tab", "options"));
        [one, enter, KeyHint::new("Space", "tick")].into_iter().chain(options).collect()
    }

    fn minor_hints(&self) -> Vec<KeyHint> {
        let mut hints =
            vec![KeyHint::new("Backspace", "go back a step"), KeyHint::new("Tab", "go through the options")];

        hints.extend(
            (self.draft.ticked().count() > 1).then(|| KeyHint::new("↑↓", "move; an option holds from that row down")),
        );
        hints.extend(self.has_advanced().then(|| KeyHint::new(MORE, "show or hide the advanced options")));
        for field in self.fields() {
            let is_its = |press: &Press| press.name() == field.name();
            let keys = self.hotkeys.all().iter().filter(|(_, press)| is_its(press)).map(|(key, _)| key).join(" ");
            hints.push(KeyHint::new(keys, format!("{}: {}", field.name(), field.param.help)));
        }
        hints
    }
}
