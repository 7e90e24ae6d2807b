//! How many keys each thing takes, counted from the main screen, with real dice given as counts.

use galloper::harness::engine::Value;

use super::Driver;

pub const DEPLOYED: &str =
    "reveal K; reveal M; reveal P; reveal C; reveal A; reveal R; reveal G; reveal S; reveal H; reveal B";

/// Kuban with every command in view, after the umpire has played these lines. The screen is public.
pub fn kuban(lines: &str) -> Driver {
    let mut screen = Driver::game("kuban");
    screen.keys("v0").lines(DEPLOYED).lines(lines).keys("v");
    screen
}

/// Presses keys that must be within the budget and make one step, whose line is returned.
#[track_caller]
fn step(screen: &mut Driver, budget: usize, keys: &str) -> String {
    let (pressed, steps) = (screen.pressed, screen.steps());
    screen.keys(keys);
    assert!(screen.pressed - pressed <= budget, "`{keys}` is over {budget} keys");
    assert_eq!(screen.steps(), steps + 1, "after `{keys}`:\n{}", screen.text());
    screen.last_line()
}

pub fn left(screen: &Driver, unit: &str) -> u32 {
    screen.piece(unit).strength.unwrap().left
}

fn has(screen: &Driver, piece: &str, marker: &str) -> bool {
    screen.piece(piece).markers.iter().any(|placed| placed.name == marker)
}

#[test]
fn next_and_undo_take_one_key_under_either_sequence() {
    for sequence in ["cards", "alternate"] {
        let mut screen = Driver::home();
        assert!(step(screen.start("kuban", &[("sequence", sequence)]), 1, " ").starts_with("next"));
        assert_eq!(screen.keys("u").shows("Undid: next").steps(), 0);
    }
}

#[test]
fn a_command_moves_in_two() {
    let mut screen = kuban("next card=K");
    step(&mut screen, 2, "m<Enter>");
    assert!(["K1", "K2", "K3", "K4", "K5"].iter().all(|unit| has(&screen, unit, "moved")));
}

#[test]
fn a_blind_moves_and_changes_its_base_in_four() {
    let mut screen = Driver::game("kuban");
    screen.lines("next card=white-blinds");
    let line = step(&mut screen, 4, "m1a<Enter>");
    assert!(line.contains("open=1") && line.contains("base=A"), "{line}");
    screen.shows("w11:A");
}

#[test]
fn a_blind_is_revealed_by_its_id() {
    let mut screen = Driver::game("kuban");
    screen.lines("next card=white-blinds").shows("w14:");
    assert!(step(&mut screen, 5, "rw14<Enter>").starts_with("reveal"));
    screen.lacks("w14:");
}

#[test]
fn all_of_a_sides_blinds_move_in_two() {
    let mut screen = Driver::game("kuban");
    let line = step(screen.lines("next card=white-blinds"), 2, "m<Enter>");
    assert_eq!(line.matches('w').count(), 8, "{line}");
}

#[test]
fn five_blinds_are_revealed_in_eight() {
    let mut screen = Driver::game("kuban");
    let line = step(screen.lines("next card=white-blinds"), 8, "r12345<Enter>");
    assert_eq!(line.split(',').count(), 5, "{line}");
}

#[test]
fn losses_by_hand_take_five() {
    let mut screen = kuban("next card=K");
    step(&mut screen, 5, "xr23<Enter>");
    assert_eq!(left(&screen, "R2"), 5);
    assert!(has(&screen, "R2", "suppressed"));
}

#[test]
fn a_control_test_takes_two() {
    let mut screen = kuban("set G3 strength=4\nnext card=G");
    step(&mut screen, 2, "t6");
    let facts = screen.truth().last.unwrap().facts;
    assert!(facts.contains(&("result".into(), Value::from("withdraws"))), "{facts:?}");
}

#[test]
fn an_officers_test_takes_one_more() {
    let mut screen = kuban("next card=R");
    screen.keys("f1k11").shows("K-officer");
    step(&mut screen, 2, "1");
    assert!(!screen.piece("K-officer").in_play);
}

#[test]
fn a_company_fires_in_six_and_again_in_three() {
    let mut screen = kuban("cover R soft\nnext card=K");
    assert_eq!(step(&mut screen, 6, "f2r1n2"), "fire K2 R1 range=6 cover=soft hits=2");
    screen.lines("next to=end\nnext card=K");
    assert_eq!(step(&mut screen, 3, "f21"), "fire K2 R1 range=6 cover=soft hits=1");
    assert_eq!(left(&screen, "R1"), 5);
}

#[test]
fn a_battalion_fires_in_six_with_one_total() {
    let mut screen = kuban("cover R soft\ncover S hard\nnext card=K");
    assert_eq!(step(&mut screen, 6, "f<Enter>r1n3"), "fire K1,K2,K3,K4,K5 R1 range=6 cover=soft hits=3");
    screen.lines("next to=end\nnext card=K");
    assert_eq!(step(&mut screen, 6, "f<Enter>S22"), "fire K1,K2,K3,K4,K5 S2 range=12 cover=hard hits=2");
    assert_eq!((left(&screen, "R1"), left(&screen, "S2")), (5, 7));
}

