//! The game screen's own keys.

use galloper::harness::engine::{Id, Value};

use super::Driver;

#[test]
fn a_note_and_a_typed_line_are_played() {
    let mut screen = Driver::game("linden-halt");
    screen.keys("nWho goes \"there\"? 漢<Enter>").shows("Who goes \"there\"? 漢");
    screen.keys(":los<Tab>G4<Tab>1<Enter>");
    assert_eq!(screen.last_line(), "lose G4 1");
}

#[test]
fn a_miswritten_line_stays_to_be_put_right() {
    let mut screen = Driver::game("linden-halt");
    screen.keys(":lose G1 x<Enter>").shows("whole number").keys("<Backspace>2<Enter>:<Up><Enter>");
    assert_eq!(screen.piece("G1").strength.unwrap().left, 4);
}

#[test]
fn the_palette_reaches_a_verb_with_no_key() {
    let mut screen = Driver::game("linden-halt");
    screen.keys("/finish<Enter>draw<Enter><Enter>").shows("GAME OVER").shows("A draw");
}

#[test]
fn a_setting_is_changed_by_a_line_that_can_be_undone() {
    let mut screen = Driver::game("linden-halt");
    let concede = |screen: &Driver| {
        screen.truth().about.settings.into_iter().find(|setting| setting.name == "concede").unwrap().value
    };
    screen.keys(",").click("concede").keys("<Right><Esc>");
    assert_eq!(concede(&screen), Value::Flag(false));
    assert_eq!(concede(screen.keys("u")), Value::Flag(true));
}

#[test]
fn arrows_and_clicks_pick_a_piece_and_a_verb_starts_from_it() {
    let mut screen = Driver::game("linden-halt");
    screen.keys(" <Down><Down><Right><Right>").shows("─ C2 ").keys("x3<Enter>");
    assert_eq!(screen.last_line(), "lose C2 3");
    screen.click("Hussars").shows("Command of Ostmark").keys("<Esc>").lacks("Command of Ostmark");
    screen.click("u undo");
    assert_eq!(screen.piece("C2").strength.unwrap().left, 8);
}

#[test]
fn a_real_decks_card_is_dealt_by_name() {
    let mut screen = Driver::game("sap-seven");
    screen.keys("Rsergeant<Enter>");
    assert_eq!(screen.truth().card, Some(Id::new("sergeant")));
}

#[test]
fn secrets_show_only_under_a_banner_after_two_keys() {
    let mut screen = Driver::game("sap-seven");
    for keys in ["", "<Tab>", "<Tab><Tab>", "/Counter", "x", "l", "b", "v<Enter>"] {
        screen.keys(keys).lacks("Counter-attack").lacks("Reserve").lacks("PRIVATE VIEW").keys("<Esc><Esc>");
    }
    screen.keys("v1").shows("PRIVATE VIEW").lacks("reserve").keys("v").lacks("PRIVATE VIEW");
    screen.keys("v2").shows("PRIVATE VIEW").shows("reserve").keys(":lose G3 1<Enter>").shows("G3");
    screen.keys("v").lacks("G3").keys(":<Up>").lacks("G3");
}

#[test]
fn a_secret_that_is_added_later_is_not_shown() {
    let mut screen = Driver::game("mud");
    screen.lines("add unit tommies side=red strength=8").shows("tommies");
    screen.lines("add unit ambush side=blue strength=8 blind=yes").shows("now has secrets").lacks("ambush");
    screen.keys("l").lacks("ambush").keys("<Esc>v0").shows("PRIVATE VIEW").shows("ambush");
}

#[test]
fn the_next_step_takes_one_key_and_a_loss_five_in_every_system() {
    for (scenario, unit) in
        [("linden-halt", "G1"), ("kolo-bridge", "R1"), ("sap-seven", "G1"), ("orchard-crossroads", "B1")]
    {
        let mut screen = Driver::game(scenario);
        assert_eq!(screen.keys(" ").steps(), 1, "{scenario}");
        screen.keys(&format!("x{}1<Enter>", unit.to_lowercase()));
        assert_eq!(screen.pressed, 1 + 5);
        assert!(screen.last_line().starts_with(&format!("lose {unit} 1")), "{scenario}:\n{}", screen.text());
    }
}

#[test]
fn a_shot_takes_seven_keys_at_most_in_every_system() {
    let shots = [
        ("linden-halt", "next to=actions", "f2g1o2", "fire F2 G1"),
        ("kolo-bridge", "next to=fire", "f2g1131", "fire R2 G1"),
        ("sap-seven", "next card=lieutenant\nactivate B3", "f<Enter>", "fire B3"),
        ("orchard-crossroads", "next\nactivate A1", "r21h32", "table fire A1"),
    ];
    for (scenario, scene, keys, line) in shots {
        let mut screen = Driver::game(scenario);
        screen.lines(scene).keys(keys);
        assert!(screen.last_line().starts_with(line), "{scenario}: {}\n{}", screen.last_line(), screen.text());
        assert!(screen.pressed <= 7);
    }
}

#[test]
fn a_division_is_easy_to_find_ones_way_in() {
    let mut screen = Driver::game("tin");
    for (command, side) in ('A'..='Z').zip(["red", "blue"].into_iter().cycle()) {
        let units = (1..=4).map(|number| format!("; add unit {command}{number} in={command} type=infantry strength=8"));
        screen.lines(&format!("add command {command} side={side} name=Battalion{}", units.collect::<String>()));
    }
    screen.keys(" ").shows("more rows").lacks(" Z Batt");
    screen.keys("/z3<Enter>").shows(" Z Batt").shows("─ Z3 ");
    screen.keys("<Esc><Tab>").shows("A Batt").shows("Z Batt").lacks("more rows");
}

#[test]
fn a_long_train_is_drawn_whole() {
    let mut screen = Driver::game("tsaritsyn");
    let train = screen.piece("Z").sketch.unwrap();
    screen.keys("v0<Tab>");
    for carriage in train.split('=') {
        screen.shows(carriage);
    }
}
