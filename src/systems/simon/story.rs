//! How the report tells each verb.

use crate::engine::{Phrase, Wording};

pub const WORDING: Wording = Wording {
    phrases: &[
        Phrase::of("assault", "{attacker} assaulted {target}"),
        Phrase::on("fire", "morale", "failed", "{firers} drove back {target}"),
        Phrase::of("fire", "{firers} fired on {target}"),
        Phrase::on("morale", "morale", "failed", "{unit} fell back"),
        Phrase::of("move", "{units} moved"),
        Phrase::on("react", "through", "no", "an order to {unit} went astray"),
        Phrase::on("react", "morale", "failed", "{unit} reacted, and drove back {target}"),
        Phrase::on("react", "action", "fire", "{unit} reacted, and fired on {target}"),
        Phrase::of("react", "{unit} reacted, and moved"),
        Phrase::of("repair", "{unit} made repairs"),
        Phrase::of("reserve", "{unit} came up from the reserve"),
        Phrase::on("stand", "stays", "no", "{side} quit the field"),
        Phrase::of("stand", "{side} fought on"),
        Phrase::of("steady", "{unit} {was} steadied"),
        Phrase::of("transfer", "{from} handed the heavy weapons to {to}"),
    ],
    nouns: &[("infantry", "infantry company"), ("tank", "tank company"), ("anti-tank", "anti-tank company")],
    fields: &[],
};
