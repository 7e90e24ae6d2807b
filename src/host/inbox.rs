//! The one door through which a phone's move reaches the save.

use std::collections::VecDeque;
use std::sync::mpsc::Receiver;

use crate::engine::{AUTO, Answers, Asking, Author, Id, Line, Move, NotPlayed, Refusal, Seen};
use crate::store::{Session, Version};

const NOT_SAVED: &str = "the laptop cannot save the game just now: tell the umpire";

/// Far more than Galloper plays between two goes of its enemy.
const MOST_STEPS_AT_ONCE: u32 = 1_000;

/// A move, or the giving up of one, from a phone.
pub struct Request {
    /// The player whose link it came by. The reply goes to him.
    pub from: Id,
    pub name: String,
    pub by: Author,
    /// The game on which it was made.
    pub version: Version,
    pub lines: Vec<Line>,
    pub answers: Answers,
    /// If it is given up, what had been seen by then.
    pub given_up: Option<Vec<Seen>>,
    /// The umpire has let this move through already.
    pub is_allowed: bool,
}

pub enum Reply {
    /// It is on disk.
    Played,
    Asked(Box<Asking>),
    Refused(Refusal),
    /// The game has gone on since. The move is sent again if that makes no difference to it.
    Behind,
    /// It waits for the umpire.
    Held,
    Allowed,
}

pub struct Inbox {
    requests: Receiver<Request>,
    reply: Box<dyn Fn(Id, Reply) + Send>,
    /// Whether each move waits for the umpire's key.
    holds_moves: bool,
    held: VecDeque<Request>,
}

impl Inbox {
    pub fn new(requests: Receiver<Request>, reply: impl Fn(Id, Reply) + Send + 'static) -> Self {
        Self { requests, reply: Box::new(reply), holds_moves: false, held: VecDeque::new() }
    }

    /// Plays and saves the moves that have come, and returns whether the game may have changed.
    pub fn serve(&mut self, session: &mut Session) -> bool {
        let before = session.version();
        while let Ok(request) = self.requests.try_recv() {
            // A player has one move under way at most, so this is what he wants now.
            self.held.retain(|held| held.from != request.from);
            let (from, mv) = (request.from.clone(), Move::new(&request.by, request.lines.clone()));
            let reply = match &request.given_up {
                Some(seen) => {
                    give_up(session, &request, &mv, seen);
                    continue;
                }
                None if session.save().is_err() => Reply::Refused(Refusal::new(NOT_SAVED)),
                None if request.version != session.version() => Reply::Behind,
                None if self.holds_moves && !request.is_allowed => {
                    self.held.push_back(request);
                    Reply::Held
                }
                None => play(session, &mv.answered(request.answers)),
            };
            (self.reply)(from, reply);
        }
        session.version() != before || !session.is_saved()
    }

    pub fn holds_moves(&self) -> bool {
        self.holds_moves
    }

    pub fn hold_moves(&mut self, holds_moves: bool) {
        self.holds_moves = holds_moves;
        while !holds_moves && !self.held.is_empty() {
            self.decide(true);
        }
    }

    /// The moves that wait for the umpire, oldest first.
    pub fn held(&self) -> &VecDeque<Request> {
        &self.held
    }

    /// The umpire's word on the oldest of them.
    pub fn decide(&mut self, is_allowed: bool) {
        let Some(request) = self.held.pop_front() else { return };
        let refused = || Reply::Refused(Refusal::new("the umpire has turned it down"));
        (self.reply)(request.from, if is_allowed { Reply::Allowed } else { refused() });
    }
}

fn play(session: &mut Session, mv: &Move) -> Reply {
    let outcome = session.play(mv);
    if outcome.is_ok() {
        let_galloper_play(session);
    }
    match (outcome, session.save()) {
        (_, Err(_)) => Reply::Refused(Refusal::new(NOT_SAVED)),
        (Ok(_), _) => Reply::Played,
        (Err(NotPlayed::Ask(asking)), _) => Reply::Asked(asking),
        (Err(NotPlayed::Refused(refusal)), _) => Reply::Refused(refusal),
    }
}

/// Nobody at a phone can ask Galloper for its steps, so it plays and rolls them all, until it waits for a player.
///
/// It leaves alone a game in which a step has just been undone.
pub fn let_galloper_play(session: &mut Session) {
    let (auto, (done, all)) = (Move::new(&Author::UMPIRE, [Line::new(AUTO)]), session.game().steps());
    if done == all && session.game().opponent().is_some() {
        (0..MOST_STEPS_AT_ONCE).all(|_| session.play(&auto).is_ok());
    }
}

/// A save that fails keeps the record in memory, and its owner tries again.
fn give_up(session: &mut Session, request: &Request, mv: &Move, seen: &[Seen]) {
    if !seen.is_empty() && request.version.is_of_same_save(&session.version()) && session.give_up(mv, seen).is_ok() {
        session.save().ok();
    }
}
