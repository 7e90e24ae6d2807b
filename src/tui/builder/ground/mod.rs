//! The builder's map, on which a key drops a feature at the cursor.

mod features;

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use self::features::{FEATURES, TRACES, Trace};
use super::asking::{Reply, ask, on_draft};
use super::draft::ScenarioDraft;
use crate::engine::{Area, GroundView, Place, Spot, Terrain, text};
use crate::tui::atlas::{Drawn, GroundChart, stepped};
use crate::tui::widgets::{fit, rule, wrapped};
use crate::tui::{Action, Context, Input, KeyHint, Screen, Theme};

const SIDEBAR: u16 = 22;
/// The inches by which a key makes a place larger or smaller.
const GROWTH: i16 = 2;
const EDITS: [(&str, &str, &str); 8] = [
    ("c", "crossing", "put a bridge or a gap in the line at the cursor"),
    ("o", "objective", "make the place at the cursor an objective, or no longer one"),
    ("n", "name", "name it"),
    ("x", "remove", "remove it, or the line at the cursor"),
    ("HL", "width", "make it narrower or wider"),
    ("JK", "depth", "make it shallower or deeper"),
    ("12", "deploy", "mark the corners of where the first or the second side deploys"),
    ("T", "table", "the size of the table"),
];

enum Hand {
    Empty,
    Carrying(Place),
    /// The points so far. The cursor is the next.
    Tracing(Trace, Vec<Spot>),
}

pub struct GroundEditor {
    cursor: Spot,
    hand: Hand,
    drawn: Option<Drawn>,
}

impl GroundEditor {
    pub fn new(draft: &ScenarioDraft) -> Self {
        Self { cursor: Terrain::new(&draft.scenario).table.at, hand: Hand::Empty, drawn: None }
    }

    fn press(&mut self, input: Input, draft: &mut ScenarioDraft) -> Reply {
        let terrain = Terrain::new(&draft.scenario);
        let clicked = match input {
            Input::Click(at) => self.drawn.as_ref().and_then(|drawn| drawn.spot_at(at)),
            _ => None,
        };
        self.cursor = clicked.or(stepped(self.cursor, input, terrain.table)).unwrap_or(self.cursor);
        let (at, is_marked) = (self.cursor, clicked.is_some() || input == Input::Char(' '));
        match (&mut self.hand, input) {
            (Hand::Empty, Input::Esc | Input::Char('q')) => return Ok(Action::Close),
            (Hand::Empty, _) => return self.begin(input, draft, &terrain),
            (_, Input::Esc) => {}
            (Hand::Carrying(place), _) if is_marked || input == Input::Enter => {
                draft.change(format_args!("moving {}", place.title()), |it| {
                    features::edit(it, place, |own| own.at = at)
                })?;
            }
            (Hand::Tracing(trace, points), _) if is_marked || input == Input::Enter => {
                points.extend((points.last() != Some(&at)).then_some(at));
                if is_marked && !matches!(trace, Trace::Zone(_)) {
                    return Ok(Action::Stay);
                }
                draft.change("that line", |scenario| features::trace(scenario, *trace, points))?;
            }
            _ => return Ok(Action::Stay),
        }
        self.hand = Hand::Empty;
        Ok(Action::Stay)
    }

    /// What a key does while nothing is being moved or drawn.
    fn begin(&mut self, input: Input, draft: &mut ScenarioDraft, terrain: &Terrain) -> Reply {
        let (at, key) = (self.cursor, if let Input::Char(key) = input { key } else { '\0' });
        let place = features::place_at(terrain, at).cloned().ok_or("There is no place at the cursor.");
        match key {
            _ if let Some(feature) = FEATURES.iter().find(|feature| feature.key == key) => {
                draft.change(format_args!("adding a {}", feature.name), |it| _ = features::drop_at(it, feature, at))?;
            }
            _ if let Some((.., trace)) = TRACES.iter().find(|(own, ..)| *own == key) => {
                self.hand = Hand::Tracing(*trace, vec![at]);
            }
            _ if input == Input::Enter => self.hand = Hand::Carrying(place?),
            '1' | '2' => self.hand = Hand::Tracing(Trace::Zone(usize::from(key == '2')), vec![at]),
            'c' if terrain.lines.is_empty() => return Err("There is no river, hedge or wire to cross.".to_owned()),
            'c' => draft.change("adding a crossing", |scenario| features::cross(scenario, at))?,
            'n' => return Ok(ask_name(place?)),
            'o' => {
                let place = place?;
                draft.change("that objective", |scenario| features::toggle_objective(scenario, &place))?;
            }
            'H' | 'J' | 'K' | 'L' => resize(draft, &place?, key)?,
            'T' => return Ok(ask_size(terrain.table)),
            'u' => drop(draft.undo()?),
            'U' => drop(draft.redo()?),
            _ if key != 'x' && input != Input::Delete => {}
            _ => draft.change("removing it", |scenario| match &place {
                Ok(place) => features::remove(scenario, place),
                Err(_) => features::remove_line(scenario, at),
            })?,
        }
        Ok(Action::Stay)
    }

