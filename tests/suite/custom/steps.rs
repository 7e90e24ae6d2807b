//! What `check` says of formulas and steps, and the short loop of writing a file.

use crate::support::Program;

const RULES: &str = r#"(
    sequence: Alternate(phases: ["move"]),
    tracks: [(id: "shock"), (id: "hit-points")],
    markers: [(id: "pinned")],
    weapons: [(id: "rifle", numbers: {"shots": 1})],
    types: [(id: "foot", strength: 4, weapons: ["rifle"]), (id: "guns", strength: 2, tracks: {"shock": 1})],
    tables: [(id: "fire", steps: [
        "let hits = roll (strength * weapon.shots)d6 count 4+",
        "if hits: target strength -hits",
        "STEP",
    ])],
)"#;

fn program_with(step: &str) -> Program {
    let program = Program::new();
    program.write("mine.ron", RULES.replace("STEP", step));
    program
}

/// Each row is a step, the character of it that is at fault, and what is said.
fn assert_refused(mistakes: &[(&str, usize, &str)]) {
    for (step, character, cause) in mistakes {
        let said = program_with(step).refused(&["check", "mine.ron"], "");
        let place = format!("mine.ron, line 10, column {}: ", character + 10);
        assert!(said.lines().any(|fault| fault.contains(&place) && fault.contains(cause)), "{step}: {said}");
    }
}

#[test]
fn every_unknown_name_is_placed_and_gets_the_nearest() {
    assert_refused(&[
        ("shock +hist", 7, "no name `hist`; did you mean `hits`?"),
        ("let a = shok + hit-pionts", 8, "did you mean `shock`?"),
        ("let a = shok + hit-pionts", 15, "did you mean `hit-points`?"),
        ("let a = target.shok", 15, "did you mean `shock`?"),
        ("let a = weapon.shot", 8, "did you mean `weapon.shots`?"),
        ("if hits: target mark pined", 21, "did you mean `pinned`?"),
        ("say It takes {hist}.", 14, "did you mean `hits`?"),
        ("let a = mni(1, 2)", 8, "no function `mni`"),
        ("tagret destroy", 0, "did you mean `target`?"),
        ("hits +1", 0, "write `let hits = ...`"),
    ]);
}

#[test]
fn a_wrong_word_before_a_dot_leads_to_the_leader() {
    assert_refused(&[("let a = general.shock", 8, "write `leader.shock` for the leader of its command")]);
}

const RANKS: &str = include_str!("rules/ranks.ron");

#[test]
fn a_table_that_is_run_must_suit_the_step() {
    let program = Program::new();
    for (wrong, cause) in [
        ("run strik", "did you mean `strike`?"),
        ("run fight", "`fight` runs a table itself"),
        ("run strike bonsu = 1", "`strike` has no ask `bonsu`"),
        ("run strike 1", "give its asks as `NAME = FORMULA`"),
        ("let one = run panic", "`panic` gives no number back"),
    ] {
        program.write("mine.ron", RANKS.replace("let theirs = target", &format!("{wrong}; let theirs = target")));
        let said = program.refused(&["check", "mine.ron"], "");
        assert!(said.contains(cause), "{wrong}: {said}");
    }
}

#[test]
fn odds_start_with_the_result_or_else_say_why_there_is_none() {
    let program = Program::new();
    program.write("mine.ron", RANKS);
    let said = program.ok(&["odds", "mine.ron", "table fight foot target=foot"], "");
    assert_eq!(said.lines().nth(1), Some("result"), "{said}");
    let said = program.refused(&["odds", "mine.ron", "set foot beaten=3; table break foot"], "");
    assert!(said.contains("it is past testing"), "{said}");
}

