//! The headings of the rules, which the log and refusals cite.

pub const ARMIES: &str = "Armies";
pub const ATTRITION: &str = "Attrition";
pub const EVENTS: &str = "Events";
pub const MOVEMENT: &str = "Movement";
pub const POINTS: &str = "Victory points";
pub const SIEGES: &str = "Sieges";
pub const TURN: &str = "The turn";
