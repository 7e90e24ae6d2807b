//! From launch to playing, and back.

use std::fs;
use std::path::Path;

use galloper::harness::engine::DiceMode;
use galloper::harness::store::{Session, typed_path};

use super::Driver;

#[test]
fn two_keys_start_kuban() {
    let mut screen = Driver::home();
    screen.keys("<Enter>").shows("begin the game").shows("sequence").keys("<Enter>").shows("Turn 0");
    assert_eq!(screen.table().path(), screen.path("games/kuban.ron"));
}

#[test]
fn the_second_screen_changes_the_sequence_and_who_rolls() {
    let mut screen = Driver::home();
    screen.keys("1").click("alternate").click("players").keys("<Enter>");
    assert_eq!(screen.truth().deck, None);
    assert_eq!(screen.table().game().dice_mode(), DiceMode::Table);
}

#[test]
fn enter_continues_the_last_game() {
    let mut screen = Driver::game("linden-halt");
    screen.keys(" >q").shows("Continue linden-halt").keys("<Enter>");
    assert_eq!(screen.steps(), 2);
}

#[test]
fn esc_never_quits() {
    let mut screen = Driver::game("linden-halt");
    screen.keys("f<Esc><Esc><Esc><Esc>").shows("Turn 0").keys("q<Esc><Esc>");
    assert!(screen.app.is_running());
    assert!(!screen.keys("q").app.is_running());
}

#[test]
fn a_save_that_is_open_elsewhere_can_be_watched() {
    let mut screen = Driver::game("linden-halt");
    let save = screen.keys(" ").table().path().to_owned();
    screen.keys("q");
    let _elsewhere = Session::open(&save).unwrap();
    screen.keys("c").shows("In play elsewhere").keys("w").shows("Turn 1");
    assert!(screen.app.context().open_game.is_none());
}

#[test]
fn a_damaged_save_is_copied_up_to_the_damage() {
    let mut screen = Driver::game("linden-halt");
    let save = screen.keys("   ").table().path().to_owned();
    screen.keys("q");
    let text = fs::read_to_string(&save).unwrap();
    let mut lines: Vec<_> = text.lines().collect();
    lines[2] = "Step(nonsense";
    let damaged = lines.join("\n") + "\n";
    fs::write(&save, &damaged).unwrap();

    screen.keys("c").shows("Damaged save").keys("c");
    assert_eq!(screen.steps(), 1);
    assert!(screen.table().path().ends_with("linden-halt-recovered.ron"));
    assert_eq!(fs::read_to_string(&save).unwrap(), damaged);
}

#[test]
fn a_deleted_save_is_reported_and_the_game_goes_on_elsewhere() {
    let mut screen = Driver::game("linden-halt");
    fs::remove_file(screen.keys(" ").table().path()).unwrap();
    screen.keys(">").shows("NOT SAVED").shows("deleted").keys(">").shows("NOT SAVED");
    screen.keys("q").shows("only in memory").keys("<Esc><C-c>");
    assert!(screen.app.is_running());

    let copy = screen.path("copy.ron");
    screen.keys("<C-u>").keys(copy.to_str().unwrap()).keys("<Enter>").lacks("NOT SAVED").keys(">q");
    assert_eq!(Session::open(&copy).unwrap().game().steps().0, 4);
}

#[test]
fn a_campaigns_battle_goes_to_the_table_and_comes_back_once() {
    let mut screen = Driver::game("island");
    screen.lines("next\nuprising dice=31").shows("B fight the battle").keys("B<Esc>");
    let battle = screen.table().path().to_owned();
    screen.keys("B").shows("not over").keys("<Esc>").lines("finish winner=bol").shows("GAME OVER").keys("B");
    assert!(screen.table().path().ends_with("island.ron"));
    assert!(screen.truth().battles.is_empty());

    let steps = screen.steps();
    screen.act(galloper::harness::tui::open_save(&battle)).keys("B").shows("Correct it").keys("g");
    assert_eq!(screen.steps(), steps);
}

#[test]
fn a_path_is_read_as_a_shell_would_read_it() {
    assert_eq!(typed_path("'/games/last week.ron' "), Path::new("/games/last week.ron"));
    assert_eq!(typed_path("~/game.ron"), std::env::home_dir().unwrap().join("game.ron"));
    assert_eq!(typed_path("~game.ron"), Path::new("~game.ron"));
}

#[test]
fn with_no_game_to_continue_its_key_leaves_the_cursor_alone() {
    Driver::home().keys("c<Enter>").shows("begin the game");
}
