//! Cover for whole commands, which is given once as they deploy.

use super::prelude::*;

args! {
    struct CoverArgs {
        who: Vec<Id> = Arg::piece(&["command", BLIND, "unit"], "Who is in it"),
        cover: Cover = Arg::word("The cover, remembered until each moves"),
    }
}

pub fn verbs() -> Vec<Verb> {
    let spec =
        Spec::new("cover", "Puts whole commands, or blinds, in cover").section("5.2").key('C').by(Authority::Owner);
    vec![
        Verb::with_dialog(spec.story(Story::Untold), cover, suggest)
            .offered(|world| Offer::timely_if(world.in_phase(SETUP))),
    ]
}

fn suggest(world: &DialogCx, _: &CoverArgs, param: ParamName) -> Suggestion {
    if param == CoverArgs::cover {
        return covers(None);
    }
    let deployed =
        world.pieces().filter(|piece| piece.blind().is_some() && piece.is_active() && piece.sight != Sight::Unseen);
    Suggestion::among(deployed.map(|piece| pick(piece)))
}

fn cover(cx: &mut Cx, args: &CoverArgs) -> Outcome {
    for id in &args.who {
        let piece = cx.base(id)?.clone();
        cx.require_active(&piece)?;
        if !cx.in_phase(SETUP) && !cx.is_acting(&piece) {
            cx.warn("2", format_args!("It is neither set-up nor {} go.", text::possessive(piece.handle().as_str())));
        }
        match cx.find::<Unit>(id) {
            Some(_) => cx.edit::<Unit>(id)?.cover = args.cover,
            None => put_in(cx, id, args.cover)?,
        }
        cx.explain("5.2", format_args!("{piece} is {}.", args.cover.phrase()));
    }
    Ok(Then::Done)
}

/// Gives a command and all its units, or a blank, this cover.
pub fn put_in(cx: &mut Cx, id: &Id, cover: Cover) -> Result<(), Refusal> {
    edit_blind(cx, id)?.cover = cover;
    let units = cx.members(id).filter_map(Unit::of).filter(|unit| unit.inside.is_none() && unit.aboard.is_none());
    for unit in units.map(|unit| unit.id.clone()).collect_vec() {
        cx.edit::<Unit>(&unit)?.cover = cover;
    }
    Ok(())
}
