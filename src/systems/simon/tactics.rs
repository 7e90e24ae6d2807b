//! What Galloper needs to play a side.

use itertools::Itertools;

use super::pieces::{Arm, CASUALTY, Cover, Piece, Side, Unit};
use super::sequence::Phase;
use super::{RuleSet, Simon, fire, movement};
use crate::battle::{ATTACKER, Base, Battlefield, TARGET, Tactics, Viewpoint, named};
use crate::engine::{
    Action, Condition, Inches, Line, Manner, Proposal, Shelter, Timing, Troop, TroopKind, Variant, World, text,
};

const REACTIONS: [Phase; 2] = [Phase::Reaction, Phase::CounterReaction];

impl Tactics for Simon {
    fn troops(view: &Viewpoint<Self>) -> Vec<Troop> {
        view.pieces().filter_map(|piece| troop(view, piece, Unit::of(piece)?)).collect()
    }

    /// A second marker shows a failed morale test, and one a hit or a lost assault.
    fn condition(piece: &Piece) -> Condition {
        match piece.amount(&CASUALTY) {
            0 => Condition::Steady,
            1 => Condition::Hindered,
            _ => Condition::Shaken,
        }
    }

    fn is_rationed(view: &Viewpoint<Self>) -> bool {
        view.is_now(&REACTIONS)
    }

    fn specimen(_: &World<Self>, piece: &Piece) -> Option<Piece> {
        let base = Base { strength: piece.strength, full: piece.strength, ..Base::default() };
        match piece {
            Piece::Side(side) => Some(Side { morale: side.morale, ..Side::default() }.into_piece()),
            Piece::Unit(unit) => {
                let cover = if unit.is_in_cover() { Cover::Covered } else { Cover::Open };
                Some(Unit { base, cover, town: None, has_assaulted: false, ..Unit::clone(unit) }.into_piece())
            }
            _ => None,
        }
    }

    fn shelter(specimen: &mut Piece, shelter: Shelter) {
        Unit::of_mut(specimen).into_iter().for_each(|unit| unit.cover = shelter.into());
    }

    fn range_edges(world: &World<Self>, specimen: &Piece) -> Vec<Inches> {
        Unit::of(specimen).map(|unit| world.tables().stand_ins.ranges.of(unit.arm)).into_iter().collect()
    }

    fn trial(_: &World<Self>, _: TroopKind, manner: Manner, _: Inches, _: &mut Vec<Piece>) -> Option<Line> {
        let verb = match manner {
            Manner::Fire | Manner::FireOnTheMove => "fire",
            Manner::Melee => "assault",
            Manner::MeleeUnderFire => return None,
        };
        Some(Line::new(verb).word(ATTACKER).word(TARGET))
    }

    fn duties(field: &Battlefield<Self>) -> Vec<Proposal> {
        let view = &field.view;
        let damaged = view.due_for("damage").filter(|id| field.troop(id).is_some_and(|it| it.is_ours)).collect_vec();
        let damage = (!damaged.is_empty()).then(|| {
            let reason = format!("{} must roll for additional damage.", text::listed(&damaged, "and"));
            Proposal::new([Line::new("damage").word(damaged.iter().join(","))]).because(reason)
        });
        let dues = view.turn_state().due.iter().filter_map(|due| view.own_due(due));
        damage.into_iter().chain(dues).chain(field_orders(view)).collect()
    }

    fn write(field: &Battlefield<Self>, action: &Action) -> Option<Proposal> {
        let view = &field.view;
        let reacts = view.is_now(&REACTIONS);
        let react = |who: &[&Troop], action| Some(Line::new("react").word(&who.first()?.id).word(action));
        let line = match action {
            Action::Move { who, to, .. } if reacts => react(who, "move")?.key("to", to),
            Action::Move { who, to, .. } => Line::new("move").word(named(who)).key("to", to),
            Action::Charge { who, target } if reacts => react(who, "move")?.key("to", &target.id),
            Action::Charge { who, target } => Line::new("move").word(named(who)).key("to", &target.id),
            Action::Fire { who, target, .. } if reacts => react(who, "fire")?.word(&target.id),
            Action::Fire { who, target, .. } => {
                let line = Line::new("fire").word(named(who)).word(&target.id);
                if can_coordinate(view, who) { line.key("coordinated", "yes") } else { line }
            }
            Action::Fight { who, target } => Line::new("assault").word(&who.first()?.id).word(&target.id),
            Action::Reveal(_) | Action::Order(_) => return None,
        };
        Some(Proposal::new([line]))
    }
}

