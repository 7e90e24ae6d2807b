//! The figures of `assets/opponent/weights.ron`, whose comments say what each means, and the ways of playing.

use serde::Deserialize;

use crate::engine::{TroopKind, words};

words! {
    /// How a side is played. All but `Best` are yardsticks for it.
    pub enum Style { Best = "best", Rush = "rush", Stand = "stand", Random = "random" }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weights {
    pub(super) worth: ByKind,
    pub(super) hindered: f32,
    pub(super) shaken: f32,
    pub(super) beaten: f32,
    pub(super) threatening: f32,
    pub(super) on_an_objective: f32,
    pub(super) joins_volley: f32,
    pub(super) least_shot: f32,
    pub(super) holds_fire: f32,
    pub(super) ambush: f32,
    pub(super) called_barrage: f32,
    pub(super) field_of_fire: f32,
    pub(super) caution: f32,
    pub(super) blind: f32,
    pub(super) spent: f32,
    pub(super) inertia: f32,
    pub(super) garrison: f32,
    pub(super) to_take: f32,
    pub(super) to_spare: f32,
    pub(super) to_keep: f32,
    pub(super) haste: f32,
    pub(super) patience: f32,
    pub(super) zeal: ByKind,
    pub(super) prize: f32,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ByKind {
    foot: f32,
    horse: f32,
    support: f32,
    gun: f32,
    vehicle: f32,
}

impl ByKind {
    pub fn of(self, kind: TroopKind) -> f32 {
        match kind {
            TroopKind::Foot => self.foot,
            TroopKind::Horse => self.horse,
            TroopKind::Support => self.support,
            TroopKind::Gun | TroopKind::Battery => self.gun,
            TroopKind::Vehicle | TroopKind::Aircraft => self.vehicle,
        }
    }
}

impl Weights {
    /// Where the file is, among the data files.
    pub const FILE: &str = "opponent/weights.ron";

    /// A rush fears nothing and waits for nothing. No yardstick keeps its fire for a better moment.
    pub(super) fn for_style(&self, style: Style) -> Self {
        let eager = Self { holds_fire: self.least_shot, ..self.clone() };
        match style {
            Style::Best => self.clone(),
            Style::Rush => Self {
                caution: 0.0,
                spent: 0.0,
                to_take: 0.5,
                to_spare: 0.5,
                to_keep: 0.5,
                patience: f32::INFINITY,
                ..eager
            },
            Style::Stand | Style::Random => eager,
        }
    }
}
