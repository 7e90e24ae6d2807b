//! Galloper plays every side of a battle, to its end.

use super::{Sort, Style, Weights, decide};
use crate::engine::{Game, Id, NotPlayed, Refusal};

/// A battle that nothing has ended by this turn is given up as a draw.
pub const MOST_TURNS: u32 = 30;

/// Far more than a turn of the largest game takes. It stops a rules file whose turn never ends.
const MOST_STEPS_IN_A_TURN: u32 = 20_000;

/// Each side, and how it is played.
pub type Styles = [(Id, Style)];

/// Plays on until the game is over, or for [`MOST_TURNS`] if it has no last turn of its own.
pub fn play_out(game: &mut dyn Game, styles: &Styles, weights: &Weights) -> Result<(), Refusal> {
    let last_turn = game.scenario().victory.turns.unwrap_or(game.turn().saturating_add(MOST_TURNS));
    let (mut first, mut turn, mut steps) = (0, game.turn(), 0);
    while turn <= last_turn {
        // Whoever did not play last is asked first, so that he can answer. A go ends only when nobody has more to do.
        let mut ending = None;
        let order = styles.iter().enumerate().cycle().skip(first).take(styles.len());
        let mut decisions = order.filter_map(|(nth, (side, style))| Some((nth, decide(game, side, *style, weights)?)));
        let action = decisions.find(|decision| {
            ending.get_or_insert_with(|| decision.clone());
            decision.1.sort != Sort::End
        });
        let Some((nth, decision)) = action.or(ending) else { break };
        let refused =
            |why: NotPlayed| Refusal::new(format!("`{}` was refused: {}", decision.mv.text(), why.into_refusal()));
        decision.play(|mv| game.play(mv)).map_err(refused)?;
        (first, steps) = (nth + 1, if game.turn() == turn { steps + 1 } else { 0 });
        turn = game.turn();
        if steps > MOST_STEPS_IN_A_TURN {
            return Err(Refusal::new(format!("turn {turn} has not ended after {MOST_STEPS_IN_A_TURN} steps")));
        }
    }
    Ok(())
}
