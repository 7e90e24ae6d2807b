//! The one validator that turns a scenario into a game, and the save's first record.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use itertools::Itertools;
use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::history::History;
use super::live::LiveGame;
use super::step::{DiceSettings, StepContext};
use super::{DiceMode, Game};
use crate::engine::dice::{DiceSource, Respondent, Thrower};
use crate::engine::edits::Edits;
use crate::engine::position::{Event, EventOf};
use crate::engine::world::too_many_pieces;
use crate::engine::{
    Author, Fault, Id, Line, Move, NotPlayed, Position, Referee, Refusal, Scenario, Setup, Source, Spec, Stream,
    TableLoader, Values, World, from_record, limits, to_record,
};

/// The version of the save format that this program writes.
pub const FORMAT: u32 = 2;

/// A save's first record. It holds all that the game needs, so that the file stands alone.
#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    pub format: u32,
    pub seed: u64,
    pub dice: DiceMode,
    /// Tells a campaign from earlier ones that had its file's name, and have left their battles behind.
    #[serde(default, skip_serializing_if = "crate::engine::is_default")]
    pub generation: u32,
    pub scenario: Scenario,
    tables: Box<RawValue>,
    /// The events that lay out the forces.
    start: Box<RawValue>,
    /// What is legal in the tables, but probably not meant.
    #[serde(skip)]
    pub warnings: Vec<Fault>,
}

impl Header {
    /// Its tables, for [`Move::tables`].
    pub fn tables(&self) -> &str {
        self.tables.get_ron()
    }
}

impl Header {
    /// A number by which a battle knows its campaign. It does not give the seed away.
    pub fn stamp(&self) -> u64 {
        Stream::new(self.seed, "stamp", self.generation.into()).number()
    }
}

pub struct NewGame<'a> {
    pub scenario: Scenario,
    /// The scenario's text, for the lines of its faults.
    pub source: &'a Source,
    pub loader: TableLoader<'a>,
    pub seed: u64,
    pub dice: DiceMode,
    /// Settings given on top of the scenario's.
    pub settings: &'a [(String, String)],
}

type Checked<T> = Result<T, Vec<Fault>>;

/// A rule set, for those who do not know its types.
pub struct System {
    pub id: &'static str,
    pub title: &'static str,
    pub specs: fn() -> Vec<Spec>,
    /// Checks a scenario, and gives the first record of its save or every fault.
    pub create: fn(NewGame) -> Checked<Header>,
    pub open: fn(Header) -> Result<Box<dyn Game>, String>,
    /// Checks a scenario, and gives a game that no save will hold.
    pub start: fn(NewGame) -> Checked<Box<dyn Game>>,
}

impl System {
    pub const fn of<R: Referee>() -> Self {
        Self { id: R::ID, title: R::TITLE, specs: specs::<R>, create: create::<R>, open: open::<R>, start: start::<R> }
    }
}

fn specs<R: Referee>() -> Vec<Spec> {
    R::verbs().into_iter().map(|verb| verb.spec).collect()
}

fn open<R: Referee>(header: Header) -> Result<Box<dyn Game>, String> {
    let setup = Setup::read(header.scenario, header.tables.get_ron())?;
    Ok(game::<R>(setup, from_record(header.start.get_ron())?, header.seed, header.dice))
}

fn start<R: Referee>(new: NewGame) -> Checked<Box<dyn Game>> {
    let (seed, dice) = (new.seed, new.dice);
    lay_out::<R>(new).map(|laid| game(laid.setup, laid.start, seed, dice))
}

fn game<R: Referee>(setup: Setup<R>, start: Vec<EventOf<R>>, seed: u64, dice: DiceMode) -> Box<dyn Game> {
    let mut position = Position::empty();
    for event in start {
        position.apply(event);
    }
    Box::new(LiveGame::<R>::new(setup.into(), History::new(position), seed, dice))
}

fn create<R: Referee>(new: NewGame) -> Checked<Header> {
    let (seed, dice, source) = (new.seed, new.dice, new.source);
    let LaidOut { setup, start, warnings } = lay_out::<R>(new)?;
    let whole = |cause: String| vec![Fault::new(&source.name, None, cause)];
    let raw = |ron: Result<String, String>| RawValue::from_boxed_ron(ron?.into()).map_err(|error| error.to_string());
    let start = raw(to_record(&start)).map_err(whole)?;
    let tables = raw(to_record(&setup.tables)).map_err(whole)?;
    Ok(Header { format: FORMAT, seed, dice, generation: 0, scenario: setup.scenario, tables, start, warnings })
}

