//! The tables of the three wars, and their troops.

use serde::{Deserialize, Serialize};

use crate::engine::{Inches, Modifier};
use crate::systems::totw::words::{Arm, Period, Training, Trait, Traits};

/// The revolution, or its enemies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wing {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shift {
    Down,
    Same,
    Up,
}

tables! {
    struct Periods { germany: Germany, spain: Spain, russia: Russia }
    struct Germany { quality: Vec<QualityResult> }
    struct QualityResult {
        training: Shift,
        #[serde(default)]
        gains: Option<Trait>,
    }
    struct Spain { charges: u32, dynamite_dice: u32, adviser_move: Inches, adviser_test: Modifier }
    struct Russia {
        specialist_test: Modifier,
        commissar_move: Inches,
        commissar_figures: u32,
        in_hand: InHand,
        cheka_toll: u32,
        cheka_front: Inches,
        stiffen_to: u32,
        flank: Flank,
        propaganda: Propaganda,
        waver: Waver,
    }
    struct InHand { militia: u32, drilled: u32, regular: u32 }
    struct Flank { chances: Vec<u32>, regulars: Modifier, militia: Modifier, each_failure: Modifier }
    struct Propaganda { one_from: u32, all_from: u32, defender_picks_up_to: u32 }
    struct Waver {
        militia: Modifier,
        regulars: Modifier,
        hero: Modifier,
        one_figure_from: u32,
        two_figures_from: u32,
        unit_from: u32,
        command_from: u32,
    }

    struct Troops {
        templates: Vec<TroopType>,
        organisations: Vec<Organisation>,
        #[serde(default)]
        machines: Vec<Machines>,
    }
    struct Machines {
        group: String,
        name: String,
        summary: String,
        periods: Vec<Period>,
        #[serde(default)]
        in_sight: bool,
        units: Vec<String>,
    }
    struct TroopType {
        name: String,
        class: String,
        #[serde(default)]
        arm: Arm,
        figures: (u32, u32),
        training: Vec<Training>,
        #[serde(default)]
        traits: Traits,
        #[serde(default)]
        maybe: Traits,
    }
    struct Organisation {
        name: String,
        period: Period,
        #[serde(default)]
        wing: Option<Wing>,
        #[serde(default)]
        arm: Arm,
        #[serde(default)]
        commands: u32,
        #[serde(default)]
        companies: u32,
        #[serde(default)]
        mgs: u32,
        #[serde(default)]
        guns: u32,
        #[serde(default)]
        sappers: u32,
        #[serde(default)]
        cards: u32,
    }
}
