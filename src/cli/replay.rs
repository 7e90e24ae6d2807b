#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _ascii: bool) -> anyhow::Result<()> {
    anyhow::bail!("not built yet")
}
