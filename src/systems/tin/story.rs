//! How the report tells each verb.

use crate::engine::{Phrase, Wording};

pub const WORDING: Wording = Wording {
    phrases: &[
        Phrase::of("charge", "{attackers} charged {defender}"),
        Phrase::of("dismount", "{unit} dismounted"),
        Phrase::of("entrench", "{units} dug in"),
        Phrase::of("fire", "{firers} fired on {target}"),
        Phrase::on("melee", "winner", "attacker", "{attacker} won a melee against {defender}"),
        Phrase::on("melee", "winner", "defender", "{defender} won a melee against {attacker}"),
        Phrase::of("melee", "{attacker} fought hand to hand with {defender}"),
        Phrase::of("mount", "{unit} mounted"),
        Phrase::of("move", "{units} moved"),
        Phrase::of("rally", "{units} tried to rally"),
        Phrase::of("withdraw", "{unit} broke off the fight"),
    ],
    nouns: &[("infantry", "battalion"), ("cavalry", "squadron"), ("mg", "machine gun")],
    fields: &[],
};
