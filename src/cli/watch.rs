use std::path::PathBuf;

use anyhow::Result;

use crate::tui::{self, App, Context, display};

#[derive(clap::Args)]
pub struct Args {
    pub save: PathBuf,
    /// Whose knowledge to show: table, umpire or a side
    #[arg(long = "as", value_name = "VIEWER", default_value = "table")]
    pub viewer: String,
}

pub fn run(args: Args, cx: Context) -> Result<()> {
    let watch = display::watch(&args.save, &args.viewer)?;
    Ok(tui::run(App::new(cx, Box::new(watch)))?)
}
