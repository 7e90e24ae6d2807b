//! The signs of places and forces. Shape gives the rank, and solid or hollow gives the holder.

use itertools::Itertools;
use ratatui::style::Style;
use ratatui::text::Span;

use crate::engine::{Map, MapPlace, Pin, Rank, View};
use crate::tui::Theme;

/// A fortress, a key place, a minor place and a force.
type Set = [char; 4];

const UNHELD: Set = ['#', '*', '•', '›'];
const UNHELD_IN_ASCII: Set = ['%', '^', 'o', '>'];
const HELD: [Set; 2] = [['■', '◆', '▲', '►'], ['□', '◇', '△', '▻']];
const HELD_IN_ASCII: [Set; 2] = [['#', '@', 'X', '>'], ['$', '&', 'Y', '<']];

pub struct Signs<'a> {
    /// Each holder's name, its number and its colour.
    holders: Vec<(&'a str, usize, Style)>,
    theme: Theme,
}

impl<'a> Signs<'a> {
    pub fn new(view: &View, map: &'a Map, theme: Theme) -> Self {
        let held = map.places.iter().filter_map(|place| place.holder.as_deref());
        let names = held.chain(map.pins.iter().map(|pin| pin.holder.as_str())).unique().sorted().rev();
        // A holder that is also a side keeps the colour that it has on every other screen.
        let holders = names.enumerate().map(|(number, name)| {
            let side = view.sides().find_position(|side| side.name == name);
            let (number, id) = side.map_or((number, name), |(number, side)| (number, side.id.as_str()));
            (name, number, Theme::side(number, id))
        });
        Self { holders: holders.collect(), theme }
    }

    fn of(&self, holder: Option<&str>) -> (Set, Style) {
        let (held, unheld) =
            if self.theme.has_every_symbol() { (HELD, UNHELD) } else { (HELD_IN_ASCII, UNHELD_IN_ASCII) };
        let found = self.holders.iter().find(|(name, ..)| Some(*name) == holder);
        found.map_or((unheld, Theme::PLAIN), |(_, number, style)| {
            (held.get(number % held.len()).copied().unwrap_or(unheld), *style)
        })
    }

    pub fn place(&self, place: &MapPlace) -> Span<'static> {
        let ([fortress, key, minor, _], style) = self.of(place.holder.as_deref());
        let sign = match place.rank {
            Rank::Fortress => fortress,
            Rank::Key => key,
            Rank::Minor => minor,
        };
        Span::styled(sign.to_string(), style)
    }

    /// A force's sign, and then `text`, in its holder's colour.
    pub fn pin(&self, pin: &Pin, text: &str) -> Span<'static> {
        let ([.., force], style) = self.of(Some(&pin.holder));
        Span::styled(format!("{force}{text}"), style)
    }

    /// What each sign on this map means: the holders, and then the shapes.
    pub fn legend(&self, map: &Map) -> Vec<Vec<Span<'static>>> {
        let places = map.places.iter().sorted_by_key(|place| place.rank).rev().collect_vec();
        let by_holder = self.holders.iter().map(|(name, ..)| {
            let held = places.iter().filter(|place| place.holder.as_deref() == Some(name));
            let force = map.pins.iter().find(|pin| pin.holder == *name).map(|pin| self.pin(pin, ""));
            entry(held.map(|place| self.place(place)).chain(force), name)
        });
        let ranks = [(Rank::Fortress, "fortress"), (Rank::Key, "key"), (Rank::Minor, "other")];
        let has_ranks = !places.iter().map(|place| place.rank).all_equal();
        let by_rank = ranks.into_iter().filter(|_| has_ranks).map(|(rank, name)| {
            entry(places.iter().filter(|place| place.rank == rank).map(|place| self.place(place)), name)
        });
        let unheld = places.iter().filter(|place| place.holder.is_none() && !has_ranks);
        let unheld = entry(unheld.map(|place| self.place(place)), "held by nobody");
        let forces = entry(map.pins.iter().map(|pin| self.pin(pin, "")), "force");
        by_holder.chain(by_rank).chain([unheld, forces]).flatten().collect()
    }
}

fn entry(signs: impl Iterator<Item = Span<'static>>, meaning: &str) -> Option<Vec<Span<'static>>> {
    let mut spans = signs.unique_by(|sign| sign.content.clone()).collect_vec();
    spans.first()?;
    spans.push(Span::raw(format!(" {meaning}  ")));
    Some(spans)
}
