//! What Galloper needs to play a side.

use itertools::Itertools;

use super::contacts::Contact;
use super::movement::{self, Going, March};
use super::pieces::{Arm, Command, Cover, DISORDERED, ENGAGED, ENTRENCHED, FIRED, Piece, Side, Unit};
use super::{ACTIONS, Tin, charges, entrenching, shooting, volley};
use crate::battle::{ATTACKER, Base, Battlefield, Due, TARGET, Tactics, Viewpoint, named, with_ranges};
use crate::engine::{
    Action, Attack, Condition, Id, Inches, Line, Manner, Orders, Proposal, Shelter, Situation, Timing, Troop,
    TroopKind, Variant, World, text,
};

/// A gun's range is told by the foot, and no table is longer than this.
const FEET: u32 = 12;

/// Foot dig in if they stand this near an objective.
const WORTH_DIGGING: f32 = 8.0;

/// More than a volley can kill, so that all targets share one trial.
const AMPLE_STRENGTH: u32 = 20;

impl Tactics for Tin {
    fn troops(view: &Viewpoint<Self>) -> Vec<Troop> {
        view.pieces().filter_map(|piece| troop(view, piece, Unit::of(piece)?)).collect()
    }

    fn condition(piece: &Piece) -> Condition {
        if piece.has(&DISORDERED) { Condition::Beaten } else { Condition::Steady }
    }

    fn is_rationed(_: &Viewpoint<Self>) -> bool {
        true
    }

    fn specimen(_: &World<Self>, piece: &Piece) -> Option<Piece> {
        let Some(unit) = Unit::of(piece) else { return Some(Side::default().into_piece()) };
        let mut base = Base { strength: unit.strength, full: unit.strength, ..Base::default() };
        [&ENTRENCHED].into_iter().filter(|marker| unit.has(marker)).for_each(|marker| base.mark(marker));
        Some(Unit { base, digging: 0, acquired: None, saddled_in: None, ..Unit::clone(unit) }.into_piece())
    }

    fn as_target(specimen: &mut Piece) {
        specimen.set_strength(AMPLE_STRENGTH);
    }

    fn shelter(specimen: &mut Piece, shelter: Shelter) {
        if let Some(unit) = Unit::of_mut(specimen) {
            unit.cover = shelter.into();
            unit.unmark(&ENTRENCHED);
        }
    }

    fn range_edges(world: &World<Self>, specimen: &Piece) -> Vec<Inches> {
        let table = &world.tables().shooting;
        match Unit::of(specimen).and_then(|unit| volley::reach(table, unit)) {
            Some(reach) => vec![reach],
            None => (1..=FEET).map(|feet| table.acquiring_step * feet).collect(),
        }
    }

    fn trial(_: &World<Self>, _: TroopKind, manner: Manner, range: Inches, _: &mut Vec<Piece>) -> Option<Line> {
        let between = |verb| Line::new(verb).word(ATTACKER).word(TARGET);
        Some(match manner {
            Manner::Fire | Manner::FireOnTheMove => between("fire").key("range", range),
            Manner::Melee => between("melee"),
            Manner::MeleeUnderFire => between("melee").key("defend", "shoot"),
        })
    }

    fn duties(field: &Battlefield<Self>) -> Vec<Proposal> {
        let view = &field.view;
        let due = |due: &Due| if due.verb == "melee" { melee(field, due) } else { view.own_due(due) };
        let mut duties = view.turn_state().due.iter().filter_map(due).collect_vec();
        // The last order may be better spent on a move.
        if orders_in_hand(view) > 1 {
            duties.extend(rallies(view));
        }
        duties
    }

    fn chores(field: &Battlefield<Self>) -> Vec<Proposal> {
        if orders_in_hand(&field.view) == 0 {
            return Vec::new();
        }
        rallies(&field.view).into_iter().chain(digging(field)).collect()
    }

