//! Short ids for new pieces and sides: K for Kornilov, and K1, K2 for its units.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::words::Key;
use crate::engine::{Id, Line, Scenario, ScenarioSide, View};

const LONGEST_SIDE_ID: usize = 16;

/// Words that lines and `--as` give a meaning of their own.
const RESERVED: [&str; 4] = ["none", "draw", "table", "umpire"];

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
        let sides = || sides.iter().map(|side| &side.id).chain(view.sides().map(|side| &side.id));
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

/// Writes a game's sides into its scenario, which may have left them as the usual two.
pub fn spell_out_sides(scenario: &mut Scenario, view: &View) {
    if scenario.sides.is_empty() {
        let side = |it: &crate::engine::PieceView| ScenarioSide {
            id: it.id.clone(),
            name: it.name.clone(),
            briefing: String::new(),
        };
        scenario.sides = view.sides().map(side).collect();
    }
}

/// Names a side, and gives it an id to match wherever the scenario speaks of it.
pub fn name_side(scenario: &mut Scenario, view: &View, place: usize, name: &str) {
    let Some(old) = scenario.sides.get(place).map(|side| side.id.clone()) else { return };
    let key = Key::of(name);
    let slug = key.words().filter(|word| *word != "the" && Id::typed(word).is_ok()).join("-");
    let slug = slug.chars().take(LONGEST_SIDE_ID).collect::<String>();
    let slug = Some(slug.trim_end_matches('-')).filter(|slug| !slug.is_empty()).unwrap_or("side");
    let is_free = |id: &Id| {
        let is_a_piece = view.piece(id).is_some_and(|piece| piece.kind != "side");
        let is_a_side = scenario.sides.iter().any(|side| side.id == *id);
        *id == old || !(is_a_piece || is_a_side || RESERVED.iter().any(|word| id.is(word)))
    };
    let mut ids = [Id::new(slug)].into_iter().chain((2..).map(|number| Id::new(&format!("{slug}-{number}"))));
    let new = ids.find(is_free).unwrap_or_default();
    if let Some(side) = scenario.sides.get_mut(place) {
        (side.id, side.name) = (new.clone(), name.to_owned());
    }
    let holders = scenario.victory.objectives.iter_mut().map(|objective| &mut objective.holder);
    for id in holders.chain([&mut scenario.attacker, &mut scenario.victory.on_a_tie]).flatten().filter(|id| **id == old)
    {
        *id = new.clone();
    }
    for value in scenario.settings.values_mut().filter(|value| old.is(value)) {
        *value = new.to_string();
    }
    change_id(scenario, &old, &new);
}

/// Changes an id, and those made from it such as `red-chief`, in the lines of the forces.
fn change_id(scenario: &mut Scenario, old: &Id, new: &Id) {
    let (old_stem, new_stem) = (format!("{old}-"), format!("{new}-"));
    let change = |text: &str| {
        let Ok(mut lines) = Line::split(text) else { return text.to_owned() };
        let before = lines.clone();
        for line in &mut lines {
            let is_setting = line.verb == "set";
            let owners = line.keys.iter_mut().filter(|(key, _)| key == "side" || key == "in").map(|(_, value)| value);
            owners.filter(|value| old.is(value)).for_each(|value| *value = new.to_string());
            if let Some(word) = line.words.first_mut().filter(|_| is_setting) {
                if old.is(word) {
                    *word = new.to_string();
                } else if let Some(rest) = word.strip_prefix(&old_stem) {
                    *word = format!("{new_stem}{rest}");
                }
            }
        }
        if lines == before { text.to_owned() } else { lines.iter().join("; ") }
    };
    scenario.forces = scenario.forces.lines().map(change).join("\n");
}
