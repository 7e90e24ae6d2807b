//! Charges: moving into contact, and getting out of it.

use itertools::Itertools;

use super::contacts::{self, Contact};
use super::movement::{self, Going, March};
use super::orders::{self, Restriction, UNITS_OR_COMMANDS};
use super::pieces::{Arm, DISORDERED, ENGAGED, Unit};
use super::{MELEE, Tin, melee};
use crate::battle::kind;
use crate::engine::{Args, Cx, Offer, Outcome, Param, Refusal, Spec, Suggestion, Then, Verb, World};

pub const SECTION: &str = "Charges";

pub fn verbs() -> Vec<Verb<Tin>> {
    let charge_spec = Spec::new("charge", "Spends an order to move into contact")
        .section(SECTION)
        .key('h')
        .param(Param::piece("attackers", UNITS_OR_COMMANDS, "Who charges").list())
        .param(Param::piece("defender", kind::UNIT, "Who is charged"))
        .param(Param::key::<Going>("going", "The ground").per_row().advanced());
    let withdraw_spec = Spec::new("withdraw", "Takes an engaged unit out of its melee, in good order")
        .section(SECTION)
        .key('w')
        .param(Param::piece("unit", kind::UNIT, "Who withdraws"));
    vec![
        Verb::new(charge_spec, charge)
            .offered(|world| orders::offer(world, may_charge, "nobody is left to charge"))
            .suggesting(suggest_charge),
        melee::verb(),
        Verb::new(withdraw_spec, withdraw)
            .offered(|world| Offer::Timely.provided(!engaged_movers(world).picks.is_empty(), "nobody is engaged"))
            .suggesting(|world, _, _| engaged_movers(world)),
    ]
}

fn restriction(unit: &Unit) -> Restriction {
    if unit.has(&DISORDERED) { Some("is disordered, and may not charge") } else { March::default().restriction(unit) }
}

fn is_crew(unit: &Unit) -> bool {
    matches!(unit.arm, Arm::Mg | Arm::Gun)
}

fn may_charge(unit: &Unit) -> bool {
    !is_crew(unit) && !unit.has_moved() && restriction(unit).is_none()
}

fn charge(cx: &mut Cx<Tin>, args: &Args) -> Outcome {
    let defender = cx.get::<Unit>(args.id("defender")?)?;
    let (attackers, rows) = orders::addressed(cx, args, "attackers", SECTION, |unit, _| {
        let stays_behind = is_crew(unit) && !args.ids("attackers").contains(&unit.id);
        restriction(unit).or(stays_behind.then_some("charges only if it is named"))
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
            contacts::make_due(cx, &contact);
        }
        cx.turn_state_mut().own.push(contact);
        reaches.push(inches);
    }
    cx.fact("inches", reaches.into_iter().min().unwrap_or_default());
    Ok(Then::Done)
}

fn withdraw(cx: &mut Cx<Tin>, args: &Args) -> Outcome {
    let unit = cx.get::<Unit>(args.id("unit")?)?;
    cx.require_active(&unit)?;
    if !unit.has(&ENGAGED) {
        return Err(Refusal::under(SECTION, format!("{unit} is not engaged")).into());
    }
    if cx.turn_state().side != unit.side {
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
