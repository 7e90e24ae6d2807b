//! Adds formations from templates, and single pieces.

use itertools::Itertools;

use super::asking::{Reply, ask, choose};
use super::draft::ScenarioDraft;
use super::form;
use super::lines::subject;
use super::subject::{Editable, Entry};
use crate::engine::{Author, Id, Kind, KindSpec, Line, Move, NotPlayed, Param, PieceView, Template};
use crate::tui::Action;
use crate::tui::widgets::Choice;

/// A template makes further ids from its handle, and any of those may be taken.
const HANDLES_TO_TRY: usize = 100;

pub const NAME_HELP: &str = "Its initial becomes its handle: Kornilov is K, with units K1, K2.";

/// Asks for the troops, then their organisation, then a name. Without templates, it adds a single piece.
pub fn formation(draft: &mut ScenarioDraft, at: &PieceView) -> Reply {
    let (templates, side) = (draft.game.templates(), at.side.clone().unwrap_or_default());
    let groups = templates.iter().map(|template| &template.troops).unique().map(|troops| {
        let own = templates.iter().filter(|template| template.troops == *troops).cloned().collect_vec();
        let detail = own.first().map(|first| format!("{}: {}", first.organisation, first.summary)).unwrap_or_default();
        Choice::new(own, troops, detail)
    });
    let groups = groups.collect_vec();
    match groups.as_slice() {
        [] => piece(draft, at),
        [only] => Ok(choose_organisation(&only.value, &side)),
        _ => Ok(choose("Which troops?", groups, move |_, own| Ok(choose_organisation(own, &side)))),
    }
}

fn choose_organisation(templates: &[Template], side: &Id) -> Action {
    let side = side.clone();
    match templates {
        [only] => ask_name(only, &side),
        _ => {
            let choices = templates.iter().map(|it| Choice::new(it.clone(), &it.organisation, &it.summary));
            let troops = templates.first().map_or("", |template| &template.troops);
            choose(troops, choices, move |_, template| Ok(ask_name(template, &side)))
        }
    }
}

fn ask_name(template: &Template, side: &Id) -> Action {
    let offered = template.troops.split(" (").next().unwrap_or_default();
    let (template, side) = (template.clone(), side.clone());
    let title = format!("Name of the {}", template.organisation);
    ask(&title, NAME_HELP, offered, move |draft, name| {
        let mut handles = draft.handles();
        let is_free = |lines: &Vec<Line>| added_by(lines).all(|id| draft.view.piece(&id).is_none());
        let mut tries = (0..HANDLES_TO_TRY).map(|_| fill_in(&template, &handles.lettered(name), &side));
        let mut lines = tries.find(|lines| lines.as_ref().map_or(true, is_free)).ok_or("Its ids are taken.")??;
        name_formation(&mut lines, &unused_name(draft, &side, name));
        add(draft, lines)
    })
}

fn fill_in(template: &Template, id: &Id, side: &Id) -> Result<Vec<Line>, String> {
    let texts = template.lines.iter().map(|line| line.replace("{id}", id.as_str()).replace("{side}", side.as_str()));
    texts.map(|text| Line::split(&text)).flatten_ok().try_collect().map_err(|refusal| refusal.reason)
}

fn added_by(lines: &[Line]) -> impl Iterator<Item = Id> {
    lines.iter().filter(|line| line.verb == "add").filter_map(subject)
}

/// Gives the name to the piece at the top or, where it has others of its kind beside it, puts it before each one's own.
fn name_formation(lines: &mut [Line], name: &str) {
    let kind = lines.first().and_then(|line| line.words.first().cloned());
    let is_top = |line: &&mut Line| {
        line.verb == "add" && line.words.first() == kind.as_ref() && line.keys.iter().any(|(key, _)| key == "side")
    };
    let mut tops = lines.iter_mut().filter(is_top).filter(|_| !name.is_empty()).collect_vec();
    let is_alone = tops.len() == 1;
    for (number, line) in (1..).zip(&mut tops) {
        let own = line.keys.iter().find(|(key, _)| key == "name").map_or(format!("{number}"), |(_, own)| own.clone());
        if is_alone {
            line.set("name", name);
        } else if !own.starts_with(name) {
            line.set("name", format_args!("{name} {own}"));
        }
    }
}

