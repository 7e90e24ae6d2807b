//! One player's phone: the dialog that he has open, and what each tap does to it.
//!
//! It works on a copy of the game, so nothing that a phone does takes the laptop's time until a move is ready.

mod controls;
mod dialog;
mod dice;
mod form;
mod menu;

pub use controls::{Controls, Told};

use self::controls::{Tap, Tokens};
use self::dialog::{Dialog, Stage};
use super::dialog::Perspective;
use super::{Reply, Request};
use crate::engine::text::capitalised;
use crate::engine::{Answer, Id, Offer, Seen, Spec};
use crate::store::Version;

const STALE: &str = "The game has changed since you saw that, so nothing was done. Look again.";

/// The game as a phone's player has it before him.
pub struct Seat<'a> {
    pub seen: Perspective<'a>,
    pub verbs: &'a [(Spec, Offer)],
    pub version: &'a Version,
}

pub struct Phone {
    player: Id,
    name: String,
    dialog: Option<Dialog>,
    tokens: Tokens,
    /// How many taps have counted. Each outdates every button, so that one sent twice counts once.
    taps: u64,
    notice: Option<String>,
    /// The button that was last tapped. To get it again is a double tap, which needs no notice.
    latest_token: String,
}

/// What came of a tap.
pub enum Tapped {
    Counted(Option<Box<Request>>),
    Stale,
}

impl Phone {
    pub fn new(player: Id, name: String) -> Self {
        Self {
            player,
            name,
            dialog: None,
            tokens: Tokens::default(),
            taps: 0,
            notice: None,
            latest_token: String::new(),
        }
    }

    /// A digest of all that matters to his next tap: the moment of the turn, and the move with the dice that it asks for.
    fn basis(&self, seat: &Seat) -> u64 {
        let view = seat.seen.view;
        let moment = (view.turn, &view.phase, &view.card, &view.side, view.deck.as_ref().map(|deck| deck.left));
        let dialog = self.dialog.as_ref().map(|dialog| (&dialog.lines, dialog.dice.keys().collect::<Vec<_>>()));
        self.tokens.digest((self.taps, moment, dialog))
    }

    /// Follows a change of the game, and keeps what he has filled in.
    pub fn catch_up(&mut self, seat: &Seat) {
        if let Some(dialog) = &mut self.dialog {
            dialog.catch_up(&seat.seen);
        }
    }

    /// What he can press now. Only these buttons count from here on.
    pub fn controls(&mut self, seat: &Seat) -> Controls {
        self.tokens.start_afresh(self.basis(seat), seat.seen.view);
        let controls = match &self.dialog {
            None => menu::menu(&seat.seen, seat.verbs, &self.name, &mut self.tokens),
            Some(dialog) => Controls {
                has_the_go: menu::may_go_on(&seat.seen) || !menu::his_dues(&seat.seen, seat.verbs).is_empty(),
                ..dialog.controls(&seat.seen, &mut self.tokens)
            },
        };
        Controls { notice: self.notice.clone(), ..controls }
    }

    /// Works out the chances of his move, which can wait. Returns whether there is anything new to show.
    pub fn idle(&mut self, seat: &Seat) -> bool {
        self.dialog.as_mut().is_some_and(|dialog| dialog.work_out_chances(&seat.seen))
    }

    pub fn tap(&mut self, seat: &Seat, token: &str, text: &str) -> Tapped {
        let is_sent = self.dialog.as_ref().is_some_and(|dialog| matches!(dialog.stage, Stage::Sent { .. }));
        let Some(tap) = self.tokens.find(token).filter(|_| !is_sent).cloned() else {
            if token != self.latest_token && !is_sent {
                self.notice = Some(STALE.to_owned());
            }
            return Tapped::Stale;
        };
        (self.taps, self.notice, self.latest_token) = (self.taps + 1, None, token.to_owned());
        let request = self.carry_out(tap, text, seat).unwrap_or_else(|why| {
            self.notice = Some(why);
            None
        });
        Tapped::Counted(request.map(Box::new))
    }

    fn carry_out(&mut self, tap: Tap, text: &str, seat: &Seat) -> Result<Option<Request>, String> {
        let spec_of = |verb: &str| seat.verbs.iter().map(|(spec, _)| spec).find(|spec| spec.name == verb);
        let is_ready = match (tap, &mut self.dialog) {
            (Tap::Cancel, _) => return Ok(self.close(seat)),
            (Tap::Open(line), _) => {
                self.dialog = spec_of(&line.verb).map(|spec| Dialog::open(spec, &line, &seat.seen));
                false
            }
            (Tap::Play(line), _) => {
                self.dialog = spec_of(&line.verb).map(|spec| Dialog::of_whole(spec, line));
                true
            }
            (Tap::Choose(value), Some(dialog)) => dialog.choose(Answer::Pick(value)),
            (tap, Some(dialog)) => dialog.change(tap, text, &seat.seen)?,
            (_, None) => false,
        };
        Ok(if is_ready { self.send(seat) } else { None })
    }

    fn request(&self, seat: &Seat, given_up: Option<Vec<Seen>>) -> Option<Request> {
        let dialog = self.dialog.as_ref()?;
        Some(Request {
            from: self.player.clone(),
            name: self.name.clone(),
            by: seat.seen.by.clone(),
            version: seat.version.clone(),
            lines: dialog.lines.clone(),
            answers: dialog.dice.with_the_rest_rolled(),
            given_up,
            is_allowed: dialog.is_allowed,
        })
    }

    fn send(&mut self, seat: &Seat) -> Option<Request> {
        let basis = self.basis(seat);
        self.dialog.as_mut()?.stage = Stage::Sent { basis };
        self.request(seat, None)
    }

    /// Gives up any move that is under way.
    pub fn close(&mut self, seat: &Seat) -> Option<Request> {
        let seen = self.dialog.as_ref()?.seen.clone();
        let request = self.request(seat, Some(seen));
        self.dialog = None;
        request
    }

    /// Takes the host's reply. The game must have been caught up with first.
    pub fn hear(&mut self, reply: Reply, seat: &Seat) -> Option<Request> {
        let (basis, dialog) = (self.basis(seat), self.dialog.as_mut()?);
        let (Stage::Sent { basis: then } | Stage::Held { basis: then }) = dialog.stage else { return None };
        dialog.is_allowed |= matches!(reply, Reply::Allowed);
        match reply {
            Reply::Played => self.dialog = None,
            Reply::Held => dialog.stage = Stage::Held { basis: then },
            Reply::Asked(asking) => dialog.ask(*asking),
            Reply::Behind | Reply::Allowed if basis == then => return self.send(seat),
            Reply::Behind | Reply::Allowed => return self.turn_back(STALE.to_owned(), seat),
            Reply::Refused(refusal) => return self.turn_back(format!("{}.", capitalised(&refusal.to_string())), seat),
        }
        None
    }

    /// Shows his form afresh, with why its move was not played.
    fn turn_back(&mut self, why: String, seat: &Seat) -> Option<Request> {
        self.notice = Some(why);
        if self.dialog.as_mut()?.reopen(&seat.seen) { None } else { self.close(seat) }
    }
}
