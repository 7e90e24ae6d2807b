//! Strengths and holdings at the end of each turn.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::engine::{Account, BLIND, Game, GroundView, Id, Logged, PieceView, View, Viewer};
use crate::output::html::forces;

/// Each tally costs a whole view, so a longer game than this is tallied every few turns.
const MOST_TALLIES: usize = 200;

#[derive(Clone)]
pub struct Unit {
    pub side: Id,
    pub standing: u32,
    full: u32,
}

pub struct Tally {
    /// Turn 0 is the set-up.
    pub turn: u32,
    pub units: IndexMap<Id, Unit>,
    /// How many of the map's places each side or alliance holds.
    pub places: BTreeMap<String, usize>,
    /// What is left in each of the view's own accounts, by name.
    pub accounts: BTreeMap<String, u64>,
    pub has_secrets: bool,
    /// The table, if positions were kept.
    pub ground: Option<GroundView>,
    /// The sides with blinds that the viewer could not see under.
    masked: Vec<Id>,
}

impl Tally {
    fn of(turn: u32, view: &View) -> Self {
        let units = forces::fighters(view).into_iter().filter_map(|piece| {
            let unit = Unit { side: piece.side.clone()?, standing: standing(piece), full: piece.strength?.full };
            Some((piece.id.clone(), unit))
        });
        let holders = view.map.iter().flat_map(|map| &map.places).filter_map(|place| place.holder.clone());
        let blinds = view.pieces.iter().filter(|piece| piece.kind == BLIND && piece.in_play);
        Self {
            turn,
            units: units.collect(),
            places: holders.counts().into_iter().collect(),
            accounts: view.accounts.iter().map(|account| (account.name.clone(), account.left)).collect(),
            has_secrets: view.has_secrets,
            ground: view.ground.clone().filter(|ground| ground.keeps_positions),
            masked: blinds.filter_map(|blind| blind.side.clone()).unique().collect(),
        }
    }

    pub fn strength(&self, side: &Id) -> u64 {
        self.units.values().filter(|unit| unit.side == *side).map(|unit| u64::from(unit.standing)).sum()
    }
}

/// The view's own accounts, or else one for each side.
pub fn accounts(view: &View) -> Vec<Account> {
    if !view.accounts.is_empty() {
        return view.accounts.clone();
    }
    let fighters = forces::fighters(view);
    let own =
        |side: &PieceView| account_of(side, fighters.iter().copied().filter(|it| it.side.as_ref() == Some(&side.id)));
    view.sides().map(own).filter(|account| account.full > 0).collect()
}

pub fn account_of<'a>(side: &PieceView, pieces: impl Iterator<Item = &'a PieceView>) -> Account {
    let pieces = pieces.collect_vec();
    Account {
        name: side.name.clone(),
        side: Some(side.id.clone()),
        full: pieces.iter().filter_map(|piece| piece.strength).map(|strength| u64::from(strength.full)).sum(),
        left: pieces.iter().map(|piece| u64::from(standing(piece))).sum(),
        in_hospital: 0,
        units: pieces.len(),
        units_lost: pieces.iter().filter(|piece| !piece.in_play).count(),
    }
}

/// The strength that a piece still has on the table.
pub fn standing(piece: &PieceView) -> u32 {
    piece.strength.filter(|_| piece.in_play).map_or(0, |strength| strength.left)
}

/// It leaves the game at whichever of the numbered `steps` it looked at last.
pub fn turn_by_turn(game: &mut dyn Game, viewer: &Viewer, steps: &[(usize, Logged)]) -> Vec<Tally> {
    // A turn runs up to the next one's first step: a private step in between may have put a blind on the table.
    let turns = [0].into_iter().chain(steps.iter().map(|(_, step)| step.turn));
    let lasts = steps.iter().map(|(number, _)| number.saturating_sub(1)).chain([game.steps().0]);
    let mut ends = BTreeMap::new();
    ends.extend(turns.zip(lasts));
    let (stride, last) = (ends.len().div_ceil(MOST_TALLIES).max(1), ends.len().saturating_sub(1));
    let chosen = ends.into_iter().enumerate().filter(|(place, _)| place % stride == 0 || *place == last);
    let tally = |(_, (turn, steps))| {
        game.seek(steps);
        Tally::of(turn, &game.view(viewer))
    };
    let mut tallies = chosen.map(tally).collect_vec();

    if *viewer != Viewer::Umpire {
        count_the_hidden(&mut tallies, viewer);
    }
    tallies
}

/// A unit that goes out of sight is not lost, and one that comes off a blind is no reinforcement.
fn count_the_hidden(tallies: &mut [Tally], viewer: &Viewer) {
    let mut seen: IndexMap<Id, Unit> = IndexMap::new();
    for tally in tallies.iter_mut() {
        seen.retain(|_, unit| !matches!(viewer, Viewer::Player(own) if *own == unit.side));
        seen.extend(std::mem::take(&mut tally.units));
        tally.units = seen.clone();
    }
    for tally in tallies.iter_mut().rev() {
        seen.retain(|id, unit| tally.units.contains_key(id) || tally.masked.contains(&unit.side));
        for (id, unit) in &seen {
            tally.units.entry(id.clone()).or_insert_with(|| Unit { standing: unit.full, ..unit.clone() });
        }
    }
}
