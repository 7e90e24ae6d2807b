use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::new::GameOptions;
use crate::store::{Error, Home, Options, ScenarioFile, Session, is_save};
use crate::tui::{self, Action, App, Context};

#[derive(clap::Args)]
pub struct Args {
    /// A saved game to carry on, or a scenario to start
    #[arg(value_name = "SAVE|SCENARIO")]
    game: Option<String>,
    /// The file for a new game [default: one in your data folder]
    #[arg(long, value_name = "FILE", requires = "game")]
    save: Option<PathBuf>,
    #[command(flatten)]
    options: GameOptions,
}

pub fn run(args: Args, cx: Context) -> Result<()> {
    // Before any save is made.
    tui::check_terminal()?;
    let first = opening(&cx.home, args)?;
    Ok(tui::run(App::opening(cx, |_| first))?)
}

fn opening(home: &Home, args: Args) -> Result<Action> {
    let options = Options::from(args.options);
    let Some(scenario) = args.game.as_ref().filter(|game| !is_save(Path::new(game))) else {
        let is_plain = args.save.is_none()
            && options.seed.is_none()
            && options.settings.is_empty()
            && options.dice == Default::default();
        ensure!(is_plain, "--save, --seed, --dice and --set are for a new game: name a scenario, or leave them out");
        return args.game.map_or(Ok(Action::Stay), |save| carry_on(Path::new(&save)));
    };
    let file = ScenarioFile::find(home, scenario)?;
    let header = file.header(home, &options).map_err(Error::from)?;
    Ok(Action::open(Session::create(&args.save.unwrap_or_else(|| home.new_save(&file.name)), &header)?))
}

fn carry_on(save: &Path) -> Result<Action> {
    match Session::open(save) {
        // The screen offers to watch the one, and to recover the other.
        Err(Error::Locked(_) | Error::Damaged(_)) => Ok(tui::open_save(save)),
        session => Ok(Action::open(session?)),
    }
}
