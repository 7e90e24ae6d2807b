//! Joining Groups into Formations, and splitting and merging them (3).

use std::rc::Rc;

use itertools::Itertools;

use super::pieces::{Formation, Group};
use super::shock::{self, SHOCK};
use super::{Mud, big_men, cards};
use crate::battle::{Base, Ends, Status, kind};
use crate::engine::{
    Args, Cx, Id, Kind, Offer, Outcome, Param, Pick, Refusal, Spec, Suggestion, Then, Variant, Verb, World, limits,
    text,
};

const SECTION: &str = "3";

pub fn verbs() -> [Verb<Mud>; 4] {
    let spec = |name, help| Spec::new(name, help).section(SECTION);
    let new_id = |name, help| Param::word::<Id>(name, help).of(Kind::NewId);
    let form_spec = spec("form", "Joins Groups into a Formation, which one initiative activates")
        .param(new_id("name", "A short word to call it by"))
        .param(Param::piece("groups", kind::UNIT, "Its Groups").list());
    let formation = Param::piece("name", kind::COMMAND, "The Formation");
    let unform_spec = spec("unform", "Breaks a Formation into its Groups").param(formation);
    let split_spec = spec("split", "Makes a new Group from some of a Group's men")
        .param(Param::piece("group", kind::UNIT, "The Group"))
        .param(new_id("new", "A short word to call the new one by"))
        .param(Param::word::<u32>("men", "How many men go"));
    let merge_spec = spec("merge", "Brings a Group's men and shock into another")
        .param(Param::piece("group", kind::UNIT, "The Group that remains"))
        .param(Param::piece("other", kind::UNIT, "The Group that joins it"));
    [
        Verb::new(form_spec, form).suggesting(suggest),
        Verb::new(unform_spec, unform).offered(offer_unform),
        Verb::new(split_spec, split).suggesting(suggest),
        Verb::new(merge_spec, merge).suggesting(suggest),
    ]
}

fn require_seen(world: &World<Mud>, piece: &Base) -> Result<(), Refusal> {
    if world.is_hidden(piece) {
        return Err(Refusal::under(SECTION, format!("{} is on a blind: reveal it first", piece.id)));
    }
    Ok(())
}

/// The Groups with these ids, which must be in play, in plain sight and of one side.
fn comrades<'i>(cx: &Cx<Mud>, ids: impl IntoIterator<Item = &'i Id>) -> Result<Vec<Rc<Group>>, Refusal> {
    let groups: Vec<Rc<Group>> = ids.into_iter().map(|id| cx.get(id)).try_collect()?;
    for group in &groups {
        cx.require_active(group)?;
        require_seen(cx, group)?;
    }
    if !groups.iter().map(|group| &group.side).all_equal() {
        return Err(Refusal::under(SECTION, "the Groups are not all of one side"));
    }
    Ok(groups)
}

fn new_id<'a>(cx: &Cx<Mud>, args: &'a Args, param: &str) -> Result<&'a Id, Refusal> {
    let id = args.id(param)?;
    cards::require_free(cx, id)?;
    Ok(id)
}

fn form(cx: &mut Cx<Mud>, args: &Args) -> Outcome {
    let (id, groups) = (new_id(cx, args, "name")?, comrades(cx, args.ids("groups"))?);
    let [first, _, ..] = &groups[..] else {
        return Err(Refusal::under(SECTION, "a Formation needs at least two Groups").into());
    };
    cx.insert(Formation { base: Base::new(id.clone(), first.side.as_ref()), actions: 0 }.into_piece())?;
    for group in &groups {
        cx.base_mut(&group.id)?.parent = Some(id.clone());
    }
    for left in groups.iter().filter_map(|group| group.parent.as_ref()).unique() {
        if cx.members(left).next().is_none() {
            dissolve(cx, left)?;
        }
    }
    cx.explain(SECTION, format_args!("{} now make the Formation {id}.", text::listed(&groups, "and")));
    Ok(Then::Done)
}

fn dissolve(cx: &mut Cx<Mud>, id: &Id) -> Result<(), Refusal> {
    cx.edit_each(|piece| piece.is_in(id), |piece| piece.parent = None)?;
    big_men::rejoin(cx, id, None)?;
    cx.turn_state_mut().active.retain(|active| active != id);
    cx.remove(id);
    Ok(())
}

