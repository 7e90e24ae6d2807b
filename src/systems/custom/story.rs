//! How the report tells each verb.

use crate::engine::{Phrase, Wording};

pub const WORDING: Wording = Wording {
    phrases: &[Phrase::of("activate", "{unit} {was} ordered to {order}")],
    nouns: &[("mg", "machine gun")],
    fields: &[],
};