#[test]
fn close_combat_takes_eight_and_each_further_round_two() {
    let mut screen = kuban("next card=K");
    let pressed = screen.pressed;
    screen.keys("c2r3sf11").shows("fight again");
    assert!(screen.pressed - pressed <= 8);
    assert!(step(&mut screen, 2, "20").ends_with("sixes=1,1,2,0"));
    assert_eq!((left(&screen, "K2"), left(&screen, "R3")), (9, 5));
}

#[test]
fn an_order_changes_in_four() {
    let mut screen = kuban("next card=white-chief");
    step(&mut screen, 4, "o3ke");
    assert_eq!(screen.piece("K").field("order"), Some(&Value::from("engage")));
}

#[test]
fn interdiction_breaks_into_a_move_and_returns_to_it() {
    let mut screen = kuban("next card=R\nnext card=K");
    screen.keys("m");
    assert!(step(&mut screen, 7, "i<Enter>k21").contains("R1 K2"));
    screen.shows("MOVE").shows("K2 9/10");
    // An Enter straight after a count is taken for habit.
    assert!(step(&mut screen, 2, "<Enter><Enter>").starts_with("move K1,K2"));
}

#[test]
fn under_alternate_moves_a_commands_handle_picks_all_of_it() {
    let mut screen = Driver::home();
    screen.start("kuban", &[("sequence", "alternate")]).keys("v0").lines(DEPLOYED).keys("v  ");
    let line = step(&mut screen, 12, "fm<Enter>r12");
    assert!(line.starts_with("fire M1,M2,M3,M4 R1"), "{line}");
}

/// A seventh battalion, four weak companies, and a barrage called in the turn before.
const EVE_OF_BATTLE: &str = "
    add command N side=red name=Miners class=red-guard; add unit N1 in=N strength=8; add unit N2 in=N strength=8
    add unit N3 in=N strength=8; add unit N4 in=N strength=8; add unit N5 in=N type=mg
    cover R,M,K soft
set G1 strength=5; set G2 strength=5; set G3 strength=5; set G4 strength=5
    next card=A
    call A R3
    next to=end";

#[test]
fn the_first_turn_of_kuban_takes_60() {
    let mut screen = Driver::game("kuban");
    let mut lines = Vec::new();
    while screen.keys(" ").truth().phase != "end" && screen.pressed < 200 {
        if screen.truth().card.unwrap().as_str().ends_with("-blinds") {
            lines.extend(["m<Enter>", "s1j1", "s2j1", "r1234<Enter>"].map(|keys| step(&mut screen, 6, keys)));
        }
    }
    let revealed = lines.iter().filter(|line| line.starts_with("reveal")).flat_map(|line| line.split(',')).count();
    println!("the first turn took {} keys", screen.pressed);
    assert_eq!((lines.len(), revealed), (8, 8));
    assert!(screen.pressed <= 60, "{} keys", screen.pressed);
}

#[test]
fn a_fighting_turn_takes_100() {
    let mut screen = kuban(EVE_OF_BATTLE);
    let (pressed, mut cards, mut lines) = (screen.pressed, 0, Vec::new());
    while screen.keys(" ").truth().phase != "end" && screen.pressed < 200 {
        cards += 1;
        let deeds: &[&str] = match screen.truth().card.unwrap().as_str() {
            "K" => &["f<Enter>r12"],
            "M" => &["m<Enter>", "f<Enter>r21<Enter>"],
            "P" => &["m<Enter>", "f<Enter>s2n2"],
            "C" => &["m<Enter>", "c1h11110", "c2h20010"],
            "A" => &["w21"],
            "R" => &["f<Enter>k22"],
            "G" => &["t1", "t2", "t3", "t4", "f<Enter>k3n2"],
            "S" => &["f<Enter>m22"],
            "N" => &["f<Enter>k42"],
            "B" => &["m<Enter>"],
            "white-chief" => &["o3pa"],
            _ => &[],
        };
        lines.extend(deeds.iter().map(|keys| step(&mut screen, 12, keys)));
    }
    let count = |verb: &str| lines.iter().filter(|line| line.starts_with(verb)).count();
    assert_eq!(["fire", "barrage", "move", "melee", "control", "order"].map(count), [7, 1, 4, 2, 4, 1]);
    assert_eq!(["R1", "K2", "K3", "H1"].map(|unit| left(&screen, unit)), [6, 8, 8, 5]);
    // The turn on paper had 17 cards, so any that this deck lacks are charged too.
    let keys = screen.pressed - pressed + 17usize.saturating_sub(cards);
    println!("a fighting turn took {keys} keys");
    assert!(keys <= 100, "{keys} keys");
}
