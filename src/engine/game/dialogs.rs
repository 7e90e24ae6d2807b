//! What a dialog learns from the game: the choices for each parameter, and what a move would ask for.

use std::rc::Rc;

use super::live::LiveGame;
use super::step::DiceSettings;
use crate::engine::command::{Binder, RecentLines};
use crate::engine::dice::Recall;
use crate::engine::{
    DialogCx, Entry, Fields, GamePiece, Kind, Line, Move, NotPlayed, Param, ParamName, Pick, Referee, Spec, Suggestion,
    Viewer, World,
};

/// How many steps back a dialog remembers: several turns of the largest game.
const REMEMBERED_STEPS: usize = 1_000;

impl<R: Referee> LiveGame<R> {
    pub(super) fn suggestion(&self, viewer: &Viewer, draft: &Line, param: &Param) -> Suggestion {
        let known = self.known_to(viewer);
        let world = &World::new(&self.setup, &known);
        let binder = Binder::new(world, viewer);
        let Ok(verb) = binder.verb(&draft.verb) else { return Suggestion::default() };
        let read = |spec: &Spec, line: &Line| Binder::new(world, viewer).draft(spec, line);
        let dialog = DialogCx { world, recent: &|| self.recent_lines(viewer), read: &read };
        let mut suggestion = (verb.suggest)(&dialog, &read(&verb.spec, draft), ParamName::new(&param.name));
        if suggestion.picks.is_empty() {
            suggestion.picks = every_pick(&param.kind, world, &binder);
        }
        if verb.spec.fields == Fields::Settings {
            suggestion.default = Some(world.setting(&param.name).to_string());
        }
        suggestion
    }

    fn recent_lines(&self, viewer: &Viewer) -> Rc<RecentLines> {
        let read = || {
            let steps = self.history.done().rev().take(REMEMBERED_STEPS);
            let lines = steps.filter(|step| self.audience(step).includes(viewer)).flat_map(|step| {
                Line::split(step.line_for(viewer)).into_iter().flatten().rev().map(|line| (line, step.turn))
            });
            Rc::new(RecentLines::new(lines))
        };
        self.cache.recent_lines.borrow_mut().entry(viewer.clone()).or_insert_with(read).clone()
    }

    pub(super) fn try_out(&self, mv: &Move) -> Result<Vec<Entry>, NotPlayed> {
        let (known, mv) = (self.known_to(&mv.by.viewer), mv.clone().answered(Default::default()));
        let recall = self.reopened.as_ref().map(|answers| Recall::new(answers, true, Default::default()));
        let mut dice = DiceSettings { recall, is_preview: true, ..DiceSettings::new(self.dice, &|_, _| 0) };
        let played = self.unseeded(&known, &mv.by).play(&mv, &mut dice).map_err(|halt| halt.why)?;
        Ok(played.record.known_to(&mv.by.viewer).unwrap_or_default().log)
    }
}

/// Everything that a parameter of this kind allows, where that can be listed.
fn every_pick<R: Referee>(kind: &Kind, world: &World<R>, binder: &Binder<R>) -> Vec<Pick> {
    match kind.item() {
        Kind::Flag => vec![Pick::new("yes"), Pick::new("no")],
        Kind::Choice(words) => words.iter().map(Pick::new).collect(),
        Kind::InchesOr(bands) => bands.iter().map(Pick::new).collect(),
        Kind::Piece(kinds) => world
            .pieces()
            .filter_map(|piece| Some(Pick::new(binder.usable(piece, kinds)?).label(piece.label())))
            .collect(),
        _ => Vec::new(),
    }
}
