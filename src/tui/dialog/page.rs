//! The parts of the picture that the form and the later questions share.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::FORCE;
use super::chooser::{Chooser, InputMode};
use super::dice_input::DiceInput;
use super::hotkeys::Press;
use crate::engine::text::capitalised;
use crate::engine::{Entry, Pick, Refusal, Spec, Tone};
use crate::host::dialog::Slot;
use crate::tui::Theme;
use crate::tui::widgets::{Flow, Targets, cells, drawer, entry_lines, fit, wrapped};

const MOST_PICK_ROWS: usize = 6;
pub const DO_IT_ANYWAY: &str = "to do it anyway.";

/// What a click in a dialog is on.
#[derive(Clone)]
pub enum Clickable {
    Pick(String),
    Option(Press),
    Row(usize),
    Slot(usize),
    MoreOptions,
}

pub type Layout = Flow<Clickable>;

/// A dialog's box, which grows but does not shrink, so that its rows keep still.
#[derive(Default)]
pub struct Drawer {
    height: u16,
    pub targets: Targets<Clickable>,
}

impl Drawer {
    /// `line` is what the dialog would play, and stands in the foot of the frame.
    pub fn draw(&mut self, frame: &mut Frame, area: Rect, title: &str, page: &Layout, line: &str) {
        self.height = self.height.max(cells(page.height()));
        let inside = drawer(frame, area, fit(title, page.width().into()).trim_end(), self.height);
        self.targets = page.draw(frame, inside, page.scroll_for(inside.height.into()));
        if !line.is_empty() {
            let line = format!(" {} ", fit(line, usize::from(inside.width).saturating_sub(2)).trim_end());
            let foot = Rect { y: inside.bottom(), height: 1, ..inside }.intersection(area);
            frame.render_widget(Span::styled(line, Theme::FAINT), foot);
        }
    }
}

pub fn title(spec: &Spec) -> String {
    let section = if spec.section.is_empty() { String::new() } else { format!(" ({})", spec.section) };
    format!("{}{section}", spec.name.to_uppercase())
}

pub fn key_span(key: Option<char>, is_live: bool) -> Span<'static> {
    Span::styled(key.map_or("  ".to_owned(), |key| format!("{key} ")), if is_live { Theme::KEY } else { Theme::FAINT })
}

/// The question, what has been typed, and the picks in columns. `tick` says which are ticked, where any can be.
pub fn write_chooser(page: &mut Layout, prompt: &str, chooser: &Chooser, tick: impl Fn(&Pick) -> Option<bool>) {
    page.line("");
    page.put([Span::styled(format!("{} ", capitalised(prompt)), Theme::STRONG)], None);
    if chooser.input_mode != InputMode::Keys {
        let (before, after) = chooser.typed.around_cursor(usize::from(page.width()) / 2);
        let mut after = after.chars();
        let cursor = Span::styled(after.next().unwrap_or(' ').to_string(), Theme::SELECTED);
        page.put(
            [Span::styled("> ", Theme::KEY), Span::raw(before), cursor, Span::raw(after.collect::<String>())],
            None,
        );
    }
    page.focus();
    let picks = chooser.matches();
    if picks.is_empty() {
        return write_text(page, chooser.if_none_match(), Theme::WARNING);
    }
    let grid = grid(chooser, &picks, page.width(), tick);
    let is_cut = grid.height() > MOST_PICK_ROWS;
    page.window(grid, MOST_PICK_ROWS);
    if is_cut {
        let typing = if chooser.is_picked_by_letter() { "" } else { "type a name, or " };
        write_text(page, &format!("  … {} in all: {typing}go on down", picks.len()), Theme::FAINT);
    }
}

