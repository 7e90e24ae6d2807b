//! Views as text, JSON and pages. Nothing here names a system.

pub mod dispatch;
mod html;
pub mod json;
pub mod print;
pub mod reference;
pub mod report;
pub mod serve;
pub mod text;
