use galloper::harness::engine::Viewer;
use galloper::harness::store::sample_game;
use itertools::Itertools;

use super::{ON_BLINDS, assert_has, assert_lacks, battle, player, printed};
use crate::support::{Program, TestGame};

fn sheets(printout: &str) -> Vec<&str> {
    printout.split("<section class=\"sheet").skip(1).collect()
}

fn sheet<'a>(printout: &'a str, title: &str) -> &'a str {
    sheets(printout).into_iter().find(|sheet| sheet.contains(&format!("<h1>{title}</h1>"))).unwrap()
}

#[test]
fn a_roster_has_a_box_for_each_figure_and_fills_those_lost() {
    let printout = printed(&battle(&["lose a 3"]), &Viewer::Umpire);
    let boxes = |side| [r#""box""#, r#""box lost""#].map(|class| sheet(&printout, side).matches(class).count());
    assert_eq!([boxes("Red"), boxes("Blue")], [[5, 3], [10, 0]]);
    assert_has(sheet(&printout, "Labels: Red"), &["A Company", "Red Guard"]);
}

#[test]
fn a_huge_unit_gets_a_line_to_write_on() {
    let printout = printed(&battle(&["set a strength=1000000"]), &Viewer::Umpire);
    assert_has(sheet(&printout, "Red"), &["1000000/1000000", "write-in"]);
}

#[test]
fn every_copy_of_every_card_can_be_cut_out() {
    for scenario in ["kuban", "peninsular"] {
        let table = TestGame::new(scenario);
        let cards = table.view().deck.unwrap().cards.len();
        assert!(cards > 5);
        let events = if scenario == "peninsular" { 61 } else { 0 };
        assert_eq!(printed(&table, &Viewer::Umpire).matches("<div class=\"card ").count(), cards + events);
    }
}

#[test]
fn a_roster_is_in_words_and_a_waiting_battle_has_its_sheet() {
    assert_lacks(&printed(&TestGame::new("kuban"), &Viewer::Umpire), &["aggressive,cossack", "regular-bonus"]);
    let printout = printed(&TestGame { game: sample_game("peninsular").unwrap() }, &Viewer::Table);
    assert_has(sheet(&printout, "Battle of Astorga"), &["pick the table side", "<p>Foy (A) deploys at the start"]);
}

#[test]
fn in_mid_game_it_is_enough_to_finish_on_paper() {
    let third = "add command late side=blue name=Latecomers order=hold\nadd unit l1 in=late type=infantry strength=6";
    let table = battle(&[third, "next card=rb\nmark b suppressed\nlose b 6\nnext card=bb"]);
    let (printout, view) = (printed(&table, &Viewer::Table), table.view());
    let first = sheets(&printout)[0];
    assert_has(first, &["Turn 1: Markov", "Acting now:</b> Markov", "Have acted:</b> Red Guard", "<b>control b.</b>"]);
    let to_come = first.split_once("still to come").unwrap().1.split_once("</ul>").unwrap().0;
    assert_has(to_come, &["Latecomers"]);
    assert_lacks(to_come, &["Markov", "Red Guard"]);
    let marker = &view.piece(&"b".into()).unwrap().markers[0];
    assert!(marker.until.starts_with("until"));
    assert_has(sheet(&printout, "Blue"), &[&format!("suppressed {}", marker.until.replace('\'', "&#x27;")), "hold"]);
}

#[test]
fn the_sheets_of_an_umpires_printout_can_be_handed_round() {
    let table = battle(&[ON_BLINDS, "next card=rb"]);
    let printout = printed(&table, &Viewer::Umpire);
    for sheet in sheets(&printout).into_iter() {
        let has_any = |words: &[&str]| words.iter().any(|word| sheet.contains(word));
        assert!(!has_any(&["Kronstadt"]) || has_any(&["Secret: for <bdi>Red<"]), "{sheet}");
        assert!(!has_any(&["Cossacks", "dummy"]) || has_any(&["Secret: for <bdi>Blue<"]), "{sheet}");
    }
    let keys = sheets(&printout).into_iter().filter(|sheet| sheet.contains("Key to the blinds")).collect_vec();
    for (key, hidden) in [(keys[0], "sailors"), (keys[1], "horse"), (keys[1], "dummy")] {
        let label = table.view().piece(&hidden.into()).unwrap().alias.clone().unwrap();
        assert_has(key, &[&format!(r#"<th>{label}</th><td><b class="id">{hidden}</b>"#)]);
        assert_has(sheet(&printout, "Labels for the blinds"), &[&format!("<b>{label}</b>")]);
    }
}

#[test]
fn a_player_gets_every_label_and_only_his_own_key() {
    let printout = printed(&battle(&[ON_BLINDS]), &player("red"));
    assert_eq!(sheet(&printout, "Labels for the blinds").matches("<b>").count(), 3);
    assert_eq!(printout.matches("Key to the blinds").count(), 1);
}

#[test]
fn a_scenario_prints_without_the_neutral_ids_of_any_one_game() {
    let program = Program::new();
    let printout = program.ok(&["print", "kuban"], "");
    assert_has(&printout, &["The deck", "<h2>Victory</h2>", "printed from a save"]);
    assert_lacks(&printout, &["Labels for the blinds", "Key to the blinds", "<small>on "]);
    assert_lacks(&program.ok(&["print", "sap-seven"], ""), &["on the blind"]);
    program.game("kuban", "game.ron", "");
    program.ok(&["print", "game.ron", "--out", "sheets.html"], "");
    assert_has(&String::from_utf8(program.read("sheets.html")).unwrap(), &["Labels for the blinds"]);
    assert_has(&program.refused(&["print", "kubam"], ""), &["`kuban`"]);
}
