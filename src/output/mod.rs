//! Views as text, JSON and pages. Nothing here names a system.

pub mod balance;
pub mod dispatch;
pub mod html;
pub mod json;
pub mod print;
pub mod reference;
pub mod report;
pub mod standing;
pub mod text;
