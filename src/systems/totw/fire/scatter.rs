//! Section 5.8: fire that falls among several targets.

use super::hits::{Hits, roll_at, row};
use super::{Shot, Target};
use crate::engine::limits;
use crate::systems::totw::prelude::*;

/// The key under which players give how many dice fell on each target but the last.
pub const FALL: ParamName = ParamName::new("fall");
pub const FALL_HELP: &str = "With several targets, how many dice fell on each but the last";

/// The order in which the dice are thrown. The chances are the same either way.
#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    /// Each die's target, and then its effect.
    DieByDie,
    /// How many fall on each target, and then the hits on each.
    Together,
}

impl Sharing {
    pub fn of(cx: &Cx, together: bool) -> Self {
        if together || !cx.given(FALL).is_empty() { Self::Together } else { Self::DieByDie }
    }
}

pub fn together_arg() -> Arg {
    Arg::key("With several targets, all the dice are shared out before any is rolled for effect").advanced()
}

/// What falls on each target.
pub fn scatter<'t>(
    cx: &mut Cx<'t>,
    shots: &[Shot<'t>],
    targets: &[Target],
    sharing: Sharing,
) -> Result<Vec<Hits>, NotPlayed> {
    if let Some(shot) = shots.iter().find(|shot| shot.groups > limits::DICE_IN_A_ROLL) {
        return refuse("5.8", format_args!("{} has too many dice to scatter", shot.who));
    }
    match sharing {
        Sharing::DieByDie => die_by_die(cx, shots, targets),
        Sharing::Together => together(cx, handfuls(shots), targets),
    }
}

fn part_of<'t>(shot: &Shot<'t>, groups: u32, odd: u32) -> Shot<'t> {
    Shot { who: shot.who.clone(), own: shot.own.clone(), aim: None, groups, odd, ..*shot }
}

fn die_by_die<'t>(cx: &mut Cx<'t>, shots: &[Shot<'t>], targets: &[Target]) -> Result<Vec<Hits>, NotPlayed> {
    let mut fallen = vec![Hits::default(); targets.len()];
    for shot in shots {
        let dice = (0..shot.groups).map(|_| (1, 0)).chain((shot.odd > 0).then_some((0, shot.odd)));
        for (groups, odd) in dice {
            let place = draw(cx, "5.8", &shot.who, targets.iter().map(|target| &target.handle))?;
            let Some((target, hits)) = targets.iter().zip(&mut fallen).nth(place) else { continue };
            let die = part_of(shot, groups, odd);
            let (attack, purpose) = (die.against(cx, target), format!("at {}", target.handle));
            let scored = cx.roll(&Roll::new("5.1", &purpose).row(row(&die, &attack)))?.iter().sum();
            hits.add(cx, &die, target, scored);
        }
    }
    Ok(fallen)
}

/// Full groups that need the same scores make one handful. Each part group is a handful by itself.
fn handfuls<'t>(shots: &[Shot<'t>]) -> Vec<Shot<'t>> {
    let mut handfuls: Vec<Shot<'t>> = Vec::new();
    for shot in shots.iter().filter(|shot| shot.groups > 0) {
        let is_alike = |it: &&mut Shot<'t>| {
            (it.weapon, it.inches, it.band) == (shot.weapon, shot.inches, shot.band) && it.own == shot.own
        };
        match handfuls.iter_mut().find(is_alike) {
            Some(handful) => handful.groups = handful.groups.saturating_add(shot.groups),
            None => handfuls.push(part_of(shot, shot.groups, 0)),
        }
    }
    handfuls.extend(shots.iter().filter(|shot| shot.odd > 0).map(|shot| part_of(shot, 0, shot.odd)));
    handfuls
}

fn together<'t>(cx: &mut Cx<'t>, mut left: Vec<Shot<'t>>, targets: &[Target]) -> Result<Vec<Hits>, NotPlayed> {
    let mut shares = Vec::new();
    for (still_to_come, target) in (0..targets.len() as u32).rev().zip(targets) {
        shares.push(match still_to_come {
            0 => std::mem::take(&mut left),
            others => take_share(cx, &mut left, target, others + 1)?,
        });
    }
    let roll = |(share, target): (Vec<Shot<'t>>, _)| match share.is_empty() {
        true => Ok(Hits::default()),
        false => roll_at(cx, &share, target, false),
    };
    shares.into_iter().zip(targets).map(roll).collect()
}

/// Takes from `left` the dice that fall on this target, which is one of `among`.
fn take_share<'t>(
    cx: &mut Cx<'t>,
    left: &mut Vec<Shot<'t>>,
    target: &Target,
    among: u32,
) -> Result<Vec<Shot<'t>>, NotPlayed> {
    if left.is_empty() {
        return Ok(Vec::new());
    }
    let (die, up_to) = if 6 % among == 0 { (Die::D6, 6 / among) } else { (Die::Sided(among), 1) };
    let rows = left.iter().map(|shot| DiceRow::new(&shot.who, die.times(shot.groups.max(1)).at_most(signed(up_to))));
    let counts = cx.roll(&Roll::new("5.8", &format!("to fall on {}", target.handle)).rows(rows).counted_as(FALL))?;
    let mut share = Vec::new();
    for (shot, count) in left.iter_mut().zip(counts).filter(|(_, count)| *count > 0) {
        let (groups, odd) = (count.min(shot.groups), std::mem::take(&mut shot.odd));
        shot.groups -= groups;
        share.push(part_of(shot, groups, odd));
    }
    left.retain(|shot| shot.groups > 0 || shot.odd > 0);
    Ok(share)
}

/// Dices evenly for one of several targets, and returns its place.
pub fn draw<'i>(
    cx: &mut Cx,
    section: &str,
    who: &Id,
    names: impl Iterator<Item = &'i Id> + Clone,
) -> Result<usize, NotPlayed> {
    let count = u32::try_from(names.clone().count()).unwrap_or(u32::MAX);
    if count < 2 {
        return Ok(0);
    }
    let faces = || (1..).zip(names.clone());
    let key = std::fmt::from_fn(|f| {
        write!(f, "{}", faces().format_with(", ", |(face, name), f| f(&format_args!("{face} {name}"))))
    });
    Ok(roll_for(cx, section, "for which is hit", who, Die::Sided(count).one(), &key)?.saturating_sub(1) as usize)
}
