use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::output::report;
use crate::store::Reader;

#[derive(clap::Args)]
pub struct Args {
    save: PathBuf,
    /// [default: html if --out ends in .html, and otherwise md]
    #[arg(long)]
    format: Option<Format>,
    /// Whose knowledge to use: umpire, table or a side
    #[arg(long = "as", value_name = "VIEWER", default_value = "umpire")]
    viewer: String,
    /// The file to write, in place of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Markdown
    Md,
    /// One self-contained page
    Html,
}

pub fn run(args: Args) -> Result<()> {
    let format = match args.format {
        Some(Format::Html) => report::Format::Html,
        None if args.out.as_deref().is_some_and(names_a_page) => report::Format::Html,
        Some(Format::Md) | None => report::Format::Markdown,
    };
    let mut game = Reader::open(&args.save)?.into_game();
    let viewer = game.viewer(&args.viewer)?;
    super::deliver(&report::write(game.as_mut(), &viewer, format)?, args.out.as_deref())
}

fn names_a_page(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("html") || ending.eq_ignore_ascii_case("htm"))
}
