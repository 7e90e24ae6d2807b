//! A campaign's map, laid out for `map.html`.

use std::cmp::Reverse;

use itertools::Itertools;
use minijinja::{Value, context};
use unicode_width::UnicodeWidthStr;

use super::{Colours, tenths};
use crate::engine::{Id, Map, MapPlace, Point, Rank, StrokeKind, View};

const WIDTH: f64 = 900.0;
const TALLEST: f64 = 800.0;
const MARGIN: f64 = 36.0;
/// The room that a letter of a label takes, and that a place's own symbol takes around its centre.
pub(super) const LETTER: Point = Point { x: 6.3, y: 13.0 };
const SYMBOL: f64 = 6.5;
const MARKED_SYMBOL: f64 = 11.5;

/// Fits a map into a rectangle whose y runs down the page.
pub struct Frame {
    north_west: Point,
    scale: f64,
    pub size: Point,
}

impl Frame {
    pub fn fit(map: &Map, room: Point) -> Option<Self> {
        let points =
            || map.strokes.iter().flat_map(|stroke| &stroke.points).chain(map.places.iter().map(|place| &place.at));
        let (west, east) = points().map(|point| point.x).minmax().into_option()?;
        let (south, north) = points().map(|point| point.y).minmax().into_option()?;
        let (wide, tall) = ((east - west).max(1.0), (north - south).max(1.0));
        let scale = (room.x / wide).min(room.y / tall);
        Some(Self { north_west: Point { x: west, y: north }, scale, size: Point { x: wide * scale, y: tall * scale } })
    }

    pub fn place(&self, point: Point) -> Point {
        Point { x: (point.x - self.north_west.x) * self.scale, y: (self.north_west.y - point.y) * self.scale }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub corner: Point,
    pub size: Point,
}

impl Patch {
    fn overlaps(&self, other: &Self) -> bool {
        let meet = |a: f64, a_size: f64, b: f64, b_size: f64| a < b + b_size && b < a + a_size;
        meet(self.corner.x, self.size.x, other.corner.x, other.size.x)
            && meet(self.corner.y, self.size.y, other.corner.y, other.size.y)
    }
}

/// The parts of the drawing that are already written on.
pub(super) struct Lettering {
    pub symbols: Vec<Patch>,
    pub words: Vec<Patch>,
    pub width: f64,
}

impl Lettering {
    /// The patches around a point in which `words` could stand, best first.
    pub fn around(&self, at: Point, radius: f64, words: &str, padding: f64) -> Vec<Patch> {
        let size = Point { x: words.width() as f64 * LETTER.x + padding, y: LETTER.y + padding / 4.0 };
        let (left, centre, right) = (-radius - size.x, -size.x / 2.0, radius);
        let (above, level, below) = (-radius - size.y, -size.y / 2.0, radius);
        let offsets = [(centre, above), (centre, below), (right, level), (left, level), (right, above), (left, above)]
            .into_iter()
            .chain([(right, below), (left, below), (centre, above - size.y), (centre, below + size.y)]);
        // A pin has a stalk, so it may stand further off.
        let further = [2.0, 3.0].into_iter().filter(|_| padding > 0.0).flat_map(|rows| {
            [centre, right, left]
                .map(|x| [(x, above - rows * size.y), (x, below + rows * size.y)])
                .into_iter()
                .flatten()
        });
        let patches = offsets.chain(further).map(|(x, y)| Patch { corner: Point { x: at.x + x, y: at.y + y }, size });
        patches.filter(|patch| patch.corner.x >= -MARGIN && patch.corner.x + size.x <= self.width + MARGIN).collect()
    }

