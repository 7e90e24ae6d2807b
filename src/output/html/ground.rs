//! A battle's table, laid out for `ground.html`.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};
use minijinja::{Value, context};
use unicode_width::UnicodeWidthStr;

use super::map::{Frame, LETTER, Lettering, Patch, hint, stroke_class, strokes};
use super::{Colours, tenths};
use crate::engine::{Area, Counter, GroundView, MapPlace, Point, Rank, StrokeKind, View};

/// Small enough for the lettering to be read on a phone.
const ROOM: Point = Point { x: 440.0, y: 440.0 };
const SIGN: f64 = 6.5;
const FOOT: u16 = 12;

/// The table as it stands.
pub fn of(view: &View) -> Option<Value> {
    drawing(view, view.ground.as_ref()?, None)
}

/// `earlier` gives each counter a trail from where it was then.
pub fn drawing(view: &View, ground: &GroundView, earlier: Option<&GroundView>) -> Option<Value> {
    let (frame, colours) = (Frame::fit(&ground.map, ROOM)?, Colours::of(view));
    let sign_of = |place: &MapPlace| centred(frame.place(place.at), Point { x: SIGN * 1.6, y: SIGN * 1.6 });
    let objectives = ground.map.places.iter().filter(|place| place.rank > Rank::Minor);
    let mut lettering =
        Lettering { symbols: objectives.map(sign_of).collect(), words: Vec::new(), width: frame.size.x };

    // Whatever is lettered first gets the best of the room.
    let counters = ground.counters.iter().filter_map(|counter| {
        let was = earlier.and_then(|earlier| earlier.counter(&counter.piece)).filter(|was| was.at != counter.at);
        let (at, from) = (frame.place(counter.at.into()), was.map(|was| frame.place(was.at.into())));
        Some(context! {
            colour => colours.side(counter.side.as_ref()),
            is_blind => counter.is_blind,
            hint => counter_hint(view, counter),
            trail => from.map(|from| format!("{:.1},{:.1} {:.1},{:.1}", from.x, from.y, at.x, at.y)),
            ..lettering.write(&room_for(counter, at, &frame), counter.label.as_str(), true)?
        })
    });
    let counters = counters.collect::<Value>();
    let places = ground.map.places.iter().sorted_by_key(|place| Reverse(place.rank)).map(|place| {
        let (at, is_objective) = (frame.place(place.at), place.rank > Rank::Minor);
        let mut room = lettering.around(at, SIGN, &place.name, 0.0);
        room.splice(..0, room.first().map(|patch| centred(at, patch.size)).filter(|_| !is_objective));
        room.retain(|patch| is_on(&frame, patch));
        let holder = view.sides().find(|side| Some(&side.name) == place.holder.as_ref());
        context! {
            id => place.id.as_str(), x => tenths(at.x), y => tenths(at.y), is_objective,
            colour => colours.side(holder.map(|side| &side.id)),
            hint => hint(place),
            label => lettering.write(&room, &place.name, is_objective || ground.counters.is_empty()),
        }
    });

    let patches = ground.patches.iter().map(|(area, it)| context! { surface => it.name(), ..rectangle(&frame, *area) });
    let zones =
        ground.zones.iter().map(|(side, it)| context! { colour => colours.side(Some(side)), ..rectangle(&frame, *it) });
    let kinds = ground.map.strokes.iter().map(|stroke| stroke.kind).filter(|kind| *kind != StrokeKind::TableEdge);
    let sides = view.sides().map(|side| context! { name => &side.name, colour => colours.side(Some(&side.id)) });
    Some(context! {
        width => tenths(frame.size.x), height => tenths(frame.size.y),
        inches => format!("{} by {}", ground.table.size.0, ground.table.size.1),
        grid => grid(&frame, ground.table),
        strokes => strokes(&ground.map, &frame),
        patches => patches.collect::<Value>(),
        zones => zones.collect::<Value>(),
        places => places.collect::<Value>(),
        counters,
        sides => sides.collect::<Value>(),
        surfaces => ground.surfaces().map(|surface| surface.name()).collect::<Value>(),
        kinds => kinds.sorted().dedup().map(stroke_class).collect::<Value>(),
    })
}

fn centred(at: Point, size: Point) -> Patch {
    Patch { corner: Point { x: at.x - size.x / 2.0, y: at.y - size.y / 2.0 }, size }
}

fn is_on(frame: &Frame, Patch { corner, size }: &Patch) -> bool {
    corner.x >= 0.0 && corner.y >= 0.0 && corner.x + size.x <= frame.size.x && corner.y + size.y <= frame.size.y
}

/// Its own spot, and then others near it, nearest first.
fn room_for(counter: &Counter, at: Point, frame: &Frame) -> Vec<Patch> {
    let size = Point { x: counter.label.as_str().width() as f64 * LETTER.x + 4.0, y: LETTER.y };
    let steps = iproduct!(-4..=4, -4..=4).sorted_by_key(|(east, south): &(i32, i32)| east * east + south * south);
    let near = |(east, south): (i32, i32)| {
        let x = at.x + f64::from(east) * (size.x / 2.0 + 0.1);
        centred(Point { x, y: at.y + f64::from(south) * (size.y / 2.0 + 0.1) }, size)
    };
    steps.map(near).filter(|patch| is_on(frame, patch)).collect()
}

fn counter_hint(view: &View, counter: &Counter) -> String {
    let name = view.piece(&counter.piece).map(|piece| &piece.name).filter(|name| !counter.label.is(name));
    let name = name.filter(|_| !counter.is_blind).map(|name| format!(" {name}")).unwrap_or_default();
    format!("{}{name}: {}", counter.label, counter.whereabouts)
}

fn rectangle(frame: &Frame, area: Area) -> Value {
    let (low, high) = area.corners();
    let (low, high) = (frame.place(low), frame.place(high));
    context! { x => tenths(low.x), y => tenths(high.y), width => tenths(high.x - low.x), height => tenths(low.y - high.y) }
}

/// A path with a line at each foot from the south-west corner.
fn grid(frame: &Frame, table: Area) -> String {
    let feet = |inches: u16| {
        let marks = (FOOT..inches).step_by(FOOT.into()).map(f64::from);
        marks.map(|mark| frame.place(Point { x: mark, y: mark }))
    };
    let upright = feet(table.size.0).map(|at| format!("M{:.1} 0V{:.1}", at.x, frame.size.y));
    upright.chain(feet(table.size.1).map(|at| format!("M0 {:.1}H{:.1}", at.y, frame.size.x))).join("")
}
