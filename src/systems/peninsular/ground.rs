//! Who stands where, in what strength, and who holds what.

use std::rc::Rc;

use super::battles::{Battle, Duty, Stage};
use super::data::{Alliance, Area, Feature, Figures, Map};
use super::pieces::{Campaign, Division, Force, Piece, total};
use super::{Peninsular, Theatre};
use crate::battle::SETUP;
use crate::engine::{GamePiece, Id, Pick, Rules, Suggestion, World, text};

impl<'a> World<'a, Peninsular> {
    pub(super) fn map(&self) -> &'a Map {
        &self.tables().map
    }

    pub(super) fn figures(&self) -> &'a Figures {
        &self.tables().rules
    }

    pub(super) fn campaign(&self) -> &Campaign {
        &self.turn_state().own
    }

    pub(super) fn campaign_mut(&mut self) -> &mut Campaign {
        &mut self.turn_state_mut().own
    }

    pub(super) fn is_set_up_turn(&self) -> bool {
        self.turn_state().turn == 0
    }

    pub(super) fn is_before_the_first_card(&self) -> bool {
        self.in_phase(SETUP)
    }

    pub(super) fn forces(&self) -> impl Iterator<Item = &Rc<Force>> {
        self.all::<Force>()
    }

    /// Snapshots of the forces that are `wanted`, for procedures that go on to edit them.
    pub(super) fn forces_where(&self, wanted: impl Fn(&Force) -> bool) -> Vec<Rc<Force>> {
        self.forces().filter(|force| wanted(force)).cloned().collect()
    }

    /// One side's forces in an area, outside any walls.
    pub(super) fn in_the_field(&self, area: &Id, alliance: Alliance) -> Vec<Rc<Force>> {
        self.forces_where(|force| force.area == *area && force.alliance == alliance && !force.garrison)
    }

    pub(super) fn garrison_of(&self, area: &Id) -> Vec<Rc<Force>> {
        self.forces_where(|force| force.area == *area && force.garrison)
    }

    pub(super) fn is_occupied_by(&self, area: &Id, alliance: Alliance) -> bool {
        self.forces().any(|force| force.area == *area && force.alliance == alliance && !force.garrison)
    }

    pub(super) fn is_besieged(&self, force: &Force) -> bool {
        force.garrison && self.is_occupied_by(&force.area, force.alliance.enemy())
    }

    /// Whether it stands before a fortress of the enemy's.
    pub(super) fn is_besieging(&self, force: &Force) -> bool {
        let area = self.map().find(&force.area).filter(|area| area.can_be_besieged());
        !force.garrison && area.is_some_and(|area| self.holder(area) == Some(force.alliance.enemy()))
    }

    pub(super) fn army_name<'n>(&'n self, army: &'n Id) -> &'n str {
        self.tables().armies.army(army).map_or(army.as_str(), |army| &army.name)
    }

    pub(super) fn divisions_of(&self, force: &Id) -> Vec<Rc<Division>> {
        self.all::<Division>().filter(|division| division.is_in(force)).cloned().collect()
    }

    pub(super) fn force_of(&self, division: &Division) -> Option<Rc<Force>> {
        self.find(division.parent.as_ref()?)
    }

    /// A force's UI, with those in hospital and without the losses that it has yet to share out.
    pub(super) fn ui(&self, force: &Force) -> u32 {
        self.count(force, |division| division.strength)
    }

    pub(super) fn ready_ui(&self, force: &Force) -> u32 {
        self.count(force, Division::ready)
    }

    fn count(&self, force: &Force, ui: fn(&Division) -> u32) -> u32 {
        let divisions = self.all::<Division>().filter(|division| division.is_in(&force.id));
        total(divisions.map(|division| ui(division))).saturating_sub(force.owed())
    }

    pub(super) fn ui_of_all(&self, forces: &[Rc<Force>]) -> u32 {
        total(forces.iter().map(|force| self.ui(force)))
    }

    pub(super) fn holder(&self, area: &Area) -> Option<Alliance> {
        self.campaign().holders.get(area.id.as_str()).copied().or(area.holder)
    }

    pub(super) fn is_fortress_of(&self, area: &Area, alliance: Alliance) -> bool {
        area.is(Feature::Fortress) && self.holder(area) == Some(alliance)
    }

    /// Whether it is a fortress of this side with no enemy at its gates.
    pub(super) fn is_refuge(&self, area: &Area, alliance: Alliance) -> bool {
        self.is_fortress_of(area, alliance) && !self.is_occupied_by(&area.id, alliance.enemy())
    }

    /// The weather card that has struck an area's region.
    pub(super) fn weather_in(&self, area: &Area) -> Option<&Id> {
        let face = self.map().region(&area.region)?.weather;
        self.campaign().weather.iter().find(|(_, struck)| **struck == face).map(|(card, _)| card)
    }

    pub(super) fn open_battles(&self) -> impl Iterator<Item = &Rc<Battle>> {
        self.all::<Battle>().filter(|battle| battle.stage != Stage::Over)
    }

    pub(super) fn is_retreating_from(&self, battle: &Battle) -> bool {
        let mut owed_moves = self.forces().filter_map(|force| force.owed_move.as_ref());
        owed_moves.any(|owed_move| owed_move.battle == battle.id && owed_move.duty == Duty::Retreat)
    }

    /// The unfinished battle that holds a force where it is.
    pub(super) fn battle_of(&self, force: &Force) -> Option<&Rc<Battle>> {
        self.open_battles().find(|battle| battle.involves(&force.id) || *battle.area() == force.area)
    }
}

pub fn force_pick(world: &Theatre, force: &Force) -> Pick {
    Pick::new(word(world, &force.id)).label(format_args!("at {}", world.map().name_of(&force.area)))
}

pub fn division_pick(world: &Theatre, division: &Division) -> Pick {
    let force = world.force_of(division).map_or("waiting".to_owned(), |force| format!("with {force}"));
    Pick::new(word(world, &division.id)).label(format_args!("{} UI ready, {force}", division.ready()))
}

pub fn area_pick(area: &Area) -> Pick {
    Pick::new(&area.id).label(&area.name)
}

/// These picks, or no question at all if there are none.
pub fn only_among(picks: Vec<Pick>) -> Suggestion {
    Suggestion { irrelevant: picks.is_empty(), ..Suggestion::among(picks) }
}

/// What a line should call a piece: its name, if nothing else of its kind answers to that, or else its id.
pub fn word(world: &Theatre, id: &Id) -> String {
    let name_of = |piece: &Piece| Peninsular::log_name(piece).map(text::as_word);
    let named = world.piece(id).and_then(|piece| Some((piece, name_of(piece).filter(|name| !name.is_empty())?)));
    let Some((piece, name)) = named else { return id.to_string() };
    let mut others = world.pieces().filter(|other| other.id != *id && other.kind() == piece.kind());
    if others.any(|other| other.id.is(&name) || name_of(other).as_ref() == Some(&name)) { id.to_string() } else { name }
}
