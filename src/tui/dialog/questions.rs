//! Whatever the rules ask once a line is under way: tests, further rounds, choices.

use ratatui::Frame;
use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

use super::chooser::{Chooser, Step};
use super::dice_input::{DiceInput, Typed};
use super::page::{self, Clickable, Drawer, Layout};
use super::{FORCE, interrupt, interruption_hints, interruptions, spec_of};
use crate::engine::{
    AMEND, Answer, AnswerKey, Answers, DiceMode, Entry, Move, NotPlayed, Question, Refusal, Seen, Tone,
};
use crate::host::dialog::{Slot, chances};
use crate::store::Error;
use crate::tui::board::{reason_lines, summarise};
use crate::tui::widgets::{drawer_width, fit};
use crate::tui::{Action, Context, Input, KeyHint, OpenGame, Screen, Theme};

/// The rows that the box leaves to the screen behind it, while the log so far would fill them.
const LEFT_IN_SIGHT: usize = 6;

const EARLIER_ROWS: usize = 6;

pub struct Questions {
    title: String,
    mv: Move,
    /// What giving the move up could not take back.
    seen: Vec<Seen>,
    /// It holds the answers to earlier questions too.
    dice_input: DiceInput,
    waiting: Waiting,
    log: Vec<Entry>,
    /// What the step before has left to be done on the table.
    earlier: Vec<Entry>,
    /// `None` until there is time to work them out.
    chances: Option<String>,
    /// The game as it was when the present question was asked.
    revision: u64,
    interruptions: Vec<(char, &'static str)>,
    drawer: Drawer,
}

enum Waiting {
    Dice,
    Choice {
        key: AnswerKey,
        prompt: String,
        chooser: Chooser,
    },
    Refused(Refusal),
    /// Nothing is asked but leave to play it.
    Consent,
}

impl Questions {
    pub fn new(open_game: &OpenGame, mv: Move, stop: NotPlayed) -> Self {
        let answers = mv.answers.clone().unwrap_or_default();
        let mut questions = Self::consent(open_game, mv);
        questions.held_up(open_game, answers, stop);
        questions
    }

    /// For a move that asks nothing.
    pub fn consent(open_game: &OpenGame, mv: Move) -> Self {
        let title = mv.lines.first().and_then(|line| spec_of(open_game, &line.verb)).map(|spec| page::title(&spec));
        Self {
            title: format!("{}{}", if mv.reason.is_empty() { "" } else { "Galloper: " }, title.unwrap_or_default()),
            mv,
            seen: Vec::new(),
            dice_input: DiceInput::default(),
            waiting: Waiting::Consent,
            log: Vec::new(),
            earlier: Vec::new(),
            chances: Some(String::new()),
            revision: open_game.revision(),
            interruptions: interruptions(open_game),
            drawer: Drawer::default(),
        }
    }

    pub fn after(self, earlier: Vec<Entry>) -> Self {
        Self { earlier, ..self }
    }

    /// Whether it could be given up with nothing seen.
    pub fn is_untouched(&self) -> bool {
        self.seen.is_empty()
    }

    /// Whether the game has changed since the present question was asked.
    pub fn is_behind(&self, open_game: &OpenGame) -> bool {
        open_game.revision() != self.revision
    }

    fn held_up(&mut self, open_game: &OpenGame, answers: Answers, stop: NotPlayed) {
        // Odds are those of the whole line, so they hold only until its first dice.
        let is_first = answers.is_empty() && matches!(stop, NotPlayed::Ask(_));
        self.chances = (!is_first).then(String::new);
        (self.revision, self.interruptions) = (open_game.revision(), interruptions(open_game));
        let mut slots = Vec::new();
        self.waiting = match stop {
            NotPlayed::Refused(refusal) => Waiting::Refused(refusal),
            NotPlayed::Ask(asking) => {
                (self.log, self.seen) = (as_known(open_game, asking.log), asking.seen);
                slots = Slot::all_of(&asking.question, |_| 0);
                match asking.question {
                    Question::Dice { .. } => Waiting::Dice,
                    Question::Choice { key, prompt, picks, .. } => {
                        Waiting::Choice { key, prompt, chooser: Chooser::among(&picks, open_game.view()) }
                    }
                }
            }
        };
        self.dice_input = DiceInput::new(open_game.game().dice_mode(), answers);
        self.dice_input.ask(slots, 0);
    }

    fn play(&mut self, answers: Answers, cx: &mut Context) -> Action {
        let Some(open_game) = &mut cx.open_game else { return Action::Close };
        match open_game.play(&self.mv.clone().answered(answers.clone())) {
            Ok(_) => return Action::Close,
            Err(stop) => self.held_up(open_game, answers, stop),
        }
        Action::Stay
    }

    /// As Enter, but where the program rolls it goes on through every later roll, as far as a choice.
    pub fn roll_the_rest(&mut self, cx: &mut Context) -> Action {
        let rolls = cx.open_game.as_ref().is_some_and(|open_game| open_game.game().dice_mode() == DiceMode::App);
        if !rolls || !matches!(self.waiting, Waiting::Dice) {
            return self.handle(Input::Enter, cx);
        }
        let mut action = Action::Stay;
        while matches!((&action, &self.waiting), (Action::Stay, Waiting::Dice)) {
            action = self.play(self.dice_input.answers(), cx);
        }
        action
    }

    fn choose(&mut self, value: String, cx: &mut Context) -> Action {
        let Waiting::Choice { key, .. } = &self.waiting else { return Action::Stay };
        let mut answers = self.dice_input.answers();
        answers.insert(key.clone(), Answer::Pick(value));
        self.play(answers, cx)
    }