    fn write(field: &Battlefield<Self>, action: &Action) -> Option<Proposal> {
        let view = &field.view;
        let line = match action {
            Action::Move { who, to, will_fire } => {
                let line = with_going(view, Line::new("move").word(named(who)).key("to", to), who, to);
                let backs = who.iter().map(|troop| troop.orders == Orders::Retire).collect_vec();
                with_flags(with_flags(line, "shooting", will_fire), "back", &backs)
            }
            Action::Charge { who, target } => {
                with_going(view, Line::new("charge").word(named(who)).word(&target.id), who, &target.id)
            }
            Action::Fire { who, target, ranges, .. } => {
                with_ranges(Line::new("fire").word(named(who)).word(&target.id), ranges)
            }
            Action::Fight { .. } | Action::Reveal(_) | Action::Order(_) => return None,
        };
        Some(Proposal::new([line]))
    }
}

/// The orders that the side may spend just now.
fn orders_in_hand(view: &Viewpoint<Tin>) -> u32 {
    let side = view.find::<Side>(view.side()).filter(|_| is_our_move(view));
    side.map_or(0, |side| side.orders)
}

fn is_our_move(view: &Viewpoint<Tin>) -> bool {
    view.in_phase(ACTIONS) && view.turn_state().side.as_ref() == Some(view.side())
}

fn troop(view: &Viewpoint<Tin>, piece: &Piece, unit: &Unit) -> Option<Troop> {
    let kind = match unit.acts_as() {
        Arm::Infantry => TroopKind::Foot,
        Arm::Cavalry => TroopKind::Horse,
        Arm::Mg => TroopKind::Support,
        Arm::Gun => TroopKind::Gun,
    };
    let troop = view.troop(piece, kind)?;
    let (acts, moves) = (troop.is_ours && is_our_move(view), &view.tables().troops.moves);
    let inches = |going, fighting| f32::from(March { going, fighting, ..March::default() }.allowance(moves, unit));
    let (open, slow) = (inches(Going::Open, false), inches(Going::Village, false));
    let is_fit = !unit.has(&DISORDERED) && !unit.has(&ENGAGED);
    let has_hq = unit.parent.as_ref().and_then(|id| view.find::<Command>(id)).is_some_and(|it| !it.lacks_hq);
    Some(Troop {
        group: if has_hq { troop.group.clone() } else { unit.id.clone() },
        has_moved: unit.has_moved(),
        has_fired: unit.has(&FIRED),
        shelter: match unit.cover {
            _ if unit.has(&ENTRENCHED) => Shelter::Hard,
            Cover::Open => Shelter::Open,
            Cover::Covered => Shelter::Soft,
            Cover::Fortified => Shelter::Hard,
        },
        pace: [open, slow, slow],
        firing_pace: (kind == TroopKind::Foot).then(|| inches(Going::Open, true) / open.max(1.0)),
        orders: if unit.has(&DISORDERED) { Orders::Retire } else { Orders::Free },
        movement: Timing::now_if(acts && movement::may_move(unit) && orders_in_hand(view) > 0),
        fire: Timing::now_if(acts && shooting::may_shoot(unit)),
        is_armed: is_fit && kind != TroopKind::Horse,
        can_charge: is_fit && !charges::is_crew(unit) && !(acts && unit.has(&FIRED)),
        charging_pace: if kind == TroopKind::Foot { inches(Going::Open, true) / open.max(1.0) } else { 1.0 },
        ..troop
    })
}

fn with_flags(line: Line, key: &str, flags: &[bool]) -> Line {
    if flags.contains(&true) {
        line.key(key, flags.iter().map(|flag| if *flag { "yes" } else { "no" }).join(","))
    } else {
        line
    }
}

fn with_going(view: &Viewpoint<Tin>, line: Line, who: &[&Troop], to: &Id) -> Line {
    let going = |troop: &&Troop| {
        let footing = view.piece(&troop.id).and_then(|it| view.footing_to(it, to, f64::from(troop.pace[0]).into()));
        Going::from(footing.unwrap_or_default())
    };
    let goings = who.iter().map(going).collect_vec();
    if goings.iter().all(|going| *going == Going::Open) { line } else { line.key("going", goings.iter().join(",")) }
}

