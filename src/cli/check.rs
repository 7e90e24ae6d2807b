use std::path::Path;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::import::AnswerFlags;
use crate::engine::{Game, Viewer, text};
use crate::store::roster::{self, Importer, Roster};
use crate::store::{self, Error, Home, Options, Reader, ScenarioFile};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario, rules file, roster, army list or save
    file: String,
    /// The system that a roster is for [default: the one that fits it best]
    #[arg(long, value_name = "S")]
    system: Option<String>,
    #[command(flatten)]
    answers: AnswerFlags,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let path = Path::new(&args.file);
    if store::is_save(path) {
        return check_save(&args.file);
    }
    let is_for_import = args.system.is_some() || args.answers.are_given() || (path.is_file() && !store::is_ron(path));
    if roster::is_roster(path) || (is_for_import && path.extension().is_none_or(|it| it != "ron")) {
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
    let (rosters, answers) = ([Roster::open(Path::new(&args.file))?], args.answers.answers(home)?);
    let importer = Importer { home, rosters: &rosters, answers: &answers };
    let (system, base) = match &args.system {
        Some(system) => (system.clone(), roster::empty_scenario(home, system)?),
        None => {
            let best = importer.games_by_fit()?.into_iter().next().context("no system takes a roster")?;
            (best.0, best.1.scenario().clone())
        }
    };
    let attempt = importer.attempt(&base, 0)?;
    // A file in which nothing was understood is at fault under any rules.
    let is_guessed = args.system.is_none() && attempt.report.readings().next().is_some();
    let (import, remarks) = args.answers.finish(attempt).map_err(|faults| match is_guessed {
        true => faults.context(format!("Read as a roster for `{system}` (--system names another)")),
        false => faults,
    })?;
    let what = rosters[0].builder().map_or("a roster".to_owned(), |builder| format!("a list from {builder}"));
    let remarks: String = remarks.iter().map(|remark| format!("{remark}\n")).collect();
    super::say(&(remarks + &verdict(&args.file, import.game.as_ref(), &format!(" as {what} for `{system}`"))))
}

fn verdict(file: &str, game: &dyn Game, taken_as: &str) -> String {
    let view = game.view(&Viewer::Umpire);
    let warnings: String = view.warnings.iter().map(|warning| format!("{file}: warning: {warning}\n")).collect();
    format!("{warnings}{file}: no faults{taken_as}. {}, {} pieces.\n", view.about.title, view.pieces.len())
}
