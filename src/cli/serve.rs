use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use crossterm::style::Stylize;
use itertools::Itertools;

use crate::engine::text;
use crate::output::serve::{Link, Options, Server, network};
use crate::tui::Theme;

#[derive(clap::Args)]
pub struct Args {
    save: PathBuf,
    /// Whose link to show: table, which lists every player's too, or one player's
    #[arg(long = "as", value_name = "VIEWER", default_value = "table")]
    viewer: String,
    /// Lets phones on the local network in; otherwise only this machine can look
    #[arg(long)]
    lan: bool,
    /// The port to listen on; 0 is any free one [default: 8811, if it is free]
    #[arg(long)]
    port: Option<u16>,
    /// Shows a QR code for every link, and not just one
    #[arg(long)]
    codes: bool,
}

pub fn run(args: Args, theme: Theme) -> Result<()> {
    let is_for_table = args.viewer.eq_ignore_ascii_case("table");
    let server = Server::start(&args.save, &Options { lan: args.lan, port: args.port, viewer: Some(args.viewer) })?;
    for link in server.links().iter().filter(|link| is_for_table || link.is_private()) {
        let private = if link.is_private() { " (private)" } else { "" };
        super::say(&format!("{}{private}: {}\n", link.name, link.url))?;
        if args.codes || link.is_private() != is_for_table {
            show_code(link, theme)?;
        }
    }
    super::say(&format!("\n{}\nCtrl+C stops it.\n", reach(args.lan)))?;
    loop {
        std::thread::park();
    }
}

/// A code must be white on black, whatever the terminal's own colours.
fn show_code(link: &Link, theme: Theme) -> Result<()> {
    let is_coloured = theme.colour && io::stdout().is_terminal();
    let paint = |line: String| if is_coloured { line.white().on_black().to_string() } else { line };
    super::say_in_colour(&format!("\n{}\n\n", link.qr_code(theme.ascii).into_iter().map(paint).join("\n")))
}

fn reach(lan: bool) -> String {
    if !lan {
        return "Only this machine can open these. For phones, add --lan.".to_owned();
    }
    match network::addresses().as_slice() {
        [first, others @ ..] if !others.is_empty() => {
            format!("Phones must be on this machine's network. If {first} fails, try {}.", text::listed(others, "or"))
        }
        _ => "Phones must be on this machine's network.".to_owned(),
    }
}
