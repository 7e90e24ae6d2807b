//! `galloper print`.
