//! From the campaign to the table, and back.

use std::path::Path;

use galloper::harness::engine::{Id, PieceView, Value, View, Viewer};
use galloper::harness::store::{Home, Options, ScenarioFile};
use itertools::Itertools;

use crate::support::{Program, TestGame};

/// Soult attacks Blake at Zafra, and Beresford comes on the third Stratagem card.
fn campaign() -> TestGame {
    let mut campaign = TestGame::new("peninsular");
    campaign.play(
        "setting skip-set-up=yes
         set spanish-5th area=zafra
         set beresford area=aracena
         next card=soult
         attack soult zafra dice=6
         claim zafra-1 dice=4,2
         cross zafra-1 press-on
         stand zafra-1 support=beresford
         concentrate zafra-1 dice=3
         deploy zafra-1",
    );
    campaign
}

fn tabletop(campaign: &TestGame) -> TestGame {
    let scenario = campaign.game.view(&Viewer::Table).battles.remove(0).scenario;
    let options = Options { seed: Some(1), ..Options::default() };
    let game = ScenarioFile::of("battle", scenario).unwrap().game(&Home::at(Path::new("no such folder")), &options);
    TestGame { game: game.unwrap_or_else(|error| panic!("{error}")) }
}

fn units<'v>(view: &'v View, side: &str, arm: &str) -> Vec<&'v PieceView> {
    let is_of_arm = |piece: &PieceView| piece.field("type").is_some_and(|it| it.to_string().ends_with(arm));
    view.pieces.iter().filter(|piece| piece.side == Some(Id::new(side)) && is_of_arm(piece)).collect()
}

fn strengths(units: &[&PieceView]) -> Vec<u32> {
    units.iter().map(|unit| unit.strength.unwrap().left).collect()
}

#[test]
fn the_table_gets_both_orders_of_battle() {
    let view = tabletop(&campaign()).view();
    // Six divisions of 16, and 4 UI of the seventh, make the 100 that may fight.
    assert_eq!(strengths(&units(&view, "france", "infantry")), [4; 25]);
    assert_eq!(strengths(&units(&view, "france", "cavalry")), [5, 4, 4, 4]);
    assert_eq!(strengths(&units(&view, "allies", "infantry")), [5, 5, 4, 5, 4, 4, 5, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4]);
    // 72 UI and Blake's divisor of 10 give 8 of cavalry, and so 8 half batteries.
    assert_eq!(strengths(&units(&view, "allies", "cavalry")), [4, 4]);
    let guns = units(&view, "allies", "artillery");
    let with = guns.iter().map(|gun| &view.piece(gun.parent.as_ref().unwrap()).unwrap().name).collect_vec();
    assert_eq!(with, ["Zayas", "Lardizabal", "Stewart", "Hamilton"]);
    assert!(view.about.briefing.contains("its 3 bridges: 18 inches apart"));
}

#[test]
fn late_divisions_come_on_their_stratagem_card() {
    let mut table = tabletop(&campaign());
    let waiting = |table: &TestGame| {
        let late = table.view().pieces.into_iter().filter(|piece| piece.field("arrives") == Some(&Value::Whole(3)));
        late.map(|piece| piece.name).collect_vec()
    };
    table.play("next\nraise allies stratagem 2\nraise france stratagem 3");
    assert_eq!(waiting(&table), ["Stewart", "Hamilton"]);
    table.play("raise allies stratagem");
    assert!(waiting(&table).is_empty());
}

#[test]
fn the_fought_game_becomes_one_line_that_is_accepted_once() {
    let (mut campaign, id) = (campaign(), Id::new("zafra-1"));
    let mut table = tabletop(&campaign);
    table.play("lose A1 1\nlose A2 4\nmark I1 routed\nlose I2 2\nlose I4 2");
    assert!(campaign.game.battle_result(&id, &table.view()).unwrap_err().reason.contains("not over"));
    table.play("finish winner=france");
    let line = campaign.game.battle_result(&id, &table.view()).unwrap().to_string();
    assert_eq!(line, "result zafra-1 winner=france broken=A2,I1,I4 hurt=A1,I2");

    campaign.play(&line);
    let once = campaign.json(&Viewer::Umpire)["pieces"].clone();
    assert_eq!((&once["soult-1"]["strength"], &once["soult-1"]["hospital"]), (&15.into(), &2.into()));
    assert!(campaign.view().battles.is_empty());
    assert!(campaign.attempt(&Viewer::Umpire, &line).unwrap_err().can_force);
    assert_eq!(campaign.game.battle_result(&id, &table.view()).unwrap().to_string(), line);
    campaign.play(&format!("{line} force=yes"));
    assert_eq!(campaign.json(&Viewer::Umpire)["pieces"], once);
}

