//! Reads a formula into a tree, and says plainly what is wrong with one that cannot be read.

use winnow::Parser;
use winnow::ascii::digit1;
use winnow::combinator::{alt, opt, preceded, repeat, separated};
use winnow::stream::Stream;
use winnow::token::one_of;

use super::input::{
    Input, MINUS, Parsed, fail, keyword, left_over, nested, note, rest, symbol, takes, takes_symbol, word_at,
};
use super::scope::continues_a_word;
use super::{Band, Function, Leaf, Name, Node, Operator, PhraseContext, Scope, Selector, Stat, Tree};
use crate::battle::file_rules::Gauge;
use crate::engine::{DiceSum, text};

fn tree_of(input: &mut Input, read: fn(&mut Input) -> Parsed<Node>) -> Parsed<Tree> {
    let at = rest(input);
    let root = read(input)?;
    let tree = Tree { text: at[..at.len() - input.input.len()].trim_end().to_owned(), root };
    if let Some(refusal) = tree.certain_refusal() {
        note(input, at, |_| refusal.reason);
    }
    Ok(tree)
}

pub fn tree(input: &mut Input) -> Parsed<Tree> {
    tree_of(input, formula)
}

/// A number, a name, or a formula in brackets.
pub fn term(input: &mut Input) -> Parsed<Tree> {
    tree_of(input, signed)
}

/// A whole field. One that is just a name the file declares means that name, however it is spelt.
pub fn field(input: &mut Input) -> Parsed<Tree> {
    let at = rest(input);
    let (selector, name) = match at.split_whitespace().collect::<Vec<_>>()[..] {
        [name] if input.state.locals.get(name).is_none() => (Some(Selector::Own), name),
        [first, name] => (Selector::from_word(&first.to_lowercase()), name),
        _ => (None, at),
    };
    let Some((selector, stat)) = selector.zip(input.state.words.stats.get(name).cloned()) else { return tree(input) };
    input.finish();
    Ok(Tree { text: at.to_owned(), root: leaf(input, at, Name::Of(selector, stat), None) })
}

fn chain(
    input: &mut Input,
    operand: fn(&mut Input) -> Parsed<Node>,
    operator: fn(&mut Input) -> Parsed<Operator>,
) -> Parsed<Node> {
    let (first, more): (_, Vec<_>) = (operand, repeat(0.., (operator, operand))).parse_next(input)?;
    Ok(if more.is_empty() { first } else { Node::Chain(first.into(), more) })
}

fn formula(input: &mut Input) -> Parsed<Node> {
    let both =
        |input: &mut Input| chain(input, negation, |input| keyword("and").value(Operator::And).parse_next(input));
    chain(input, both, |input| keyword("or").value(Operator::Or).parse_next(input))
}

fn negation(input: &mut Input) -> Parsed<Node> {
    if takes(input, "not") {
        return Ok(Node::Not(nested(input, negation)?.into()));
    }
    let left = sum(input)?;
    let Some(compared) = opt((comparator, sum)).parse_next(input)? else { return Ok(left) };
    let at = rest(input);
    match opt(comparator).parse_next(input)? {
        Some(_) => fail(at, "compare two things at a time: write `a < b and b < c`"),
        None => Ok(Node::Chain(left.into(), vec![compared])),
    }
}

fn comparator(input: &mut Input) -> Parsed<Operator> {
    rest(input);
    alt((
        alt(("<>", "!=", "≠")).value(Operator::Unequal),
        alt(("<=", "≤")).value(Operator::AtMost),
        alt((">=", "≥")).value(Operator::AtLeast),
        alt(("==", "=")).value(Operator::Equal),
        "<".value(Operator::Less),
        ">".value(Operator::More),
    ))
    .parse_next(input)
}

fn sign(input: &mut Input) -> Parsed<Operator> {
    rest(input);
    alt(('+'.value(Operator::Plus), one_of(MINUS).value(Operator::Minus))).parse_next(input)
}

fn sum(input: &mut Input) -> Parsed<Node> {
    chain(input, product, sign)
}

