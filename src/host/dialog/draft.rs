//! What the players have said so far, filled out with the system's suggestions, and the lines that it makes.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Perspective;
use super::field::Field;
use crate::engine::{Id, Kind, Line, Param, Pick, Shown, Spec, View, Written};

pub struct MoveDraft {
    pub spec: Spec,
    /// A verb that takes no list of pieces has one row, with no name.
    pub rows: Vec<ActorRow>,
    /// Keys of the opening line that the dialog does not show.
    kept: Vec<(String, String)>,
    pub is_forced: bool,
}

#[derive(Clone, Default)]
pub struct ActorRow {
    pub pick: Pick,
    pub is_ticked: bool,
    /// It has been ticked, so it keeps its place on the screen.
    pub is_listed: bool,
    /// The rules offer it as one that can act.
    is_suggested: bool,
    /// An empty value stands for one that has been cleared.
    given: BTreeMap<String, String>,
    pub fields: Vec<Field>,
}

impl ActorRow {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name() == name)
    }

    fn give(&mut self, name: &str, value: &str) {
        let is_another_target =
            |old: &Field| old.names_pieces() && old.param.required && old.value.is_some() && !old.is(value);
        // What was said of one target, such as its range or cover, is not true of the next.
        if self.field(name).is_some_and(is_another_target) {
            for Field { param, .. } in &self.fields {
                let is_of_target = matches!(param.kind.item(), Kind::Choice(_) | Kind::Inches | Kind::InchesOr(_));
                if param.place == Written::Key && is_of_target {
                    self.given.remove(param.name.as_ref());
                }
            }
        }
        self.given.insert(name.to_owned(), value.to_owned());
    }

    /// Rows that agree on this share a line.
    fn shared(&self) -> Vec<(&str, Option<&String>)> {
        let written = self.fields.iter().filter(|field| field.written().is_some());
        written.map(|field| (field.name(), field.written().filter(|_| !field.param.per_row))).collect()
    }
}

/// The parameter that lists the pieces that act, each of which has a row.
pub fn rows_param(spec: &Spec) -> Option<&Param> {
    let is_rows =
        |param: &&Param| param.required && param.kind.is_list() && matches!(param.kind.item(), Kind::Piece(_));
    spec.params.first().filter(is_rows).filter(|param| param.place != Written::Key)
}

impl MoveDraft {
    /// Several lines are for a verb with rows: each fills in those that it names.
    pub fn new(seen: &Perspective, spec: Spec, lines: &[Line]) -> Self {
        let mut draft = Self { spec, rows: Vec::new(), kept: Vec::new(), is_forced: false };
        let mut given = lines.iter().map(|line| draft.read(seen, line)).collect_vec();
        match draft.rows_param().cloned() {
            None => {
                let given = given.pop().unwrap_or_default();
                draft.rows.push(ActorRow { is_ticked: true, is_listed: true, given, ..ActorRow::default() });
            }
            Some(param) => draft.list_rows(seen, &param, given),
        }
        draft.resolve(seen);
        draft
    }

    /// The values that a line gives. Keys that the dialog does not show are kept aside.
    fn read(&mut self, seen: &Perspective, line: &Line) -> BTreeMap<String, String> {
        let params = seen.game.params(&seen.by.viewer, line);
        let is_shown = |key: &str| params.iter().any(|param| param.name == key && param.shown != Shown::Never);
        let (keys, kept): (Vec<_>, Vec<_>) = line.keys.iter().cloned().partition(|(key, _)| is_shown(key));
        self.kept = kept;
        let mut given: BTreeMap<_, _> = keys.into_iter().collect();
        let mut words = line.words.iter();
        for param in self.spec.params.iter().filter(|param| param.place != Written::Key) {
            let word = match (param.place, &param.kind) {
                (Written::Rest, _) => words.join(","),
                (_, Kind::Text) => words.join(" "),
                _ => words.next().cloned().unwrap_or_default(),
            };
            given.extend((!word.is_empty()).then(|| (param.name.to_string(), word)));
        }
        given
    }

