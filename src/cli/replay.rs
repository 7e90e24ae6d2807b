use anyhow::Result;

pub use super::watch::Args;

use crate::tui::{self, App, Context, display};

pub fn run(args: Args, cx: Context) -> Result<()> {
    let replay = display::replay(&args.save, &args.viewer)?;
    Ok(tui::run(App::new(cx, Box::new(replay)))?)
}
