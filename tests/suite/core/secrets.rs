//! Two games that differ only in secrets look the same in public, until something is revealed.

use galloper::harness::engine::{Author, Effort, Line, Move, Viewer};
use galloper::harness::output::text;
use galloper::harness::store::Options;
use itertools::Itertools;

use crate::support::{RandomPlayer, TestGame, shipped_scenarios};

const STEPS: usize = 120;

/// These would uncover a blind, or undo the very lines in which the games differ.
const TELLING_VERBS: [&str; 4] = ["reveal", "spot", "undo", "redo"];

fn public_output(table: &TestGame) -> String {
    let (game, viewer) = (&table.game, &Viewer::Table);
    let log: String = game.log(viewer).take(3).map(|step| text::logged(&step)).collect();
    let offers = game.verbs(viewer).into_iter().map(|(spec, offer)| format!("{} {offer:?}", spec.name)).join("\n");
    format!("{:#}\n{}\n{log}\n{offers}", table.json(viewer), text::view(&game.view(viewer)))
}

fn blinds(table: &TestGame) -> usize {
    table.game.view(&Viewer::Table).pieces.iter().filter(|piece| piece.kind == "blind" && piece.in_play).count()
}

/// Gives both games the same public lines, and returns how many were accepted.
fn compare(one: &mut TestGame, other: &mut TestGame, seed: u64) -> usize {
    compare_for(STEPS, one, other, seed)
}

fn compare_for(steps: usize, one: &mut TestGame, other: &mut TestGame, seed: u64) -> usize {
    let (viewer, hidden) = (&Viewer::Table, blinds(one));
    let (mut player, mut his_twin) = (RandomPlayer::new(seed), RandomPlayer::new(seed));
    let mut accepted = 0;
    for step in 0..steps {
        assert_same(&public_output(one), &public_output(other));
        let (line, same_line) = (player.line(one.game.as_ref(), viewer), his_twin.line(other.game.as_ref(), viewer));
        assert_eq!(line, same_line, "the suggestions differ");
        if TELLING_VERBS[..2].contains(&line.verb.as_str()) || step % 6 == 0 {
            refuse_joined([&mut *one, &mut *other], &line);
        }
        if TELLING_VERBS.contains(&line.verb.as_str()) {
            continue;
        }
        println!("{line}");
        let odds = |table: &TestGame, line: &Line| {
            table.game.odds(&Move::read(&Author::knowing(viewer), &line.to_string()).unwrap(), Effort::DIALOG)
        };
        assert_eq!(odds(one, &line), odds(other, &line));
        let outcomes = [(&mut player, &mut *one), (&mut his_twin, &mut *other)].map(|(player, table)| {
            player.play(table.game.as_mut(), &Author::knowing(viewer), std::slice::from_ref(&line))
        });
        if blinds(one) != hidden || blinds(other) != hidden {
            break;
        }
        assert_eq!(outcomes[0], outcomes[1]);
        accepted += usize::from(outcomes[0].is_ok());
    }
    accepted
}

/// Joins a line to one that is refused with a list of the cards to come. It must be refused alike in both games.
fn refuse_joined(tables: [&mut TestGame; 2], line: &Line) {
    let joined = format!("{line}; next card=no-such-card");
    let [one, other] = tables.map(|table| {
        let (before, latest) = (table.view(), table.game.log(&Viewer::Table).count());
        let refusal = table.attempt(&Viewer::Table, &joined).unwrap_err();
        assert!(table.view() == before, "`{joined}` changed the game");
        let is_logged = table.game.log(&Viewer::Table).count() > latest;
        assert!(is_logged || !refusal.reason.contains("turned up"), "`{joined}` showed something, and is not logged");
        (refusal, is_logged)
    });
    assert_eq!(one, other, "`{joined}`");
}

fn assert_same(one: &str, other: &str) {
    let first_difference =
        one.lines().zip_longest(other.lines()).find(|pair| pair.as_ref().both().is_none_or(|(a, b)| a != b));
    assert_eq!(first_difference, None);
}

#[test]
fn what_the_blinds_of_a_shipped_scenario_hide_makes_no_public_difference() {
    let mut systems = Vec::new();
    for scenario in shipped_scenarios().filter(|scenario| blinds(&TestGame::new(&scenario.id)) > 0) {
        let run = |seed| {
            let (mut one, mut other) = (TestGame::new(&scenario.id), TestGame::new(&scenario.id));
            let public = other.game.view(&Viewer::Table);
            for piece in other.view().pieces.iter().filter(|piece| public.piece(&piece.id).is_none()) {
                other.play(&format!("set {} name=Incognito", piece.id));
                for (field, value) in [("strength", "12"), ("order", "retire"), ("training", "militia")] {
                    let params = other.game.params(&Viewer::Umpire, &Line::new("set").word(&piece.id));
                    if params.iter().any(|param| param.name == field) {
                        other.play(&format!("set {} {field}={value}", piece.id));
                    }
                }
            }
            assert_ne!(one.view(), other.view());
            compare(&mut one, &mut other, seed)
        };
        // A run ends when a blind is seen, which may be at once.
        assert!((1..=5).any(|seed| run(seed) > 5), "too little was played in {}", scenario.id);
        systems.push(scenario.system);
    }
    assert_eq!(systems.into_iter().dedup().collect_vec(), ["totw", "mud", "custom"]);
}

