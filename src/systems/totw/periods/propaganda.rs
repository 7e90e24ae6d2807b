//! Russia: propaganda before the battle, and the desertions that come to light when a blind is seen.

use crate::systems::totw::prelude::*;
use crate::systems::totw::{command, losses};

const PICK: ParamName = ParamName::new("pick");

args! {
    struct PropagandaArgs {
        side: Id = Arg::piece(kind::SIDE, "The side that makes it"),
    }
}

args! {
    struct WaverArgs {
        command: Id = Arg::piece(kind::COMMAND, "The command"),
    }
}

pub fn verbs() -> [Verb; 2] {
    // It is the umpire's, since the dice say which side makes the choice.
    let propaganda_spec = Spec::new("propaganda", "Rolls for the attacker's propaganda, after deployment")
        .section("Russia")
        .choice(PICK, "The one enemy blind that it reaches");
    let waver_spec = Spec::new("waver", "Rolls for the desertions from a command that propaganda reached")
        .section("Russia")
        .by(Authority::Owner)
        .choice(PICK, "The company or squadron that goes, if one does");
    [
        Verb::with_dialog(propaganda_spec, propaganda, |world, _, _| likeliest(world, agitators(world))).offered(offer),
        Verb::with_dialog(waver_spec, waver, |world, _, _| likeliest(world, wavering(world)))
            .offered(|world| Offer::shown_if(wavering(world).next().is_some())),
    ]
}

/// The id that the line gives for its choice, which is empty if it gives none.
fn picked(cx: &Cx) -> Id {
    Id::new(&cx.given(PICK).iter().join(""))
}

/// The attacker or, in a meeting engagement, both sides, while they have an enemy blind to work on.
fn agitators<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Side>> {
    let attacker = world.scenario().attacker.as_ref();
    let entitled = world.all::<Side>().filter(move |side| attacker.is_none_or(|attacker| side.id == *attacker));
    entitled.filter(|side| !side.used_propaganda && blinds(world).any(|blind| !blind.is_of(&side.id)))
}

fn offer(world: &World) -> Offer {
    Offer::shown_if(super::is_russia(world) && world.in_phase(SETUP) && agitators(world).next().is_some())
}

fn wavering<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Command>> {
    commands(world).filter(|command| command.has(&marker::WAVERING) && command.sight == Sight::Seen)
}

fn propaganda(cx: &mut Cx, args: &PropagandaArgs) -> Outcome {
    super::require(cx, &[Period::Russia], "propaganda")?;
    let side = cx.get::<Side>(&args.side)?;
    let is_defending = cx.scenario().attacker.as_ref().is_some_and(|attacker| *attacker != side.id);
    enforce(
        cx,
        &side,
        Restriction::first([(is_defending, "Russia", "is defending, and only the attacker makes propaganda")]),
    )?;
    if side.used_propaganda || !cx.in_phase(SETUP) {
        cx.warn("Russia", "Propaganda is rolled once, after deployment.");
    }
    cx.edit::<Side>(&side.id)?.used_propaganda = true;
    let enemy =
        blinds(cx).filter(|blind| !blind.is_of(&side.id)).sorted_by_key(|blind| blind.handle()).cloned().collect_vec();
    // A line that names a blind's true id is its owner's secret, though the dice are not.
    if let Some(named) = cx.piece(&picked(cx)).map(|piece| cx.audience_of(&piece.id)) {
        cx.keep_secret(&named);
    }
    let table = &cx.tables().periods.russia.propaganda;
    let why = format!("{}+ reaches one blind, {}+ all", table.one_from, table.all_from);
    let total = cx.with_audience(Audience::All, |cx| {
        roll_for(cx, "Russia", "for propaganda", &side.id, Die::D6.times(2), &why)
    })?;
    let (result, reached, news) = if total >= table.all_from {
        ("all", enemy, "It reaches every enemy blind.")
    } else if total >= table.one_from {
        ("one", pick_blind(cx, &side, &enemy)?.into_iter().collect(), "It reaches one enemy blind.")
    } else {
        ("none", Vec::new(), "It comes to nothing.")
    };
    cx.with_audience(Audience::All, |cx| cx.explain("Russia", news));
    for blind in reached {
        cx.base_mut(&blind.id)?.mark(&marker::WAVERING);
        about(cx, &blind.id, |cx| cx.explain("Russia", format_args!("{} will test when it is seen.", blind.title())));
    }
    cx.fact("result", result);
    Ok(Then::Done)
}