fn product(input: &mut Input) -> Parsed<Node> {
    chain(input, signed, |input| {
        rest(input);
        let (times, over) = (one_of(['*', '×']), one_of(['/', '÷']));
        alt((times.value(Operator::Times), over.value(Operator::Over), '%'.value(Operator::Modulo))).parse_next(input)
    })
}

fn signed(input: &mut Input) -> Parsed<Node> {
    match opt(sign).parse_next(input)? {
        Some(Operator::Minus) => Ok(Node::Minus(nested(input, signed)?.into())),
        Some(_) => nested(input, signed),
        None => atom(input),
    }
}

/// What stands between two brackets, of which the first is next.
fn bracketed<T>(input: &mut Input, read: impl FnOnce(&mut Input) -> Parsed<T>) -> Parsed<T> {
    let at = rest(input);
    symbol("(").parse_next(input)?;
    let inside = nested(input, read)?;
    match rest(input).chars().next() {
        Some(')') => symbol(")").parse_next(input).map(|()| inside),
        None | Some(':' | ';' | '}') => fail(at, "this `(` is never closed"),
        _ => left_over(input),
    }
}

/// One kind of dice, if they come next. After a number in brackets they have no number of their own.
fn dice(input: &mut Input, is_counted: bool) -> Parsed<Option<DiceSum>> {
    let at = input.input;
    let word = at.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    let mut after = word;
    let Some(read) = DiceSum::take_dice(&mut after).filter(|_| after.is_empty()) else { return Ok(None) };
    if is_counted && word.starts_with(|c: char| c.is_ascii_digit()) {
        return fail(at, "these dice have a number already, in the brackets before them");
    }
    // Any number of them may be kept, since how many there are is not yet known.
    let read = read.or_else(|refusal| if is_counted { format!("1000{word}").parse() } else { Err(refusal) });
    input.next_slice(word.len());
    read.map(Some).or_else(|refusal| fail(at, refusal))
}

/// `2d6`, `d6+d8` or `(FORMULA)d6`.
pub fn throw(input: &mut Input) -> Parsed<(Option<Tree>, DiceSum)> {
    let at = rest(input);
    let wanted = "write dice here, such as `2d6`, or `(FORMULA)d6` with their number in brackets";
    if !at.starts_with('(') {
        let read = DiceSum::take_dice(&mut input.input).filter(|_| !continues_a_word(input.input));
        return read
            .map_or_else(|| fail(at, wanted), |read| read.map(|dice| (None, dice)).or_else(|why| fail(at, why)));
    }
    let count = bracketed(input, tree)?;
    let at = rest(input);
    dice(input, true)?.map_or_else(|| fail(at, wanted), |dice| Ok((Some(count), dice)))
}

fn atom(input: &mut Input) -> Parsed<Node> {
    let at = rest(input);
    if at.starts_with('(') {
        let inside = bracketed(input, formula)?;
        return Ok(match dice(input, true)? {
            Some(dice) => leaf(input, at, Name::Dice(dice), Some(inside)),
            None => Node::Brackets(inside.into()),
        });
    }
    let word = word_at(at);
    let named = input.state.longest(at).filter(|(length, _)| at[..*length].contains(|c: char| !c.is_ascii_digit()));
    if named.as_ref().is_none_or(|(length, _)| at[..*length].parse::<DiceSum>().is_ok())
        && let Some(dice) = dice(input, false)?
    {
        return Ok(leaf(input, at, Name::Dice(dice), None));
    }
    if let Some(function) = Function::from_word(&word.to_lowercase()).filter(|_| is_called(&at[word.len()..])) {
        input.next_slice(word.len());
        return call(input, at, function);
    }
    if let Some(node) = selected(input, named.as_ref().map_or(0, |(length, _)| *length))? {
        return Ok(node);
    }
    match named {
        Some((length, name)) => {
            input.next_slice(length);
            with_argument(input, at, name)
        }
        None if at.starts_with(|c: char| c.is_ascii_digit()) => {
            let digits: &str = digit1.parse_next(input)?;
            digits.parse().map(Node::Number).or_else(|_| fail(at, "this number is too large"))
        }
        None if word.is_empty() || word.starts_with('.') => match at.chars().next() {
            None | Some(')' | ',' | ':' | ';' | '}' | '*' | '/' | '%' | '<' | '>' | '=') => {
                fail(at, "a number or a name is missing here")
            }
            _ => left_over(input),
        },
        None => unknown(input, word),
    }
}

