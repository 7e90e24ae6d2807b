//! Gathers the entries of every file into sides and commands.

use std::cmp::Reverse;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::answers::Topic;
use super::columns::{Column, Titles};
use super::entry::{Entry, Role};
use super::format::Content;
use super::headings::{self, Sides};
use super::piece::{EntryReader, Fields, Piece};
use super::report::{Place, Report};
use super::rows::{self, Rows};
use super::schema::{Schema, choices, field};
use super::sheet::Sheet;
use super::words::Key;
use super::{Roster, lists};
use crate::engine::{Author, Game, Line, Move, NotPlayed, TableChanges, Viewer, limits};

pub struct Side<'s> {
    pub place: Place,
    pub name: Option<String>,
    /// It is a whole file, and its name is only that of the file or the list.
    pub is_whole_file: bool,
    pub commands: IndexMap<(Vec<Key>, Place), Command<'s>>,
}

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

    pub fn points(&self) -> Option<f64> {
        self.pieces().filter_map(|piece| Some(piece.points? * f64::from(piece.copies))).sum1().map(lists::rounded)
    }
}

pub struct Muster<'a, 's> {
    schema: &'s Schema,
    game: &'a dyn Game,
    report: Report,
    /// By name or, for a whole file, by its place in the report.
    sides: IndexMap<Result<Key, usize>, Side<'s>>,
    pieces: usize,
    /// The strength so far of the latest command, side and file, for checking totals.
    sums: [u64; 3],
    /// Whether a unit with these fields must be given a strength.
    needs_strength: FxHashMap<Fields, bool>,
    pub title: Option<String>,
    pub tables: TableChanges,
}

/// The entries of one sheet or list.
struct Part {
    entries: Vec<Entry>,
    /// What to call a side that it does not name.
    name: Option<String>,
    titles: Titles,
}

impl<'a, 's> Muster<'a, 's> {
    pub fn of(rosters: &[Roster], schema: &'s Schema, game: &'a dyn Game) -> Self {
        let (report, sides, pieces, sums, needs_strength, title, tables) = Default::default();
        let mut muster = Self { schema, game, report, sides, pieces, sums, needs_strength, title, tables };
        let mut parts = rosters.iter().flat_map(|roster| muster.parts(roster, rosters.len() > 1)).collect_vec();
        let entries = parts.iter_mut().flat_map(|part| &mut part.entries);
        muster.tables = game.take_profiles(&mut entries.filter_map(|entry| entry.profile.as_mut()).collect_vec());
        parts.iter().for_each(|part| muster.part(part));
        muster
    }

    /// How well the rules suit the files: the more fields that they fill, and then the fewer faults, the better.
    pub fn fit(&self) -> (usize, Reverse<usize>) {
        let is_known = |piece: &Piece| piece.fields.get("type").is_some() && !choices(piece.kind, "type").is_empty();
        let filled = |piece: &Piece| {
            piece.fields.0.iter().filter(|(name, _)| name != "note").count() + usize::from(is_known(piece))
        };
        let commands = self.sides.values().flat_map(|side| side.commands.values()).filter(|it| !it.names.is_empty());
        let filled: usize = self.sides.values().flat_map(Side::pieces).map(filled).sum();
        (filled + self.schema.command.as_ref().map_or(0, |_| commands.count()), Reverse(self.report.fault_count))
    }

    /// The sides and commands that have pieces.
    pub fn finish(mut self) -> (Vec<Side<'s>>, Report) {
        for side in self.sides.values_mut() {
            side.commands.retain(|_, command| !command.pieces.is_empty());
        }
        (self.sides.into_values().filter(|side| !side.commands.is_empty()).collect(), self.report)
    }

