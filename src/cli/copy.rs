use anyhow::{Context, Result};

use crate::engine::text;
use crate::store::{self, Home};

#[derive(clap::Args)]
pub struct Args {
    /// A name from the list
    file: Option<String>,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let Some(name) = args.file else { return super::say(&(store::shipped_names().join("\n") + "\n")) };
    let name = name.trim_start_matches("assets/");
    let contents = store::shipped(name).with_context(|| text::unknown("data file", name, store::shipped_names()))?;
    let copy = home.own_file(name);
    store::write_new(&copy, contents.as_bytes())?;
    super::say(&format!("New games now use {}.\n", copy.display()))
}
