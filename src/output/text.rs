//! Views, logs and odds as plain text.

use std::collections::BTreeMap;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::engine::{Entry, Id, Line, Logged, MarkerView, Odds, Panel, PanelBody, PieceView, Tone, Value, View};

/// What `show` prints.
pub fn view(view: &View) -> String {
    let left = view.deck.as_ref().map(|deck| format!(", {} left in the deck", deck.left)).unwrap_or_default();
    let mut lines = vec![view.about.title.clone(), format!("Turn {}{left}: {}", view.turn, view.headline)];
    lines.extend((!view.caption.is_empty()).then(|| view.caption.clone()));
    lines.extend(result(view));
    lines.extend(view.due.iter().map(|due| format!("Due: {}  {}", due.line, due.why)));
    lines.extend(view.reminders.iter().cloned());
    for shown in &view.panels {
        lines.push(String::new());
        lines.extend(panel(shown));
    }
    for side in view.sides() {
        lines.extend([String::new(), side.name.clone()]);
        lines.extend(roster(view, |piece| piece.side.as_ref() == Some(&side.id) && piece.id != side.id));
    }
    let neutral = roster(view, |piece| piece.side.is_none());
    if !neutral.is_empty() && view.map.is_none() {
        lines.push(String::new());
        lines.extend(neutral);
    }
    lines.join("\n") + "\n"
}

/// A piece's name, or else its id.
pub fn name_of<'a>(view: &'a View, id: &'a Id) -> &'a str {
    view.piece(id).map_or(id.as_str(), |piece| &piece.name)
}

/// The word by which a line best names a piece. On a map that is its name, if no other of its kind has it.
pub fn word_for(view: &View, id: &Id) -> String {
    let is_troops = |piece: &&PieceView| {
        view.map
            .iter()
            .flat_map(|map| &map.pins)
            .any(|pin| piece.side.is_some() && piece.parent.as_ref().unwrap_or(id) == &pin.piece)
    };
    let Some(piece) = view.piece(id).filter(is_troops) else { return id.to_string() };
    let word = crate::engine::text::as_word(&piece.name);
    let answers_to_it = |other: &PieceView| other.id.is(&word) || crate::engine::text::as_word(&other.name) == word;
    let is_shared = view.pieces.iter().any(|other| other.id != *id && other.kind == piece.kind && answers_to_it(other));
    if is_shared || word.is_empty() { id.to_string() } else { word }
}

/// The same line, with the piece that acts named by [`word_for`].
pub fn by_name(view: &View, line: &Line) -> Line {
    let mut line = line.clone();
    line.words
        .iter_mut()
        .take(1)
        .filter(|_| view.map.is_some())
        .for_each(|word| *word = word_for(view, &Id::new(word)));
    line
}

/// "Victory to Whites: ...", once the game is over.
pub fn result(view: &View) -> Option<String> {
    let over = view.over.as_ref()?;
    let winner = over.winner.as_ref().map(|id| name_of(view, id));
    Some(format!("{}: {}.", winner.map_or("A draw".to_owned(), |side| format!("Victory to {side}")), over.why))
}

/// A row for each piece that is `listed`, under the command that it belongs to.
pub fn roster(view: &View, listed: impl Fn(&PieceView) -> bool) -> Vec<String> {
    let members = view.pieces.iter().filter_map(|piece| Some((piece.parent.as_ref()?, piece))).into_group_map();
    let mut rows = Vec::new();
    for top in view.pieces.iter().filter(|piece| listed(piece) && piece.parent.is_none()) {
        rows.push(row("  ", top));
        rows.extend(members.get(&top.id).into_iter().flatten().map(|member| row("    ", member)));
    }
    columns(&rows)
}

fn row(indent: &str, piece: &PieceView) -> Vec<String> {
    let name = if piece.id.is(&piece.name) { String::new() } else { piece.name.clone() };
    let strength = piece.strength.map(|strength| format!("{}/{}", strength.left, strength.full)).unwrap_or_default();
    let status = if piece.in_play { "" } else { piece.status };
    let state = [piece.summary.clone(), status.to_owned()].into_iter().chain(piece.markers.iter().map(marker));
    vec![format!("{indent}{}", piece.id), name, strength, state.filter(|part| !part.is_empty()).join("; ")]
}

