//! What each key does in a form.

use itertools::Itertools;

use super::{Asked, Focus, Form, Mode};
use crate::engine::{Fields, Kind, Pick, Place};
use crate::tui::dialog::chooser::{Manner, Step};
use crate::tui::dialog::field::Field;
use crate::tui::dialog::page::Target;
use crate::tui::dialog::sheet::Typed;
use crate::tui::dialog::{FORCE, INTERRUPTIONS, interrupt};
use crate::tui::{Action, Context, Input, Table};

/// Leaves the present row out.
pub const SKIP: char = '.';
/// Adds to the list that was last picked from.
pub const AND: char = ',';
pub const MORE: char = '/';

/// What is left to do once a key has had its effect on the form.
enum Then {
    Wait,
    Play,
    Close,
    Warn(String),
    /// The same key goes to what is asked next.
    Again,
    Unused,
}

impl Form {
    pub(super) fn on_input(&mut self, input: Input, cx: &mut Context) -> Action {
        let Some(table) = &cx.table else { return Action::Close };
        let then = match self.react(input, table) {
            Then::Again => self.react(input, table),
            then => then,
        };
        match then {
            Then::Play => return self.play(cx),
            Then::Close => return Action::Close,
            Then::Unused => return interrupt(input, &self.interruptions),
            Then::Warn(why) => cx.warn(why),
            // A choice has keys of its own, so a form with nothing else to set gives way to it.
            Then::Wait if self.outlook.asks_choice && self.needs_no_dice() && self.has_nothing_to_set() => {
                return self.play(cx);
            }
            Then::Wait | Then::Again => {}
        }
        Action::Stay
    }

    fn has_nothing_to_set(&self) -> bool {
        matches!(self.focus, Focus::Ready) && self.fields().all(|field| field.param.required)
    }

    fn react(&mut self, input: Input, table: &Table) -> Then {
        let then = match (input, &self.focus) {
            (Input::Click(at), _) => {
                return self.drawer.targets.at(at).map_or(Then::Wait, |target| self.click(target, table));
            }
            (Input::Esc, _) => return self.back_out(table),
            (_, Focus::Asking { what: Asked::Rows, .. }) => self.pick_rows(input, table),
            (_, Focus::Asking { .. }) => self.pick_value(input, table),
            (_, Focus::Ready) => self.take_dice(input, table),
        };
        if matches!(then, Then::Unused) { self.use_option(input, table) } else { then }
    }

    /// Esc leaves an option that was opened by choice, and otherwise the dialog.
    fn back_out(&mut self, table: &Table) -> Then {
        match &self.focus {
            Focus::Asking { what: what @ Asked::Field(_), mode: Mode::Replace, .. }
            | Focus::Asking { what, mode: Mode::Add, .. } => {
                self.trail.push(what.clone());
                self.go_on(table);
                Then::Wait
            }
            _ => Then::Close,
        }
    }

    fn pick_rows(&mut self, input: Input, table: &Table) -> Then {
        let Focus::Asking { chooser, mode, .. } = &self.focus else { return Then::Unused };
        let has_ticks = self.draft.ticked().next().is_some();
        match input {
            Input::Char(' ') => {
                let Some(id) = chooser.highlighted() else { return Then::Wait };
                let was_ticked = self.draft.ticked().any(|(_, row)| row.pick.value == id);
                self.draft.tick(&id, !was_ticked);
                self.row = 0;
                self.update(table);
                Then::Wait
            }
            Input::Enter if has_ticks && chooser.is_blank() && *mode != Mode::Add => {
                self.trail.push(Asked::Rows);
                self.go_on(table);
                if self.needs_no_dice() { Then::Play } else { Then::Wait }
            }
            Input::Enter if self.draft.tick_command(chooser.typed.text(), table.view()) => {
                self.trail.push(Asked::Rows);
                self.row = 0;
                self.update(table);
                self.go_on(table);
                Then::Wait
            }
            _ => self.pick_value(input, table),
        }
    }

