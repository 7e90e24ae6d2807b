//! Tests of `tin` that a case file cannot express.
