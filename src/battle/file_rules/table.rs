//! The verb `table`.

use itertools::Itertools;

use super::lookup::TickBox;
use super::reading::Reading;
use super::{FileRules, Lookup, OwnerKind, Parties, TOTAL, authority, dialog};
use crate::battle::HITS;
use crate::engine::{
    Arg, Audience, Authority, Cx, Id, Kind, NotPlayed, Outcome, Refusal, Spec, Then, Value, Verb, args, text,
};

const PIECES: &[&str] = &["unit", "command", "leader", "side"];

args! {
    pub struct TableArgs {
        table: Id = Arg::word("The table"),
        unit: Option<Id> = Arg::piece(PIECES, "Who rolls"),
        target: Option<Id> = Arg::key("Whom it is aimed at").of(Kind::Piece(PIECES)).target(),
        modifiers: Vec<Id> = Arg::rest("The modifiers that apply"),
        count: Option<u32> = Arg::key("How many dice, if not the table's own number").advanced(),
        plus: u32 = Arg::key("A modifier that the table does not list").optional().advanced(),
        minus: u32 = Arg::key("The same, taken away").optional().advanced(),
    }
}

pub fn verb<R: FileRules>(key: char) -> Verb<R> {
    let spec = Spec::new("table", "Rolls on a look-up table, and records the result")
        .key(key)
        .by(Authority::Owner)
        .count(TOTAL, "What the dice add up to, before modifiers")
        .count(HITS, "How many dice scored");
    Verb::with_dialog(spec, table, dialog::suggest).offered(dialog::offer)
}

fn table<R: FileRules>(cx: &mut Cx<R>, args: &TableArgs) -> Outcome {
    let first = cx.lookup(&args.table)?;
    let chain = first.chain(R::lookups(cx.tables()));
    let roller = args.unit.as_ref();
    let ticked = ticked(cx, chain.clone(), args)?;
    if cx.held_to_the_rules().is_some() {
        authority::check_roll(cx, first, args)?;
    }
    let mut parties = parties(cx, first, args)?;
    let victim = parties.target.as_ref().or(roller).cloned().unwrap_or_default();
    let strength = |cx: &Cx<R>| cx.piece(&victim).map_or(0, |piece| piece.strength);
    let strength_before = strength(cx);

    cx.done(&first.line(), roller);
    // Everyone can see the state of the turn, so a secret roll leaves no trace in it.
    if roller.into_iter().chain(&args.target).all(|id| cx.audience_of(id) == Audience::All) {
        R::rolls_mut(&mut cx.turn_state_mut().own).record(roller, &first.id);
    }
    let mut count = args.count;
    let mut extra = i64::from(args.plus) - i64::from(args.minus);
    let [who, opponent] = [roller, parties.target.as_ref()].map(|id| id.cloned().unwrap_or_default());
    for table in chain.clone() {
        let mut reading = Reading::new(cx, table, &parties, &ticked, count).with_extra(std::mem::take(&mut extra));
        if table.id != first.id && count == Some(0) {
            // No hits came on. A table of hits has a row for that, but a total of no dice is no score at all.
            if table.hits.is_none() {
                break;
            }
            reading = reading.without_extra_dice();
        }
        let (score, row) = reading.roll(cx, &who, &opponent)?;
        parties.score = u32::try_from(score.max(0)).unwrap_or(u32::MAX);
        count = Some(parties.score);
        cx.fact(if table.hits.is_some() && table.id == first.id { "hits" } else { "score" }, Value::Whole(score));
        if let Some(row) = row {
            cx.fact("result", row.text.clone());
            let (title, result) = (table.title(), row.text.trim_end_matches('.'));
            let gap = if row.detail.is_empty() { "" } else { " " };
            cx.instruct(&table.section, format_args!("{title}, {score}: {result}.{gap}{}", row.detail));
            cx.carry_out(&row.then, &parties, title)?;
        }
    }
    R::follow_up(cx)?;
    if chain.clone().any(|table| table.rows.can_cost_strength()) {
        cx.fact("lost", strength_before.saturating_sub(strength(cx)));
    }
    Ok(Then::Done)
}

/// Checks the pieces that the line names.
fn parties<R: FileRules>(cx: &mut Cx<R>, table: &Lookup, args: &TableArgs) -> Result<Parties, NotPlayed> {
    let (roller, target) = (args.unit.as_ref(), args.target.clone());
    for id in roller.into_iter().chain(&target) {
        let status = cx.base(id)?.status;
        if !cx.base(id)?.is_active() {
            cx.forbid(&table.section, format_args!("{id} is {status}"))?;
        }
    }
    if let (Some(track), None, None) = (&table.per, roller, args.count) {
        return Err(Refusal::new(format!("the dice go by `{track}`: name who rolls, or give count=N")).into());
    }
    let own = match (roller, table.owner_kind) {
        (None, OwnerKind::Nobody) => Parties::of(cx.sides()),
        _ => Parties::of(roller),
    };
    Ok(Parties { target, ..own })
}

fn ticked<'t, R: FileRules>(
    cx: &Cx<R>,
    chain: impl Iterator<Item = &'t Lookup> + Clone,
    args: &TableArgs,
) -> Result<Vec<&'t Id>, Refusal> {
    let boxes = || chain.clone().flat_map(|table| &table.modifiers);
    let unknown = |id: &Id| {
        // A mistyped unit ends up among the modifiers.
        let may_be_unit = args.unit.is_none();
        let known = cx.present(OwnerKind::Unit).filter(|_| may_be_unit);
        let names = boxes().map(|tick| &tick.id).chain(known.map(|unit| &unit.id)).map(Id::as_str);
        Refusal::new(text::unknown(if may_be_unit { "unit or modifier" } else { "modifier" }, id.as_str(), names))
    };
    let find = |id: &Id| boxes().find(|tick| tick.id == *id).ok_or_else(|| unknown(id));
    let ticked: Vec<&TickBox> = args.modifiers.iter().unique().map(find).try_collect()?;
    for (place, tick) in ticked.iter().enumerate() {
        let rival = ticked.iter().take(place).find(|other| other.group == tick.group);
        if let (Some(rival), Some(group)) = (rival, &tick.group) {
            return Err(Refusal::new(format!("`{}` and `{}` are both {group}: choose one", rival.id, tick.id)));
        }
    }
    Ok(ticked.into_iter().map(|tick| &tick.id).collect())
}
