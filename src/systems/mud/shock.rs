//! Shock, rallying, and losing one's bottle.

use itertools::Itertools;

use super::actors;
use super::markers::{LOST_BOTTLE, SHOCK};
use super::pieces::Group;
use super::tables::STAND_INS;
use super::{ACCOUNTS, Mud, big_men};
use crate::battle::{Ends, kind};
use crate::engine::{
    Arg, Authority, BLIND, Cx, DialogCx, Id, NotPlayed, Offer, Outcome, ParamName, Pick, Refusal, Spec, Suggestion,
    Then, Verb, World, args, limits,
};

/// Shock on a blind lies on the table, so a dummy may carry it too.
const SHOCKABLE: &[&str] = &["unit", BLIND];

args! {
    struct ShockArgs {
        group: Id = Arg::piece(SHOCKABLE, "Who takes it"),
        amount: u32 = Arg::word("How many points"),
    }
}

args! {
    struct RallyArgs {
        group: Id = Arg::piece(kind::UNIT, "Who is rallied"),
    }
}

pub fn verbs() -> [Verb<Mud>; 2] {
    let shock_spec =
        Spec::new("shock", "Records shock worked out from your book").section(ACCOUNTS).key('k').by(Authority::Owner);
    let rally_spec = Spec::new("rally", "Spends an initiative to take shock off a Group")
        .section(ACCOUNTS)
        .key('r')
        .by(Authority::Owner);
    [
        Verb::with_dialog(shock_spec, shock, suggest_shock).offered(|_| Offer::Timely),
        Verb::with_dialog(rally_spec, rally, |world, _, _| Suggestion::among(shocked(world))).offered(offer_rally),
    ]
}

pub fn set(cx: &mut Cx<Mud>, id: &Id, level: u32) -> Result<(), Refusal> {
    let group = cx.base_mut(id)?;
    let (was, level) = (group.amount(&SHOCK), level.min(limits::AMOUNT));
    group.unmark(&SHOCK);
    group.mark_for(&SHOCK, level, Ends::Never);
    let who = group.handle().clone();
    cx.instruct("", format_args!("{who} has {level} shock (was {was})."));
    Ok(())
}

fn shock(cx: &mut Cx<Mud>, args: &ShockArgs) -> Outcome {
    let group = cx.base(&args.group)?.clone();
    cx.require_active(&group)?;
    set(cx, &group.id, group.amount(&SHOCK).saturating_add(args.amount))?;
    cx.fact("shock", cx.base(&group.id)?.amount(&SHOCK));
    Ok(Then::Done)
}

fn rally(cx: &mut Cx<Mud>, args: &RallyArgs) -> Outcome {
    let group = cx.get::<Group>(&args.group)?;
    cx.require_active(&group)?;
    if !group.has(&SHOCK) {
        return Err(Refusal::under(ACCOUNTS, format!("{group} has no shock to rally off")).into());
    }
    big_men::spend(cx, &group)?;
    let left = group.amount(&SHOCK).saturating_sub(cx.tables().accounts.shock_per_rally);
    set(cx, &group.id, left)?;
    cx.fact("shock", left);
    Ok(Then::Done)
}

/// Keeps the marker on exactly those Groups whose shock is too much for their men.
/// A blind is left until it is revealed, since a marker on it would tell of its men.
pub fn review_bottle(cx: &mut Cx<Mud>) -> Result<(), NotPlayed> {
    let margin = cx.tables().stand_ins.bottle_margin;
    let groups = cx.touched().filter_map(|id| cx.find::<Group>(id));
    for group in groups.filter(|group| group.is_active() && group.alias().is_none()).collect_vec() {
        let shock = group.amount(&SHOCK);
        let has_lost_it = shock > 0 && shock >= group.strength.saturating_add(margin);
        if has_lost_it != group.has(&LOST_BOTTLE) {
            let to = cx.audience_of(&group.id);
            cx.with_audience(to, |cx| mark_bottle(cx, &group.id, has_lost_it))?;
        }
    }
    Ok(())
}

fn mark_bottle(cx: &mut Cx<Mud>, group: &Id, has_lost_it: bool) -> Result<(), Refusal> {
    if has_lost_it {
        cx.place("", group, &LOST_BOTTLE, 1)?;
    } else {
        cx.lift(group, &LOST_BOTTLE)?;
    }
    let margin = cx.tables().stand_ins.bottle_margin;
    cx.stand_in(
        format_args!("a Group has lost its bottle while its shock is {margin} or more above its men"),
        STAND_INS,
    );
    Ok(())
}

fn suggest_shock(world: &DialogCx<Mud>, _: &ShockArgs, param: ParamName) -> Suggestion {
    if param != ShockArgs::group {
        return Suggestion::default();
    }
    // Fire falls on the side that is not acting.
    let groups = actors::all(world).sorted_by_key(|group| group.side == world.turn_state().side);
    Suggestion::among(groups.map(actors::pick))
}

/// The Groups with shock, of the side whose Big Man is up.
fn shocked(world: &World<Mud>) -> Vec<Pick> {
    let side = big_men::up(world).and_then(|big_man| big_man.side.clone());
    let groups = world.all::<Group>().filter(|group| group.is_active() && group.has(&SHOCK));
    let ours = groups.filter(|group| side.is_none() || group.side == side);
    ours.map(|group| Pick::new(&group.id).label(format_args!("{} shock", group.amount(&SHOCK)))).collect()
}

fn offer_rally(world: &World<Mud>) -> Offer {
    if shocked(world).is_empty() {
        return Offer::Disabled("no Group has shock to rally off".to_owned());
    }
    Offer::timely_if(big_men::up(world).is_some_and(|big_man| big_man.initiative > 0))
}
