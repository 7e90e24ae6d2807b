//! What needs the save to be whole: leaving a game and printing it. Also moves a game to another file.

use crate::store::typed_path;
use crate::tui::popups::{Offer, Prompt};
use crate::tui::{Action, Context, pages};

pub fn save_elsewhere(cx: &Context) -> Action {
    let Some(open_game) = &cx.open_game else { return Action::Stay };
    let name = open_game.path().file_stem().unwrap_or_default().to_string_lossy();
    let state = match open_game.fault() {
        Some(fault) => format!("The game is whole in memory, but not saved. {fault}."),
        None => format!("The game is saved after every step, in {}.", open_game.path().display()),
    };
    let message = format!("{state} Name a new file to carry on in:");
    Action::push(Prompt::new("Save as", &message, &cx.home.new_save(&name).to_string_lossy(), |path, cx| {
        let Some(open_game) = &mut cx.open_game else { return Ok(Action::Stay) };
        let path = typed_path(path);
        open_game.save_as(&path).map_err(|error| error.to_string())?;
        cx.home.remember(&path);
        cx.say(format!("The game is saved in {}.", path.display()));
        cx.bring_phones();
        Ok(Action::Stay)
    }))
}

/// `None` once every step is on disk. Otherwise, what to do about it.
pub fn unsaved(cx: &mut Context) -> Option<Offer> {
    let open_game = cx.open_game.as_mut()?;
    open_game.save();
    let offer = Offer::new("Not saved", format!("The latest steps are only in memory. {}.", open_game.fault()?));
    Some(offer.way('s', "Save the game in another file", |cx| save_elsewhere(cx)))
}

/// Pages are made from the save, so it must be whole.
pub fn report_or_printout(cx: &mut Context) -> Action {
    match (unsaved(cx), &cx.open_game) {
        (Some(offer), _) => Action::push(offer),
        (None, Some(open_game)) => pages::offer(open_game.path()),
        (None, None) => Action::Stay,
    }
}

pub fn leave(cx: &mut Context) -> Action {
    let close = |cx: &mut Context| {
        (cx.open_game, cx.phones) = (None, None);
        Action::Close
    };
    match unsaved(cx) {
        Some(offer) => Action::push(offer.way('L', "Leave, and lose those steps", close)),
        None => close(cx),
    }
}
