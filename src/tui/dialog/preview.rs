//! What would happen if a draft were played: its dice, its log so far, or its refusal.

use itertools::Itertools;

use super::draft::MoveDraft;
use super::slot::Slot;
use crate::engine::{AskedRow, Entry, Line, Move, NotPlayed, Question, Refusal};
use crate::tui::OpenGame;

#[derive(Default)]
pub struct Preview {
    /// Each line, and the rows that it stands for.
    lines: Vec<(Vec<usize>, Line)>,
    /// The log up to the first question, or the whole of it.
    pub log: Vec<Entry>,
    pub refusal: Option<Refusal>,
    /// The first thing that the rules ask for is a choice.
    pub asks_choice: bool,
}

impl Preview {
    /// Each line is tried by itself, so that every row's dice can be shown at once.
    pub fn of(draft: &MoveDraft, open_game: &OpenGame) -> (Self, Vec<Slot>) {
        let mut preview = Self { lines: draft.lines(), ..Self::default() };
        let mut slots = Vec::new();
        for (rows, line) in &preview.lines {
            let is_own =
                |asked: &AskedRow, row: usize| draft.rows.get(row).is_some_and(|row| asked.who.is(&row.pick.value));
            let row_of =
                |asked: &AskedRow| rows.iter().find(|row| is_own(asked, **row)).or(rows.last()).copied().unwrap_or(0);
            match open_game.game().preview(&Move::new(&open_game.author(), [line.clone()])) {
                Ok(log) => preview.log.extend(log),
                Err(NotPlayed::Refused(refusal)) => preview.refusal = preview.refusal.or(Some(refusal)),
                Err(NotPlayed::Ask(asking)) => {
                    preview.asks_choice |= matches!(asking.question, Question::Choice { .. });
                    slots.extend(Slot::all_of(&asking.question, row_of));
                    preview.log.extend(asking.log);
                }
            }
        }
        preview.log = preview.log.into_iter().unique_by(|entry| entry.text.clone()).collect();
        // Dice that two lines both ask of one piece are asked again when their turn comes.
        let slots = slots.into_iter().unique_by(|slot| slot.asked.key.clone()).filter(|_| preview.refusal.is_none());
        let slots = slots.sorted_by_key(|slot| slot.row).collect();
        (preview, slots)
    }

    pub fn is_complete(&self) -> bool {
        !self.lines.is_empty()
    }

    /// The whole step.
    pub fn lines(&self) -> impl Iterator<Item = Line> {
        self.lines.iter().map(|(_, line)| line.clone())
    }

    pub fn line_of(&self, row: usize) -> Option<&Line> {
        self.lines.iter().find(|(rows, _)| rows.contains(&row)).map(|(_, line)| line)
    }
}
