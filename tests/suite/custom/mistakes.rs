use crate::support::Program;

const RULES: &str = r#"(
    title: "Sound rules",
    sequence: Deck(
        cards: [
            (id: "unit", for: Unit),
            (id: "halt", copies: 2, nth: 2, counted: EachTurn),
        ],
        stop: "halt",
        closing: ["melee", "rally"],
    ),
    tracks: [
        (id: "pins", max: 6, thresholds: [(at: "3+", mark: "down")]),
        (id: "will", for: Side, start: 5),
    ],
    markers: [(id: "down", ends: Phase("rally"))],
    orders: ["down"],
    tables: [
        (
            id: "test", dice: "2d6", phase: "melee",
            modifiers: [(id: "pinned", add: -1, per: "pins")],
            rows: [
                (roll: "2-4", text: "Runs", then: ["will -1"]),
                (roll: "5-8", text: "Halts", then: ["mark down"]),
                (roll: "9-12", text: "Stands"),
            ],
        ),
    ],
    reminders: [(at: Card("unit"), when: "down", then: ["roll test"])],
    types: [(id: "foot", tracks: {"pins": 1})],
    formations: [(name: "company", units: ["foot"])],
)"#;

/// Each row is what is right, what is written instead, the line at fault and what is said of it.
fn assert_refused(mistakes: &[(&str, &str, usize, &str)]) {
    let program = Program::new();
    for (right, wrong, line, cause) in mistakes {
        assert!(RULES.contains(right), "{right}");
        program.write("mine.ron", RULES.replacen(right, wrong, 1));
        let said = program.refused(&["check", "mine.ron"], "");
        let is_told = |fault: &str| {
            [':', ','].iter().any(|end| fault.contains(&format!("mine.ron, line {line}{end}"))) && fault.contains(cause)
        };
        assert!(said.lines().any(is_told), "{wrong}: {said}");
    }
}

#[test]
fn the_sound_file_passes() {
    let program = Program::new();
    program.write("mine.ron", RULES);
    program.game("mine.ron", "game.ron", "add unit a side=red type=foot strength=3");
    assert_eq!(program.json("game.ron")["pieces"]["a"]["pins"], 1);
}

#[test]
fn a_misspelt_field_or_name_gets_the_nearest() {
    assert_refused(&[
        ("title:", "titel:", 2, "no field `titel`; did you mean `title`?"),
        ("Deck(", "Dek(", 3, "did you mean `Deck`?"),
        ("for: Unit", "for: Units", 5, "did you mean `Unit`?"),
        ("closing:", "closng:", 9, "did you mean `closing`?"),
        ("mark: \"down\"", "mark: \"dwon\"", 12, "no marker `dwon`; did you mean `down`?"),
        ("Phase(\"rally\")", "Phase(\"raly\")", 15, "no phase `raly`; did you mean `rally`?"),
        ("ends: Phase", "reaction: \"tset\", ends: Phase", 15, "no table `tset`; did you mean `test`?"),
        ("[\"down\"]", "[\"dawn\"]", 16, "did you mean `down`?"),
        ("phase: \"melee\"", "phase: \"mele\"", 19, "did you mean `melee`?"),
        ("per: \"pins\"", "per: \"pin\"", 20, "did you mean `pins`?"),
        ("will -1", "wil -1", 22, "no track `wil`; did you mean `will`?"),
        ("will -1", "will 1", 22, "`will 1` is not an effect"),
        ("Card(\"unit\")", "Card(\"unti\")", 28, "did you mean `unit`?"),
        ("roll test", "roll tset", 28, "did you mean `test`?"),
        ("{\"pins\": 1}", "{\"pns\": 1}", 29, "did you mean `pins`?"),
        ("[\"foot\"]", "[\"fot\"]", 30, "did you mean `foot`?"),
        ("\"2d6\"", "\"2x6\"", 19, "`2x6` is not dice"),
    ]);
}

#[test]
fn a_duplicate_or_unusable_id_is_refused() {
    assert_refused(&[
        ("id: \"halt\"", "id: \"UNIT\"", 6, "two cards are called `UNIT`"),
        ("id: \"will\"", "id: \"pins\"", 13, "two tracks are called `pins`"),
        ("id: \"will\"", "id: \"down\"", 15, "`down` is both a marker and a track"),
        ("id: \"will\"", "id: \"name\"", 13, "`name` has a meaning of its own"),
        ("id: \"will\"", "id: \"force morale\"", 13, "try `force-morale`"),
        ("\"melee\", ", "\"end\", ", 9, "a phase `end` of its own"),
    ]);
}

