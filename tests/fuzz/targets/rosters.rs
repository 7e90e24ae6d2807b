//! Any bytes are a roster, or are refused.
#![no_main]

use galloper::harness::engine::Scenario;
use galloper::harness::store::Home;
use galloper::harness::store::roster::{Answers, Importer, Roster};

const SYSTEMS: [&str; 5] = ["totw", "tin", "simon", "mud", "custom"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let scenario = Scenario::empty(SYSTEMS[bytes.len() % SYSTEMS.len()]);
    let (home, answers) = (&Home::at("no such folder".as_ref()), &Answers::default());
    let rosters = &Vec::from_iter(Roster::read("fuzz", bytes));
    Importer { home, rosters, answers }.attempt(&scenario, 0).and_then(|attempt| attempt.finish()).ok();
});
