//! Putting an earlier step right, on screen.

use super::Driver;
use super::budgets::{kuban, left};

const TEN_STEPS: &str =
    "next card=M\nmove M1\nmove M2\nmove M3\nnext card=P\nmove P1\nmove P2\nnext card=C\nmove C1\nnext card=B";

fn after(lines: &str) -> Driver {
    let mut screen = kuban("next card=K");
    screen.lines(lines);
    screen
}

#[test]
fn a_count_from_ten_steps_ago_is_put_right_in_eight_keys() {
    let mut screen = after(&format!("fire K1,K2,K3 R1 range=10 hits=1,1,2\n{TEN_STEPS}"));
    let pressed = screen.pressed;
    screen.keys("E").shows("b fire K1,K2,K3 R1").keys("b").shows("AMENDING").shows("[2]").keys("<Down><Down>0<Enter>");
    assert!(screen.pressed - pressed <= 8);
    screen.lacks("AMENDING").shows("Put 2 figures back on R1").shows("Lift R1's suppressed marker");
    assert_eq!((left(&screen, "R1"), screen.truth().card), (6, Some("B".into())));
    assert_eq!(left(screen.keys("u"), "R1"), 4);
}

#[test]
fn a_step_is_picked_from_a_units_own_history() {
    let mut screen = after(&format!("fire K1 R1 range=10 hits=2\n{TEN_STEPS}"));
    screen.keys("/R1<Enter><Enter>").shows("1 fire K1 R1").lacks("move M1").keys("11");
    assert_eq!(left(&screen, "R1"), 7);
}

#[test]
fn split_fire_reopens_with_each_rows_own_target_and_range() {
    let mut screen = after("fire K1,K2 R1 range=4,12 hits=1,1; fire K3 R2 range=6 hits=2");
    screen.keys("l<Up><Enter><Down><Down>1<Enter>");
    assert_eq!((left(&screen, "R1"), left(&screen, "R2")), (6, 7));
    screen.keys("E").shows("fire K1,K2 R1 range=4,12");
}

#[test]
fn esc_leaves_the_step_as_it_was_and_delete_drops_it() {
    let mut screen = after("lose R1 2\nlose R2 1");
    let steps = screen.steps();
    screen.keys("E2").shows("AMENDING").keys("<Esc>").lacks("AMENDING");
    assert_eq!((screen.steps(), left(&screen, "R1")), (steps, 6));
    screen.keys("E<Delete><Up><Up><Delete>");
    assert_eq!((left(&screen, "R1"), left(&screen, "R2")), (8, 7));
}

#[test]
fn it_asks_when_a_later_step_needs_another_die_or_no_longer_fits() {
    let mut screen = after("lose K1 5\nfire K1 R1 range=10 dice=6");
    screen.keys(":amend 2 line=\"lose K1 10\"<Enter>").shows("no longer fits: K1 is").keys("!");
    screen.shows("Dropped `fire K1 R1").keys("u");
    screen.keys("E2<Tab>1<Enter><Enter>").shows("A later step now needs more").keys("2");
    assert_eq!((left(&screen, "K1"), left(&screen, "R1")), (9, 6));
}

#[test]
fn a_refusal_in_the_command_bar_is_no_free_look_at_a_blind_or_the_deck() {
    let mut screen = Driver::game("kuban");
    screen
        .lines("next card=white-blinds")
        .keys(":reveal r45; next card=x<Enter>")
        .shows("give the parts one at a time");
    screen.keys("<Esc>").shows("Secrets had been seen");
    let mut screen = Driver::game("orchard-crossroads");
    screen.keys(":next; next card=x<Enter><Esc>").shows("Cards had been seen");
}
