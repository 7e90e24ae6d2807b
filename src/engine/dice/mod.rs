//! Dice: what a rule asks for, and the ways in which it is answered.

mod chances;
mod die;
mod modifier;
mod question;
mod recall;
mod refusals;
mod roll;
mod stream;
mod sum;
mod thrower;
mod tree;

pub use die::{Dice, Die};
pub use modifier::{Modifier, Modifiers};
pub use question::{Answer, AnswerKey, Answers, AskedRow, Pick, Question};
pub(super) use recall::{Given, KeyedAnswer, Recall};
pub use roll::{DiceRow, Roll, Totals};
pub use stream::Stream;
pub(super) use stream::Streams;
pub use sum::DiceSum;
pub use thrower::Band;
pub(super) use thrower::{DiceSource, Respondent, Thrower};
pub(super) use tree::{DiceOutcome, Tree};