    fn parts(&mut self, roster: &Roster, is_one_of_several: bool) -> Vec<Part> {
        let (schema, name) = (self.schema, is_one_of_several.then(|| roster.stem()));
        let open = |report: &mut Report, row| report.open(roster.name.clone(), row);
        let parts = match &roster.content {
            Content::List(list) => {
                let entries = list.entries(open(&mut self.report, "line"), &mut self.report);
                let name = Some(list.name.clone()).filter(|name| !name.is_empty()).unwrap_or_else(|| roster.stem());
                Ok(vec![Part { entries, name: Some(name), titles: Titles::default() }])
            }
            Content::Workbook(sheets) => self.sheets(roster, sheets, name),
            Content::Text(text, sheet)
                if sheet.as_ref().ok().and_then(|it| rows::find_titles(it, schema)).is_none()
                    && lists::is_typed(text) =>
            {
                let entries = lists::typed(text, open(&mut self.report, "line"), schema, &mut self.report);
                Ok(vec![Part { entries, name, titles: Titles::default() }])
            }
            Content::Text(_, Ok(sheet)) => self.sheets(roster, std::slice::from_ref(sheet), name),
            Content::Text(_, Err(cause)) => Err(cause.as_str()),
        };
        let has_pieces =
            |parts: &Vec<Part>| parts.iter().flat_map(|part| &part.entries).any(|it| it.role == Role::Piece);
        let parts = parts.and_then(|parts| {
            Some(parts).filter(|it| has_pieces(it) || self.report.has_faults()).ok_or("it has no unit")
        });
        parts.unwrap_or_else(|cause| {
            let place = open(&mut self.report, "row");
            self.report.fault(place, cause, "");
            Vec::new()
        })
    }

