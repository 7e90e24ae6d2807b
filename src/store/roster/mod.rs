//! Forces from the spreadsheets and army lists that players already have.
//!
//! A file's `format` makes it sheets or a list. Sheets (`columns`, `rows`, `headings`) and `lists` both become
//! entries, which are read as pieces (`piece`), gathered into sides and commands (`muster`) and written as command
//! lines (`lines`) for the scenario's own validator. Whatever could be read in two ways is a question in the
//! `report`, and the import is tried again with the player's `answers`.

mod answers;
mod columns;
mod delimited;
mod entry;
mod format;
mod games;
mod handles;
mod headings;
mod lines;
mod lists;
mod muster;
mod ods;
mod parts;
mod piece;
mod report;
mod rows;
mod schema;
mod sheet;
mod sides;
mod words;
mod workbook;
mod xml;

use std::cmp::Reverse;
use std::path::Path;

use itertools::Itertools;

pub use self::answers::{Answers, Topic};
use self::format::Content;
pub use self::format::{is_roster, rosters_and_folders};
pub use self::games::{empty_scenario, tabletop_games};
pub use self::handles::Handles;
use self::muster::Side;
pub use self::report::{Reading, Report};
use self::schema::{Schema, choices};
pub use self::sides::{name_side, spell_out_sides};
use self::words::Words;
use super::files::{read_bytes, stem_of};
use super::{Error, Home, Options, ScenarioFile};
use crate::engine::{Fault, Game, Id, Scenario, Source, View, limits, text};

/// A file that has been read, but not yet understood by any rules.
pub struct Roster {
    /// What messages call it.
    pub name: String,
    content: Content,
}

impl Roster {
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, Fault> {
        let content = Content::of(bytes).map_err(|cause| Fault::new(name, None, cause))?;
        Ok(Self { name: name.to_owned(), content })
    }

    pub fn open(path: &Path) -> Result<Self, Fault> {
        Self::read(&path.display().to_string(), &read_bytes(path)?)
    }

    /// The program that exported it, if it is a list builder's.
    pub fn builder(&self) -> Option<&'static str> {
        self.list().map(|list| list.builder)
    }

    fn list(&self) -> Option<&lists::ArmyList> {
        if let Content::List(list) = &self.content { Some(list) } else { None }
    }

    fn stem(&self) -> String {
        sheet::as_name(&stem_of(Path::new(&self.name)))
    }
}

/// Files to make one scenario of, and what the player has said about them.
#[derive(Clone, Copy)]
pub struct Importer<'a> {
    pub home: &'a Home,
    pub rosters: &'a [Roster],
    pub answers: &'a Answers,
}

pub struct Attempt {
    pub report: Report,
    /// `None` if the report has faults or questions.
    pub import: Option<Import>,
}

pub struct Import {
    pub file: ScenarioFile,
    pub game: Box<dyn Game>,
    /// The points of each side whose files give any.
    points: Vec<(Id, f64)>,
}

impl Import {
    /// "3 units, strength 16, 155 points", from the umpire's view of its game.
    pub fn totals(&self, view: &View, side: &Id) -> String {
        let units = view.pieces.iter().filter(|it| it.kind == "unit" && it.side.as_ref() == Some(side)).collect_vec();
        let strength: u64 = units.iter().filter_map(|unit| unit.strength).map(|it| u64::from(it.left)).sum();
        let points = self.points.iter().find(|(id, _)| id == side).map(|(_, points)| format!(", {points} points"));
        let units = text::counted(units.len() as u32, "unit", "units");
        format!("{units}, strength {strength}{}", points.unwrap_or_default())
    }
}

impl Attempt {
    /// The import and the remarks on it, or the faults with the flags that answer them.
    pub fn finish(self) -> Result<(Import, Vec<String>), Error> {
        Ok((self.import.ok_or_else(|| self.report.faults_with_flags())?, self.report.remarks()))
    }
}

