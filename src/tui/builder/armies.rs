//! The two armies side by side, and the cursor among their pieces.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{List, ListState, Paragraph};
use unicode_width::UnicodeWidthStr;

use super::blinds;
use super::draft::{BLANK, ScenarioDraft};
use crate::engine::{self, Id, PieceView, View, Viewer, text};
use crate::tui::widgets::{fit, framed};
use crate::tui::{Input, Theme};

#[derive(Default)]
pub struct Armies {
    panes: [Pane; 2],
    is_on_second: bool,
    /// The commands whose pieces are shown.
    unfolded: Vec<Id>,
}

#[derive(Default)]
struct Pane {
    row: usize,
    state: ListState,
    area: Rect,
}

/// The keys that the key bar has no room for: each with its label, and its line of help.
pub fn more_keys(draft: &ScenarioDraft) -> Vec<(&'static str, &'static str, &'static str)> {
    let keys = [
        ("Space", "open", "show or fold away a command's units", draft.any_kind_has("in")),
        ("n", "new", "add a single command, unit, leader or other piece", true),
        ("c", "copy", "copy it, with all that belongs to it", true),
        ("o", "order", "give its order; on a side, every command's", draft.any_kind_has("order")),
        ("b", "blind", "step through its blinds; on a side, every command's", draft.any_kind_has("blind")),
        ("d", "blanks", "give the side dummy blinds", draft.kinds.iter().any(|kind| kind.name == BLANK)),
        ("g", "game", "the title, the settings and the deck", true),
        ("m", "map", "describe the table, by dropping features on a map", true),
        ("v", "victory", "the victory rule", true),
        ("w", "who wins", "measure the balance: Galloper plays both sides", draft.game.has_an_opponent()),
        ("i", "import", "add the forces in an army list or a spreadsheet", true),
    ];
    keys.into_iter().filter(|(.., has_a_use)| *has_a_use).map(|(key, label, help, _)| (key, label, help)).collect()
}

impl Armies {
    pub fn side(&self) -> usize {
        self.is_on_second.into()
    }

    fn pane(&mut self, side: usize) -> &mut Pane {
        let [first, second] = &mut self.panes;
        if side == 0 { first } else { second }
    }

    /// The side itself, and then its pieces. Those of no side follow the first side's.
    fn rows<'v>(&self, view: &'v View, place: usize) -> Vec<&'v PieceView> {
        let Some(side) = view.sides().nth(place) else { return Vec::new() };
        let is_own = |piece: &&PieceView| piece.side.as_ref().map_or(place == 0, |own| *own == side.id);
        let tops = view.pieces.iter().filter(is_own).filter(|piece| piece.parent.is_none());
        let with_members = |top: &'v PieceView| {
            let pieces = if self.unfolded.contains(&top.id) { view.pieces.as_slice() } else { &[] };
            let members = pieces.iter().filter(move |piece| piece.parent.as_ref() == Some(&top.id));
            [top].into_iter().chain(members.sorted_by_key(|piece| piece.kind != "unit"))
        };
        tops.flat_map(with_members).collect()
    }

    pub fn selected<'v>(&self, view: &'v View) -> Option<&'v PieceView> {
        let rows = self.rows(view, self.side());
        rows.get(self.panes.get(self.side())?.row).or(rows.last()).copied()
    }

    pub fn go_to(&mut self, view: &View, id: &Id) {
        self.unfolded.extend(view.piece(id).and_then(|piece| piece.parent.clone()));
        for side in 0..self.panes.len() {
            if let Some(row) = self.rows(view, side).iter().position(|piece| piece.id == *id) {
                (self.is_on_second, self.pane(side).row) = (side == 1, row);
            }
        }
    }

    pub fn handle(&mut self, input: Input, view: &View) {
        match input {
            Input::Tab | Input::BackTab => self.is_on_second ^= true,
            Input::Left | Input::Right => self.is_on_second = input == Input::Right,
            Input::Char(' ') => self.fold(view),
            Input::Click(at) => {
                let Some(side) = self.panes.iter().position(|pane| pane.area.contains(at)) else { return };
                let was_here = std::mem::replace(&mut self.is_on_second, side == 1) == (side == 1);
                let pane = self.pane(side);
                let row = pane.state.offset() + usize::from(at.y - pane.area.y);
                if std::mem::replace(&mut pane.row, row) == row && was_here {
                    self.fold(view);
                }
            }
            _ => {
                let last = self.rows(view, self.side()).len().saturating_sub(1);
                let pane = self.pane(self.side());
                let rows = input.rows_down(pane.area.height.into()).unwrap_or(0);
                pane.row = pane.row.min(last).saturating_add_signed(rows).min(last);
            }
        }
    }

    fn fold(&mut self, view: &View) {
        let Some(top) = self.selected(view).map(|piece| piece.parent.as_ref().unwrap_or(&piece.id)) else { return };
        if self.unfolded.contains(top) {
            self.unfolded.retain(|id| id != top);
        } else {
            self.unfolded.push(top.clone());
        }
        self.go_to(view, top);
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, draft: &ScenarioDraft, has_the_keys: bool) {
        let heights = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(2), Constraint::Length(1)];
        let [top, armies, about, keys] = Layout::vertical(heights).areas(area);
        frame.render_widget(heading(draft, top.width.into()), top);
        for (side, half) in Layout::horizontal([Constraint::Fill(1); 2]).split(armies).iter().enumerate() {
            self.draw_side(frame, *half, draft, side);
        }
        frame.render_widget(Paragraph::new(self.about(draft)), about);
        let shown = more_keys(draft);
        let needed: usize = shown.iter().map(|(key, label, _)| key.len() + label.len() + 3).sum();
        let gap = if needed > usize::from(keys.width) { " " } else { "  " };
        let hints = shown
            .into_iter()
            .filter(|_| has_the_keys)
            .flat_map(|(key, label, _)| [Span::styled(key, Theme::KEY), Span::raw(format!(" {label}{gap}"))]);
        frame.render_widget(Line::from_iter(hints), keys);
    }

    fn draw_side(&mut self, frame: &mut Frame, area: Rect, draft: &ScenarioDraft, side: usize) {
        let rows = self.rows(&draft.view, side);
        let inside = framed(frame, area, &rows.first().map(|side| totals(draft, &side.id)).unwrap_or_default());
        let members =
            draft.view.pieces.iter().filter_map(|piece| Some((piece.parent.as_ref()?, piece))).into_group_map();
        let handles = rows.iter().filter(|piece| has_short_handle(piece)).map(|piece| piece.id.as_str().width());
        let columns = (handles.max().unwrap_or(0), usize::from(inside.width).saturating_sub(2));
        let lines = rows.iter().map(|piece| match piece.kind {
            "side" => Line::styled(piece.name.clone(), Theme::side(side, &piece.name).patch(Theme::STRONG)),
            _ => row(draft, piece, members.get(&piece.id).map_or(&[], Vec::as_slice), columns),
        });
        let is_here = side == self.side();
        let list = List::new(lines).highlight_symbol(if is_here { "▸ " } else { "  " });
        let pane = self.pane(side);
        (pane.area, pane.row) = (inside, pane.row.min(rows.len().saturating_sub(1)));
        pane.state.select(Some(pane.row));
        let style = if is_here { Theme::SELECTED } else { Theme::PLAIN };
        frame.render_stateful_widget(list.highlight_style(style), inside, &mut pane.state);
    }

    /// The piece under the cursor, and then what most needs saying of the whole.
    fn about(&self, draft: &ScenarioDraft) -> Vec<Line<'static>> {
        let view = &draft.view;
        let piece = self.selected(view).map(|piece| match piece.kind {
            "side" if !draft.pieces_of(&piece.id).any(|it| it.kind == "unit") => {
                format!("Press a to add troops to {}, or i to import a list. Tab changes side.", piece.name)
            }
            _ => [&piece.name, &piece.summary].into_iter().filter(|part| !part.is_empty()).join(": "),
        });
        let whole = match view.warnings.first().filter(|_| draft.has_forces()) {
            Some(warning) => Line::styled(format!("! {warning}"), Theme::WARNING),
            None => Line::styled(view.about.victory.join(" "), Theme::FAINT),
        };
        vec![Line::raw(piece.unwrap_or_default()), whole]
    }
}

