use std::path::PathBuf;

use anyhow::Result;

use crate::output::{json, text};
use crate::store::Reader;

#[derive(clap::Args)]
pub struct Args {
    save: PathBuf,
    #[arg(long)]
    json: bool,
    /// Whose knowledge to show: umpire, table or a side
    #[arg(long = "as", value_name = "VIEWER", default_value = "umpire")]
    viewer: String,
}

pub fn run(args: Args) -> Result<()> {
    let reader = Reader::open(&args.save)?;
    let view = reader.game().view(&reader.game().viewer(&args.viewer)?);
    super::say(&if args.json { format!("{:#}\n", json::view(&view)) } else { text::view(&view) })
}
