//! The subcommands. Each has a file with its arguments and a `run`.

mod balance;
mod battle;
mod check;
mod completions;
mod copy;
mod dispatch;
mod import;
mod launch;
mod new;
mod odds;
mod page;
mod play;
mod print;
mod recover;
mod reference;
mod replay;
mod report;
mod result;
mod run;
mod scenarios;
mod script;
mod serve;
mod show;
mod watch;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use self::launch::Dropped;
use crate::engine::text;
use crate::store::{self, Characters, Home, PageKind, Preferences};
use crate::tui::{Context, Theme};

const USAGE: &str = "galloper [OPTIONS] [COMMAND]\n       galloper [OPTIONS] <FILE>...";

/// Keeps a tabletop wargame: whose go it is, what to roll and why, and what it did.
///
/// With no subcommand it opens the home screen. Given a save, a scenario, a rules file or army lists, it opens them.
#[derive(Parser)]
#[command(name = "galloper", version, override_usage = USAGE)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Draws with ASCII characters only, for poor consoles
    #[arg(long, global = true)]
    ascii: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Opens a save or starts a scenario, on screen
    Play(play::Args),
    /// Makes a game without opening it; never overwrites
    New(new::Args),
    /// Applies command lines, printing each one's log
    Run(run::Args),
    /// Prints the state of a game; never writes
    Show(show::Args),
    /// Gives the chances of a line's results; never writes
    Odds(odds::Args),
    /// Answers the same question as `odds`, by rolling it through the rules
    Simulate(odds::SimulateArgs),
    /// Has Galloper play both sides of a scenario many times, and says how often each wins
    Balance(balance::Args),
    /// Lists the scenarios that ship, and your own
    Scenarios,
    /// Lists every fault in a scenario, rules file, roster, army list or save
    Check(check::Args),
    /// Turns spreadsheets or army lists into a scenario
    Import(import::Args),
    /// Writes the after-action report
    Report(report::Args),
    /// Writes a short message for a player at home; never writes to the save
    Dispatch(dispatch::Args),
    /// Writes a page of rosters, cards and labels to print
    Print(print::Args),
    /// Shows a game in a second terminal, read-only
    Watch(watch::Args),
    /// Steps through a save on screen, backwards and forwards; never writes
    Replay(replay::Args),
    /// Shows a game as a web page for phones; with --play, players give their own moves
    Serve(serve::Args),
    /// Makes the save of the battle that a campaign waits for
    Battle(battle::Args),
    /// Brings a finished battle's result back to its campaign
    Result(result::Args),
    /// Copies a damaged save, up to the damage
    Recover(recover::Args),
    /// Copies a shipped data file to your own folder, to edit; lists them if none is named
    Copy(copy::Args),
    /// Prints the verbs, fields and settings of a system or scenario
    Reference(reference::Args),
    /// Prints completions for a shell
    Completions(completions::Args),
}

/// Runs the program on the process's arguments, and returns its exit status.
pub fn main() -> ExitCode {
    match Cli::try_parse() {
        Ok(Cli { command: Some(command), ascii }) => finish(run(command, ascii)),
        Ok(Cli { command: None, ascii }) => from_the_desktop(&[], ascii),
        Err(usage) => match Dropped::from_arguments().filter(|_| usage.use_stderr()) {
            Some(Dropped { files, ascii }) => from_the_desktop(&files, ascii),
            None => usage.exit(),
        },
    }
}

fn from_the_desktop(files: &[PathBuf], ascii: bool) -> ExitCode {
    let mut window = launch::Window { has_error: false };
    let outcome = launch::run(files, context(&Home::find(), ascii));
    window.has_error = outcome.is_err();
    finish(outcome)
}

/// What the screens start with. Preferences that cannot be read are reported there, and keep nobody from his game.
fn context(home: &Home, ascii: bool) -> Context {
    let preferences = Preferences::read(home);
    let chosen = if ascii { Some(Characters::Ascii) } else { preferences.as_ref().ok().and_then(|it| it.characters) };
    let mut cx = Context::new(home.clone(), Theme::from_environment(chosen));
    cx.browser = Box::new(|page| open::that_detached(page));
    if let Err(fault) = preferences {
        cx.warn(format_args!("Your preferences are passed over. {fault}"));
    }
    cx
}

fn run(command: Command, ascii: bool) -> Result<()> {
    let home = Home::find();
    let screen = || context(&home, ascii);
    match command {
        Command::Play(args) => play::run(args, screen()),
        Command::New(args) => new::run(&home, args),
        Command::Run(args) => run::run(args),
        Command::Show(args) => show::run(args),
        Command::Odds(args) => odds::run(&home, args, None),
        Command::Simulate(args) => odds::run(&home, args.question, Some(args.runs)),
        Command::Balance(args) => balance::run(&home, args),
        Command::Scenarios => scenarios::run(&home),
        Command::Check(args) => check::run(&home, args),
        Command::Import(args) => import::run(&home, args),
        Command::Report(args) => report::run(args),
        Command::Dispatch(args) => dispatch::run(args),
        Command::Print(args) => print::run(&home, args),
        Command::Watch(args) => watch::run(args, screen()),
        Command::Replay(args) => replay::run(args, screen()),
        Command::Serve(args) => serve::run(&home, args, screen().theme),
        Command::Battle(args) => battle::run(&home, args),
        Command::Result(args) => result::run(args),
        Command::Recover(args) => recover::run(args),
        Command::Copy(args) => copy::run(&home, args),
        Command::Reference(args) => reference::run(&home, args),
        Command::Completions(args) => completions::run(args),
    }
}

fn finish(outcome: Result<()>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            complain(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// Prints to standard output. A reader that has had enough, such as `head`, is no error.
fn say(text: &str) -> Result<()> {
    say_in_colour(&text::sanitise(text))
}

/// The same, for text of the program's own that may hold escape codes.
fn say_in_colour(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn complain(text: &str) {
    writeln!(io::stderr(), "{}", text::sanitise(text)).ok();
}

/// Writes to `--out`, or else to standard output.
fn deliver(text: &str, out: Option<&Path>, kind: PageKind) -> Result<()> {
    match out {
        Some(path) => Ok(store::write_page(path, text, kind)?),
        None => say(text),
    }
}
