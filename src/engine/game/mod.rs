//! A game in play, behind a trait that names no system.

mod amend;
mod amendment_log;
mod apply;
mod create;
mod dialogs;
mod draws;
mod history;
mod knowledge;
mod live;
mod odds;
mod own_verbs;
mod past;
mod reload;
mod seating;
mod step;
mod trial;
mod undo;

pub use create::{FORMAT, Header, NewGame, System};
pub use odds::{Effort, Odds};
pub(super) use own_verbs::own_verbs;
pub use own_verbs::{AMEND, AUTO};
pub use trial::{SharedTrials, Trial, Trials};

use super::{
    ActionView, Allowance, Author, Dispatch, Entry, Id, Inspection, KindSpec, Line, Logged, Move, NotPlayed, Offer,
    Param, Phrase, PlayerDice, Refusal, Scenario, Seen, Situation, Spec, Suggestion, Template, View, Viewer, Wording,
    words,
};

words! {
    /// Who rolls the dice that a script does not give.
    pub enum DiceMode { App = "app", Table = "table" }
}

/// A step that is being put right.
pub struct Reopened {
    /// The game as it stood before the step. Its previews show the step's own dice.
    pub game: Box<dyn Game>,
    /// The step's lines, without their dice and choices.
    pub lines: Vec<Line>,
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

    /// Turns what army lists say of units into their fields, and gives what the tables must gain for them.
    fn take_profiles(&self, profiles: &mut [&mut super::Profile]) -> super::TableChanges;
    /// How many blanks a side may take, if the rules say. It is worked out from that side's secrets.
    fn blank_allowance(&self, side: &Id) -> Option<Allowance>;

    /// The viewer called `name`: `umpire`, `table`, or a player.
    fn viewer(&self, name: &str) -> Result<Viewer, Refusal>;
    /// The author who has a player's knowledge and his authority.
    fn player(&self, name: &str) -> Result<Author, Refusal>;
    /// Whether an author may act with the piece that he knows by this id.
    fn owns(&self, by: &Author, piece: &Id) -> bool;
    /// Who rolls for a player who gives his own lines.
    fn player_dice(&self) -> PlayerDice;
    /// For a campaign, the side that a player takes in its battles.
    fn side_in_battles(&self, player: &Id) -> Id;
    /// Whether any piece is hidden from the table. Much cheaper than a view.
    fn hides_pieces(&self) -> bool;
    fn view(&self, viewer: &Viewer) -> View;
    fn inspect(&self, viewer: &Viewer, piece: &Id) -> Inspection;
    /// The steps in force and the undos between them, latest first.
    fn log<'a>(&'a self, viewer: &'a Viewer) -> Box<dyn Iterator<Item = Logged> + 'a> {
        Box::new(self.numbered_log(viewer).map(|(_, logged)| logged))
    }
    /// The same, with each step's number.
    fn numbered_log<'a>(&'a self, viewer: &'a Viewer) -> Box<dyn Iterator<Item = (Option<usize>, Logged)> + 'a>;

    /// The steps of [`Game::log`] without its undos, each with the number that [`Game::seek`] takes to stop after it.
    fn numbered_steps<'a>(&'a self, viewer: &'a Viewer) -> Box<dyn Iterator<Item = (usize, Logged)> + 'a>;

    /// Those of the numbered steps that name or changed a piece.
    fn history_of<'a>(&'a self, viewer: &'a Viewer, piece: &'a Id) -> Box<dyn Iterator<Item = (usize, Logged)> + 'a>;
    /// The number of a player's latest step in force, or 0.
    fn latest_step_by(&self, player: &Id) -> usize;
    /// The system's own wording, and the phrases that it shares with others.
    fn wording(&self) -> (Wording, &'static [Phrase]);
    /// What each line of a step does. Its pieces are those of the game as it now stands, so seek to just before or after it.
    fn actions(&self, viewer: &Viewer, step: &Logged) -> Vec<ActionView>;

    /// What a move would ask for first, or its log if it asks for nothing. It changes nothing.
    fn preview(&self, mv: &Move) -> Result<Vec<Entry>, NotPlayed>;
    fn odds(&self, mv: &Move, effort: Effort) -> Result<Odds, Refusal>;
    fn simulate(&self, mv: &Move, runs: u32) -> Result<Odds, Refusal>;
    /// What a move would change and report with one set of dice: with somebody listening, and with nobody.
    #[cfg(feature = "harness")]
    fn changes_heard_and_unheard(&self, mv: &Move, seed: u64) -> [Result<String, Refusal>; 2];

    /// Carries out a step and returns it as its author may know it, or changes no piece. No lines give `None`.
    ///
    /// A move that is refused after it has shown something is logged as given up.
    fn play(&mut self, mv: &Move) -> Result<Option<Logged>, NotPlayed>;
    /// Logs that a move was given up after these had been seen.
    fn give_up(&mut self, mv: &Move, seen: &[Seen]) -> Result<(), Refusal>;
    /// The lines that the save has gained since this was last called.
    fn take_new_records(&mut self) -> Vec<String>;
    /// The step that is so far back, for a dialog that will amend it.
    fn reopen(&self, viewer: &Viewer, back: usize) -> Result<Reopened, Refusal>;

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

    /// For a campaign, what happened between two numbers of steps. It seeks to the second.
    fn chronicle(&mut self, viewer: &Viewer, from: usize, to: usize) -> Option<Vec<String>>;

    /// The number of the turn, which everyone knows.
    fn turn(&self) -> u32;
    fn keeps_positions(&self) -> bool;
    /// Whether Galloper can play a side of this game,
    fn has_an_opponent(&self) -> bool;
    /// and the side that it has been given.
    fn opponent(&self) -> Option<Id>;
    /// Gives `think` the battle as a side knows it, unless there is none to be played.
    fn consider(&self, side: &Id, think: &mut dyn FnMut(&dyn Situation));
    /// Whether a move can be played, as far as its author knows.
    fn allows(&self, mv: &Move) -> bool;
    /// A game from this position with another seed, and no history. It keeps no log, and is never saved.
    fn rematch(&self, seed: u64, trials: &SharedTrials) -> Box<dyn Game>;

    /// The system's own part of a message to a side.
    fn dispatch(&self, side: &Id) -> Option<Dispatch>;

    /// For a campaign, whether a game of this scenario is that battle as it now stands.
    fn is_battle(&self, battle: &Id, fought: &Scenario) -> bool;
    /// For a campaign, the line that brings back the result of a battle that was fought as a game of its own.
    fn battle_result(&self, battle: &Id, fought: &View) -> Result<Line, Refusal>;
}
