//! The turn: by cards or by alternate moves, and the activations within it.

use itertools::Itertools;

use super::{Base, CARD, Card, Deck, END, Ends, Lasts, SETUP, Tabletop};
use crate::engine::{Audience, Cx, Id, NotPlayed, Refusal, Seen, Tone, Word, World};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sequence {
    /// Each side in turn goes through the phases, which are one activation of all that it has.
    Alternate { sides: Vec<Id>, phases: Vec<Word> },
    /// [`Tabletop::cards`] are dealt until none is left or one stops the turn; then come the `closing` phases.
    Cards { closing: Vec<Word> },
}

impl Sequence {
    pub const CARDS: Self = Self::Cards { closing: Vec::new() };

    /// Alternate moves, in which the side `first` leads; if there is none, the scenario's attacker or else the first side.
    pub fn alternate<R: Tabletop>(
        world: &World<R>,
        first: Option<&Id>,
        phases: impl IntoIterator<Item = Word>,
    ) -> Self {
        let first = first.or(world.scenario().attacker.as_ref());
        let mut sides: Vec<Id> = world.sides().cloned().collect();
        sides.sort_by_key(|side| Some(side) != first);
        Self::Alternate { sides, phases: phases.into_iter().collect() }
    }

    /// Every phase of a turn, once.
    pub fn phases(&self) -> Vec<Word> {
        match self {
            Self::Alternate { phases, .. } => phases.iter().cloned().chain([END.into()]).collect(),
            Self::Cards { closing } => {
                [CARD.into()].into_iter().chain(closing.iter().cloned()).chain([END.into()]).collect()
            }
        }
    }
}

/// What `next` does in place of what the [`Sequence`] says.
#[derive(Clone, Debug)]
pub enum Detour {
    /// This side's alternate move begins.
    Move(Id),
    /// This phase begins, for one side or for all.
    Phase(Word, Option<Id>),
    /// This card is up, though it comes from no deck.
    Card(Card),
    EndOfTurn,
}

/// How a `next` has been given.
#[derive(Clone, Copy, Debug)]
pub struct Advance<'a> {
    /// The card that a real deck gave.
    pub card: Option<&'a Id>,
    /// It is one of many on the way to the end of the turn, so nothing should come round again.
    pub is_to_end: bool,
}

