//! Victory points.

use itertools::Itertools;

use super::battles::Battle;
use super::data::{Alliance, Area, Feature};
use super::ground::area_pick;
use super::pieces::{Force, Player};
use super::rolls::Roller;
use super::secrets::announce;
use super::{Cx, Dialog, Theatre, Verb, offer_if, section};
use crate::battle::kind;
use crate::engine::{
    Arg, Audience, Authority, Die, Id, NotPlayed, Outcome, ParamName, Pick, Refusal, Spec, Story, Suggestion, Then,
    args, text,
};

args! {
    struct BonusArgs {
        player: Id = Arg::piece(kind::SIDE, "The player who rolls"),
    }
}

args! {
    struct HoldArgs {
        area: Id = Arg::word("A key area, fortress or capital"),
        side: Alliance = Arg::word("Who holds it"),
    }
}

args! {
    struct FinishArgs {
        winner: Option<Id> = Arg::key("A player, or draw; whoever has most points if left out").advanced(),
    }
}

pub fn verbs() -> [Verb; 3] {
    let bonus_spec =
        Spec::new("bonus", "Rolls for each bonus point, to earn another").section(section::POINTS).by(Authority::Owner);
    let hold_spec = Spec::new("hold", "Corrects who holds an area, with no points won or lost").story(Story::Untold);
    [
        Verb::with_dialog(bonus_spec, bonus, |world, _, _| Suggestion::among(rollers(world).map(Pick::new)))
            .offered(|world| offer_if(rollers(world).next().is_some(), "nobody has a bonus point to roll for")),
        Verb::with_dialog(hold_spec, hold, |world, _, param| {
            let areas = world.map().areas.iter().filter(|it| param == HoldArgs::area && it.can_change_hands());
            Suggestion::among(areas.map(area_pick))
        }),
        Verb::with_dialog(Spec::new("finish", "Ends the campaign").section(section::POINTS), finish, suggest_winner),
    ]
}

fn suggest_winner(world: &Dialog, _: &FinishArgs, _: ParamName) -> Suggestion {
    Suggestion::among(world.sides().map(Pick::new).chain([Pick::new("draw")]))
}

/// An area changes hands.
pub fn take(cx: &mut Cx, area: &Area, taker: &Force) -> Result<(), NotPlayed> {
    cx.campaign_mut().holders.insert(area.id.to_string(), taker.alliance);
    announce(cx, section::POINTS, format_args!("{taker} takes {area} for the {}.", taker.alliance.name()));
    if !area.is(Feature::Key) {
        return Ok(());
    }
    let rules = &cx.figures().points;
    let times = if area.is(Feature::Fortress) { rules.fortress_times } else { 1 };
    let points = rules.key_area * times.cast_signed();
    award_side(cx, taker.alliance, points, None)?;
    award_side(cx, taker.alliance.enemy(), -points, None)?;
    award_bonus(cx, &taker.player(), rules.taker_bonus * times, None)
}

pub fn award_victory(cx: &mut Cx, battle: &Battle, winner: Alliance, enemy_ui: u32) -> Result<(), NotPlayed> {
    let rules = &cx.figures().points;
    award_side(cx, winner, rules.battle, Some(&battle.id))?;
    let bonus = enemy_ui.saturating_add(rules.enemy_ui_for_a_bonus / 2) / rules.enemy_ui_for_a_bonus;
    award_bonus(cx, &battle.host(winner).player, bonus, Some(&battle.id))
}

/// Takes back all that a battle gave.
pub fn revoke(cx: &mut Cx, battle: &Id) -> Result<(), NotPlayed> {
    let given = std::mem::take(&mut cx.edit::<Battle>(battle)?.points);
    for (player, points) in given.into_iter().into_grouping_map().sum().into_iter().sorted() {
        cx.edit::<Player>(&player)?.bonus_rolls.retain(|source| source.as_ref() != Some(battle));
        award(cx, &player, -points, None, "")?;
    }
    Ok(())
}

fn award_side(cx: &mut Cx, alliance: Alliance, points: i32, battle: Option<&Id>) -> Result<(), NotPlayed> {
    let mut seats = cx.tables().armies.players.iter().filter(|seat| seat.alliance == alliance);
    seats.try_for_each(|seat| award(cx, &seat.id, points, battle, ""))
}

