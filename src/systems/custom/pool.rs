//! A side's pool of dice, which are thrown and then spent on activations.

use itertools::Itertools;

use super::Custom;
use super::pieces::Piece;
use crate::battle::file_rules::Scene;
use crate::engine::{Band, Cx, Dice, Id, NotPlayed, Refusal, World};

pub const MOST_DICE: u32 = 20;
const MOST_SIDES: u32 = 20;
/// The most dice that are added up for one activation, unless the player names them.
const MOST_COMBINED: usize = 4;

pub fn too_many() -> Refusal {
    Refusal::new(format!("a pool has at most {MOST_DICE} dice"))
}

pub fn throw(cx: &mut Cx<Custom>, side: &Id, dice: Dice) -> Result<(), NotPlayed> {
    if dice.count > MOST_DICE {
        return Err(too_many().into());
    }
    if dice.die.sides() > MOST_SIDES {
        return Err(Refusal::new(format!("a pool's dice have at most {MOST_SIDES} sides")).into());
    }
    // Counting each face makes it one throw to type, with few outcomes for the odds.
    let faces = dice.die.faces().dedup().map(|face| (face, format!("{face}s:"))).collect_vec();
    let bands = faces.iter().map(|(face, name)| Band { name, key: None, low: *face as i32, high: *face as i32 });
    let counts = cx.count_faces("", "pool", side, dice, &bands.collect_vec())?;
    let pool = faces.iter().zip(counts).flat_map(|((face, _), count)| std::iter::repeat_n(*face, count as usize));
    cx.piece_mut(side)?.sheet_mut()?.pool = pool.collect();
    Ok(())
}

pub fn of<'w>(world: &'w World<Custom>, piece: &Piece) -> &'w [u32] {
    piece.side.as_ref().and_then(|side| world.piece(side)).map_or(&[], |side| &side.sheet().pool)
}

fn buys(world: &World<Custom>, piece: &Piece, dice: &[u32]) -> Result<bool, Refusal> {
    let spent = dice.iter().copied().map(i64::from).sum();
    // What a blind hides must make no difference, so any die will do for one.
    let condition = world.tables().spend.as_ref().filter(|_| piece.alias().is_none());
    condition.map_or(Ok(true), |condition| world.holds(condition, &Scene::of([&piece.id]).given(spent)))
}

/// The sets of dice that would activate a piece, fewest and lowest first.
pub fn prices(world: &World<Custom>, piece: &Piece) -> impl Iterator<Item = Vec<u32>> {
    let sets = (1..=MOST_COMBINED).flat_map(|size| of(world, piece).iter().copied().combinations(size)).unique();
    sets.filter(|dice| buys(world, piece, dice).unwrap_or(false))
}

/// Takes the dice that the line names, or else the fewest that will do.
pub fn pay(cx: &mut Cx<Custom>, piece: &Piece, named: &[u32]) -> Result<(), NotPlayed> {
    let (Some(side), Some(condition)) = (&piece.side, &cx.tables().spend) else { return Ok(()) };
    let mut pool = of(cx, piece).to_vec();
    let left = if pool.is_empty() { "none".to_owned() } else { pool.iter().join(" ") };
    let dice = if named.is_empty() { prices(cx, piece).next().unwrap_or_default() } else { named.to_vec() };
    for face in &dice {
        let missing = || Refusal::new(format!("the pool has no {face} to spend; it has {left}"));
        pool.remove(pool.iter().position(|die| die == face).ok_or_else(missing)?);
    }
    let spent = dice.iter().join("+");
    if dice.is_empty() {
        return cx
            .forbid("", format_args!("no dice in the pool ({left}) activate {}, which needs `{condition}`", **piece));
    } else if !buys(cx, piece, &dice)? {
        cx.forbid("", format_args!("{spent} does not activate {}, which needs `{condition}`", **piece))?;
    }
    cx.instruct("", format_args!("Spend {spent} from the pool."));
    cx.piece_mut(side)?.sheet_mut()?.pool = pool;
    Ok(())
}
