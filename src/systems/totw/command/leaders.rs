//! Section 11.1: leaders join units, and rally them.

use crate::systems::totw::periods;
use crate::systems::totw::prelude::*;

const MOST_UNITS: usize = 2;
const STANDARD: &str = "standard";

args! {
    struct AttachArgs {
        leader: Id = Arg::piece(kind::LEADER, "The leader"),
        to: Vec<Id> = Arg::piece(&["unit", "command", "blank"], "Units, a commander-in-chief's blind, or none").or_none(),
    }
}

args! {
    struct RallyArgs {
        unit: Id = Arg::piece(kind::UNIT, "The unit"),
        by: Option<Id> = Arg::key("A leader, or standard; its own officer if left out"),
    }
}

pub fn verbs() -> [Verb; 2] {
    let attach_spec =
        Spec::new("attach", "Puts a leader with one or two units").section("11.1").key('j').by(Authority::OwnerInGo);
    let rally_spec = Spec::new("rally", "Rallies a beaten unit that a leader has reached")
        .section("11.1")
        .key('y')
        .by(Authority::Owner);
    [
        Verb::with_dialog(attach_spec, attach, suggest_attach),
        Verb::with_dialog(rally_spec, rally, suggest_rally).offered(offer_rally),
    ]
}

fn leaders<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Leader>> {
    world.all::<Leader>().filter(|leader| leader.is_active())
}

fn suggest_attach(world: &DialogCx, args: &AttachArgs, param: ParamName) -> Suggestion {
    let Some(leader) = world.find::<Leader>(&args.leader).filter(|_| param == AttachArgs::to) else {
        return likeliest(world, leaders(world).sorted_by_key(|leader| leader.side != world.turn_state().side));
    };
    let own = units(world).filter(|unit| unit.side == leader.side && unit.arm.is_troops());
    let mut picks = among(own.sorted_by_key(|unit| unit.parent != leader.parent)).picks;
    if leader.role == Role::Chief {
        picks.extend(among(commands(world).filter(|command| command.side == leader.side)).picks);
    }
    Suggestion::among(picks.into_iter().chain([Pick::new("none")]))
}

pub fn detach(cx: &mut Cx, leader: &Id) -> Result<(), Refusal> {
    for id in std::mem::take(&mut cx.edit::<Leader>(leader)?.with) {
        if cx.find::<Unit>(&id).is_some() {
            cx.edit::<Unit>(&id)?.leaders.retain(|other| other != leader);
        }
    }
    Ok(())
}

fn attach(cx: &mut Cx, args: &AttachArgs) -> Outcome {
    let leader = in_play::<Leader>(cx, &args.leader)?;
    let hosts = args.to.clone();
    if hosts.len() > MOST_UNITS {
        cx.forbid("11.1", format_args!("a leader is with {MOST_UNITS} units at most"))?;
    }
    detach(cx, &leader.id)?;
    for id in &hosts {
        let host = cx.base(id)?.clone();
        cx.require_active(&host)?;
        if host.side != leader.side {
            return refuse("11.1", format_args!("{id} is not on {whose} side", whose = text::possessive(&leader)));
        }
        if cx.is_hidden(&leader) && host.parent != leader.parent {
            return refuse("11.1", format_args!("{leader} is hidden, and stays with his own command"));
        }
        match cx.find::<Unit>(id) {
            Some(_) => cx.edit::<Unit>(id)?.leaders.push(leader.id.clone()),
            None if leader.role == Role::Chief => {}
            None => return refuse("11.1", "only a commander-in-chief joins a whole command; name a unit"),
        }
    }
    let company = if hosts.is_empty() { "nobody".to_owned() } else { text::listed(&hosts, "and") };
    cx.explain("11.1", format_args!("{} is with {company}.", leader.title()));
    cx.edit::<Leader>(&leader.id)?.with = hosts;
    Ok(Then::Done)
}

fn beaten_markers() -> [&'static MarkerSpec; 3] {
    [&marker::ROUTED, &marker::STUNNED, &marker::NO_ADVANCE]
}

