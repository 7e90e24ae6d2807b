//! Connects the app to a real terminal.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};
use std::{panic, process, thread};

use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture, Event,
};
use crossterm::execute;
use ratatui::DefaultTerminal;

use super::paste::burst_text;
use super::{App, Input};

const HANG_UP_CHECK: Duration = Duration::from_secs(2);
/// How soon the keys of a paste follow one another: at first, and once it has begun.
const BURST_START: Duration = Duration::from_millis(1);
const BURST_GAP: Duration = Duration::from_millis(10);

pub fn check_terminal() -> io::Result<()> {
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        return Ok(());
    }
    Err(io::Error::other(
        "the screen needs a terminal, and the input or the output is not one. Scripts use `galloper run` and `galloper show`",
    ))
}

/// Runs the app until it ends, and leaves the terminal as it was.
pub fn run(mut app: App) -> io::Result<()> {
    check_terminal()?;
    let mut terminal = ratatui::try_init()?;
    let restore_and_report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        execute!(io::stdout(), DisableMouseCapture, DisableBracketedPaste).ok();
        restore_and_report(info);
    }));
    thread::spawn(exit_on_hang_up);
    // A console without a mouse is still good to play on.
    execute!(io::stdout(), EnableMouseCapture).ok();
    if !cfg!(windows) {
        execute!(io::stdout(), EnableBracketedPaste).ok();
    }
    let outcome = follow(&mut app, &mut terminal);
    execute!(io::stdout(), DisableMouseCapture, DisableBracketedPaste).ok();
    outcome.and(ratatui::try_restore())
}

fn follow(app: &mut App, terminal: &mut DefaultTerminal) -> io::Result<()> {
    let mut ticked = Instant::now();
    let mut has_changed = true;
    while app.is_running() {
        // Keys that are typed ahead need no frame each.
        if has_changed && !event::poll(Duration::ZERO)? {
            terminal.draw(|frame| app.draw(frame))?;
            has_changed = !event::poll(Duration::ZERO)? && app.idle();
            continue;
        }
        has_changed |= match app.tick_interval() {
            Some(interval) if !event::poll(interval.saturating_sub(ticked.elapsed()))? => {
                ticked = Instant::now();
                app.tick()
            }
            _ => {
                let events = read_burst()?;
                match burst_text(&events) {
                    Some(text) => deliver(app, &Event::Paste(text)),
                    None => events.iter().filter(|event| deliver(app, event)).count() > 0,
                }
            }
        };
    }
    Ok(())
}

/// The next event and, on Windows, all that came with it. Elsewhere a paste is one event.
fn read_burst() -> io::Result<Vec<Event>> {
    let mut events = vec![event::read()?];
    while cfg!(windows) && event::poll(if events.len() > 2 { BURST_GAP } else { BURST_START })? {
        events.push(event::read()?);
    }
    Ok(events)
}

/// Returns whether there is anything new to draw.
fn deliver(app: &mut App, event: &Event) -> bool {
    match (event, Input::from_event(event)) {
        (Event::Paste(text), _) => app.paste(text),
        (_, Some(input)) => app.handle(input),
        _ => return matches!(event, Event::Resize(..)),
    }
    true
}

/// Where SIGHUP is ignored, crossterm would read a closed terminal for ever, and the save would stay locked.
fn exit_on_hang_up() {
    while io::stdin().is_terminal() {
        thread::sleep(HANG_UP_CHECK);
    }
    process::exit(1);
}
