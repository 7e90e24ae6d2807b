use anyhow::Result;

use crate::output::reference;
use crate::store::{Home, Options, ScenarioFile};

#[derive(clap::Args)]
pub struct Args {
    /// A system's or a scenario's id, or a file
    system: String,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let game = ScenarioFile::find(home, &args.system)?.game(home, &Options::default())?;
    super::say(&reference::markdown(game.as_ref()))
}
