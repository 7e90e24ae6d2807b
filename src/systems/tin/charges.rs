//! Charges: moving into contact, the melee, and getting out of it.

use std::cmp::Ordering;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::movement::{self, Going, March};
use super::orders::{self, Hindrance, UNITS_OR_COMMANDS};
use super::pieces::{Arm, DISORDERED, ENGAGED, Unit};
use super::shooting::{self, Shot};
use super::{MELEE, Method, Tin, morale};
use crate::battle::{Due, kind};
use crate::engine::{
    Args, Cx, Dice, Die, Id, Inches, Offer, Outcome, Param, Refusal, Roll, Row, Spec, Stop, Suggestion, Then, Verb,
    World, is_default, words,
};

const SECTION: &str = "Charges";

words! { pub enum Defence { Fight = "fight", Shoot = "shoot" } }
words! { pub enum Winner { Neither = "none", Attacker = "attacker", Defender = "defender" } }

/// Two units that have a melee to fight.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Contact {
    pub attacker: Id,
    pub defender: Id,
    /// They have fought a round and tied.
    pub engaged: bool,
}

impl Contact {
    pub fn involves(&self, unit: &Id) -> bool {
        self.attacker == *unit || self.defender == *unit
    }

    fn joins(&self, one: &Id, other: &Id) -> bool {
        self.involves(one) && self.involves(other)
    }
}

pub fn verbs() -> Vec<Verb<Tin>> {
    let defender = || Param::piece("defender", kind::UNIT, "Who is charged");
    let charge_spec = Spec::new("charge", "Spends an order to move into contact")
        .section(SECTION)
        .key('h')
        .param(Param::piece("attackers", UNITS_OR_COMMANDS, "Who charges").list())
        .param(defender())
        .param(Param::key::<Going>("going", "The ground").per_row().seldom());
    let melee_spec = Spec::new("melee", "Fights a round of melee")
        .section(SECTION)
        .key('c')
        .param(Param::piece("attacker", kind::UNIT, "Who charged"))
        .param(defender())
        .param(Param::key::<Defence>("defend", "Whether the defender shoots instead of fighting"))
        .param(Param::count("fire-hits", "The hits that players counted in defensive fire"))
        .param(Param::count("hits", "The hits that players counted: the attacker's, then the defender's"));
    let withdraw_spec = Spec::new("withdraw", "Takes an engaged unit out of its melee, in good order")
        .section(SECTION)
        .key('w')
        .param(Param::piece("unit", kind::UNIT, "Who withdraws"));
    vec![
        Verb::new(charge_spec, charge)
            .offered(|world| orders::offer(world, may_charge, "nobody is left to charge"))
            .suggesting(suggest_charge),
        Verb::new(melee_spec, melee)
            .offered(|world| Offer::timely_if(world.due_for("melee").next().is_some()))
            .suggesting(suggest_melee),
        Verb::new(withdraw_spec, withdraw)
            .offered(|world| Offer::Timely.provided(!engaged_movers(world).picks.is_empty(), "nobody is engaged"))
            .suggesting(|world, _, _| engaged_movers(world)),
    ]
}

fn hindrance(unit: &Unit) -> Hindrance {
    if unit.has(&DISORDERED) { Some("is disordered, and may not charge") } else { March::default().hindrance(unit) }
}

fn is_crew(unit: &Unit) -> bool {
    matches!(unit.arm, Arm::Mg | Arm::Gun)
}

fn may_charge(unit: &Unit) -> bool {
    !is_crew(unit) && !unit.has_moved() && hindrance(unit).is_none()
}

fn charge(cx: &mut Cx<Tin>, args: &Args) -> Outcome {
    let defender = cx.get::<Unit>(args.id("defender")?)?;
    let (attackers, rows) = orders::addressed(cx, args, "attackers", SECTION, |unit, _| {
        let stays_behind = is_crew(unit) && !args.ids("attackers").contains(&unit.id);
        hindrance(unit).or(stays_behind.then_some("charges only if it is named"))
    })?;
    orders::pay_for(cx, &attackers)?;
    let mut reaches = Vec::new();
    for (attacker, row) in attackers.iter().zip(rows) {
        cx.require_enemies(attacker, &defender)?;
        let march = March { going: args.for_row("going", row).unwrap_or_default(), fighting: true, ..March::default() };
        let inches = march.allowance(&cx.tables().troops.moves, attacker);
        cx.instruct(SECTION, format_args!("Move {attacker} up to {inches} inches, into contact with {defender}."));
        movement::make_move(cx, attacker, march)?;
        let contact = Contact { attacker: attacker.id.clone(), defender: defender.id.clone(), engaged: false };
        if cx.in_phase(MELEE) {
            make_due(cx, &contact);
        }
        cx.board_mut().own.push(contact);
        reaches.push(inches);
    }
    cx.fact("inches", reaches.into_iter().min().unwrap_or_default());
    Ok(Then::Done)
}

