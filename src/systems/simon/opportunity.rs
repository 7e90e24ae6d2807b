//! R2's fire: damage points, efficiency levels, and the total that ends a side's phase.

use std::rc::Rc;

use super::pieces::{Side, Unit};
use super::{STAND_INS, Simon, casualties, standing};
use crate::engine::{Cx, DiceRow, Die, Id, Modifiers, NotPlayed, Roll, World};

const SECTION: &str = "R2";

pub fn is_spent(world: &World<Simon>, side: &Side) -> bool {
    side.opportunity >= world.tables().article.r2.opportunity_ends_at
}

/// The companies fire in turn, for as long as the target and their side's opportunity last.
pub fn shoot(cx: &mut Cx<Simon>, firers: &[Rc<Unit>], target: &Id) -> Result<(), NotPlayed> {
    let (before, ours) = (cx.get::<Unit>(target)?, &cx.tables().stand_ins);
    cx.stand_in(format_args!("on a shot's d10, {} damage points", ours.r2_damage), STAND_INS);
    let mut damage = 0u32;
    for (earlier_shots, firer) in firers.iter().enumerate() {
        let (side, target) = (cx.side_of(firer)?, cx.get::<Unit>(target)?);
        if earlier_shots > 0 && (is_spent(cx, &side) || !target.is_active()) {
            cx.explain(SECTION, format_args!("{firer} does not get its shot."));
            continue;
        }
        if is_spent(cx, &side) {
            cx.forbid(
                SECTION,
                format_args!("{side}'s opportunity total is {}, so its phase is over", side.opportunity),
            )?;
        }
        damage = damage.saturating_add(shot(cx, firer, &side, &target)?);
    }
    let lost = before.strength.saturating_sub(cx.base(target)?.strength);
    cx.fact("damage", damage);
    cx.fact("lost", lost);
    standing::review_losses(cx);
    Ok(())
}

/// Returns the damage points done.
fn shot(cx: &mut Cx<Simon>, firer: &Unit, side: &Side, target: &Unit) -> Result<u32, NotPlayed> {
    let (table, ours) = (&cx.tables().article.r2, &cx.tables().stand_ins);
    let mut modifiers = Modifiers::default();
    modifiers.add_if(target.is_in_cover(), &ours.r2_cover);
    let roll = Roll::new(SECTION, "for the shot")
        .row(DiceRow::new(&firer.id, Die::D10.one()).why(&modifiers))
        .row(DiceRow::new(&side.id, Die::D10.one()).why(&"adds to its opportunity total"));
    let mut faces = cx.roll(&roll)?.into_iter();
    let (face, delay) = (faces.next().unwrap_or(0), faces.next().unwrap_or(0));

    let points = ours.r2_damage.at(i64::from(face) + i64::from(modifiers.total()));
    let (sum, level) = (target.damage.saturating_add(points), table.damage_per_level.max(1));
    cx.edit::<Unit>(&target.id)?.damage = sum % level;
    cx.explain(
        SECTION,
        format_args!("{target} takes {points} damage points, making {sum}; each {level} costs a level."),
    );
    casualties::weaken(cx, &target.id, sum / level)?;

    let total = side.opportunity.saturating_add(delay);
    cx.edit::<Side>(&side.id)?.opportunity = total;
    let is_over = total >= table.opportunity_ends_at;
    let outlook = if is_over { "its fire is over" } else { "it may fire on" };
    cx.explain(
        SECTION,
        format_args!("{side}'s opportunity total is {total} of {}: {outlook}.", table.opportunity_ends_at),
    );
    cx.fact("phase-over", is_over);
    Ok(points)
}