    fn sheets(&mut self, roster: &Roster, sheets: &[Sheet], name: Option<String>) -> Result<Vec<Part>, &'static str> {
        let schema = self.schema;
        let names_units = |titles: &Titles| titles.has(&Column::Name) || titles.has(&Column::Type);
        let finds = |find: fn(&Sheet, &Schema) -> Option<(usize, Titles)>, is_strict: bool| {
            let titled = |sheet: &Sheet| {
                find(sheet, schema).filter(|(_, it)| !sheet.is_hidden && (!is_strict || names_units(it)))
            };
            Some(sheets.iter().map(titled).collect_vec()).filter(|found| found.iter().any(Option::is_some))
        };
        let found = finds(rows::find_titles, true)
            .or_else(|| finds(rows::find_titles, false))
            .or_else(|| finds(rows::strange_titles, false));
        let found =
            found.ok_or("it is no list, and no row has titles for its columns, such as: side, unit, type, strength")?;
        let (are_several, mut parts) = (found.iter().flatten().count() > 1, Vec::new());
        for (sheet, titles) in sheets.iter().zip(found).filter(|(sheet, _)| !sheet.rows.is_empty()) {
            let label =
                sheet.name.as_ref().map_or(roster.name.clone(), |name| format!("{}, sheet {name}", roster.name));
            let place = self.report.open(label, "row");
            let Some((start, titles)) = titles else {
                self.report.remark(
                    place,
                    if sheet.is_hidden {
                        "passed over: it is hidden"
                    } else {
                        "passed over: it has no column of units"
                    },
                    "",
                );
                continue;
            };
            let mut rows = Rows { schema, report: &mut self.report, titles, entries: Vec::new() };
            self.title = rows.read(sheet, start, place.origin).filter(|_| !are_several);
            let Rows { titles, entries, .. } = rows;
            if !names_units(&titles) && !titles.has(&Column::strength()) {
                self.ask_columns(place, &titles, "unit");
                continue;
            }
            let sides = match sheet.name.as_deref().filter(|name| are_several || schema.words.names_a_side(name)) {
                _ if titles.has(&Column::Side) && entries.iter().any(|it| it.get(&Column::Side).is_some()) => {
                    Sides::Column
                }
                Some(name) => Sides::SheetName(name),
                None => Sides::Headings,
            };
            parts.push(Part {
                entries: headings::follow(entries, &sides, schema, &mut self.report),
                name: name.clone(),
                titles,
            });
        }
        Ok(parts)
    }

    /// Asks whether a column that was not understood holds what is missing. Returns whether there is any.
    fn ask_columns(&mut self, place: Place, titles: &Titles, missing: &str) -> bool {
        let cause = format!("no column is known to give the {missing}, and these could (`none` passes one over)");
        for (index, title) in titles.unknown().enumerate() {
            let likely = if titles.unknown().nth(1).is_none() && index == 0 { missing } else { "FIELD" };
            self.report.ask(place, &cause, Topic::Column(title.clone()), likely, &Column::words(self.schema));
        }
        titles.unknown().next().is_some()
    }

    fn part(&mut self, part: &Part) {
        let pieces = || part.entries.iter().filter(|entry| entry.role == Role::Piece);
        let Some(whole) = pieces().next().map(|first| Place { row: 0, ..first.place }) else { return };
        if pieces().all(|entry| entry.side.is_none()) {
            self.ask_columns(whole, &part.titles, "side");
        }
        let lacks_strength = !part.titles.has(&Column::strength()) && self.schema.answers.strength.is_none();
        let is_asked = lacks_strength && self.ask_columns(whole, &part.titles, "strength");
        let named =
            pieces().filter_map(|entry| entry.side.as_deref().map(Key::of)).unique().take(limits::FAULTS).collect_vec();
        let (mut above, mut latest): (Option<(Fields, (usize, usize))>, _) = (None, (usize::MAX, usize::MAX));
        self.sums = [0; 3];
        for entry in &part.entries {
            if self.pieces > limits::PIECES {
                return;
            }
            if self.is_total(entry, &part.titles) {
                continue;
            }
            // An answer may make one side part of another.
            let told = entry
                .side
                .as_ref()
                .and_then(|it| self.schema.answers.word(it))
                .filter(|it| named.contains(&Key::of(it)));
            let name = told.or(entry.side.as_deref());
            let side = self.sides.entry(name.map(Key::of).ok_or(whole.origin));
            let index = side.index();
            let side = side.or_insert_with(|| Side {
                place: if name.is_some() || !named.is_empty() { entry.place } else { whole },
                name: name.map(str::to_owned).or(part.name.clone()),
                is_whole_file: named.is_empty(),
                commands: IndexMap::new(),
            });
            let command =
                side.commands.entry((entry.formations.iter().map(|name| Key::of(name)).collect(), entry.heading));
            let at = (index, command.index());
            let names = entry.formations.clone();
            command.or_insert_with(|| Command {
                place: entry.place,
                names,
                fields: Fields::default(),
                pieces: Vec::new(),
            });
            let piece = (entry.role == Role::Piece)
                .then(|| self.piece(entry, above.as_ref().map(|(fields, was)| (fields, *was == at)), is_asked));
            let Some(command) =
                self.sides.get_index_mut(at.0).and_then(|(_, side)| side.commands.get_index_mut(at.1)).map(|it| it.1)
            else {
                continue;
            };
            let is_unit = piece.as_ref().is_some_and(|piece| piece.kind.name == self.schema.unit.name);
            if let Some(kind) = self.schema.command.as_ref().filter(|_| is_unit || piece.is_none()) {
                let fields = std::mem::take(&mut command.fields);
                command.fields =
                    EntryReader { schema: self.schema, entry, report: &mut self.report, kind, fields }.command();
            }
            let Some(piece) = piece else { continue };
            let strength = piece.fields.get("strength").and_then(|it| it.parse::<u64>().ok()).unwrap_or(0)
                * u64::from(piece.copies);
            let [of_command, of_side, of_part] = self.sums;
            self.sums =
                [if at == latest { of_command } else { 0 }, if at.0 == latest.0 { of_side } else { 0 }, of_part]
                    .map(|sum| sum + strength);
            (above, latest) = (is_unit.then(|| (piece.fields.clone(), at)).or(above), at);
            self.pieces += piece.copies as usize;
            match piece.copies {
                0 => self.report.remark(entry.place, "passed over: its quantity is 0", ""),
                _ if self.pieces > limits::PIECES => {
                    self.report.fault(entry.place, format_args!("a game has at most {} pieces", limits::PIECES), "")
                }
                _ => command.pieces.push(piece),
            }
        }
    }

    /// Checks a total against the rows above. Numbers alone, where units have names or types, must be one.
    fn is_total(&mut self, entry: &Entry, titles: &Titles) -> bool {
        let labels = [Column::Name, Column::Type];
        let is_bare = entry.role == Role::Piece
            && entry.filled().all(|(column, cell)| !labels.contains(column) && !cell.contains(char::is_alphabetic))
            && labels.iter().any(|label| titles.has(label));
        let stated = entry.get(&Column::strength()).and_then(|cell| self.schema.words.whole("strength", cell));
        match stated {
            _ if !is_bare && entry.role != Role::Total => return false,
            Some(total) if self.sums.contains(&total.into()) => {
                self.report.remark(entry.place, "the total agrees with ours", &total.to_string())
            }
            _ if is_bare => self.report.fault(
                entry.place,
                "numbers alone could be a unit or a total; give the row a name, or write `Total` in it",
                "",
            ),
            Some(total) => {
                let ours = self.sums.iter().unique().join(" or ");
                self.report.remark(
                    entry.place,
                    format_args!("warning: the total is {total}, but the rows above come to {ours}"),
                    "",
                );
            }
            None => self.report.remark(entry.place, "passed over a total", ""),
        }
        true
    }

    /// `is_asked` if the strengths may be in a column that is still a question.
    fn piece(&mut self, entry: &Entry, above: Option<(&Fields, bool)>, is_asked: bool) -> Piece<'s> {
        let (schema, faults) = (self.schema, self.report.fault_count);
        let fields = Fields(lists::fields(entry));
        let mut piece =
            EntryReader { schema, entry, report: &mut self.report, kind: &schema.unit, fields }.piece(above);
        let name = piece.name.clone().unwrap_or_default();
        if name.contains(char::REPLACEMENT_CHARACTER) {
            self.report.remark(
                entry.place,
                "warning: some characters could not be read; save the file as UTF-8",
                &name,
            );
        }
        let is_unit = piece.kind.name == schema.unit.name && field(piece.kind, "strength").is_some();
        if !is_unit || piece.fields.get("strength").is_some() || is_asked || self.report.fault_count > faults {
            return piece;
        }
        // A dash asks for the usual strength.
        let (is_needed, is_dash) = (self.needs_strength(&piece.fields), entry.get(&Column::strength()).is_some());
        let given =
            schema.answers.strength.as_ref().and_then(|it| schema.words.whole("strength", it)).filter(|it| *it > 0);
        let no_choices: [&str; 0] = [];
        match given.filter(|_| is_needed || !is_dash) {
            Some(strength) => {
                self.report.remark(entry.place, format_args!("no strength is given, so it has {strength}"), &name);
                self.report.understood(Topic::Strength, &strength.to_string(), &no_choices);
                piece.fields.0.push(("strength".to_owned(), strength.to_string()));
            }
            None if is_needed => self.report.ask(
                entry.place,
                "no strength is given, and the rules have no usual one",
                Topic::Strength,
                "N",
                &no_choices,
            ),
            None => {
                self.report.remark(entry.place, "no strength is given, so it has the usual one", &name);
                self.report.understood(Topic::Strength, "the usual", &no_choices);
            }
        }
        piece
    }

    /// Only the rules know, so it tries adding such a unit.
    fn needs_strength(&mut self, fields: &Fields) -> bool {
        let fields = Fields(fields.0.iter().filter(|(name, _)| name != "note").cloned().collect());
        *self.needs_strength.entry(fields).or_insert_with_key(|fields| {
            let side = self.game.view(&Viewer::Umpire).sides().next().map(|side| side.id.clone()).unwrap_or_default();
            let command = self
                .schema
                .command
                .as_ref()
                .map(|_| Line::new("add").word("command").word("trial-command").key("side", &side));
            let unit = Line { keys: fields.0.clone(), ..Line::new("add").word("unit").word("trial-unit") };
            let unit = if command.is_some() { unit.key("in", "trial-command") } else { unit.key("side", &side) };
            let tried = self.game.preview(&Move::new(&Author::UMPIRE, command.into_iter().chain([unit])));
            matches!(tried, Err(NotPlayed::Refused(refusal)) if refusal.wants.contains(&"strength"))
        })
    }
}