#[test]
fn a_blind_keeps_its_secret_under_every_worked_rules_file() {
    let mut accepted = 0;
    for (seed, scenario) in (1..).zip(shipped_scenarios().filter(|scenario| scenario.is_worked_example())) {
        let [mut one, mut other] = [0, 1].map(|place| {
let mut table = TestGame::new(&scenario.id);
let view = table.view();
let side = &view.sides().last().unwrap().id;
let troops = view.pieces.iter().filter(|piece| piece.kind == "unit").nth(place).unwrap().field("type").unwrap();
let command = format!("add command ambush side={side} blind=yes\nadd unit ambush-1 in=ambush type={troops}\nadd leader ambush-2 in=ambush");
table.play(&[command, format!("add blank decoy side={side}")][place]);
table
});
        accepted += compare_for(STEPS / 3, &mut one, &mut other, seed);
    }
    assert!(accepted > 200, "only {accepted} lines were played");
}

#[test]
fn nothing_tells_a_real_blind_from_a_blank() {
    let in_the_open = "add command rb side=red\nadd unit a in=rb type=infantry strength=8\nadd unit m in=rb type=mg strength=2\nset blue character=heroic";
    let infantry_first = "add command foot side=blue blind=A\nadd unit f1 in=foot type=infantry strength=4\nadd blank x side=blue blind=B\nadd blank y side=blue blind=B";
    let guns_last = "add blank z side=blue blind=A\nadd command horse side=blue blind=B order=attack\nadd unit h1 in=horse type=cavalry strength=9
        add command guns side=blue blind=B\nadd unit g1 in=guns type=gun strength=3\nattach blue-chief guns";
    for (seed, sequence) in (1..=4).zip(["cards", "alternate"].into_iter().cycle()) {
        let options =
            Options { seed: Some(seed), settings: vec![("sequence".into(), sequence.into())], ..Options::default() };
        let [mut one, mut other] = [infantry_first, guns_last].map(|hidden| {
            let mut table = TestGame::with("totw", &options);
            table.play(in_the_open).play(hidden);
            table
        });
        assert!(compare(&mut one, &mut other, seed) > 5);
    }
}

#[test]
fn a_hidden_id_is_answered_as_an_unknown_one() {
    let mut table = TestGame::new("totw");
    table.play("add command rb side=red\nadd unit a in=rb type=infantry strength=8\nadd command markov side=blue\nadd unit m1 in=markov type=infantry strength=8\nset markov blind=B");
    for line in ["lose ID 1", "fire a ID range=5", "set ID strength=1", "next card=ID", "mark ID slowed"] {
        let [hidden, unknown] = ["m1", "m7"]
            .map(|id| table.attempt(&Viewer::Table, &line.replace("ID", id)).unwrap_err().reason.replace(id, "ID"));
        assert_eq!(hidden, unknown);
    }
    // Those lines were public when they were played, and are hidden with their pieces.
    assert!(!public_output(&table).contains("markov"));
    assert_eq!(table.attempt(&Viewer::Table, "undo").unwrap().log[0].text, "Undid a private line.");
}

#[test]
fn the_fields_of_a_blind_are_not_offered_in_public() {
    let mut table = TestGame::new("totw");
    let label = table.play("add blank x side=blue blind=A").view().piece(&"x".into()).unwrap().alias.clone().unwrap();
    let params = |viewer| table.game.params(&viewer, &Line::new("set").word(&label)).len();
    assert!(params(Viewer::Table) == 3 && params(Viewer::Umpire) > 3);
}

#[test]
fn only_the_umpire_sees_the_seed_and_the_order_of_the_deck() {
    let mut table = TestGame::new("kuban");
    table.play("next");
    let umpire = table.json(&Viewer::Umpire);
    assert_eq!(
        (&umpire["seed"], umpire["deck"]["order"].as_array().map(Vec::len)),
        (&1.into(), umpire["deck"]["left"].as_u64().map(|left| left as usize))
    );
    for viewer in table.view().sides().map(|side| Viewer::Player(side.id.clone())).chain([Viewer::Table]) {
        let json = table.json(&viewer);
        assert!(json.get("seed").is_none() && json["deck"].get("order").is_none());
        assert_eq!(json["deck"]["left"], umpire["deck"]["left"]);
    }
}

#[test]
fn a_refused_step_is_no_free_look_at_a_blind_a_die_or_a_card() {
    let program = crate::support::Program::new();
    program.game("kuban", "game.ron", "next card=white-blinds\nreveal K\nreveal R");
    let before = program.json("game.ron");
    let looks = [
        ("reveal r45; next card=x", "Secrets"),
        ("reveal r99; next card=x", "Secrets"),
        ("melee K1 R3; attach K-officer R1", "Dice"),
        ("next; next card=x", "Cards"),
    ];
    let reasons = looks.map(|(line, seen)| {
        let reason = program.refused(&["run", "game.ron", "--as", "table"], line);
        let game = galloper::harness::store::Reader::open(&program.path("game.ron")).unwrap();
        let latest = text::logged(&game.game().log(&Viewer::Table).next().unwrap());
        assert!(latest.contains(&format!("A line was given up. {seen} had been seen.")), "{latest}");
        reason
    });
    assert!(reasons.iter().all_equal() && reasons[0].contains("give the parts one at a time"), "{reasons:?}");
    assert_eq!(program.json("game.ron"), before);

    // The umpire has seen nothing that he did not know, and a misspelt verb is found before anything is seen.
    let save = program.read("game.ron");
    assert!(program.refused(&["run", "game.ron"], "next; next card=x").contains("no card still to be dealt"));
    assert!(program.refused(&["run", "game.ron", "--as", "table"], "next; nxet").contains("did you mean `next`?"));
    assert_eq!(program.read("game.ron"), save);
}
