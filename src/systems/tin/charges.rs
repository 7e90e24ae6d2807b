//! Charges: moving into contact, and getting out of it.

use super::contacts::{self, Contact};
use super::movement::{self, Going, March};
use super::orders::{self, Restriction, UNITS_OR_COMMANDS};
use super::pieces::{Arm, CHARGED, DISORDERED, ENGAGED, FIRED, Unit};
use super::{ACTIONS, MELEE, Tin, melee};
use crate::battle::kind;
use crate::engine::{
    Arg, Authority, Cx, DialogCx, Id, Offer, Outcome, ParamName, PerRow, Refusal, Spec, Suggestion, Then, Verb, World,
    args, text,
};

pub const SECTION: &str = "Charges";

args! {
    struct ChargeArgs {
        attackers: Vec<Id> = Arg::piece(UNITS_OR_COMMANDS, "Who charges"),
        defender: Id = Arg::piece(kind::UNIT, "Who is charged"),
        going: PerRow<Going> = Arg::key("The ground").optional().advanced(),
    }
}

args! {
    struct WithdrawArgs {
        unit: Id = Arg::piece(kind::UNIT, "Who withdraws"),
    }
}

pub fn verbs() -> Vec<Verb<Tin>> {
    let spec = |name, key, help| Spec::new(name, help).section(SECTION).key(key).by(Authority::OwnerInGo);
    let charge_spec = spec("charge", 'h', "Spends an order to move into contact");
    let withdraw_spec = spec("withdraw", 'w', "Takes an engaged unit out of its melee, in good order");
    vec![
        Verb::with_dialog(charge_spec, charge, suggest_charge)
            .offered(|world| orders::offer(world, may_charge, "nobody is left to charge")),
        melee::verb(),
        Verb::with_dialog(withdraw_spec, withdraw, |dialog, _, _| engaged_movers(dialog))
            .offered(|world| Offer::Timely.provided(!engaged_movers(world).picks.is_empty(), "nobody is engaged")),
    ]
}

fn restriction(unit: &Unit) -> Restriction {
    match unit {
        _ if unit.has(&DISORDERED) => Some("is disordered, and may not charge"),
        _ if unit.has(&FIRED) => Some("has shot: a unit shoots or charges in a move, not both"),
        _ => March::default().restriction(unit),
    }
}

pub fn is_crew(unit: &Unit) -> bool {
    matches!(unit.arm, Arm::Mg | Arm::Gun)
}

fn may_charge(unit: &Unit) -> bool {
    !is_crew(unit) && !unit.has_moved() && restriction(unit).is_none()
}

fn charge(cx: &mut Cx<Tin>, args: &ChargeArgs) -> Outcome {
    let defender = cx.get::<Unit>(&args.defender)?;
    let (attackers, rows) = orders::addressed(cx, &args.attackers, SECTION, |unit, _| {
        let stays_behind = is_crew(unit) && !args.attackers.contains(&unit.id);
        restriction(unit).or(stays_behind.then_some("charges only if it is named"))
    })?;
    orders::pay_for(cx, &attackers)?;
    let mut reaches = Vec::new();
    for (attacker, row) in attackers.iter().zip(rows) {
        cx.require_enemies(attacker, &defender)?;
        let going = args.going.row(row).copied().unwrap_or_default();
        let march = March { going, fighting: true, ..March::default() };
        let inches = march.allowance(&cx.tables().troops.moves, attacker);
        cx.instruct(SECTION, format_args!("Move {attacker} up to {inches} inches, into contact with {defender}."));
        movement::make_move(cx, attacker, march)?;
        cx.close_with(&attacker.id, &defender.id)?;
        cx.base_mut(&attacker.id)?.mark(&CHARGED);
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

fn withdraw(cx: &mut Cx<Tin>, args: &WithdrawArgs) -> Outcome {
    let unit = cx.get::<Unit>(&args.unit)?;
    cx.require_active(&unit)?;
    if !unit.has(&ENGAGED) {
        return Err(Refusal::under(SECTION, format!("{unit} is not engaged")).into());
    }
    if cx.turn_state().side != unit.side {
        cx.warn(SECTION, format_args!("Out of sequence: this is not {whose} move.", whose = text::possessive(&unit)));
    } else if !cx.in_phase(ACTIONS) && !contacts::is_due_to_fight(cx, &unit.id) {
        cx.warn(
            SECTION,
            format_args!("Out of sequence: {unit} withdraws in the {ACTIONS} phase, or instead of fighting."),
        );
    }
    let march = March { back: true, ..March::default() };
    let inches = march.allowance(&cx.tables().troops.moves, &unit);
    cx.instruct(SECTION, format_args!("{unit} withdraws in good order: move it back up to {inches} inches."));
    movement::make_move(cx, &unit, march)?;
    cx.fall_back(&unit.id, inches)?;
    cx.base_mut(&unit.id)?.unmark(&ENGAGED);
    cx.fact("inches", inches);
    Ok(Then::Done)
}

fn engaged_movers(world: &World<Tin>) -> Suggestion {
    Suggestion::of_pieces(world.movers().filter(|unit| unit.has(&ENGAGED)).map(|unit| &unit.base))
}

fn suggest_charge(dialog: &DialogCx<Tin>, args: &ChargeArgs, param: ParamName) -> Suggestion {
    match (param, dialog.first_unit(&args.attackers)) {
        (ChargeArgs::attackers, _) => {
            let ready = || dialog.movers().filter(|unit| may_charge(unit)).map(|unit| &unit.base);
            Suggestion::of_pieces(ready()).ticking(ready().min_by_key(|unit| dialog.gap_to_the_enemy(&unit.id)))
        }
        (ChargeArgs::defender, Some(unit)) => {
            dialog.nearest_to(&unit.id, Suggestion::of_pieces(dialog.enemies_of(&unit).map(|enemy| &enemy.base)))
        }
        (ChargeArgs::going, Some(unit)) => movement::suggest_going(dialog, &unit, Some(&args.defender)),
        _ => Suggestion::default(),
    }
}
