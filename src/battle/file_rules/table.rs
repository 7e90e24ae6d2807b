//! The verb `table`: what a line may say, and what is checked before anything is rolled.

use itertools::Itertools;

use super::modifiers::TickBox;
use super::resolution::Resolution;
use super::{FileRules, Lookup, NATURAL, OwnerKind, Scene, TOTAL, authority, dialog};
use crate::battle::HITS;
use crate::engine::{
    Arg, Audience, Authority, Cx, Id, Kind, NotPlayed, Outcome, Param, ParamName, Refusal, Spec, Then, Verb, args, text,
};

const PIECES: &[&str] = &["unit", "command", "leader", "side"];

/// The keys that a line of `table` has already, and that are not counts.
pub(super) const OWN_KEYS: [&str; 10] =
    ["table", "unit", "target", "modifiers", "with", "count", "plus", "minus", "dice", "force"];

args! {
    pub struct TableArgs {
        table: Id = Arg::word("The table"),
        unit: Option<Id> = Arg::piece(PIECES, "Who rolls"),
        target: Option<Id> = Arg::key("Whom it is aimed at").of(Kind::Piece(PIECES)).target(),
        modifiers: Vec<Id> = Arg::rest("The modifiers that apply"),
        with: Vec<Id> = Arg::key("The weapons to use, if not all that it has"),
        count: Option<u32> = Arg::key("How many dice, if not the table's own number").advanced(),
        plus: u32 = Arg::key("A modifier that the table does not list").optional().advanced(),
        minus: u32 = Arg::key("The same, taken away").optional().advanced(),
    }
}

impl TableArgs {
    /// A line that says only who rolls.
    pub(super) fn plain(table: &Id, unit: Option<&Id>) -> Self {
        let (target, modifiers, with, count, plus, minus) = Default::default();
        Self { table: table.clone(), unit: unit.cloned(), target, modifiers, with, count, plus, minus }
    }
}

pub fn verb<R: FileRules>(key: char) -> Verb<R> {
    let spec = Spec::new("table", "Rolls on a table, and records the result")
        .key(key)
        .by(Authority::Owner)
        .count(TOTAL, "What the dice add up to, before modifiers")
        .count(HITS, "How many dice scored");
    Verb::with_dialog(spec, table, dialog::suggest).offered(dialog::offer).extended(with_the_files_keys::<R>)
}

/// A key for each number that a table asks for, and for each name that one rolls.
fn with_the_files_keys<R: FileRules>(mut spec: Spec, rules: &R::Tables) -> Spec {
    let tables = R::lookups(rules);
    let asks = tables.iter().flat_map(|table| &table.asks).unique_by(|ask| &ask.id);
    spec.params.extend(asks.map(|ask| Param::key::<i64>(ask.id.key(), ask.text.clone())));
    let rolled = tables.iter().flat_map(|table| table.layout().rolled()).map(|name| name.key());
    let natural = tables.iter().any(Lookup::counts_naturals).then_some(NATURAL.as_str());
    let is_new = |key: &&str| !OWN_KEYS.contains(key) && ![TOTAL, HITS].contains(&ParamName::new(key));
    let keys = rolled.chain(natural).unique().filter(is_new);
    keys.fold(spec, |spec, key| spec.count(ParamName::new(key), "What players counted on their own dice"))
}

fn table<R: FileRules>(cx: &mut Cx<R>, args: &TableArgs) -> Outcome {
    let table = cx.lookup(&args.table)?;
    let (chain, line, roller) = (table.chain(R::lookups(cx.tables())), table.line(), args.unit.as_ref());
    let ticked = ticked(cx, chain.clone(), args)?;
    if cx.held_to_the_rules().is_some() {
        authority::check_roll(cx, table, args)?;
    }
    let target = args.target.as_ref().or_else(|| cx.due_against(&line, roller)).cloned();
    let scene = scene(cx, table, args, target)?;
    check_keys(cx, table, args)?;
    let was_due = cx.done(&line, roller);
    if let Some(id) = roller.filter(|id| !was_due && cx.piece(id).is_some_and(|piece| R::has_stopped(cx, piece))) {
        cx.warn(&table.section, format_args!("The go of {id} is over."));
    }
    // Everyone can see the state of the turn, so a secret roll leaves no trace in it.
    if !table.again && roller.into_iter().chain(&scene.target).all(|id| cx.audience_of(id) == Audience::All) {
        R::rolls_mut(&mut cx.turn_state_mut().own).record(roller, &table.id);
    }
    let victim = scene.target.as_ref().or(roller).cloned();
    let strength = |cx: &Cx<R>| victim.as_ref().and_then(|id| cx.piece(id)).map_or(0, |piece| piece.strength);
    let strength_before = strength(cx);
    let extra = i64::from(args.plus) - i64::from(args.minus);
    Resolution { table, args, ticked: &ticked, extra }.play(cx, scene)?;
    R::follow_up(cx)?;
    let has_own_lost = table.layout().names.iter().any(|(name, _)| name.key() == "lost");
    if chain.clone().any(|table| table.layout().uses.strength) && !has_own_lost {
        cx.fact("lost", strength_before.saturating_sub(strength(cx)));
    }
    Ok(Then::Done)
}

