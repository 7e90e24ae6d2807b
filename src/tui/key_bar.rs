//! The bottom row, which says what can be pressed, and the help that says it at length.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::popups::Pager;
use super::widgets::{Flow, Targets, fit};
use super::{Input, KeyHint, Theme};

const GAP: &str = "  ";

pub fn draw(frame: &mut Frame, area: Rect, hints: &[KeyHint], help: KeyHint) -> Targets<Input> {
    let mut bar = Flow::new(area.width);
    let width = |hint: &KeyHint| spans(hint).iter().map(Span::width).sum::<usize>();
    let mut room = (usize::from(area.width) + GAP.len()).saturating_sub(width(&help));
    for hint in hints.iter().filter(|hint| !hint.is_minor) {
        if let Some(left) = room.checked_sub(width(hint)) {
            bar.put(spans(hint), Input::named(&hint.key));
            room = left;
        }
    }
    bar.put([Span::raw(" ".repeat(room))], None);
    bar.put(spans(&help), Input::named(&help.key));
    bar.draw(frame, area, 0)
}

fn spans(hint: &KeyHint) -> [Span<'static>; 2] {
    match &hint.disabled {
        None => [Span::styled(hint.key.clone(), Theme::KEY), Span::raw(format!(" {}{GAP}", hint.label))],
        Some(why) => {
            [hint.key.clone(), format!(" {} ({why}){GAP}", hint.label)].map(|text| Span::styled(text, Theme::FAINT))
        }
    }
}

pub fn help(mut hints: Vec<KeyHint>) -> Pager {
    hints.push(KeyHint::new("Ctrl+C", "quit; games and built forces are saved"));
    Pager::new("Keys", move |width| {
        let key_width = hints.iter().map(|hint| hint.key.width()).max().unwrap_or(0) + GAP.len();
        let room = usize::from(width).saturating_sub(key_width).max(1);
        let mut lines = Vec::new();
        for hint in &hints {
            let label = hint.help.as_ref().unwrap_or(&hint.label);
            let (text, style) = match &hint.disabled {
                Some(why) => (format!("{label} (not now: {why})"), Theme::FAINT),
                None => (label.clone(), Theme::PLAIN),
            };
            let keys = std::iter::once(hint.key.as_str()).chain(std::iter::repeat(""));
            lines.extend(keys.zip(textwrap::wrap(&text, room)).map(|(key, text)| {
                Line::from(vec![Span::styled(fit(key, key_width), Theme::KEY), Span::styled(text.into_owned(), style)])
            }));
        }
        lines
    })
}
