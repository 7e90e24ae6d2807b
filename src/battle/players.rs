//! The people at the table: whose pieces are whose, and who has still to act.

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Base, CARD, END, HasBase, SETUP, Tabletop, kind, name_and_note};
use crate::engine::{
    Audience, Cx, Field, GamePiece, Id, Kind, PieceKind, Refusal, Variant, View, World, is_default, text,
};

pub const PLAYER: &str = "player";

/// A person's place in the game. Its [`Base`] has no side, so that no rule takes it for one of the side's troops.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seat {
    pub base: Base,
    pub plays: Id,
    /// `None` for the whole side.
    pub commands: Option<Vec<Id>>,
}

impl Deref for Seat {
    type Target = Base;

    fn deref(&self) -> &Base {
        &self.base
    }
}

impl DerefMut for Seat {
    fn deref_mut(&mut self) -> &mut Base {
        &mut self.base
    }
}

impl<P: HasBase> Variant<P> for Seat {
    const KIND: &'static str = PLAYER;

    fn of(piece: &P) -> Option<&Rc<Self>> {
        piece.seat()
    }

    fn of_mut(piece: &mut P) -> Option<&mut Self> {
        piece.seat_mut()
    }

    fn into_piece(self) -> P {
        P::from_seat(self)
    }
}

pub fn seat_kind<P: HasBase>() -> PieceKind<P> {
    let side =
        Field::new("side", "Whose troops he plays", |seat: &Seat| seat.plays.clone(), |seat, side| seat.plays = side);
    let commands = Field::new(
        "commands",
        "What he commands; the whole side if left out",
        |seat: &Seat| seat.commands.clone().unwrap_or_default(),
        |seat, commands: Vec<Id>| seat.commands = Some(commands).filter(|commands| !commands.is_empty()),
    );
    let own = [side.of(Kind::Piece(kind::SIDE)).required(), commands.of(Kind::Piece(&[crate::engine::PIECE]))];
    PieceKind::new("A person, who may then give his own lines", own.into_iter().chain(name_and_note()))
}

impl Seat {
    fn lists(&self, piece: &Base) -> bool {
        self.commands.iter().flatten().any(|id| piece.id == *id || piece.is_in(id))
    }
}

