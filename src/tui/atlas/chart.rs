//! Draws a map, with as much detail as its scale has room for.

use crate::engine::text::percent;
use std::cmp::Reverse;

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::Span;
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::camera::Camera;
use super::lettering::{Lettering, Mark};
use super::pens::Pen;
use super::signs::Signs;
use crate::engine::{Id, Inspection, Map, MapPlace, Pin, Rank, Route, StrokeKind, View};
use crate::tui::Theme;
use crate::tui::widgets::{Flow, fit};

// The columns between neighbouring places from which each kind of detail is drawn.
const ROADS_AND_RIVERS: f64 = 2.0;
const KEY_NAMES: f64 = 3.0;
pub const MINOR_PLACES: f64 = 3.5;
const TRACKS: f64 = 5.5;
const MINOR_NAMES: f64 = 6.5;
/// Below this spacing, a place whose id is a number goes by its number.
const NAMES_FOR_NUMBERS: f64 = 12.0;
const LONGEST_LABEL: usize = 18;

pub struct Chart<'a> {
    pub view: &'a View,
    pub map: &'a Map,
    pub signs: Signs<'a>,
    pub theme: Theme,
    /// The place under the cursor.
    pub cursor: Option<&'a Id>,
    /// The chosen force, and what is known of it.
    pub force: Option<(&'a Pin, &'a Inspection)>,
}

/// A place whose sign has been drawn.
type Plotted<'a> = (&'a MapPlace, Rect);

impl<'a> Chart<'a> {
    pub fn new(view: &'a View, map: &'a Map, theme: Theme) -> Self {
        Self { view, map, signs: Signs::new(view, map, theme), theme, cursor: None, force: None }
    }

    /// Returns the place that each sign and label stands for.
    pub fn draw(&self, buffer: &mut Buffer, camera: &Camera) -> FxHashMap<Position, Id> {
        let strokes = self.map.strokes.iter().filter(|stroke| is_shown(stroke.kind, camera));
        for stroke in strokes.sorted_by_key(|stroke| stroke.kind) {
            Pen::of(stroke.kind, self.theme).draw(buffer, camera, stroke.points.iter().copied());
        }
        if let Some((pin, inspection)) = self.force {
            let at = |id: &Id| self.place(id).map(|place| place.at);
            Pen::SUPPLY.draw(buffer, camera, inspection.supply.iter().filter_map(at));
            let march =
                self.cursor.and_then(|cursor| self.route_to(cursor)).into_iter().flat_map(|route| &route.through);
            Pen::MARCH.draw(buffer, camera, [&pin.place].into_iter().chain(march).filter_map(at));
        }
        let mut lettering = Lettering::new(buffer, camera.area());
        let plotted = self.plot(&mut lettering, camera);
        self.letter(&mut lettering, camera, &plotted);
        lettering.into_targets()
    }

    /// What the signs and the lines in sight mean.
    pub fn legend(&self, camera: &Camera, width: u16) -> Flow<()> {
        let kinds = self.map.strokes.iter().map(|stroke| stroke.kind).filter(|kind| is_shown(*kind, camera));
        let pens = kinds.sorted().rev().dedup().map(|kind| Pen::of(kind, self.theme));
        let march = self.force.filter(|(_, known)| !known.routes.is_empty()).map(|_| Pen::MARCH);
        let supply = self.force.filter(|(_, known)| !known.supply.is_empty()).map(|_| Pen::SUPPLY);
        let pens = march.into_iter().chain(supply).chain(pens);
        let mut legend = Flow::new(width);
        for entry in self.signs.legend(self.map).into_iter().chain(pens.map(|pen| pen.legend().into())) {
            legend.put(entry, None);
        }
        legend
    }

