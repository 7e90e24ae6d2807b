//! The numbers and the markers that a rules file puts on pieces.

use serde::{Deserialize, Serialize};

use super::word;
use crate::battle::file_rules::{Formula, OwnerKind, Scores, Span, Steps, fixed};
use crate::battle::{Ends, MarkerSpec};
use crate::engine::{Id, limits};

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Track {
    #[serde_with(skip_apply)]
    pub id: Id,
    pub text: String,
    #[serde(rename = "for")]
    pub owner_kind: OwnerKind,
    pub start: Formula,
    #[serde(deserialize_with = "fixed")]
    pub min: i64,
    pub max: Option<Formula>,
    /// Its character in the roster, where it shows while above 0.
    pub sign: Option<String>,
    /// It returns to `start` as each turn begins.
    pub resets: bool,
    /// It is book-keeping between tables, and is neither logged nor listed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// `arrives=` goes by this track, not by the turn.
    pub arrivals: bool,
    pub thresholds: Vec<Threshold>,
}

impl Track {
    /// Its limits, as far as they are the same for every piece.
    pub fn limits(&self) -> Span {
        Span::new(self.min, self.max.as_ref().and_then(Formula::constant).unwrap_or(limits::AMOUNT.into()))
    }
}

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Threshold {
    #[serde_with(skip_apply)]
    pub at: Scores,
    /// `at` is how far the track stands above this other one.
    pub over: Option<Id>,
    /// `at` is a percentage of the unit's starting strength.
    pub percent: bool,
    /// A marker that stays for as long as the track is there.
    pub mark: Option<Id>,
    pub text: String,
    /// What happens as the track gets there.
    pub then: Steps,
}

#[serde_with::apply(_ => #[serde(default)])]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MarkerRule {
    #[serde_with(skip_apply)]
    pub id: Id,
    pub text: String,
    pub sign: Option<String>,
    pub ends: Lifted,
    pub adds_up: bool,
    /// A table on which a player may roll for the marked piece out of its go.
    pub reaction: Option<Id>,
    /// What Galloper, playing a side, lets the marked unit do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allows: Option<Allows>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Allows {
    Nothing,
    Shooting,
    Moving,
    /// A move, and then a shot.
    Both,
    /// A move of twice the length.
    Running,
    /// It must move towards its own edge.
    Retreat,
}

impl Allows {
    pub fn moves(self) -> bool {
        matches!(self, Self::Moving | Self::Both | Self::Running)
    }

    pub fn shoots(self) -> bool {
        matches!(self, Self::Shooting | Self::Both)
    }
}

impl MarkerRule {
    pub fn spec(&self) -> MarkerSpec {
        let ends = match &self.ends {
            Lifted::Never => Ends::Never,
            Lifted::EndOfTurn => Ends::EndOfTurn,
            Lifted::Turns(turns) => Ends::after_turns(*turns),
            Lifted::Phase(phase) => Ends::Phase(word(phase)),
            Lifted::StartOfNextGo => Ends::StartOfNextGo,
            Lifted::EndOfNextGo => Ends::END_OF_NEXT_GO,
            Lifted::EndOfThisGo => Ends::END_OF_THIS_GO,
        };
        let sign = self.sign.clone().unwrap_or_else(|| self.id.as_str().to_uppercase()).chars().next();
        let effect = self.text.trim_end_matches('.').to_owned().into();
        MarkerSpec { name: word(&self.id), effect, ends, sign, adds_up: self.adds_up, secret: false, is_umpires: false }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lifted {
    #[default]
    Never,
    EndOfTurn,
    /// So many turns, counting the one in which it is placed.
    Turns(#[serde(deserialize_with = "fixed")] u32),
    Phase(Id),
    StartOfNextGo,
    EndOfNextGo,
    EndOfThisGo,
}
