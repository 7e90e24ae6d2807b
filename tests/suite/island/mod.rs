//! Tests of `island` that a case file cannot express.
