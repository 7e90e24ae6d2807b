//! How the report tells each verb.

use crate::engine::{Phrase, Wording};

pub const WORDING: Wording = Wording {
    phrases: &[
        Phrase::of("fire", "{group} opened fire"),
        Phrase::of("merge", "{other} joined {group}"),
        Phrase::of("move", "{group} moved"),
        Phrase::of("rally", "{group} {was} rallied"),
        Phrase::of("split", "{group} split up"),
        Phrase::of("spot", "{group} kept a lookout"),
        Phrase::of("task", "{group} set to work"),
    ],
    nouns: &[("lmg", "light machine gun"), ("mg", "machine gun")],
    fields: &[],
};
