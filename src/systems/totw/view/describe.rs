//! Each piece's tag and summary, and the drawing of a train.

use crate::engine::PieceView;
use crate::systems::totw::command::order_line;
use crate::systems::totw::prelude::*;

pub fn describe(world: &World, piece: &Piece, view: &mut PieceView) {
    (view.tag, view.summary) = match piece {
        Piece::Side(side) => (
            if side.has(&marker::CUT_OFF) { "cut off" } else { "" }.to_owned(),
            format!("{} commander, of {} quality", side.character, side.quality),
        ),
        Piece::Blank(blank) => {
            let what = if blank.sight == Sight::Masked { "blind" } else { "blank" };
            (blank.blind.base.to_string(), format!("{what}, base {}", blank.blind.base))
        }
        Piece::Command(command) => {
            view.sketch = command.is_train().then(|| sketch(world, command));
            (command_tag(command), command_summary(command))
        }
        Piece::Unit(unit) => (tag(unit).to_owned(), unit_summary(world, unit)),
        Piece::Leader(leader) => {
            let role = if leader.hero { "hero" } else { leader.role.word() };
            let with = Some(&leader.with)
                .filter(|with| !with.is_empty())
                .map(|with| format!(", with {}", text::listed(with, "and")));
            (role.to_owned(), format!("{role}{}", with.unwrap_or_default()))
        }
        Piece::Feature(feature) => (feature.state.to_string(), format!("{}, {}", feature.work, feature.state)),
        Piece::Seat(_) => return,
    };
}

fn command_tag(command: &Command) -> String {
    match command.sight {
        Sight::Unseen => "off".to_owned(),
        Sight::Blind(_) => command.blind.base.to_string(),
        _ => command.order.word().chars().take(3).collect(),
    }
}

fn command_summary(command: &Command) -> String {
    let whereabouts = match (&command.sight, command.arrives, command.flank_from) {
        (Sight::Unseen, Some(arrives), _) => Some(format!("a reinforcement, due on card or turn {arrives}")),
        (Sight::Unseen, _, Some(turn)) => Some(format!("on a flank march, rolling from turn {turn}")),
        (Sight::Blind(alias), ..) => Some(format!("on the blind {alias}, base {}", command.blind.base)),
        _ => None,
    };
    [command.class.clone(), whereabouts, Some(order_line(command))].into_iter().flatten().join("; ")
}

pub fn tag(unit: &Unit) -> &'static str {
    match unit.arm {
        Arm::Infantry => "",
        Arm::Cavalry => "cav",
        Arm::Mg => "MG",
        Arm::Tchanka => "tch",
        Arm::Gun => "gun",
        Arm::Mortar => "mor",
        Arm::Flamethrower => "flm",
        Arm::Tank => "tank",
        Arm::Car | Arm::Makeshift => "car",
        Arm::Truck | Arm::ArmouredTruck => "trk",
        Arm::Aircraft => "air",
        Arm::Engine => "eng",
        Arm::Carriage => "wag",
        Arm::Cheka => "chk",
    }
}

fn unit_summary(world: &World, unit: &Unit) -> String {
    let training = unit.arm.is_troops().then(|| unit.counts_as(world).word());
    let size = unit.mortar.map(MortarSize::word).or(unit.gun.filter(|_| unit.arm == Arm::Gun).map(Calibre::word));
    let words =
        training.into_iter().chain(unit.traits.iter().map(Trait::word)).chain(unit.speed.map(Speed::word)).chain(size);
    let nature = words.chain([if unit.arm == Arm::Mg { "MG" } else { unit.arm.word() }]).join(" ");
    let armour = unit.armour.map(|armour| format!("{armour} armour"));
    let weapon = unit
        .gun
        .filter(|_| unit.arm.is_vehicle())
        .map(|gun| if gun == Calibre::Mg { "MGs".to_owned() } else { format!("{gun} gun") });
    [nature].into_iter().chain(armour).chain(weapon).chain(circumstances(unit)).join(", ")
}

/// Where a unit is, who is with it, and what it has left to fire.
pub fn circumstances(unit: &Unit) -> impl Iterator<Item = String> {
    let position = match (&unit.aboard, &unit.inside, unit.cover) {
        (Some(shelter), ..) | (_, Some(shelter), _) => Some(format!("in {shelter}")),
        (.., Cover::Open) => None,
        (.., Cover::Woods) => Some("in woods".to_owned()),
        (.., cover) => Some(format!("{cover} cover")),
    };
    let stores = match unit.arm {
        Arm::Aircraft => {
            Some(format!("{} strafes, {} bombs, go {}", unit.strafes, unit.bombs, unit.goes.saturating_add(1)))
        }
        Arm::Flamethrower => Some(text::counted(unit.bursts, "burst", "bursts")),
        _ => unit.ammo.map(|shots| format!("ammo {shots}")),
    };
    let column = (unit.formation == Formation::Column).then(|| "in column".to_owned());
    let leaders = (!unit.leaders.is_empty()).then(|| format!("with {}", text::listed(&unit.leaders, "and")));
    let cheka = unit.backed_by.as_ref().map(|cheka| format!("{cheka} behind"));
    [position, column, stores, leaders, cheka].into_iter().flatten()
}

/// `<6]=[g5]=(4+8)`: the engine, a closed carriage with a gun, and an open one with passengers.
fn sketch(world: &World, train: &Command) -> String {
    let mut row = String::new();
    for unit in world.all::<Unit>().filter(|unit| unit.is_in(&train.id)).filter(|unit| unit.carriage(world).is_none()) {
        let signs: String = marker::all().iter().filter(|spec| unit.has(spec)).filter_map(|spec| spec.sign).collect();
        let points = if unit.is_active() { format!("{}{signs}", unit.strength) } else { "x".to_owned() };
        let weapon = unit.gun.map_or("", |gun| if gun == Calibre::Mg { "m" } else { "g" });
        let riders: String = unit.passengers(world).map(|rider| format!("+{}", rider.strength)).collect();
        let (left, right) = match unit.arm {
            Arm::Engine => ("<", "]"),
            Arm::Carriage if unit.open => ("(", ")"),
            Arm::Carriage => ("[", "]"),
            _ => ("", ""),
        };
        let is_coupled = unit.arm.is_on_rails() && !unit.has(&marker::UNCOUPLED);
        let coupling = if row.is_empty() {
            ""
        } else if is_coupled {
            "="
        } else {
            " "
        };
        row += &format!("{coupling}{left}{weapon}{points}{riders}{right}");
    }
    row
}
