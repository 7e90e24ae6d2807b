//! Finds a letter for each option of a form, so that one key sets it.

use itertools::Itertools;

use super::dice_input::FACES;
use super::field::Field;
use crate::engine::{Kind, Pick, Place, Shown};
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

#[derive(Default)]
pub struct Hotkeys(Vec<(char, Press)>);

impl Hotkeys {
    /// Advanced options choose last, so that showing them moves no key.
    pub fn new<'f>(fields: impl Iterator<Item = &'f Field>, may_spread: bool) -> Self {
        let mut keys = Self::default();
        let (usual, advanced): (Vec<_>, Vec<_>) = fields.partition(|field| field.param.shown == Shown::Always);
        let targets = usual.iter().filter(|field| field.names_pieces() && field.param.place != Place::Key);
        let initials = targets
            .flat_map(|field| &field.picks)
            .filter_map(|pick| pick.value.to_lowercase().chars().next())
            .collect_vec();
        for fields in [usual, advanced] {
            let wants = fields.iter().flat_map(|field| wants(field, may_spread));
            let (presses, picks): (Vec<_>, Vec<_>) =
                wants.sorted_by_key(|(press, _)| matches!(press, Press::Open(_))).unzip();
            let taken = keys.0.iter().map(|(key, _)| *key).chain([FACES]).collect_vec();
            let found = letters(&picks, &taken, &initials).into_iter().zip(presses);
            keys.0.extend(found.filter_map(|(key, press)| Some((key?, press))));
        }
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
/// Only a natural key may be one of the `initials`, with which handles are typed.
pub fn letters(picks: &[Pick], taken: &[char], initials: &[char]) -> Vec<Option<char>> {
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
        taken.extend(initials);
    }
    keys
}
