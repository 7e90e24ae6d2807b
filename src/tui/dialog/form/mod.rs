//! Writes a verb's line: who acts, then whatever is missing, then the dice, with every option one key away.

mod doubt;
mod hints;
mod keys;
mod picture;

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::Rect;
use rustc_hash::FxHashMap;

use super::chooser::{Chooser, InputMode};
use super::dice_input::DiceInput;
use super::hotkeys::{Hotkeys, Press, is_spread};
use super::interruptions;
use super::page::{self, Drawer};
use super::questions::Questions;
use crate::engine::{Answers, Fields, Line, Move, NotPlayed, Shown, Spec, Written};
use crate::host::dialog::{Field, MoveDraft, Preview, chances};
use crate::tui::widgets::{TextInput, drawer_width};
use crate::tui::{Action, Context, Input, KeyHint, OpenGame, Screen};

pub struct Form {
    draft: MoveDraft,
    focus: Focus,
    /// The row whose options are shown. A change holds for it and the rows under it.
    row: usize,
    shows_advanced: bool,
    hotkeys: Hotkeys,
    preview: Preview,
    dice_input: DiceInput,
    /// The chances of each line that has been looked at.
    chances: FxHashMap<Line, String>,
    /// What has been asked and answered, so that Backspace can go back.
    trail: Vec<Asked>,
    doubt: Option<doubt::Doubt>,
    interruptions: Vec<(char, &'static str)>,
    drawer: Drawer,
}

#[derive(Clone, PartialEq, Eq)]
enum Asked {
    Rows,
    Field(String),
}

enum Focus {
    Asking {
        what: Asked,
        chooser: Chooser,
        mode: Mode,
    },
    /// Digits are dice, and Enter plays the line.
    Ready,
}

/// What becomes of a value that is chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Replace,
    /// It goes only to the rows that lack one.
    Fill,
    /// It goes to every row: a target that is typed is the target of all.
    All,
    /// It joins a list.
    Add,
}

impl Form {
    pub fn new(open_game: &OpenGame, spec: Spec, lines: &[Line]) -> Self {
        let mut form = Self {
            draft: MoveDraft::new(&open_game.perspective(), spec, lines),
            focus: Focus::Ready,
            row: 0,
            shows_advanced: false,
            hotkeys: Hotkeys::default(),
            preview: Preview::default(),
            dice_input: DiceInput::new(open_game.game().dice_mode(), Answers::default()),
            doubt: None,
            chances: FxHashMap::default(),
            trail: Vec::new(),
            interruptions: interruptions(open_game),
            drawer: Drawer::default(),
        };
        form.update(open_game);
        let lone = form.draft.ticked().exactly_one().ok();
        let is_plain = lone.is_some_and(|(_, row)| {
            form.draft.rows.len() == 1 || open_game.view().active.iter().any(|active| active.is(&row.pick.value))
        });
        if (is_plain && !form.draft.spec.is_tick_list) || lines.iter().any(|line| !line.words.is_empty()) {
            form.go_on(open_game)
        } else {
            form.ask(Asked::Rows, Mode::Replace, open_game)
        }
        form
    }

    /// The present row's fields that are on show.
    fn fields(&self) -> impl Iterator<Item = &Field> {
        self.all_fields()
            .filter(|field| self.shows_advanced || field.param.required || field.param.shown == Shown::Always)
    }

    fn all_fields(&self) -> impl Iterator<Item = &Field> {
        self.draft.rows.get(self.row).into_iter().flat_map(|row| &row.fields)
    }

    fn field(&self, name: &str) -> Option<&Field> {
        self.draft.rows.get(self.row)?.field(name)
    }

    /// A piece has too many fields for each of their values to have a key.
    fn may_spread(&self) -> bool {
        self.draft.spec.fields == Fields::None
    }

    /// Follows a change to the draft.
    fn update(&mut self, open_game: &OpenGame) {
        self.draft.resolve(&open_game.perspective());
        let (preview, slots) = Preview::of(&self.draft, &open_game.perspective());
        self.preview = preview;
        self.dice_input.ask(slots, self.row);
        self.move_to(self.row);
    }

