//! A whole save, or a scenario's id and then records. Whatever opens must be safe to look at, undo and play on.
#![no_main]

mod games;

use galloper::harness::engine::{Author, Move,  Game, Viewer};
use galloper::harness::store::Reader;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(reader) = Reader::from_bytes("fuzz.ron".as_ref(), input) {
        play_on(reader.into_game().as_mut());
    }
    games::with_game(input, |game, mut records| {
        if records.all(|record| game.replay(record).is_ok()) {
            play_on(game);
        }
    });
});

fn play_on(game: &mut dyn Game) {
    game.view(&Viewer::Umpire);
    for line in ["next", "undo", "undo", "redo", "next"] {
        Move::read(&Author::knowing(&Viewer::Table), line).map(|mv| game.play(&mv)).ok();
    }
    game.view(&Viewer::Table);
    game.verbs(&Viewer::Table);
    game.seek(0);
}
