//! Command lines and dice, as every system has them.

use galloper::harness::engine::{
    Answer, Answers, Author, Dice, DiceMode, Effort, Line, Move, NotPlayed, Question, Value, Viewer,
};
use galloper::harness::store::Options;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::TestGame;

const FORCES: &str = "add command rb side=red\nadd command bb side=blue
    add unit a in=rb type=infantry strength=8\nadd unit a2 in=rb type=infantry strength=10\nadd unit b in=bb type=infantry strength=10";

fn table(dice: DiceMode) -> TestGame {
    let mut table = TestGame::with("totw", &Options { seed: Some(1), dice, ..Options::default() });
    table.play(FORCES);
    table
}

fn refusal(line: &str) -> String {
    table(DiceMode::Table).attempt(&Viewer::Umpire, line).unwrap_err().to_string()
}

fn only(text: &str) -> Line {
    let mut lines = Line::split(text).unwrap();
    assert_eq!(lines.len(), 1);
    lines.remove(0)
}

#[test]
fn only_double_quotes_quote() {
    for (typed, name) in [
        ("name=O'Donnell", "O'Donnell"),
        ("name=\"two words\"", "two words"),
        ("name=“curly; # words”", "curly; # words"),
        (r#"name="the \"Old\" Guard""#, "the \"Old\" Guard"),
        ("name=\"the “Old” Guard\"", "the “Old” Guard"),
        ("NAME=No#1 # a comment", "No#1"),
        ("name=a=b", "a=b"),
    ] {
        assert_eq!(only(&format!("SET a {typed}")), Line::new("set").word("a").key("name", name));
    }
}

#[test]
fn blank_lines_comments_and_spaces_after_commas_are_allowed() {
    assert_eq!(Line::split("  # nothing; here").unwrap(), []);
    assert_eq!(only("roll\t3d6 dice=1, 2,  3 ;"), Line::new("roll").word("3d6").key("dice", "1,2,3"));
}

#[test]
fn mistakes_are_refused_with_the_nearest_match() {
    for (line, words) in [
        ("fier a b range=5", "did you mean `fire`"),
        ("fire a b rnage=5", "did you mean `range`"),
        ("fire a b range=5 cover=sofft", "did you mean `soft`"),
        ("lose a22 1", "did you mean `a2`"),
        ("add unti c in=rb", "did you mean `unit`"),
        ("setting sequense=cards", "did you mean `sequence`"),
        ("next to=edn", "did you mean `end`"),
        ("lose rb 1", "`rb` is a command, not a unit"),
        ("lose a", "`lose` needs"),
        ("lose a 1 2", "one word too many"),
        ("lose a -1", "a whole number from 0 to 1000000"),
        ("fire a b range=NaN", "not `NaN`"),
        ("fire a b range=4,5", "write a fraction with a point"),
        ("fire a,A b range=5", "named twice"),
        ("fire a b range=5 range=6", "given twice"),
        ("add command RB side=red", "is taken"),
        ("note \"open", "not closed"),
        ("note a\u{1b}[2J", "U+001B"),
        ("note a\u{202e}b", "U+202E"),
        ("lose a 1; undo", "a line of their own"),
    ] {
        assert!(refusal(line).contains(words), "`{line}`: {}", refusal(line));
    }
}

#[test]
fn missing_spare_and_impossible_dice_are_refused() {
    for (line, words) in [
        ("fire a b range=5", "dice are wanted: 2d6 for a"),
        ("fire a b range=5 dice=1", "only 1 given"),
        ("fire a b range=5 dice=6,6,6", "1 face is left over"),
        ("fire a b range=5 dice=0,1", "a d6 cannot show 0"),
        ("fire a b range=5 hits=3", "at most 2"),
        ("fire a b range=5 hits=1,1", "more values than this line needs"),
        ("roll dav dice=1", "its faces are 2 to 5"),
    ] {
        assert!(refusal(line).contains(words), "`{line}`: {}", refusal(line));
    }
}

#[test]
fn counts_and_faces_can_be_mixed() {
    for (dice, hits) in [("hits=3", 3), ("hits=0,2", 2), ("hits=1,_ dice=4,5", 2), ("hits=_,0 dice=4,2", 2)] {
        let mut table = table(DiceMode::Table);
        assert_eq!(
            table.play(&format!("fire a,a2 b range=10 {dice}")).json(&Viewer::Umpire)["last"]["hits"],
            hits,
            "{dice}"
        );
    }
    let mut table = table(DiceMode::Table);
    assert_eq!(table.play("roll 2d10 dice=0,3").json(&Viewer::Umpire)["last"]["total"], 13);
}

#[test]
fn the_same_piece_doing_the_same_thing_gets_the_same_dice() {
    let dice_of = |table: &mut TestGame, line: &str| {
        let said = table
            .attempt(&Viewer::Umpire, line)
            .unwrap()
            .log
            .into_iter()
            .find(|entry| entry.text.contains("Rolled"))
            .unwrap()
            .text;
        said.split("Rolled").nth(1).unwrap().split(',').next().unwrap().to_owned()
    };
    let mut table = table(DiceMode::App);
    table.play("set a strength=40");
    let first = dice_of(&mut table, "fire a b range=18");
    let undo = table.attempt(&Viewer::Umpire, "undo").unwrap();
    assert_eq!(undo.log.last().unwrap().text, "Dice had been seen.");
    table.play("roll 3d6\nfire a2 b range=18\nnote meanwhile");
    assert_eq!(dice_of(&mut table, "fire a b range=17"), first);
    assert_ne!(dice_of(&mut table, "fire a b range=17"), first);
}

/// Each row of the program's dice that these lines throw, without who threw it.
fn throws(lines: &str) -> Vec<String> {
    let mut table = table(DiceMode::App);
    table.play("set a strength=20\nset a2 strength=20\nset b strength=60");
    let log = lines.lines().flat_map(|line| table.attempt(&Viewer::Umpire, line).unwrap().log);
    log.filter_map(|entry| Some(entry.text.split_once("Rolled")?.1.to_owned())).collect()
}

#[test]
fn naming_pieces_in_another_order_or_apart_gets_no_new_dice() {
    let [of_a, of_a2] = &throws("fire a,a2 b range=10")[..] else { panic!("two firers throw two rows") };
    assert_ne!(of_a, of_a2);
    assert_eq!(throws("fire a2,a b range=10"), [of_a2.as_str(), of_a]);
    assert_eq!(throws("fire a2 b range=10\nfire a b range=10"), [of_a2.as_str(), of_a]);
    assert_eq!(throws("fire a,a2 b range=10 hits=0,_"), [of_a2.as_str()]);
    assert_ne!(&throws("fire a,a2 b range=10\nfire a2 b range=10")[2], of_a2);
    assert_eq!(throws("melee a,a2 b"), throws("melee a2,a b"));
}

#[test]
fn a_count_that_cannot_be_undone_is_refused_with_its_cause() {
    assert_eq!(refusal("undo 0"), "`undo` takes 1 or more lines");
    assert_eq!(refusal("undo 6"), "there are only 5 lines to undo");
    assert_eq!(refusal("redo"), "there is nothing to redo");
}

#[test]
fn the_same_card_comes_after_an_undo() {
    let mut table = table(DiceMode::App);
    let cards = |table: &mut TestGame| (0..4).map(|_| table.play("next").view().card).collect::<Vec<_>>();
    let dealt = cards(&mut table);
    table.play("undo 4\nroll d6\nlose a 1");
    assert_eq!(cards(&mut table), dealt);
}

#[test]
fn a_dialog_writes_its_answers_into_its_line() {
    let (mut table, mut answers) = (table(DiceMode::Table), Answers::default());
    let mut attempt = |answers: &Answers| {
        table.game.play(&Move::read(&Author::UMPIRE, "fire a,a2 b range=10").unwrap().answered(answers.clone()))
    };
    let Err(NotPlayed::Ask(asking)) = attempt(&answers) else { panic!("no dice were asked for") };
    let Question::Dice { rows, .. } = asking.question else { panic!("no dice were asked for") };
    assert_eq!([&rows[0].what, &rows[1].what], ["1 die needs 1-4; 1 die needs 1-2", "2 dice need 1-4"]);
    answers.extend([(rows[0].key.clone(), Answer::Count(1)), (rows[1].key.clone(), Answer::Faces(vec![2, 6]))]);
    assert_eq!(attempt(&answers).unwrap().unwrap().line, "fire a,a2 b range=10 hits=1,_ dice=2,6");
}

#[test]
fn odds_honour_the_dice_that_a_line_gives() {
    let game = table(DiceMode::App).game;
    let winner = |line| {
        game.odds(&Move::read(&Author::UMPIRE, line).unwrap(), Effort::DIALOG).unwrap().outcomes["winner"].clone()
    };
    assert_eq!(winner("melee a b sixes=2,0"), [("attacker".into(), 1.0)].into());
    assert_eq!(winner("melee a b sixes=1,1,0,2").into_keys().collect::<Vec<_>>(), ["defender".into()]);
}

#[test]
fn a_certainty_is_simulated_as_exactly_one() {
    for runs in [100, 10_000] {
        let simulated =
            table(DiceMode::App).game.simulate(&Move::read(&Author::UMPIRE, "lose a 1").unwrap(), runs).unwrap();
        assert_eq!(simulated.outcomes["lost"], [(Value::Whole(1), 1.0)].into());
    }
}

#[test]
fn odds_are_exact_until_there_are_too_many_ways() {
    let game = table(DiceMode::App).game;
    let two_dice = game.odds(&Move::read(&Author::UMPIRE, "roll 2d6").unwrap(), Effort::FULL).unwrap();
    assert!(two_dice.exact && (two_dice.outcomes["total"][&Value::Whole(7)] - 1.0 / 6.0).abs() < 1e-12);
    // Two full groups hit on 1-4 each, after a first line has left one figure to lose.
    let joined =
        game.odds(&Move::read(&Author::UMPIRE, "set b strength=1; fire a2 b range=10").unwrap(), Effort::FULL).unwrap();
    assert!(joined.exact && (joined.outcomes["lost"][&Value::Whole(1)] - 8.0 / 9.0).abs() < 1e-12);
    assert!(!game.odds(&Move::read(&Author::UMPIRE, "roll 12d1000").unwrap(), Effort::DIALOG).unwrap().exact);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_line_reads_back_as_it_is_written(words in prop::collection::vec(r#"[a-cя "“”„\\;=#,']{0,6}"#, 0..3), value in r#"[a-cя "“”„\\;=#,']{0,8}"#) {
        let line = Line { verb: "note".into(), words, keys: vec![("name".into(), value)] };
        prop_assert_eq!(Line::split(&line.to_string()), Ok(vec![line]));
    }

    #[test]
    fn dice_read_back_as_they_are_written(text in "[0-9]{0,4}[dD]([0-9]{0,4}|av)") {
        if let Ok(dice) = text.parse::<Dice>() {
            prop_assert_eq!(dice.to_string().parse(), Ok(dice));
        }
    }
}
