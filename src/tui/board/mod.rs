//! The picture of a game: headline, armies, panels, what is due, and the log. It draws any [`View`].

mod armies;
mod card;
mod header;
mod log;
mod panel;
mod roster;
mod standing;

use armies::Armies;
pub use card::card;
pub use header::{big_headline, letter_sizes};
pub use log::{draw as draw_log, reason_lines, summarise, whole_log};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use super::widgets::{Flow, Targets, cells, entry_lines, rule};
use super::{Input, Theme, atlas};
use crate::engine::{Entry, GroundView, Id, Inspection, Logged, Spot, Tone, View};

/// From this width on, the armies have the left half to themselves.
pub const WIDE: u16 = 156;
/// The rows that the log keeps, however much else there is to show.
const LEAST_LOG: usize = 3;
/// The same for what is due and the reminders.
const LEAST_PROMPTS: usize = 2;

/// The rows that the main panel keeps, however long the latest explanation is.
const LEAST_PANEL: usize = 8;
/// The rows that the armies keep, however long Galloper's instruction is.
const LEAST_ARMIES: u16 = 4;

/// The rows that the armies and the table need to share a half.
const LEAST_FOR_GROUND: u16 = 28;

/// What there is to draw.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub view: &'a View,
    /// The latest steps, latest first.
    pub log: &'a [Logged],
    /// The piece whose card is shown.
    pub picked: Option<(&'a Id, &'a Inspection)>,
    /// A word for the top right corner, such as "saved".
    pub status: &'a str,
    pub theme: Theme,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum BoardPage {
    #[default]
    Play,
    Armies,
    Panels,
}

#[derive(Default)]
pub struct Board {
    page: BoardPage,
    armies: Armies,
    /// How far the page of panels has been scrolled.
    scroll: usize,
    targets: Targets<Id>,
    /// The table, while a wide screen shows it.
    ground: Option<atlas::Drawn>,
}

impl Board {
    /// Goes on to the armies at full height, then to every panel, and then back.
    pub fn turn_page(&mut self) {
        self.scroll = 0;
        self.page = match self.page {
            BoardPage::Play => BoardPage::Armies,
            BoardPage::Armies => BoardPage::Panels,
            BoardPage::Panels => BoardPage::Play,
        };
    }

