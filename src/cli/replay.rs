use anyhow::Result;

pub use super::watch::Args;
use crate::store::Home;
use crate::tui::{self, App, Context, Theme, display};

pub fn run(args: Args, ascii: bool) -> Result<()> {
    let replay = display::replay(&args.save, &args.viewer)?;
    Ok(tui::run(App::new(Context::new(Home::find(), Theme::from_environment(ascii)), Box::new(replay)))?)
}
