//! `show --json` and `odds --json`. Their fields are a public contract: add, but never rename.

use serde_json::{Map, Value as Json, json};

use crate::engine::{Logged, Odds, PieceView, Tone, Value, View, Word};

pub fn view(view: &View) -> Json {
    let about = &view.about;
    let mut json = json!({
        "system": about.system,
        "title": about.title,
        "turn": view.turn,
        "phase": view.phase,
        "side": view.side,
        "card": view.card,
        "active": view.active,
        "deck": { "left": view.deck.as_ref().map_or(0, |deck| deck.left) },
        "due": view.due.iter().map(|due| due.line.to_string()).collect::<Vec<_>>(),
        "reminders": view.reminders,
        "waiting": view.waiting,
        "over": view.over.as_ref().map(|over| json!({ "winner": over.winner.as_ref().map_or("draw", |side| side.as_str()), "why": over.why })),
        "settings": about.settings.iter().map(|setting| (setting.name.to_string(), value(&setting.value))).collect::<Map<_, _>>(),
        "battles": view.battles.iter().map(|battle| &battle.id).collect::<Vec<_>>(),
        "pieces": view.pieces.iter().chain(&view.players).map(|one| (one.id.to_string(), piece(one))).collect::<Map<_, _>>(),
        "last": view.last.as_ref().map(last),
    });
    if let Some(seed) = about.seed {
        json["seed"] = seed.into();
    }
    if let Some(order) = view.deck.as_ref().and_then(|deck| deck.order.as_ref()) {
        json["deck"]["order"] = json!(order);
    }
    with_fields(json, &view.fields)
}

fn piece(piece: &PieceView) -> Json {
    let markers: Map<_, _> =
        piece.markers.iter().map(|marker| (marker.name.to_string(), marker.amount.into())).collect();
    let mut json = json!({ "kind": piece.kind, "name": piece.name, "status": piece.status, "markers": markers });
    // A rules file may have a track of this name.
    if piece.field("acted").is_none() {
        json["acted"] = piece.has_acted.into();
    }
    if let Some(at) = piece.at.filter(|_| piece.field("at").is_none()) {
        json["at"] = json!([at.east, at.north]);
    }
    for (name, id) in [("side", &piece.side), ("label", &piece.alias)] {
        if let Some(id) = id {
            json[name] = id.as_str().into();
        }
    }
    with_fields(json, &piece.fields)
}

fn last(logged: &Logged) -> Json {
    let entries = |keep: fn(Tone) -> bool| {
        logged.log.iter().filter(|entry| keep(entry.tone)).map(ToString::to_string).collect::<Vec<_>>()
    };
    with_fields(
        json!({
            "line": logged.line,
            "by": logged.by,
            "log": entries(|_| true),
            "warnings": entries(|tone| tone == Tone::Warning),
        }),
        &logged.facts,
    )
}

/// A player's own track cannot displace a field of the contract.
fn with_fields(mut json: Json, fields: &[(Word, Value)]) -> Json {
    if let Some(object) = json.as_object_mut() {
        for (name, field) in fields {
            object.entry(name.as_ref()).or_insert_with(|| value(field));
        }
    }
    json
}

fn value(of: &Value) -> Json {
    match of {
        Value::Nothing => Json::Null,
        Value::Flag(flag) => (*flag).into(),
        Value::Whole(number) => (*number).into(),
        Value::Inches(inches) if f64::from(*inches).fract() == 0.0 => (f64::from(*inches) as i64).into(),
        Value::Inches(inches) => f64::from(*inches).into(),
        Value::Word(word) => word.as_ref().into(),
        Value::Id(id) => id.as_str().into(),
        Value::List(items) => items.iter().map(value).collect(),
    }
}

pub fn odds(odds: &Odds) -> Json {
    let key = |outcome: &Value| match value(outcome) {
        Json::String(word) => word,
        other => other.to_string(),
    };
    let outcomes = odds.outcomes.iter().map(|(fact, chances)| {
        (fact.to_string(), chances.iter().map(|(outcome, chance)| (key(outcome), Json::from(*chance))).collect())
    });
    json!({ "exact": odds.exact, "outcomes": outcomes.collect::<Map<_, _>>(), "assumes": odds.assumed })
}
