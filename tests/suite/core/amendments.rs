//! Amending a step gives the game that would have been played with the right line.

use galloper::harness::engine::{Author, DiceMode, Line, View, Viewer};
use galloper::harness::output::text;
use galloper::harness::store::{Options, Reader};
use itertools::Itertools;
use rand::RngExt;

use crate::support::{Program, RandomPlayer, TestGame, shipped_scenarios};

const STEPS: usize = 40;
const TRIES: usize = 6;

fn position(table: &TestGame) -> View {
    View { last: None, ..table.view() }
}

/// Plays one random step, and returns its line with the dice written in.
fn random_step(table: &mut TestGame, player: &mut RandomPlayer) -> String {
    loop {
        let line = player.line(table.game.as_ref(), &Viewer::Umpire);
        if !["undo", "redo"].contains(&line.verb.as_str())
            && let Ok(step) = player.play(table.game.as_mut(), &Author::UMPIRE, &[line])
        {
            return step.line;
        }
    }
}

#[test]
fn an_amended_game_is_the_game_that_was_played_rightly_and_undo_restores_the_other() {
    let (mut player, mut compared) = (RandomPlayer::new(1), 0);
    for scenario in shipped_scenarios() {
        let start =
            || TestGame::with(&scenario.id, &Options { seed: Some(1), dice: DiceMode::Table, settings: Vec::new() });
        let mut table = start();
        let steps = (0..STEPS).map(|_| (random_step(&mut table, &mut player), table.view().card)).collect_vec();
        let before = position(&table);
        for _ in 0..TRIES {
            let back = player.rng.random_range(1..=STEPS / 3);
            let (earlier, later) = (&steps[..STEPS - back], &steps[STEPS - back + 1..]);
            let mut fresh = start();
            fresh.play(&earlier.iter().map(|(line, _)| line).join("\n"));
            let right = random_step(&mut fresh, &mut player);
            // Lines give their dice in order, and deal whatever comes, so a fresh game cannot always follow.
            let follows = fresh.view().card == steps[STEPS - back].1
                && later
                    .iter()
                    .all(|(line, card)| fresh.attempt(&Viewer::Umpire, line).is_ok() && fresh.view().card == *card);

            let amend = Line::amending(back, &Line::split(&right).unwrap()).to_string();
            println!("{}: {amend}, in place of `{}`", scenario.id, steps[STEPS - back].0);
            match table.attempt(&Viewer::Umpire, &amend) {
                Ok(_) if follows => {
                    assert!(position(&table) == position(&fresh), "the amended game differs from the fresh one");
                    compared += 1;
                }
                Ok(_) => {}
                Err(refusal) => {
                    // A fresh `next to=end` never misses a card, where an amended one must deal the same ones.
                    let may_misfit = !follows || refusal.reason.contains("which it dealt");
                    assert!(may_misfit && refusal.reason.contains("no longer fits"), "{refusal}");
                    table.play(&format!("{amend} force=yes"));
                }
            }
            let amended = position(&table);
            let mut copy = start();
            table.game.records().unwrap().iter().for_each(|record| copy.game.replay(record).unwrap());
            assert!(position(&copy) == amended && position(&table) == amended, "its save opens as another game");
            assert!(position(copy.play("undo")) == before && position(copy.play("redo")) == amended);
            assert!(position(table.play("undo")) == before, "undo does not restore the game");
        }
    }
    assert!(compared >= 30, "only {compared} amendments could be compared");
}

#[test]
fn every_step_of_a_released_save_can_be_played_again_to_the_same_end() {
    for name in [
        "kuban",
        "linden-halt",
        "kolo-bridge",
        "sap-seven",
        "mill-ford",
        "orchard-crossroads",
        "signal-box",
        "peninsular",
        "island",
    ] {
        let path = format!("{}/saves/{name}.ron", env!("CARGO_MANIFEST_DIR"));
        let [mut table, mut untouched] =
            [(); 2].map(|()| TestGame { game: Reader::open(path.as_ref()).unwrap().into_game() });
        let (in_force, _) = table.game.steps();
        let (_, first) = table.game.numbered_steps(&Viewer::Umpire).last().unwrap();
        println!("{name}");
        table.play(&Line::amending(in_force, &Line::split(&first.line).unwrap()).to_string());
        // That release kept no marker for a charge, and this one keeps it until the next move.
        if name == "linden-halt" {
            for table in [&mut table, &mut untouched] {
                table.play("next to=orders");
            }
        }
        assert_eq!(text::view(&position(&table)), text::view(&position(&untouched)), "{name}");
    }
}

fn skirmish() -> TestGame {
    let mut table = TestGame::new("totw");
    table.play(
        "add command K side=red\nadd unit K1 in=K strength=20\nadd command G side=blue\nadd unit G1 in=G strength=90",
    );
    table.play("add command H side=blue\nadd unit H1 in=H strength=90");
    table
}

fn dice_of(table: &mut TestGame, line: &str) -> String {
    let step = table.attempt(&Viewer::Umpire, line).unwrap();
    step.log.iter().find_map(|entry| entry.text.split_once("Rolled")).unwrap().1.to_owned()
}

#[test]
fn an_amendment_brings_no_new_dice_and_no_new_card() {
    let mut table = skirmish();
    let [first, second] = ["roll 9d6"; 2].map(|line| dice_of(&mut table, line));
    table.play("amend 2 drop=yes");
    assert!(table.game.log(&Viewer::Table).nth(1).unwrap().log[0].text.ends_with(&second));
    assert_eq!(dice_of(&mut table, "roll 9d6"), first, "what was dropped is rolled again");
    assert!(![first, second].contains(&dice_of(&mut table, "roll 9d6")), "dice that were seen come again");

    let card = table.play("next\nnote x\nnext").view().card;
    let warned = table.attempt(&Viewer::Umpire, "amend 2 line=shuffle").unwrap();
    assert_eq!(table.view().card, card);
    assert!(text::logged(&warned).contains("The next card had been seen"));
}

#[test]
fn an_amendment_in_public_shows_no_secret() {
    let mut table = TestGame::new("kuban");
    table.play("next card=white-blinds\nnote early\nlose K1 3");
    let refused = |table: &mut TestGame, line| table.attempt(&Viewer::Table, line).unwrap_err().reason;
    assert!(refused(&mut table, "amend 1 drop=yes").contains("that step is private"));
    assert!(refused(&mut table, "amend 2 line=\"lose K1 1\"").contains("there is no unit or feature `K1`"));

    table.play("amend 1 line=\"lose K1 2\"");
    let public: String = table.game.log(&Viewer::Table).map(|step| text::logged(&step)).collect();
    assert!(public.contains("A private line is amended.") && !public.contains("K1"), "{public}");
    assert!(text::logged(&table.game.log(&Viewer::Player("white".into())).next().unwrap()).contains("back on K1"));

    let mut table = skirmish();
    table.play("note early\nset G blind=A");
    assert!(refused(&mut table, "amend 2 line=\"lose G1 1\"").contains("has been hidden since"));
}

#[test]
fn the_report_tells_the_corrected_story() {
    let program = Program::new();
    program.game("linden-halt", "game.ron", "next\nlose G1 3\nnext\namend 2 line=\"lose G2 2\"");
    let report = program.ok(&["report", "game.ron"], "");
    assert!(
        report.contains("2nd battalion lost 2") && !report.contains("1st battalion lost") && !report.contains("Amend"),
        "{report}"
    );
}
