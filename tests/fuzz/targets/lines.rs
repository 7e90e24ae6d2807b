//! A scenario's id, and then a script. A line must print as it was meant, and be played or refused.
#![no_main]

mod games;

use galloper::harness::engine::{Author, Move,  Line, Viewer};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    games::with_game(input, |game, script| {
        let mut viewer = Viewer::Umpire;
        for line in script {
            for split in Line::split(line).unwrap_or_default() {
                assert_eq!(Line::split(&split.to_string()), Ok(vec![split]));
            }
            match line.strip_prefix("as ") {
                Some(name) => viewer = game.viewer(name).unwrap_or(viewer),
                None => drop(Move::read(&Author::knowing(&viewer), line).map(|mv| game.play(&mv))),
            }
        }
        game.view(&viewer);
        game.verbs(&viewer);
    });
});
