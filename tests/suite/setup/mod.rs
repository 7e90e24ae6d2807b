//! Setting a game up: rosters, army lists, and the force builder.

mod answers;
mod builder;
mod files;
mod habits;
mod importer;
mod lists;
mod mapping;
mod subcommands;
mod workbooks;

use std::path::Path;

use galloper::harness::engine::{Game, PieceView, Scenario, View, Viewer};
use galloper::harness::store::roster::{Answers, Importer, Roster};
use galloper::harness::store::{Home, ScenarioFile};
use itertools::Itertools;

const PLAIN: &str = include_str!("rosters/plain.csv");
const EXCEL_WINDOWS: &[u8] = include_bytes!("rosters/excel-windows.csv");
const HEADINGS: &str = include_str!("rosters/headings.tsv");

const ROS: &str = include_str!("rosters/list.ros");
const FORGE_TEXT: &str = include_str!("rosters/armyforge.txt");

struct Imported {
    file: ScenarioFile,
    game: Box<dyn Game>,
    remarks: Vec<String>,
}

fn attempt(system: &str, bytes: impl AsRef<[u8]>) -> Result<Imported, String> {
    let rosters = [Roster::read("roster", bytes.as_ref()).map_err(|fault| fault.to_string())?];
    let importer =
        Importer { home: &Home::at(Path::new("no such folder")), rosters: &rosters, answers: &Answers::default() };
    let attempt = importer.attempt(&Scenario::empty(system), 0).and_then(|attempt| attempt.finish());
    attempt.map(|(it, remarks)| Imported { file: it.file, game: it.game, remarks }).map_err(|faults| faults.to_string())
}

#[track_caller]
fn import(system: &str, bytes: impl AsRef<[u8]>) -> Imported {
    match attempt(system, bytes) {
        Ok(imported) => imported,
        Err(faults) => panic!("{faults}"),
    }
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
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

#[track_caller]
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
