//! [`Game`], implemented once for every rule set.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::apply::{authorise, bind};
use super::history::{History, SavedLine};
use super::odds::OddsCalculator;
use super::own_verbs::{AMEND, REDO, UNDO};
use super::step::{DiceSettings, Halt, StepContext, audience_of};
use super::undo::given_up;
use super::{DiceMode, Effort, Game, Odds, Reopened};
use crate::engine::command::{Binder, RecentLines};
use crate::engine::dice::KeyedAnswer;
use crate::engine::position::EventOf;
use crate::engine::record::{Role, StepRecord};
use crate::engine::{
    About, ActionView, Allowance, Arguments, Audience, Author, CommonSettings, Dispatch, Entry, GamePiece, Id,
    Inspection, KindSpec, Line, Logged, Move, NotPlayed, Offer, Param, Phrase, PlayerDice, Position, Referee, Refusal,
    Scenario, Seen, Setting, Setup, Situation, Spec, Suggestion, Template, Tone, View, Viewer, Wording, World,
    from_record, text, to_record,
};

pub struct LiveGame<R: Referee> {
    pub(super) setup: Rc<Setup<R>>,
    pub(super) history: History<R>,
    pub(super) seed: u64,
    pub(super) dice: DiceMode,
    /// Set in a copy of the game as it stood before a step: that step's answers.
    pub(super) reopened: Option<Vec<KeyedAnswer>>,
    pub(super) cache: Cache<R>,
    /// The lines of the save that nobody has taken yet; `None` in a game that has no save.
    new_records: Option<Vec<String>>,
}

/// What has been worked out for each viewer since the game last changed.
pub(super) struct Cache<R: Referee> {
    known: RefCell<FxHashMap<Viewer, Position<R>>>,
    pub recent_lines: RefCell<FxHashMap<Viewer, Rc<RecentLines>>>,
}

impl<R: Referee> Default for Cache<R> {
    fn default() -> Self {
        Self { known: RefCell::default(), recent_lines: RefCell::default() }
    }
}

impl<R: Referee> LiveGame<R> {
    pub fn new(setup: Rc<Setup<R>>, history: History<R>, seed: u64, dice: DiceMode) -> Self {
        Self { setup, history, seed, dice, reopened: None, cache: Cache::default(), new_records: Some(Vec::new()) }
    }

