//! Answers a procedure's requests: first from what the line gives, then from the supply.

use itertools::Itertools;
use smallvec::SmallVec;

use super::{
    Answer, AnswerKey, Answers, AskedRow, DiceOutcome, DiceRow, Die, Pick, Question, Roll, Streams, Totals, Tree,
};
use crate::engine::{Args, Asking, Line, NotPlayed, Refusal, Typed, Value, text};

/// Where the dice come from that a line does not give.
pub enum DiceSource<'a> {
    Program(&'a mut Streams),
    /// The players roll everything, so missing dice are a refusal.
    Nowhere,
    /// A dialog's answers. `asked` lists what the step has asked so far.
    Dialog {
        answers: &'a Answers,
        streams: &'a mut Streams,
        asked: &'a mut Vec<String>,
    },
    EveryOutcome(Tree),
}

pub struct Thrower<'a> {
    args: &'a Args,
    source: DiceSource<'a>,
    /// The faces of `dice=` that are not yet used.
    given: &'a [Value],
    /// Each count and choice made, by its key, as a line would give it.
    counts: SmallVec<[(&'static str, Option<u32>); 4]>,
    choices: Vec<(&'static str, String)>,
    has_read_counts: bool,
    /// `None` when nobody will read it.
    record: Option<Rolled>,
}

#[derive(Default)]
struct Rolled {
    faces: Vec<u32>,
    /// The faces of each row of the latest roll; `None` where a count was given.
    latest: Vec<Option<Vec<u32>>>,
}

impl<'a> Thrower<'a> {
    pub fn new(args: &'a Args, source: DiceSource<'a>, keeps_record: bool) -> Self {
        Self {
            args,
            source,
            given: args.faces(),
            counts: SmallVec::new(),
            choices: Vec::new(),
            has_read_counts: false,
            record: keeps_record.then(Rolled::default),
        }
    }

    pub fn throw(&mut self, roll: &Roll) -> Result<Totals, NotPlayed> {
        for row in &roll.rows {
            Die::D6.times(row.count()).check_count()?;
        }
        let counts = self.given_counts(roll)?;
        self.has_read_counts |= counts.iter().any(Option::is_some);
        let uncounted = || roll.rows.iter().zip(&counts).filter(|(_, count)| count.is_none()).map(|(row, _)| row);
        if let (DiceSource::EveryOutcome(tree), true) = (&mut self.source, self.given.is_empty()) {
            if roll.pooled && counts.iter().all(Option::is_none) {
                return Ok(share_out(tree.total(roll.rows.iter().flat_map(|row| &row.groups)), &roll.rows).collect());
            }
            let mut totals = Totals::new();
            for (row, count) in roll.rows.iter().zip(&counts) {
                totals.push(count.unwrap_or_else(|| tree.total(row.groups.iter())));
            }
            return Ok(totals);
        }
        let wanted: usize = uncounted().map(|row| row.count() as usize).sum();
        let answers = match self.source {
            _ if wanted <= self.given.len() => None,
            DiceSource::Program(_) => None,
            DiceSource::Dialog { .. } if self.given.is_empty() => Some(self.ask(roll, &counts)?),
            _ => return Err(missing_dice(roll, uncounted(), self.given.len()).into()),
        };
        let mut totals = Totals::new();
        for (place, (row, count)) in roll.rows.iter().zip(counts).enumerate() {
            let answer = count.map(Answer::Count).or_else(|| answers.as_ref().map(|answers| answers[place].clone()));
            totals.push(self.total(roll, row, answer.unwrap_or(Answer::Roll))?);
        }
        Ok(totals)
    }

    /// Ends a run for the odds: says how its dice fell, and makes ready to answer the next run.
    pub fn next_outcome(&mut self) -> DiceOutcome {
        (self.given, self.has_read_counts) = (self.args.faces(), false);
        self.counts.clear();
        self.choices.clear();
        if let DiceSource::EveryOutcome(tree) = &mut self.source { tree.advance() } else { DiceOutcome::ONLY }
    }

    /// The count that the line gives for each row, if any.
    fn given_counts(&mut self, roll: &Roll) -> Result<SmallVec<[Option<u32>; 8]>, Refusal> {
        let rows = roll.rows.len();
        let Some(key) = roll.count_key else { return Ok(SmallVec::from_elem(None, rows)) };
        let used = self.counts.iter().filter(|(used, _)| *used == key).count();
        match self.args.value(key).items().get(used..).unwrap_or_default() {
            [] => Ok(SmallVec::from_elem(None, rows)),
            [total] if roll.pooled && rows > 1 => {
                let Some(total) = u32::from_value(total) else { return Ok(SmallVec::from_elem(None, rows)) };
                let most = roll.rows.iter().fold(0, |most: u32, row| most.saturating_add(row.most()));
                check_count(key, total, most, roll.purpose)?;
                Ok(share_out(total, &roll.rows).map(Some).collect())
            }
            left if left.len() < rows => {
                let each = text::listed(roll.rows.iter().map(|row| row.who), "and");
                Err(Refusal::new(format!("`{key}` needs a value, or `_`, for each of {each}")))
            }
            left => Ok(left.iter().take(rows).map(u32::from_value).collect()),
        }
    }

    /// The dialog's answer for each row, or the question if any is missing.
    fn ask(&mut self, roll: &Roll, counts: &[Option<u32>]) -> Result<Vec<Answer>, NotPlayed> {
        let mut rows = Vec::new();
        let mut found = Vec::new();
        for (row, count) in roll.rows.iter().zip(counts) {
            if count.is_some() || row.count() == 0 {
                found.push(Some(Answer::Roll));
                continue;
            }
            let (key, answer) = self.look_up(row.heading(roll.purpose), &row.what());
            let dice = row.each_die().map(|dice| dice.die).collect();
            rows.push(AskedRow {
                key,
                who: row.who.clone(),
                what: row.what(),
                why: row.reasons(),
                dice,
                most: row.most(),
            });
            found.push(answer);
        }
        let question = || Question::Dice {
            section: roll.section.to_owned(),
            purpose: roll.purpose.to_owned(),
            count: roll.count_key,
            rows,
        };
        found.into_iter().collect::<Option<_>>().ok_or_else(|| asking(question()))
    }

    fn look_up(&mut self, subject: String, detail: &str) -> (AnswerKey, Option<Answer>) {
        let mut key = AnswerKey { asked: format!("{subject}: {detail}"), repeat: 0 };
        let DiceSource::Dialog { answers, asked, .. } = &mut self.source else { return (key, None) };
        key.repeat = asked.iter().filter(|earlier| **earlier == subject).count();
        asked.push(subject);
        let answer = answers.get(&key).cloned();
        (key, answer)
    }

    fn total(&mut self, roll: &Roll, row: &DiceRow, answer: Answer) -> Result<u32, Refusal> {
        let count = if let Answer::Count(count) = answer { Some(count) } else { None };
        if let Some(key) = roll.count_key {
            self.counts.push((key, count));
        }
        let mut typed = match answer {
            Answer::Count(count) => {
                let key = roll.count_key.ok_or_else(|| Refusal::new("this roll needs faces, not a count"))?;
                check_count(key, count, row.most(), &row.heading(roll.purpose))?;
                self.keep(None);
                return Ok(count);
            }
            Answer::Faces(faces) if faces.len() != row.count() as usize => {
                return Err(missing_dice(roll, [row].into_iter(), faces.len()));
            }
            Answer::Faces(faces) => faces.into_iter(),
            Answer::Roll | Answer::Pick(_) => Vec::new().into_iter(),
        };
        let (mut total, mut faces) = (0u32, SmallVec::<[u32; 16]>::new());
        for dice in row.each_die() {
            let given = typed.next().or_else(|| self.given.split_off_first().and_then(u32::from_value));
            let face = match (given, &mut self.source) {
                (Some(face), _) => {
                    dice.die.read(face).ok_or_else(|| impossible_face(face, dice.die, &row.heading(roll.purpose)))?
                }
                (None, DiceSource::Program(streams) | DiceSource::Dialog { streams, .. }) => {
                    streams.of((!roll.is_joint).then_some(row.who)).face(dice.die)
                }
                (None, _) => return Err(missing_dice(roll, [row].into_iter(), 0)),
            };
            total = total.saturating_add(dice.score(face));
            faces.push(face);
        }
        self.keep(Some(&faces));
        Ok(total)
    }

    fn keep(&mut self, faces: Option<&[u32]>) {
        if let Some(record) = &mut self.record {
            record.faces.extend(faces.unwrap_or_default());
            record.latest.push(faces.map(<[u32]>::to_vec));
        }
    }

    pub fn take_latest(&mut self) -> Vec<Option<Vec<u32>>> {
        self.record.as_mut().map(|record| std::mem::take(&mut record.latest)).unwrap_or_default()
    }

    pub fn choose(
        &mut self,
        section: &str,
        key: &'static str,
        prompt: &str,
        picks: &[Pick],
    ) -> Result<usize, NotPlayed> {
        let made = self.choices.iter().filter(|(made, _)| *made == key).count();
        let given = self.args.get::<String>(key).and_then(|parts| parts.split(':').nth(made).map(str::to_owned));
        let offer = || text::listed(picks.iter().map(|pick| &pick.value), "or");
        let value = match given {
            Some(value) => value,
            None if matches!(self.source, DiceSource::Dialog { .. }) => match self.look_up(prompt.to_owned(), &offer())
            {
                (_, Some(Answer::Pick(value))) => value,
                (key, _) => {
                    return Err(asking(Question::Choice {
                        key,
                        section: section.to_owned(),
                        prompt: prompt.to_owned(),
                        picks: picks.to_vec(),
                    }));
                }
            },
            // Odds are wanted before the choice can be made, so any will do.
            None if self.record.is_none() && !picks.is_empty() => return Ok(0),
            None => {
                return Err(
                    Refusal::under(section, format!("`{key}=` must say: {prompt} On offer: {}", offer())).into()
                );
            }
        };
        let place = picks.iter().position(|pick| text::same_word(&pick.value, &value));
        let place =
            place.ok_or_else(|| Refusal::under(section, format!("`{value}` is not on offer; choose {}", offer())))?;
        self.choices.push((key, value));
        Ok(place)
    }

    /// Refuses faces and counts that the line gave and no rule wanted.
    pub fn check_all_used(&self) -> Result<(), Refusal> {
        if !self.given.is_empty() {
            let left_over = text::counted(self.given.len() as u32, "face is", "faces are");
            return Err(Refusal::new(format!("{left_over} left over in `dice`: {}", self.given.iter().format(","))));
        }
        let unused = |(key, given): &(&str, usize)| self.counts.iter().filter(|(used, _)| used == key).count() < *given;
        match self.args.counts().find(unused) {
            Some((key, _)) => Err(Refusal::new(format!("`{key}` has more values than this line needs"))),
            None => Ok(()),
        }
    }

    pub fn faces(&self) -> &[u32] {
        self.record.as_ref().map_or(&[], |record| &record.faces)
    }

    /// Whether any face or count that the line gives has been used.
    pub fn has_used_given(&self) -> bool {
        self.given.len() < self.args.faces().len() || self.has_read_counts
    }

    /// Whether any dice were rolled, by the players or the program.
    pub fn has_rolled(&self) -> bool {
        !self.faces().is_empty() || !self.counts.is_empty()
    }

    /// Writes a dialog's answers into its line, so that the line alone would do the same again.
    pub fn write_into(&self, line: &mut Line) {
        for key in self.choices.iter().map(|(key, _)| *key).unique() {
            line.set(key, self.choices.iter().filter(|(made, _)| *made == key).map(|(_, value)| value).join(":"));
        }
        for key in self.counts.iter().filter(|(_, count)| count.is_some()).map(|(key, _)| *key).unique() {
            let counts = self.counts.iter().filter(|(used, _)| *used == key);
            line.set(key, counts.map(|(_, count)| count.map_or("_".to_owned(), |count| count.to_string())).join(","));
        }
        if !self.faces().is_empty() {
            line.set("dice", self.faces().iter().join(","));
        }
    }
}

/// Gives each row in turn as much of a pooled total as it could have scored.
fn share_out(mut total: u32, rows: &[DiceRow]) -> impl Iterator<Item = u32> {
    rows.iter().map(move |row| {
        let share = total.min(row.most());
        total -= share;
        share
    })
}

fn asking(question: Question) -> NotPlayed {
    NotPlayed::Ask(Box::new(Asking { question, log: Vec::new() }))
}

fn check_count(key: &str, count: u32, most: u32, what: &str) -> Result<(), Refusal> {
    if count > most {
        return Err(Refusal::new(format!("{key}={count} is impossible: the dice ({what}) can score at most {most}")));
    }
    Ok(())
}

fn impossible_face(face: u32, die: Die, what: &str) -> Refusal {
    let (low, high) = (die.face(0), die.face(die.sides() - 1));
    Refusal::new(format!("a {die} cannot show {face}: its faces are {low} to {high} ({what})"))
}

fn missing_dice<'r>(roll: &Roll, rows: impl Iterator<Item = &'r DiceRow<'r>>, given: usize) -> Refusal {
    let wanted = rows.filter(|row| row.count() > 0).map(|row| {
        let kinds = row
            .each_die()
            .map(|dice| dice.die)
            .dedup_with_count()
            .map(|(count, die)| format!("{count}{die}"))
            .join(" and ");
        let needs = if row.counts_hits() { format!(" [{}]", row.what()) } else { String::new() };
        format!("{kinds} for {}{needs}", row.heading(roll.purpose))
    });
    let wanted = text::listed(wanted, "and");
    let or_count = roll.count_key.map(|key| format!(", or the count as {key}=")).unwrap_or_default();
    let so_far = if given == 0 { String::new() } else { format!("; only {given} given") };
    Refusal::under(roll.section, format!("dice are wanted: {wanted}{so_far}. Give the faces as dice={or_count}"))
}
