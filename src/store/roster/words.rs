//! The words that people write in rosters, from `rosters/words.ron`.

use std::collections::BTreeMap;

use itertools::Itertools;
use regex::{Regex, regex};
use serde::{Deserialize, Deserializer, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::engine::{Fault, limits, text};
use crate::store::Home;

const FILE: &str = "rosters/words.ron";

/// Text as it is compared: small letters, plain digits, and one space for any punctuation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(transparent)]
pub struct Key(String);

impl Key {
    pub fn of(text: &str) -> Self {
        let folded = if text.is_ascii() { text.to_lowercase() } else { text.nfkc().collect::<String>().to_lowercase() };
        let words = text::words(&folded).join(" ");
        Self(if words.is_empty() { folded } else { words })
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn words(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split(' ')
    }

    /// Itself, and then itself without a final s.
    pub fn forms(&self) -> impl Iterator<Item = Self> {
        let singular = self.0.strip_suffix('s').filter(|stem| stem.len() > 1);
        [self.clone()].into_iter().chain(singular.map(|stem| Self(stem.to_owned())))
    }
}

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self::of(&text))
    }
}

/// The file says what each list is for.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub columns: BTreeMap<String, Vec<Key>>,
    #[serde(default)]
    pub spare_columns: BTreeMap<String, Vec<Key>>,
    choices: BTreeMap<String, Vec<Key>>,
    pub troops: BTreeMap<Key, String>,
    pub repeated: Vec<String>,
    pub ditto: Vec<Key>,
    pub nothing: Vec<Key>,
    pub yes: Vec<Key>,
    pub no: Vec<Key>,
    totals: Vec<Key>,
    formations: Vec<Key>,
    sides: Vec<Key>,
}

impl Words {
    pub fn read(home: &Home) -> Result<Self, Fault> {
        home.data_file(FILE).unwrap_or_else(|| Err(Fault::new(FILE, None, "the file is missing")))?.parse()
    }

    /// Every way of writing a choice, itself first.
    pub fn spellings(&self, choice: &str) -> impl Iterator<Item = Key> {
        [Key::of(choice)].into_iter().chain(self.choices.get(choice).into_iter().flatten().cloned())
    }

    /// The one of `choices` that `text` spells. A choice's own name comes before another's nickname.
    pub fn choose<'c, C: AsRef<str>>(&self, text: &str, choices: &'c [C]) -> Option<&'c C> {
        Key::of(text).forms().find_map(|key| {
            let is_nickname = |choice: &&C| self.choices.get(choice.as_ref()).is_some_and(|names| names.contains(&key));
            choices.iter().find(|choice| Key::of(choice.as_ref()) == key).or_else(|| choices.iter().find(is_nickname))
        })
    }

    pub fn is_nothing(&self, cell: &str) -> bool {
        cell.is_empty() || self.nothing.contains(&Key::of(cell))
    }

    /// `8`, `8,0`, `8*` or `8 figs`, in a column of `what`. `1.000` could be thousands or a fraction, so it is neither.
    pub fn whole(&self, what: &str, cell: &str) -> Option<u32> {
        let plain: String = cell.trim_end_matches(['*', '†', '‡']).nfkc().collect();
        let is_noun = |rest: &str| self.columns.get(what).is_some_and(|nouns| nouns.contains(&Key::of(rest)));
        let noun = plain.find(char::is_alphabetic).and_then(|start| plain.split_at_checked(start));
        let digits = noun.filter(|(_, rest)| is_noun(rest)).map_or(plain.as_str(), |(digits, _)| digits);
        let digits = digits.trim().trim_start_matches('\'').replace(',', ".");
        let is_fit = |number: &f64| (0.0..=f64::from(limits::AMOUNT)).contains(number) && number.fract() == 0.0;
        let could_be_thousands = digits.split_once('.').is_some_and(|(_, part)| part.len() == 3);
        digits.parse().ok().filter(|number| is_fit(number) && !could_be_thousands).map(|number| number as u32)
    }

    /// "Total", "Total Whites", "Kornilov subtotal".
    pub fn is_total(&self, text: &str) -> bool {
        let key = Key::of(text);
        let ends = [Some(key.as_str()), key.words().next(), key.words().next_back()];
        self.totals.iter().any(|total| ends.contains(&Some(total.as_str())))
    }

    pub fn names_a_formation(&self, text: &str) -> bool {
        Key::of(text).words().any(|word| self.formations.iter().any(|formation| formation.as_str() == word))
    }

    pub fn names_a_side(&self, text: &str) -> bool {
        let key = Key::of(text);
        let bare = key.words().filter(|word| !["the", "army", "force", "forces", "side"].contains(word)).join(" ");
        Key(bare).forms().any(|key| self.sides.contains(&key))
    }
}

/// The text of each group of the first match, or nothing for a group that took no part.
pub fn groups<'t, const N: usize>(pattern: &Regex, text: &'t str) -> Option<[&'t str; N]> {
    let found = pattern.captures(text)?;
    Some(std::array::from_fn(|group| found.get(group + 1).map_or("", |it| it.as_str())))
}

/// Divides `3 x Company`, `3x Company`, `Company x3` or `Company (x3)` into the digits and the name.
pub fn quantity_in(name: &str) -> Option<[&str; 2]> {
    let leading_pattern = regex!(r"^([0-9]+) ?(?:× ?|[xX*] )(.+)$");
    let trailing_pattern = regex!(r"^(.+?)(?:[ (]*×|[ (]+x) ?([0-9]+)\)?$");
    groups(leading_pattern, name).or_else(|| groups(trailing_pattern, name).map(|[name, digits]| [digits, name]))
}
