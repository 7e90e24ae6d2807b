//! The players' own orders of battle: their units, and who stays out.

use itertools::Itertools;

use super::{
    Arm, Arrival, Battle, DeployedFormation, Host, SECTION, Stage, Unit, at_stage, deploy, guns, offer_at, order,
    sheet, spec, suggest_at,
};
use crate::engine::{
    Arg, Id, NotPlayed, Outcome, ParamName, Pick, Refusal, Suggestion, Then, Viewer, args, limits, text,
};
use crate::systems::peninsular::data::Alliance;
use crate::systems::peninsular::pieces::{BATTLE, Division, Force, spread, total};
use crate::systems::peninsular::secrets::{announce, division_staff, in_private};
use crate::systems::peninsular::{Cx, Dialog, Theatre, Verb};

args! {
    struct FormArgs {
        battle: Id = Arg::piece(BATTLE, "The battle"),
        formation: Id = Arg::word("Its letter or its commander's name"),
        units: String = Arg::word("The UI of each unit, such as 5,5,3, or none if it stays out"),
    }
}

pub fn verb() -> Verb {
    let spec = spec("form", "Forms a division's or the cavalry's units, or keeps a division out").key('f');
    Verb::with_dialog(spec, form, suggest_form).offered(|world| offer_at(world, Stage::Waiting))
}

pub fn require_player(cx: &mut Cx, owner: &Id) -> Result<(), NotPlayed> {
    match cx.viewer() {
        Viewer::Player(player) if player != owner => {
            cx.forbid(SECTION, format_args!("that is for {} to arrange", cx.title_of(owner)))
        }
        _ => Ok(()),
    }
}

/// The side's formations, and then, with no letter yet, each division that the viewer knows to be standing by.
fn candidates(world: &Theatre, host: &Host, viewer: &Viewer) -> Vec<DeployedFormation> {
    let coming = host.forces.iter().filter(|contingent| contingent.arrival != Arrival::Never);
    let divisions = coming.flat_map(|it| world.divisions_of(&it.force).into_iter().map(move |division| (division, it)));
    let idle = divisions.filter(|(division, _)| {
        division_staff(world, division).includes(viewer)
            && host.formations.iter().all(|it| it.division.as_ref() != Some(&division.id))
    });
    host.formations.iter().cloned().chain(idle.map(|(division, it)| order::of_division(&division, it))).collect()
}

pub fn is_called(formation: &DeployedFormation, word: &Id) -> bool {
    let is_name = !formation.is_cavalry() && text::as_word(&formation.name) == text::as_word(word.as_str());
    formation.id == *word || formation.division.as_ref() == Some(word) || is_name
}

fn word_for(formation: &DeployedFormation) -> &Id {
    formation.division.as_ref().filter(|_| formation.id.is("")).unwrap_or(&formation.id)
}

fn find(
    world: &Theatre,
    battle: &Battle,
    word: &Id,
    viewer: &Viewer,
) -> Result<(Alliance, DeployedFormation), Refusal> {
    let all = battle
        .hosts()
        .into_iter()
        .flat_map(|host| candidates(world, host, viewer).into_iter().map(|it| (host.alliance, it)));
    let all = all.collect_vec();
    let unknown =
        || text::unknown("formation in this battle", word.as_str(), all.iter().map(|(_, it)| word_for(it).as_str()));
    all.iter().find(|(_, formation)| is_called(formation, word)).cloned().ok_or_else(|| Refusal::new(unknown()))
}

fn read_sizes(text: &str) -> Result<Vec<u32>, Refusal> {
    if text::same_word(text, "none") {
        return Ok(Vec::new());
    }
    let sizes = text.split(',').map(|size| size.trim().parse().ok().filter(|size| (1..=limits::AMOUNT).contains(size)));
    sizes
        .collect::<Option<_>>()
        .ok_or_else(|| Refusal::new(format!("`units` takes the UI of each, such as 5,5,3, or none, not `{text}`")))
}

