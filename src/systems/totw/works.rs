//! Section 9: wire, mines, smoke and buildings.

use super::fire::{self, Shot, Target, Weapon};
use super::losses;
use super::prelude::*;

args! {
    struct CrossArgs {
        unit: Id = Arg::piece(kind::UNIT, "Who crosses"),
        feature: Id = Arg::piece(kind::FEATURE, "The wire or minefield"),
    }
}

args! {
    struct ClearArgs {
        minefield: Id = Arg::piece(kind::FEATURE, "The minefield"),
    }
}

args! {
    struct SmokeArgs {
        command: Id = Arg::piece(kind::COMMAND, "The battery"),
    }
}

pub fn verbs() -> Vec<Verb> {
    let cross_spec = Spec::new("cross", "Takes a unit over wire or through a minefield")
        .section("9.3")
        .by(Authority::OwnerInGo)
        .count(HITS, "The hits of the mine's die, if players counted them");
    let clear_spec = Spec::new("clear", "Lets engineers try to lift a minefield").section("9.4");
    let smoke_spec = Spec::new("smoke", "Lays smoke with off-table guns, at a point fixed before the game")
        .section("9.6")
        .by(Authority::OwnerInGo);
    vec![
        Verb::with_dialog(cross_spec, cross, suggest_cross)
            .offered(|world| Offer::shown_if(obstacles(world).next().is_some())),
        Verb::with_dialog(clear_spec, clear, |world, _, _| among(minefields(world)))
            .offered(|world| Offer::shown_if(minefields(world).next().is_some())),
        Verb::with_dialog(smoke_spec, smoke, |world, _, _| likeliest(world, smoke_layers(world)))
            .offered(|world| Offer::shown_if(smoke_layers(world).next().is_some())),
    ]
}

pub fn usual_strength(tables: &Tables, work: Work) -> Option<u32> {
    match work {
        Work::Wire => Some(tables.weapons.wire.strength),
        Work::LightBuilding => Some(tables.weapons.buildings.light),
        Work::HeavyBuilding => Some(tables.weapons.buildings.heavy),
        Work::Minefield => None,
    }
}

fn obstacles<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Feature>> {
    world.all::<Feature>().filter(|feature| !feature.work.is_building() && feature.is_active())
}

fn minefields<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Feature>> {
    obstacles(world).filter(|feature| feature.work == Work::Minefield)
}

fn is_stopped_by(unit: &Unit, feature: &Feature) -> bool {
    feature.work == Work::Wire && feature.state == WorkState::Intact && unit.arm != Arm::Tank
}

fn suggest_cross(world: &DialogCx, args: &CrossArgs, param: ParamName) -> Suggestion {
    match world.find::<Unit>(&args.unit).filter(|_| param == CrossArgs::feature) {
        Some(unit) => among(obstacles(world).sorted_by_key(|feature| is_stopped_by(&unit, feature))),
        None => likeliest(world, units(world).filter(|unit| unit.is_on_the_ground())),
    }
}

fn cross(cx: &mut Cx, args: &CrossArgs) -> Outcome {
    let (unit, feature) = (in_play::<Unit>(cx, &args.unit)?, in_play::<Feature>(cx, &args.feature)?);
    if !unit.is_on_the_ground() || feature.work.is_building() {
        return refuse("9", "only units on the ground cross, and only wire or a minefield");
    }
    if is_stopped_by(&unit, &feature) {
        cx.forbid("9.3", format_args!("only a tank crosses intact wire, and {unit} is not one"))?;
    }
    match (feature.work, unit.arm) {
        (Work::Wire, Arm::Tank) => take_away(cx, "9.3", &feature.id)?,
        (Work::Wire, _) => cx.explain("9.3", format_args!("{unit} crosses {feature} as bad going.")),
        (_, arm) if arm.is_vehicle() => {
            let dice = Die::D6.one().at_most(signed(cx.tables().weapons.mines.harm_vehicle_up_to));
            let hits =
                cx.roll(&Roll::new("9.4", "at a vehicle").row(DiceRow::new(&feature.id, dice)).counted_as(HITS))?;
            let lost = losses::reduce(cx, "9.4", &unit.id, hits.iter().sum())?;
            cx.fact("lost", lost);
        }
        _ => {
            let target = Target::unit(cx, &unit);
            return fire::resolve(
                cx,
                &mut [Shot::plain(&feature.id, Weapon::Mine, 1, Some(Band::PointBlank))],
                &[target],
            );
        }
    }
    Ok(Then::Done)
}

fn take_away(cx: &mut Cx, section: &str, id: &Id) -> Result<(), Refusal> {
    let feature = cx.edit::<Feature>(id)?;
    (feature.state, feature.base.status, feature.base.strength) = (WorkState::Removed, Status::Removed, 0);
    cx.with_audience(Audience::All, |cx| cx.instruct(section, format_args!("Take {id} off the table.")));
    Ok(())
}

fn clear(cx: &mut Cx, args: &ClearArgs) -> Outcome {
    let field = in_play::<Feature>(cx, &args.minefield)?;
    if field.work != Work::Minefield {
        return refuse("9.4", format_args!("{field} is not a minefield; record engineers' work on it with `lose`"));
    }
    cx.remind("9.4", "The engineers must have stood still on it for a whole turn.");
    let dice = Die::D6.one().at_least(signed(cx.tables().weapons.mines.cleared_on));
    let is_cleared = cx.test("9.4", "is cleared", &field.id, dice)?;
    if is_cleared {
        take_away(cx, "9.4", &field.id)?;
    }
    cx.fact("result", if is_cleared { "removed" } else { "failed" });
    Ok(Then::Done)
}

