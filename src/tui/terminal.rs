//! Connects the app to a real terminal.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};
use std::{panic, process, thread};

use crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event};
use crossterm::execute;
use ratatui::DefaultTerminal;

use super::{App, Input};

const HANG_UP_CHECK: Duration = Duration::from_secs(2);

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
        execute!(io::stdout(), DisableMouseCapture).ok();
        restore_and_report(info);
    }));
    thread::spawn(exit_on_hang_up);
    // A console without a mouse is still good to play on.
    execute!(io::stdout(), EnableMouseCapture).ok();
    let outcome = follow(&mut app, &mut terminal);
    execute!(io::stdout(), DisableMouseCapture).ok();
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
                let event = event::read()?;
                Input::from_event(&event).map(|input| app.handle(input)).is_some() || matches!(event, Event::Resize(..))
            }
        };
    }
    Ok(())
}

/// Where SIGHUP is ignored, crossterm would read a closed terminal for ever, and the save would stay locked.
fn exit_on_hang_up() {
    while io::stdin().is_terminal() {
        thread::sleep(HANG_UP_CHECK);
    }
    process::exit(1);
}
