//! The map as a screen: its keys, its mouse and its layout.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::widgets::{Block, Borders, Clear, Paragraph};
use rustc_hash::FxHashMap;

use super::camera::Camera;
use super::chart::{Chart, MINOR_PLACES, title};
use super::selection::{Selection, Target};
use super::sidebar;
use super::{LEGEND_ROWS, hints};
use crate::engine::{Entry, Id, Line, Map, MapPlace, Point};
use crate::tui::board::gist;
use crate::tui::widgets::{Choice, Picked, Picker, Targets, cells, popup, rule};
use crate::tui::{Action, Context, Input, KeyHint, Screen, Table, Theme, game};

const ZOOM: f64 = 1.5;
/// The map's part of the smallest screen, which serves until the first frame is drawn.
const FIRST_AREA: Rect = Rect::new(0, 0, 53, 21);
/// The most rows that the latest step covers.
const NEWS_ROWS: usize = 5;

pub struct Atlas {
    camera: Camera,
    selection: Selection,
    /// The turn, card and focus for which the selection was made.
    moment: (u32, Option<Id>, Option<Id>),
    /// What the latest step did, until the next key.
    news: Vec<Entry>,
    finder: Option<Picker<Target>>,
    /// Where the mouse's button went down, or was last dragged to.
    grip: Option<Position>,
    labels: FxHashMap<Position, Id>,
    rows: Targets<Target>,
}

impl Atlas {
    pub fn new(cx: &Context) -> Self {
        let mut atlas = Self {
            camera: Camera::new(open(cx).map_or(&Map::default(), |(_, map)| map), FIRST_AREA),
            selection: Selection::default(),
            moment: Default::default(),
            news: Vec::new(),
            finder: None,
            grip: None,
            labels: FxHashMap::default(),
            rows: Targets::default(),
        };
        if let Some((table, map)) = open(cx) {
            atlas.start(table, map);
        }
        atlas
    }

    fn start(&mut self, table: &Table, map: &Map) {
        self.moment = moment(table, map);
        self.selection = Selection::at_first(table, map);
        self.camera.show_all();
        let has_subject = self.selection.force.is_some() || map.focus.is_some();
        let needs_detail = !self.selection.routes().is_empty() || has_subject && self.camera.spacing() < MINOR_PLACES;
        if needs_detail {
            self.close_in();
        }
    }

    fn close_in(&mut self) {
        if let Some(place) = &self.selection.place {
            self.camera.close_in(place.at);
        }
    }

    /// Points at a place or chooses a force, and brings it into sight.
    fn go_to(&mut self, table: &Table, map: &Map, target: &Target) {
        self.selection.select(table, map, target);
        match (target, &self.selection.place) {
            (Target::Force(_), Some(place)) => self.camera.close_in(place.at),
            (Target::Place(_), Some(place)) => self.camera.follow(place.at),
            (_, None) => {}
        }
    }

    /// Marches to the cursor, or else goes through the forces that stand there.
    fn confirm(&mut self, table: &Table, map: &Map) -> Action {
        if let Some((_, route)) = self.selection.route() {
            // The dialog says what to roll, and takes the players' own dice.
            let line = Line::split(&route.line).ok().and_then(|lines| lines.into_iter().next());
            return line.map_or(Action::Stay, Action::Dialog);
        }
        match self.selection.next_here(map) {
            Some(pin) => self.go_to(table, map, &Target::Force(pin.piece.clone())),
            None => self.selection.force = None,
        }
        Action::Stay
    }

    fn click(&mut self, table: &Table, map: &Map, at: Position) -> Action {
        self.grip = Some(at).filter(|at| self.camera.area().contains(*at));
        let near = |place: &&MapPlace| {
            self.camera.cell(place.at).is_some_and(|cell| cell.y == at.y && cell.x.abs_diff(at.x) <= 1)
        };
        let place = self.labels.get(&at).or(map.places.iter().find(near).map(|place| &place.id));
        match self.rows.at(at).or(place.cloned().map(Target::Place)) {
            Some(Target::Place(place)) if self.selection.cursor() == Some(&place) => return self.confirm(table, map),
            // The map stays still under the mouse, so that a second click finds the same place.
            Some(Target::Place(place)) if self.grip.is_some() => self.selection.point_at(table, map, &place),
            Some(target) => self.go_to(table, map, &target),
            None => {}
        }
        Action::Stay
    }

