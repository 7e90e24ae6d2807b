//! The rosters of BattleScribe and New Recruit.

use itertools::Itertools;
use regex::regex;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::tree::{Node, TEXT};
use super::{ArmyList, ListedUnit, items, stats, together};
use crate::engine::{Profile, Stat, WeaponProfile};
use crate::store::roster::words::{Key, groups};

const POINTS: [&str; 5] = ["pts", "pt", "points", "point", "point s"];

/// The characteristics of a weapon that list its keywords.
const KEYWORDS: [&str; 5] = ["keywords", "ability", "special rules", "special", "type"];

const MELEE: &str = "Melee";

/// `None` if the tree is no roster.
pub fn read(tree: &Value, builder: &'static str) -> Option<Result<ArmyList, String>> {
    let roster = tree.get("roster").filter(|roster| roster.is_object())?;
    let currencies = || roster.all("costs").iter().map(|cost| Key::of(&cost.text("name")));
    let only = currencies().exactly_one().ok();
    let list = ArmyList { builder, name: roster.name("name"), ..ArmyList::default() };
    let mut reader = Reader { list, currencies: POINTS.map(Key::of).into_iter().chain(only).collect(), forces: 0 };
    Some(reader.own_cost(roster).and_then(|total| {
        reader.forces(roster, &[])?;
        Ok(ArmyList { total, ..reader.list })
    }))
}

struct Reader {
    list: ArmyList,
    /// The names under which points may stand.
    currencies: Vec<Key>,
    forces: usize,
}

/// A selection and all below it.
fn with_descendants(selection: &Value) -> Vec<&Value> {
    [selection].into_iter().chain(selection.all("selections").iter().flat_map(with_descendants)).collect()
}

fn is_of_type(selection: &Value, wanted: &str) -> bool {
    selection.text("type").eq_ignore_ascii_case(wanted)
}

fn is_unit_profile(profile: &Value) -> bool {
    ["unit", "model"].contains(&profile.text("typeName").to_lowercase().as_str())
}

fn is_mount(selection: &Value) -> bool {
    let categories = selection.all("categories").iter().map(|category| category.text("name"));
    let mut labels = [selection.text("type"), selection.text("group")].into_iter().chain(categories);
    labels.any(|label| {
        Key::of(&label).words().next_back().is_some_and(|word| ["mount", "mounts", "steed"].contains(&word))
    })
}

fn characteristics(profile: &Value) -> Vec<Stat> {
    let all = profile.all("characteristics").iter().map(|it| (it.name("name"), it.text(TEXT)));
    all.filter(|(_, value)| !["", "-"].contains(&value.as_str())).collect()
}

impl Reader {
    fn forces(&mut self, parent: &Value, above: &[String]) -> Result<(), String> {
        for force in parent.all("forces") {
            let name = ["customName", "name", "catalogueName"]
                .map(|key| force.name(key))
                .into_iter()
                .find(|it| !it.is_empty());
            let formations = name.into_iter().chain(above.iter().cloned()).collect_vec();
            self.forces += 1;

            for selection in force.all("selections") {
                self.selection(selection, &formations)?;
            }
            self.forces(force, &formations)?;
        }
        Ok(())
    }

    fn own_cost(&self, node: &Value) -> Result<Option<f64>, String> {
        let cost = node.all("costs").iter().find(|cost| self.currencies.contains(&Key::of(&cost.text("name"))));
        cost.map_or(Ok(None), |cost| cost.number("value"))
    }

    /// Each cost is already that of the selection's whole number.
    fn points(&self, selection: &Value) -> Result<Option<f64>, String> {
        with_descendants(selection)
            .into_iter()
            .map(|it| self.own_cost(it))
            .process_results(|costs| costs.flatten().sum1())
    }

    /// A selection directly under a force: a unit, or else a setting such as the battle's size.
    fn selection(&mut self, selection: &Value, formations: &[String]) -> Result<(), String> {
        let (figures, points, name) = (self.figures(selection, None)?, self.points(selection)?, selection.name("name"));
        if figures == 0 && !(is_of_type(selection, "unit") && points > Some(0.0)) {
            self.list.other_points += points.unwrap_or(0.0);
            self.list.remarks.push((0, "passed over what has no figures", name));
            return Ok(());
        }
        let profile = Profile { name, figures: Some(figures).filter(|it| *it > 0), points, ..Profile::default() };
        let (own_name, formations) = (selection.name("customName"), formations.to_vec());
        let unit = ListedUnit { own_name, formations, force: self.forces, profile, ..ListedUnit::default() };
        self.list.add(described(unit, selection)?)
    }

