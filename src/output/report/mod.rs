//! `galloper report`.
