//! A part of a view that few readers want, worked out when it is first read.

use std::cell::LazyCell;
use std::fmt;
use std::ops::{Deref, DerefMut};

/// It clones, compares and prints as its value does.
pub struct Lazy<T>(LazyCell<T, Box<dyn FnOnce() -> T>>);

impl<T: 'static> Lazy<T> {
    pub fn new(work_out: impl FnOnce() -> T + 'static) -> Self {
        Self(LazyCell::new(Box::new(work_out)))
    }
}

impl<T> Deref for Lazy<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Lazy<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Default + 'static> Default for Lazy<T> {
    fn default() -> Self {
        Self::new(T::default)
    }
}

impl<T: Clone + 'static> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        let value = T::clone(self);
        Self::new(move || value)
    }
}

impl<T: PartialEq> PartialEq for Lazy<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: fmt::Debug> fmt::Debug for Lazy<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        T::fmt(self, f)
    }
}
