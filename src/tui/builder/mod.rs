//! The force builder: a scenario made on screen, with no file to edit.
//!
//! A [`ScenarioDraft`] is a scenario and a game of it, made again after each change, so that what the builder accepts
//! is exactly what the validator does. It is kept in the [`Context`], where the dialogs over the builder reach it.

mod adding;
mod armies;
mod asking;
mod balance;
mod blinds;
mod copying;
mod draft;
mod form;
mod ground;
mod lines;
mod start;
mod subject;

use ratatui::Frame;
use ratatui::layout::Rect;

use self::armies::Armies;
use self::asking::{Reply, ask};
pub use self::draft::ScenarioDraft;
use self::form::Form;
pub use self::start::{for_game, for_scenario, open};
use self::subject::{Editable, Subject};
use super::{Action, Context, Input, KeyHint, Screen};
use crate::store::{Error, Options, Session};

struct Builder {
    armies: Armies,
    /// No dialog is open over it.
    has_the_keys: bool,
}

/// The builder's screen for a draft, and the question that opens over it, if there is one.
pub(super) fn begin(draft: ScenarioDraft, cx: &mut Context) -> (Box<dyn Screen>, Action) {
    let question = start::first_question(&draft);
    cx.draft = Some(draft);
    (Box::new(Builder { armies: Armies::default(), has_the_keys: matches!(question, Action::Stay) }), question)
}

impl Builder {
    /// What a key does to the piece under the cursor, or to its side.
    fn edit(&mut self, input: Input, draft: &mut ScenarioDraft, cx: &mut Context) -> Reply {
        let place = self.armies.side();
        let Some(piece) = self.armies.selected(&draft.view).cloned() else { return Ok(Action::Stay) };
        let subject = if piece.kind == "side" { Subject::Side(place) } else { Subject::Piece(piece.id.clone()) };
        match input {
            Input::Char('a') => adding::formation(draft, &piece),
            Input::Char('n') => adding::piece(draft, &piece),
            Input::Char('c') => copying::copy(draft, &piece),
            Input::Char('r') => {
                let target = Editable::Field(piece.id.clone(), "name".into());
                Ok(ask(&format!("Rename {}", piece.id), "", &piece.name, move |draft, name| {
                    target.give(draft, name).map(|()| Action::Stay)
                }))
            }
            Input::Enter | Input::Char('e') => Ok(Action::push(Form::new(subject))),
            Input::Char('g') => Ok(Action::push(Form::new(Subject::Game))),
            Input::Char('v') => Ok(Action::push(Form::new(Subject::Victory))),
            Input::Char('m') => Ok(Action::push(ground::GroundEditor::new(draft))),
            Input::Char('w') => balance::measure(draft),
            Input::Char('o') => form::choose_order(draft, &piece),
            Input::Char('b') => blinds::toggle(draft, &piece),
            Input::Char('d') => blinds::blanks(draft, &piece),
            Input::Char('i') => Ok(super::importer::add_to(cx, draft.scenario.clone(), place)),
            Input::Char('x') | Input::Delete => {
                draft.remove(std::slice::from_ref(&piece.id))?;
                cx.say(format_args!("Removed {}. u brings it back.", piece.name));
                Ok(Action::Stay)
            }
            Input::Char(key @ ('u' | 'U')) => {
                cx.say(if key == 'u' { draft.undo()? } else { draft.redo()? });
                Ok(Action::Stay)
            }
            _ => {
                self.armies.handle(input, &draft.view);
                Ok(Action::Stay)
            }
        }
    }

    fn go_to_newest(&mut self, draft: &mut ScenarioDraft) {
        if let Some(id) = draft.newest.take() {
            self.armies.go_to(&draft.view, &id);
        }
    }
}

/// The keys that write the scenario; `None` for any other.
fn keep(input: Input, draft: &mut ScenarioDraft, cx: &mut Context) -> Option<Reply> {
    let done = match input {
        Input::Char('p') => return Some(play(draft)),
        Input::Char('s') => save(draft, cx).map(|()| Action::Stay),
        Input::Char('q') | Input::Esc => leave(draft, cx),
        _ => return None,
    };
    Some(done.map_err(|error| format!("Not saved: {error}")))
}

fn save(draft: &mut ScenarioDraft, cx: &mut Context) -> Result<(), Error> {
    let file = draft.save()?;
    cx.say(format_args!("Saved as the scenario `{}`; the home screen lists it.", file.name));
    Ok(())
}

/// Saves the scenario, and starts a game of it.
pub(super) fn play(draft: &mut ScenarioDraft) -> Reply {
    why_unplayable(draft).map_or_else(|| start_game(draft).map_err(|error| format!("Not saved: {error}")), Err)
}

fn start_game(draft: &mut ScenarioDraft) -> Result<Action, Error> {
    let file = draft.save()?;
    let header = file.header(&draft.home, &Options::default())?;
    Ok(Action::open(Session::create(&draft.home.new_save(&file.name), &header)?))
}

/// Work is saved on leaving. If that fails, a second Esc leaves all the same.
fn leave(draft: &mut ScenarioDraft, cx: &mut Context) -> Result<Action, Error> {
    if std::mem::take(&mut draft.is_unsaved) && draft.has_forces() {
        save(draft, cx)?;
    }
    Ok(Action::Close)
}

fn why_unplayable(draft: &ScenarioDraft) -> Option<String> {
    let empty = draft.view.sides().find(|side| !draft.pieces_of(&side.id).any(|piece| piece.kind == "unit"))?;
    Some(format!("{} has no unit yet.", empty.name))
}

impl Screen for Builder {
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        if let Some(draft) = &cx.draft {
            self.armies.draw(frame, area, draft, self.has_the_keys);
        }
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        let Some(mut draft) = cx.draft.take() else { return Action::Close };
        let reply = keep(input, &mut draft, cx).unwrap_or_else(|| self.edit(input, &mut draft, cx));
        self.go_to_newest(&mut draft);
        let action = cx.or_warn(reply);
        self.has_the_keys = !matches!(action, Action::Push(_));
        // The draft ends with the builder.
        cx.draft = (!matches!(action, Action::Close | Action::Open(_))).then_some(draft);
        action
    }

    fn resume(&mut self, cx: &mut Context) -> Action {
        self.has_the_keys = true;
        if let Some(draft) = &mut cx.draft {
            self.go_to_newest(draft);
        }
        Action::Stay
    }

    fn keys(&self, cx: &Context) -> Vec<KeyHint> {
        let Some(draft) = &cx.draft else { return Vec::new() };
        let mut keys = vec![
            KeyHint::new('a', "add"),
            KeyHint::new("Enter", "edit"),
            KeyHint::new('r', "rename"),
            KeyHint::new('x', "remove"),
            KeyHint::new('u', "undo"),
            KeyHint::new('s', "save"),
            KeyHint::new('p', "play").disabled(why_unplayable(draft)),
        ];
        let in_help = armies::more_keys(draft).into_iter().map(|(key, _, help)| (key, help)).chain([
            ("Tab", "the other side"),
            ("U", "redo"),
            ("Esc", "save and leave"),
        ]);
        keys.extend(in_help.map(|(key, label)| KeyHint::new(key, label).minor()));
        keys
    }

    fn before_quitting(&mut self, cx: &mut Context) -> Result<(), Error> {
        if let Some(draft) = cx.draft.as_mut().filter(|draft| draft.is_unsaved && draft.has_forces()) {
            draft.save()?;
        }
        Ok(())
    }
}
