//! Finds a letter for each option of a form, so that one key sets it.

use itertools::Itertools;

use super::dice_input::FACES;
use super::draft::rows_param;
use super::field::Field;
use crate::engine::{Kind, Param, Pick, Shown, Spec};
use crate::store::interruption_keys;

/// The most picks that stand side by side with a key each.
const MOST_SPREAD: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Press {
    /// Gives the named parameter this value.
    Set(String, String),
    Toggle(String),
    /// Opens the named parameter, to pick or type its value.
    Open(String),
}

impl Press {
    /// The parameter that it belongs to.
    pub fn name(&self) -> &str {
        let (Self::Set(name, _) | Self::Toggle(name) | Self::Open(name)) = self;
        name
    }
}

#[derive(Default)]
pub struct Hotkeys(Vec<(char, Press)>);

impl Hotkeys {
    /// The letters come from the verb's declaration, so that none moves with the side, the piece or the scenario.
    /// A piece's fields take the letters that are left.
    pub fn new<'f>(spec: &Spec, fields: impl Iterator<Item = &'f Field>, may_spread: bool) -> Self {
        let wanted = fields.flat_map(|field| wants(field, may_spread)).collect_vec();
        let natural = wanted.iter().filter_map(|(_, pick)| pick.key);
        let mut taken =
            spec.params.iter().flat_map(|param| param.keys.chars()).chain(natural).chain([FACES]).collect_vec();
        let has_natural_keys =
            |param: &Param| wanted.iter().any(|(press, pick)| press.name() == param.name && pick.key.is_some());
        // A table's own words, which no declaration lists, are pressed most.
        let is_word = |param: &Param| matches!(param.kind.item(), Kind::Word | Kind::Name);
        let words = wanted.iter().filter(|(press, pick)| {
            matches!(press, Press::Set(..))
                && pick.key.is_none()
                && spec.params.iter().any(|it| it.name == press.name() && is_word(it))
        });
        let mut fixed = assign(words.cloned(), &mut taken);
        for shown in [Shown::Always, Shown::Advanced] {
            let params = spec
                .params
                .iter()
                .filter(|param| param.shown == shown && param.keys.is_empty() && !has_natural_keys(param));
            let params = params.filter(|param| rows_param(spec).is_none_or(|rows| rows.name != param.name));
            fixed.extend(assign(params.flat_map(|param| declared(param, may_spread)), &mut taken));
        }
        let mut keys = Self::default();
        let mut others = Vec::new();
        for (press, pick) in wanted {
            let declared = fixed.iter().find(|(_, own)| *own == press).map(|(key, _)| *key);
            let is_free =
                |key: &char| *key != FACES && !interruption_keys().contains(key) && keys.press(*key).is_none();
            match pick.key.filter(is_free).or(declared) {
                Some(key) => keys.0.push((key, press)),
                None => others.push((press, Pick { key: None, ..pick })),
            }
        }
        keys.0.extend(assign(others.into_iter(), &mut taken));
        keys
    }

    pub fn press(&self, key: char) -> Option<&Press> {
        self.0.iter().find(|(own, _)| *own == key).map(|(_, press)| press)
    }

    pub fn key(&self, press: &Press) -> Option<char> {
        self.0.iter().find(|(_, own)| own == press).map(|(key, _)| *key)
    }

    pub fn all(&self) -> &[(char, Press)] {
        &self.0
    }
}

/// Whether a field's picks stand side by side.
pub fn is_spread(field: &Field, may_spread: bool) -> bool {
    let has_letters = match field.param.kind.item() {
        Kind::Flag => false,
        Kind::Choice(_) | Kind::InchesOr(_) => true,
        Kind::Word | Kind::Name if field.takes_several() => true,
        _ => field.picks.iter().all(|pick| pick.key.is_some_and(|key| !key.is_ascii_digit())),
    };
    may_spread && has_letters && (1..=MOST_SPREAD).contains(&field.picks.len())
}

/// Every option that a parameter could have, as far as its declaration says.
fn declared(param: &Param, may_spread: bool) -> Vec<(Press, Pick)> {
    let name = param.name.to_string();
    match param.kind.item() {
        Kind::Flag => vec![(Press::Toggle(name.clone()), Pick::new(name))],
        Kind::Choice(words) if may_spread && words.len() <= MOST_SPREAD => {
            words.iter().map(|word| (Press::Set(name.clone(), word.to_string()), Pick::new(word))).collect()
        }
        _ => vec![(Press::Open(name.clone()), Pick::new(name))],
    }
}

/// Options that take one key choose before those that only open something.
fn assign(options: impl Iterator<Item = (Press, Pick)>, taken: &mut Vec<char>) -> Vec<(char, Press)> {
    let (presses, picks): (Vec<_>, Vec<_>) =
        options.sorted_by_key(|(press, _)| matches!(press, Press::Open(_))).unzip();
    let found =
        letters(&picks, taken).into_iter().zip(presses).filter_map(|(key, press)| Some((key?, press))).collect_vec();
    taken.extend(found.iter().map(|(key, _)| key));
    found
}

fn wants(field: &Field, may_spread: bool) -> Vec<(Press, Pick)> {
    let name = field.name().to_owned();
    if is_spread(field, may_spread) {
        field.picks.iter().map(|pick| (Press::Set(name.clone(), pick.value.clone()), pick.clone())).collect()
    } else if *field.param.kind.item() == Kind::Flag {
        let key = field.picks.iter().find(|pick| pick.value == "yes").and_then(|pick| pick.key);
        vec![(Press::Toggle(name.clone()), Pick { key, ..Pick::new(name) })]
    } else {
        vec![(Press::Open(name.clone()), Pick::new(name))]
    }
}

/// A key for each pick: its natural one, or else its initial, another of its letters, or any that is left.
pub fn letters(picks: &[Pick], taken: &[char]) -> Vec<Option<char>> {
    fn own_letters(pick: &Pick) -> Vec<char> {
        format!("{} {}", pick.value, pick.label).to_lowercase().chars().filter(char::is_ascii_lowercase).collect()
    }
    let rounds: [fn(&Pick) -> Vec<char>; 4] = [
        |pick| pick.key.into_iter().collect(),
        |pick| own_letters(pick).into_iter().take(1).collect(),
        own_letters,
        |_| ('a'..='z').collect(),
    ];
    let mut keys = vec![None; picks.len()];
    let mut taken = [taken, interruption_keys()].concat();
    for liked in rounds {
        for (key, pick) in keys.iter_mut().zip(picks).filter(|(key, _)| key.is_none()) {
            *key = liked(pick).into_iter().find(|letter| !taken.contains(letter));
            taken.extend(*key);
        }
    }
    keys
}
