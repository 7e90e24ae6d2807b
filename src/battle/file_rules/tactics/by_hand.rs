//! Attacks for which there is no table: Galloper names its target, and the players resolve them.

use crate::battle::{Tabletop, kind};
use crate::engine::{
    Arg, Attack, Authority, Cx, Exchange, Id, Offer, Outcome, Shelter, Spec, Story, Then, Toll, Verb, args,
};

/// How far troops are taken to shoot when nothing says.
pub(super) const USUAL_REACH: f32 = 24.0;

/// The share of its own strength that a unit is taken to kill, at point blank and hand to hand.
const BY_FIRE: f32 = 0.08;
const BY_MELEE: f32 = 0.25;

pub(super) const ATTACK: &str = "attack";

args! {
    struct AttackArgs {
        unit: Id = Arg::piece(kind::UNIT, "Who attacks"),
        target: Id = Arg::piece(kind::UNIT, "Whom it attacks").target(),
    }
}

pub fn verb<R: Tabletop>() -> Verb<R> {
    let spec = Spec::new(ATTACK, "Names an attack for which there is no table, as Galloper does when it plays a side");
    Verb::new(spec.by(Authority::Owner).story(Story::Untold), attack).offered(|_| Offer::Hidden)
}

fn attack<R: Tabletop>(cx: &mut Cx<R>, AttackArgs { unit, target }: &AttackArgs) -> Outcome {
    for id in [unit, target] {
        let piece = cx.base(id)?.clone();
        cx.require_active(&piece)?;
    }
    cx.instruct(
        "",
        format_args!("Resolve the attack of {unit} on {target} from your own book, and record the result."),
    );
    Ok(Then::Done)
}

/// No rule: it only makes nearer, more exposed and weaker enemies the better targets.
pub(super) fn guess_fire(attack: Attack, reach: f32) -> Option<Exchange> {
    let exposed = BY_FIRE * exposure(attack) * (1.0 - attack.inches / reach / 2.0);
    let inflicted = Toll { lost: exposed * attack.by.strength as f32, ..Toll::default() };
    (attack.inches <= reach).then(|| Exchange { inflicted, ..Exchange::default() })
}

pub(super) fn guess_melee(attack: Attack) -> Exchange {
    let (ours, theirs) = (attack.by.strength as f32 * exposure(attack).sqrt(), attack.on.strength as f32);
    let toll = |by: f32| Toll { lost: BY_MELEE * by, beaten: by / (ours + theirs).max(1.0), ..Toll::default() };
    Exchange { inflicted: toll(ours), suffered: toll(theirs) }
}

fn exposure(attack: Attack) -> f32 {
    match attack.shelter.unwrap_or(attack.on.shelter) {
        Shelter::Open => 1.0,
        Shelter::Soft => 0.65,
        Shelter::Hard => 0.4,
    }
}
