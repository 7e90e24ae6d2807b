//! `nickname`, for the systems that have blinds.

use crate::battle::{Base, Tabletop};
use crate::engine::{
    Arg, Audience, Authority, BLIND, Cx, Id, Kind, Offer, Outcome, Refusal, Spec, Story, Then, Verb, args,
};

/// It has to fit the roster beside its blind.
const MOST_CHARACTERS: usize = 30;

args! {
    struct NicknameArgs {
        blind: Id = Arg::piece(&[BLIND], "The blind"),
        name: String = Arg::word("What everyone calls it, such as where it stands; `none` takes it off").of(Kind::Text),
    }
}

pub fn nickname_verb<R: Tabletop>() -> Verb<R> {
    let spec = Spec::new("nickname", "Gives a blind a public name").key('N').by(Authority::Anyone).story(Story::Untold);
    Verb::new(spec, nickname).offered(|world| Offer::shown_if(world.pieces().any(|piece| Base::alias(piece).is_some())))
}

fn nickname<R: Tabletop>(cx: &mut Cx<R>, args: &NicknameArgs) -> Outcome {
    let (blind, name) = (cx.base(&args.blind)?.handle().clone(), args.name.trim());
    if name.chars().count() > MOST_CHARACTERS {
        return Err(Refusal::new(format!("a nickname has at most {MOST_CHARACTERS} characters")).into());
    }
    let nicknames = &mut cx.turn_state_mut().nicknames;
    let said = if ["", "none"].contains(&name) {
        nicknames.remove(&blind);
        format!("{blind} has no nickname now.")
    } else {
        nicknames.insert(blind.clone(), name.to_owned());
        format!("The blind {blind} is now called {name}.")
    };
    cx.with_audience(Audience::All, |cx| cx.explain("", said));
    Ok(Then::Done)
}