    /// Takes the patch that covers least. Words that are not `needed` are left out rather than cover anything.
    pub fn write(&mut self, choices: &[Patch], words: &str, is_needed: bool) -> Option<Value> {
        let covered = |patch: &Patch| {
            let count = |things: &[Patch]| things.iter().filter(|thing| thing.overlaps(patch)).count();
            (count(&self.words), count(&self.symbols))
        };
        let patch =
            *choices.iter().min_by_key(|patch| covered(patch)).filter(|patch| is_needed || covered(patch) == (0, 0))?;
        self.words.push(patch);
        let Patch { corner, size } = patch;
        Some(
            context! { words, x => tenths(corner.x), y => tenths(corner.y), width => tenths(size.x), height => size.y },
        )
    }
}

pub fn drawing(view: &View) -> Option<Value> {
    let (map, colours) = (view.map.as_ref()?, Colours::of(view));
    let frame = Frame::fit(map, Point { x: WIDTH - 2.0 * MARGIN, y: TALLEST })?;
    let symbols = map.places.iter().map(|place| {
        let (at, half) = (frame.place(place.at), radius(map, &place.id) - 1.0);
        Patch { corner: Point { x: at.x - half, y: at.y - half }, size: Point { x: 2.0 * half, y: 2.0 * half } }
    });
    let mut lettering = Lettering { symbols: symbols.collect(), words: Vec::new(), width: frame.size.x };
    // Whatever is lettered first gets the best of the room.
    let (minor, great): (Vec<_>, Vec<_>) =
        map.places.iter().partition(|place| !matters(map, place) && place.rank == Rank::Minor);
    let draw = |places: Vec<&MapPlace>, lettering: &mut Lettering| {
        let greatest_first = places.into_iter().sorted_by_key(|place| Reverse((matters(map, place), place.rank)));
        greatest_first.map(|place| symbol(map, place, &frame, &colours, lettering)).collect_vec()
    };
    let great = draw(great, &mut lettering);
    let pins = pins(map, &frame, &colours, &mut lettering);
    let places = draw(minor, &mut lettering).into_iter().chain(great);
    Some(context! {
        margin => MARGIN,
        width => (frame.size.x + 2.0 * MARGIN).round(),
        height => (frame.size.y + 2.0 * MARGIN).round(),
        strokes => strokes(map, &frame),
        places => places.collect::<Value>(),
        pins,
        key => key(map),
        holders => colours.holders().map(|(name, colour)| holder(map, name, colour)).collect::<Value>(),
    })
}

/// The room that a place's sign takes around its centre.
fn radius(map: &Map, place: &Id) -> f64 {
    if map.focus.iter().chain(&map.battlefields).contains(place) { MARKED_SYMBOL } else { SYMBOL }
}

/// Whether a force stands there, or a battle has been fought there.
fn matters(map: &Map, place: &MapPlace) -> bool {
    map.focus.iter().chain(&map.battlefields).chain(map.pins.iter().map(|pin| &pin.place)).contains(&place.id)
}

/// Which signs the map has.
fn key(map: &Map) -> Value {
    let has_rank = |rank| map.places.iter().any(|place| place.rank == rank);
    let kinds = map.strokes.iter().map(|stroke| stroke.kind).filter(|kind| *kind != StrokeKind::Coast).sorted().dedup();
    context! {
     fortress => has_rank(Rank::Fortress), key => has_rank(Rank::Key), minor => has_rank(Rank::Minor),
     rough => map.places.iter().any(|place| place.is_rough), battlefield => !map.battlefields.is_empty(), focus => map.focus.is_some(),
     strokes => kinds.map(stroke_class).collect::<Value>(),
    }
}

pub(super) fn stroke_class(kind: StrokeKind) -> &'static str {
    match kind {
        StrokeKind::Coast => "coast",
        StrokeKind::Border => "border",
        StrokeKind::SeaLane => "sea-lane",
        StrokeKind::Track => "track",
        StrokeKind::River => "river",
        StrokeKind::Road => "road",
        StrokeKind::Hedge => "hedge",
        StrokeKind::Wire => "wire",
        StrokeKind::Railway => "railway",
        StrokeKind::TableEdge => "table-edge",
    }
}

fn symbol(map: &Map, place: &MapPlace, frame: &Frame, colours: &Colours, lettering: &mut Lettering) -> Value {
    let at = frame.place(place.at);
    context! {
        x => tenths(at.x),
        y => tenths(at.y),
        rank => rank(place.rank),
        colour => colours.holder(place.holder.as_deref()),
        is_focus => map.focus.as_ref() == Some(&place.id),
        id => place.id.as_str(),
        hint => hint(place),
        label => lettering.write(&lettering.around(at, radius(map, &place.id), &place.name, 0.0), &place.name, matters(map, place) || place.rank > Rank::Minor),
        is_rough => place.is_rough,
        is_battlefield => map.battlefields.contains(&place.id),
    }
}

pub(super) fn strokes(map: &Map, frame: &Frame) -> Value {
    let strokes = map.strokes.iter().sorted_by_key(|stroke| (stroke.kind != StrokeKind::Coast, stroke.kind));
    let drawn = strokes.map(|stroke| {
        let points = stroke.points.iter().map(|point| frame.place(*point));
        let kind = match stroke.kind {
            StrokeKind::Coast if stroke.points.first() == stroke.points.last() => "coast shore",
            kind => stroke_class(kind),
        };
        context! { kind, points => points.map(|at| format!("{:.1},{:.1}", at.x, at.y)).join(" ") }
    });
    drawn.collect()
}

fn pins(map: &Map, frame: &Frame, colours: &Colours, lettering: &mut Lettering) -> Value {
    const PADDING: f64 = 12.0;
    let pins = map.pins.iter().filter_map(|pin| {
        let at = frame.place(map.places.iter().find(|place| place.id == pin.place)?.at);
        let label = lettering.write(&lettering.around(at, radius(map, &pin.place), &pin.label, PADDING), &pin.label, true)?;
        Some(context! { colour => colours.holder(Some(&pin.holder)), at_x => tenths(at.x), at_y => tenths(at.y), ..label })
    });
    pins.collect()
}

/// What one side or alliance holds, and where its forces stand.
fn holder(map: &Map, name: &str, colour: &str) -> Value {
    let held = map.places.iter().filter(|place| place.holder.as_deref() == Some(name));
    let forces = map.pins.iter().filter(|pin| pin.holder == name).filter_map(|pin| {
        Some(format!("{} at {}", pin.label, map.places.iter().find(|place| place.id == pin.place)?.name))
    });
    context! { name, colour, places => held.map(|place| &place.name).collect::<Value>(), forces => forces.collect::<Value>() }
}

pub(super) fn hint(place: &MapPlace) -> String {
    let holder = place.holder.as_ref().map(|holder| format!("held by {holder}"));
    [&place.name, &place.summary].into_iter().chain(&holder).filter(|part| !part.is_empty()).join("; ")
}

fn rank(rank: Rank) -> &'static str {
    match rank {
        Rank::Minor => "minor",
        Rank::Key => "key",
        Rank::Fortress => "fortress",
    }
}
