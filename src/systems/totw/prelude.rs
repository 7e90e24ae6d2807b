//! What nearly every chapter uses.

pub use std::rc::Rc;

pub use itertools::Itertools;

pub use super::Totw;
pub(super) use super::markers as marker;
pub use super::picks::*;
pub use super::pieces::*;
pub use super::sequence::{Phase, check_go, is_time_for};
pub use super::tables::Tables;
pub use super::words::*;
pub use crate::battle::{Base, CARD, Due, END, Ends, HITS, Lasts, MarkerSpec, SETUP, Sight, Status, kind};
pub use crate::engine::{
    Arg, Audience, Authority, BLIND, Dice, DiceRow, Die, Id, Inches, Kind, Modifiers, NotPlayed, Offer, Outcome,
    ParamName, Pick, Refusal, Roll, Spec, Story, Suggestion, Then, Tone, Variant, text,
};
pub(crate) use crate::engine::{args, words};

pub type Cx<'a> = crate::engine::Cx<'a, Totw>;
pub type World<'a> = crate::engine::World<'a, Totw>;
pub type DialogCx<'a> = crate::engine::DialogCx<'a, Totw>;
pub type Verb = crate::engine::Verb<Totw>;

/// A rule that stops a piece from doing something. `why` follows the piece's name: "is suppressed".
#[derive(Clone, Copy)]
pub struct Restriction {
    pub section: &'static str,
    pub why: &'static str,
}

impl Restriction {
    /// The first of these rules that applies.
    pub fn first<const N: usize>(rules: [(bool, &'static str, &'static str); N]) -> Option<Self> {
        rules.into_iter().find(|(applies, ..)| *applies).map(|(_, section, why)| Self { section, why })
    }
}

/// Refuses the line, unless it is forced, if a rule bars the piece.
pub fn enforce(cx: &mut Cx, piece: &Base, restriction: Option<Restriction>) -> Result<(), NotPlayed> {
    restriction
        .map_or(Ok(()), |restriction| cx.forbid(restriction.section, format_args!("{piece} {}", restriction.why)))
}

/// Refuses a line that has no meaning, even when forced.
pub fn refuse<T>(section: &str, reason: impl std::fmt::Display) -> Result<T, NotPlayed> {
    Err(Refusal::under(section, reason).into())
}

/// The piece that a line names, which must still be in play.
pub fn in_play<T>(cx: &Cx, id: &Id) -> Result<Rc<T>, Refusal>
where
    T: Variant<Piece> + std::ops::Deref<Target = Base>,
{
    let piece = cx.get::<T>(id)?;
    cx.require_active(&piece).map(|()| piece)
}

/// Whether whoever gave the line may know this piece by its own id.
pub fn viewer_knows(cx: &Cx, id: &Id) -> bool {
    cx.audience_of(id).includes(cx.viewer())
}

/// Logs what `speak` says for those who may know this piece, whatever else the line names.
pub fn about<'a, T>(cx: &mut Cx<'a>, id: &Id, speak: impl FnOnce(&mut Cx<'a>) -> T) -> T {
    let audience = cx.audience_of(id);
    cx.with_audience(audience, speak)
}

/// A rule that only a blind's owner can check. A position in which the blind is masked cannot check it at all.
pub fn forbid_for_blind(
    cx: &mut Cx,
    blind: &Id,
    section: &str,
    reason: impl std::fmt::Display,
) -> Result<(), NotPlayed> {
    if cx.base(blind)?.sight == Sight::Masked {
        return Ok(());
    }
    cx.forbid_in_secret(cx.audience_of(blind), section, reason)
}

/// Rolls one row of dice, with a line on why they are what they are.
pub fn roll_for(
    cx: &mut Cx,
    section: &str,
    purpose: &str,
    who: &Id,
    dice: Dice,
    why: &dyn std::fmt::Display,
) -> Result<u32, NotPlayed> {
    Ok(cx.roll(&Roll::new(section, purpose).row(DiceRow::new(who, dice).why(why)))?.iter().sum())
}

/// A count or a figure from the tables, as a score that modifiers can move.
pub fn signed(number: u32) -> i32 {
    i32::try_from(number).unwrap_or(i32::MAX)
}

/// The pieces that a line may have made due for something: those that it edited, or all if it changed the game's state.
pub fn affected<T: Variant<Piece>>(world: &World) -> Vec<Rc<T>> {
    match world.has_changed_only_pieces() {
        true => world.touched().filter_map(|id| world.find(id)).collect(),
        false => world.all::<T>().cloned().collect(),
    }
}