    pub fn place(&self, id: &Id) -> Option<&'a MapPlace> {
        self.map.places.iter().find(|place| place.id == *id)
    }

    pub fn route_to(&self, place: &Id) -> Option<&'a Route> {
        self.force?.1.routes.iter().find(|route| route.through.last() == Some(place))
    }

    /// The forces at a place, the chosen or active one first.
    pub fn pins_at(&self, place: &Id) -> Vec<&'a Pin> {
        let here = self.map.pins.iter().filter(|pin| pin.place == *place);
        here.sorted_by_key(|pin| (!self.is_chosen(pin), !is_active(self.view, pin))).collect()
    }

    pub fn is_chosen(&self, pin: &Pin) -> bool {
        self.force.is_some_and(|(chosen, _)| chosen.piece == pin.piece)
    }

    fn is_cursor(&self, place: &MapPlace) -> bool {
        self.cursor == Some(&place.id)
    }

    /// Draws the signs, and returns those that found room, greatest first.
    fn plot(&self, lettering: &mut Lettering, camera: &Camera) -> Vec<Plotted<'a>> {
        let in_sight = self.map.places.iter().filter_map(|place| Some((place, camera.cell(place.at)?)));
        let by_greatness = in_sight.sorted_by_cached_key(|(place, _)| {
            Reverse((self.is_cursor(place), !self.pins_at(&place.id).is_empty(), place.rank))
        });
        let plotted = by_greatness.filter_map(|(place, at)| {
            let (mut sign, pins) = (self.signs.place(place), self.pins_at(&place.id));
            let matters = self.is_cursor(place) || !pins.is_empty() || self.route_to(&place.id).is_some();
            let mark =
                if matters || place.rank > Rank::Minor || place.holder.is_some() { Mark::Fixed } else { Mark::Lesser };
            if mark == Mark::Lesser && camera.spacing() < MINOR_PLACES && !has_number(place) {
                return None;
            }
            // Even where its name finds no room, a force must be seen.
            if !pins.is_empty() {
                sign = sign.patch_style(Theme::SELECTED);
            }
            if self.is_cursor(place) {
                sign = Span::styled(format!("[{sign}]"), sign.style.patch(Theme::STRONG));
            }
            Some((place, lettering.sign(&place.id, at, &sign, mark)?))
        });
        plotted.collect()
    }

    /// Writes the labels, those that matter most first.
    fn letter(&self, lettering: &mut Lettering, camera: &Camera, plotted: &[Plotted]) {
        let mut write = |(place, sign): &Plotted, labels: Vec<Span>, respect| {
            labels.iter().any(|label| lettering.label(&place.id, *sign, label, respect));
        };
        let (cursor, others): (Vec<&Plotted>, Vec<&Plotted>) =
            plotted.iter().partition(|(place, _)| self.is_cursor(place));
        let (goals, others): (Vec<&Plotted>, Vec<&Plotted>) =
            others.into_iter().partition(|(place, _)| self.route_to(&place.id).is_some());
        let others =
            others.into_iter().filter(|(place, _)| is_named(place, camera) || !self.pins_at(&place.id).is_empty());
        let chance = |(place, _): &&Plotted| self.route_to(&place.id).map_or(0.0, |route| route.chance);
        let goals = goals.into_iter().sorted_by(|a, b| chance(b).total_cmp(&chance(a)));

        cursor.into_iter().for_each(|it| write(it, self.names(it.0, camera), Mark::Fixed));
        plotted.iter().for_each(|it| write(it, self.forces(it.0), Mark::Fixed));
        goals.for_each(|it| write(it, self.names(it.0, camera), Mark::Fixed));
        for it in others.sorted_by_key(|(place, _)| Reverse(place.rank)) {
            write(it, self.names(it.0, camera), if it.0.rank == Rank::Minor { Mark::Lesser } else { Mark::Fixed });
        }
    }

    /// The ways to label a place, longest first.
    fn names(&self, place: &MapPlace, camera: &Camera) -> Vec<Span<'static>> {
        let is_in_full = !has_number(place) || camera.spacing() >= NAMES_FOR_NUMBERS || self.is_cursor(place);
        let names = is_in_full.then(|| shortened(&title(place))).into_iter();
        let names = names.chain(has_number(place).then(|| place.id.to_string()));
        let weight = if self.is_cursor(place) || place.rank == Rank::Fortress { Theme::STRONG } else { Theme::PLAIN };
        let Some(chance) = self.route_to(&place.id).map(|route| percent(route.chance)) else {
            return names.map(|name| Span::styled(name, weight)).collect();
        };
        let labels = names.map(|name| format!("{name} {chance}")).chain([chance.clone()]);
        labels.map(|label| Span::styled(label, weight.patch(Theme::GOOD))).collect()
    }

    /// The ways to label the forces at a place, longest first.
    fn forces(&self, place: &MapPlace) -> Vec<Span<'static>> {
        let pins = self.pins_at(&place.id);
        let Some((first, others)) = pins.split_first() else { return Vec::new() };
        let (friends, enemies): (Vec<&Pin>, Vec<_>) = others.iter().partition(|pin| pin.holder == first.holder);
        let friends = if friends.is_empty() { String::new() } else { format!("+{}", friends.len()) };
        let enemy = enemies.first().map(|pin| format!(" {}", self.signs.pin(pin, &shortened(&pin.label))));
        let initials: String = first.label.chars().take(3).collect();
        let names = [shortened(&first.label) + &friends + &enemy.unwrap_or_default(), initials + &friends];
        names.iter().map(|name| self.signs.pin(first, name).patch_style(Theme::SELECTED)).collect()
    }
}

/// Whether it is this force's go.
pub fn is_active(view: &View, pin: &Pin) -> bool {
    view.active.contains(&pin.piece)
}

/// A place's name, after its number if it has one.
pub fn title(place: &MapPlace) -> String {
    let lacks_number = has_number(place) && !place.name.contains(place.id.as_str());
    if lacks_number { format!("{} {}", place.id, place.name) } else { place.name.clone() }
}

fn has_number(place: &MapPlace) -> bool {
    place.id.as_str().parse::<u16>().is_ok()
}

pub fn shortened(name: &str) -> String {
    fit(name, name.width().min(LONGEST_LABEL))
}

fn is_named(place: &MapPlace, camera: &Camera) -> bool {
    match place.rank {
        _ if has_number(place) => true,
        Rank::Fortress => true,
        Rank::Key => camera.spacing() >= KEY_NAMES,
        Rank::Minor => camera.spacing() >= MINOR_NAMES,
    }
}

fn is_shown(kind: StrokeKind, camera: &Camera) -> bool {
    match kind {
        StrokeKind::Coast | StrokeKind::TableEdge | StrokeKind::Hedge | StrokeKind::Wire | StrokeKind::Railway => true,
        StrokeKind::Road | StrokeKind::River => camera.spacing() >= ROADS_AND_RIVERS,
        StrokeKind::Border | StrokeKind::SeaLane => camera.spacing() >= MINOR_PLACES,
        StrokeKind::Track => camera.spacing() >= TRACKS,
    }
}
