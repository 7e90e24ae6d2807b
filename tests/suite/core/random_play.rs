//! The one property test that every system must pass: random games of each of its scenarios.
//!
//! `GALLOPER_SEEDS=N` plays N games of each, for a longer run.

use std::collections::BTreeSet;
use std::path::Path;

use galloper::harness::engine::{Author, Effort, Game, Id, Line, Move, View, Viewer};
use galloper::harness::output::{json, text};
use galloper::harness::store::{Home, ListingKind, Options};
use itertools::Itertools;

use crate::support::case_files::{entries, game_of, read_cases};
use crate::support::{RandomPlayer, TestGame};

const STEPS: usize = 200;
/// The random steps that follow the lines of a case.
const STEPS_AFTER_A_CASE: usize = 25;
const SIMULATED_RUNS: u32 = 200;

macro_rules! systems {
    ($($system:ident),+) => {
        $(#[test]
        fn $system() {
            play_system(stringify!($system));
        })+

        #[test]
        fn no_system_is_left_out() {
            let listed: BTreeSet<String> = home().listings().into_iter().map(|listing| listing.system).collect();
            assert_eq!(listed, [$(stringify!($system).to_owned()),+].into());
        }
    };
}

systems!(totw, tin, simon, mud, custom, peninsular, island);

fn home() -> Home {
    Home::at(Path::new("no such folder"))
}

