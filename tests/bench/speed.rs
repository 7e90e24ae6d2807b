//! `cargo bench` prints the figures of `docs/performance.md`. `cargo bench -- WORD` runs only the parts named so.

mod amending;
mod games;
mod growth;
mod idle;
mod imports;
mod odds;
mod opening;
mod opponent;
mod phones;
mod steps;
mod timing;

use galloper::harness::store::Home;

/// One group of figures. It is given a scratch home.
type Part = fn(&Home);

const PARTS: &[(&str, Part)] = &[
    ("step", steps::in_a_long_game),
    ("pages", steps::with_pages_open),
    ("phones", phones::twelve),
    ("campaign", steps::in_a_campaign),
    ("amend", amending::far_back),
    ("growth", growth::with_size),
    ("open", opening::compare),
    ("odds", odds::compare),
    ("formulas", odds::of_steps),
    ("import", imports::sheets_and_lists),
    ("decide", opponent::decisions),
    ("balance", opponent::balance),
    ("idle", idle::watch),
];

fn main() {
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    match args.as_slice() {
        [flag, save] if flag == opening::OPEN => return opening::open(save.as_ref()),
        [flag, save] if flag == opening::PARSE => return opening::parse(save.as_ref()),
        _ => {}
    }
    // Under target/, since the usual temporary folder may be in memory, where a sync costs nothing.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    for (_, part) in PARTS.iter().filter(|(name, _)| args.is_empty() || args.iter().any(|arg| arg == name)) {
        part(&Home::at(folder.path()));
    }
}
