//! The games that are measured.

use std::path::PathBuf;

use galloper::harness::engine::{Author, Move, Scenario};
use galloper::harness::store::{Home, Options, ScenarioFile, Session};

const COMMANDS: usize = 40;

pub fn new(home: &Home, file: &ScenarioFile) -> Session {
    let header = file.header(home, &Options { seed: Some(1), ..Options::default() }).unwrap();
    Session::create(&home.new_save(&file.name), &header).unwrap()
}

pub fn play(session: &mut Session, line: &str) -> bool {
    session.play(&Move::read(&Author::UMPIRE, line).unwrap()).is_ok()
}

/// So many commands of five companies.
pub fn forces(commands: usize) -> String {
    let lines = (0..commands).flat_map(|command| {
        let units =
            (1..=5).map(move |unit| format!("add unit c{command}u{unit} in=c{command} type=infantry strength=10\n"));
        [format!("add command c{command} side={}\n", ["red", "blue"][command % 2])].into_iter().chain(units)
    });
    lines.collect()
}

/// Triumph of the Will with 200 units, dealt by cards.
pub fn two_hundred_units(home: &Home) -> Session {
    new(home, &ScenarioFile::of("big", Scenario { forces: forces(COMMANDS), ..Scenario::empty("totw") }).unwrap())
}

/// That game after this many steps. Each command in turn fires or moves, and the umpire makes good the losses.
pub fn long_game(home: &Home, steps: usize) -> PathBuf {
    let mut session = two_hundred_units(home);
    let turns = (0..).flat_map(|turn| (0..COMMANDS).map(move |command| (turn, command)));
    let mut lines = turns.flat_map(|(turn, command)| {
        let target = format!("c{}u{}", command ^ 1, 1 + turn % 5);
        let action = if (turn + command) % 3 == 0 {
            format!("move c{command}")
        } else {
            format!("fire c{command}u1,c{command}u2,c{command}u3 {target} range=10 cover=soft")
        };
        let turn_end = (command + 1 == COMMANDS).then(|| "next to=end".to_owned());
        [format!("next card=c{command}"), action, format!("set {target} strength=10")].into_iter().chain(turn_end)
    });
    while session.game().steps().0 < steps {
        play(&mut session, &lines.next().unwrap());
    }
    session.save().unwrap();
    session.path().into()
}
