//! Galloper as a player: it chooses moves from one side's own view, and plays whole battles.
//!
//! It names no system. Each gives it a [`Situation`](crate::engine::Situation), and it keeps nothing between
//! decisions, so that an undo or a correction needs no care. In the order in which it thinks:
//!
//! - `plan` gives each group a goal, and `deployment` places it.
//! - `appraisal` puts a value on shots, close combats and spots on the table.
//! - `fire`, `charges` and `movement` offer the best action of each sort.
//! - `choice` takes the first of them that the rules allow.

mod appraisal;
mod balance;
mod battle;
mod charges;
mod choice;
mod deployment;
mod fire;
mod movement;
mod plan;
mod weights;

pub use balance::{Balance, Games, Share, measure};
pub use battle::{MOST_TURNS, Styles, play_out};
pub use weights::{Style, Weights};

use crate::engine::{
    Answer, AnswerKey, Answers, Author, Game, Go, Id, Line, Logged, Move, NotPlayed, Question, Refusal, Viewer, text,
};

/// The step that Galloper would play next.
#[derive(Clone, Debug)]
pub struct Decision {
    /// Its reason is the instruction for the players. The program rolls for it unless `is_rolled_for` is cleared.
    pub mv: Move,
    pub sort: Sort,
    /// Whose go it is played in.
    pub go: Go,
    /// The enemy may not know of it, so he must not be shown it or asked to roll for it.
    pub is_secret: bool,
    /// See [`Proposal::wishes`](crate::engine::Proposal::wishes).
    wishes: Vec<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sort {
    /// It rests on the estimated range and line of sight between these, which `measure` can put right.
    Attack {
        by: Vec<Id>,
        on: Id,
    },
    Other,
    /// It has nothing more to do in this go.
    End,
}

/// What Galloper would do now for a side, if anything. It is given only what that side knows.
pub fn decide(game: &dyn Game, side: &Id, style: Style, weights: &Weights) -> Option<Decision> {
    decide_without(game, side, style, weights, &[])
}

/// The same, but no piece does what one of the `declined` lines would have had it do.
pub fn decide_without(
    game: &dyn Game,
    side: &Id,
    style: Style,
    weights: &Weights,
    declined: &[Line],
) -> Option<Decision> {
    let by = Author::of_side(side);
    let mut decision = None;
    game.consider(side, &mut |situation| {
        let appraisal = appraisal::Appraisal::new(situation, style, weights);
        decision = choice::Chooser { appraisal: &appraisal, game, by: &by, declined }.choose();
    });
    decision
}

/// The decision that the line `auto` stands for: that of the side that it names, or else of the game's opponent.
pub fn decide_auto(game: &dyn Game, by: &Author, named: Option<&Id>, weights: &Weights) -> Result<Decision, Refusal> {
    let opponent = game.opponent();
    let unset = || Refusal::new("Galloper plays no side in this game: `setting opponent=SIDE` gives it one");
    let side = named.or(opponent.as_ref()).ok_or_else(unset)?;
    let Viewer::Player(side) = &game.player(side.as_str())?.viewer else { return Err(unset()) };
    let is_his = by.player.is_none() || by.player.as_ref() == Some(side);
    if Some(side) != opponent.as_ref() && !is_his {
        return Err(Refusal::new(format!("only the umpire may have Galloper move for {side}")));
    }
    decide(game, side, Style::Best, weights).ok_or_else(|| {
        let view = game.view(&by.viewer);
        Refusal::new(match view.over {
            Some(_) => "the game is over".to_owned(),
            None if !game.keeps_positions() => "this game keeps no positions: `setting positions=yes`".to_owned(),
            None => format!("it is not {} go, and it has nothing to answer", text::possessive(side)),
        })
    })
}

impl Decision {
    /// Plays it through `play`, and makes the choices that the dice leave to it.
    pub fn play(
        &self,
        mut play: impl FnMut(&Move) -> Result<Option<Logged>, NotPlayed>,
    ) -> Result<Option<Logged>, NotPlayed> {
        if self.wishes.is_empty() {
            return play(&self.mv);
        }
        let (mut wishes, mut made) = (self.wishes.iter().peekable(), Vec::<(AnswerKey, Answer)>::new());
        loop {
            let asking = match play(&self.mv.clone().answered(Answers::from_iter(made.iter().cloned()))) {
                Err(NotPlayed::Ask(asking)) => asking,
                outcome => return outcome,
            };
            let Question::Choice { key, picks, .. } = &asking.question else { return Err(NotPlayed::Ask(asking)) };
            let wished = wishes.peek().and_then(|wish| wish.get(made.len()));
            match picks.iter().find(|pick| wished.is_none_or(|wished| text::same_word(&pick.value, wished))) {
                Some(pick) => made.push((key.clone(), Answer::Pick(pick.value.clone()))),
                // The dice stay as they fell, so the next wish is tried from its first answer.
                None if wishes.next().is_some() => made.clear(),
                None => return Err(NotPlayed::Ask(asking)),
            }
        }
    }
}
