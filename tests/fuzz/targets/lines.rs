//! The first byte picks a scenario, and the rest is a script, which is played as far as it is accepted.
#![no_main]

use std::cell::RefCell;

use galloper::harness::engine::{Attempt, Game, Line, Viewer};
use galloper::harness::store::{Home, Options, ScenarioFile};

thread_local! {
    static GAMES: RefCell<Vec<Box<dyn Game>>> = {
        let (home, options) = (Home::at("no such folder".as_ref()), Options { seed: Some(1), ..Options::default() });
        let game = |id: &str| ScenarioFile::find(&home, id).unwrap().game(&home, &options).unwrap();
        RefCell::new(home.listings().iter().map(|listing| game(&listing.id)).collect())
    };
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((choice, script)) = input.split_first() else { return };
    GAMES.with_borrow_mut(|games| {
        let count = games.len();
        let game = &mut games[usize::from(*choice) % count];
        let viewer = if *choice < 128 { Viewer::Umpire } else { Viewer::Table };
        game.seek(0);
        for line in String::from_utf8_lossy(script).lines() {
            for split in Line::split(line).unwrap_or_default() {
                assert_eq!(Line::split(&split.to_string()), Ok(vec![split]));
            }
            game.play(Attempt { line, viewer: &viewer, answers: None }).ok();
        }
        game.view(&viewer);
    });
});
