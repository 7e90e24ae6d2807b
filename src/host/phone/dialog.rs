//! A verb's dialog on a phone: its form and first dice, and then whatever else the rules ask.

use super::controls::{Button, Controls, Group, Tap, Tokens, Told};
use super::dice::Dice;
use super::form;
use crate::engine::text::capitalised;
use crate::engine::{Answer, Asking, Entry, Line, PlayerDice, Question, Refusal, Seen, Spec};
use crate::host::dialog::{MoveDraft, Perspective, Preview, Slot, chances};

/// Of a long story, the latest round matters most.
const LATEST_ENTRIES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Open,
    /// The move is with the host, and this is what it stood on.
    Sent {
        basis: u64,
    },
    /// The same, while it waits for the umpire.
    Held {
        basis: u64,
    },
}

pub struct Dialog {
    title: String,
    help: &'static str,
    /// `None` once the move is under way, and for a line that has nothing to fill in.
    draft: Option<MoveDraft>,
    pub stage: Stage,
    /// Empty while anything is missing.
    pub lines: Vec<Line>,
    pub dice: Dice,
    choice: Option<Question>,
    log: Vec<Entry>,
    refusal: Option<Refusal>,
    /// `None` until there is time to work them out.
    chances: Option<String>,
    /// What giving the move up could not take back.
    pub seen: Vec<Seen>,
    pub is_allowed: bool,
}

impl Dialog {
    pub fn of_whole(spec: &Spec, line: Line) -> Self {
        Self {
            title: capitalised(
                line.words
                    .first()
                    .filter(|_| spec.params.first().is_some_and(|first| first.name == spec.name))
                    .map_or(spec.name, |name| name),
            ),
            help: spec.help,
            draft: None,
            stage: Stage::Open,
            lines: vec![line],
            dice: Dice::default(),
            choice: None,
            log: Vec::new(),
            refusal: None,
            chances: Some(String::new()),
            seen: Vec::new(),
            is_allowed: false,
        }
    }

    pub fn open(spec: &Spec, line: &Line, seen: &Perspective) -> Self {
        let draft = Some(MoveDraft::new(seen, spec.clone(), std::slice::from_ref(line)));
        let mut dialog = Self { draft, ..Self::of_whole(spec, line.clone()) };
        dialog.update(seen);
        dialog
    }

    fn update(&mut self, seen: &Perspective) {
        let Some(draft) = &mut self.draft else { return };
        draft.resolve(seen);
        let (preview, slots) = Preview::of(draft, seen);
        let (lines, keys) = (preview.lines().collect(), self.dice.keys().cloned().collect::<Vec<_>>());
        self.dice.ask(slots);
        if lines != self.lines || !self.dice.keys().eq(&keys) {
            self.chances = None;
        }
        (self.lines, self.log, self.refusal) = (lines, preview.log, preview.refusal);
    }

    pub fn catch_up(&mut self, seen: &Perspective) {
        self.draft.iter_mut().for_each(|draft| draft.catch_up(seen));
        self.update(seen);
    }

    /// Goes back to the form, if it still has one.
    pub fn reopen(&mut self, seen: &Perspective) -> bool {
        (self.stage, self.is_allowed) = (Stage::Open, false);
        self.dice.start_again(None);
        self.update(seen);
        self.draft.is_some()
    }

    /// Takes the next question of a move that is under way.
    pub fn ask(&mut self, asking: Asking) {
        self.dice.answers = self.dice.with_the_rest_rolled();
        self.dice.ask(Slot::all_of(&asking.question, |_| 0));
        self.choice = Some(asking.question).filter(|question| matches!(question, Question::Choice { .. }));
        (self.draft, self.log, self.seen, self.chances) = (None, asking.log, asking.seen, Some(String::new()));
        (self.stage, self.is_allowed) = (Stage::Open, true);
    }

    /// Returns whether the move is ready to be sent.
    pub fn choose(&mut self, answer: Answer) -> bool {
        let Some(Question::Choice { key, .. }) = &self.choice else { return false };
        self.dice.answers.insert(key.clone(), answer);
        true
    }

