//! Army lists: those that list builders export, and those that people type.

mod army_forge;
mod battlescribe;
mod tree;
mod typed;

use itertools::Itertools;
use regex::regex;
use unicode_normalization::UnicodeNormalization;

pub use self::typed::{is_typed, typed};
use super::columns::Column;
use super::entry::{Entry, Standing};
use super::format::unread;
use super::muster::{Part, Side};
use super::report::Report;
use super::schema::{Fields, Given, Schema};
use super::sheet::tidy;
use super::words::groups;
use crate::engine::{Profile, Stat, TableChanges, WeaponProfile, limits, text};

/// What a unit's card keeps. With every character escaped, its line is still within the limit.
const CARD_CHARACTERS: usize = 4_000;

/// One side, as a list builder exported it.
#[derive(Clone, Default)]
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
    let opening_pattern =
        regex!(r#"^\s*(?:(?:```|//|#).*\s*)*(?:(<[?!A-Za-z][^,;\t\n>]*[>\n])|(\{\s*(?:["}]|$)|\[\s*[{\["]))"#);
    // A list may be pasted with the fence that a chat put round it.
    let bare = || text.trim().trim_start_matches("```").trim_start_matches(char::is_alphabetic).trim_end_matches("```");
    let list = match groups(opening_pattern, text) {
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

    /// Its units, and its name or else that of its file.
    pub fn part(self, stem: String, report: &mut Report) -> Part {
        for (line, remark, example) in &self.remarks {
            report.go_to(*line);
            report.remark(remark, example);
        }
        report.go_to(0);
        let ours = self.units.iter().filter_map(|unit| unit.profile.points).sum::<f64>() + self.other_points;
        check_points(self.total, ours, report);
        let entries = self.units.into_iter().map(|unit| unit.entry(report)).collect();
        (entries, Some(if self.name.is_empty() { stem } else { self.name }))
    }
}

impl ListedUnit {
    fn entry(self, report: &mut Report) -> Entry {
        let Self { line, own_name, formations, force, profile, texts } = self;
        let place = report.go_to(line);
        for stat in &profile.unread {
            report.remark("warning: the rules file could not take all that it wants from these", stat);
        }
        let own_name = Some(own_name).filter(|name| !name.is_empty() && *name != profile.name);
        let strength = profile.fields.iter().find(|(name, _)| name == "strength").map(|(_, it)| it.clone());
        let figures =
            profile.figures.filter(|it| strength.as_ref().is_some_and(|strength| *strength != it.to_string()));
        let card = [
            figures.map(|figures| text::counted(figures, "figure", "figures")).unwrap_or_default(),
            points_text(profile.points),
            own_name.iter().map(|_| format!("Listed as {}", profile.name)).collect(),
            stats(&profile.stats),
        ];
        let card = card
            .into_iter()
            .chain(profile.weapons.iter().map(weapon))
            .chain([profile.keywords.join(", ")])
            .chain(texts);
        let (note, mut fields) = (note(card), Fields::from_iter(profile.fields));
        let figures = profile.figures.filter(|_| strength.is_none());
        fields.extend(figures.map(|figures| ("strength".to_owned(), figures.to_string())).into_iter().chain(note));
        let cells = vec![(Column::Name, own_name.unwrap_or(profile.name))];
        let under = Standing { side: None, formations: formations.into_iter().enumerate().collect(), heading: force };
        Entry { place, under, cells, points: profile.points, fields, ..Entry::default() }
    }
}

/// The lists once the rules have taken what they can from their profiles, and what the tables must gain for that.
pub fn profiled<'l>(lists: impl Iterator<Item = &'l ArmyList>, schema: &Schema) -> (Vec<ArmyList>, TableChanges) {
    let mut lists = lists.cloned().collect_vec();
    let mut profiles = lists.iter_mut().flat_map(|list| &mut list.units).map(|unit| &mut unit.profile).collect_vec();
    let tables = schema.game.take_profiles(&mut profiles);
    (lists, tables)
}

/// `None` if its files give no points.
pub fn points(side: &Side) -> Option<f64> {
    side.pieces().filter_map(|piece| Some(piece.entry.points? * f64::from(piece.copies))).sum1().map(rounded)
}

/// Sums of fractions such as 0.1 are not exact.
fn rounded(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}

fn check_points(stated: Option<f64>, ours: f64, report: &mut Report) {
    let remark = match (stated.map(rounded), rounded(ours)) {
        (None, _) => return,
        (Some(stated), ours) if stated == ours => format!("the list says {stated} points, and ours agree"),
        (Some(stated), ours) => format!("warning: the list says {stated} points, but what was read comes to {ours}"),
    };
    report.remark(remark, "");
}

fn points_text(points: Option<f64>) -> String {
    points.map(|points| format!("{} points", rounded(points))).unwrap_or_default()
}

/// What stays on a unit's card as text.
fn note(parts: impl IntoIterator<Item = String>) -> Option<Given> {
    let note = parts.into_iter().filter(|it| !it.is_empty()).map(|it| it.trim_end_matches('.').to_owned()).join(". ");
    let more = if text::is_longer_than(&note, CARD_CHARACTERS) { "..." } else { "" };
    (!note.is_empty()).then(|| ("note".to_owned(), format!("{note:.CARD_CHARACTERS$}{more}")))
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

/// A line with plain letters for the wide ones, and none of the `marks` of emphasis that a chat or an editor gives it.
fn unmarked(line: &str, marks: &[char]) -> String {
    let line = marks.iter().fold(line.to_owned(), |line, mark| line.replace(*mark, ""));
    tidy(&if line.is_ascii() { line } else { line.replace(['“', '”', '″'], "\"").nfkc().collect() })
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
