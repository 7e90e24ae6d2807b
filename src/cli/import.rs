use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use crate::engine::{PieceView, View, Viewer, text};
use crate::output;
use crate::store::roster::{self, Roster};
use crate::store::{self, Home};

#[derive(clap::Args)]
pub struct Args {
    /// A CSV, TSV, xlsx or ods file
    roster: PathBuf,
    /// The rule system, or a rules file of your own
    #[arg(long, value_name = "S")]
    system: String,
    /// The scenario file to make; never overwrites. Without it, nothing is written
    #[arg(long, value_name = "SCENARIO")]
    out: Option<PathBuf>,
    /// Changes a setting, such as the period; may be given more than once
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = super::new::setting)]
    settings: Vec<(String, String)>,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let mut base = roster::empty_scenario(home, &args.system)?;
    base.settings.extend(args.settings);
    let (name, bytes) = (args.roster.display().to_string(), store::read_bytes(&args.roster)?);
    let import = Roster { name: &name, bytes: &bytes }.import(home, &base, 0)?;
    if let Some(out) = &args.out {
        import.file.write(out)?;
    }
    let view = import.game.view(&Viewer::Umpire);
    let warnings = view.warnings.iter().map(|warning| format!("warning: {warning}"));
    let remarks = import.remarks.into_iter().chain(warnings).join("\n");
    let forces = view.sides().map(|side| force(&view, side)).join("\n");
    super::say(&format!("{forces}\n{remarks}\n\n{}\n", next_step(args.out.as_deref())))
}

fn next_step(out: Option<&Path>) -> String {
    match out.map(Path::display) {
        Some(out) => format!("Made {out}. To begin: galloper play {out}"),
        None => "Nothing was written. To keep it as a scenario, add --out FILE.ron".to_owned(),
    }
}

/// A side's totals, and then its pieces under their commands.
fn force(view: &View, side: &PieceView) -> String {
    let is_own = |piece: &PieceView| piece.side.as_ref() == Some(&side.id) && piece.id != side.id;
    let units = view.pieces.iter().filter(|piece| is_own(piece) && piece.kind == "unit").collect_vec();
    let strength: u64 = units.iter().filter_map(|unit| unit.strength).map(|it| u64::from(it.left)).sum();
    let count = text::counted(units.len() as u32, "unit", "units");
    let pieces = output::text::roster(view, is_own).join("\n");
    format!("{} ({}): {count}, strength {strength}\n{pieces}\n", side.name, side.id)
}