#[test]
fn a_hidden_track_is_not_logged() {
    let program = Program::new();
    let rules = RULES.replace("STEP", "shock +1; hit-points +1");
    program.write("mine.ron", rules.replace(r#"(id: "shock")"#, r#"(id: "shock", hidden: true)"#));
    program.game("mine.ron", "game.ron", "add unit a side=red type=foot\nadd unit x side=blue type=foot\nnext");
    let said = program.ok(&["run", "game.ron"], "table fire a target=x hits=0");
    assert!(said.contains("a: hit-points 1") && !said.contains("shock"), "{said}");
}

#[test]
fn an_unbalanced_bracket_is_pointed_at() {
    assert_refused(&[
        ("let a = (1 + (2 * 3)", 8, "this `(` is never closed"),
        ("let a = 1 + 2)", 13, "this `)` closes no bracket"),
        ("if (hits: destroy", 3, "this `(` is never closed"),
        ("say It takes {hits", 13, "this `{` is never closed"),
    ]);
}

#[test]
fn a_step_that_can_never_run_is_a_fault() {
    assert_refused(&[
        ("if 1 > 2: destroy", 3, "`1 > 2` is never true"),
        ("else: if hits: destroy", 9, "an `if` before it has taken `hits`"),
        ("shock +1; else: destroy", 10, "it must come straight after an `if`"),
        ("if 1: destroy; else: shock +1", 15, "`1` is always true"),
        ("repeat 0: destroy", 7, "it repeats 0 times"),
        ("stop; destroy", 6, "it comes after `stop`"),
    ]);
}

#[test]
fn what_cannot_be_written_is_said_plainly() {
    assert_refused(&[
        ("let a = hits * 1.5", 16, "numbers are whole"),
        ("let a = 1 < hits < 3", 17, "compare two things at a time"),
        ("let a = round(hits / 2)", 8, "`up(a, b)` rounds up"),
        ("let a = 4 / (2 - 2)", 8, "divides by 0"),
        ("let a = roll hits d6", 13, "`(FORMULA)d6`"),
        ("let a = roll d6 count 7+", 22, "no face of a d6"),
        ("let a, b = roll d6 count 4+", 4, "give a band for each name"),
        ("let a = roll d6 count hits+1", 26, "put a sum in brackets"),
        ("if hits destroy", 8, "a colon is missing"),
        ("while hits: destroy", 0, "the only loop is `repeat"),
        ("keep die", 0, "a card that has `one_per`"),
        ("roll 2d6", 0, "dice need a name"),
    ]);
}

#[test]
fn a_formula_past_a_limit_is_refused_by_name() {
    let nested = |depth: usize| format!("let a = {}1{}", "(".repeat(depth), ")".repeat(depth));
    let long = |terms: usize| format!("let a = 1{}", "+1".repeat(terms));
    for within in [nested(32), long(995)] {
        program_with(&within).ok(&["check", "mine.ron"], "");
    }
    for (step, limit) in [
        (nested(33), "at most 32 deep"),
        (format!("let a = {}1", "-".repeat(1900)), "at most 32 deep"),
        (format!("{}destroy", "if hits: ".repeat(200)), "at most 32 deep"),
        (long(996), "at most 2000 characters"),
        (long(500_000), "at most 2000 characters"),
    ] {
        assert!(program_with(&step).refused(&["check", "mine.ron"], "").contains(limit), "{limit}");
    }
}

#[test]
fn a_name_that_hides_a_track_earns_a_warning() {
    let said = program_with("let shock = 1").ok(&["check", "mine.ron"], "");
    assert!(said.contains("mine.ron, line 10: `let shock` hides the track"), "{said}");
}

#[test]
fn the_odds_of_a_table_are_given_for_two_types() {
    let program = program_with("shock +1");
    let chance = |line: &str, lost: &str| {
        let odds: serde_json::Value =
            serde_json::from_str(&program.ok(&["odds", "mine.ron", line, "--json"], "")).unwrap();
        odds["outcomes"]["lost"][lost].as_f64().unwrap()
    };
    assert_eq!(chance("table fire foot target=foot", "4"), 1.0 / 16.0);
    assert_eq!(chance("table fire foot target=guns", "2"), 11.0 / 16.0);
    assert_eq!(chance("set foot strength=1; table fire foot target=guns", "1"), 0.5);
    assert!(program.refused(&["odds", "mine.ron", "table fire fot target=guns"], "").contains("did you mean `foot`?"));
}

#[test]
fn an_edited_file_is_taken_into_a_game_and_can_be_undone() {
    let program = program_with("shock +1");
    let forces =
        "add unit a side=red type=foot\nadd unit g side=blue type=guns\nadd unit h side=blue type=guns shock=5";
    program.game("mine.ron", "game.ron", &format!("{forces}\nnext"));
    assert!(program.refused(&["run", "game.ron"], "reload mine.ron").contains("that the game has already"));
    program.write("mine.ron", RULES.replace("STEP", "shok +1"));
    assert!(program.refused(&["run", "game.ron"], "reload mine.ron").contains("line 10, column 10"));

    let edited =
        RULES.replace("STEP", "smoke +2").replace("hit-points", "smoke").replace("\"shock\": 1", "\"shock\": 2");
    program.write("mine.ron", edited);
    assert!(program.ok(&["run", "game.ron"], "reload mine.ron").contains("g: shock is now 2, not 1."));
    program.ok(&["run", "game.ron"], "table fire a target=g hits=0");
    let pieces = &program.json("game.ron")["pieces"];
    assert_eq!([&pieces["a"]["smoke"], &pieces["g"]["shock"], &pieces["h"]["shock"]], [2, 2, 5]);

    program.ok(&["run", "game.ron"], "undo 2\ntable fire a target=g hits=0");
    let pieces = &program.json("game.ron")["pieces"];
    assert_eq!([&pieces["a"]["shock"], &pieces["a"]["hit-points"], &pieces["g"]["shock"]], [1, 0, 1]);
}

#[test]
fn names_that_formulas_now_use_keep_their_old_meanings() {
    let program = Program::new();
    let rules = r#"(
        sequence: Alternate(phases: ["move"]),
        tracks: [(id: "if", start: 2), (id: "turn", start: 3), (id: "command"), (id: "a+b", start: 4), (id: "hits", start: 9)],
        markers: [(id: "target"), (id: "not")],
        types: [(id: "88", strength: 5)],
        tables: [(
            id: "old", dice: "d6",
            modifiers: [(id: "gun", add: 1, when: "88"), (id: "m", add: 10, when: "target"), (id: "n", add: 20, when: "not")],
            rows: [(roll: "any", text: "Done", then: ["if +turn", "command +a+b", "turn + hits", "hits -d6+1"])],
        )],
    )"#;
    program.write("mine.ron", rules);
    program.game("mine.ron", "game.ron", "add unit a side=red type=88\nmark a target\ntable old a dice=1,2");
    let unit = &program.json("game.ron")["pieces"]["a"];
    assert_eq!([&unit["if"], &unit["command"], &unit["turn"], &unit["hits"]], [5, 4, 15, 6]);
}
