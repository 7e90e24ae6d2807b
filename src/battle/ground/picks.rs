//! The places and enemies that a dialog offers, each on one key.

use itertools::{Itertools, chain};

use super::heading::{AHEAD, BACK};
use crate::battle::Tabletop;
use crate::engine::{Footing, Id, Pick, Suggestion, World};

impl<R: Tabletop> World<'_, R> {
    /// Where a piece might head for.
    pub fn suggest_headings(&self, mover: Option<&Id>) -> Suggestion {
        let straight = [Pick::new(AHEAD).key('+'), Pick::new(BACK).key('-')];
        let mut suggestion = self.suggest_places(mover);
        suggestion.picks.splice(..0, straight.into_iter().filter(|_| suggestion.required));
        suggestion
    }

    /// Where it might be. A place has the same letter for every piece, and the nearest enemies have the digits.
    pub fn suggest_places(&self, piece: Option<&Id>) -> Suggestion {
        let piece = piece.and_then(|id| self.piece(id));
        let Some((piece, from)) = piece.and_then(|it| Some((it, self.whereabouts(it)?))) else {
            return Suggestion::relevant_if(false);
        };
        let (terrain, about) = (self.terrain(), |inches: f32| format!("{inches:.0}\""));
        let named = terrain.places.iter().filter(|place| place.going < Footing::Impassable);
        let named = named.sorted_by_key(|place| place.objective.is_none());
        let mut places = named.map(|it| Pick::new(&it.id).label(about(it.area().distance(from)))).collect_vec();
        let mut sectors = terrain.sectors.iter().map(|sector| Pick::new(&sector.id)).collect_vec();

        let enemies = self.in_plain_sight().into_iter().filter(|(other, _)| other.side != piece.side);
        let enemies = enemies.sorted_by_key(|(enemy, at)| ((*at - from).square_length() as u32, enemy.handle()));
        let mut enemies =
            enemies.map(|(enemy, at)| Pick::new(enemy.handle()).label(about(from.distance(at)))).collect_vec();
        enemies.iter_mut().zip('1'..='9').for_each(|(pick, digit)| pick.key = Some(digit));

        // A capital with which an enemy's name begins is left for typing that name.
        let is_initial = |letter: &char| enemies.iter().any(|pick| pick.value.starts_with(*letter));
        let mut free = ('a'..='z').chain(('A'..='Z').filter(|letter| !is_initial(letter))).collect_vec();
        give_letters(&mut places, &mut free, 1);
        for picks in [&mut places, &mut sectors, &mut enemies] {
            give_letters(picks, &mut free, usize::MAX);
        }
        for (pick, key) in chain!(&mut places, &mut sectors, &mut enemies).filter(|it| it.key.is_none()).zip(free) {
            pick.key = Some(key);
        }
        Suggestion { required: true, ..Suggestion::among(chain!(places, enemies, sectors)) }
    }
}

/// Gives each pick that has no key one of the first so many letters of its name, if any is free.
fn give_letters(picks: &mut [Pick], free: &mut Vec<char>, letters: usize) {
    for pick in picks.iter_mut().filter(|pick| pick.key.is_none()) {
        let name = pick.value.to_lowercase();
        let place = name.chars().take(letters).find_map(|letter| free.iter().position(|it| *it == letter));
        pick.key = place.map(|place| free.remove(place));
    }
}
