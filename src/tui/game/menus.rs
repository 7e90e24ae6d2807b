//! The small dialogs that lead to a line: the palette, a real card, a note, what is due, and whose view.

use itertools::Itertools;

use crate::engine::{AMEND, Id, Kind, Line, Offer, Spec, Viewer, Written};
use crate::output::text::{by_name, word_for};
use crate::tui::popups::{self, Menu, Prompt};
use crate::tui::widgets::Choice;
use crate::tui::{Action, Context, OpenGame};

#[derive(Clone)]
enum Found {
    Verb(Line),
    Next,
    Settings,
    Amend,
    Piece(Id),
}

/// A verb's line, which starts from the picked piece if the verb can.
pub fn draft(open_game: &OpenGame, spec: &Spec) -> Line {
    let line = Line::new(spec.name);
    let first = spec.params.first().filter(|param| param.place != Written::Key);
    let fits = |id: &&Id| {
        let kind = open_game.view().piece(id).map(|piece| piece.kind);
        first.is_some_and(|param| {
            matches!(param.kind.item(), Kind::Piece(kinds) if kind.is_some_and(|kind| kinds.contains(&kind)))
                || open_game
                    .game()
                    .suggest(open_game.viewer(), &line, &param.name)
                    .picks
                    .iter()
                    .any(|pick| id.is(&pick.value))
        })
    };
    match open_game.picked.as_ref().filter(fits) {
        Some(id) => line.word(word_for(open_game.view(), id)),
        None => line,
    }
}

/// A shortcut's line, with the picked piece as its next word if that is among the choices.
pub fn shortcut_draft(open_game: &OpenGame, line: &Line) -> Line {
    let (game, viewer) = (open_game.game(), open_game.viewer());
    let is_offered = |id: &&Id| {
        let next = game.params(viewer, line).into_iter().nth(line.words.len());
        next.is_some_and(|param| game.suggest(viewer, line, &param.name).picks.iter().any(|pick| id.is(&pick.value)))
    };
    open_game.picked.iter().filter(is_offered).fold(line.clone(), Line::word)
}

pub fn palette(open_game: &OpenGame) -> Action {
    let rank = |offer: &Offer| match offer {
        Offer::Timely => 0,
        Offer::Available => 1,
        Offer::Disabled(_) | Offer::Hidden => 2,
    };
    let shown =
        open_game.verbs().iter().filter(|(_, offer)| *offer != Offer::Hidden).sorted_by_key(|(_, offer)| rank(offer));
    let verbs = shown.map(|(spec, offer)| {
        let found = match spec.name {
            "next" => Found::Next,
            "setting" => Found::Settings,
            AMEND => Found::Amend,
            _ => Found::Verb(draft(open_game, spec)),
        };
        let key = spec.key.map_or("   ".to_owned(), |key| format!("{key}  "));
        match offer {
            Offer::Disabled(why) => Choice::new(found, spec.name, format!("{key}Not now: {why}. {}", spec.help)),
            _ => Choice::new(found, spec.name, format!("{key}{}", spec.help)),
        }
    });
    let pieces = open_game.view().pieces.iter().filter(|piece| piece.in_play).map(|piece| {
        Choice::new(Found::Piece(piece.id.clone()), &piece.id, format!("   {}, {}", piece.name, piece.kind))
    });
    Action::push(Menu::new("Every verb, and every piece", verbs.chain(pieces), |found, cx| {
        let Some(open_game) = &mut cx.open_game else { return Action::Stay };
        match found {
            Found::Verb(line) => return Action::Dialog(line),
            Found::Settings => return Action::push(super::settings::SettingsScreen::new(open_game)),
            Found::Amend => return Action::push(super::steps::Steps::log(open_game, true)),
            Found::Next => return next_steps(open_game),
            Found::Piece(id) => open_game.picked = Some(id),
        }
        Action::Stay
    }))
}

/// Each way of giving a value to one key of `next`.
fn ways_on(open_game: &OpenGame, key: &'static str) -> Vec<Choice<Line>> {
    let suggestion = open_game.game().suggest(open_game.viewer(), &Line::new("next"), key);
    let picks = suggestion.picks.into_iter().filter(|_| !suggestion.irrelevant);
    picks.map(|pick| Choice::new(Line::new("next").key(key, &pick.value), pick.value, pick.label)).collect()
}

/// `next` has a menu in place of a form, since a form would show a card before it is dealt.
fn next_steps(open_game: &OpenGame) -> Action {
    let ways = ways_on(open_game, "to").into_iter().chain(ways_on(open_game, "card"));
    let ways = ways.map(|way| Choice::new(way.value.clone(), way.value, way.detail));
    let plain = Choice::new(Line::new("next"), "next", "The next card or phase");
    Action::push(Menu::new("Go on", [plain].into_iter().chain(ways), |line, _| Action::play(line)))
}

pub fn real_card(open_game: &OpenGame) -> Result<Action, String> {
    let cards = ways_on(open_game, "card");
    if cards.is_empty() {
        return Err("There is no card to deal just now.".to_owned());
    }
    Ok(Action::push(Menu::new("Which card did your deck give?", cards, |line, _| Action::play(line))))
}

pub fn note() -> Action {
    Action::push(Prompt::new(
        "Note",
        "What happened? Everyone can read it, and it goes into the report.",
        "",
        |text, _| Ok(Action::play(Line::new("note").word(text))),
    ))
}

pub fn first_due(open_game: &OpenGame) -> Result<Action, String> {
    let due = open_game.view().due.first().ok_or("Nothing is due.")?;
    Ok(Action::Dialog(by_name(open_game.view(), &due.line)))
}

/// Secrets take two keys to show, and one to hide.
pub fn views(cx: &mut Context) -> Action {
    let show_to = |viewer: Viewer| {
        move |cx: &mut Context| {
            if let Some(open_game) = &mut cx.open_game {
                open_game.show_to(viewer.clone());
            }
            Action::Stay
        }
    };
    let Some(open_game) = &cx.open_game else { return Action::Stay };
    if open_game.is_private() {
        return show_to(Viewer::Table)(cx);
    }
    let mut offer = popups::Offer::new("Private view", "Whose secrets should be shown? The others must look away.");
    for (side, key) in open_game.view().sides().zip('1'..='9') {
        offer = offer.way(key, &side.name, show_to(Viewer::Player(side.id.clone())));
    }
    Action::push(offer.way('0', "The umpire, who sees everything", show_to(Viewer::Umpire)))
}
