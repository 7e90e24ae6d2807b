use crate::screen::Driver;

fn assert_keys(screen: &mut Driver, steps: &[(&str, &str)]) {
    for (keys, line) in steps {
        assert_eq!(screen.keys(keys).last_line(), *line, "{}", screen.text());
    }
}

#[test]
fn a_phase_takes_one_key_a_shot_four_and_a_loss_five() {
    let steps = [
        (" ", "next"),
        (" ", "next"),
        ("r1c2", "table shoot F1 close target=G1 hits=2"),
        ("r21", "table shoot F2 target=G2 hits=1"),
        ("xG32<Enter>", "lose G3 2"),
    ];
    assert_keys(&mut Driver::game("mill-ford"), &steps);
}

#[test]
fn an_order_takes_four_keys_and_a_shot_with_two_rolls_five() {
    let steps = [("a1s<Enter>", "activate A1 shoot"), ("r2131", "table fire A1 target=B1 hits=3,1")];
    assert_keys(Driver::game("orchard-crossroads").lines("next card=green-die"), &steps);
}

/// Each row is a worked file, the lines and then the keys that lead up to a shot, the shot's keys, and its line.
const SHOTS: [(&str, &str, &str, &str, &str); 14] = [
    ("command-dice", "next", "t13566a3<Enter>", "f1211", "table fire R3 target=B1 hits=2 shaken=1 kills=1"),
    ("leader-cards", "next card=R-capt", "a1<Enter>", "f1211", "table fire R1 target=B1 hits=2 shaken=1 kills=1"),
    ("hidden-platoons", "reveal b23,b80\nnext card=R", "", "f1911", "table fire R1 target=B1 total=9 shaken=1 kills=1"),
    ("dice-bag", "next card=red-die", "a1f<Enter>", "f132", "table shoot R1 target=B1 hits=3 kills=2"),
    ("activation-tests", "next", "", "c1843", "table charge R1 target=B1 test=8 hits=4 blows=3"),
    ("order-rolls", "next", "o5 ", "sB1211", "table shoot R1 target=B1 hits=2 sixes=1 saved=1"),
    ("command-points", "next", "t3m<Enter> ", "f143", "table fight R1 target=B1 ours=4 theirs=3"),
    ("one-die-hits", "next", " ", "s15", "table shoot R1 target=B1 score=5"),
    ("alternating-units", "next", "a1<Enter>", "s132", "table shoot R1 target=B1 hits=3 blocks=2"),
    ("nerve-tests", "next", " ", "s142", "table shoot R1 target=B1 hits=4 wounds=2"),
    ("called-cards", "next\nnext\nactivate R1", "", "sB15<Enter>67", "table shoot R1 target=B1 range=5 shot=6 harm=7"),
    ("card-packs", "next", "", "fB1573", "table fight R1 target=B1 card=5 dice=7,3"),
    ("hit-wound-save", "next", "  ", "s112<Enter>531", "table shoot R1 target=B1 range=12 hits=5 wounded=3 saved=1"),
    ("opposed-d20", "next", "t7t5 a1<Enter>", "f1137", "table fight R1 target=B1 ours=13 theirs=7"),
];

#[test]
fn each_mechanism_plays_a_turn_on_screen_and_a_shot_takes_at_most_eight_keys() {
    let mut wrong = Vec::new();
    for (rules, lines, keys, shot, line) in SHOTS {
        let mut screen = Driver::game(&format!("{rules}-demo"));
        let before = screen.lines(lines).keys(keys).pressed;
        if screen.keys(shot).last_line() != line || screen.pressed - before > 8 {
            wrong.push(format!("{rules} gave `{}`:\n{}", screen.last_line(), screen.text()));
            continue;
        }
        if rules == "command-dice" {
            screen.keys(" t66611");
        }
        // Enter takes whatever a dialog suggests, and has its dice rolled.
        let is_played = (0..150).any(|_| {
            let is_asking = ["Esc close", "Esc give up"].iter().any(|hint| screen.text().contains(hint));
            screen.keys(if is_asking { "<Enter>" } else { " " }).truth().turn == 2
        });
        wrong.extend((!is_played).then(|| format!("{rules} is still in turn 1:\n{}", screen.text())));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_home_screen_lists_the_worked_files_under_one_key() {
    let mut screen = Driver::home();
    screen.lacks("Nerve tests").keys("m").keys("nerve<Enter>").shows("begin the game").keys("<Enter>").shows("Turn 0");
    assert_eq!(screen.truth().about.title, "Nerve tests");
}
