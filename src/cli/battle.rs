use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::engine::Viewer;
use crate::output::text;
use crate::store::{self, Home, Session};

#[derive(clap::Args)]
pub struct Args {
    /// The campaign's save
    campaign: PathBuf,
    /// Which battle, if several wait
    battle: Option<String>,
    /// Has Galloper fight it for both sides, and gives the campaign its result
    #[arg(long)]
    resolve: bool,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let campaign = Session::open(&args.campaign)?;
    let waiting = campaign.game().view(&Viewer::Umpire).battles;
    let battle = waiting.iter().find(|battle| args.battle.as_ref().is_none_or(|id| battle.id.is(id)));
    let battle = battle.with_context(|| format!("{}: no such battle waits to be fought", args.campaign.display()))?;
    if !args.resolve {
        return super::say(&format!("{}\n", store::open_battle(home, &campaign, battle)?.path().display()));
    }
    let fought = store::resolve_battle(home, &campaign, battle)?;
    // The result needs the campaign's lock.
    drop(campaign);
    let (_, logged) = store::return_result(fought.path(), fought.game(), false)?;
    super::say(&format!("{}\n{}", fought.path().display(), text::logged(&logged)))
}
