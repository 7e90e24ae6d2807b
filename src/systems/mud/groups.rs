//! Joining Groups into Formations, and splitting and merging them (3).

use std::rc::Rc;
use std::slice;

use itertools::Itertools;

use super::markers::SHOCK;
use super::pieces::{Formation, Group};
use super::shock;
use super::{Mud, big_men, card_ids, players};
use crate::battle::{Base, Ends, Status, kind};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, Id, Kind, Offer, Outcome, ParamName, Pick, Refusal, Spec, Suggestion, Then, Variant,
    Verb, World, args, limits, text,
};

const SECTION: &str = "3";

args! {
    struct FormArgs {
        name: Id = Arg::word("A short word to call it by").of(Kind::NewId),
        groups: Vec<Id> = Arg::piece(kind::UNIT, "Its Groups"),
    }
}

args! {
    struct UnformArgs {
        name: Id = Arg::piece(kind::COMMAND, "The Formation"),
    }
}

args! {
    struct SplitArgs {
        group: Id = Arg::piece(kind::UNIT, "The Group"),
        new: Id = Arg::word("A short word to call the new one by").of(Kind::NewId),
        men: u32 = Arg::word("How many men go"),
    }
}

args! {
    struct MergeArgs {
        group: Id = Arg::piece(kind::UNIT, "The Group that remains"),
        other: Id = Arg::piece(kind::UNIT, "The Group that joins it").own(),
    }
}

pub fn verbs() -> [Verb<Mud>; 4] {
    let spec = |name, help| Spec::new(name, help).section(SECTION).by(Authority::Owner);
    let form_spec = spec("form", "Joins Groups into a Formation, which one initiative activates");
    [
        Verb::with_dialog(form_spec, form, suggest_form),
        Verb::new(spec("unform", "Breaks a Formation into its Groups"), unform).offered(offer_unform),
        Verb::with_dialog(spec("split", "Makes a new Group from some of a Group's men"), split, suggest_split),
        Verb::with_dialog(spec("merge", "Brings a Group's men and shock into another"), merge, suggest_merge),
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
        players::check_time_to_rearrange(cx, group)?;
    }
    if !groups.iter().map(|group| &group.side).all_equal() {
        return Err(Refusal::under(SECTION, "the Groups are not all of one side"));
    }
    Ok(groups)
}

fn form(cx: &mut Cx<Mud>, args: &FormArgs) -> Outcome {
    let id = &args.name;
    card_ids::require_free(cx, id)?;
    let groups = comrades(cx, &args.groups)?;
    let [first, _, ..] = &groups[..] else {
        return Err(Refusal::under(SECTION, "a Formation needs at least two Groups").into());
    };
    players::check_new_id(cx, id, first)?;
    cx.insert(Formation { base: Base::new(id.clone(), first.side.as_ref()), actions: 0 }.into_piece())?;
    for group in &groups {
        if let Some(left) = cx.base_mut(&group.id)?.parent.replace(id.clone()) {
            players::pass_command(cx, &[left], slice::from_ref(&group.id))?;
        }
    }
    players::pass_command(cx, &args.groups, slice::from_ref(id))?;
    for left in groups.iter().filter_map(|group| group.parent.as_ref()).unique() {
        if cx.members(left).next().is_none() {
            dissolve(cx, left)?;
        }
    }
    cx.explain(SECTION, format_args!("{} now make the Formation {id}.", text::listed(&groups, "and")));
    Ok(Then::Done)
}

fn dissolve(cx: &mut Cx<Mud>, id: &Id) -> Result<(), Refusal> {
    let groups = cx.members(id).map(|group| group.id.clone()).collect_vec();
    players::pass_command(cx, slice::from_ref(id), &groups)?;
    players::drop_command(cx, id)?;
    cx.edit_each(|piece| piece.is_in(id), |piece| piece.parent = None)?;
    big_men::rejoin(cx, id, None)?;
    cx.turn_state_mut().active.retain(|active| active != id);
    cx.remove(id);
    Ok(())
}