fn form(cx: &mut Cx, args: &FormArgs) -> Outcome {
    let mut battle = Battle::clone(&*at_stage(cx, &args.battle, Stage::Waiting)?);
    let (side, mut formation) = find(cx, &battle, &args.formation, cx.viewer())?;
    let sizes = read_sizes(&args.units)?;
    require_player(cx, &order::owner_of(cx, battle.host(side), &formation))?;
    check_sizes(cx, battle.host(side), &formation, &sizes)?;
    if formation.id.is("") {
        formation.id = next_letter(&battle);
    }
    resize(cx, &battle.id, &mut formation, &sizes)?;
    let (id, formations) = (formation.id.clone(), &mut battle.host_mut(side).formations);
    match formations.iter_mut().find(|it| it.id == id) {
        Some(earlier) => *earlier = formation,
        None => formations.push(formation),
    }
    match_cavalry(cx, &mut battle, side)?;
    let host = battle.host_mut(side);
    if guns::why_not(cx, host, &guns::present(cx, host)).is_some() {
        guns::place(cx, &args.battle, host, &guns::proposal(cx, host));
        announce(cx, SECTION, "The guns are shared out afresh.");
    }
    adopt(cx, battle, side)
}

fn check_sizes(cx: &mut Cx, host: &Host, formation: &DeployedFormation, sizes: &[u32]) -> Result<(), NotPlayed> {
    let (rules, ui, had) = (&cx.figures().order, total(sizes.iter().copied()), formation.ui());
    let is_all_the_cavalry = formation.is_cavalry() && sizes.len() == 1 && ui < rules.smallest_unit;
    if !is_all_the_cavalry && sizes.iter().any(|size| !(rules.smallest_unit..=rules.largest_unit).contains(size)) {
        cx.forbid(SECTION, format_args!("a unit has {} to {} UI", rules.smallest_unit, rules.largest_unit))?;
    }
    let refuse = |why: String| Err(Refusal::under(SECTION, why).into());
    if formation.is_cavalry() && ui != had {
        return refuse(format!("the cavalry has {had} UI to form, not {ui}"));
    }
    if formation.is_cavalry() || ui <= had {
        return Ok(());
    }
    // Whether it has more to give is its owner's secret.
    let division = cx.get::<Division>(formation.division.as_ref().unwrap_or(&formation.id))?;
    in_private(cx, &division_staff(cx, &division))?;
    let foot = (host.ui_of(&[Arm::Infantry]) - had).saturating_add(ui);
    if ui > division.ready() {
        return refuse(format!("{division} has {} UI ready, not {ui}", division.ready()));
    }
    if foot > rules.most_a_side {
        return refuse(format!(
            "at most {} UI of infantry fight, and that makes {foot}: first make another division smaller",
            rules.most_a_side
        ));
    }
    Ok(())
}

fn next_letter(battle: &Battle) -> Id {
    order::letters(battle.hosts().iter().map(|host| host.formations.len()).sum()).as_str().into()
}

/// Gives a formation units of these sizes. Each keeps what was diced for its place.
fn resize(cx: &Cx, battle: &Id, formation: &mut DeployedFormation, sizes: &[u32]) -> Result<(), Refusal> {
    if formation.diced.is_empty() {
        formation.diced = formation.troops().map(|unit| (unit.arm, unit.name.clone())).collect();
    }
    let division = formation.division.as_ref().and_then(|id| cx.find::<Division>(id));
    let army = division.map(|it| it.army.clone()).or_else(|| Some(cx.find::<Force>(&formation.force)?.army.clone()));
    let arm = if formation.is_cavalry() { Arm::Cavalry } else { Arm::Infantry };
    for place in formation.diced.len()..sizes.len() {
        let mut dice = cx.stream(format_args!("unit {battle} {} {} {place}", formation.force, formation.name));
        let unit = order::diced_unit(cx, cx.tables().armies.army(&army.clone().unwrap_or_default())?, arm, &mut dice);
        formation.diced.push((unit.arm, unit.name));
    }
    formation.units.retain(|unit| unit.arm == Arm::Artillery);
    let units = sizes.iter().zip(&formation.diced).map(|(&ui, (arm, name))| Unit {
        arm: *arm,
        ui,
        name: name.clone(),
        ..Unit::default()
    });
    formation.units.splice(..0, units);
    Ok(())
}

