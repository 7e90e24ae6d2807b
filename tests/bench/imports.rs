//! The time from a file's bytes to a checked scenario.

use galloper::harness::store::Home;
use galloper::harness::store::roster::{Answers, Importer, Roster, empty_scenario};

use crate::timing;

const MEGABYTE: usize = 1_000_000;

/// Rules that take every stat, weapon and keyword of the lists below.
const RULES: &str = r#"(
    sequence: Together(phases: ["play"]),
    tracks: [(id: "wounds"), (id: "quality"), (id: "defense")],
    tags: ["strider"],
    lists: (tracks: {"wounds": ["W"]}, numbers: {"range": [], "attacks": ["A"]}),
)"#;

pub fn sheets_and_lists(home: &Home) {
    let rows = (0..5000).map(|row| {
        format!("{},Battalion {},Company {row},infantry,8,drilled\n", ["Whites", "Reds"][row / 2500], row / 10)
    });
    let csv: String = ["side,command,unit,type,strength,training\n".to_owned()].into_iter().chain(rows).collect();
    println!("Importing 5,000 rows: {:.0} ms", time(home, "totw", &csv));
    let rules = home.config.join("listed.ron");
    std::fs::write(&rules, RULES).unwrap();
    let around = [
        ("<roster name='Host'><forces><force name='Van'><selections>", "\n", "</selections></force></forces></roster>"),
        (r#"{"roster":{"name":"Host","forces":[{"name":"Van","selections":["#, ",", "]}]}}"),
        (r#"{"name":"Host","units":["#, ",", "]}"),
        ("++ Host ++\n", "\n", ""),
    ];
    let builders = [
        ("BattleScribe", xml as fn(usize) -> String),
        ("New Recruit", json),
        ("Army Forge as JSON", forge),
        ("Army Forge as text", text),
    ];
    for ((builder, unit), (start, between, end)) in builders.into_iter().zip(around) {
        let units = Vec::from_iter((0..=MEGABYTE / unit(1000).len()).map(unit));
        let time = time(home, rules.to_str().unwrap(), &[start, &units.join(between), end].concat());
        println!("Importing 1 MB from {builder} ({} units): {time:.0} ms", units.len());
    }
}

fn time(home: &Home, system: &str, file: &str) -> f64 {
    timing::median(5, || {
        let rosters = &[Roster::read("big", file.as_bytes()).unwrap()];
        let importer = Importer { home, rosters, answers: &Answers::default() };
        importer.attempt(&empty_scenario(home, system).unwrap(), 0).unwrap().finish().unwrap()
    })
}

fn xml(number: usize) -> String {
    let profile = |name, kind, stat, value| {
        format!(
            "<profiles><profile name='{name}' typeName='{kind}'><characteristics>\
             <characteristic name='{stat}'>{value}</characteristic></characteristics></profile></profiles>"
        )
    };
    format!(
        "<selection name='Reed Squad {number}' type='unit' number='1'>{}<categories><category name='Strider'/></categories>\
         <costs><cost name='pts' value='45.0'/></costs><selections><selection name='Reedman' type='model' number='10'>\
         <selections><selection name='Sling' type='upgrade' number='10'>{}</selection></selections></selection>\
         </selections></selection>",
        profile("Reedman", "Unit", "W", 1),
        profile("Sling", "Weapon", "Range", number % 40)
    )
}

fn json(number: usize) -> String {
    let profile = |name, kind, stat, value: usize| serde_json::json!([{ "name": name, "typeName": kind, "characteristics": [{ "name": stat, "$text": value }] }]);
    let sling = serde_json::json!({
        "name": "Sling", "type": "upgrade", "number": 10, "profiles": profile("Sling", "Weapon", "Range", number % 40),
    });
    let unit = serde_json::json!({
        "name": format!("Reed Squad {number}"), "type": "unit", "number": 1,
        "profiles": profile("Reedman", "Unit", "W", 1), "categories": [{ "name": "Strider" }],
        "costs": [{ "name": "pts", "value": 45 }],
        "selections": [{ "name": "Reedman", "type": "model", "number": 10, "selections": [sling] }],
    });
    unit.to_string()
}

fn forge(number: usize) -> String {
    let unit = serde_json::json!({
        "id": "reedmen", "selectionId": number, "name": "Reedmen", "size": 10, "cost": 100, "quality": 5, "defense": 5,
        "combined": false, "joinToUnit": null, "rules": [{ "name": "Strider" }], "selectedUpgrades": [],
        "loadout": [{ "name": "Sling", "count": 10, "range": number % 40, "attacks": 1, "specialRules": [] }],
    });
    unit.to_string()
}

fn text(number: usize) -> String {
    format!(
        "Reedmen of the Marsh {number} [10] Q5+ D5+ | 100pts | Strider, Fearless, Scout\n\
         10x Slings ({}\", A1), 10x Knives (A1), Horn (A2, AP(1))\n",
        number % 40
    )
}
