//! It uses no secret, gives none away, and is never refused.

use galloper::harness::engine::{Id, Viewer};
use galloper::harness::opponent::{self, Style};

use super::{decision, play_go, solo, weights};
use crate::support::{Program, TestGame};

/// Red's deployment and first goes in kuban, with the Whites' blinds brought close.
fn opening(secrets: &str) -> Vec<(String, String)> {
    let mut game = solo("kuban", "red", 3);
    game.play(secrets);
    let mut played = play_go(&mut game, "red");
    game.play("next card=red-chief").play(if secrets.is_empty() { "note the same deck" } else { "shuffle" });
    played.extend(play_go(&mut game, "red"));
    game.play("next card=red-blinds");
    // As far as its first look at a blind, which may tell it something.
    let look = decision(&game, "red").unwrap();
    played.push((look.mv.text(), look.mv.reason));
    played
}

#[test]
fn the_enemys_secrets_and_the_order_of_the_deck_change_nothing() {
    let secrets = "set K1 strength=2\nset M order=hold\nremove P4\nadd unit C9 in=C type=tank\nset A1 gun=heavy";
    assert_eq!(opening(""), opening(secrets));
}

#[test]
fn its_moves_do_not_depend_on_what_the_blinds_in_front_of_it_hide() {
    let go = |hidden: &str| {
        let mut game = solo("totw", "red", 5);
        game.play("add command R side=red order=attack\nadd unit R1 in=R strength=8\nadd unit R2 in=R type=gun")
            .play(hidden);
        game.play("setting weather=2\nat R 30/2\nat X 30/47\nnext card=R");
        play_go(&mut game, "red")
    };
    let against_a_blank = go("add blank X side=blue blind=A");
    assert!(against_a_blank.iter().any(|(line, _)| line.starts_with("move")), "{against_a_blank:?}");
    assert_eq!(against_a_blank, go("add command X side=blue blind=A\nadd unit X1 in=X type=tank"));
}

#[test]
fn it_deploys_in_secret_and_differently_in_each_game() {
    let deployment = |seed| {
        let mut game = solo("kuban", "red", seed);
        play_go(&mut game, "red");
        let told = game.game.log(&Viewer::Player("white".into())).next().unwrap();
        assert_eq!(told.line.matches("at r").count(), 8, "five commands and three blanks: {}", told.line);
        assert!(told.log.iter().all(|entry| !entry.text.contains("Sailors")));
        told.line.split("; ").map(|line| line.rsplit(' ').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_ne!(deployment(1), deployment(2));
    assert_eq!(deployment(1), deployment(1));
}

fn play_out(scenario: &str, styles: [Style; 2], seed: u64) -> TestGame {
    let sides: Vec<Id> = TestGame::new(scenario).view().sides().map(|side| side.id.clone()).collect();
    let mut game = solo(scenario, sides[0].as_str(), seed);
    let styles: Vec<_> = sides.into_iter().zip(styles).collect();
    opponent::play_out(game.game.as_mut(), &styles, &weights()).unwrap();
    game
}

#[test]
fn every_style_fights_the_small_battles_to_their_end() {
    for (seed, style) in (0..).zip(Style::ALL) {
        for scenario in ["linden-halt", "kolo-bridge"] {
            assert!(play_out(scenario, [*style, Style::Best], seed).view().over.is_some(), "{scenario}, {style}");
        }
    }
}

#[test]
fn it_uses_every_arm_that_jarama_has() {
    let game = play_out("jarama", [Style::Best; 2], 1);
    assert!(game.view().over.is_some());
    let verbs: Vec<_> = game.game.log(&Viewer::Umpire).map(|step| step.line).collect();
    for verb in ["supply", "spot", "move", "fire", "call", "barrage", "bomb", "flak", "melee", "order"] {
        assert!(verbs.iter().any(|line| line.starts_with(verb)), "no `{verb}`");
    }
}

#[test]
fn auto_plays_one_step_and_shows_only_what_the_asker_may_know() {
    let program = Program::new();
    program.ok(&["new", "berlin", "--save", "g.ron", "--seed", "1", "--set", "opponent=rising"], "");
    let printed = program.ok(&["run", "g.ron", "--by", "govt"], &"auto\n".repeat(3));
    assert!(!printed.contains("quality") && !printed.contains("Spartakists"), "{printed}");
    assert!(program.ok(&["run", "g.ron"], "undo\nauto").contains("must roll for"));
    assert!(program.refused(&["run", "g.ron", "--by", "rising"], "auto govt").contains("only the umpire"));
}

#[test]
fn auto_says_why_it_has_nothing_to_play() {
    let program = Program::new();
    program.game("linden-halt", "g.ron", "");
    assert!(program.refused(&["run", "g.ron"], "auto").contains("setting opponent=SIDE"));
    program.ok(&["run", "g.ron"], "setting opponent=ostmark\nnext");
    assert!(program.refused(&["run", "g.ron"], "auto").contains("it is not ostmark's go"));
    assert!(program.refused(&["run", "g.ron"], "auto; next").contains("a line of its own"));
    assert!(program.refused(&["run", "g.ron"], "auto nobody").contains("nobody"));
}

#[test]
fn a_game_too_large_to_weigh_gets_no_opponent() {
    let mut game = TestGame::new("simon");
    game.play(&(0..=400).map(|nth| format!("add unit U{nth} side=red type=tank\n")).collect::<String>());
    let refusal = game.attempt(&Viewer::Umpire, "setting opponent=red").unwrap_err();
    assert_eq!(refusal.reason, "positions and an opponent are for games of at most 400 units");
    game.play("remove U0\nsetting opponent=red");
}

#[test]
fn a_blank_that_is_too_close_to_stay_hidden_is_owned_up_to() {
    let mut game = solo("totw", "red", 1);
    game.play("add blank X side=red blind=A\nadd blank Y side=red blind=A\nadd command B side=blue");
    game.play("add unit B1 in=B strength=8\nat B 5/40\nat X 5/35\nat Y 65/5\nnext to=end");
    assert_eq!(play_go(&mut game, "red").len(), 1);
    let in_play = |id: &str| game.view().piece(&id.into()).unwrap().in_play;
    assert_eq!((in_play("X"), in_play("Y")), (false, true));
}
