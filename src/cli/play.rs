use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::new::GameOptions;
use crate::store::{Error, Home, Options, ScenarioFile, Session, is_save};
use crate::tui::{self, Action, App, Context, Theme};

#[derive(Default, clap::Args)]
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

pub fn run(home: &Home, args: Args, ascii: bool) -> Result<()> {
    // Before any save is made.
    tui::check_terminal()?;
    let first = opening(home, args)?;
    let mut app = App::at_home(Context::new(home.clone(), Theme::from_environment(ascii)));
    app.act(first);
    Ok(tui::run(app)?)
}

fn opening(home: &Home, args: Args) -> Result<Action> {
    let options = Options::from(args.options);
    let Some(scenario) = args.game.as_ref().filter(|game| !is_save(Path::new(game))) else {
        let is_plain = args.save.is_none()
            && options.seed.is_none()
            && options.settings.is_empty()
            && options.dice == Default::default();
        ensure!(is_plain, "--save, --seed, --dice and --set are for a new game: name a scenario, or leave them out");
        return match args.game.map(|save| (Session::open(Path::new(&save)), save)) {
            None => Ok(Action::Stay),
            // The screen offers to watch the one, and to recover the other.
            Some((Err(Error::Locked(_) | Error::Damaged(_)), save)) => Ok(tui::open_save(Path::new(&save))),
            Some((session, _)) => Ok(Action::open(session?)),
        };
    };
    let file = ScenarioFile::find(home, scenario)?;
    let header = file.header(home, &options).map_err(Error::from)?;
    Ok(Action::open(Session::create(&args.save.unwrap_or_else(|| home.new_save(&file.name)), &header)?))
}
