//! Puts pieces on blinds, and gives a side its blanks.

use itertools::Itertools;

use super::asking::{Reply, ask};
use super::draft::{BLANK, ScenarioDraft};
use super::subject;
use crate::engine::{Allowance, Id, Kind, Line, PieceView, limits};
use crate::tui::Action;

/// Steps through the blinds that there are, and off them again.
pub fn toggle(draft: &mut ScenarioDraft, piece: &PieceView) -> Reply {
    let hidden = draft.bearers(piece, "blind");
    let first = hidden.first().ok_or("Nothing here can go on a blind.")?;
    let entry =
        subject::fields(draft, first).into_iter().find(|entry| entry.label == "blind").ok_or("It has no blind.")?;
    let ids = hidden.iter().map(|piece| piece.id.clone()).collect_vec();
    let values = entry.picks.iter().map(|pick| pick.value.as_str()).collect_vec();
    let place = values.iter().position(|value| *value == entry.value).unwrap_or(0);
    // A blank cannot come off its blind, so a value that is refused is stepped over.
    let mut refusal = String::new();
    for value in values.iter().cycle().skip(place + 1).take(values.len()) {
        match draft.set(&ids, "blind", value) {
            Ok(()) => return Ok(Action::Stay),
            Err(why) => refusal = why,
        }
    }
    Err(refusal)
}

pub fn real_blinds<'d>(draft: &'d ScenarioDraft, side: &'d Id) -> impl Iterator<Item = &'d PieceView> {
    draft.pieces_of(side).filter(|piece| piece.alias.is_some() && piece.kind != BLANK)
}

pub fn blanks_of<'d>(draft: &'d ScenarioDraft, side: &'d Id) -> impl Iterator<Item = &'d PieceView> {
    draft.pieces_of(side).filter(|piece| piece.kind == BLANK)
}

pub fn blanks(draft: &ScenarioDraft, piece: &PieceView) -> Reply {
    let side = piece.side.clone().filter(|_| draft.kinds.iter().any(|kind| kind.name == BLANK));
    let side = side.ok_or("This game has no blanks.")?;
    let (offered, help) = match draft.game.blank_allowance(&side) {
        Some(Allowance { count, rule }) => (count, format!("The usual allowance is {count}: {rule}.")),
        None => (blanks_of(draft, &side).count(), "These rules set no allowance, so agree on a number.".to_owned()),
    };
    let title = format!("Blanks for {}", draft.view.piece(&side).map_or("", |side| &side.name));
    Ok(ask(&title, &help, &offered.to_string(), move |draft, count| {
        let wanted = count.parse().ok().filter(|count| *count <= limits::PIECES);
        set_blanks(draft, &side, wanted.ok_or_else(|| format!("`{count}` is not a number of blanks"))?)?;
        Ok(Action::Stay)
    }))
}

/// New blanks copy the real blinds in turn, so that their bases betray nothing.
fn set_blanks(draft: &mut ScenarioDraft, side: &Id, wanted: usize) -> Result<(), String> {
    let present = blanks_of(draft, side).map(|piece| piece.id.clone()).collect_vec();
    if let Some(spare) = present.get(wanted..) {
        return draft.remove(spare);
    }
    let of_real = real_blinds(draft, side).filter_map(|piece| piece.field("blind")).map(ToString::to_string);
    let bases = of_real.filter(|_| draft.field(BLANK, "blind").is_some()).collect_vec();
    let choices = match draft.field(BLANK, "blind").map(|field| field.kind.item()) {
        Some(Kind::Choice(choices)) => choices.as_slice(),
        _ => &[],
    };
    let usual = choices.iter().find(|base| *base != "none").map(ToString::to_string);
    let (mut handles, mut bases) = (draft.handles(), bases.into_iter().cycle().skip(present.len()));
    let added = (present.len()..wanted).map(|_| {
        let mut line = Line::new("add").word(BLANK).word(handles.numbered(&Id::new(BLANK))).key("side", side);
        line.keys.extend(bases.next().or(usual.clone()).map(|base| ("blind".to_owned(), base)));
        line
    });
    let added = added.collect_vec();
    draft.change_lines("adding blanks", |lines| lines.extend(added))
}
