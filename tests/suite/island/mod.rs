//! The island campaign over many turns, and its battles' way to the table and back.

use std::collections::BTreeMap;
use std::path::Path;

use galloper::harness::engine::{Battle, Id, StrokeKind, Viewer};
use galloper::harness::store::{Home, Options, ScenarioFile};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::support::TestGame;
use crate::tin::faults_with;

fn seeded(seed: u64) -> Options {
    Options { seed: Some(seed), ..Options::default() }
}

fn on_the_table(battle: &Battle) -> TestGame {
    let scenario = ScenarioFile::of("battle", battle.scenario.clone()).unwrap();
    let game = scenario.game(&Home::at(Path::new("no such folder")), &seeded(1));
    TestGame { game: game.unwrap_or_else(|error| panic!("{error}")) }
}

fn companies(battle: &TestGame, side: &str) -> Vec<Id> {
    let pieces = battle.view().pieces.into_iter();
    pieces.filter(|piece| piece.kind == "unit" && piece.side == Some(side.into())).map(|unit| unit.id).collect()
}

#[test]
fn a_battle_goes_to_the_table_and_comes_back_once() {
    let mut campaign = TestGame::new("island");
    campaign.play("uprising dice=42,10\nuprising rules=r2 dice=31\nroad b1-31 dice=1");
    let waiting = campaign.view().battles.remove(0);
    assert_eq!(waiting.form.to_string(), "result b1-31");
    assert!(waiting.scenario.briefing.contains("from Old Smoker (24), to the north"));
    assert!(waiting.scenario.map.contains("*Old Smoker*") && waiting.scenario.map.contains("[Taras] [Bulba]"));

    let mut battle = on_the_table(&waiting);
    assert_eq!((companies(&battle, "lg").len(), companies(&battle, "bol").len()), (10, 10));
    let pieces = &battle.json(&Viewer::Umpire)["pieces"];
    assert_eq!((&pieces["R1"]["strength"], &pieces["R2"]["name"]), (&json!(4), &json!("Bulba infantry")));
    assert!(campaign.game.battle_result(&waiting.id, &battle.view()).unwrap_err().reason.contains("not over"));

    battle.play("next to=end\nnext\nlose R1 4\nlose G1 4\nlose G2 4\nlose G3 4\nlose G4 4\nstand lg dice=81");
    let line = campaign.game.battle_result(&waiting.id, &battle.view()).unwrap().to_string();
    assert_eq!(line, "result b1-31 winner=bol bounds=2 bol-lost=1 lg-lost=4");
    let after = campaign.play(&line).view();
    assert!(after.battles.is_empty());
    assert!(campaign.attempt(&Viewer::Umpire, &line).unwrap_err().can_force);
    assert_eq!(campaign.play(&format!("{line} force=yes")).view().panels, after.panels);
    assert_eq!(campaign.play("undo 2").view().battles, [waiting]);
}

#[test]
fn another_battles_game_is_not_taken_for_a_result() {
    let mut campaign = TestGame::new("island");
    let battles = campaign.play("uprising dice=1\nuprising dice=2").view().battles;
    let fought = on_the_table(&battles[0]);
    assert!(!campaign.game.is_battle(&battles[1].id, fought.game.scenario()));
    campaign.play("road b1-1 dice=1 force=yes");
    assert!(campaign.game.is_battle(&battles[0].id, fought.game.scenario()));
}

#[test]
fn every_sector_gives_a_battle_that_can_be_played() {
    let mut campaign = TestGame::new("island");
    for sector in 1..=41 {
        let waiting = campaign.play(&format!("uprising dice={sector}")).view().battles.remove(0);
        assert_eq!(companies(&on_the_table(&waiting), "bol").len(), 9, "sector {sector}");
        assert!(waiting.scenario.map.lines().all(|line| line.chars().count() <= 78), "{}", waiting.scenario.map);
        campaign.play("undo");
    }
}

