//! Close assault, which is Galloper's stand-in throughout.

use std::cmp::Ordering;

use itertools::Itertools;

use super::pieces::{Cover, Unit};
use super::sequence::Phase;
use super::{STAND_INS, Simon, casualties, movement, shot_dialog, standing};
use crate::battle::kind;
use crate::engine::{
    Arg, Authority, Cx, DialogCx, DiceRow, Die, Id, Modifiers, NotPlayed, Offer, Outcome, ParamName, Roll, Spec,
    Suggestion, Then, Verb, args,
};

args! {
    struct AssaultArgs {
        attacker: Id = Arg::piece(kind::UNIT, "Who assaults"),
        target: Id = Arg::piece(kind::UNIT, "Who defends"),
        cover: Option<Cover> = Arg::key("The defender's cover, which is remembered").keys(super::shot_dialog::COVER_KEYS),
    }
}

pub fn verbs() -> Vec<Verb<Simon>> {
    let spec = Spec::new("assault", "Fights a close assault").section("Battle").key('c').by(Authority::Owner);
    vec![Verb::with_dialog(spec, assault, suggest).offered(|world| Offer::timely_if(world.is_now(&[Phase::Assault])))]
}

fn assault(cx: &mut Cx<Simon>, args: &AssaultArgs) -> Outcome {
    if let Some(cover) = args.cover {
        cx.edit::<Unit>(&args.target)?.cover = cover;
    }
    let (attacker, defender) = (cx.on_table(&args.attacker)?, cx.on_table(&args.target)?);
    cx.require_enemies(&attacker, &defender)?;
    cx.warn_unless_in(&[Phase::Assault], None, "assault");
    if attacker.has_assaulted {
        cx.warn(cx.section(), format_args!("Out of sequence: {attacker} has already assaulted."));
    }
    cx.edit::<Unit>(&attacker.id)?.has_assaulted = true;
    cx.close_with(&attacker.id, &defender.id)?;
    cx.stand_in("in a close assault each adds its strength to a d10; the lower is hit and falls back", STAND_INS);

    let (attack, defence) = scores(cx, &attacker, &defender)?;
    cx.explain(cx.section(), format_args!("{attacker} scores {attack}, and {defender} {defence}."));

    let (winner, losers) = match attack.cmp(&defence) {
        Ordering::Greater => ("attacker", vec![&defender]),
        Ordering::Less => ("defender", vec![&attacker]),
        Ordering::Equal => ("none", vec![&attacker, &defender]),
    };
    for loser in losers {
        let survives = casualties::hit(cx, &loser.id, 1)?;
        if survives && attack != defence {
            movement::fall_back(cx, &loser.id)?;
        }
    }
    cx.fact("winner", winner);
    standing::review_losses(cx);
    Ok(Then::Done)
}

/// Rolls the attacker's score and the defender's.
fn scores(cx: &mut Cx<Simon>, attacker: &Unit, defender: &Unit) -> Result<(i64, i64), NotPlayed> {
    let mut cover = Modifiers::default();
    cover.add_if(defender.is_in_cover(), &cx.tables().stand_ins.assault_cover);
    let attacker_adds = format!("strength +{}", attacker.strength);
    let defender_adds = match cover.total() {
        0 => format!("strength +{}", defender.strength),
        _ => format!("strength +{}, {cover}", defender.strength),
    };
    let roll = Roll::new(cx.section(), "in the assault")
        .row(DiceRow::new(&attacker.id, Die::D10.one()).why(&attacker_adds))
        .row(DiceRow::new(&defender.id, Die::D10.one()).why(&defender_adds));
    let mut faces = cx.roll(&roll)?.into_iter();
    let mut score = |unit: &Unit| i64::from(faces.next().unwrap_or(0)) + i64::from(unit.strength);
    Ok((score(attacker), score(defender) + i64::from(cover.total())))
}

fn suggest(dialog: &DialogCx<Simon>, args: &AssaultArgs, param: ParamName) -> Suggestion {
    match (param, dialog.find::<Unit>(&args.attacker)) {
        (AssaultArgs::attacker, _) => {
            let active_side_first = dialog.units().sorted_by_cached_key(|unit| {
                (unit.side != dialog.turn_state().side, dialog.gap_to_the_enemy(&unit.id))
            });
            Suggestion::of_pieces(active_side_first.map(|unit| &unit.base))
        }
        (AssaultArgs::target, Some(attacker)) => {
            dialog.nearest_to(&attacker.id, shot_dialog::enemies(dialog, &attacker))
        }
        (AssaultArgs::cover, Some(_)) => shot_dialog::cover(dialog, Some(&args.target)),
        _ => Suggestion::default(),
    }
}
