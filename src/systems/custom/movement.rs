//! `move`, by which a piece's position follows it across the table. The file's own tables say whether it may.

use itertools::Itertools;

use super::Custom;
use super::pieces::Piece;
use crate::battle::{Base, heading_arg};
use crate::engine::{
    Arg, Authority, BLIND, Cx, DialogCx, GamePiece, Id, Inches, Offer, Outcome, ParamName, Refusal, Spec, Story,
    Suggestion, Then, Verb, World, args,
};

const USUAL_PACE: Inches = Inches::whole(6);

args! {
    struct MoveArgs {
        who: Vec<Id> = Arg::piece(&["unit", "command", BLIND], "Who moves"),
        to: Id = heading_arg(),
        inches: Option<Inches> = Arg::key("How far it goes, if not what the rules file gives under `moves`"),
    }
}

pub fn verb() -> Verb<Custom> {
    let spec = Spec::new("move", "Moves troops on the map, if positions are kept").by(Authority::Owner);
    Verb::with_dialog(spec.key('=').story(Story::Untold), move_troops, suggest).offered(|world| {
        match world.keeps_positions() {
            true => Offer::timely_if(movers(world).any(|piece| world.is_acting(piece))),
            false => Offer::Hidden,
        }
    })
}

/// Every blind has the file's own rate, so that its pace tells nothing of what it hides.
pub fn rate(world: &World<Custom>, piece: &Piece) -> Option<Inches> {
    let rules = world.tables();
    let troop_type = rules.troop_type(piece.sheet().troop_type.as_ref()).filter(|_| Base::alias(piece).is_none());
    troop_type.and_then(|troop_type| troop_type.moves).or(rules.moves)
}

/// The same, with a guess where the file gives none.
pub fn pace(world: &World<Custom>, piece: &Piece) -> Inches {
    rate(world, piece).unwrap_or(USUAL_PACE)
}

/// Its own move counts, and so does that of the blind that hid it.
pub fn has_moved(world: &World<Custom>, piece: &Piece) -> bool {
    piece.sheet().has_moved
        || piece.parent.as_ref().and_then(|id| world.piece(id)).is_some_and(|it| it.sheet().has_moved)
}

/// Gives a fresh move to these pieces and what belongs to them, or else to everyone.
pub fn forget_moves(cx: &mut Cx<Custom>, pieces: Option<&[Id]>) -> Result<(), Refusal> {
    let is_named = |piece: &Piece| pieces.is_none_or(|ids| ids.iter().any(|id| piece.id == *id || piece.is_in(id)));
    let moved =
        cx.pieces().filter(|piece| (piece.sheet().has_moved || piece.sheet().allowance.is_some()) && is_named(piece));
    for id in moved.map(|piece| piece.id.clone()).collect_vec() {
        let sheet = cx.piece_mut(&id)?.sheet_mut()?;
        (sheet.has_moved, sheet.allowance) = (false, None);
    }
    Ok(())
}

/// What a roll has allowed, or else its rate.
fn next_move(world: &World<Custom>, piece: &Piece) -> Option<Inches> {
    piece.sheet().allowance.map(Inches::from).or_else(|| rate(world, piece))
}

fn movers<'w>(world: &'w World<Custom>) -> impl Iterator<Item = &'w Piece> {
    world.in_plain_sight().into_iter().map(|(piece, _)| piece)
}

fn move_troops(cx: &mut Cx<Custom>, args: &MoveArgs) -> Outcome {
    for id in &args.who {
        // The roll that allowed the move may have been the end of it.
        if cx.piece(id).is_some_and(|piece| !piece.is_active() && piece.sheet().allowance.is_some()) {
            continue;
        }
        let (piece, _) = cx.on_the_table(id)?;
        if cx.is_hidden(&piece) && Base::alias(&piece).is_none() {
            return Err(Refusal::new(format!("{id} is hidden, and moves with its blind")).into());
        }
        let troops = match piece.kind() == "command" && Base::alias(&piece).is_none() {
            true => movers(cx).filter(|unit| unit.is_in(id)).cloned().collect_vec(),
            false => vec![piece],
        };
        for mover in &troops {
            let no_rate = || Refusal::new(format!("the rules file gives {} no `moves`: add inches=N", mover.handle()));
            let inches = args.inches.or(next_move(cx, mover)).ok_or_else(no_rate)?;
            let sheet = cx.piece_mut(&mover.id)?.sheet_mut()?;
            (sheet.has_moved, sheet.allowance) = (true, None);
            if inches == Inches::ZERO {
                cx.instruct("", format_args!("{} stays where it is.", mover.handle()));
                continue;
            }
            cx.instruct("", format_args!("Move {} up to {inches}\".", mover.handle()));
            cx.head_for(&mover.id, Some(&args.to), inches)?;
        }
    }
    Ok(Then::Done)
}

fn suggest(world: &DialogCx<Custom>, args: &MoveArgs, param: ParamName) -> Suggestion {
    match param {
        MoveArgs::who => {
            let movers = movers(world).sorted_by_key(|it| (!world.is_acting(it), it.side != world.turn_state().side));
            let movers = movers.collect_vec();
            let command = movers.first().map(|first| first.parent.as_ref().unwrap_or(&first.id));
            let goes = |piece: &&&Piece| world.is_acting(piece) && command == piece.parent.as_ref().or(Some(&piece.id));
            Suggestion::of_pieces(movers.iter().map(|it| &***it)).ticking(movers.iter().filter(goes).map(|it| &***it))
        }
        MoveArgs::to => world.suggest_headings(args.who.first()),
        _ => {
            let rate = args.who.first().and_then(|id| next_move(world, world.piece(id)?));
            Suggestion { required: rate.is_none(), ..Suggestion::default().starting_at(rate) }
        }
    }
}
