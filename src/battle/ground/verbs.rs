//! `at` and `measure`, by which the players put the estimates right.

use itertools::Itertools;

use crate::battle::{Base, SETUP, Tabletop};
use crate::engine::{
    Arg, Authority, BLIND, Cx, DialogCx, Id, Inches, Measurement, Offer, Outcome, ParamName, Refusal, Spec, Story,
    Suggestion, Then, Verb, World, args,
};

/// The oldest are forgotten first. They matter only while both pieces stay where they were.
const MOST_MEASUREMENTS: usize = 24;

args! {
    struct AtArgs {
        who: Vec<Id> = Arg::piece(&["unit", "command", BLIND], "Who is there"),
        place: Id = Arg::word("The place, or the troops that it is beside"),
    }
}

args! {
    struct MeasureArgs {
        from: Vec<Id> = Arg::piece(&["unit", BLIND], "From whom"),
        to: Id = Arg::piece(&["unit", BLIND], "To whom"),
        range: Option<Inches> = Arg::key("The inches between them, by the tape"),
        sight: Option<bool> = Arg::key("Whether they can see each other"),
    }
}

pub fn verbs<R: Tabletop>() -> [Verb<R>; 2] {
    let at_spec = Spec::new("at", "Says where troops are on the table").key('@').by(Authority::Owner);
    let measure_spec =
        Spec::new("measure", "Gives the true range or line of sight between troops").by(Authority::Anyone);
    let offer_at = |world: &World<R>| match world.keeps_positions() {
        true => Offer::timely_if(world.in_phase(SETUP)),
        false => Offer::Hidden,
    };
    [
        Verb::with_dialog(at_spec.story(Story::Untold), at, suggest_at).offered(offer_at),
        Verb::new(measure_spec.story(Story::Untold), measure).offered(|world| Offer::shown_if(world.keeps_positions())),
    ]
}

fn at<R: Tabletop>(cx: &mut Cx<R>, args: &AtArgs) -> Outcome {
    args.who.iter().try_for_each(|id| cx.correct_spot(id, &args.place))?;
    Ok(Then::Done)
}

/// Those that nobody has placed come first.
fn suggest_at<R: Tabletop>(world: &DialogCx<R>, args: &AtArgs, param: ParamName) -> Suggestion {
    if param == AtArgs::place {
        return world.suggest_places(args.who.first());
    }
    let is_named =
        |piece: &&R::Piece| world.is_on_table(piece) && (Base::alias(piece).is_some() || !world.is_hidden(piece));
    let pieces = world.pieces().filter(is_named).sorted_by_key(|piece| (piece.parent.is_some(), piece.at.is_some()));
    Suggestion::of_pieces(pieces.map(|piece| &**piece))
}

impl<R: Tabletop> Cx<'_, R> {
    pub(in crate::battle) fn correct_spot(&mut self, id: &Id, place: &Id) -> Result<(), Refusal> {
        let (area, terrain) = (self.heading(place)?.area, self.terrain());
        let (piece, from) = self.on_the_table(id)?;
        let at = match area.size {
            (0, 0) if self.piece_or_alias(place).is_none() => area.at,
            _ => terrain.find_room(area.at, from, &self.crowd(piece.side.as_ref())),
        };
        let (verb, who) = (if self.in_phase(SETUP) { "deploys" } else { "is" }, piece.handle().clone());
        self.instruct("", format_args!("{who} {verb} {}.", terrain.describe(at)));
        self.put_at(id, at)
    }

    pub fn on_the_table(&self, id: &Id) -> Result<(R::Piece, crate::engine::Spot), Refusal> {
        let found = self.piece(id).and_then(|piece| Some((piece.clone(), self.spot_of(piece)?)));
        found.ok_or_else(|| match self.keeps_positions() {
            true => Refusal::new(format!("{} is not on the table", self.handle_of(id))),
            false => Refusal::new("this game keeps no positions: `setting positions=yes` turns them on"),
        })
    }
}

fn measure<R: Tabletop>(cx: &mut Cx<R>, args: &MeasureArgs) -> Outcome {
    if args.range.is_none() && args.sight.is_none() {
        return Err(Refusal::new("`measure` needs range=N or sight=yes|no").into());
    }
    let (other, to) = cx.on_the_table(&args.to)?;
    for id in &args.from {
        let (piece, from) = cx.on_the_table(id)?;
        let measurements = &mut cx.turn_state_mut().measurements;
        let earlier = measurements.iter().position(|it| it.joins(from, to)).map(|place| measurements.remove(place));
        let (range, sight) = earlier.map_or((None, None), |it| (it.range, it.sight));
        measurements.push(Measurement { from, to, range: args.range.or(range), sight: args.sight.or(sight) });
        measurements.drain(..measurements.len().saturating_sub(MOST_MEASUREMENTS));
        let range = args.range.map(|inches| format!("are {inches} inches apart"));
        let sight = args.sight.map(|sees| format!("{} see each other", if sees { "can" } else { "cannot" }));
        let facts = range.into_iter().chain(sight).join(", and ");
        cx.explain("", format_args!("{} and {} {facts}.", piece.handle(), other.handle()));
    }
    Ok(Then::Done)
}
