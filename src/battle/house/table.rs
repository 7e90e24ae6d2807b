//! The verb `table`.

use itertools::Itertools;

use super::lookup::TickBox;
use super::reading::Reading;
use super::{House, Keeper, LastRoll, Lookup, Parties};
use crate::engine::{
    Args, Audience, Cx, Id, Kind, Offer, Outcome, Panel, Param, Pick, Refusal, Spec, Stop, Suggestion, TableRow, Then,
    Value, Verb, World, text,
};

const PIECES: &[&str] = &["unit", "command", "leader", "side"];

pub fn verb<R: House>(key: char) -> Verb<R> {
    let spec = Spec::new("table", "Rolls on a look-up table, and records the result")
        .key(key)
        .param(Param::word::<Id>("table", "The table"))
        .param(Param::piece("unit", PIECES, "Who rolls").optional())
        .param(Param::key::<Id>("target", "Whom it is aimed at").of(Kind::Piece(PIECES)))
        .param(Param::word::<Id>("modifiers", "The modifiers that apply").rest())
        .param(Param::key::<u32>("count", "How many dice, if not the table's own number").seldom())
        .param(Param::key::<u32>("plus", "A modifier that the table does not list").seldom())
        .param(Param::key::<u32>("minus", "The same, taken away").seldom())
        .param(Param::count("total", "What the dice add up to, before modifiers"))
        .param(Param::count("hits", "How many dice scored"));
    Verb::new(spec, table).offered(offer).suggesting(suggest)
}

fn table<R: House>(cx: &mut Cx<R>, args: &Args) -> Outcome {
    let first = cx.lookup(args.id("table")?)?;
    let chain = first.chain(R::lookups(cx.tables()));
    let roller = args.ids("unit").next();
    let ticked = ticked(cx, chain.clone(), args)?;
    let mut parties = parties(cx, first, args)?;
    let victim = parties.target.as_ref().or(roller).cloned().unwrap_or_default();
    let strength = |cx: &Cx<R>| cx.piece(&victim).map_or(0, |piece| piece.strength);
    let strength_before = strength(cx);

    cx.done(&first.line(), roller);
    let mut count = args.get("count");
    let mut extra = i64::from(args.or_default::<u32>("plus")) - i64::from(args.or_default::<u32>("minus"));
    for table in chain.clone() {
        let reading = Reading::new(cx, table, &parties, &ticked, count).with_extra(std::mem::take(&mut extra));
        let [who, opponent] = [roller, parties.target.as_ref()].map(|id| id.cloned().unwrap_or_default());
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
    if chain.clone().any(Lookup::can_cost_strength) {
        cx.fact("lost", strength_before.saturating_sub(strength(cx)));
    }
    Ok(Then::Done)
}

/// Checks the pieces that the line names, and remembers the roll unless its target is a secret.
fn parties<R: House>(cx: &mut Cx<R>, table: &Lookup, args: &Args) -> Result<Parties, Stop> {
    let (roller, target) = (args.ids("unit").next(), args.get::<Id>("target"));
    for id in roller.into_iter().chain(&target) {
        let status = cx.base(id)?.status;
        if !cx.base(id)?.is_active() {
            cx.forbid(&table.section, format_args!("{id} is {status}"))?;
        }
    }
    if let (Some(track), None, None) = (&table.per, roller, args.get::<u32>("count")) {
        return Err(Refusal::new(format!("the dice go by `{track}`: name who rolls, or give count=N")).into());
    }
    let (turn, is_secret) = (cx.board().turn, target.as_ref().is_some_and(|id| cx.audience_of(id) != Audience::All));
    if let Some(roller) = roller.filter(|_| cx.explains() && !is_secret)
        && let Some(last) = R::last_roll_mut(cx.piece_mut(roller)?)
    {
        *last = LastRoll { turn, table: table.id.clone(), target: target.clone().or(last.target.take()) };
    }
    let own = match (roller, table.keeper) {
        (None, Keeper::Nobody) => Parties::of(cx.sides()),
        _ => Parties::of(roller),
    };
    Ok(Parties { target, ..own })
}

fn ticked<'t, R: House>(
    cx: &Cx<R>,
    chain: impl Iterator<Item = &'t Lookup> + Clone,
    args: &Args,
) -> Result<Vec<&'t Id>, Refusal> {
    let boxes = || chain.clone().flat_map(|table| &table.modifiers);
    let unknown = |id: &Id| {
        // A mistyped unit ends up among the modifiers.
        let may_be_unit = args.ids("unit").next().is_none();
        let known = cx.present(Keeper::Unit).filter(|_| may_be_unit);
        let names = boxes().map(|tick| &tick.id).chain(known.map(|unit| &unit.id)).map(Id::as_str);
        Refusal::new(text::unknown(if may_be_unit { "unit or modifier" } else { "modifier" }, id.as_str(), names))
    };
    let find = |id: &Id| boxes().find(|tick| tick.id == *id).ok_or_else(|| unknown(id));
    let ticked: Vec<&TickBox> = args.ids("modifiers").unique().map(find).try_collect()?;
    for (place, tick) in ticked.iter().enumerate() {
        let rival = ticked.iter().take(place).find(|other| other.group == tick.group);
        if let (Some(rival), Some(group)) = (rival, &tick.group) {
            return Err(Refusal::new(format!("`{}` and `{}` are both {group}: choose one", rival.id, tick.id)));
        }
    }
    Ok(ticked.into_iter().map(|tick| &tick.id).collect())
}

