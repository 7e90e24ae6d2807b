//! What a hit does: strength, casualty markers, the morale test, and additional damage.

use super::pieces::{CASUALTY, Side, Unit};
use super::sequence::Phase;
use super::{RuleSet, STAND_INS, Simon, movement, standing};
use crate::battle::{Base, Due, kind};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, Dice, DiceRow, Die, Id, NotPlayed, Offer, Outcome, ParamName, Refusal, Roll, Spec,
    Suggestion, Then, Verb, World, args, text, words,
};

const SECTION: &str = "R1";

words! {
    /// From best to worst.
    pub enum Morale { Untested = "none", Passed = "passed", Failed = "failed" }
}

pub const PASSED: ParamName = ParamName::new("passed");
pub const PASSED_HELP: &str = "1 if the players' own morale roll passed, and 0 if it failed";

args! {
    struct DamageArgs {
        units: Vec<Id> = Arg::piece(kind::UNIT, "Who has markers"),
    }
}

args! {
    struct MoraleArgs {
        unit: Id = Arg::piece(kind::UNIT, "Who tests"),
    }
}

pub fn verbs() -> Vec<Verb<Simon>> {
    let spec = |name, help| Spec::new(name, help).section(SECTION).by(Authority::OwnerInGo);
    let damage_spec = spec("damage", "Dices for additional damage to companies with casualty markers").key('d');
    let morale_spec =
        spec("morale", "Takes the morale test for hits that were entered by hand").count(PASSED, PASSED_HELP);
    vec![
        Verb::with_dialog(damage_spec, additional_damage, suggest_damage).offered(offer_damage),
        Verb::with_dialog(morale_spec, morale, suggest_morale)
            .offered(|world| Offer::shown_if(world.plays(RuleSet::R1))),
    ]
}

/// Takes strength off a company, and with the last of it whatever the company had. Returns how much came off.
pub fn weaken(cx: &mut Cx<Simon>, id: &Id, loss: u32) -> Result<u32, Refusal> {
    let lost = cx.take_off(cx.section(), id, loss)?;
    let unit = cx.edit::<Unit>(id)?;
    if !unit.is_active() {
        unit.unmark(&CASUALTY);
        (unit.town, unit.damage) = (None, 0);
        if std::mem::take(&mut unit.heavy_weapons) {
            cx.explain(
                "Battle",
                format_args!("{whose} heavy weapons are lost with it.", whose = text::possessive(&id)),
            );
        }
    }
    Ok(lost)
}

/// Each hit takes a point of strength and, in R1, leaves a marker. Returns whether the company survives.
pub fn hit(cx: &mut Cx<Simon>, id: &Id, hits: u32) -> Result<bool, Refusal> {
    weaken(cx, id, hits)?;
    let survives = cx.base(id)?.is_active();
    if survives && hits > 0 && cx.plays(RuleSet::R1) {
        cx.place(SECTION, id, &CASUALTY, hits)?;
    }
    Ok(survives)
}

pub fn morale_die(side: &Side) -> Dice {
    Die::D100.one().at_most(side.morale.min(100) as i32)
}

pub fn test_morale(cx: &mut Cx<Simon>, id: &Id) -> Result<Morale, NotPlayed> {
    let (side, inches) = (cx.side_of(cx.base(id)?)?, cx.tables().stand_ins.fall_back);
    cx.stand_in(
        format_args!("morale holds on a d100 of {} or less; a failure falls back {inches} inches", side.morale),
        STAND_INS,
    );
    let roll = Roll::new(SECTION, "for morale").row(DiceRow::new(id, morale_die(&side))).counted_as(PASSED);
    if !cx.roll(&roll)?.contains(&0) {
        cx.explain(SECTION, format_args!("{id} holds its ground."));
        return Ok(Morale::Passed);
    }
    movement::fall_back(cx, id)?;
    cx.place(SECTION, id, &CASUALTY, 1)?;
    Ok(Morale::Failed)
}