    /// Returns whether the input was one for panning or zooming.
    fn move_camera(&mut self, input: Input) -> bool {
        let area = self.camera.area();
        let (columns, rows) = (f64::from(area.width / 4), f64::from(area.height / 4));
        let middle = self.camera.point(Position::new(area.x + area.width / 2, area.y + area.height / 2));
        let cursor = self.selection.place.as_ref().map(|place| place.at);
        let cursor = cursor.filter(|at| self.camera.cell(*at).is_some()).unwrap_or(middle);
        match input {
            Input::Char('+' | '=') => self.camera.zoom(ZOOM, cursor),
            Input::Char('-') => self.camera.zoom(1.0 / ZOOM, cursor),
            Input::Char('0') => self.camera.show_all(),
            Input::Char('H') | Input::Home => self.camera.pan(-columns, 0.0),
            Input::Char('L') | Input::End => self.camera.pan(columns, 0.0),
            Input::Char('K') | Input::PageUp => self.camera.pan(0.0, -rows),
            Input::Char('J') | Input::PageDown => self.camera.pan(0.0, rows),
            Input::ScrollUp(at) if area.contains(at) => self.camera.zoom(ZOOM, self.camera.point(at)),
            Input::ScrollDown(at) if area.contains(at) => self.camera.zoom(1.0 / ZOOM, self.camera.point(at)),
            Input::Drag(to) => {
                if let Some(from) = self.grip.as_mut().map(|grip| std::mem::replace(grip, to)) {
                    self.camera.pan(f64::from(from.x) - f64::from(to.x), f64::from(from.y) - f64::from(to.y));
                }
            }
            _ => return false,
        }
        true
    }

    /// Where an input sends the cursor. The outer `None` is for an input that is not for that.
    fn aim(&self, table: &Table, map: &Map, input: Input) -> Option<Option<Target>> {
        let selection = &self.selection;
        let towards = |x, y| selection.neighbour(map, Point { x, y }).map(|place| Target::Place(place.id.clone()));
        let force = |forwards| selection.next_force(table, map, forwards).map(|pin| Target::Force(pin.piece.clone()));
        Some(match input {
            Input::Left => towards(-1.0, 0.0),
            Input::Right => towards(1.0, 0.0),
            Input::Up => towards(0.0, 1.0),
            Input::Down => towards(0.0, -1.0),
            Input::Tab => force(true),
            Input::BackTab => force(false),
            Input::Char(']') | Input::ScrollDown(_) => selection.next_goal(true).cloned().map(Target::Place),
            Input::Char('[') | Input::ScrollUp(_) => selection.next_goal(false).cloned().map(Target::Place),
            Input::Char(digit @ '1'..='9') => {
                let route = selection.routes().get(digit as usize - '1' as usize);
                route.and_then(|route| route.through.last()).cloned().map(Target::Place)
            }
            _ => return None,
        })
    }

    fn find(&mut self, table: &Table, map: &Map, picked: Picked<Target>) {
        if !matches!(picked, Picked::Pending) {
            self.finder = None;
        }
        if let Picked::Chosen(target) = picked {
            self.go_to(table, map, &target);
            self.close_in();
        }
    }

    /// The game's own keys work on the map, and their dialogs open on the chosen force.
    fn pass_on(&self, input: Input, cx: &mut Context) -> Action {
        if let Some(table) = &mut cx.table {
            table.picked = self.selection.chosen().cloned();
        }
        game::press(input, cx)
    }

    fn draw_news(&self, frame: &mut Frame, area: Rect) {
        let (mut lines, _) = gist(&self.news, area.width, NEWS_ROWS);
        lines.splice(..0, lines.first().map(|_| rule("", area.width)));
        let [_, foot] = Layout::vertical([Constraint::Fill(1), Constraint::Length(cells(lines.len()))]).areas(area);
        frame.render_widget(Clear, foot);
        frame.render_widget(Paragraph::new(lines), foot);
    }
}

