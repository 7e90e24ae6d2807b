//! The verbs that the engine gives every game.

use crate::engine::{
    Arg, Authority, Cx, Fields, Id, Kind, Line, Move, Offer, Outcome, Referee, Refusal, Rules, Spec, Story, Then, Verb,
    World, args,
};

pub const UNDO: &str = "undo";
pub const REDO: &str = "redo";
pub const AMEND: &str = "amend";
pub const AUTO: &str = "auto";

args! {
    pub struct StepsArgs {
        steps: Option<u32> = Arg::word("How many lines; one if left out"),
    }
}

args! {
    pub struct AmendArgs {
        back: u32 = Arg::word("How many steps back it is, counted as for `undo`"),
        line: Option<String> = Arg::key("The line that it should have been").of(Kind::Text),
        drop: bool = Arg::key("It should not have been played at all"),
    }
}

args! {
struct AutoArgs {
side: Option<Id> = Arg::piece(&["side"], "The side to move for, if not the one that Galloper has been given"),
}
}

impl Move {
    /// For the line `auto`, which the engine leaves to the opponent: the side that it names, if any.
    pub fn asks_opponent(&self) -> Option<Option<Id>> {
        match self.lines.as_slice() {
            [line] if line.verb == AUTO && line.keys.is_empty() && line.words.len() < 2 => {
                Some(line.words.first().map(|side| Id::new(side)))
            }
            _ => None,
        }
    }
}

impl Line {
    /// The line that puts these lines in place of the step that is so far back. With none, it drops the step.
    pub fn amending(back: usize, lines: &[Self]) -> Self {
        let amend = Self::new(AMEND).word(back);
        match lines {
            [] => amend.key(AmendArgs::drop.as_str(), "yes"),
            lines => amend.key(AmendArgs::line.as_str(), itertools::join(lines, "; ")),
        }
    }
}

pub fn own_verbs<R: Referee>() -> impl Iterator<Item = Verb<R>> {
    let auto = Spec::new(AUTO, "Has Galloper take the next action of the side that it plays").by(Authority::Anyone);
    let auto = Verb::new(auto.story(Story::Untold), auto_stands_alone);
    let setting = Spec::new("setting", "Changes a house rule").fields(Fields::Settings).story(Story::Untold);
    let undo = Spec::new(UNDO, "Takes back lines, with their dice and cards").by(Authority::Anyone);
    let amend =
        Spec::new(AMEND, "Puts an earlier step right, and plays the later ones again with the same dice and cards");
    [
        Verb::new(setting, change_settings).offered(offer_settings),
        Verb::new(undo, stands_alone::<R, StepsArgs>),
        Verb::new(Spec::new(REDO, "Plays undone lines again"), stands_alone::<R, StepsArgs>),
        Verb::new(amend.story(Story::Untold), stands_alone::<R, AmendArgs>),
    ]
    .into_iter()
    .chain(R::HAS_OPPONENT.then(|| auto.offered(|_| Offer::Hidden)))
}

fn offer_settings<R: Referee>(world: &World<R>) -> Offer {
    Offer::shown_if(!world.setup.settings.is_empty() || R::has_seats(world))
}

fn change_settings<R: Rules>(cx: &mut Cx<R>, _: &()) -> Outcome {
    if cx.given_fields().is_empty() {
        return Err(Refusal::new("`setting` needs KEY=VALUE").into());
    }
    for (name, value) in cx.given_fields().iter() {
        let was = cx.setting(name);
        cx.change_setting(name, value);
        cx.explain("", format_args!("The setting {name} is now {value}; it was {was}."));
    }
    Ok(Then::Done)
}

/// These verbs act on the history, so they come here only when joined to other lines or asked for odds.
fn stands_alone<R: Rules, A>(_: &mut Cx<R>, _: &A) -> Outcome {
    Err(Refusal::new("undo, redo and amend stand on a line of their own, and have no odds").into())
}

fn auto_stands_alone<R: Rules>(_: &mut Cx<R>, args: &AutoArgs) -> Outcome {
    let line = args.side.iter().fold(Line::new(AUTO), Line::word);
    Err(Refusal::new(format!("`{line}` stands on a line of its own, and has no odds")).into())
}
