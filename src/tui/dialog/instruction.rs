//! One of Galloper's instructions, before it is played: to roll for, to put right, or to turn down.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::questions::Questions;
use crate::engine::{Answers, DiceMode, Entry, Go, Id, Line, Move, NotPlayed, Tone, View};
use crate::opponent::{Decision, Sort};
use crate::store::Error;
use crate::tui::opposition::Cue;
use crate::tui::popups::Prompt;
use crate::tui::{Action, Context, Input, KeyHint, OpenGame, Screen};

const NO_SIGHT: char = 'n';
const RANGE: char = 'r';
const DECLINE: char = '>';

pub struct Instruction {
    decision: Decision,
    /// For a claim to an objective, the line that leaves it as it is.
    denial: Option<Line>,
    questions: Questions,
}

impl Instruction {
    /// In its own go, one that leaves the player nothing to roll or to check is simply played.
    pub fn open(decision: Decision, cx: &mut Context) -> Action {
        let Some(open_game) = &mut cx.open_game else { return Action::Stay };
        let mut mv = decision.mv.clone().answered(Answers::default());
        mv.is_rolled_for = false;
        let (preview, denial) = (open_game.game().preview(&mv), denial(&mv.lines, open_game.view()));
        let is_rolled = preview.is_ok() || open_game.game().dice_mode() == DiceMode::App;
        if decision.go == Go::Ours && decision.sort == Sort::Other && denial.is_none() && is_rolled {
            return super::play(mv, cx).unwrap_or_else(|refusal| {
                cx.warn(refusal);
                Action::Stay
            });
        }
        let questions = match preview {
            Err(stop @ NotPlayed::Ask(_)) => Questions::new(open_game, mv, stop),
            _ => Questions::consent(open_game, mv),
        };
        let questions = questions.after(if decision.go == Go::Ours { Vec::new() } else { still_to_do(open_game) });
        Action::push(Self { decision, denial, questions })
    }

    /// The start of the line that puts its facts right, until a die has been rolled.
    fn measure(&self) -> Option<Line> {
        let Sort::Attack { by, on } = &self.decision.sort else { return None };
        self.questions.is_untouched().then(|| Line::new("measure").word(itertools::join(by, ",")).word(on))
    }

    fn decline(&self, cx: &mut Context) -> Action {
        if let Some(denial) = &self.denial {
            return Action::play(denial.clone()).after_closing();
        }
        cx.open_game.iter_mut().for_each(|open_game| open_game.opposition.decline(&self.decision.mv.lines));
        Action::Close
    }
}

/// What the latest step left to be done on the table, which the dialog would cover.
fn still_to_do(open_game: &OpenGame) -> Vec<Entry> {
    let latest = open_game.game().log(open_game.reader()).next().unwrap_or_default();
    latest.log.into_iter().filter(|entry| entry.tone == Tone::Do).collect()
}

fn denial(lines: &[Line], view: &View) -> Option<Line> {
    let claimed = lines.iter().find(|line| line.verb == "hold")?.words.first()?;
    let (objective, holder) = view.standing.objectives.iter().find(|(objective, _)| objective.is(claimed))?;
    Some(Line::new("hold").word(objective).word(holder.as_ref().map_or("none", Id::as_str)))
}

fn correct(measure: Line, cx: &mut Context) -> Result<Action, String> {
    let Some(open_game) = &mut cx.open_game else { return Ok(Action::Stay) };
    let mv = Move::new(&open_game.author(), [measure]);
    open_game.play(&mv).map_err(|stop| stop.into_refusal().to_string())?;
    Ok(Action::Stay)
}

fn ask_range(measure: Line) -> Action {
    let question = format!("How many inches is it from {}?", measure.words.join(" to "));
    Action::push(Prompt::new("Range", &question, "", move |inches, cx| {
        correct(measure.clone().key("range", inches), cx)
    }))
}

impl Screen for Instruction {
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        self.questions.draw(frame, area, cx);
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        match (input, self.measure()) {
            (Input::Char(NO_SIGHT), Some(measure)) => {
                let corrected = correct(measure.key("sight", "no"), cx);
                cx.or_warn(corrected);
                self.resume(cx)
            }
            (Input::Char(RANGE), Some(measure)) => ask_range(measure),
            (Input::Char(NO_SIGHT), None) if self.denial.is_some() => self.decline(cx),
            (Input::Char(DECLINE), _) if self.questions.is_untouched() => self.decline(cx),
            (Input::Char(' '), _) => self.questions.roll_the_rest(cx),
            _ => self.questions.handle(input, cx),
        }
    }

    /// If the game has changed before any die was rolled, Galloper thinks again.
    fn resume(&mut self, cx: &mut Context) -> Action {
        match &mut cx.open_game {
            Some(open_game) if self.questions.is_untouched() && self.questions.is_behind(open_game) => {
                open_game.opposition.cue = Some(Cue::ThinkAgain);
                Action::Close
            }
            _ => self.questions.resume(cx),
        }
    }

    fn keys(&self, cx: &Context) -> Vec<KeyHint> {
        let mut hints = self.questions.keys(cx);
        for hint in hints.iter_mut().filter(|hint| hint.key == "Enter") {
            "Space".clone_into(&mut hint.key);
        }
        if !self.questions.is_untouched() {
            return hints;
        }
        hints.retain(|hint| hint.key != "Esc");
        let facts = [
            KeyHint::new(NO_SIGHT, "no sight").explained("there is no line of sight; Galloper thinks again"),
            KeyHint::new(RANGE, "range").explained("give the range by the tape; Galloper thinks again"),
        ];
        let decline = match self.denial {
            Some(_) => KeyHint::new(NO_SIGHT, "no, it has not").explained("the objective stays as it was"),
            None => KeyHint::new(DECLINE, "decline").explained("these troops cannot do that in this go"),
        };
        let later = KeyHint::new("Esc", "later").explained("look at the game first; Space brings this back");
        let own = facts.into_iter().filter(|_| self.measure().is_some()).chain([decline, later]);
        let place = hints.iter().take(2).take_while(|hint| !hint.key.starts_with(char::is_lowercase)).count();
        hints.splice(place..place, own);
        hints
    }

    fn idle(&mut self, cx: &Context) -> bool {
        self.questions.idle(cx)
    }

    fn before_quitting(&mut self, cx: &mut Context) -> Result<(), Error> {
        self.questions.before_quitting(cx)
    }

    /// A move from a phone would have Galloper play this step too.
    fn holds_up_phones(&self) -> bool {
        true
    }

    fn is_dialog(&self) -> bool {
        true
    }
}
