//! A campaign's map in characters, since Markdown has no drawings.

use std::collections::BTreeMap;

use itertools::Itertools;
use minijinja::{Value, context};

use crate::engine::{Map, Point, StrokeKind};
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

fn cell(at: Point) -> (u8, u8) {
    ((at.y / ROW_HEIGHT).round() as u8, at.x.round() as u8)
}

/// Points along a line, about a column apart.
fn between((from, to): (Point, Point)) -> impl Iterator<Item = Point> {
    let steps = ((to.x - from.x).hypot(to.y - from.y).ceil() as u8).max(1);
    let shares = (0..=steps).map(move |step| f64::from(step) / f64::from(steps));
    shares.map(move |share| Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share })
}
