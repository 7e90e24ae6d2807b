//! The keys that lead to another game: a campaign's battle and back, and the force builder.

use super::saving::unsaved;
use crate::engine::{Battle, Tone};
use crate::store::{self, Error};
use crate::tui::popups::{Menu, Offer};
use crate::tui::widgets::Choice;
use crate::tui::{Action, Context, KeyHint, Table, builder};

/// What `B` does in this game just now.
enum Errand {
    Fight,
    Return,
    Build,
}

fn errand(table: &Table) -> Option<Errand> {
    let view = table.view();
    let scenario = table.game().scenario();
    if !view.battles.is_empty() {
        Some(Errand::Fight)
    } else if scenario.campaign.is_some() {
        Some(Errand::Return)
    } else {
        let is_untouched = table.game().steps().0 == 0 && scenario.forces.trim().is_empty();
        (is_untouched && view.map.is_none()).then_some(Errand::Build)
    }
}

pub fn battle_hint(table: &Table) -> Option<KeyHint> {
    Some(match errand(table)? {
        Errand::Fight => {
            KeyHint::new("B", "fight the battle").explained("open the waiting battle as a game of its own")
        }
        Errand::Return if table.view().over.is_some() => KeyHint::new("B", "back to the campaign"),
        Errand::Return => {
            KeyHint::new("B", "campaign").explained("leave the battle as it stands, and look at the campaign").minor()
        }
        Errand::Build => {
            KeyHint::new("B", "build forces").explained("this game has no forces yet: build them from templates")
        }
    })
}

pub fn battle(cx: &mut Context) -> Action {
    if let Some(offer) = unsaved(cx) {
        return Action::push(offer);
    }
    let Some(table) = &cx.table else { return Action::Stay };
    let outcome = match errand(table) {
        Some(Errand::Fight) => Ok(fight(cx, table)),
        Some(Errand::Return) => return bring_back(cx, false),
        Some(Errand::Build) => builder::for_game(cx, table.game()),
        None => Err("No battle is waiting.".to_owned()),
    };
    outcome.unwrap_or_else(|why| Action::push(Offer::new("Battle", why)))
}

fn fight(cx: &Context, table: &Table) -> Action {
    match table.view().battles.as_slice() {
        [only] => open_battle(only, cx),
        several => {
            let choices = several.iter().map(|battle| Choice::new(battle.clone(), &battle.id, &battle.scenario.title));
            Action::push(Menu::new("Which battle?", choices, |battle, cx| open_battle(&battle, cx)))
        }
    }
}

fn open_battle(battle: &Battle, cx: &Context) -> Action {
    let Some(table) = &cx.table else { return Action::Stay };
    store::open_battle(&cx.home, table.session(), battle)
        .map_or_else(|error| Action::push(Offer::new("Battle", error)), Action::open)
}

fn bring_back(cx: &mut Context, correcting: bool) -> Action {
    let Some(table) = &cx.table else { return Action::Stay };
    match store::return_result(table.path(), table.game(), correcting) {
        Ok((campaign, logged)) => {
            let warning = logged.log.iter().find(|entry| entry.tone == Tone::Warning);
            cx.say(warning.map_or("The result is in, and the campaign goes on.".to_owned(), ToString::to_string));
            Action::open(campaign)
        }
        Err(error) => {
            let link = table.game().scenario().campaign.as_ref();
            let save = link.map(|link| table.path().with_file_name(&link.save)).unwrap_or_default();
            let mut offer = Offer::new("Result", &error);
            if matches!(error, Error::Refused(refusal) if refusal.can_force) {
                offer = offer.way('c', "Correct it with this game's result", |cx| bring_back(cx, true));
            }
            Action::push(offer.way('g', "Go to the campaign as it is", move |_| crate::tui::open_save(&save)))
        }
    }
}