    fn pick_value(&mut self, input: Input, table: &Table) -> Then {
        let Focus::Asking { chooser, what, mode } = &mut self.focus else { return Then::Unused };
        if let Input::Char(key) = input {
            let is_elsewhere =
                self.hotkeys.press(key).is_some() || self.interruptions.iter().any(|(own, _)| *own == key);
            if is_elsewhere && chooser.is_blank() && !chooser.claims(key) && chooser.manner == Manner::Handle {
                return Then::Unused;
            }
        }
        let (step, manner, what, mode) = (chooser.handle(input), chooser.manner, what.clone(), *mode);
        let typed = chooser.typed.text().to_owned();
        let is_last_word = manner == Manner::Number
            || matches!(&what, Asked::Field(name) if self.field(name).is_some_and(|field| field.param.kind == Kind::Text));
        match (step, what) {
            (Step::Chosen(value), _) => {
                self.take(&value, table);
                let ends_it = input == Input::Enter && is_last_word && self.draft.spec.fields == Fields::None;
                if ends_it && self.needs_no_dice() { Then::Play } else { Then::Wait }
            }
            (Step::ChosenBefore(value), Asked::Field(name)) if matches!(input, Input::Tab | Input::BackTab) => {
                self.take(&value, table);
                self.ask(Asked::Field(name), Mode::Replace, table);
                Then::Unused
            }
            (Step::ChosenBefore(value), _) => {
                self.take(&value, table);
                Then::Again
            }
            // What a number would do is shown as it is typed.
            (Step::Pending, Asked::Field(name))
                if manner == Manner::Number && !typed.is_empty() && !typed.ends_with('.') =>
            {
                if mode != Mode::Add && self.draft.ticked().count() == 1 {
                    self.draft.set(self.row, &name, &typed, false);
                    self.update(table);
                    if let Focus::Asking { mode, .. } = &mut self.focus {
                        *mode = Mode::Replace;
                    }
                }
                Then::Wait
            }
            (Step::Pending, _) => Then::Wait,
            (Step::Passed, Asked::Field(_)) if input == Input::Delete => {
                self.take("", table);
                Then::Wait
            }
            (Step::Passed, _) if input == Input::Enter => {
                self.go_on(table);
                Then::Wait
            }
            (Step::Passed, _) => Then::Unused,
        }
    }

    fn take_dice(&mut self, input: Input, table: &Table) -> Then {
        match self.sheet.handle(input) {
            Typed::Finished => Then::Play,
            Typed::Wrong(why) => Then::Warn(why),
            Typed::Pending => {
                self.follow_sheet();
                Then::Wait
            }
            Typed::Passed => match (input, self.first_number()) {
                (Input::Enter, _) => Then::Play,
                (Input::Char(key), Some(name)) if key.is_ascii_digit() && self.hotkeys.press(key).is_none() => {
                    self.ask(Asked::Field(name), Mode::Replace, table);
                    Then::Again
                }
                _ => Then::Unused,
            },
        }
    }

    fn first_number(&self) -> Option<String> {
        self.fields().find(|field| field.is_number()).map(|field| field.name().to_owned())
    }

    fn use_option(&mut self, input: Input, table: &Table) -> Then {
        match input {
            Input::Char(FORCE) if self.outlook.refusal.as_ref().is_some_and(|refusal| refusal.can_force) => {
                self.draft.is_forced = true;
                let had_dice = self.sheet.current().is_none() && !self.sheet.slots.is_empty();
                self.update(table);
                self.go_on(table);
                return if had_dice || self.needs_no_dice() { Then::Play } else { Then::Wait };
            }
            Input::Char(MORE) => return self.click(Target::MoreOptions, table),
            Input::Char(SKIP) if self.draft.ticked().count() > 1 => return self.click(Target::Row(self.row), table),
            Input::Char(AND) => self.add_to_list(table),
            Input::Char(key) => return self.use_letter(key, table),
            Input::Backspace => {
                let what = self.trail.pop().unwrap_or(Asked::Rows);
                self.ask(what, Mode::Replace, table);
            }
            Input::Up | Input::Down if self.draft.ticked().count() > 1 && matches!(self.focus, Focus::Ready) => {
                let above = self.draft.ticked().map(|(place, _)| place).filter(|place| *place < self.row).last();
                self.move_to(if input == Input::Up { above.unwrap_or(0) } else { self.row + 1 });
            }
            Input::Tab | Input::Down | Input::Right => self.step_field(1, table),
            Input::BackTab | Input::Up | Input::Left => self.step_field(-1, table),
            _ => return Then::Unused,
        }
        Then::Wait
    }

