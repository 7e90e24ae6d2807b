//! Answers a procedure's requests: from what the line gives, then from when it was last played, then from the source.

mod bands;
mod pool;

pub use bands::Band;
use itertools::Itertools;
use smallvec::SmallVec;

use self::pool::Pool;
use super::refusals::{check_count, impossible_face, missing_dice};
use super::{
    Answer, AnswerKey, Answers, AskedRow, DiceOutcome, DiceRow, Die, Given, KeyedAnswer, Pick, Question, Recall, Roll,
    Streams, Totals, Tree,
};
use crate::engine::work::Work;
use crate::engine::{Asking, Id, Line, NotPlayed, Refusal, Typed, Value, Values, text};

/// Where the dice come from that a line does not give.
pub enum DiceSource<'a> {
    Program(&'a mut Streams),
    /// The players roll everything, so missing dice are a refusal.
    Nowhere,
    /// Every total in turn, for the odds.
    EveryOutcome(Tree),
}

/// Who answers what a line leaves open.
pub enum Respondent<'a> {
    Nobody,
    /// `asked` lists what the step has asked so far. Without `for_dice`, it is asked only to choose.
    Dialog {
        answers: &'a Answers,
        asked: &'a mut Vec<String>,
        for_dice: bool,
    },
    /// The first pick is taken, and listed here with its question.
    Assumed(Vec<(String, String)>),
}

