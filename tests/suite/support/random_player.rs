//! A player who knows no rules: he writes lines from what the game offers and suggests, as a dialog does.

use std::collections::BTreeSet;

use galloper::harness::engine::{
    Answer, Answers, Author, Fields, Game, Kind, Line, Logged, Move, NotPlayed, Offer, Param, Question, Refusal, Shown,
    Spec, Viewer, Written,
};
use itertools::Itertools;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

pub struct RandomPlayer {
    pub rng: ChaCha8Rng,
    /// The verbs of the lines that have been accepted.
    pub exercised: BTreeSet<String>,
    new_ids: u32,
}

impl RandomPlayer {
    pub fn new(seed: u64) -> Self {
        Self { rng: ChaCha8Rng::seed_from_u64(seed), exercised: BTreeSet::new(), new_ids: 0 }
    }

    /// A line that is plausible, and often legal.
    pub fn line(&mut self, game: &dyn Game, viewer: &Viewer) -> Line {
        let (in_force, all) = game.steps();
        if in_force < all && (!self.exercised.contains("redo") || self.rng.random_bool(0.3)) {
            return Line::new("redo");
        }
        let due = game.view(viewer).due;
        let started = match due.choose(&mut self.rng) {
            Some(due) if self.rng.random_bool(0.5) => due.line.clone(),
            _ if self.rng.random_bool(0.2) => return Line::new("next"),
            _ => Line::new(self.verb(game, viewer)),
        };
        self.complete(game, viewer, started)
    }

    fn verb(&mut self, game: &dyn Game, viewer: &Viewer) -> &'static str {
        let verbs = game.verbs(viewer);
        let weight = |(spec, offer): &(&Spec, Offer)| {
            let novelty = if self.exercised.contains(spec.name) { 1 } else { 8 };
            let is_drastic = ["return", "turn", "remove", "finish", "setting", "set", "undo"].contains(&spec.name);
            match offer {
                _ if spec.name == "amend" => 0,
                _ if is_drastic => 2 * novelty,
                Offer::Hidden | Offer::Disabled(_) => 1,
                Offer::Available => 6 * novelty,
                Offer::Timely => 20 * novelty,
            }
        };
        verbs.choose_weighted(&mut self.rng, weight).unwrap().0.name
    }

    fn complete(&mut self, game: &dyn Game, viewer: &Viewer, mut line: Line) -> Line {
        let (spec, _) = game.verbs(viewer).into_iter().find(|(spec, _)| spec.name == line.verb).unwrap();
        for param in spec.params.iter().filter(|param| param.place != Written::Key).skip(line.words.len()) {
            match self.value(game, viewer, &line, param, 0.7) {
                Some(word) => line.words.push(word),
                None => break,
            }
        }
        let keys = game
            .params(viewer, &line)
            .into_iter()
            .filter(|param| param.place == Written::Key && param.shown != Shown::Never)
            .collect_vec();
        let likelihood = if spec.fields == Fields::None { 0.3 } else { (1.5 / keys.len() as f64).min(1.0) };
        for param in keys {
            if let Some(value) = self.value(game, viewer, &line, param, likelihood) {
                line.set(&param.name, value);
            }
        }
        // Some verbs are legal only after rare events.
        if self.rng.random_bool(if self.exercised.contains(&line.verb) { 0.05 } else { 0.5 }) {
            line.set("force", "yes");
        }
        line
    }

    fn value(
        &mut self,
        game: &dyn Game,
        viewer: &Viewer,
        line: &Line,
        param: &Param,
        likelihood: f64,
    ) -> Option<String> {
        let suggestion = game.suggest(viewer, line, &param.name);
        let is_correction = line.verb.starts_with("set") && param.place == Written::Key;
        if suggestion.irrelevant && !param.required {
            return None;
        }
        if suggestion.default.is_some() && !is_correction && self.rng.random_bool(0.6) {
            return suggestion.default;
        }
        if !param.required && !self.rng.random_bool(likelihood) {
            return None;
        }
        if !suggestion.picks.is_empty() {
            let count = if param.kind.is_list() && !param.per_row && self.rng.random_bool(0.4) { 2 } else { 1 };
            return Some(suggestion.picks.sample(&mut self.rng, count).map(|pick| &pick.value).join(","));
        }
        Some(match param.kind.item() {
            // The largest amount finds overflows.
            Kind::Whole | Kind::Inches if self.rng.random_bool(0.02) => "1000000".to_owned(),
            Kind::Whole => self.rng.random_range(0..4).to_string(),
            Kind::Inches => self.rng.random_range(0..30).to_string(),
            Kind::Name | Kind::Text => "<b>O'Donnell's \"рота\"</b>".to_owned(),
            _ => {
                self.new_ids += 1;
                format!("new{}", self.new_ids)
            }
        })
    }

    /// Plays lines as a dialog would, answering each question with a count, faces or the program's dice.
    pub fn play(&mut self, game: &mut dyn Game, by: &Author, lines: &[Line]) -> Result<Logged, Refusal> {
        let mut answers = Answers::default();
        loop {
            match game.play(&Move::new(by, lines.to_vec()).answered(answers.clone())) {
                Ok(played) => {
                    self.exercised.extend(lines.iter().map(|line| line.verb.clone()));
                    return Ok(played.unwrap());
                }
                Err(NotPlayed::Refused(refusal)) => return Err(refusal),
                Err(NotPlayed::Ask(asking)) => self.answer(asking.question, &mut answers),
            }
        }
    }

    fn answer(&mut self, question: Question, answers: &mut Answers) {
        match question {
            Question::Choice { key, picks, .. } => {
                answers.insert(
                    key,
                    Answer::Pick(picks.choose(&mut self.rng).expect("a choice with nothing to choose").value.clone()),
                );
            }
            Question::Dice { count, rows, .. } => {
                for row in rows {
                    let answer = match self.rng.random_range(0..3) {
                        0 if count.is_some() => Answer::Count(self.rng.random_range(0..=row.most.min(3))),
                        1 => Answer::Faces(
                            row.dice
                                .iter()
                                .map(|die| *die.faces().collect_vec().choose(&mut self.rng).unwrap())
                                .collect(),
                        ),
                        _ => Answer::Roll,
                    };
                    answers.insert(row.key, answer);
                }
            }
        }
    }
}
