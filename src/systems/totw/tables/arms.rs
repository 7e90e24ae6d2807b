//! The tables of vehicles, aircraft, special weapons and field works.

use crate::engine::{Dice, Inches, Modifier};
use crate::systems::totw::words::{Armour, Cover};

tables! {
    struct ByArmour<T> { light: T, heavy: T }

    struct Vehicles {
        light: Hull,
        heavy: Hull,
        harm: Harm,
        cover: ArmourCover,
        gun_over_armour: Modifier,
        double_under: Inches,
        on_target: u32,
        barrage_harms: u32,
        wrecks_truck: u32,
        groups_per_turret: u32,
        dice: MoveDice,
        repaired_on: u32,
        trains: Trains,
    }
    struct Hull { strength: u32, shots: Vec<u32> }
    struct Harm {
        mg: ByArmour<Inches>,
        light_gun: ByArmour<Inches>,
        medium_gun: ByArmour<Inches>,
        heavy_gun: ByArmour<Inches>,
    }
    struct ArmourCover { small_arms: ByArmour<Cover>, field_gun: ByArmour<Cover>, piercing_gun: ByArmour<Cover> }
    struct MoveDice {
        car: u32,
        makeshift: u32,
        fast_tank: u32,
        slow_tank: u32,
        truck: u32,
        truck_on_road: u32,
        debus: u32,
        embark: u32,
    }
    struct Trains {
        engine_strength: u32,
        carriage_extra: u32,
        speed_dice: u32,
        speed_change: u32,
        shots: u32,
        open_carriage_hit: u32,
        closed_passenger_hit: u32,
        uncouples_on: u32,
        retreat_times: u32,
        blast_reach: Inches,
        derailed_up_to: u32,
        halted_up_to: u32,
        halts_within: Dice,
    }

    struct Weapons {
        aircraft: Aircraft,
        flak: Flak,
        mortars: Mortars,
        flamethrower: Flamethrower,
        wire: Wire,
        mines: Mines,
        smoke: Smoke,
        buildings: Buildings,
        crews: Crews,
    }
    struct Aircraft { strafes: u32, bombs: u32, goes: u32, strafing_groups: u32, cavalry: Modifier, extra_hit_on: u32 }
    struct Flak { reach: Inches, hit_on: u32, driven_off_on: u32, shot_down_on: u32 }
    struct Mortars { light: Span, medium: Span, crew: u32, hits_up_to: u32 }
    struct Span { from: Inches, to: Inches }
    struct Flamethrower { reach: Inches, groups: u32, bursts: u32 }
    struct Wire { strength: u32, bad_going_after: u32 }
    struct Mines { harm_vehicle_up_to: u32, cleared_on: u32 }
    struct Smoke { fewest_guns: u32, hit_on: u32, drift: Dice, radius: Inches, each_further_gun: Inches }
    struct Buildings { light: u32, heavy: u32 }
    struct Crews { mg: u32, gun: u32, regular_gun: u32 }
}

impl<T: Copy> ByArmour<T> {
    pub fn of(&self, armour: Armour) -> T {
        if armour == Armour::Heavy { self.heavy } else { self.light }
    }
}

impl Vehicles {
    pub fn hull(&self, armour: Option<Armour>) -> &Hull {
        if armour == Some(Armour::Heavy) { &self.heavy } else { &self.light }
    }
}
