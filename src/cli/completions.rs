use std::path::PathBuf;

use anyhow::Result;
use clap::CommandFactory;

use crate::store;

#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
    /// The file to make, in place of standard output; never overwrites
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Cli::command(), "galloper", &mut script);
    match args.out {
        Some(path) => Ok(store::write_new(&path, &script)?),
        None => super::say(&String::from_utf8_lossy(&script)),
    }
}