fn is_called(after: &str) -> bool {
    after.trim_start().starts_with('(')
}

/// A name after `target.` or the like, or a `count`, unless a name of this length is a better reading.
fn selected(input: &mut Input, rival: usize) -> Parsed<Option<Node>> {
    let at = input.input;
    let first = at.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let joint = at[first.len()..].chars().next().filter(|c| *c == '.' || *c == ' ');
    let (selector, after) = match Selector::from_word(&first.to_lowercase()).zip(joint) {
        Some((selector, _)) => (selector, at[first.len() + 1..].trim_start()),
        None => (Selector::Own, at),
    };
    let word = word_at(after);
    if word.eq_ignore_ascii_case("count") && is_called(&after[word.len()..]) {
        if std::mem::replace(&mut input.state.is_counting, true) {
            return fail(at, "one `count` cannot stand inside another");
        }
        input.input = &after[word.len()..];
        let condition = bracketed(input, tree)?;
        input.state.is_counting = false;
        return Ok(Some(leaf(input, at, Name::Count(selector, condition), None)));
    }
    let words = input.state.words.clone();
    match words.stats.longest(after) {
        _ if after.len() == at.len() => Ok(None),
        Some((length, stat)) if at.len() - after.len() + length > rival => {
            input.input = &after[length..];
            with_argument(input, at, Name::Of(selector, stat.clone())).map(Some)
        }
        None if rival == 0 && !word.is_empty() && !word.eq_ignore_ascii_case("roll") => {
            input.input = &after[word.len()..];
            note(input, after, |_| text::unknown("marker, track, type or tag", word, words.stats.names()));
            Ok(Some(leaf(input, at, Name::Turn, None)))
        }
        _ => Ok(None),
    }
}

fn with_argument(input: &mut Input, at: &str, name: Name) -> Parsed<Node> {
    let takes_a_face = matches!(name, Name::Of(_, Stat::Side(Gauge::Pool))) && is_called(input.input);
    let face = takes_a_face.then(|| bracketed(input, formula)).transpose()?;
    Ok(leaf(input, at, name, face))
}

fn unknown(input: &mut Input, word: &str) -> Parsed<Node> {
    let at = input.input;
    input.next_slice(word.len());
    match word.to_lowercase().as_str() {
        "true" | "yes" => return Ok(Node::Number(1)),
        "false" | "no" => return Ok(Node::Number(0)),
        "roll" | "draw" => return fail(at, format!("a `{word}` is a step of its own: write `let NAME = {word} ...`")),
        "and" | "or" | "not" => return fail(at, format!("`{word}` cannot stand here without brackets, or a name")),
        "round" | "floor" | "ceil" | "ceiling" | "int" | "roundup" | "rounddown" if is_called(input.input) => {
            return fail(at, format!("there is no `{word}`: `a / b` rounds down, and `up(a, b)` rounds up"));
        }
        _ if is_called(input.input) => {
            let functions = Function::ALL.iter().map(|function| function.word()).chain(["count"]);
            return fail(at, text::unknown("function", word, functions));
        }
        "score" if input.state.context != PhraseContext::Roll => {
            note(input, at, |_| "only a table has a `score`; give a number or dice".to_owned());
        }
        other if Selector::from_word(other).is_some() => {
            return fail(at, format!("say what of the {word} is meant, as in `{word}.strength`"));
        }
        _ => note(input, at, |scope| {
            unknown_owner(word, scope).unwrap_or_else(|| text::unknown("name", word, scope.names()))
        }),
    }
    // It only stands in, so that reading can go on.
    Ok(leaf(input, at, Name::Turn, None))
}

/// What to say of `general.nerve`, where only the word before the dot is wrong.
fn unknown_owner(word: &str, scope: &Scope) -> Option<String> {
    let (owner, name) = word.split_once('.').filter(|(_, name)| scope.words.stats.get(name).is_some())?;
    let is_known = scope.names().filter_map(|it| it.split_once('.')).any(|(it, _)| text::same_word(it, owner));
    let others = Selector::ALL.iter().filter(|it| **it != Selector::Leader).map(|it| format!("`{it}.`"));
    let others = text::listed(others, "or");
    (!is_known).then(|| {
        format!("`{owner}.` names nobody: write `leader.{name}` for the leader of its command, or start with {others}")
    })
}

