use std::path::PathBuf;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use crate::engine::{Id, limits};
use crate::opponent::Style;
use crate::output::balance;
use crate::store::{Contest, Home, Options, ScenarioFile};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario's id or file
    scenario: String,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 200)]
    games: u32,
    /// Fixes every game's dice and cards, and so the answer
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Changes a setting; may be given more than once
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = super::new::setting)]
    settings: Vec<(String, String)>,
    /// How a side is played, if not at Galloper's best; may be given more than once
    #[arg(long, value_name = "SIDE=best|rush|stand|random", value_parser = plays)]
    plays: Vec<(Id, Style)>,
    /// Keeps a typical game as this save, to replay; never overwrites
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[arg(long)]
    json: bool,
}

fn plays(text: &str) -> Result<(Id, Style), &'static str> {
    let read = |(side, style): (&str, &str)| Some((Id::new(side), Style::from_word(&style.to_lowercase())?));
    text.split_once('=').and_then(read).ok_or("write SIDE=best, SIDE=rush, SIDE=stand or SIDE=random")
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    ensure!((1..=limits::BALANCE_GAMES).contains(&args.games), "--games is from 1 to {}", limits::BALANCE_GAMES);
    if let Some(path) = args.save.as_ref().filter(|path| path.exists()) {
        anyhow::bail!("{}: it exists already, and --save never overwrites", path.display());
    }
    let options = Options { seed: args.seed, settings: args.settings, ..Options::default() };
    let contest = Contest::new(home, &ScenarioFile::find(home, &args.scenario)?, options, &args.plays)?;
    let style = ProgressStyle::with_template("[{wide_bar}] {pos}/{len} games, {eta} left")?.progress_chars("#> ");
    let progress = ProgressBar::new(args.games.into()).with_style(style);
    let measured = contest.measure(args.games, &|| progress.inc(1));
    progress.finish_and_clear();
    let measured = measured?;
    let mut text = match args.json {
        true => format!("{:#}\n", balance::json(&contest, &measured)),
        false => balance::plain(&contest, &measured),
    };
    if let Some(path) = &args.save {
        contest.keep(measured.typical, path)?;
        text.extend((!args.json).then(|| format!("A typical game is in {}.\n", path.display())));
    }
    super::say(&text)
}
