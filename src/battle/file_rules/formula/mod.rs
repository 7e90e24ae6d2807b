//! Formulas: how a file holds them, and the trees into which they are read.

mod explain;
pub(super) mod input;
pub(super) mod parse;
mod scope;
mod value;

use std::cell::OnceCell;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub(super) use explain::{Claim, Working};
pub(super) use scope::{Called, Lexicon, Uses, Vocabulary};
pub use scope::{Feature, Names, PhraseContext, Scope};
pub(super) use value::Readings;

use super::{Gauge, OwnerKind, Span};
use crate::engine::{DiceSum, Id, words};

/// The place of a name among those that a table or a list of steps has for itself.
pub type Slot = usize;

/// A number, or a formula in quotes. Checking the file resolves its names, once.
#[derive(Clone, Debug)]
pub struct Formula {
    text: String,
    is_quoted: bool,
    pub(super) tree: OnceCell<Tree>,
}

#[derive(Clone, Debug)]
pub struct Tree {
    pub text: String,
    pub(super) root: Node,
}

#[derive(Clone, Debug)]
pub enum Node {
    Number(i64),
    Leaf(Box<Leaf>),
    Brackets(Box<Node>),
    Minus(Box<Node>),
    Not(Box<Node>),
    /// Operators of one precedence, from left to right. It is flat, so that a long sum is not deep.
    Chain(Box<Node>, Vec<(Operator, Node)>),
    Call(Function, Vec<Node>),
}

/// Something whose value comes from the game or from dice.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// It tells this leaf from the others of its formula.
    pub place: usize,
    /// What the log calls it.
    pub label: String,
    pub name: Name,
    /// How many dice, or which face of a pool.
    pub argument: Option<Node>,
}

#[derive(Clone, Debug)]
pub enum Name {
    Local(Slot),
    Of(Selector, Stat),
    /// How many units a condition holds for.
    Count(Selector, Tree),
    /// One of the weapon's numbers or tags.
    Weapon(Id),
    WeaponCount,
    Turn,
    Phase(Id),
    Game(Gauge),
    Dice(DiceSum),
}

/// What a piece has.
#[derive(Clone, Debug)]
pub enum Stat {
    Track(Id, OwnerKind),
    /// A marker, a type or a tag.
    Label(Id),
    Full,
    Units,
    Acted,
    Side(Gauge),
}

words! {
    /// Whom a name or an effect is about.
    pub enum Selector {
        Own = "own", Target = "target", Command = "command", Side = "side", Enemy = "enemy", All = "all",
        Leader = "leader", Others = "others", Friends = "friends"
    }
}

words! {
    /// Arithmetic comes first, then the comparisons, then `and` and `or`.
    pub enum Operator {
        Plus = "+", Minus = "-", Times = "x", Over = "/", Modulo = "%",
        Equal = "is", Unequal = "is not", Less = "is under", AtMost = "is at most", More = "is over",
        AtLeast = "is at least", And = "and", Or = "or"
    }
}

words! {
    pub enum Function { Min = "min", Max = "max", Abs = "abs", If = "if", Pick = "pick", Up = "up" }
}

/// A run of scores whose ends are formulas. An end that is missing is open.
#[derive(Clone, Debug)]
pub enum Band {
    Only(Tree),
    Between(Option<Tree>, Option<Tree>),
}

impl Band {
    pub(super) fn span<'b, E>(&'b self, mut value: impl FnMut(&'b Tree) -> Result<i64, E>) -> Result<Span, E> {
        match self {
            Self::Only(only) => value(only).map(|only| Span::new(only, only)),
            Self::Between(low, high) => {
                let low = low.as_ref().map_or(Ok(i64::MIN), &mut value)?;
                Ok(Span::new(low, high.as_ref().map_or(Ok(i64::MAX), value)?))
            }
        }
    }
}

impl Formula {
    pub fn quoted(text: &str) -> Self {
        Self { text: text.to_owned(), is_quoted: true, tree: OnceCell::new() }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// Its value, if nothing in the game can change that.
    pub fn constant(&self) -> Option<i64> {
        self.tree.get()?.constant()
    }

    pub fn is_zero(&self) -> bool {
        self.constant() == Some(0)
    }
}

impl Tree {
    /// One whose value cannot be told in advance.
    pub fn unknown() -> Self {
        let leaf = Leaf { place: 0, label: String::new(), name: Name::Turn, argument: None };
        Self { text: String::new(), root: Node::Leaf(leaf.into()) }
    }
}

impl From<i64> for Tree {
    fn from(number: i64) -> Self {
        Self { text: number.to_string(), root: Node::Number(number) }
    }
}

impl From<i64> for Formula {
    fn from(number: i64) -> Self {
        Self { text: number.to_string(), is_quoted: false, tree: Tree::from(number).into() }
    }
}

impl Default for Formula {
    fn default() -> Self {
        0.into()
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.constant().filter(|_| !self.is_quoted) {
            Some(number) => serializer.serialize_i64(number),
            None => serializer.serialize_str(&self.text),
        }
    }
}

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FormulaVisitor)
    }
}

struct FormulaVisitor;

impl de::Visitor<'_> for FormulaVisitor {
    type Value = Formula;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a whole number, or a formula in quotes")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Formula, E> {
        Ok(Formula::quoted(text))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Formula, E> {
        Ok(number.into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Formula, E> {
        i64::try_from(number).map(Formula::from).map_err(E::custom)
    }
}

/// Reads a number that is fixed as the file is read, and may be written as a formula of plain numbers.
pub fn fixed<'de, D: Deserializer<'de>, T: TryFrom<i64>>(deserializer: D) -> Result<T, D::Error> {
    fix(&Formula::deserialize(deserializer)?).map_err(de::Error::custom)
}

/// As [`fixed`], for a number that may be left out.
pub fn fixed_or_none<'de, D: Deserializer<'de>, T: TryFrom<i64>>(deserializer: D) -> Result<Option<T>, D::Error> {
    Option::<Formula>::deserialize(deserializer)?.as_ref().map(fix).transpose().map_err(de::Error::custom)
}

fn fix<T: TryFrom<i64>>(formula: &Formula) -> Result<T, String> {
    let mut scope = Scope::new(Vocabulary::of(&Names::default()).into(), PhraseContext::Event);
    let number = input::whole(&formula.text, &mut scope, parse::tree).and_then(|tree| tree.constant());
    let number = number.ok_or_else(|| format!("`{formula}`: this number is fixed, so write only numbers in it"))?;
    let within = Some(number).filter(|number| number.unsigned_abs() <= crate::engine::limits::AMOUNT.into());
    within.and_then(|number| number.try_into().ok()).ok_or_else(|| format!("{number} is out of range here"))
}