/// Takes points off wire or a building, and returns how many came off.
pub fn damage(cx: &mut Cx, id: &Id, points: u32) -> Result<u32, Refusal> {
    let lost = cx.base_mut(id)?.reduce(points);
    let feature = cx.get::<Feature>(id)?;
    if lost == 0 {
        return Ok(0);
    }
    cx.explain(
        "9",
        format_args!("{feature} loses {}: {} left.", text::counted(lost, "point", "points"), feature.strength),
    );
    let is_cut = feature.full.saturating_sub(feature.strength) >= cx.tables().weapons.wire.bad_going_after;
    match (feature.work, feature.strength) {
        (Work::Wire | Work::Minefield, 0) => take_away(cx, "9.3", id)?,
        (Work::Wire, _) if is_cut && feature.state == WorkState::Intact => {
            cx.edit::<Feature>(id)?.state = WorkState::BadGoing;
            cx.instruct("9.3", format_args!("{feature} is cut, and is now only bad going."));
        }
        (_, 0) => collapse(cx, &feature)?,
        _ => {}
    }
    Ok(lost)
}

/// A light building suffers with its occupants from any fire, and a heavy one only from guns (9.7).
pub fn shake_building(cx: &mut Cx, occupant: &Id, lost: u32, to_guns: u32) -> Result<(), Refusal> {
    let inside = cx.get::<Unit>(occupant)?.inside.clone();
    if let Some(building) = inside.and_then(|id| cx.find::<Feature>(&id)) {
        damage(cx, &building.id, if building.work == Work::HeavyBuilding { to_guns } else { lost })?;
    }
    Ok(())
}

fn collapse(cx: &mut Cx, building: &Feature) -> Result<(), Refusal> {
    let turn = cx.turn_state().turn;
    let ruin = cx.edit::<Feature>(&building.id)?;
    (ruin.state, ruin.fell) = (WorkState::Rubble, Some(turn));
    cx.instruct("9.7", format_args!("{building} is rubble: soft cover, once a whole turn has passed."));
    for unit in units(cx).filter(|unit| unit.inside.as_ref() == Some(&building.id)).cloned().collect_vec() {
        let occupant = cx.edit::<Unit>(&unit.id)?;
        (occupant.inside, occupant.cover) = (None, Cover::Open);
        about(cx, &unit.id, |cx| match building.work {
            Work::HeavyBuilding => losses::remove(cx, "9.7", &unit.id, Status::Destroyed),
            _ => cx.place("9.7", &unit.id, &marker::TURNED_OUT, 1),
        })?;
    }
    Ok(())
}

/// Gives a unit a building's cover until it moves.
pub fn enter(cx: &mut Cx, unit: &Id, building: &Id) -> Result<(), NotPlayed> {
    let building = cx.get::<Feature>(building)?;
    if !building.work.is_building() {
        return refuse("9.7", format_args!("{building} is not a building"));
    }
    if !cx.get::<Unit>(unit)?.arm.is_troops() {
        return refuse("9.7", format_args!("{unit} cannot go indoors"));
    }
    if building.fell.is_some_and(|fell| cx.turn_state().turn <= fell.saturating_add(1)) {
        cx.forbid("9.7", format_args!("{building} may be entered only when a whole turn has passed since it fell"))?;
    }
    let is_stout = building.work == Work::HeavyBuilding && building.state == WorkState::Intact;
    let occupant = cx.edit::<Unit>(unit)?;
    (occupant.inside, occupant.cover) = (Some(building.id.clone()), if is_stout { Cover::Hard } else { Cover::Soft });
    Ok(())
}

fn smoke_guns<'w>(world: &'w World, battery: &'w Command) -> impl Iterator<Item = &'w Rc<Unit>> {
    fire::able_guns(world, battery).filter(|gun| gun.is(Trait::OffTable))
}

fn smoke_layers<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Command>> {
    fire::batteries(world).filter(|battery| smoke_guns(world, battery).next().is_some())
}

fn smoke(cx: &mut Cx, args: &SmokeArgs) -> Outcome {
    let (battery, table) = (in_play::<Command>(cx, &args.command)?, &cx.tables().weapons.smoke);
    let guns = smoke_guns(cx, &battery).cloned().collect_vec();
    let count = u32::try_from(guns.len()).unwrap_or(u32::MAX);
    if count < table.fewest_guns {
        cx.forbid("9.6", format_args!("smoke takes {} off-table guns, and {battery} has {count}", table.fewest_guns))?;
    }
    enforce(cx, &battery, fire::silence(&battery))?;
    check_go(cx, &battery, &[Phase::Guns]);
    if guns.iter().any(|gun| gun.has(&marker::FIRED)) {
        cx.warn("2", format_args!("{battery} has already used its go."));
    }
    let radius = table.radius + table.each_further_gun * count.saturating_sub(table.fewest_guns);
    let is_hit = cx.test("9.6", "to land the smoke", &battery.id, Die::D6.one().at_least(signed(table.hit_on)))?;
    let drift = if is_hit { 0 } else { cx.throw("9.6", "for drift", &battery.id, table.drift)? };
    let clock = 1 + cx.stream(format_args!("smoke {} {}", battery.id, cx.turn_state().turn)).below(12);
    let astray = format!("{drift}\" from the point, the way the arrow shows or else towards {clock} o'clock");
    let spot = if is_hit { "on the point" } else { &astray };
    cx.with_audience(Audience::All, |cx| cx.instruct("9.6", format_args!("Lay smoke of radius {radius}\" {spot}.")));
    for gun in &guns {
        fire::spend_sure_shot(cx, gun)?;
        cx.base_mut(&gun.id)?.mark(&marker::FIRED);
    }
    cx.fact("result", if is_hit { "hit" } else { "drift" });
    cx.fact("inches", drift);
    cx.fact("radius", radius);
    Ok(Then::Done)
}
