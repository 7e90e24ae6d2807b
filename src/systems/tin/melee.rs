//! A round of melee: defensive fire, the dice, and who gives way.

use std::cmp::Ordering;

use itertools::Itertools;

use super::charges::SECTION;
use super::movement::{self, March};
use super::pieces::{DISORDERED, Unit};
use super::shooting::{self, Shot};
use super::{Method, Tin, contacts, morale};
use crate::battle::kind;
use crate::engine::{
    Args, Cx, Dice, DiceRow, Die, Id, Inches, NotPlayed, Offer, Outcome, Param, Roll, Spec, Suggestion, Then, Verb,
    World, words,
};

words! { pub enum Defence { Fight = "fight", Shoot = "shoot" } }
words! { pub enum Winner { Neither = "none", Attacker = "attacker", Defender = "defender" } }

pub fn verb() -> Verb<Tin> {
    let spec = Spec::new("melee", "Fights a round of melee")
        .section(SECTION)
        .key('c')
        .param(Param::piece("attacker", kind::UNIT, "Who charged"))
        .param(Param::piece("defender", kind::UNIT, "Who is charged"))
        .param(Param::key::<Defence>("defend", "Whether the defender shoots instead of fighting"))
        .param(Param::count("fire-hits", "The hits that players counted in defensive fire"))
        .param(Param::count("hits", "The hits that players counted: the attacker's, then the defender's"));
    Verb::new(spec, melee)
        .offered(|world| Offer::timely_if(world.due_for("melee").next().is_some()))
        .suggesting(suggest)
}

fn melee(cx: &mut Cx<Tin>, args: &Args) -> Outcome {
    let (attacker, defender) = (cx.get::<Unit>(args.id("attacker")?)?, cx.get::<Unit>(args.id("defender")?)?);
    cx.require_enemies(&attacker, &defender)?;
    let contact = cx.turn_state().own.iter().find(|contact| contact.joins(&attacker.id, &defender.id)).cloned();
    if contact.as_ref().is_some_and(|contact| !contact.engaged && contact.attacker != attacker.id) {
        cx.forbid(SECTION, format_args!("it was {defender} that charged: `melee {defender} {attacker}`"))?;
    }
    let was_due = contact.as_ref().is_some_and(|contact| cx.done("melee", Some(&contact.attacker)));
    if !was_due {
        cx.warn(SECTION, format_args!("Out of sequence: no melee between {attacker} and {defender} is due."));
    }
    let is_first = !contact.is_some_and(|contact| contact.engaged);
    let shoots = args.or_default::<Defence>("defend") == Defence::Shoot;
    let shot_down = if shoots { defensive_fire(cx, &defender.id, &attacker, is_first)? } else { 0 };

    let attacker = cx.get::<Unit>(&attacker.id)?;
    let rows = [Some(&attacker), (!shoots).then_some(&defender)].into_iter().flatten();
    let rows = rows.map(|unit| DiceRow::new(&unit.id, dice(cx, unit, is_first)));
    let roll = Roll::new(SECTION, "in melee").rows(rows).counted_as("hits");
    let mut hits = cx.roll(&roll)?.into_iter();
    let inflicted = cx.take_off(SECTION, &defender.id, hits.next().unwrap_or(0))?;
    let suffered = shot_down + cx.take_off(SECTION, &attacker.id, hits.next().unwrap_or(0))?;
    cx.explain(SECTION, format_args!("{attacker} lost {suffered}, and {defender} lost {inflicted}."));
    conclude(cx, &attacker.id, &defender.id, inflicted.cmp(&suffered))?;
    cx.fact("attacker-lost", suffered);
    cx.fact("defender-lost", inflicted);
    morale::concede(cx);
    Ok(Then::Done)
}

/// Returns the figures that the attacker loses.
fn defensive_fire(cx: &mut Cx<Tin>, defender: &Id, attacker: &Unit, is_first: bool) -> Result<u32, NotPlayed> {
    let firer = cx.get::<Unit>(defender)?;
    if !is_first {
        cx.forbid(SECTION, "there is no defensive fire once the two are engaged")?;
    } else if let Some(why) = shooting::restriction(&firer) {
        cx.forbid(shooting::SECTION, format_args!("{firer} {why}"))?;
    }
    let shots = [Shot { firer, range: Inches::ZERO }];
    let volleys = shooting::volleys(cx, &shots, attacker, false)?;
    let hits = shooting::roll_hits(cx, "in defensive fire", "fire-hits", &shots, &volleys, true)?;
    Ok(cx.take_off(SECTION, &attacker.id, hits.iter().sum())?)
}

pub fn dice(world: &World<Tin>, unit: &Unit, is_first_round: bool) -> Dice {
    let table = &world.tables().actions;
    let has_impetus = unit.is_mounted() && (is_first_round || world.settings().combat == Method::B);
    let figures_per_die = if has_impetus { table.mounted_figures_per_die } else { table.melee_figures_per_die };
    Die::D6.times(unit.dice_at(figures_per_die)).at_least(table.melee_needs)
}

/// `balance` compares the defender's losses with the attacker's.
fn conclude(cx: &mut Cx<Tin>, attacker: &Id, defender: &Id, balance: Ordering) -> Result<(), NotPlayed> {
    let (attacker, defender) = (cx.get::<Unit>(attacker)?, cx.get::<Unit>(defender)?);
    let (winner, loser) = match balance.then(attacker.is_active().cmp(&defender.is_active())) {
        Ordering::Greater => (Winner::Attacker, Some(&defender)),
        Ordering::Less => (Winner::Defender, Some(&attacker)),
        Ordering::Equal => (Winner::Neither, None),
    };
    let mut inches = Inches::ZERO;
    match loser {
        Some(loser) if loser.is_active() => {
            let tables = cx.tables();
            inches = full_move(cx, loser) * tables.actions.retreat_moves;
            cx.instruct(SECTION, format_args!("{loser} is beaten: move it back {inches} inches."));
            movement::leave_ground(cx, loser, inches)?;
            cx.place(SECTION, &loser.id, &DISORDERED, 1)?;
        }
        None if attacker.is_active() => contacts::engage(cx, &attacker, &defender)?,
        _ => {}
    }
    cx.fact("winner", winner);
    cx.fact("inches", inches);
    Ok(())
}

fn full_move(world: &World<Tin>, unit: &Unit) -> Inches {
    let rested = Unit { arm: unit.arm, calibre: unit.calibre, dismounted: unit.dismounted, ..Unit::default() };
    March::default().allowance(&world.tables().troops.moves, &rested)
}

fn suggest(world: &World<Tin>, args: &Args, param: &str) -> Suggestion {
    let contacts = &world.turn_state().own;
    let among = |ids: Vec<&Id>| Suggestion::of_pieces(ids.into_iter().unique().filter_map(|id| world.base(id).ok()));
    match (param, world.drafted::<Unit>(args, "attacker")) {
        ("attacker", _) if contacts.is_empty() => among(world.movers().map(|unit| &unit.id).collect()),
        ("attacker", _) => {
            among(world.due_for("melee").chain(contacts.iter().map(|contact| &contact.attacker)).collect())
        }
        ("defender", Some(attacker)) => match contacts.iter().find(|contact| contact.attacker == attacker.id) {
            Some(contact) => among(vec![&contact.defender]),
            None => among(world.enemies_of(&attacker).map(|enemy| &enemy.id).collect()),
        },
        ("defend", _) => Suggestion::relevant_if(
            world.drafted::<Unit>(args, "defender").is_none_or(|unit| shooting::restriction(&unit).is_none()),
        ),
        _ => Suggestion::default(),
    }
}
