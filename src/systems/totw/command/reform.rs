//! Re-forming remnants into one makeshift unit: round a standard (11.2), or under a commissar.

use crate::systems::totw::losses;
use crate::systems::totw::prelude::*;

args! {
    struct ReformArgs {
        units: Vec<Id> = Arg::piece(kind::UNIT, "The unit that is kept, and then those that give figures"),
        by: Option<Id> = Arg::key("A commissar, who needs no standard or order").of(Kind::Piece(kind::LEADER)),
    }
}

pub fn verb() -> Verb {
    let spec =
        Spec::new("reform", "Pours the figures of weakened units into the first").section("11.2").by(Authority::Owner);
    Verb::with_dialog(spec, reform, suggest).offered(offer)
}

fn commissars<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Leader>> {
    world.all::<Leader>().filter(|leader| leader.role == Role::Commissar && leader.is_active())
}

fn is_round_its_standard(world: &World, unit: &Unit) -> bool {
    unit.command(world).is_some_and(|command| command.standard && command.order == Order::Consolidate)
}

/// Weakened units that have a fellow to join, and the means to do it.
fn remnants<'w>(world: &'w World) -> Vec<&'w Rc<Unit>> {
    let most = world.tables().command.reform_to;
    let weak = units(world).filter(|unit| unit.arm.has_rifles() && unit.strength < most).collect_vec();
    let has_means = |unit: &Unit| {
        is_round_its_standard(world, unit) || commissars(world).any(|commissar| commissar.side == unit.side)
    };
    let has_fellow =
        |unit: &Unit| weak.iter().any(|it| it.id != unit.id && it.parent == unit.parent && it.arm == unit.arm);
    weak.iter().copied().filter(|unit| has_fellow(unit) && has_means(unit)).collect()
}

fn offer(world: &World) -> Offer {
    let useful = commands(world).any(|command| command.standard) || commissars(world).next().is_some();
    offer_for(
        useful,
        remnants(world),
        "it needs two weak units, and a commissar or a standard and consolidate",
        |unit| world.is_acting(unit) && is_round_its_standard(world, unit),
    )
}

fn suggest(world: &DialogCx, args: &ReformArgs, param: ParamName) -> Suggestion {
    let Some(unit) = first_unit(world, &args.units).filter(|_| param == ReformArgs::by) else {
        return rows_of(&remnants(world).into_iter().sorted_by_key(|unit| !world.is_acting(unit)).collect_vec());
    };
    let own = || commissars(world).filter(|commissar| commissar.side == unit.side);
    let needed = own().next().filter(|_| !is_round_its_standard(world, &unit));
    Suggestion { irrelevant: own().next().is_none(), ..among(own()).starting_at(needed.map(|commissar| &commissar.id)) }
}

fn reform(cx: &mut Cx, args: &ReformArgs) -> Outcome {
    let units: Vec<Rc<Unit>> = args.units.iter().map(|id| in_play(cx, id)).try_collect()?;
    let Some((kept, donors)) = units.split_first().filter(|(_, donors)| !donors.is_empty()) else {
        return refuse("11.2", "name at least two units");
    };
    if !kept.arm.has_rifles() || donors.iter().any(|donor| donor.arm != kept.arm || donor.side != kept.side) {
        return refuse("11.2", "only one side's companies, or its squadrons, can be re-formed together");
    }
    let commissar = args.by.as_ref().map(|id| in_play::<Leader>(cx, id)).transpose()?;
    check_means(cx, kept, donors, commissar.as_deref())?;
    let most = cx.tables().command.reform_to;
    let mut room = most.saturating_sub(kept.strength);
    if room == 0 {
        return refuse("11.2", format_args!("{kept} already has {most} figures"));
    }
    for donor in donors {
        let figures = room.min(donor.strength);
        hand_over(cx, "11.2", donor, &kept.id, figures)?;
        room -= figures;
    }
    cx.place("11.2", &kept.id, &marker::MAKESHIFT, 1)?;
    if commissar.is_some() {
        cx.edit::<Unit>(&kept.id)?.training = Training::Militia;
        cx.explain("Russia", format_args!("{kept} is now militia."));
    }
    Ok(Then::Done)
}

fn check_means(cx: &mut Cx, kept: &Unit, donors: &[Rc<Unit>], commissar: Option<&Leader>) -> Result<(), NotPlayed> {
    if let Some(leader) = commissar {
        let is_his_phase = cx.in_phase(Phase::Command.word()) && cx.turn_state().side == leader.side;
        if cx.turn_state().card.as_ref() != Some(&leader.id) && !is_his_phase {
            cx.warn("2", format_args!("It is not {whose} go.", whose = text::possessive(&leader)));
        }
        let is_theirs = leader.role == Role::Commissar && leader.side == kept.side;
        return enforce(cx, leader, Restriction::first([(!is_theirs, "Russia", "is not a commissar of their side")]));
    }
    check_go(cx, kept, &[Phase::Movement, Phase::Command]);
    let restriction = Restriction::first([
        (!is_round_its_standard(cx, kept), "11.2", "can be re-formed only with a standard, under a consolidate order"),
        (donors.iter().any(|donor| donor.parent != kept.parent), "11.2", "takes figures only from its own command"),
    ]);
    enforce(cx, kept, restriction)
}

/// Moves figures from one unit to another. A unit that gives its last is merged.
pub fn hand_over(cx: &mut Cx, section: &str, donor: &Unit, taker: &Id, figures: u32) -> Result<(), Refusal> {
    if figures == 0 {
        return Ok(());
    }
    let receiver = cx.base_mut(taker)?;
    let strength = receiver.strength.saturating_add(figures);
    receiver.set_strength(strength);
    cx.base_mut(&donor.id)?.strength = donor.strength.saturating_sub(figures);
    let moved = text::counted(figures, "figure", "figures");
    cx.instruct(section, format_args!("Move {moved} from {donor} to {taker}, which now has {strength}."));
    if figures >= donor.strength {
        losses::remove(cx, section, &donor.id, Status::Merged)?;
    }
    Ok(())
}
