//! Whether a battered side stays for another bound.

use super::casualties::{self, PASSED, PASSED_HELP};
use super::pieces::{Side, Unit};
use super::{STAND_INS, Simon};
use crate::battle::{Due, Lasts, kind};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, DiceRow, Id, Losses, Offer, Outcome, ParamName, Roll, Spec, Suggestion, Then, Verb,
    World, args, text,
};

const SECTION: &str = "Battle";

args! {
    struct StandArgs {
        side: Id = Arg::piece(kind::SIDE, "Who tests"),
    }
}

pub fn verbs() -> Vec<Verb<Simon>> {
    let spec = Spec::new("stand", "Dices whether a battered side stays for another bound")
        .section(SECTION)
        .by(Authority::OwnerInGo)
        .count(PASSED, PASSED_HELP);
    vec![
        Verb::with_dialog(spec, stand, suggest)
            .offered(|world| Offer::Timely.provided(world.due_for("stand").next().is_some(), "no side has to test")),
    ]
}

/// How many companies a side has lost, and how many it had.
fn losses(world: &World<Simon>, side: &Id) -> (usize, usize) {
    let units = || world.all::<Unit>().filter(|unit| unit.is_of(side));
    (units().filter(|unit| unit.is_lost()).count(), units().count())
}

/// A side's losses against the point from which it must test.
pub fn against_testing(world: &World<Simon>, side: &Id) -> Losses {
    let ((lost, had), one_in) = (losses(world, side), world.tables().stand_ins.battered_at_one_in.max(1));
    let break_point = (had as u64).div_ceil(one_in.into());
    Losses { side: side.clone(), lost: lost as u64, break_point, counted_in: "companies", has_blinds: false }
}

/// After any line that may have destroyed a company: a side with none left has lost, and a battered one must test.
pub fn review_losses(cx: &mut Cx<Simon>) {
    let destroyed_any = cx.touched().any(|id| cx.piece(id).is_some_and(|piece| !piece.is_active()));
    if !destroyed_any {
        return;
    }
    let is_wiped_out = |side: &Id| matches!(losses(cx, side), (lost @ 1.., had) if lost == had);
    let (beaten, left): (Vec<Id>, Vec<Id>) = cx.sides().cloned().partition(is_wiped_out);
    if !beaten.is_empty() && cx.turn_state().over.is_none() {
        let beaten = text::listed(beaten.iter().map(|side| cx.title_of(side)), "and");
        end_battle(cx, left.first().cloned(), format!("{beaten} lost every company"));
    }
    fall_due(cx);
}

/// Each battered side tests once in a bound.
pub fn fall_due(cx: &mut Cx<Simon>) {
    if cx.turn_state().over.is_some() {
        return;
    }
    let one_in = cx.tables().stand_ins.battered_at_one_in as usize;
    for side in cx.all::<Side>().cloned().collect::<Vec<_>>() {
        let (lost, had) = losses(cx, &side.id);
        if lost > 0 && lost.saturating_mul(one_in) >= had && side.stood_in != Some(cx.turn_state().turn) {
            let why = format!("{lost} of {had} companies lost: {} (stand-in)", casualties::morale_die(&side));
            cx.make_due(Due::new("stand", [&side.id], why).lasting(Lasts::UntilDone));
        }
    }
}

fn stand(cx: &mut Cx<Simon>, args: &StandArgs) -> Outcome {
    let (side, one_in) = (cx.get::<Side>(&args.side)?, cx.tables().stand_ins.battered_at_one_in);
    if !cx.done("stand", Some(&side.id)) {
        cx.warn(SECTION, format_args!("Out of sequence: {side} has no test due."));
    }
    cx.stand_in(format_args!("a side that has lost 1 company in {one_in} tests its morale once a bound"), STAND_INS);
    let row = DiceRow::new(&side.id, casualties::morale_die(&side));
    let stays = !cx.roll(&Roll::new(SECTION, "to stay").row(row).counted_as(PASSED))?.contains(&0);
    cx.edit::<Side>(&side.id)?.stood_in = Some(cx.turn_state().turn);
    if stays {
        cx.explain(SECTION, format_args!("{side} stays for another bound."));
    } else if cx.turn_state().over.is_none() {
        end_battle(cx, cx.enemy_of(&side.id).cloned(), format!("{} left the field", side.title()));
    }
    cx.fact("stays", stays);
    Ok(Then::Done)
}

fn end_battle(cx: &mut Cx<Simon>, winner: Option<Id>, why: String) {
    cx.turn_state_mut().due.clear();
    cx.finish(winner, why);
}

fn suggest(dialog: &DialogCx<Simon>, _: &StandArgs, _: ParamName) -> Suggestion {
    Suggestion::of_pieces(dialog.due_for("stand").filter_map(|id| dialog.base(id).ok()))
}
