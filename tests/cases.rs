//! Plays every case in `tests/cases/`, and those of the manual's example rule set.
//!
//! A file is a preamble, which each case replays first, and then the cases. Games use the players'
//! dice, so a case also fixes how many dice a rule takes.
//!
//! ```text
//! game totw sequence=alternate     a system or scenario, and settings (a case may give its own)
//! == title                         starts a case
//! as red                           who gives the following lines, and whose view is read
//! by dave                          the same for a player, who has only his own authority
//! fire a b range=5 dice=3,1        a line that must be accepted
//! ! fire a b range=19 => range     one that must be refused, with these words in its reason
//! ? b.strength = 6                 a value in `show --json`: PIECE.FIELD, last.FACT, turn...
//! ? b has slowed 2                 a marker and its amount; `lacks` for its absence
//! ? due has control a              likewise something due,
//! ? log has Take 2 figures         words in the last step's log,
//! ? screen has Markov              words anywhere in the view, its JSON or the whole log,
//! ? offers has bomb                or a verb that the screen offers
//! ? odds LINE => lost=2 0.25       an exact chance, to four places
//! ```

#[path = "suite/support/case_files.rs"]
mod case_files;

use std::path::Path;

use galloper::harness::EXAMPLE;
use galloper::harness::engine::{
    Author, DiceMode, Effort, Game, Move, NewGame, NotPlayed, Offer, Refusal, Scenario, Source, TableLoader, Viewer,
};
use galloper::harness::output::{json, text};
use galloper::harness::store::{Home, Options, ScenarioFile};
use libtest_mimic::{Arguments, Trial};
use serde_json::Value;

use self::case_files::{Numbered, cases_in, entries, game_of, read_cases};

type Outcome = Result<(), String>;

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let files = entries(&root).into_iter().flat_map(|system| entries(&system));
    let trials = files.flat_map(|file| {
        let name = file.strip_prefix(&root).unwrap().display().to_string();
        read_cases(&file)
            .into_iter()
            .map(move |(title, lines)| Trial::test(format!("{name}: {title}"), move || Ok(play(&lines)?)))
    });
    let examples = cases_in(example("case"))
        .into_iter()
        .map(|(title, lines)| Trial::test(format!("the manual's example: {title}"), move || Ok(play(&lines)?)));
    libtest_mimic::run(&Arguments::from_args(), trials.chain(examples).collect()).exit();
}

/// The block in this language on the page "Adding a rule set".
fn example(language: &str) -> &'static str {
    let mut blocks = include_str!("../docs/adding-a-rule-set.md").split("```").skip(1).step_by(2);
    blocks.find_map(|block| block.strip_prefix(language)).unwrap()
}

struct Case {
    game: Box<dyn Game>,
    /// The same game, made only from the records that a save would hold.
    replayed: Box<dyn Game>,
    by: Author,
}

fn play(lines: &[Numbered]) -> Outcome {
    let header = game_of(lines).ok_or("the case names no game")?;
    let [game, replayed] =
        if header.0 == EXAMPLE.id { [example_game()?, example_game()?] } else { new_games(&header)? };
    let mut case = Case { game, replayed, by: Author::UMPIRE };
    for (number, line) in lines {
        let outcome = match line.split_once(' ') {
            Some(("game", _)) => Ok(()),
            Some(("as", viewer)) => case
                .game
                .viewer(viewer)
                .map(|viewer| case.by = Author::knowing(&viewer))
                .map_err(|refusal| refusal.to_string()),
            Some(("by", player)) => {
                case.game.player(player).map(|by| case.by = by).map_err(|refusal| refusal.to_string())
            }
            Some(("?", claim)) => case.expect(claim),
            Some(("!", refused)) => case.refuse(refused),
            _ => case.accept(line),
        };
        outcome.map_err(|why| format!("line {number}, `{line}`: {why}"))?;
    }
    let same = case.game.view(&Viewer::Umpire) == case.replayed.view(&Viewer::Umpire);
    holds(same, "its save would open as a different game")
}

/// A game that is kept in memory, and the same one opened from a save's first record.
fn new_games((scenario, settings): &(&str, Vec<(String, String)>)) -> Result<[Box<dyn Game>; 2], String> {
    let home = Home::at(Path::new("no such folder"));
    let file = ScenarioFile::find(&home, scenario).map_err(|fault| fault.to_string())?;
    let options = Options { seed: Some(1), dice: DiceMode::Table, settings: settings.clone() };
    let game = file.game(&home, &options).map_err(|error| error.to_string())?;
    Ok([game, file.open(file.header(&home, &options).unwrap()).map_err(|error| error.to_string())?])
}

