//! Dealing on and carrying out standing orders, until somebody must decide.
//!
//! Whoever gives the line need know no secret, so nothing here may refuse it because of one.

use std::rc::Rc;

use itertools::Itertools;

use super::battles::{Battle, Stage};
use super::data::{Area, Event, LinkFeature};
use super::pieces::Force;
use super::secrets::{confide, staff};

use super::{Cx, Theatre, Verb, battles, events, hands, march, obstacles, routes, section};
use crate::battle::{Advance, END};
use crate::engine::{Id, NotPlayed, Outcome, Refusal, Spec, Story, Then, limits};

/// Something that standing orders do not settle.
pub enum Matter {
    /// It is the card of a force that has none.
    Card(Rc<Force>),
    /// The same force has a retreat, a pursuit or the like to make.
    OwedMove(Rc<Force>),
    Challenge(Rc<Battle>),
    River(Rc<Battle>),
    /// A battle of this card has to be fought on the table.
    Fight(Rc<Battle>),
}

impl Matter {
    /// The player who must decide it.
    pub fn player(&self, world: &Theatre) -> Option<Id> {
        match self {
            Self::Card(force) | Self::OwedMove(force) => Some(force.player()),
            Self::Challenge(battle) => Some(battles::defenders(world, battle).first()?.player()),
            Self::River(battle) => Some(battles::forces_of(world, &battle.attacker).first()?.player()),
            Self::Fight(_) => None,
        }
    }

    fn sentence(&self, world: &Theatre) -> String {
        let who = self.player(world).map_or("The umpire".to_owned(), |player| world.title_of(&player));
        match self {
            Self::Card(force) => format!("{who} must move {force}, or leave him orders."),
            Self::OwedMove(force) => format!("{who} must say where {force} goes."),
            Self::Challenge(battle) => {
                format!("{who} must stand or withdraw at {}.", world.map().name_of(battle.area()))
            }
            Self::River(battle) => {
                format!("{who} must cross the river at {}, or call off the attack.", world.map().name_of(battle.area()))
            }
            Self::Fight(battle) => format!("The {} must be fought. `next` deals on without it.", battle.title()),
        }
    }
}

pub fn verb() -> Verb {
    let spec =
        Spec::new("proceed", "Deals on and carries out standing orders, until somebody must decide or the turn ends")
            .section(section::TURN)
            .key('P')
            .rolling_itself()
            .story(Story::TimePasses);
    Verb::new(spec, proceed)
}

/// What the campaign waits for. In a player's view this is right only for his own forces.
pub fn matters(world: &Theatre) -> Vec<Matter> {
    let campaign = world.campaign();
    let battles = world.open_battles().cloned().filter_map(|battle| match battle.stage {
        Stage::Challenged => battles::ordered_defence(world, &battle).is_none().then_some(Matter::Challenge(battle)),
        Stage::RiverHeld => (!battles::is_ordered_on(world, &battle)).then_some(Matter::River(battle)),
        Stage::Waiting => {
            let is_new = campaign.has_attacked
                && battles::forces_of(world, &battle.attacker).iter().any(|it| world.is_acting(it));
            is_new.then_some(Matter::Fight(battle))
        }
        _ => None,
    });
    let unordered = || world.forces().filter(|force| force.orders.is_none());
    let has_yet_to_move =
        |force: &&Rc<Force>| !force.garrison && march::can_march(world, force) && !campaign.marched.contains(&force.id);
    battles
        .chain(unordered().filter(|force| force.owed_move.is_some()).cloned().map(Matter::OwedMove))
        .chain(unordered().filter(has_yet_to_move).cloned().map(Matter::Card))
        .collect()
}

fn proceed(cx: &mut Cx, _: &()) -> Outcome {
    if cx.turn_state().over.is_some() {
        return Err(Refusal::new("the campaign is over").into());
    }
    let mut has_dealt = false;
    for _ in 0..limits::ROUNDS {
        battles::carry_out_orders(cx)?;
        march_to_orders(cx)?;
        let matters = matters(cx);
        if !matters.is_empty() || (has_dealt && cx.in_phase(END)) {
            report(cx, &matters);
            return Ok(Then::Done);
        }
        if battles::attack_to_orders(cx)? {
            continue;
        }
        for force in cx.forces_where(|force| force.test.is_some()) {
            if hands::spend_to_orders(cx, &force, Event::Logistics)? {
                events::cancel_test(cx, &force)?;
            }
        }
        cx.advance(Advance { card: None, is_to_end: false })?;
        has_dealt = true;
    }
    Ok(Then::Done)
}

fn report(cx: &mut Cx, matters: &[Matter]) {
    for matter in matters {
        cx.instruct(section::TURN, matter.sentence(cx));
    }
    if matters.is_empty() && cx.turn_state().over.is_none() {
        cx.instruct(section::TURN, "The turn is over. Take any new orders, and then `proceed`.");
    }
    let players = matters.iter().filter_map(|matter| matter.player(cx)).unique().collect_vec();
    cx.fact("waiting", players);
}

fn march_to_orders(cx: &mut Cx) -> Result<(), NotPlayed> {
    for id in cx.turn_state().active.clone() {
        let Some(force) =
            cx.find::<Force>(&id).filter(|it| march::can_march(cx, it) && !cx.campaign().marched.contains(&id))
        else {
            continue;
        };
        let goal = force.orders.as_ref().and_then(|orders| cx.map().find(orders.to.as_ref()?));
        if let Some(goal) = goal.filter(|goal| goal.id != force.area) {
            march_towards(cx, &force, goal)?;
        }
    }
    Ok(())
}

/// It goes round the enemy if there is a way round, and otherwise as far as it can.
fn march_towards(cx: &mut Cx, force: &Force, goal: &Area) -> Result<(), NotPlayed> {
    let by_land = || cx.map().path_to(&force.area, |_, link| !link.is(LinkFeature::Sea), |area| area.id == goal.id);
    let route = routes::route_to(cx, force, goal).ok().or_else(by_land).unwrap_or_default();
    march::set_out(cx, force)?;
    let mut ahead = route.as_slice();
    while let [to, rest @ ..] = ahead {
        let force = cx.get::<Force>(&force.id)?;
        let (from, link) = (cx.map().area(&force.area)?, cx.map().link(&force.area, &to.id));
        let Some(link) = link.filter(|_| force.dice > 0) else { break };
        if let Some(why) =
            obstacles::obstacle(cx, &force, from, to, link).or_else(|| obstacles::secret_obstacle(cx, &force, from, to))
        {
            confide(cx, staff(cx, &force), section::MOVEMENT, format_args!("{force} halts at {from}: {why}."));
            break;
        }
        let (_, moved) = march::step(cx, &force.id, to)?;
        ahead = if moved { rest } else { ahead };
    }
    Ok(())
}
