//! Opens the app's prompt or menu, and hands the answer to code that works on the draft.

use super::draft::ScenarioDraft;
use crate::tui::popups::{Menu, Prompt};
use crate::tui::widgets::Choice;
use crate::tui::{Action, Context};

/// What to do next, or a refusal, which is shown and leaves the dialog open.
pub type Reply = Result<Action, String>;

pub fn on_draft(cx: &mut Context, work: impl FnOnce(&mut ScenarioDraft) -> Reply) -> Reply {
    work(cx.draft.as_mut().ok_or("No scenario is being built.")?)
}

pub fn ask(
    title: &str,
    help: &str,
    offered: &str,
    answer: impl Fn(&mut ScenarioDraft, &str) -> Reply + 'static,
) -> Action {
    let prompt = Prompt::new(title, help, offered, move |text, cx| on_draft(cx, |draft| answer(draft, text)));
    Action::push(prompt.offering().taking_blank())
}

pub fn choose<T: Clone + 'static>(
    title: &str,
    choices: impl IntoIterator<Item = Choice<T>>,
    answer: impl Fn(&mut ScenarioDraft, &T) -> Reply + 'static,
) -> Action {
    Action::push(Menu::staying(title, choices, move |value, cx| {
        let reply = on_draft(cx, |draft| answer(draft, &value));
        cx.or_warn(reply.map(Action::after_closing))
    }))
}
