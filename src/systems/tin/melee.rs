//! A round of melee: defensive fire, the dice, and who gives way.

use std::cmp::Ordering;

use itertools::Itertools;

use super::charges::SECTION;
use super::movement::{self, March};
use super::pieces::{DISORDERED, FIRED, Unit};
use super::shooting::{self, Shot};
use super::{Method, Tin, contacts, morale};
use crate::battle::{HITS, kind};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, Dice, DiceRow, Die, Id, Inches, NotPlayed, Offer, Outcome, ParamName, Refusal, Roll,
    Spec, Suggestion, Then, Verb, World, args, text, words,
};

words! { pub enum Defence { Fight = "fight", Shoot = "shoot" } }
words! { pub enum Winner { Neither = "none", Attacker = "attacker", Defender = "defender" } }

const FIRE_HITS: ParamName = ParamName::new("fire-hits");

args! {
    struct MeleeArgs {
        attacker: Id = Arg::piece(kind::UNIT, "Who charged"),
        defender: Id = Arg::piece(kind::UNIT, "Who is charged"),
        defend: Defence = Arg::key("Whether the defender shoots instead of fighting").optional(),
    }
}

pub fn verb() -> Verb<Tin> {
    let spec = Spec::new("melee", "Fights a round of melee")
        .section(SECTION)
        .key('c')
        // The line may be the defender's to give, so `check_player` decides.
        .by(Authority::Anyone)
        .count(FIRE_HITS, "The hits that players counted in defensive fire")
        .count(HITS, "The hits that players counted: the attacker's, then the defender's");
    Verb::with_dialog(spec, melee, suggest).offered(|world| Offer::timely_if(world.due_for("melee").next().is_some()))
}

fn melee(cx: &mut Cx<Tin>, args: &MeleeArgs) -> Outcome {
    let (attacker, defender) = (cx.get::<Unit>(&args.attacker)?, cx.get::<Unit>(&args.defender)?);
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
    check_player(cx, args, is_first && shooting::may_shoot(&defender))?;
    let shoots = args.defend == Defence::Shoot;
    let shot_down = if shoots { defensive_fire(cx, &defender.id, &attacker, is_first)? } else { 0 };

    let attacker = cx.get::<Unit>(&attacker.id)?;
    let rows = [Some(&attacker), (!shoots).then_some(&defender)].into_iter().flatten();
    let rows = rows.map(|unit| DiceRow::new(&unit.id, dice(cx, unit, is_first)));
    let roll = Roll::new(SECTION, "in melee").rows(rows).counted_as(HITS);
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

/// Either unit's player may give the line, but only the defender's while he has a choice to make.
fn check_player(cx: &Cx<Tin>, args: &MeleeArgs, may_shoot: bool) -> Result<(), Refusal> {
    let Some(player) = cx.held_to_the_rules() else { return Ok(()) };
    let owns = |id| cx.piece(id).is_some_and(|piece| cx.is_players_own(player, piece));
    let MeleeArgs { attacker, defender, .. } = args;
    let reason = match (owns(attacker), owns(defender)) {
        (false, false) => format!("neither {attacker} nor {defender} is {}", text::possessive(&cx.title_of(player))),
        (true, false) if may_shoot => format!("{defender} may fight or shoot, so its own player gives this line"),
        _ => return Ok(()),
    };
    Err(Refusal::under(SECTION, reason))
}

/// Returns the figures that the attacker loses.
fn defensive_fire(cx: &mut Cx<Tin>, defender: &Id, attacker: &Unit, is_first: bool) -> Result<u32, NotPlayed> {
    let firer = cx.get::<Unit>(defender)?;
    if !is_first {
        cx.forbid(SECTION, "there is no defensive fire once the two are engaged")?;
    } else if let Some(why) = shooting::restriction(&firer) {
        cx.forbid(shooting::SECTION, format_args!("{firer} {why}"))?;
    }
    if firer.has(&FIRED) {
        cx.forbid(SECTION, format_args!("{firer} has already shot: it shoots at only one charger in a move"))?;
    }
    cx.base_mut(defender)?.mark(&FIRED);
    let shots = [Shot { firer, range: Inches::ZERO }];
    let volleys = shooting::volleys(cx, &shots, attacker, false)?;
    let hits = shooting::roll_hits(cx, "in defensive fire", FIRE_HITS, &shots, &volleys, true)?;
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
            cx.fall_back(&loser.id, inches)?;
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

fn suggest(dialog: &DialogCx<Tin>, args: &MeleeArgs, param: ParamName) -> Suggestion {
    let contacts = &dialog.turn_state().own;
    let among = |ids: Vec<&Id>| Suggestion::of_pieces(ids.into_iter().unique().filter_map(|id| dialog.base(id).ok()));
    match (param, dialog.find::<Unit>(&args.attacker)) {
        (MeleeArgs::attacker, _) if contacts.is_empty() => among(dialog.movers().map(|unit| &unit.id).collect()),
        (MeleeArgs::attacker, _) => {
            among(dialog.due_for("melee").chain(contacts.iter().map(|contact| &contact.attacker)).collect())
        }
        (MeleeArgs::defender, Some(attacker)) => {
            match contacts.iter().find(|contact| contact.attacker == attacker.id) {
                Some(contact) => among(vec![&contact.defender]),
                None => among(dialog.enemies_of(&attacker).map(|enemy| &enemy.id).collect()),
            }
        }
        (MeleeArgs::defend, _) => {
            Suggestion::relevant_if(dialog.find::<Unit>(&args.defender).is_none_or(|unit| shooting::may_shoot(&unit)))
        }
        _ => Suggestion::default(),
    }
}
