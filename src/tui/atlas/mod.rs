//! The campaign map.
