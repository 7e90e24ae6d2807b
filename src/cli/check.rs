use std::path::Path;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use crate::engine::{Game, Viewer, text};
use crate::store::roster::{self, Roster};
use crate::store::{self, Error, Home, Options, Reader, ScenarioFile};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario, rules file, roster or save
    file: String,
    /// The system that a roster is for [default: the one that fits its columns best]
    #[arg(long, value_name = "S")]
    system: Option<String>,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let path = Path::new(&args.file);
    if store::is_save(path) {
        return check_save(&args.file);
    }
    if roster::is_roster(path) || (args.system.is_some() && path.extension().is_none_or(|it| it != "ron")) {
        return check_roster(home, &args);
    }
    let file = ScenarioFile::find(home, &args.file)?;
    let header = file.header(home, &Options::default()).map_err(Error::from)?;
    let warnings: String = header.warnings.iter().map(|warning| format!("warning: {warning}\n")).collect();
    super::say(&(warnings + &verdict(&args.file, file.open(header)?.as_ref(), "")))
}

fn check_save(file: &str) -> Result<()> {
    let (reader, damage) = Reader::past_damage(Path::new(file))?;
    if let [first, further @ ..] = damage.as_slice() {
        bail!("{}{}", Error::Damaged(first.clone()), further.iter().map(|fault| format!("\n{fault}")).join(""));
    }
    let steps = text::counted(reader.game().steps().0 as u32, "step", "steps");
    let torn = if reader.has_torn_tail() { " It ends in half a step, which is passed over." } else { "" };
    super::say(&format!("{file}: a sound save, with {steps}.{torn}\n"))
}

fn check_roster(home: &Home, args: &Args) -> Result<()> {
    let roster = Roster { name: &args.file, bytes: &store::read_bytes(Path::new(&args.file))? };
    let (system, import) = match &args.system {
        Some(system) => (system.clone(), roster.import(home, &roster::empty_scenario(home, system)?, 0)?),
        None => {
            let (system, import) = roster.import_by_fit(home)?;
            let import = import.with_context(|| format!("Read as a roster for `{system}` (--system names another)"))?;
            (system, import)
        }
    };
    let remarks: String = import.remarks.iter().map(|remark| format!("{}, {remark}\n", args.file)).collect();
    super::say(&(remarks + &verdict(&args.file, import.game.as_ref(), &format!(" as a roster for `{system}`"))))
}

fn verdict(file: &str, game: &dyn Game, taken_as: &str) -> String {
    let view = game.view(&Viewer::Umpire);
    let warnings: String = view.warnings.iter().map(|warning| format!("{file}: warning: {warning}\n")).collect();
    format!("{warnings}{file}: no faults{taken_as}. {}, {} pieces.\n", view.about.title, view.pieces.len())
}