/// "slowed 2 until the end of Markov's next go"
pub fn marker(marker: &MarkerView) -> String {
    let amount = if marker.amount == 1 { String::new() } else { format!(" {}", marker.amount) };
    format!("{}{amount} {}", marker.name, marker.until).trim_end().to_owned()
}

fn panel(panel: &Panel) -> Vec<String> {
    let body = match &panel.body {
        PanelBody::Lines(lines) | PanelBody::Picture(lines) => lines.clone(),
        PanelBody::Grid { columns: headings, rows } => {
            let headings = headings.iter().map(|heading| (*heading).to_owned()).collect();
            columns(&[headings].into_iter().chain(rows.iter().map(|row| row.cells.clone())).collect_vec())
        }
    };
    [panel.title.clone()].into_iter().chain(body.into_iter().map(|line| format!("  {line}"))).collect()
}

/// Lines whose cells stand in columns.
pub fn columns(rows: &[Vec<String>]) -> Vec<String> {
    let count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widths = (0..count)
        .map(|column| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0))
        .collect_vec();
    let pad = |(cell, width): (&String, &usize)| format!("{cell}{}", " ".repeat(width - cell.width()));
    rows.iter().map(|row| row.iter().zip(&widths).map(pad).join("  ").trim_end().to_owned()).collect()
}

/// What `run` prints for a step.
pub fn logged(logged: &Logged) -> String {
    let line = (!logged.line.is_empty()).then(|| format!("> {}\n", line_and_author(logged)));
    line.into_iter().chain(logged.log.iter().map(|said| format!("  {}\n", entry(said)))).collect()
}

/// "fire K1 G1  (Dave)"
pub fn line_and_author(logged: &Logged) -> String {
    logged.by.as_ref().map_or_else(|| logged.line.clone(), |by| format!("{}  ({by})", logged.line))
}

pub fn entry(entry: &Entry) -> String {
    match entry.tone {
        Tone::Warning => format!("Warning: {entry}"),
        Tone::Note => format!("Note: {entry}"),
        _ => entry.to_string(),
    }
}

/// What `odds` and `simulate` print.
pub fn odds(odds: &Odds) -> String {
    let mut lines = vec![match odds.exact {
        true => "Exact chances".to_owned(),
        false => {
            format!("About these chances, by sampling {}", crate::engine::text::counted(odds.samples, "run", "runs"))
        }
    }];
    for (fact, chances) in odds.outcomes.iter().sorted_by_key(|(fact, _)| *fact != "result") {
        lines.push(mean(chances).map_or(fact.to_string(), |mean| format!("{fact}: {mean:.2} on average")));
        let row = |(outcome, chance): (&Value, &f64)| vec![format!("  {outcome}"), format!("{:5.1}%", chance * 100.0)];
        lines.extend(columns(&chances.iter().map(row).collect_vec()));
    }
    lines.extend(assumptions(odds));
    if odds.outcomes.is_empty() {
        lines.push("The line has no results to give chances for.".to_owned());
    }
    lines.join("\n") + "\n"
}

/// A sentence for each choice that the odds could not know, or one for them all if they are many.
pub fn assumptions(odds: &Odds) -> impl Iterator<Item = String> {
    const FEW: usize = 2;
    let count = odds.assumed.len();
    let each = odds.assumed.iter().filter(move |_| count <= FEW).map(|(question, answers)| {
        format!("This assumes {} for: {question}", crate::engine::text::listed(answers, "or"))
    });
    each.chain((count > FEW).then(|| format!("This assumes an answer to each of {count} questions that may follow.")))
}

/// The average of a fact that is always a number, where it occurs at all.
pub fn mean(chances: &BTreeMap<Value, f64>) -> Option<f64> {
    let number = |value: &Value| match value {
        Value::Whole(number) => Some(*number as f64),
        Value::Inches(inches) => Some(f64::from(*inches)),
        _ => None,
    };
    let sum: f64 = chances.iter().map(|(value, chance)| Some(number(value)? * chance)).sum::<Option<f64>>()?;
    Some(sum / chances.values().sum::<f64>())
}
