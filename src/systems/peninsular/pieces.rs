//! Players, forces and divisions, and what the campaign keeps that belongs to none of them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::battles::{Battle, OwedMove};
use super::data::{Alliance, Event, General};
use crate::battle::{Base, Ends, MarkerSpec, pieces};
use crate::engine::{Id, is_default, words};

pieces! {
    pub enum Piece { Player = "side", Force = "force" as Force::called, Division = "division" as Division::called, Battle = "battle" }
}

pub const FORCE: &[&str] = &["force"];
pub const DIVISION: &[&str] = &["division"];
pub const BATTLE: &[&str] = &["battle"];

pub static GREEN_PIN: MarkerSpec =
    MarkerSpec::new("green-pin", Some('g'), Ends::END_OF_NEXT_GO, "fewer dice to march, and slower to concentrate")
        .umpire_only();

/// A sum that cannot overflow.
pub fn total(amounts: impl IntoIterator<Item = u32>) -> u32 {
    amounts.into_iter().fold(0, u32::saturating_add)
}

/// `amount` in `parts` as nearly equal as can be, the larger first.
pub fn spread(amount: u32, parts: u32) -> impl Iterator<Item = u32> {
    (0..parts).map(move |part| amount / parts + u32::from(part < amount % parts))
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Player {
    pub base: Base,
    pub alliance: Alliance,
    pub vp: i32,
    /// The bonus points still to be rolled for, each with the battle that gave it.
    pub bonus_rolls: Vec<Option<Id>>,
    pub hand: Vec<Event>,
    /// UI that have been raised and have not yet joined a division.
    pub recruits: u32,
    pub drafted: u32,
    pub lost: u32,
    /// All that others know of what he has to settle in private. Only a veiled player has it.
    pub owes: bool,
    /// The viewer may not know his hand or his UI, which are blanked.
    pub veiled: bool,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Force {
    pub base: Base,
    pub army: Id,
    pub alliance: Alliance,
    pub area: Id,
    pub came_from: Option<Id>,
    /// It is within the walls of its area's fortress.
    pub garrison: bool,
    /// The army and corps commanders who ride with it.
    pub generals: Vec<General>,
    /// The senior of them, or else of its division commanders.
    pub leader: General,
    /// The dice left for this activation's march.
    pub dice: u32,
    pub has_forced_march: bool,
    #[serde(rename = "errand")]
    pub owed_move: Option<OwedMove>,
    /// An attrition test that it must take.
    pub test: Option<Hardship>,
    pub debts: Vec<Debt>,
    /// Without any, `proceed` waits for its player.
    pub orders: Option<Orders>,
    /// It comes to any battle of its side that it can reach, an ally's too.
    pub will_support: bool,
    /// The turn and the area of its latest failure to bring on a battle.
    pub foiled: Option<(u32, Id)>,
    /// The viewer may not know its divisions, test, debts or orders, which are left out.
    pub veiled: bool,
}

words! {
    /// Why a force tests for attrition.
    pub enum Hardship {
        Crowded = "too many UI in one area",
        Unsupplied = "out of supply",
        Sickness = "sickness",
        ForcedMarch = "a forced march",
    }
}

/// A force-wide loss, which its owner has yet to share among its divisions.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Debt {
    pub ui: u32,
    /// The battle whose result would cancel it, if corrected.
    pub battle: Option<Id>,
}

words! {
    /// What a force does when it is attacked.
    pub enum Defence { Ask = "ask", Stand = "stand", Withdraw = "withdraw" }
}

/// A force's standing orders.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Orders {
    /// Where it marches.
    pub to: Option<Id>,
    pub attack: bool,
    pub defend: Defence,
    /// What it makes for when it withdraws or retreats.
    pub back: Option<Id>,
    /// The divisions that stay in a fortress from which it withdraws.
    pub leave: Vec<Id>,
    /// The event cards that are played for it as soon as they have a use.
    pub play: Vec<Event>,
}

impl Force {
    /// A force goes by its leader's name, unless it has been given one.
    pub fn called(&self) -> &str {
        self.name.as_deref().unwrap_or(if self.leader.name.is_empty() { self.id.as_str() } else { &self.leader.name })
    }

    pub fn owed(&self) -> u32 {
        total(self.debts.iter().map(|debt| debt.ui))
    }

    pub fn player(&self) -> Id {
        self.side.clone().unwrap_or_default()
    }
}

/// Its `strength` is all its UI, those in hospital included.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Division {
    pub base: Base,
    /// Its own army, whichever it serves with.
    pub army: Id,
    /// UI in hospital, by the turn in which they return.
    pub hospital: BTreeMap<u32, u32>,
    /// Where it waits, out of play and in no force, to be brought up to strength.
    pub waits_at: Option<Id>,
    /// The UI that it has lost for good, by the player who then had it.
    pub dead: BTreeMap<Id, u32>,
}

impl Division {
    pub fn called(&self) -> &str {
        self.title()
    }

    pub fn player(&self) -> Id {
        self.side.clone().unwrap_or_default()
    }

    pub fn in_hospital(&self) -> u32 {
        total(self.hospital.values().copied())
    }

    pub fn ready(&self) -> u32 {
        self.strength.saturating_sub(self.in_hospital())
    }

    /// Sends up to `ui` ready UI to hospital, and returns how many went.
    pub fn admit(&mut self, ui: u32, until: u32) -> u32 {
        let ui = ui.min(self.ready());
        if ui > 0 {
            *self.hospital.entry(until).or_default() += ui;
        }
        ui
    }

    /// Takes up to `ui` out of those who are in hospital until that turn.
    pub fn discharge(&mut self, ui: u32, until: u32) {
        self.hospital.entry(until).and_modify(|cases| *cases = cases.saturating_sub(ui));
        self.hospital.retain(|_, cases| *cases > 0);
    }

    /// Changes its total. A loss falls on the ready UI first.
    pub fn resize(&mut self, strength: u32) {
        self.strength = strength;
        for (until, cases) in std::mem::take(&mut self.hospital) {
            self.admit(cases, until);
        }
    }
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Campaign {
    /// The areas that have changed hands, by their ids as the map spells them.
    pub holders: BTreeMap<String, Alliance>,
    /// The d10 face that each weather card has struck.
    pub weather: BTreeMap<Id, u32>,
    pub depots: Vec<Depot>,
    pub discards: BTreeMap<Event, u32>,
    pub events_drawn: u32,
    pub battles_begun: u32,
    /// The forces that have marched in this activation. Only the last may go on.
    pub marched: Vec<Id>,
    pub has_attacked: bool,
    /// The weather card that has yet to be rolled for.
    pub weather_due: Option<Id>,
    /// The players who have yet to roll for the recruits of the present card.
    pub recruits_due: Vec<Id>,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Depot {
    pub army: Id,
    pub alliance: Alliance,
    pub area: Id,
    pub naval: bool,
    /// It was made in the present activation.
    pub is_new: bool,
    /// It has had its activation, and goes as the army's next begins.
    pub is_spent: bool,
}

words! {
    pub enum SiegeRule { Assault = "assault", Falls = "falls" }
}

words! {
    pub enum EmptyFortress { Falls = "falls", Holds = "holds" }
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Settings {
    pub siege: SiegeRule,
    pub skip_set_up: bool,
    /// The defaults of these two are how a save of format 1 was played. A new game has the others.
    pub empty_fortress: EmptyFortress,
    pub spares_set_up: bool,
}
