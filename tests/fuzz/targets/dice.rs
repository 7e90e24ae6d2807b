//! Dice that parse must print as they were meant, and be safe to total.
#![no_main]

use galloper::harness::engine::Dice;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(dice) = text.parse::<Dice>() {
        assert_eq!(dice.to_string().parse(), Ok(dice));
        assert!((1..=1_000_000).contains(&dice.most()));
    }
});
