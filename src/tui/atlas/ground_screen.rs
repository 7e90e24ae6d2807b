//! A battle's table as a screen, on which positions are read and put right.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use super::LEGEND_ROWS;
use super::camera::Camera;
use super::ground_chart::{Drawn, GroundChart, stepped};
use crate::engine::text::capitalised;
use crate::engine::{self, Counter, Entry, GroundView, Id, Spot, Terrain};
use crate::tui::board::{side_style, summarise};
use crate::tui::widgets::{fit, rule, wrapped};
use crate::tui::{Action, Context, Input, KeyHint, OpenGame, Screen, Theme, game};

const ZOOM: f64 = 1.5;

pub struct GroundScreen {
    terrain: Terrain,
    camera: Camera,
    cursor: Spot,
    chosen: Option<Id>,
    /// What the latest step did.
    news: Vec<Entry>,
    drawn: Option<Drawn>,
}

fn open(cx: &Context) -> Option<(&OpenGame, &GroundView)> {
    let open_game = cx.open_game.as_ref()?;
    Some((open_game, open_game.view().ground.as_ref()?))
}

impl GroundScreen {
    /// The key that opens it, if the game has a table. A rules file may have taken `g` for itself.
    pub fn key(open_game: &OpenGame) -> Option<char> {
        let is_taken = |key: &char| {
            open_game.view().shortcuts.iter().any(|shortcut| shortcut.key == *key)
                || open_game.verbs().iter().any(|(spec, _)| spec.key == Some(*key))
        };
        ['g', 'G'].into_iter().find(|key| !is_taken(key)).filter(|_| open_game.view().ground.is_some())
    }

    /// The line that puts a counter on a spot.
    pub fn correction(counter: &Counter, spot: Spot) -> Action {
        Action::play(engine::Line::new("at").word(&counter.label).word(spot))
    }

    pub fn new(open_game: &OpenGame) -> Self {
        let terrain = Terrain::new(open_game.game().scenario());
        let (camera, cursor) = (Camera::over(terrain.table, Rect::default()), terrain.table.at);
        let mut screen = Self { terrain, camera, cursor, chosen: None, news: Vec::new(), drawn: None };
        screen.choose(
            open_game.view().ground.as_ref().zip(open_game.picked.as_ref()).and_then(|(it, id)| it.counter(id)),
        );
        screen
    }

    fn choose(&mut self, counter: Option<&Counter>) {
        self.chosen = counter.map(|counter| counter.piece.clone());
        self.point_at(counter.map_or(self.cursor, |counter| counter.at));
    }

    fn point_at(&mut self, spot: Spot) {
        self.cursor = spot;
        self.camera.follow(spot.into());
    }

    fn counter<'g>(&self, ground: &'g GroundView) -> Option<&'g Counter> {
        ground.counter(self.chosen.as_ref()?)
    }

    fn choose_next(&mut self, ground: &GroundView, forwards: bool) {
        let place = ground.counters.iter().position(|counter| Some(&counter.piece) == self.chosen.as_ref());
        self.choose(
            super::selection::around(place, ground.counters.len(), forwards).and_then(|it| ground.counters.get(it)),
        );
    }

    /// Puts the chosen counter at the cursor, or else chooses the one that is nearest to it.
    fn confirm(&mut self, ground: &GroundView) -> Action {
        match self.counter(ground) {
            Some(counter) if counter.at != self.cursor => return Self::correction(counter, self.cursor),
            Some(_) => self.chosen = None,
            None => self.choose(ground.counters.iter().min_by_key(|it| (it.at - self.cursor).square_length() as u32)),
        }
        Action::Stay
    }

    fn click(&mut self, ground: &GroundView, at: Position) -> Action {
        let Some(drawn) = &self.drawn else { return Action::Stay };
        match (drawn.piece_at(at).and_then(|piece| ground.counter(piece)), drawn.spot_at(at)) {
            (Some(counter), _) if self.chosen.as_ref() == Some(&counter.piece) => self.chosen = None,
            (Some(counter), _) => (self.chosen, self.cursor) = (Some(counter.piece.clone()), counter.at),
            (None, Some(spot)) => {
                self.cursor = spot;
                // The choice ends with the correction, so that a stray click moves nothing.
                if let Some(counter) = self.chosen.take().and_then(|piece| ground.counter(&piece)) {
                    return Self::correction(counter, spot);
                }
            }
            (None, None) => {}
        }
        Action::Stay
    }

    fn sidebar(&self, open_game: &OpenGame, ground: &GroundView, area: Rect) -> Vec<Line<'static>> {
        let (view, width) = (open_game.view(), area.width);
        let heading = fit(&format!(" Turn {}: {}", view.turn, view.headline), width.into());
        let mut lines = vec![Line::styled(heading, side_style(view, view.side.as_ref()).patch(Theme::SELECTED))];
        let prose = |text: &str, style| wrapped(&capitalised(text), width, style);
        lines.extend(view.due.first().into_iter().flat_map(|due| prose(&format!("! {}", due.why), Theme::WARNING)));
        if let Some(counter) = self.counter(ground) {
            let piece = view.piece(&counter.piece).filter(|piece| !counter.label.is(&piece.name));
            lines.push(rule(counter.label.as_str(), width));
            lines.extend(piece.into_iter().flat_map(|piece| prose(&piece.name, Theme::STRONG)));
            lines.extend(prose(&counter.whereabouts, Theme::PLAIN));
            if counter.at != self.cursor {
                let sight = if self.terrain.sees(counter.at, self.cursor) { "in sight" } else { "out of sight" };
                let range = counter.at.distance(self.cursor);
                lines.extend(prose(&format!("The cursor is about {range:.0}\" off, {sight}"), Theme::GOOD));
            }
        }
        lines.push(rule(&self.cursor.to_string(), width));
        for place in self.terrain.places_at(self.cursor) {
            lines.extend(prose(place.title(), Theme::STRONG));
            lines.extend(prose(&place.summary(), Theme::PLAIN).into_iter().filter(|line| line.width() > 0));
        }
        if !ground.keeps_positions {
            lines.extend(prose("To see the troops here, turn on `positions` in the settings (,).", Theme::FAINT));
        }
        let room = usize::from(area.height).saturating_sub(lines.len() + 1);
        lines.extend(self.news.first().map(|_| rule("", width)));
        lines.extend(summarise(&self.news, width, room).0);
        lines
    }
}

