//! How the report tells the verbs that several systems share.

use crate::engine::Phrase;

pub const SHARED_PHRASES: &[Phrase] = &[
    Phrase::of("hold", "{side} took {objective}"),
    Phrase::of("hold", "{objective} {was} abandoned"),
    Phrase::of("table", "{unit} engaged {target}"),
    Phrase::of("table", "{unit} rolled on the {table} table, with the result \"{result}\""),
    Phrase::of("table", "{unit} rolled on the {table} table"),
    Phrase::of("table", "the {table} table gave: {result}"),
];
