//! Whatever opens as a save must be safe to look at, undo and play on.
#![no_main]

use galloper::harness::engine::{Attempt, Viewer};
use galloper::harness::store::Reader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut game) = Reader::from_bytes("fuzz.ron".as_ref(), bytes).map(Reader::into_game) else { return };
    for line in ["next", "undo", "undo", "redo", "next"] {
        game.play(Attempt { line, viewer: &Viewer::Table, answers: None }).ok();
    }
    game.view(&Viewer::Umpire);
    game.view(&Viewer::Table);
    game.seek(0);
});
