//! What a tabletop system adds to [`Rules`] so that it can use the shared verbs, turn and view.

use super::{Base, Board, CARD, Card, HasBase, MarkerSpec, Moment, Sequence, Status};
use crate::engine::{
    Args, Cx, Data, Id, Outcome, PieceView, Record, Refusal, Rules, ScenarioSide, Stop, Then, Viewer, World, text,
};

pub trait Tabletop: Rules<Piece: HasBase, Board = Board<<Self as Tabletop>::Own>> {
    /// What the system keeps that belongs to no piece.
    type Own: Data + Default;

    const FIRST_TURN: u32 = 1;

    /// What strength is counted in: one, and several.
    const STRENGTH: (&'static str, &'static str) = ("figure", "figures");

    /// A side with its default fields.
    fn side() -> Self::Piece;

    fn sequence(world: &World<Self>) -> Sequence;

    /// Every card of this turn's deck, dealt or not.
    fn cards(_world: &World<Self>) -> Vec<Card> {
        Vec::new()
    }

    fn markers(tables: &Self::Tables) -> Vec<MarkerSpec>;

    /// The system's part in `next`.
    fn on(cx: &mut Cx<Self>, moment: Moment) -> Result<(), Stop>;

    /// Checks and completes a piece that `add` or `set` has just given `args.fields()`.
    fn edited(cx: &mut Cx<Self>, id: &Id, args: &Args, is_new: bool) -> Result<(), Stop>;

    /// Lets go of a piece that `remove` is about to take out of the game.
    fn removing(_cx: &mut Cx<Self>, _id: &Id) -> Result<(), Stop> {
        Ok(())
    }

    /// The verb `lose`, whose parameters are `unit` and `amount`.
    fn lose(cx: &mut Cx<Self>, args: &Args) -> Outcome {
        let lost = cx.take_off("", args.id("unit")?, args.need("amount")?)?;
        cx.fact("lost", lost);
        Ok(Then::Done)
    }

    /// Whether a piece activates in its side's alternate move.
    fn takes_part(_world: &World<Self>, _piece: &Self::Piece) -> bool {
        true
    }

    /// Whether its strength counts towards its side's share of losses.
    fn counts_for_victory(piece: &Self::Piece) -> bool {
        piece.kind() == "unit"
    }

    /// A piece with only the public fields of a blind. Its [`Base`] is filled in afterwards.
    fn mask(_world: &World<Self>, _blind: &Self::Piece) -> Option<Self::Piece> {
        None
    }

    /// Blanks whatever a viewer may not know of a piece that he can see.
    fn redact(_world: &World<Self>, _piece: &mut Self::Piece, _viewer: &Viewer) {}

    /// Adds a piece's `tag`, `summary` and `sketch` to its view.
    fn describe(world: &World<Self>, piece: &Self::Piece, view: &mut PieceView);
}

/// Makes the scenario's two sides, each through [`Tabletop::edited`]. For [`Rules::begin`].
pub fn begin<R: Tabletop>(cx: &mut Cx<R>) -> Result<(), Stop> {
    let usual = [("red", "Red"), ("blue", "Blue")].map(|(id, name)| ScenarioSide {
        id: id.into(),
        name: name.into(),
        ..ScenarioSide::default()
    });
    let sides = match cx.scenario().sides.as_slice() {
        [] => &usual,
        sides @ [_, _] => sides,
        _ => return Err(Refusal::under("sides", "a battle has two sides").into()),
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
        R::edited(cx, &id, &Args::default(), true)?;
    }
    Ok(cx.check_victory_rule()?)
}

/// Brings commands' status, what is due and the deck up to date. For [`Rules::settle`].
pub fn settle<R: Tabletop>(cx: &mut Cx<R>) -> Result<(), Stop> {
    let before = cx.before();
    let changed = cx.touched().filter(|id| {
        cx.piece(id).map(|piece| (piece.status, &piece.parent))
            != before.piece(id).map(|piece| (piece.status, &piece.parent))
    });
    let mut parents: Vec<Id> = changed
        .flat_map(|id| [cx.piece(id), before.piece(id)])
        .flatten()
        .filter_map(|piece| piece.parent.clone())
        .collect();
    parents.sort();
    parents.dedup();
    for id in &parents {
        settle_command(cx, id)?;
    }
    cx.drop_void_dues();
    if cx.in_phase(CARD) {
        cx.admit_new_cards();
    }
    Ok(())
}

/// A command is destroyed once it has units and none is active.
fn settle_command<R: Tabletop>(cx: &mut Cx<R>, id: &Id) -> Result<(), Refusal> {
    let Some(was) = cx.piece(id).map(|command| command.status) else { return Ok(()) };
    // Adding a unit must not walk every piece, or a large scenario would take quadratic time.
    let keeps_it_alive = |unit: &R::Piece| unit.is_in(id) && unit.kind() == "unit" && unit.is_active();
    if was == Status::Active && cx.touched().filter_map(|id| cx.piece(id)).any(keeps_it_alive) {
        return Ok(());
    }
    let units = || cx.members(id).filter(|piece| piece.kind() == "unit");
    let status = if units().any(|unit| unit.is_active()) || units().next().is_none() {
        Status::Active
    } else {
        Status::Destroyed
    };
    if was != status && matches!(was, Status::Active | Status::Destroyed) {
        cx.base_mut(id)?.status = status;
        if status == Status::Destroyed {
            let (to, title) = (cx.audience_of(id), cx.title_of(id));
            cx.telling(to, |cx| cx.explain("", format_args!("{title} has no unit left.")));
        }
    }
    Ok(())
}

impl<R: Tabletop> Cx<'_, R> {
    /// Takes strength off a piece and says so; returns how much came off.
    pub fn take_off(&mut self, section: &str, id: &Id, loss: u32) -> Result<u32, Refusal> {
        if loss == 0 {
            return Ok(0);
        }
        let piece = self.base_mut(id)?;
        let (lost, left) = (piece.reduce(loss), piece.strength);
        if self.explains() && lost > 0 {
            let (one, many) = R::STRENGTH;
            let outcome = if left == 0 { "it is destroyed".to_owned() } else { format!("{left} left") };
            let who = self.base(id)?.handle().clone();
            self.instruct(section, format_args!("Take {} off {who}: {outcome}.", text::counted(lost, one, many)));
        }
        Ok(lost)
    }

    /// Refuses an attack unless both are in play and, short of force, enemies.
    pub fn require_enemies(&mut self, attacker: &Base, target: &Base) -> Result<(), Stop> {
        self.require_active(attacker)?;
        self.require_active(target)?;
        if attacker.id == target.id {
            return Err(Refusal::new(format!("{attacker} cannot attack itself")).into());
        }
        if attacker.side == target.side {
            self.forbid("", format_args!("{attacker} and {target} are on the same side"))
        } else {
            Ok(())
        }
    }

    /// Refuses a line for a piece that is out of play.
    pub fn require_active(&self, piece: &Base) -> Result<(), Refusal> {
        if piece.is_active() { Ok(()) } else { Err(Refusal::new(format!("{piece} is {}", piece.status))) }
    }
}
