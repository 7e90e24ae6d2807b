//! How a rules file takes the profiles, weapons and keywords of a list.

use serde_json::json;

use super::{FORGE_TEXT, ROS};
use crate::support::Program;

fn rules(lists: &str) -> Program {
    let program = Program::new();
    let file = r#"(
        sequence: Together(phases: ["play"]),
        tracks: [(id: "quality"), (id: "armour", max: 6)],
        tags: ["hero"],
        weapons: [(id: "staff", numbers: {"attacks": 9}, tags: ["silent"]), (id: "horn")],
        types: [(id: "skirmishers", strength: 4, tags: ["light"])],
        lists: (LISTS),
    )"#;
    program.write("marsh.ron", file.replace("LISTS", lists));
    program
}

/// What the import printed, and the pieces of a game of it.
fn imported(lists: &str, list: &str) -> (String, serde_json::Value) {
    let program = rules(lists);
    program.write("list", list);
    let printed = program.ok(&["import", "list", "--system", "marsh.ron", "--out", "listed.ron"], "");
    program.game("listed.ron", "game.ron", "");
    (printed + &String::from_utf8(program.read("listed.ron")).unwrap(), program.json("game.ron")["pieces"].take())
}

#[test]
fn names_that_match_need_no_mapping_and_the_rest_stays_as_text() {
    let (scenario, pieces) = imported("", FORGE_TEXT);
    let warden = &pieces["M1"];
    assert_eq!(
        [&warden["quality"], &warden["tags"], &warden["weapons"]],
        [&json!(4), &json!(["hero"]), &json!(["staff.2"])]
    );
    assert_eq!(warden["note"], "45 points. Defense 4+. Staff (AP(1)). Tough(3)");
    assert!(scenario.contains(r#"(id:"staff.2",name:"Staff",numbers:{"attacks":2}"#), "{scenario}");
    assert_eq!(scenario.matches(r#"name:"Slings""#).count(), 1);
}

#[test]
fn a_mapping_gives_tracks_strength_numbers_tags_and_types() {
    let lists = r#"tracks: {"armour": ["Sv", "Defense"], "strength": ["Tough"]}, per_figure: ["strength"],
        numbers: {"piercing": ["-AP"], "reach": ["Range"]}, tags: {"silent": ["Quiet"]}, types: {"skirmishers": ["Strider"]}"#;
    let (scenario, pieces) =
        imported(lists, &FORGE_TEXT.replace("Warden [1]", "Warden [2]").replace("A1)", "A1, Quiet), Horn ()"));
    let (warden, reedmen) = (&pieces["M1"], &pieces["M2"]);
    assert_eq!([&warden["strength"], &warden["armour"], &reedmen["strength"]], [6, 4, 10]);
    assert_eq!([&warden["weapons"], &reedmen["weapons"]], [&json!(["staff.2*1"]), &json!(["slings", "horn*1"])]);
    assert_eq!([&reedmen["type"], &reedmen["tags"]], [&json!("skirmishers"), &json!(["light"])]);
    assert!(scenario.contains(r#"numbers:{"attacks":2,"piercing":-1}"#), "{scenario}");
    assert!(scenario.contains(r#"numbers:{"attacks":1,"reach":18},tags:["silent"]"#), "{scenario}");
}

#[test]
fn a_value_that_does_not_fit_is_a_warning_and_stays_on_the_card() {
    let (printed, pieces) = imported(r#"tracks: {"armour": ["W"]}"#, &ROS.replace(">4<", ">D6<"));
    assert!(printed.contains("warning: the rules file cannot take") && printed.contains("`Warden: W D6`"), "{printed}");
    assert_eq!([&pieces["P1"]["armour"], &pieces["P2"]["armour"]], [0, 1]);
    assert_eq!(pieces["P1"]["note"], "50 points. Listed as Warden. W D6");
}

#[test]
fn check_finds_a_misspelt_mapping() {
    let refusal = rules(r#"tracks: {"armor": ["Sv"]}"#).refused(&["check", "marsh.ron"], "");
    assert!(refusal.contains("marsh.ron, line 7") && refusal.contains("did you mean `armour`"), "{refusal}");
}
