//! Any bytes are a roster, or are refused.
#![no_main]

use galloper::harness::engine::Scenario;
use galloper::harness::store::Home;
use galloper::harness::store::roster::Roster;

const SYSTEMS: [&str; 4] = ["totw", "tin", "simon", "mud"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let scenario = Scenario::empty(SYSTEMS[bytes.len() % SYSTEMS.len()]);
    Roster { name: "fuzz", bytes }.import(&Home::at("no such folder".as_ref()), &scenario, 0).ok();
});