fn play_system(system: &str) {
    let listings = home().listings().into_iter().filter(|listing| listing.system == system);
    let (scenarios, empty) = listings.partition::<Vec<_>, _>(|listing| listing.kind == ListingKind::Scenario);
    let scenarios = if scenarios.is_empty() { empty } else { scenarios };
    let seeds = std::env::var("GALLOPER_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    let mut unused: BTreeSet<String> =
        TestGame::new(system).game.verbs(&Viewer::Umpire).iter().map(|(spec, _)| spec.name.to_owned()).collect();
    // Amendments, reloading a file and the opponent have tests of their own.
    unused.retain(|verb| !["amend", "reload", "auto"].contains(&verb.as_str()));
    // Every system has these verbs, but not every system has cards or settings.
    let empty_game = TestGame::new(system).view();
    unused.retain(|verb| {
        (!["shuffle", "return"].contains(&verb.as_str()) || empty_game.deck.is_some())
            && (verb != "setting" || !empty_game.about.settings.is_empty())
    });
    // The island's companies exist only in its battles.
    unused.retain(|verb| system != "island" || !["add", "lose"].contains(&verb.as_str()));
    let mut player = RandomPlayer::new(0);
    for (seed, scenario) in (1..=seeds).cartesian_product(&scenarios) {
        // The worked rules files are many, and share their code.
        let steps = if scenario.is_worked_example() { STEPS / 2 } else { STEPS };
        play_game(&scenario.id, &Options { seed: Some(seed), ..Options::default() }, &[], steps, &mut player);
    }
    // Chance seldom brings on what some verbs need, so further games open as a case of that verb does.
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(system);
    for (_, case) in entries(&folder).iter().flat_map(|file| read_cases(file)) {
        unused.retain(|verb| !player.exercised.contains(verb));
        let played =
            case.iter().filter(|(_, line)| !["?", "!", "as ", "game "].iter().any(|start| line.starts_with(start)));
        let opening = played.flat_map(|(_, line)| Line::split(line).unwrap()).collect_vec();
        if let Some(place) = opening.iter().position(|line| unused.contains(&line.verb)) {
            let (scenario, settings) = game_of(&case).unwrap();
            let options = Options { seed: Some(1), settings, ..Options::default() };
            play_game(scenario, &options, &opening[..=place], STEPS_AFTER_A_CASE, &mut player);
        }
    }
    unused.retain(|verb| !player.exercised.contains(verb));
    assert!(unused.is_empty(), "these verbs were never accepted: {unused:?}");
}

/// Plays the opening and then random steps, checking each.
fn play_game(scenario: &str, options: &Options, opening: &[Line], steps: usize, player: &mut RandomPlayer) {
    let start = || TestGame::with(scenario, options);
    let (mut table, mut replayed) = (start(), start());
    let mut positions = vec![table.view()];
    let mut goes = Goes::default();
    let mut compared = BTreeSet::new();
    for step in 0..opening.len() + steps {
        // Most lines are the umpire's, who can name every piece.
        let viewer = if step % 5 == 4 && step >= opening.len() { Viewer::Table } else { Viewer::Umpire };
        let line = opening.get(step).cloned().unwrap_or_else(|| player.line(table.game.as_ref(), &viewer));
        // A failing test prints these, and so the game that led to it.
        println!("{scenario} {viewer}: {line}");
        listening_makes_no_difference(table.game.as_ref(), &viewer, &line, step as u64);
        if !compared.contains(&line.verb) && simulation_agrees_with_odds(table.game.as_ref(), &viewer, &line) {
            compared.insert(line.verb.clone());
        }
        let outcome = player.play(table.game.as_mut(), &Author::knowing(&viewer), std::slice::from_ref(&line));
        for record in table.game.take_new_records() {
            assert!(!record.contains('\n'));
            replayed.game.replay(&record).unwrap();
        }
        if outcome.is_err() {
            assert!(table.view() == positions[table.game.steps().0], "`{line}` was refused, but changed the game");
            continue;
        }
        let (now, in_force) = (table.view(), table.game.steps().0);
        if ["undo", "redo"].contains(&line.verb.as_str()) {
            assert!(now == positions[in_force], "`{line}` did not restore the state");
        } else {
            positions.truncate(in_force);
            positions.push(now.clone());
        }
        goes.follow(&table, &line, &now);
        if now.has_secrets && step % 4 == 0 {
            nothing_hidden_shows(&table, &now);
        }
    }
    for viewer in [Viewer::Umpire, Viewer::Table] {
        assert!(table.game.view(&viewer) == replayed.game.view(&viewer), "the replayed game differs");
        assert!(table.game.log(&viewer).eq(replayed.game.log(&viewer)), "the replayed log differs");
    }
    let mut rewritten = start();
    table.game.records().unwrap().iter().for_each(|record| rewritten.game.replay(record).unwrap());
    assert_eq!(rewritten.game.steps(), table.game.steps());
    for steps in (0..positions.len()).rev().step_by(7).chain([0, positions.len() - 1]) {
        rewritten.game.seek(steps);
        assert!(rewritten.view() == positions[steps], "undoing or redoing to step {steps} gives another state");
    }
}

fn listening_makes_no_difference(game: &dyn Game, viewer: &Viewer, line: &Line, seed: u64) {
    let [heard, unheard] = game.changes_heard_and_unheard(&Move::new(&Author::knowing(viewer), [line.clone()]), seed);
    assert_eq!(heard, unheard, "`{line}` plays differently when nobody listens");
}

/// False if the line has no chances to compare.
fn simulation_agrees_with_odds(game: &dyn Game, viewer: &Viewer, line: &Line) -> bool {
    let line = line.to_string();
    let mv = Move::read(&Author::knowing(viewer), &line).unwrap();
    let odds = match game.odds(&mv, Effort::DIALOG) {
        Ok(odds) if odds.exact && odds.outcomes.values().any(|chances| chances.len() > 1) => odds,
        Ok(_) => return false,
        Err(refusal) => {
            assert_eq!(game.simulate(&mv, 1).err(), Some(refusal), "`{line}` has no odds, but can be simulated");
            return false;
        }
    };
    let simulated = game.simulate(&mv, SIMULATED_RUNS).unwrap();
    for (fact, chances) in &odds.outcomes {
        assert!(chances.values().sum::<f64>() < 1.0 + 1e-9, "`{line}`: the chances of {fact} add up to more than 1");
        for (value, chance) in chances {
            let share = simulated.outcomes.get(fact).and_then(|shares| shares.get(value)).unwrap_or(&0.0);
            let spread = (chance * (1.0 - chance).abs() / f64::from(SIMULATED_RUNS)).sqrt();
            assert!(
                (share - chance).abs() <= 5.0 * spread + 0.01,
                "`{line}`: {fact}={value} has chance {chance}, but came up {share}"
            );
        }
    }
    true
}

/// The ids of hidden pieces are nowhere in what the table sees of the pieces, the turn and the latest step.
fn nothing_hidden_shows(table: &TestGame, whole: &View) {
    let public = table.game.view(&Viewer::Table);
    // Short ids, such as `A`, are also ordinary words.
    let hidden = whole.pieces.iter().filter(|piece| {
        public.piece(&piece.id).is_none() && piece.id.as_str().contains(|c: char| c.is_ascii_digit() || c == '-')
    });
    let shown = format!("{} {}", json::view(&public), text::view(&public));
    let words: BTreeSet<&str> = shown.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
    // A force is known by the name of its leader, which for a hidden piece with no name is its id.
    for piece in hidden.filter(|piece| !public.pieces.iter().any(|shown| piece.id.is(&shown.name))) {
        assert!(!words.contains(piece.id.as_str()), "the table can see {}:\n{shown}", piece.id);
    }
}

/// Checks that each command activates once a turn, in the systems that say so.
#[derive(Default)]
struct Goes {
    turn: u32,
    active: Vec<Id>,
    activated: Vec<Id>,
    /// The commands that were on the table as the turn began.
    expected: Vec<Id>,
    /// The umpire has changed something in this turn.
    disturbed: bool,
}

impl Goes {
    fn follow(&mut self, table: &TestGame, line: &Line, view: &View) {
        if view.turn != self.turn {
            *self = Self { turn: view.turn, ..Self::default() };
        }
        let overrules =
            ["add", "remove", "set", "setting", "undo", "redo", "return", "turn"].contains(&line.verb.as_str());
        self.disturbed |= overrules || line.keys.iter().any(|(key, _)| key == "force" || key == "to");
        if self.disturbed || !["totw", "tin", "simon"].contains(&view.about.system) {
            return;
        }
        if self.activated.is_empty() {
            let public = table.game.view(&Viewer::Table);
            let commands = view.pieces.iter().filter(|piece| piece.kind == "command" && piece.in_play);
            self.expected = commands
                .filter(|piece| piece.alias.is_some() || public.piece(&piece.id).is_some())
                .map(|piece| piece.id.clone())
                .collect();
        }
        self.activated.extend(view.active.iter().filter(|id| !self.active.contains(id)).cloned());
        self.active.clone_from(&view.active);
        assert_eq!(self.activated.iter().duplicates().next(), None, "it has activated twice in turn {}", view.turn);
        if view.phase == "end" {
            let missed = self
                .expected
                .iter()
                .find(|id| !self.activated.contains(id) && view.piece(id).is_some_and(|piece| piece.in_play));
            assert_eq!(missed, None, "it did not activate in turn {}", view.turn);
        }
    }
}