    /// A row for each piece that could act. `param` lists them.
    fn list_rows(&mut self, seen: &Perspective, param: &Param, lines: Vec<BTreeMap<String, String>>) {
        let (suggestion, name) = (seen.suggest(&self.spec, &Line::new(self.spec.name), param), param.name.as_ref());
        let only = suggestion.picks.iter().exactly_one().ok().map(|pick| pick.value.clone());
        let likely = suggestion.default.or(only).unwrap_or_default();
        let shared = lines.first().cloned().unwrap_or_default();
        let row = |pick| ActorRow { pick, is_suggested: true, given: shared.clone(), ..ActorRow::default() };
        self.rows = suggestion.picks.into_iter().map(row).collect();
        let per_row =
            self.spec.params.iter().filter(|param| param.per_row).map(|param| param.name.clone()).collect_vec();
        for given in &lines {
            for (place, id) in given.get(name).unwrap_or(&likely).split(',').filter(|id| !id.is_empty()).enumerate() {
                self.tick(id, true);
                let own = given.iter().map(|(key, value)| {
                    let item = value.split(',').nth(place).filter(|_| per_row.iter().any(|name| name == key));
                    (key.clone(), item.unwrap_or(value).to_owned())
                });
                if let Some(row) = self.rows.iter_mut().find(|row| Id::new(id).is(&row.pick.value)) {
                    row.given = own.collect();
                }
            }
        }
    }

    pub fn rows_param(&self) -> Option<&Param> {
        rows_param(&self.spec)
    }

    pub fn ticked(&self) -> impl Iterator<Item = (usize, &ActorRow)> + Clone {
        self.rows.iter().enumerate().filter(|(_, row)| row.is_ticked)
    }

    /// A piece that was not suggested gets a row too: the table is the truth.
    pub fn tick(&mut self, id: &str, is_ticked: bool) {
        if !self.rows.iter().any(|row| Id::new(id).is(&row.pick.value)) {
            let given = self.rows.first().map(|row| row.given.clone()).unwrap_or_default();
            self.rows.push(ActorRow { pick: Pick::new(id), given, ..ActorRow::default() });
        }
        for row in self.rows.iter_mut().filter(|row| Id::new(id).is(&row.pick.value)) {
            (row.is_ticked, row.is_listed) = (is_ticked, true);
        }
    }

    pub fn toggle(&mut self, id: &str) {
        let was_ticked = self.ticked().any(|(_, row)| Id::new(id).is(&row.pick.value));
        self.tick(id, !was_ticked);
    }

    /// Ticks the rows of one command and no others, if it has any and, unlike a train, no row of its own.
    pub fn tick_command(&mut self, id: &str, view: &View) -> bool {
        let pieces = view.pieces_by_id();
        let is_its = |row: &ActorRow| {
            pieces
                .get(&Id::new(&row.pick.value))
                .and_then(|piece| piece.parent.as_ref())
                .is_some_and(|parent| parent.is(id))
        };
        let has_rows = self.rows.iter().any(is_its) && !self.rows.iter().any(|row| Id::new(id).is(&row.pick.value));
        for row in self.rows.iter_mut().filter(|_| has_rows) {
            (row.is_ticked, row.is_listed) = (is_its(row), is_its(row));
        }
        has_rows
    }

    /// Follows an interruption, which may have weakened a row or put an end to it.
    pub fn catch_up(&mut self, seen: &Perspective) {
        let suggest = |param: &Param| seen.suggest(&self.spec, &Line::new(self.spec.name), param).picks;
        let picks = self.rows_param().map(suggest).unwrap_or_default();
        let mut labels: BTreeMap<_, _> = picks.into_iter().map(|pick| (pick.value, pick.label)).collect();
        for row in &mut self.rows {
            let label = labels.remove(&row.pick.value);
            let has_dropped_out = row.is_suggested && label.is_none();
            (row.is_suggested, row.pick.label) = (label.is_some(), label.unwrap_or_default());
            row.is_ticked = row.is_ticked
                && !has_dropped_out
                && seen.view.piece(&Id::new(&row.pick.value)).is_none_or(|piece| piece.in_play);
        }
    }

    pub fn tick_only(&mut self, id: &str) {
        for row in &mut self.rows {
            (row.is_ticked, row.is_listed) = (false, false);
        }
        self.tick(id, true);
    }