fn unform(cx: &mut Cx<Mud>, args: &UnformArgs) -> Outcome {
    let id = &args.name;
    require_seen(cx, cx.base(id)?)?;
    players::check_time_to_rearrange(cx, cx.base(id)?)?;
    dissolve(cx, id)?;
    cx.explain(SECTION, format_args!("The Groups of {id} now act by themselves."));
    Ok(Then::Done)
}

fn offer_unform(world: &World<Mud>) -> Offer {
    Offer::Available.provided(world.all::<Formation>().next().is_some(), "there is no Formation")
}

/// The men take their share of the shock, rounded down, and are as far through their go as the rest.
fn split(cx: &mut Cx<Mud>, args: &SplitArgs) -> Outcome {
    let (id, men) = (&args.new, args.men);
    card_ids::require_free(cx, id)?;
    let old = comrades(cx, [&args.group])?.pop().unwrap_or_default();
    players::check_new_id(cx, id, &old)?;
    if !(1..old.strength).contains(&men) {
        let has = text::counted(old.strength, "man", "men");
        return Err(Refusal::under(SECTION, format!("{old} has {has}, and each Group needs at least one")).into());
    }
    let share = (u64::from(old.amount(&SHOCK)) * u64::from(men) / u64::from(old.strength)) as u32;
    let mut base = Base { parent: old.parent.clone(), acted: old.acted, ..Base::new(id.clone(), old.side.as_ref()) };
    base.set_strength(men);
    base.mark_for(&SHOCK, share, Ends::Never);
    cx.insert(Group { base, ..Group::clone(&old) }.into_piece())?;
    players::pass_command(cx, slice::from_ref(&old.id), slice::from_ref(id))?;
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
fn merge(cx: &mut Cx<Mud>, args: &MergeArgs) -> Outcome {
    let groups = comrades(cx, [&args.group, &args.other].into_iter().unique())?;
    let [host, other] = &groups[..] else {
        return Err(Refusal::under(SECTION, "a Group cannot merge with itself").into());
    };
    if cx.held_to_the_rules().is_some() && host.actions > other.actions {
        let reason = format!("{other}'s men would gain {host}'s action dice: spend those first");
        return Err(Refusal::under(SECTION, reason).into());
    }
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

/// The Groups in plain sight that are `wanted`, with those of the side whose card it is first.
fn seen_groups(world: &World<Mud>, wanted: impl Fn(&Group) -> bool) -> Suggestion {
    let seen = world.all::<Group>().filter(|group| group.is_active() && !world.is_hidden(group) && wanted(group));
    let seen = seen.sorted_by_key(|group| group.side != world.turn_state().side);
    Suggestion::among(seen.map(|group| Pick::new(&group.id).label(text::counted(group.strength, "man", "men"))))
}

fn suggest_form(world: &DialogCx<Mud>, _: &FormArgs, param: ParamName) -> Suggestion {
    seen_groups(world, |_| param == FormArgs::groups)
}

fn suggest_split(world: &DialogCx<Mud>, args: &SplitArgs, param: ParamName) -> Suggestion {
    let group = world.find::<Group>(&args.group);
    let free = |stem: &Id| (2..).map(|number| stem.suffixed(&number.to_string())).find(|id| world.piece(id).is_none());
    match param {
        SplitArgs::group => seen_groups(world, |_| true),
        SplitArgs::new => Suggestion::default().starting_at(group.and_then(|group| free(&group.id))),
        SplitArgs::men => Suggestion::default().starting_at(group.map(|group| group.strength / 2)),
        _ => Suggestion::default(),
    }
}

fn suggest_merge(world: &DialogCx<Mud>, args: &MergeArgs, param: ParamName) -> Suggestion {
    let host = world.find::<Group>(&args.group).unwrap_or_default();
    seen_groups(world, |group| param == MergeArgs::group || (group.side == host.side && group.id != host.id))
}
