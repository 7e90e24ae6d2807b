//! Markers, and when each ends.

use serde::{Deserialize, Serialize};

use super::{Base, END, SETUP, Tabletop};
use crate::engine::{Cx, Id, Refusal, Tone, Word, World, is_default, text};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Ends {
    /// Only when it is lifted.
    #[default]
    Never,
    /// As phase `end` begins.
    EndOfTurn,
    /// At the end of a turn, once this many more have ended.
    AfterTurns(u32),
    /// As this phase next begins.
    Phase(Word),
    /// As its owner's next activation begins.
    StartOfNextGo,
    /// At the end of an activation of its owner, once this many more have begun.
    AfterGoes(u32),
}

impl Ends {
    pub const END_OF_THIS_GO: Self = Self::AfterGoes(0);
    pub const END_OF_NEXT_GO: Self = Self::AfterGoes(1);

    /// It lasts so many turns, this one included.
    pub fn after_turns(turns: u32) -> Self {
        if turns <= 1 { Self::EndOfTurn } else { Self::AfterTurns(turns - 1) }
    }
}

/// A kind of marker. Systems declare theirs as statics.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MarkerSpec {
    pub name: Word,
    pub effect: Word,
    pub ends: Ends,
    /// Its character in the roster; `None` if it is only bookkeeping, with nothing on the table.
    pub sign: Option<char>,
    /// Amounts add up, each ending by itself. Otherwise placing it again restarts its time.
    pub adds_up: bool,
    /// Only its owner knows of it.
    pub secret: bool,
    /// It says what a piece may still do, so a player may not place or lift it by hand.
    pub is_umpires: bool,
}

impl MarkerSpec {
    pub const fn new(name: &'static str, sign: Option<char>, ends: Ends, effect: &'static str) -> Self {
        Self {
            name: Word::Borrowed(name),
            effect: Word::Borrowed(effect),
            ends,
            sign,
            adds_up: false,
            secret: false,
            is_umpires: sign.is_none(),
        }
    }

    pub const fn adding_up(mut self) -> Self {
        self.adds_up = true;
        self
    }

    pub const fn umpire_only(mut self) -> Self {
        self.is_umpires = true;
        self
    }

    pub const fn secret(mut self) -> Self {
        self.secret = true;
        self
    }

    /// A marker that the rules do not know.
    pub(super) fn players_own(name: &str) -> Self {
        Self { name: name.to_lowercase().into(), ..Self::new("", Some('+'), Ends::Never, "") }
    }
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Marker {
    pub name: Word,
    pub amount: u32,
    pub ends: Ends,
    pub secret: bool,
}

impl Base {
    pub fn has(&self, marker: &MarkerSpec) -> bool {
        self.markers.iter().any(|placed| placed.name == marker.name)
    }

    /// 0 if it has none, and otherwise 1 unless the marker has an amount.
    pub fn amount(&self, marker: &MarkerSpec) -> u32 {
        self.markers
            .iter()
            .filter(|placed| placed.name == marker.name)
            .fold(0, |sum, placed| sum.saturating_add(placed.amount))
    }

    /// Places a marker for its usual time.
    pub fn mark(&mut self, marker: &MarkerSpec) {
        self.mark_for(marker, 1, marker.ends.clone());
    }

    pub fn mark_for(&mut self, marker: &MarkerSpec, amount: u32, ends: Ends) {
        if !marker.adds_up {
            self.unmark(marker);
        }
        match self.markers.iter_mut().find(|placed| placed.name == marker.name && placed.ends == ends) {
            Some(placed) => placed.amount = placed.amount.saturating_add(amount),
            None if amount == 0 => {}
            None => self.markers.push(Marker { name: marker.name.clone(), amount, ends, secret: marker.secret }),
        }
    }

    pub fn unmark(&mut self, marker: &MarkerSpec) {
        self.markers.retain(|placed| placed.name != marker.name);
    }

