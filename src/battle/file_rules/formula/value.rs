//! Works a formula out.

use smallvec::SmallVec;

use super::{Function, Leaf, Node, Operator, Tree};
use crate::engine::Refusal;
use crate::engine::work::Work;

/// The value that each leaf had, by its place, so that a formula can be explained without asking again.
pub type Readings = SmallVec<[(usize, i64); 8]>;

/// Why a formula has no value.
pub enum Halt<E> {
    DividesByZero,
    Overflows,
    Leaf(E),
}

/// Gives a leaf's value, from that of its argument.
pub type Source<'s, E> = &'s mut dyn FnMut(&Leaf, Option<i64>) -> Result<i64, E>;

impl Tree {
    pub fn value<E: From<Refusal>>(&self, source: Source<E>) -> Result<i64, E> {
        self.root.value(source).map_err(|halt| self.refusal(halt).map_or_else(|error| error, E::from))
    }

    fn refusal<E>(&self, halt: Halt<E>) -> Result<Refusal, E> {
        match halt {
            Halt::DividesByZero => Ok(Refusal::new(format!("the formula `{}` divides by 0", self.text))),
            Halt::Overflows => Ok(Refusal::new(format!("the formula `{}` overflows: it is too large", self.text))),
            Halt::Leaf(error) => Err(error),
        }
    }

    pub fn constant(&self) -> Option<i64> {
        self.root.value(&mut |_, _| Err(())).ok()
    }

    /// Why it would be refused whatever the state of the game.
    pub(super) fn certain_refusal(&self) -> Option<Refusal> {
        self.refusal(self.root.value(&mut |_, _| Err(())).err()?).ok()
    }
}

impl Node {
    pub(super) fn value<E>(&self, source: Source<E>) -> Result<i64, Halt<E>> {
        Work::Glance.count(2);
        match self {
            Self::Number(number) => Ok(*number),
            Self::Leaf(leaf) => {
                let argument = leaf.argument.as_ref().map(|node| node.value(source)).transpose()?;
                source(leaf, argument).map_err(Halt::Leaf)
            }
            Self::Brackets(inside) => inside.value(source),
            Self::Minus(inside) => inside.value(source)?.checked_neg().ok_or(Halt::Overflows),
            Self::Not(inside) => Ok((inside.value(source)? == 0).into()),
            Self::Chain(first, more) => {
                let mut value = first.value(source)?;
                for (operator, node) in more {
                    value = match operator {
                        Operator::And if value == 0 => return Ok(0),
                        Operator::Or if value != 0 => return Ok(1),
                        _ => operator.apply(value, node.value(source)?)?,
                    };
                }
                Ok(value)
            }
            Self::Call(function, arguments) => function.apply(arguments, source),
        }
    }
}

impl Operator {
    fn apply<E>(self, left: i64, right: i64) -> Result<i64, Halt<E>> {
        let value = match self {
            Self::Plus => left.checked_add(right),
            Self::Minus => left.checked_sub(right),
            Self::Times => left.checked_mul(right),
            Self::Over => Some(divided(left, right)?.0),
            Self::Modulo => Some(divided(left, right)?.1),
            Self::Equal => Some((left == right).into()),
            Self::Unequal => Some((left != right).into()),
            Self::Less => Some((left < right).into()),
            Self::AtMost => Some((left <= right).into()),
            Self::More => Some((left > right).into()),
            Self::AtLeast => Some((left >= right).into()),
            Self::And | Self::Or => Some((right != 0).into()),
        };
        value.ok_or(Halt::Overflows)
    }
}

/// The quotient, rounded down, and what is left.
fn divided<E>(left: i64, right: i64) -> Result<(i64, i64), Halt<E>> {
    if right == 0 {
        return Err(Halt::DividesByZero);
    }
    let (quotient, remainder) = left.checked_div(right).zip(left.checked_rem(right)).ok_or(Halt::Overflows)?;
    let was_rounded_up = remainder != 0 && (remainder < 0) != (right < 0);
    Ok(if was_rounded_up { (quotient - 1, remainder + right) } else { (quotient, remainder) })
}

impl Function {
    fn apply<E>(self, arguments: &[Node], source: Source<E>) -> Result<i64, Halt<E>> {
        let mut nth = |place: usize| arguments.get(place).map_or(Ok(0), |node| node.value(source));
        let first = nth(0)?;
        match self {
            Self::Min => (1..arguments.len()).try_fold(first, |least, place| Ok(least.min(nth(place)?))),
            Self::Max => (1..arguments.len()).try_fold(first, |most, place| Ok(most.max(nth(place)?))),
            Self::Abs => first.checked_abs().ok_or(Halt::Overflows),
            Self::If | Self::Pick => nth(self.chosen(first, arguments.len())),
            Self::Up => divided(first, nth(1)?).map(|(quotient, remainder)| quotient + i64::from(remainder != 0)),
        }
    }

    /// The place of the argument that `if` or `pick` gives, by the value of its first.
    pub(super) fn chosen(self, first: i64, arguments: usize) -> usize {
        match self {
            Self::If => 1 + usize::from(first == 0),
            _ => usize::try_from(first).unwrap_or(0).min(arguments.saturating_sub(1)).max(1),
        }
    }
}
