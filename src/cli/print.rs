use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::output::print::{self, Origin};
use crate::store::{self, Home, Options, PageKind, Reader, ScenarioFile};

#[derive(clap::Args)]
pub struct Args {
    /// A save, or a scenario's id or file
    #[arg(value_name = "SAVE|SCENARIO")]
    game: String,
    /// Whose knowledge to print: umpire, table or a side
    #[arg(long = "as", value_name = "VIEWER", default_value = "umpire")]
    viewer: String,
    /// The file to write, in place of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let path = Path::new(&args.game);
    let (game, origin) = if store::is_save(path) {
        (Reader::open(path)?.into_game(), Origin::Save)
    } else {
        // Any seed will do, since nothing that depends on it is printed.
        let options = Options { seed: Some(0), ..Options::default() };
        (ScenarioFile::find(home, &args.game)?.game(home, &options)?, Origin::Scenario)
    };
    let viewer = game.viewer(&args.viewer)?;
    super::deliver(&print::write(game.as_ref(), &viewer, origin)?, args.out.as_deref(), PageKind::Html)
}
