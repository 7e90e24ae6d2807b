//! Hidden pieces, their neutral ids, and the state that is left when they are hidden.

use itertools::Itertools;

use super::deck::shown_to;
use super::{Base, HasBase, Sight, Tabletop, TurnState};
use crate::engine::{Audience, Cx, Id, Position, Refusal, Seen, Viewer, World};

/// Who may know a piece: only its side, if it or what it belongs to is hidden.
pub fn audience<R: Tabletop>(world: &World<R>, piece: &R::Piece) -> Audience {
    match &piece.side {
        Some(side) if world.is_hidden(piece) => Audience::player(side),
        _ => Audience::All,
    }
}

/// The state without the pieces that the viewer may not know, and with a stand-in for each enemy blind.
pub fn known_to<R: Tabletop>(world: &World<R>, viewer: &Viewer) -> Position<R> {
    let knows = |piece: &R::Piece| R::audience(world, piece).includes(viewer);
    let seen = world.pieces().filter(|piece| knows(piece)).map(|piece| {
        let mut piece = piece.clone();
        let owns = piece.side.as_ref().is_some_and(|side| Audience::player(side).includes(viewer));
        if !owns && piece.markers.iter().any(|marker| marker.secret) {
            piece.markers.retain(|marker| !marker.secret);
        }
        if let Some(commands) = piece.seat_mut().and_then(|seat| seat.commands.as_mut()) {
            commands.retain(|id| world.piece(id).is_some_and(knows));
        }
        R::redact(world, &mut piece, viewer);
        piece
    });
    let masks = world
        .pieces()
        .filter(|piece| !knows(piece))
        .filter_map(|piece| mask(world, piece))
        .sorted_by(|a, b| a.id.cmp(&b.id));

    let turn_state = world.turn_state();
    let (open, hidden) =
        turn_state.active.iter().filter_map(|id| world.piece(id)).partition::<Vec<_>, _>(|piece| knows(piece));
    let active =
        open.iter().map(|piece| &piece.id).chain(hidden.iter().filter_map(|piece| Base::alias(piece)).sorted());
    let cards = R::cards(world);
    let card = turn_state.card.as_ref().map(shown_to(viewer, &cards));
    let dues = turn_state.due.iter().map(|due| world.publish(due)).filter(|(_, to)| to.includes(viewer));
    let turn_state = TurnState {
        side: turn_state.side.clone().filter(|_| card == turn_state.card),
        card,
        active: active.cloned().collect(),
        deck: world.deck_known_to(&cards, viewer),
        due: dues.map(|(due, _)| due).collect(),
        ..turn_state.clone()
    };
    let mut known = Position::<R>::new(world.settings().clone(), turn_state, seen.chain(masks));
    known.turn_state_mut().deck.drawn = world.drawn_known_to(&known);
    known
}

fn mask<R: Tabletop>(world: &World<R>, hidden: &R::Piece) -> Option<R::Piece> {
    let id = Base::alias(hidden)?.clone();
    let mut mask = R::mask(world, hidden)?;
    let markers = hidden.markers.iter().filter(|marker| !marker.secret).cloned().collect();
    *mask = Base {
        name: world.turn_state().nicknames.get(&id).map(|name| name.as_str().into()),
        status: hidden.status,
        acted: hidden.acted,
        at: hidden.at,
        markers,
        sight: Sight::Masked,
        ..Base::new(id, hidden.side.as_ref())
    };
    Some(mask)
}

impl<R: Tabletop> World<'_, R> {
    /// Whether the piece, or what it belongs to, is on a blind or unseen.
    pub fn is_hidden(&self, piece: &Base) -> bool {
        let hidden = |piece: &Base| matches!(piece.sight, Sight::Blind(_) | Sight::Unseen);
        hidden(piece)
            || piece.parent.as_ref().and_then(|parent| self.piece(parent)).is_some_and(|parent| hidden(parent))
    }

    /// Who may know this piece, for [`Cx::with_audience`].
    pub fn audience_of(&self, id: &Id) -> Audience {
        self.piece(id).map_or(Audience::All, |piece| R::audience(self, piece))
    }

    /// Who may know of a marker. Those on a blind itself lie on the table.
    pub(super) fn audience_of_marker(&self, piece: &Base, secret: bool) -> Audience {
        match &piece.side {
            Some(side) if secret => Audience::player(side),
            _ if piece.alias().is_some() => Audience::All,
            _ => self.audience_of(&piece.id),
        }
    }
}

impl<R: Tabletop> Cx<'_, R> {
    /// Puts a piece on a blind, unless it is on one.
    ///
    /// The neutral id is drawn by lot from the side's, so it tells nothing of what the blind hides.
    pub fn hide(&mut self, id: &Id) -> Result<(), Refusal> {
        let piece = self.base(id)?;
        if piece.alias().is_some() {
            return Ok(());
        }
        let side = piece.side.clone().unwrap_or_default();
        let initial: String = side.as_str().chars().take(1).flat_map(char::to_lowercase).collect();
        let mut lots = self.stream(format_args!("blinds {side} {}", self.turn_state().turn));
        // Two digits while they last.
        let draws = (0..)
            .map(|draw: u32| Id::new(&format!("{initial}{}", 10 + lots.below(if draw < 200 { 90 } else { 99_990 }))));
        let alias = draws.into_iter().find(|alias| self.piece_or_alias(alias).is_none()).unwrap_or_default();
        self.base_mut(id)?.sight = Sight::Blind(alias);
        Ok(())
    }

    /// Puts a piece on a blind or takes it off, as `add` or `set` has asked. `whole` is the word for what it may be in.
    pub fn set_blind(&mut self, id: &Id, on_blind: Option<bool>, whole: &str) -> Result<(), Refusal> {
        match on_blind {
            Some(true) => self.hide(id)?,
            Some(false) => self.unhide(id)?,
            None => {}
        }
        let piece = self.base(id)?;
        if piece.alias().is_some() && piece.parent.is_some() {
            return Err(Refusal::new(format!("{id} is in a {whole}: put the whole {whole} on the blind")));
        }
        Ok(())
    }

    /// Takes a piece off its blind. The system says what is seen.
    pub fn unhide(&mut self, id: &Id) -> Result<(), Refusal> {
        if matches!(self.base(id)?.sight, Sight::Blind(_) | Sight::Unseen) {
            if let Some(alias) =
                self.base(id)?.alias().filter(|it| self.turn_state().nicknames.contains_key(it)).cloned()
            {
                self.turn_state_mut().nicknames.remove(&alias);
            }
            self.base_mut(id)?.sight = Sight::Seen;
            self.saw(Seen::Secrets);
        }
        Ok(())
    }
}
