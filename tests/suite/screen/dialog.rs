//! The dialog that every verb shares.

use galloper::harness::engine::Viewer;

use super::Driver;

/// Arvenne may act, and has one order.
fn in_action() -> Driver {
    let mut screen = Driver::game("linden-halt");
    screen.keys(" t1 ");
    screen
}

#[test]
fn it_says_what_to_roll_why_and_the_chances_before_the_dice() {
    in_action().keys("f2G1").shows("4 dice need 5-6").shows("target in cover").shows("Expect 1.3 hits");
}

#[test]
fn it_takes_a_count_or_faces_or_rolls() {
    let mut screen = in_action();
    screen.keys("f1G2o3");
    assert!(screen.last_line().ends_with("hits=3"), "{}", screen.last_line());
    screen.keys("uf1G2od6152");
    assert!(screen.last_line().ends_with("dice=6,1,5,2"), "{}", screen.last_line());
    let rolled = screen.keys("uf1G2o<Enter>").last_line();
    assert!(rolled.contains("dice="), "{rolled}");
    assert_eq!(screen.keys("uf1G2o<Enter>").last_line(), rolled);
}

#[test]
fn impossible_dice_are_turned_away() {
    let mut screen = in_action();
    screen
        .keys("f1G2o5")
        .shows("at most 4")
        .keys("d7")
        .shows("cannot show 7")
        .keys("12<Enter>")
        .shows("2 faces are still");
    assert_eq!(screen.steps(), 3);
}

#[test]
fn a_battalion_splits_its_fire_in_one_step() {
    let mut screen = in_action();
    screen.keys("f1,2,3,4G2o<Down>.M1o").shows("left out").keys("51");
    let left = |id| screen.piece(id).strength.unwrap().left;
    assert_eq!((left("G2"), left("M1")), (7, 1), "{}", screen.last_line());
    assert_eq!(screen.steps(), 4);
    assert!(!screen.last_line().contains("F2"));
}

#[test]
fn rows_that_start_at_different_ranges_say_so() {
    let mut screen = Driver::game("tsaritsyn");
    screen.keys("rw65<Enter>          fz<Enter>O1").shows("Z2 (6) at 36\"").shows("Z3 (5) at 12\"");
}

#[test]
fn a_base_keeps_its_key_when_it_is_two_steps_away() {
    Driver::game("kuban").keys(" mr63c").shows("changes its base one step at a time");
}

#[test]
fn one_key_forces_a_refused_line() {
    let mut screen = in_action();
    screen.keys("m<Enter>mC1").shows("no orders left").keys("<Enter>");
    assert_eq!(screen.steps(), 4);
    assert!(screen.keys("!").last_line().contains("force=yes"));
    assert!(screen.keys(":move C2<Enter>").shows("no orders left").keys("!").last_line().starts_with("move C2"));
}

#[test]
fn a_loss_interrupts_it_and_its_dice_are_worked_out_again() {
    let mut screen = in_action();
    screen.keys("f1,2G2o").shows("8 dice need").keys("xF24<Enter>").shows("F2 (4)").shows("6 dice need").keys("3");
    assert_eq!(screen.piece("G2").strength.unwrap().left, 5);
}

#[test]
fn a_due_roll_takes_its_key_and_its_face() {
    let mut screen = Driver::game("linden-halt");
    assert!(screen.keys(" t5").last_line().starts_with("orders arvenne"));
    assert!(screen.truth().due.is_empty());
}

#[test]
fn giving_up_is_logged_only_after_dice_were_seen() {
    let was_logged = |screen: &Driver| {
        let latest = screen.table().game().log(&Viewer::Table).next().unwrap();
        latest.log.iter().any(|entry| entry.text.contains("Dice had been seen"))
    };
    let mut screen = Driver::game("orchard-crossroads");
    screen.keys(" t1<Enter>");
    assert!(!was_logged(screen.keys("r21<Esc>")));
    assert!(was_logged(screen.keys("r213").shows("To harm").keys("<Esc>")));
    assert_eq!(screen.steps(), 2);
}

#[test]
fn a_big_die_takes_two_digits() {
    let mut screen = Driver::game("island");
    assert!(screen.keys(" t31").last_line().contains("dice=31"), "{}", screen.text());
}

#[test]
fn the_mouse_does_it_all() {
    let mut screen = in_action();
    screen.click("f fire").click("[ ] F3").click("H2").click("fortified").click("Enter roll");
    assert!(screen.last_line().starts_with("fire F3 H2"), "{}", screen.text());
    assert!(screen.last_line().contains("cover=fortified"));
}

#[test]
fn a_band_of_ranges_gives_its_number_once() {
    let mut screen = Driver::game("kuban");
    screen.keys("Rwhite-blinds<Enter>s<Enter>").shows("to 12\"").lacks("12 to 12");
}
