//! Writes each side's pieces as rows, from what every system says of a piece.

use itertools::Itertools;
use ratatui::style::Style;
use ratatui::text::Span;
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::side_style;
use crate::engine::{BLIND, Id, PieceView, View};
use crate::tui::Theme;
use crate::tui::widgets::{Flow, fit};

const LEAST_NAME: usize = 7;
const LONGEST_NAME: usize = 22;
const LONGEST_TAG: usize = 11;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    RowForEachCommand,
    RowForEachUnit,
}

pub struct Roster<'a> {
    view: &'a View,
    picked: Option<&'a Id>,
    members: FxHashMap<&'a Id, Vec<&'a PieceView>>,
}

/// The widths of the parts of a command's row.
struct Widths {
    id: usize,
    name: usize,
    tag: usize,
    cell: usize,
    /// How many numbered cells there are.
    cells: usize,
}

impl Widths {
    /// All that comes before the cells.
    fn label(&self) -> usize {
        1 + [self.id, self.name, self.tag].iter().filter(|width| **width > 0).map(|width| width + 1).sum::<usize>()
    }
}

impl<'a> Roster<'a> {
    pub fn new(view: &'a View, picked: Option<&'a Id>) -> Self {
        let mut members = FxHashMap::<_, Vec<_>>::default();
        for piece in &view.pieces {
            if let Some(parent) = &piece.parent {
                members.entry(parent).or_default().push(piece);
            }
        }
        Self { view, picked, members }
    }

    /// The sides that fall to one of `count` columns. What belongs to no side comes last.
    pub fn column(&self, place: usize, count: usize, width: u16, detail: Detail) -> Flow<Id> {
        let mut flow = Flow::new(width);
        for side in self.view.sides().skip(place).step_by(count.max(1)) {
            self.write_side(&mut flow, side, detail);
        }
        if place + 1 == count && self.view.map.is_none() {
            let neutral = |piece: &&PieceView| piece.side.is_none() && piece.parent.is_none() && piece.kind != "side";
            self.write_loose(&mut flow, self.view.pieces.iter().filter(neutral).filter(|piece| piece.in_play));
        }
        flow
    }