fn grid(chooser: &Chooser, picks: &[&Pick], width: u16, tick: impl Fn(&Pick) -> Option<bool>) -> Layout {
    let text = |pick: &Pick| {
        let tick = tick(pick).map_or("", |is_ticked| if is_ticked { "[x] " } else { "[ ] " });
        // A band of ranges reads `to 12"`, which has its number already.
        if chooser.input_mode == InputMode::Number && pick.label.contains(&pick.value) {
            return pick.label.clone();
        }
        let label = if pick.label.to_lowercase() == pick.value.to_lowercase() { "" } else { &pick.label };
        format!("{tick}{} {label}", pick.value).trim_end().to_owned()
    };
    let widest = picks.iter().map(|pick| text(pick).width()).max().unwrap_or(0) + 5;
    let room = usize::from(width);
    let per_line = (room / widest).max(picks.len().div_ceil(MOST_PICK_ROWS).min(room / 19)).max(1);
    chooser.per_line.set(per_line);
    let cell = (room / per_line).min(widest.max(room / picks.len().max(4)));
    let mut grid = Flow::new(width);
    for (place, pick) in picks.iter().enumerate() {
        if place % per_line == 0 {
            grid.line("");
        }
        let is_here = place == chooser.cursor;
        let spans = [
            key_span(pick.key, chooser.is_blank() || chooser.input_mode == InputMode::Number),
            Span::styled(
                fit(&text(pick), cell.saturating_sub(3)),
                if is_here { Theme::SELECTED } else { Theme::PLAIN },
            ),
            Span::raw(" "),
        ];
        grid.put(spans, Some(Clickable::Pick(pick.value.clone())));
        if is_here {
            grid.focus();
        }
    }
    grid
}

/// Who rolls a slot's dice.
pub fn roller(slot: &Slot) -> &str {
    if slot.is_total() { "In all" } else { slot.asked.who.as_str() }
}

/// A row of dice with no box of its own, since it is part of a total.
pub fn write_part(page: &mut Layout, part: &Slot, who: &str, is_here: bool) {
    page.line("");
    let text = fit(&format!("{} {who}{}", if is_here { '›' } else { ' ' }, part.asked.what), page.width().into());
    page.put([Span::raw(text)], Some(Clickable::Row(part.row)));
}

/// One row of dice: who rolls, what, and the box for the answer.
pub fn write_slot(page: &mut Layout, dice_input: &DiceInput, place: usize, who: &str, is_live: bool) {
    let Some(slot) = dice_input.slots.get(place) else { return };
    let is_here = is_live && place == dice_input.cursor;
    let (wanted, answer) = match slot.takes_an_answer() {
        true => (format!(" {} ", dice_input.wanted(place)), format!("[{}]", dice_input.shown(place))),
        false => Default::default(),
    };
    let room = usize::from(page.width()).saturating_sub(who.width() + 2 + (answer.width() + wanted.width()).max(12));
    let what = format!("{}: {}", slot.purpose, slot.asked.what);
    for (line, text) in textwrap::wrap(&what, room.max(10)).iter().enumerate() {
        let lead = if line == 0 {
            format!("{} {who}", if is_here { '▸' } else { ' ' })
        } else {
            " ".repeat(who.width() + 2)
        };
        let mut spans = vec![Span::raw(lead), Span::styled(fit(text, room), Theme::STRONG)];
        if line == 0 {
            spans.push(Span::styled(wanted.clone(), Theme::FAINT));
            spans.push(Span::styled(answer.clone(), if is_here { Theme::SELECTED } else { Theme::STRONG }));
        }
        page.line("");
        page.put(spans, Some(Clickable::Slot(place)));
    }
    if is_here {
        page.focus();
    }
}

/// Why these are the dice: for every row if there are two at most, and else for the present one.
pub fn write_why(page: &mut Layout, dice_input: &DiceInput) {
    let present = dice_input.cursor.min(dice_input.slots.len().saturating_sub(1));
    let slots =
        dice_input.slots.iter().enumerate().filter(|(place, _)| dice_input.slots.len() <= 2 || *place == present);
    for (_, slot) in slots.filter(|(_, slot)| !slot.asked.why.is_empty()) {
        let who = if dice_input.slots.len() > 1 { format!(", {}", slot.rollers()) } else { String::new() };
        let section = if slot.section.is_empty() { String::new() } else { format!(" ({})", slot.section) };
        write_text(page, &format!("Why{who}: {}{section}", slot.asked.why), Theme::PLAIN);
    }
}

pub fn write_text(page: &mut Layout, text: &str, style: Style) {
    if !text.is_empty() {
        page.lines(wrapped(text, page.width(), style));
    }
}

/// `anyway` says what forcing it would do.
pub fn write_refusal(page: &mut Layout, refusal: &Refusal, anyway: &'static str) {
    let entry = Entry { text: format!("Refused: {refusal}."), tone: Tone::Warning, ..Entry::default() };
    page.lines(entry_lines(&entry, page.width()).into_iter().map(|line| line.patch_style(Theme::ERROR)).collect_vec());
    if refusal.can_force {
        page.line(Line::from(vec![Span::raw("  Press "), key_span(Some(FORCE), true), Span::raw(anyway)]));
    }
    page.focus();
}
