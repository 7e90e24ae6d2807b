//! All that the viewer may know of one piece.

use itertools::Itertools;
use ratatui::text::Line;

use crate::engine::text::capitalised;
use crate::engine::{Entry, Inspection, PieceView, Tone, View};
use crate::output::text;
use crate::tui::widgets::entry_lines;

pub fn title(piece: &PieceView) -> String {
    if piece.id.is(&piece.name) { piece.id.to_string() } else { format!("{}  {}", piece.id, piece.name) }
}

pub fn card(view: &View, piece: &PieceView, inspection: &Inspection, width: u16) -> Vec<Line<'static>> {
    let name_of = |id| view.piece(id).map(|piece| &piece.name);
    let within = piece.parent.as_ref().or(piece.side.as_ref().filter(|side| **side != piece.id)).and_then(name_of);
    let facts = [
        Some(within.map_or(piece.kind.to_owned(), |within| format!("{} of {within}", piece.kind))),
        piece.strength.map(|strength| format!("{} left of {}", strength.left, strength.full)),
        piece.alias.as_ref().filter(|alias| **alias != piece.id).map(|alias| format!("on the blind {alias}")),
        (!piece.in_play).then(|| piece.status.to_owned()),
        piece.has_acted.then(|| "has acted".to_owned()),
    ];
    let about = [Some(facts.into_iter().flatten().join(", ")), Some(piece.summary.clone()), piece.sketch.clone()];
    let markers = piece.markers.iter().map(|marker| match marker.effect.as_ref() {
        "" => text::marker(marker),
        effect => format!("{}: {effect}", text::marker(marker)),
    });
    let members = view.pieces.iter().filter(|member| member.parent.as_ref() == Some(&piece.id) && member.in_play);
    let members = members.map(title).join(", ").replace("  ", " ");
    let said = about.into_iter().flatten().map(|text| (Tone::Plain, text));
    let said = said.chain(markers.map(|text| (Tone::Reminder, text)));
    let said = said.chain(inspection.notes.iter().cloned().chain([members]).map(|text| (Tone::Plain, text)));
    said.filter(|(_, text)| !text.is_empty())
        .flat_map(|(tone, text)| entry_lines(&Entry { text: capitalised(&text), tone, ..Entry::default() }, width))
        .collect()
}
