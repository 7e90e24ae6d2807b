//! Dice that parse must print as they were meant, and be safe to total.

#![no_main]

use galloper::harness::engine::{Dice, DiceSum};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(dice) = text.parse::<Dice>() {
        assert_eq!(dice.to_string().parse(), Ok(dice));
        assert!((1..=1_000_000).contains(&dice.most()));
    }
    if let Ok(sum) = text.parse::<DiceSum>() {
        let (least, most) = sum.range();
        assert!(least < most && sum.can_show(least) && sum.can_show(most));
        assert_eq!(sum.to_string().parse(), Ok(sum));
    }
});
