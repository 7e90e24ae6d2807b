//! The lines that carry out what the opponent has chosen.

use super::{Battlefield, Viewpoint};
use crate::battle::{named, with_ranges};
use crate::engine::{Action, Footing, Line, Orders, Proposal, Troop, TroopKind};
use crate::systems::totw::prelude::*;
use crate::systems::totw::{command, fire};

pub fn write(field: &Battlefield, action: &Action) -> Option<Proposal> {
    let view = &field.view;
    Some(match action {
        Action::Move { who, to, .. } => Proposal::new(moves(view, who, to)),
        Action::Charge { who, target } => Proposal::new(moves(view, who, &target.handle)),
        Action::Fight { who, target } => Proposal::new([Line::new("melee").word(named(who)).word(&target.handle)]),
        Action::Fire { who, target, ranges, will_move } => {
            Proposal::new([attack(view, who, target, ranges, *will_move)?])
        }
        Action::Reveal(troop) => Proposal::new([Line::new("reveal").word(view.piece(&troop.group)?.handle())]),
        Action::Order(wanted) => return order(view, wanted).or_else(|| initiative(view, wanted)),
    })
}

/// Those who meet the same going share a line.
fn moves(view: &Viewpoint, who: &[&Troop], to: &Id) -> Vec<Line> {
    let escort = who.iter().find(|it| view.find::<Unit>(&it.id).is_some_and(|unit| unit.arm == Arm::Infantry));
    let mut lines = Vec::<Line>::new();
    for troop in who {
        let Some(piece) = view.piece(&troop.id) else { continue };
        let line = match piece.blind() {
            Some(blind) => spend_impetus(view, piece, blind.impetus, to),
            None => march(view, piece, troop, to, escort.filter(|_| troop.needs_escort).map(|it| &it.id)),
        };
        match lines.iter_mut().find(|earlier| earlier.keys == line.keys) {
            Some(earlier) => earlier.words.iter_mut().for_each(|word| *word = format!("{word},{}", troop.handle)),
            None => lines.push(line.word(&troop.handle)),
        }
    }
    lines
}

fn march(view: &Viewpoint, piece: &Piece, troop: &Troop, to: &Id, escort: Option<&Id>) -> Line {
    let going = Going::from(view.footing_to(piece, to, f64::from(troop.pace[0]).into()).unwrap_or_default());
    let is_on_a_road = || {
        let way = view.way_to(piece, to).ok().flatten();
        way.is_some_and(|way| view.terrain().keeps_to_a_road(&way, troop.pace[0]))
    };
    let going = if troop.kind == TroopKind::Vehicle && is_on_a_road() { Going::Road } else { going };
    let keys = [
        (going != Going::Open).then(|| ("going", going.to_string())),
        escort.map(|escort| ("with", escort.to_string())),
        (troop.orders == Orders::Retire).then(|| ("back", "yes".to_owned())),
    ];
    keys.into_iter().flatten().fold(Line::new("move").key("to", to), |line, (key, value)| line.key(key, value))
}

/// Points are spent in the open for as long as the way is clear.
fn spend_impetus(view: &Viewpoint, piece: &Piece, points: u32, to: &Id) -> Line {
    let stride = view.tables().movement.blinds.open;
    let is_clear = |points: &u32| view.footing_to(piece, to, stride * *points).is_none_or(|it| it == Footing::Open);
    let open = (1..=points).take_while(is_clear).count() as u32;
    let spent = [("open", open), ("bad", points - open)].into_iter().filter(|(_, points)| *points > 0);
    spent.fold(Line::new("move").key("to", to), |line, (key, points)| line.key(key, points))
}

fn attack(view: &Viewpoint, who: &[&Troop], target: &Troop, ranges: &[f32], will_move: bool) -> Option<Line> {
    let (first, at) = (who.first()?, |verb| Line::new(verb).word(named(who)).word(&target.handle));
    Some(match first.kind {
        TroopKind::Battery if first.laid_on.contains(&target.id) => with_ranges(at("barrage"), ranges),
        TroopKind::Battery => at("call"),
        TroopKind::Aircraft => at(if view.find::<Unit>(&first.id)?.bombs > 0 { "bomb" } else { "strafe" }),
        _ if fire::may_interdict(view, &*view.find::<Unit>(&first.id)?) => with_ranges(at("interdict"), ranges),
        _ if will_move => with_ranges(at("fire"), ranges).key("moving", "yes"),
        _ => with_ranges(at("fire"), ranges),
    })
}

/// The orders that would serve, best first.
fn serving(must_attack: bool) -> &'static [Order] {
    if must_attack { &[Order::Attack, Order::Engage] } else { &[Order::Engage, Order::Attack] }
}

/// Some order must be given once the die is rolled. If none that is wanted is on offer, it goes where it does no harm.
fn order(view: &Viewpoint, wanted: &[(&Id, bool)]) -> Option<Proposal> {
    let side = view.find::<Side>(view.side())?;
    if !command::is_time_for_orders(view, &side.id) || command::attempts_left(view, &side) == 0 {
        return None;
    }
    let wish = |id: &Id, order: Order| vec![id.to_string(), order.to_string()];
    let ours = commands(view).filter(|command| command.is_of(&side.id)).collect_vec();
    let is_new = |id: &Id, order: Order| ours.iter().any(|it| it.id == *id && it.order != order);
    let changes = (0..2).flat_map(|choice| wanted.iter().map(move |(id, attack)| (*id, serving(*attack)[choice])));
    let changes = changes.filter(|(id, order)| is_new(id, *order)).map(|(id, order)| wish(id, order));
    let blanks = view.all::<Blank>().filter(|blank| blank.is_of(&side.id) && blank.is_active());
    let wasted = blanks.flat_map(|blank| Order::ALL.iter().map(|order| wish(&blank.id, *order)));
    // A new order to hold has no place, so it is repeated only where there is none to lose.
    let repeated = ours.iter().filter(|it| it.order != Order::Hold || it.place.is_empty());
    let repeated = repeated.map(|command| wish(&command.id, command.order));
    let weakest = ours.iter().sorted_by_key(|it| it.units(view).map(|unit| unit.strength).sum::<u32>());
    let least_harm = [Order::Engage, Order::Attack, Order::Hold, Order::Consolidate];
    let least_harm = weakest.flat_map(|command| least_harm.map(|order| wish(&command.id, order)));
    let wishes = changes.chain(wasted).chain(repeated).chain(least_harm).collect();
    let reason = format!("{}: the commander-in-chief tries to change an order.", side.title());
    Some(Proposal { wishes, ..Proposal::new([Line::new("order").word(&side.id)]).because(reason) })
}

fn initiative(view: &Viewpoint, wanted: &[(&Id, bool)]) -> Option<Proposal> {
    wanted.iter().find_map(|(id, must_attack)| {
        let command = view.find::<Command>(id)?;
        let is_time = view.is_acting(&command) && is_time_for(view, &[Phase::Command]);
        let is_led = command.class.is_some() && command.living_officer(view).is_some();
        let order = serving(*must_attack && !command.is_train())[0];
        let may_try = is_time && is_led && !command.has(&marker::TRIED_INITIATIVE) && order != command.order;
        may_try.then(|| {
            let reason = format!("The officer of {id} tries his initiative: his order holds him back.");
            Proposal::new([Line::new("initiative").word(id).word("advance").key("order", order)]).because(reason)
        })
    })
}
