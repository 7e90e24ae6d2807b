//! Importing on screen, key by key.

use galloper::harness::tui::App;
use galloper::harness::tui::Theme;

use super::answers::STRANGE;
use super::{FORGE_TEXT, ROS};
use crate::screen::Driver;

/// The home screen, in a folder with these files.
fn among(files: &[(&str, &str)]) -> Driver {
    Driver::build(Theme::default(), |mut cx| {
        cx.folder = cx.home.config.join("lists");
        std::fs::create_dir(&cx.folder).unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(cx.folder.join(name), text).unwrap());
        App::at_home(cx)
    })
}

#[test]
fn two_lists_reach_the_first_activation_in_30_keys() {
    let otters = FORGE_TEXT.replace("Marsh Folk", "Otters");
    let mut driver = among(&[("marsh-folk.txt", FORGE_TEXT), ("notes.txt", "glue"), ("otters.txt", &otters)]);
    driver.keys("iott<Enter>").shows("the other side's list").keys("mar<Enter>").shows("▸ Alternating units");
    driver.keys("<Enter>").shows("Otters: 3 units, strength 23, 245 points").shows("ours agree");
    driver.keys("p<Space>").shows("Warden").keys("a<Enter><Enter>");
    let view = driver.truth();
    assert_eq!(view.about.title, "Otters v Marsh Folk");
    assert!(driver.last_line().starts_with("activate"), "{}", driver.text());
    assert!(driver.pressed <= 30, "{} keys", driver.pressed);
}

#[test]
fn questions_are_answered_with_keys_and_remembered_for_the_next_file() {
    let mut driver = among(&[("club.csv", STRANGE)]);
    driver.keys("i<Enter>triumph<Enter>").shows("Questions").keys("p").shows("Not yet: 2 questions");
    driver.keys("<Enter>").shows("What does the column `Lager` hold?").keys("side<Enter><Enter><Enter>");
    driver.keys("<Enter>").shows("What does `hussars` mean?").keys("cav<Enter>");
    driver.lacks("Questions").shows("South: 2 units, strength 10").keys("r").shows("remembered").keys("<Esc>");
    driver.keys("i<Enter>triumph<Enter>").lacks("Questions").keys("p");
    assert_eq!(driver.piece("N1").field("type").unwrap().to_string(), "cavalry");
}

#[test]
fn what_was_understood_can_be_changed_and_changed_back() {
    let mut driver = among(&[("club.csv", "side,unit,type,figs\nA,a,horse,8\nB,b,inf,6")]);
    driver.keys("i<Enter>triumph<Enter>").click("horse").keys("inf<Enter>").shows("infantry *");
    driver.keys("<Enter>take<Enter>").lacks("infantry *").shows("cavalry");
}

#[test]
fn a_foreign_file_is_named_and_leaves_the_menu_open() {
    let mut driver = among(&[("a.json", "{\"name\": 1}"), ("b.ros", ROS)]);
    driver.keys("i<Enter>").shows("JSON from neither").keys("<Down><Enter>").shows("the other side's list");
}
