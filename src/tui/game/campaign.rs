//! The keys that lead to another game: a campaign's battle and back, and the force builder.

use super::saving::unsaved;
use super::{reading, solo};
use crate::engine::{Battle, Campaign, Id, Line, PieceView, Tone, Viewer};
use crate::output::text;
use crate::store::{self, Error};
use crate::tui::popups::{Menu, Offer};
use crate::tui::widgets::Choice;
use crate::tui::{Action, Context, KeyHint, OpenGame, builder};

const ROUT: char = 'O';
const FINISH: char = 'F';
pub const RESOLVE: char = 'G';

/// What `B` does in this game just now.
enum BattleKey {
    Fight,
    Return,
    Build,
}

fn battle_key(open_game: &OpenGame) -> Option<BattleKey> {
    let view = open_game.view();
    let scenario = open_game.game().scenario();
    if !view.battles.is_empty() {
        Some(BattleKey::Fight)
    } else if scenario.campaign.is_some() {
        Some(BattleKey::Return)
    } else {
        let is_untouched = open_game.game().steps().0 == 0 && scenario.forces.trim().is_empty();
        (is_untouched && view.map.is_none()).then_some(BattleKey::Build)
    }
}

pub fn battle_hint(open_game: &OpenGame) -> Option<KeyHint> {
    Some(match battle_key(open_game)? {
        BattleKey::Fight => {
            KeyHint::new("B", "fight the battle").explained("open the waiting battle as a game of its own")
        }
        BattleKey::Return if open_game.view().over.is_some() => KeyHint::new("B", "back to the campaign"),
        BattleKey::Return => {
            KeyHint::new("B", "campaign").explained("leave the battle as it stands, and look at the campaign").minor()
        }
        BattleKey::Build => {
            KeyHint::new("B", "build forces").explained("this game has no forces yet: build them from templates")
        }
    })
}

pub fn resolve_hint(open_game: &OpenGame) -> Option<KeyHint> {
    let hint = KeyHint::new(RESOLVE, "resolve it").explained("have Galloper fight the waiting battle for both sides");
    open_game.view().battles.iter().any(|battle| battle.can_be_resolved).then_some(hint)
}

/// A campaign's battle opens on its sheet, until its first step.
pub fn opening_sheet(open_game: &OpenGame) -> Action {
    let is_new = open_game.game().scenario().campaign.is_some() && open_game.game().steps().0 == 0;
    if is_new { Action::push(solo::with_the_offer(reading::briefing(open_game), open_game)) } else { Action::Stay }
}

/// The campaign of a battle that is still being fought.
fn link(open_game: &OpenGame) -> Option<&Campaign> {
    open_game.game().scenario().campaign.as_ref().filter(|_| open_game.view().over.is_none())
}

/// The keys that every campaign's battle has.
pub fn table_hints(open_game: &OpenGame) -> Vec<KeyHint> {
    let Some(link) = link(open_game) else { return Vec::new() };
    let rout =
        link.rout_marker.as_ref().map(|_| KeyHint::new(ROUT, "rout").explained("mark a unit as routed, or as rallied"));
    rout.into_iter().chain([KeyHint::new(FINISH, "finish").explained("end the battle, and say who won")]).collect()
}

pub fn table_key(key: char, open_game: &OpenGame) -> Option<Action> {
    match (key, &link(open_game)?.rout_marker) {
        (FINISH, _) => Some(Action::Dialog(Line::new("finish"))),
        (ROUT, Some(marker)) => Some(rout(open_game, marker)),
        _ => None,
    }
}

/// It acts at once on a unit that is picked.
fn rout(open_game: &OpenGame, marker: &Id) -> Action {
    let units = open_game.view().pieces.iter().filter(|piece| piece.kind == "unit" && piece.in_play);
    let choice = |unit: &PieceView| {
        let is_routed = unit.markers.iter().any(|placed| marker.is(&placed.name));
        let line = Line::new(if is_routed { "unmark" } else { "mark" }).word(&unit.id).word(marker);
        Choice::new(line, &unit.id, format!("{}{}", unit.name, if is_routed { ", routed: it rallies" } else { "" }))
    };
    match units.clone().find(|unit| Some(&unit.id) == open_game.picked.as_ref()) {
        Some(unit) => Action::play(choice(unit).value),
        None => Action::push(Menu::new("Which unit routs?", units.map(choice), |line, _| Action::play(line))),
    }
}

