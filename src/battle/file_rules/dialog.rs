//! What the screen offers for the verb `table`: its dialog, the tables' own keys, and a panel of them.

use itertools::Itertools;

use super::modifiers::{Aim, TickBox};
use super::table::TableArgs;
use super::{FileRules, Lookup, OwnerKind, Scene};
use crate::engine::{DialogCx, GridRow, Line, Offer, Panel, ParamName, Pick, Shortcut, Suggestion, World};

pub fn offer<R: FileRules>(world: &World<R>) -> Offer {
    match R::lookups(world.tables()) {
        [] => Offer::Hidden,
        tables => Offer::timely_if(tables.iter().any(|table| table.key.is_none() && !table.hidden)),
    }
}

fn is_timely<R: FileRules>(world: &World<R>, table: &Lookup) -> bool {
    let line = table.line();
    table.phase.as_ref().is_some_and(|phase| phase.is(&world.turn_state().phase))
        || world.turn_state().due.iter().any(|due| due.verb == line)
}

/// A key for each table that has one.
pub fn shortcuts<R: FileRules>(world: &World<R>) -> Vec<Shortcut> {
    let shortcut = |table: &Lookup| {
        Some(Shortcut {
            key: table.key.as_ref()?.chars().next()?,
            label: table.id.to_string(),
            help: format!("table {}: {}", table.id, table.title()),
            line: Line::new("table").word(&table.id),
            is_timely: table.phase.is_none() || is_timely(world, table),
        })
    };
    R::lookups(world.tables()).iter().filter_map(shortcut).collect()
}

pub fn suggest<R: FileRules>(world: &DialogCx<R>, args: &TableArgs, param: ParamName) -> Suggestion {
    let all = R::lookups(world.tables());
    if param == TableArgs::table {
        let timely = all.iter().find(|table| is_timely(world, table)).map(|table| &table.id);
        let offered = all.iter().filter(|table| !table.hidden || is_timely(world, table));
        let picks = offered.map(|table| Pick::new(&table.id).label(&table.name));
        return Suggestion::among(picks).starting_at(timely);
    }
    let is_ask = |table: &Lookup| table.asks.iter().any(|ask| ask.id.is(param.as_str()));
    let Ok(table) = world.lookup(&args.table) else {
        return Suggestion::relevant_if(param != TableArgs::with && !all.iter().any(is_ask));
    };
    match param {
        TableArgs::unit => suggest_roller(world, table),
        TableArgs::target if table.chain(all).any(|it| it.layout().uses.target) => suggest_target(world, table, args),
        TableArgs::modifiers => {
            let boxes = table.chain(all).flat_map(|table| &table.modifiers).filter(|tick| tick.is_offered());
            let ticks = Suggestion::among(
                boxes.clone().unique_by(|it| &it.id).map(|it| Pick::new(&it.id).label(it.describe())),
            );

            Suggestion { irrelevant: ticks.picks.is_empty(), ..ticks.starting_at(likely_boxes(world, args, boxes)) }
        }
        TableArgs::with if table.chain(all).any(|it| it.layout().uses.weapon) => suggest_weapons(world, table, args),
        TableArgs::count => Suggestion::relevant_if(table.dice.is_some()),
        TableArgs::plus | TableArgs::minus => Suggestion::relevant_if(table.takes_extra()),
        _ => match table.chain(all).flat_map(|table| &table.asks).find(|ask| ask.id.is(param.as_str())) {
            Some(ask) => {
                let pair = args.unit.as_ref().zip(args.target.as_ref()).filter(|_| ask.is_range());
                let range = pair.and_then(|(unit, target)| world.range_between(unit, target));
                let whole = range.map(|inches| f64::from(inches).ceil());
                Suggestion { required: ask.default.is_none(), ..Suggestion::default().starting_at(whole) }
            }
            None => Suggestion::relevant_if(false),
        },
    }
}

/// The boxes that the target's range and cover seem to call for, and of each group only the first.
fn likely_boxes<'t, R: FileRules>(
    world: &World<R>,
    args: &TableArgs,
    boxes: impl Iterator<Item = &'t TickBox>,
) -> Option<String> {
    let ids = Aim::between(world, args.unit.as_ref()?, args.target.as_ref()?)?.ticks(boxes).join(",");
    Some(ids).filter(|ids| !ids.is_empty())
}