impl Importer<'_> {
    /// Adds the forces to a scenario. Those that name no side take its sides from the place `first_side` on.
    pub fn attempt(self, base: &Scenario, first_side: usize) -> Result<Attempt, Error> {
        let game = games::game_of(self.home, &base.system, base)?;
        let no_forces = || Fault::new(&base.system, None, "it is not a tabletop game, so it takes no roster");
        let schema = Schema::of(game, Words::read(self.home)?, self.answers.clone()).ok_or_else(no_forces)?;
        let (mut scenario, mut report) = (base.clone(), Report::default());
        let (parts, tables) = parts::of(self.rosters, &schema, &mut report);
        let sides = muster::muster(&parts, &schema, &mut report);
        scenario.tables.extend(tables);
        if scenario.title.is_empty() {
            let title = report.title.take().filter(|it| parts.len() == 1 && it.starts_with(char::is_alphanumeric));
            scenario.title =
                sheet::as_name(&title.unwrap_or_else(|| self.rosters.iter().map(Roster::stem).join(" v ")));
        }
        let ids = lines::seat(&sides, &mut scenario, &schema.view, first_side, &mut report);
        let lines = lines::write(&schema, Handles::beside(&schema.view, &scenario.sides), &sides, &ids);
        let points =
            ids.into_iter().zip(sides.iter().map(lists::points)).filter_map(|(id, it)| Some((id, it?))).collect();
        // An answer that was remembered long ago must not change the forces in silence.
        let told = report.readings().filter_map(|it| Some(it.topic.flag(self.answers.get(&it.topic)?))).collect_vec();
        report.at = Default::default();
        told.iter().for_each(|flag| report.remark("went by the answers", flag));
        let valid = if report.has_faults() { None } else { self.validate(scenario, &lines, &mut report)? };
        Ok(Attempt { report, import: valid.map(|import| Import { points, ..import }) })
    }

    /// Every system and rules file, with those that understand most of the files first.
    pub fn games_by_fit(self) -> Result<Vec<games::EmptyGame>, Error> {
        let words = Words::read(self.home)?;
        let games = tabletop_games(self.home).into_iter();
        let schema = |game| Schema::of(game, words.clone(), self.answers.clone());
        let mut schemas = games.filter_map(|(id, game)| Some((id, schema(game)?))).collect_vec();
        schemas.sort_by_cached_key(|(_, schema)| Reverse(self.fit(schema)));
        Ok(schemas.into_iter().map(|(id, schema)| (id, schema.game)).collect())
    }

    /// The more fields that rules fill, and then the fewer faults, the better. A builder's list has no slips of the pen.
    fn fit(self, schema: &Schema) -> (bool, usize, Reverse<usize>) {
        let mut report = Report::default();
        let (parts, _) = parts::of(self.rosters, schema, &mut report);
        let sides = muster::muster(&parts, schema, &mut report);
        let score = |kind, name: &str| usize::from(name != "note") + choices(kind, name).len().min(1);
        let fields =
            sides.iter().flat_map(Side::pieces).flat_map(|it| it.fields.keys().map(|name| score(it.kind, name)));
        let commands = sides.iter().flat_map(|side| side.commands.values()).filter(|it| !it.names.is_empty());
        let filled = fields.chain(schema.command.as_ref().map(|_| commands.count())).sum();
        let is_refused = report.has_faults() && self.rosters.iter().any(|roster| roster.list().is_some());
        (!is_refused, filled, Reverse(report.fault_count))
    }

    /// Passes the scenario through the validator, and reports each line's fault at its row.
    fn validate(
        self,
        mut scenario: Scenario,
        lines: &[lines::Written],
        report: &mut Report,
    ) -> Result<Option<Import>, Error> {
        let earlier = scenario.forces.lines().count();
        scenario.forces = scenario.forces.lines().chain(lines.iter().map(|line| line.text.as_str())).join("\n");
        let file = ScenarioFile::of(&self.rosters.first().map(Roster::stem).unwrap_or_default(), scenario)?;
        let faults = match file.game(self.home, &Options::default()) {
            Ok(game) => return Ok(Some(Import { file, game, points: Vec::new() })),
            Err(Error::Faults(faults)) => faults,
            Err(other) => return Err(other),
        };
        let first = Source::new("", file.text()).line_of(["forces"]) + earlier;
        for fault in faults.into_iter().take(limits::FAULTS) {
            let line = fault.line.and_then(|line| lines.get(line.checked_sub(first)?));
            let (place, name) = line.map(|line| (line.place, line.name.as_str())).unwrap_or_default();
            report.at = place;
            report.fault(fault.cause, name);
        }
        Ok(None)
    }
}
