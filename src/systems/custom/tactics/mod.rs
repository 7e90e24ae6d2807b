//! What Galloper needs to play a side, in any turn that a rules file can describe.

mod leave;
mod lines;
mod picks;
mod timing;

use super::pieces::{Piece, Stats};
use super::{Custom, activation};
use crate::battle::file_rules::tactics;
use crate::battle::{Battlefield, Tactics, Viewpoint};
use crate::engine::{Action, Attack, Condition, Exchange, GamePiece, Id, Proposal, Troop, World};

impl Tactics for Custom {
    // A second roll at a target that the first has destroyed would be refused.
    const FIRES_TOGETHER: bool = false;

    fn troops(view: &Viewpoint<Self>) -> Vec<Troop> {
        tactics::troops(view, |piece, troop| leave::troop(view, piece, troop))
    }

    fn is_rationed(view: &Viewpoint<Self>) -> bool {
        timing::march_table(view).is_some()
    }

    /// An activation would cut short the enemy unit's go. A player says when he is done by calling on Galloper.
    fn must_wait(view: &Viewpoint<Self>) -> bool {
        let is_busy = |side: &Id| side != view.side() && !view.turn_state().finished.contains(side);
        let mut acting = view.turn_state().active.iter().filter_map(|id| view.piece(id)?.side.as_ref());
        activation::is_unit_by_unit(view)
            && view.common_settings().opponent.as_ref() != Some(view.side())
            && acting.any(is_busy)
    }

    fn specimen(world: &World<Self>, piece: &Piece) -> Option<Piece> {
        let mut specimen =
            if matches!(piece, Piece::Side(_)) { piece } else { tactics::stands_for(world, piece)? }.clone();
        let kind = specimen.kind();
        let sheet = specimen.sheet_mut().ok()?;
        let Stats { troop_type, levels, reached, weapons, tags, .. } = std::mem::take(sheet);
        *sheet = Stats { troop_type, levels, reached, weapons, tags, ..Stats::default() };
        // A track that is filled afresh, such as one of actions, is empty outside the unit's go.
        for track in world.tables().tracks_of(kind).filter(|track| track.resets) {
            let level = track.max.as_ref().unwrap_or(&track.start).constant();
            sheet.levels.extend(level.map(|level| (track.id.clone(), level)));
        }
        Some(specimen)
    }

    fn odds(field: &Battlefield<Self>, attack: Attack) -> Option<Exchange> {
        tactics::odds(field, attack)
    }

    fn setback(after: &World<Self>, id: &Id) -> Condition {
        let condition = |world: &World<Self>| world.piece(id).map(|it| leave::condition(world, it)).unwrap_or_default();
        let marked = Some(condition(after)).filter(|now| *now > condition(&after.before()));
        tactics::setback(after, id).max(marked.unwrap_or_default())
    }

    fn duties(field: &Battlefield<Self>) -> Vec<Proposal> {
        tactics::duties(field).into_iter().chain(lines::retreats(field)).collect()
    }

    fn chores(field: &Battlefield<Self>) -> Vec<Proposal> {
        let chores = lines::spotting(field).into_iter().chain(lines::idle_orders(field));
        chores.chain(picks::activations(field)).chain(picks::cards(field)).collect()
    }

    fn write(field: &Battlefield<Self>, action: &Action) -> Option<Proposal> {
        lines::write(field, action)
    }
}
