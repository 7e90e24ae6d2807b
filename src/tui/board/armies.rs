//! Lays the sides out in columns, scrolls them, and finds the way about them with the arrows.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};

use super::Scene;
use super::roster::{Detail, Roster};
use crate::engine::{Id, View};
use crate::tui::widgets::{Flow, Spot, Targets, cells, fit};
use crate::tui::{Input, Theme};

/// The least width of a side's column.
const COLUMN: u16 = 38;

#[derive(Default)]
pub struct Armies {
    columns: Vec<Column>,
    /// Where the arrows start.
    first: Option<Id>,
}

#[derive(Default)]
struct Column {
    spots: Vec<Spot<Id>>,
    scroll: usize,
}

impl Armies {
    /// Returns the rows used. With `may_list`, units get a row each if they all fit.
    pub fn draw(&mut self, frame: &mut Frame, area: Rect, scene: &Scene, may_list: bool) -> (u16, Targets<Id>) {
        let view = scene.view;
        let count = view.sides().count().clamp(1, usize::from(area.width / COLUMN).max(1));
        let count = if count == 3 && view.sides().count() == 4 { 2 } else { count };
        let areas = Layout::horizontal(vec![Constraint::Fill(1); count]).spacing(1).split(area);
        let legend = legend(view, area.width);
        let rows = usize::from(area.height.saturating_sub(1));

        let roster = Roster::new(view, scene.picked.map(|(id, _)| id));
        let lay_out = |detail| {
            areas.iter().enumerate().map(|(place, area)| roster.column(place, count, area.width, detail)).collect_vec()
        };
        let tallest = |flows: &[Flow<Id>]| flows.iter().map(Flow::height).max().unwrap_or(0);
        let units = view.pieces.iter().filter(|piece| piece.kind == "unit").count();
        let might_fit = may_list && units <= rows * count;
        let listed = might_fit.then(|| lay_out(Detail::RowForEachUnit)).filter(|flows| tallest(flows) <= rows);
        let flows = listed.unwrap_or_else(|| lay_out(Detail::RowForEachCommand));
        let height = cells(tallest(&flows).min(rows));

        let wanted = scene.picked.map(|(id, _)| id).or(view.active.first());
        let mut targets = Targets::default();
        self.columns.resize_with(count, Column::default);
        for ((column, flow), area) in self.columns.iter_mut().zip(&flows).zip(areas.iter()) {
            targets.extend(column.draw(frame, Rect { height, ..*area }, flow, wanted));
        }
        self.first = view.active.first().cloned();
        frame.render_widget(legend, Rect { y: area.y + height, height: area.height.min(1), ..area });
        (height + 1, targets)
    }

    /// The piece that an arrow leads to from the picked one.
    pub fn step(&self, input: Input, picked: Option<&Id>) -> Option<Id> {
        let all = || {
            self.columns
                .iter()
                .enumerate()
                .flat_map(|(place, column)| column.spots.iter().map(move |spot| (place, spot)))
        };
        let find = |id: Option<&Id>| all().find(|(_, spot)| Some(&spot.target) == id);
        let rows = input.rows_down(8);
        if rows.is_none() && !matches!(input, Input::Left | Input::Right) {
            return None;
        }
        let Some((side, from)) = find(picked) else {
            return find(self.first.as_ref()).or(all().next()).map(|(_, spot)| spot.target.clone());
        };
        let across = |(place, spot): &(usize, &Spot<Id>)| (*place, spot.column);
        let here = (side, from.column);
        let beside = |(place, spot): &(usize, &Spot<Id>)| *place != side || spot.row == from.row;
        let by_row = |spot: &Spot<Id>| spot.row.abs_diff(from.row);
        let to = match rows {
            Some(rows) => {
                let goal = from.row.saturating_add_signed(rows);
                let ahead = all().filter(|(place, spot)| *place == side && spot.row.cmp(&from.row) == rows.cmp(&0));
                ahead.min_by_key(|(_, spot)| (spot.row.abs_diff(goal), spot.column.abs_diff(from.column)))
            }
            None if input == Input::Right => all()
                .filter(|found| beside(found) && across(found) > here)
                .min_by_key(|(place, spot)| (*place, by_row(spot), spot.column)),
            None => all()
                .filter(|found| beside(found) && across(found) < here)
                .max_by_key(|(place, spot)| (*place, std::cmp::Reverse(by_row(spot)), spot.column)),
        };
        to.map(|(_, spot)| spot.target.clone())
    }
}

impl Column {
    /// The first row stays, and the rest scroll only when the wanted piece would be out of sight.
    fn draw(&mut self, frame: &mut Frame, area: Rect, flow: &Flow<Id>, wanted: Option<&Id>) -> Targets<Id> {
        self.spots = flow.spots().to_vec();
        if flow.height() <= area.height.into() {
            self.scroll = 0;
            return flow.draw(frame, area, 0);
        }
        let [top, middle, foot] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)]).areas(area);
        let rows = usize::from(middle.height).max(1);
        if let Some(row) = self.spots.iter().find(|spot| Some(&spot.target) == wanted).map(|spot| spot.row) {
            self.scroll = self.scroll.max(row.saturating_sub(rows)).min(row.saturating_sub(1));
        }
        let hidden = flow.height().saturating_sub(rows + 1);
        self.scroll = self.scroll.min(hidden);
        let more = format!(" ↑{} ↓{} more rows: Tab shows all", self.scroll, hidden - self.scroll);
        frame.render_widget(Span::styled(more, Theme::FAINT), foot);
        let mut targets = flow.draw(frame, top, 0);
        targets.extend(flow.draw(frame, middle, self.scroll + 1));
        targets
    }
}

/// What the signs that are showing mean.
fn legend(view: &View, width: u16) -> Line<'static> {
    let in_play = || view.pieces.iter().filter(|piece| piece.in_play && piece.kind != "side");
    let acted = in_play()
        .any(|piece| {
            piece.has_acted && piece.kind != "leader" && !view.active.contains(&piece.id) && piece.parent.is_none()
        })
        .then(|| "* acted".to_owned());
    let signs = in_play().flat_map(|piece| &piece.markers).filter_map(|marker| Some((marker.sign?, &marker.name)));
    let signs = signs.sorted().dedup().map(|(sign, name)| format!("{sign} {name}"));
    Line::styled(fit(&format!(" {}", acted.into_iter().chain(signs).join("  ")), width.into()), Theme::FAINT)
}
