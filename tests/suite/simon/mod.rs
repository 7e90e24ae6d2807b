//! Tests of `simon` that a case file cannot express.
