//! The open game, as the present viewer may know it.

use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::opposition::{Cue, Opposition};
use crate::engine::{
    Author, Game, Id, Line, Logged, Move, NotPlayed, Offer, Refusal, Reopened, Seen, Spec, Tone, View, Viewer,
};
use crate::host::Inbox;
use crate::host::dialog::Perspective;
use crate::opponent::{Decision, Sort};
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

    /// How many steps there were when Space turned aside to something that was due.
    next_waits_from: Option<usize>,
    /// What was typed on the command line, kept apart because it may name secrets.
    typed: FxHashMap<Viewer, Vec<String>>,
    /// One side is left against Galloper, so its view is shown, and there is nobody to hide it from.
    is_solo: bool,
    pub(super) opposition: Opposition,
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

            next_waits_from: None,
            typed: FxHashMap::default(),
            is_solo: false,
            opposition: Opposition::default(),
        };
        open_game.look();
        open_game.news = None;
        open_game.opposition.cue = Some(Cue::Answer);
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

    pub(super) fn is_solo(&self) -> bool {
        self.is_solo
    }

    /// What Galloper would do next, short of ending its go.
    pub(super) fn instruction(&self) -> Option<&Decision> {
        self.opposition.decision(&self.session).filter(|decision| decision.sort != Sort::End)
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

    pub(super) fn perspective(&self) -> Perspective<'_> {
        Perspective { game: self.game(), by: self.author(), view: &self.view }
    }

    /// Plays the moves that have come from phones, and returns whether the game has changed.
    pub(super) fn serve(&mut self, inbox: &mut Inbox) -> bool {
        let has_changed = inbox.serve(&mut self.session);
        if has_changed {
            let picked = self.picked.take();
            self.next_waits_from = None;
            self.save();
            self.look();
            self.picked = picked;
        }
        has_changed
    }

    pub(super) fn play(&mut self, mv: &Move) -> Result<Option<Logged>, NotPlayed> {
        self.stop_amending();
        let was_saved = self.session.is_saved();
        let outcome = self.session.play(mv);
        if outcome.is_ok() {
            self.opposition.cue.get_or_insert(Cue::Answer);
        }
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
        Ok(())
    }

    /// The only side that Galloper does not play. Once the game is over, any view may be shown.
    fn solo_side(&self) -> Option<Id> {
        let opponent = self.session.game().opponent().filter(|_| self.view.over.is_none())?;
        self.view.sides().map(|side| side.id.clone()).filter(|side| *side != opponent).exactly_one().ok()
    }

    fn look(&mut self) {
        self.view = self.game().view(self.reader());
        let solo_viewer = self.solo_side().map(Viewer::Player);
        let was_solo = std::mem::replace(&mut self.is_solo, solo_viewer.is_some());
        if solo_viewer.as_ref().map_or(was_solo, |viewer| *viewer != self.viewer) {
            (self.is_chosen, self.viewer) = (self.is_solo, solo_viewer.unwrap_or(Viewer::Table));
            self.view = self.game().view(self.reader());
        }
        if self.amending.is_none() {
            self.opposition.follow(&self.view);
        }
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
