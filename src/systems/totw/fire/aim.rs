//! Section 5.3: a gun rolls to aim before it rolls for effect.

use super::{Weapon, ammunition};
use crate::systems::totw::prelude::*;
use crate::systems::totw::settings::AimBonus;

/// A gun's aiming dice, each of which that is on target then rolls for effect.
pub struct Aim<'t> {
    pub dice: Dice,
    pub why: Modifiers<'t>,
    /// Its faces say whether the ammunition has run out (5.7).
    pub may_be_last: bool,
}

/// A die is on target if, with its modifiers, it is at most the crew; in a barrage, if it is less.
pub fn aim<'t>(world: &World<'t>, gun: &Unit, weapon: Weapon, inches: Inches, dice: u32) -> Aim<'t> {
    let (tables, mut why) = (world.tables(), Modifiers::default());
    if gun.arm.is_vehicle() {
        return Aim { dice: Die::D6.times(dice).at_most(signed(tables.vehicles.on_target)), why, may_be_last: false };
    }
    let (table, is_barrage) = (&tables.fire.aim, weapon == Weapon::Barrage);
    let is_picked = match world.settings().aim_bonus {
        AimBonus::Elite => gun.is(Trait::Elite),
        AimBonus::Regular => gun.counts_as(world) == Training::Regular,
    };
    why.add_if(inches < table.close_under && !is_barrage, &table.close);
    why.add_if(inches > table.long_over, &table.long);
    why.add_if(is_picked, &table.crew);
    let highest = signed(gun.strength) - i32::from(is_barrage) - why.total();
    Aim { dice: Die::D6.times(dice).at_most(highest), why, may_be_last: ammunition::is_running_out(world, gun) }
}

/// Rolls one gun's aiming dice, and returns how many are on target.
pub fn aim_and_count_shells(cx: &mut Cx, gun: &Id, aim: &Aim) -> Result<u32, NotPlayed> {
    if !aim.may_be_last {
        return roll_for(cx, "5.3", "to aim", gun, aim.dice, &aim.why);
    }
    cx.remind("5.7", format_args!("{gun} aims: {}. More 1s than 6s make this its last shot.", aim.dice));
    let faces = cx.faces("5.3", "to aim", gun, aim.dice)?;
    let showing = |wanted| faces.iter().filter(|face| **face == wanted).count();
    if showing(1) > showing(6) {
        cx.place("5.7", gun, &marker::NO_AMMO, 1)?;
    }
    Ok(faces.iter().map(|face| aim.dice.score(*face)).sum())
}
