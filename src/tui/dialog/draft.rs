//! What the players have said so far, filled out with the system's suggestions, and the lines that it makes.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::engine::{Id, Kind, Line, Param, Pick, Place, Shown, Spec, View};
use crate::tui::Table;

pub struct Draft {
    pub spec: Spec,
    /// A verb that takes no list of pieces has one row, with no name.
    pub rows: Vec<Row>,
    /// Keys of the opening line that the dialog does not show.
    kept: Vec<(String, String)>,
    pub is_forced: bool,
}

#[derive(Default)]
pub struct Row {
    pub pick: Pick,
    pub is_ticked: bool,
    /// It has been ticked, so it keeps its place on the screen.
    pub is_listed: bool,
    /// An empty value stands for one that has been cleared.
    given: BTreeMap<String, String>,
    pub fields: Vec<Field>,
}

/// One parameter, as it stands for one row.
pub struct Field {
    pub param: Param,
    pub picks: Vec<Pick>,
    pub value: Option<String>,
    /// Whether the line must say it, which it need not where the value only shows how things are.
    is_written: bool,
}

impl Field {
    pub fn name(&self) -> &str {
        &self.param.name
    }

    pub fn is_missing(&self) -> bool {
        self.param.required && self.value.is_none()
    }

    pub fn names_pieces(&self) -> bool {
        matches!(self.param.kind.item(), Kind::Piece(_))
    }

    pub fn is_number(&self) -> bool {
        matches!(self.param.kind.item(), Kind::Whole | Kind::Inches | Kind::InchesOr(_))
    }

    pub fn takes_several(&self) -> bool {
        self.param.kind.is_list() && !self.param.per_row
    }

    pub fn is(&self, value: &str) -> bool {
        self.items().any(|own| Id::new(own).is(value))
    }

    fn items(&self) -> impl Iterator<Item = &str> {
        self.value.iter().flat_map(|value| value.split(','))
    }

    /// Its value once this is picked: in a list, the pick is ticked or unticked.
    pub fn with(&self, pick: &str) -> String {
        let others = self.items().filter(|own| self.takes_several() && *own != "none" && !Id::new(own).is(pick));
        others.chain((!self.takes_several() || !self.is(pick)).then_some(pick)).join(",")
    }

    fn written(&self) -> Option<&String> {
        self.value.as_ref().filter(|_| self.is_written)
    }
}

impl Row {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name() == name)
    }

    /// Rows that agree on this share a line.
    fn shared(&self) -> Vec<(&str, Option<&String>)> {
        let written = self.fields.iter().filter(|field| field.written().is_some());
        written.map(|field| (field.name(), field.written().filter(|_| !field.param.per_row))).collect()
    }
}

impl Draft {
    pub fn new(table: &Table, spec: Spec, line: &Line) -> Self {
        let params = table.game().params(table.viewer(), line);
        let is_shown = |key: &str| params.iter().any(|param| param.name == key && param.shown != Shown::Never);
        let (keys, kept): (Vec<_>, Vec<_>) = line.keys.iter().cloned().partition(|(key, _)| is_shown(key));
        let mut given: BTreeMap<_, _> = keys.into_iter().collect();
        let mut words = line.words.iter();
        for param in spec.params.iter().filter(|param| param.place != Place::Key) {
            let word =
                if param.place == Place::Rest { words.join(",") } else { words.next().cloned().unwrap_or_default() };
            given.extend((!word.is_empty()).then(|| (param.name.to_string(), word)));
        }
        let mut draft = Self { spec, rows: Vec::new(), kept, is_forced: false };
        match draft.rows_param().map(|param| param.name.to_string()) {
            None => draft.rows.push(Row { is_ticked: true, is_listed: true, given, ..Row::default() }),
            Some(name) => {
                let suggestion = table.game().suggest(table.viewer(), &Line::new(&line.verb), &name);
                let only = suggestion.picks.iter().exactly_one().ok().map(|pick| pick.value.clone());
                let ticked = given.remove(&name).or(suggestion.default).or(only).unwrap_or_default();
                draft.rows.extend(suggestion.picks.into_iter().map(|pick| Row {
                    pick,
                    given: given.clone(),
                    ..Row::default()
                }));
                ticked.split(',').filter(|id| !id.is_empty()).for_each(|id| draft.tick(id, true));
                draft.rows.iter_mut().for_each(|row| row.given.clone_from(&given));
            }
        }
        draft.resolve(table);
        draft
    }

    pub fn rows_param(&self) -> Option<&Param> {
        let is_rows =
            |param: &&Param| param.required && param.kind.is_list() && matches!(param.kind.item(), Kind::Piece(_));
        self.spec.params.first().filter(is_rows).filter(|param| param.place != Place::Key)
    }

    pub fn ticked(&self) -> impl Iterator<Item = (usize, &Row)> + Clone {
        self.rows.iter().enumerate().filter(|(_, row)| row.is_ticked)
    }

    /// A piece that was not suggested gets a row too: the table is the truth.
    pub fn tick(&mut self, id: &str, is_ticked: bool) {
        if !self.rows.iter().any(|row| Id::new(id).is(&row.pick.value)) {
            let given = self.rows.first().map(|row| row.given.clone()).unwrap_or_default();
            self.rows.push(Row { pick: Pick::new(id), given, ..Row::default() });
        }
        for row in self.rows.iter_mut().filter(|row| Id::new(id).is(&row.pick.value)) {
            (row.is_ticked, row.is_listed) = (is_ticked, true);
        }
    }