    fn give_up(&mut self, cx: &mut Context) -> Action {
        let seen = std::mem::take(&mut self.seen);
        if let Some(open_game) = cx.open_game.as_mut().filter(|_| !seen.is_empty()) {
            open_game.give_up(&self.mv, &seen);
        }
        Action::Close
    }

    fn is_amendment(&self) -> bool {
        self.mv.lines.iter().any(|line| line.verb == AMEND)
    }

    fn force(&mut self, cx: &mut Context) -> Action {
        self.mv = self.mv.clone().forced();
        self.play(self.dice_input.answers(), cx)
    }

    fn write_question(&self, page: &mut Layout) {
        match &self.waiting {
            Waiting::Refused(refusal) if self.is_amendment() => {
                page::write_refusal(page, refusal, "to amend all the same, and drop that whole step.")
            }
            Waiting::Refused(refusal) => page::write_refusal(page, refusal, page::DO_IT_ANYWAY),
            Waiting::Choice { prompt, chooser, .. } => page::write_chooser(page, prompt, chooser, |_| None),
            Waiting::Consent => {}
            Waiting::Dice => {
                let slots = self.dice_input.slots.iter().enumerate();
                let width = slots.clone().map(|(_, slot)| page::roller(slot).width() + 1).max().unwrap_or(0);
                for (place, slot) in slots {
                    page::write_slot(page, &self.dice_input, place, &fit(page::roller(slot), width), true);
                }
                page::write_why(page, &self.dice_input);
            }
        }
        page::write_text(page, self.chances.as_deref().unwrap_or_default(), Theme::GOOD);
    }
}

/// Galloper's moves are told with its own knowledge, and their reason is drawn apart.
fn as_known(open_game: &OpenGame, log: Vec<Entry>) -> Vec<Entry> {
    let is_known = |entry: &Entry| entry.to.includes(open_game.viewer());
    log.into_iter().filter(|entry| is_known(entry) && entry.tone != Tone::Reason).collect()
}

impl Screen for Questions {
    fn draw(&mut self, frame: &mut Frame, area: Rect, _: &Context) {
        let width = drawer_width(area);
        let (mut page, mut question) = (Layout::new(width), Layout::new(width));
        self.write_question(&mut question);

        if self.is_untouched() {
            page.lines(summarise(&self.earlier, width, EARLIER_ROWS).0);
        }
        page.lines(reason_lines(&self.mv.reason, width));
        let room =
            usize::from(area.height).saturating_sub(page.height() + question.height() + 3 + LEFT_IN_SIGHT).max(2);
        // Of a long story, the latest round matters most.
        let latest = self.log.get(self.log.len().saturating_sub(room)..).unwrap_or_default();
        page.lines(summarise(latest, width, room).0);
        page.line("");
        page.window(question, usize::from(u16::MAX));
        self.drawer.draw(frame, area, &self.title, &page, &self.mv.text());
    }

    fn idle(&mut self, cx: &Context) -> bool {
        let Some(open_game) = cx.open_game.as_ref().filter(|_| self.chances.is_none()) else { return false };
        self.chances = Some(chances(&open_game.perspective(), &self.mv.lines));
        true
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        match (input, &mut self.waiting) {
            (Input::Esc, _) => return self.give_up(cx),
            (Input::Click(at), _) => match self.drawer.targets.at(at) {
                Some(Clickable::Pick(value)) => return self.choose(value, cx),
                Some(Clickable::Slot(place)) => self.dice_input.move_to(place),
                _ => {}
            },
            (Input::Char(FORCE), Waiting::Refused(refusal)) if refusal.can_force => return self.force(cx),
            (Input::Enter, Waiting::Consent) => return self.play(Answers::default(), cx),
            (_, Waiting::Refused(_) | Waiting::Consent) => {}
            (_, Waiting::Choice { chooser, .. }) => match chooser.handle(input) {
                Step::Chosen(value) | Step::ChosenBefore(value) => {
                    cx.expect_stray_enter(input);
                    return self.choose(value, cx);
                }
                Step::Pending => return Action::Stay,
                Step::Passed => {}
            },
            (_, Waiting::Dice) => match self.dice_input.handle(input) {
                Typed::Finished => {
                    cx.expect_stray_enter(input);
                    return self.play(self.dice_input.answers(), cx);
                }
                Typed::Wrong(why) => cx.warn(why),
                Typed::Pending => return Action::Stay,
                Typed::Passed => {}
            },
        }
        interrupt(input, &self.interruptions, cx)
    }

    /// After an interruption the line runs again, since its dice may have changed.
    fn resume(&mut self, cx: &mut Context) -> Action {
        if cx.open_game.as_ref().is_some_and(|open_game| !self.is_behind(open_game)) {
            return Action::Stay;
        }
        self.play(self.dice_input.given().clone(), cx)
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        let mut hints = match &self.waiting {
            Waiting::Dice => self.dice_input.hints(),
            Waiting::Consent => vec![KeyHint::new("Enter", "yes").explained("it is done as it says")],
            Waiting::Choice { .. } => vec![KeyHint::new("←→", "move"), KeyHint::new("Enter", "choose")],
            Waiting::Refused(refusal) => {
                refusal.can_force.then(|| KeyHint::new(FORCE, "do it anyway")).into_iter().collect()
            }
        };
        hints.push(KeyHint::new("Esc", "give up"));
        hints.extend(interruption_hints(&self.interruptions));
        hints
    }

    /// Quitting is no way to look at a die or a secret unseen.
    fn before_quitting(&mut self, cx: &mut Context) -> Result<(), Error> {
        self.give_up(cx);
        Ok(())
    }

    fn holds_up_phones(&self) -> bool {
        self.is_amendment()
    }

    fn is_dialog(&self) -> bool {
        true
    }
}
