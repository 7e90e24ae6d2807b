//! Army lists: those that list builders export, and those that people type.

mod army_forge;
mod battlescribe;
mod tree;
mod typed;

use itertools::Itertools;

pub use self::typed::{is_typed, typed};
use super::columns::Column;
use super::entry::Entry;
use super::format::unread;
use super::report::{Place, Report};
use super::schema::Given;
use super::words::{Pattern, pattern};
use crate::engine::{Profile, Stat, WeaponProfile, limits};

/// What a unit's card keeps. With every character escaped, its line is still within the limit.
const CARD_CHARACTERS: usize = 4_000;

/// One side, as a list builder exported it.
#[derive(Default)]
pub struct ArmyList {
    pub builder: &'static str,
    pub name: String,
    /// The points that it says it comes to.
    total: Option<f64>,
    /// The points of what is no unit.
    other_points: f64,
    units: Vec<ListedUnit>,
    /// Each with its line, its cause and its example.
    remarks: Vec<(usize, &'static str, String)>,
}

#[derive(Clone, Default)]
struct ListedUnit {
    /// 0 in a file that has no lines to speak of.
    line: usize,
    /// The name that the player has given it.
    own_name: String,
    /// Smallest first.
    formations: Vec<String>,
    /// It tells apart commands of one name.
    force: usize,
    profile: Profile,
    /// Its abilities and its other profiles, which are only ever text.
    texts: Vec<String>,
}

/// `None` if the text is not from a list builder, nor in any format that one uses.
pub fn exported(text: &str) -> Option<Result<ArmyList, String>> {
    static OPENING: Pattern =
        pattern!(r#"^\s*(?:```\w*\s*)?(?:(<[?!A-Za-z][^,;\t\n>]*[>\n])|(\{\s*(?:["}]|$)|\[\s*[{\["]))"#);
    // A list may be pasted with the fence that a chat put round it.
    let bare = || text.trim().trim_start_matches("```").trim_start_matches(char::is_alphabetic).trim_end_matches("```");
    let list = match OPENING.groups(text) {
        Some(["", _]) => tree::from_json(bare()).and_then(|tree| {
            let other = || Err(unread("JSON from neither New Recruit nor Army Forge"));
            battlescribe::read(&tree, "New Recruit").or_else(|| army_forge::from_json(&tree)).unwrap_or_else(other)
        }),
        Some(_) => tree::from_xml(bare()).and_then(|tree| {
            battlescribe::read(&tree, "BattleScribe")
                .unwrap_or_else(|| Err(unread("XML that is no BattleScribe roster")))
        }),
        None if let Some(list) = army_forge::from_text(text) => list,
        None if text.trim_start().starts_with("++") => {
            Err(unread("a list builder's text, in a layout other than Army Forge's"))
        }
        None => return None,
    };
    Some(list)
}

impl ArmyList {
    fn add(&mut self, unit: ListedUnit) -> Result<(), String> {
        self.units.push(unit);
        if self.units.len() > limits::PIECES {
            Err(format!("a game has at most {} pieces", limits::PIECES))
        } else {
            Ok(())
        }
    }

    pub fn entries(&self, whole: Place, report: &mut Report) -> Vec<Entry> {
        for (row, remark, example) in &self.remarks {
            report.remark(Place { row: *row, ..whole }, remark, example);
        }
        let ours = self.units.iter().filter_map(|unit| unit.profile.points).sum::<f64>() + self.other_points;
        check_points(self.total, ours, whole, report);
        let entry = |unit: &ListedUnit| {
            let Profile { name, points, .. } = &unit.profile;
            let is_renamed = !unit.own_name.is_empty() && unit.own_name != *name;
            Entry {
                place: Place { row: unit.line, ..whole },
                formations: unit.formations.clone(),
                heading: Place { row: unit.force, ..whole },
                cells: vec![(Column::Name, if is_renamed { &unit.own_name } else { name }.clone())],
                points: *points,
                profile: Some(unit.profile.clone()),
                texts: is_renamed.then(|| format!("Listed as {name}")).into_iter().chain(unit.texts.clone()).collect(),
                ..Entry::default()
            }
        };
        self.units.iter().map(entry).collect()
    }
}

/// Sums of fractions such as 0.1 are not exact.
pub fn rounded(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}

fn check_points(stated: Option<f64>, ours: f64, place: Place, report: &mut Report) {
    let remark = match (stated.map(rounded), rounded(ours)) {
        (None, _) => return,
        (Some(stated), ours) if stated == ours => format!("the list says {stated} points, and ours agree"),
        (Some(stated), ours) => format!("warning: the list says {stated} points, but what was read comes to {ours}"),
    };
    report.remark(place, remark, "");
}

/// The fields that the rules took from an entry's profile, and a note of its points and all that they left.
pub fn fields(entry: &Entry) -> Vec<Given> {
    let mut parts = Vec::from_iter(entry.points.map(|points| format!("{} points", rounded(points))));
    let mut fields = Vec::new();
    if let Some(profile) = &entry.profile {
        fields.clone_from(&profile.fields);
        let figures = profile.figures.filter(|_| fields.iter().all(|(name, _)| name != "strength"));
        fields.extend(figures.map(|figures| ("strength".to_owned(), figures.to_string())));
        parts.push(stats(&profile.stats));
        parts.extend(profile.weapons.iter().map(weapon));
        parts.push(profile.keywords.join(", "));
    }
    let note =
        parts.iter().chain(&entry.texts).filter(|it| !it.is_empty()).map(|it| it.trim_end_matches('.')).join(". ");
    let more = if note.chars().nth(CARD_CHARACTERS).is_some() { "..." } else { "" };
    fields.extend((!note.is_empty()).then(|| ("note".to_owned(), format!("{note:.CARD_CHARACTERS$}{more}"))));
    fields
}

/// `M 6", Save 4+`
fn stats(stats: &[Stat]) -> String {
    stats.iter().map(|(name, value)| format!("{name} {value}")).join(", ")
}

/// `10x Sling (Range 18", Silent)`
fn weapon(weapon: &WeaponProfile) -> String {
    let details = [stats(&weapon.stats), weapon.keywords.join(", ")].iter().filter(|it| !it.is_empty()).join(", ");
    let count = if weapon.count > 1 { format!("{}x ", weapon.count) } else { String::new() };
    format!("{count}{}{}", weapon.name, if details.is_empty() { details } else { format!(" ({details})") })
}

/// The weapons of a unit, with those that are alike counted together.
fn together(weapons: Vec<WeaponProfile>) -> Vec<WeaponProfile> {
    let mut counts = indexmap::IndexMap::<WeaponProfile, u32>::new();
    for weapon in weapons {
        let count = counts.entry(WeaponProfile { count: 0, ..weapon }).or_default();
        *count = count.saturating_add(weapon.count);
    }
    counts.into_iter().map(|(weapon, count)| WeaponProfile { count, ..weapon }).collect()
}

/// The items of a list, which commas divide except within brackets.
fn items(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_i32;
    let divides = move |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth <= 0
    };
    text.split(divides).map(str::trim).filter(|item| item.contains(char::is_alphanumeric))
}
