//! A list of house rules, each with its reason, for a game in play or one that has not begun.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Span;
use ratatui::widgets::Paragraph;
use unicode_width::UnicodeWidthStr;

use crate::engine::{CommonSettings, Game, Id, Line, View, Viewer};

use crate::tui::widgets::{Flow, Targets, cells, fit, wrapped};
use crate::tui::{Input, Theme};

/// The rows under the list, for the present setting's reason.
const REASON_ROWS: u16 = 3;

const OPPONENT_REASON: &str = "To play alone, give a side to Galloper. It deploys in secret, and on its go Space gives \
    each instruction, with its reason.";

struct SettingRow {
    name: String,
    value: String,
    reason: String,
    /// None if the value is typed.
    choices: Vec<String>,
}

#[derive(Default)]
pub struct SettingList {
    rows: Vec<SettingRow>,
    cursor: usize,
    targets: Targets<(usize, Option<String>)>,
}

pub enum Change {
    To {
        name: String,
        value: String,
    },
    /// The value has to be typed.
    Ask {
        name: String,
        value: String,
        reason: String,
    },
}

impl SettingList {
    pub fn read(&mut self, game: &dyn Game, view: &View) {
        let rows = view.about.settings.iter().map(|setting| {
            let picks = game.suggest(&Viewer::Table, &Line::new("setting"), &setting.name).picks;
            SettingRow {
                name: setting.name.to_string(),
                value: setting.value.to_string(),
                reason: setting.reason.to_string(),
                choices: picks.into_iter().map(|pick| pick.value).collect(),
            }
        });
        self.rows = rows.filter(|row| row.name != CommonSettings::OPPONENT).collect();
        if game.has_an_opponent() {
            let sides = ["none"].into_iter().chain(view.sides().map(|side| side.id.as_str())).collect::<Vec<_>>();
            let opponent = game.opponent();
            self.insert(
                1,
                CommonSettings::OPPONENT,
                opponent.as_ref().map_or("none", Id::as_str),
                &sides,
                OPPONENT_REASON,
            );
        }
    }

    /// Adds a row that is no house rule.
    pub fn insert(&mut self, place: usize, name: &str, value: &str, choices: &[&str], reason: &str) {
        let choices = choices.iter().map(|choice| (*choice).to_owned()).collect();
        let row = SettingRow { name: name.to_owned(), value: value.to_owned(), reason: reason.to_owned(), choices };
        self.rows.insert(place.min(self.rows.len()), row);
    }

    pub fn height(&self) -> u16 {
        cells(self.rows.len()).saturating_add(REASON_ROWS)
    }

    pub fn handle(&mut self, input: Input) -> Option<Change> {
        let by = match input {
            Input::Left => -1,
            Input::Right | Input::Char(' ') => 1,
            Input::Click(at) => {
                let (place, value) = self.targets.at(at)?;
                self.cursor = place;
                return Some(Change::To { name: self.rows.get(place)?.name.clone(), value: value? });
            }
            _ => {
                self.cursor =
                    self.cursor.saturating_add_signed(input.rows_down(5)?).min(self.rows.len().saturating_sub(1));
                return None;
            }
        };
        let row = self.rows.get(self.cursor)?;
        let (name, count) = (row.name.clone(), row.choices.len());
        let place = row.choices.iter().position(|choice| *choice == row.value).unwrap_or(0);
        let next =
            (place + count).saturating_add_signed(by).checked_rem(count).and_then(|place| row.choices.get(place));
        Some(match next {
            Some(value) => Change::To { name, value: value.clone() },
            None => Change::Ask { name, value: row.value.clone(), reason: row.reason.clone() },
        })
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let [list, reason] = Layout::vertical([Constraint::Fill(1), Constraint::Length(REASON_ROWS)]).areas(area);
        let width = self.rows.iter().map(|row| row.name.width() + 1).max().unwrap_or(0);
        let mut page = Flow::new(area.width);
        for (place, row) in self.rows.iter().enumerate() {
            let is_here = place == self.cursor;
            page.line("");
            let name = format!("{} {}", if is_here { '▸' } else { ' ' }, fit(&row.name, width));
            page.put([Span::styled(name, if is_here { Theme::STRONG } else { Theme::PLAIN })], Some((place, None)));
            page.hang();
            for choice in row.choices.iter().chain((!row.choices.contains(&row.value)).then_some(&row.value)) {
                let span = match *choice == row.value {
                    true => Span::styled(format!("[{choice}]"), if is_here { Theme::SELECTED } else { Theme::STRONG }),
                    false => Span::styled(format!(" {choice} "), Theme::FAINT),
                };
                page.put(
                    [span, Span::raw(" ")],
                    Some((place, Some(choice.clone()).filter(|choice| *choice != row.value))),
                );
            }
            if is_here {
                page.focus();
            }
        }
        self.targets = page.draw(frame, list, page.scroll_for(list.height.into()));
        let text = self.rows.get(self.cursor).map_or("This game has no settings.", |row| &row.reason);
        frame.render_widget(Paragraph::new(wrapped(text, reason.width, Theme::GOOD)), reason);
    }
}
