//! A side's pieces, in the order and the groups of a roster.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use minijinja::{Value, context};

use super::Colours;
use crate::engine::{self, Id, PieceView, View};
use crate::output::text;

/// Fields that a roster shows in a place of their own.
const SHOWN_ELSEWHERE: [&str; 6] = ["name", "side", "in", "strength", "full", "status"];

/// A command and all that belongs to it or, with no head, the pieces that belong to nothing.
pub struct Group<'a> {
    pub head: Option<&'a PieceView>,
    pub members: Vec<&'a PieceView>,
}

/// The groups of a side or, for `None`, of what belongs to neither.
pub fn groups<'a>(view: &'a View, side: Option<&Id>) -> Vec<Group<'a>> {
    let pieces = view.pieces.iter().filter(|piece| piece.side.as_ref() == side && piece.kind != "side").collect_vec();
    let known: HashSet<&Id> = pieces.iter().map(|piece| &piece.id).collect();
    let mut members =
        pieces.iter().copied().into_group_map_by(|piece| piece.parent.as_ref().filter(|id| known.contains(id)));
    let (mut groups, mut loose) = (Vec::new(), Vec::new());
    for top in members.remove(&None).unwrap_or_default() {
        match descendants(top, &members) {
            members if members.is_empty() => loose.push(top),
            members => groups.push(Group { head: Some(top), members }),
        }
    }
    groups.extend((!loose.is_empty()).then_some(Group { head: None, members: loose }));
    groups
}

fn descendants<'a>(top: &'a PieceView, members: &HashMap<Option<&'a Id>, Vec<&'a PieceView>>) -> Vec<&'a PieceView> {
    let (mut found, mut waiting) = (Vec::new(), vec![top]);
    while let Some(piece) = waiting.pop() {
        found.extend((piece.id != top.id).then_some(piece));
        waiting.extend(members.get(&Some(&piece.id)).into_iter().flatten().rev());
    }
    found
}

/// The pieces whose strengths add up to a side's: its units, or else the smallest things that have a strength.
pub fn fighters(view: &View) -> Vec<&PieceView> {
    let strong = view.pieces.iter().filter(|piece| piece.strength.is_some() && piece.side.is_some()).collect_vec();
    let has_units = strong.iter().any(|piece| piece.kind == "unit");
    let wholes: HashSet<&Id> = strong.iter().filter_map(|piece| piece.parent.as_ref()).collect();
    let counts = |piece: &&PieceView| if has_units { piece.kind == "unit" } else { !wholes.contains(&piece.id) };
    strong.into_iter().filter(counts).collect()
}

pub fn roster(view: &View, side: &PieceView, colours: &Colours) -> Value {
    context! { colour => colours.side(Some(&side.id)), groups => listed(view, Some(&side.id)), ..piece(view, side) }
}

/// Buildings and the like. A campaign's places are on its map instead.
pub fn scenery(view: &View) -> Option<Value> {
    let has_any = view.map.is_none() && view.pieces.iter().any(|piece| piece.side.is_none());
    has_any.then(|| context! { name => "On the table", colour => "grey", groups => listed(view, None) })
}

fn listed(view: &View, side: Option<&Id>) -> Value {
    let group = |group: Group| {
        let members: Value = group.members.iter().map(|member| piece(view, member)).collect();
        context! { head => group.head.map(|head| piece(view, head)), members }
    };
    groups(view, side).into_iter().map(group).collect()
}

pub fn piece(view: &View, piece: &PieceView) -> Value {
    let markers = piece.markers.iter().filter(|marker| marker.sign.is_some()).map(text::marker);
    context! {
            id => piece.id.as_str(),
            name => &piece.name,
            is_named => !piece.id.is(&piece.name),
            kind => piece.kind,
            blind => piece.alias.as_ref().filter(|alias| **alias != piece.id).map(Id::as_str),
            summary => if piece.summary.is_empty() { &piece.tag } else { &piece.summary },
            left => piece.strength.map(|strength| strength.left),
            full => piece.strength.map(|strength| strength.full),
            fate => (!piece.in_play).then_some(piece.status),
            has_acted => piece.has_acted,
            is_active => view.active.contains(&piece.id),
            markers => markers.collect::<Value>(),
            // A campaign says all that matters of a force in its summary and its panels.
    details => details(piece).filter(|_| view.map.is_none()).collect::<Value>(),
    is_on_a_map => view.map.is_some(),
        }
}

/// "skip set up: yes", "traits: aggressive and cossack"
pub fn in_words(name: &str, items: &[engine::Value]) -> String {
    format!("{}: {}", name.replace('-', " "), engine::text::listed(items, "and"))
}

/// What the summary leaves out and play on paper may need.
fn details(piece: &PieceView) -> impl Iterator<Item = String> {
    let said: HashSet<Id> = piece.summary.split([' ', ',', ';', ':']).map(Id::new).chain([piece.id.clone()]).collect();
    let is_said = move |word: &str| said.contains(&Id::new(word));
    let fields = piece.fields.iter().filter(|(name, _)| !SHOWN_ELSEWHERE.contains(&name.as_ref()));
    let fields = fields.filter_map(move |(name, value)| match (value, value.to_string().as_str()) {
        (_, "" | "0" | "no" | "none") => None,
        (engine::Value::Flag(_), _) => (!is_said(name)).then(|| name.replace('-', " ")),
        (engine::Value::Word(_) | engine::Value::Id(_), word) if is_said(word) => None,
        (_, amount) if is_said(name) && is_said(amount) => None,
        _ => {
            let unsaid = value
                .items()
                .iter()
                .filter(|item| !matches!(value, engine::Value::List(_)) || !is_said(&item.to_string()));
            let unsaid = unsaid.cloned().collect_vec();
            (!unsaid.is_empty()).then(|| in_words(name, &unsaid))
        }
    });
    fields.chain(piece.markers.iter().filter(|marker| marker.sign.is_none()).map(text::marker))
}