pub fn battle(cx: &mut Context) -> Action {
    if let Some(offer) = unsaved(cx) {
        return Action::push(offer);
    }
    let Some(open_game) = &cx.open_game else { return Action::Stay };
    let outcome = match battle_key(open_game) {
        Some(BattleKey::Fight) => Ok(with_a_battle(cx, open_battle)),
        Some(BattleKey::Return) => return bring_back(cx, false),
        Some(BattleKey::Build) => builder::for_game(cx, open_game.game()),
        None => Err("No battle is waiting.".to_owned()),
    };
    outcome.unwrap_or_else(|why| Action::push(Offer::new("Battle", why)))
}

pub fn resolve(cx: &mut Context) -> Action {
    match unsaved(cx) {
        Some(offer) => Action::push(offer),
        None => with_a_battle(cx, resolve_battle),
    }
}

/// Asks which, if several wait.
fn with_a_battle(cx: &mut Context, then: fn(&Battle, &mut Context) -> Action) -> Action {
    let waiting = cx.open_game.as_ref().map(|open_game| open_game.view().battles.clone()).unwrap_or_default();
    match waiting.as_slice() {
        [only] => then(only, cx),
        several => {
            let choices = several.iter().map(|battle| Choice::new(battle.clone(), &battle.id, &battle.scenario.title));
            Action::push(Menu::new("Which battle?", choices, move |battle, cx| then(&battle, cx)))
        }
    }
}

fn open_battle(battle: &Battle, cx: &mut Context) -> Action {
    let Some(open_game) = &cx.open_game else { return Action::Stay };
    store::open_battle(&cx.home, open_game.session(), battle)
        .map_or_else(|error| Action::push(Offer::new("Battle", error)), Action::open)
}

fn resolve_battle(battle: &Battle, cx: &mut Context) -> Action {
    let Some(open_game) = &cx.open_game else { return Action::Stay };
    let fought = match store::resolve_battle(&cx.home, open_game.session(), battle) {
        Ok(fought) => fought,
        Err(error) => return Action::push(Offer::new("Battle", error)),
    };
    // The result needs the campaign's lock.
    cx.open_game = None;
    match store::return_result(fought.path(), fought.game(), false) {
        Ok((campaign, _)) => {
            let result = text::result(&fought.game().view(&Viewer::Table)).unwrap_or_default();
            let name = fought.path().file_stem().unwrap_or_default().display();
            cx.say(format_args!("{result} The battle is saved as {name}, which the home screen can replay."));
            Action::open(campaign)
        }
        Err(error) => {
            cx.warn(error);
            Action::open(fought)
        }
    }
}

fn bring_back(cx: &mut Context, correcting: bool) -> Action {
    let Some(open_game) = &cx.open_game else { return Action::Stay };
    match store::return_result(open_game.path(), open_game.game(), correcting) {
        Ok((campaign, logged)) => {
            let warning = logged.log.iter().find(|entry| entry.tone == Tone::Warning);
            cx.say(warning.map_or("The result is in, and the campaign goes on.".to_owned(), ToString::to_string));
            Action::open(campaign)
        }
        Err(error) => {
            let link = open_game.game().scenario().campaign.as_ref();
            let save = link.map(|link| open_game.path().with_file_name(&link.save)).unwrap_or_default();
            let mut offer = Offer::new("Result", &error);
            if matches!(error, Error::Refused(refusal) if refusal.can_force) {
                offer = offer.way('c', "Correct it with this game's result", |cx| bring_back(cx, true));
            }
            Action::push(offer.way('g', "Go to the campaign as it is", move |_| crate::tui::open_save(&save)))
        }
    }
}
