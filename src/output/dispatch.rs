//! A short message for a player who is not at the table. It holds only what his side knows.

use itertools::Itertools;
use minijinja::{Error, Value, context};

use super::html::{self, forces, map};
use super::report::{Format, Sentence, story};
use super::text::{self, name_of};
use crate::engine::{Author, Decision, Dispatch, Game, Id, Line, Logged, PieceView, Tone, View, Viewer};

/// The most sentences of news. The report has the rest.
const MOST_NEWS: usize = 30;
const MOST_NOTES: usize = 2;
const PARAGRAPH: usize = 5;

/// The message for a player, as [`Game::player`] gives him. It leaves the game as it was.
pub fn write(game: &mut dyn Game, to: &Author, format: Format) -> Result<String, Error> {
    let (view, (in_force, _)) = (game.view(&to.viewer), game.steps());
    let player = to.player.clone().unwrap_or_default();
    let side = if let Viewer::Player(side) = &to.viewer { side } else { &player };
    let seat = view.players.iter().find(|seat| seat.id == player);
    let name = seat.map_or_else(|| name_of(&view, side), |seat| &seat.name);

    let since = game.latest_step_by(&player);
    let mut steps = game.numbered_steps(&to.viewer).take_while(|(number, _)| *number > since).collect_vec();
    steps.reverse();
    let (news, untold) = news(game, &to.viewer, &view, since, &steps);
    game.seek(in_force);

    let Dispatch { lists, decisions, options } = game.dispatch(side).unwrap_or_else(|| of_a_battle(&view, side, seat));
    let is_open = view.over.is_none();
    let asked = |decisions: &[Decision]| decisions.iter().filter(|_| is_open).map(decision).collect::<Value>();
    let parts = context! {
        about => html::about(&view),
        name,
        turn => view.turn,

        result => text::result(&view),
        has_moved => since > 0,
        news,
        untold,
        lists => lists.iter().map(|(title, lines)| context! { title, lines }).collect::<Value>(),
        decisions => asked(&decisions),
        options => asked(&options),
        map => map::drawing(&view),
    };
    html::render(if format == Format::Html { "dispatch.html" } else { "dispatch.md" }, parts)
}

/// The passages of what has happened, and how many earlier sentences there was no room for.
fn news(game: &mut dyn Game, viewer: &Viewer, view: &View, since: usize, steps: &[(usize, Logged)]) -> (Value, usize) {
    // A campaign sums up, so that a long absence does not make a long message.
    let (in_force, _) = game.steps();
    let mut sentences = match game.chronicle(viewer, since, in_force) {
        Some(sentences) => sentences.iter().map(|text| Sentence::whole(text)).collect_vec(),
        None => story::sentences(game, viewer, steps, view)
            .into_iter()
            .flatten()
            .coalesce(|mut last, next| if last.absorb(&next) { Ok(last) } else { Err((last, next)) })
            .collect(),
    };
    let untold = sentences.drain(..sentences.len().saturating_sub(MOST_NEWS)).count();
    let paragraphs = sentences.chunks(PARAGRAPH).map(|paragraph| context! { text => paragraph.iter().join(" ") });
    let notes = steps.iter().flat_map(|(_, step)| &step.log).filter(|entry| entry.tone == Tone::Note).tail(MOST_NOTES);
    (paragraphs.chain(notes.map(|note| context! { note => &note.text })).collect(), untold)
}

fn decision(Decision { question, answers }: &Decision) -> Value {
    context! { question, answers => answers.iter().map(Line::to_string).collect::<Value>() }
}

/// For a system that has no words of its own: his pieces, what is due for them, and whether the go is his.
fn of_a_battle(view: &View, side: &Id, seat: Option<&PieceView>) -> Dispatch {
    let commands = seat.and_then(|seat| seat.field("commands")).map_or(&[][..], |commands| commands.items());
    let is_listed = |id: &Id| commands.is_empty() || commands.iter().any(|command| id.is(&command.to_string()));
    let is_his =
        |piece: &PieceView| piece.side.as_ref() == Some(side) && piece.parent.iter().chain([&piece.id]).any(is_listed);
    let troops = forces::groups(view, Some(side)).into_iter().filter_map(|group| {
        let members = group.members.into_iter().filter(|it| it.in_play && it.strength.is_some() && is_his(it));
        let members = Some(members.map(state).join(", ")).filter(|members| !members.is_empty())?;
        Some(
            group.head.map_or_else(|| format!("{members}."), |head| format!("{} ({}): {members}.", head.name, head.id)),
        )
    });
    let names_his = |line: &Line| line.words.iter().filter_map(|word| view.piece(&Id::new(word))).any(is_his);
    let dues = view.due.iter().filter(|due| names_his(&due.line));
    let dues = dues.map(|due| Decision {
        question: format!("This is due: {}.", due.why.trim_end_matches('.')),
        answers: vec![due.line.clone()],
    });
    let is_his_go = match seat {
        Some(seat) => view.waiting.contains(&seat.id),
        None => view.side.as_ref().is_none_or(|mover| mover == side),
    };
    let go = is_his_go.then(|| Decision {
        question: "It is your go. Give your lines, one to a row, and end with this one.".to_owned(),
        answers: vec![Line::new("next")],
    });
    Dispatch {
        lists: vec![("Your forces".to_owned(), troops.collect())],
        decisions: dues.chain(go).collect(),
        options: Vec::new(),
    }
}

/// "K2 has 7 of 10 (suppressed)"
fn state(unit: &PieceView) -> String {
    let strength = unit.strength.unwrap_or_default();
    let markers = unit.markers.iter().filter(|marker| marker.sign.is_some()).map(|marker| &marker.name).join(", ");
    let markers = if markers.is_empty() { markers } else { format!(" ({markers})") };
    format!("{} has {} of {}{markers}", unit.id, strength.left, strength.full)
}
