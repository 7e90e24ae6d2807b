//! What the game tells the opponent: one side's own knowledge, and nothing else.

use super::live::LiveGame;
use crate::engine::{Id, Line, Referee, Seating, Situation, Story, Stream, Viewer, World};

impl<R: Referee> LiveGame<R> {
    pub(super) fn with_situation(&self, side: &Id, think: &mut dyn FnMut(&dyn Situation)) {
        if R::is_waiting(&self.world(), side) {
            return;
        }
        let known = self.known_to(&Viewer::Player(side.clone()));
        let world = World::new(&self.setup, &known);
        let lot = Stream::new(self.seed, "opponent", 0).number() ^ Stream::new(0, side.as_str(), 0).number();
        if let Some(situation) = R::situation(&world, Seating { side: side.clone(), played: self.played(side), lot }) {
            think(situation.as_ref());
        }
    }

    /// The lines that a side has played since time last passed.
    fn played(&self, side: &Id) -> Vec<Line> {
        let clock = self.setup.verbs.iter().map(|verb| &verb.spec).filter(|spec| spec.story == Story::TimePasses);
        let clock: Vec<&str> = clock.map(|spec| spec.name).collect();
        let steps = self.history.done().rev().map(|step| (step, Line::split(&step.line).unwrap_or_default()));
        let recent = steps.take_while(|(_, lines)| lines.iter().all(|line| !clock.contains(&line.verb.as_str())));
        let is_opponent = self.world().common_settings().opponent.as_ref() == Some(side);
        let own = recent.filter(|(step, _)| match step.by.as_ref().and_then(|by| by.player.as_ref()) {
            Some(player) => player == side,
            // One of its steps that the umpire has amended.
            None => is_opponent && !step.reason().is_empty(),
        });
        own.flat_map(|(_, lines)| lines).collect()
    }
}