/// The line is the defender's while he may choose to shoot. He does if the odds are better so.
fn melee(field: &Battlefield<Tin>, due: &Due) -> Option<Proposal> {
    let view = &field.view;
    let (attacker, defender) = due.pieces.iter().filter_map(|id| field.troop(id)).collect_tuple()?;
    let is_first = |contact: &Contact| contact.joins(&attacker.id, &defender.id) && !contact.engaged;
    let may_shoot = view.turn_state().own.iter().any(is_first) && shooting::may_shoot(&*view.find(&defender.id)?);
    let (line, (one, other)) = (due.line(), (&attacker.id, &defender.id));
    if !may_shoot {
        return Some(Proposal::new([line]).because(format_args!("{one} and {other} fight: they are in contact.")));
    }
    let margin = |manner| {
        let odds = field.odds(Attack::new(attacker, defender, manner));
        odds.map(|odds| odds.suffered.lost + odds.suffered.beaten - odds.inflicted.lost - odds.inflicted.beaten)
    };
    let (line, choice) = match margin(Manner::MeleeUnderFire) > margin(Manner::Melee) {
        true => (line.key("defend", "shoot"), "shoots at it as it comes: that is better than the bayonet"),
        false => (line, "stands and fights: that is better than shooting"),
    };
    defender.is_ours.then(|| Proposal::new([line]).because(format_args!("{one} has charged, and {other} {choice}.")))
}

/// One try for each command in a move.
fn rallies(view: &Viewpoint<Tin>) -> Vec<Proposal> {
    let beaten = view.movers().filter(|unit| unit.has(&DISORDERED) && !view.seating.has_named("rally", &unit.id));
    let commands = beaten.chunk_by(|unit| unit.parent.clone());
    let rally = |(_, units): (_, itertools::Group<_, _, _>)| {
        let ids = units.map(|unit: &std::rc::Rc<Unit>| &unit.id).collect_vec();
        let reason = format!("An order goes to rally {}: disordered troops cannot fight.", text::listed(&ids, "and"));
        Proposal::new([Line::new("rally").word(ids.iter().join(","))]).because(reason)
    };
    commands.into_iter().map(rally).collect()
}

fn digging(field: &Battlefield<Tin>) -> Option<Proposal> {
    let (view, outlook) = (&field.view, &field.outlook);
    let clear_of = f32::from(view.tables().actions.digging_clear_of);
    let is_watched = |troop: &Troop| {
        field.theirs().any(|enemy| enemy.at.distance(troop.at) <= clear_of && outlook.survey.sees(enemy.at, troop.at))
    };
    let guards = |troop: &Troop| {
        let mut held = outlook.objectives.iter().filter(|stake| stake.holder.as_ref() == Some(view.side()));
        held.any(|stake| stake.place.area().distance(troop.at) <= WORTH_DIGGING)
    };
    let can_start = |unit: &Unit| entrenching::may_dig(unit) && unit.digging == 0 && unit.cover != Cover::Fortified;
    let diggers = field.ours().filter(|troop| !troop.has_moved && troop.condition == Condition::Steady);
    let diggers = diggers.filter(|troop| view.find::<Unit>(&troop.id).is_some_and(|unit| can_start(&unit)));
    let mut diggers = diggers.filter(|troop| guards(troop) && !is_watched(troop)).collect_vec();
    let group = diggers.first()?.group.clone();
    diggers.retain(|troop| troop.group == group);
    let who = text::listed(diggers.iter().map(|troop| &troop.id), "and");
    let reason = format!("An order goes to {who} to dig in: no enemy is near yet.");
    Some(Proposal::new([Line::new("entrench").word(named(&diggers))]).because(reason))
}
