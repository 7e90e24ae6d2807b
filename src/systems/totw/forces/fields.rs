//! The fields that `add` and `set` take, and that views show.

use crate::battle::{belonging, name_and_note, strength_fields};
use crate::engine::{Field, PieceKind, field};
use crate::systems::totw::prelude::*;

pub fn kinds(tables: &Tables) -> Vec<PieceKind<Piece>> {
    vec![
        PieceKind::new("One of the two armies", side().into_iter().chain(name_and_note())).never_added(),
        PieceKind::new(
            "A battalion, cavalry regiment, battery, vehicle section or train",
            command(tables).into_iter().chain(name_and_note()),
        ),
        PieceKind::new(
            "A company, squadron, weapon or vehicle",
            unit().into_iter().chain(name_and_note()).chain(equipment().map(Field::advanced)),
        ),
        PieceKind::new("A dummy blind", blank().into_iter().chain(name_and_note())),
        PieceKind::new("An officer, or one of the period's characters", leader().into_iter().chain(name_and_note())),
        PieceKind::new("Wire, a minefield or a building", feature().into_iter().chain(name_and_note())),
    ]
}

fn side() -> [Field<Side>; 4] {
    [
        field!(Side.character, "character", "Which orders its commander-in-chief favours (11.2)"),
        field!(Side.quality, "quality", "How many orders he may try to change in a turn (11.2)"),
        field!(Side.gifted, "gifted", "He has a second card (2.2)"),
        field!(Side.regular_bonus, "regular-bonus", "A card lets one command of regulars go early (2.2)"),
    ]
}

const IMPETUS: &str = "Points that its blind has left to move with (6.1)";

fn set_points(blind: &mut Blind, points: u32) {
    (blind.impetus, blind.spur) = (points, 0);
}

fn command(tables: &Tables) -> Vec<Field<Command>> {
    let classes = Kind::Choice(tables.command.classes.keys().map(|class| class.clone().into()).collect());
    let called = |command: &Command| command.call.as_ref().map(|call| call.targets.clone()).unwrap_or_default();
    vec![
        belonging(None),
        field!(Command.order, "order", "Its order (11.2)"),
        field!(Command.place, "place", "The place that its order names").advanced(),
        field!(Command.blind.base, "blind", "The base of the blind that hides it (6.1)"),
        field!(Command.blind.cover, "cover", "The cover in which all its units deploy"),
        field!(Command.class, "class", "Its troops, for initiative (11.3)").of(classes),
        field!(Command.officer, "officer", "Whether it has an officer, and whether he is a hero"),
        field!(Command.standard, "standard", "It has a standard"),
        field!(Command.card, "card", "A card that it shares with other commands (2.2)").advanced(),
        field!(Command.arrives, "arrives", "It is a reinforcement, and comes on this card or turn (2.2)").advanced(),
        field!(Command.flank_from, "flank-from", "It is on a flank march, and rolls from this turn").advanced(),
        field!(Command.quarter, "quarter", "The quarter of the table's edge that its flank march makes for").advanced(),
        Field::new(
            "impetus",
            IMPETUS,
            |it: &Command| it.blind.points(),
            |it, points| set_points(&mut it.blind, points),
        )
        .advanced(),
        field!(Command.speed_dice, "speed-dice", "The most dice that a train can move with")
            .advanced()
            .only_if(Command::is_train),
        field!(Command.speed, "speed", "The dice of a train's latest move").advanced().only_if(Command::is_train),
        Field::read_only("called", "What its barrage has been called on (5.3)", called),
    ]
}

fn blank() -> [Field<Blank>; 4] {
    [
        belonging(None),
        field!(Blank.blind.base, "blind", "Its base; A if left out (6.1)"),
        field!(Blank.blind.cover, "cover", "The cover that it is in").advanced(),
        Field::new("impetus", IMPETUS, |it: &Blank| it.blind.points(), |it, points| set_points(&mut it.blind, points))
            .advanced(),
    ]
}

fn unit() -> [Field<Unit>; 8] {
    let [strength, full] =
        strength_fields("Figures, or a vehicle's points; only companies and squadrons need it given");
    [
        belonging(Some(kind::COMMAND)),
        field!(Unit.arm, "type", "What it is").defining(),
        strength,
        full,
        field!(Unit.training, "training", "How well it is trained"),
        field!(Unit.traits, "traits", "What sets it apart"),
        field!(Unit.cover, "cover", "The cover that it is in, until it moves"),
        field!(Unit.formation, "formation", "A column is quicker, and takes double hits")
            .only_if(|unit| unit.arm.is_troops()),
    ]
}

fn is_armoured(unit: &Unit) -> bool {
    unit.arm.is_armour() || unit.arm.is_on_rails()
}

fn equipment() -> [Field<Unit>; 13] {
    [
        field!(Unit.gun, "gun", "A gun's calibre, or a vehicle's weapon")
            .only_if(|unit| unit.arm == Arm::Gun || is_armoured(unit)),
        field!(Unit.ammo, "ammo", "A gun's sure shots (5.7)").only_if(|unit| unit.arm == Arm::Gun),
        field!(Unit.armour, "armour", "A vehicle's armour (7)").only_if(is_armoured),
        field!(Unit.turrets, "turrets", "A vehicle's MG turrets (7)").only_if(is_armoured),
        field!(Unit.speed, "speed", "A tank's speed (6.2)").only_if(|unit| unit.arm == Arm::Tank),
        field!(Unit.strafes, "strafes", "An aircraft's strafing runs (8)").only_if(|unit| unit.arm == Arm::Aircraft),
        field!(Unit.bombs, "bombs", "An aircraft's bomb dice (8)").only_if(|unit| unit.arm == Arm::Aircraft),
        field!(Unit.mortar, "mortar", "A mortar's size (9.1)").only_if(|unit| unit.arm == Arm::Mortar),
        field!(Unit.bursts, "bursts", "A flamethrower's bursts (9.2)").only_if(|unit| unit.arm == Arm::Flamethrower),
        field!(Unit.inside, "inside", "The building that it holds (9.7)")
            .of(Kind::Piece(kind::FEATURE))
            .only_if(|unit| unit.arm.is_troops()),
        field!(Unit.backed_by, "backed-by", "The Cheka detachment behind it")
            .of(Kind::Piece(kind::UNIT))
            .only_if(|unit| unit.arm.has_rifles()),
        field!(Unit.open, "open", "A carriage has no roof").only_if(|unit| unit.arm == Arm::Carriage),
        field!(Unit.aboard, "aboard", "The carriage that it rides in")
            .of(Kind::Piece(kind::UNIT))
            .only_if(|unit| unit.arm.is_troops()),
    ]
}

fn leader() -> [Field<Leader>; 5] {
    [
        belonging(Some(kind::COMMAND)),
        field!(Leader.role, "role", "What he is").defining(),
        field!(Leader.charges, "charges", "The dynamiters' charges")
            .advanced()
            .only_if(|leader| leader.role == Role::Dynamiters),
        Field::read_only("hero", "He is a hero", |leader: &Leader| leader.hero),
        Field::read_only("with", "Whom he is attached to (11.1)", |leader: &Leader| leader.with.clone()),
    ]
}

fn feature() -> [Field<Feature>; 4] {
    let [strength, full] = strength_fields("Its points, if not the usual ones");
    [
        field!(Feature.work, "type", "What it is").defining().required(),
        strength,
        full,
        field!(Feature.state, "state", "What is left of it").advanced(),
    ]
}
