//! Lists as people type them in a blog or a mail: sides as headings, and then `3 units of 8 cavalry`.

use itertools::Itertools;
use regex::regex;

use super::{check_points, note, points_text, unmarked};
use crate::engine::{limits, text};
use crate::store::roster::answers::Topic;
use crate::store::roster::columns::Column;
use crate::store::roster::entry::{Entry, Role};
use crate::store::roster::headings::{self, LEVELS, Sides};
use crate::store::roster::report::Report;
use crate::store::roster::schema::Schema;
use crate::store::roster::sheet::{MOST_ROWS, too_many};
use crate::store::roster::words::{Key, groups};

const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// The words that only join the numbers to the troops.
const JOINING: [&str; 12] =
    ["unit", "units", "of", "x", "×", "each", "with", "figure", "figures", "figs", "models", "@"];

/// A larger number before troops may well be their figures.
const LIKELY_UNITS: u32 = 6;

/// The most words in a heading that does not end in a colon.
const HEADING_WORDS: usize = 5;

/// A line without its bullet, its number in a list, or marks of emphasis.
fn plain(line: &str) -> String {
    let bullet_pattern = regex!(r"^(?:[-–•·>#+ ]+|[0-9]+[.)] )*(.*)$");
    let line = unmarked(line, &['*', '`', '_']);
    groups(bullet_pattern, &line).map(|[rest]| rest.to_owned()).unwrap_or_default()
}

fn number(word: &str) -> Option<String> {
    let digits_pattern = regex!(r"^[xX×]?([0-9]+)[xX×]?$");
    let spelt = || NUMBERS.iter().position(|it| it.eq_ignore_ascii_case(word)).map(|place| (place + 1).to_string());
    groups(digits_pattern, word).map(|[digits]| digits.to_owned()).or_else(spelt)
}

/// Whether a text is troops with their number in front.
fn is_counted(text: &str) -> bool {
    let times_pattern = regex!(r"^[0-9]+[xX×][0-9]+ ");
    let mut words = text.split_whitespace();
    let starts_so = words.next().and_then(number).is_some() || times_pattern.is_match(text);
    starts_so && words.any(|word| word.contains(char::is_alphabetic) && !JOINING.contains(&Key::of(word).as_str()))
}

/// A line's heading, if it has one, and the rest of it.
fn divided(line: &str) -> (Option<&str>, &str) {
    match line.split_once(':') {
        Some((heading, rest)) if !is_counted(heading) && (rest.is_empty() || is_counted(rest)) => {
            (Some(heading), rest.trim())
        }
        _ => (None, line),
    }
}

/// Whether most of its lines with numbers in them are troops. A sheet has its numbers in columns of their own.
pub fn is_typed(text: &str) -> bool {
    let cell_pattern = regex!(r"[,;\t|] ?[0-9]+ ?(?:[,;\t|]|$)");
    let opening = || text.lines().take(MOST_ROWS).filter(|line| line.len() <= limits::LINE_CHARACTERS);
    let troops = opening().filter(|line| is_counted(divided(&plain(line)).1)).count();
    troops > opening().filter(|line| cell_pattern.is_match(line)).count()
}

pub fn typed(text: &str, schema: &Schema, report: &mut Report) -> Vec<Entry> {
    if text.lines().nth(MOST_ROWS).is_some() {
        report.fault(too_many(), "");
    } else if let Some(place) = text.lines().position(|line| line.len() > limits::LINE_CHARACTERS) {
        report.go_to(place + 1);
        report.fault(format_args!("a line has at most {} characters", limits::LINE_CHARACTERS), "");
    } else {
        let entries = entries(text, schema, report);
        return with_sides(entries, schema, report);
    }
    Vec::new()
}

fn entries(text: &str, schema: &Schema, report: &mut Report) -> Vec<Entry> {
    let lines =
        (1..).zip(text.lines().map(plain)).filter(|(_, line)| line.contains(char::is_alphanumeric)).collect_vec();
    let has_colons = lines.iter().any(|(_, line)| divided(line).0.is_some_and(|it| !schema.words.is_total(it)));
    let (mut entries, mut points) = (Vec::new(), 0.0);
    for (row, line) in &lines {
        let (place, (label, rest)) = (report.go_to(*row), divided(line));
        if schema.words.is_total(label.unwrap_or(line)) && !is_counted(line) {
            check_points(without_points(line).1, std::mem::take(&mut points), report);
            continue;
        }
        let heading = |name: &str| Entry { place, role: Role::Heading(name.to_owned()), ..Entry::default() };
        entries.extend(label.map(heading));
        let topic = Topic::Word(rest.to_owned());
        match reading(rest, has_colons, schema) {
            _ if rest.is_empty() => {}
            Some(Reading::Troops) => {
                for (entry, cost) in counted_items(rest).map(|item| troops(&item, schema, report)) {
                    points += cost;
                    entries.push(entry);
                }
            }
            Some(Reading::Heading) => entries.push(heading(rest)),
            Some(Reading::Chat) => {
                report.remark("passed over what is neither a heading nor troops with their number", line);
                report.understood(topic, "none", &LEVELS);
            }
            None => {
                report.ask("a line with a number in it could be troops, a heading or `none`", topic, "unit", &LEVELS)
            }
        }
    }
    entries
}

enum Reading {
    Troops,
    Heading,
    Chat,
}

