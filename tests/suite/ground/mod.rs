//! The ground: its file, the dialogs that start from it, and its map on the screen and on pages.

mod builder;
mod dialogs;
mod files;
mod pages;
mod screen;

use galloper::harness::store::Options;

use crate::screen::Driver;
use crate::support::TestGame;

/// Arvenne's first move in `linden-halt`, with orders to spare.
const FIRST_MOVE: &str = "next\norders arvenne dice=4\nnext";

fn with_positions(scenario: &str) -> TestGame {
    let settings = vec![("positions".to_owned(), "yes".to_owned())];
    TestGame::with(scenario, &Options { seed: Some(1), settings, ..Options::default() })
}

fn on_screen(scenario: &str) -> Driver {
    let mut driver = Driver::home();
    driver.start(scenario, &[("positions", "yes")]);
    driver
}
