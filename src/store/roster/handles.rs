//! Short ids for new pieces: K for Kornilov, and K1, K2 for its units.

use rustc_hash::{FxHashMap, FxHashSet};

use super::words::Key;
use crate::engine::{Id, ScenarioSide, View};

pub struct Handles {
    taken: FxHashSet<Id>,
    /// Blinds are known by a side's initial and two digits or more.
    initials: Vec<Id>,
    next_number: FxHashMap<Id, u32>,
    next_spare: usize,
}

impl Handles {
    /// Those that are free beside the pieces of the umpire's view, and these sides.
    pub fn beside(view: &View, sides: &[ScenarioSide]) -> Self {
        let sides = || sides.iter().map(|side| &side.id).chain(view.sides().map(|side| &side.id).skip(sides.len()));
        let initials = sides().map(|id| Id::new(&id.as_str().chars().take(1).collect::<String>())).collect();
        let ids = view.pieces.iter().flat_map(|piece| [Some(&piece.id), piece.alias.as_ref()]).flatten();
        Self {
            taken: ids.chain(sides()).cloned().collect(),
            initials,
            next_number: FxHashMap::default(),
            next_spare: 0,
        }
    }

    pub fn reserve(&mut self, id: Id) {
        self.taken.insert(id);
    }

    /// The first free initial of the name, or else any free letters.
    pub fn lettered(&mut self, name: &str) -> Id {
        let key = Key::of(name);
        let initials = key.words().filter(|word| *word != "the").filter_map(|word| word.chars().next());
        let initials = initials.filter(|c| c.is_alphabetic()).map(|c| Id::new(&c.to_uppercase().to_string()));
        let is_free = |id: &Id| !self.taken.contains(id) && !self.taken.contains(&Id::new(&format!("{id}1")));
        let spares = std::iter::from_fn(|| {
            self.next_spare += 1;
            Some(Id::new(&letters(self.next_spare)))
        });
        let id = initials.chain(spares).find(is_free).unwrap_or_default();
        self.taken.insert(id.clone());
        id
    }

    /// The next of K1, K2 and so on.
    pub fn numbered(&mut self, stem: &Id) -> Id {
        let number = self.next_number.entry(stem.clone()).or_default();
        loop {
            *number += 1;
            let could_be_misread = stem.as_str().ends_with(|c: char| c.is_ascii_digit())
                || (*number >= 10 && self.initials.contains(stem));
            let id = Id::new(&format!("{stem}{}{number}", if could_be_misread { "-" } else { "" }));
            if self.taken.insert(id.clone()) {
                return id;
            }
        }
    }
}

/// A for 1, Z for 26, AA for 27.
fn letters(number: usize) -> String {
    match number.checked_sub(1) {
        Some(place) => letters(place / 26) + &char::from(b'A' + (place % 26) as u8).to_string(),
        None => String::new(),
    }
}
