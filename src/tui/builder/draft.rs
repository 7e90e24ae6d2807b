//! The scenario being built, its history, and its file.

use std::path::PathBuf;

use itertools::Itertools;

use super::lines::Lines;
use crate::engine::{Author, Game, Id, KindSpec, Line, Move, Param, PieceView, Scenario, View, Viewer, text};
use crate::store::roster::{Handles, name_side, spell_out_sides};
use crate::store::{self, Error, Home, Options, ScenarioFile};

/// The kind of piece that is a dummy blind.
pub const BLANK: &str = "blank";

pub struct ScenarioDraft {
    pub home: Home,
    pub scenario: Scenario,
    pub game: Box<dyn Game>,
    /// The umpire's.
    pub view: View,
    pub kinds: Vec<KindSpec>,
    /// A piece that has just been added, for the cursor to go to.
    pub newest: Option<Id>,
    pub is_unsaved: bool,
    /// Each earlier scenario, with the change that followed it.
    undone_to: Vec<(Scenario, String)>,
    redone_to: Vec<(Scenario, String)>,
    path: Option<PathBuf>,
}

/// A game of the scenario, or its first fault. The seed is fixed so that nothing shifts between changes.
fn game_of(home: &Home, scenario: &Scenario) -> Result<Box<dyn Game>, String> {
    let file = ScenarioFile::of("scenario", scenario.clone()).map_err(|fault| fault.cause)?;
    file.game(home, &Options { seed: Some(0), ..Options::default() }).map_err(|error| match error {
        Error::Faults(faults) => faults.into_iter().next().map(|fault| fault.cause).unwrap_or_default(),
        other => other.to_string(),
    })
}

impl ScenarioDraft {
    pub fn new(home: &Home, mut scenario: Scenario) -> Result<Self, String> {
        scenario.forces = text::dedent(&scenario.forces);
        let game = game_of(home, &scenario)?;
        let view = game.view(&Viewer::Umpire);
        spell_out_sides(&mut scenario, &view);
        Ok(Self {
            home: home.clone(),
            kinds: game.kinds(),
            scenario,
            game,
            view,
            newest: None,
            is_unsaved: false,
            undone_to: Vec::new(),
            redone_to: Vec::new(),
            path: None,
        })
    }

    /// Makes a change that can be undone, or else none. `what` reads as in "Undid adding K."
    pub fn change(&mut self, what: impl ToString, edit: impl FnOnce(&mut Scenario)) -> Result<(), String> {
        let mut scenario = self.scenario.clone();
        edit(&mut scenario);
        if scenario != self.scenario {
            let before = self.take_up(scenario)?;
            self.undone_to.push((before, what.to_string()));
            self.redone_to.clear();
        }
        Ok(())
    }

    pub fn change_lines(&mut self, what: impl ToString, edit: impl FnOnce(&mut Lines)) -> Result<(), String> {
        self.change(what, |scenario| {
            let mut lines = Lines::of(&scenario.forces);
            edit(&mut lines);
            scenario.forces = lines.to_string();
        })
    }

    /// Returns the scenario that it replaces.
    fn take_up(&mut self, scenario: Scenario) -> Result<Scenario, String> {
        self.game = game_of(&self.home, &scenario)?;
        self.view = self.game.view(&Viewer::Umpire);
        self.is_unsaved = true;
        Ok(std::mem::replace(&mut self.scenario, scenario))
    }

    pub fn undo(&mut self) -> Result<String, String> {
        let (scenario, what) = self.undone_to.pop().ok_or("There is nothing to undo.")?;
        let after = self.take_up(scenario)?;
        self.redone_to.push((after, what.clone()));
        Ok(format!("Undid {what}."))
    }

    pub fn redo(&mut self) -> Result<String, String> {
        let (scenario, what) = self.redone_to.pop().ok_or("There is nothing to redo.")?;
        let before = self.take_up(scenario)?;
        self.undone_to.push((before, what.clone()));
        Ok(format!("Redid {what}."))
    }

    /// Gives a field to pieces in the lines that add them or, if it cannot go there, in lines of their own.
    pub fn set(&mut self, ids: &[Id], field: &str, value: &str) -> Result<(), String> {
        if let (Some(place), "name") = (self.scenario.sides.iter().position(|side| ids.contains(&side.id)), field) {
            return self.name_side(place, value);
        }
        let what = format!("setting the {field} of {}", ids.iter().join(", "));
        let in_place = self.change_lines(&what, |lines| ids.iter().for_each(|id| lines.give(id, field, value)));
        in_place.or_else(|_| {
            self.change_lines(&what, |lines| {
                lines.extend(ids.iter().map(|id| Line::new("set").word(id).key(field, value)))
            })
        })
    }

