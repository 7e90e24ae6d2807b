//! The lists of One Page Rules' Army Forge, as JSON and as text.

use itertools::Itertools;
use regex::regex;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::tree::Node;
use super::{ArmyList, ListedUnit, items, together, unmarked};
use crate::engine::{Profile, Stat, WeaponProfile, limits, text};
use crate::store::roster::sheet::{MOST_CELLS, MOST_ROWS, as_name, too_many};
use crate::store::roster::words::groups;

const BUILDER: &str = "Army Forge";

/// The copies, name, size, quality, defense, points and rules of `2x Spears [10] Q4+ D5+ | 90pts | Fearless`.
fn text_unit(line: &str) -> Option<[&str; 7]> {
    let pattern = regex!(
        r"(?i)^(?:([0-9]{1,9}) ?[x×] )?(.+?) ?\[([0-9]{1,9})\] ?Q ?([0-9]+\+?) ?D ?([0-9]+\+?)(?: ?\| ?([0-9]{1,9}) ?pts)?(?: ?\|(.*))?$"
    );
    groups(pattern, line.contains('[').then_some(line)?)
}

fn stats<const N: usize>(all: [(&str, String); N]) -> Vec<Stat> {
    all.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| (name.to_owned(), value)).collect()
}

/// A list has no commands, so it is one.
fn listed(list: &ArmyList, line: usize, profile: Profile) -> ListedUnit {
    let formations = Vec::from_iter(Some(list.name.clone()).filter(|name| !name.is_empty()));
    ListedUnit { line, formations, profile, ..ListedUnit::default() }
}

/// `None` if the tree is not Army Forge's.
pub fn from_json(tree: &Value) -> Option<Result<ArmyList, String>> {
    let root = tree.get("list").unwrap_or(tree);
    let has = |key: &str| root.all("units").iter().any(|unit| unit.get(key).is_some());
    match (has("quality"), has("selectionId")) {
        (true, _) => Some(read_json(root)),
        (false, true) => {
            Some(Err("this Army Forge file has only the ids of its units; share the list as text instead".into()))
        }
        (false, false) => None,
    }
}

fn read_json(root: &Value) -> Result<ArmyList, String> {
    let mut list = ArmyList {
        builder: BUILDER,
        name: root.name("name"),
        total: root.number("listPoints")?,
        ..ArmyList::default()
    };
    let is_second_half = |unit: &&Value| unit.text("combined") == "true" && !unit.text("joinToUnit").is_empty();
    let (halves, whole): (Vec<_>, Vec<_>) = root.all("units").iter().partition(is_second_half);
    let names: FxHashMap<_, _> =
        root.all("units").iter().map(|unit| (unit.text("selectionId"), unit.name("name"))).collect();
    let mut places = FxHashMap::default();
    for unit in whole.into_iter().chain(halves) {
        let (profile, joins) = (json_profile(unit)?, unit.text("joinToUnit"));
        let other_half =
            places.get(&joins).filter(|_| is_second_half(&unit)).and_then(|place: &usize| list.units.get_mut(*place));
        if let Some(ListedUnit { profile: first, .. }) = other_half {
            first.figures = first.figures.zip(profile.figures).map(|(one, other)| one.saturating_add(other));
            first.points = first.points.into_iter().chain(profile.points).sum1();
            first.keywords.extend(profile.keywords);
            first.weapons.extend(profile.weapons);
            continue;
        }
        let texts =
            Vec::from_iter(names.get(&joins).filter(|_| !joins.is_empty()).map(|host| format!("Joined to {host}")));
        places.insert(unit.text("selectionId"), list.units.len());
        list.add(ListedUnit { own_name: unit.name("customName"), texts, ..listed(&list, 0, profile) })?;
    }
    for Profile { weapons, keywords, .. } in list.units.iter_mut().map(|unit| &mut unit.profile) {
        (*weapons, *keywords) = (together(std::mem::take(weapons)), keywords.drain(..).unique().collect());
    }
    let figures: u64 = list.units.iter().filter_map(|unit| unit.profile.figures).map(u64::from).sum();
    if let Some(stated) = root.count("modelCount")?.filter(|stated| u64::from(*stated) != figures) {
        list.remarks.push((
            0,
            "warning: the figures that were read differ from the list's own count",
            stated.to_string(),
        ));
    }
    Ok(list)
}

fn json_profile(unit: &Value) -> Result<Profile, String> {
    let id = unit.text("id");
    // An upgrade lists its cost for every unit that may take it.
    let upgrade = |upgrade: &Value| {
        let option = upgrade.child("option");
        option.all("costs").iter().find(|cost| cost.text("unitId") == id).unwrap_or(option).number("cost")
    };
    let costs = [unit.number("cost")].into_iter().chain(unit.all("selectedUpgrades").iter().map(upgrade));
    let roll = |key| unit.count(key).map(|score| score.map(|score| format!("{score}+")).unwrap_or_default());
    let mut profile = Profile {
        name: unit.name("name"),
        figures: unit.count("size")?,
        points: costs.process_results(|costs| costs.flatten().sum1())?,
        stats: stats([("Quality", roll("quality")?), ("Defense", roll("defense")?)]),
        keywords: unit.all("rules").iter().map(rule).collect(),
        ..Profile::default()
    };
    json_loadout(unit.all("loadout"), 1, &mut profile)?;
    Ok(profile)
}

/// `Tough(3)`
fn rule(rule: &Value) -> String {
    match rule.name("rating").as_str() {
        "" => rule.name("name"),
        rating => format!("{}({rating})", rule.name("name")),
    }
}

