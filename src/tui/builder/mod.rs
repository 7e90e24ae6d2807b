//! The force builder.