fn own_side(view: &Viewpoint<Simon>) -> std::rc::Rc<Side> {
    view.find(view.side()).unwrap_or_default()
}

fn troop(view: &Viewpoint<Simon>, piece: &Piece, unit: &Unit) -> Option<Troop> {
    let kind = match unit.arm {
        Arm::Infantry => TroopKind::Foot,
        Arm::Tank => TroopKind::Vehicle,
        Arm::AntiTank => TroopKind::Support,
    };
    let troop = view.troop(piece, kind)?;
    let acts = troop.is_ours && view.acting_side() == Some(view.side());
    let reacts = acts && view.is_now(&REACTIONS) && own_side(view).reaction > 0;
    let moves = acts && view.is_now(&[Phase::Move, Phase::Vehicles]) && movement::may_move(view, unit);
    let fires = acts && view.is_now(&[Phase::Fire, Phase::ReturnFire]) && fire::may_fire(view, unit);
    Some(Troop {
        pace: [view.tables().article.move_inches.into(); 3],
        movement: Timing::now_if(moves || reacts),
        fire: Timing::now_if(fires || reacts),
        shelter: if unit.is_in_cover() { Shelter::Soft } else { Shelter::Open },
        is_armed: true,
        can_charge: unit.arm != Arm::AntiTank,
        may_fight: troop.is_ours && view.is_now(&[Phase::Assault]) && !unit.has_assaulted,
        ..troop
    })
}

/// An officer is taken to be wherever he is wanted.
fn can_coordinate(view: &Viewpoint<Simon>, who: &[&Troop]) -> bool {
    let reach = 2.0 * f32::from(view.tables().article.r1.officer_within);
    let has_officer = view.all::<super::pieces::Leader>().any(|it| it.is_of(view.side()) && it.is_active());
    let has_means = view.plays(RuleSet::R1) && own_side(view).coordination > 0 && has_officer;
    has_means && matches!(who, [one, other] if one.at.distance(other.at) <= reach)
}

/// Reserves come first, then the company that is nearest to being lost.
fn field_orders(view: &Viewpoint<Simon>) -> Vec<Proposal> {
    let units = || view.all::<Unit>().filter(|unit| unit.is_active() && unit.is_of(view.side()));
    let order = |verb, unit: &Unit, reason: String| Proposal::new([Line::new(verb).word(&unit.id)]).because(reason);
    let reserves = units().filter(|unit| unit.reserve);
    let reserves = reserves.map(|unit| order("reserve", unit, format!("{unit} comes on from the reserve.")));
    if view.acting_side() != Some(view.side()) {
        return Vec::new();
    }
    if view.plays(RuleSet::R2) {
        return reserves.filter(|_| view.is_now(&[Phase::Move])).collect();
    }
    if own_side(view).field_orders == 0 {
        return Vec::new();
    }
    let damaged = units().filter(|unit| unit.strength < unit.full).sorted_by_key(|unit| unit.strength);
    let repairs = damaged.map(|unit| order("repair", unit, format!("A field order repairs {unit}, the weakest.")));
    let marked = units().filter(|unit| unit.has(&CASUALTY));
    let steadying = marked.map(|unit| order("steady", unit, format!("A field order steadies {unit}.")));
    let has_room = own_side(view).coordination < view.tables().article.r1.coordination_most;
    let points = Proposal::new([Line::new("coordinate").word(view.side())])
        .because("A field order buys coordination points: nothing needs mending.");
    reserves.chain(repairs).chain(steadying).chain(has_room.then_some(points)).collect()
}
