//! Tests of `peninsular` that a case file cannot express.
