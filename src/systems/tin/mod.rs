pub const SYSTEM: Option<crate::engine::System> = None;
