//! A game laid out for one viewer. Screens, JSON and pages draw only from here, and know no system.

mod action;
mod dispatch;
mod ground;
mod lazy;
mod map;
mod panel;
mod standing;

pub use action::{ActionView, Phrase, Wording};
pub use dispatch::{Decision, Dispatch};
pub use ground::{Counter, GroundView, Surface};
pub use lazy::Lazy;
pub use map::{Inspection, Map, Pin, Place as MapPlace, Point, Rank, Route, Stroke, StrokeKind};
pub use panel::{GridRow, Panel, PanelBody};
pub use standing::{Losses, Standing};

use rustc_hash::FxHashMap;

use super::{Id, Line, Logged, Scenario, Spot, Value, Viewer, Word};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub about: About,
    pub turn: u32,
    pub phase: Word,
    /// Whose move or card it is.
    pub side: Option<Id>,
    pub card: Option<Id>,
    /// The dealt card or the phase, short enough to be read across the table.
    pub headline: String,
    /// A line under it, such as the command's order.
    pub caption: String,
    pub active: Vec<Id>,
    /// `None` in a game without cards.
    pub deck: Option<DeckView>,
    pub due: Vec<DueView>,
    /// The line that goes on to the next step in which something can happen.
    pub next: Line,
    /// Nothing more can happen in this phase.
    pub is_idle: bool,
    pub standing: Standing,
    pub reminders: Vec<String>,
    pub shortcuts: Vec<Shortcut>,
    /// What is legal but unwise in the forces, for `check`.
    pub warnings: Vec<String>,
    pub over: Option<Over>,
    /// Whether anything is hidden from the table, so that the screen should start public.
    pub has_secrets: bool,
    pub pieces: Vec<PieceView>,
    /// The people who have been seated with `add player`.
    pub players: Vec<PieceView>,
    /// Those of them who have still to say that this go is over.
    pub waiting: Vec<Id>,
    /// The system's own tables and lists, most useful first.
    pub panels: Vec<Panel>,
    pub map: Option<Map>,
    /// A battle's table, if its scenario describes one or positions are kept.
    pub ground: Option<GroundView>,
    /// Each side's strength and losses, where its pieces alone do not tell them.
    pub accounts: Vec<Account>,
    /// A deck that is drawn into players' hands, once for each copy, for printing.
    pub event_cards: Vec<CardView>,
    /// A campaign's battles that wait to be fought.
    pub battles: Vec<Battle>,
    /// The system's own top-level fields, such as `wind`.
    pub fields: Vec<(Word, Value)>,
    /// The latest line still in force.
    pub last: Option<Logged>,
}

/// The strength of a side, or of an army that passes between sides.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Account {
    pub name: String,
    pub side: Option<Id>,
    /// All that it has had, with those who are lost for good.
    pub full: u64,
    pub left: u64,
    /// Those of the lost who will come back.
    pub in_hospital: u64,
    pub units: usize,
    pub units_lost: usize,
}

/// The letters that the screen keeps for itself in every game, and that no [`Shortcut`] can have.
pub const SCREEN_KEYS: &str = "ABERSUblnqtuv";

/// A key that opens a dialog with the start of its line filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct Shortcut {
    pub key: char,
    pub label: String,
    pub help: String,
    pub line: Line,
    /// It belongs to this moment of the turn.
    pub is_timely: bool,
}

/// What the engine adds to every view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct About {
    pub system: &'static str,
    pub system_title: &'static str,
    pub credit: &'static str,
    pub title: String,
    pub briefing: String,
    pub sketch_map: String,
    /// The briefings of those sides that the viewer may read.
    pub orders: Vec<(Id, String)>,
    /// The victory rule in sentences, and who holds what. The system fills it in.
    pub victory: Vec<String>,
    pub settings: Vec<Setting>,
    /// Only for the umpire.
    pub seed: Option<u64>,
    pub viewer: Option<Viewer>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub name: Word,
    pub value: Value,
    pub reason: Word,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeckView {
    pub left: usize,
    /// The cards to come as the viewer knows them, sorted by id.
    pub undealt: Vec<Id>,
    /// The cards to come, in order. Only for the umpire.
    pub order: Option<Vec<Id>>,
    /// Every card that the viewer knows of, once for each copy, for printing.
    pub cards: Vec<CardView>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CardView {
    pub id: Id,
    pub title: String,
    pub side: Option<Id>,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DueView {
    /// The line that does it, such as `control a`.
    pub line: Line,
    pub why: String,
    /// `next` would skip it for good.
    pub lapses: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Over {
    /// `None` for a draw.
    pub winner: Option<Id>,
    pub why: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PieceView {
    pub id: Id,
    /// `side`, `command`, `unit`, `leader`, `blind`, `blank`, `feature`, or one of the system's own.
    pub kind: &'static str,
    pub name: String,
    /// The neutral id on its blind, while it is hidden.
    pub alias: Option<Id>,
    /// What the players call that blind.
    pub nickname: Option<String>,
    pub side: Option<Id>,
    /// The command or force that it belongs to.
    pub parent: Option<Id>,
    pub status: &'static str,
    pub in_play: bool,
    pub has_acted: bool,
    pub strength: Option<Strength>,
    /// Roughly where it stands, if positions are kept.
    pub at: Option<Spot>,
    pub markers: Vec<MarkerView>,
    /// A few characters for the roster: a unit's type, a command's order, a blind's base.
    pub tag: String,
    /// A line about it, such as "regular aggressive infantry, soft cover".
    pub summary: String,
    /// A line that the roster draws in place of its units' cells, such as a train's carriages.
    pub sketch: Option<String>,
    /// Every declared field.
    pub fields: Lazy<Vec<(Word, Value)>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Strength {
    pub left: u32,
    pub full: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MarkerView {
    pub name: Word,
    pub amount: u32,
    /// One character for the roster; `None` for a marker that is only bookkeeping.
    pub sign: Option<char>,
    pub effect: Word,
    /// "until the end of Markov's go"
    pub until: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Battle {
    pub id: Id,
    /// The tabletop game, with its forces ready.
    pub scenario: Scenario,
    /// The start of the line that types a result in by hand, such as `result b1`.
    pub form: Line,
    /// Galloper can play both its sides.
    pub can_be_resolved: bool,
}

impl View {
    pub fn piece(&self, id: &Id) -> Option<&PieceView> {
        self.pieces.iter().find(|piece| piece.id == *id)
    }

    /// For looking up many pieces: [`View::piece`] goes through them all each time.
    pub fn pieces_by_id(&self) -> FxHashMap<&Id, &PieceView> {
        self.pieces.iter().map(|piece| (&piece.id, piece)).collect()
    }

    pub fn sides(&self) -> impl Iterator<Item = &PieceView> {
        self.pieces.iter().filter(|piece| piece.kind == "side")
    }
}

impl PieceView {
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.fields.iter().find(|(field, _)| field == name).map(|(_, value)| value)
    }
}
