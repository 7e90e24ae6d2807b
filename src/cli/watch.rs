use std::path::PathBuf;

use anyhow::Result;

use crate::store::Home;
use crate::tui::{self, App, Context, Theme, display};

#[derive(clap::Args)]
pub struct Args {
    pub save: PathBuf,
    /// Whose knowledge to show: table, umpire or a side
    #[arg(long = "as", value_name = "VIEWER", default_value = "table")]
    pub viewer: String,
}

pub fn run(args: Args, ascii: bool) -> Result<()> {
    let watch = display::watch(&args.save, &args.viewer)?;
    Ok(tui::run(App::new(Context::new(Home::find(), Theme::from_environment(ascii)), Box::new(watch)))?)
}
