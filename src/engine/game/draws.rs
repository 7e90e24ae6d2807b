//! Which draws on each stream of dice belong to steps in force. A new step takes the first that is free,
//! so a piece that does again what was undone or dropped gets the same dice again.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::engine::Id;
use crate::engine::record::StepRecord;

#[derive(Clone, Default)]
pub struct Draws(FxHashMap<Id, Taken>);

/// Every draw below `end` but the `free` ones.
#[derive(Clone, Default)]
struct Taken {
    end: u32,
    free: BTreeSet<u32>,
}

impl Draws {
    /// The draw that is `nth` in line on a stream.
    pub fn free(&self, stream: &Id, nth: usize) -> u32 {
        let taken = self.0.get(stream);
        let beyond = taken.map_or(0, |taken| taken.end)..u32::MAX;
        taken.into_iter().flat_map(|taken| taken.free.iter().copied()).chain(beyond).nth(nth).unwrap_or(u32::MAX)
    }

    /// Takes a step's draws. A record of format 1 does not number them, and took the first that were free.
    pub fn take(&mut self, record: &mut StepRecord) {
        for (place, stream) in record.streams.iter().enumerate() {
            if place >= record.draws.len() {
                record.draws.push(self.free(stream, 0));
            }
            let (draw, taken) = (record.draws[place], self.0.entry(stream.clone()).or_default());
            // No step skips far ahead, so a damaged number cannot fill the memory.
            taken.free.extend((taken.end..draw).take(MOST_SKIPPED));
            taken.free.remove(&draw);
            taken.end = taken.end.max(draw.saturating_add(1));
        }
    }

    pub fn release(&mut self, record: &StepRecord) {
        for (stream, draw) in record.streams.iter().zip(&record.draws) {
            let taken = self.0.entry(stream.clone()).or_default();
            taken.free.insert(*draw);
            while taken.end > 0 && taken.free.remove(&(taken.end - 1)) {
                taken.end -= 1;
            }
        }
    }
}

const MOST_SKIPPED: usize = 1_000;
