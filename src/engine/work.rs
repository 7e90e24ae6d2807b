//! Counts what the rules do, so that odds can stop at a limit that is the same on every machine.
//!
//! The count is kept for each thread, so that whatever is costly can add to it without being handed a meter.
//! Rules cannot read it.

use std::cell::Cell;

thread_local! {
    static UNITS: Cell<u64> = const { Cell::new(0) };
}

/// Something that takes time. Its value is its cost in units of work, each of which is a few nanoseconds.
#[derive(Clone, Copy)]
pub enum Work {
    /// A piece looked at, or a product of two chances.
    Glance = 1,
    Die = 8,
    /// A piece edited, a row of dice, an id spelt or a chance tallied.
    Edit = 20,
    /// A line, or one round of it.
    Round = 80,
    /// A card described or shuffled, a name compared for its likeness, or a piece that odds keep in memory.
    Heavy = 200,
}

impl Work {
    #[inline]
    pub fn count(self, times: usize) {
        UNITS.set(UNITS.get().wrapping_add((self as u64).wrapping_mul(times as u64)));
    }
}

/// An amount of work that may be done, from when it is made.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub limit: u64,
    start: u64,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self { limit, start: UNITS.get() }
    }

    pub fn spent(self) -> u64 {
        UNITS.get().wrapping_sub(self.start)
    }

    pub fn is_spent(self) -> bool {
        self.spent() > self.limit
    }
}
