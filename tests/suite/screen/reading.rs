//! What is always in sight, and how big games fit.

use super::Driver;
use super::budgets::kuban;

#[test]
fn the_turn_the_objectives_and_the_break_points_are_in_sight() {
    Driver::game("kuban").keys(" ").shows("Turn 1 of").shows("lost 0, breaks at ?");
    kuban("next card=K\nlose R1 3\nhold bridge white").shows("holds bridge").shows("lost 3, breaks at 53+");
    Driver::game("linden-halt").keys(" ").resize(120, 35).shows("Arvenne: lost 0, breaks at");
}

#[test]
fn a_big_game_shows_all_who_act() {
    for (width, height) in [(120, 35), (160, 48)] {
        let mut screen = Driver::game("tsaritsyn");
        let hidden = screen.truth().pieces.into_iter().filter(|it| it.alias.is_some() && it.kind == "command");
        screen.resize(width, height).keys("v0");
        screen.lines(&hidden.map(|command| format!("reveal {}\n", command.id)).collect::<String>());
        screen.lines("next to=movement").keys("v").shows("figs").lacks("more: Tab twice");
    }
}

#[test]
fn a_list_that_is_cut_says_so() {
    kuban("next card=K").keys("x").shows("in all: type a name").keys("<Esc>/").shows("in all ↓");
}

#[test]
fn a_nickname_stands_beside_its_blind() {
    Driver::game("kuban").keys("Nr45kurgan<Enter>").shows("r45,kurgan:").keys("s").shows("r45 kurgan");
}

#[test]
fn a_bound_passes_its_idle_phases_and_says_whose_half_it_is() {
    let mut screen = Driver::game("kolo-bridge");
    screen.keys("  ").shows("half.");
    while screen.keys(" ").truth().phase != "end" && screen.pressed < 30 {}
    println!("a bound took {} keys", screen.pressed);
    assert!(screen.pressed < 19, "{} keys", screen.pressed);
}
