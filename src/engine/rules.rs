//! What a rule set tells the engine.

use std::cell::{OnceCell, RefCell};
use std::fmt::Debug;
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{
    Audience, CommonSettings, Cx, DataFault, Dispatch, Exchange, Fault, Field, Id, Inspection, Line, NotPlayed, Phrase,
    PieceKind, Position, Refusal, Scenario, Seating, Situation, TableLoader, Terrain, Verb, View, Viewer, Wording,
    World,
};

/// The kind of a hidden piece, as those from whom it is hidden see it.
pub const BLIND: &str = "blind";

/// In a list of kinds, any kind.
pub const PIECE: &str = "piece";

/// Anything kept in a game's state.
pub trait Data: Clone + Debug + Eq + Hash + Serialize + DeserializeOwned + 'static {}
impl<T: Clone + Debug + Eq + Hash + Serialize + DeserializeOwned + 'static> Data for T {}

/// A piece of any kind. Cloning one is cheap.
pub trait GamePiece: Data {
    fn id(&self) -> &Id;
    /// The word for its kind, as in `add KIND`.
    fn kind(&self) -> &'static str;
    /// The neutral id under which everyone knows it while it is hidden.
    fn alias(&self) -> Option<&Id>;
    /// The player whose piece it is.
    fn owner(&self) -> Option<&Id>;
    /// The piece that it belongs to.
    fn parent(&self) -> Option<&Id>;
    /// How lists of choices describe it.
    fn label(&self) -> &str;
}

/// One kind of piece within a system's enum of pieces.
pub trait Variant<P>: Clone + 'static {
    const KIND: &'static str;
    fn of(piece: &P) -> Option<&Rc<Self>>;
    fn of_mut(piece: &mut P) -> Option<&mut Self>;
    fn into_piece(self) -> P;
}

/// A rule set.
pub trait Rules: Sized + 'static {
    /// The system's id in scenarios and saves.
    const ID: &'static str;
    const TITLE: &'static str;
    /// Whose rules these are, in a sentence.
    const CREDIT: &'static str;
    const WORDING: Wording = Wording::PLAIN;

    /// The figures of the rule book. They are copied into each save, and change only by `reload`.
    type Tables: Serialize + DeserializeOwned + 'static;
    /// House rules, which may change during a game.
    type Settings: Data + Default;
    type TurnState: Data + Default;
    type Piece: GamePiece;

    fn tables(loader: &mut TableLoader, scenario: &Scenario) -> Result<Self::Tables, Fault>;

    /// Everything in the tables that would make the game unplayable.
    fn faults(tables: &Self::Tables) -> Vec<DataFault>;

    /// What is legal in the tables, but probably not meant.
    fn warnings(_tables: &Self::Tables) -> &[DataFault] {
        &[]
    }

    /// For a system that has [`Verb::reload`]: fits the game to its new tables, and says what that has changed.
    fn reloaded(_world: &mut World<Self>, _earlier: &Self::Tables) -> Result<Vec<String>, Refusal> {
        Ok(Vec::new())
    }

    fn settings() -> Vec<Field<Self::Settings>> {
        Vec::new()
    }

    fn kinds(tables: &Self::Tables) -> Vec<PieceKind<Self::Piece>>;
    fn verbs() -> Vec<Verb<Self>>;

    /// Lays out a state that has passed through [`Referee::known_to`].
    fn view(known: &World<Self>, viewer: &Viewer) -> View;

    /// What is worth working out only for a piece that a player has picked.
    fn inspect(_known: &World<Self>, _piece: &Id) -> Inspection {
        Inspection::default()
    }

    /// For a piece that belongs to no other, an id under which [`World::group`] finds it.
    fn group_of(_piece: &Self::Piece) -> Option<&Id> {
        None
    }

    /// Ready-made formations for the force builder.
    fn templates(_known: &World<Self>) -> Vec<Template> {
        Vec::new()
    }

    /// Turns what army lists say of units into their fields, and gives what the tables must gain for them.
    fn take_profiles(_tables: &Self::Tables, _profiles: &mut [&mut super::Profile]) -> super::TableChanges {
        super::TableChanges::new()
    }

    /// How many blanks a side may take, if the rules say.
    fn blank_allowance(_world: &World<Self>, _side: &Id) -> Option<Allowance> {
        None
    }

    /// What the opponent is told of a known state. `None` if Galloper cannot play a side, or the game is over.
    fn situation<'a>(_known: &'a World<'a, Self>, _seating: Seating) -> Option<Box<dyn Situation + 'a>> {
        None
    }

    /// Whether a side surely has nothing to do. It only spares working out a situation that would offer nothing.
    fn is_waiting(_world: &World<Self>, _side: &Id) -> bool {
        false
    }

    /// For a campaign, the side that a player takes in its battles.
    fn side_in_battles(_world: &World<Self>, player: &Id) -> Id {
        player.clone()
    }

    /// The name by which the log calls a piece, where that is not its id. A line may use either.
    fn log_name(_piece: &Self::Piece) -> Option<&str> {
        None
    }

    /// For a campaign, what happened between two known positions, in sentences for a reader.
    fn chronicle(_was: &World<Self>, _is: &World<Self>) -> Option<Vec<String>> {
        None
    }

    /// What a player who is not at the table must be told, where the view does not say it well enough.
    fn dispatch(_known: &World<Self>, _player: &Id) -> Option<Dispatch> {
        None
    }

    /// For a campaign, whether a game of this scenario is that battle. After an undo, its id may stand for another.
    fn is_battle(_world: &World<Self>, _battle: &Id, _fought: &Scenario) -> bool {
        false
    }

    /// For a campaign, the line that brings back the result of one of [`View::battles`].
    fn battle_result(_world: &World<Self>, _battle: &Id, _fought: &View) -> Result<Line, Refusal> {
        Err(Refusal::new("this game is not a campaign"))
    }
}

