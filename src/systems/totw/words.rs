//! The vocabulary of the rules.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::engine::{Inches, Kind, Typed, Value, words};

words! { pub enum Period { Russia = "russia", Spain = "spain", Germany = "germany" } }

words! {
    /// A unit's `type`.
    pub enum Arm {
        Infantry = "infantry",
        Cavalry = "cavalry",
        Mg = "mg",
        Tchanka = "tchanka",
        Gun = "gun",
        Mortar = "mortar",
        Flamethrower = "flamethrower",
        Tank = "tank",
        Car = "car",
        Makeshift = "makeshift",
        Truck = "truck",
        ArmouredTruck = "armoured-truck",
        Aircraft = "aircraft",
        Engine = "engine",
        Carriage = "carriage",
        Cheka = "cheka",
    }
}

impl Arm {
    /// A company or a squadron.
    pub fn has_rifles(self) -> bool {
        matches!(self, Self::Infantry | Self::Cavalry)
    }

    pub fn is_mg(self) -> bool {
        matches!(self, Self::Mg | Self::Tchanka)
    }

    /// A tank or an armoured car.
    pub fn is_armour(self) -> bool {
        matches!(self, Self::Tank | Self::Car | Self::Makeshift)
    }

    pub fn is_truck(self) -> bool {
        matches!(self, Self::Truck | Self::ArmouredTruck)
    }

    pub fn is_on_rails(self) -> bool {
        matches!(self, Self::Engine | Self::Carriage)
    }

    pub fn is_vehicle(self) -> bool {
        self.is_armour() || self.is_truck() || self.is_on_rails()
    }

    /// Its strength is figures, not points.
    pub fn is_troops(self) -> bool {
        !self.is_vehicle() && self != Self::Aircraft
    }
}

words! { pub enum Training { Drilled = "drilled", Militia = "militia", Regular = "regular" } }

impl Training {
    pub fn level(self) -> u32 {
        match self {
            Self::Militia => 0,
            Self::Drilled => 1,
            Self::Regular => 2,
        }
    }

    pub fn raised(self) -> Self {
        if self == Self::Militia { Self::Drilled } else { Self::Regular }
    }

    pub fn lowered(self) -> Self {
        if self == Self::Regular { Self::Drilled } else { Self::Militia }
    }
}

words! {
    pub enum Trait {
        Aggressive = "aggressive",
        Lmf = "lmf",
        Hillmen = "hillmen",
        Elite = "elite",
        Lances = "lances",
        Horse = "horse",
        AntiTank = "anti-tank",
        OffTable = "off-table",
        Cossack = "cossack",
        Bodyguard = "bodyguard",
    }
}

/// A set of traits that is copied without allocating, as a unit is for each roll of the odds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "BTreeSet<Trait>", into = "BTreeSet<Trait>")]
pub struct Traits(u16);

impl Traits {
    pub fn has(self, wanted: Trait) -> bool {
        self.0 & (1 << wanted as u16) != 0
    }

    pub fn with(self, gained: Trait) -> Self {
        Self(self.0 | (1 << gained as u16))
    }

    pub fn iter(self) -> impl Iterator<Item = Trait> {
        Trait::ALL.iter().copied().filter(move |each| self.has(*each))
    }
}

impl From<BTreeSet<Trait>> for Traits {
    fn from(traits: BTreeSet<Trait>) -> Self {
        traits.into_iter().fold(Self::default(), Self::with)
    }
}

impl From<Traits> for BTreeSet<Trait> {
    fn from(traits: Traits) -> Self {
        traits.iter().collect()
    }
}

impl Typed for Traits {
    fn kind() -> Kind {
        BTreeSet::<Trait>::kind()
    }
    fn to_value(&self) -> Value {
        Value::List(self.iter().map(Value::from).collect())
    }
    fn from_value(value: &Value) -> Option<Self> {
        BTreeSet::<Trait>::from_value(value).map(Self::from)
    }
}

words! {
    /// From worst to best, but for `Woods`, which is soft or hard by the range.
    pub enum Cover { Open = "open", Soft = "soft", Hard = "hard", Bunker = "bunker", Woods = "woods" }
}

impl Cover {
    /// "in soft cover"
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Open => "in the open",
            Self::Soft => "in soft cover",
            Self::Hard => "in hard cover",
            Self::Bunker => "in a bunker",
            Self::Woods => "in woods",
        }
    }
}

words! { pub enum Formation { Line = "line", Column = "column" } }
words! { pub enum Calibre { Medium = "medium", Light = "light", Heavy = "heavy", Mg = "mg" } }
words! { pub enum Armour { Light = "light", Heavy = "heavy" } }
words! { pub enum Speed { Slow = "slow", Fast = "fast" } }
words! { pub enum MortarSize { Light = "light", Medium = "medium" } }
words! { pub enum Going { Open = "open", Bad = "bad", Obstacle = "obstacle", Road = "road" } }
words! { pub enum BlindBase { None = "none", A = "A", B = "B", C = "C" } }
words! { pub enum Officer { Yes = "yes", Hero = "hero", None = "none" } }
words! { pub enum Quality { Average = "average", Poor = "poor", Good = "good" } }
words! { pub enum Band { PointBlank = "point-blank", Effective = "effective", Extreme = "extreme" } }

words! {
    pub enum Order { Hold = "hold", Retire = "retire", Engage = "engage", Attack = "attack", Consolidate = "consolidate" }
}

impl Order {
    /// What the order allows (11.2).
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Hold => "up to 4\" ahead of it; if pushed out, hold there",
            Self::Retire => "fall back to it, at a move and a half",
            Self::Engage => "to effective range, never point blank",
            Self::Attack => "most units must try to close",
            Self::Consolidate => "fire; no charge, no passing the foremost unit",
        }
    }
}

words! {
    pub enum Character {
        Measured = "measured",
        Aggressive = "aggressive",
        Political = "political",
        Cavalry = "cavalry",
        Heroic = "heroic",
        Insane = "insane",
    }
}

words! {
    pub enum Role {
        Officer = "officer",
        Chief = "chief",
        Commissar = "commissar",
        Specialist = "specialist",
        Adviser = "adviser",
        Priest = "priest",
        Dynamiters = "dynamiters",
    }
}

words! {
    /// A feature's `type`.
    pub enum Work {
        Wire = "wire",
        Minefield = "minefield",
        LightBuilding = "light-building",
        HeavyBuilding = "heavy-building",
    }
}

impl Work {
    pub fn is_building(self) -> bool {
        matches!(self, Self::LightBuilding | Self::HeavyBuilding)
    }
}

words! { pub enum WorkState { Intact = "intact", BadGoing = "bad-going", Rubble = "rubble", Removed = "removed" } }

/// A range as players give it: measured, or just its band.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Range {
    Measured(Inches),
    Within(Band),
}

impl Typed for Range {
    fn kind() -> Kind {
        const BANDS: [&str; 3] = [Band::PointBlank.word(), Band::Effective.word(), Band::Extreme.word()];
        Kind::InchesOr(&BANDS)
    }
    fn to_value(&self) -> Value {
        match self {
            Self::Measured(inches) => inches.to_value(),
            Self::Within(band) => band.to_value(),
        }
    }
    fn from_value(value: &Value) -> Option<Self> {
        Inches::from_value(value).map(Self::Measured).or_else(|| Band::from_value(value).map(Self::Within))
    }
}