    /// Takes some of a marker's amount off, oldest first.
    pub fn lessen(&mut self, marker: &MarkerSpec, mut amount: u32) {
        for placed in self.markers.iter_mut().filter(|placed| placed.name == marker.name) {
            let taken = amount.min(placed.amount);
            (placed.amount, amount) = (placed.amount - taken, amount - taken);
        }
        self.markers.retain(|placed| placed.amount > 0);
    }
}

impl<R: Tabletop> World<'_, R> {
    /// When a marker on this piece ends, as in "until the end of Markov's go". Empty if it never does.
    pub fn until(&self, piece: &Base, ends: &Ends) -> String {
        let owner = piece.parent.as_ref().and_then(|parent| self.base(parent).ok()).unwrap_or(piece);
        let owner = if owner.alias().is_some() { owner.handle().to_string() } else { self.title_of(&owner.id) };
        match ends {
            Ends::Never => String::new(),
            Ends::EndOfTurn => "until the end of the turn".to_owned(),
            Ends::AfterTurns(more) => {
                let coming = u32::from(self.in_phase(SETUP) || self.in_phase(END));
                format!("until the end of turn {}", self.turn_state().turn.saturating_add(coming).saturating_add(*more))
            }
            Ends::Phase(phase) => format!("until the {phase} phase"),
            Ends::StartOfNextGo => format!("until {} next go", text::possessive(&owner)),
            Ends::AfterGoes(0) => "until the end of this go".to_owned(),
            Ends::AfterGoes(1) => format!("until the end of {} next go", text::possessive(&owner)),
            Ends::AfterGoes(goes) => format!("for {goes} more goes of {owner}"),
        }
    }
}

impl<R: Tabletop> Cx<'_, R> {
    /// Places a marker for its usual time, and says so: "Mark K2 suppressed until the end of Markov's next go".
    pub fn place(&mut self, section: &str, id: &Id, marker: &MarkerSpec, amount: u32) -> Result<(), Refusal> {
        self.place_for(section, id, marker, amount, marker.ends.clone())
    }

    pub fn place_for(
        &mut self,
        section: &str,
        id: &Id,
        marker: &MarkerSpec,
        amount: u32,
        ends: Ends,
    ) -> Result<(), Refusal> {
        self.say_with(Tone::Do, section, |world| {
            let piece = world.base(id).ok()?;
            let amount = if marker.adds_up || amount != 1 { amount.to_string() } else { String::new() };
            let words = [world.handle_of(&piece.id), marker.name.to_string(), amount, world.until(piece, &ends)];
            let effect = if marker.effect.is_empty() { String::new() } else { format!(": {}", marker.effect) };
            let what = words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
            Some(format!("Mark {what}{effect}."))
        });
        self.base_mut(id)?.mark_for(marker, amount, ends);
        Ok(())
    }

    /// Lifts the markers that end with this turn, and counts it off those that last longer.
    pub(super) fn end_turn_for_markers(&mut self) -> Result<(), Refusal> {
        self.expire(None, &Ends::EndOfTurn)?;
        let counts_turns = |piece: &Base| piece.markers.iter().any(|marker| matches!(marker.ends, Ends::AfterTurns(_)));
        self.edit_each(counts_turns, |piece| {
            for marker in &mut piece.markers {
                if let Ends::AfterTurns(more) = marker.ends {
                    marker.ends = Ends::after_turns(more);
                }
            }
        })
    }

    /// Lifts the markers whose time has come from these pieces and all that belongs to them, or else from every piece.
    pub(super) fn expire(&mut self, whose: Option<&[Id]>, time: &Ends) -> Result<(), Refusal> {
        let pieces = whose.map_or_else(|| self.pieces().collect(), |ids| self.with_members(ids));
        let is_ending = |piece: &&R::Piece| piece.markers.iter().any(|marker| marker.ends == *time);
        let ending: Vec<R::Piece> = pieces.into_iter().filter(is_ending).cloned().collect();
        let specs = if ending.is_empty() { Vec::new() } else { R::markers(self.tables()) };
        for piece in ending {
            let on_table = |marker: &&Marker| specs.iter().all(|spec| spec.name != marker.name || spec.sign.is_some());
            for marker in
                piece.markers.iter().filter(|marker| marker.ends == *time && piece.is_active()).filter(on_table)
            {
                let to = self.audience_of_marker(&piece, marker.secret);
                self.with_audience(to, |cx| {
                    cx.instruct(
                        "",
                        format_args!("Lift {} {} marker.", text::possessive(&cx.handle_of(&piece.id)), marker.name),
                    )
                });
            }
            self.base_mut(&piece.id)?.markers.retain(|marker| marker.ends != *time);
        }
        Ok(())
    }
}
