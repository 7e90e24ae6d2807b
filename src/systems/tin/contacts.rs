//! Which units have a melee to fight, from the charge until they part.

use serde::{Deserialize, Serialize};

use super::Tin;
use super::charges::SECTION;
use super::pieces::{ENGAGED, Unit};
use crate::battle::Due;
use crate::engine::{Cx, Id, NotPlayed, World, is_default, text};

/// Two units that have a melee to fight.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Contact {
    pub attacker: Id,
    pub defender: Id,
    /// They have fought a round and tied.
    pub engaged: bool,
}

impl Contact {
    pub fn involves(&self, unit: &Id) -> bool {
        self.attacker == *unit || self.defender == *unit
    }

    pub fn joins(&self, one: &Id, other: &Id) -> bool {
        self.involves(one) && self.involves(other)
    }
}

pub fn fall_due(cx: &mut Cx<Tin>) {
    for contact in cx.turn_state().own.clone() {
        make_due(cx, &contact);
    }
}

pub fn make_due(cx: &mut Cx<Tin>, contact: &Contact) {
    let why = if contact.engaged { "still engaged: fight on, or withdraw" } else { "the defender may fight or shoot" };
    cx.make_due(Due::new("melee", [&contact.attacker, &contact.defender], why));
}

pub fn is_in_contact(world: &World<Tin>, unit: &Id) -> bool {
    world.turn_state().own.iter().any(|contact| contact.involves(unit))
}

pub fn is_due_to_fight(world: &World<Tin>, unit: &Id) -> bool {
    let mut contacts = world.turn_state().own.iter();
    contacts.any(|contact| contact.involves(unit) && world.is_due("melee", Some(&contact.attacker)))
}

pub fn engage(cx: &mut Cx<Tin>, attacker: &Unit, defender: &Unit) -> Result<(), NotPlayed> {
    let contacts = &mut cx.turn_state_mut().own;
    match contacts.iter_mut().find(|contact| contact.joins(&attacker.id, &defender.id)) {
        Some(contact) => contact.engaged = true,
        None => contacts.push(Contact { attacker: attacker.id.clone(), defender: defender.id.clone(), engaged: true }),
    }
    cx.explain(SECTION, "A tie: they fight again in the next melee phase.");
    for unit in [attacker, defender].into_iter().filter(|unit| !unit.has(&ENGAGED)) {
        cx.place(SECTION, &unit.id, &ENGAGED, 1)?;
    }
    Ok(())
}

/// Ends the contacts that are `over`, and frees each unit that is then engaged with nobody.
pub fn end(cx: &mut Cx<Tin>, over: impl Fn(&World<Tin>, &Contact) -> bool) -> Result<(), NotPlayed> {
    let (ended, kept): (Vec<_>, Vec<_>) = cx.turn_state().own.iter().cloned().partition(|contact| over(cx, contact));
    if ended.is_empty() {
        return Ok(());
    }
    for contact in &ended {
        cx.done("melee", Some(&contact.attacker));
    }
    for id in ended.iter().flat_map(|contact| [&contact.attacker, &contact.defender]) {
        let is_held = kept.iter().any(|contact| contact.engaged && contact.involves(id));
        if let Some(unit) = cx.find::<Unit>(id).filter(|unit| unit.has(&ENGAGED) && !is_held) {
            cx.base_mut(id)?.unmark(&ENGAGED);
            if unit.is_active() {
                cx.instruct(SECTION, format_args!("Lift {whose} engaged marker.", whose = text::possessive(&unit)));
            }
        }
    }
    cx.turn_state_mut().own = kept;
    Ok(())
}

/// A contact ends when either unit leaves play, or the umpire lifts its marker.
pub fn forget_broken(cx: &mut Cx<Tin>) -> Result<(), NotPlayed> {
    end(cx, |world, contact| {
        let stands =
            |id| world.piece(id).is_some_and(|unit| unit.is_active() && (unit.has(&ENGAGED) || !contact.engaged));
        !stands(&contact.attacker) || !stands(&contact.defender)
    })
}