/// The verb `lose`. In R1 the losses are hits, so they leave markers and call for a morale test.
pub fn lose(cx: &mut Cx<Simon>, id: &Id, amount: u32) -> Result<u32, NotPlayed> {
    let lost = amount.min(cx.base(id)?.strength);
    if hit(cx, id, lost)? && lost > 0 && cx.plays(RuleSet::R1) {
        let side = cx.side_of(cx.base(id)?)?;
        let why = format!("it was hit: {} (stand-in)", morale_die(&side));
        cx.make_due(Due::new("morale", [id], why));
    }
    standing::review_losses(cx);
    Ok(lost)
}

fn morale(cx: &mut Cx<Simon>, args: &MoraleArgs) -> Outcome {
    cx.require_r1("morale tests for companies")?;
    let unit = cx.on_table(&args.unit)?;
    if !cx.done("morale", Some(&unit.id)) {
        cx.warn(SECTION, format_args!("Out of sequence: {unit} has no test due."));
    }
    let morale = test_morale(cx, &unit.id)?;
    cx.fact("morale", morale);
    Ok(Then::Done)
}

pub fn fall_due(cx: &mut Cx<Simon>) {
    let marked = cx.all::<Unit>().filter(|unit| unit.is_active() && unit.has(&CASUALTY));
    for unit in marked.cloned().collect::<Vec<_>>() {
        cx.make_due(Due::new("damage", [&unit.id], format!("d10 {}", marker_bonus(&unit))));
    }
}

fn marker_bonus(unit: &Unit) -> String {
    format!("+{}", text::counted(unit.amount(&CASUALTY), "for its marker", "for its markers"))
}

fn additional_damage(cx: &mut Cx<Simon>, args: &DamageArgs) -> Outcome {
    cx.require_r1("additional damage")?;
    let mut units = Vec::new();
    for id in &args.units {
        let unit = cx.get::<Unit>(id)?;
        cx.require_active(&unit)?;
        if !unit.has(&CASUALTY) {
            cx.forbid(SECTION, format_args!("{unit} has no casualty markers"))?;
        }
        units.push((marker_bonus(&unit), unit));
    }
    cx.warn_unless_in(&[Phase::Damage], None, "dice for additional damage");
    let rows = units.iter().map(|(markers, unit)| DiceRow::new(&unit.id, Die::D10.one()).why(markers));
    let faces = cx.roll(&Roll::new(SECTION, "for additional damage").rows(rows))?;
    let mut all_hits = 0u32;
    for ((_, unit), face) in units.iter().zip(faces) {
        let score = i64::from(face) + i64::from(unit.amount(&CASUALTY));
        let hits = cx.tables().article.r1.additional_damage.at(score);
        cx.instruct(
            SECTION,
            format_args!("{unit} scores {score}: {}. Lift its markers.", text::counted(hits, "hit", "hits")),
        );
        cx.base_mut(&unit.id)?.unmark(&CASUALTY);
        cx.done("damage", Some(&unit.id));
        weaken(cx, &unit.id, hits)?;
        all_hits = all_hits.saturating_add(hits);
    }
    cx.fact("hits", all_hits);
    standing::review_losses(cx);
    Ok(Then::Done)
}

fn marked<'w>(world: &'w World<Simon>) -> impl Iterator<Item = &'w Base> {
    world.units().filter(|unit| unit.has(&CASUALTY)).map(|unit| &unit.base)
}

fn offer_damage(world: &World<Simon>) -> Offer {
    world.offer_in_r1(&[Phase::Damage]).provided(marked(world).next().is_some(), "nobody has casualty markers")
}

fn suggest_damage(dialog: &DialogCx<Simon>, _: &DamageArgs, _: ParamName) -> Suggestion {
    Suggestion::of_pieces(marked(dialog)).ticking(marked(dialog))
}

fn suggest_morale(dialog: &DialogCx<Simon>, _: &MoraleArgs, _: ParamName) -> Suggestion {
    Suggestion::of_pieces(dialog.due_for("morale").filter_map(|id| dialog.base(id).ok()))
}
