//! Rolls that the campaign cannot do without: players make them, or else `next` does.

use itertools::Itertools;

use super::Cx;
use crate::engine::{Dice, DiceRow, Id, NotPlayed, Roll, Tone, Totals};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Roller {
    /// The dice of the line, given or rolled as in any other.
    Line,
    /// The program's own, which ask nobody, and so show nobody how many there are.
    Program,
}

impl Roller {
    /// The same dice for each of several pieces, and what each scored.
    pub fn each(self, cx: &mut Cx, section: &str, purpose: &str, who: &[&Id], dice: Dice) -> Result<Totals, NotPlayed> {
        if self == Self::Line {
            return cx.roll(&Roll::new(section, purpose).rows(who.iter().map(|id| DiceRow::new(id, dice))));
        }
        let (turn, dealt) = (cx.turn_state().turn, cx.turn_state().deck.drawn.len());
        let totals = who.iter().map(|id| {
            let mut stream = cx.stream(format_args!("{turn} {dealt} {} {purpose} {id}", cx.turn_state().phase));
            let faces = (0..dice.count).map(|_| stream.face(dice.die)).collect_vec();
            let rolled = faces.iter().format(" ");
            cx.say(
                Tone::Dice,
                section,
                format_args!("{} {purpose}: {dice}. Galloper rolled {rolled}.", cx.handle_of(id)),
            );
            faces.iter().map(|face| dice.score(*face)).sum::<u32>()
        });
        Ok(totals.collect())
    }

    pub fn one(self, cx: &mut Cx, section: &str, purpose: &str, who: &Id, dice: Dice) -> Result<u32, NotPlayed> {
        Ok(self.each(cx, section, purpose, &[who], dice)?.iter().sum())
    }
}