fn unform(cx: &mut Cx<Mud>, args: &Args) -> Outcome {
    let id = args.id("name")?;
    require_seen(cx, cx.base(id)?)?;
    dissolve(cx, id)?;
    cx.explain(SECTION, format_args!("The Groups of {id} now act by themselves."));
    Ok(Then::Done)
}

fn offer_unform(world: &World<Mud>) -> Offer {
    Offer::Available.provided(world.all::<Formation>().next().is_some(), "there is no Formation")
}

/// The men take their share of the shock, rounded down, and are as far through their go as the rest.
fn split(cx: &mut Cx<Mud>, args: &Args) -> Outcome {
    let (id, men) = (new_id(cx, args, "new")?, args.need::<u32>("men")?);
    let old = comrades(cx, args.ids("group"))?.pop().unwrap_or_default();
    if !(1..old.strength).contains(&men) {
        let has = text::counted(old.strength, "man", "men");
        return Err(Refusal::under(SECTION, format!("{old} has {has}, and each Group needs at least one")).into());
    }
    let share = (u64::from(old.amount(&SHOCK)) * u64::from(men) / u64::from(old.strength)) as u32;
    let mut base = Base { parent: old.parent.clone(), acted: old.acted, ..Base::new(id.clone(), old.side.as_ref()) };
    base.set_strength(men);
    base.mark_for(&SHOCK, share, Ends::Never);
    cx.insert(Group { base, ..Group::clone(&old) }.into_piece())?;
    let rest = cx.base_mut(&old.id)?;
    (rest.strength, rest.full) = (rest.strength - men, rest.full.saturating_sub(men));
    rest.lessen(&SHOCK, share);
    if cx.turn_state().active.contains(&old.id) {
        cx.turn_state_mut().active.push(id.clone());
    }
    cx.instruct(SECTION, format_args!("Take {men} of {old}'s men, with {share} shock, to make {id}."));
    Ok(Then::Done)
}

/// The Group that is left has acted if either had.
fn merge(cx: &mut Cx<Mud>, args: &Args) -> Outcome {
    let groups = comrades(cx, args.ids("group").chain(args.ids("other")).unique())?;
    let [host, other] = &groups[..] else {
        return Err(Refusal::under(SECTION, "a Group cannot merge with itself").into());
    };
    let sum = |part: fn(&Group) -> u32| part(host).saturating_add(part(other)).min(limits::AMOUNT);
    let merged = cx.base_mut(&host.id)?;
    (merged.strength, merged.full) = (sum(|group| group.strength), sum(|group| group.full));
    merged.acted |= other.acted;
    let gone = cx.edit::<Group>(&other.id)?;
    (gone.status, gone.strength, gone.full, gone.actions) = (Status::Merged, 0, 0, 0);
    (gone.parent, gone.markers) = (None, Vec::new());
    big_men::rejoin(cx, &other.id, Some(&host.id))?;
    cx.instruct(SECTION, format_args!("Put {other}'s men with {host}, which now has {}.", sum(|group| group.strength)));
    if other.has(&SHOCK) {
        shock::set(cx, &host.id, sum(|group| group.amount(&SHOCK)))?;
    }
    if let Some(left) = other.parent.as_ref().filter(|left| cx.members(left).next().is_none()) {
        dissolve(cx, left)?;
    }
    Ok(Then::Done)
}

fn suggest(world: &World<Mud>, args: &Args, param: &str) -> Suggestion {
    let named = || args.id("group").ok().and_then(|id| world.find::<Group>(id));
    let seen = world.all::<Group>().filter(|group| group.is_active() && !world.is_hidden(group));
    let seen = seen.sorted_by_key(|group| group.side != world.turn_state().side);
    let pick = |group: &Rc<Group>| Pick::new(&group.id).label(text::counted(group.strength, "man", "men"));
    let free = |stem: &Id| (2..).map(|number| stem.suffixed(&number.to_string())).find(|id| world.piece(id).is_none());
    match param {
        "group" | "groups" => Suggestion::among(seen.map(pick)),
        "other" => {
            let host = named().unwrap_or_default();
            Suggestion::among(seen.filter(|other| other.side == host.side && other.id != host.id).map(pick))
        }
        "new" => Suggestion::default().starting_at(named().and_then(|group| free(&group.id))),
        "men" => Suggestion::default().starting_at(named().map(|group| group.strength / 2)),
        _ => Suggestion::default(),
    }
}
