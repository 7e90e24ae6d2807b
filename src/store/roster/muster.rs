//! Gathers entries into sides and commands.

use indexmap::IndexMap;
use itertools::Itertools;

use super::columns::Column;
use super::entry::{Entry, Role, Standing};
use super::piece::{EntryReader, Piece};
use super::report::{Place, Report};
use super::schema::{Fields, Schema};
use super::words::Key;
use crate::engine::limits;

pub struct Side<'s> {
    pub place: Place,
    pub name: Option<String>,
    /// It is a whole file, and its name is only that of the file or the list.
    pub is_whole_file: bool,
    /// By their formations and their headings.
    pub commands: IndexMap<(Vec<Key>, usize), Command<'s>>,
}

#[derive(Default)]
pub struct Command<'s> {
    pub place: Place,
    /// Its name, and those of the formations above it. The pieces that are under no command have none.
    pub names: Vec<String>,
    pub fields: Fields,
    pub pieces: Vec<Piece<'s>>,
}

impl<'s> Side<'s> {
    pub fn pieces(&self) -> impl Iterator<Item = &Piece<'s>> {
        self.commands.values().flat_map(|command| &command.pieces)
    }
}

/// The entries of one sheet or list, and what to call a side that it does not name.
pub type Part = (Vec<Entry>, Option<String>);

/// The sides and commands that have pieces.
pub fn muster<'s>(parts: &'s [Part], schema: &'s Schema, report: &mut Report) -> Vec<Side<'s>> {
    // By name or, for a whole file, by its place.
    let (mut sides, mut count) = (IndexMap::<Result<Key, usize>, Side>::new(), 0);
    for (index, (entries, own_name)) in parts.iter().enumerate() {
        let named = entries.iter().filter_map(|entry| entry.under.side.as_deref().map(Key::of)).counts();
        // The latest unit's fields, the places of its side and command, and the strength of those and of the part.
        let (mut above, mut latest, mut sums) = (Fields::new(), None, [0; 3]);
        for entry in entries {
            report.at = entry.place;
            if matches!(entry.role, Role::Total | Role::Numbers) {
                check_total(entry, sums, schema, report);
                continue;
            }
            // An answer may make one side part of another.
            let Standing { side, formations, heading } = &entry.under;
            let told = side.as_ref().and_then(|side| schema.answers.word(side));
            let name = told.filter(|told| named.contains_key(&Key::of(told))).or(side.as_deref());
            let (place, is_whole_file, commands) = (entry.place, named.is_empty(), IndexMap::new());
            let side = sides.entry(name.map(Key::of).ok_or(index));
            let (side_at, name) = (side.index(), name.or(own_name.as_deref()).map(str::to_owned));
            let side = side.or_insert(Side { place, name, is_whole_file, commands });
            let command = side.commands.entry((formations.values().map(|it| Key::of(it)).collect(), *heading));
            let at = Some((side_at, command.index()));
            let names = formations.values().cloned();
            let command = command.or_insert_with(|| Command { place, names: names.collect(), ..Command::default() });
            let reader = EntryReader { schema, entry, report, kind: &schema.unit, fields: entry.fields.clone() };
            let piece = (entry.role == Role::Piece).then(|| reader.piece(&above, at == latest));
            let is_unit = piece.as_ref().is_some_and(|piece| piece.kind.name == schema.unit.name);
            if let Some(kind) = schema.command.as_ref().filter(|_| is_unit || piece.is_none()) {
                let fields = std::mem::take(&mut command.fields);
                command.fields = EntryReader { schema, entry, report, kind, fields }.command();
            }
            let Some(piece) = piece else { continue };
            if is_unit {
                let strength = piece.fields.get("strength").and_then(|it| it.parse().ok()).unwrap_or(0_u64);
                let goes_on = [at == latest, latest.is_some_and(|(side, _)| side == side_at), true];
                sums = [0, 1, 2].map(|it| u64::from(goes_on[it]) * sums[it] + strength * u64::from(piece.copies));
                (above, latest) = (piece.fields.clone(), at);
            }
            count += piece.copies as usize;
            if count > limits::PIECES {
                report.fault(format_args!("a game has at most {} pieces", limits::PIECES), "");
                return Vec::new();
            }
            match piece.copies {
                0 => report.remark("passed over: its quantity is 0", ""),
                _ => command.pieces.push(piece),
            }
        }
    }
    sides.values_mut().for_each(|side| side.commands.retain(|_, command| !command.pieces.is_empty()));
    sides.into_values().filter(|side| !side.commands.is_empty()).collect()
}

fn check_total(entry: &Entry, sums: [u64; 3], schema: &Schema, report: &mut Report) {
    let ours = sums.iter().unique().join(" or ");
    match entry.get(&Column::strength()).and_then(|cell| schema.words.whole("strength", cell)) {
        Some(total) if sums.contains(&total.into()) => report.remark("the total agrees with ours", &total.to_string()),
        _ if entry.role == Role::Numbers => report.fault("numbers alone could be a unit or a total; name the row", ""),
        Some(total) => report.remark(format_args!("warning: the total is {total}, but ours is {ours}"), ""),
        None => report.remark("passed over a total", ""),
    }
}