    pub(super) fn world(&self) -> World<'_, R> {
        World::new(&self.setup, self.history.position())
    }

    fn history_mut(&mut self) -> &mut History<R> {
        self.cache = Cache::default();
        &mut self.history
    }

    pub(super) fn known_to(&self, viewer: &Viewer) -> Position<R> {
        self.cache.known.borrow_mut().entry(viewer.clone()).or_insert_with(|| self.world().known_to(viewer)).clone()
    }

    fn knowing<T>(&self, viewer: &Viewer, read: impl FnOnce(&World<R>) -> T) -> T {
        read(&World::new(&self.setup, &self.known_to(viewer)))
    }

    pub(super) fn context<'a>(&'a self, position: &'a Position<R>, by: &'a Author) -> StepContext<'a, R> {
        StepContext { setup: &self.setup, position, by, seed: self.seed }
    }

    /// For trying a move out: with the game's own seed, that would show the dice and cards to come.
    pub(super) fn unseeded<'a>(&'a self, known: &'a Position<R>, by: &'a Author) -> StepContext<'a, R> {
        StepContext { seed: 0, ..self.context(known, by) }
    }

    /// Who may know a step's line now: a piece that it names may have been hidden since.
    pub(super) fn audience(&self, step: &StepRecord) -> Audience {
        audience_of(&self.world(), &step.names).and(&step.to)
    }

    fn logged(&self, step: &StepRecord, viewer: &Viewer) -> Option<Logged> {
        let world = self.world();
        let mut logged = step.known_to(viewer).filter(|_| audience_of(&world, &step.names).includes(viewer))?;
        let player = step.by.as_ref().and_then(|by| by.player.as_ref()).filter(|_| !logged.line.is_empty());
        logged.by = player.map(|id| R::name_of(&world, id));
        Some(logged)
    }

    /// The line of the save that a move makes.
    fn carry_out(&self, mv: &Move) -> Result<SavedLine<EventOf<R>>, Halt> {
        match mv.lines.as_slice() {
            [only] if [UNDO, REDO, AMEND].contains(&only.verb.as_str()) => {
                let line = bind(&self.world(), &mv.by, only)?;
                mv.by.player.iter().try_for_each(|player| authorise(&self.world(), player, &line))?;
                match line.verb.spec.name {
                    UNDO => Ok(self.undo(&mv.by, &Arguments::read(&line.args))?),
                    REDO => Ok(self.redo(&Arguments::read(&line.args))?),
                    _ => self.amend(mv, &line.args),
                }
            }
            _ => {
                let draw = |stream: &Id, nth| self.history.draws().free(stream, nth);
                let mut dice = DiceSettings {
                    is_deck_known: self.history.is_deck_known(),
                    is_heard: self.new_records.is_some(),
                    ..DiceSettings::new(self.dice, &draw)
                };
                let context = self.context(self.history.position(), &mv.by);
                context.check_file_was_read(mv)?;
                let played = context.play(mv, &mut dice)?;
                Ok(SavedLine::Step(Box::new(played.record), played.events))
            }
        }
    }

    /// A refusal must not be a free look at the dice, the deck or a secret.
    fn refuse(&mut self, mv: &Move, halt: Halt) -> NotPlayed {
        let NotPlayed::Refused(mut refusal) = halt.why else { return halt.why };
        if mv.by.is_alone() || halt.seen.is_empty() {
            return refusal.into();
        }
        if halt.is_revealing {
            let is_amendment = mv.lines.iter().any(|line| line.verb == AMEND);
            let reason = match is_amendment {
                true => "a step does not fit, and to say why would show what the amendment turned up",
                false => {
                    "a later part is refused, and to say why would show what an earlier part turned up: \
                          give the parts one at a time"
                }
            };
            refusal = Refusal { can_force: is_amendment && refusal.can_force, ..Refusal::new(reason) };
        }
        self.give_up(mv, &halt.seen).err().unwrap_or(refusal).into()
    }

    fn commit(&mut self, line: SavedLine<EventOf<R>>, viewer: &Viewer) -> Result<Logged, Refusal> {
        let record = self.new_records.as_ref().map(|_| to_record(&line)).transpose().map_err(Refusal::new)?;
        let is_step = matches!(line, SavedLine::Step(..) | SavedLine::Amend(..));
        self.history_mut().apply(line).map_err(Refusal::new)?;
        self.new_records.iter_mut().zip(record).for_each(|(records, record)| records.push(record));
        let logged = match is_step {
            true => self.history.done().next_back().and_then(|step| self.logged(step, viewer)),
            false => self.history.notices().last().map(|said| notice(&said.log, said.turn, viewer)),
        };
        Ok(logged.unwrap_or_default())
    }

    fn about(&self, viewer: &Viewer, victory: Vec<String>, is_a_battle: bool) -> About {
        let (scenario, world) = (&self.setup.scenario, self.world());
        let readable = scenario
            .sides
            .iter()
            .filter(|side| !side.briefing.is_empty() && Audience::player(&side.id).includes(viewer));
        // Most common settings are about players, so a game without any is spared them.
        let shows_common = R::has_seats(&world) || *world.common_settings() != CommonSettings::default();
        let is_shown = |(nth, param): &(usize, &Param)| {
            shows_common || *nth < self.setup.settings.len() || (is_a_battle && param.name == CommonSettings::POSITIONS)
        };
        let shown = self.setup.setting_params().enumerate().filter(is_shown).map(|(_, param)| param);
        let settings = shown.map(|param| Setting {
            name: param.name.clone(),
            value: world.setting(&param.name),
            reason: param.help.clone(),
        });
        About {
            system: R::ID,
            system_title: R::TITLE,
            credit: R::CREDIT,
            title: if scenario.title.is_empty() { R::TITLE.to_owned() } else { scenario.title.clone() },
            briefing: text::dedent(&scenario.briefing),
            sketch_map: text::dedent(&scenario.map),
            orders: readable.map(|side| (side.id.clone(), text::dedent(&side.briefing))).collect(),
            victory,
            settings: settings.collect(),
            seed: (*viewer == Viewer::Umpire).then_some(self.seed),
            viewer: Some(viewer.clone()),
        }
    }
}