fn call(input: &mut Input, at: &str, function: Function) -> Parsed<Node> {
    let arguments: Vec<Node> = bracketed(input, |input| separated(1.., formula, symbol(",")).parse_next(input))?;
    let (takes, usage) = match function {
        Function::Min | Function::Max => (2..=usize::MAX, "two numbers or more"),
        Function::Abs => (1..=1, "one number"),
        Function::If => (3..=3, "three things: `if(test, yes, no)`"),
        Function::Pick => (2..=usize::MAX, "a place, and a list: `pick(n, first, second)`"),
        Function::Up => (2..=2, "two numbers: `up(a, b)` is a divided by b, rounded up"),
    };
    if takes.contains(&arguments.len()) {
        Ok(Node::Call(function, arguments))
    } else {
        fail(at, format!("`{function}` takes {usage}"))
    }
}

/// Notes that the text from `at` on speaks of someone.
pub fn select(input: &mut Input, at: &str, selector: Selector) {
    input.state.uses.target |= selector == Selector::Target;
    if selector == Selector::Target && ![PhraseContext::Roll, PhraseContext::Weapon].contains(&input.state.context) {
        note(input, at, |_| "only a table has a `target`; use `enemy`, or move this to a table".to_owned());
    }
}

/// The leaf that has been read from `at` on, once it is seen to be in its place.
fn leaf(input: &mut Input, at: &str, name: Name, argument: Option<Node>) -> Node {
    let written = at[..at.len() - input.input.len()].trim_end();
    let mut label = written.to_owned();
    match &name {
        Name::Local(slot) => drop(input.state.uses.slots.insert(*slot)),
        Name::Of(Selector::Own, _) | Name::Turn | Name::Phase(_) | Name::Game(_) => {}
        Name::Of(selector, _) | Name::Count(selector, _) => {
            select(input, at, *selector);
            if *selector != Selector::Own {
                let is_plural = matches!(selector, Selector::Others | Selector::Friends);
                label = written.replacen(['.', ' '], if is_plural { "' " } else { "'s " }, 1);
            }
        }
        Name::Weapon(_) | Name::WeaponCount => {
            (input.state.uses.weapon, label) = (true, written.replacen('.', "'s ", 1));
            if input.state.context != PhraseContext::Roll {
                note(input, at, |_| "only a table has a `weapon`".to_owned());
            }
        }
        Name::Dice(_) if !input.state.may_throw || input.state.is_counting => {
            note(input, at, |_| format!("dice cannot be thrown here: write `let NAME = roll {written}` in `steps`"));
        }
        Name::Dice(_) => {}
    }
    Node::Leaf(Leaf { place: at.len(), label, name, argument }.into())
}

/// `4+`, `3 or less`, `2 to 4`, `6` or `any`.
pub fn band(input: &mut Input) -> Parsed<Band> {
    if takes(input, "any") {
        return Ok(Band::Between(None, None));
    }
    let first = term(input)?;
    let at = rest(input);
    if takes_symbol(input, "+") || takes(input, "or more") {
        let after = rest(input);
        if continues_a_word(after) || after.starts_with('(') {
            return fail(at, "in a band, put a sum in brackets, as in `(need + 1)+`");
        }
        return Ok(Band::Between(Some(first), None));
    }
    if takes(input, "or less") {
        return Ok(Band::Between(None, Some(first)));
    }
    let are_numbers = matches!(first.root, Node::Number(_));
    if !are_numbers && at.starts_with(MINUS) {
        return fail(at, "in a band, put a sum in brackets, as in `(need - 1)+`, or write `2 to 4`");
    }
    let high = opt(preceded(alt((keyword("to"), one_of(MINUS).void())), term)).parse_next(input)?;
    Ok(match high {
        Some(high) => Band::Between(Some(first), Some(high)),
        None => Band::Only(first),
    })
}
