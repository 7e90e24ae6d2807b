use std::path::PathBuf;

use anyhow::Result;

use super::page::Page;
use crate::output::dispatch;
use crate::store::Reader;

#[derive(clap::Args)]
pub struct Args {
    save: PathBuf,
    /// Whom it is for: a player or a side
    #[arg(long = "as", value_name = "PLAYER")]
    player: String,
    #[command(flatten)]
    page: Page,
}

pub fn run(args: Args) -> Result<()> {
    let mut game = Reader::open(&args.save)?.into_game();
    let player = game.player(&args.player)?;
    args.page.deliver(|format| dispatch::write(game.as_mut(), &player, format))
}
