//! A game in memory, played by lines.

use std::path::Path;

use galloper::harness::engine::{Author, Game, Logged, Move, NotPlayed, Refusal, View, Viewer};
use galloper::harness::output::json;
use galloper::harness::store::{Home, Listing, ListingKind, Options, ScenarioFile};

pub fn shipped_scenarios() -> impl Iterator<Item = Listing> {
    Home::at(Path::new("no such folder")).listings().into_iter().filter(|listing| listing.kind == ListingKind::Scenario)
}

pub struct TestGame {
    pub game: Box<dyn Game>,
}

impl TestGame {
    /// A game of a scenario or a system, with seed 1 and the program's dice.
    pub fn new(scenario: &str) -> Self {
        Self::with(scenario, &Options { seed: Some(1), ..Options::default() })
    }

    pub fn with(scenario: &str, options: &Options) -> Self {
        let home = Home::at(Path::new("no such folder"));
        let game = ScenarioFile::find(&home, scenario).unwrap().game(&home, options);
        Self { game: game.unwrap_or_else(|error| panic!("{error}")) }
    }

    pub fn attempt(&mut self, viewer: &Viewer, line: &str) -> Result<Logged, Refusal> {
        self.attempt_by(&Author::knowing(viewer), line)
    }

    pub fn attempt_by(&mut self, by: &Author, line: &str) -> Result<Logged, Refusal> {
        Ok(self.game.play(&Move::read(by, line)?).map_err(NotPlayed::into_refusal)?.unwrap_or_default())
    }

    /// Plays lines as the umpire; each must be accepted.
    pub fn play(&mut self, lines: &str) -> &mut Self {
        for line in lines.lines() {
            self.attempt(&Viewer::Umpire, line).unwrap_or_else(|refusal| panic!("`{line}` was refused: {refusal}"));
        }
        self
    }

    pub fn view(&self) -> View {
        self.game.view(&Viewer::Umpire)
    }

    pub fn json(&self, viewer: &Viewer) -> serde_json::Value {
        json::view(&self.game.view(viewer))
    }
}