fn notice(log: &[Entry], turn: u32, viewer: &Viewer) -> Logged {
    Logged { turn, log: log.iter().filter(|entry| entry.to.includes(viewer)).cloned().collect(), ..Logged::default() }
}

impl<R: Referee> Game for LiveGame<R> {
    fn scenario(&self) -> &Scenario {
        &self.setup.scenario
    }

    fn dice_mode(&self) -> DiceMode {
        self.dice
    }

    fn kinds(&self) -> Vec<KindSpec> {
        self.world().setup.kinds.iter().map(|kind| kind.spec()).collect()
    }

    fn verbs(&self, viewer: &Viewer) -> Vec<(&Spec, Offer)> {
        let verbs = &self.world().setup.verbs;
        self.knowing(viewer, |world| verbs.iter().map(|verb| (&verb.spec, (verb.offer)(world))).collect())
    }

    fn params(&self, viewer: &Viewer, draft: &Line) -> Vec<&Param> {
        let world = self.world();
        let binder = Binder::new(&world, viewer);
        let verb = binder.verb(&draft.verb);
        verb.map(|verb| verb.spec.params.iter().chain(binder.fields(&verb.spec, draft)).collect()).unwrap_or_default()
    }

    fn suggest(&self, viewer: &Viewer, draft: &Line, name: &str) -> Suggestion {
        let param = self.params(viewer, draft).into_iter().find(|param| param.name == name);
        param.map(|param| self.suggestion(viewer, draft, param)).unwrap_or_default()
    }

    fn templates(&self) -> Vec<Template> {
        self.knowing(&Viewer::Table, R::templates)
    }

    fn take_profiles(&self, profiles: &mut [&mut crate::engine::Profile]) -> crate::engine::TableChanges {
        R::take_profiles(self.world().tables(), profiles)
    }

    fn blank_allowance(&self, side: &Id) -> Option<Allowance> {
        R::blank_allowance(&self.world(), side)
    }

    fn viewer(&self, name: &str) -> Result<Viewer, Refusal> {
        let viewers = self.world().viewers();
        let found = viewers.iter().find(|viewer| text::same_word(name, &viewer.to_string())).cloned();
        let found = found.or_else(|| Some(self.player(name).ok()?.viewer));
        found.ok_or_else(|| Refusal::new(text::unknown("viewer", name, viewers.iter().map(Viewer::to_string))))
    }

    fn player(&self, name: &str) -> Result<Author, Refusal> {
        let players = R::players(&self.world());
        let unknown = || Refusal::new(text::unknown("player", name, players.iter().map(|(id, _)| id.as_str())));
        let (id, side) = players.iter().find(|(id, _)| id.is(name)).ok_or_else(unknown)?;
        Ok(Author { player: Some(id.clone()), ..Author::knowing(&Viewer::Player(side.clone())) })
    }

    fn owns(&self, by: &Author, piece: &Id) -> bool {
        let Some(player) = &by.player else { return true };
        self.knowing(&by.viewer, |world| {
            let is_called = |it: &&R::Piece| R::log_name(it).is_some_and(|name| piece.is(&text::as_word(name)));
            let found = world.piece_or_alias(piece).or_else(|| world.pieces().find(is_called));
            found.is_some_and(|piece| R::check_owner(world, player, piece.id()).is_ok())
        })
    }

