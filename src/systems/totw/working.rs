//! A figure that is worked out step by step, and can show its working.

use std::fmt;

use smallvec::SmallVec;

/// Prints as "figures 8, aggressive 12, officer 13": each step with the figure after it.
pub struct Working<T> {
    pub value: T,
    steps: SmallVec<[(&'static str, T); 8]>,
}

impl<T: Copy + PartialEq> Working<T> {
    pub fn new(label: &'static str, value: T) -> Self {
        let mut steps = SmallVec::new();
        steps.push((label, value));
        Self { value, steps }
    }

    pub fn step(&mut self, label: &'static str, change: impl FnOnce(T) -> T) {
        let value = change(self.value);
        if value != self.value {
            self.value = value;
            self.steps.push((label, value));
        }
    }

    pub fn step_if(&mut self, applies: bool, label: &'static str, change: impl FnOnce(T) -> T) {
        if applies {
            self.step(label, change);
        }
    }
}

impl<T: fmt::Display> fmt::Display for Working<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (place, (label, value)) in self.steps.iter().enumerate() {
            write!(f, "{}{label} {value}", if place == 0 { "" } else { ", " })?;
        }
        Ok(())
    }
}
