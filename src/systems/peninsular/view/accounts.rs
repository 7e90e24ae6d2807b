//! What each player has had and has lost. An army that passes between players has a book of its own.

use std::rc::Rc;

use itertools::Itertools;

use crate::engine::{Account, Id};
use crate::systems::peninsular::Theatre;
use crate::systems::peninsular::pieces::{Division, Player, total};

pub struct Book {
    pub name: String,
    player: Option<Id>,
    divisions: Vec<Rc<Division>>,
    pub dead: u32,
    pub raised: u32,
}

impl Book {
    pub fn in_hospital(&self) -> u32 {
        total(self.divisions.iter().map(|division| division.in_hospital()))
    }

    pub fn account(&self) -> Account {
        let sum = |ui: fn(&Division) -> u32| self.divisions.iter().map(|division| u64::from(ui(division))).sum::<u64>();
        Account {
            name: self.name.clone(),
            side: self.player.clone(),
            full: sum(|division| division.strength) + u64::from(self.dead),
            left: sum(Division::ready),
            in_hospital: self.in_hospital().into(),
            units: self.divisions.len(),
            units_lost: self.divisions.iter().filter(|division| division.parent.is_none()).count(),
        }
    }
}

/// The books that the viewer may read.
pub fn books(world: &Theatre) -> Vec<Book> {
    let shared = world.tables().armies.armies.iter().filter(|army| army.players.len() > 1).collect_vec();
    let (passing, own): (Vec<_>, Vec<_>) =
        world.all::<Division>().partition(|it| shared.iter().any(|army| army.id == it.army));
    let players = world.all::<Player>().filter(|player| !player.veiled).map(|player| Book {
        name: player.title().to_owned(),
        player: Some(player.id.clone()),
        divisions: own.iter().copied().filter(|division| division.is_of(&player.id)).cloned().collect(),
        dead: player
            .lost
            .saturating_sub(total(passing.iter().filter_map(|division| division.dead.get(&player.id).copied()))),
        raised: player.drafted,
    });
    let armies = shared.iter().map(|army| {
        let divisions = passing.iter().copied().filter(|division| division.army == army.id).cloned().collect_vec();
        let dead = total(divisions.iter().flat_map(|division| division.dead.values().copied()));
        Book { name: army.name.clone(), player: None, divisions, dead, raised: 0 }
    });
    players.chain(armies.filter(|book| !book.divisions.is_empty())).collect()
}
