//! What the keys of a game do, on its own screen or on its map.

use super::command_line::CommandLine;
use super::settings::SettingsScreen;
use super::{campaign, menus, phones, reading, saving};
use crate::engine::{Line, Offer};
use crate::tui::{Action, Context, Input, Table};

pub fn press(input: Input, cx: &mut Context) -> Action {
    let Some(table) = &cx.table else { return Action::Stay };
    let opened = match input {
        Input::Char(' ') => Ok(Action::Play("next".to_owned())),
        Input::Char('u') => Ok(Action::Play("undo".to_owned())),
        Input::Char('U') => Ok(Action::Play("redo".to_owned())),
        Input::Char(':') => Ok(Action::push(CommandLine::default())),
        Input::Char('/') => Ok(menus::palette(table)),
        Input::Char(',') => Ok(Action::push(SettingsScreen::new(table))),
        Input::Char('A') if can_add(table) => Ok(Action::Dialog(Line::new("add"))),
        Input::Char('B') => return campaign::battle(cx),
        Input::Char('R') => menus::real_card(table),
        Input::Char('S') => Ok(phones::open(table)),
        Input::Char('b') => Ok(reading::briefing(table)),
        Input::Char('l') => Ok(reading::open_log(table.game(), table.reader())),
        Input::Char('n') => Ok(menus::note()),
        Input::Char('t') => menus::first_due(table),
        Input::Char('v') => return menus::views(cx),
        Input::Char(key) => open_verb(key, table),
        Input::Ctrl('s') => Ok(saving::save_elsewhere(cx)),
        _ => Ok(Action::Stay),
    };
    opened.unwrap_or_else(|why| {
        cx.warn(why);
        Action::Stay
    })
}

pub fn can_add(table: &Table) -> bool {
    table.verbs().iter().any(|(spec, offer)| spec.name == "add" && *offer != Offer::Hidden)
}

fn open_verb(key: char, table: &Table) -> Result<Action, String> {
    match table.verbs().iter().find(|(spec, offer)| spec.key == Some(key) && *offer != Offer::Hidden) {
        None => Ok(Action::Stay),
        Some((spec, Offer::Disabled(why))) => Err(format!("No {} now: {why}. With / you can do it anyway.", spec.name)),
        Some((spec, _)) => Ok(Action::Dialog(menus::draft(table, spec))),
    }
}