#[test]
fn the_map_shows_who_holds_what_and_where_a_battle_waits() {
    let mut campaign = TestGame::new("island");
    let map = campaign.play("uprising dice=31\nresult b1-31 winner=bol bounds=3\nuprising dice=5").view().map.unwrap();
    let rebel = map.places.iter().filter(|place| place.holder.as_deref() == Some("Brotherhood of Love"));
    assert_eq!(rebel.map(|place| place.id.as_str()).collect::<Vec<_>>(), ["31"]);
    assert_eq!((map.places.len(), map.focus, map.pins.len()), (41, Some("5".into()), 1));

    let mut reached = vec![map.places[0].at];
    for _ in &map.places {
        for road in map.strokes.iter().filter(|stroke| stroke.kind == StrokeKind::Road) {
            if road.points.iter().any(|end| reached.contains(end)) {
                reached.extend(road.points.iter().filter(|end| !reached.contains(end)).copied().collect::<Vec<_>>());
            }
        }
    }
    assert_eq!(reached.len(), 41, "the roads do not join every sector");

    let notes = |id: &str| campaign.game.inspect(&Viewer::Table, &id.into()).notes.join("\n");
    assert!(notes("31").contains("b1-31: won by Brotherhood of Love in 3 bounds."));
    assert!(notes("b2-5").contains("Rebels around Vestrel: 3 infantry and 1 tank."));
}

#[test]
fn a_faulty_map_is_refused_by_name() {
    assert!(faults_with("island", "map.sectors.0.roads", "[2, 7, 41]").contains("a road to 41, which has none back"));
    assert!(faults_with("island", "map.sectors.0.towns", "[]").contains("one or two towns"));
    assert!(faults_with("island", "stand_ins.build_up", "[]").contains("at least one row"));
}