#[test]
fn a_game_is_not_taken_for_a_battle_that_an_undo_has_changed() {
    let mut campaign = campaign();
    let (table, id) = (tabletop(&campaign), Id::new("zafra-1"));
    assert!(campaign.game.is_battle(&id, table.game.scenario()));
    campaign.play("undo 3\nstand zafra-1\ndeploy zafra-1");
    assert!(!campaign.game.is_battle(&id, table.game.scenario()));
}

fn result_of(lines: &str) -> Result<String, String> {
    let campaign = campaign();
    let fought = tabletop(&campaign).play(lines).play("finish winner=draw").view();
    let line = campaign.game.battle_result(&"zafra-1".into(), &fought);
    line.map(|line| line.to_string()).map_err(|refusal| refusal.reason)
}

#[test]
fn a_unit_that_is_formed_afresh_on_the_table_is_no_casualty_and_a_new_one_counts() {
    let afresh = "set I1 strength=4\nset I2 strength=3\nadd unit spare in=I type=infantry strength=3\nnext";
    assert_eq!(result_of(afresh).unwrap(), "result zafra-1 winner=draw added=I5");
    let line = result_of(&format!("{afresh}\nlose spare 3\nlose I1 1")).unwrap();
    assert_eq!(line, "result zafra-1 winner=draw added=I5 broken=I5 hurt=I1");
    let zayas = campaign().play(&line).json(&Viewer::Umpire)["pieces"]["spanish-5th-1"].clone();
    assert_eq!((&zayas["strength"], &zayas["hospital"]), (&13.into(), &2.into()));
}

#[test]
fn a_unit_that_no_division_brought_is_refused_by_name() {
    assert!(result_of("add unit spare in=I type=infantry strength=3").unwrap_err().contains("it brought only 14"));
    assert!(result_of("add unit spare side=allies strength=3").unwrap_err().contains("the unit spare is not"));
}

#[test]
fn the_table_gets_the_players_own_order_of_battle() {
    let mut campaign = campaign();
    let view = tabletop(campaign.play("form zafra-1 zayas 4,4,3,3\nform zafra-1 hamilton none")).view();
    assert_eq!(strengths(&units(&view, "allies", "infantry")), [4, 4, 3, 3, 5, 4, 4, 5, 4, 4, 4, 4, 4, 4]);
    let guns = ["france", "allies"].into_iter().flat_map(|side| units(&view, side, "artillery"));
    let kinds = guns.filter_map(|gun| gun.name.strip_suffix(" battery")).filter(|kind| !kind.contains("half"));
    assert_eq!(kinds.unique().sorted().collect_vec(), ["foot", "horse"]);
}

#[test]
fn finishing_warns_until_five_turns_are_over() {
    let warnings = |turns: usize| {
        let mut table = tabletop(&campaign());
        table.play(&"next to=end\n".repeat(turns)).play("finish winner=draw").json(&Viewer::Umpire)["last"]["warnings"]
            .to_string()
    };
    assert!(warnings(4).contains("at least 5 full turns"));
    assert_eq!(warnings(5), "[]");
}

#[test]
fn a_new_campaign_under_an_old_name_does_not_adopt_its_battle() {
    let program = Program::new();
    let begin = || program.game("island", "war.ron", "next\nuprising dice=31");
    begin();
    assert_eq!(program.ok(&["battle", "war.ron"], "").trim_end().trim_start_matches(['.', '/', '\\']), "war-b1-31.ron");
    program.ok(&["run", "war-b1-31.ron"], "finish winner=bol");
    std::fs::remove_file(program.path("war.ron")).unwrap();
    begin();
    assert!(program.ok(&["battle", "war.ron"], "").contains("war-b1-31-2.ron"));
    assert!(program.refused(&["result", "war-b1-31.ron"], "").contains("belongs to an earlier campaign"));
    program.ok(&["run", "war-b1-31-2.ron"], "finish winner=lg");
    assert!(program.ok(&["result", "war-b1-31-2.ron"], "").contains("victory to Local Government"));
}