/// `None` if it is a question.
fn reading(line: &str, has_colons: bool, schema: &Schema) -> Option<Reading> {
    let (words, described) = (&schema.words, schema.describe(line, true));
    let has_number = || {
        without_points(line)
            .0
            .split([' ', '(', ')', '[', ']', ','])
            .any(|word| word.contains(|c: char| c.is_ascii_digit()) && number(word).is_some())
    };
    let is_short = !has_colons && line.split(' ').count() <= HEADING_WORDS && !line.ends_with(['.', '!', '?', ',']);
    Some(match schema.answers.word(line) {
        Some("none") => Reading::Chat,
        Some("side" | "command") => Reading::Heading,
        Some(_) => Reading::Troops,
        None if is_counted(line) => Reading::Troops,
        None if has_number() => return None,
        None if words.names_a_side(line) => Reading::Heading,
        None if described.is_whole && described.troop_type().is_some() => Reading::Troops,
        None if is_short || (words.names_a_formation(line) && !line.ends_with('.')) => Reading::Heading,
        None => Reading::Chat,
    })
}

/// A line divided before each item that has its own number.
fn counted_items(line: &str) -> impl Iterator<Item = String> {
    let parts = line.split_inclusive([',', ';', '+', '&']).flat_map(|part| part.split(" and "));
    parts
        .map(|it| it.trim().to_owned())
        .coalesce(|one, next| if is_counted(&next) { Err((one, next)) } else { Ok(format!("{one} {next}")) })
}

/// With at most two runs of headings, one that stands alone is a side.
fn with_sides(entries: Vec<Entry>, schema: &Schema, report: &mut Report) -> Vec<Entry> {
    let runs = entries.split(|entry| entry.heading().is_none()).rev().skip(1).map(<[_]>::len);
    let runs = runs.filter(|length| *length > 0).collect_vec();
    let sides = if runs.len() <= 2 && runs.contains(&1) { Sides::EveryHeading } else { Sides::Headings };
    headings::follow(entries, &sides, schema, report)
}

fn without_points(item: &str) -> (String, Option<f64>) {
    let points_pattern = regex!(r"(?i)^(.*?)([0-9]{1,6}(?:\.[0-9]{1,2})?) ?(?:pts|pt|points?)\b(.*)$");
    groups(points_pattern, item)
        .map_or((item.to_owned(), None), |[before, points, after]| (format!("{before} {after}"), points.parse().ok()))
}

/// Whether an item's only number is its figures, as in "24 spearmen", and not its units, as in "2 MG".
fn counts_figures(item: &str, count: &str, schema: &Schema, report: &mut Report) -> bool {
    let units_pattern = regex!(r"(?i)\b(?:units?|[0-9]*x[0-9]*)\b|×");
    let (topic, ways) = (Topic::Word(item.to_owned()), ["figures", "units"]);
    let way = match schema.answers.get(&topic).filter(|told| ways.contains(told)) {
        Some(told) => told,
        None if units_pattern.is_match(item) => "units",
        None if !is_counted(item) => "figures",
        None if count.parse().is_ok_and(|count: u32| count <= LIKELY_UNITS) => "units",
        None => {
            report.ask("the number could be of `figures` or of `units`", topic, "figures", &ways);
            return true;
        }
    };
    report.understood(topic, way, &ways);
    way == "figures"
}

/// An item, and the points of all of it. The first number is how many units, and a second is the figures in each.
fn troops(item: &str, schema: &Schema, report: &mut Report) -> (Entry, f64) {
    let times_pattern = regex!(r"^([0-9]+)[xX×]([0-9]+ .*)$");
    // In "2 18 pdr guns", the second number is part of the name.
    let calibre_pattern = regex!(r"(?i)^(pdrs?|pounders?|mm|cm|inch|in|lb)$");
    let (rest, points) = without_points(item);
    let rest = groups(times_pattern, &rest).map_or(rest.clone(), |[count, rest]| format!("{count} {rest}"));
    let words =
        rest.split([' ', '(', ')', '[', ']', ',', ';', '&', '+']).map(|it| it.trim_matches(['.', '-', '–', ':', '=']));
    let words = words.filter(|word| !word.is_empty()).collect_vec();
    let (mut columns, mut cells, mut name) =
        ([Column::Quantity, Column::strength()].into_iter(), Vec::new(), Vec::new());
    for (word, next) in words.iter().zip(words.iter().skip(1).chain(&[""])) {
        let number = number(word).filter(|_| cells.is_empty() || !calibre_pattern.is_match(next));
        match number.and_then(|number| Some((columns.next()?, number))) {
            Some(cell) => cells.push(cell),
            None => name.push(*word),
        }
    }
    if let [(column, count)] = cells.as_mut_slice()
        && counts_figures(item, count, schema, report)
    {
        *column = Column::strength();
    }
    let joins = |word: &&&str| JOINING.contains(&word.to_lowercase().as_str());
    // "Of" stays within a name, as in "Knights of the Marsh".
    let is_within = |place: usize| place > 0 && name.get(place) == Some(&"of") && name.get(place + 1) == Some(&"the");
    let name = name
        .iter()
        .enumerate()
        .filter(|(place, word)| !joins(word) || is_within(*place))
        .map(|(_, word)| word)
        .join(" ");
    cells.push((Column::Type, text::capitalised(&name)));
    let copies = cells.iter().find(|(column, _)| *column == Column::Quantity).and_then(|(_, it)| it.parse().ok());
    let (copies, is_for_each) =
        (copies.unwrap_or(1.0_f64), item.contains('@') || Key::of(item).words().next_back() == Some("each"));
    let points = points.map(|points| if is_for_each { points } else { points / copies.max(1.0) });
    let fields = note([points_text(points)]).into_iter().collect();
    (Entry { place: report.at, cells, points, fields, ..Entry::default() }, points.unwrap_or(0.0) * copies)
}
