//! `galloper serve`.
