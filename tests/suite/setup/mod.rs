//! Setting a game up: rosters, and the force builder.

mod builder;
mod files;
mod habits;
mod subcommands;
mod workbooks;

use std::path::Path;

use galloper::harness::engine::{PieceView, Scenario, View, Viewer};
use galloper::harness::store::Home;
use galloper::harness::store::roster::{Import, Roster};
use itertools::Itertools;

const PLAIN: &str = include_str!("rosters/plain.csv");
const EXCEL_WINDOWS: &[u8] = include_bytes!("rosters/excel-windows.csv");
const HEADINGS: &str = include_str!("rosters/headings.tsv");

fn attempt(system: &str, bytes: impl AsRef<[u8]>) -> Result<Import, String> {
    let roster = Roster { name: "roster", bytes: bytes.as_ref() };
    roster.import(&Home::at(Path::new("no such folder")), &Scenario::empty(system), 0).map_err(|it| it.to_string())
}

fn import(system: &str, bytes: impl AsRef<[u8]>) -> Import {
    attempt(system, bytes).unwrap_or_else(|faults| panic!("{faults}"))
}

/// The faults of a `totw` roster, which must have some.
fn faults(bytes: impl AsRef<[u8]>) -> String {
    attempt("totw", bytes).map(|import| import.file.scenario.forces).expect_err("it was imported")
}

/// A line for each unit: its side, its command, and the fields asked for.
fn units(view: &View, fields: &[&str]) -> Vec<String> {
    let line = |unit: &PieceView| {
        let owners = [&unit.side, &unit.parent].into_iter().flatten().map(|id| view.piece(id).unwrap().name.clone());
        let values = fields.iter().map(|field| unit.field(field).unwrap().to_string());
        format!("{}: {}", owners.format("/"), values.format(" "))
    };
    view.pieces.iter().filter(|piece| piece.kind == "unit").map(line).collect()
}

fn read(system: &str, bytes: impl AsRef<[u8]>, fields: &[&str]) -> Vec<String> {
    units(&import(system, bytes).game.view(&Viewer::Umpire), fields)
}

/// It must hold the forces of the sample rosters, whatever it calls the units.
#[track_caller]
fn assert_is_the_sample(bytes: impl AsRef<[u8]>) {
    let forces = read("totw", bytes, &["type", "strength", "training", "traits"]);
    assert_eq!(
        forces.iter().map(|unit| unit.to_lowercase()).collect_vec(),
        [
            "whites/kornilov regiment: infantry 10 regular aggressive",
            "whites/kornilov regiment: infantry 10 regular aggressive",
            "whites/kornilov regiment: infantry 10 regular aggressive",
            "whites/kornilov regiment: mg 2 regular none",
            "whites/kuban cossacks: cavalry 8 regular aggressive,cossack",
            "whites/kuban cossacks: cavalry 8 regular aggressive,cossack",
            "reds/thälmann battalion: infantry 8 drilled none",
            "reds/thälmann battalion: infantry 8 drilled none",
            "reds/rostov red guard: infantry 6 militia lmf",
            "reds/rostov red guard: gun 3 militia none",
        ]
    );
}
