use std::fs;

use galloper::harness::store::Session;
use galloper::harness::tui::display;

use super::SKIRMISH;
use crate::screen::Driver;
use crate::support::Program;

fn watching(scenario: &str, lines: &str, viewer: &str) -> (Program, Driver) {
    let program = Program::new();
    program.game(scenario, "game.ron", lines);
    let driver = Driver::of(|_| display::watch(&program.path("game.ron"), viewer).unwrap());
    (program, driver)
}

fn catch_up(driver: &mut Driver) -> &mut Driver {
    assert!(driver.app.tick(), "it saw no change");
    assert!(!driver.app.tick(), "it would draw again with no change");
    driver.draw()
}

/// The top left of the screen. The rest is the board's, which has snapshots of its own.
fn corner(driver: &Driver, columns: usize, rows: usize) -> String {
    let cut = |line: &str| line.chars().take(columns).collect::<String>().trim_end().to_owned() + "\n";
    driver.text().lines().take(rows).map(cut).collect()
}

#[test]
fn it_follows_a_dealt_card_in_large_letters() {
    let (program, mut driver) = watching("totw", SKIRMISH, "table");
    assert!(driver.app.tick_interval().unwrap().as_millis() < 250);
    assert!(!driver.app.tick());
    program.ok(&["run", "game.ron"], "next card=K");
    insta::assert_snapshot!("watch_80x24", corner(catch_up(&mut driver).shows("Card: Kornilov"), 80, 5));
    insta::assert_snapshot!("watch_160x48", corner(driver.resize(160, 48), 160, 9));
    program.ok(&["run", "game.ron"], "undo");
    catch_up(&mut driver).shows("TURN 0");
}

#[test]
fn a_name_in_another_script_is_readable() {
    let (_program, mut driver) = watching("totw", &format!("{SKIRMISH}next card=D"), "table");
    driver.shows("Д Р О З Д О В Ц Ы");
}

#[test]
fn no_page_shows_a_secret_and_a_private_line_draws_nothing() {
    let (program, mut driver) = watching("totw", SKIRMISH, "table");
    for _ in 0..3 {
        driver.keys("<Tab>").lacks("Zouaves").lacks("Z1").lacks("PRIVATE");
    }
    program.ok(&["run", "game.ron"], "set Z1 strength=5");
    assert!(!driver.app.tick());

    let (_program, mut driver) = watching("totw", SKIRMISH, "blue");
    driver.shows("PRIVATE VIEW").shows("Zouaves");
}

#[test]
fn it_takes_no_lock_and_outlives_its_file() {
    let (program, mut driver) = watching("totw", SKIRMISH, "blue");
    drop(Session::open(&program.path("game.ron")).unwrap());

    fs::remove_file(program.path("game.ron")).unwrap();
    catch_up(&mut driver).shows("as last seen").shows("Kornilov");
    program.write("game.ron", "not a game");
    catch_up(&mut driver).shows("as last seen").shows("Kornilov");

    program.game("peninsular", "other.ron", "");
    fs::rename(program.path("other.ron"), program.path("game.ron")).unwrap();
    catch_up(&mut driver).lacks("as last seen").lacks("Kornilov").lacks("PRIVATE").shows("Wellington");
}

#[test]
fn a_campaign_shows_its_map() {
    let (_program, mut driver) = watching("peninsular", "next card=soult", "table");
    insta::assert_snapshot!("watch_campaign_80x24", corner(&driver, 53, 23));
    super::survives_every_size(&mut driver, "<Tab><Down>");
}

#[test]
fn a_wrong_file_or_viewer_and_a_pipe_are_refused() {
    let program = Program::new();
    program.game("island", "game.ron", "");
    for subcommand in ["watch", "replay"] {
        assert!(program.refused(&[subcommand, "none.ron"], "").contains("none.ron"));
        assert!(program.refused(&[subcommand, "game.ron", "--as", "umpier"], "").contains("did you mean `umpire`"));
        assert!(program.refused(&[subcommand, "game.ron"], "").contains("needs a terminal"));
    }
}