fn award_bonus(cx: &mut Cx, player: &Id, points: u32, battle: Option<&Id>) -> Result<(), NotPlayed> {
    let Some(seat) = cx.tables().armies.seat(player) else { return Ok(()) };
    if seat.rolls_for_bonus {
        cx.edit::<Player>(player)?.bonus_rolls.extend(std::iter::repeat_n(battle.cloned(), points as usize));
    }
    award(cx, player, points.cast_signed(), battle, " as a bonus")
}

fn award(cx: &mut Cx, id: &Id, points: i32, battle: Option<&Id>, how: &str) -> Result<(), NotPlayed> {
    if points == 0 {
        return Ok(());
    }
    let player = cx.edit::<Player>(id)?;
    player.vp = player.vp.saturating_add(points);
    let (vp, name) = (player.vp, player.title().to_owned());
    if let Some(battle) = battle.filter(|id| cx.find::<Battle>(id).is_some()) {
        cx.edit::<Battle>(battle)?.points.push((id.clone(), points));
    }
    announce(cx, section::POINTS, format_args!("{name} {points:+}{how}: {vp} points."));
    Ok(())
}

pub fn rollers<'w>(world: &'w Theatre) -> impl Iterator<Item = &'w Id> {
    world.all::<Player>().filter(|player| !player.bonus_rolls.is_empty()).map(|player| &player.id)
}

fn bonus(cx: &mut Cx, args: &BonusArgs) -> Outcome {
    let id = &args.player;
    if !rollers(cx).contains(id) {
        return Err(Refusal::under(section::POINTS, format!("{id} has no bonus point to roll for")).into());
    }
    let points = roll_bonus(cx, id, Roller::Line)?;
    cx.fact("points", points);
    Ok(Then::Done)
}

fn roll_bonus(cx: &mut Cx, id: &Id, roller: Roller) -> Result<u32, NotPlayed> {
    let mut earned = 0;
    for (count, battle) in std::mem::take(&mut cx.edit::<Player>(id)?.bonus_rolls).into_iter().dedup_with_count() {
        let dice = Die::D6.times(count as u32).at_least(cx.figures().points.bonus_needs);
        let purpose = battle.as_ref().map_or("for more points".to_owned(), |battle| format!("for more from {battle}"));
        let points = roller.one(cx, section::POINTS, &purpose, id, dice)?;
        award(cx, id, points.cast_signed(), battle.as_ref(), "")?;
        earned += points;
    }
    Ok(earned)
}

pub fn roll_outstanding(cx: &mut Cx) -> Result<(), NotPlayed> {
    for id in rollers(cx).cloned().collect_vec() {
        cx.with_audience(Audience::All, |cx| roll_bonus(cx, &id, Roller::Program))?;
    }
    Ok(())
}

fn hold(cx: &mut Cx, args: &HoldArgs) -> Outcome {
    let (area, side) = (cx.map().area(&args.area)?, args.side);
    if !area.can_change_hands() {
        return Err(Refusal::new(format!("{area} never changes hands")).into());
    }
    if let Some(garrison) = cx.garrison_of(&area.id).iter().find(|force| force.alliance != side) {
        return Err(Refusal::new(format!("{garrison} is within the walls of {area}")).into());
    }
    cx.campaign_mut().holders.insert(area.id.to_string(), side);
    cx.explain("", format_args!("{area} is now held by the {}.", side.name()));
    Ok(Then::Done)
}

fn finish(cx: &mut Cx, args: &FinishArgs) -> Outcome {
    match &args.winner {
        None => finish_on_points(cx)?,
        Some(named) if named.is("draw") => cx.finish(None, "so the players agreed"),
        Some(named) => {
            let unknown = || text::unknown("player", named.as_str(), cx.sides().map(Id::as_str).chain(["draw"]));
            let winner = cx.find::<Player>(named).ok_or_else(|| Refusal::new(unknown()))?;
            cx.finish(Some(winner.id.clone()), "so the players agreed");
        }
    }
    Ok(Then::Done)
}

pub fn finish_on_points(cx: &mut Cx) -> Result<(), NotPlayed> {
    roll_outstanding(cx)?;
    let leaders = cx.all::<Player>().max_set_by_key(|player| player.vp);
    let winner = leaders.into_iter().exactly_one().ok().map(|player| player.id.clone());
    let score = text::listed(cx.all::<Player>().map(|player| format!("{} {}", player.title(), player.vp)), "and");
    cx.finish(winner, format!("the points are {score}"));
    Ok(())
}
