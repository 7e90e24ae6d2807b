//! A map in characters, since Markdown has no drawings.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use minijinja::{Value, context};

use crate::engine::{GroundView, Map, Point, StrokeKind};
use crate::output::html::Colours;
use crate::output::html::map::Frame;

const COLUMNS: f64 = 72.0;
/// A character is about twice as tall as it is wide.
const ROW_HEIGHT: f64 = 2.0;
const HOLDERS_SIGNS: [char; 6] = ['#', '@', '%', '+', '=', 'x'];
const UNHELD: char = 'o';

pub fn drawing(map: &Map, colours: &Colours) -> Option<Value> {
    let frame = Frame::fit(map, Point { x: COLUMNS, y: COLUMNS })?;
    let signs = colours.holders().map(|(name, _)| name).zip(HOLDERS_SIGNS).collect_vec();
    let coasts = map.strokes.iter().filter(|stroke| stroke.kind == StrokeKind::Coast);
    let shore = coasts.flat_map(|coast| coast.points.iter().map(|point| frame.place(*point)).tuple_windows());
    let places = map.places.iter().map(|place| {
        let held = signs.iter().find(|(name, _)| place.holder.as_deref() == Some(name));
        (frame.place(place.at), held.map_or(UNHELD, |(_, sign)| *sign))
    });
    let marks = shore.flat_map(between).map(|at| (at, '.')).chain(places);
    let cells: BTreeMap<_, _> = marks.map(|(at, sign)| (cell(at), sign)).collect();
    let (rows, columns) = cell(frame.size);
    let lines = (0..=rows).map(|row| {
        let line: String = (0..=columns).map(|column| cells.get(&(row, column)).unwrap_or(&' ')).collect();
        line.trim_end().to_owned()
    });
    let key = signs.iter().map(|(name, sign)| context! { name => *name, sign => *sign });
    Some(context! { lines => lines.collect::<Value>(), key => key.collect::<Value>(), unheld => UNHELD })
}

/// A battle's table, with its troops and the names of its places.
pub fn ground(ground: &GroundView) -> Option<Value> {
    let frame = Frame::fit(&ground.map, Point { x: COLUMNS, y: COLUMNS })?;
    let ((rows, columns), (low, high)) = (cell(frame.size), ground.table.corners());
    let inches = (high.x - low.x) / frame.size.x;
    let surface = |(row, column): (u8, u8)| {
        let at = Point { x: low.x + f64::from(column) * inches, y: high.y - f64::from(row) * ROW_HEIGHT * inches };
        ((row, column), ground.surface_at(at).sign())
    };
    let mut cells: BTreeMap<_, _> = iproduct!(0..=rows, 0..=columns).map(surface).collect();
    for stroke in &ground.map.strokes {
        let sign = match stroke.kind {
            StrokeKind::River => '~',
            StrokeKind::Hedge => '"',
            StrokeKind::Wire => 'x',
            StrokeKind::Railway => '+',
            StrokeKind::Road => ':',
            _ => '.',
        };
        let legs = stroke.points.iter().map(|point| frame.place(*point)).tuple_windows();
        cells.extend(legs.flat_map(between).map(|at| (cell(at), sign)));
    }
    let counters = ground.counters.iter().map(|counter| (counter.at.into(), counter.label.as_str()));
    let mut written = BTreeMap::new();
    for (at, words) in counters.chain(ground.map.places.iter().map(|place| (place.at, place.name.as_str()))) {
        let ((row, column), length) = (cell(frame.place(at)), u8::try_from(words.chars().count()).unwrap_or(u8::MAX));
        let start = column.saturating_sub(length / 2).min(columns.saturating_sub(length));
        let mut near =
            [0, 1, -1, 2, -2].into_iter().filter_map(|by| row.checked_add_signed(by)).filter(|it| *it <= rows);
        let is_free = |row: &u8| (start..start.saturating_add(length)).all(|it| !written.contains_key(&(*row, it)));
        if let Some(row) = near.find(is_free) {
            written.extend((start..=columns).map(|column| (row, column)).zip(words.chars()));
        }
    }
    cells.extend(written);
    Some(
        (0..=rows)
            .map(|row| (0..=columns).filter_map(|column| cells.get(&(row, column))).collect::<String>())
            .collect(),
    )
}

fn cell(at: Point) -> (u8, u8) {
    ((at.y / ROW_HEIGHT).round() as u8, at.x.round() as u8)
}

/// Points along a line, about a column apart.
fn between((from, to): (Point, Point)) -> impl Iterator<Item = Point> {
    let steps = ((to.x - from.x).hypot(to.y - from.y).ceil() as u8).max(1);
    let shares = (0..=steps).map(move |step| f64::from(step) / f64::from(steps));
    shares.map(move |share| Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share })
}
