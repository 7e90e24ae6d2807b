//! Lays a form out.

use itertools::Itertools;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::keys::MORE;
use super::{Asked, Focus, Form, Mode};
use crate::engine::text::capitalised;
use crate::engine::{Id, Kind, Pick, Shown, View, Written};
use crate::host::dialog::{ActorRow, Field};
use crate::tui::Theme;
use crate::tui::board::summarise;
use crate::tui::dialog::hotkeys::{Press, is_spread};
use crate::tui::dialog::page::{self, Clickable, Layout, key_span};
use crate::tui::widgets::fit;

/// The longest label that stands in for its value among picks side by side.
const SHORT_LABEL: usize = 16;
const MOST_LOG_ROWS: usize = 7;

impl Form {
    pub(super) fn page(&self, view: &View, width: u16, height: usize) -> Layout {
        let mut page = Layout::new(width);
        let is_asking_who = matches!(self.focus, Focus::Asking { what: Asked::Rows, .. });
        if is_asking_who {
            self.write_asking(&mut page);
        }
        self.write_options(&mut page, view);
        if !is_asking_who {
            self.write_rows(&mut page, view);
            self.write_unasked_rows(&mut page);
            self.write_asking(&mut page);
        }
        match &self.preview.refusal {
            Some(refusal) => page::write_refusal(&mut page, refusal, page::DO_IT_ANYWAY),
            None if is_asking_who && !self.dice_input.slots.is_empty() => {}
            None => {
                page::write_why(&mut page, &self.dice_input);
                let chances = self.preview.line_of(self.row).and_then(|line| self.chances.get(line));
                page::write_text(&mut page, chances.map_or("", String::as_str), Theme::GOOD);
                let room = height.saturating_sub(page.height()).min(MOST_LOG_ROWS.max(height / 3));
                page.lines(summarise(&self.preview.log, width, room).0);
            }
        }
        page
    }

    fn write_asking(&self, page: &mut Layout) {
        let Focus::Asking { what, chooser, .. } = &self.focus else { return };
        match what {
            Asked::Rows => {
                let prompt = self.draft.rows_param().map_or("", |param| &param.help);
                let is_ticked = |pick: &Pick| Some(self.draft.ticked().any(|(_, row)| row.pick.value == pick.value));
                page::write_chooser(page, prompt, chooser, is_ticked);
            }
            Asked::Field(name) => {
                let help = self.field(name).map_or("", |field| &field.param.help);
                page::write_chooser(page, if help.is_empty() { name } else { help }, chooser, |_| None);
            }
        }
    }

