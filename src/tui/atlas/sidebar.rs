//! The column beside the map: the place under the cursor, the chosen force, and where it can go.

use crate::engine::text::percent;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};

use super::chart::{Chart, is_active, title};
use super::selection::Selectable;
use crate::engine::text::capitalised;
use crate::engine::{Inspection, MapPlace, Pin, View};
use crate::output::text::by_name;
use crate::tui::Theme;
use crate::tui::board::side_style;
use crate::tui::widgets::{Flow, Targets, cells, fit, rule, wrapped};

/// `notes` are those of the place under the cursor.
pub fn draw(frame: &mut Frame, area: Rect, chart: &Chart, notes: &[String]) -> Targets<Selectable> {
    let (mut head, mut list, mut foot) = (Flow::new(area.width), Flow::new(area.width), Flow::new(area.width));
    let place = chart.cursor.and_then(|id| chart.place(id));
    write_heading(&mut head, chart.view);
    match chart.force {
        Some((pin, inspection)) => {
            write_force(&mut head, chart, pin, inspection);
            write_routes(&mut list, chart, inspection);
            if let Some(place) = place {
                write_place(&mut foot, chart, place, &[]);
            }
        }
        None => {
            if let Some(place) = place {
                write_place(&mut head, chart, place, notes);
            }
            list.lines(chart.map.pins.first().map(|_| rule("Forces", area.width)));
            chart.map.pins.iter().for_each(|pin| write_pin(&mut list, chart, pin));
        }
    }
    // The foot's height is fixed, so that the list does not jump as the cursor moves.
    let foot_rows = if foot.height() == 0 { 0 } else { area.height / 5 };
    let head_rows = cells(head.height()).min(if list.height() == 0 { area.height } else { area.height * 3 / 5 });
    let rows = [Constraint::Length(head_rows), Constraint::Fill(1), Constraint::Length(foot_rows)];
    let [top, middle, bottom] = Layout::vertical(rows).areas(area);
    let mut targets = head.draw(frame, top, 0);
    targets.extend(list.draw(frame, middle, list.scroll_for(middle.height.into())));
    targets.extend(foot.draw(frame, bottom, 0));
    targets
}

/// The turn, the card, and the first thing that is due.
fn write_heading(page: &mut Flow<Selectable>, view: &View) {
    let width = page.width().into();
    let style = side_style(view, view.side.as_ref()).patch(Theme::SELECTED);
    page.line(Line::styled(fit(&format!(" Turn {}: {}", view.turn, view.headline), width), style));
    page.lines(
        view.due
            .first()
            .map(|due| Line::styled(fit(&format!("! Due: {}", by_name(view, &due.line)), width), Theme::WARNING)),
    );
}

fn write_place(page: &mut Flow<Selectable>, chart: &Chart, place: &MapPlace, notes: &[String]) {
    let width = page.width();
    page.line(rule(&title(place), width));
    if notes.is_empty() {
        chart
            .pins_at(&place.id)
            .into_iter()
            .filter(|pin| !chart.is_chosen(pin))
            .for_each(|pin| write_pin(page, chart, pin));
        page.lines(place.holder.iter().flat_map(|holder| wrapped(&format!("Held by: {holder}"), width, Theme::PLAIN)));
    }
    page.lines(wrapped(&capitalised(&place.summary), width, Theme::FAINT));
    page.lines(notes.iter().flat_map(|note| wrapped(note, width, Theme::PLAIN)));
}

fn write_pin(page: &mut Flow<Selectable>, chart: &Chart, pin: &Pin) {
    let width = usize::from(page.width());
    let place = chart.place(&pin.place).map(title).unwrap_or_default();
    let weight = if is_active(chart.view, pin) { Theme::STRONG } else { Theme::PLAIN };
    let name = chart.signs.pin(pin, &fit(&pin.label, width / 2 - width.min(2) / 2)).patch_style(weight);
    let place = Span::styled(fit(&format!(" {place}"), width - width / 2), Theme::FAINT);
    page.line("");
    page.put([name, place], Some(Selectable::Force(pin.piece.clone())));
}

fn write_force(page: &mut Flow<Selectable>, chart: &Chart, pin: &Pin, inspection: &Inspection) {
    let width = page.width();
    page.line(rule(&chart.signs.pin(pin, &pin.label).content, width));
    let piece = chart.view.piece(&pin.piece);
    let about = piece.map(|piece| piece.sketch.as_ref().unwrap_or(&piece.summary));
    let sentences = about.map(|about| capitalised(about)).into_iter().chain(inspection.notes.iter().cloned());
    page.lines(sentences.flat_map(|sentence| wrapped(&sentence, width, Theme::PLAIN)));
    page.lines((!inspection.routes.is_empty()).then(|| rule("Can reach", width)));
}

fn write_routes(page: &mut Flow<Selectable>, chart: &Chart, inspection: &Inspection) {
    let room = usize::from(page.width()).saturating_sub("1 # 100%".len());
    for (number, route) in (1..).zip(&inspection.routes) {
        let Some(goal) = route.through.last().and_then(|id| chart.place(id)) else { continue };
        let is_cursor = chart.cursor == Some(&goal.id);
        let key = if number <= 9 { format!("{number} ") } else { "  ".to_owned() };
        let name = format!(" {}{:>4}", fit(&title(goal), room), percent(route.chance));
        let name = Span::styled(name, if is_cursor { Theme::SELECTED } else { Theme::PLAIN });
        page.line(Line::default());
        page.put(
            [Span::styled(key, Theme::KEY), chart.signs.place(goal), name],
            Some(Selectable::Place(goal.id.clone())),
        );
        if is_cursor {
            page.focus();
        }
    }
}
