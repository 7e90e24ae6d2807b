//! Orders of battle from spreadsheets, as people keep them.
//!
//! A file becomes sheets of text (`delimited`, `workbook`, `ods`). Their rows are sorted by the titles of the
//! columns (`columns`, `rows`), gathered into sides and commands (`headings`, `piece`, `muster`) and written as
//! command lines (`lines`), which pass the same validator as any scenario's.

mod columns;
mod delimited;
mod games;
mod handles;
mod headings;
mod lines;
mod muster;
mod numbers;
mod ods;
mod piece;
mod report;
mod rows;
mod schema;
mod sheet;
mod sides;
mod words;
mod workbook;

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use self::columns::{Column, Titles};
pub use self::games::{empty_scenario, tabletop_games};
pub use self::handles::Handles;
use self::muster::{Muster, Side};
use self::report::{ImportReport, Place};
use self::schema::Schema;
pub use self::sides::{name_side, spell_out_sides};

use self::sheet::Sheet;
use self::words::Words;
use super::files::stem_of;
use super::{Error, Home, Options, ScenarioFile};
use crate::engine::{Fault, Game, Scenario, Source, Viewer, limits};

const EXTENSIONS: [&str; 8] = ["csv", "tsv", "tab", "txt", "xlsx", "xlsm", "xls", "ods"];

/// A spreadsheet's bytes, and the name that faults call it by.
#[derive(Clone, Copy)]
pub struct Roster<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

pub struct Import {
    pub file: ScenarioFile,
    pub game: Box<dyn Game>,
    /// How the columns were read, and each row or cell that was passed over or filled in.
    pub remarks: Vec<String>,
}

/// Whether a file is named as spreadsheets are.
pub fn is_roster(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// What there is to choose from in a folder: its spreadsheets, and then its folders.
pub fn rosters_and_folders(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with(['.', '~']));
    let paths = shown.map(|entry| entry.path()).filter(|path| is_roster(path) || path.is_dir());
    paths.sorted_by_key(|path| (!is_roster(path), path.clone())).collect()
}