    /// Whether an option's key works now, or would be taken as the start of a handle.
    fn option_key(&self, press: &Press) -> Span<'static> {
        let is_spelling = matches!(&self.focus, Focus::Asking { chooser, .. } if chooser.is_spelling());
        key_span(self.hotkeys.key(press), !is_spelling)
    }

    fn write_options(&self, page: &mut Layout, view: &View) {
        let is_set = |field: &&Field| {
            field.param.shown == Shown::Advanced && self.may_spread() && field.value.is_some() && !field.is("no")
        };
        let hidden_but_set =
            self.all_fields().filter(|field| !self.shows_advanced && !field.param.required).filter(is_set);
        let (spread, packed): (Vec<_>, Vec<_>) = self.fields().partition(|field| is_spread(field, self.may_spread()));
        let (words, others): (Vec<_>, Vec<_>) = packed.into_iter().partition(|field| field.param.place != Written::Key);
        self.write_packed(page, &words, view);
        let indent = spread.iter().map(|field| field.name().width() + 1).max().unwrap_or(0);
        for field in spread {
            self.write_spread(page, field, indent);
        }
        let others = others.into_iter().chain(hidden_but_set).collect_vec();
        self.write_packed(page, &others, view);
        if self.has_advanced() {
            if others.is_empty() {
                page.line("");
            }
            let label = Span::styled(if self.shows_advanced { "fewer options" } else { "more options" }, Theme::FAINT);
            page.put([key_span(Some(MORE), true), label], Some(Clickable::MoreOptions));
        }
    }

    fn write_spread(&self, page: &mut Layout, field: &Field, indent: usize) {
        page.line(Span::styled(
            fit(&capitalised(field.name()), indent),
            if field.is_missing() { Theme::WARNING } else { Theme::PLAIN },
        ));
        let has_short_labels = field.picks.iter().all(|pick| pick.label.width() <= SHORT_LABEL);
        for pick in &field.picks {
            let text = if has_short_labels && !pick.label.is_empty() { &pick.label } else { &pick.value };
            let press = Press::Set(field.name().to_owned(), pick.value.clone());
            let (open, close, style) =
                if field.is(&pick.value) { ("[", "]", Theme::SELECTED) } else { (" ", " ", Theme::PLAIN) };
            let spans = [Span::raw(open), self.option_key(&press), Span::styled(text.clone(), style), Span::raw(close)];
            page.put(spans, Some(Clickable::Option(press)));
        }
        if let Some(value) = field.value.as_ref().filter(|_| !field.picks.iter().any(|pick| field.is(&pick.value))) {
            page.put([Span::styled(format!("[{value}]"), Theme::SELECTED)], None);
        }
    }

    fn write_packed(&self, page: &mut Layout, fields: &[&Field], view: &View) {
        if !fields.is_empty() {
            page.line("");
        }
        for field in fields {
            let is_flag = *field.param.kind.item() == Kind::Flag;
            let name = field.name().to_owned();
            let press = if is_flag { Press::Toggle(name) } else { Press::Open(name) };
            let (value, style) = match &field.value {
                None if field.is_missing() => ("?".to_owned(), Theme::WARNING),
                None => (if is_flag { "no" } else { "-" }.to_owned(), Theme::FAINT),
                Some(value) if is_flag && value == "no" => (value.clone(), Theme::FAINT),
                Some(value) if field.names_pieces() => (named(view, value), Theme::STRONG),
                Some(value) => (value.clone(), Theme::STRONG),
            };
            let is_open = matches!(&self.focus, Focus::Asking { what: Asked::Field(open), .. } if open == field.name());
            let name = Span::styled(format!("{}:", field.name()), if is_open { Theme::SELECTED } else { Theme::PLAIN });
            let spans = [self.option_key(&press), name, Span::styled(format!(" {value}"), style), Span::raw("   ")];
            page.put(spans, Some(Clickable::Option(press)));
        }
    }

    /// Each row with its dice, and then any dice of the other side.
    fn write_rows(&self, page: &mut Layout, view: &View) {
        let is_live = matches!(self.focus, Focus::Ready);
        let listed = self.draft.rows.iter().enumerate().filter(|(_, row)| row.is_listed).collect_vec();
        if !is_live && self.dice_input.slots.is_empty() {
            return self.write_who(page);
        }
        let leads = listed.iter().map(|(_, row)| self.lead(row, view)).collect_vec();
        let others = self.dice_input.slots.iter().map(|slot| piece_lead(page::roller(slot), view).width());
        let width =
            leads.iter().map(|lead| lead.width()).chain(others).max().unwrap_or(0).min(usize::from(page.width()) / 3)
                + 2;
        for ((place, row), lead) in listed.into_iter().zip(leads) {
            let slots =
                self.dice_input.slots.iter().enumerate().filter(|(_, slot)| slot.last_row() == place).collect_vec();
            if let Some(part) = self.dice_input.slots.iter().flat_map(|slot| &slot.parts).find(|part| part.row == place)
            {
                let is_past_first = self.draft.ticked().next().is_some_and(|(first, _)| first != place);
                page::write_part(page, part, &fit(&lead, width), is_live && is_past_first && place == self.row);
            } else if !row.pick.value.is_empty() && !slots.iter().any(|(_, slot)| slot.asked.who.is(&row.pick.value)) {
                self.write_bare_row(page, place, row, &fit(&lead, width));
            }
            for (at, slot) in slots {
                let who = if slot.asked.who.is(&row.pick.value) {
                    lead.clone()
                } else {
                    piece_lead(page::roller(slot), view)
                };
                page::write_slot(page, &self.dice_input, at, &fit(&who, width), is_live);
            }
        }
    }

    /// Who acts, and from which row on an answer will hold.
    fn write_who(&self, page: &mut Layout) {
        if self.draft.rows_param().is_none() {
            return;
        }
        let who = self.draft.ticked().map(|(_, row)| &row.pick.value).join(" ");
        let is_for_all = matches!(self.focus, Focus::Asking { mode: Mode::All, .. });
        let is_past_first = !is_for_all && self.draft.ticked().next().is_some_and(|(first, _)| first != self.row);
        let text = match self.draft.rows.get(self.row) {
            Some(row) if is_past_first => format!("With {who}; now from {} on", row.pick.value),
            _ => format!("With {who}"),
        };
        page::write_text(page, &text, Theme::PLAIN);
    }

    /// Where the form has chosen who acts, it says who else could.
    fn write_unasked_rows(&self, page: &mut Layout) {
        let others = self.draft.rows.iter().filter(|row| !row.is_listed).map(|row| &row.pick.value).join(" ");
        if self.trail.is_empty() && !others.is_empty() && self.target().is_none() {
            page::write_text(page, &fit(&format!("  Or type another: {others}"), page.width().into()), Theme::FAINT);
        }
    }

    fn write_bare_row(&self, page: &mut Layout, place: usize, row: &ActorRow, lead: &str) {
        let is_here = place == self.row && self.dice_input.slots.is_empty() && self.draft.ticked().count() > 1;
        let (text, style) =
            if row.is_ticked { (row.pick.label.as_str(), Theme::PLAIN) } else { ("left out", Theme::FAINT) };
        page.line("");
        page.put(
            [Span::styled(format!("{} {lead}{text}", if is_here { '▸' } else { ' ' }), style)],
            Some(Clickable::Row(place)),
        );
        if is_here {
            page.focus();
        }
    }

    /// A row's piece, and the values in which the rows differ.
    fn lead(&self, row: &ActorRow, view: &View) -> String {
        let differs = |field: &&Field| {
            !self.draft.ticked().filter_map(|(_, row)| row.field(field.name())).map(|field| &field.value).all_equal()
        };

        let values = row.fields.iter().filter(differs).filter_map(|field| match field.value.as_deref()? {
            "no" => None,
            "yes" => Some(field.name().to_owned()),

            value if field.names_pieces() => Some(format!("→ {value}")),
            value if field.is_number() && value.parse::<f64>().is_ok() => Some(match field.param.kind.item() {
                Kind::Whole | Kind::Signed => format!("{} {value}", field.name()),
                _ => format!("at {value}\""),
            }),
            value => Some(value.to_owned()),
        });
        [piece_lead(&row.pick.value, view)].into_iter().chain(values).join(" ")
    }
}

/// `K1 (7)`
fn piece_lead(id: &str, view: &View) -> String {
    let strength = view.piece(&Id::new(id)).and_then(|piece| piece.strength);
    strength.map_or(id.to_owned(), |strength| format!("{id} ({})", strength.left))
}

/// `G1 Red Guard 1 (6)`
fn named(view: &View, id: &str) -> String {
    let Some(piece) = view.piece(&Id::new(id)) else { return id.to_owned() };
    let name = (!piece.id.is(&piece.name)).then(|| piece.name.clone());
    let strength = piece.strength.map(|strength| format!("({})", strength.left));
    [id.to_owned()].into_iter().chain(name).chain(strength).join(" ")
}