    /// What [`Board::turn_page`] would show.
    pub fn next_page(&self) -> &'static str {
        match self.page {
            BoardPage::Play => "armies",
            BoardPage::Armies => "tables",
            BoardPage::Panels => "back",
        }
    }

    pub fn is_on_first_page(&self) -> bool {
        self.page == BoardPage::Play
    }

    pub fn show_play(&mut self) {
        self.page = BoardPage::Play;
    }

    /// The spot of the table that is under a click, if no troops are.
    pub fn spot_at(&self, at: Position) -> Option<Spot> {
        self.ground.as_ref().filter(|drawn| drawn.piece_at(at).is_none())?.spot_at(at)
    }

    /// The piece that an arrow or a click picks.
    pub fn pick(&mut self, input: Input, picked: Option<&Id>) -> Option<Id> {
        match (input, input.rows_down(10)) {
            (Input::Click(at), _) => self.targets.at(at).or_else(|| self.ground.as_ref()?.piece_at(at).cloned()),
            (_, Some(rows)) if self.page == BoardPage::Panels => {
                self.scroll = self.scroll.saturating_add_signed(rows);
                None
            }
            _ => self.armies.step(input, picked),
        }
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, scene: &Scene) {
        let body = header::draw(frame, area, scene);
        self.draw_body(frame, body, scene);
    }

    /// Everything but the headline.
    pub fn draw_body(&mut self, frame: &mut Frame, body: Rect, scene: &Scene) {
        (self.targets, self.ground) = (Targets::default(), None);
        match self.page {
            BoardPage::Panels => self.draw_panels(frame, body, scene.view),
            BoardPage::Armies => {
                let card = picked_card(scene, body.width);
                let [armies, below] = split_off(body, cells(card.len()).min(body.height / 2));
                self.targets = self.armies.draw(frame, armies, scene, true).1;
                frame.render_widget(Paragraph::new(card), below);
            }
            BoardPage::Play if body.width >= WIDE => {
                let [left, right] =
                    Layout::horizontal([Constraint::Length(body.width / 2), Constraint::Fill(1)]).areas(body);
                let left = Rect { width: left.width - 1, ..left };
                if let Some(ground) =
                    scene.view.ground.as_ref().filter(|it| it.keeps_positions && left.height >= LEAST_FOR_GROUND)
                {
                    self.draw_over_ground(frame, left, scene, ground);
                    return self.draw_action(frame, right, scene, true);
                }
                let (used, targets) = self.armies.draw(frame, left, scene, scene.view.map.is_none());
                self.targets = targets;
                let spare = split_off(left, left.height.saturating_sub(used))[1];
                atlas::overview(frame, spare, scene.view, scene.theme);
                // The log takes what the armies leave, so that the tables have the whole of their half.
                let is_log_left = scene.view.map.is_none() && usize::from(spare.height) >= LEAST_PANEL;
                if is_log_left {
                    log::draw(frame, spare, scene.log);
                }
                self.draw_action(frame, right, scene, !is_log_left);
            }
            BoardPage::Play => {
                // A campaign has four sides, and little else to show.
                let kept = if scene.view.map.is_some() { 7 } else { 22 };
                let most = Rect { height: (body.height * 9 / 20).max(body.height.saturating_sub(kept)), ..body };
                let spare = body.height.saturating_sub(cells(instruction_rows(scene, body.width))).max(LEAST_ARMIES);
                let (used, targets) =
                    self.armies.draw(frame, Rect { height: most.height.min(spare), ..most }, scene, false);
                self.targets = targets;
                self.draw_action(frame, split_off(body, body.height.saturating_sub(used))[1], scene, true);
            }
        }
    }

    /// The armies in brief, and under them the table.
    fn draw_over_ground(&mut self, frame: &mut Frame, area: Rect, scene: &Scene, ground: &GroundView) {
        let (used, targets) = self.armies.draw(frame, Rect { height: area.height * 2 / 5, ..area }, scene, false);
        let chart = atlas::GroundChart {
            chosen: scene.picked.map(|(id, _)| id),
            ..atlas::GroundChart::new(scene.view, ground, scene.theme)
        };
        self.targets = targets;
        self.ground = Some(chart.draw_whole(frame, split_off(area, area.height.saturating_sub(used))[1], 2));
    }

    fn draw_panels(&mut self, frame: &mut Frame, area: Rect, view: &View) {
        let mut page = Flow::new(area.width);
        view.panels.iter().for_each(|shown| panel::write(&mut page, shown));
        page.line(rule("Due, and to remember", area.width));
        page.lines(log::prompts(view, area.width, usize::MAX));
        self.scroll = self.scroll.min(page.height().saturating_sub(area.height.into()));
        self.targets = page.draw(frame, area, self.scroll);
    }

    /// The main panel or a piece's card, any other panels that fit, what is due, and the log.
    fn draw_action(&mut self, frame: &mut Frame, area: Rect, scene: &Scene, has_log: bool) {
        let height = usize::from(area.height);
        let latest = scene.log.first().map_or(&[][..], |step| &step.log);
        let left_by = |entries: &[Entry]| {
            height.saturating_sub(
                usize::from(has_log) * LEAST_LOG.max(summarise(entries, area.width, height).0.len() + 1),
            )
        };
        // What must be done to the table comes before the panel, and the panel before explanations.
        let to_do = latest.iter().filter(|entry| entry.tone == Tone::Do).cloned().collect::<Vec<_>>();
        let instruction = instruction_rows(scene, area.width) * usize::from(has_log);
        let room = if instruction > 0 { height.saturating_sub(instruction) } else { left_by(&to_do).max(height / 3) };
        let beside_log = left_by(latest);
        let wanted = log::prompts(scene.view, area.width, usize::MAX).len();
        let least = wanted.min(LEAST_PROMPTS);

        let mut page = Flow::new(area.width);
        page.lines(picked_card(scene, area.width));
        let mut panels =
            scene.view.panels.iter().filter(|_| scene.picked.is_none() && (instruction == 0 || room >= LEAST_PANEL));
        if let Some(main) = panels.next() {
            let rows =
                beside_log.saturating_sub(wanted).max(LEAST_PANEL.max(height * 3 / 4)).min(room.saturating_sub(least));
            panel::write_within(&mut page, main, rows);
        }
        let each = scene.view.due.len() + scene.view.reminders.len();
        let rows = beside_log.saturating_sub(page.height()).max(each).min(room.saturating_sub(page.height()));
        page.lines(log::prompts(scene.view, area.width, rows));
        for other in panels {
            let mut lines = Flow::new(area.width);
            panel::write(&mut lines, other);
            if page.height() + lines.height() <= beside_log.min(if has_log { height * 3 / 5 } else { height }) {
                page.window(lines, room);
            }
        }
        self.targets.extend(page.draw(frame, area, 0));
        if has_log {
            log::draw(frame, split_off(area, area.height.saturating_sub(cells(page.height())))[1], scene.log);
        }
    }
}

/// The rows of log that Galloper's instruction takes, with all that must be done for it. 0 if the latest step is not one.
fn instruction_rows(scene: &Scene, width: u16) -> usize {
    let latest = scene.log.first().filter(|step| step.log.iter().any(|entry| entry.tone == Tone::Reason));
    let told = |step: &Logged| {
        let needed = step.log.iter().filter(|entry| matches!(entry.tone, Tone::Do | Tone::Reason));
        needed.map(|entry| entry_lines(entry, width).len()).sum::<usize>()
    };
    latest.filter(|_| scene.picked.is_none()).map_or(0, |step| 1 + told(step))
}

fn picked_card(scene: &Scene, width: u16) -> Vec<Line<'static>> {
    let Some((piece, inspection)) = scene.picked.and_then(|(id, seen)| Some((scene.view.piece(id)?, seen))) else {
        return Vec::new();
    };
    [rule(&card::title(piece), width)].into_iter().chain(card(scene.view, piece, inspection, width)).collect()
}

/// `area` without its last rows, and those rows.
fn split_off(area: Rect, rows: u16) -> [Rect; 2] {
    Layout::vertical([Constraint::Fill(1), Constraint::Length(rows)]).areas(area)
}

/// The colour of a side, or none for what belongs to neither.
pub fn side_style(view: &View, side: Option<&Id>) -> ratatui::style::Style {
    let found = view.sides().enumerate().find(|(_, piece)| Some(&piece.id) == side);
    found.map_or(Theme::PLAIN, |(place, side)| Theme::side(place, side.id.as_str()))
}