pub struct Thrower<'a> {
    args: &'a Values,
    source: DiceSource<'a>,
    respondent: Respondent<'a>,
    recall: Option<&'a mut Recall>,
    /// The faces of `dice=` that are not yet used.
    given: &'a [Value],
    /// Each count and choice made, by its key, as a line would give it.
    counts: SmallVec<[(&'static str, Option<u32>); 4]>,
    choices: Vec<(&'static str, String)>,
    has_read_counts: bool,
    /// The faces of the latest row that had any.
    last_faces: SmallVec<[u32; 16]>,
    /// `None` when nobody will read it.
    rolled: Option<Rolled>,
}

/// What a line's dice and cards were.
#[derive(Default)]
pub struct Rolled {
    pub answers: Vec<KeyedAnswer>,
    /// The program has rolled a die that nobody had seen.
    pub has_new_dice: bool,
    /// The faces of each row of the latest roll; `None` where a count was given, and empty after one total.
    latest: Vec<Option<Vec<u32>>>,
}

type Counts = SmallVec<[Option<u32>; 8]>;

impl<'a> Thrower<'a> {
    pub fn new(args: &'a Values, source: DiceSource<'a>, respondent: Respondent<'a>) -> Self {
        let (counts, choices) = Default::default();
        let given = args.faces();
        Self {
            args,
            source,
            respondent,
            recall: None,
            given,
            counts,
            choices,
            has_read_counts: false,
            last_faces: SmallVec::new(),
            rolled: None,
        }
    }

    /// Keeps a record of the answers, and takes those that the step had before, if any.
    pub fn recording(self, recall: Option<&'a mut Recall>) -> Self {
        let mut thrower = Self { recall, rolled: Some(Rolled::default()), ..self };
        if thrower.ignores_the_line() {
            thrower.given = &[];
        }
        thrower
    }

    /// A line gives its dice in order, which means nothing once the position has changed.
    fn ignores_the_line(&self) -> bool {
        self.recall.as_ref().is_some_and(|recall| !recall.is_rewritten)
    }

    pub fn args(&self) -> &'a Values {
        self.args
    }

    pub fn throw(&mut self, roll: &Roll) -> Result<Totals, NotPlayed> {
        Work::Edit.count(roll.rows.len());
        for row in &roll.rows {
            Die::D6.times(row.count()).check_count()?;
        }
        let total = match self.pool(roll)? {
            Pool::Counted(total) => return Ok(roll.share_out(total)),
            Pool::Open(total) => total,
        };
        let counts = self.given_counts(roll)?;
        self.has_read_counts |= counts.iter().any(Option::is_some);
        if let (DiceSource::EveryOutcome(tree), true) = (&mut self.source, self.given.is_empty()) {
            self.counts.extend(roll.count_key.into_iter().cartesian_product(counts.iter().copied()));
            if roll.pooled && counts.iter().all(Option::is_none) {
                return Ok(roll.share_out(tree.total(roll.rows.iter().flat_map(|row| &row.groups), u32::MAX)));
            }
            let totals = roll.rows.iter().zip(&counts).map(|(row, count)| count.unwrap_or_else(|| tree.row(row)));
            return Ok(totals.collect());
        }
        let mut recalled = |row: &DiceRow| self.recall.as_mut().filter(|_| row.count() > 0)?.take(roll, Some(row));
        let earlier = roll.rows.iter().map(&mut recalled).collect_vec();
        let answers = self.answers(roll, &counts, &earlier, total)?;
        let rows = roll.rows.iter().zip(answers).zip(earlier);
        Ok(rows.map(|((row, answer), earlier)| self.total(roll, row, answer, earlier)).try_collect()?)
    }

    /// The totals of two rows that are thrown again while they tie, if every outcome is being tried.
    pub fn untied(&mut self, roll: &Roll) -> Option<[u32; 2]> {
        match (&mut self.source, roll.rows.as_slice()) {
            (DiceSource::EveryOutcome(tree), [one, other]) if self.given.is_empty() => {
                Some(tree.untied([&one.groups, &other.groups]))
            }
            _ => None,
        }
    }

    /// Ends a run for the odds: says how its dice fell, and makes ready to answer the next run.
    pub fn next_outcome(&mut self) -> DiceOutcome {
        (self.given, self.has_read_counts) = (self.args.faces(), false);
        self.counts.clear();
        self.choices.clear();
        if let DiceSource::EveryOutcome(tree) = &mut self.source { tree.advance() } else { DiceOutcome::ONLY }
    }

    /// The values under a roll's key that no earlier roll has taken.
    fn counts_left(&self, key: &str) -> &'a [Value] {
        let used = self.counts.iter().filter(|(used, _)| *used == key).count();
        self.args.value(key).items().get(used..).filter(|_| !self.ignores_the_line()).unwrap_or_default()
    }

    /// The count that the line gives for each row, if any.
    fn given_counts(&self, roll: &Roll) -> Result<Counts, Refusal> {
        let rows = roll.rows.len();
        let Some(key) = roll.count_key else { return Ok(SmallVec::from_elem(None, rows)) };
        match self.counts_left(key) {
            [] => Ok(SmallVec::from_elem(None, rows)),
            [Value::Nothing] if roll.pooled => Ok(SmallVec::from_elem(None, rows)),
            left if left.len() < rows => Err(needs_each(key, roll)),
            left => Ok(left.iter().take(rows).map(u32::from_value).collect()),
        }
    }

    /// How each row is answered, or the question if a dialog has yet to say.
    fn answers(
        &mut self,
        roll: &Roll,
        counts: &Counts,
        earlier: &[Option<Given>],
        total: Option<Box<AskedRow>>,
    ) -> Result<Vec<Answer>, NotPlayed> {
        let mut answers = counts.iter().map(|count| Some(count.map_or(Answer::Roll, Answer::Count))).collect_vec();
        let is_settled =
            |place: &usize| earlier[*place].as_ref().is_some_and(|given| given.settles(&roll.rows[*place]));
        let open = counts.iter().positions(Option::is_none).filter(|place| roll.rows[*place].count() > 0).collect_vec();
        let wanted: usize = open.iter().map(|place| roll.rows[*place].count() as usize).sum();
        let is_asking = matches!(self.respondent, Respondent::Dialog { for_dice: true, .. });
        let can_roll = matches!(self.source, DiceSource::Program(_)) && !is_asking;
        let has_earlier = self.recall.is_some() && self.given.is_empty();
        let mut rows = Vec::new();
        if is_asking && self.given.is_empty() {
            let is_asked_again = !self.ignores_the_line();
            for place in open.into_iter().filter(|place| is_asked_again || !is_settled(place)) {
                let row = &roll.rows[place];
                let (key, answer) = self.look_up(row.heading(roll.purpose), &row.what());
                // Nobody is asked to count dice that cannot score.
                answers[place] =
                    if roll.count_key.is_some() && row.most() == 0 { Some(Answer::Count(0)) } else { answer };
                rows.push(AskedRow {
                    key,
                    who: row.who.clone(),
                    what: row.what(),
                    why: row.reasons(),
                    dice: row.each_die().map(|dice| dice.die).collect(),
                    least: row.least(),
                    most: row.most(),
                    earlier: earlier[place].as_ref().and_then(Given::answer),
                });
            }
        } else if wanted > self.given.len() && !can_roll && !has_earlier {
            return Err(missing_dice(roll, open.iter().map(|place| &roll.rows[*place]), self.given.len()).into());
        }
        let (section, purpose) = (roll.section.to_owned(), roll.purpose.to_owned());
        let question = || Question::Dice { section, purpose, count: roll.count_key, rows, total };
        answers.into_iter().collect::<Option<_>>().ok_or_else(|| asking(question()))
    }

    fn look_up(&mut self, subject: String, detail: &str) -> (AnswerKey, Option<Answer>) {
        let mut key = AnswerKey { asked: format!("{subject}: {detail}"), repeat: 0 };
        let Respondent::Dialog { answers, asked, .. } = &mut self.respondent else { return (key, None) };
        key.repeat = asked.iter().filter(|earlier| **earlier == subject).count();
        asked.push(subject);
        let answer = answers.get(&key).cloned();
        (key, answer)
    }

    fn total(&mut self, roll: &Roll, row: &DiceRow, answer: Answer, earlier: Option<Given>) -> Result<u32, Refusal> {
        match (answer, earlier.filter(|_| self.given.is_empty())) {
            (Answer::Count(count), _) => self.counted(roll, row, count),
            (Answer::Faces(faces), _) if faces.len() != row.count() as usize => {
                Err(missing_dice(roll, [row].into_iter(), faces.len()))
            }
            (Answer::Faces(faces), _) => self.scored(roll, row, &faces, &[]),
            (_, Some(Given::Count(count, told))) => {
                if let Some(recall) = self.recall.as_mut().filter(|_| told != row.what().into()) {
                    recall.stale.push(row.who.clone());
                }
                self.counted(roll, row, count)
            }
            (_, Some(Given::Faces(_, faces))) => self.scored(roll, row, &[], &faces),
            _ => self.scored(roll, row, &[], &[]),
        }
    }

    fn counted(&mut self, roll: &Roll, row: &DiceRow, count: u32) -> Result<u32, Refusal> {
        let key = roll.count_key.ok_or_else(|| Refusal::new("this roll needs faces, not a count"))?;
        check_count(key, count, row.most(), &row.heading(roll.purpose))?;
        self.counts.push((key, Some(count)));
        if let Some(rolled) = &mut self.rolled {
            rolled.answers.push(KeyedAnswer::new(row.who, roll, Given::Count(count, row.what().into())));
            rolled.latest.push(None);
        }
        Ok(count)
    }

    /// Scores each die of a row, whose face is `typed`, in the line, or `kept` from before; or else new.
    fn scored(&mut self, roll: &Roll, row: &DiceRow, typed: &[u32], kept: &[u32]) -> Result<u32, Refusal> {
        self.counts.extend(roll.count_key.map(|key| (key, None)));
        let mut faces = SmallVec::<[u32; 16]>::new();
        for (place, dice) in row.each_die().enumerate() {
            let given = typed.get(place).copied().or_else(|| self.given.split_off_first().and_then(u32::from_value));
            let face = given.or_else(|| self.next_face(roll, row, dice.die, kept.get(place).copied()));
            let face = face.ok_or_else(|| missing_dice(roll, [row].into_iter(), place))?;
            let face =
                dice.die.read(face).ok_or_else(|| impossible_face(face, dice.die, &row.heading(roll.purpose)))?;

            faces.push(face);
        }
        if let Some(rolled) = &mut self.rolled {
            let given = (!faces.is_empty()).then(|| Given::Faces(row.sides(), faces.as_slice().into()));
            rolled.answers.extend(given.map(|given| KeyedAnswer::new(row.who, roll, given)));
            rolled.latest.push(Some(faces.to_vec()));
        }
        self.last_faces = faces;
        Ok(row.total(&self.last_faces))
    }

    fn next_face(&mut self, roll: &Roll, row: &DiceRow, die: Die, kept: Option<u32>) -> Option<u32> {
        // A kept die takes its place in the stream, so that a further one is what it would always have been.
        let new = match &mut self.source {
            DiceSource::Program(streams) => {
                let stream = streams.of((!roll.is_joint).then_some(row.who));
                Some(if row.pack.is_empty() { stream.face(die) } else { stream.card(row.pack) })
            }
            DiceSource::Nowhere | DiceSource::EveryOutcome(_) => None,
        };
        let known = kept.or_else(|| self.recall.as_mut()?.spare.pop_front());
        if let Some(rolled) = &mut self.rolled {
            rolled.has_new_dice |= known.is_none() && new.is_some();
        }
        known.or(new)
    }

    pub fn take_latest(&mut self) -> Vec<Option<Vec<u32>>> {
        self.rolled.as_mut().map(|rolled| std::mem::take(&mut rolled.latest)).unwrap_or_default()
    }

    /// The card that was dealt when the step was last played; `Some(None)` if the deck had run out.
    pub fn earlier_card(&mut self) -> Option<Option<Id>> {
        self.recall.as_mut()?.take_card()
    }

    pub fn record_card(&mut self, card: Option<&Id>) {
        self.rolled.iter_mut().for_each(|rolled| rolled.answers.push(KeyedAnswer::card(card)));
    }

    pub fn choose(
        &mut self,
        section: &str,
        key: &'static str,
        prompt: &str,
        picks: &[Pick],
    ) -> Result<usize, NotPlayed> {
        let made = self.choices.iter().filter(|(made, _)| *made == key).count();
        let given = String::from_value(self.args.value(key));
        let offer = || text::listed(picks.iter().map(|pick| &pick.value), "or");
        let value = match (given.and_then(|parts| parts.split(':').nth(made).map(str::to_owned)), &mut self.respondent)
        {
            (Some(value), _) => value,
            (None, Respondent::Dialog { .. }) => match self.look_up(prompt.to_owned(), &offer()) {
                (_, Some(Answer::Pick(value))) => value,
                (key, _) => {
                    let (section, prompt) = (section.to_owned(), prompt.to_owned());
                    return Err(asking(Question::Choice { key, section, prompt, picks: picks.to_vec() }));
                }
            },
            (None, Respondent::Assumed(assumed)) if let Some(first) = picks.first() => {
                if !assumed.iter().any(|(asked, value)| asked == prompt && *value == first.value) {
                    assumed.push((prompt.to_owned(), first.value.clone()));
                }
                first.value.clone()
            }
            (None, _) => {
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

    /// Each question for which a choice was assumed, with that choice.
    pub fn take_assumed(&mut self) -> Vec<(String, String)> {
        if let Respondent::Assumed(assumed) = &mut self.respondent { std::mem::take(assumed) } else { Vec::new() }
    }

    /// Refuses faces and counts that the line gave and no rule wanted.
    pub fn check_all_used(&self) -> Result<(), Refusal> {
        if !self.given.is_empty() {
            let left_over = text::counted(self.given.len() as u32, "face is", "faces are");
            return Err(Refusal::new(format!("{left_over} left over in `dice`: {}", self.given.iter().format(","))));
        }
        match self.args.counts().find(|key| !self.counts_left(key).is_empty()) {
            Some(key) => Err(Refusal::new(format!("`{key}` has more values than this line needs"))),
            None => Ok(()),
        }
    }

    /// Whether any face or count that the line gives has been used.
    pub fn has_used_given(&self) -> bool {
        self.given.len() < self.args.faces().len() || self.has_read_counts
    }

    fn faces(&self) -> impl Iterator<Item = &u32> {
        self.rolled.iter().flat_map(|rolled| &rolled.answers).flat_map(|answer| answer.given.faces())
    }

    /// Whether any dice were rolled, by the players or the program.
    pub fn has_rolled(&self) -> bool {
        self.faces().next().is_some() || !self.counts.is_empty()
    }

    pub fn take_rolled(&mut self) -> Rolled {
        self.rolled.take().unwrap_or_default()
    }

    /// Writes the answers into the line, so that the line alone would do the same again.
    ///
    /// A line of a script that leaves its dice to the program is left so.
    pub fn write_into(&self, line: &mut Line) {
        let is_dialog = matches!(self.respondent, Respondent::Dialog { .. });
        let gives_dice = !self.args.faces().is_empty() || self.args.counts().next().is_some();
        if is_dialog {
            for (key, values) in &self.choices.iter().chunk_by(|(key, _)| *key) {
                line.set(key, values.map(|(_, value)| value).join(":"));
            }
        }
        if !(if self.ignores_the_line() { gives_dice } else { is_dialog }) {
            return;
        }
        let counted =
            self.counts.iter().filter(|(_, count)| count.is_some()).map(|(key, _)| *key).unique().collect_vec();
        line.keys.retain(|(key, _)| counted.contains(&key.as_str()) || self.args.counts().all(|given| given != key));
        for key in counted {
            let counts = self.counts.iter().filter(|(used, _)| *used == key);
            line.set(key, counts.map(|(_, count)| count.map_or("_".to_owned(), |count| count.to_string())).join(","));
        }
        match self.faces().join(",") {
            none if none.is_empty() => line.keys.retain(|(key, _)| key != "dice"),
            faces => line.set("dice", faces),
        }
    }
}

fn asking(question: Question) -> NotPlayed {
    NotPlayed::Ask(Box::new(Asking { question, log: Vec::new(), seen: Vec::new() }))
}

fn needs_each(key: &str, roll: &Roll) -> Refusal {
    let each = text::listed(roll.rows.iter().map(|row| row.who), "and");
    Refusal::new(format!("`{key}` needs a value, or `_`, for each of {each}"))
}
