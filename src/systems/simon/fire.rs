//! Fire: who may, and R1's single and coordinated shots. R2's are in `opportunity`.

use std::rc::Rc;

use itertools::Itertools;

use super::casualties::{self, Morale, PASSED, PASSED_HELP};
use super::pieces::{Arm, CASUALTY, Cover, FIRED, Side, Unit};
use super::sequence::Phase;
use super::{RuleSet, STAND_INS, Simon, opportunity, shot_dialog, standing};
use crate::battle::{HITS, kind};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, Dice, DiceRow, Die, Id, Inches, Modifiers, NotPlayed, Offer, Outcome, ParamName,
    PerRow, Refusal, Roll, Spec, Suggestion, Then, Verb, World, args,
};

const SECTION: &str = "R1";
const PHASES: [Phase; 2] = [Phase::Fire, Phase::ReturnFire];

args! {
    pub struct FireArgs {
        firers: Vec<Id> = Arg::piece(kind::UNIT, "Who fires"),
        target: Id = Arg::piece(kind::UNIT, "At whom"),
        coordinated: bool = Arg::key("Two companies fire as one, for a coordination point"),
        cover: Option<Cover> = cover_arg(),
        range: PerRow<Inches> = range_arg(),
    }
}

pub fn verbs() -> Vec<Verb<Simon>> {
    let spec = Spec::new("fire", "Fires at a company").section("Battle").key('f').by(Authority::Owner);
    vec![Verb::with_dialog(with_shot_counts(spec), fire, suggest).offered(offer)]
}

pub fn cover_arg() -> Arg {
    Arg::key("The target's cover, which is remembered").keys(super::shot_dialog::COVER_KEYS)
}

pub fn range_arg() -> Arg {
    Arg::key("The range in inches, to have it checked").optional().advanced()
}

/// The counts of any line that takes a shot.
pub fn with_shot_counts(spec: Spec) -> Spec {
    spec.count(HITS, "The hits that players counted").count(PASSED, PASSED_HELP)
}

fn fire(cx: &mut Cx<Simon>, args: &FireArgs) -> Outcome {
    let firers = take_aim(cx, &args.firers, &args.target, args.cover, &args.range)?;
    for firer in &firers {
        cx.warn_unless_in(&PHASES, firer.side.as_ref(), "fire");
        if firer.has(&FIRED) && cx.plays(RuleSet::R1) {
            cx.warn(SECTION, format_args!("Out of sequence: {firer} has already fired."));
        }
        cx.base_mut(&firer.id)?.mark(&FIRED);
    }
    if args.coordinated {
        coordinate(cx, &firers)?;
    }
    match cx.settings().rules {
        RuleSet::R1 => shoot(cx, &firers, &args.target, args.coordinated)?,
        RuleSet::R2 => opportunity::shoot(cx, &firers, &args.target)?,
    }
    Ok(Then::Done)
}

/// Checks the shot of each company that is named, and returns them.
pub fn take_aim(
    cx: &mut Cx<Simon>,
    named: &[Id],
    target: &Id,
    cover: Option<Cover>,
    ranges: &PerRow<Inches>,
) -> Result<Vec<Rc<Unit>>, NotPlayed> {
    let target = cx.on_table(target)?;
    if let Some(cover) = cover {
        cx.edit::<Unit>(&target.id)?.cover = cover;
    }
    let mut firers = Vec::new();
    for (row, id) in named.iter().enumerate() {
        let firer = cx.on_table(id)?;
        cx.require_enemies(&firer, &target)?;
        if let Some(&range) = ranges.row(row) {
            let reach = cx.tables().stand_ins.ranges.of(firer.arm);
            cx.stand_in(format_args!("{firer} reaches {reach} inches"), STAND_INS);
            if range > reach {
                cx.forbid(
                    "",
                    format_args!("{firer} reaches only {reach} inches, by Galloper's stand-in in {STAND_INS}"),
                )?;
            }
        }
        firers.push(firer);
    }
    Ok(firers)
}

fn coordinate(cx: &mut Cx<Simon>, firers: &[Rc<Unit>]) -> Result<(), NotPlayed> {
    if cx.plays(RuleSet::R2) {
        return Err(Refusal::under("R2", "R2 has no coordinated fire").into());
    }
    let [one, other] = firers else {
        return Err(Refusal::under(SECTION, "coordinated fire is by exactly two companies").into());
    };
    let (side, tables) = (cx.side_of(one)?, cx.tables());
    if side.coordination == 0 {
        cx.forbid(SECTION, format_args!("{side} has no coordination points"))?;
    }
    let (left, near) = (side.coordination.saturating_sub(1), tables.article.r1.officer_within);
    cx.edit::<Side>(&side.id)?.coordination = left;
    cx.stand_in(
        format_args!("a side starts with {} coordination points", tables.stand_ins.coordination_at_first),
        STAND_INS,
    );
    cx.explain(SECTION, format_args!("Coordination points left to {side}: {left}."));
    cx.remind(SECTION, format_args!("{one} and {other} must be in range, and within {near} inches of one officer."));
    Ok(())
}

/// What one company rolls at another.
struct Aim<'t> {
    needs: i32,
    dice: Dice,
    modifiers: Modifiers<'t>,
}