    /// Gives a value to one row and those under it. If that row lacked it, only rows that lack it too take it.
    pub fn set(&mut self, from: usize, name: &str, value: &str, only_missing: bool) {
        for row in self.rows.iter_mut().skip(from) {
            if !only_missing || row.field(name).is_none_or(Field::is_missing) {
                row.give(name, value);
            }
        }
    }

    /// Works out every ticked row's fields anew.
    pub fn resolve(&mut self, seen: &Perspective) {
        let mut rows = std::mem::take(&mut self.rows);
        for row in &mut rows {
            row.fields = if row.is_ticked { self.fields_of(row, seen) } else { Vec::new() };
        }
        self.rows = rows;
    }

    fn fields_of(&self, row: &ActorRow, seen: &Perspective) -> Vec<Field> {
        let (game, viewer) = (seen.game, &seen.by.viewer);
        let mut line = Line::new(self.spec.name);
        line.words.extend(self.rows_param().map(|_| row.pick.value.clone()));
        for param in self.spec.params.iter().filter(|param| param.place == Written::Key) {
            if let Some(value) = row.given.get(param.name.as_ref()).filter(|value| !value.is_empty()) {
                line.set(&param.name, value);
            }
        }
        let (mut fields, mut has_gap) = (Vec::new(), false);
        // The first word may bring more parameters: the fields of the piece that it names.
        for place in line.words.len().. {
            let Some(param) = game.params(viewer, &line).get(place).map(|param| (*param).clone()) else { break };
            if param.shown == Shown::Never || (param.is_umpire_only && seen.by.player.is_some()) {
                continue;
            }
            let suggestion = seen.suggest(&self.spec, &line, &param);
            if suggestion.irrelevant {
                continue;
            }
            let param = Param { required: param.required || suggestion.required, ..param };
            let given = row.given.get(param.name.as_ref());
            let only =
                suggestion.picks.iter().exactly_one().ok().filter(|_| param.required).map(|pick| pick.value.clone());
            let value = given.cloned().or(suggestion.default).or(only).filter(|value| !value.is_empty());
            let is_unremarkable =
                place >= self.spec.params.len() || (param.kind == Kind::Flag && value.as_deref() == Some("no"));
            let is_written = given.is_some() || param.required || !is_unremarkable;
            let field = Field { param, picks: suggestion.picks, value, is_written };
            has_gap |= field.is_missing() && field.param.place != Written::Key;
            match (field.written(), field.param.place) {
                (Some(value), Written::Key) => line.set(field.name(), value),
                (Some(value), _) if !has_gap => line.words.push(value.clone()),
                _ => {}
            }
            fields.push(field);
        }
        fields
    }

    /// The first value that the line cannot do without, and its row.
    pub fn missing(&self) -> Option<(usize, &Field)> {
        self.ticked().find_map(|(place, row)| Some((place, row.fields.iter().find(|field| field.is_missing())?)))
    }

    /// A line for each group of rows that agree, with the places of those rows. None while anything is missing.
    pub fn lines(&self) -> Vec<(Vec<usize>, Line)> {
        if self.missing().is_some() {
            return Vec::new();
        }
        let mut groups: Vec<(Vec<usize>, Vec<&ActorRow>)> = Vec::new();
        for (place, row) in self.ticked() {
            match groups.iter_mut().find(|(_, rows)| rows.first().is_some_and(|first| first.shared() == row.shared())) {
                Some((places, rows)) => {
                    places.push(place);
                    rows.push(row);
                }
                None => groups.push((vec![place], vec![row])),
            }
        }
        groups.into_iter().map(|(places, rows)| (places, self.line_of(&rows))).collect()
    }

    fn line_of(&self, rows: &[&ActorRow]) -> Line {
        let mut line = Line::new(self.spec.name);
        line.words.extend(self.rows_param().map(|_| rows.iter().map(|row| &row.pick.value).join(",")));
        for field in rows.first().into_iter().flat_map(|row| &row.fields) {
            let values = rows.iter().filter_map(|row| row.field(field.name())?.written()).collect_vec();
            let value = match values.first() {
                None => continue,
                Some(first) if values.iter().all_equal() => (*first).clone(),
                Some(_) => values.iter().join(","),
            };
            if field.param.place == Written::Key { line.set(field.name(), value) } else { line.words.push(value) }
        }
        line.keys.extend(self.kept.iter().cloned());
        if self.is_forced { line.key("force", "yes") } else { line }
    }
}