fn pick_blind(cx: &mut Cx, side: &Side, enemy: &[Piece]) -> Result<Option<Piece>, NotPlayed> {
    let most = cx.tables().periods.russia.propaganda.defender_picks_up_to;
    let why = format!("up to {most} the defender picks, otherwise the attacker");
    let by_defender = cx
        .with_audience(Audience::All, |cx| roll_for(cx, "Russia", "for who picks", &side.id, Die::D6.one(), &why))?
        <= most;
    cx.fact("chooser", if by_defender { "defender" } else { "attacker" });
    if enemy.is_empty() {
        return Ok(None);
    }
    let typed = picked(cx);
    let name = |blind: &Piece| {
        if blind.id == typed && viewer_knows(cx, &blind.id) { Pick::new(&typed) } else { Pick::new(blind.handle()) }
    };
    let picks = enemy.iter().map(name).collect_vec();
    let prompt = if by_defender {
        "Unseen, the defender picks a blind of his infantry."
    } else {
        "The attacker picks any blind."
    };
    let Some(blind) = enemy.get(cx.choose("Russia", PICK, prompt, &picks)?) else { return Ok(None) };
    if by_defender {
        let owner = cx.audience_of(&blind.id);
        cx.keep_secret(&owner);
        let is_infantry =
            |piece: &Piece| matches!(piece, Piece::Command(it) if it.is_mostly(cx, |unit| unit.arm == Arm::Infantry));
        if !is_infantry(blind) && enemy.iter().any(is_infantry) {
            forbid_for_blind(cx, &blind.id, "Russia", "the defender must pick a command of infantry")?;
        }
    }
    Ok(Some(blind.clone()))
}

fn waver(cx: &mut Cx, args: &WaverArgs) -> Outcome {
    super::require(cx, &[Period::Russia], "wavering")?;
    let (command, table) = (in_play::<Command>(cx, &args.command)?, &cx.tables().periods.russia.waver);
    if !cx.done("waver", Some(&command.id)) {
        cx.warn("Russia", format_args!("No test for wavering is due for {}.", command.id));
    }
    cx.base_mut(&command.id)?.unmark(&marker::WAVERING);
    let mut why = Modifiers::default();
    why.add_if(command.is_of_training(cx, Training::Militia), &table.militia);
    why.add_if(command.is_of_training(cx, Training::Regular), &table.regulars);
    why.add_if(command.living_officer(cx).is_some_and(|officer| officer.hero), &table.hero);
    let total = roll_for(cx, "Russia", "for desertions", &command.id, Die::D6.times(2), &why)?
        .saturating_add_signed(why.total());
    let before = command.units(cx).cloned().collect_vec();
    let companies = before.iter().filter(|unit| unit.arm.has_rifles()).collect_vec();
    let result = if total >= table.command_from {
        before.iter().try_for_each(|unit| losses::remove(cx, "Russia", &unit.id, Status::Destroyed))?;
        "command"
    } else if total >= table.unit_from {
        lose_one(cx, &companies)?;
        "unit"
    } else if total >= table.one_figure_from {
        let figures = if total >= table.two_figures_from { 2 } else { 1 };
        companies.iter().try_for_each(|unit| losses::reduce(cx, "Russia", &unit.id, figures).map(drop))?;
        if figures == 1 { "one-figure" } else { "two-figures" }
    } else {
        cx.explain("Russia", format_args!("{} stands firm.", command.title()));
        "none"
    };
    if command.units(cx).count() < before.len() {
        lose_its_keepers(cx, &command)?;
    }
    cx.fact("result", result);
    Ok(Then::Done)
}

fn lose_one(cx: &mut Cx, companies: &[&Rc<Unit>]) -> Result<(), NotPlayed> {
    let picks = companies.iter().map(|unit| pick(unit)).collect_vec();
    let chosen = if picks.len() > 1 { cx.choose("Russia", PICK, "Which unit deserts?", &picks)? } else { 0 };
    Ok(companies.get(chosen).map_or(Ok(()), |unit| losses::remove(cx, "Russia", &unit.id, Status::Destroyed))?)
}

/// Deserters take with them those who were there to stop them.
fn lose_its_keepers(cx: &mut Cx, command: &Command) -> Result<(), Refusal> {
    for cheka in command.units(cx).filter(|unit| unit.arm == Arm::Cheka).cloned().collect_vec() {
        losses::remove(cx, "Russia", &cheka.id, Status::Destroyed)?;
    }
    for id in &command.staff {
        let leader = cx.get::<Leader>(id)?;
        if leader.is_active() && matches!(leader.role, Role::Priest | Role::Commissar | Role::Specialist) {
            command::detach(cx, id)?;
            cx.base_mut(id)?.status = Status::Dead;
            cx.instruct("Russia", format_args!("The deserters do away with {}: take him off.", leader.title()));
        }
    }
    Ok(())
}
