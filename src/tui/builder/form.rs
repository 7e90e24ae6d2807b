//! A list of things to change, each of which takes effect at once.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{List, ListState, Paragraph};
use unicode_width::UnicodeWidthStr;

use super::asking::{Reply, ask, choose, on_draft};
use super::draft::ScenarioDraft;
use super::subject::{self, Entry, Subject};
use crate::engine::{Kind, PieceView};
use crate::tui::widgets::{Choice, cells, fit, popup, wrapped};
use crate::tui::{Action, Context, Input, KeyHint, Screen, Theme};

const WIDTH: u16 = 70;
const HELP_ROWS: u16 = 3;

pub struct Form {
    subject: Subject,
    state: ListState,
    list_area: Rect,
}

impl Form {
    pub fn new(subject: Subject) -> Self {
        Self { subject, state: ListState::default().with_selected(Some(0)), list_area: Rect::default() }
    }

    fn row(&self) -> usize {
        self.state.selected().unwrap_or(0)
    }

    fn press(&mut self, input: Input, draft: &mut ScenarioDraft) -> Reply {
        let entries = self.subject.entries(draft);
        let (row, last) = (self.row(), entries.len().saturating_sub(1));
        let Some(entry) = entries.get(row.min(last)) else { return Ok(Action::Close) };
        let row = match input {
            Input::Esc => return Ok(Action::Close),
            Input::Enter | Input::Char(' ') => return change(draft, entry),
            Input::Left | Input::Right => return nudge(draft, entry, input == Input::Right),
            Input::Click(at) if self.list_area.contains(at) => {
                let clicked = self.state.offset() + usize::from(at.y - self.list_area.y);
                if clicked == row {
                    return change(draft, entry);
                }
                clicked
            }
            Input::Char(letter) => {
                let starts =
                    |row: &usize| entries.get(*row).is_some_and(|it| it.label.to_lowercase().starts_with(letter));
                (row + 1..=last).chain(0..row).find(starts).unwrap_or(row)
            }
            Input::Tab => row + 1,
            Input::BackTab => row.saturating_sub(1),
            _ => row.saturating_add_signed(input.rows_down(self.list_area.height.into()).unwrap_or(0)),
        };
        self.state.select(Some(row.min(last)));
        Ok(Action::Stay)
    }
}

impl Screen for Form {
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let Some(draft) = &cx.draft else { return };
        let entries = self.subject.entries(draft);
        let height = cells(entries.len()).saturating_add(HELP_ROWS + 2);
        let inside = popup(frame, area, &self.subject.title(draft), WIDTH, height);
        let [list, _, help] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(1), Constraint::Length(HELP_ROWS - 1)])
                .areas(inside);
        let width = entries.iter().map(|entry| entry.label.width()).max().unwrap_or(0).min(32) + 2;
        let rows = entries.iter().map(|entry| {
            let value =
                fit(&entry.value.split_whitespace().join(" "), usize::from(list.width).saturating_sub(width + 2));
            let style = if entry.is_advanced { Theme::FAINT } else { Theme::PLAIN };
            Line::from(vec![Span::styled(fit(&entry.label, width), style), Span::styled(value, Theme::STRONG)])
        });
        let rows = List::new(rows).highlight_style(Theme::SELECTED).highlight_symbol("▸ ");
        frame.render_stateful_widget(rows, list, &mut self.state);
        self.list_area = list;
        if let Some(entry) = entries.get(self.row()) {
            frame.render_widget(Paragraph::new(wrapped(&entry.help, help.width, Theme::FAINT)), help);
        }
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        let reply = on_draft(cx, |draft| self.press(input, draft));
        cx.or_warn(reply)
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        [("Enter", "change"), ("←→", "step"), ("a-z", "jump"), ("Esc", "done")]
            .map(|(key, it)| KeyHint::new(key, it))
            .into()
    }

    fn is_dialog(&self) -> bool {
        true
    }
}

fn change(draft: &mut ScenarioDraft, entry: &Entry) -> Reply {
    if entry.kind == Kind::Flag {
        return nudge(draft, entry, true);
    }
    let target = entry.target.clone();
    Ok(ask_for(entry, move |draft, value| target.give(draft, value).map(|()| Action::Stay)))
}

/// Steps to the next or the previous choice, or number.
fn nudge(draft: &mut ScenarioDraft, entry: &Entry, forward: bool) -> Reply {
    let count = entry.picks.len();
    let value = if count > 0 && !entry.kind.is_list() {
        let place = entry.picks.iter().position(|pick| pick.value == entry.value);
        let next = place.map_or(0, |place| (place + if forward { 1 } else { count - 1 }) % count);
        entry.picks.get(next).map(|pick| pick.value.clone())
    } else {
        let number = entry.value.parse::<u32>().unwrap_or(0).saturating_add_signed(if forward { 1 } else { -1 });
        (*entry.kind.item() == Kind::Whole).then(|| number.to_string())
    };
    value.map_or(Ok(()), |value| entry.target.give(draft, &value)).map(|()| Action::Stay)
}

/// Asks for an entry's new value: from its choices if it has any, where choosing an item of a list ticks or clears it.
pub fn ask_for(entry: &Entry, answer: impl Fn(&mut ScenarioDraft, &str) -> Reply + 'static) -> Action {
    if entry.picks.is_empty() {
        return ask(&entry.label, &entry.help, &entry.value, answer);
    }
    let held = entry.value.split(',').filter(|item| !["", "none"].contains(item)).collect_vec();
    let choices = entry.picks.iter().map(|pick| {
        let is_held = held.contains(&pick.value.as_str());
        let others = held.iter().copied().filter(|item| *item != pick.value);
        let value = match others.chain((!is_held).then_some(pick.value.as_str())).join(",") {
            _ if !entry.kind.is_list() => pick.value.clone(),
            none if none.is_empty() => "none".to_owned(),
            list => list,
        };
        Choice::new(value, &pick.value, format!("{}{}", if is_held { "(now) " } else { "" }, pick.label))
    });
    let title = format!("{}: {}", entry.label, entry.help);
    choose(&title, choices, move |draft, value: &String| answer(draft, value))
}

/// The order of the command under the cursor or, on a side, of all its commands.
pub fn choose_order(draft: &ScenarioDraft, piece: &PieceView) -> Reply {
    let commands = draft.bearers(piece, "order");
    let first = commands.first().ok_or("Nothing here takes an order.")?;
    let entry =
        subject::fields(draft, first).into_iter().find(|entry| entry.label == "order").ok_or("It takes no order.")?;
    let ids = commands.iter().map(|command| command.id.clone()).collect_vec();
    Ok(ask_for(&entry, move |draft, order| draft.set(&ids, "order", order).map(|()| Action::Stay)))
}
