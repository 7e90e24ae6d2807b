use std::path::PathBuf;

use anyhow::Result;

use crate::engine::{Author, Effort, Line, Move, limits};
use crate::output::{json, text};
use crate::store::{self, Home, Reader, ScenarioFile};

#[derive(clap::Args)]
pub struct Args {
    /// A save; or a rules file or a scenario, to name types of troops in place of units
    save: PathBuf,
    /// A command line, in quotes
    line: String,
    #[arg(long)]
    json: bool,
    /// Whose knowledge to use: umpire, table or a side
    #[arg(long = "as", value_name = "VIEWER", default_value = "umpire")]
    viewer: String,
}

#[derive(clap::Args)]
pub struct SimulateArgs {
    #[command(flatten)]
    pub question: Args,
    /// How many times to roll it
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    pub runs: u32,
}

/// Works the chances out, or with `runs` samples them.
pub fn run(home: &Home, args: Args, runs: Option<u32>) -> Result<()> {
    anyhow::ensure!(
        runs.is_none_or(|runs| (1..=limits::AMOUNT).contains(&runs)),
        "--runs is from 1 to {}",
        limits::AMOUNT
    );
    let mut lines = Line::split(&args.line)?;
    let name = args.save.to_string_lossy();
    let is_scenario = !store::is_save(&args.save) && ScenarioFile::find(home, &name).is_ok();
    let (reader, trial);
    let game = if is_scenario {
        trial = store::trial(home, &name, &mut lines)?;
        trial.as_ref()
    } else {
        reader = Reader::open(&args.save)?;
        reader.game()
    };
    let mv = Move::new(&Author::knowing(&game.viewer(&args.viewer)?), lines);
    let odds = match runs {
        Some(runs) => game.simulate(&mv, runs)?,
        None => game.odds(&mv, Effort::FULL)?,
    };
    super::say(&if args.json { format!("{:#}\n", json::odds(&odds)) } else { text::odds(&odds) })
}
