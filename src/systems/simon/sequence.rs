//! The bound: the phases of each half, whose they are, and what falls due in them.

use super::pieces::{Arm, Side, Unit};
use super::{RuleSet, STAND_INS, Simon, casualties, field_orders, reaction, standing};
use crate::battle::{END, Moment};
use crate::engine::{Cx, Id, NotPlayed, Offer, World, text, words};

words! {
    pub enum Phase {
        Move = "move",
        Fire = "fire",
        Vehicles = "vehicles",
        Reaction = "reaction",
        CounterReaction = "counter-reaction",
        Assault = "assault",
        FieldOrders = "field-orders",
        Damage = "damage",
        Refresh = "refresh",
        ReturnFire = "return-fire",
    }
}

const R1_PHASES: [Phase; 9] = [
    Phase::Move,
    Phase::Fire,
    Phase::Vehicles,
    Phase::Reaction,
    Phase::CounterReaction,
    Phase::Assault,
    Phase::FieldOrders,
    Phase::Damage,
    Phase::Refresh,
];

impl<'a> World<'a, Simon> {
    pub(super) fn phases(&self) -> &'a [Phase] {
        if self.plays(RuleSet::R1) { &R1_PHASES } else { &self.tables().stand_ins.r2_phases }
    }

    pub(super) fn phase(&self) -> Option<Phase> {
        Phase::from_word(&self.turn_state().phase)
    }

    pub(super) fn is_now(&self, phases: &[Phase]) -> bool {
        self.phase().is_some_and(|phase| phases.contains(&phase))
    }

    /// The side that this phase belongs to; `None` if it belongs to both.
    pub(super) fn acting_side(&self) -> Option<&Id> {
        let active = self.turn_state().side.as_ref()?;
        match self.phase()? {
            Phase::Move | Phase::Reaction | Phase::FieldOrders | Phase::ReturnFire => Some(active),
            Phase::Fire | Phase::Vehicles | Phase::CounterReaction => self.enemy_of(active),
            Phase::Assault | Phase::Damage | Phase::Refresh => None,
        }
    }

    /// The name of the acting side, or "Both sides".
    pub(super) fn acting_title(&self) -> String {
        self.acting_side().map_or("Both sides".to_owned(), |side| self.title_of(side))
    }

    /// How to offer a verb that only R1 has, and that belongs to these phases.
    pub(super) fn offer_in_r1(&self, phases: &[Phase]) -> Offer {
        if self.plays(RuleSet::R1) { Offer::timely_if(self.is_now(phases)) } else { Offer::Hidden }
    }

    /// The heading of the article under which the rules in play stand.
    pub(super) fn section(&self) -> &'static str {
        if self.plays(RuleSet::R1) { "R1" } else { "R2" }
    }

    /// Who does what in this phase.
    pub(super) fn agenda(&self) -> Option<String> {
        let inches = self.tables().article.move_inches;
        let what = match self.phase()? {
            Phase::Move => format!("move any unit {inches} inches"),
            Phase::Fire | Phase::ReturnFire => "fire".to_owned(),
            Phase::Vehicles => format!("move tanks {inches} inches"),
            Phase::Reaction | Phase::CounterReaction => "spend reaction points on extra moves and shots".to_owned(),
            Phase::Assault => "fight close assaults".to_owned(),
            Phase::FieldOrders => "dice for field orders, and spend them".to_owned(),
            Phase::Damage => "dice for additional damage".to_owned(),
            Phase::Refresh => "dice for reaction points".to_owned(),
        };
        Some(format!("{} may {what}.", self.acting_title()))
    }
}

impl Cx<'_, Simon> {
    /// Warns unless this is one of these phases, and open to the side.
    ///
    /// A side moves, fires and assaults in its enemy's half too, so this is all that holds a player to his time.
    pub(super) fn warn_unless_in(&mut self, phases: &[Phase], side: Option<&Id>, what: &str) {
        if !self.is_now(phases) || self.acting_side().is_some_and(|acting| Some(acting) != side) {
            let whose = side.map_or("the".to_owned(), text::possessive);
            self.warn(self.section(), format_args!("Out of sequence: this is not {whose} time to {what}."));
        }
    }

    /// Refuses what only R1 has.
    pub(super) fn require_r1(&mut self, what: &str) -> Result<(), NotPlayed> {
        if self.plays(RuleSet::R1) { Ok(()) } else { self.forbid("R2", format_args!("R2 has no {what}")) }
    }
}

pub fn is_idle(world: &World<Simon>) -> bool {
    let side = world.acting_side().and_then(|side| world.find::<Side>(side));
    match world.phase() {
        Some(Phase::Vehicles) => world.actors().all(|unit| unit.arm != Arm::Tank),
        Some(Phase::Reaction | Phase::CounterReaction) => side.is_none_or(|side| side.reaction == 0),
        Some(Phase::FieldOrders) => side.is_none_or(|side| side.field_orders == 0),
        Some(Phase::Damage | Phase::Refresh) => true,
        Some(Phase::Move | Phase::Fire | Phase::ReturnFire | Phase::Assault) | None => false,
    }
}

pub fn on(cx: &mut Cx<Simon>, moment: Moment) -> Result<(), NotPlayed> {
    match moment {
        Moment::TurnBegins if cx.plays(RuleSet::R2) => {
            let phases = text::listed(cx.phases(), "and");
            cx.stand_in(format_args!("each half of a bound has the phases {phases}"), STAND_INS);
        }
        Moment::PhaseBegins => begin_phase(cx),
        Moment::PhaseEnds => end_phase(cx)?,
        _ => {}
    }
    Ok(())
}

fn begin_phase(cx: &mut Cx<Simon>) {
    if let Some(agenda) = cx.agenda() {
        // The log's heading names the side whose half it is.
        let is_enemys = cx.acting_side().is_some_and(|side| Some(side) != cx.turn_state().side.as_ref());
        let preface = if is_enemys { "This phase is its enemy's: " } else { "" };
        cx.explain(cx.section(), format_args!("{preface}{agenda}"));
    }
    match cx.phase() {
        Some(Phase::FieldOrders) => field_orders::fall_due(cx),
        Some(Phase::Damage) => casualties::fall_due(cx),
        Some(Phase::Refresh) => reaction::fall_due(cx),
        None if cx.in_phase(END) => standing::fall_due(cx),
        _ => {}
    }
}

fn end_phase(cx: &mut Cx<Simon>) -> Result<(), NotPlayed> {
    for unit in cx.all::<Unit>().filter(|unit| unit.has_assaulted).cloned().collect::<Vec<_>>() {
        cx.edit::<Unit>(&unit.id)?.has_assaulted = false;
    }
    let orders_lapse = cx.is_now(&[Phase::FieldOrders]);
    for side in cx.all::<Side>().cloned().collect::<Vec<_>>() {
        cx.edit::<Side>(&side.id)?.opportunity = 0;
        if orders_lapse && side.field_orders > 0 {
            cx.edit::<Side>(&side.id)?.field_orders = 0;
            cx.explain("R1", format_args!("{side} loses {} unspent.", field_orders::counted(side.field_orders)));
        }
    }
    Ok(())
}
