//! A game in play, behind a trait that names no system.

mod create;
mod history;
mod live;
mod odds;
mod own_verbs;
mod play;

pub use create::{FORMAT, Header, NewGame, System};
pub use odds::{Effort, Odds};
pub(super) use own_verbs::own_verbs;

use super::{
    Allowance, Answers, Entry, Id, Inspection, KindSpec, Line, Logged, NotPlayed, Offer, Param, Refusal, Scenario,
    Spec, Suggestion, Template, View, Viewer, words,
};

words! {
    /// Who rolls the dice that a script does not give.
    pub enum DiceMode { App = "app", Table = "table" }
}

/// A line, who gives it, and where its dice come from.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub line: &'a str,
    pub viewer: &'a Viewer,
    /// A dialog's answers so far. With them, whatever is missing is asked for;
    /// without them, the game's [`DiceMode`] decides.
    pub answers: Option<&'a Answers>,
}

/// An accepted line.
pub struct Played {
    /// Its line of the save file.
    pub record: String,
    /// What it did, as its viewer may know it.
    pub logged: Logged,
}

/// Every method that takes a viewer answers from that viewer's knowledge alone.
pub trait Game {
    /// The whole scenario, secrets included.
    fn scenario(&self) -> &Scenario;
    fn dice_mode(&self) -> DiceMode;
    fn kinds(&self) -> Vec<KindSpec>;

    /// Every verb, and how to offer it just now.
    fn verbs(&self, viewer: &Viewer) -> Vec<(&Spec, Offer)>;
    /// The parameters of a line that is being written: its verb's, then any fields or settings that it may give.
    fn params(&self, viewer: &Viewer, draft: &Line) -> Vec<&Param>;
    fn suggest(&self, viewer: &Viewer, draft: &Line, param: &str) -> Suggestion;
    fn templates(&self) -> Vec<Template>;
    /// How many blanks a side may take, if the rules say. It is worked out from that side's secrets.
    fn blank_allowance(&self, side: &Id) -> Option<Allowance>;

    /// The viewer called `name`: `umpire`, `table`, or a player.
    fn viewer(&self, name: &str) -> Result<Viewer, Refusal>;
    /// Whether any piece is hidden from the table. Much cheaper than a view.
    fn hides_pieces(&self) -> bool;
    fn view(&self, viewer: &Viewer) -> View;
    fn inspect(&self, viewer: &Viewer, piece: &Id) -> Inspection;
    /// The steps in force and the undos between them, latest first.
    fn log<'a>(&'a self, viewer: &'a Viewer) -> Box<dyn Iterator<Item = Logged> + 'a>;

    /// The steps of [`Game::log`] without its undos, each with the number that [`Game::seek`] takes to stop after it.
    fn numbered_steps<'a>(&'a self, viewer: &'a Viewer) -> Box<dyn Iterator<Item = (usize, Logged)> + 'a>;

    /// What a line would ask for first, or its log if it asks for nothing. It changes nothing.
    fn preview(&self, viewer: &Viewer, line: &str) -> Result<Vec<Entry>, NotPlayed>;
    fn odds(&self, viewer: &Viewer, line: &str, effort: Effort) -> Result<Odds, Refusal>;
    fn simulate(&self, viewer: &Viewer, line: &str, runs: u32) -> Result<Odds, Refusal>;

    /// Carries out a step, or changes nothing. A blank line gives `None`.
    fn play(&mut self, attempt: Attempt) -> Result<Option<Played>, NotPlayed>;
    /// Logs that a line was given up after its dice had been seen.
    fn abandon(&mut self, viewer: &Viewer, line: &str) -> Result<Played, Refusal>;
    /// Applies one line of a save file.
    fn replay(&mut self, record: &str) -> Result<(), String>;

    /// Only parses such a line: what the benchmark measures opening a save against.
    #[cfg(feature = "harness")]
    fn parse(&self, record: &str) -> Result<(), String>;

    /// The lines of a save, after the first, that would make this game again.
    fn records(&mut self) -> Result<Vec<String>, String>;

    /// How many steps are in force, and how many there would be with every redo.
    fn steps(&self) -> (usize, usize);
    /// Undoes or redoes, with no record, until this many steps are in force. For replays and reports.
    fn seek(&mut self, steps: usize);

    /// For a campaign, whether a game of this scenario is that battle as it now stands.
    fn is_battle(&self, battle: &Id, fought: &Scenario) -> bool;
    /// For a campaign, the line that brings back the result of a battle that was fought as a game of its own.
    fn battle_result(&self, battle: &Id, fought: &View) -> Result<String, Refusal>;
}
