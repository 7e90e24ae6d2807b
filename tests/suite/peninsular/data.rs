//! Players' own figures: they take effect, or are refused with their cause.

use crate::support::Program;

fn scenario(program: &Program, body: &str) {
    program.write("own.ron", format!("(system: \"peninsular\", {body})"));
}

#[test]
fn unplayable_figures_are_refused_with_their_cause() {
    let program = Program::new();
    let faults = [
        (r#""rules.attrition.divisor": 0"#, "`divisor` must come to between 1"),
        (r#""rules.order.largest_unit": 4"#, "`largest_unit` must come to between 5"),
        (r#""armies.armies.0.cavalry_divisor": 0"#, "`cavalry_divisor`"),
        (r#""armies.armies.0.forces.0.area": "lisbonn""#, "did you mean `lisbon`"),
        (r#""armies.armies.0.forces.0.area": "madrid""#, "same area as an enemy"),
        (r#""armies.armies.1.players": ["britain", "france-1"]"#, "must be on one side"),
        (r#""armies.armies.1.id": "soult""#, "`soult` is used twice"),
        (r#""map.links": []"#, "no way leads from Corunna"),
        (r#""map.links.1.between": ("santiago", "corunna")"#, "linked twice"),
        (r#""map.areas.0.holder": None"#, "Corunna needs a `holder`"),
        (r#""map.areas.0.latitude": 95.0"#, "off the globe"),
        (r#""troops.commanders": []"#, "`commanders`"),
    ];
    for (change, cause) in faults {
        scenario(&program, &format!("tables: {{{change}}}"));
        let said = program.refused(&["check", "own.ron"], "");
        assert!(said.contains(cause), "{change}: {said}");
    }
}

#[test]
fn a_scenario_can_change_figures_and_set_a_last_turn() {
    let program = Program::new();
    let body = r#"settings: {"skip-set-up": "yes"}, victory: (turns: 1), tables: {"rules.movement.dice": 6}"#;
    scenario(&program, body);
    program.game("own.ron", "game.ron", "set spain vp=30\nnext card=soult");
    assert_eq!(program.json("game.ron")["pieces"]["soult"]["dice"], 6);
    program.ok(&["run", "game.ron", "-"], "next card=end-of-turn");
    assert_eq!(program.json("game.ron")["over"]["winner"], "spain");
}

#[test]
fn played_events_make_a_new_deck_when_the_old_one_runs_out() {
    let program = Program::new();
    scenario(&program, r#"tables: {"decks.events": {ForcedMarch: 1}}"#);
    program.game("own.ron", "game.ron", "next card=britain-event");
    let run = |lines| program.ok(&["run", "game.ron", "-"], lines);
    assert!(run("next card=spain-event").contains("Every event card is in a hand"));
    assert!(run("next card=wellington\nplay forced-march wellington\nnext card=spain-event").contains("a new deck"));
    assert_eq!(program.json("game.ron")["pieces"]["spain"]["hand"][0], "forced-march");
}
