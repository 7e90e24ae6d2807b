//! The report, the printout and the page for phones.

mod browser;
mod client;
mod every_page;
mod playing;
mod print;
mod report;
mod serve;
mod webdriver;

use galloper::harness::engine::Viewer;
use galloper::harness::output::print::{Origin, write as printout};
use galloper::harness::output::report::{Format, write as report};

use crate::support::TestGame;

/// Two battalions in the open.
const IN_THE_OPEN: &str = r#"add command rb side=red name="Red Guard"
add unit a in=rb type=infantry strength=8 name="A Company"
add command bb side=blue name="Markov"
add unit b in=bb type=infantry strength=10"#;

/// A blind on each side, and a blank.
const ON_BLINDS: &str = r#"add command sailors side=red blind=A name="Kronstadt"
add unit s1 in=sailors type=infantry strength=6
add command horse side=blue blind=B name="Cossacks"
add unit h1 in=horse type=cavalry strength=9
add blank dummy side=blue blind=B"#;

fn battle(lines: &[&str]) -> TestGame {
    let mut table = TestGame::new("totw");
    table.play(IN_THE_OPEN).play(&lines.join("\n"));
    table
}

fn player(id: &str) -> Viewer {
    Viewer::Player(id.into())
}

fn markdown(table: &mut TestGame, viewer: &Viewer) -> String {
    report(table.game.as_mut(), viewer, Format::Markdown).unwrap()
}

fn html(table: &mut TestGame, viewer: &Viewer) -> String {
    report(table.game.as_mut(), viewer, Format::Html).unwrap()
}

fn printed(table: &TestGame, viewer: &Viewer) -> String {
    printout(table.game.as_ref(), viewer, Origin::Save).unwrap()
}

#[track_caller]
fn assert_has(page: &str, wanted: &[&str]) {
    for words in wanted {
        assert!(page.contains(words), "`{words}` is not in:\n{page}");
    }
}

#[track_caller]
fn assert_lacks(page: &str, unwanted: &[&str]) {
    for words in unwanted {
        assert!(!page.contains(words), "`{words}` is in:\n{page}");
    }
}
