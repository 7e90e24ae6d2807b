//! The dealt card, as large as the screen can make it.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Flex, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Block;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthStr;

use crate::engine::View;
use crate::tui::Theme;
use crate::tui::board::{big_headline, letter_sizes, side_style};
use crate::tui::widgets::cells;

/// The columns and rows of a large letter, largest first.
const LETTERS: [(u16, u16); 3] = [(8, 8), (8, 4), (4, 4)];

/// Draws a bar with the turn, the card in `rows` rows and its caption, and returns the rest of `area`.
pub fn draw(frame: &mut Frame, area: Rect, view: &View, rows: u16, status: &str, theme: Theme) -> Rect {
    let heights = [Constraint::Length(1), Constraint::Length(rows), Constraint::Length(1), Constraint::Fill(1)];
    let [bar, letters, under, rest] = Layout::vertical(heights).areas(area);
    let (headline, side) = match &view.over {
        Some(over) => ("Game over", over.winner.as_ref()),
        None => (view.headline.as_str(), view.side.as_ref()),
    };
    let style = side_style(view, side);

    let cards = view.deck.as_ref().filter(|_| view.turn > 0).map(|deck| format!(", {} to deal", deck.left));
    let turn = format!(" TURN {}{}   {headline} ", view.turn, cards.unwrap_or_default());
    frame.render_widget(Line::styled(format!("{status} "), style.patch(Theme::SELECTED)).right_aligned(), bar);
    frame.render_widget(Line::styled(turn, Theme::STRONG), bar);

    let short = headline.split([':', '(', ',']).next().unwrap_or(headline).trim();
    if ![headline, short].into_iter().any(|text| in_large_letters(frame, letters, text, style, theme)) {
        on_a_band(frame, letters, headline, style);
    }
    let caption = crate::output::text::result(view).unwrap_or_else(|| view.caption.clone());
    let caption = if caption.width() > under.width.into() { Line::raw(caption) } else { Line::raw(caption).centered() };
    frame.render_widget(caption, under);
    rest
}

/// Returns false if the text is too long, or in a script that has no large letters. Accents are left off.
fn in_large_letters(frame: &mut Frame, area: Rect, text: &str, style: Style, theme: Theme) -> bool {
    let plain: String = text.nfd().filter(|c| !is_combining_mark(*c)).collect::<String>().to_uppercase();
    let sizes = LETTERS.into_iter().take(letter_sizes(theme)).filter(|_| plain.is_ascii());
    let mut fitting = sizes.filter_map(|(columns, rows)| {
        let room = usize::from(area.width / columns);
        let lines = textwrap::wrap(&plain, textwrap::Options::new(room).break_words(false));
        let fits = lines.len() <= usize::from(area.height / rows) && lines.iter().all(|line| line.len() <= room);
        fits.then_some((lines, columns, rows))
    });
    let Some((lines, columns, rows)) = fitting.next() else { return false };
    let places = Layout::vertical(lines.iter().map(|_| Constraint::Length(rows))).flex(Flex::Center).split(area);
    lines.iter().zip(places.iter()).all(|(line, place)| {
        let place = place.centered_horizontally(Constraint::Length(cells(line.len()) * columns));
        big_headline(frame, place, line, style, theme)
    })
}

/// The terminal's own letters on a block of the side's colour, which can be told from afar.
fn on_a_band(frame: &mut Frame, area: Rect, text: &str, style: Style) {
    let capitals = text.to_uppercase();
    // Spacing would break up the scripts that join their letters, and those have no capitals.
    let has_capitals = capitals.chars().filter(|c| !c.is_ascii()).all(char::is_uppercase);
    let spaced = Some(capitals.chars().join(" ")).filter(|spaced| has_capitals && spaced.width() <= area.width.into());
    frame.render_widget(Block::new().style(style.patch(Theme::SELECTED).patch(Theme::STRONG)), area);
    frame.render_widget(
        Line::raw(spaced.unwrap_or(capitals)).centered(),
        area.centered_vertically(Constraint::Length(1)),
    );
}
