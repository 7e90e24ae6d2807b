//! The pages that are only read: the briefing, the log, and a piece's card.

use itertools::Itertools;
use ratatui::text::Line;

use super::steps::{MOST_STEPS, Steps};
use crate::engine::{Game, Value, View, Viewer};
use crate::output::text;
use crate::tui::popups::Pager;
use crate::tui::widgets::{rule, wrapped};
use crate::tui::{Action, OpenGame, Theme, board};

pub fn briefing(open_game: &OpenGame) -> Pager {
    let view = open_game.view().clone();
    Pager::new(&view.about.title.clone(), move |width| briefing_lines(&view, width))
}

pub fn briefing_lines(view: &View, width: u16) -> Vec<Line<'static>> {
    let about = &view.about;
    let mut lines = text::result(view).map(|result| wrapped(&result, width, Theme::STRONG)).unwrap_or_default();
    lines.extend(prose(&about.briefing, width));
    if about.orders.is_empty() && view.has_secrets {
        lines.extend(wrapped("Each side's own briefing is in its private view: v, and then b.", width, Theme::FAINT));
    }
    let mut section = |title: &str, body: Vec<Line<'static>>| {
        if !body.is_empty() {
            lines.extend((!lines.is_empty()).then(Line::default).into_iter().chain([rule(title, width)]).chain(body));
        }
    };
    for (side, orders) in &about.orders {
        section(&format!("For {} only", text::name_of(view, side)), prose(orders, width));
    }

    section("Victory", about.victory.iter().flat_map(|rule| wrapped(rule, width, Theme::PLAIN)).collect());
    section("The table", about.sketch_map.lines().map(|line| Line::raw(line.to_owned())).collect());
    section(about.system_title, wrapped(about.credit, width, Theme::PLAIN));
    lines
}

/// Files break their paragraphs into lines of their own width. A list keeps its lines.
fn prose(text: &str, width: u16) -> Vec<Line<'static>> {
    let joined = text.lines().map(str::to_owned).coalesce(|above, line| {
        let goes_on = !above.is_empty() && !line.is_empty() && !line.starts_with(['-', '*', ' ']);
        if goes_on { Ok(format!("{above} {line}")) } else { Err((above, line)) }
    });
    joined.flat_map(|paragraph| wrapped(&paragraph, width, Theme::PLAIN)).collect()
}

pub fn open_log(game: &dyn Game, viewer: &Viewer) -> Action {
    let steps = game.log(viewer).take(MOST_STEPS).collect_vec();
    Action::push(Pager::new("Log", move |width| board::whole_log(&steps, width)).at_its_end())
}

/// The picked piece's card, with every field, and then its history.
pub fn card(open_game: &OpenGame) -> Action {
    let Some(piece) = open_game.picked.as_ref().and_then(|id| open_game.view().piece(id)).cloned() else {
        return Action::Stay;
    };
    let (view, inspection) = (open_game.view().clone(), open_game.game().inspect(open_game.reader(), &piece.id));
    let is_set = |value: &Value| !value.items().is_empty() && *value != Value::Flag(false);
    let fields = piece
        .fields
        .iter()
        .filter(|(_, value)| is_set(value))
        .map(|(name, value)| format!("{name}={value}"))
        .join("  ");
    let (id, name) = (piece.id.clone(), piece.name.clone());
    let history = open_game.game().history_of(open_game.reader(), &id).map(|(number, step)| (Some(number), step));
    Action::push(Steps::new(
        &name,
        open_game,
        history,
        true,
        Box::new(move |width| {
            let mut lines = board::card(&view, &piece, &inspection, width);
            lines.push(rule("Fields, which `set` corrects", width));
            lines.extend(wrapped(&fields, width, Theme::PLAIN));
            lines
        }),
    ))
}