    /// Makes this row, or the next that is ticked, the present one.
    fn move_to(&mut self, row: usize) {
        let mut ticked = self.draft.ticked().map(|(place, _)| place);
        self.row = ticked.clone().find(|place| *place >= row).or(ticked.next()).unwrap_or(0);
        self.hotkeys = Hotkeys::new(&self.draft.spec, self.fields(), self.may_spread());
    }

    fn follow_dice(&mut self) {
        if !self.dice_input.slots.is_empty() && !self.dice_input.current().is_some_and(|slot| slot.covers(self.row)) {
            self.move_to(self.dice_input.current().map_or(0, |slot| slot.row));
        }
    }

    /// Asks for the first thing that is missing, or else waits for the dice.
    fn go_on(&mut self, open_game: &OpenGame) {
        self.focus = Focus::Ready;
        match self.draft.missing().map(|(row, field)| (row, field.name().to_owned(), field.is_target())) {
            _ if self.draft.ticked().next().is_none() => self.ask(Asked::Rows, Mode::Replace, open_game),
            Some((row, name, is_target)) => {
                self.move_to(row);
                self.ask(Asked::Field(name), if is_target { Mode::All } else { Mode::Fill }, open_game);
            }
            None => {
                self.follow_dice();
                if let Some(what) = self.unasked_piece() {
                    self.ask(what, Mode::Replace, open_game);
                }
            }
        }
    }

    /// A piece that the line may name and does not yet. It is asked for once.
    fn unasked_piece(&self) -> Option<Asked> {
        let open =
            self.fields().filter(|field| field.names_pieces() && field.value.is_none() && !field.picks.is_empty());
        let usual = open.filter(|field| field.param.place == Written::Word || field.name() == "target");
        usual.map(|field| Asked::Field(field.name().to_owned())).find(|what| !self.trail.contains(what))
    }

    fn ask(&mut self, what: Asked, mode: Mode, open_game: &OpenGame) {
        let chooser = match &what {
            Asked::Rows => self.draft.rows_param().map(|param| {
                let picks = self.draft.rows.iter().map(|row| row.pick.clone()).collect_vec();
                let chooser = Chooser::new(&param.kind, &picks, open_game.view());
                if self.draft.spec.is_tick_list { chooser.keyed_throughout() } else { chooser }
            }),
            Asked::Field(name) => self.field(name).map(|field| self.chooser_for(field, open_game)),
        };
        if let Some(chooser) = chooser {
            self.focus = Focus::Asking { what, chooser, mode };
        }
    }

    fn chooser_for(&self, field: &Field, open_game: &OpenGame) -> Chooser {
        let chooser =
            Chooser::new(&field.param.kind, &field.picks, open_game.view()).starting_at(field.value.as_deref());
        if !is_spread(field, self.may_spread()) {
            return chooser;
        }
        chooser.keyed(|pick| self.hotkeys.key(&Press::Set(field.name().to_owned(), pick.value.clone())))
    }

    /// Takes the answer to what is being asked.
    fn take(&mut self, value: &str, open_game: &OpenGame) {
        if self.draft.spec.is_tick_list
            && let Focus::Asking { what: Asked::Rows, chooser, .. } = &mut self.focus
        {
            chooser.typed = TextInput::default();
            return self.toggle(value, open_game);
        }
        let Focus::Asking { what, mode, .. } = std::mem::replace(&mut self.focus, Focus::Ready) else { return };
        match (&what, mode) {
            (Asked::Rows, Mode::Add) => self.draft.tick(value, true),
            (Asked::Rows, _) => self.draft.tick_only(value),
            (Asked::Field(name), Mode::Add) => {
                let old = self.field(name).and_then(|field| field.value.clone()).filter(|old| old != "none");
                let list = old.iter().flat_map(|old| old.split(',')).chain([value]).unique().join(",");
                self.draft.set(self.row, name, &list, false);
            }
            (Asked::Field(name), Mode::All) => self.draft.set(0, name, value, false),
            (Asked::Field(name), _) => self.draft.set(self.row, name, value, mode == Mode::Fill),
        }
        if what == Asked::Rows || matches!(mode, Mode::Fill | Mode::All) {
            self.row = 0;
        }
        self.trail.push(what);
        self.update(open_game);
        self.go_on(open_game);
    }