fn offer<R: House>(world: &World<R>) -> Offer {
    if R::lookups(world.tables()).is_empty() { Offer::Hidden } else { Offer::Timely }
}

fn is_timely<R: House>(world: &World<R>, table: &Lookup) -> bool {
    let line = table.line();
    table.phase.as_ref().is_some_and(|phase| phase.is(&world.board().phase))
        || world.board().due.iter().any(|due| due.verb == line)
}

fn suggest<R: House>(world: &World<R>, args: &Args, param: &str) -> Suggestion {
    let all = R::lookups(world.tables());
    let Some(table) = args.id("table").and_then(|id| world.lookup(id)).ok().filter(|_| param != "table") else {
        let timely = all.iter().find(|table| is_timely(world, table)).map(|table| &table.id);
        let picks = all.iter().map(|table| Pick::new(&table.id).label(&table.name));
        return if param == "table" { Suggestion::among(picks).starting_at(timely) } else { Suggestion::default() };
    };
    let roller = args.ids("unit").next().and_then(|id| world.piece(id));
    match param {
        "unit" => suggest_roller(world, table),
        "target" if table.chain(all).any(Lookup::has_target) => {
            let is_enemy = |unit: &&R::Piece| roller.is_none_or(|roller| roller.side != unit.side);
            let enemies = world.present(Keeper::Unit).filter(is_enemy).collect_vec();
            let last = roller.and_then(|roller| R::last_roll(roller)?.target.as_ref());
            let last = last.filter(|last| enemies.iter().any(|unit| unit.id == **last));
            Suggestion::of_pieces(enemies.into_iter().map(|unit| &**unit)).starting_at(last)
        }
        "modifiers" => {
            let boxes = table.chain(all).flat_map(|table| &table.modifiers).filter(|tick| !tick.is_automatic());
            let picks = boxes.unique_by(|tick| &tick.id).map(|tick| Pick::new(&tick.id).label(tick.describe(1)));
            let ticks = Suggestion::among(picks);
            Suggestion { irrelevant: ticks.picks.is_empty(), ..ticks }
        }
        "target" => Suggestion::relevant_if(false),
        _ => Suggestion::default(),
    }
}

/// Those for whom the roll is due come first, then those whose go it is, then the rest of their side.
/// The dialog starts on the first of them that has not yet made this roll in this turn.
fn suggest_roller<R: House>(world: &World<R>, table: &Lookup) -> Suggestion {
    let line = table.line();
    let is_due = |piece: &R::Piece| world.is_due(&line, Some(&piece.id));
    let has_rolled = |piece: &R::Piece| {
        R::last_roll(piece).is_some_and(|last| last.table == table.id && last.turn == world.board().turn)
    };
    let rank = |piece: &&R::Piece| (!is_due(piece), !world.is_acting(piece), piece.side != world.board().side);
    let rollers = world.present(table.keeper).sorted_by_key(rank).collect_vec();
    let timely = rollers.iter().filter(|piece| is_due(piece) || world.is_acting(piece));
    let likely = timely.min_by_key(|piece| !is_due(piece) && has_rolled(piece)).map(|piece| &piece.id);
    let suggestion = Suggestion::of_pieces(rollers.iter().map(|piece| &***piece)).starting_at(likely);
    Suggestion { irrelevant: table.keeper == Keeper::Nobody, ..suggestion }
}

/// Every table in a line, for reference; `None` if there are none.
pub fn panel<R: House>(world: &World<R>) -> Option<Panel> {
    let tables = R::lookups(world.tables());
    let rows = tables.iter().map(|table| {
        let per = table.per.as_ref().map_or(String::new(), |track| match table.every {
            Some(every) => format!(" per {every} {track}"),
            None => format!(" per {track}"),
        });
        let needs = table.hits.map(|hits| format!(", {hits}")).or(table.against.map(|dice| format!(" against {dice}")));
        let needs = needs.unwrap_or_default();
        let onward = table.hits_go_to.iter().map(|next| format!("hits go to {next}"));
        let results = table.rows.iter().map(|row| format!("{} {}", row.roll, row.text)).chain(onward).join("; ");
        TableRow {
            cells: vec![table.id.to_string(), format!("{}{per}{needs}", table.dice), results],
            ..TableRow::default()
        }
    });
    (!tables.is_empty()).then(|| Panel::table("Tables", &["table", "dice", "results"], rows))
}
