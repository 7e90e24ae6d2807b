//! What the screen offers for the verb `table`, and its panel of tables.

use itertools::Itertools;

use super::table::TableArgs;
use super::{FileRules, Lookup, OwnerKind};
use crate::engine::{DialogCx, GridRow, Offer, Panel, ParamName, Pick, Suggestion, World};

pub fn offer<R: FileRules>(world: &World<R>) -> Offer {
    if R::lookups(world.tables()).is_empty() { Offer::Hidden } else { Offer::Timely }
}

fn is_timely<R: FileRules>(world: &World<R>, table: &Lookup) -> bool {
    let line = table.line();
    table.phase.as_ref().is_some_and(|phase| phase.is(&world.turn_state().phase))
        || world.turn_state().due.iter().any(|due| due.verb == line)
}

pub fn suggest<R: FileRules>(world: &DialogCx<R>, args: &TableArgs, param: ParamName) -> Suggestion {
    let all = R::lookups(world.tables());
    if param == TableArgs::table {
        let timely = all.iter().find(|table| is_timely(world, table)).map(|table| &table.id);
        let picks = all.iter().map(|table| Pick::new(&table.id).label(&table.name));
        return Suggestion::among(picks).starting_at(timely);
    }
    let Ok(table) = world.lookup(&args.table) else { return Suggestion::default() };
    let roller = args.unit.as_ref().and_then(|id| world.piece(id));
    match param {
        TableArgs::unit => suggest_roller(world, table),
        TableArgs::target if table.chain(all).any(Lookup::has_target) => {
            let is_enemy = |unit: &&R::Piece| roller.is_none_or(|roller| roller.side != unit.side);
            let enemies = world.present(OwnerKind::Unit).filter(is_enemy).collect_vec();
            let last = roller.and_then(|roller| world.last_where(&roller.id, |it: &TableArgs| it.target.is_some()));
            let last =
                last.and_then(|last| last.args.target).filter(|last| enemies.iter().any(|unit| unit.id == *last));
            Suggestion::of_pieces(enemies.into_iter().map(|unit| &**unit)).starting_at(last)
        }
        TableArgs::modifiers => {
            let boxes = table.chain(all).flat_map(|table| &table.modifiers).filter(|tick| !tick.is_automatic());
            let picks = boxes.unique_by(|tick| &tick.id).map(|tick| Pick::new(&tick.id).label(tick.describe(1)));
            let ticks = Suggestion::among(picks);
            Suggestion { irrelevant: ticks.picks.is_empty(), ..ticks }
        }
        TableArgs::target => Suggestion::relevant_if(false),
        _ => Suggestion::default(),
    }
}

/// Those for whom the roll is due come first, then those whose go it is, then the rest of their side.
/// The dialog starts on the first of them that has not yet made this roll in this turn.
fn suggest_roller<R: FileRules>(world: &DialogCx<R>, table: &Lookup) -> Suggestion {
    let line = table.line();
    let is_due = |piece: &R::Piece| world.is_due(&line, Some(&piece.id));
    let has_rolled = |piece: &R::Piece| {
        let last = world.last_where(&piece.id, |it: &TableArgs| it.table == table.id);
        last.is_some_and(|last| last.turn == world.turn_state().turn)
    };
    let rank = |piece: &&R::Piece| (!is_due(piece), !world.is_acting(piece), piece.side != world.turn_state().side);
    let rollers = world.present(table.owner_kind).sorted_by_key(rank).collect_vec();
    let timely = rollers.iter().filter(|piece| is_due(piece) || world.is_acting(piece));
    let likely = timely.min_by_key(|piece| !is_due(piece) && has_rolled(piece)).map(|piece| &piece.id);
    let suggestion = Suggestion::of_pieces(rollers.iter().map(|piece| &***piece)).starting_at(likely);
    Suggestion { irrelevant: table.owner_kind == OwnerKind::Nobody, ..suggestion }
}

/// Every table in a line, for reference; `None` if there are none.
pub fn panel<R: FileRules>(world: &World<R>) -> Option<Panel> {
    let tables = R::lookups(world.tables());
    let rows = tables.iter().map(|table| {
        let per = table.per.as_ref().map_or(String::new(), |track| match table.every {
            Some(every) => format!(" per {every} {track}"),
            None => format!(" per {track}"),
        });
        let against = table.against.as_ref().map(|dice| format!(" against {dice}"));
        let needs = table.hits.map(|hits| format!(", {hits}")).or(against);
        let needs = needs.unwrap_or_default();
        let onward = table.hits_go_to.iter().map(|next| format!("hits go to {next}"));
        let results = table.rows.iter().map(|row| format!("{} {}", row.roll, row.text)).chain(onward).join("; ");
        GridRow {
            cells: vec![table.id.to_string(), format!("{}{per}{needs}", table.dice), results],
            ..GridRow::default()
        }
    });
    (!tables.is_empty()).then(|| Panel::grid("Tables", &["table", "dice", "results"], rows))
}
