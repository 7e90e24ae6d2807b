//! Who is looking, and who may know.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Id;

/// Someone who looks at the game or gives it a line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Viewer {
    #[default]
    Umpire,
    /// Everyone at once, so no side's secrets.
    Table,
    /// A side, or a campaign's player.
    Player(Id),
}

impl fmt::Display for Viewer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Umpire => f.write_str("umpire"),
            Self::Table => f.write_str("table"),
            Self::Player(id) => id.fmt(f),
        }
    }
}

/// Who may know something. The umpire always may.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Audience {
    #[default]
    All,
    Only(Vec<Id>),
}

impl Audience {
    pub const UMPIRE: Self = Self::Only(Vec::new());

    pub fn player(id: &Id) -> Self {
        Self::Only(vec![id.clone()])
    }

    /// Those who know all that this viewer does.
    pub fn of(viewer: &Viewer) -> Self {
        match viewer {
            Viewer::Table => Self::All,
            Viewer::Player(id) => Self::player(id),
            Viewer::Umpire => Self::UMPIRE,
        }
    }

    pub fn includes(&self, viewer: &Viewer) -> bool {
        match (self, viewer) {
            (Self::All, _) | (_, Viewer::Umpire) => true,
            (Self::Only(players), Viewer::Player(id)) => players.contains(id),
            (Self::Only(_), Viewer::Table) => false,
        }
    }

    /// Those who are in both audiences.
    pub fn and(self, other: &Self) -> Self {
        match (self, other) {
            (Self::All, other) => other.clone(),
            (this, Self::All) => this,
            (Self::Only(these), Self::Only(those)) => {
                Self::Only(these.into_iter().filter(|id| those.contains(id)).collect())
            }
        }
    }
}
