//! The choices that a group makes: the sequence, the war, and each place where the book can be read two ways.

use serde::{Deserialize, Serialize};

use super::prelude::*;
use crate::engine::{Field, field, is_default};

words! { pub enum Play { Cards = "cards", Alternate = "alternate" } }
words! { pub enum Weather { Clear = "0", Poor = "1", Foul = "2" } }
words! { pub enum Ammo { Unlimited = "unlimited", Shortage = "shortage", Rationed = "rationed" } }
words! { pub enum HitOn { Book = "book", Example = "example" } }
words! { pub enum HeavyGun { Helps = "-1", Hinders = "1" } }
words! { pub enum AimBonus { Elite = "elite", Regular = "regular" } }
words! { pub enum SpeedCap { First = "first", Last = "last" } }
words! { pub enum GunOverArmour { Nothing = "0", Hinders = "1", Helps = "-1" } }

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Settings {
    pub sequence: Play,
    pub first: Option<Id>,
    pub period: Period,
    pub weather: Weather,
    pub ammo: Ammo,
    pub hit_on: HitOn,
    pub heavy_gun: HeavyGun,
    pub aim_bonus: AimBonus,
    pub speed_cap: SpeedCap,
    pub gun_over_armour: GunOverArmour,
}

pub fn fields() -> Vec<Field<Settings>> {
    vec![
        field!(
            Settings.sequence,
            "sequence",
            "The book offers cards or alternate moves (2); a change waits for the next turn"
        ),
        field!(
            Settings.first,
            "first",
            "Who leads in alternate moves; otherwise the attacker, or the side with more regulars (2.1)"
        )
        .of(Kind::Piece(kind::SIDE)),
        field!(Settings.period, "period", "Each war has its own troops and extra rules").defining(),
        field!(Settings.weather, "weather", "Mist, rain or snow moves spotting this many columns to the right (4)"),
        field!(Settings.ammo, "ammo", "Guns may be short of shells, or have a fixed ration (5.7)"),
        field!(Settings.hit_on, "hit-on", "The rule has a full group hit on 1-4, but one example has 1-3 (5.1)"),
        field!(
            Settings.heavy_gun,
            "heavy-gun",
            "The table prints +1 for a heavy gun, which would make it the weakest (5.1)"
        ),
        field!(Settings.aim_bonus, "aim-bonus", "The rule helps a regular crew's aim, but its example does not (5.3)"),
        field!(
            Settings.speed_cap,
            "speed-cap",
            "The top speed can be read as coming before the going, or after it (6.2)"
        ),
        field!(
            Settings.gun_over_armour,
            "gun-over-armour",
            "The table gives big guns +1 against light armour; the example adds nothing (7)"
        ),
    ]
}
