//! Writes signs and names on a map so that none touches another. What comes first keeps its place.

use itertools::{Itertools, iproduct};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::Span;
use rustc_hash::FxHashMap;

use crate::engine::Id;
use crate::tui::widgets::cells;

/// What a cell holds, if more than a line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// The sign of a place that the name of a greater one may cover.
    Lesser,
    Fixed,
}

pub struct Lettering<'a> {
    buffer: &'a mut Buffer,
    area: Rect,
    taken: FxHashMap<Position, (Mark, Id)>,
}

impl<'a> Lettering<'a> {
    pub fn new(buffer: &'a mut Buffer, area: Rect) -> Self {
        Self { buffer, area, taken: FxHashMap::default() }
    }

    /// Draws a place's sign, centred on `at`, and returns where it lies unless something else is there.
    pub fn sign(&mut self, place: &Id, at: Position, sign: &Span, mark: Mark) -> Option<Rect> {
        let width = cells(sign.width());
        let x = at.x.saturating_sub(width / 2).min(self.area.right().saturating_sub(width)).max(self.area.x);
        let spot = Rect::new(x, at.y, width, 1).intersection(self.area);
        let is_free = spot.positions().all(|cell| !self.taken.contains_key(&cell));
        is_free.then(|| self.write(place, spot, sign, mark)).map(|()| spot)
    }

    /// The same, but it steps aside from whatever is there.
    pub fn sign_near(&mut self, place: &Id, at: Position, sign: &Span) -> Option<Rect> {
        let steps =
            iproduct!(-2..=2, -4..=4).sorted_by_key(|(down, across): &(i16, i16)| 5 * down * down + across * across);
        let area = self.area;
        let near = steps
            .map(|(down, across)| Position::new(at.x.saturating_add_signed(across), at.y.saturating_add_signed(down)));
        near.filter(|at| area.contains(*at)).find_map(|at| self.sign(place, at, sign, Mark::Fixed))
    }

    /// Writes a label beside a place's sign, and returns whether there was room. It may cover marks below `respect`.
    pub fn label(&mut self, place: &Id, sign: Rect, label: &Span, respect: Mark) -> bool {
        let is_covered = self.taken.get(&sign.as_position()).is_none_or(|(_, owner)| owner != place);
        let spots = self.spots(sign, cells(label.width()));
        let free = |respect| spots.iter().copied().find(|spot| self.is_clear(*spot, sign, respect));
        let spot = free(Mark::Lesser).or_else(|| free(respect)).filter(|_| !is_covered);
        spot.map(|spot| self.write(place, spot, label, Mark::Fixed)).is_some()
    }

    /// The place that each written cell belongs to.
    pub fn into_targets(self) -> FxHashMap<Position, Id> {
        self.taken.into_iter().map(|(cell, (_, place))| (cell, place)).collect()
    }

    /// Where a label could go, best first: beside its sign, or else under or over it.
    fn spots(&self, sign: Rect, width: u16) -> Vec<Rect> {
        let (left, right, row) = (i32::from(sign.left()), i32::from(sign.right()), i32::from(sign.y));
        let length = i32::from(width);
        let starts = [(left + right - length) / 2, left, right - length, left - 1, right + 1 - length];
        let stacked = starts.into_iter().flat_map(|x| [(x, row + 1), (x, row - 1)]);
        let corners = [(right, row), (left - length, row)].into_iter().chain(stacked);
        let spots = corners.filter_map(|(x, y)| Some(Rect::new(x.try_into().ok()?, y.try_into().ok()?, width, 1)));
        spots.filter(|spot| self.area.intersection(*spot) == *spot).collect()
    }

    /// A label needs a cell of air at each end, except where it meets its own sign.
    fn is_clear(&self, spot: Rect, sign: Rect, respect: Mark) -> bool {
        let row = (spot.left().saturating_sub(1)..=spot.right()).map(|x| Position::new(x, spot.y));
        row.filter(|cell| !sign.contains(*cell))
            .all(|cell| self.taken.get(&cell).is_none_or(|(mark, _)| *mark < respect))
    }

    fn write(&mut self, place: &Id, spot: Rect, text: &Span, mark: Mark) {
        for at in spot.positions() {
            self.taken.insert(at, (mark, place.clone()));
            if let Some(cell) = self.buffer.cell_mut(at) {
                cell.reset();
            }
        }
        self.buffer.set_span(spot.x, spot.y, text, spot.width);
    }
}
