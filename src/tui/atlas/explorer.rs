//! The map as a screen: its keys, its mouse and its layout.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::widgets::{Block, Borders, Clear, Paragraph};
use rustc_hash::FxHashMap;

use super::camera::Camera;
use super::chart::{Chart, MINOR_PLACES, title};
use super::selection::{Selectable, Selection};
use super::{LEGEND_ROWS, hints, sidebar};
use crate::engine::{Entry, Id, Map, MapPlace, Point};
use crate::tui::board::summarise;
use crate::tui::widgets::{Choice, Picked, Picker, Targets, cells, popup, rule};
use crate::tui::{Action, Context, Input, KeyHint, OpenGame, Screen, Theme, game};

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
    finder: Option<Picker<Selectable>>,
    /// Where the mouse's button went down, or was last dragged to.
    grip: Option<Position>,
    labels: FxHashMap<Position, Id>,
    rows: Targets<Selectable>,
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
        if let Some((open_game, map)) = open(cx) {
            atlas.start(open_game, map);
        }
        atlas
    }

    fn start(&mut self, open_game: &OpenGame, map: &Map) {
        self.moment = moment(open_game, map);
        self.selection = Selection::at_first(open_game, map);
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
    fn go_to(&mut self, open_game: &OpenGame, map: &Map, target: &Selectable) {
        self.selection.select(open_game, map, target);
        match (target, &self.selection.place) {
            (Selectable::Force(_), Some(place)) => self.camera.close_in(place.at),
            (Selectable::Place(_), Some(place)) => self.camera.follow(place.at),
            (_, None) => {}
        }
    }

    /// Marches to the cursor, or else goes through the forces that stand there.
    fn confirm(&mut self, open_game: &OpenGame, map: &Map) -> Action {
        if let Some((_, route)) = self.selection.route() {
            // The dialog says what to roll, and takes the players' own dice.
            return Action::Dialog(route.line.clone());
        }
        match self.selection.next_here(map) {
            Some(pin) => self.go_to(open_game, map, &Selectable::Force(pin.piece.clone())),
            None => self.selection.force = None,
        }
        Action::Stay
    }

    fn click(&mut self, open_game: &OpenGame, map: &Map, at: Position) -> Action {
        self.grip = Some(at).filter(|at| self.camera.area().contains(*at));
        let near = |place: &&MapPlace| {
            self.camera.cell(place.at).is_some_and(|cell| cell.y == at.y && cell.x.abs_diff(at.x) <= 1)
        };
        let place = self.labels.get(&at).or(map.places.iter().find(near).map(|place| &place.id));
        match self.rows.at(at).or(place.cloned().map(Selectable::Place)) {
            Some(Selectable::Place(place)) if self.selection.cursor() == Some(&place) => {
                return self.confirm(open_game, map);
            }
            // The map stays still under the mouse, so that a second click finds the same place.
            Some(Selectable::Place(place)) if self.grip.is_some() => self.selection.point_at(open_game, map, &place),
            Some(target) => self.go_to(open_game, map, &target),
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
    fn aim(&self, open_game: &OpenGame, map: &Map, input: Input) -> Option<Option<Selectable>> {
        let selection = &self.selection;
        let towards = |x, y| selection.neighbour(map, Point { x, y }).map(|place| Selectable::Place(place.id.clone()));
        let force =
            |forwards| selection.next_force(open_game, map, forwards).map(|pin| Selectable::Force(pin.piece.clone()));
        Some(match input {
            Input::Left => towards(-1.0, 0.0),
            Input::Right => towards(1.0, 0.0),
            Input::Up => towards(0.0, 1.0),
            Input::Down => towards(0.0, -1.0),
            Input::Tab => force(true),
            Input::BackTab => force(false),
            Input::Char(']') | Input::ScrollDown(_) => selection.next_goal(true).cloned().map(Selectable::Place),
            Input::Char('[') | Input::ScrollUp(_) => selection.next_goal(false).cloned().map(Selectable::Place),
            Input::Char(digit @ '1'..='9') => {
                let route = selection.routes().get(digit as usize - '1' as usize);
                route.and_then(|route| route.through.last()).cloned().map(Selectable::Place)
            }
            _ => return None,
        })
    }

    fn find(&mut self, open_game: &OpenGame, map: &Map, picked: Picked<Selectable>) {
        if !matches!(picked, Picked::Pending) {
            self.finder = None;
        }
        if let Picked::Chosen(target) = picked {
            self.go_to(open_game, map, &target);
            self.close_in();
        }
    }

    /// The game's own keys work on the map, and their dialogs open on the chosen force.
    fn pass_on(&self, input: Input, cx: &mut Context) -> Action {
        if let Some(open_game) = &mut cx.open_game {
            open_game.picked = self.selection.chosen().cloned();
        }
        game::press(input, cx)
    }

    fn draw_news(&self, frame: &mut Frame, area: Rect) {
        let (mut lines, _) = summarise(&self.news, area.width, NEWS_ROWS);
        lines.splice(..0, lines.first().map(|_| rule("", area.width)));
        let [_, foot] = Layout::vertical([Constraint::Fill(1), Constraint::Length(cells(lines.len()))]).areas(area);
        frame.render_widget(Clear, foot);
        frame.render_widget(Paragraph::new(lines), foot);
    }
}

impl Screen for Atlas {
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let Some((open_game, map)) = open(cx) else { return };
        let view = open_game.view();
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
        let Some((open_game, map)) = open(cx) else { return Action::Close };
        self.news.clear();
        if let Some(picked) = self.finder.as_mut().map(|finder| finder.handle(input)) {
            self.find(open_game, map, picked);
            return Action::Stay;
        }
        match input {
            Input::Esc | Input::Char('g' | 'q') => return Action::Close,
            Input::Enter => return self.confirm(open_game, map),
            Input::Click(at) => return self.click(open_game, map, at),
            Input::Char('/') => self.finder = Some(finder(map)),
            Input::Backspace => self.selection.force = None,
            _ if self.move_camera(input) => {}
            _ => match self.aim(open_game, map, input) {
                Some(Some(target)) => self.go_to(open_game, map, &target),
                Some(None) => {}
                None => return self.pass_on(input, cx),
            },
        }
        Action::Stay
    }

    fn keys(&self, cx: &Context) -> Vec<KeyHint> {
        match open(cx) {
            Some((open_game, map)) if self.finder.is_none() => hints::on_the_map(open_game, map, &self.selection),
            _ => hints::in_the_finder(),
        }
    }

    fn is_typing(&self) -> bool {
        self.finder.is_some()
    }

    fn refresh(&mut self, cx: &Context) {
        let Some((open_game, map)) = open(cx) else { return };
        self.news = open_game.game().log(open_game.reader()).next().map(|step| step.log).unwrap_or_default();
        let (turn, card, focus) = moment(open_game, map);
        let target = self.selection.chosen().cloned().map(Selectable::Force).or(self
            .selection
            .cursor()
            .cloned()
            .map(Selectable::Place));
        // While a force is chosen the focus merely follows it, or one of its fellows.
        let is_same_focus = focus == self.moment.2 || self.selection.force.is_some();
        match target.filter(|_| turn == self.moment.0 && card == self.moment.1 && is_same_focus) {
            Some(target) => {
                self.selection.select(open_game, map, &target);
                if let Some(place) = &self.selection.place {
                    self.camera.centre_on(place.at);
                }
            }
            None => self.start(open_game, map),
        }
        self.moment = (turn, card, focus);
    }
}

fn open(cx: &Context) -> Option<(&OpenGame, &Map)> {
    let open_game = cx.open_game.as_ref()?;
    Some((open_game, open_game.view().map.as_ref()?))
}

fn moment(open_game: &OpenGame, map: &Map) -> (u32, Option<Id>, Option<Id>) {
    (open_game.view().turn, open_game.view().card.clone(), map.focus.clone())
}

fn finder(map: &Map) -> Picker<Selectable> {
    let places =
        map.places.iter().map(|place| Choice::new(Selectable::Place(place.id.clone()), title(place), &place.summary));
    let forces = map
        .pins
        .iter()
        .map(|pin| Choice::new(Selectable::Force(pin.piece.clone()), &pin.label, format!("a force, {}", pin.holder)));
    Picker::new(places.chain(forces))
}
