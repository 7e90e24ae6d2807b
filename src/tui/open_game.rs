//! The open game, as the present viewer may know it.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::engine::{
    Author, Game, Id, Line, Logged, Move, NotPlayed, Offer, Refusal, Reopened, Seen, Spec, Tone, View, Viewer,
};
use crate::output::serve::Server;
use crate::store::{Error, Session};

/// Every change goes through here, so that it is saved before it is shown, and its view is made once.
pub struct OpenGame {
    session: Session,
    /// While a step is being amended: how far back it is, and the game as it stood before it.
    amending: Option<(usize, Box<dyn Game>)>,
    viewer: Viewer,
    /// The players asked for this view, so it may show secrets.
    is_chosen: bool,
    view: View,
    verbs: Vec<(Spec, Offer)>,
    revision: u64,
    /// Why the latest steps are not on disk.
    fault: Option<String>,
    /// What the players have yet to be told.
    news: Option<String>,
    /// The piece whose card is shown.
    pub(super) picked: Option<Id>,
    /// The page for phones, while it is being served.
    pub(super) server: Option<Server>,
    /// How many steps there were when Space turned aside to something that was due.
    next_waits_from: Option<usize>,
    /// What was typed on the command line, kept apart because it may name secrets.
    typed: FxHashMap<Viewer, Vec<String>>,
}

impl OpenGame {
    pub(super) fn new(session: Session) -> Self {
        let mut open_game = Self {
            session,
            amending: None,
            viewer: Viewer::Umpire,
            is_chosen: false,
            view: View::default(),
            verbs: Vec::new(),
            revision: 0,
            fault: None,
            news: None,
            picked: None,
            server: None,
            next_waits_from: None,
            typed: FxHashMap::default(),
        };
        open_game.look();
        open_game.news = None;
        open_game
    }

    pub fn game(&self) -> &dyn Game {
        self.amending.as_ref().map_or(self.session.game(), |(_, earlier)| earlier.as_ref())
    }

    pub(super) fn amending(&self) -> Option<usize> {
        self.amending.as_ref().map(|(back, _)| *back)
    }

    /// Shows the game as it stood before a step, and returns that step's lines.
    pub(super) fn start_amending(&mut self, back: usize) -> Result<Vec<Line>, Refusal> {
        let Reopened { game, lines } = self.session.game().reopen(&self.viewer, back)?;
        self.amending = Some((back, game));
        self.look();
        Ok(lines)
    }

    pub(super) fn stop_amending(&mut self) {
        if self.amending.take().is_some() {
            self.look();
        }
    }

    /// Who gives the lines.
    pub fn viewer(&self) -> &Viewer {
        &self.viewer
    }

    /// Whose view and log are shown: everyone's, unless the players have asked for another.
    pub fn reader(&self) -> &Viewer {
        if self.is_chosen { &self.viewer } else { &Viewer::Table }
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn verbs(&self) -> &[(Spec, Offer)] {
        &self.verbs
    }

    pub fn path(&self) -> &Path {
        self.session.path()
    }

    pub(super) fn session(&self) -> &Session {
        &self.session
    }

    /// Changes whenever the view does.
    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    pub(super) fn take_news(&mut self) -> Option<String> {
        self.news.take()
    }

    /// Whether the screen shows more than everyone may know.
    pub(super) fn is_private(&self) -> bool {
        self.is_chosen
    }

    pub(super) fn typed_lines(&mut self) -> &mut Vec<String> {
        self.typed.entry(self.viewer.clone()).or_default()
    }

    pub(super) fn show_to(&mut self, viewer: Viewer) {
        self.is_chosen = viewer != Viewer::Table;
        self.viewer = if self.is_chosen { viewer } else { Viewer::Umpire };
        self.look();
        self.news = None;
    }

    /// Remembers that the players meant to go on, while something that is due is done first.
    pub(super) fn put_off_next(&mut self) {
        self.next_waits_from = Some(self.game().steps().0);
    }

    /// The line that was put off, if what was due has been done and has left nothing to do or to read.
    pub(super) fn take_next(&mut self) -> Option<Line> {
        let is_done = self.next_waits_from.take()? + 1 == self.game().steps().0;
        let log = self.view.last.iter().flat_map(|last| &last.log);
        let is_quiet = log.clone().all(|entry| !matches!(entry.tone, Tone::Do | Tone::Warning));
        (is_done && is_quiet && self.view.is_idle).then(|| self.view.next.clone())
    }

    /// A move by whoever is at the keyboard.
    pub(super) fn author(&self) -> Author {
        Author { is_watched: !self.is_chosen, ..Author::knowing(&self.viewer) }
    }

    pub(super) fn play(&mut self, mv: &Move) -> Result<Option<Logged>, NotPlayed> {
        self.stop_amending();
        let was_saved = self.session.is_saved();
        let outcome = self.session.play(mv);
        if outcome.is_ok() || was_saved != self.session.is_saved() {
            self.save();
            self.look();
        }
        outcome
    }

    /// Logs that a move was given up after these had been seen.
    pub(super) fn give_up(&mut self, mv: &Move, seen: &[Seen]) {
        self.news = self.session.give_up(mv, seen).err().map(|refusal| refusal.reason);
        self.save();
        self.look();
    }

    pub(super) fn save(&mut self) {
        match self.session.save() {
            Ok(news) => (self.fault, self.news) = (None, news.or(self.news.take())),
            Err(fault) => {
                if self.fault.replace(fault.to_string()).is_none() {
                    self.news = Some(format!("That step could not be saved. {fault}. Each further step tries again."));
                }
            }
        }
    }

    pub(super) fn save_as(&mut self, path: &Path) -> Result<(), Error> {
        self.session.save_as(path)?;
        self.fault = None;
        if self.server.take().is_some() {
            self.news = Some("Phones were following the old file. Press S to start their page again.".to_owned());
        }
        Ok(())
    }

    fn look(&mut self) {
        self.view = self.game().view(self.reader());
        // The umpire gives the lines of a game only until its first secret.
        if !self.is_chosen && self.viewer == Viewer::Umpire && (self.view.has_secrets || self.game().hides_pieces()) {
            self.viewer = Viewer::Table;
            self.news = Some("The game now has secrets, so the screen is public. Press v for a private view.".into());
        }
        self.verbs = self.game().verbs(&self.viewer).into_iter().map(|(spec, offer)| (spec.clone(), offer)).collect();
        self.picked = None;
        self.revision += 1;
    }
}
