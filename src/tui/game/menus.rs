//! The small dialogs that lead to a line: the palette, a real card, a note, what is due, and whose view.

use itertools::Itertools;

use crate::engine::{Id, Kind, Line, Offer, Place, Spec, Viewer};
use crate::tui::popups::{self, Menu, Prompt};
use crate::tui::widgets::Choice;
use crate::tui::{Action, Context, Table};

#[derive(Clone)]
enum Found {
    Verb(Line),
    Next,
    Settings,
    Piece(Id),
}

/// A verb's line, which starts from the picked piece if the verb can.
pub fn draft(table: &Table, spec: &Spec) -> Line {
    let line = Line::new(spec.name);
    let first = spec.params.first().filter(|param| param.place != Place::Key);
    let fits = |id: &&Id| {
        let kind = table.view().piece(id).map(|piece| piece.kind);
        first.is_some_and(|param| {
            matches!(param.kind.item(), Kind::Piece(kinds) if kind.is_some_and(|kind| kinds.contains(&kind)))
                || table.game().suggest(table.viewer(), &line, &param.name).picks.iter().any(|pick| id.is(&pick.value))
        })
    };
    match table.picked.as_ref().filter(fits) {
        Some(id) => line.word(id),
        None => line,
    }
}

pub fn palette(table: &Table) -> Action {
    let rank = |offer: &Offer| match offer {
        Offer::Timely => 0,
        Offer::Available => 1,
        Offer::Disabled(_) | Offer::Hidden => 2,
    };
    let shown =
        table.verbs().iter().filter(|(_, offer)| *offer != Offer::Hidden).sorted_by_key(|(_, offer)| rank(offer));
    let verbs = shown.map(|(spec, offer)| {
        let found = match spec.name {
            "next" => Found::Next,
            "setting" => Found::Settings,
            _ => Found::Verb(draft(table, spec)),
        };
        let key = spec.key.map_or("   ".to_owned(), |key| format!("{key}  "));
        match offer {
            Offer::Disabled(why) => Choice::new(found, spec.name, format!("{key}Not now: {why}. {}", spec.help)),
            _ => Choice::new(found, spec.name, format!("{key}{}", spec.help)),
        }
    });
    let pieces = table.view().pieces.iter().filter(|piece| piece.in_play).map(|piece| {
        Choice::new(Found::Piece(piece.id.clone()), &piece.id, format!("   {}, {}", piece.name, piece.kind))
    });
    Action::push(Menu::new("Every verb, and every piece", verbs.chain(pieces), |found, cx| {
        let Some(table) = &mut cx.table else { return Action::Stay };
        match found {
            Found::Verb(line) => return Action::Dialog(line),
            Found::Settings => return Action::push(super::settings::SettingsScreen::new(table)),
            Found::Next => return next_steps(table),
            Found::Piece(id) => table.picked = Some(id),
        }
        Action::Stay
    }))
}

/// Each way of giving a value to one key of `next`.
fn ways_on(table: &Table, key: &'static str) -> Vec<Choice<String>> {
    let suggestion = table.game().suggest(table.viewer(), &Line::new("next"), key);
    let picks = suggestion.picks.into_iter().filter(|_| !suggestion.irrelevant);
    picks.map(|pick| Choice::new(Line::new("next").key(key, &pick.value).to_string(), pick.value, pick.label)).collect()
}

/// `next` has a menu in place of a form, since a form would show a card before it is dealt.
fn next_steps(table: &Table) -> Action {
    let ways = ways_on(table, "to").into_iter().chain(ways_on(table, "card"));
    let ways = ways.map(|way| Choice::new(way.value.clone(), way.value, way.detail));
    let plain = Choice::new("next".to_owned(), "next", "The next card or phase");
    Action::push(Menu::new("Go on", [plain].into_iter().chain(ways), |line, _| Action::Play(line)))
}

pub fn real_card(table: &Table) -> Result<Action, String> {
    let cards = ways_on(table, "card");
    if cards.is_empty() {
        return Err("There is no card to deal just now.".to_owned());
    }
    Ok(Action::push(Menu::new("Which card did your deck give?", cards, |line, _| Action::Play(line))))
}

pub fn note() -> Action {
    Action::push(Prompt::new(
        "Note",
        "What happened? Everyone can read it, and it goes into the report.",
        "",
        |text, _| Ok(Action::Play(Line::new("note").word(text).to_string())),
    ))
}

pub fn first_due(table: &Table) -> Result<Action, String> {
    let due = table.view().due.first().ok_or("Nothing is due.")?;
    let lines = Line::split(&due.line).map_err(|refusal| refusal.to_string())?;
    Ok(lines.into_iter().next().map_or(Action::Stay, Action::Dialog))
}

/// Secrets take two keys to show, and one to hide.
pub fn views(cx: &mut Context) -> Action {
    let show_to = |viewer: Viewer| {
        move |cx: &mut Context| {
            if let Some(table) = &mut cx.table {
                table.show_to(viewer.clone());
            }
            Action::Stay
        }
    };
    let Some(table) = &cx.table else { return Action::Stay };
    if table.is_private() {
        return show_to(Viewer::Table)(cx);
    }
    let mut offer = popups::Offer::new("Private view", "Whose secrets should be shown? The others must look away.");
    for (side, key) in table.view().sides().zip('1'..='9') {
        offer = offer.way(key, &side.name, show_to(Viewer::Player(side.id.clone())));
    }
    Action::push(offer.way('0', "The umpire, who sees everything", show_to(Viewer::Umpire)))
}