/// When a system is called on during `next`. The board already shows the turn, phase, side and card.
#[derive(Clone, Copy, Debug)]
pub enum Moment<'a> {
    /// Before the deck is gathered.
    TurnBegins,
    /// After the activation that it starts has begun. A card that stops the turn comes here too.
    Dealt(&'a Card),
    /// After these pieces' markers have been brought up to date.
    GoBegins(&'a [Id]),
    /// Before these pieces' markers end.
    GoEnds(&'a [Id]),
    /// Any phase but `card`; `end` comes after the turn's markers have ended.
    PhaseBegins,
    /// Any phase or card, `setup` and `end` included.
    PhaseEnds,
}

impl<R: Tabletop> World<'_, R> {
    pub fn in_phase(&self, phase: &str) -> bool {
        self.turn_state().phase == phase
    }

    /// Whether the next `next` ends the activation that is under way.
    pub(super) fn is_last_step_of_go(&self) -> bool {
        match R::sequence(self) {
            Sequence::Alternate { phases, .. } => phases.last().is_none_or(|last| self.in_phase(last)),
            Sequence::Cards { .. } => true,
        }
    }

    /// Whether nothing more can happen in this phase, as far as this state shows.
    pub(super) fn is_idle(&self) -> bool {
        R::is_idle(self)
            && self.turn_state().over.is_none()
            && !self.turn_state().due.iter().any(|due| self.lapses(due))
    }

    /// Whether it is this piece's activation, or that of what it belongs to.
    pub fn is_acting(&self, piece: &Base) -> bool {
        self.turn_state().active.iter().any(|active| piece.id == *active || piece.is_in(active))
    }
}

impl<R: Tabletop> Cx<'_, R> {
    /// Ends this step and starts the next.
    pub fn advance(&mut self, advance: Advance) -> Result<(), NotPlayed> {
        let (sequence, card) = (R::sequence(self), advance.card);
        if card.is_some() {
            self.require_cards()?;
        }
        if !self.turn_state().finished.is_empty() {
            self.turn_state_mut().finished.clear();
        }
        self.skip_dues(Lasts::Step);
        R::on(self, Moment::PhaseEnds)?;
        let new_turn = self.in_phase(SETUP) || self.in_phase(END);
        if new_turn {
            self.begin_turn(&sequence)?;
        }
        if let Some(detour) = R::detour(self, advance)? {
            if card.is_some() {
                return Err(Refusal::new("no card is dealt from a deck now").into());
            }
            return self.take_detour(detour, &sequence);
        }
        match sequence {
            Sequence::Alternate { sides, phases } => self.next_phase(&sides, &phases, new_turn),
            Sequence::Cards { closing } if new_turn || self.in_phase(CARD) => self.deal(card, &closing),
            Sequence::Cards { .. } if card.is_some() => {
                Err(Refusal::new("no more cards are dealt in this turn").into())
            }
            Sequence::Cards { closing } => {
                self.end_go()?;
                let next = closing.iter().skip_while(|phase| !self.in_phase(phase)).nth(1).cloned();
                self.begin_phase(next)
            }
        }
    }

    fn take_detour(&mut self, detour: Detour, sequence: &Sequence) -> Result<(), NotPlayed> {
        self.end_go()?;
        match detour {
            Detour::Move(side) => self.begin_move(&side, &sequence.phases().into_iter().next().unwrap_or_default()),
            Detour::Phase(phase, side) => {
                self.turn_state_mut().side = side;
                self.begin_phase(Some(phase))
            }
            Detour::Card(card) => self.turn_up(&card),
            Detour::EndOfTurn => self.begin_phase(None),
        }
    }

    fn begin_turn(&mut self, sequence: &Sequence) -> Result<(), NotPlayed> {
        self.end_go()?;
        let turn = if self.in_phase(SETUP) { R::FIRST_TURN } else { self.turn_state().turn.saturating_add(1) };
        let turn_state = self.turn_state_mut();
        (turn_state.turn, turn_state.side, turn_state.card, turn_state.deck) = (turn, None, None, Deck::default());
        self.edit_each(|piece| piece.acted, |piece| piece.acted = false)?;
        self.say(Tone::Heading, "", format_args!("Turn {turn}."));
        R::on(self, Moment::TurnBegins)?;
        if matches!(sequence, Sequence::Cards { .. }) {
            self.gather_deck();
            if !self.turn_state().deck.undealt.is_empty() {
                self.explain("", "Every card goes back, and all are shuffled for the new turn.");
            }
        }
        Ok(())
    }

    fn next_phase(&mut self, sides: &[Id], phases: &[Word], new_turn: bool) -> Result<(), NotPlayed> {
        let within_move = phases.iter().skip_while(|phase| !self.in_phase(phase)).nth(1).cloned();
        if within_move.is_some() && !new_turn {
            return self.begin_phase(within_move);
        }
        self.end_go()?;
        let mover = self.turn_state().side.as_ref();
        let side = if new_turn { sides.first() } else { sides.iter().skip_while(|side| Some(*side) != mover).nth(1) };
        let (Some(side), Some(phase)) = (side, phases.first()) else { return self.begin_phase(None) };
        self.begin_move(side, phase)
    }

    fn begin_move(&mut self, side: &Id, phase: &Word) -> Result<(), NotPlayed> {
        let turn_state = self.turn_state_mut();
        (turn_state.side, turn_state.phase) = (Some(side.clone()), phase.clone());
        self.announce_phase();
        let movers = self
            .pieces()
            .filter(|piece| piece.is_of(side) && piece.id != *side && piece.parent.is_none() && piece.is_active());
        let movers = movers.filter(|piece| R::takes_part(self, piece)).map(|piece| piece.id.clone()).collect();
        self.begin_go(movers)?;
        self.open_phase()
    }

    fn deal(&mut self, named: Option<&Id>, closing: &[Word]) -> Result<(), NotPlayed> {
        self.end_go()?;
        let card = self.draw(named)?;
        self.turn_state_mut().card = card.as_ref().map(|card| card.id.clone());
        let Some(card) = card else { return self.begin_phase(closing.first().cloned()) };
        // A line that names a secret card would give it away.
        named.inspect(|_| self.keep_secret(&card.to));
        self.turn_up(&card)?;
        if card.stops {
            // What the stop card itself has made due is not skipped with it.
            let due = std::mem::take(&mut self.turn_state_mut().due);
            self.end_go()?;
            self.turn_state_mut().due.splice(..0, due);
            return self.begin_phase(closing.first().cloned());
        }
        Ok(())
    }

    /// Makes this the card that is up, and starts the activation that it gives.
    pub fn turn_up(&mut self, card: &Card) -> Result<(), NotPlayed> {
        let turn_state = self.turn_state_mut();
        (turn_state.phase, turn_state.side, turn_state.card) = (CARD.into(), card.side.clone(), Some(card.id.clone()));
        self.saw(Seen::Cards);
        if card.to != Audience::All {
            self.say(Tone::Heading, "", "Card: blank.");
        }
        self.with_audience(card.to.clone(), |cx| cx.say(Tone::Heading, "", format_args!("Card: {}.", card.title)));
        self.begin_go(card.activates.clone())?;
        R::on(self, Moment::Dealt(card))
    }

    /// Begins a phase; `None` is the end of the turn.
    fn begin_phase(&mut self, phase: Option<Word>) -> Result<(), NotPlayed> {
        let is_last = phase.is_none();
        let turn_state = self.turn_state_mut();
        if is_last || turn_state.phase == CARD {
            turn_state.side = None;
        }
        turn_state.phase = phase.unwrap_or(END.into());
        self.announce_phase();
        if is_last {
            self.end_turn_for_markers()?;
        }
        self.open_phase()?;
        if is_last {
            self.judge_victory();
        }
        Ok(())
    }

    fn announce_phase(&mut self) {
        let heading = self.phase_heading();
        self.say(Tone::Heading, "", format_args!("{heading}."));
    }

    fn open_phase(&mut self) -> Result<(), NotPlayed> {
        let phase = self.turn_state().phase.clone();
        self.expire(None, &Ends::Phase(phase))?;
        R::on(self, Moment::PhaseBegins)
    }

    /// Starts the activation of these pieces and all that belongs to them, beside any under way.
    pub fn begin_go(&mut self, pieces: Vec<Id>) -> Result<(), NotPlayed> {
        if pieces.is_empty() {
            return Ok(());
        }
        self.expire(Some(&pieces), &Ends::StartOfNextGo)?;
        let counts_down = |piece: &&R::Piece| piece.markers.iter().any(|it| matches!(it.ends, Ends::AfterGoes(1..)));
        for id in self.with_members(&pieces).into_iter().filter(counts_down).map(|it| it.id.clone()).collect_vec() {
            for marker in &mut self.base_mut(&id)?.markers {
                if let Ends::AfterGoes(goes) = &mut marker.ends {
                    *goes = goes.saturating_sub(1);
                }
            }
        }
        for id in &pieces {
            self.base_mut(id)?.acted = true;
        }
        self.turn_state_mut().active.extend(pieces.iter().cloned());
        R::on(self, Moment::GoBegins(&pieces))
    }

    /// Makes it as if a piece, and all that belongs to it, had not had its go in this turn.
    pub(super) fn take_back_go(&mut self, id: &Id) -> Result<(), Refusal> {
        self.turn_state_mut().active.retain(|active| active != id);
        self.edit_each(|piece| piece.acted && (piece.id == *id || piece.is_in(id)), |piece| piece.acted = false)
    }

    /// Ends the activation of every active piece.
    pub fn end_go(&mut self) -> Result<(), NotPlayed> {
        self.skip_dues(Lasts::Go);
        let pieces = self.turn_state().active.clone();
        if !pieces.is_empty() {
            R::on(self, Moment::GoEnds(&pieces))?;
            self.expire(Some(&pieces), &Ends::END_OF_THIS_GO)?;
            self.turn_state_mut().active.clear();
        }
        Ok(())
    }
}

impl<R: Tabletop> World<'_, R> {
    /// "Whites: fire", "End of turn 3".
    pub(super) fn phase_heading(&self) -> String {
        let turn_state = self.turn_state();
        match (turn_state.phase.as_ref(), &turn_state.side) {
            (SETUP, _) => "Set-up".to_owned(),
            (CARD, None) => "No card is up".to_owned(),
            (END, _) => format!("End of turn {}", turn_state.turn),
            (phase, Some(side)) => format!("{}: {phase}", self.title_of(side)),
            (phase, None) => phase.to_owned(),
        }
    }
}
