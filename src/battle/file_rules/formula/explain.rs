//! A formula with its numbers filled in, in words that a player can check against his book.

use std::fmt;

use itertools::Itertools;

use super::{Function, Leaf, Name, Node, Operator, Readings, Tree};

/// "3 + pins 1 + mods 3 = 7"
pub struct Working<'w>(pub &'w Tree, pub &'w Readings);

/// What made a condition true or false: "shock 3 is over strength 2".
pub struct Claim<'w>(pub &'w Tree, pub &'w Readings);

impl Tree {
    /// Whether there is anything to explain.
    pub fn is_number(&self) -> bool {
        matches!(bare(&self.root), Node::Number(_))
    }

    /// The leaf that is all there is to it.
    pub fn only_name(&self) -> Option<&Name> {
        if let Node::Leaf(leaf) = bare(&self.root) { Some(&leaf.name) } else { None }
    }
}

impl Claim<'_> {
    /// Whether it compares anything, rather than only asking what a piece has.
    pub fn has_comparison(&self) -> bool {
        Words(self.1).grounds(&self.0.root).iter().any(|node| matches!(node, Node::Chain(..)))
    }
}

impl fmt::Display for Working<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (words, root) = (Words(self.1), bare(&self.0.root));
        let is_plain = matches!(root, Node::Number(_) | Node::Leaf(_));
        match (words.of(root), words.value(root)) {
            (said, Some(value)) if !is_plain && !said.starts_with(&format!("{value} (")) => {
                write!(f, "{said} = {value}")
            }
            (said, _) => f.write_str(&said),
        }
    }
}

impl fmt::Display for Claim<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Words(self.1).claim(&self.0.root))
    }
}

fn bare(node: &Node) -> &Node {
    if let Node::Brackets(inside) = node { bare(inside) } else { node }
}

struct Words<'r>(&'r Readings);

impl Words<'_> {
    fn reading(&self, leaf: &Leaf) -> Option<i64> {
        self.0.iter().find(|(place, _)| *place == leaf.place).map(|(_, value)| *value)
    }

    /// `None` for a part that was not needed.
    fn value(&self, node: &Node) -> Option<i64> {
        node.value(&mut |leaf, _| self.reading(leaf).ok_or(())).ok()
    }

    fn of(&self, node: &Node) -> String {
        match node {
            Node::Number(number) => number.to_string(),
            Node::Leaf(leaf) => self.reading(leaf).map_or(leaf.label.clone(), |it| format!("{} {it}", leaf.label)),
            Node::Brackets(inside) => format!("({})", self.of(inside)),
            Node::Minus(inside) => format!("-{}", self.of(inside)),
            Node::Not(_) => self.outcome(node),
            Node::Chain(_, more) if more.iter().any(|(operator, _)| *operator >= Operator::Equal) => self.outcome(node),
            Node::Chain(first, more) => {
                let more = more.iter().map(|(operator, node)| format!(" {operator} {}", self.of(node)));
                self.of(first) + &more.collect::<String>()
            }
            Node::Call(function, arguments) => self.call(*function, arguments),
        }
    }

    /// A condition that is used as a number.
    fn outcome(&self, node: &Node) -> String {
        format!("{}, as {}", self.value(node).unwrap_or(0), self.claim(node))
    }

    fn call(&self, function: Function, arguments: &[Node]) -> String {
        let all = || arguments.iter().map(|node| self.of(node)).join(", ");
        let part = |node: &Node| match node {
            Node::Chain(..) => format!("({})", self.of(node)),
            _ => self.of(node),
        };
        let chosen = |first: &Node| arguments.get(function.chosen(self.value(first)?, arguments.len()));
        match (function, arguments) {
            (Function::Min, _) => format!("the least of ({})", all()),
            (Function::Max, _) => format!("the most of ({})", all()),
            (Function::Up, [left, right]) => format!("({} / {}, rounded up)", part(left), part(right)),
            (Function::If, [first, ..]) if let Some(chosen) = chosen(first) => match chosen {
                Node::Call(Function::If, _) if self.value(first) == Some(0) => self.of(chosen),
                _ => format!("{} (as {})", part(chosen), self.claim(first)),
            },
            (Function::Pick, [first, ..]) if let Some(chosen) = chosen(first) => {
                format!("{} (for {})", part(chosen), self.of(first))
            }
            _ => format!("{function}({})", all()),
        }
    }

    /// The parts of a condition that decided it.
    fn grounds<'n>(&self, node: &'n Node) -> Vec<&'n Node> {
        match bare(node) {
            Node::Not(inside) => self.grounds(inside),
            whole @ Node::Chain(first, more) if more.iter().any(|(operator, _)| *operator >= Operator::And) => {
                let truth = |node: &Node| self.value(node).map(|value| value != 0);
                let parts = [&**first].into_iter().chain(more.iter().map(|(_, node)| node));
                let outcome = truth(whole);
                parts.filter(|part| truth(part) == outcome).flat_map(|part| self.grounds(part)).collect()
            }
            other => vec![other],
        }
    }

    fn claim(&self, node: &Node) -> String {
        let ground = |node: &Node| match (node, self.value(node)) {
            (Node::Leaf(leaf), Some(0)) => format!("{} is 0", leaf.label),
            (Node::Leaf(leaf), Some(1)) if !matches!(leaf.name, Name::Dice(_)) => format!("{} applies", leaf.label),
            (Node::Chain(left, more), value)
                if let [(operator, right)] = &more[..]
                    && *operator >= Operator::Equal =>
            {
                let operator = if value == Some(0) { operator.opposite() } else { *operator };
                format!("{} {operator} {}", self.of(left), self.of(right))
            }
            _ => self.of(node),
        };
        self.grounds(node).into_iter().map(ground).join(" and ")
    }
}

impl Operator {
    fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtLeast => Self::Less,
            Self::More => Self::AtMost,
            Self::AtMost => Self::More,
            other => other,
        }
    }
}