    fn toggle(&mut self, id: &str, open_game: &OpenGame) {
        self.draft.toggle(id);
        self.row = 0;
        self.update(open_game);
    }

    /// Its lines, if they want dice and nothing else.
    pub fn only_a_roll(&self) -> Option<Vec<Line>> {
        let is_ready = matches!(self.focus, Focus::Ready) && self.dice_input.would_roll();
        let has_choices = self.fields().any(|field| field.value.is_none());
        (is_ready && !has_choices).then(|| self.preview.lines().collect())
    }

    fn press(&mut self, press: &Press, open_game: &OpenGame) {
        let (name, value) = match press {
            Press::Open(name) => return self.ask(Asked::Field(name.clone()), Mode::Replace, open_game),
            Press::Set(name, value) => (name, self.field(name).map_or(value.clone(), |field| field.with(value))),
            Press::Toggle(name) => {
                (name, if self.field(name).is_some_and(|field| field.is("yes")) { "no" } else { "yes" }.to_owned())
            }
        };
        let is_filling =
            matches!(&self.focus, Focus::Asking { what: Asked::Field(asked), mode: Mode::Fill, .. } if asked == name);
        self.draft.set(self.row, name, &value, is_filling);
        if is_filling {
            self.row = 0;
        }
        self.update(open_game);
        self.go_on(open_game);
    }

    /// Whether Enter would finish the line with no more to see.
    fn needs_no_dice(&self) -> bool {
        self.preview.is_complete() && self.preview.refusal.is_none() && self.dice_input.slots.is_empty()
    }

    fn play(&mut self, cx: &mut Context) -> Action {
        let Some(open_game) = cx.open_game.as_mut().filter(|_| self.preview.is_complete()) else { return Action::Stay };
        let (lines, amending) = (self.preview.lines().collect_vec(), open_game.amending());
        let lines = amending.map_or(lines.clone(), |back| vec![Line::amending(back, &lines)]);
        let mv = Move::new(&open_game.author(), lines).answered(self.dice_input.answers());
        match open_game.play(&mv) {
            Ok(_) => Action::Close,
            Err(NotPlayed::Refused(refusal)) if amending.is_none() => {
                self.preview.refusal = Some(refusal);
                Action::Stay
            }
            Err(stop) => Action::push(Questions::new(open_game, mv, stop)).after_closing(),
        }
    }
}

impl Screen for Form {
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let Some(open_game) = &cx.open_game else { return };
        let page = self.page(open_game.view(), drawer_width(area), area.height.saturating_sub(2).into());
        let title = format!("{}  {}", page::title(&self.draft.spec), self.draft.spec.help);
        self.drawer.draw(frame, area, &title, &page, &self.preview.lines().join("; "));
    }

    /// Odds are the costly part, so they wait until the dice are all that is wanted.
    fn idle(&mut self, cx: &Context) -> bool {
        let awaits_dice = matches!(self.focus, Focus::Ready) && !self.dice_input.slots.is_empty();
        let line = self.preview.line_of(self.row).filter(|line| awaits_dice && !self.chances.contains_key(line));
        let Some((line, open_game)) = line.zip(cx.open_game.as_ref()) else { return false };
        self.chances.insert(line.clone(), chances(&open_game.perspective(), std::slice::from_ref(line)));
        true
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        self.on_input(input, cx)
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        self.hints()
    }

    fn refresh(&mut self, cx: &Context) {
        let Some(open_game) = &cx.open_game else { return };
        self.chances.clear();
        self.interruptions = interruptions(open_game);
        self.draft.catch_up(&open_game.perspective());
        self.update(open_game);
        match &self.focus {
            Focus::Ready => self.go_on(open_game),
            // What is half typed outlasts a move that lands from a phone.
            Focus::Asking { chooser, .. } if !chooser.is_blank() || chooser.cursor > 0 => {}
            Focus::Asking { what, mode, .. } => self.ask(what.clone(), *mode, open_game),
        }
    }

    fn is_dialog(&self) -> bool {
        true
    }

    fn is_typing(&self) -> bool {
        matches!(&self.focus, Focus::Asking { chooser, .. } if chooser.input_mode == InputMode::Text)
    }
}