    fn members(&self, piece: &PieceView) -> impl Iterator<Item = &'a PieceView> + use<'a, '_> {
        self.members.get(&piece.id).into_iter().flatten().copied()
    }

    /// The members that are drawn as cells.
    fn units(&self, command: &PieceView) -> Vec<&'a PieceView> {
        self.members(command).filter(|member| member.strength.is_some() && !self.has_row(member)).collect()
    }

    fn has_row(&self, piece: &PieceView) -> bool {
        let stands_alone =
            piece.parent.is_none() && !["unit", "leader", "feature", "blank", BLIND].contains(&piece.kind);
        piece.kind == "command"
            || (stands_alone && piece.in_play && (piece.strength.is_some() || piece.sketch.is_some()))
            || self.members(piece).any(|member| member.strength.is_some())
    }

    fn write_side(&self, flow: &mut Flow<Id>, side: &PieceView, detail: Detail) {
        let own = self.view.pieces.iter().filter(|piece| piece.side.as_ref() == Some(&side.id) && piece.id != side.id);
        let (commands, others): (Vec<_>, Vec<_>) = own.partition(|piece| self.has_row(piece));
        let widths = self.widths(&commands, flow.width().into());
        self.write_heading(flow, side, &widths, detail);
        for command in commands {
            match detail {
                Detail::RowForEachCommand => self.write_command(flow, command, &widths),
                Detail::RowForEachUnit => self.list_command(flow, command),
            }
        }
        let loose = others.into_iter().filter(|piece| piece.parent.as_ref().is_none_or(|parent| *parent == side.id));
        let (units, others): (Vec<_>, Vec<_>) = loose.partition(|piece| piece.kind == "unit");
        match detail {
            Detail::RowForEachCommand => self.write_loose(flow, units.into_iter()),
            Detail::RowForEachUnit => units.into_iter().for_each(|unit| self.list_unit(flow, unit)),
        }
        // Leaders are found on their cards, unless there is room to spare.
        let is_shown =
            |piece: &&PieceView| piece.in_play && (piece.kind != "leader" || detail == Detail::RowForEachUnit);
        self.write_loose(flow, others.into_iter().filter(is_shown));
    }

    fn widths(&self, commands: &[&PieceView], width: usize) -> Widths {
        let widest = |text: fn(&PieceView) -> usize| commands.iter().map(|command| text(command)).max().unwrap_or(0);
        let numbered = commands
            .iter()
            .map(|command| (command, self.units(command)))
            .filter(|(command, units)| is_numbered(command, units));
        let cells = numbered.map(|(_, units)| units.len()).max().unwrap_or(0);
        // On a map a force goes by its name alone.
        if self.view.map.is_some() {
            return Widths {
                id: 0,
                name: widest(|force| force.name.width()).min(width / 3),
                tag: 0,
                cell: 3,
                cells: 0,
            };
        }
        let id = widest(|command| command.id.as_str().width()).min(width / 3);
        // A handle that long is a name already.
        if id >= LEAST_NAME {
            return Widths { id, name: 0, tag: widest(|command| command.tag.width()).min(LONGEST_TAG), cell: 3, cells };
        }
        let room = width.saturating_sub(id + 4);
        let cell = if room >= LEAST_NAME + 1 + cells * 4 { 4 } else { 3 };
        let room = room.saturating_sub(if cells == 0 { width / 3 } else { cells * cell }).max(LEAST_NAME + 1);
        let wanted_name = widest(|command| shown_name(command).width()).min(LONGEST_NAME);
        let spare = room.saturating_sub(wanted_name).max((room - LEAST_NAME).min(3));
        let tag = widest(|command| command.tag.width()).min(LONGEST_TAG).min(spare);
        Widths { id, name: (room - tag).min(wanted_name.max(LEAST_NAME)), tag, cell, cells }
    }

    fn write_heading(&self, flow: &mut Flow<Id>, side: &PieceView, widths: &Widths, detail: Detail) {
        let cells = if detail == Detail::RowForEachCommand { widths.cells } else { 0 };
        let room = if cells == 0 { flow.width().into() } else { widths.label() };
        let title = format!("{} {}", side.name.to_uppercase(), side.tag);
        let style = side_style(self.view, Some(&side.id)).patch(Theme::STRONG);
        let numbers = (1..=cells).map(|number| format!("{number:>2}{}", " ".repeat(widths.cell - 2))).join("");
        flow.line("");
        let spans = [self.span(side, fit(&title, room), style), Span::styled(numbers, Theme::FAINT)];
        flow.put(spans, Some(side.id.clone()));
    }

    fn write_command(&self, flow: &mut Flow<Id>, command: &PieceView, widths: &Widths) {
        let tag: String = command.tag.chars().take(widths.tag).collect();
        let name = if widths.id == 0 { command.name.clone() } else { shown_name(command) };
        let parts = [(command.id.as_str(), widths.id), (&name, widths.name), (&tag, widths.tag)];
        let parts = parts.iter().filter(|(_, width)| *width > 0).map(|(text, width)| fit(text, *width)).join(" ");
        let label = format!("{}{parts}", self.mark(command));
        flow.line("");

        flow.put([self.span(command, label, self.style(command)), Span::raw(" ")], Some(command.id.clone()));
        flow.hang();
        let units = self.units(command);
        if let Some(sketch) = &command.sketch {
            if widths.label() + sketch.width() > flow.width().into() {
                flow.line("   ");
            }
            sketch.split_inclusive([' ', '=']).for_each(|word| flow.put([Span::raw(word.to_owned())], None));
            flow.put([Span::raw(" ")], None);
        } else if is_numbered(command, &units) {
            for unit in units {
                let cell = format!("{:>2}{}", strength(unit), signs(unit));
                flow.put([self.span(unit, fit(&cell, widths.cell), self.style(unit))], Some(unit.id.clone()));
            }
        } else if command.strength.is_some() {
            flow.put([Span::raw(format!("{:>2} ", strength(command)))], None);
        } else {
            units.into_iter().for_each(|unit| self.put_piece(flow, unit));
        }
        if !signs(command).is_empty() {
            flow.put([Span::styled(signs(command), Theme::WARNING)], None);
        }
    }

    fn write_loose(&self, flow: &mut Flow<Id>, pieces: impl Iterator<Item = &'a PieceView>) {
        let is_blind = |piece: &&PieceView| [BLIND, "blank"].contains(&piece.kind);
        let (blinds, others): (Vec<_>, Vec<_>) = pieces.partition(is_blind);
        for (title, pieces) in
            [(" ", others), (" Blinds ", blinds)].into_iter().filter(|(_, pieces)| !pieces.is_empty())
        {
            flow.line(Span::styled(title, Theme::FAINT));
            pieces.into_iter().for_each(|piece| self.put_piece(flow, piece));
        }
    }

    /// `id:7S` or `id:tag`.
    fn put_piece(&self, flow: &mut Flow<Id>, piece: &PieceView) {
        // `white-chief` needs no tag to say that he is one.
        let tag = if piece.id.as_str().ends_with(&format!("-{}", piece.tag)) { "" } else { &piece.tag };
        let state = if piece.strength.is_some() { strength(piece) } else { tag.to_owned() } + &signs(piece);
        let nickname = piece.nickname.as_ref().map(|name| format!(",{name}")).unwrap_or_default();
        let id = if piece.kind == "blank" { piece.alias.as_ref().unwrap_or(&piece.id) } else { &piece.id };
        let text =
            format!("{}{id}{nickname}{}{state}", self.mark(piece).trim(), if state.is_empty() { "" } else { ":" });
        flow.put([self.span(piece, text, self.style(piece)), Span::raw(" ")], Some(piece.id.clone()));
    }

    fn list_command(&self, flow: &mut Flow<Id>, command: &PieceView) {
        let state =
            [command.strength.map(|_| strength(command)).unwrap_or_default(), command.tag.clone(), signs(command)];
        let state = state.iter().filter(|part| !part.is_empty()).join(" ");
        let name = format!("{}{} {}", self.mark(command), command.id, shown_name(command));
        let text = format!("{} {state}", fit(&name, usize::from(flow.width()).saturating_sub(state.width() + 2)));
        flow.line("");
        flow.put([self.span(command, text, self.style(command).patch(Theme::STRONG))], Some(command.id.clone()));
        flow.lines(command.sketch.iter().map(|sketch| format!("   {sketch}").into()));
        self.units(command).into_iter().for_each(|unit| self.list_unit(flow, unit));
    }

    fn list_unit(&self, flow: &mut Flow<Id>, unit: &PieceView) {
        let full = unit.strength.map(|strength| format!("/{}", strength.full)).unwrap_or_default();
        let state = format!("{} {:>3}{full:<3} {}", fit(&unit.tag, 5), strength(unit), fit(&signs(unit), 4));
        let name = format!("  {}{} {}", self.mark(unit), unit.id, shown_name(unit));
        let room = usize::from(flow.width()).saturating_sub(state.width() + 1).min(2 * LONGEST_NAME);
        flow.line("");
        flow.put([self.span(unit, format!("{} {state}", fit(&name, room)), self.style(unit))], Some(unit.id.clone()));
    }

    fn mark(&self, piece: &PieceView) -> &'static str {
        match piece {
            _ if self.view.active.contains(&piece.id) => "▸",
            PieceView { has_acted: true, in_play: true, .. } => "*",
            _ => " ",
        }
    }

    fn style(&self, piece: &PieceView) -> Style {
        match piece {
            PieceView { in_play: false, .. } => Theme::FAINT,
            _ if self.view.active.contains(&piece.id) => {
                side_style(self.view, piece.side.as_ref()).patch(Theme::STRONG)
            }
            _ if piece.strength.is_some() && !signs(piece).is_empty() => Theme::STRONG,
            _ => Theme::PLAIN,
        }
    }

    fn span(&self, piece: &PieceView, text: String, style: Style) -> Span<'static> {
        Span::styled(text, if self.picked == Some(&piece.id) { style.patch(Theme::SELECTED) } else { style })
    }
}

/// Whether the units of `K` are `K1`, `K2` and so on, so that a column's number names each.
fn is_numbered(command: &PieceView, units: &[&PieceView]) -> bool {
    !units.is_empty() && units.iter().zip(1..).all(|(unit, number)| unit.id.is(&format!("{}{number}", command.id)))
}

fn shown_name(piece: &PieceView) -> String {
    let name = if piece.id.is(&piece.name) { "" } else { &piece.name };
    piece.alias.as_ref().map_or(name.to_owned(), |alias| {
        format!("({}) {name}", [alias.as_str()].into_iter().chain(piece.nickname.as_deref()).join(","))
    })
}

fn strength(piece: &PieceView) -> String {
    piece.strength.filter(|_| piece.in_play).map_or("-".to_owned(), |strength| strength.left.to_string())
}

fn signs(piece: &PieceView) -> String {
    piece.markers.iter().filter(|_| piece.in_play).filter_map(|marker| marker.sign).collect()
}
