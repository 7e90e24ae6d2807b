use std::path::PathBuf;

use anyhow::Result;

use crate::engine::text;
use crate::store::Session;

#[derive(clap::Args)]
pub struct Args {
    /// The damaged save, which is left as it is
    save: PathBuf,
    /// The copy to make
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let steps = Session::recover(&args.save, &args.out)?.game().steps().0;
    super::say(&format!("Copied {} to {}.\n", text::counted(steps as u32, "step", "steps"), args.out.display()))
}
