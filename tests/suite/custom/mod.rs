//! Tests of `custom` that a case file cannot express.