/// The cavalry goes by the infantry that fights.
fn match_cavalry(cx: &mut Cx, battle: &mut Battle, side: Alliance) -> Result<(), NotPlayed> {
    let (id, letter, host) = (battle.id.clone(), next_letter(battle), battle.host_mut(side));
    let Some(commander) = deploy::commanding(cx, host) else { return Ok(()) };
    let horse = order::cavalry_for(cx, cx.tables().armies.army(&commander.army)?, host.ui_of(&[Arm::Infantry]));
    if horse == host.ui_of(&[Arm::Cavalry, Arm::LightCavalry]) {
        return Ok(());
    }
    if !host.formations.iter().any(DeployedFormation::is_cavalry) {
        host.formations.push(DeployedFormation { id: letter, ..order::cavalry(&commander) });
    }
    for cavalry in host.formations.iter_mut().filter(|it| it.is_cavalry()) {
        resize(cx, &id, cavalry, &order::fewest(cx, horse))?;
    }
    Ok(())
}

/// Keeps a side's new order of battle, and says what is different.
pub fn adopt(cx: &mut Cx, mut battle: Battle, side: Alliance) -> Outcome {
    order::number(cx, battle.host_mut(side));
    let (before, host) = (cx.get::<Battle>(&battle.id)?, battle.host(side));
    if host.ui_of(&[Arm::Infantry]) == 0 {
        return Err(Refusal::under(SECTION, "somebody has to fight").into());
    }
    let is_new = |it: &&DeployedFormation| {
        before.host(side).formations.iter().all(|old| old.id != it.id || old.units != it.units)
    };
    for formation in host.formations.iter().filter(is_new) {
        announce(cx, SECTION, sheet::formation_line(formation));
    }
    announce(cx, SECTION, deploy::strength(host));
    *cx.edit::<Battle>(&before.id)? = battle;
    Ok(Then::Done)
}

fn suggest_form(world: &Dialog, args: &FormArgs, param: ParamName) -> Suggestion {
    let battle = world.find::<Battle>(&args.battle).filter(|_| param != FormArgs::battle);
    let Some(battle) = battle else { return suggest_at(world, Stage::Waiting) };
    // A dialog's world holds only the divisions that its viewer knows.
    if param == FormArgs::formation {
        let all = battle.hosts().into_iter().flat_map(|host| candidates(world, host, &Viewer::Umpire));
        let own_first = all.sorted_by_key(|it| world.find::<Force>(&it.force).is_none_or(|force| force.veiled));
        return Suggestion::among(
            own_first.map(|it| Pick::new(word_for(&it)).label(format_args!("{} {}", it.name, sizes_of(&it)))),
        );
    }
    let Ok((_, formation)) = find(world, &battle, &args.formation, &Viewer::Umpire) else {
        return Suggestion::default();
    };
    let ready = formation.division.as_ref().and_then(|id| world.find::<Division>(id)).map(|division| division.ready());
    let (rules, amounts) =
        (&world.figures().order, [formation.ui()].into_iter().chain(ready).filter(|ui| *ui > 0).unique());
    let evenly = amounts.flat_map(|ui| {
        let ui = ui.min(rules.most_a_side);
        (ui.div_ceil(rules.largest_unit)..=ui / rules.smallest_unit).map(move |units| spread(ui, units).join(","))
    });
    let out = (!formation.is_cavalry()).then(|| Pick::new("none").label("it stays out"));
    Suggestion::among(evenly.map(Pick::new).chain(out))
}

pub fn sizes_of(formation: &DeployedFormation) -> String {
    if formation.ui() == 0 { "stays out".to_owned() } else { formation.troops().map(|unit| unit.ui).join(",") }
}
