use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use itertools::Itertools;

use crate::engine::{PieceView, View, Viewer, limits, text};
use crate::output;
use crate::store::Home;
use crate::store::roster::{self, Answers, Attempt, Import, Importer, Roster, Topic};

#[derive(clap::Args)]
pub struct Args {
    /// Spreadsheets (CSV, TSV, xlsx, ods), exported lists (ros, rosz, JSON, text) or typed lists
    #[arg(value_name = "ROSTER", required = true)]
    rosters: Vec<PathBuf>,
    /// The rule system, or a rules file
    #[arg(long, value_name = "S")]
    system: String,
    /// The scenario file to make; never overwrites. Without it, nothing is written
    #[arg(long, value_name = "SCENARIO")]
    out: Option<PathBuf>,
    /// Changes a setting, such as the period; may be given more than once
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = super::new::setting)]
    settings: Vec<(String, String)>,
    #[command(flatten)]
    answers: AnswerFlags,
    /// Keeps the columns and words for every later import
    #[arg(long)]
    remember: bool,
}

/// What the importer can be told.
#[derive(clap::Args)]
pub struct AnswerFlags {
    /// Says what a column holds, or `none`; may be given more than once
    #[arg(long = "column", value_name = "FIELD=TITLE", value_parser = column)]
    columns: Vec<(Topic, String)>,
    /// Says what a word means; may be given more than once
    #[arg(long = "word", value_name = "WORD=MEANING", value_parser = word, allow_hyphen_values = true)]
    words: Vec<(Topic, String)>,
    /// The strength of units that are given none
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::AMOUNT)))]
    strength: Option<u32>,
}

fn column(text: &str) -> Result<(Topic, String), &'static str> {
    let (field, title) = text.split_once('=').ok_or("write FIELD=TITLE")?;
    Ok((Topic::Column(title.to_owned()), field.trim().to_lowercase()))
}

fn word(text: &str) -> Result<(Topic, String), &'static str> {
    let (word, meaning) =
        text.rsplit_once('=').filter(|(_, meaning)| !meaning.is_empty()).ok_or("write WORD=MEANING")?;
    Ok((Topic::Word(word.to_owned()), meaning.trim().to_owned()))
}

impl AnswerFlags {
    pub fn are_given(&self) -> bool {
        !self.columns.is_empty() || !self.words.is_empty() || self.strength.is_some()
    }

    /// These, over those that are remembered.
    pub fn answers(&self, home: &Home) -> Result<Answers> {
        let mut answers = Answers::remembered(home)?;
        for (topic, meaning) in self.columns.iter().chain(&self.words) {
            answers.give(topic, Some(meaning));
        }
        answers.give(&Topic::Strength, self.strength.map(|strength| strength.to_string()).as_deref());
        Ok(answers)
    }

    /// The import and the remarks on it. A misspelt `--column` is refused, since it would otherwise do nothing.
    pub fn finish(&self, attempt: Attempt) -> Result<(Import, Vec<String>)> {
        let columns = attempt.report.readings().filter(|it| matches!(it.topic, Topic::Column(_))).collect_vec();
        for (topic, field) in self.columns.iter().filter(|_| attempt.report.faults().is_empty() || !columns.is_empty())
        {
            let cause = match columns.iter().find(|column| column.topic.key() == topic.key()) {
                None => text::unknown("column", topic.subject(), columns.iter().map(|it| it.topic.subject())),
                Some(column) if column.choices.iter().chain(&["name".into(), "note".into()]).contains(field) => {
                    continue;
                }
                Some(column) => text::unknown("field", field, &column.choices),
            };
            bail!("--column {field}={}: {cause}", topic.subject());
        }
        Ok(attempt.finish()?)
    }
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let mut base = roster::empty_scenario(home, &args.system)?;
    base.settings.extend(args.settings);
    let rosters: Vec<_> = args.rosters.iter().map(|path| Roster::open(path)).try_collect()?;
    let answers = args.answers.answers(home)?;
    let (import, remarks) =
        args.answers.finish(Importer { home, rosters: &rosters, answers: &answers }.attempt(&base, 0)?)?;
    if let Some(out) = &args.out {
        import.file.write(out)?;
    }
    if args.remember {
        answers.remember(home)?;
    }
    let view = import.game.view(&Viewer::Umpire);
    let warnings = view.warnings.iter().map(|warning| format!("warning: {warning}"));
    let remarks = remarks.into_iter().chain(warnings).join("\n");
    let forces = view.sides().map(|side| force(&import, &view, side)).join("\n");
    super::say(&format!("{forces}\n{remarks}\n\n{}\n", next_step(args.out.as_deref())))
}

fn next_step(out: Option<&Path>) -> String {
    match out.map(Path::display) {
        Some(out) => format!("Made {out}. To begin: galloper play {out}"),
        None => "Nothing was written. To keep it as a scenario, add --out FILE.ron".to_owned(),
    }
}

/// A side's totals, and then its pieces under their commands.
fn force(import: &Import, view: &View, side: &PieceView) -> String {
    let pieces = output::text::roster(view, |piece| piece.side.as_ref() == Some(&side.id) && piece.id != side.id);
    format!("{} ({}): {}\n{}\n", side.name, side.id, import.totals(view, &side.id), pieces.join("\n"))
}
