//! Positions in which any wargamer would know what to do.

use galloper::harness::engine::Viewer;

use super::{decision, lines, play_go, solo};
use crate::support::TestGame;

/// Red's actions phase in The Tin Brigadier, with six orders, on a bare table.
fn tin(forces: &str) -> TestGame {
    let mut game = solo("tin", "red", 1);
    game.play("add command R side=red\nadd command B side=blue").play(forces);
    game.play("next\norders red dice=6\nnext");
    game
}

/// A game of Triumph of the Will in which this command's card is up.
fn totw(forces: &str, card: &str) -> TestGame {
    let mut game = solo("totw", "red", 1);
    game.play(forces).play(&format!("next card={card}"));
    game
}

const COMPANIES: &str = "add command R side=red order=attack\nadd unit R1 in=R strength=10 training=regular\n\
    add command B side=blue order=attack\nadd unit B1 in=B strength=6 training=militia";

#[test]
fn a_gun_fires_and_says_why() {
    let mut game = tin("add unit R1 in=R type=gun\nadd unit B1 in=B type=infantry\nat R1 30/5\nat B1 30/35");
    let (line, reason) = &play_go(&mut game, "red")[0];
    assert_eq!(line, "fire R1 B1 range=30");
    assert_eq!(reason, "R1 fires at B1, about 30 inches, in the open: it is the only target worth a shot.");
}

#[test]
fn it_thinks_again_when_the_facts_are_corrected() {
    let forces = "add unit R1 in=R type=mg\nadd unit B1 in=B type=infantry\nadd unit B2 in=B type=infantry cover=cover";
    let mut game = tin(&format!("{forces}\nat R1 30/5\nat B1 30/22\nat B2 36/22\nset B2 cover=cover"));
    let next = |game: &TestGame| decision(game, "red").unwrap().mv.text();
    assert_eq!(next(&game), "fire R1 B1 range=17");
    assert_eq!(next(game.play("measure R1 B1 range=14")), "fire R1 B1 range=14");
    assert_eq!(next(game.play("measure R1 B1 sight=no")), "fire R1 B2 range=18");
}

#[test]
fn a_squadron_does_not_charge_machine_guns_in_the_open() {
    let guns = "add unit B1 in=B type=mg\nadd unit B2 in=B type=mg\nat B1 30/25\nat B2 34/25";
    let mut game = tin(&format!("add unit R1 in=R type=cavalry\nat R1 30/10\n{guns}"));
    let played = play_go(&mut game, "red");
    assert!(lines(&played).iter().all(|line| !line.starts_with("charge")), "{played:?}");
}

#[test]
fn regulars_charge_militia_whom_they_cannot_shoot_out_of_cover() {
    let mut game = totw(&format!("{COMPANIES}\nat R1 30/10\nat B1 30/18\nset B1 cover=bunker"), "R");
    assert_eq!(lines(&play_go(&mut game, "red")), ["move R1 to=B1", "melee R1 B1"]);
}

#[test]
fn an_order_to_engage_or_to_hold_forbids_a_charge() {
    for order in ["engage", "hold"] {
        let mut game = totw(&format!("{COMPANIES}\nset R order={order}\nat R1 30/10\nat B1 30/18"), "R");
        let played = play_go(&mut game, "red");
        assert!(played.iter().any(|(line, _)| line.starts_with("fire R1 B1")), "{played:?}");
        assert!(played.iter().all(|(line, _)| !line.starts_with("melee")), "{played:?}");
    }
}

#[test]
fn fire_is_kept_for_an_enemy_who_comes_on() {
    let mut game = totw(&format!("{COMPANIES}\nset R order=hold\nat R1 30/10\nat B1 30/25"), "R");
    assert_eq!(play_go(&mut game, "red"), []);
    assert!(decision(game.play("next card=B"), "red").is_none(), "nobody has moved yet");
    assert_eq!(lines(&play_go(game.play("move B1 to=R1"), "red")), ["interdict R1 B1 range=9"]);
}

#[test]
fn guns_off_the_table_call_a_barrage_and_fire_it_in_the_next_turn() {
    let battery = "add command A side=red\nadd unit A1 in=A type=gun traits=off-table\n\
        add unit A2 in=A type=gun traits=off-table";
    let mut game = totw(&format!("{COMPANIES}\n{battery}\nat R1 30/10\nat B1 30/30"), "A");
    assert_eq!(lines(&play_go(&mut game, "red")), ["call A B1"]);
    game.play("next to=end\nnext card=A");
    assert_eq!(lines(&play_go(&mut game, "red")), ["barrage A B1 range=20"]);
}

#[test]
fn a_routed_company_is_rallied() {
    let mut game = totw(&format!("{COMPANIES}\nat R1 30/5\nat B1 30/45\nmark R1 routed"), "R");
    assert_eq!(lines(&play_go(&mut game, "red"))[0], "rally R1");
}

#[test]
fn an_undefended_objective_is_taken_and_claimed() {
    let mut game = solo("linden-halt", "arvenne", 1);
    game.play("at G 70/46\nat M 60/46\nat H 66/40\nat F 35/10\nnext\norders arvenne dice=6\nnext");
    assert!(lines(&play_go(&mut game, "arvenne")).contains(&"hold bridge arvenne"));
}

#[test]
fn a_player_may_claim_only_what_he_seems_to_have_taken() {
    let mut game = solo("linden-halt", "arvenne", 1);
    let player = game.game.player("arvenne").unwrap();
    assert_eq!(game.attempt_by(&player, "hold halt arvenne").unwrap_err().reason, "`hold` is for the umpire");
}

#[test]
fn its_reasons_outlast_an_amendment() {
    let mut game = tin("add unit R1 in=R type=gun\nadd unit B1 in=B type=infantry\nat R1 30/5\nat B1 30/35");
    game.play("note one");
    let (_, reason) = play_go(&mut game, "red").remove(0);
    let back = game.game.numbered_steps(&Viewer::Umpire).position(|(_, step)| step.line == "note one").unwrap() + 1;
    game.play(&format!("amend {back} line=\"note two\""));
    let shot = game.game.log(&Viewer::Table).find(|step| step.line.starts_with("fire")).unwrap();
    assert_eq!((shot.by.as_deref(), &shot.log[0].text), (Some("Red"), &reason));
}