/// A scenario that has passed its checks.
struct LaidOut<R: Referee> {
    setup: Setup<R>,
    start: Vec<EventOf<R>>,
    warnings: Vec<Fault>,
}

fn lay_out<R: Referee>(new: NewGame) -> Checked<LaidOut<R>> {
    let NewGame { scenario, source, loader, seed, settings, .. } = new;
    let first_line = LazyCell::new(|| source.line_of(["forces"]));
    let mut additions = scenario.forces.lines().enumerate().filter(|(_, line)| line.trim_start().starts_with("add "));
    if let Some((place, _)) = additions.nth(limits::PIECES) {
        return Err(vec![Fault::new(&source.name, Some(*first_line + place), too_many_pieces())]);
    }
    let (tables, warnings) = loader.tables::<R>(&scenario, source)?;
    let setup = Setup::<R>::new(Scenario { tables: BTreeMap::new(), ..scenario }, tables);
    let mut layout = Layout { setup: &setup, position: Position::empty(), seed, lines: 0 };
    layout.begin().map_err(|refusal| vec![source.fault_at([refusal.section.as_str()], refusal.reason)])?;

    let faults = R::scenario_faults(&World::new(&setup, &layout.position)).into_iter().take(limits::FAULTS);
    let mut faults = Vec::from_iter(faults.map(|fault| source.fault_at(fault.path.split('.'), fault.cause)));
    let unknown = setup.scenario.settings.iter().filter_map(|(key, value)| {
        layout.set(key, value).err().map(|refusal| source.fault_at(["settings", key], refusal))
    });
    faults.extend(unknown.take(limits::FAULTS));
    for (key, value) in settings {
        faults.extend(
            layout.set(key, value).err().map(|refusal| Fault::new(format!("--set {key}={value}"), None, refusal)),
        );
    }
    let forces = setup.scenario.forces.lines().enumerate();
    let refused =
        forces.filter_map(|(place, line)| layout.play(line).err().map(|refusal| (*first_line + place, refusal)));
    // Once the game is full, every later line would be at fault for the same reason.
    let refused = refused.take_while_inclusive(|(_, refusal)| *refusal != too_many_pieces());
    faults
        .extend(refused.map(|(number, refusal)| Fault::new(&source.name, Some(number), refusal)).take(limits::FAULTS));
    if !faults.is_empty() {
        return Err(faults);
    }
    let start = layout.events();
    Ok(LaidOut { setup, start, warnings })
}

/// A game's starting position, as it is built line by line.
struct Layout<'a, R: Referee> {
    setup: &'a Setup<R>,
    position: Position<R>,
    seed: u64,
    lines: u32,
}

impl<R: Referee> Layout<'_, R> {
    fn context(&self) -> StepContext<'_, R> {
        StepContext { setup: self.setup, position: &self.position, by: &Author::UMPIRE, seed: self.seed }
    }

    fn apply(&mut self, events: Vec<EventOf<R>>) {
        for event in events {
            self.position.apply(event);
        }
    }

    /// A refusal's section names the scenario's field that is at fault.
    fn begin(&mut self) -> Result<(), Refusal> {
        let (context, args, mut streams) =
            (self.context(), Values::default(), Stream::new(self.seed, "begin", 0).into());
        let mut cx = context.cx(
            context.world(Edits::default()),
            Thrower::new(&args, DiceSource::Program(&mut streams), Respondent::Nobody),
        );
        R::begin(&mut cx).and_then(|()| R::settle(&mut cx)).map_err(NotPlayed::into_refusal)?;
        let events = cx.world.edits.into_events();
        drop(cx.thrower);
        self.apply(events);
        Ok(())
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), Refusal> {
        self.play(&Line::new("setting").key(key, value).to_string())
    }

    fn play(&mut self, text: &str) -> Result<(), Refusal> {
        self.lines += 1;
        // Counting down keeps these dice apart from any that the game itself will roll.
        let draw = |_: &Id, nth| (u32::MAX - self.lines).wrapping_add(nth as u32);
        let played =
            self.context().play(&Move::read(&Author::UMPIRE, text)?, &mut DiceSettings::new(DiceMode::App, &draw));
        self.apply(played.map_err(|halt| halt.why.into_refusal())?.events);
        Ok(())
    }

    /// The events that make this position out of nothing.
    fn events(&self) -> Vec<EventOf<R>> {
        let world = World::new(self.setup, &self.position);
        let whole = [
            Event::Settings(Box::new(world.settings().clone())),
            Event::CommonSettings(world.common_settings().clone()),
            Event::TurnState(Box::new(world.turn_state().clone())),
        ];
        whole.into_iter().chain(world.pieces().cloned().map(Event::Put)).collect()
    }
}
