//! With no shell: files that are dropped on the program, and pages that open in the browser.

use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

use galloper::harness::store::shipped;
use galloper::harness::tui::{App, Theme, open_files};

use super::Driver;

const LIST: &str = include_str!("../setup/rosters/armyforge.txt");
const SHEET: &str = "side,unit,type,strength\nNorth,a,infantry,8\nSouth,b,infantry,6";
const SAVE: &str = include_str!("../../../saves/kuban.ron");

fn dropping(files: &[(&str, &str)]) -> Driver {
    Driver::build(Theme::default(), |cx| {
        let paths: Vec<_> = files.iter().map(|(name, _)| cx.home.config.join(name)).collect();
        paths.iter().zip(files).for_each(|(path, (_, text))| fs::write(path, text).unwrap());
        App::opening(cx, |cx| open_files(&paths, cx))
    })
}

#[test]
fn a_save_is_played_a_scenario_briefed_and_a_rules_file_given_forces() {
    let mut screen = dropping(&[("last week.txt", SAVE)]);
    assert_eq!(screen.table().path(), screen.path("last week.txt"));
    screen.shows("saved");

    let mut screen = dropping(&[("Ridge.RON", shipped("scenarios/kuban.ron").unwrap())]);
    assert!(screen.shows("begin the game").keys("<Enter>").table().path().ends_with("Ridge.ron"));

    dropping(&[("mine.ron", shipped("rules/order-dice.ron").unwrap())]).shows("Name of the first side");
}

#[test]
fn army_lists_go_to_the_importer() {
    dropping(&[("a.txt", LIST)]).shows("the other side's list");
    dropping(&[("club.csv", SHEET)]).shows("For which rules?").keys("triumph<Enter>").shows("South: 1 unit");
    let mut screen = dropping(&[("a.txt", LIST), ("b.txt", &LIST.replace("Marsh Folk", "Otters"))]);
    assert_eq!(screen.shows("For which rules?").keys("<Enter>p").truth().about.title, "Marsh Folk v Otters");
}

#[test]
fn a_file_that_cannot_be_opened_is_explained_over_the_home_screen() {
    for (files, cause) in [
        (&[("a.ron", "(system: \"totw\",\n titel: \"A\")")][..], "`titel`"),
        (&[("a.pdf", "%PDF-1.4")], "pdf,"),
        (&[("a.csv", SHEET), ("b.ron", SAVE)], "Only army lists"),
    ] {
        dropping(files).shows("It cannot be opened").shows(cause).keys("<Esc>").shows("Start a game");
    }
}

/// A game, and the pages that its browser is asked to show.
fn with_a_browser() -> (Driver, Receiver<PathBuf>) {
    let (show, shown) = mpsc::channel();
    let mut screen = Driver::build(Theme::default(), |mut cx| {
        cx.browser = Box::new(move |page| show.send(page.to_owned()).map_err(std::io::Error::other));
        App::at_home(cx)
    });
    screen.start("kuban", &[]);
    (screen, shown)
}

#[test]
fn each_viewers_page_is_written_beside_the_save_and_opened() {
    let (mut screen, shown) = with_a_browser();
    screen.keys("nA dusty road<Enter>");
    for (keys, name, text, has_secrets) in [
        ("<C-p>re", "kuban-report.html", "A dusty road", false),
        ("<C-p>r0", "kuban-report-umpire.html", "A dusty road", true),
        ("<C-p>p1", "kuban-printout-white.html", "Whites", true),
        ("qp<Enter>pe", "kuban-printout.html", "Whites", false),
    ] {
        screen.keys(keys).shows("Your browser is opening");
        let page = shown.try_recv().unwrap();
        assert!(page.is_absolute() && page.ends_with(PathBuf::from_iter(["games", name])), "{page:?}");
        let page = fs::read_to_string(page).unwrap();
        assert_eq!((page.contains(text), page.contains("Markov")), (true, has_secrets), "{name}");
    }
}

#[test]
fn with_no_browser_the_page_is_named_and_another_file_is_never_replaced() {
    let mut screen = Driver::game("linden-halt");
    screen.lines("finish winner=draw").click("Ctrl+P").keys("re").shows("No browser could be started");
    let page = screen.path("games/linden-halt-report.html");
    assert!(fs::read_to_string(&page).unwrap().starts_with("<!doctype html>"));
    fs::write(&page, "my own").unwrap();
    screen.keys("<C-p>re").shows("could not be made").shows("overwritten");
    assert_eq!(fs::read_to_string(page).unwrap(), "my own");
}
