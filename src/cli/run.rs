use std::io::Cursor;
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::script::Script;
use crate::engine::{Author, Fault, Move, NotPlayed, Refusal};
use crate::output::text;
use crate::store::{self, Session};

/// How many steps share one sync.
const BATCH: usize = 256;

#[derive(clap::Args)]
pub struct Args {
    save: PathBuf,
    /// A file of command lines; standard input if it is - or left out
    script: Option<PathBuf>,
    /// A command line, in quotes, in place of a script; may be given more than once
    #[arg(long = "line", value_name = "LINE", conflicts_with = "script")]
    lines: Vec<String>,
    /// Whose knowledge the lines have, with the umpire's powers: umpire, table or a side
    #[arg(long = "as", value_name = "VIEWER", default_value = "umpire")]
    viewer: String,
    /// Gives the lines as this player, with only his knowledge and his authority
    #[arg(long, value_name = "PLAYER", conflicts_with = "viewer")]
    by: Option<String>,
}

/// Steps that have been played, and are printed only once they are saved.
struct Batch<'a> {
    script: &'a str,
    first_line: Option<usize>,
    logs: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let mut session = Session::open(&args.save)?;
    let by = match &args.by {
        Some(player) => session.game().player(player)?,
        None => Author::knowing(&session.game().viewer(&args.viewer)?),
    };
    let path = args.script.filter(|path| path.as_os_str() != "-");
    let name = match &path {
        Some(path) => path.display().to_string(),
        None if args.lines.is_empty() => "standard input".to_owned(),
        None => "--line".to_owned(),
    };
    let mut script = match &path {
        Some(path) => Script::new(&name, store::open_file(path)?),
        None if args.lines.is_empty() => Script::new(&name, std::io::stdin()),
        None => Script::new(&name, Cursor::new(args.lines.join("\n"))),
    };
    let mut batch = Batch { script: &name, first_line: None, logs: Vec::new() };
    let mut numbers = 1..;
    while let Some(piece) = script.next_piece()? {
        for (line, number) in piece.lines().zip(&mut numbers) {
            match Move::read(&by, line).map_err(NotPlayed::from).and_then(|mv| session.play(&mv)) {
                Ok(None) => {}
                Ok(Some(logged)) => {
                    batch.first_line.get_or_insert(number);
                    batch.logs.push(text::logged(&logged));
                }
                Err(stop) => {
                    // A line that is refused after it has shown something is logged, and that too must be saved first.
                    batch.first_line.get_or_insert(number);
                    batch.acknowledge(&mut session)?;
                    return Err(Fault::new(&name, Some(number), explain(&stop.into_refusal(), &by)).into());
                }
            }
            if batch.logs.len() == BATCH {
                batch.acknowledge(&mut session)?;
            }
        }
        batch.acknowledge(&mut session)?;
    }
    Ok(())
}

fn explain(refusal: &Refusal, by: &Author) -> String {
    format!(
        "{refusal}{}",
        if refusal.can_force && by.player.is_none() { ". Add force=yes to do it anyway" } else { "" }
    )
}

impl Batch<'_> {
    fn acknowledge(&mut self, session: &mut Session) -> Result<()> {
        let Some(first_line) = self.first_line.take() else { return Ok(()) };
        let unsaved = |fault| {
            anyhow!(
                "{}, line {first_line}: not saved, and nor is any line after it. {fault}. Put that right, and run the script again from this line",
                self.script
            )
        };
        if let Some(notice) = session.save().map_err(unsaved)? {
            super::complain(&notice);
        }
        super::say(&std::mem::take(&mut self.logs).concat())
    }
}
