//! Copies a piece, and the lines that make it, under new ids.

use rustc_hash::FxHashMap;

use super::adding::{NAME_HELP, add, unused_name};
use super::asking::{Reply, ask};
use super::draft::ScenarioDraft;
use super::lines::{Lines, subject};
use crate::engine::{Id, Kind, Line, PieceView, Viewer};

/// Another like the piece under the cursor, with all that belongs to it.
pub fn copy(draft: &mut ScenarioDraft, original: &PieceView) -> Reply {
    if !Lines::of(&draft.scenario.forces).adds(&original.id) {
        return Err(format!("There can be only one {}.", original.name));
    }
    if original.kind != "command" {
        let stem = Id::new(original.id.as_str().trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('-'));
        return add_copy(draft, original, draft.handles().numbered(&stem), None);
    }
    let offered = unused_name(draft, &original.side.clone().unwrap_or_default(), &original.name);
    let original = original.clone();
    Ok(ask("Name of the copy", NAME_HELP, &offered, move |draft, name| {
        add_copy(draft, &original, draft.handles().lettered(name), Some(name))
    }))
}

fn add_copy(draft: &mut ScenarioDraft, original: &PieceView, id: Id, name: Option<&str>) -> Reply {
    let (mut handles, old_stem) = (draft.handles(), format!("{}-", original.id));
    let new_id = |old: &Id| match old.as_str().strip_prefix(&old_stem) {
        _ if *old == original.id => (old.clone(), id.clone()),
        Some(suffix) => (old.clone(), id.suffixed(suffix)),
        None => (old.clone(), handles.numbered(&id)),
    };
    let ids: FxHashMap<Id, Id> = draft.with_members(&original.id).map(|piece| &piece.id).map(new_id).collect();
    let written = Lines::of(&draft.scenario.forces);
    let own = written.iter().filter(|line| subject(line).is_some_and(|id| ids.contains_key(&id)));
    let mut copied = Lines::of("");
    copied.extend(own.map(|line| with_ids(draft, line, &ids)));
    if let Some(name) = name {
        copied.give(&id, "name", name);
    }
    add(draft, copied.iter().cloned().collect())
}

/// The line with other ids, wherever it names a piece.
fn with_ids(draft: &ScenarioDraft, line: &Line, ids: &FxHashMap<Id, Id>) -> Line {
    let params = draft.game.params(&Viewer::Umpire, line);
    let names_a_piece = |key: &str| params.iter().any(|it| it.name == key && matches!(it.kind.item(), Kind::Piece(_)));
    let mut copy = line.clone();
    let values = copy.keys.iter_mut().filter(|(key, _)| names_a_piece(key)).map(|(_, value)| value);
    for word in copy.words.get_mut(usize::from(line.verb == "add")).into_iter().chain(values) {
        if let Some(new) = ids.get(&Id::new(word)) {
            *word = new.to_string();
        }
    }
    copy
}
