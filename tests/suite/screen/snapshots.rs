//! The main screens, at the least size and at a large one. `cargo insta review` accepts a change.

use super::Driver;
use super::budgets::kuban;

fn snap(name: &str, screen: &mut Driver) {
    for (width, height) in [(160, 48), (80, 24)] {
        insta::assert_snapshot!(format!("{name}-{width}x{height}"), screen.resize(width, height).text());
    }
}

#[test]
fn the_home_screen_and_a_briefing() {
    let mut screen = Driver::home();
    snap("home", &mut screen);
    snap("briefing", screen.keys("<Enter>"));
}

#[test]
fn blinds_in_public_and_in_private() {
    let mut screen = Driver::game("kuban");
    snap("blinds", screen.lines("next card=white-blinds"));
    snap("private", screen.keys("v1"));
}

#[test]
fn a_battalions_go() {
    let mut screen = kuban("set G1 strength=4\nnext card=K\nlose R2 3\nnext card=G");
    screen.shows("G5 MG").shows("Field Batt").lacks("more rows");
    snap("card", &mut screen);
    snap("fire", screen.keys("t3f<Enter>k2s1"));
    snap("volley", screen.keys("1011<Enter>"));
}
