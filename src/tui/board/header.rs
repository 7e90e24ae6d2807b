//! The dealt card or the phase, to be read from across the table.

use crate::store::Characters;
use ratatui::Frame;
use ratatui::layout::{Alignment, Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use tui_big_text::{BigText, PixelSize};
use unicode_width::UnicodeWidthStr;

use super::{Scene, side_style, standing};
use crate::engine::text::counted;
use crate::output::text;
use crate::tui::Theme;
use crate::tui::widgets::{cells, fit};

const BIG_ROWS: u16 = 4;
/// The height from which big letters are worth their rows.
const TALL: u16 = 32;
/// The same in a game of phases, whose tables list a whole side.
const VERY_TALL: u16 = 52;

/// How many of the sizes of big letters can be drawn: the smaller need half blocks, and then quarters.
pub fn letter_sizes(theme: Theme) -> usize {
    match theme.characters {
        Characters::Ascii => 1,
        Characters::Simple => 2,
        Characters::Full => 3,
    }
}

/// Draws `text` as large as `area` allows, and returns false if big letters cannot show it.
pub fn big_headline(frame: &mut Frame, area: Rect, text: &str, style: Style, theme: Theme) -> bool {
    let sizes = [(PixelSize::Full, 8, 8), (PixelSize::HalfHeight, 8, BIG_ROWS), (PixelSize::Quadrant, 4, BIG_ROWS)];
    let fits = |&(_, columns, rows): &(_, usize, u16)| text.len() * columns <= area.width.into() && rows <= area.height;
    let Some((size, ..)) = sizes.into_iter().take(letter_sizes(theme)).find(fits).filter(|_| text.is_ascii()) else {
        return false;
    };
    let big =
        BigText::builder().pixel_size(size).style(style).alignment(Alignment::Center).lines([text.into()]).build();
    frame.render_widget(big, area);
    true
}

/// Returns the rest of `area`. Its own height depends only on the terminal and the game, so that nothing under it jumps.
pub fn draw(frame: &mut Frame, area: Rect, scene: &Scene) -> Rect {
    let view = scene.view;
    let big_rows = if area.height >= if view.deck.is_some() { TALL } else { VERY_TALL } && !scene.theme.is_ascii() {
        BIG_ROWS
    } else {
        0
    };
    let [bar, big, under, standing, rest] = Layout::vertical(
        [1, big_rows, 1, standing::is_shown(view).into()]
            .map(Constraint::Length)
            .into_iter()
            .chain([Constraint::Fill(1)]),
    )
    .areas(area);
    frame.render_widget(standing::line(view, area.width.into()), standing);

    let result = text::result(view);
    let (headline, side) = match &view.over {
        Some(over) => ("Game over", over.winner.as_ref()),
        None => (view.headline.as_str(), view.side.as_ref()),
    };
    let style = side_style(view, side);
    let short = headline.split([':', '(', ',']).next().unwrap_or(headline).trim();
    let is_big =
        big_headline(frame, big, headline, style, scene.theme) || big_headline(frame, big, short, style, scene.theme);
    if !is_big {
        let middle = Rect { y: big.y + big.height / 2, height: big.height.min(1), ..big };
        frame.render_widget(Line::styled(headline.to_uppercase(), style.patch(Theme::STRONG)).centered(), middle);
    }
    draw_bar(frame, bar, scene, &headline.to_uppercase(), style);

    let caption = result.as_ref().unwrap_or(&view.caption);
    let caption = fit(caption, caption.width().min(area.width.into()));
    frame.render_widget(
        Line::styled(caption, if result.is_some() { Theme::STRONG } else { Theme::PLAIN }).centered(),
        under,
    );
    rest
}

fn draw_bar(frame: &mut Frame, area: Rect, scene: &Scene, headline: &str, style: Style) {
    let view = scene.view;
    let cards =
        view.deck.as_ref().filter(|_| view.turn > 0).map(|deck| counted(cells(deck.left).into(), "card", "cards"));
    let last = view.standing.last_turn.map(|last| format!(" of {last}")).unwrap_or_default();
    let turn = format!(" Turn {}{last}{}", view.turn, cards.map(|cards| format!(", {cards} left")).unwrap_or_default());
    let style = style.patch(Theme::SELECTED);
    frame.render_widget(Line::styled(format!("{} ", scene.status), style).right_aligned(), area);
    frame.render_widget(Line::raw(turn.as_str()), area);
    // A long headline gives up the middle rather than the turn.
    let width = cells(headline.width() + 2);
    let x = (area.width.saturating_sub(width) / 2).max(cells(turn.width() + 1)).min(area.width);
    let place = Rect { x: area.x + x, width: width.min(area.width - x), ..area };
    frame.render_widget(Line::styled(format!(" {headline} "), Theme::STRONG), place);
}