impl<'t> Aim<'t> {
    fn new(world: &World<'t, Simon>, firer: &Unit, target: &Unit) -> Self {
        let table = &world.tables().article.r1;
        let mut modifiers = Modifiers::default();
        modifiers.add_if(target.is_in_cover(), &table.cover);
        modifiers
            .add_if(firer.is_heavy_tank() && target.arm == Arm::Tank && !target.is_heavy_tank(), &table.heavy_tank);
        let needs = table.hits_on.saturating_add(modifiers.total());
        Self { needs, dice: Die::D10.times(dice_to_hit(world, firer)).at_most(needs), modifiers }
    }
}

pub fn dice_to_hit(world: &World<Simon>, firer: &Unit) -> u32 {
    if firer.heavy_weapons { world.tables().stand_ins.heavy_weapons_dice } else { 1 }
}

/// R1's fire. Companies that are not coordinated take their shots one after another.
pub fn shoot(cx: &mut Cx<Simon>, firers: &[Rc<Unit>], target: &Id, coordinated: bool) -> Result<(), NotPlayed> {
    let before = cx.get::<Unit>(target)?;
    let (mut needs, mut hits, mut morale) = (Vec::new(), 0, Morale::Untested);
    for together in firers.chunks(if coordinated { 2 } else { 1 }) {
        let target = cx.get::<Unit>(target)?;
        if !target.is_active() {
            cx.explain(SECTION, format_args!("{} has nothing left to fire at.", together.iter().format(" and ")));
            continue;
        }
        let aims = together.iter().map(|firer| Aim::new(cx, firer, &target)).collect_vec();
        needs.extend(aims.iter().map(|aim| aim.needs));
        let (scored, tested) = volley(cx, together, &aims, &target.id)?;
        (hits, morale) = (hits + scored, morale.max(tested));
    }
    match needs.iter().all_equal_value() {
        Ok(common) => cx.fact("needs", *common),
        Err(_) => cx.fact("needs", needs.clone()),
    }
    cx.fact("hits", hits);
    cx.fact("morale", morale);
    let lost = before.strength.saturating_sub(cx.base(target)?.strength);
    cx.fact("lost", lost);
    standing::review_losses(cx);
    Ok(())
}

fn volley(cx: &mut Cx<Simon>, firers: &[Rc<Unit>], aims: &[Aim], target: &Id) -> Result<(u32, Morale), NotPlayed> {
    for firer in firers.iter().filter(|firer| firer.heavy_weapons) {
        let dice = Die::D10.times(dice_to_hit(cx, firer));
        cx.stand_in(format_args!("{firer} rolls {dice} for its heavy weapons"), STAND_INS);
    }
    let rows = firers.iter().zip(aims).map(|(firer, aim)| DiceRow::new(&firer.id, aim.dice).why(&aim.modifiers));
    let scores = cx.roll(&Roll::new(SECTION, "to hit").rows(rows).counted_as(HITS))?;
    let hits = scores.iter().sum();
    if hits == 0 || !casualties::hit(cx, target, hits)? {
        return Ok((hits, Morale::Untested));
    }
    if scores.len() > 1 && !scores.contains(&0) {
        cx.explain(SECTION, "Both hit, which earns one more marker.");
        cx.place(SECTION, target, &CASUALTY, 1)?;
    }
    Ok((hits, casualties::test_morale(cx, target)?))
}

/// In R2 only the side's opportunity total limits its shots.
pub fn may_fire(world: &World<Simon>, unit: &Unit) -> bool {
    match world.settings().rules {
        RuleSet::R1 => !unit.has(&FIRED),
        RuleSet::R2 => world.side_of(unit).is_ok_and(|side| !opportunity::is_spent(world, &side)),
    }
}

fn offer(world: &World<Simon>) -> Offer {
    Offer::timely_if(world.is_now(&PHASES))
        .provided(world.actors().any(|unit| may_fire(world, unit)), "nobody is left to fire")
}

fn suggest(dialog: &DialogCx<Simon>, args: &FireArgs, param: ParamName) -> Suggestion {
    match (param, args.firers.first().and_then(|id| dialog.find::<Unit>(id))) {
        (FireArgs::firers, _) => {
            let ready = || dialog.actors().filter(|unit| may_fire(dialog, unit));
            let next = ready().min_by_key(|unit| {
                let has_no_shot =
                    dialog.seems_to_have_no_shot(&unit.id, Some(dialog.tables().stand_ins.ranges.of(unit.arm)));
                (unit.has(&FIRED), has_no_shot, shot_dialog::standing_target(dialog, unit).is_none())
            });
            Suggestion::of_pieces(ready().map(|unit| &unit.base)).ticking(next.map(|unit| &unit.base))
        }
        (FireArgs::target, Some(firer)) => shot_dialog::targets(dialog, &firer),
        (FireArgs::coordinated, Some(firer)) => Suggestion::relevant_if(
            dialog.plays(RuleSet::R1) && dialog.side_of(&firer).is_ok_and(|side| side.coordination > 0),
        ),
        (FireArgs::cover, Some(_)) => shot_dialog::cover(dialog, Some(&args.target)),
        (FireArgs::range, Some(firer)) => shot_dialog::range(dialog, &firer, Some(&args.target)),
        _ => Suggestion::default(),
    }
}