impl Roster<'_> {
    /// Adds its forces to a scenario. If it names no side, they join the scenario's side number `side`.
    pub fn import(self, home: &Home, base: &Scenario, side: usize) -> Result<Import, Error> {
        let game = games::game_of(home, &base.system, base)?;
        let schema = self.schema(home, game.as_ref())?;
        let sheets = self.sheets(&schema)?;
        let mut report = ImportReport::new(self.name, sheets.iter().map(|sheet| sheet.name.clone()).collect());
        let (title, sides) = self.muster(&sheets, &schema, &mut report)?;

        let (mut scenario, view) = (base.clone(), game.view(&Viewer::Umpire));
        if scenario.title.is_empty() {
            let title = title.unwrap_or_else(|| sheet::tidy(&stem_of(Path::new(self.name))));
            scenario.title = title.chars().take(limits::NAME_CHARACTERS).collect();
        }
        let ids = lines::seat(&sides, &mut scenario, &view, side, &mut report);
        let mut writer = lines::Writer::new(&schema, Handles::beside(&view, &scenario.sides), &sides);
        for (side, id) in sides.iter().zip(&ids) {
            writer.side(side, id);
        }
        let validated = self.validate(home, scenario, &writer.lines, &mut report);
        let remarks = report.close()?;
        validated.map(|(file, game)| Import { file, game, remarks })
    }

    /// Imports it under the system that has a use for most of its columns, and gives that system's id.
    pub fn import_by_fit(self, home: &Home) -> Result<(String, Result<Import, Error>), Error> {
        let mut fits = Vec::new();
        for (id, game) in tabletop_games(home) {
            let schema = self.schema(home, game.as_ref())?;
            let sheets = self.sheets(&schema)?;
            let fit = |sheet: &Sheet| {
                let (place, titles) = rows::find_titles(sheet, &schema)?;
                Some(titles.fit(sheet.rows.get(place + 1..)?, &schema))
            };
            fits.push((sheets.iter().filter_map(fit).max(), id, game.scenario().clone()));
        }
        let best = fits.into_iter().max_set_by_key(|(fit, ..)| *fit);
        let imports = best.into_iter().map(|(_, id, base)| (id, self.import(home, &base, 0)));
        let faults = |import: &Result<Import, Error>| match import {
            Ok(_) => 0,
            Err(Error::Faults(faults)) => faults.len(),
            Err(_) => usize::MAX,
        };
        Ok(imports.min_by_key(|(_, import)| faults(import)).ok_or_else(|| self.fault("no system takes a roster"))?)
    }

    fn fault(self, cause: impl std::fmt::Display) -> Fault {
        Fault::new(self.name, None, cause)
    }

    fn schema(self, home: &Home, game: &dyn Game) -> Result<Schema, Fault> {
        let system = &game.scenario().system;
        Schema::of(game, Words::read(home)?)
            .ok_or_else(|| self.fault(format_args!("`{system}` is not a tabletop game, so it takes no roster")))
    }

    fn sheets(self, schema: &Schema) -> Result<Vec<Sheet>, Fault> {
        let titles = |row: &sheet::SheetRow| Titles::of(row, schema, true).map_or(0, |titles| titles.known().count());
        let sheets = match self.bytes {
            bytes if bytes.len() as u64 > limits::FILE_BYTES => Err(sheet::too_large()),
            [b'P', b'K', 3, 4, ..] => workbook::read(self.bytes),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                Err("it is an old xls workbook, or has a password; save it as xlsx, ods or CSV".to_owned())
            }
            _ => delimited::read(self.bytes, titles).map(|sheet| vec![sheet]),
        };
        sheets.map_err(|cause| self.fault(cause))
    }

    /// The roster's own title, if it has one, and its sides.
    fn muster<'s>(
        self,
        sheets: &[Sheet],
        schema: &'s Schema,
        report: &mut ImportReport,
    ) -> Result<(Option<String>, Vec<Side<'s>>), Fault> {
        let lists_units = |sheet: &Sheet| {
            rows::find_titles(sheet, schema).map(|(_, titles)| titles.has(&Column::Name) || titles.has(&Column::Type))
        };
        let any_lists_units = sheets.iter().any(|sheet| lists_units(sheet) == Some(true));
        let mut sorted = Vec::new();
        for (index, sheet) in sheets.iter().enumerate().filter(|(_, sheet)| !sheet.rows.is_empty()) {
            let whole = Place { sheet: index, row: 0 };
            match lists_units(sheet) {
                _ if sheet.is_hidden => report.remark(whole, "passed over: it is hidden"),
                None => report.remark(whole, "passed over: no row has titles for its columns"),
                Some(false) if any_lists_units => report.remark(whole, "passed over: it has no column of units"),
                Some(_) => sorted.extend(rows::sort(sheet, index, schema, report).map(|rows| (sheet, rows))),
            }
        }
        let is_a_side = |name: &&str| sorted.len() > 1 || schema.words.names_a_side(name);
        let mut muster = Muster::new(schema, report);
        for (sheet, rows) in &sorted {
            muster.sheet(&rows.blocks, sheet.name.as_deref().filter(is_a_side));
        }
        let sides = muster.finish();
        if sides.is_empty() && !report.has_faults() {
            return Err(self.fault(match sorted.is_empty() {
                true if sheets.iter().all(|sheet| sheet.rows.is_empty()) => "it is empty",
                true => "no row has titles for its columns, such as: side, command, unit, type, strength",
                false => "there is no unit under the titles of its columns",
            }));
        }
        Ok((sorted.into_iter().exactly_one().ok().and_then(|(_, rows)| rows.title), sides))
    }

    /// Passes the scenario through the validator, and lays each line's fault at the door of its row.
    fn validate(
        self,
        home: &Home,
        mut scenario: Scenario,
        lines: &[(Place, String)],
        report: &mut ImportReport,
    ) -> Result<(ScenarioFile, Box<dyn Game>), Error> {
        let earlier = scenario.forces.lines().count();
        scenario.forces = scenario.forces.lines().chain(lines.iter().map(|(_, line)| line.as_str())).join("\n");
        let file = ScenarioFile::of(&stem_of(Path::new(self.name)), scenario)?;
        let faults = match file.game(home, &Options::default()) {
            Ok(game) => return Ok((file, game)),
            Err(Error::Faults(faults)) => faults,
            Err(other) => return Err(other),
        };
        let first = Source::new(self.name, file.text()).line_of(["forces"]) + earlier;
        for fault in &faults {
            if let Some((place, _)) = fault.line.and_then(|line| lines.get(line.checked_sub(first)?)) {
                report.fault(*place, fault.cause.replace("`add` needs", "the row needs"));
            }
        }
        Err(faults.iter().map(|fault| self.fault(&fault.cause)).collect_vec().into())
    }
}