pub fn fall_due(cx: &mut Cx<Tin>) {
    for contact in cx.board().own.clone() {
        make_due(cx, &contact);
    }
}

fn make_due(cx: &mut Cx<Tin>, contact: &Contact) {
    let why = if contact.engaged { "still engaged: fight on, or withdraw" } else { "the defender may fight or shoot" };
    cx.make_due(Due::new("melee", [&contact.attacker, &contact.defender], why));
}

fn melee(cx: &mut Cx<Tin>, args: &Args) -> Outcome {
    let (attacker, defender) = (cx.get::<Unit>(args.id("attacker")?)?, cx.get::<Unit>(args.id("defender")?)?);
    cx.require_enemies(&attacker, &defender)?;
    let contact = cx.board().own.iter().find(|contact| contact.joins(&attacker.id, &defender.id)).cloned();
    if contact.as_ref().is_some_and(|contact| !contact.engaged && contact.attacker != attacker.id) {
        cx.forbid(SECTION, format_args!("it was {defender} that charged: `melee {defender} {attacker}`"))?;
    }
    if !contact.as_ref().is_some_and(|contact| cx.done("melee", Some(&contact.attacker))) {
        cx.warn(SECTION, format_args!("Out of sequence: no melee between {attacker} and {defender} is due."));
    }
    let is_first = !contact.is_some_and(|contact| contact.engaged);
    let shoots = args.or_default::<Defence>("defend") == Defence::Shoot;
    let shot_down = if shoots { defensive_fire(cx, &defender.id, &attacker, is_first)? } else { 0 };

    let attacker = cx.get::<Unit>(&attacker.id)?;
    let rows = [Some(&attacker), (!shoots).then_some(&defender)].into_iter().flatten();
    let rows = rows.map(|unit| Row::new(&unit.id, melee_dice(cx, unit, is_first)));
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
fn defensive_fire(cx: &mut Cx<Tin>, defender: &Id, attacker: &Unit, is_first: bool) -> Result<u32, Stop> {
    let firer = cx.get::<Unit>(defender)?;
    if !is_first {
        cx.forbid(SECTION, "there is no defensive fire once the two are engaged")?;
    } else if let Some(why) = shooting::hindrance(&firer) {
        cx.forbid(shooting::SECTION, format_args!("{firer} {why}"))?;
    }
    let shots = [Shot { firer, range: Inches::ZERO }];
    let volleys = shooting::volleys(cx, &shots, attacker, false)?;
    let hits = shooting::roll_hits(cx, "in defensive fire", "fire-hits", &shots, &volleys, true)?;
    Ok(cx.take_off(SECTION, &attacker.id, hits.iter().sum())?)
}

pub fn melee_dice(world: &World<Tin>, unit: &Unit, is_first_round: bool) -> Dice {
    let table = &world.tables().actions;
    let has_impetus = unit.is_mounted() && (is_first_round || world.settings().combat == Method::B);
    let figures_per_die = if has_impetus { table.mounted_figures_per_die } else { table.melee_figures_per_die };
    Die::D6.times(unit.dice_at(figures_per_die)).at_least(table.melee_needs)
}

/// `balance` compares the defender's losses with the attacker's.
fn conclude(cx: &mut Cx<Tin>, attacker: &Id, defender: &Id, balance: Ordering) -> Result<(), Stop> {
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
        None if attacker.is_active() => engage(cx, &attacker, &defender)?,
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

fn engage(cx: &mut Cx<Tin>, attacker: &Unit, defender: &Unit) -> Result<(), Stop> {
    let contacts = &mut cx.board_mut().own;
    match contacts.iter_mut().find(|contact| contact.joins(&attacker.id, &defender.id)) {
        Some(contact) => contact.engaged = true,
        None => contacts.push(Contact { attacker: attacker.id.clone(), defender: defender.id.clone(), engaged: true }),
    }
    cx.explain(SECTION, "A tie: they fight again in the next melee phase.");
    for unit in [attacker, defender].into_iter().filter(|unit| !unit.has(&ENGAGED)) {
        cx.place(SECTION, &unit.id, &ENGAGED, 1)?;
    }
    Ok(())
}

fn withdraw(cx: &mut Cx<Tin>, args: &Args) -> Outcome {
    let unit = cx.get::<Unit>(args.id("unit")?)?;
    cx.require_active(&unit)?;
    if !unit.has(&ENGAGED) {
        return Err(Refusal::under(SECTION, format!("{unit} is not engaged")).into());
    }
    if cx.board().side != unit.side {
        cx.warn(SECTION, format_args!("Out of sequence: this is not {unit}'s move."));
    }
    let march = March { back: true, ..March::default() };
    let inches = march.allowance(&cx.tables().troops.moves, &unit);
    cx.instruct(SECTION, format_args!("{unit} withdraws in good order: move it back up to {inches} inches."));
    movement::make_move(cx, &unit, march)?;
    cx.base_mut(&unit.id)?.unmark(&ENGAGED);
    cx.fact("inches", inches);
    Ok(Then::Done)
}

/// Ends the contacts that are `over`, and frees each unit that is then engaged with nobody.
pub fn part(cx: &mut Cx<Tin>, over: impl Fn(&World<Tin>, &Contact) -> bool) -> Result<(), Stop> {
    let (ended, kept): (Vec<_>, Vec<_>) = cx.board().own.iter().cloned().partition(|contact| over(cx, contact));
    if ended.is_empty() {
        return Ok(());
    }
    for contact in &ended {
        cx.done("melee", Some(&contact.attacker));
    }
    for id in ended.iter().flat_map(|contact| [&contact.attacker, &contact.defender]) {
        let is_held = kept.iter().any(|contact| contact.engaged && contact.involves(id));
        if let Some(unit) = cx.find::<Unit>(id).filter(|unit| unit.has(&ENGAGED) && !is_held) {
            cx.base_mut(id)?.unmark(&ENGAGED);
            if unit.is_active() {
                cx.instruct(SECTION, format_args!("Lift {unit}'s engaged marker."));
            }
        }
    }
    cx.board_mut().own = kept;
    Ok(())
}

/// A contact ends when either unit leaves play, or the umpire lifts its marker.
pub fn forget_broken_contacts(cx: &mut Cx<Tin>) -> Result<(), Stop> {
    part(cx, |world, contact| {
        let stands =
            |id| world.piece(id).is_some_and(|unit| unit.is_active() && (unit.has(&ENGAGED) || !contact.engaged));
        !stands(&contact.attacker) || !stands(&contact.defender)
    })
}

fn engaged_movers(world: &World<Tin>) -> Suggestion {
    Suggestion::of_pieces(world.movers().filter(|unit| unit.has(&ENGAGED)).map(|unit| &unit.base))
}

fn suggest_charge(world: &World<Tin>, args: &Args, param: &str) -> Suggestion {
    match (param, world.drafted::<Unit>(args, "attackers")) {
        ("attackers", _) => {
            let ready = || world.movers().filter(|unit| may_charge(unit)).map(|unit| &unit.base);
            Suggestion::of_pieces(ready()).ticking(ready().take(1))
        }
        ("defender", Some(unit)) => Suggestion::of_pieces(world.enemies_of(&unit).map(|enemy| &enemy.base)),
        _ => Suggestion::default(),
    }
}

fn suggest_melee(world: &World<Tin>, args: &Args, param: &str) -> Suggestion {
    let contacts = world.board().own.iter();
    let among = |ids: Vec<&Id>| Suggestion::of_pieces(ids.into_iter().unique().filter_map(|id| world.base(id).ok()));
    match (param, world.drafted::<Unit>(args, "attacker")) {
        ("attacker", _) if contacts.len() == 0 => among(world.movers().map(|unit| &unit.id).collect()),
        ("attacker", _) => among(world.due_for("melee").chain(contacts.map(|contact| &contact.attacker)).collect()),
        ("defender", Some(attacker)) => match contacts.into_iter().find(|contact| contact.attacker == attacker.id) {
            Some(contact) => among(vec![&contact.defender]),
            None => among(world.enemies_of(&attacker).map(|enemy| &enemy.id).collect()),
        },
        ("defend", _) => Suggestion::relevant_if(
            world.drafted::<Unit>(args, "defender").is_none_or(|unit| shooting::hindrance(&unit).is_none()),
        ),
        _ => Suggestion::default(),
    }
}