impl<R: Tabletop> World<'_, R> {
    pub(super) fn seats(&self) -> impl Iterator<Item = &Rc<Seat>> {
        self.all::<Seat>().filter(|seat| seat.is_active())
    }

    /// The side that a player plays. A side is a player too.
    pub fn side_played_by(&self, player: &Id) -> Id {
        self.find::<Seat>(player).map_or_else(|| player.clone(), |seat| seat.plays.clone())
    }

    /// A player with commands shares with his friends whatever is in no command and has been given to nobody.
    pub fn is_players_own(&self, player: &Id, piece: &R::Piece) -> bool {
        let is_shared = || {
            piece.parent.is_none()
                && !["command", "unit"].contains(&piece.kind())
                && !self.seats().any(|it| it.lists(piece))
        };
        piece.is_of(&self.side_played_by(player))
            && self.find::<Seat>(player).is_none_or(|seat| seat.commands.is_none() || seat.lists(piece) || is_shared())
    }

    pub(super) fn check_seat(&self, seat: &Seat) -> Result<(), Refusal> {
        let is_stranger = |id: &&Id| self.piece(id).is_some_and(|piece| !piece.is_of(&seat.plays));
        match seat.commands.iter().flatten().find(is_stranger) {
            Some(id) => Err(Refusal::new(format!("{id} is not on the side {}", seat.plays))),
            None => Ok(()),
        }
    }

    pub(super) fn check_owner(&self, player: &Id, id: &Id) -> Result<(), Refusal> {
        match self.piece(id).filter(|piece| !self.is_players_own(player, piece)) {
            Some(piece) => {
                Err(Refusal::new(format!("{} is not {}", piece.handle(), text::possessive(&self.title_of(player)))))
            }
            None => Ok(()),
        }
    }

    pub(super) fn check_go(&self, player: &Id, verb: &str, actors: &[&Id]) -> Result<(), Refusal> {
        let (turn_state, side) = (self.turn_state(), self.side_played_by(player));
        let is_sides_go = !self.in_phase(SETUP) && !self.in_phase(END) && R::sides_to_move(self).contains(&side);
        let is_due = |piece: Option<&Id>| {
            let mut dues = turn_state.due.iter().filter(|due| due.line().verb == verb);
            dues.any(|due| piece.map_or(due.pieces.is_empty(), |piece| due.pieces.contains(piece)))
        };
        // On a card that activates nobody, the verb's own rule says who may go.
        let has_the_go = |piece: &R::Piece| {
            let is_troops = piece.parent.is_some() || ["command", "unit"].contains(&piece.kind());
            self.is_acting(piece) || (is_sides_go && (turn_state.active.is_empty() || !is_troops))
        };
        let early =
            actors.iter().filter_map(|id| self.piece(id)).find(|piece| !has_the_go(piece) && !is_due(Some(&piece.id)));
        match early {
            Some(piece) => Err(Refusal::new(format!("it is not {} go", text::possessive(piece.handle().as_str())))),
            None if actors.is_empty() && !is_sides_go && !is_due(None) => Err(self.not_his_go(player)),
            None => Ok(()),
        }
    }

    fn not_his_go(&self, player: &Id) -> Refusal {
        Refusal::new(format!("it is not {} go", text::possessive(&self.title_of(player))))
    }

    /// The side whose move or card it is. Both share a phase that is nobody's, and a card that is a secret.
    pub fn usual_sides_to_move(&self) -> Vec<Id> {
        let turn_state = self.turn_state();
        let is_secret =
            || R::cards(self).iter().any(|it| Some(&it.id) == turn_state.card.as_ref() && it.to != Audience::All);
        match &turn_state.side {
            Some(side) if !(self.in_phase(CARD) && is_secret()) => vec![side.clone()],
            _ => self.sides().cloned().collect(),
        }
    }

    /// The players who have a part in this go. A side stands for itself where nobody who is seated has.
    fn players_in_go(&self) -> Vec<Id> {
        let of_side = |side: Id| {
            let active = self.turn_state().active.iter().filter_map(|id| self.piece(id)).filter(|it| it.is_of(&side));
            let active = active.collect_vec();
            // To say who has a blind would say something of what it hides.
            let is_for_all = active.is_empty() || active.iter().any(|piece| Base::alias(piece).is_some());
            let has_a_part = |seat: &&Rc<Seat>| {
                seat.plays == side && (is_for_all || active.iter().any(|piece| self.is_players_own(&seat.id, piece)))
            };
            let seated = self.seats().filter(has_a_part).map(|seat| seat.id.clone()).collect_vec();
            if seated.is_empty() { vec![side] } else { seated }
        };
        R::sides_to_move(self).into_iter().flat_map(of_side).collect()
    }

    fn waiting_players(&self) -> Vec<Id> {
        self.players_in_go().into_iter().filter(|player| !self.turn_state().finished.contains(player)).collect()
    }

    fn names_of(&self, players: &[Id]) -> String {
        text::listed(players.iter().map(|player| self.title_of(player)), "and")
    }

    /// Puts the players' names on the dealt card, and says who has still to act.
    pub(super) fn name_players(&self, mut view: View) -> View {
        (view.players, view.pieces) = view.pieces.into_iter().partition(|piece| piece.kind == PLAYER);
        if view.players.is_empty() || view.over.is_some() {
            return view;
        }
        view.waiting = self.waiting_players();
        let seated = self.players_in_go().into_iter().filter(|id| self.find::<Seat>(id).is_some()).collect_vec();
        let has_card = self.in_phase(CARD) && R::sides_to_move(self).len() == 1;
        if has_card && !seated.is_empty() {
            view.headline = format!("{}: {}", view.headline, self.names_of(&seated));
        }
        if !self.turn_state().finished.is_empty()
            || !(self.in_phase(CARD) || self.in_phase(SETUP) || self.in_phase(END))
        {
            view.reminders.insert(0, format!("Still to act: {}.", self.names_of(&view.waiting)));
        }
        view
    }
}

impl<R: Tabletop> Cx<'_, R> {
    /// Records that a player has done all that he will in this go, and returns whether everyone now has.
    pub(super) fn finish_part(&mut self, player: &Id) -> Result<bool, Refusal> {
        let is_his = |waiting: &Id| waiting == player || self.side_played_by(waiting) == *player;
        let (his, others): (Vec<_>, Vec<_>) = self.waiting_players().into_iter().partition(is_his);
        if his.is_empty() && self.held_to_the_rules().is_some() {
            return Err(match self.turn_state().finished.contains(player) {
                true => Refusal::new(format!("this go now waits for {}", self.names_of(&others))),
                false => self.not_his_go(player),
            });
        }
        if !others.is_empty() {
            let (who, others) = (self.title_of(player), self.names_of(&others));
            self.explain("", format_args!("No more from {who} in this go. It waits for {others}."));
            self.turn_state_mut().finished.extend(his);
        }
        Ok(others.is_empty())
    }
}
