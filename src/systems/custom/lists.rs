//! How the profiles, weapons and keywords of an imported army list fill a rules file's tracks, weapons and tags.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexSet;
use itertools::Itertools;
use ron::value::RawValue;
use rustc_hash::FxHashMap;

use super::file::{Mapping, Names, RulesFile, Track, word};
use super::listed_stats::{Found, find, is_alike, take_out};
use super::profiles::{TAGS, WEAPONS};
use crate::battle::file_rules::{Carried, Checker, Formula, STRENGTH, Span, Weapon};
use crate::engine::{Id, Profile, TableChanges, WeaponProfile, limits, text, to_record};

/// The longest id that is made from a weapon's name.
const WEAPON_ID: usize = 24;

pub fn check(check: &mut Checker, rules: &RulesFile) {
    let Mapping { tracks, per_figure, tags, types, .. } = &rules.lists;
    let (kept, all_tags) = (unit_tracks(rules), rules.all_tags().chain(weapon_tags(rules)).cloned().collect());
    for (field, what, names, known) in [
        ("tracks", "unit's track", tracks, &kept),
        ("tags", "tag", tags, &all_tags),
        ("types", "type", types, &check.names.types),
    ] {
        names.keys().for_each(|id| check.known(format_args!("lists.{field}.{id}"), what, id, known));
    }
    for (place, id) in per_figure.iter().enumerate() {
        check.known(format_args!("lists.per_figure.{place}"), "unit's track", id, &kept);
    }
}

fn unit_tracks(rules: &RulesFile) -> IndexSet<Id> {
    rules.tracks_of("unit").map(|track| track.id.clone()).chain([Id::new(STRENGTH)]).collect()
}

fn weapon_tags(rules: &RulesFile) -> impl Iterator<Item = &Id> {
    rules.weapons.iter().flat_map(|weapon| &weapon.tags)
}

/// Moves into each profile's fields whatever the rules have a place for.
pub fn take(rules: &RulesFile, profiles: &mut [&mut Profile]) -> TableChanges {
    let (mut armoury, tracks) = (Armoury::of(rules), unit_tracks(rules));
    for profile in profiles {
        let taken = take_tracks(rules, &tracks, profile);
        let weapons = armoury.take(profile, &taken);
        take_out(&taken, &mut profile.stats, &mut profile.keywords);
        let names = || [&profile.name].into_iter().chain(&profile.keywords);
        let is_type = |id: &Id, text: &str| spellings(id, &rules.lists.types).any(|name| is_alike(name, text));
        let troop_type = names().find_map(|text| {
            rules.types.iter().find(|it| is_type(&it.id, text) || (!it.name.is_empty() && is_alike(&it.name, text)))
        });
        let tags = take_tags(rules.all_tags(), &rules.lists.tags, &mut profile.keywords);
        let own_tags = troop_type.iter().flat_map(|known| &known.tags).filter(|_| !tags.is_empty());
        let fields = [
            ("type", troop_type.map(|known| known.id.to_string()).unwrap_or_default()),
            (TAGS, tags.iter().chain(own_tags).unique().join(",")),
            (WEAPONS, weapons.iter().join(",")),
        ];
        let given =
            fields.into_iter().filter(|(name, value)| !value.is_empty() && rules.track(&Id::new(name)).is_none());
        profile.fields.extend(given.map(|(name, value)| (name.to_owned(), value)));
    }
    let lines = armoury.weapons.iter().flat_map(to_record).map(|weapon| format!("            {weapon},\n")).join("");
    let weapons = RawValue::from_boxed_ron(format!("[\n{lines}        ]").into()).ok();
    weapons.filter(|_| !armoury.weapons.is_empty()).map(|it| ("lists.weapons".to_owned(), it)).into_iter().collect()
}

/// Returns the stats that were used. One that the unit lacks, such as a skill, may be on its commonest weapon.
fn take_tracks(rules: &RulesFile, tracks: &IndexSet<Id>, profile: &mut Profile) -> Vec<String> {
    let mut taken = Vec::new();
    let weapons = profile.weapons.iter().sorted_by_key(|weapon| Reverse(weapon.count)).collect_vec();
    for id in tracks {
        // Many books have a Strength that has nothing to do with how many there are.
        let names = || spellings(id, &rules.lists.tracks).filter(|name| id.key() != STRENGTH || *name != STRENGTH);
        let mapped = || rules.lists.tracks.get(id).into_iter().flatten().map(String::as_str);
        let of_weapons = || weapons.iter().find_map(|weapon| find(mapped(), &weapon.stats, &[]));
        let Some(found) = find(names(), &profile.stats, &profile.keywords).or_else(of_weapons) else { continue };
        let figures = if rules.lists.per_figure.contains(id) { profile.figures.unwrap_or(1) } else { 1 };
        if figures > 1
            && let Some(other) = find(names(), &profile.exceptions, &[])
        {
            profile.unread.push(format!("{}: some have {}", profile.name, other.text));
        }
        let span = rules.track(id).filter(|_| id.key() != STRENGTH).map_or(Span::new(1, limits::AMOUNT), Track::limits);
        match found.number().map(|number| number * i64::from(figures)).filter(|level| span.contains(*level)) {
            Some(level) => {
                profile.fields.push((word(id).to_string(), level.to_string()));
                taken.push(found.text);
            }
            None => profile.unread.push(format!("{}: {}", profile.name, found.text)),
        }
    }
    taken
}

/// The tags that the keywords spell. Those keywords are taken out.
fn take_tags<'r>(tags: impl Iterator<Item = &'r Id>, names: &Names, keywords: &mut Vec<String>) -> Vec<Id> {
    let is_spelt = |tag: &&Id| {
        let spells = |keyword: &mut String| spellings(tag, names).any(|name| is_alike(name, keyword));
        keywords.extract_if(.., spells).count() > 0
    };
    tags.filter(is_spelt).cloned().collect()
}