    fn sidebar(&self, terrain: &Terrain, width: u16) -> Vec<Line<'static>> {
        let drops = FEATURES.iter().map(|feature| (feature.key.to_string(), feature.name));
        let traces = TRACES.iter().map(|(key, name, _)| (key.to_string(), *name));
        let keys = drops.chain(traces).chain(EDITS.iter().map(|(key, label, _)| ((*key).to_owned(), *label)));
        let spans = keys.map(|(key, label)| {
            let label = Span::raw(fit(&format!(" {label}"), usize::from(width / 2 + 1).saturating_sub(key.len())));
            [Span::styled(key, Theme::KEY), label]
        });
        let mut lines = spans.chunks(2).into_iter().map(|pair| Line::from_iter(pair.flatten())).collect_vec();
        lines.push(rule(&self.cursor.to_string(), width));
        if let Some(place) = features::place_at(terrain, self.cursor) {
            let title = format!("{}, {} by {}", text::capitalised(place.title()), place.size.0, place.size.1);
            lines.extend(wrapped(&title, width, Theme::STRONG));
            lines.extend(wrapped(&text::capitalised(&place.summary()), width, Theme::PLAIN));
        }
        lines
    }
}

fn resize(draft: &mut ScenarioDraft, place: &Place, key: char) -> Result<(), String> {
    let by = if matches!(key, 'L' | 'K') { GROWTH } else { -GROWTH };
    draft.change(format_args!("resizing {}", place.title()), |scenario| {
        features::edit(scenario, place, |own| {
            let length = if matches!(key, 'H' | 'L') { &mut own.size.0 } else { &mut own.size.1 };
            *length = length.saturating_add_signed(by).max(GROWTH.unsigned_abs());
        });
    })
}

fn ask_name(place: Place) -> Action {
    ask("Name", "As a sentence would have it, such as: the old mill", &place.name.clone(), move |draft, name| {
        draft.change(format_args!("naming {name}"), |scenario| features::rename(scenario, &place, name))?;
        Ok(Action::Stay)
    })
}

fn ask_size(table: Area) -> Action {
    let offered = format!("{} by {}", table.size.0, table.size.1);
    ask("The table", "Its inches from west to east, and from south to north.", &offered, |draft, typed| {
        let numbers = typed.split(|it: char| !it.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let size = numbers.map(|digits| digits.parse().ok()).collect_tuple().and_then(|(wide, deep)| wide.zip(deep));
        let size = size.ok_or("Give two whole numbers of inches, such as 72 by 48.")?;
        draft.change("the table's size", |scenario| scenario.ground.size = Some(size))?;
        Ok(Action::Stay)
    })
}

impl Screen for GroundEditor {
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let Some(draft) = &cx.draft else { return };
        let terrain = Terrain::new(&draft.scenario);
        let ground = draft.view.ground.clone().unwrap_or_else(|| GroundView::of(&terrain, |_| None));
        let thread = match &self.hand {
            Hand::Empty => Vec::new(),
            Hand::Carrying(place) => Area { at: self.cursor, size: place.size }.outline(),
            Hand::Tracing(Trace::Zone(_), corners) => {
                corners.first().map(|first| Area::between(*first, self.cursor).outline()).unwrap_or_default()
            }
            Hand::Tracing(_, points) => points.iter().chain([&self.cursor]).map(|spot| (*spot).into()).collect(),
        };
        let [left, right] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(SIDEBAR)]).spacing(1).areas(area);
        let chart =
            GroundChart { cursor: Some(self.cursor), thread, ..GroundChart::new(&draft.view, &ground, cx.theme) };
        self.drawn = Some(chart.draw_whole(frame, left, 2));
        frame.render_widget(Paragraph::new(self.sidebar(&terrain, right.width)), right);
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        let reply = on_draft(cx, |draft| self.press(input, draft));
        cx.or_warn(reply)
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        let arrows = KeyHint::new("Arrows", "move").explained("move the cursor, as a click does");
        let keys: &[(&str, &str)] = match self.hand {
            Hand::Empty => &[("Home End PgUp PgDn", "a foot"), ("Enter", "pick up"), ("u", "undo"), ("Esc", "back")],
            Hand::Carrying(_) => &[("Enter", "put it down"), ("Esc", "leave it")],
            Hand::Tracing(Trace::Zone(_), _) => &[("Enter", "the opposite corner"), ("Esc", "leave it")],
            Hand::Tracing(..) => &[("Space", "bend it here"), ("Enter", "end it here"), ("Esc", "leave it")],
        };
        let edits = EDITS.iter().map(|(key, _, help)| KeyHint::new(key, help).minor());
        [arrows].into_iter().chain(keys.iter().map(|(key, label)| KeyHint::new(key, label))).chain(edits).collect()
    }
}
