//! What dialogs start from when positions are kept. Without them, each of these leaves a dialog as it is.

use itertools::Itertools;

use crate::battle::Tabletop;
use crate::engine::{Id, Inches, Pick, Spot, Suggestion, World};

/// A look from one spot to another.
#[derive(Clone, Copy)]
pub struct Sightline {
    pub from: Spot,
    pub to: Spot,
    pub range: Inches,
    pub is_clear: bool,
}

impl Sightline {
    fn label(self, pick: Pick) -> Pick {
        let sight = if self.is_clear { "" } else { ", out of sight" };
        let label = format!("about {}\"{sight} {}", self.range, pick.label);
        pick.label(label.trim_end())
    }
}

impl<R: Tabletop> World<'_, R> {
    fn spot_called(&self, id: &Id) -> Option<Spot> {
        self.whereabouts(self.piece_or_alias(id)?)
    }

    fn look(&self, from: Spot, to: Spot) -> Sightline {
        let survey = self.survey();
        // Halves keep a measurement such as 12.5 on the right side of a range band.
        let range = Inches::from((survey.range(from, to) * 2.0).ceil().max(1.0) as u32).halved();
        Sightline { from, to, range, is_clear: survey.sees(from, to) }
    }

    pub fn sightline(&self, from: &Id, to: &Id) -> Option<Sightline> {
        Some(self.look(self.spot_called(from)?, self.spot_called(to)?))
    }

    pub fn range_between(&self, from: &Id, to: &Id) -> Option<Inches> {
        self.sightline(from, to).map(|line| line.range)
    }

    /// The best look that any of its enemies has at a piece.
    pub fn best_look_at(&self, id: &Id) -> Option<Sightline> {
        let (side, to) = (self.piece_or_alias(id)?.side.as_ref(), self.spot_called(id)?);
        let looks = self.crowd(side).enemies.into_iter().map(|from| self.look(from, to));
        looks.min_by_key(|line| (!line.is_clear, line.range))
    }

    /// Puts first the targets that are in sight and near, and starts on the first unless it starts on one in sight.
    pub fn aimed_from(&self, firer: &Id, targets: Suggestion) -> Suggestion {
        self.ranked(targets, |target| self.sightline(firer, target))
    }

    /// Whether no enemy seems to be in sight within a firer's reach, which may have no limit.
    pub fn seems_to_have_no_shot(&self, firer: &Id, reach: Option<Inches>) -> bool {
        let Some((piece, from)) = self.piece(firer).zip(self.spot_called(firer)) else { return false };
        let mut looks = self.crowd(piece.side.as_ref()).enemies.into_iter().map(|enemy| self.look(from, enemy));
        !looks.any(|line| line.is_clear && reach.is_none_or(|reach| line.range <= reach))
    }

    /// Ranks blinds as targets are ranked, from whichever enemy has the best look at each.
    pub fn easiest_to_spot(&self, blinds: Suggestion) -> Suggestion {
        self.ranked(blinds, |blind| self.best_look_at(blind))
    }

    fn ranked(&self, mut targets: Suggestion, look: impl Fn(&Id) -> Option<Sightline>) -> Suggestion {
        if !self.keeps_positions() {
            return targets;
        }
        let is_moving = |pick: &Pick| self.piece_or_alias(&Id::new(&pick.value)).is_some_and(|it| self.is_acting(it));
        let seen = targets.picks.drain(..).map(|pick| (look(&Id::new(&pick.value)), pick));
        let rank = |(line, pick): &(Option<Sightline>, Pick)| {
            (line.is_none(), line.map(|line| (!line.is_clear, !is_moving(pick), line.range)))
        };
        let seen = seen.sorted_by_key(rank).collect_vec();
        let in_sight = || seen.iter().filter(|(line, _)| line.is_some_and(|it| it.is_clear)).map(|(_, it)| &it.value);
        let standing = in_sight().find(|value| targets.default.as_ref() == Some(value));
        let default = standing.or(in_sight().next()).cloned();
        let picks = seen.into_iter().map(|(line, pick)| line.into_iter().fold(pick, |pick, line| line.label(pick)));
        Suggestion { picks: picks.collect(), default, ..targets }
    }

    /// Puts the nearest first, in sight or not, and starts on it.
    pub fn nearest_to(&self, attacker: &Id, mut enemies: Suggestion) -> Suggestion {
        if self.spot_called(attacker).is_none() {
            return enemies;
        }
        let seen = enemies.picks.drain(..).map(|pick| (self.sightline(attacker, &Id::new(&pick.value)), pick));
        let seen = seen.sorted_by_key(|(line, _)| (line.is_none(), line.map(|line| line.range)));
        let picks = seen.map(|(line, pick)| line.into_iter().fold(pick, |pick, line| line.label(pick))).collect_vec();
        Suggestion { default: picks.first().map(|pick| pick.value.clone()), picks, ..enemies }
    }

    /// The whole inches from a piece to its nearest enemy, for putting the likeliest attackers first.
    pub fn gap_to_the_enemy(&self, id: &Id) -> Option<u32> {
        let (side, at) = (self.piece(id)?.side.as_ref(), self.spot_called(id)?);
        self.crowd(side).enemies.into_iter().map(|enemy| at.distance(enemy) as u32).min()
    }
}
