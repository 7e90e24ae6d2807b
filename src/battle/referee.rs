//! The bookkeeping of every tabletop game: its start, and the tidying after each line.

use super::{Base, CARD, Status, Tabletop, blinds};
use crate::engine::{
    Audience, Cx, DataFault, GamePiece, GivenFields, Id, NotPlayed, Phrase, PieceKind, Position, Referee, Refusal,
    View, Viewer, World,
};

impl<R: Tabletop> Referee for R {
    const PHRASES: &'static [Phrase] = super::story::SHARED_PHRASES;
    const HAS_OPPONENT: bool = <R as Tabletop>::HAS_OPPONENT;

    fn begin(cx: &mut Cx<R>) -> Result<(), NotPlayed> {
        <R as Tabletop>::begin(cx)
    }

    fn scenario_faults(world: &World<R>) -> Vec<DataFault> {
        [world.scenario_faults(), world.scenario().ground_faults()].concat()
    }

    fn settle(cx: &mut Cx<R>) -> Result<(), NotPlayed> {
        <R as Tabletop>::settle(cx)?;
        super::ground::settle(cx)
    }

    fn turn(turn_state: &R::TurnState) -> u32 {
        turn_state.turn
    }

    fn audience(world: &World<R>, piece: &R::Piece) -> Audience {
        <R as Tabletop>::audience(world, piece)
    }

    fn known_to(world: &World<R>, viewer: &Viewer) -> Position<R> {
        blinds::known_to(world, viewer)
    }

    fn differences(was: &World<R>, is: &World<R>) -> Vec<String> {
        super::differences::differences(was, is)
    }

    fn shared_kinds() -> Vec<PieceKind<R::Piece>> {
        R::HAS_SEATS.then(super::players::seat_kind).into_iter().collect()
    }

    fn players(world: &World<R>) -> Vec<(Id, Id)> {
        let seated = world.seats().map(|seat| (seat.id.clone(), seat.plays.clone()));
        seated.chain(world.sides().map(|side| (side.clone(), side.clone()))).collect()
    }

    fn has_seats(world: &World<R>) -> bool {
        world.seats().next().is_some()
    }

    fn name_of(world: &World<R>, player: &Id) -> String {
        world.title_of(player)
    }

    fn name_players(known: &World<R>, view: View) -> View {
        known.name_players(view)
    }

    fn check_owner(world: &World<R>, player: &Id, piece: &Id) -> Result<(), Refusal> {
        world.check_owner(player, piece)
    }

    fn check_go(world: &World<R>, player: &Id, verb: &str, actors: &[&Id]) -> Result<(), Refusal> {
        world.check_go(player, verb, actors)
    }
}

/// Makes the scenario's sides, each through [`Tabletop::edited`].
pub fn begin<R: Tabletop>(cx: &mut Cx<R>) -> Result<(), NotPlayed> {
    let sides = match cx.scenario().sides_or_usual() {
        sides if (2..=R::MOST_SIDES).contains(&sides.len()) => sides,
        _ if R::MOST_SIDES == 2 => return Err(Refusal::under("sides", "a battle has two sides").into()),
        _ => return Err(Refusal::under("sides", format!("a battle has from 2 to {} sides", R::MOST_SIDES)).into()),
    };
    let blame = |refusal| Refusal::under("sides", refusal);
    for side in sides {
        let id = Id::typed(side.id.as_str()).map_err(blame)?;
        let mut piece = R::side();
        *piece = Base {
            name: (!side.name.is_empty()).then(|| side.name.as_str().into()),
            ..Base::new(id.clone(), Some(&id))
        };
        cx.insert(piece).map_err(blame)?;
        R::edited(cx, &id, &GivenFields::default(), true)?;
    }
    Ok(())
}

/// Brings commands' status, what is due and the deck up to date. Odds do this for every outcome.
pub fn settle<R: Tabletop>(cx: &mut Cx<R>) -> Result<(), NotPlayed> {
    let (mut parents, mut may_have_new_cards) = (Vec::new(), !cx.has_changed_only_pieces());
    for (was, is) in cx.changes() {
        let standing = |piece: &R::Piece| (piece.status, piece.parent.clone());
        if was.map(standing) != is.map(standing) {
            parents.extend([was, is].into_iter().flatten().filter_map(|piece| piece.parent.clone()));
        }
        may_have_new_cards |= was.zip(is).is_none_or(|(was, is)| R::may_change_cards(was, is));
    }
    parents.sort();
    parents.dedup();
    for id in &parents {
        may_have_new_cards |= settle_command(cx, id)?;
    }
    cx.drop_void_dues();
    if may_have_new_cards && cx.in_phase(CARD) {
        cx.admit_new_cards();
    }
    Ok(())
}

/// A command is out of play once it has units and none is active. Returns whether its status has changed.
fn settle_command<R: Tabletop>(cx: &mut Cx<R>, id: &Id) -> Result<bool, Refusal> {
    let Some(was) = cx.piece(id).map(|command| command.status) else { return Ok(false) };
    // Adding a unit must not walk every piece, or a large scenario would take quadratic time.
    let keeps_it_alive = |unit: &R::Piece| unit.is_in(id) && unit.kind() == "unit" && unit.is_active();
    if was == Status::Active && cx.touched().filter_map(|id| cx.piece(id)).any(keeps_it_alive) {
        return Ok(false);
    }
    let units = || cx.members(id).filter(|piece| piece.kind() == "unit");
    let status = if units().any(|unit| unit.is_active()) || units().next().is_none() {
        Status::Active
    } else if units().all(|unit| unit.is_lost()) {
        Status::Destroyed
    } else {
        Status::Withdrawn
    };
    let changes = was != status && matches!(was, Status::Active | Status::Destroyed | Status::Withdrawn);
    if changes {
        cx.base_mut(id)?.status = status;
        if status == Status::Destroyed {
            let (to, title) = (cx.audience_of(id), cx.title_of(id));
            cx.with_audience(to, |cx| cx.explain("", format_args!("{title} has no unit left.")));
        }
    }
    Ok(changes)
}