    fn use_letter(&mut self, key: char, table: &Table) -> Then {
        // Its capital tells a handle from an option with the same letter.
        let begins = |pick: &Pick| pick.value.to_lowercase().starts_with(&key.to_lowercase().to_string());
        let handle = match self.target() {
            _ if !matches!(self.focus, Focus::Ready) || INTERRUPTIONS.contains(&key) => None,
            Some(field) => {
                (key.is_uppercase() || field.picks.iter().any(begins)).then(|| Asked::Field(field.name().to_owned()))
            }
            None => self.draft.rows.iter().any(|row| begins(&row.pick)).then_some(Asked::Rows),
        };
        match (self.hotkeys.press(key).cloned(), handle) {
            (Some(press), _) => self.press(&press, table),
            (None, Some(what)) => {
                self.ask(what, Mode::Replace, table);
                return Then::Again;
            }
            (None, None) => match self.hotkeys.press(key.to_ascii_lowercase()).cloned() {
                Some(press) => self.press(&press, table),
                None => return Then::Unused,
            },
        }
        Then::Wait
    }

    /// The last piece that the line names with a bare word.
    pub(super) fn target(&self) -> Option<&Field> {
        self.fields()
            .filter(|field| field.names_pieces() && field.param.place != Place::Key && field.picks.len() > 1)
            .last()
    }

    pub(super) fn latest_list(&self) -> Option<Asked> {
        let is_list = |what: &&Asked| match what {
            Asked::Rows => true,
            Asked::Field(name) => self.field(name).is_some_and(Field::takes_several),
        };
        self.trail.iter().rev().find(is_list).cloned().or(self.draft.rows_param().map(|_| Asked::Rows))
    }

    fn add_to_list(&mut self, table: &Table) {
        if let Some(what) = self.latest_list() {
            self.ask(what, Mode::Add, table);
        }
    }

    /// Opens the next or the previous field. Past either end come the dice.
    fn step_field(&mut self, by: isize, table: &Table) {
        let rows = self.draft.rows_param().map(|_| Asked::Rows);
        let stops =
            rows.into_iter().chain(self.fields().map(|field| Asked::Field(field.name().to_owned()))).collect_vec();
        let next = match &self.focus {
            Focus::Asking { what, .. } => {
                stops.iter().position(|stop| stop == what).and_then(|place| place.checked_add_signed(by))
            }
            Focus::Ready if by > 0 => Some(usize::from(stops.len() > 1 && stops.first() == Some(&Asked::Rows))),
            Focus::Ready => stops.len().checked_sub(1),
        };
        match next.and_then(|place| stops.get(place)) {
            Some(what) => self.ask(what.clone(), Mode::Replace, table),
            None => self.go_on(table),
        }
    }

    fn click(&mut self, target: Target, table: &Table) -> Then {
        match target {
            Target::Pick(value) => self.take(&value, table),
            Target::Option(press) => self.press(&press, table),
            Target::Slot(place) => {
                self.sheet.move_to(place);
                self.go_on(table);
            }
            Target::Row(place) => {
                if let Some(row) = self.draft.rows.get_mut(place) {
                    row.is_ticked = !row.is_ticked;
                }
                self.update(table);
                self.go_on(table);
            }
            Target::MoreOptions => {
                self.shows_seldom = !self.shows_seldom;
                self.move_to(self.row);
            }
        }
        Then::Wait
    }
}