fn heading(draft: &ScenarioDraft, width: usize) -> Line<'static> {
    let view = &draft.view;
    let cards = view.deck.as_ref().map(|deck| text::counted(deck.cards.len() as u32, "card", "cards"));
    let settings = draft.game.params(&Viewer::Umpire, &engine::Line::new("setting"));
    let defining = settings.iter().filter(|it| it.is_defining).filter_map(|it| draft.scenario.settings.get(&*it.name));
    let facts = [view.about.system_title.to_owned()].into_iter().chain(defining.cloned()).chain(cards).join(", ");
    let title = fit(&draft.title(), width.saturating_sub(facts.width() + 1));
    Line::from(vec![Span::styled(title, Theme::TITLE), Span::styled(format!(" {facts}"), Theme::FAINT)])
}

fn totals(draft: &ScenarioDraft, side: &Id) -> String {
    let units = draft.pieces_of(side).filter(|piece| piece.kind == "unit").collect_vec();
    let (count, real) = (text::counted(units.len() as u32, "unit", "units"), blinds::real_blinds(draft, side).count());
    let blanks = blinds::blanks_of(draft, side).count();
    let blinds = if real + blanks == 0 { String::new() } else { format!(", {real}+{blanks} blinds") };
    format!("{count}, strength {}{blinds}", strength(&units))
}

fn strength(pieces: &[&PieceView]) -> u64 {
    pieces.iter().filter_map(|piece| piece.strength).map(|strength| u64::from(strength.left)).sum()
}

/// Leaders and blanks have long ids, which would crowd out the names.
fn has_short_handle(piece: &PieceView) -> bool {
    ["command", "unit"].contains(&piece.kind) && piece.id.as_str().width() <= 6
}

fn row(
    draft: &ScenarioDraft,
    piece: &PieceView,
    members: &[&PieceView],
    (handles, width): (usize, usize),
) -> Line<'static> {
    let indent = if piece.parent.is_some() { " " } else { "" };
    let handle = format!("{indent}{} ", fit(if has_short_handle(piece) { piece.id.as_str() } else { "" }, handles));
    let given =
        |field: &str| piece.field(field).map(ToString::to_string).filter(|value| !["none", "no"].contains(&&**value));
    let blind = given("blind").map(|base| if base == "yes" { "blind".to_owned() } else { format!("[{base}]") });
    let total =
        Some(strength(members) + strength(&[piece])).filter(|total| *total > 0).map(|total| format!("{total:>2}"));

    let sort = draft.fields(piece.kind).find(|field| field.is_defining).and_then(|field| given(&field.name));
    let is_unnamed = has_short_handle(piece) && piece.id.is(&piece.name);
    let (name, troops) = if is_unnamed { (sort.unwrap_or_default(), None) } else { (piece.name.clone(), sort) };
    let facts = [given("order"), troops, blind, total].into_iter().flatten().join(" ");
    let name = fit(&name, width.saturating_sub(handle.width() + facts.width() + 1));
    Line::from(vec![
        Span::styled(handle, Theme::STRONG),
        Span::raw(name),
        Span::styled(format!(" {facts}"), Theme::FAINT),
    ])
}
