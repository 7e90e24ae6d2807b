use std::path::PathBuf;

use anyhow::Result;

use crate::engine::{Author, Effort, Move, limits};
use crate::output::{json, text};
use crate::store::Reader;

#[derive(clap::Args)]
pub struct Args {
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
pub fn run(args: Args, runs: Option<u32>) -> Result<()> {
    anyhow::ensure!(
        runs.is_none_or(|runs| (1..=limits::AMOUNT).contains(&runs)),
        "--runs is from 1 to {}",
        limits::AMOUNT
    );
    let reader = Reader::open(&args.save)?;
    let (game, viewer) = (reader.game(), reader.game().viewer(&args.viewer)?);
    let mv = Move::read(&Author::knowing(&viewer), &args.line)?;
    let odds = match runs {
        Some(runs) => game.simulate(&mv, runs)?,
        None => game.odds(&mv, Effort::FULL)?,
    };
    super::say(&if args.json { format!("{:#}\n", json::odds(&odds)) } else { text::odds(&odds) })
}