/// The bookkeeping that the engine needs of a rule set, and that `battle` does for every tabletop game.
pub trait Referee: Rules {
    /// For the verbs that several systems share.
    const PHRASES: &'static [Phrase];
    /// Whether Galloper can play a side.
    const HAS_OPPONENT: bool;

    /// Lays out a new game, before the scenario's settings and forces.
    fn begin(cx: &mut Cx<Self>) -> Result<(), NotPlayed>;

    /// What is wrong with the scenario's own fields, once the game has begun.
    fn scenario_faults(world: &World<Self>) -> Vec<DataFault>;

    /// Brings whatever depends on the pieces up to date, after each line.
    fn settle(cx: &mut Cx<Self>) -> Result<(), NotPlayed>;

    fn turn(turn_state: &Self::TurnState) -> u32;

    /// Who may know that this piece exists, by its own id.
    fn audience(world: &World<Self>, piece: &Self::Piece) -> Audience;

    /// The game as a player or the table may know it. This is the only door for secrets.
    fn known_to(world: &World<Self>, viewer: &Viewer) -> Position<Self>;
    /// What to do to a table that shows one position, so that it shows the other.
    fn differences(was: &World<Self>, is: &World<Self>) -> Vec<String>;

    /// The kinds of piece that every system has.
    fn shared_kinds() -> Vec<PieceKind<Self::Piece>>;
    /// Everyone who can give lines as a player, with his side. A side is one too.
    fn players(world: &World<Self>) -> Vec<(Id, Id)>;
    /// Whether anyone has been seated with `add player`.
    fn has_seats(world: &World<Self>) -> bool;
    fn name_of(world: &World<Self>, player: &Id) -> String;
    /// Adds to a view whose go it is.
    fn name_players(known: &World<Self>, view: View) -> View;
    fn check_owner(world: &World<Self>, player: &Id, piece: &Id) -> Result<(), Refusal>;
    /// Refuses a verb unless the go is these pieces', or the verb is due for them.
    fn check_go(world: &World<Self>, player: &Id, verb: &str, actors: &[&Id]) -> Result<(), Refusal>;
}

/// The part of a game that no rule changes. Only `reload` gives a game another.
pub struct Setup<R: Rules> {
    pub scenario: Scenario,
    pub tables: R::Tables,
    pub settings: Vec<Field<R::Settings>>,
    pub(super) common_settings: Vec<Field<CommonSettings>>,
    pub kinds: Vec<PieceKind<R::Piece>>,
    pub verbs: Vec<Verb<R>>,
    pub(super) terrain: OnceCell<Terrain>,
    /// See [`World::trial`].
    pub(super) trials: RefCell<FxHashMap<u64, Option<Exchange>>>,
    /// [`Setup::read`], for those who do not know that the rules are a [`Referee`].
    pub(super) read: fn(Scenario, &str) -> Result<Self, String>,
}

impl<R: Referee> Setup<R> {
    pub(super) fn new(scenario: Scenario, tables: R::Tables) -> Self {
        let verbs =
            R::verbs().into_iter().map(|verb| verb.for_tables(&tables)).chain(super::game::own_verbs()).collect();
        let kinds = R::kinds(&tables).into_iter().chain(R::shared_kinds()).collect();
        Self {
            scenario,
            settings: R::settings(),
            common_settings: CommonSettings::fields(),
            kinds,
            verbs,
            tables,
            terrain: OnceCell::new(),
            trials: RefCell::default(),
            read: Self::read,
        }
    }

    /// From tables as a save holds them.
    pub(super) fn read(scenario: Scenario, tables: &str) -> Result<Self, String> {
        let tables = super::from_record(tables)?;
        match R::faults(&tables).first() {
            Some(fault) => Err(format!("{}: {}", fault.path, fault.cause)),
            None => Ok(Self::new(scenario, tables)),
        }
    }
}

impl<R: Rules> Setup<R> {
    pub fn kind(&self, name: &str) -> Option<&PieceKind<R::Piece>> {
        self.kinds.iter().find(|kind| kind.name == name)
    }
}

/// How many of something the rules allow.
#[derive(Clone, Debug)]
pub struct Allowance {
    pub count: usize,
    /// How the count comes about, such as "one for each command".
    pub rule: String,
}

/// A formation that the force builder adds in one choice.
#[derive(Clone, Debug)]
pub struct Template {
    /// The troops, such as "Red Army".
    pub troops: String,
    /// How they are organised, such as "battalion".
    pub organisation: String,
    /// What it holds, in a line.
    pub summary: String,
    /// Command lines, in which `{id}` and `{side}` stand for the new formation and its side.
    pub lines: Vec<String>,
}
