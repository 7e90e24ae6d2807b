//! What a tabletop system adds to [`Rules`] so that it can use the shared verbs, turn and view.

use super::{Advance, Card, Detour, HasBase, MarkerSpec, Moment, Sequence, TurnState};
use crate::engine::{
    Audience, Cx, Data, Footing, GamePiece, GivenFields, Id, Losses, NotPlayed, PieceView, Place, Refusal, Rules, Spot,
    Viewer, World,
};

pub trait Tabletop: Rules<Piece: HasBase, TurnState = TurnState<<Self as Tabletop>::Own>> {
    /// What the system keeps that belongs to no piece.
    type Own: Data + Default;

    const FIRST_TURN: u32 = 1;

    /// What strength is counted in: one, and several.
    const STRENGTH: (&'static str, &'static str) = ("figure", "figures");

    /// Whether people can be seated with `add player`. The sides of a campaign are its players.
    const HAS_SEATS: bool = true;

    /// Whether [`Tabletop::is_idle`] can ever hold.
    const HAS_IDLE_PHASES: bool = false;
    /// Whether Galloper can play a side.
    const HAS_OPPONENT: bool = false;
    const MOST_SIDES: usize = 2;

    /// A side with its default fields.
    fn side() -> Self::Piece;

    /// Lays out a new game, before the scenario's settings and forces.
    fn begin(cx: &mut Cx<Self>) -> Result<(), NotPlayed> {
        super::begin(cx)
    }

    /// Brings whatever depends on the pieces up to date, after each line.
    fn settle(cx: &mut Cx<Self>) -> Result<(), NotPlayed> {
        super::settle(cx)
    }

    /// Who may know that this piece exists, by its own id.
    fn audience(world: &World<Self>, piece: &Self::Piece) -> Audience {
        super::audience(world, piece)
    }

    fn sequence(world: &World<Self>) -> Sequence;

    /// Sends `next` another way. It is asked once the old step has ended, and any new turn has begun.
    fn detour(_cx: &mut Cx<Self>, _advance: Advance) -> Result<Option<Detour>, NotPlayed> {
        Ok(None)
    }

    /// The sides whose players may act now, and must all say `next`.
    fn sides_to_move(world: &World<Self>) -> Vec<Id> {
        world.usual_sides_to_move()
    }
    /// Whether this phase offers nothing but what may be due in it. It is asked of what everyone knows.
    fn is_idle(_world: &World<Self>) -> bool {
        false
    }

    /// Every card of this turn's deck, dealt or not.
    fn cards(_world: &World<Self>) -> Vec<Card> {
        Vec::new()
    }

    /// One of [`Tabletop::cards`], if it can be described without the others. It keeps a long deck quick to deal.
    fn card(_world: &World<Self>, _id: &Id) -> Option<Card> {
        None
    }

    /// Whether this edit of a piece can add a card, or a copy of one. Whether a card is live does not matter.
    fn may_change_cards(_was: &Self::Piece, _is: &Self::Piece) -> bool {
        true
    }

    /// Lets go of a dealt card that `return` is about to put back.
    fn returning(_cx: &mut Cx<Self>, _card: &Id) -> Result<(), NotPlayed> {
        Ok(())
    }

    /// Lets go of what a piece had for its go, which `set` has just taken back.
    fn go_taken_back(_cx: &mut Cx<Self>, _id: &Id) -> Result<(), NotPlayed> {
        Ok(())
    }

    fn markers(tables: &Self::Tables) -> Vec<MarkerSpec>;

    /// The system's part in `next`.
    fn on(cx: &mut Cx<Self>, moment: Moment) -> Result<(), NotPlayed>;

    /// Checks and completes a piece that `add` or `set` has just given these fields.
    fn edited(cx: &mut Cx<Self>, id: &Id, given: &GivenFields, is_new: bool) -> Result<(), NotPlayed>;

    /// Lets go of a piece that `remove` or `leave` is about to take out of the game.
    fn removing(_cx: &mut Cx<Self>, _id: &Id) -> Result<(), NotPlayed> {
        Ok(())
    }

    /// Takes a loss that was worked out by hand, with its consequences, and returns how much came off.
    fn lose(cx: &mut Cx<Self>, unit: &Id, amount: u32) -> Result<u32, NotPlayed> {
        Ok(cx.take_off("", unit, amount)?)
    }

    /// Whether a piece activates in its side's alternate move.
    fn takes_part(_world: &World<Self>, _piece: &Self::Piece) -> bool {
        true
    }

    /// Whether its strength counts towards its side's share of losses.
    fn counts_for_victory(piece: &Self::Piece) -> bool {
        piece.kind() == "unit"
    }

    /// A side's losses against the point at which it breaks, if the rules themselves set one.
    fn losses(_world: &World<Self>, _side: &Id) -> Option<Losses> {
        None
    }

    /// A piece with only the public fields of a blind. Its [`Base`](super::Base) is filled in afterwards.
    fn mask(_world: &World<Self>, _blind: &Self::Piece) -> Option<Self::Piece> {
        None
    }

    /// Blanks whatever a viewer may not know of a piece that he can see.
    fn redact(_world: &World<Self>, _piece: &mut Self::Piece, _viewer: &Viewer) {}

    /// Whether a unit or command that is in play stands on the table, as aircraft and reserves do not.
    fn has_a_spot(_world: &World<Self>, _piece: &Self::Piece) -> bool {
        true
    }

    /// The place in which a piece's own fields put it.
    fn post<'a>(_world: &World<'a, Self>, _piece: &Self::Piece) -> Option<&'a Place> {
        None
    }

    /// Where a piece comes on to the table, if not from its own edge.
    fn entry(_world: &World<Self>, _piece: &Self::Piece) -> Option<Spot> {
        None
    }

    /// The easiest going that it must go round. For a blind this must not depend on what it hides.
    fn barred_by(_piece: &Self::Piece) -> Footing {
        Footing::Impassable
    }

    /// Whether it keeps to the railway, if the ground has one. A blind never does.
    fn runs_on_rails(_piece: &Self::Piece) -> bool {
        false
    }

    /// Gives a piece the cover of the spot that it has just reached.
    fn arrived(_cx: &mut Cx<Self>, _id: &Id, _at: Spot) -> Result<(), Refusal> {
        Ok(())
    }

    /// Adds a piece's `tag`, `summary` and `sketch` to its view.
    fn describe(world: &World<Self>, piece: &Self::Piece, view: &mut PieceView);
}
