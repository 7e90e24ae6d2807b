//! Supply routes, depots and naval supply.

use rustc_hash::FxHashMap;

use super::data::{Alliance, Area, Feature, Link, LinkFeature, Path};
use super::pieces::{Depot, Force};
use super::secrets::announce;
use super::{Cx, Theatre, section};
use crate::engine::{Id, NotPlayed, Refusal, text};

/// A force's route to its nearest source, empty if it stands on one; or else why it has none.
pub fn trace<'m>(world: &Theatre<'m>, force: &Force) -> Result<Path<'m>, String> {
    let (map, most) = (world.map(), world.figures().attrition.supply_links as usize);
    let is_source = |area: &Area| source_at(world, force, area).is_some();
    let in_the_field = world.forces().filter(|force| !force.garrison);
    let occupiers: FxHashMap<&Id, Alliance> = in_the_field.map(|force| (&force.area, force.alliance)).collect();
    // The enemy bars the areas that he occupies, and his fortresses that nobody invests.
    let is_barred = |area: &Area| match occupiers.get(&area.id) {
        Some(occupier) => *occupier != force.alliance,
        None => world.is_fortress_of(area, force.alliance.enemy()),
    };
    let by_sea = world.figures().movement.by_sea.contains(&force.alliance);
    let usable = |link: &Link| by_sea || !link.is(LinkFeature::Sea);
    let free = match map.path_to(&force.area, |area, link| usable(link) && !is_barred(area), is_source) {
        Some(path) if path.len() <= most => return Ok(path),
        too_long => too_long,
    };
    let direct = map.path_to(&force.area, |_, link| usable(link), is_source).filter(|path| path.len() <= most);
    let direct = direct.unwrap_or_default();
    Err(match (direct.iter().find(|area| is_barred(area)), direct.last(), free) {
        (Some(cut), Some(source), _) => {
            format!("the enemy at {cut} cuts the way to {source}, and no free route is within {most} links")
        }
        (_, _, Some(far)) => {
            let source = far.last().map_or("", |area| &area.name);
            format!("the nearest source, {source}, is {} links away, and the limit is {most}", far.len())
        }
        _ => "no free route leads to any source".to_owned(),
    })
}

/// What kind of source an area is for this force, if any.
pub fn source_at(world: &Theatre, force: &Force, area: &Area) -> Option<&'static str> {
    if area.gives_supply() && world.holder(area) == Some(force.alliance) {
        return Some(if area.is(Feature::Fortress) { "fortress" } else { "capital" });
    }
    let mut depots = world.campaign().depots.iter();
    depots.find(|depot| depot.area == area.id && depot.army == force.army && !depot.is_new).map(Depot::kind)
}

/// "Supplied from the fortress at Elvas, 2 links away."
pub fn sentence(world: &Theatre, force: &Force, traced: &Result<Path, String>) -> String {
    let path = match traced {
        Ok(path) => path,
        Err(why) => return format!("Out of supply: {why}."),
    };
    let Some(source) = path.last().copied().or(world.map().find(&force.area)) else { return String::new() };
    let kind = source_at(world, force, source).unwrap_or_default();
    match path.len() as u32 {
        0 => format!("Supplied from the {kind} where it stands."),
        links => format!("Supplied from the {kind} at {source}, {} away.", text::counted(links, "link", "links")),
    }
}

impl Depot {
    pub fn kind(&self) -> &'static str {
        if self.naval { "naval supply port" } else { "depot" }
    }
}

/// Makes a source where a force stands, or maintains one that its army has.
pub fn establish(cx: &mut Cx, force: &Force, area: &Area, naval: bool) -> Result<(), NotPlayed> {
    let new = Depot {
        army: force.army.clone(),
        alliance: force.alliance,
        area: area.id.clone(),
        naval,
        is_new: true,
        is_spent: false,
    };
    let (kind, army) = (new.kind(), cx.army_name(&force.army).to_owned());
    let is_same = |depot: &&mut Depot| depot.army == force.army && depot.area == area.id && depot.naval == naval;
    if let Some(depot) = cx.campaign_mut().depots.iter_mut().find(is_same) {
        depot.is_spent = false;
        announce(cx, section::ATTRITION, format_args!("{army} maintains its {kind} at {area} for another activation."));
        return Ok(());
    }
    if area.id != force.area {
        return Err(Refusal::under(section::ATTRITION, format!("{army} has no {kind} at {area} to maintain")).into());
    }
    if naval && !area.is(Feature::Port) {
        cx.forbid(section::ATTRITION, format_args!("{area} is not a port"))?;
    }
    if cx.is_besieged(force) {
        cx.forbid(section::ATTRITION, format_args!("the besieger controls {area}"))?;
    }
    cx.campaign_mut().depots.push(new);
    announce(cx, section::ATTRITION, format_args!("{army} has a {kind} at {area}, from the end of this activation."));
    Ok(())
}

/// As an army's activation begins, its sources grow one activation older.
pub fn age(cx: &mut Cx, army: &Id) {
    close(cx, "was not maintained, and is gone", |depot| depot.army == *army && depot.is_spent);
    for depot in cx.campaign_mut().depots.iter_mut().filter(|depot| depot.army == *army) {
        depot.is_spent = true;
    }
}

pub fn overrun(cx: &mut Cx, area: &Area, by: Alliance) {
    close(cx, "is overrun and destroyed", |depot| depot.area == area.id && depot.alliance != by);
}

fn close(cx: &mut Cx, fate: &str, goes: impl Fn(&Depot) -> bool) {
    for depot in cx.campaign().depots.iter().filter(|depot| goes(depot)).cloned().collect::<Vec<_>>() {
        let area = cx.map().name_of(&depot.area);
        announce(cx, section::ATTRITION, format_args!("The {} at {area} {fate}.", depot.kind()));
        cx.campaign_mut().depots.retain(|other| *other != depot);
    }
}
