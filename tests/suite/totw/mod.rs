//! Tests of `totw` that a case file cannot express.
