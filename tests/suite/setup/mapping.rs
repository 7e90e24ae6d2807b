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
    assert!(
        printed.contains("warning: the rules file could not take") && printed.contains("`Warden: W D6`"),
        "{printed}"
    );
    assert_eq!([&pieces["P1"]["armour"], &pieces["P2"]["armour"]], [0, 1]);
    assert_eq!(pieces["P1"]["note"], "50 points. Listed as Warden. W D6");
}

fn profile(kind: &str, name: &str, stats: &str) -> String {
    let stats = stats.split(',').filter_map(|stat| stat.split_once('='));
    let stats = stats.map(|(name, value)| format!("<characteristic name='{name}'>{value}</characteristic>"));
    format!(
        "<profile name='{name}' typeName='{kind}'><characteristics>{}</characteristics></profile>",
        String::from_iter(stats)
    )
}

/// A game in which five models with these profiles face the Marsh Folk, and its scenario.
fn shipped(rules: &str, profiles: &[String]) -> (Program, String) {
    let (program, profiles) = (Program::new(), profiles.concat());
    let unit = format!("<selection name='Otters' type='model' number='5'><profiles>{profiles}</profiles></selection>");
    program.write(
        "a.ros",
        format!("<roster><forces><force name='Van'><selections>{unit}</selections></force></forces></roster>"),
    );
    program.write("b.txt", FORGE_TEXT);
    let printed = program.ok(&["import", "a.ros", "b.txt", "--system", rules, "--out", "both.ron"], "");
    program.game("both.ron", "game.ron", "");
    let scenario = String::from_utf8(program.read("both.ron")).unwrap();
    (program, printed + &scenario)
}

#[test]
fn hit_wound_save_takes_skills_from_weapons_and_diced_damage() {
    let (program, scenario) = shipped(
        "hit-wound-save",
        &[
            profile("Unit", "Otter", "T=4,SV=3+,W=2,LD=6+"),
            profile("Ranged Weapons", "Dart", "Range=12\",A=2,BS=3+,S=5,AP=-1,D=D3+1"),
            profile("Melee Weapons", "Paw", "Range=Melee,A=3,WS=2+,S=4,AP=0,D=1"),
        ],
    );
    let otters = &program.json("game.ron")["pieces"]["V1"];
    let tracks = ["strength", "wounds", "toughness", "save", "aim", "skill", "nerve"].map(|name| &otters[name]);
    assert_eq!((tracks.map(|it| it.as_i64().unwrap()), &otters["note"]), ([10, 2, 4, 3, 3, 2, 6], &json!("5 figures")));
    assert!(scenario.contains(r#"{"attacks":2,"damage":"d3+1","piercing":1,"power":5,"range":12}"#), "{scenario}");
    assert!(scenario.contains(r#"{"attacks":3,"damage":1,"piercing":0,"power":4},tags:["melee"]"#), "{scenario}");
    assert!(scenario.contains("`Staff: no power`"), "{scenario}");
    assert!(program.ok(&["check", "a.ros"], "").contains("for `hit-wound-save`"));
}

#[test]
fn figures_that_differ_in_their_wounds_are_a_warning() {
    let (_, printed) = shipped("hit-wound-save", &[profile("Unit", "Otter", "W=2"), profile("Unit", "Elder", "W=5")]);
    assert!(printed.contains("`Otters: some have W 5`"), "{printed}");
}

#[test]
fn a_weapon_goes_by_its_bearers_stats_where_it_says_so() {
    let weapons = [("Paw", "S=User"), ("Club", "S=+1"), ("Rock", "S=x2"), ("Dart", "S=2,Type=Heavy D6")];
    let weapons = weapons.map(|(name, stats)| profile("Weapon", name, &format!("D=1,{stats}")));
    let (_, scenario) = shipped("hit-wound-save", &[&[profile("Unit", "Otter", "S=3,A=2")], &weapons[..]].concat());
    for (name, attacks, power) in [("Paw", "2", 3), ("Club", "2", 4), ("Rock", "2", 6), ("Dart", "\"d6\"", 2)] {
        let weapon = format!(r#""{name}",numbers:{{"attacks":{attacks},"damage":1,"power":{power}}}"#);
        assert!(scenario.contains(&weapon), "{weapon} in {scenario}");
    }
}

#[test]
fn alternating_units_shoots_with_an_army_forge_list() {
    let (program, _) = shipped("alternating-units", &[profile("Unit", "Otter", "Quality=3+,Defense=5+")]);
    let warden = &program.json("game.ron")["pieces"]["M1"];
    assert_eq!([&warden["strength"], &warden["tough"], &warden["defence"]], [3, 3, 4]);
    // Ten slings hit on 5, and two of the three hits are not blocked on 5.
    program.ok(&["run", "game.ron"], "table shoot M2 target=V1 range=18 dice=5,6,5,1,1,1,1,1,1,4,4,1,5");
    assert_eq!(program.json("game.ron")["pieces"]["V1"]["strength"], 3);
    assert!(program.ok(&["check", "b.txt"], "").contains("for `alternating-units`"));
}

#[test]
fn a_stat_may_have_two_parts_or_a_sign() {
    let otters =
        |rules, stats| shipped(rules, &[profile("Unit", "Otter", stats)]).0.json("game.ron")["pieces"]["V1"].take();
    let host = otters("nerve-tests", "Me=3+,Att=20,Ne=14/16");
    assert_eq!([&host["melee"], &host["attacks"], &host["waver"], &host["rout"]], [3, 20, 14, 16]);
    let band = otters("opposed-d20", "Fight=-1,Shoot=+2,Health=12");
    assert_eq!([&band["fight"], &band["shoot"], &band["strength"]], [-1, 2, 12]);
}

#[test]
fn check_finds_a_misspelt_mapping() {
    let refusal = rules(r#"tracks: {"armor": ["Sv"]}"#).refused(&["check", "marsh.ron"], "");
    assert!(refusal.contains("marsh.ron, line 7") && refusal.contains("did you mean `armour`"), "{refusal}");
}
