#[derive(Default, clap::Args)]
pub struct Args {}

pub fn run(_: &crate::store::Home, _: Args) -> anyhow::Result<()> {
    anyhow::bail!("not built yet")
}
