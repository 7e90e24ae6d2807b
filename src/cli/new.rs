use std::path::PathBuf;

use anyhow::Result;

use crate::engine::DiceMode;
use crate::store::{Error, Home, Options, ScenarioFile, Session};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario's id, a file, or a system's id for an empty game
    scenario: String,
    /// The file to make
    #[arg(long, value_name = "FILE")]
    save: PathBuf,
    #[command(flatten)]
    options: GameOptions,
}

/// How a new game differs from its scenario.
#[derive(clap::Args)]
pub struct GameOptions {
    /// Fixes the program's dice and cards
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Who rolls the dice that a line leaves out [default: app]
    #[arg(long, value_name = "app|table", value_parser = dice_mode)]
    dice: Option<DiceMode>,
    /// Changes a setting; may be given more than once
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = setting)]
    settings: Vec<(String, String)>,
}

impl From<GameOptions> for Options {
    fn from(given: GameOptions) -> Self {
        Self { seed: given.seed, dice: given.dice.unwrap_or_default(), settings: given.settings }
    }
}

fn dice_mode(word: &str) -> Result<DiceMode, &'static str> {
    DiceMode::from_word(&word.to_lowercase()).ok_or("write app or table")
}

pub(super) fn setting(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())).ok_or("write KEY=VALUE")
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let header = ScenarioFile::find(home, &args.scenario)?.header(home, &args.options.into()).map_err(Error::from)?;
    Session::create(&args.save, &header)?;
    super::say(&format!("Made {}.\n", args.save.display()))
}
