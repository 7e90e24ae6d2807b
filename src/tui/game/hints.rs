//! The keys of the game screen, for its key bar and help.

use itertools::Itertools;

use super::keys::{SKIP_DUE, can_add};
use super::{campaign, messages};
use crate::engine::{Offer, Spec};
use crate::tui::{KeyHint, OpenGame};

/// As many verbs as leave room, in 80 columns, for undo and the palette.
const FIRST_VERBS: usize = 4;

/// The key bar drops keys from the end, so the order is that of their use at this moment.
pub fn hints(open_game: &OpenGame) -> Vec<KeyHint> {
    let (view, verbs) = (open_game.view(), open_game.verbs());
    let key = |key: &str, label: &str, help: &str| KeyHint::new(key, label).explained(help);
    let only_if = |is_apt: bool, hint: KeyHint| if is_apt { hint } else { hint.minor() };
    let verbs_that =
        |wanted: fn(&Offer) -> bool| verbs.iter().filter(move |(_, offer)| wanted(offer)).filter_map(verb_hint);
    let (done, all) = open_game.game().steps();

    let next = "deal the next card, or begin the next phase in which something can happen";
    let mut hints = match view.due.iter().find(|due| due.lapses) {
        _ if open_game.instruction().is_some() => {
            vec![key("Space", "Galloper's next step", "have Galloper give its next instruction, and its reason")]
        }
        None => vec![only_if(view.over.is_none(), key("Space", "next", next))],
        Some(due) => vec![
            key("Space", &due.line.verb, "do what is due, before going on"),
            KeyHint::new(SKIP_DUE, "skip it").explained("go on without doing what is due"),
        ],
    };
    hints.extend(campaign::battle_hint(open_game));
    hints.extend(campaign::resolve_hint(open_game));
    hints.extend(campaign::table_hints(open_game));
    hints.push(match view.due.first().map(|due| &due.line.verb) {
        Some(verb) => only_if(view.due.iter().all(|due| !due.lapses), key("t", verb, "do the first thing that is due")),
        None => key("t", "due", "do the first thing that is due").disabled(Some("nothing is due")).minor(),
    });

    let view_key = key("v", "view", "show a side's or the umpire's view; hide it again");
    let has_views = view.has_secrets && !open_game.is_solo();
    hints.extend((view.turn == 0 && has_views).then(|| view_key.clone()));
    let briefing = key("b", "briefing", "the briefing, the victory rule, and whose rules these are");
    hints.extend((view.turn == 0 || view.over.is_some()).then(|| briefing.clone()));
    let report = key("Ctrl+P", "report", "open the report or the printout in your browser");
    hints.extend(view.over.is_some().then(|| report.clone()));
    let shortcuts = |is_timely: bool| {
        let alike = view.shortcuts.iter().filter(move |shortcut| shortcut.is_timely == is_timely);
        alike.map(|shortcut| KeyHint::new(shortcut.key, &shortcut.label).explained(&shortcut.help))
    };
    // While Galloper has steps to give, the verbs of this moment are its own.
    let is_players = |hint: &KeyHint| {
        let interrupts = |(spec, _): &(Spec, Offer)| spec.interrupts && spec.name == hint.label;
        open_game.instruction().is_none() || verbs.iter().any(interrupts)
    };
    let mut timely = shortcuts(true)
        .chain(verbs_that(|offer| *offer == Offer::Timely))
        .map(|hint| only_if(view.over.is_none() && is_players(&hint), hint));
    hints.extend(timely.by_ref().take(FIRST_VERBS - usize::from(!view.due.is_empty())));
    hints.extend([
        only_if(done > 0, key("u", "undo", "undo the last step").disabled((done == 0).then_some("nothing is done"))),
        only_if(done < all, key("U", "redo", "redo it").disabled((done == all).then_some("nothing is undone"))),
        only_if(done > 1, key("E", "amend", "put an earlier step right, with all that followed from it")),
        key("/", "more", "find any verb, or any piece"),
    ]);
    hints.extend(timely.chain(shortcuts(false)).chain(verbs_that(|offer| *offer == Offer::Available)));
    hints.extend([
        only_if(has_views, view_key),
        key(":", "line", "type a command line"),
        key("l", "log", "the whole log"),
        briefing,
    ]);

    let by_message =
        KeyHint::new(messages::KEY, "messages").explained("write the players' dispatches, or paste an answer");
    hints.extend(messages::is_offered(open_game).then_some(by_message));
    hints.extend(verbs_that(|offer| matches!(offer, Offer::Disabled(_))));
    hints.extend(can_add(open_game).then(|| key("A", "add", "add a piece").minor()));
    let minor = [
        key("R", "real card", "deal the card that a real deck gave")
            .disabled(view.deck.is_none().then_some("there is no deck")),
        key("n", "note", "write in the diary, for the report"),
        key(",", "settings", "house rules, with their reasons"),
        key("S", "phones", "let players follow the game, or play it, on their phones"),
        report,
        key("Ctrl+S", "save as", "carry on in another file"),
    ];
    hints.into_iter().chain(minor.map(KeyHint::minor)).unique_by(|hint| hint.key.clone()).collect()
}

fn verb_hint((spec, offer): &(Spec, Offer)) -> Option<KeyHint> {
    let why = if let Offer::Disabled(why) = offer { Some(why) } else { None };
    Some(KeyHint::new(spec.key?, spec.name).explained(format!("{}: {}", spec.name, spec.help)).disabled(why))
}
