//! Chooses the characters that the screen is drawn with.

use crate::store::{Characters, Preferences};
use crate::tui::popups::Offer;
use crate::tui::{Action, Context};

const CHOICES: [(char, Characters, &str); 3] = [
    ('f', Characters::Full, "Full: rounded corners, and fine lines on maps"),
    ('s', Characters::Simple, "Simple: only what the old Windows console can draw"),
    ('p', Characters::Ascii, "Plain: only what is on a keyboard, and no accents"),
];

pub fn choose(cx: &Context) -> Action {
    let mut offer = Offer::new("Characters", "If the screen shows empty boxes or question marks, choose plainer ones.");
    for (key, characters, label) in CHOICES {
        let now = if characters == cx.theme.characters { " (now)" } else { "" };
        offer = offer.way(key, format!("{label}{now}"), move |cx| take(characters, cx));
    }
    Action::push(offer)
}

fn take(characters: Characters, cx: &mut Context) -> Action {
    cx.theme.characters = characters;
    match (Preferences { characters: Some(characters) }).write(&cx.home) {
        Ok(()) => cx.say("That is remembered. None of these should be an empty box: ╭─╮ ▸ ■ ⠒⠒"),
        Err(fault) => cx.warn(format_args!("That holds only until you quit. {fault}")),
    }
    Action::Stay
}
