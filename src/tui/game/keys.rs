//! What the keys of a game do, on its own screen or on its map.

use super::command_line::CommandLine;
use super::settings::SettingsScreen;
use super::steps::Steps;
use super::{campaign, menus, messages, phones, reading, saving, solo};
use crate::engine::{Line, Offer};
use crate::tui::{Action, Context, Input, OpenGame};

/// Goes on without doing what is due.
pub const SKIP_DUE: char = '>';

/// Every rule set has this key for it.
const CLOSE_COMBAT: char = 'c';

pub fn press(input: Input, cx: &mut Context) -> Action {
    let galloper_first = match input {
        Input::Char(' ') => solo::instruct(cx),
        Input::Char(CLOSE_COMBAT) => solo::answer(cx),
        _ => None,
    };
    if let Some(action) = galloper_first {
        return action;
    }
    let Some(open_game) = &cx.open_game else { return Action::Stay };
    let opened = match input {
        Input::Char(' ') => return go_on(cx),
        Input::Char(SKIP_DUE) => Ok(Action::play(open_game.view().next.clone())),
        Input::Char(key) if !key.is_ascii() => return cx.unused(input),
        Input::Char('u') => Ok(Action::play(solo::undo(open_game))),
        Input::Char('U') => Ok(Action::play(Line::new("redo"))),
        Input::Char(':') => Ok(Action::push(CommandLine::default())),
        Input::Char('/') => Ok(menus::palette(open_game)),
        Input::Char(',') => Ok(Action::push(SettingsScreen::new(open_game))),
        Input::Char('A') if can_add(open_game) => Ok(Action::Dialog(Line::new("add"))),
        Input::Char('B') => return campaign::battle(cx),
        Input::Char(campaign::RESOLVE) if campaign::resolve_hint(open_game).is_some() => return campaign::resolve(cx),
        Input::Char(messages::KEY) if messages::is_offered(open_game) => Ok(messages::open(open_game)),
        Input::Char(key) if let Some(action) = campaign::table_key(key, open_game) => Ok(action),
        Input::Char('R') => menus::real_card(open_game),
        Input::Char('S') => Ok(phones::open(cx)),
        Input::Char('b') => Ok(Action::push(reading::briefing(open_game))),
        Input::Char('l') => Ok(Action::push(Steps::log(open_game, false))),
        Input::Char('E') => Ok(Action::push(Steps::log(open_game, true))),
        Input::Char('n') => Ok(menus::note()),
        Input::Char('t') => menus::first_due(open_game),
        Input::Char('v') if open_game.is_solo() => {
            Err("This is your own side's view. Galloper keeps its secrets until the game is over.".to_owned())
        }
        Input::Char('v') => return menus::views(cx),
        Input::Char(key) => open_verb(key, open_game),
        Input::Ctrl('p') => Ok(saving::report_or_printout(cx)),
        Input::Ctrl('s') => Ok(saving::save_elsewhere(cx)),
        _ => Ok(Action::Stay),
    };
    opened.unwrap_or_else(|why| {
        cx.warn(why);
        Action::Stay
    })
}

/// Space does whatever would otherwise be lost, and only then goes on.
fn go_on(cx: &mut Context) -> Action {
    let Some(open_game) = &mut cx.open_game else { return Action::Stay };
    let mut lapsing = open_game.view().due.iter().filter(|due| due.lapses).map(|due| due.line.clone());
    let Some(first) = lapsing.next() else { return Action::play(open_game.view().next.clone()) };
    // One side's roll cannot do away with another's, as a unit's can, so those go together.
    let is_a_sides =
        |line: &Line| open_game.view().sides().any(|side| line.words.first().is_some_and(|it| side.id.is(it)));
    let alike = lapsing.filter(|line| line.verb == first.verb && is_a_sides(line)).collect();
    open_game.put_off_next();
    Action::Due(first, alike)
}

pub fn can_add(open_game: &OpenGame) -> bool {
    open_game.verbs().iter().any(|(spec, offer)| spec.name == "add" && *offer != Offer::Hidden)
}

fn open_verb(key: char, open_game: &OpenGame) -> Result<Action, String> {
    if let Some(shortcut) = open_game.view().shortcuts.iter().find(|shortcut| shortcut.key == key) {
        return Ok(Action::Dialog(menus::shortcut_draft(open_game, &shortcut.line)));
    }
    match open_game.verbs().iter().find(|(spec, offer)| spec.key == Some(key) && *offer != Offer::Hidden) {
        None => Ok(Action::Stay),
        Some((spec, Offer::Disabled(why))) => Err(format!("No {} now: {why}. With / you can do it anyway.", spec.name)),
        // There is nothing to ask.
        Some((spec, _)) if spec.rolls_itself && spec.params.is_empty() => Ok(Action::play(Line::new(spec.name))),
        Some((spec, _)) => Ok(Action::Dialog(menus::draft(open_game, spec))),
    }
}
