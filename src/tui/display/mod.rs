//! The read-only displays: watching a game, and replaying one.