    fn figures(&mut self, selection: &Value, parent: Option<&Value>) -> Result<u32, String> {
        let counted_pattern = regex!(r"^([1-9][0-9]?) ?x? \p{Alphabetic}");
        let is_under = |wanted| parent.is_some_and(|parent| is_of_type(parent, wanted));
        let is_spell_effect =
            is_of_type(selection, "unit") && is_under("upgrade") && self.points(selection)? <= Some(0.0);
        if is_spell_effect || (parent.is_some() && is_mount(selection)) {
            return Ok(0);
        }
        let (mut models, mut others) = (0_u32, 0_u32);
        for child in selection.all("selections") {
            let is_model = with_descendants(child).into_iter().any(|it| is_of_type(it, "model"));
            let sum = if is_model { &mut models } else { &mut others };
            *sum = sum.saturating_add(self.figures(child, Some(selection))?);
        }
        let (is_model, profiles) = (is_of_type(selection, "model"), selection.all("profiles"));
        let (number, has_profile) = (selection.count("number")?.unwrap_or(1), profiles.iter().any(is_unit_profile));
        let name = selection.name("name");
        let may_be_counted = number == 1 && is_under("unit") && (is_model || has_profile || profiles.is_empty());
        Ok(match models.saturating_add(others) {
            0 if may_be_counted && let Some([count]) = groups(counted_pattern, &name) => {
                self.list.remarks.push((0, "took the figures from the name", name.clone()));
                count.parse().unwrap_or(1)
            }
            0 if is_model || has_profile => number,
            // A hero is a figure beside the warband that he holds, but not beside his horse.
            _ if is_model && has_profile => models.saturating_add(others.max(number)),
            below => below,
        })
    }
}

/// "Melee" is a keyword, whether a list has it as the kind of weapon or as its range.
fn weapon(name: String, count: u32, mut stats: Vec<Stat>, is_melee: bool) -> WeaponProfile {
    let is_listed = |(name, value): &mut Stat| KEYWORDS.contains(&Key::of(name).as_str()) || value == MELEE;
    let listed = stats.extract_if(.., is_listed).collect_vec();
    let keywords = listed.iter().flat_map(|(_, text)| items(text)).chain(is_melee.then_some(MELEE));
    WeaponProfile { name, count, stats, keywords: keywords.unique().map(str::to_owned).collect() }
}

/// Gives a unit the profile of most of its models, and all their weapons, keywords and abilities.
fn described(mut unit: ListedUnit, selection: &Value) -> Result<ListedUnit, String> {
    let (mut models, mut weapons, mut abilities, mut keywords) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for part in with_descendants(selection) {
        let count = part.count("number")?.unwrap_or(1);
        for profile in part.all("profiles") {
            let (name, all) = (profile.name("name"), characteristics(profile));
            let kind = profile.text("typeName").to_lowercase();
            if kind.contains("weapon") {
                weapons.push(weapon(name, count, all, kind.contains("melee")));
            } else if is_unit_profile(profile) {
                models.push((if is_mount(part) { 0 } else { count }, name, all));
            } else if let [(_, only)] = all.as_slice() {
                abilities.push(format!("{name}: {only}"));
            } else {
                abilities.push(format!("{name}: {}", stats(&all)));
            }
        }
        keywords.extend(["categories", "rules"].iter().flat_map(|key| part.all(key)).map(|it| it.name("name")));
        if part.all("profiles").is_empty() && part.all("selections").is_empty() && is_of_type(part, "upgrade") {
            keywords.push(part.name("name"));
        }
    }
    let counts = models.iter().map(|(count, _, all)| (all, u64::from(*count))).into_grouping_map().sum();
    unit.profile.stats =
        models.iter().rev().map(|(.., all)| all).max_by_key(|all| counts.get(all)).cloned().unwrap_or_default();
    let own = models.iter().filter(|(count, ..)| *count > 0).flat_map(|(.., all)| all);
    let usual: FxHashSet<&Stat> = unit.profile.stats.iter().collect();
    unit.profile.exceptions = own.filter(|stat| !usual.contains(stat)).cloned().collect();
    unit.profile.weapons = together(weapons);
    unit.profile.keywords = keywords.into_iter().filter(|it| !it.is_empty()).unique().collect();
    let others = models
        .iter()
        .filter(|(.., all)| *all != unit.profile.stats)
        .map(|(_, name, all)| format!("{name}: {}", stats(all)));
    unit.texts = others.chain(abilities).unique().collect();
    Ok(unit)
}