fn example_game() -> Result<Box<dyn Game>, String> {
    let fetch = |name: &str| Ok(Source::new(name, example("ron")));
    let header = (EXAMPLE.create)(NewGame {
        scenario: Scenario::empty(EXAMPLE.id),
        source: &Source::new(EXAMPLE.id, "()"),
        loader: TableLoader::new(&fetch, None),
        seed: 1,
        dice: DiceMode::Table,
        settings: &[],
    });
    (EXAMPLE.open)(header.map_err(|faults| format!("{faults:?}"))?)
}

fn holds(holds: bool, otherwise: impl ToString) -> Outcome {
    if holds { Ok(()) } else { Err(otherwise.to_string()) }
}

impl Case {
    /// `Ok` holds the game's answer; `Err` is a save that cannot be read back.
    fn give(&mut self, line: &str) -> Result<Result<(), Refusal>, String> {
        let played = Move::read(&self.by, line).and_then(|mv| self.game.play(&mv).map_err(NotPlayed::into_refusal));
        self.game.take_new_records().iter().try_for_each(|record| self.replayed.replay(record))?;
        Ok(played.map(drop))
    }

    fn accept(&mut self, line: &str) -> Outcome {
        self.give(line)?.map_err(|refusal| format!("refused: {refusal}"))
    }

    fn refuse(&mut self, claim: &str) -> Outcome {
        let (line, words) = claim.split_once(" => ").unwrap_or((claim, ""));
        let why = self.give(line)?.err().ok_or("it was accepted")?.to_string();
        holds(!words.is_empty() && why.contains(words), format!("name its reason after ` => `; it is: {why}"))
    }

    fn expect(&self, claim: &str) -> Outcome {
        if let Some(question) = claim.strip_prefix("odds ") {
            return self.expect_odds(question);
        }
        let view = self.game.view(&self.by.viewer);
        let state = json::view(&view);
        let [subject, verb, rest] = claim.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            return Err("it is not a claim".into());
        };
        if verb == "=" {
            let (found, wanted) = (look_up(&state, subject)?, serde_json::from_str(rest).unwrap_or(Value::from(rest)));
            return holds(*found == wanted, format!("found {found}"));
        }
        let contains = |text: String| (text.contains(rest), text);
        let (present, found) = match subject {
            "due" => (view.due.iter().any(|due| due.line.to_string() == rest), state["due"].to_string()),
            "log" => contains(
                self.game
                    .log(&self.by.viewer)
                    .take(1)
                    .flat_map(|step| step.log)
                    .map(|entry| format!("{entry}\n"))
                    .collect(),
            ),
            "screen" => contains(
                self.game
                    .log(&self.by.viewer)
                    .map(|step| text::logged(&step))
                    .chain([text::view(&view), state.to_string()])
                    .collect(),
            ),
            "offers" => {
                let offered: Vec<_> = self
                    .game
                    .verbs(&self.by.viewer)
                    .into_iter()
                    .filter(|(_, offer)| *offer != Offer::Hidden)
                    .map(|(spec, _)| spec.name)
                    .collect();
                (offered.contains(&rest), offered.join(" "))
            }
            piece => {
                let markers = look_up(&state, &format!("{piece}.markers"))?;
                let (marker, amount) = rest.split_once(' ').unwrap_or((rest, ""));
                (
                    markers
                        .get(marker)
                        .is_some_and(|placed| amount.is_empty() || placed.as_u64() == amount.parse().ok()),
                    markers.to_string(),
                )
            }
        };
        holds(verb == if present { "has" } else { "lacks" }, format!("found {found}"))
    }

    fn expect_odds(&self, question: &str) -> Outcome {
        let parts = question
            .split_once(" => ")
            .and_then(|(line, claim)| Some((line, claim.split_once('=')?)))
            .and_then(|(line, (fact, rest))| Some((line, fact, rest.rsplit_once(' ')?)));
        let (line, fact, (value, chance)) = parts.ok_or("write: odds LINE => FACT=VALUE CHANCE")?;
        let odds = json::odds(
            &self
                .game
                .odds(&Move::read(&self.by, line).unwrap(), Effort::FULL)
                .map_err(|refusal| refusal.to_string())?,
        );
        let found = odds["outcomes"][fact][value].as_f64().unwrap_or(0.0);
        holds(
            odds["exact"] == true && chance.parse::<f64>().is_ok_and(|chance| (chance - found).abs() < 1e-4),
            format!("found {odds}"),
        )
    }
}

fn look_up<'a>(state: &'a Value, path: &str) -> Result<&'a Value, String> {
    let on_piece = path.split('.').next().is_some_and(|first| state["pieces"].get(first).is_some());
    let found = path.split('.').try_fold(if on_piece { &state["pieces"] } else { state }, |value, key| value.get(key));
    found.ok_or_else(|| format!("the view has no {path}"))
}
