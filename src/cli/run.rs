use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use super::script::Script;
use crate::engine::{Attempt, Fault, Refusal};
use crate::output::text;
use crate::store::Session;

/// How many steps share one sync.
const BATCH: usize = 256;

#[derive(clap::Args)]
pub struct Args {
    save: PathBuf,
    /// A file of command lines; standard input if it is - or left out
    script: Option<PathBuf>,
    /// Who gives the lines: umpire, table or a side
    #[arg(long = "as", value_name = "VIEWER", default_value = "umpire")]
    viewer: String,
}

/// Steps that have been played, and are printed only once they are saved.
struct Batch<'a> {
    script: &'a str,
    first_line: Option<usize>,
    logs: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let mut session = Session::open(&args.save)?;
    let viewer = session.game().viewer(&args.viewer)?;
    let path = args.script.filter(|path| path.as_os_str() != "-");
    let name = path.as_ref().map_or("standard input".to_owned(), |path| path.display().to_string());
    let mut script = match &path {
        Some(path) => Script::new(&name, File::open(path).with_context(|| name.clone())?),
        None => Script::new(&name, std::io::stdin()),
    };
    let mut batch = Batch { script: &name, first_line: None, logs: Vec::new() };
    let mut numbers = 1..;
    while let Some(piece) = script.next_piece()? {
        for (line, number) in piece.lines().zip(&mut numbers) {
            match session.play(Attempt { line, viewer: &viewer, answers: None }) {
                Ok(None) => {}
                Ok(Some(logged)) => {
                    batch.first_line.get_or_insert(number);
                    batch.logs.push(text::logged(&logged));
                }
                Err(stop) => {
                    batch.acknowledge(&mut session)?;
                    return Err(Fault::new(&name, Some(number), explain(&stop.into_refusal())).into());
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

fn explain(refusal: &Refusal) -> String {
    format!("{refusal}{}", if refusal.can_force { ". Add force=yes to do it anyway" } else { "" })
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
