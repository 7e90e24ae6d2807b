use std::path::Path;

use anyhow::Result;

use crate::engine::{Viewer, text};
use crate::store::{self, Home, Options, Reader, ScenarioFile};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario, rules file, roster or save
    file: String,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let path = Path::new(&args.file);
    if store::is_save(path) {
        let reader = Reader::open(path)?;
        let steps = text::counted(reader.game().steps().0 as u32, "step", "steps");
        let torn = if reader.has_torn_tail() { " It ends in half a step, which is passed over." } else { "" };
        return super::say(&format!("{}: a sound save, with {steps}.{torn}\n", args.file));
    }
    let game = ScenarioFile::find(home, &args.file)?.game(home, &Options::default())?;
    let view = game.view(&Viewer::Umpire);
    let warnings: String = view.warnings.iter().map(|warning| format!("{}: warning: {warning}\n", args.file)).collect();
    super::say(&format!("{warnings}{}: no faults. {}, {} pieces.\n", args.file, view.about.title, view.pieces.len()))
}
