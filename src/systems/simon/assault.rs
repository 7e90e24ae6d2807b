//! Close assault, which is Galloper's stand-in throughout.

use std::cmp::Ordering;

use super::pieces::{Cover, Unit};
use super::sequence::Phase;
use super::{STAND_INS, Simon, casualties, fire, movement, standing};
use crate::battle::kind;
use crate::engine::{Args, Cx, Die, Modifiers, Offer, Outcome, Param, Roll, Row, Spec, Suggestion, Then, Verb, World};

pub fn verbs() -> Vec<Verb<Simon>> {
    let spec = Spec::new("assault", "Fights a close assault")
        .section("Battle")
        .key('c')
        .param(Param::piece("attacker", kind::UNIT, "Who assaults"))
        .param(Param::piece("target", kind::UNIT, "Who defends"))
        .param(Param::key::<Cover>("cover", "The defender's cover, which is remembered"));
    vec![
        Verb::new(spec, assault).offered(|world| Offer::timely_if(world.is_now(&[Phase::Assault]))).suggesting(suggest),
    ]
}

fn assault(cx: &mut Cx<Simon>, args: &Args) -> Outcome {
    if let Some(cover) = args.get("cover") {
        cx.edit::<Unit>(args.id("target")?)?.cover = cover;
    }
    let (attacker, defender) = (cx.on_table(args.id("attacker")?)?, cx.on_table(args.id("target")?)?);
    cx.require_enemies(&attacker, &defender)?;
    cx.expect(&[Phase::Assault], None, "assault");
    cx.stand_in("in a close assault each adds its strength to a d10; the lower is hit and falls back", STAND_INS);

    let mut cover = Modifiers::default();
    cover.add_if(defender.is_in_cover(), &cx.tables().stand_ins.assault_cover);
    let (section, and) = (cx.section(), if cover.total() == 0 { "" } else { ", " });
    let reasons = (format!("strength +{}", attacker.strength), format!("strength +{}{and}{cover}", defender.strength));
    let roll = Roll::new(section, "in the assault")
        .row(Row::new(&attacker.id, Die::D10.one()).why(&reasons.0))
        .row(Row::new(&defender.id, Die::D10.one()).why(&reasons.1));
    let mut faces = cx.roll(&roll)?.into_iter();
    let mut score = |unit: &Unit| i64::from(faces.next().unwrap_or(0)) + i64::from(unit.strength);
    let (attack, defence) = (score(&attacker), score(&defender) + i64::from(cover.total()));
    cx.explain(section, format_args!("{attacker} scores {attack}, and {defender} {defence}."));

    let (winner, losers) = match attack.cmp(&defence) {
        Ordering::Greater => ("attacker", vec![&defender]),
        Ordering::Less => ("defender", vec![&attacker]),
        Ordering::Equal => ("none", vec![&attacker, &defender]),
    };
    for loser in losers {
        if casualties::hit(cx, &loser.id, 1)? && attack != defence {
            movement::fall_back(cx, &loser.id)?;
        }
    }
    cx.fact("winner", winner);
    standing::take_stock(cx);
    Ok(Then::Done)
}

fn suggest(world: &World<Simon>, args: &Args, param: &str) -> Suggestion {
    match world.drafted::<Unit>(args, "attacker").filter(|_| param != "attacker") {
        Some(attacker) => fire::suggest_shot(world, &attacker, args, param),
        None => {
            let (active, other): (Vec<_>, Vec<_>) = world.units().partition(|unit| unit.side == world.board().side);
            Suggestion::of_pieces(
                active.into_iter().chain(other).filter(|_| param == "attacker").map(|unit| &unit.base),
            )
        }
    }
}
