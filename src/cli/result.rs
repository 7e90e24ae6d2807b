use std::path::PathBuf;

use anyhow::Result;

use crate::output::text;
use crate::store::{self, Reader};

#[derive(clap::Args)]
pub struct Args {
    /// The battle's save
    battle: PathBuf,
    /// Replaces a result that the campaign already has
    #[arg(long)]
    correct: bool,
}

pub fn run(args: Args) -> Result<()> {
    let (_, logged) = store::return_result(&args.battle, Reader::open(&args.battle)?.game(), args.correct)?;
    super::say(&text::logged(&logged))
}
