//! A map, already projected onto a plane.

use crate::engine::{Id, Line};

/// Miles east and north of any origin or, on a battle's table, inches.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Map {
    pub strokes: Vec<Stroke>,
    pub places: Vec<Place>,
    pub pins: Vec<Pin>,
    /// The place that matters just now, such as the next battle's.
    pub focus: Option<Id>,
    /// Where battles have been fought, or wait to be.
    pub battlefields: Vec<Id>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub kind: StrokeKind,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StrokeKind {
    Border,
    SeaLane,
    Track,
    River,
    Road,
    Hedge,
    Wire,
    Railway,
    Coast,
    TableEdge,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub id: Id,
    pub name: String,
    pub at: Point,
    pub rank: Rank,
    pub is_rough: bool,
    /// The name of the alliance that holds it.
    pub holder: Option<String>,
    /// "rough, port, Galicia"
    pub summary: String,
}

/// Greater places keep their labels when the map is crowded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    #[default]
    Minor,
    Key,
    Fortress,
}

/// A force on the map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pin {
    pub piece: Id,
    pub place: Id,
    pub label: String,
    /// The name of its alliance, as in [`Place::holder`].
    pub holder: String,
}

/// What there is to know about one picked piece.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inspection {
    /// Sentences, such as where its supply comes from or why it has none.
    pub notes: Vec<String>,
    /// Where it can go, likeliest first.
    pub routes: Vec<Route>,
    /// The places of its supply route, from where it stands.
    pub supply: Vec<Id>,
}

impl Inspection {
    pub fn of(notes: impl IntoIterator<Item = String>) -> Self {
        Self { notes: notes.into_iter().collect(), ..Self::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// The places entered, ending with the destination.
    pub through: Vec<Id>,
    pub chance: f64,
    /// The command line that attempts it.
    pub line: Line,
}
