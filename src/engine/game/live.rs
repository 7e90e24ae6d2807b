//! [`Game`], implemented once for every rule set.

use itertools::Itertools;

use super::history::{History, SavedLine};
use super::odds::OddsCalculator;
use super::own_verbs::{REDO, UNDO};
use super::play::{DiceSettings, StepContext, audience_of};
use super::{Attempt, DiceMode, Effort, Game, Odds, Played};
use crate::engine::command::Binder;
use crate::engine::position::EventOf;
use crate::engine::step::StepRecord;
use crate::engine::{
    About, Allowance, Answers, Audience, Entry, Fields, GamePiece, Id, Inspection, Kind, KindSpec, Line, Logged,
    NotPlayed, Offer, Param, Pick, Position, Referee, Refusal, Scenario, Seen, Setting, Setup, Spec, Suggestion,
    Template, Tone, View, Viewer, World, from_record, text, to_record,
};

/// How many undone lines an undo's notice quotes.
const QUOTED_LINES: usize = 5;

pub struct LiveGame<R: Referee> {
    setup: Setup<R>,
    history: History<R>,
    seed: u64,
    dice: DiceMode,
}

impl<R: Referee> LiveGame<R> {
    pub fn new(setup: Setup<R>, position: Position<R>, seed: u64, dice: DiceMode) -> Self {
        Self { setup, history: History::new(position), seed, dice }
    }

