use std::io::{self, IsTerminal};
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use anyhow::{Context, Result};
use crossterm::style::Stylize;
use crossterm::{cursor, execute, terminal};
use itertools::Itertools;

use crate::engine::text;
use crate::host::let_galloper_play;
use crate::store::{Home, Session};
use crate::tui::Theme;
use crate::web::{Link, Options, Server, Wake};

#[derive(clap::Args)]
pub struct Args {
    save: PathBuf,
    /// Whose link to show: table, which lists every player's too, or one player's
    #[arg(long = "as", value_name = "VIEWER", default_value = "table")]
    viewer: String,
    /// Lets each private link give its player's moves; otherwise every page is read-only
    #[arg(long)]
    play: bool,
    /// Lets phones on the local network in; otherwise only this machine can look
    #[arg(long)]
    lan: bool,
    /// The address of this machine that the links name [default: the likeliest]
    #[arg(long, requires = "lan")]
    address: Option<Ipv4Addr>,
    /// The port to listen on; 0 is any free one [default: the last one, or 8811, if it is free]
    #[arg(long)]
    port: Option<u16>,
    /// Shows a QR code for every link, and not just one
    #[arg(long)]
    codes: bool,
    /// Ends this player's link, and makes him a new one
    #[arg(long, value_name = "PLAYER")]
    revoke: Vec<String>,
}

enum Heard {
    Moves,
    /// A line from the keyboard: whose link to show.
    Typed(String),
}

pub fn run(home: &Home, args: Args, theme: Theme) -> Result<()> {
    let mut session = args.play.then(|| Session::open(&args.save)).transpose()?;
    if let Some(session) = &mut session {
        let_galloper_play(session);
        session.save()?;
    }
    let (tell, heard) = mpsc::channel();
    let of_moves = tell.clone();
    let wake: Wake = Arc::new(move || drop(of_moves.send(Heard::Moves)));
    let options =
        Options { lan: args.lan, port: args.port, viewer: Some(args.viewer.clone()), play: args.play.then_some(wake) };
    let mut server = Server::start(home, &args.save, &options)?;
    server.addresses.splice(..0, args.address);
    for name in &args.revoke {
        server.revoke(&player(&server, name)?.player.unwrap_or_default())?;
    }
    // Players can read a terminal over the umpire's shoulder, so there it shows one private link at a time.
    let is_for_table = args.viewer.eq_ignore_ascii_case("table");
    let asks_whose = is_for_table && !args.codes && io::stdin().is_terminal() && io::stdout().is_terminal();
    if asks_whose {
        show_one(&server, "", &args, theme)?;
        let tell = tell.clone();
        std::thread::spawn(move || {
            io::stdin().lines().map_while(Result::ok).try_for_each(|line| tell.send(Heard::Typed(line)))
        });
    } else {
        for link in server.links().iter().filter(|link| is_for_table || link.is_private()) {
            show(link, args.codes || link.is_private() != is_for_table, theme)?;
        }
        super::say(&closing_words(&server, &args))?;
    }
    for heard in heard {
        match (heard, server.inbox.as_mut().zip(session.as_mut())) {
            (Heard::Moves, Some((inbox, session))) => drop(inbox.serve(session)),
            (Heard::Moves, None) => {}
            (Heard::Typed(name), _) => show_one(&server, name.trim(), &args, theme)?,
        }
    }
    Ok(())
}

fn player(server: &Server, name: &str) -> Result<Link> {
    let links = server.links();
    let ids = links.iter().filter_map(|link| link.player.as_ref()).map(|id| id.as_str());
    let link = links.iter().find(|link| link.player.as_ref().is_some_and(|id| id.is(name)));
    link.cloned().with_context(|| text::unknown("player", name, ids))
}

/// Clears the terminal, and shows a player's link or else everyone's.
fn show_one(server: &Server, name: &str, args: &Args, theme: Theme) -> Result<()> {
    execute!(
        io::stdout(),
        terminal::Clear(terminal::ClearType::All),
        terminal::Clear(terminal::ClearType::Purge),
        cursor::MoveTo(0, 0)
    )?;
    let links = server.links();
    if let Some(link) = player(server, name).ok().as_ref().or(links.first()) {
        show(link, true, theme)?;
    }
    let players = text::listed(links.iter().filter_map(|link| link.player.as_ref()), "or");
    super::say(&format!("For a private link, type {players}. Enter alone hides it.{}", closing_words(server, args)))
}

/// A code must be white on black, whatever the terminal's own colours and whatever `NO_COLOR` says.
fn show(link: &Link, with_code: bool, theme: Theme) -> Result<()> {
    super::say(&format!("{}{}: {}\n", link.name, if link.is_private() { " (private)" } else { "" }, link.url))?;
    if !with_code {
        return Ok(());
    }
    let is_coloured = io::stdout().is_terminal();
    crossterm::style::force_color_output(true);
    let paint = |line: String| if is_coloured { line.white().on_black().to_string() } else { line };
    super::say_in_colour(&format!("{}\n", link.qr_code(theme.is_ascii()).into_iter().map(paint).join("\n")))
}

fn closing_words(server: &Server, args: &Args) -> String {
    let reach = match server.addresses.iter().unique().skip(1).collect_vec().as_slice() {
        _ if !args.lan => "Only this machine can open these. For phones, add --lan.".to_owned(),
        [] => "Phones must be on this machine's network.".to_owned(),
        others => format!(
            "Phones must be on this machine's network. If they fail, try --address {}.",
            text::listed(others, "or")
        ),
    };
    format!("\n{reach}\nCtrl+C stops it.\n")
}
