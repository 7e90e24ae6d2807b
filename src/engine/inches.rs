//! Distances on the table.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

use super::limits;

/// A distance, exact to a thousandth of an inch. It prints as a bare number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "f64", into = "f64")]
pub struct Inches(i64);

const PARTS: i64 = 1000;

impl Inches {
    pub const ZERO: Self = Self(0);

    pub const fn whole(inches: i32) -> Self {
        Self(inches as i64 * PARTS)
    }

    /// A typed distance such as `7.5`, within the limit on amounts.
    pub fn parse(text: &str) -> Option<Self> {
        let number: f64 = text.parse().ok()?;
        (0.0..=f64::from(limits::AMOUNT)).contains(&number).then(|| number.into())
    }

    /// This distance times `numerator / denominator`.
    pub fn scaled(self, numerator: u32, denominator: u32) -> Self {
        Self(self.0.saturating_mul(numerator.into()) / i64::from(denominator.max(1)))
    }

    pub fn halved(self) -> Self {
        self.scaled(1, 2)
    }
}

impl From<f64> for Inches {
    fn from(inches: f64) -> Self {
        Self((inches * PARTS as f64).round() as i64)
    }
}

impl From<u32> for Inches {
    fn from(inches: u32) -> Self {
        Self(i64::from(inches) * PARTS)
    }
}

impl From<Inches> for f64 {
    fn from(inches: Inches) -> Self {
        inches.0 as f64 / PARTS as f64
    }
}

impl From<Inches> for f32 {
    fn from(inches: Inches) -> Self {
        inches.0 as f32 / PARTS as f32
    }
}

impl Add for Inches {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Inches {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<u32> for Inches {
    type Output = Self;
    fn mul(self, times: u32) -> Self {
        self.scaled(times, 1)
    }
}

impl fmt::Display for Inches {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&f64::from(*self), f)
    }
}