    fn world(&self) -> World<'_, R> {
        World::new(&self.setup, self.history.position())
    }

    /// Gives `read` the game as the viewer may know it, with no seed.
    fn knowing<T>(&self, viewer: &Viewer, read: impl FnOnce(&StepContext<R>, &World<R>) -> T) -> T {
        let known = (*viewer != Viewer::Umpire).then(|| R::known_to(&self.world(), viewer));
        let position = known.as_ref().unwrap_or(self.history.position());
        read(&StepContext { setup: &self.setup, position, viewer, seed: 0 }, &World::new(&self.setup, position))
    }

    /// Who may know a step's line now: a piece that it names may have been hidden since.
    fn audience(&self, account: &StepRecord) -> Audience {
        audience_of(&self.world(), &account.names).and(&account.to)
    }

    fn logged(&self, account: &StepRecord, viewer: &Viewer) -> Option<Logged> {
        account.known_to(viewer).filter(|_| audience_of(&self.world(), &account.names).includes(viewer))
    }

    fn commit(&mut self, line: SavedLine<EventOf<R>>, viewer: &Viewer) -> Result<Played, Refusal> {
        let record = to_record(&line).map_err(Refusal::new)?;
        let logged = match &line {
            SavedLine::Step(account, _) => account.known_to(viewer),
            SavedLine::Undo(_, log) | SavedLine::Redo(_, log) => {
                Some(notice(log, R::turn(self.world().turn_state()), viewer))
            }
        };
        self.history.apply(line).map_err(Refusal::new)?;
        Ok(Played { record, logged: logged.unwrap_or_default() })
    }

    fn undo_or_redo(&self, line: &Line, viewer: &Viewer) -> Result<SavedLine<EventOf<R>>, Refusal> {
        let count = Binder::new(&self.world(), viewer).bind(line)?.args.get::<u32>("steps").unwrap_or(1) as usize;
        let undoing = line.verb == UNDO;
        let steps = if undoing {
            self.history.done().rev().take(count).collect_vec()
        } else {
            self.history.undone().take(count).collect_vec()
        };
        match steps.len() {
            _ if count == 0 => return Err(Refusal::new(format!("`{}` takes 1 or more lines", line.verb))),
            0 => return Err(Refusal::new(format!("there is nothing to {}", line.verb))),
            1 if count > 1 => return Err(Refusal::new(format!("there is only 1 line to {}", line.verb))),
            fewer if fewer < count => {
                return Err(Refusal::new(format!("there are only {fewer} lines to {}", line.verb)));
            }
            _ => {}
        }
        let did = if undoing { "Undid" } else { "Redid" };
        let entry = |text: String, tone, to| Entry { text, tone, to, ..Entry::default() };
        let mut log = Vec::new();
        for account in steps.iter().take(QUOTED_LINES) {
            let to = self.audience(account);
            log.extend(
                (to != Audience::All).then(|| entry(format!("{did} a private line."), Tone::Plain, Audience::All)),
            );
            log.push(entry(format!("{did}: {}", account.public.as_ref().unwrap_or(&account.line)), Tone::Plain, to));
        }
        log.extend(
            (count > QUOTED_LINES)
                .then(|| entry(format!("{did} {} more.", count - QUOTED_LINES), Tone::Plain, Audience::All)),
        );
        if undoing {
            log.extend(seen_in(&steps));
        }
        Ok(if undoing { SavedLine::Undo(count, log) } else { SavedLine::Redo(count, log) })
    }

    fn about(&self, viewer: &Viewer, victory: Vec<String>) -> About {
        let scenario = &self.setup.scenario;
        let readable = scenario
            .sides
            .iter()
            .filter(|side| !side.briefing.is_empty() && Audience::player(&side.id).includes(viewer));
        let settings = self.setup.settings.iter().map(|field| Setting {
            name: field.param.name.clone(),
            value: field.get(&self.history.position().settings),
            reason: field.param.help.clone(),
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

/// Warns of what players saw in steps that are being undone. Of a private step, that too is private.
fn seen_in(steps: &[&StepRecord]) -> impl Iterator<Item = Entry> {
    let seen = steps.iter().flat_map(|account| {
        let things = [
            ("Dice", !account.streams.is_empty()),
            ("Cards", account.seen.contains(&Seen::Cards)),
            ("Secrets", account.seen.contains(&Seen::Secrets)),
        ];
        things.into_iter().filter(|(_, seen)| *seen).map(|(what, _)| (what, &account.to))
    });
    seen.unique().map(|(what, to)| Entry {
        text: format!("{what} had been seen."),
        tone: Tone::Warning,
        to: to.clone(),
        ..Entry::default()
    })
}

/// Everything that a parameter of this kind allows, where that can be listed.
fn every_pick<R: Referee>(kind: &Kind, world: &World<R>, binder: &Binder<R>) -> Vec<Pick> {
    match kind.item() {
        Kind::Flag => vec![Pick::new("yes"), Pick::new("no")],
        Kind::Choice(words) => words.iter().map(Pick::new).collect(),
        Kind::InchesOr(bands) => bands.iter().map(Pick::new).collect(),
        Kind::Piece(kinds) => world
            .pieces()
            .filter_map(|piece| Some(Pick::new(binder.usable(piece, kinds)?).label(piece.label())))
            .collect(),
        _ => Vec::new(),
    }
}

impl<R: Referee> Game for LiveGame<R> {
    fn scenario(&self) -> &Scenario {
        &self.setup.scenario
    }

    fn dice_mode(&self) -> DiceMode {
        self.dice
    }

    fn kinds(&self) -> Vec<KindSpec> {
        self.setup.kinds.iter().map(|kind| kind.spec()).collect()
    }

    fn verbs(&self, viewer: &Viewer) -> Vec<(&Spec, Offer)> {
        self.knowing(viewer, |_, world| self.setup.verbs.iter().map(|verb| (&verb.spec, (verb.offer)(world))).collect())
    }

    fn params(&self, viewer: &Viewer, draft: &Line) -> Vec<&Param> {
        let world = self.world();
        let binder = Binder::new(&world, viewer);
        binder
            .verb(&draft.verb)
            .map(|verb| verb.spec.params.iter().chain(binder.fields(&verb.spec, draft)).collect())
            .unwrap_or_default()
    }

    fn suggest(&self, viewer: &Viewer, draft: &Line, name: &str) -> Suggestion {
        let Some(param) = self.params(viewer, draft).into_iter().find(|param| param.name == name) else {
            return Suggestion::default();
        };
        self.knowing(viewer, |_, world| {
            let binder = Binder::new(world, viewer);
            let Ok(verb) = binder.verb(&draft.verb) else { return Suggestion::default() };
            let mut suggestion = (verb.suggest)(world, &Binder::new(world, viewer).draft(&verb.spec, draft), name);
            if suggestion.picks.is_empty() {
                suggestion.picks = every_pick(&param.kind, world, &binder);
            }
            if verb.spec.fields == Fields::Settings {
                let setting = self.setup.settings.iter().find(|setting| setting.param.name == name);
                suggestion.default = setting.map(|setting| setting.get(world.settings()).to_string());
            }
            suggestion
        })
    }

    fn templates(&self) -> Vec<Template> {
        self.knowing(&Viewer::Table, |_, world| R::templates(world))
    }

    fn blank_allowance(&self, side: &Id) -> Option<Allowance> {
        R::blank_allowance(&self.world(), side)
    }

    fn viewer(&self, name: &str) -> Result<Viewer, Refusal> {
        let world = self.world();
        let players = world
            .pieces()
            .filter(|piece| piece.owner() == Some(piece.id()))
            .map(|piece| Viewer::Player(piece.id().clone()));
        let viewers = [Viewer::Umpire, Viewer::Table].into_iter().chain(players).collect_vec();
        let found = viewers.iter().find(|viewer| text::same_word(name, &viewer.to_string()));
        found.cloned().ok_or_else(|| Refusal::new(text::unknown("viewer", name, viewers.iter().map(Viewer::to_string))))
    }

    fn hides_pieces(&self) -> bool {
        let world = self.world();
        world.pieces().any(|piece| R::audience(&world, piece) != Audience::All)
    }

    fn view(&self, viewer: &Viewer) -> View {
        let mut view = self.knowing(viewer, |_, world| R::view(world, viewer));
        view.about = self.about(viewer, std::mem::take(&mut view.about.victory));
        view.last = self
            .history
            .done()
            .rev()
            .filter_map(|account| self.logged(account, viewer))
            .find(|logged| !logged.line.is_empty());
        view
    }

    fn inspect(&self, viewer: &Viewer, piece: &Id) -> Inspection {
        self.knowing(viewer, |_, world| R::inspect(world, piece))
    }

    fn log<'a>(&'a self, viewer: &'a Viewer) -> Box<dyn Iterator<Item = Logged> + 'a> {
        let in_force = self.history.done().len();
        let steps = self.numbered_steps(viewer);
        let notices = self
            .history
            .notices()
            .iter()
            .rev()
            .filter(move |said| said.after <= in_force)
            .map(|said| (said.after, notice(&said.log, said.turn, viewer)));
        Box::new(
            notices
                .merge_by(steps, |notice, step| notice.0 >= step.0)
                .map(|(_, logged)| logged)
                .filter(|logged| *logged != Logged { turn: logged.turn, ..Logged::default() }),
        )
    }

    fn numbered_steps<'a>(&'a self, viewer: &'a Viewer) -> Box<dyn Iterator<Item = (usize, Logged)> + 'a> {
        let steps = self.history.done().enumerate().rev();
        Box::new(steps.filter_map(|(place, account)| Some((place + 1, self.logged(account, viewer)?))))
    }

    fn preview(&self, viewer: &Viewer, line: &str) -> Result<Vec<Entry>, NotPlayed> {
        let settings = DiceSettings { mode: self.dice, answers: Some(&Answers::default()), draws: &|_| 0 };
        let (account, _) = self.knowing(viewer, |context, _| context.run(line, &Line::split(line)?, &settings))?;
        Ok(account.known_to(viewer).unwrap_or_default().log)
    }

    fn odds(&self, viewer: &Viewer, line: &str, effort: Effort) -> Result<Odds, Refusal> {
        let lines = Line::split(line)?;
        self.knowing(viewer, |context, _| OddsCalculator::new(context, &lines).odds(effort))
    }

    fn simulate(&self, viewer: &Viewer, line: &str, runs: u32) -> Result<Odds, Refusal> {
        let lines = Line::split(line)?;
        self.knowing(viewer, |context, _| OddsCalculator::new(context, &lines).sample("simulation", runs))
    }

    fn play(&mut self, attempt: Attempt) -> Result<Option<Played>, NotPlayed> {
        let Attempt { line, viewer, answers } = attempt;
        let saved = match Line::split(line)?.as_slice() {
            [] => return Ok(None),
            [only] if only.verb == UNDO || only.verb == REDO => self.undo_or_redo(only, viewer)?,
            lines => {
                let context =
                    StepContext { setup: &self.setup, position: self.history.position(), viewer, seed: self.seed };
                let (account, events) = context.run(
                    line,
                    lines,
                    &DiceSettings { mode: self.dice, answers, draws: &|stream| self.history.draws(stream) },
                )?;
                SavedLine::Step(Box::new(account), events)
            }
        };
        Ok(Some(self.commit(saved, viewer)?))
    }

    fn abandon(&mut self, viewer: &Viewer, line: &str) -> Result<Played, Refusal> {
        let to = match viewer {
            Viewer::Table => Audience::All,
            Viewer::Player(id) => Audience::player(id),
            Viewer::Umpire => Audience::UMPIRE,
        };
        let warning = Entry {
            text: "A line was given up. Dice had been seen.".to_owned(),
            tone: Tone::Warning,
            ..Entry::default()
        };
        let log = vec![Entry { text: format!("Undid: {}", text::sanitise(line)), to, ..Entry::default() }, warning];
        self.commit(SavedLine::Undo(0, log), viewer)
    }

    fn replay(&mut self, record: &str) -> Result<(), String> {
        self.history.apply(from_record(record)?)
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
        self.history.seek(steps);
    }

    fn is_battle(&self, battle: &Id, fought: &Scenario) -> bool {
        R::is_battle(&self.world(), battle, fought)
    }

    fn battle_result(&self, battle: &Id, fought: &View) -> Result<String, Refusal> {
        R::battle_result(&self.world(), battle, fought)
    }
}
