//! Connects the app to a real terminal.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{panic, process, thread};

use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture, Event,
};
use crossterm::execute;
use ratatui::DefaultTerminal;

use super::alt_codes::AltCodes;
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
    let (tell, heard) = mpsc::channel();
    #[cfg(unix)]
    listen_for_signals(tell.clone())?;
    let mut terminal = ratatui::try_init()?;
    // The theme takes colour out itself, and must be able to leave a QR code white on black.
    crossterm::style::force_color_output(true);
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
    listen(&mut app, tell);
    let outcome = follow(&mut app, &mut terminal, &heard);
    execute!(io::stdout(), DisableMouseCapture, DisableBracketedPaste).ok();
    outcome.and(ratatui::try_restore())
}

/// What the app waits for.
enum Heard {
    Terminal(io::Result<Vec<Event>>),
    Phones,
    /// Another program has asked this one to end.
    #[cfg(unix)]
    Signal,
}

/// Starts to listen to the keyboard and the phones alike.
fn listen(app: &mut App, of_keys: Sender<Heard>) {
    let of_phones = of_keys.clone();
    app.wake_with(Arc::new(move || drop(of_phones.send(Heard::Phones))));
    let mut alt_codes = AltCodes::default();
    thread::spawn(move || while of_keys.send(Heard::Terminal(read_burst(&mut alt_codes))).is_ok() {});
}

/// The first signal lets the app tidy up. A second ends it at once, in case it is busy.
#[cfg(unix)]
fn listen_for_signals(tell: Sender<Heard>) -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGTERM, SIGINT])?;
    thread::spawn(move || {
        let mut signals = signals.forever();
        signals.next();
        tell.send(Heard::Signal).ok();
        signals.next().map(signal_hook::low_level::emulate_default_handler)
    });
    Ok(())
}

fn follow(app: &mut App, terminal: &mut DefaultTerminal, heard: &Receiver<Heard>) -> io::Result<()> {
    let mut ticked = Instant::now();
    let (mut has_changed, mut is_drawn) = (true, false);
    while app.is_running() {
        // Keys that are typed ahead need no frame each, and wait for nothing that can wait itself.
        let next = match (heard.try_recv(), app.tick_interval()) {
            (Ok(next), _) => Some(next),
            _ if std::mem::take(&mut has_changed) => {
                terminal.draw(|frame| app.draw(frame))?;
                is_drawn = true;
                continue;
            }
            _ if std::mem::take(&mut is_drawn) => {
                has_changed = app.idle();
                continue;
            }
            (_, Some(interval)) => heard.recv_timeout(interval.saturating_sub(ticked.elapsed())).ok(),
            (_, None) => Some(heard.recv().map_err(io::Error::other)?),
        };
        has_changed |= match next {
            None => {
                ticked = Instant::now();
                app.tick()
            }
            Some(Heard::Phones) => true,
            #[cfg(unix)]
            Some(Heard::Signal) => {
                app.save_work().map_err(io::Error::other)?;
                return Err(io::Error::other("Galloper was told to stop"));
            }
            Some(Heard::Terminal(events)) => {
                let events = events?;
                match burst_text(&events) {
                    Some(text) => deliver(app, &Event::Paste(text)),
                    None => events.iter().filter(|event| deliver(app, event)).count() > 0,
                }
            }
        };
        app.serve_phones();
    }
    Ok(())
}

/// The next event and, on Windows, all that came with it. Elsewhere a paste is one event.
fn read_burst(alt_codes: &mut AltCodes) -> io::Result<Vec<Event>> {
    let mut events = vec![alt_codes.as_press(event::read()?)];
    while cfg!(windows) && event::poll(if events.len() > 2 { BURST_GAP } else { BURST_START })? {
        events.push(alt_codes.as_press(event::read()?));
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
