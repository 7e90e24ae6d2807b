//! Russia: the Cossacks' pursuit, and a commander's bodyguard.

use crate::systems::totw::prelude::*;
use crate::systems::totw::{command, losses};

args! {
    struct CaughtArgs {
        unit: Id = Arg::piece(kind::UNIT, "The unit that they catch"),
    }
}

args! {
    struct StiffenArgs {
        bodyguard: Id = Arg::piece(kind::UNIT, "The bodyguard"),
        unit: Id = Arg::piece(kind::UNIT, "The unit that takes them"),
        figures: u32 = Arg::word("How many"),
    }
}

pub fn verbs() -> [Verb; 2] {
    let caught_spec = Spec::new("caught", "Destroys a beaten unit that pursuing Cossacks reach again")
        .section("Russia")
        .key('h')
        .by(Authority::Owner);
    let stiffen_spec = Spec::new("stiffen", "Hands a bodyguard's figures over to another unit")
        .section("Russia")
        .by(Authority::OwnerInGo);
    [
        Verb::with_dialog(caught_spec, caught, |world, _, _| likeliest(world, pursued(world))).offered(offer_caught),
        Verb::with_dialog(stiffen_spec, stiffen, suggest_stiffen)
            .offered(|world| Offer::shown_if(super::is_russia(world) && bodyguards(world).next().is_some())),
    ]
}

fn pursued<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Unit>> {
    units(world).filter(|unit| unit.has(&marker::PURSUED))
}

fn offer_caught(world: &World) -> Offer {
    let useful = super::is_russia(world) && fields_any(world, |unit| unit.is(Trait::Cossack));
    offer_for(useful, pursued(world), "Cossacks have beaten nobody in this turn", |unit| {
        unit.side != world.turn_state().side
    })
}

fn caught(cx: &mut Cx, args: &CaughtArgs) -> Outcome {
    super::require(cx, &[Period::Russia], "the Cossacks' pursuit")?;
    let unit = in_play::<Unit>(cx, &args.unit)?;
    if !unit.has(&marker::PURSUED) {
        cx.warn("Russia", format_args!("Cossacks have not beaten {unit} in this turn."));
    }
    cx.explain("Russia", format_args!("The Cossacks ride {unit} down."));
    losses::remove(cx, "Russia", &unit.id, Status::Destroyed)?;
    cx.fact("lost", unit.strength);
    Ok(Then::Done)
}

fn bodyguards<'w>(world: &'w World) -> impl Iterator<Item = &'w Rc<Unit>> {
    units(world).filter(|unit| unit.is(Trait::Bodyguard))
}

fn room_in(world: &World, unit: &Unit) -> u32 {
    world.tables().periods.russia.stiffen_to.saturating_sub(unit.strength)
}

fn can_stiffen(guard: &Unit, unit: &Unit) -> bool {
    unit.side == guard.side && unit.id != guard.id && unit.arm.has_rifles()
}

fn suggest_stiffen(world: &DialogCx, args: &StiffenArgs, param: ParamName) -> Suggestion {
    match (param, world.find::<Unit>(&args.bodyguard), world.find::<Unit>(&args.unit)) {
        (StiffenArgs::bodyguard, ..) => likeliest(world, bodyguards(world)),
        (StiffenArgs::unit, Some(guard), _) => {
            let takers = units(world).filter(|unit| can_stiffen(&guard, unit) && room_in(world, unit) > 0);
            among(takers.sorted_by_key(|unit| unit.strength))
        }
        (StiffenArgs::figures, Some(guard), Some(unit)) => counts(1, guard.strength.min(room_in(world, &unit))),
        _ => Suggestion::default(),
    }
}

fn stiffen(cx: &mut Cx, args: &StiffenArgs) -> Outcome {
    super::require(cx, &[Period::Russia], "a bodyguard")?;
    let (guard, unit) = (in_play::<Unit>(cx, &args.bodyguard)?, in_play::<Unit>(cx, &args.unit)?);
    let figures = args.figures;
    if !can_stiffen(&guard, &unit) {
        return refuse("Russia", format_args!("{guard} can stiffen only another company or squadron of its side"));
    }
    if !(1..=guard.strength).contains(&figures) {
        return refuse("Russia", format_args!("{guard} can give from 1 to {} figures", guard.strength));
    }
    enforce(cx, &guard, Restriction::first([(!guard.is(Trait::Bodyguard), "Russia", "is not a bodyguard")]))?;
    if figures > room_in(cx, &unit) {
        cx.forbid("Russia", format_args!("{unit} may not go above {} figures", cx.tables().periods.russia.stiffen_to))?;
    }
    command::hand_over(cx, "Russia", &guard, &unit.id, figures)?;
    Ok(Then::Done)
}