    /// Ticks the rows of one command and no others, if it has any.
    pub fn tick_command(&mut self, id: &str, view: &View) -> bool {
        let is_its = |row: &Row| {
            view.piece(&Id::new(&row.pick.value))
                .and_then(|piece| piece.parent.as_ref())
                .is_some_and(|parent| parent.is(id))
        };
        let has_rows = self.rows.iter().any(is_its);
        for row in self.rows.iter_mut().filter(|_| has_rows) {
            (row.is_ticked, row.is_listed) = (is_its(row), is_its(row));
        }
        has_rows
    }

    /// Follows an interruption, which may have weakened a row or put an end to it.
    pub fn catch_up(&mut self, table: &Table) {
        let suggest =
            |param: &Param| table.game().suggest(table.viewer(), &Line::new(self.spec.name), &param.name).picks;
        let picks = self.rows_param().map(suggest).unwrap_or_default();
        for row in &mut self.rows {
            row.pick.label = picks
                .iter()
                .find(|pick| pick.value == row.pick.value)
                .map(|pick| pick.label.clone())
                .unwrap_or_default();
            row.is_ticked &= table.view().piece(&Id::new(&row.pick.value)).is_none_or(|piece| piece.in_play);
        }
    }

    pub fn tick_only(&mut self, id: &str) {
        self.rows.iter_mut().for_each(|row| (row.is_ticked, row.is_listed) = (false, false));
        self.tick(id, true);
    }

    /// Gives a value to one row and those under it. If that row lacked it, only rows that lack it too take it.
    pub fn set(&mut self, from: usize, name: &str, value: &str, only_missing: bool) {
        for row in self.rows.iter_mut().skip(from) {
            let old = row.field(name);
            if only_missing && old.is_some_and(|field| !field.is_missing()) {
                continue;
            }
            // What was said of one target is not true of the next, if the system remembers better.
            if old.is_some_and(|field| {
                field.names_pieces() && field.param.required && field.value.is_some() && !field.is(value)
            }) {
                let stale = row.fields.iter().filter(|field| !field.param.required && field.param.place == Place::Key);
                let stale = stale
                    .filter(|field| matches!(field.param.kind.item(), Kind::Choice(_)))
                    .map(Field::name)
                    .collect_vec();
                row.given.retain(|name, _| !stale.contains(&name.as_str()));
            }
            row.given.insert(name.to_owned(), value.to_owned());
        }
    }

    /// Works out every ticked row's fields anew.
    pub fn resolve(&mut self, table: &Table) {
        let fields = self
            .rows
            .iter()
            .map(|row| if row.is_ticked { self.fields_of(row, table) } else { Vec::new() })
            .collect_vec();
        self.rows.iter_mut().zip(fields).for_each(|(row, fields)| row.fields = fields);
    }

    fn fields_of(&self, row: &Row, table: &Table) -> Vec<Field> {
        let (game, viewer) = (table.game(), table.viewer());
        let mut line = Line::new(self.spec.name);
        line.words.extend(self.rows_param().map(|_| row.pick.value.clone()));
        for param in self.spec.params.iter().filter(|param| param.place == Place::Key) {
            row.given
                .get(param.name.as_ref())
                .into_iter()
                .filter(|value| !value.is_empty())
                .for_each(|value| line.set(&param.name, value));
        }
        let (mut fields, mut has_gap) = (Vec::new(), false);
        // The first word may bring more parameters: the fields of the piece that it names.
        for place in line.words.len().. {
            let Some(param) = game.params(viewer, &line).get(place).map(|param| (*param).clone()) else { break };
            if param.shown == Shown::Never {
                continue;
            }
            let suggestion = game.suggest(viewer, &line, &param.name);
            if suggestion.irrelevant {
                continue;
            }
            let given = row.given.get(param.name.as_ref());
            let only =
                suggestion.picks.iter().exactly_one().ok().filter(|_| param.required).map(|pick| pick.value.clone());
            let value = given.cloned().or(suggestion.default).or(only).filter(|value| !value.is_empty());
            let is_unremarkable =
                place >= self.spec.params.len() || (param.kind == Kind::Flag && value.as_deref() == Some("no"));
            let is_written = given.is_some() || param.required || !is_unremarkable;
            let field = Field { param, picks: suggestion.picks, value, is_written };
            has_gap |= field.is_missing() && field.param.place != Place::Key;
            match (field.written(), field.param.place) {
                (Some(value), Place::Key) => line.set(field.name(), value),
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
        let mut groups: Vec<Vec<(usize, &Row)>> = Vec::new();
        for (place, row) in self.ticked().filter(|_| self.missing().is_none()) {
            match groups.iter_mut().find(|group| group.first().is_some_and(|(_, first)| first.shared() == row.shared()))
            {
                Some(group) => group.push((place, row)),
                None => groups.push(vec![(place, row)]),
            }
        }
        groups
            .into_iter()
            .map(|group| group.into_iter().unzip())
            .map(|(places, rows): (_, Vec<_>)| (places, self.line_of(&rows)))
            .collect()
    }

    fn line_of(&self, rows: &[&Row]) -> Line {
        let mut line = Line::new(self.spec.name);
        line.words.extend(self.rows_param().map(|_| rows.iter().map(|row| &row.pick.value).join(",")));
        for field in rows.first().into_iter().flat_map(|row| &row.fields) {
            let values = rows.iter().filter_map(|row| row.field(field.name())?.written()).collect_vec();
            let value = match values.first() {
                None => continue,
                Some(first) if values.iter().all_equal() => (*first).clone(),
                Some(_) => values.iter().join(","),
            };
            if field.param.place == Place::Key { line.set(field.name(), value) } else { line.words.push(value) }
        }
        line.keys.extend(self.kept.iter().cloned());
        if self.is_forced { line.key("force", "yes") } else { line }
    }
}
