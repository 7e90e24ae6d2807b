//! Tests of `mud` that a case file cannot express.
