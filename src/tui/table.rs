//! The open game, as the present viewer may know it.

use std::path::Path;

use crate::engine::{Answers, Attempt, Game, Logged, Stop, View, Viewer};
use crate::store::{Error, Session};

/// Every change goes through here, so that it is saved before it is shown, and its view is made once.
pub struct Table {
    session: Session,
    viewer: Viewer,
    /// The players asked for this view, so it may show secrets.
    is_chosen: bool,
    view: View,
    revision: u64,
    /// Why the latest steps are not on disk.
    fault: Option<String>,
    /// What the store wants the players told.
    news: Option<String>,
}

impl Table {
    pub(super) fn new(session: Session) -> Self {
        let mut table = Self {
            session,
            viewer: Viewer::Umpire,
            is_chosen: false,
            view: View::default(),
            revision: 0,
            fault: None,
            news: None,
        };
        table.look();
        table
    }

    pub fn game(&self) -> &dyn Game {
        self.session.game()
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

    pub(super) fn show_to(&mut self, viewer: Viewer) {
        self.is_chosen = viewer != Viewer::Table;
        self.viewer = viewer;
        self.look();
    }

    pub(super) fn play(&mut self, line: &str, answers: &Answers) -> Result<Option<Logged>, Stop> {
        let logged = self.session.play(Attempt { line, viewer: &self.viewer, answers: Some(answers) })?;
        self.save();
        self.look();
        Ok(logged)
    }

    /// Logs that a line was given up after its dice had been seen.
    pub(super) fn abandon(&mut self, line: &str) {
        self.news = self.session.abandon(&self.viewer, line).err().map(|refusal| refusal.to_string());
        self.save();
        self.look();
    }

    pub(super) fn save(&mut self) {
        match self.session.save() {
            Ok(news) => (self.fault, self.news) = (None, news.or(self.news.take())),
            Err(fault) => self.fault = Some(fault.to_string()),
        }
    }

    pub(super) fn save_as(&mut self, path: &Path) -> Result<(), Error> {
        self.session.save_as(path)?;
        self.fault = None;
        Ok(())
    }

    fn look(&mut self) {
        // The umpire gives the lines of a game only until its first secret.
        if !self.is_chosen && self.viewer == Viewer::Umpire && self.game().view(&self.viewer).has_secrets {
            self.viewer = Viewer::Table;
        }
        self.view = self.game().view(self.reader());
        self.revision += 1;
    }
}