    /// Returns whether the move is ready to be sent.
    pub fn change(&mut self, tap: Tap, text: &str, seen: &Perspective) -> Result<bool, String> {
        let number = |given: Option<u32>| given.or(text.trim().parse().ok()).ok_or("Type a whole number.");
        match (tap, &mut self.draft) {
            (Tap::Go, _) => return Ok(true),
            (Tap::Count(count), _) => return self.dice.count(number(count)?).map(|()| self.dice.is_complete()),
            (Tap::Face(face), _) => return self.dice.face(number(face)?).map(|()| self.dice.is_complete()),
            (Tap::SwitchToFaces(wants_faces), _) => self.dice.start_again(Some(wants_faces)),
            (Tap::ClearDice, _) => self.dice.start_again(None),
            (Tap::Tick(id), Some(draft)) => draft.toggle(&id),
            (Tap::TickNone, Some(draft)) => draft.rows.iter_mut().for_each(|row| row.is_ticked = false),
            (Tap::Set(name, value), Some(draft)) => draft.set(0, &name, &value, false),
            (Tap::Type(name), Some(draft)) => {
                let field = draft.ticked().find_map(|(_, row)| row.field(&name));
                let value = field.map_or(Ok(String::new()), |field| form::typed_value(field, text))?;
                draft.set(0, &name, &value, false);
            }
            _ => {}
        }
        self.update(seen);
        Ok(false)
    }

    pub fn work_out_chances(&mut self, seen: &Perspective) -> bool {
        let is_wanted = self.chances.is_none() && self.dice.is_wanted() && self.stage == Stage::Open;
        if is_wanted {
            self.chances = Some(chances(seen, &self.lines));
        }
        is_wanted
    }

    pub fn controls(&self, seen: &Perspective, tokens: &mut Tokens) -> Controls {
        let mut controls =
            Controls { title: Some(self.title.clone()), help: self.help.to_owned(), ..Controls::default() };
        let cancel = tokens.button(if self.seen.is_empty() { "Cancel" } else { "Give up" }, Tap::Cancel);
        if let Stage::Held { .. } = self.stage {
            return Controls { help: "It waits for the umpire.".to_owned(), footer: vec![cancel], ..controls };
        }
        if let Some(draft) = &self.draft {
            let (rows, (usual, advanced)) = (form::rows(draft, tokens), form::fields(draft, seen.view, tokens));
            (controls.groups, controls.advanced) = (rows.into_iter().chain(usual).collect(), advanced);
        }
        let latest = self.log.iter().skip(self.log.len().saturating_sub(LATEST_ENTRIES));
        (controls.log, controls.dice) = (latest.map(Told::of).collect(), self.dice.rows());
        controls.chances = self.chances.clone().filter(|_| self.dice.is_wanted()).unwrap_or_default();
        controls.footer.push(cancel);
        match (&self.refusal, &self.choice) {
            (Some(refusal), _) => controls.refusal = Some(format!("{}.", capitalised(&refusal.to_string()))),
            (_, Some(Question::Choice { prompt, picks, .. })) => {
                let buttons = picks.iter().map(|pick| tokens.pick(pick, Tap::Choose(pick.value.clone()))).collect();
                controls.answer = Some(Group { title: prompt.clone(), buttons, ..Group::default() });
            }
            _ if self.lines.is_empty() => {}
            _ => {
                if seen.game.player_dice() == PlayerDice::Own {
                    controls.answer = self.dice.question(tokens);
                    controls
                        .footer
                        .extend(self.dice.other_ways().into_iter().map(|(label, tap)| tokens.button(label, tap)));
                }
                let go = if self.dice.is_complete() { "Do it" } else { "Roll for me" };
                controls.footer.push(Button { is_main: controls.answer.is_none(), ..tokens.button(go, Tap::Go) });
            }
        }
        controls
    }
}