impl Screen for GroundScreen {
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let Some((open_game, ground)) = open(cx) else { return };
        let [body, foot] = Layout::vertical([Constraint::Fill(1), Constraint::Length(LEGEND_ROWS)]).areas(area);
        let columns = [Constraint::Fill(1), Constraint::Length((area.width / 4).min(45))];
        let [left, right] = Layout::horizontal(columns).spacing(1).areas(body);
        self.camera.resize(left);
        let thread =
            self.counter(ground).filter(|it| it.at != self.cursor).map(|it| [it.at.into(), self.cursor.into()]);
        let chart = GroundChart {
            chosen: self.chosen.as_ref(),
            cursor: Some(self.cursor),
            thread: thread.into_iter().flatten().collect(),
            ..GroundChart::new(open_game.view(), ground, cx.theme)
        };
        self.drawn = Some(chart.draw(frame.buffer_mut(), &self.camera));
        chart.legend(foot.width).draw(frame, foot, 0);
        frame.render_widget(Paragraph::new(self.sidebar(open_game, ground, right)), right);
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        let Some((open_game, ground)) = open(cx) else { return Action::Close };
        match input {
            Input::Esc | Input::Backspace if self.chosen.is_some() => self.chosen = None,
            Input::Esc | Input::Char('q') => return Action::Close,
            Input::Char(key) if Some(key) == Self::key(open_game) => return Action::Close,
            Input::Enter => return self.confirm(ground),
            Input::Click(at) => return self.click(ground, at),
            Input::Tab | Input::BackTab => self.choose_next(ground, input == Input::Tab),
            Input::Char('+') => self.camera.zoom(ZOOM, self.cursor.into()),
            Input::Char('-') => self.camera.zoom(1.0 / ZOOM, self.cursor.into()),
            Input::Char('0') => self.camera.show_all(),
            Input::ScrollUp(at) => self.camera.zoom(ZOOM, self.camera.point(at)),
            Input::ScrollDown(at) => self.camera.zoom(1.0 / ZOOM, self.camera.point(at)),
            _ if let Some(spot) = stepped(self.cursor, input, ground.table) => self.point_at(spot),
            _ => {
                cx.open_game.iter_mut().for_each(|open_game| open_game.picked.clone_from(&self.chosen));
                return game::press(input, cx);
            }
        }
        Action::Stay
    }

    fn keys(&self, cx: &Context) -> Vec<KeyHint> {
        let Some((open_game, ground)) = open(cx) else { return vec![KeyHint::new("Esc", "back")] };
        let key = |key: &str, label: &str, help: &str| KeyHint::new(key, label).explained(help);
        let enter = match self.counter(ground) {
            Some(_) => key("Enter", "put it here", "put the chosen troops at the cursor; so does a click on the table"),
            None => key("Enter", "choose", "choose the troops nearest to the cursor; so does a click on them"),
        };
        let of_troops = [enter, key("Tab", "troops", "choose the next unit or blind")];
        let own = of_troops.into_iter().filter(|_| !ground.counters.is_empty()).chain([
            key("Arrows", "move", "move the cursor two inches; Home, End, PgUp and PgDn move it a foot"),
            key("+-", "zoom", "zoom in and out; so does the mouse's wheel, and 0 shows all"),
            key("Esc", "back", "choose nobody; then close the map"),
        ]);
        own.chain(game::hints(open_game)).collect()
    }

    fn refresh(&mut self, cx: &Context) {
        let Some((open_game, ground)) = open(cx) else { return };
        self.news = open_game.game().log(open_game.reader()).next().map(|step| step.log).unwrap_or_default();
        self.choose(self.counter(ground));
    }
}
