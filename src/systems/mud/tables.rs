//! The figures in `assets/mud/`, kept apart by where each comes from.

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

use super::{Mud, markers};
use crate::battle::file_rules::{Checker, Findings, Lookup, Names, STRENGTH, Span, Weapon};
use crate::battle::{CARD, END};
use crate::engine::{DataFault, Dice, Fault, Id, Rules, TableLoader, words};

pub const STAND_INS: &str = "mud/stand_ins.ron";

/// The most of any one card, of action dice or of Groups in a ready-made force.
const MOST: u32 = 20;

/// What a look-up table may read and change.
const TRACKS: [&str; 2] = [STRENGTH, "shock"];

words! {
    pub enum Bonus {
        HeroicLeader = "heroic-leader",
        DynamicCommander = "dynamic-commander",
        Friction = "friction",
        Storm = "storm",
        AirSupport = "air-support",
        Other = "other",
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tables {
    pub book: Book,
    pub accounts: Accounts,
    pub stand_ins: StandIns,
    pub forces: Vec<Force>,
    pub lookups: Vec<Lookup>,
    #[serde(default)]
    pub weapons: Vec<Weapon>,
    /// The tags that a Group may be given.
    #[serde(default)]
    pub tags: Vec<Id>,
    #[serde(skip)]
    findings: OnceCell<Findings>,
}

/// The file of the players' own weapons and tags.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Profiles {
    weapons: Vec<Weapon>,
    tags: Vec<Id>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Book {
    pub inches: u32,
    pub yards: u32,
    pub deviation_hits: i32,
    pub wind: Wind,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wind {
    pub dice: Dice,
    pub changes_on: Span,
    /// One for each face of a d6.
    pub changes: Vec<WindChange>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum WindChange {
    Clockwise,
    Anticlockwise,
    Anew,
    Breeze,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Accounts {
    pub snifters: u32,
    pub action_dice: u32,
    pub move_dice: Dice,
    pub inches_per_shock: u32,
    pub shock_per_rally: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StandIns {
    /// A Big Man's initiatives, by his level from 1.
    pub initiatives: Vec<u32>,
    pub blinds_cards: u32,
    pub command_cards: u32,
    pub command_card_gives: u32,
    /// How far shock must exceed the men for a Group to lose its bottle.
    pub bottle_margin: u32,
    pub bonus_cards: Vec<(Bonus, String)>,
}

/// A ready-made force for the force builder.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Force {
    pub troops: String,
    pub organisation: String,
    /// Each Group's type and men.
    pub groups: Vec<(Id, u32)>,
    /// Each Big Man's level.
    pub big_men: Vec<u32>,
}

impl Tables {
    pub fn read(loader: &mut TableLoader) -> Result<Self, Fault> {
        let Profiles { weapons, tags } = loader.read("mud/profiles.ron")?;
        Ok(Self {
            weapons,
            tags,
            findings: OnceCell::new(),
            book: loader.read("mud/book.ron")?,
            accounts: loader.read("mud/accounts.ron")?,
            stand_ins: loader.read(STAND_INS)?,
            forces: loader.read("mud/forces.ron")?,
            lookups: loader.read("mud/lookups.ron")?,
        })
    }

    /// Checks the tables, which also resolves the names in their formulas. That is done once.
    pub fn findings(&self) -> &Findings {
        self.findings.get_or_init(|| self.check())
    }

    fn check(&self) -> Findings {
        let Self { book, accounts, stand_ins, forces, lookups, weapons, tags, .. } = self;
        let names = Names {
            tracks: TRACKS.map(Id::new).into(),
            markers: [Id::new(&markers::LOST_BOTTLE.name)].into(),
            types: forces.iter().flat_map(|force| &force.groups).map(|(id, _)| id.clone()).collect(),
            phases: [CARD, END].map(Id::new).into(),
            tables: lookups.iter().map(|table| table.id.clone()).collect(),
            tags: tags.iter().cloned().collect(),
            weapon_stats: Weapon::stats(weapons).collect(),
            keys: Mud::verbs().iter().filter_map(|verb| verb.spec.key).collect(),
            ..Names::default()
        };
        let mut check = Checker::new(&names);
        let ranges = [
            ("book.inches", book.inches, 1, 1000),
            ("book.yards", book.yards, 1, 1000),
            ("accounts.snifters", accounts.snifters, 0, MOST),
            ("accounts.action_dice", accounts.action_dice, 1, MOST),
            ("stand_ins.blinds_cards", stand_ins.blinds_cards, 0, MOST),
            ("stand_ins.command_cards", stand_ins.command_cards, 0, MOST),
            ("stand_ins.bottle_margin", stand_ins.bottle_margin, 0, 1000),
        ];
        check.found.faults.extend(
            ranges.into_iter().filter_map(|(path, figure, least, most)| DataFault::outside(path, figure, least..=most)),
        );
        check.fault_if(book.wind.changes.len() != 6, "book.wind.changes", "give six changes, one for each face");
        check.fault_if(stand_ins.initiatives.is_empty(), "stand_ins.initiatives", "give a number for each level");
        for (place, force) in forces.iter().enumerate() {
            let is_level = |level: &u32| stand_ins.initiatives_at(*level).is_some();
            let is_group = |(id, men): &(Id, u32)| *men > 0 && Id::typed(id.as_str()).is_ok();
            let cause = "each Big Man needs a level that has initiatives, and each Group a one-word type and some men";
            let is_sound = force.big_men.iter().all(is_level) && force.groups.iter().all(is_group);
            check.fault_if(!is_sound, format_args!("forces.{place}"), cause);
        }
        check.ids("tags", "tags", tags);
        check.weapons("weapons", weapons);
        check.lookups("lookups", lookups);
        check.found
    }
}

impl StandIns {
    pub fn initiatives_at(&self, level: u32) -> Option<u32> {
        self.initiatives.get(level.checked_sub(1)? as usize).copied()
    }
}