    pub fn name_side(&mut self, place: usize, name: &str) -> Result<(), String> {
        let view = self.view.clone();
        if name.trim().is_empty() {
            return Err("A side needs a name.".to_owned());
        }
        // A name that no line could give is refused here too.
        let id = view.sides().nth(place).map(|side| side.id.clone()).unwrap_or_default();
        let line = Line::new("set").word(id).key("name", name);
        self.game.preview(&Move::new(&Author::UMPIRE, [line])).map_err(|stop| stop.into_refusal().reason)?;
        self.change(format_args!("naming {name}"), |scenario| name_side(scenario, &view, place, name))
    }

    /// Strikes out the lines of these pieces or, if other lines need them, removes them at the end.
    pub fn remove(&mut self, ids: &[Id]) -> Result<(), String> {
        let what = format!("removing {}", ids.iter().join(", "));
        let written = Lines::of(&self.scenario.forces);
        let leaving = ids.iter().flat_map(|id| self.with_members(id)).map(|piece| piece.id.clone()).collect_vec();
        if ids.iter().all(|id| written.adds(id)) && self.change_lines(&what, |lines| lines.strike(&leaving)).is_ok() {
            return Ok(());
        }
        self.change_lines(&what, |lines| lines.extend(ids.iter().map(|id| Line::new("remove").word(id))))
    }

    pub fn handles(&self) -> Handles {
        Handles::beside(&self.view, &[])
    }

    pub fn fields(&self, kind: &str) -> impl Iterator<Item = &Param> + use<'_> {
        self.kinds.iter().find(|spec| spec.name == kind).into_iter().flat_map(|spec| &spec.fields)
    }

    pub fn field(&self, kind: &str, name: &str) -> Option<&Param> {
        self.fields(kind).find(|field| field.name == name)
    }

    pub fn any_kind_has(&self, field: &str) -> bool {
        self.kinds.iter().any(|kind| self.field(kind.name, field).is_some())
    }

    pub fn pieces_of<'d>(&'d self, side: &'d Id) -> impl Iterator<Item = &'d PieceView> {
        self.view.pieces.iter().filter(move |piece| piece.side.as_ref() == Some(side) && piece.id != *side)
    }

    pub fn with_members<'d>(&'d self, id: &'d Id) -> impl Iterator<Item = &'d PieceView> {
        self.view.pieces.iter().filter(move |piece| piece.id == *id || piece.parent.as_ref() == Some(id))
    }

    /// The piece if it has this field, or else what it belongs to.
    fn bearer<'d>(&'d self, piece: &'d PieceView, field: &str) -> Option<&'d PieceView> {
        let parent = piece.parent.as_ref().and_then(|parent| self.view.piece(parent));
        [piece].into_iter().chain(parent).find(|piece| self.field(piece.kind, field).is_some())
    }

    /// Whom a key for this field applies to: the piece, what it belongs to or, for a side, all that have the field.
    pub fn bearers<'d>(&'d self, piece: &'d PieceView, field: &str) -> Vec<&'d PieceView> {
        if piece.kind != "side" {
            return self.bearer(piece, field).into_iter().collect();
        }
        let tops = self.pieces_of(&piece.id).filter(|it| it.parent.is_none() && it.kind != BLANK);
        tops.filter(|it| self.field(it.kind, field).is_some()).collect()
    }

    pub fn has_forces(&self) -> bool {
        !self.scenario.forces.is_empty()
    }

    pub fn title(&self) -> String {
        match self.scenario.title.as_str() {
            "" => self.view.sides().map(|side| &side.name).join(" v "),
            title => title.to_owned(),
        }
    }

    /// The first time, it takes a name that no file has; after that it keeps to its own file.
    pub fn save(&mut self) -> Result<ScenarioFile, Error> {
        let title = self.title();
        let path = self.path.clone().unwrap_or_else(|| self.free_path(&title));
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let file = ScenarioFile::of(&name, Scenario { title, ..self.scenario.clone() })?;
        if self.path.is_some() { store::write_file(&path, file.text().as_bytes()) } else { file.write(&path) }?;
        (self.path, self.is_unsaved) = (Some(path), false);
        Ok(file)
    }

    /// A player's scenario would hide a shipped one of the same id.
    fn free_path(&self, title: &str) -> PathBuf {
        let stem = text::words(title).join("-");
        let is_taken = self.home.listings().iter().any(|it| !it.is_own && it.id.eq_ignore_ascii_case(&stem));
        self.home.new_scenario(&if is_taken || stem.is_empty() { format!("my-{stem}") } else { stem })
    }
}