    fn player_dice(&self) -> PlayerDice {
        self.world().common_settings().player_dice
    }

    fn side_in_battles(&self, player: &Id) -> Id {
        R::side_in_battles(&self.world(), player)
    }

    fn hides_pieces(&self) -> bool {
        self.world().hides_pieces()
    }

    fn view(&self, viewer: &Viewer) -> View {
        let mut view = self.knowing(viewer, |world| R::name_players(world, R::view(world, viewer)));
        view.about = self.about(viewer, std::mem::take(&mut view.about.victory), view.map.is_none());
        view.last = self.numbered_steps(viewer).map(|(_, logged)| logged).find(|logged| !logged.line.is_empty());
        view
    }

    fn inspect(&self, viewer: &Viewer, piece: &Id) -> Inspection {
        self.knowing(viewer, |world| R::inspect(world, piece))
    }

    fn numbered_log<'a>(&'a self, viewer: &'a Viewer) -> Box<dyn Iterator<Item = (Option<usize>, Logged)> + 'a> {
        let in_force = self.history.done().len();
        let notices = self.history.notices().iter().rev().filter(move |said| said.after <= in_force);
        let notices = notices.map(|said| (said.after, None, notice(&said.log, said.turn, viewer)));
        let steps = self.numbered_steps(viewer).map(|(number, logged)| (number, Some(number), logged));
        let both =
            notices.merge_by(steps, |notice, step| notice.0 >= step.0).map(|(_, number, logged)| (number, logged));
        Box::new(both.filter(|(_, logged)| *logged != Logged { turn: logged.turn, ..Logged::default() }))
    }

    fn numbered_steps<'a>(&'a self, viewer: &'a Viewer) -> Box<dyn Iterator<Item = (usize, Logged)> + 'a> {
        let steps = self.history.done().enumerate().rev().filter(|(_, step)| step.role != Role::Dropped);
        Box::new(steps.filter_map(|(place, step)| Some((place + 1, self.logged(step, viewer)?))))
    }

