use std::path::PathBuf;

use anyhow::Result;

use super::page::Page;
use crate::output::report;
use crate::store::Reader;

#[derive(clap::Args)]
pub struct Args {
    save: PathBuf,
    /// Whose knowledge to use: umpire, table or a side
    #[arg(long = "as", value_name = "VIEWER", default_value = "umpire")]
    viewer: String,
    #[command(flatten)]
    page: Page,
}

pub fn run(args: Args) -> Result<()> {
    let mut game = Reader::open(&args.save)?.into_game();
    let viewer = game.viewer(&args.viewer)?;
    args.page.deliver(|format| report::write(game.as_mut(), &viewer, format))
}
