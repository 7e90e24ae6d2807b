//! One throw in which several things are counted, such as its hits and its sixes.

use itertools::{Itertools, iproduct};

use super::{DiceSource, Thrower};
use crate::engine::dice::Tree;
use crate::engine::work::Work;
use crate::engine::{Dice, DiceRow, Die, Id, NotPlayed, ParamName, Refusal, Roll, Totals, Value, text};

/// The faces that one count takes. Bands may overlap.
#[derive(Clone, Copy)]
pub struct Band<'a> {
    pub name: &'a str,
    /// Where players may give their own count. Either every band of a throw has one, or none has.
    pub key: Option<ParamName<'static>>,
    pub low: i32,
    pub high: i32,
}

impl Band<'_> {
    fn holds(&self, face: u32) -> bool {
        (i64::from(self.low)..=i64::from(self.high)).contains(&face.into())
    }

    /// The face below its lowest, and its highest, as far as the die goes.
    fn edges(&self, die: Die) -> (i64, i64) {
        let within = |face: i64| face.clamp(i64::from(die.lowest()) - 1, die.highest().into());
        let below = within(i64::from(self.low) - 1);
        (below, within(self.high.into()).max(below))
    }
}

impl Thrower<'_> {
    /// The count of each band, and the faces unless players gave the counts.
    ///
    /// The bands are asked for one by one. The first answer that is not a count settles the whole throw.
    pub fn count_faces(
        &mut self,
        (section, purpose): (&str, &str),
        who: &Id,
        dice: Dice,
        bands: &[Band],
    ) -> Result<(Totals, Option<Vec<u32>>), NotPlayed> {
        dice.check_count()?;
        let is_given = self.gives_counts(bands)?;
        let uncounted = || bands.iter().filter_map(|band| Some((band.key?.as_str(), None)));
        if let (DiceSource::EveryOutcome(tree), true) = (&mut self.source, !is_given && self.given.is_empty()) {
            self.counts.extend(uncounted());
            return Ok((one_outcome(tree, dice, bands), None));
        }
        let before = (self.counts.len(), self.rolled.as_ref().map_or(0, |rolled| rolled.answers.len()));
        let can_score = |band: &Band| dice.between(band.low, band.high).most() > 0;
        let mut counts = Totals::new();
        for band in bands {
            let (least, most) = room(dice, bands, &counts);
            if let Some(key) = band.key.filter(|_| most == 0 && !is_given && bands.iter().any(can_score)) {
                self.counts.push((key.as_str(), Some(0)));
                counts.push(0);
                continue;
            }
            let roll = Roll::new(section, purpose);
            let roll = match band.key {
                Some(key) => {
                    let mut row = DiceRow::new(who, dice.between(band.low, band.high));
                    row.ceiling = most;
                    roll.row(row).counted_as(key)
                }
                None => roll.row(DiceRow::new(who, dice)),
            };
            let answered = self.rolled.as_ref().map_or(0, |rolled| rolled.answers.len());
            let count = self.throw(&roll)?.iter().sum();
            if band.key.is_none() || self.counts.last().is_none_or(|(_, count)| count.is_none()) {
                self.counts.truncate(before.0);
                self.counts.extend(uncounted());
                self.rolled.iter_mut().for_each(|rolled| drop(rolled.answers.drain(before.1..answered)));
                let count = |band: &Band| self.last_faces.iter().filter(|face| band.holds(**face)).count() as u32;
                return Ok((bands.iter().map(count).collect(), Some(self.last_faces.to_vec())));
            }
            if count < least {
                let reason =
                    format!("{}={count} is impossible: with the other counts it is at least {least}", band.name);
                return Err(Refusal::new(reason).into());
            }
            counts.push(count);
        }
        Ok((counts, None))
    }

    fn gives_counts(&self, bands: &[Band]) -> Result<bool, Refusal> {
        let keys = || bands.iter().filter_map(|band| band.key);
        let is_given = |key: &ParamName| self.counts_left(key.as_str()).first().is_some_and(|it| *it != Value::Nothing);
        let given = keys().filter(is_given).count();
        if given > 0 && given < bands.len() {
            let keys = text::listed(keys().map(|key| format!("{key}=")), "and");
            return Err(Refusal::new(format!("{keys} are counted in one throw: give them all, or the faces")));
        }
        Ok(given > 0)
    }
}

/// The least and the most that the next band can count, after those before it.
fn room(dice: Dice, bands: &[Band], counts: &[u32]) -> (u32, u32) {
    let edges = bands.iter().take(counts.len() + 1).map(|band| band.edges(dice.die)).collect_vec();
    let ends = [i64::from(dice.die.lowest()) - 1, dice.die.highest().into()];
    let cuts = edges.iter().flat_map(|(below, top)| [*below, *top]).chain(ends).sorted().dedup().collect_vec();
    let place = |cut: i64| cuts.partition_point(|lower| *lower < cut);
    let (all, size) = (i64::from(dice.count), cuts.len());
    // `most[a][b]` bounds the dice up to cut b, less those up to cut a. The shortest paths tighten each bound.
    let mut most = (0..size).map(|a| (0..size).map(|b| if a < b { all } else { 0 }).collect_vec()).collect_vec();
    most[size - 1][0] = -all;
    for ((below, top), count) in edges.iter().zip(counts) {
        let (a, b, count) = (place(*below), place(*top), i64::from(*count));
        (most[a][b], most[b][a]) = (most[a][b].min(count), most[b][a].min(-count));
    }
    Work::Glance.count(size.pow(3));
    for (via, a, b) in iproduct!(0..size, 0..size, 0..size) {
        most[a][b] = most[a][b].min(most[a][via] + most[via][b]);
    }
    let (a, b) = edges.last().map_or((0, 0), |(below, top)| (place(*below), place(*top)));
    (u32::try_from(-most[b][a]).unwrap_or(0), u32::try_from(most[a][b]).unwrap_or(0))
}

/// Faces that lie in the same bands are alike, so it is enough to ask how many dice show each such group.
fn one_outcome(tree: &mut Tree, dice: Dice, bands: &[Band]) -> Totals {
    let are_alike = |one: u32, other: u32| bands.iter().all(|band| band.holds(one) == band.holds(other));
    let counted = dice.die.faces().filter(|face| bands.iter().any(|band| band.holds(*face)));
    let (mut counts, mut sides, mut left) = (Totals::from_elem(0, bands.len()), dice.die.sides(), dice.count);
    Work::Glance.count(bands.len() * sides as usize);
    for (size, face) in counted.dedup_by_with_count(|one, other| are_alike(*one, *other)) {
        let showing = tree.total([Die::Sided(sides).times(left).at_most(size as i32)].iter(), u32::MAX);
        (sides, left) = (sides - size as u32, left - showing);
        counts.iter_mut().zip(bands).filter(|(_, band)| band.holds(face)).for_each(|(count, _)| *count += showing);
    }
    counts
}
