//! The force builder: a scenario made on screen, with no file to edit.
//!
//! A [`draft::ScenarioDraft`] is a scenario and a game of it, made again after each change, so that what the builder accepts
//! is exactly what the validator does.

mod adding;
mod armies;
mod blinds;
mod copying;
mod dialog;
mod draft;
mod form;
mod importing;
mod lines;
mod start;
mod subject;

use ratatui::Frame;
use ratatui::layout::Rect;

use self::armies::Armies;
use self::dialog::{Ask, Dialog, Next, Reply};
use self::draft::ScenarioDraft;
use self::form::Form;
pub use self::start::{for_game, for_scenario, open};
use self::subject::{Editable, Subject};
use super::{Action, Context, Input, KeyHint, Screen};
use crate::store::{Error, Options, Session};

struct Builder {
    draft: ScenarioDraft,
    armies: Armies,
    dialogs: Vec<Box<dyn Dialog>>,
}

impl Builder {
    fn new(draft: ScenarioDraft) -> Self {
        Self { draft, armies: Armies::default(), dialogs: Vec::new() }
    }

    fn follow(&mut self, reply: Reply, cx: &mut Context) {
        match reply {
            Ok(Next::Stay) => {}
            Ok(Next::Close) => drop(self.dialogs.pop()),
            Ok(Next::Open(dialog)) => self.dialogs.push(dialog),
            Ok(Next::Become(dialog)) => {
                self.dialogs.pop();
                self.dialogs.push(dialog);
            }
            Err(why) => cx.warn(why),
        }
        if let Some(id) = self.draft.newest.take() {
            self.armies.go_to(&self.draft.view, &id);
        }
    }

    /// What a key does to the piece under the cursor, or to its side.
    fn edit(&mut self, input: Input, cx: &mut Context) -> Reply {
        let (draft, place) = (&mut self.draft, self.armies.side());
        let Some(piece) = self.armies.selected(&draft.view).cloned() else { return Ok(Next::Stay) };
        let subject = if piece.kind == "side" { Subject::Side(place) } else { Subject::Piece(piece.id.clone()) };
        match input {
            Input::Char('a') => adding::formation(draft, &piece),
            Input::Char('n') => adding::piece(draft, &piece),
            Input::Char('c') => copying::copy(draft, &piece),
            Input::Char('r') => {
                let target = Editable::Field(piece.id.clone(), "name".into());
                let rename =
                    move |draft: &mut ScenarioDraft, name: &str| target.give(draft, name).map(|()| Next::Close);
                Ok(Next::open(Ask::new(&format!("Rename {}", piece.id), "", &piece.name, rename)))
            }
            Input::Enter | Input::Char('e') => Ok(Next::open(Form::new(subject))),
            Input::Char('g') => Ok(Next::open(Form::new(Subject::Game))),
            Input::Char('v') => Ok(Next::open(Form::new(Subject::Victory))),
            Input::Char('o') => form::choose_order(draft, &piece),
            Input::Char('b') => blinds::toggle(draft, &piece),
            Input::Char('d') => blinds::blanks(draft, &piece),
            Input::Char('i') => Ok(Next::open(importing::Browser::new(place))),
            Input::Char('x') | Input::Delete => {
                draft.remove(std::slice::from_ref(&piece.id))?;
                cx.say(format_args!("Removed {}. u brings it back.", piece.name));
                Ok(Next::Stay)
            }
            Input::Char(key @ ('u' | 'U')) => {
                cx.say(if key == 'u' { draft.undo()? } else { draft.redo()? });
                Ok(Next::Stay)
            }
            _ => {
                self.armies.handle(input, &draft.view);
                Ok(Next::Stay)
            }
        }
    }

    /// The keys that write the scenario; `None` for any other.
    fn keep(&mut self, input: Input, cx: &mut Context) -> Option<Result<Action, String>> {
        let done = match input {
            Input::Char('p') if let Some(why) = self.why_unplayable() => return Some(Err(why)),
            Input::Char('p') => self.play(cx),
            Input::Char('s') => self.save(cx).map(|()| Action::Stay),
            Input::Char('q') | Input::Esc => self.leave(cx),
            _ => return None,
        };
        Some(done.map_err(|error| format!("Not saved: {error}")))
    }

    fn save(&mut self, cx: &mut Context) -> Result<(), Error> {
        let file = self.draft.save()?;
        cx.say(format_args!("Saved as the scenario `{}`; the home screen lists it.", file.name));
        Ok(())
    }

    fn play(&mut self, cx: &Context) -> Result<Action, Error> {
        let file = self.draft.save()?;
        let header = file.header(&cx.home, &Options::default())?;
        Ok(Action::open(Session::create(&cx.home.new_save(&file.name), &header)?))
    }

    /// Work is saved on leaving. If that fails, a second Esc leaves all the same.
    fn leave(&mut self, cx: &mut Context) -> Result<Action, Error> {
        if std::mem::take(&mut self.draft.is_unsaved) && self.draft.has_forces() {
            self.save(cx)?;
        }
        Ok(Action::Close)
    }

    fn why_unplayable(&self) -> Option<String> {
        let view = &self.draft.view;
        let empty = view.sides().find(|side| !self.draft.pieces_of(&side.id).any(|piece| piece.kind == "unit"))?;
        Some(format!("{} has no unit yet.", empty.name))
    }
}

impl Screen for Builder {
    fn draw(&mut self, frame: &mut Frame, area: Rect, _: &Context) {
        self.armies.draw(frame, area, &self.draft, self.dialogs.is_empty());
        for dialog in &mut self.dialogs {
            dialog.draw(frame, area, &self.draft);
        }
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        let reply = match self.dialogs.last_mut() {
            Some(dialog) => dialog.handle(input, &mut self.draft),
            None => match self.keep(input, cx) {
                Some(Ok(action)) => return action,
                Some(Err(why)) => Err(why),
                None => self.edit(input, cx),
            },
        };
        self.follow(reply, cx);
        Action::Stay
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        if let Some(dialog) = self.dialogs.last() {
            return dialog.keys();
        }
        let mut keys = vec![
            KeyHint::new('a', "add"),
            KeyHint::new("Enter", "edit"),
            KeyHint::new('r', "rename"),
            KeyHint::new('x', "remove"),
            KeyHint::new('u', "undo"),
            KeyHint::new('s', "save"),
            KeyHint::new('p', "play").disabled(self.why_unplayable()),
        ];
        let in_help = armies::more_keys(&self.draft).into_iter().map(|(key, _, help)| (key, help)).chain([
            ("Tab", "the other side"),
            ("U", "redo"),
            ("Esc", "save and leave"),
        ]);
        keys.extend(in_help.map(|(key, label)| KeyHint::new(key, label).minor()));
        keys
    }

    fn before_quitting(&mut self) -> Result<(), Error> {
        if self.draft.is_unsaved && self.draft.has_forces() {
            self.draft.save()?;
        }
        Ok(())
    }

    fn is_typing(&self) -> bool {
        self.dialogs.last().is_some_and(|dialog| dialog.is_typing())
    }
}