/// What a campaign should show, kept apart from the rules.
#[derive(Default)]
struct Ledger {
    raised: usize,
    fielded: usize,
    /// The sector and winner of each battle, by its place in the diary.
    winners: BTreeMap<usize, (u64, &'static str)>,
    ids: Vec<Id>,
}

#[test]
fn thirty_turns_of_random_choices_never_stall() {
    for seed in 1..=4 {
        let (mut campaign, mut luck) = (TestGame::with("island", &seeded(seed)), ChaCha8Rng::seed_from_u64(seed));
        let mut ledger = Ledger::default();
        for turn in 1..=30 {
            assert_eq!(campaign.play("next").view().turn, turn);
            campaign.play(["uprising rules=r1", "uprising rules=r2"][luck.random_range(0..2)]);
            ledger.raised += usize::from(campaign.json(&Viewer::Umpire)["last"]["sector"].is_null());
            campaign.view().due.iter().for_each(|due| _ = campaign.play(&due.line.to_string()));
            for waiting in campaign.view().battles {
                if !ledger.ids.contains(&waiting.id) {
                    ledger.ids.push(waiting.id.clone());
                }
                // Some battles wait for a later turn.
                if turn == 30 || luck.random_ratio(2, 3) {
                    fight(&mut campaign, &waiting, &mut luck, &mut ledger);
                }
            }
            let view = campaign.play("next").view();
            assert_eq!((view.phase.as_ref(), view.due.len()), ("end", 0));
        }
        let state = campaign.json(&Viewer::Umpire);
        assert_eq!(ledger.ids.len() + ledger.raised, 30);
        assert_eq!(state["pieces"]["bol"]["build-up"], json!(ledger.raised - ledger.fielded));
        let holders: BTreeMap<_, _> = ledger.winners.into_values().filter(|(_, winner)| *winner != "draw").collect();
        let rebel: Vec<_> =
            holders.into_iter().filter(|(_, winner)| *winner == "bol").map(|(sector, _)| sector).collect();
        assert_eq!(state["rebel-sectors"], json!(rebel));
    }
}

fn fight(campaign: &mut TestGame, waiting: &Battle, luck: &mut ChaCha8Rng, ledger: &mut Ledger) {
    let winner = ["bol", "lg", "draw"][luck.random_range(0..3)];
    let mut battle = on_the_table(waiting);
    let rebels = companies(&battle, "bol");
    ledger.fielded += rebels.len() - 9;
    let lost = luck.random_range(0..rebels.len());
    let line = if luck.random_ratio(1, 2) {
        format!("{} winner={winner} bol-lost={lost}", waiting.form)
    } else {
        rebels.iter().take(lost).for_each(|company| _ = battle.play(&format!("lose {company} 7")));
        let fought = battle.play(&format!("finish winner={winner}")).view();
        campaign.game.battle_result(&waiting.id, &fought).unwrap().to_string()
    };
    let recorded = &campaign.play(&line).json(&Viewer::Umpire)["pieces"][waiting.id.as_str()];
    assert_eq!((&recorded["winner"], &recorded["bol-lost"]), (&json!(winner), &json!(lost)));
    let place = ledger.ids.iter().position(|id| *id == waiting.id).unwrap();
    ledger.winners.insert(place, (recorded["sector"].as_u64().unwrap(), winner));
}

#[test]
fn the_governments_own_companies_go_to_the_table_and_their_losses_come_back() {
    let mut campaign = TestGame::new("insurgency");
    campaign.play("setting sure-reactions=yes\nnext\nuprising dice=31\nsend b1-31 G1,G2,G3,G4,G5,T1,T3,T6,A1,A2,G6");
    let waiting = campaign.view().battles.remove(0);
    let mut battle = on_the_table(&waiting);
    let state = battle.json(&Viewer::Umpire);
    let with = |field: &str, value: serde_json::Value| {
        let pieces = state["pieces"].as_object().unwrap().iter();
        pieces.filter(|(_, piece)| piece[field] == value).map(|(id, _)| id.as_str()).collect::<Vec<_>>()
    };
    assert_eq!(with("heavy-weapons", json!(true)), ["G1", "G4", "R1", "R2"]);
    assert_eq!((with("weight", json!("heavy")), with("weight", json!("light"))), (vec!["T1"], vec!["T6", "R7"]));
    assert_eq!(with("reserve", json!(true)), ["G6", "R6"]);
    assert_eq!(state["settings"]["sure-reactions"], true);

    let fought = battle.play("next\nlose T1 7\nlose G2 2\nfinish winner=lg").view();
    let line = campaign.game.battle_result(&waiting.id, &fought).unwrap().to_string();
    assert_eq!(line, "result b1-31 winner=lg bounds=1 bol-lost=0 lg-lost=1 destroyed=T1");
    let pieces = campaign.play(&line).json(&Viewer::Umpire)["pieces"].clone();
    assert_eq!(["T1", "G2", "G7"].map(|id| pieces[id]["status"].as_str().unwrap()), ["lost", "resting", "ready"]);
}

#[test]
fn the_second_scenario_ends_within_its_turns_and_either_side_can_win() {
    let winners = (1..=12).map(|seed| {
        let (mut campaign, mut luck) = (TestGame::with("insurgency", &seeded(seed)), ChaCha8Rng::seed_from_u64(seed));
        while campaign.play("proceed").view().over.is_none() {
            let answer = campaign.game.dispatch(&"lg".into()).unwrap().decisions.remove(0).answers.remove(0);
            if let Some(waiting) = campaign.play(&answer.to_string()).view().battles.first() {
                let destroyed: Vec<_> = answer.words[1].split(',').step_by(3).collect();
                let winner = ["bol", "lg"][luck.random_range(0..2)];
                campaign.play(&format!("{} winner={winner} destroyed={}", waiting.form, destroyed.join(",")));
            }
            if campaign.view().over.is_some() {
                break;
            }
        }
        assert!(campaign.view().turn <= 15);
        campaign.view().over.unwrap().winner.unwrap().to_string()
    });
    assert_eq!(winners.collect::<std::collections::BTreeSet<_>>().len(), 2);
}
