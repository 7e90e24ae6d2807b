//! What each key does in a form.

use itertools::Itertools;

use super::{Asked, Focus, Form, Mode};
use crate::engine::{Fields, Kind, Pick};
use crate::store::interruption_keys;
use crate::tui::dialog::chooser::{InputMode, Step, begins_with};
use crate::tui::dialog::dice_input::Typed;
use crate::tui::dialog::field::Field;
use crate::tui::dialog::page::Clickable;
use crate::tui::dialog::{FORCE, interrupt};
use crate::tui::{Action, Context, Input, OpenGame};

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
        let Some(open_game) = &cx.open_game else { return Action::Close };
        let (shown, asked, letter) = (self.preview.lines().collect_vec(), self.trail.len(), self.last_letter.take());
        let then = match self.react(input, open_game) {
            Then::Again => self.react(input, open_game),
            then => then,
        };
        let then = match then {
            // A key that has changed the line does not play it too: what is played has been seen.
            Then::Play if input != Input::Char(FORCE) && !self.preview.lines().eq(shown) => Then::Wait,
            Then::Play => self.doubt(letter, input).map_or(Then::Play, Then::Warn),
            then => then,
        };
        let asks_more = !matches!(self.focus, Focus::Ready) || self.dice_input.would_roll() || self.preview.asks_choice;
        if (self.trail.len() > asked && asks_more) || matches!(then, Then::Play) {
            cx.expect_stray_enter(input);
        }
        match then {
            Then::Play => return self.play(cx),
            Then::Close => return Action::Close,
            Then::Unused => return interrupt(input, &self.interruptions, cx),
            Then::Warn(why) => cx.warn(why),
            // A choice has keys of its own, so a form with nothing else to set gives way to it.
            Then::Wait if self.preview.asks_choice && self.needs_no_dice() && self.has_nothing_to_set() => {
                return self.play(cx);
            }
            Then::Wait | Then::Again => {}
        }
        Action::Stay
    }

    /// `s2` may be an option and a count, or a new target, so it waits for Enter.
    fn doubt(&self, letter: Option<char>, input: Input) -> Option<String> {
        let (Some(letter), Input::Char(digit @ '0'..='9')) = (letter, input) else { return None };
        let target = self.target().filter(|field| !self.trail.contains(&Asked::Field(field.name().to_owned())))?;
        let spelt = format!("{letter}{digit}");
        let pick = target.picks.iter().find(|pick| pick.value.to_lowercase().starts_with(&spelt))?;
        Some(format!(
            "`{spelt}` was taken as an option and a count: Enter plays that. To name {}, begin with a capital.",
            pick.value
        ))
    }

    fn has_nothing_to_set(&self) -> bool {
        matches!(self.focus, Focus::Ready) && self.fields().all(|field| field.param.required)
    }

    fn react(&mut self, input: Input, open_game: &OpenGame) -> Then {
        let then = match (input, &self.focus) {
            (Input::Click(at), _) => {
                return self.drawer.targets.at(at).map_or(Then::Wait, |target| self.click(target, open_game));
            }
            (Input::Esc, _) => return self.back_out(open_game),
            (_, Focus::Asking { what: Asked::Rows, .. }) => self.pick_rows(input, open_game),
            (_, Focus::Asking { .. }) => self.pick_value(input, open_game),
            (_, Focus::Ready) => self.take_dice(input, open_game),
        };
        if matches!(then, Then::Unused) { self.use_option(input, open_game) } else { then }
    }

    /// Esc leaves an option that was opened by choice, and otherwise the dialog.
    fn back_out(&mut self, open_game: &OpenGame) -> Then {
        match &self.focus {
            Focus::Asking { what: what @ Asked::Field(_), mode: Mode::Replace, .. }
            | Focus::Asking { what, mode: Mode::Add, .. } => {
                self.trail.push(what.clone());
                self.go_on(open_game);
                Then::Wait
            }
            _ => Then::Close,
        }
    }

    fn pick_rows(&mut self, input: Input, open_game: &OpenGame) -> Then {
        let Focus::Asking { chooser, mode, .. } = &self.focus else { return Then::Unused };
        let has_ticks = self.draft.ticked().next().is_some();
        match input {
            Input::Char(' ') => {
                let Some(id) = chooser.highlighted() else { return Then::Wait };
                self.toggle(&id, open_game);
                Then::Wait
            }
            Input::Tab if has_ticks && chooser.is_blank() => {
                self.trail.push(Asked::Rows);
                self.go_on(open_game);
                Then::Wait
            }
            Input::Enter if has_ticks && chooser.is_blank() && *mode != Mode::Add => {
                self.trail.push(Asked::Rows);
                self.go_on(open_game);
                if self.needs_no_dice() { Then::Play } else { Then::Wait }
            }
            Input::Enter if self.draft.tick_command(chooser.typed.text(), open_game.view()) => {
                self.trail.push(Asked::Rows);
                self.row = 0;
                self.update(open_game);
                self.go_on(open_game);
                Then::Wait
            }
            _ => self.pick_value(input, open_game),
        }
    }

    fn pick_value(&mut self, input: Input, open_game: &OpenGame) -> Then {
        let Focus::Asking { chooser, what, mode } = &mut self.focus else { return Then::Unused };
        if let Input::Char(key) = input
            && chooser.input_mode == InputMode::Handle
            && !chooser.claims(key)
            && self.interruptions.iter().any(|(own, _)| *own == key)
        {
            return Then::Unused;
        }
        let (step, input_mode, what, mode) = (chooser.handle(input), chooser.input_mode, what.clone(), *mode);
        let typed = chooser.typed.text().to_owned();
        let is_last_word = input_mode == InputMode::Number
            || matches!(&what, Asked::Field(name) if self.field(name).is_some_and(|field| field.param.kind == Kind::Text));
        match (step, what) {
            (Step::Chosen(value), _) => {
                self.take(&value, open_game);
                let ends_it = input == Input::Enter && is_last_word && self.draft.spec.fields == Fields::None;
                if ends_it && self.needs_no_dice() { Then::Play } else { Then::Wait }
            }
            (Step::ChosenBefore(value), Asked::Field(name)) if matches!(input, Input::Tab | Input::BackTab) => {
                self.take(&value, open_game);
                self.ask(Asked::Field(name), Mode::Replace, open_game);
                Then::Unused
            }
            (Step::ChosenBefore(value), _) => {
                self.take(&value, open_game);
                Then::Again
            }
            // What a number or a text would do is shown as it is typed.
            (Step::Pending, Asked::Field(name)) if is_last_word && !typed.trim().is_empty() => {
                let is_for_all = mode == Mode::Replace
                    || self.draft.ticked().all(|(_, row)| row.field(&name).is_none_or(Field::is_missing));
                if mode != Mode::Add && is_for_all && !(input_mode == InputMode::Number && typed.ends_with('.')) {
                    self.draft.set(self.row, &name, typed.trim(), false);
                    self.update(open_game);
                    if let Focus::Asking { mode, .. } = &mut self.focus {
                        *mode = Mode::Replace;
                    }
                }
                Then::Wait
            }
            (Step::Pending, _) => Then::Wait,
            (Step::Passed, Asked::Field(_)) if input == Input::Delete => {
                self.take("", open_game);
                Then::Wait
            }
            (Step::Passed, _) if input == Input::Enter => {
                self.go_on(open_game);
                Then::Wait
            }
            (Step::Passed, _) => Then::Unused,
        }
    }

    fn take_dice(&mut self, input: Input, open_game: &OpenGame) -> Then {
        // A total has one box, so the arrows go through its rows instead.
        if self.dice_input.has_total() && matches!(input, Input::Up | Input::Down) {
            return Then::Unused;
        }
        match self.dice_input.handle(input) {
            Typed::Finished => Then::Play,
            Typed::Wrong(why) => Then::Warn(why),
            Typed::Pending => {
                self.follow_dice();
                Then::Wait
            }
            Typed::Passed => match (input, self.first_number()) {
                (Input::Enter, _) => Then::Play,
                (Input::Char(key), Some(name)) if key.is_ascii_digit() && self.hotkeys.press(key).is_none() => {
                    self.ask(Asked::Field(name), Mode::Replace, open_game);
                    Then::Again
                }
                _ => Then::Unused,
            },
        }
    }

    fn first_number(&self) -> Option<String> {
        self.fields().find(|field| field.is_number()).map(|field| field.name().to_owned())
    }

    fn use_option(&mut self, input: Input, open_game: &OpenGame) -> Then {
        match input {
            Input::Char(FORCE) if self.preview.refusal.as_ref().is_some_and(|refusal| refusal.can_force) => {
                self.draft.is_forced = true;
                let had_dice = self.dice_input.current().is_none() && !self.dice_input.slots.is_empty();
                self.update(open_game);
                self.go_on(open_game);
                return if had_dice || self.needs_no_dice() { Then::Play } else { Then::Wait };
            }
            Input::Char(MORE) => return self.click(Clickable::MoreOptions, open_game),
            Input::Char(SKIP) if self.draft.ticked().count() > 1 => {
                return self.click(Clickable::Row(self.row), open_game);
            }
            Input::Char(AND) => self.add_to_list(open_game),
            Input::Char(key) => return self.use_letter(key, open_game),
            Input::Backspace => {
                let what = self.trail.pop().unwrap_or(Asked::Rows);
                self.ask(what, Mode::Replace, open_game);
            }
            Input::Up | Input::Down if self.draft.ticked().count() > 1 && matches!(self.focus, Focus::Ready) => {
                let above = self.draft.ticked().map(|(place, _)| place).filter(|place| *place < self.row).last();
                self.move_to(if input == Input::Up { above.unwrap_or(0) } else { self.row + 1 });
                if let Some(place) = self.dice_input.slots.iter().position(|slot| slot.covers(self.row)) {
                    self.dice_input.move_to(place);
                }
            }
            Input::Tab | Input::Down | Input::Right => self.step_field(1, open_game),
            Input::BackTab | Input::Up | Input::Left => self.step_field(-1, open_game),
            _ => return Then::Unused,
        }
        Then::Wait
    }

    fn use_letter(&mut self, key: char, open_game: &OpenGame) -> Then {
        // Its capital tells a handle from an option with the same letter.
        let begins = |pick: &Pick| begins_with(pick, key);
        let handle = match self.target() {
            _ if !matches!(self.focus, Focus::Ready) || interruption_keys().contains(&key) => None,
            Some(field) => {
                (key.is_uppercase() || field.picks.iter().any(begins)).then(|| Asked::Field(field.name().to_owned()))
            }
            None => self.draft.rows.iter().any(|row| begins(&row.pick)).then_some(Asked::Rows),
        };
        match (self.hotkeys.press(key).cloned(), handle) {
            (Some(press), _) => {
                self.last_letter = Some(key);
                self.press(&press, open_game);
            }
            (None, Some(what)) => {
                self.ask(what, Mode::Replace, open_game);
                return Then::Again;
            }
            (None, None) => match self.hotkeys.press(key.to_ascii_lowercase()).cloned() {
                Some(press) => self.press(&press, open_game),
                None => return Then::Unused,
            },
        }
        Then::Wait
    }

    /// The last piece that the line acts on.
    pub(super) fn target(&self) -> Option<&Field> {
        self.fields().filter(|field| field.is_target() && field.picks.len() > 1).last()
    }

    pub(super) fn latest_list(&self) -> Option<Asked> {
        let is_list = |what: &&Asked| match what {
            Asked::Rows => true,
            Asked::Field(name) => self.field(name).is_some_and(Field::takes_several),
        };
        self.trail.iter().rev().find(is_list).cloned().or(self.draft.rows_param().map(|_| Asked::Rows))
    }

    fn add_to_list(&mut self, open_game: &OpenGame) {
        if let Some(what) = self.latest_list() {
            self.ask(what, Mode::Add, open_game);
        }
    }

    /// Opens the next or the previous field. Past either end come the dice.
    fn step_field(&mut self, by: isize, open_game: &OpenGame) {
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
            Some(what) => self.ask(what.clone(), Mode::Replace, open_game),
            None => self.go_on(open_game),
        }
    }

    fn click(&mut self, target: Clickable, open_game: &OpenGame) -> Then {
        match target {
            Clickable::Pick(value) => self.take(&value, open_game),
            Clickable::Option(press) => self.press(&press, open_game),
            Clickable::Slot(place) => {
                self.dice_input.move_to(place);
                self.go_on(open_game);
            }
            Clickable::Row(place) => {
                if let Some(row) = self.draft.rows.get_mut(place) {
                    row.is_ticked = !row.is_ticked;
                }
                self.update(open_game);
                self.go_on(open_game);
            }
            Clickable::MoreOptions => {
                self.shows_advanced = !self.shows_advanced;
                self.move_to(self.row);
            }
        }
        Then::Wait
    }
}
