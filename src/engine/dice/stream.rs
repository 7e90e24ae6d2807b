//! Seeded random numbers that are the same on every platform.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, RngExt, SeedableRng};

use super::Die;
use crate::engine::work::Work;
use crate::engine::{Id, text};

pub struct Stream(ChaCha8Rng);

impl Stream {
    /// The stream of the `repeat`th use of `name` in a game.
    pub(in crate::engine) fn new(seed: u64, name: &str, repeat: u64) -> Self {
        Work::Heavy.count(1);
        let mut key = [0; 32];
        for (bytes, part) in key.chunks_exact_mut(8).zip([seed, digest(name), repeat]) {
            bytes.copy_from_slice(&part.to_le_bytes());
        }
        Self(ChaCha8Rng::from_seed(key))
    }

    pub fn number(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from 0 up to, but not including, `bound`.
    pub fn below(&mut self, bound: u32) -> u32 {
        self.0.random_range(0..bound.max(1))
    }

    /// The value of a card from a pack that has so many of each, from 1 up.
    pub(super) fn card(&mut self, pack: &[u32]) -> u32 {
        let mut place = self.below(pack.iter().sum());
        let passed = pack.iter().take_while(|copies| place.checked_sub(**copies).map(|rest| place = rest).is_some());
        passed.count() as u32 + 1
    }

    pub fn face(&mut self, die: Die) -> u32 {
        Work::Die.count(1);
        die.face(self.below(die.sides()))
    }
}

/// The dice of one line. Each piece that it acts with has its own, so their order and company change nothing.
pub struct Streams {
    /// The dice of the piece whose id sorts first, and of all that the line does not act with.
    common: Stream,
    others: Vec<(Id, Stream)>,
}

impl Streams {
    pub fn new(common: Stream, others: Vec<(Id, Stream)>) -> Self {
        Self { common, others }
    }

    pub(super) fn of(&mut self, who: Option<&Id>) -> &mut Stream {
        self.others.iter_mut().find(|(id, _)| Some(id) == who).map_or(&mut self.common, |(_, stream)| stream)
    }
}

impl From<Stream> for Streams {
    fn from(common: Stream) -> Self {
        Self::new(common, Vec::new())
    }
}

/// FNV-1a of the folded name, which is the same on every platform.
fn digest(name: &str) -> u64 {
    text::folded(name).fold(0xcbf2_9ce4_8422_2325, |hash, c| (hash ^ u64::from(c)).wrapping_mul(0x0100_0000_01b3))
}
