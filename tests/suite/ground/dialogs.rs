//! What dialogs start from when positions are kept.

use galloper::harness::engine::{Line, Suggestion, Viewer};
use itertools::Itertools;

use super::{FIRST_MOVE, on_screen, with_positions};
use crate::screen::Driver;
use crate::support::{TestGame, shipped_scenarios};

fn suggested(table: &TestGame, line: &str, param: &str) -> Suggestion {
    table.game.suggest(&Viewer::Umpire, &Line::split(line).unwrap()[0], param)
}

#[track_caller]
fn starts_from(table: &TestGame, line: &str, param: &str, value: &str) {
    assert_eq!(suggested(table, line, param).default.as_deref(), Some(value), "{param} of `{line}`");
}

#[test]
fn a_heading_costs_one_key_and_none_with_positions_off() {
    let mut plain = Driver::game("linden-halt");
    assert_eq!(plain.lines(FIRST_MOVE).keys("m<Enter>").last_line(), "move F1,F2,F3,F4");
    let mut kept = on_screen("linden-halt");
    kept.lines(FIRST_MOVE).keys("m<Enter>").shows("Where it is heading").keys("b<Enter>");
    assert!(kept.last_line().starts_with("move F1,F2,F3,F4") && kept.last_line().ends_with("to=bridge"));
}

#[test]
fn every_place_and_enemy_of_every_battle_has_a_key_of_its_own() {
    for listing in shipped_scenarios().filter(|it| TestGame::new(&it.id).view().map.is_none()) {
        let table = with_positions(&listing.id);
        let mover = table.view().ground.unwrap().counters[0].piece.clone();
        let picks = suggested(&table, &format!("move {mover}"), "to").picks;
        assert!(picks.len() > 11 && picks.iter().all(|pick| pick.key.is_some()), "{}: {picks:?}", listing.id);
        assert!(picks.iter().map(|pick| pick.key).all_unique(), "{}", listing.id);
    }
}

#[test]
fn fire_starts_on_the_nearest_enemy_in_sight_with_its_range_and_cover() {
    let mut table = with_positions("linden-halt");
    // The wood lies between F1 and G2, who is the nearer.
    table.play("at G 20/44\nat F1 57/16\nat G2 57/29\nat G3 71/19\nat H1 4/46\nat H2 8/46").play(FIRST_MOVE);
    starts_from(&table, "fire F1", "target", "G3");
    starts_from(&table, "fire F1 G3", "range", "14");
    starts_from(&table, "fire F1 G3", "cover", "open");
    assert!(suggested(&table, "fire F1", "target").picks.iter().any(|it| it.label.contains("13\", out of sight")));
    starts_from(&table, "charge F1", "defender", "G2");

    table.play("measure F1 G2 range=12.5 sight=yes");
    starts_from(&table, "fire F1", "target", "G2");
    starts_from(&table, "fire F1 G2", "range", "12.5");
}

#[test]
fn those_who_seem_to_have_no_shot_do_not_start_ticked() {
    let mut tin = with_positions("linden-halt");
    tin.play("at A 4/1\nat F 36/1\nat C 20/1\nat L1 68/4\nat F3 70/20\nat G1 70/28").play(FIRST_MOVE);
    starts_from(&tin, "fire", "firers", "F3");

    let mut totw = with_positions("kuban");
    totw.play("reveal K\nat K 60/1\nat K2 66/14\nnext card=K");
    starts_from(&totw, "fire", "firer", "K2,K5");
}

#[test]
fn a_move_starts_from_the_going_on_its_way() {
    let mut tin = with_positions("linden-halt");
    tin.play("at F1 35/4\nat F2 13/2\nat F3 66/0").play(FIRST_MOVE);
    for (unit, going) in [("F1", "road"), ("F2", "village"), ("F3", "open")] {
        starts_from(&tin, &format!("move {unit} to=ahead"), "going", going);
    }

    let mut totw = with_positions("kuban");
    totw.play("at C 18/3\nreveal K\nat K1 30/18\nnext card=white-blinds");
    starts_from(&totw, "move K1 to=ahead", "going", "obstacle");
    // The gully begins eight inches ahead, so only the first point is spent in the open.
    starts_from(&totw, "move C to=ahead", "open", "1");
    starts_from(&totw, "move C to=ahead open=1", "bad", "2");
}

#[test]
fn spotting_starts_on_the_easiest_blind_from_the_best_placed_spotter() {
    let mut table = with_positions("kuban");
    table.play("at B 12/30\nat C 18/13\nnext card=red-blinds");
    let label = table.view().piece(&"C".into()).unwrap().alias.clone().unwrap();
    let line = format!("spot {label}");
    table.play("at G 70/46\nat R 66/46\nat H 62/46\nat RX 58/46\nat RY 54/46\nat RZ 50/46\nat S 46/46");
    starts_from(&table, "spot", "blind", label.as_str());
    starts_from(&table, &line, "range", "18");
    starts_from(&table, &line, "terrain", "low");
    starts_from(&table, &line, "higher", "yes");
}

#[test]
fn the_other_systems_start_from_the_map_too() {
    let mut simon = with_positions("kolo-bridge");
    simon.play("at G1 30/14\nat R3 30/20");
    starts_from(&simon, "fire G1", "target", "R3");
    starts_from(&simon, "fire G1 R3", "range", "6");
    starts_from(&simon, "assault G1", "target", "R3");

    let mut custom = with_positions("alternating-units-demo");
    let counters = custom.view().ground.unwrap().counters;
    let (one, other) = counters.iter().map(|counter| (&counter.side, &counter.piece)).minmax().into_option().unwrap();
    custom.play(&format!("at {} 36/33\nat {} 36/24", one.1, other.1));
    starts_from(&custom, &format!("table shoot {}", one.1), "target", other.1.as_str());
    starts_from(&custom, &format!("table shoot {} target={}", one.1, other.1), "range", "9");

    let mut orchard = with_positions("orchard-crossroads");
    orchard.play("at A1 34/28\nat B1 34/33\nat B2 8/38");
    starts_from(&orchard, "table fire A1 target=B1", "modifiers", "close,wall");
    starts_from(&orchard, "table fire A1 target=B2", "modifiers", "long,hedge");
}

#[test]
fn the_screen_asks_when_an_objective_seems_to_have_changed_hands() {
    let mut driver = on_screen("linden-halt");
    driver.lines("at F1 35/8").lines(FIRST_MOVE).lines("move F1 to=bridge");
    driver.shows("The bridge seems to have passed to").shows("Space hold").keys(" <Enter>");
    assert_eq!(driver.last_line(), "hold bridge arvenne");
}
