//! What the screen shows: the side whose phase it is, with its dice worked out, and each side's points.

use itertools::Itertools;

use super::pieces::{Arm, CASUALTY, Cover, FIRED, MOVED, Piece, Side, Unit, Weight};
use super::sequence::Phase;
use super::{RuleSet, STAND_INS, Simon, field_orders, fire, reaction};
use crate::battle;
use crate::engine::{Die, GridRow, Panel, PieceView, View, Viewer, World, text};

pub fn lay_out(world: &World<Simon>, viewer: &Viewer) -> View {
    let mut view = battle::view(world, viewer);
    // The board counts a whole half as one side's go, but after the move the phases pass to and fro.
    if !world.is_now(&[Phase::Move]) {
        view.active.clear();
    }
    let who = world.acting_title();
    if let Some(phase) = world.phase() {
        view.headline = format!("{who}: {phase}");
    }
    // The headline names whoever acts, which is not always the side whose half it is.
    let half = world.turn_state().side.as_ref().filter(|side| world.acting_side() != Some(side));
    let half = half.map(|side| format!("{} half.", text::possessive(&world.title_of(side))));
    view.caption = half.into_iter().chain(world.agenda()).join(" ");
    let columns = ["", "left", "move", "fire", "range*", "state"];
    view.panels = vec![
        Panel::grid(format!("{who} (* our stand-in)"), &columns, world.actors().map(|unit| row(world, unit))),
        Panel::lines("Points", points_panel(world)),
    ];
    view.reminders = reminders(world);
    view.about.victory.push(format!(
        "A side loses if it has no company left, or fails to stand. By our stand-in it tests each bound once 1 company in {} is lost.",
        world.tables().stand_ins.battered_at_one_in
    ));
    view
}

fn row(world: &World<Simon>, unit: &Unit) -> GridRow {
    let (article, ours) = (&world.tables().article, &world.tables().stand_ins);
    let fire = match world.settings().rules {
        RuleSet::R1 if unit.has(&FIRED) => "fired".to_owned(),
        RuleSet::R1 => format!("{} 1-{}", Die::D10.times(fire::dice_to_hit(world, unit)), article.r1.hits_on),
        RuleSet::R2 if fire::may_fire(world, unit) => "d10*".to_owned(),
        RuleSet::R2 => "-".to_owned(),
    };
    let markers = unit.has(&CASUALTY).then(|| text::counted(unit.amount(&CASUALTY), "marker", "markers"));
    let cells = [
        format!("{unit} {}", tag(unit)),
        format!("{}/{}", unit.strength, unit.full),
        if unit.has(&MOVED) { "moved".to_owned() } else { format!("{}\"", article.move_inches) },
        fire,
        format!("{}\"", ours.ranges.of(unit.arm)),
        markers.into_iter().chain(state(unit)).join(", "),
    ];
    let urgent = world.turn_state().due.iter().any(|due| due.pieces.contains(&unit.id));
    GridRow { urgent, ..GridRow::of(&unit.id, cells) }
}

fn state(unit: &Unit) -> impl Iterator<Item = String> {
    [
        (unit.damage > 0).then(|| format!("{} damage", unit.damage)),
        unit.reserve.then(|| "in reserve".to_owned()),
        unit.town.as_ref().map(|town| format!("in {town}")),
        (unit.cover == Cover::Covered && unit.town.is_none()).then(|| "in cover".to_owned()),
        unit.heavy_weapons.then(|| "heavy weapons".to_owned()),
    ]
    .into_iter()
    .flatten()
}

fn points_panel(world: &World<Simon>) -> Vec<String> {
    let sides = world.all::<Side>().map(|side| format!("{}: {}.", side.title(), points(world, side)));
    sides.chain([format!("Ranges, morale and starting points are Galloper's stand-ins, in {STAND_INS}.")]).collect()
}

fn points(world: &World<Simon>, side: &Side) -> String {
    let Side { morale, reaction, coordination, opportunity, .. } = side;
    match world.settings().rules {
        RuleSet::R1 => format!("morale {morale}, reaction {reaction}, coordination {coordination}"),
        RuleSet::R2 => {
            format!("morale {morale}, opportunity {opportunity} of {}", world.tables().article.r2.opportunity_ends_at)
        }
    }
}

fn reminders(world: &World<Simon>) -> Vec<String> {
    let Some(side) = world.acting_side().and_then(|side| world.find::<Side>(side)) else { return Vec::new() };
    let article = &world.tables().article;
    let reminder = match (world.phase(), world.settings().rules) {
        (Some(Phase::Move), _) => {
            format!("A town is cover, and holds {} units: say so with town=.", article.town_holds)
        }
        (Some(Phase::Fire), RuleSet::R1) if side.coordination > 0 => format!(
            "Two companies within {}\" of one officer may fire together ({} left).",
            article.r1.officer_within, side.coordination
        ),
        (Some(Phase::Fire | Phase::ReturnFire), RuleSet::R2) => {
            format!("Opportunity total {}: at {} the firing stops.", side.opportunity, article.r2.opportunity_ends_at)
        }
        (Some(Phase::Reaction | Phase::CounterReaction), _) => format!("{} in hand.", reaction::counted(side.reaction)),
        (Some(Phase::FieldOrders), _) if side.field_orders > 0 => {
            format!(
                "{} to use now: repair, steady, coordinate, reserve, transfer.",
                field_orders::counted(side.field_orders)
            )
        }
        _ => return Vec::new(),
    };
    vec![reminder]
}

fn tag(unit: &Unit) -> &'static str {
    match (unit.arm, unit.weight) {
        (Arm::Infantry, _) => "inf",
        (Arm::AntiTank, _) => "AT",
        (Arm::Tank, Weight::Light) => "LTk",
        (Arm::Tank, Weight::Medium) => "Tk",
        (Arm::Tank, Weight::Heavy) => "HTk",
    }
}

/// Whether it has had the one move or shot that this phase allows it.
fn has_used_phase(world: &World<Simon>, piece: &Piece) -> bool {
    let marker = match world.phase() {
        Some(Phase::Move | Phase::Vehicles) => &MOVED,
        Some(Phase::Fire) if world.plays(RuleSet::R1) => &FIRED,
        _ => return false,
    };
    piece.has(marker) && piece.side.as_ref() == world.acting_side()
}

pub fn describe(world: &World<Simon>, piece: &Piece, view: &mut PieceView) {
    view.has_acted = has_used_phase(world, piece);
    match piece {
        Piece::Side(side) => {
            view.summary = points(world, side);
            if world.acting_side() == Some(&side.id) {
                view.tag = "to act".to_owned();
            }
        }
        Piece::Leader(_) => view.summary = "officer".to_owned(),
        Piece::Unit(unit) => {
            let arm = if unit.arm == Arm::Tank { format!("{} tank", unit.weight) } else { unit.arm.to_string() };
            (view.tag, view.summary) = (tag(unit).to_owned(), [arm].into_iter().chain(state(unit)).join(", "));
        }
        Piece::Seat(_) => {}
    }
}