/// "Markov", or "Markov 2" if the side has a Markov.
pub fn unused_name(draft: &ScenarioDraft, side: &Id, name: &str) -> String {
    let is_unused = |name: &String| draft.pieces_of(side).all(|piece| piece.name != *name);
    let stem = name.rsplit_once(' ').filter(|(_, last)| last.parse::<u32>().is_ok()).map_or(name, |(stem, _)| stem);
    [name.to_owned()]
        .into_iter()
        .chain((2..).map(|number| format!("{stem} {number}")))
        .find(is_unused)
        .unwrap_or_default()
}

pub fn add(draft: &mut ScenarioDraft, added: Vec<Line>) -> Reply {
    let first = added_by(&added).next();
    draft.change_lines(format_args!("adding {}", first.clone().unwrap_or_default()), |lines| lines.extend(added))?;
    draft.newest = first;
    Ok(Action::Stay)
}

/// Asks which kind, and then whatever such a piece must have.
pub fn piece(draft: &ScenarioDraft, at: &PieceView) -> Reply {
    // Players are seated at a game, and are no part of its forces.
    let kinds = draft.kinds.iter().filter(|kind| kind.can_be_added && kind.name != "player");
    let likeliest = if draft.field("unit", "in").is_some_and(|field| field.required) && at.kind == "side" {
        "command"
    } else {
        "unit"
    };
    let choices =
        kinds.sorted_by_key(|kind| kind.name != likeliest).map(|it| Choice::new(it.clone(), it.name, it.help));
    let at = at.clone();
    Ok(choose("Add what?", choices, move |draft, kind: &KindSpec| {
        let line = place(draft, kind, &at)?;
        if kind.name != "command" {
            return complete(draft, line);
        }
        Ok(ask("Name of the command", NAME_HELP, "", move |draft, name| {
            let words = vec!["command".to_owned(), draft.handles().lettered(name).to_string()];
            complete(draft, Line { words, ..line.clone() }.key("name", name))
        }))
    }))
}

/// The start of the line that adds a piece where the cursor is.
fn place(draft: &ScenarioDraft, kind: &KindSpec, at: &PieceView) -> Result<Line, String> {
    let (mut handles, side) = (draft.handles(), at.side.clone().unwrap_or_default());
    let line = Line::new("add").word(kind.name);
    let is_in_command = at.kind == "command" || at.parent.is_some();
    let Some(within) = draft.field(kind.name, "in").filter(|field| field.required || is_in_command) else {
        let initial = side.as_str().chars().take(1).flat_map(char::to_uppercase).collect::<String>();
        let line = line.word(handles.numbered(&Id::new(if kind.name == "unit" { &initial } else { kind.name })));
        return Ok(if draft.field(kind.name, "side").is_some() { line.key("side", side) } else { line });
    };
    let fits = |piece: &&PieceView| matches!(within.kind.item(), Kind::Piece(kinds) if kinds.contains(&piece.kind));
    let nearest = [Some(at), at.parent.as_ref().and_then(|parent| draft.view.piece(parent))].into_iter().flatten();
    let parent = nearest.into_iter().find(fits).or(draft.pieces_of(&side).filter(fits).last());
    let parent = &parent.ok_or_else(|| format!("A {} belongs to a command: add one first.", kind.name))?.id;
    let stem = if kind.name == "unit" { parent.clone() } else { parent.suffixed(kind.name) };
    Ok(line.word(handles.numbered(&stem)).key("in", parent))
}

/// Adds the piece, after asking for each field that is required, that says what it is, or that a refusal wants.
fn complete(draft: &mut ScenarioDraft, line: Line) -> Reply {
    let is_missing = |param: &&Param| line.keys.iter().all(|(key, _)| param.name != *key);
    let missing = draft.fields(line.words.first().map_or("", String::as_str)).filter(is_missing).cloned().collect_vec();
    let is_needed = |param: &&Param| param.required || (param.is_defining && matches!(param.kind, Kind::Choice(_)));
    let wanted = match missing.iter().find(is_needed) {
        Some(required) => required,
        None => {
            let Err(why) = add(draft, vec![line.clone()]) else { return Ok(Action::Stay) };
            let Err(NotPlayed::Refused(refusal)) = draft.game.preview(&Move::new(&Author::UMPIRE, [line.clone()]))
            else {
                return Err(why);
            };
            refusal.wants.iter().find_map(|name| missing.iter().find(|param| param.name == *name)).ok_or(why)?
        }
    };
    let entry =
        Entry::of(draft, &line, wanted, Editable::Field(subject(&line).unwrap_or_default(), wanted.name.clone()))
            .ok_or("That piece cannot be added.")?;
    let name = wanted.name.clone();
    Ok(form::ask_for(&entry, move |draft, value| complete(draft, line.clone().key(&name, value))))
}