/// Checks the pieces that the line names.
fn scene<'t, R: FileRules>(
    cx: &mut Cx<R>,
    table: &Lookup,
    args: &TableArgs,
    target: Option<Id>,
) -> Result<Scene<'t>, NotPlayed> {
    let (id, roller) = (&table.id, args.unit.as_ref());
    for id in roller.into_iter().chain(&target) {
        let status = cx.base(id)?.status;
        if !cx.base(id)?.is_active() {
            cx.forbid(&table.section, format_args!("{id} is {status}"))?;
        }
    }
    if let Some(roller) = roller.filter(|roller| target.as_ref() == Some(roller)) {
        cx.forbid(&table.section, format_args!("{roller} cannot be its own target"))?;
    }
    let goes_by = table.per.as_ref().or(table.dice.as_ref().and_then(|dice| dice.count.as_ref()));
    let lacks_roller = roller.is_none() && table.owner_kind != OwnerKind::Nobody;
    let reason = match goes_by {
        Some(track) if roller.is_none() && args.count.is_none() && (lacks_roller || table.per.is_some()) => {
            format!("the dice go by `{track}`: name who rolls, or give count=N")
        }
        _ if lacks_roller && (table.dice.is_none() || table.layout().uses.weapon) => {
            format!("name the {} that rolls on `{id}`", table.owner_kind.kind())
        }
        _ if table.dice.is_none() && table.layout().uses.target && target.is_none() => {
            format!("`{id}` needs target=, to say whom it is aimed at")
        }
        _ => {
            let own = if roller.is_none() && !lacks_roller { Scene::of(cx.sides()) } else { Scene::of(roller) };
            return Ok(Scene { target, ..own });
        }
    };
    Err(Refusal::new(reason).into())
}

/// Refuses what the line gives, and this table would pass over.
fn check_keys<R: FileRules>(cx: &Cx<R>, table: &Lookup, args: &TableArgs) -> Result<(), Refusal> {
    let all = R::lookups(cx.tables());
    let is_its_own = |id: &Id| table.chain(all).any(|table| table.asks.iter().any(|ask| ask.id == *id));
    let mut asks = all.iter().flat_map(|table| &table.asks).map(|ask| &ask.id);
    let stray = asks.find(|id| !cx.given(ParamName::new(id.key())).is_empty() && !is_its_own(id)).map(Id::key);
    let unused = [
        ("count", args.count.is_some() && table.dice.is_none()),
        ("plus", args.plus > 0 && !table.takes_extra()),
        ("minus", args.minus > 0 && !table.takes_extra()),
        ("with", !args.with.is_empty() && !table.chain(all).any(|table| table.layout().uses.weapon)),
    ];
    match stray.or(unused.into_iter().find(|(_, is_unused)| *is_unused).map(|(key, _)| key)) {
        Some(key) => Err(Refusal::new(format!("the table `{}` has no use for `{key}=`", table.id))),
        None => Ok(()),
    }
}

fn ticked<'t, R: FileRules>(
    cx: &Cx<R>,
    chain: impl Iterator<Item = &'t Lookup> + Clone,
    args: &TableArgs,
) -> Result<Vec<&'t TickBox>, Refusal> {
    let boxes = || chain.clone().flat_map(|table| &table.modifiers);
    let is_unit = |id: &Id| cx.present(OwnerKind::Unit).any(|unit| unit.id == *id);
    let unknown = |id: &Id| {
        if is_unit(id) {
            return misplaced(args, id, args.modifiers.iter().filter(|id| is_unit(id)));
        }
        // A mistyped unit ends up among the modifiers.
        let may_be_unit = args.unit.is_none();
        let known = cx.present(OwnerKind::Unit).filter(|_| may_be_unit);
        let names = boxes().map(|tick| &tick.id).chain(known.map(|unit| &unit.id)).map(Id::as_str);

        Refusal::new(match R::weapons(cx.tables()).any(|weapon| weapon.id == *id) {
            true => format!("`{id}` is a weapon: write with={id}"),
            false => text::unknown(if may_be_unit { "unit or modifier" } else { "modifier" }, id.as_str(), names),
        })
    };
    let find = |id: &Id| boxes().find(|tick| tick.id == *id).ok_or_else(|| unknown(id));
    let ticked: Vec<&TickBox> = args.modifiers.iter().unique().map(find).try_collect()?;
    for (place, tick) in ticked.iter().enumerate() {
        let rival = ticked.iter().take(place).find(|other| other.group == tick.group);
        if let (Some(rival), Some(group)) = (rival, &tick.group) {
            return Err(Refusal::new(format!("`{}` and `{}` are both {group}: choose one", rival.id, tick.id)));
        }
    }
    Ok(ticked)
}

/// Why a unit cannot stand among the modifiers.
fn misplaced<'i>(args: &'i TableArgs, unit: &Id, strays: impl Iterator<Item = &'i Id>) -> Refusal {
    let target = args.target.as_ref().map(|target| format!(" target={target}")).unwrap_or_default();
    let line = |id: &Id| format!("table {} {id}{target}", args.table);
    Refusal::new(match args.unit.iter().chain(strays).unique().next_tuple() {
        Some((first, second)) => {
            format!("one unit rolls at a time: give each a line of its own, as in `{}; {}`", line(first), line(second))
        }
        None => format!("name who rolls once, straight after the table: `{}`", line(unit)),
    })
}
