//! What the screen shows: the moving side with its moves and dice worked out, and reminders.

use itertools::Itertools;

use super::movement::{self, March};
use super::pieces::{Arm, Cover, DISORDERED, ENGAGED, FIRED, Formation, MARKERS, Piece, Side, Unit};
use super::volley::{reach, weapon_dice, weapon_needs};
use super::{ACTIONS, Method, Tin, entrenching, melee, morale, orders, shooting};
use crate::battle;
use crate::engine::{GridRow, Panel, PieceView, View, Viewer, World};

pub fn lay_out(world: &World<Tin>, viewer: &Viewer) -> View {
    let mut view = battle::view(world, viewer);
    let mover = world.turn_state().side.as_ref().and_then(|side| world.find::<Side>(side));
    view.caption = mover.as_ref().map(|side| format!("{} in hand", orders::counted(side.orders))).unwrap_or_default();
    let title = mover.as_ref().map_or("Both armies", |side| side.title());
    let rows = world.movers().map(|unit| row(world, unit));
    view.panels = vec![Panel::grid(title, &["", "figs", "move", "shoots", "melee", "state"], rows), scores(world)];
    view.reminders = reminders(world);
    if !world.settings().fight_on {
        let share = world.tables().actions.concede_above_percent;
        view.about.victory.push(format!("A side that has lost more than {share}% of its units concedes at once."));
    }
    view
}

fn row(world: &World<Tin>, unit: &Unit) -> GridRow {
    let cells = [
        format!("{unit} {}", tag(unit)).trim_end().to_owned(),
        format!("{}/{}", unit.strength, unit.full),
        move_cell(world, unit),
        fire_cell(world, unit),
        melee::dice(world, unit, !unit.has(&ENGAGED)).count.to_string(),
        state(world, unit),
    ];
    let urgent = world.turn_state().due.iter().any(|due| due.pieces.contains(&unit.id));
    GridRow { urgent, ..GridRow::of(&unit.id, cells) }
}

/// What a unit can do in a move of its own.
pub fn abilities(world: &World<Tin>, unit: &Unit) -> String {
    let (table, method) = (&world.tables().shooting, world.settings().combat);
    let inches = March::default().allowance(&world.tables().troops.moves, unit);
    let reach = reach(table, unit).map(|reach| format!(" to {reach}\"")).unwrap_or_default();
    let shoots = if unit.is_mounted() {
        String::new()
    } else {
        format!("; shoots {}d6{reach}", weapon_dice(table, method, unit))
    };
    format!("Moves {inches}\"{shoots}; {}d6 in melee.", melee::dice(world, unit, !unit.has(&ENGAGED)).count)
}

fn move_cell(world: &World<Tin>, unit: &Unit) -> String {
    let moves = &world.tables().troops.moves;
    let [full, fighting] = [false, true].map(|fighting| March { fighting, ..March::default() }.allowance(moves, unit));
    if !movement::may_move(unit) {
        if unit.has_moved() { "moved" } else { "-" }.to_owned()
    } else if unit.has(&DISORDERED) {
        format!("{full}\" back")
    } else if full == fighting {
        format!("{full}\"")
    } else {
        format!("{full}\"/{fighting}\"")
    }
}

fn fire_cell(world: &World<Tin>, unit: &Unit) -> String {
    if !shooting::may_shoot(unit) {
        return if unit.has(&FIRED) { "fired" } else { "-" }.to_owned();
    }
    let (table, method) = (&world.tables().shooting, world.settings().combat);
    let needs = if method == Method::A { format!(" {}+", weapon_needs(table, unit)) } else { String::new() };
    let reach = reach(table, unit).map(|reach| format!(" to {reach}\"")).unwrap_or_default();
    format!("{}d6{needs}{reach}", weapon_dice(table, method, unit))
}

fn state(world: &World<Tin>, unit: &Unit) -> String {
    let markers = MARKERS.iter().filter(|marker| marker.sign.is_some() && unit.has(marker));
    let needed = world.tables().actions.digging_needed;
    let digging = entrenching::is_digging(unit).then(|| format!("dug {} of {needed}", unit.digging));
    let acquired = unit.acquired.as_ref().map(|target| format!("has acquired {target}"));
    markers.map(|marker| marker.name.to_string()).chain(digging).chain(acquired).chain(stance(unit)).join(", ")
}

fn stance(unit: &Unit) -> impl Iterator<Item = String> {
    let cover = match unit.cover {
        Cover::Open => None,
        Cover::Covered => Some("in cover"),
        Cover::Fortified => Some("fortified"),
    };
    let column = (unit.formation == Formation::Column).then_some("in column");
    let on_foot = (unit.arm == Arm::Cavalry && unit.dismounted).then_some("on foot");
    [cover, column, on_foot].into_iter().flatten().map(str::to_owned)
}

fn scores(world: &World<Tin>) -> Panel {
    let (shooting, actions) = (&world.tables().shooting, &world.tables().actions);
    let (a, b) = (&shooting.a, &shooting.b);
    let fire = match world.settings().combat {
        Method::A => format!(
            "Dice x{} at a column in the open; divided by {} at cover or works. Guns always acquire.",
            a.column_times, a.cover_divides
        ),
        Method::B => format!(
            "To hit: column {}+, extended {}+, cover or shield {}+, fortified or entrenched {}+.",
            b.column, b.extended, b.cover, b.fortified
        ),
    };
    Panel::lines("Scores", [fire, format!("Melee {}+. Rally {}+.", actions.melee_needs, actions.rally_needs)])
}

fn reminders(world: &World<Tin>) -> Vec<String> {
    let mut reminders = Vec::new();
    if world.in_phase(ACTIONS) {
        reminders.push("Direct fire is free, but needs a line of sight. All else takes an order.".to_owned());
        reminders.extend(world.turn_state().own.iter().map(|contact| {
            let when = if contact.engaged { "unless one withdraws" } else { "in the melee phase" };
            format!("{} and {} fight {when}.", contact.attacker, contact.defender)
        }));
    }
    if !world.settings().fight_on && world.turn_state().over.is_none() {
        let has_units = |side| world.units().any(|unit| unit.is_of(side));
        let wavering = world.sides().filter(|side| morale::units_to_spare(world, side) == Some(0) && has_units(side));
        reminders
            .extend(wavering.map(|side| format!("One more unit lost, and {} must concede.", world.title_of(side))));
    }
    reminders
}

fn tag(unit: &Unit) -> &'static str {
    match unit.arm {
        Arm::Infantry => "",
        Arm::Cavalry => "cav",
        Arm::Mg => "MG",
        Arm::Gun => "gun",
    }
}

pub fn describe(piece: &Piece, view: &mut PieceView) {
    (view.tag, view.summary) = match piece {
        Piece::Side(side) => (orders::counted(side.orders), format!("{} in store", orders::counted(side.orders))),
        Piece::Command(command) if command.lacks_hq => (String::new(), "no HQ: an order for each unit".to_owned()),
        Piece::Command(_) => ("HQ".to_owned(), "with its HQ: one order for all".to_owned()),
        Piece::Unit(unit) => {
            let arm = if unit.arm == Arm::Gun { format!("{} gun", unit.calibre) } else { unit.arm.to_string() };
            let traits = unit.traits.iter().map(ToString::to_string);
            (tag(unit).to_owned(), [arm].into_iter().chain(traits).chain(stance(unit)).join(", "))
        }
        Piece::Seat(_) => return,
    };
}
