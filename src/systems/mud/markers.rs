//! The markers that Groups and blinds carry.

use crate::battle::{Ends, MarkerSpec};

/// A player who could lift it by hand would need no initiative to rally.
pub static SHOCK: MarkerSpec =
    MarkerSpec::new("shock", Some('s'), Ends::Never, "slows its moves").adding_up().umpire_only();

pub static LOST_BOTTLE: MarkerSpec =
    MarkerSpec::new("lost-bottle", Some('B'), Ends::Never, "see your book for what it must do").umpire_only();