impl Screen for Atlas {
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let Some((table, map)) = open(cx) else { return };
        let view = table.view();
        let [body, foot] = Layout::vertical([Constraint::Fill(1), Constraint::Length(LEGEND_ROWS)]).areas(area);
        let columns = [Constraint::Fill(1), Constraint::Length((area.width / 4).clamp(27, 45))];
        let [left, right] = Layout::horizontal(columns).areas(body);
        let edge = Block::new().borders(Borders::LEFT).border_style(Theme::FAINT);
        let side = edge.inner(right);
        frame.render_widget(edge, right);

        self.camera.resize(left);
        let force = self.selection.force.as_ref().map(|(pin, inspection)| (pin, inspection));
        let chart = Chart { cursor: self.selection.cursor(), force, ..Chart::new(view, map, cx.theme) };
        self.labels = chart.draw(frame.buffer_mut(), &self.camera);
        self.rows = sidebar::draw(frame, side, &chart, &self.selection.notes);
        chart.legend(&self.camera, foot.width).draw(frame, foot, 0);
        self.draw_news(frame, area);
        if let Some(finder) = &mut self.finder {
            let inside = popup(frame, area, "Find a place or a force", 70, 14);
            finder.draw(frame, inside);
        }
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        let Some((table, map)) = open(cx) else { return Action::Close };
        self.news.clear();
        if let Some(picked) = self.finder.as_mut().map(|finder| finder.handle(input)) {
            self.find(table, map, picked);
            return Action::Stay;
        }
        match input {
            Input::Esc | Input::Char('g' | 'q') => return Action::Close,
            Input::Enter => return self.confirm(table, map),
            Input::Click(at) => return self.click(table, map, at),
            Input::Char('/') => self.finder = Some(finder(map)),
            Input::Backspace => self.selection.force = None,
            _ if self.move_camera(input) => {}
            _ => match self.aim(table, map, input) {
                Some(Some(target)) => self.go_to(table, map, &target),
                Some(None) => {}
                None => return self.pass_on(input, cx),
            },
        }
        Action::Stay
    }

    fn keys(&self, cx: &Context) -> Vec<KeyHint> {
        match open(cx) {
            Some((table, map)) if self.finder.is_none() => hints::on_the_map(table, map, &self.selection),
            _ => hints::in_the_finder(),
        }
    }

    fn is_typing(&self) -> bool {
        self.finder.is_some()
    }

    fn refresh(&mut self, cx: &Context) {
        let Some((table, map)) = open(cx) else { return };
        self.news = table.game().log(table.reader()).next().map(|step| step.log).unwrap_or_default();
        let (turn, card, focus) = moment(table, map);
        let target =
            self.selection.chosen().cloned().map(Target::Force).or(self.selection.cursor().cloned().map(Target::Place));
        // While a force is chosen the focus merely follows it, or one of its fellows.
        let is_same_focus = focus == self.moment.2 || self.selection.force.is_some();
        match target.filter(|_| turn == self.moment.0 && card == self.moment.1 && is_same_focus) {
            Some(target) => {
                self.selection.select(table, map, &target);
                if let Some(place) = &self.selection.place {
                    self.camera.centre_on(place.at);
                }
            }
            None => self.start(table, map),
        }
        self.moment = (turn, card, focus);
    }
}

fn open(cx: &Context) -> Option<(&Table, &Map)> {
    let table = cx.table.as_ref()?;
    Some((table, table.view().map.as_ref()?))
}

fn moment(table: &Table, map: &Map) -> (u32, Option<Id>, Option<Id>) {
    (table.view().turn, table.view().card.clone(), map.focus.clone())
}

fn finder(map: &Map) -> Picker<Target> {
    let places =
        map.places.iter().map(|place| Choice::new(Target::Place(place.id.clone()), title(place), &place.summary));
    let forces = map.pins.iter().map(|pin| {
        Choice::new(Target::Force(pin.piece.clone()), &pin.label, format!("the force {}, {}", pin.piece, pin.holder))
    });
    Picker::new(places.chain(forces))
}