#[test]
fn a_table_with_a_gap_or_an_overlap_is_refused() {
    assert_refused(&[
        ("\"5-8\"", "\"7-8\"", 23, "`test` has a gap: no row takes 5-6"),
        ("\"2-4\"", "\"3-4\"", 22, "no row takes 2;"),
        ("\"9-12\"", "\"9-10\"", 24, "no row takes 11-12"),
        ("\"5-8\"", "\"4-8\"", 23, "`test` has an overlap: 4 is in both \"2-4\" and \"4-8\""),
        ("\"5-8\"", "\"5+\"", 24, "9-12 is in both"),
        ("\"5-8\"", "\"8-5\"", 23, "runs backwards: write \"5-8\""),
        ("\"9-12\"", "\">1000000\"", 24, "`>1000000` is not a score"),
        ("\"5-8\"", "\"five\"", 23, "`five` is not a score"),
        ("dice: \"2d6\",", "dice: \"2d6\", against: \"d6\",", 22, "no row takes -4 to 1"),
    ]);
}

#[test]
fn a_sequence_that_never_ends_is_refused() {
    assert_refused(&[
        ("\"rally\"],", "\"rally\", \"melee\"],", 9, "would never end: `melee` comes round twice"),
        ("stop: \"halt\"", "stop: \"hlat\"", 8, "never end the turn: there is no card `hlat`; did you mean `halt`?"),
        ("nth: 2", "nth: 3", 6, "`halt` can never appear 3 times in a turn"),
        ("copies: 2,", "copies: 2, for: Side, hand: true,", 8, "never end the turn: `halt` goes to a hand"),
        ("dice: \"2d6\",", "dice: \"2d6\", hits: \"4+\", hits_go_to: \"test\",", 19, "go round for ever"),
    ]);
}

#[test]
fn what_could_never_work_is_refused() {
    assert_refused(&[
        ("copies: 2", "copies: 0", 6, "1 to 100 copies"),
        ("copies: 2", "picks: 1, copies: 2", 6, "an event has no player"),
        ("copies: 2", "then: [\"win\"], copies: 2", 6, "would fall on both sides"),
        ("for: Unit", "for: Unit, one_per: Unit", 5, "needs `for: Side`"),
        ("\"3+\"", "\"7+\"", 12, "`pins` never gets to 7+"),
        (", mark: \"down\"", "", 12, "does nothing"),
        ("start: 5", "start: 5, max: 4", 13, "try `start: 4`"),
        ("max: 6", "max: 6, arrivals: true", 12, "needs `for: Side`"),
        ("add: -1, ", "", 20, "changes nothing"),
        ("roll test", "target pins +1", 28, "only a table has a `target`"),
        ("roll test", "pins +score", 28, "only a table has a `score`"),
        ("\"pins\": 1", "\"pins\": 9", 29, "cannot start at 9"),
    ]);
}

#[test]
fn every_fault_is_listed_at_once() {
    let program = Program::new();
    program.write("mine.ron", RULES.replace("\"5-8\"", "\"6-8\"").replace("will -1", "wil -1"));
    let said = program.refused(&["check", "mine.ron"], "");
    assert!(said.contains("line 22") && said.contains("line 23"), "{said}");
}

#[test]
fn mistakes_in_what_a_table_is_for() {
    let table = "phase: \"melee\",";
    assert_refused(&[
        (table, "shoots: 0,", 19, "`shoots` is a range in inches, and at least 1"),
        (table, "shoots: \"pinz\",", 19, "pinz"),
        (table, "shoots: \"target.pins\",", 19, "cannot ask about the target"),
        (table, "shoots: 12,", 19, "a table that `shoots` must do something to its `target`"),
        (table, "shoots: 12, fights: true,", 19, "`shoots` or `fights`, not both"),
        (table, "fights: true, friendly: true,", 19, "cannot be `friendly`"),
        (table, "fights: true, for: Side,", 19, "a table that `fights` is `for: Unit`"),
        (table, "moves: \"pace\", hidden: true,", 19, "cannot be `hidden`"),
        (table, "moves: \"paec\",", 19, "paec"),
        (table, "useful: \"target.pins\",", 19, "only in a table that is `friendly`"),
        ("id: \"down\", ends", "id: \"down\", allows: Shoot, ends", 15, "Shooting"),
    ]);
}