/// A weapon's name, numbers and tags.
type Likeness = (String, BTreeMap<Id, String>, Vec<Id>);

/// The weapons that lists bring, each kept once.
struct Armoury<'r> {
    rules: &'r RulesFile,
    numbers: IndexSet<&'r Id>,
    /// The numbers that every weapon of the file's own has.
    needed: Vec<&'r Id>,
    weapons: Vec<Weapon>,
    ids: FxHashMap<Likeness, Id>,
    /// How many weapons have been given each stem for their ids.
    stems: FxHashMap<String, usize>,
}

impl<'r> Armoury<'r> {
    fn of(rules: &'r RulesFile) -> Self {
        let own = || rules.weapons.iter().flat_map(|it| it.numbers.keys());
        let numbers = own().chain(rules.lists.numbers.keys()).collect();
        let needed = own().filter(|id| rules.weapons.iter().all(|it| it.numbers.contains_key(id))).collect();
        let weapons = rules.lists.weapons.clone();
        let ids = weapons.iter().map(|it| ((it.name.clone(), written(&it.numbers), it.tags.clone()), it.id.clone()));
        Self { rules, numbers, needed, ids: ids.collect(), weapons, stems: FxHashMap::default() }
    }

    /// What the unit carries. A weapon of which the rules took everything leaves the profile.
    fn take(&mut self, profile: &mut Profile, taken: &[String]) -> Vec<Carried> {
        let mut counts = indexmap::IndexMap::<Id, u32>::new();
        let own = |id: &&Id| find(spellings(id, &self.rules.lists.numbers), &profile.stats, &[]);
        let bearer = self.numbers.iter().map(own).collect_vec();
        profile.weapons.retain_mut(|listed| {
            let Some(id) = self.weapon(listed, &bearer, &mut profile.unread) else { return true };
            take_out(taken, &mut listed.stats, &mut Vec::new());
            let count = counts.entry(id).or_default();
            *count = count.saturating_add(listed.count).min(limits::AMOUNT);
            !listed.stats.is_empty() || !listed.keywords.is_empty()
        });
        // With no count, a unit has one to each point of strength, and so loses them with its figures.
        let strength = profile.fields.iter().find(|(name, _)| name == STRENGTH).and_then(|(_, it)| it.parse().ok());
        let carried = |(weapon, count)| Carried {
            weapon,
            count: Some(count).filter(|it| Some(*it) != strength.or(profile.figures)),
        };
        counts.into_iter().map(carried).collect()
    }

    /// A weapon with the list's numbers, or failing any, the file's own of that name.
    ///
    /// `bearer` is what its unit has for each number, which stands in for any that it lacks.
    fn weapon(&mut self, listed: &mut WeaponProfile, bearer: &[Option<Found>], unread: &mut Vec<String>) -> Option<Id> {
        let (rules, mut numbers, mut taken, mut lacking) = (self.rules, BTreeMap::new(), Vec::new(), Vec::new());
        for (id, bearers) in self.numbers.iter().copied().zip(bearer) {
            let own = find(spellings(id, &rules.lists.numbers), &listed.stats, &listed.keywords);
            let (found, base) = if own.is_some() { (&own, bearers) } else { (bearers, &None) };
            match found.as_ref().map(|found| (found.formula(base.as_ref()), &found.text)) {
                Some((Some(number), text)) => {
                    numbers.insert(id.clone(), number);
                    taken.extend(own.is_some().then(|| text.clone()));
                }
                Some((None, text)) => unread.push(format!("{}: {text}", listed.name)),
                None if self.needed.contains(&id) => lacking.push(format!("{}: no {id}", listed.name)),
                None => {}
            }
        }
        if taken.is_empty() {
            let is_named = |it: &&Weapon| [it.id.as_str(), &it.name].iter().any(|name| is_alike(name, &listed.name));
            return rules.weapons.iter().find(is_named).map(|known| known.id.clone());
        }
        unread.append(&mut lacking);
        take_out(&taken, &mut listed.stats, &mut listed.keywords);
        let tags = take_tags(weapon_tags(rules), &rules.lists.tags, &mut listed.keywords);
        let alike = (listed.name.clone(), written(&numbers), tags);
        if let Some(id) = self.ids.get(&alike) {
            return Some(id.clone());
        }
        let (id, (name, _, tags)) = (self.free_id(&listed.name), alike.clone());
        self.ids.insert(alike, id.clone());
        self.weapons.push(Weapon { id: id.clone(), name, numbers, tags });
        Some(id)
    }

    /// `long-bow`, and then `long-bow.2`. No stem has a full stop, so two stems never give one id.
    fn free_id(&mut self, name: &str) -> Id {
        let stem = text::slug(name, WEAPON_ID);
        let stem = if stem.is_empty() { "weapon" } else { &stem };
        let number = self.stems.entry(stem.to_owned()).or_default();
        loop {
            *number += 1;
            let id = if *number == 1 { Id::new(stem) } else { Id::new(&format!("{stem}.{number}")) };
            if self.rules.all_weapons().all(|weapon| weapon.id != id) {
                return id;
            }
        }
    }
}

fn written(numbers: &BTreeMap<Id, Formula>) -> BTreeMap<Id, String> {
    numbers.iter().map(|(id, number)| (id.clone(), number.to_string())).collect()
}

fn spellings<'n>(id: &'n Id, names: &'n Names) -> impl Iterator<Item = &'n str> {
    names.get(id).into_iter().flatten().map(String::as_str).chain([id.as_str()])
}