fn beaten<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Unit>> {
    units(world).filter(|unit| beaten_markers().iter().any(|marker| unit.has(marker)))
}

fn can_rally(leader: &Leader) -> bool {
    matches!(leader.role, Role::Officer | Role::Chief | Role::Commissar)
}

fn offer_rally(world: &World) -> Offer {
    offer_for(true, beaten(world), "no unit needs rallying", |unit| {
        let is_a_leaders_card = world.turn_state().active.is_empty() && world.turn_state().side == unit.side;
        is_a_leaders_card || (world.is_acting(unit) && is_time_for(world, &[Phase::Movement, Phase::Command]))
    })
}

fn suggest_rally(world: &DialogCx, args: &RallyArgs, param: ParamName) -> Suggestion {
    let Some(unit) = world.find::<Unit>(&args.unit).filter(|_| param == RallyArgs::by) else {
        return likeliest(world, beaten(world).sorted_by_key(|unit| unit.side != world.turn_state().side));
    };
    let able = leaders(world).filter(|leader| leader.side == unit.side && can_rally(leader));
    let card = world.turn_state().card.as_ref();
    let able = able.sorted_by_key(|it| (card != Some(&it.id), it.parent != unit.parent, it.role != Role::Chief));
    let mut picks = among(able).picks;
    if world.settings().period == Period::Russia && unit.command(world).is_some_and(|command| command.standard) {
        picks.push(Pick::new(STANDARD).label("left in the rear"));
    }
    let first = picks.first().map(|pick| pick.value.clone());
    Suggestion::among(picks).starting_at(first)
}

fn rally(cx: &mut Cx, args: &RallyArgs) -> Outcome {
    let unit = in_play::<Unit>(cx, &args.unit)?;
    let rallier = rallier(cx, &unit, args.by.clone())?;
    if cx.turn_state().side != unit.side {
        cx.warn("2", format_args!("It is not the time to rally {unit}."));
    }
    let lifted = beaten_markers().into_iter().filter(|marker| unit.has(marker)).collect_vec();
    if lifted.is_empty() {
        cx.warn("11.1", format_args!("{unit} had nothing to rally from."));
    }
    for marker in lifted {
        cx.base_mut(&unit.id)?.unmark(marker);
        cx.instruct("11.1", format_args!("{rallier}, in contact, rallies {unit}: lift its {} marker.", marker.name));
    }
    Ok(Then::Done)
}

/// Checks who rallies the unit, and returns his name.
fn rallier(cx: &mut Cx, unit: &Unit, by: Option<Id>) -> Result<String, NotPlayed> {
    let command = unit.command(cx);
    let Some(id) = by else {
        let officer = command.and_then(|command| command.living_officer(cx));
        if officer.is_none() {
            cx.forbid(
                "11.1",
                format_args!(
                    "{whose} command has no living officer; name another leader in by=",
                    whose = text::possessive(&unit)
                ),
            )?;
        }
        return Ok(officer.map_or("A leader".to_owned(), |officer| officer.title().to_owned()));
    };
    let Some(leader) = cx.find::<Leader>(&id).filter(|leader| viewer_knows(cx, &leader.id)) else {
        if !id.is(STANDARD) {
            let known = leaders(cx).filter(|leader| viewer_knows(cx, &leader.id)).map(|leader| leader.id.as_str());
            return refuse("11.1", text::unknown("leader", id.as_str(), known.chain([STANDARD])));
        }
        periods::require(cx, &[Period::Russia], "rallying on a standard")?;
        if !command.is_some_and(|command| command.standard) {
            cx.forbid("Russia", format_args!("{whose} command has no standard", whose = text::possessive(&unit)))?;
        }
        return Ok("The standard".to_owned());
    };
    let to = cx.audience_of(&leader.id);
    cx.keep_secret(&to);
    let restriction = Restriction::first([
        (!leader.is_active(), "11.1", "is dead"),
        (leader.side != unit.side, "11.1", "is an enemy"),
        (!can_rally(&leader), "11.1", "cannot rally troops"),
    ]);
    enforce(cx, &leader, restriction)?;
    Ok(leader.title().to_owned())
}
