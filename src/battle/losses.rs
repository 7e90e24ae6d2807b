//! Who may be attacked, and taking strength off.

use super::{Base, Tabletop};
use crate::engine::{Cx, Id, NotPlayed, Refusal, Tone, text};

impl<R: Tabletop> Cx<'_, R> {
    /// Takes strength off a piece and says so; returns how much came off.
    pub fn take_off(&mut self, section: &str, id: &Id, loss: u32) -> Result<u32, Refusal> {
        if loss == 0 {
            return Ok(0);
        }
        let piece = self.base_mut(id)?;
        let (lost, left) = (piece.reduce(loss), piece.strength);
        if lost > 0 {
            let (one, many) = R::STRENGTH;
            self.say_with(Tone::Do, section, |world| {
                let outcome = if left == 0 { "it is destroyed".to_owned() } else { format!("{left} left") };
                Some(format!("Take {} off {}: {outcome}.", text::counted(lost, one, many), world.base(id).ok()?))
            });
        }
        Ok(lost)
    }

    /// Refuses an attack unless both are in play and, short of force, enemies.
    pub fn require_enemies(&mut self, attacker: &Base, target: &Base) -> Result<(), NotPlayed> {
        self.require_active(attacker)?;
        self.require_active(target)?;
        if attacker.id == target.id {
            return Err(Refusal::new(format!("{attacker} cannot attack itself")).into());
        }
        if attacker.side == target.side {
            self.forbid("", format_args!("{attacker} and {target} are on the same side"))
        } else {
            Ok(())
        }
    }

    /// Refuses a line for a piece that is out of play.
    pub fn require_active(&self, piece: &Base) -> Result<(), Refusal> {
        if piece.is_active() { Ok(()) } else { Err(Refusal::new(format!("{piece} is {}", piece.status))) }
    }
}
