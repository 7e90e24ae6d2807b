//! How the report tells each verb.

use crate::engine::{Phrase, Wording};

pub const WORDING: Wording = Wording {
    phrases: &[
        Phrase::of("charge", "{attackers} charged {defender}"),
        Phrase::of("dismount", "{unit} dismounted"),
        Phrase::of("entrench", "{units} dug in"),
        Phrase::of("fire", "{firers} fired on {target}"),
        Phrase::on("melee", "winner", "attacker", "{attacker} got the better of {defender} hand to hand"),
        Phrase::on("melee", "winner", "defender", "{defender} got the better of {attacker} hand to hand"),
        Phrase::of("melee", "{attacker} fought {defender} hand to hand"),
        Phrase::of("mount", "{unit} mounted"),
        Phrase::of("move", "{units} moved"),
        Phrase::of("rally", "{units} tried to rally"),
        Phrase::of("withdraw", "{unit} broke off the fight"),
    ],
    nouns: &[("infantry", "battalion"), ("cavalry", "squadron"), ("mg", "machine gun")],
    fields: &[],
};
