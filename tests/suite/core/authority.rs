//! A player's lines never do what only the umpire may.

use galloper::harness::engine::{Author, Authority, Id, Line, Logged, Tone, View, Viewer};
use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::support::{Program, RandomPlayer, TestGame, shipped_scenarios};

const STEPS: usize = 300;
const UMPIRES_VERBS: [&str; 11] =
    ["set", "add", "remove", "amend", "setting", "finish", "shuffle", "return", "turn", "redo", "hold"];
const OUT_OF_SEQUENCE: [&str; 5] = ["ut of sequence", "already", "It is not", "Forced", "The game is over"];

/// Seats a player with one command on each side that has two. Returns every player, and what he may act with.
fn seat(table: &mut TestGame) -> Vec<(Author, Vec<Id>)> {
    let view = table.view();
    let mut players = Vec::new();
    for side in view.sides() {
        let own = view.pieces.iter().filter(|piece| piece.side.as_ref() == Some(&side.id));
        players.push((table.game.player(side.id.as_str()).unwrap(), own.clone().map(|it| it.id.clone()).collect()));
        if let [command, _, ..] = own.clone().filter(|piece| piece.kind == "command").collect_vec()[..] {
            table.play(&format!("add player {0}-player side={0} commands={1}", side.id, command.id));
            let his = own.filter(|piece| {
                let is_shared = piece.parent.is_none() && !["command", "unit"].contains(&piece.kind);
                is_shared || piece.id == command.id || piece.parent.as_ref() == Some(&command.id)
            });
            players.push((
                table.game.player(&format!("{}-player", side.id)).unwrap(),
                his.map(|it| it.id.clone()).collect(),
            ));
        }
    }
    players
}

#[test]
fn random_lines_keep_within_a_players_authority() {
    for scenario in shipped_scenarios() {
        let (mut table, mut player) = (TestGame::new(&scenario.id), RandomPlayer::new(1));
        let (players, start) = (seat(&mut table), table.view());
        let (mut accepted, mut latest) = (0, None);
        for _ in 0..STEPS {
            if player.rng.random_bool(0.08) {
                player.play(table.game.as_mut(), &Author::UMPIRE, &[Line::new("next")]).unwrap();
                latest = None;
            }
            let (by, his) = players.choose(&mut player.rng).unwrap();
            let (line, before) = (player.line(table.game.as_ref(), &by.viewer), table.view());
            println!("{} {:?}: {line}", scenario.id, by.player);
            let actors = actors(&table, &by.viewer, &line);
            let Ok(step) = player.play(table.game.as_mut(), by, std::slice::from_ref(&line)) else {
                assert!(table.view() == before, "a refused line changed the game");
                continue;
            };
            accepted += 1;
            assert!(!UMPIRES_VERBS.contains(&line.verb.as_str()));
            assert!(
                line.keys
                    .iter()
                    .all(|(key, _)| key != "force" && (line.verb != "next" || key == "dice" || key == "skip"))
            );
            // A piece that has come into being or changed hands since the start is judged by its side.
            let is_his = |id: &Id| {
                let side = before.piece(id).and_then(|piece| piece.side.clone()).map(Viewer::Player);
                let is_new = start.piece(id).map(|it| &it.side) != before.piece(id).map(|it| &it.side);
                if is_new {
                    side.is_none_or(|side| side == by.viewer)
                } else {
                    his.contains(id) || start.piece(id).is_none()
                }
            };
            assert_eq!(actors.iter().find(|id| !is_his(id)), None, "it is another's piece");
            if line.verb == "undo" {
                assert_eq!(latest.take(), by.player, "he undid another's step");
                continue;
            }
            check_sequence(&line, &step, &before, &by.viewer);
            assert!(step.line.is_empty() || step.by.is_some(), "the step has no author");
            latest.clone_from(&by.player);
        }
        assert!(accepted >= 10, "players could do almost nothing in {}", scenario.id);
    }
}

fn actors(table: &TestGame, viewer: &Viewer, line: &Line) -> Vec<Id> {
    let verbs = table.game.verbs(viewer);
    let spec = verbs.iter().map(|(spec, _)| spec).find(|spec| spec.name == line.verb).unwrap();
    let actors = spec.actors().filter(|_| spec.authority != Authority::Anyone);
    let place = actors.and_then(|actors| spec.params.iter().position(|param| param.name == actors.name));
    let named = place.and_then(|place| line.words.get(place)).into_iter().flat_map(|list| list.split(',')).map(Id::new);
    let truth = table.view();
    named
        .filter_map(|id| Some(truth.pieces.iter().find(|it| it.id == id || it.alias == Some(id.clone()))?.id.clone()))
        .collect()
}

fn check_sequence(line: &Line, step: &Logged, before: &View, viewer: &Viewer) {
    let mut warnings = step.log.iter().filter(|entry| entry.tone == Tone::Warning);
    let breach = warnings.find(|entry| OUT_OF_SEQUENCE.iter().any(|words| entry.text.contains(words)));
    assert_eq!(breach, None);
    if line.verb == "next"
        && before.phase == "card"
        && before.card.as_ref().is_some_and(|it| !it.as_str().contains("reinforcements"))
    {
        assert!(before.side.clone().is_none_or(|side| Viewer::Player(side) == *viewer), "he ended another's go");
    }
}

#[test]
fn run_by_gives_lines_as_a_player() {
    let program = Program::new();
    program.game("linden-halt", "game.ron", "add player dave side=arvenne name=Dave");
    assert!(program.ok(&["run", "game.ron", "--by", "Dave"], "lose F1 1").contains("> lose F1 1  (Dave)"));
    assert!(program.refused(&["run", "game.ron", "--by", "dave"], "lose G1 1").contains("line 1: G1 is not Dave's"));
    assert!(program.refused(&["run", "game.ron", "--by", "dav"], "next").contains("did you mean `dave`?"));
    assert_eq!(program.json("game.ron")["pieces"]["dave"]["side"], "arvenne");
}