    fn history_of<'a>(&'a self, viewer: &'a Viewer, piece: &'a Id) -> Box<dyn Iterator<Item = (usize, Logged)> + 'a> {
        let is_known = self.world().piece(piece).is_some_and(|it| R::audience(&self.world(), it).includes(viewer));
        let steps = self.history.steps_in_force().iter().enumerate().rev().filter(move |(_, step)| {
            // A new card or phase lifts markers from many pieces, and is about none of them.
            let is_about_it =
                is_known && step.touches(piece) && step.record.log.iter().all(|it| it.tone != Tone::Heading);
            step.record.role == Role::Played && (is_about_it || step.record.names.contains(piece))
        });
        let known = steps.filter_map(|(place, step)| Some((place + 1, self.logged(&step.record, viewer)?)));
        Box::new(known.filter(|(_, logged)| !logged.line.is_empty()))
    }

    fn latest_step_by(&self, player: &Id) -> usize {
        let is_his = |step: &StepRecord| step.by.as_ref().is_some_and(|by| by.player.as_ref() == Some(player));
        self.history.done().rposition(is_his).map_or(0, |place| place + 1)
    }

    fn wording(&self) -> (Wording, &'static [Phrase]) {
        (R::WORDING, R::PHRASES)
    }

    fn actions(&self, viewer: &Viewer, step: &Logged) -> Vec<ActionView> {
        self.knowing(viewer, |world| {
            let lines = Line::split(&step.line).unwrap_or_default();
            lines.iter().filter_map(|line| Binder::new(world, viewer).action(line)).collect()
        })
    }

    fn preview(&self, mv: &Move) -> Result<Vec<Entry>, NotPlayed> {
        self.try_out(mv)
    }

    fn odds(&self, mv: &Move, effort: Effort) -> Result<Odds, Refusal> {
        OddsCalculator::new(&self.unseeded(&self.known_to(&mv.by.viewer), &mv.by), &mv.lines).odds(effort)
    }

    fn simulate(&self, mv: &Move, runs: u32) -> Result<Odds, Refusal> {
        OddsCalculator::new(&self.unseeded(&self.known_to(&mv.by.viewer), &mv.by), &mv.lines).simulate(runs)
    }

    #[cfg(feature = "harness")]
    fn changes_heard_and_unheard(&self, mv: &Move, seed: u64) -> [Result<String, Refusal>; 2] {
        let context = StepContext { seed, ..self.context(self.history.position(), &mv.by) };
        [true, false].map(|is_heard| OddsCalculator::new(&context, &mv.lines).changes(is_heard))
    }

    fn play(&mut self, mv: &Move) -> Result<Option<Logged>, NotPlayed> {
        if mv.lines.is_empty() {
            return Ok(None);
        }
        let line = self.carry_out(mv).map_err(|halt| self.refuse(mv, halt))?;
        Ok(Some(self.commit(line, &mv.by.viewer)?))
    }

    fn give_up(&mut self, mv: &Move, seen: &[Seen]) -> Result<(), Refusal> {
        self.commit(given_up(mv, seen), &mv.by.viewer).map(drop)
    }

    fn take_new_records(&mut self) -> Vec<String> {
        self.new_records.as_mut().map(std::mem::take).unwrap_or_default()
    }

    fn reopen(&self, viewer: &Viewer, back: usize) -> Result<Reopened, Refusal> {
        self.reopen_step(viewer, back)
    }

    fn replay(&mut self, record: &str) -> Result<(), String> {
        self.history_mut().apply(from_record(record)?)?;
        self.history.position().setup(&self.setup).map(drop).map_err(String::clone)
    }

    #[cfg(feature = "harness")]
    fn parse(&self, record: &str) -> Result<(), String> {
        from_record::<SavedLine<EventOf<R>>>(record).map(drop)
    }

    fn records(&mut self) -> Result<Vec<String>, String> {
        self.history.records()
    }

    fn steps(&self) -> (usize, usize) {
        (self.history.done().len(), self.history.done().len() + self.history.undone().len())
    }

    fn seek(&mut self, steps: usize) {
        self.history_mut().seek(steps);
    }

    fn chronicle(&mut self, viewer: &Viewer, from: usize, to: usize) -> Option<Vec<String>> {
        self.seek(from);
        let was = self.known_to(viewer);
        self.seek(to);
        self.knowing(viewer, |is| R::chronicle(&World::new(&self.setup, &was), is))
    }

    fn turn(&self) -> u32 {
        R::turn(self.world().turn_state())
    }

    fn keeps_positions(&self) -> bool {
        self.world().keeps_positions()
    }

    fn has_an_opponent(&self) -> bool {
        R::HAS_OPPONENT
    }

    fn opponent(&self) -> Option<Id> {
        self.world().common_settings().opponent.clone()
    }

    fn consider(&self, side: &Id, think: &mut dyn FnMut(&dyn Situation)) {
        self.with_situation(side, think);
    }

    fn allows(&self, mv: &Move) -> bool {
        OddsCalculator::new(&self.unseeded(&self.known_to(&mv.by.viewer), &mv.by), &mv.lines).is_allowed()
    }

    fn rematch(&self, seed: u64) -> Box<dyn Game> {
        let history = History::new(self.history.position().clone());
        Box::new(Self { new_records: None, ..Self::new(self.setup.clone(), history, seed, self.dice) })
    }

    fn dispatch(&self, side: &Id) -> Option<Dispatch> {
        self.knowing(&Viewer::Player(side.clone()), |known| R::dispatch(known, side))
    }

    fn is_battle(&self, battle: &Id, fought: &Scenario) -> bool {
        R::is_battle(&self.world(), battle, fought)
    }

    fn battle_result(&self, battle: &Id, fought: &View) -> Result<Line, Refusal> {
        R::battle_result(&self.world(), battle, fought)
    }
}