/// Weapons, and items that hold further weapons and rules.
fn json_loadout(loadout: &[Value], holders: u32, profile: &mut Profile) -> Result<(), String> {
    for item in loadout {
        let count = item.count("count")?.unwrap_or(holders);
        if item.get("attacks").is_some() {
            let range = item.count("range")?.filter(|range| *range > 0).map(|range| format!("{range}\""));
            let stats = stats([("Range", range.unwrap_or_default()), ("Attacks", item.name("attacks"))]);
            let keywords = item.all("specialRules").iter().map(rule).collect();
            profile.weapons.push(WeaponProfile { name: item.name("name"), count, stats, keywords });
        } else {
            profile.keywords.push(rule(item));
            json_loadout(item.all("content"), count, profile)?;
        }
    }
    Ok(())
}

/// `None` if no line is one of Army Forge's units.
pub fn from_text(text: &str) -> Option<Result<ArmyList, String>> {
    let lines = || {
        (1..)
            .zip(text.lines())
            .filter(|(_, line)| !line.trim().is_empty())
            .map(|(number, line)| (number, unmarked(line.trim_start_matches(['#', '>', '-', ' ']), &['*', '`'])))
    };
    lines().take(limits::FAULTS).find(|(_, line)| text_unit(line).is_some())?;
    Some(if text.lines().filter(|line| !line.is_empty()).nth(MOST_ROWS).is_some() {
        Err(too_many())
    } else {
        read_text(lines())
    })
}

fn read_text(lines: impl Iterator<Item = (usize, String)>) -> Result<ArmyList, String> {
    let header_pattern = regex!(r"(?i)^\+\+ ?(.*?) ?(?:\(v[0-9.]+\) ?)?(?:\[[^\]]*?([0-9]{1,9}) ?pts\].*)?\+\+$");
    let cut_short_pattern = regex!(r"(?i)\[[0-9]+\]|\| ?[0-9]+ ?pts");
    let joined_pattern = regex!(r"(?i)^\W*joined\W+to\W*$");
    let mut list = ArmyList { builder: BUILDER, ..ArmyList::default() };
    // The units of the latest line start here, and the hero who joins the next is there.
    let (mut latest, mut joining): (usize, Option<usize>) = (0, None);
    let mut cells = 0;
    for (number, line) in lines {
        // Copies let a short line ask for a great deal.
        let mut spend = |copies: usize| {
            cells += copies * (1 + line.matches(',').count() + line.len() / 100);
            if cells > MOST_CELLS { Err(too_many()) } else { Ok(()) }
        };
        if text::is_longer_than(&line, limits::LINE_CHARACTERS) {
            return Err(format!("line {number}: a line has at most {} characters", limits::LINE_CHARACTERS));
        } else if let Some([name, total]) = groups(header_pattern, &line) {
            if !list.units.is_empty() {
                return Err(format!("line {number}: a second list starts here; give each side a file of its own"));
            }
            (list.name, list.total) = (as_name(name), total.parse().ok());
        } else if let Some([copies, name, size, quality, defense, points, rules]) = text_unit(&line) {
            let stats = stats([("Quality", quality.to_owned()), ("Defense", defense.to_owned())]);
            let (name, figures, points) = (as_name(name), size.parse().ok(), points.parse().ok());
            if let Some(hero) = joining.take().and_then(|hero| list.units.get_mut(hero)) {
                hero.texts.push(format!("Joined to {name}"));
            }
            let profile = Profile {
                name,
                figures,
                points,
                stats,
                keywords: items(rules).map(str::to_owned).collect(),
                ..Profile::default()
            };
            latest = list.units.len();
            (0..copies.parse().unwrap_or(1))
                .try_for_each(|_| spend(1).and_then(|()| list.add(listed(&list, number, profile.clone()))))?;
        } else if joined_pattern.is_match(&line) {
            joining = Some(latest);
        } else if let Some(weapons) =
            items(&line).map(text_weapon).collect::<Option<Vec<_>>>().filter(|_| !list.units.is_empty())
        {
            spend(list.units.len() - latest)?;
            list.units.iter_mut().skip(latest).for_each(|unit| unit.profile.weapons.extend(weapons.clone()));
        } else if cut_short_pattern.is_match(&line) {
            return Err(format!(
                "line {number}: `{line:.60}` is not a whole unit, such as `Spears [10] Q4+ D5+ | 90pts`"
            ));
        } else {
            list.remarks.push((number, "passed over what is neither a unit nor its weapons", line));
        }
    }
    Ok(list)
}

/// `10x Slings (18", A1, AP(1))`
fn text_weapon(text: &str) -> Option<WeaponProfile> {
    let weapon_pattern = regex!(r"(?i)^(?:([0-9]{1,6}) ?[x×] )?([^(]+?) ?\((.*)\)$");
    let stat_pattern = regex!(r#"(?i)^(?:([0-9]+(?:"|''))|A([0-9]+))$"#);
    let [count, name, details] = groups(weapon_pattern, text)?;
    let mut weapon =
        WeaponProfile { name: as_name(name), count: count.parse().unwrap_or(1), ..WeaponProfile::default() };
    for detail in items(details) {
        match groups(stat_pattern, detail) {
            Some([range, attacks]) => {
                weapon.stats.extend(stats([("Range", range.to_owned()), ("Attacks", attacks.to_owned())]))
            }
            None => weapon.keywords.push(detail.to_owned()),
        }
    }
    Some(weapon)
}