/// Those for whom the roll is due come first, then those whose go it is, then the rest of their side.
/// The dialog starts on the first of them that has not yet made this roll in this turn.
fn suggest_roller<R: FileRules>(world: &DialogCx<R>, table: &Lookup) -> Suggestion {
    let (line, turn_state) = (table.line(), world.turn_state());
    let is_due = |piece: &R::Piece| world.is_due(&line, Some(&piece.id));
    let has_the_go = |piece: &R::Piece| {
        (world.is_acting(piece) || turn_state.side.as_ref() == Some(&piece.id)) && !R::has_stopped(world, piece)
    };
    let has_rolled = |piece: &R::Piece| {
        let last = world.last_where(&piece.id, |it: &TableArgs| it.table == table.id);
        last.is_some_and(|last| last.turn == turn_state.turn)
    };
    let is_unarmed = |piece: &R::Piece| table.layout().uses.weapon && usable_weapons(world, table, piece).is_empty();
    let rank = |piece: &&R::Piece| (!is_due(piece), !has_the_go(piece), piece.side != turn_state.side);
    let rollers = world.present(table.owner_kind).sorted_by_key(rank).collect_vec();
    let timely = rollers.iter().filter(|piece| is_due(piece) || (has_the_go(piece) && !is_unarmed(piece)));
    let likely = timely.min_by_key(|piece| !is_due(piece) && has_rolled(piece)).map(|piece| &piece.id);
    let suggestion = Suggestion::of_pieces(rollers.iter().map(|piece| &***piece)).starting_at(likely);
    let is_nobodys = table.owner_kind == OwnerKind::Nobody;
    Suggestion { irrelevant: is_nobodys, required: !is_nobodys && table.dice.is_none(), ..suggestion }
}

/// It starts on the opponent in what is due, or else on the roller's last target.
fn suggest_target<R: FileRules>(world: &DialogCx<R>, table: &Lookup, args: &TableArgs) -> Suggestion {
    let roller = args.unit.as_ref().and_then(|id| world.piece(id));
    let is_fit =
        |unit: &&R::Piece| roller.is_none_or(|it| (it.side == unit.side) == table.friendly && it.id != unit.id);
    let targets = world.present(OwnerKind::Unit).filter(is_fit).collect_vec();
    let last = || world.last_where(&roller?.id, |it: &TableArgs| it.target.is_some())?.args.target;
    let due = world.due_against(&table.line(), args.unit.as_ref());
    let likely = due.cloned().or_else(last);
    let likely = likely.filter(|likely| targets.iter().any(|unit| unit.id == *likely));
    let suggestion = Suggestion::of_pieces(targets.into_iter().map(|unit| &**unit)).starting_at(likely);
    let suggestion = match roller.filter(|it| due.is_none() && !table.friendly && world.whereabouts(it).is_some()) {
        Some(roller) => world.aimed_from(&roller.id, suggestion),
        None => suggestion,
    };
    Suggestion { required: table.dice.is_none(), ..suggestion }
}

/// The weapons that a piece might use on a table, before its asks and its target are known.
fn usable_weapons<R: FileRules>(world: &World<R>, table: &Lookup, piece: &R::Piece) -> Vec<Pick> {
    let is_usable = |armed: &_| {
        let scene = Scene { weapon: Some(*armed), ..Scene::of([&piece.id]) };
        table.with.as_ref().is_none_or(|condition| world.holds(condition, &scene).unwrap_or(true))
    };
    world.weapons_of(piece).filter(is_usable).map(|(weapon, _)| Pick::new(&weapon.id).label(weapon.title())).collect()
}

fn suggest_weapons<R: FileRules>(world: &World<R>, table: &Lookup, args: &TableArgs) -> Suggestion {
    let roller = args.unit.as_ref().and_then(|id| world.piece(id));
    let picks = roller.map(|roller| usable_weapons(world, table, roller)).unwrap_or_default();
    Suggestion { irrelevant: picks.len() < 2, ..Suggestion::among(picks) }
}

/// Every table in a line, for reference; `None` if there are none.
pub fn panel<R: FileRules>(world: &World<R>) -> Option<Panel> {
    let tables = R::lookups(world.tables());
    let rows = tables.iter().map(|table| {
        let (dice, results) = summary(table);
        GridRow { cells: vec![table.id.to_string(), dice, results], ..GridRow::default() }
    });
    (!tables.is_empty()).then(|| Panel::grid("Tables", &["table", "dice", "results"], rows))
}

/// Its dice, and what they give.
fn summary(table: &Lookup) -> (String, String) {
    let Some(dice) = &table.dice else {
        let rolled = table.layout().rolled();
        return (
            "in steps".to_owned(),
            format!("{}: {}", table.title(), rolled.format(", ")).trim_end_matches([':', ' ']).into(),
        );
    };
    let per = table.per.as_ref().map_or(String::new(), |track| match &table.every {
        Some(every) => format!(" per {every} {track}"),
        None => format!(" per {track}"),
    });
    let against = table.against.as_ref().map(|dice| format!(" against {dice}"));
    let needs = table.hits.as_ref().map(|hits| format!(", {hits}")).or(against).unwrap_or_default();
    let onward = table.hits_go_to.iter().map(|next| format!("hits go to {next}"));
    let results = table.rows.iter().map(|row| format!("{} {}", row.roll, row.text)).chain(onward).join("; ");
    (format!("{dice}{per}{needs}"), results)
}
