//! No key does what the player did not mean.

use crossterm::event::{Event, KeyCode, KeyEvent};

use galloper::harness::tui::burst_text;

use super::Driver;
use super::budgets::{DEPLOYED, kuban, left};

fn kuban_with_real_dice(lines: &str) -> Driver {
    let mut screen = Driver::with_real_dice("kuban");
    screen.keys("v0").lines(DEPLOYED).lines(lines).keys("v");
    screen
}

#[test]
fn a_typed_target_is_every_firers_and_takes_no_old_range() {
    let mut screen = kuban("next card=K\nfire K1,K2 G1 range=4 hits=0; fire K3,K4,K5 G2 range=4 hits=0");
    screen.lines("lose G1 6\nnext to=end\nnext card=K").keys("f<Enter>g42");
    assert_eq!(screen.last_line(), "fire K1,K2,K3,K4,K5 G4 range=12 cover=open hits=2");
    screen.keys("uf<Enter>g4nG32");
    assert_eq!(screen.last_line(), "fire K1,K2,K3,K4,K5 G3 range=12 cover=open hits=2");
}

#[test]
fn an_option_and_a_count_that_spell_a_target_wait_for_enter() {
    let mut screen = kuban("next card=K\nfire K1 R1 range=6 hits=0\nnext to=end\nnext card=K");
    let steps = screen.steps();
    assert_eq!(screen.keys("f1s2").shows("To name S2").steps(), steps);
    assert_eq!(screen.keys("<Enter>").last_line(), "fire K1 R1 range=6 cover=soft hits=2");
}

#[test]
fn the_enter_after_a_name_answers_nothing() {
    let mut screen = kuban("next card=K");
    let steps = screen.steps();
    assert_eq!(screen.keys("c2<Enter>r3<Enter>").shows("MELEE").steps(), steps);
    assert_eq!(screen.keys("11<Enter>").shows("fight again").steps(), steps);

    let mut screen = Driver::game("peninsular");
    assert_eq!(screen.lines("next card=wellington").keys("mgraham<Enter>").shows("Where to").steps(), 1);
}

#[test]
fn when_players_roll_enter_never_rolls_for_them() {
    let mut screen = kuban_with_real_dice("next card=K");
    let steps = screen.steps();
    assert_eq!(screen.keys("c2r3<Enter><Enter><Enter>").shows("press * to have them rolled").steps(), steps);
    assert_eq!(screen.keys("11<Enter><Enter>").shows("press * to have them rolled").steps(), steps);
    assert!(screen.keys("<Esc>f1r1*").last_line().contains("dice="));
}

#[test]
fn a_row_that_cannot_score_takes_no_digit() {
    let mut screen = kuban("set G1 strength=1\ncover K hard\nnext card=G");
    screen.keys(":control G1 dice=1<Enter>f1,5k1").shows("cannot score").keys("15");
    assert!(screen.last_line().contains("hits=0,1"), "{}", screen.text());
}

#[test]
fn a_name_that_is_hidden_picks_nothing_else_and_says_what_it_needs() {
    let mut screen = Driver::game("kuban");
    screen.lines("next card=white-blinds").keys("mk1").shows("A hidden piece needs a private view");
    assert_eq!(screen.keys("<Enter><Enter>").shows("`v` on screen").steps(), 1);
}

#[test]
fn a_paste_is_text_or_nothing() {
    let mut screen = Driver::game("kuban");
    screen.paste(" v0\n").shows("only where text is being typed").lacks("PRIVATE");
    assert_eq!(screen.keys("n").paste("Dawn.\r\n v0 mist\u{1b}[2J\n").lacks("PRIVATE").steps(), 0);
    assert_eq!(screen.keys("<Enter>").last_line(), "note \"Dawn. v0 mist[2J\"");
    assert_eq!(screen.keys(":").paste("note a\nnote b\n").keys("<Enter>").last_line(), "note a; note b");
    screen.keys("n").paste(&"x".repeat(20_000)).shows("at most 10000 characters");
}

#[test]
fn a_burst_of_keys_is_a_paste_and_a_press_is_not() {
    let burst = |keys: &str| {
        let code = |key| if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) };
        burst_text(&keys.chars().map(|key| Event::Key(KeyEvent::from(code(key)))).collect::<Vec<_>>())
    };
    assert_eq!(["a\nv0", "a\n"].map(burst), [Some("a\nv0".to_owned()), Some("a\n".to_owned())]);
    assert_eq!(["f", "f1", "\n"].map(burst), [None, None, None]);
}

#[test]
fn space_does_what_is_due_and_then_goes_on() {
    let mut screen = Driver::game("linden-halt");
    assert_eq!(screen.keys("  ").truth().phase, "actions");
    assert!(screen.keys("u").last_line().starts_with("orders arvenne dice="));

    let mut screen = Driver::with_real_dice("linden-halt");
    assert_eq!(screen.keys("  ").shows("for orders").keys("<Esc>").truth().phase, "orders");
    assert_eq!(screen.keys(" 4").shows("4 orders in hand").truth().phase, "actions");
    screen.keys("uu>").shows("Skipped: orders arvenne");
}

#[test]
fn a_unit_that_interdiction_stops_drops_out_of_the_move_and_holds_no_fire() {
    let mut screen = kuban("next card=R\nnext card=K");
    screen.keys("mi1,2,3k25").shows("MOVE").keys("<Enter><Enter>");
    assert!(screen.last_line().starts_with("move K1,K3,K4"), "{}", screen.text());
    assert_eq!(left(screen.keys(" "), "K2"), 5);
    assert!(screen.piece("K2").markers.iter().all(|marker| marker.name != "reserved"));
}

#[test]
fn a_train_is_moved_by_its_handle() {
    let mut screen = Driver::game("tsaritsyn");
    screen.lines("next to=command\nnext to=movement").keys("mZ<Enter>").shows("move Z throw=");
}

#[test]
fn a_barrage_asks_how_many_fall_on_each_and_then_the_hits() {
    let mut screen = kuban("next card=A\ncall A R1,R2\nnext to=end\nnext card=A");
    let (steps, pressed) = (screen.steps(), screen.pressed);
    screen.keys("w");
    while screen.steps() == steps {
        assert!(screen.keys("1").pressed - pressed <= 8, "{}", screen.text());
    }
    assert!(screen.last_line().contains("fall="), "{}", screen.last_line());
}

#[test]
fn a_letter_from_another_layout_gets_a_hint() {
    kuban("next card=K").keys("а").shows("switch its layout").keys("fк").shows("typing Cyrillic letters");
}
