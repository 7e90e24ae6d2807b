//! Any bytes are a roster, or are refused.
#![no_main]

use galloper::harness::engine::Scenario;
use galloper::harness::store::Home;
use galloper::harness::store::roster::Roster;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Roster { name: "fuzz", bytes }.import(&Home::at("no such folder".as_ref()), &Scenario::empty("totw"), 0).ok();
});
