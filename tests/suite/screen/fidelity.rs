//! In every system, a dialog plays the line that it showed, and its letters keep their meanings.

use std::collections::HashMap;

use galloper::harness::engine::{Line, Shown, Viewer};
use galloper::harness::tui::{Action, Input};
use itertools::Itertools;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::Driver;
use crate::support::shipped_scenarios;

/// A game with everything in view, on a screen that is wide enough for a dialog's whole line.
fn in_view(scenario: &str) -> Driver {
    let mut screen = Driver::game(scenario);
    screen.resize(150, 24).keys("v0");
    let hidden = screen.truth().pieces.into_iter().filter(|it| it.alias.is_some() && it.kind != "blank");
    screen.lines(&hidden.map(|piece| format!("reveal {}", piece.id)).join("\n"));
    screen
}

/// The line in the foot of the open dialog.
fn shown_line(screen: &Driver) -> Option<String> {
    let text = screen.text();
    let foot = text.lines().rfind(|row| row.starts_with("╰─ "))?;
    Some(foot.trim_matches(['╰', '─', '╯', ' ']).to_owned()).filter(|line| !line.ends_with('…'))
}

/// Lines without their dice, counts and choices.
fn unanswered(screen: &Driver, text: &str) -> Vec<Line> {
    let mut lines = Line::split(text).unwrap();
    for line in &mut lines {
        let params = screen.table().game().params(&Viewer::Umpire, line);
        let is_answer = |key: &str| params.iter().any(|param| param.name == key && param.shown == Shown::Never);
        line.keys.retain(|(key, _)| !is_answer(key) && key != "dice" && key != "force");
    }
    lines
}

#[test]
fn a_dialog_plays_the_line_that_it_showed() {
    let mut systems = HashMap::<_, usize>::new();
    for (scenario, seed) in shipped_scenarios().unique_by(|it| it.system.clone()).zip(0..) {
        let (mut screen, mut random) = (in_view(&scenario.id), ChaCha8Rng::seed_from_u64(seed));
        let handles = screen.truth().pieces.iter().map(|piece| piece.id.as_str().to_lowercase()).collect_vec();
        for _ in 0..300 {
            let verbs = screen.table().verbs().iter().filter_map(|(spec, _)| spec.key).collect_vec();
            let keys = match random.random_range(0..10) {
                _ if !screen.text().contains('╰') => {
                    vec![Input::Char(if random.random_bool(0.2) { '>' } else { *verbs.choose(&mut random).unwrap() })]
                }
                0 => handles.choose(&mut random).unwrap().chars().map(Input::Char).collect(),
                1 => vec![
                    *[Input::Down, Input::Up, Input::Tab, Input::Backspace, Input::Esc].choose(&mut random).unwrap(),
                ],
                2 => vec![Input::Char(*b"abcefghmnops.,! ".choose(&mut random).unwrap() as char)],
                3..6 => vec![Input::Char(*b"0111223".choose(&mut random).unwrap() as char)],
                _ => vec![Input::Enter],
            };
            for key in keys {
                let (text, steps, shown) = (screen.text(), screen.steps(), shown_line(&screen));
                if !text.contains('╰') && keys_leave_the_game(key) {
                    break;
                }
                if screen.press(key).steps() == steps + 1
                    && let Some(shown) = shown
                {
                    let played = screen.last_line();
                    assert_eq!(unanswered(&screen, &played), unanswered(&screen, &shown), "{key:?} on\n{text}");
                    *systems.entry(scenario.system.clone()).or_default() += 1;
                }
            }
        }
    }
    assert!(systems.len() == 7 && systems.values().all(|played| *played >= 3), "{systems:?}");
}

/// The rest of a handle, once its dialog has closed.
fn keys_leave_the_game(key: Input) -> bool {
    matches!(key, Input::Char('q' | 'g' | 'v' | ' '))
}

#[test]
fn an_option_has_one_letter_whoever_acts_in_whichever_scenario() {
    let mut letters = HashMap::new();
    for scenario in shipped_scenarios().filter(|it| ["totw", "tin", "simon"].contains(&&*it.system)) {
        let mut screen = in_view(&scenario.id);
        let units = screen.truth().pieces.into_iter().filter(|piece| piece.kind == "unit").collect_vec();
        let sorts = units.iter().unique_by(|unit| (&unit.side, &unit.tag)).collect_vec();
        for (unit, verb) in sorts.iter().cartesian_product(["fire", "move", "melee"]) {
            let enemy = sorts.iter().rfind(|other| other.side != unit.side).filter(|_| verb != "move");
            let line = enemy.iter().fold(Line::new(verb).word(&unit.id), |line, enemy| line.word(&enemy.id));
            let text = screen.act(Action::Dialog(line)).text();
            screen.keys("<Esc>");
            let rows = text.lines().filter(|row| row.starts_with('│'));
            let options = rows.flat_map(|row| {
                let words = row.split([' ', '[', ']']).filter(|word| !word.is_empty());
                words.tuple_windows().map(move |(letter, option)| (letter, option, row.starts_with("│ Cover")))
            });
            for (letter, option, is_cover) in options.filter(|(letter, ..)| letter.len() == 1) {
                if (is_cover || option.ends_with(':')) && letter.starts_with(|it: char| it.is_ascii_lowercase()) {
                    let key = (scenario.system.clone(), verb, option.to_owned());
                    assert_eq!(letters.entry(key).or_insert(letter.to_owned()), letter, "{option} in\n{text}");
                }
            }
        }
    }
    assert_eq!(letters[&("totw".into(), "fire", "moving:".to_owned())], "m");
}
