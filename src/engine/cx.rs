//! What a procedure works with: the game to edit, dice and choices to ask for, and the log.

use std::fmt::Display;
use std::ops::{Deref, DerefMut};

use itertools::Itertools;

use super::dice::{Stream, Thrower};
use super::record::Fact;
use super::work::Work;
use super::{
    Audience, Author, Band, Dice, DiceRow, DiceSum, Entry, GamePiece, GivenFields, Id, Luck, NotPlayed, ParamName,
    Pick, Refusal, Roll, Rules, Seen, Tone, Totals, Value, Viewer, World, limits,
};

/// What a line has said so far.
#[derive(Default)]
pub(super) struct Notes {
    /// Each entry, and whether it has an audience of its own rather than the line's.
    pub log: Vec<(Entry, bool)>,
    pub seen: Vec<Seen>,
    pub luck: Vec<Luck>,
    /// Who may know of the line, whatever pieces it names.
    pub to: Audience,
}

/// The context of one line. It derefs to the [`World`], which it edits.
pub struct Cx<'a, R: Rules> {
    pub(super) world: World<'a, R>,
    pub(super) thrower: Thrower<'a>,
    by: &'a Author,
    seed: u64,
    pub(super) first_round: bool,
    pub(super) steps_run: u32,
    pub(super) facts: Vec<Fact>,
    /// `None` while nobody is listening. No rule can tell.
    pub(super) notes: Option<Notes>,
    scope: Option<Audience>,
    /// The step has been played before, so it is not held to its player's authority again.
    pub(super) is_replayed: bool,
    pub(super) is_deck_known: bool,
    /// The first warning that a player's line has earned.
    breach: Option<Refusal>,
}

impl<'a, R: Rules> Deref for Cx<'a, R> {
    type Target = World<'a, R>;
    fn deref(&self) -> &Self::Target {
        &self.world
    }
}

impl<R: Rules> DerefMut for Cx<'_, R> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.world
    }
}

impl<'a, R: Rules> Cx<'a, R> {
    pub(super) fn new(world: World<'a, R>, thrower: Thrower<'a>, by: &'a Author, seed: u64) -> Self {
        Self {
            world,
            thrower,
            by,
            seed,
            first_round: true,
            steps_run: 0,
            facts: Vec::new(),
            notes: None,
            scope: None,
            is_replayed: false,
            is_deck_known: false,
            breach: None,
        }
    }

    /// What the line's author knows. A refusal must not depend on anything else.
    pub fn viewer(&self) -> &'a Viewer {
        &self.by.viewer
    }

    /// The player who gave the line, unless the umpire did.
    pub fn player(&self) -> Option<&'a Id> {
        self.by.player.as_ref()
    }

    /// The player, if the line must keep within his authority.
    pub fn held_to_the_rules(&self) -> Option<&'a Id> {
        self.player().filter(|_| !self.is_replayed)
    }

    /// The fields or settings that the line gives.
    pub fn given_fields(&self) -> &'a GivenFields {
        self.thrower.args().fields()
    }

    /// What the line itself gives under one of its verb's counts or choices.
    pub fn given(&self, key: ParamName) -> &'a [Value] {
        self.thrower.args().value(key.as_str()).items()
    }

    /// Whether the line itself gives any face.
    pub fn gives_faces(&self) -> bool {
        !self.thrower.args().faces().is_empty()
    }

    /// How many faces the line itself gives.
    pub fn faces_given(&self) -> usize {
        self.thrower.args().faces().len()
    }

    /// Whether somebody has seen a card that is still to come, by a step that was taken back.
    pub fn is_deck_known(&self) -> bool {
        self.is_deck_known
    }

    /// The card that this step dealt when it was last played; `Some(None)` if the deck had run out.
    pub fn earlier_card(&mut self) -> Option<Option<Id>> {
        self.thrower.earlier_card()
    }

    /// Records the card that is dealt, so that an amendment deals it again.
    pub fn record_card(&mut self, card: Option<&Id>) {
        self.thrower.record_card(card);
    }

    pub(super) fn check_breach(&mut self) -> Result<(), Refusal> {
        self.breach.take().map_or(Ok(()), Err)
    }

    /// Whether the procedure has not yet returned [`Then::Again`](super::Then::Again).
    pub fn is_first_round(&self) -> bool {
        self.first_round
    }

    /// Rolls, or asks for, each row of dice, and logs them.
    pub fn roll(&mut self, roll: &Roll) -> Result<Totals, NotPlayed> {
        self.check_breach()?;
        let totals = self.thrower.throw(roll)?;
        if self.notes.is_some() {
            let faces = self.thrower.take_latest();
            if faces.is_empty() && roll.rows.iter().any(|row| row.count() > 0) {
                self.say(Tone::Dice, roll.section, roll.tell_total(totals.iter().sum()));
            }
            for (place, (row, total)) in
                roll.rows.iter().zip(&totals).enumerate().filter(|(_, (row, _))| row.count() > 0)
            {
                if let Some(faces) = faces.get(place) {
                    let who = self.world.piece(row.who).and_then(R::log_name).unwrap_or(row.who.as_str());
                    let told = row.tell(who, roll.purpose, faces.as_deref(), *total);
                    self.say(Tone::Dice, roll.section, told);
                }
                self.note_luck(row, *total);
            }
        }
        Ok(totals)
    }

    /// Counts the faces of one throw that fall in each band.
    pub fn count_faces(
        &mut self,
        section: &str,
        purpose: &str,
        who: &Id,
        dice: Dice,
        bands: &[Band],
    ) -> Result<Totals, NotPlayed> {
        self.check_breach()?;
        let (counts, faces) = self.thrower.count_faces((section, purpose), who, dice, bands)?;
        self.thrower.take_latest();
        if let Some((band, count)) = bands.iter().zip(&counts).next().filter(|_| self.notes.is_some() && dice.count > 0)
        {
            let how = faces.map_or("Players counted".to_owned(), |faces| format!("Rolled {}:", faces.iter().join(" ")));
            let each = bands.iter().zip(&counts).map(|(band, count)| format!("{} {count}", band.name)).join(", ");
            self.say(Tone::Dice, section, format!("{who} {purpose}: {dice}. {how} {each}.").trim_start());
            self.note_luck(&DiceRow::new(who, dice.between(band.low, band.high)), *count);
        }
        Ok(counts)
    }

    /// Counts one step of a rules file towards the most that a line may run.
    pub fn count_step(&mut self) -> Result<(), Refusal> {
        Work::Edit.count(1);
        self.steps_run += 1;
        if self.steps_run > limits::STEPS_IN_A_LINE {
            return Err(Refusal::new(format!("a line runs at most {} steps", limits::STEPS_IN_A_LINE)));
        }
        Ok(())
    }

    /// Rolls two rows against each other, again and again while they tie.
    pub fn roll_off(&mut self, roll: &Roll) -> Result<[u32; 2], NotPlayed> {
        for _ in 0..limits::ROUNDS {
            match self.thrower.untied(roll).map_or_else(|| self.roll(roll), |totals| Ok(Totals::from_slice(&totals)))?[..]
            {
                [one, other] if one != other => return Ok([one, other]),
                _ => {}
            }
        }
        Err(Refusal::new(format!("it is still a tie after {} rolls", limits::ROUNDS)).into())
    }

    /// The total of one row of dice.
    pub fn throw(&mut self, section: &str, purpose: &str, who: &Id, dice: Dice) -> Result<u32, NotPlayed> {
        Ok(self.roll(&Roll::new(section, purpose).row(DiceRow::new(who, dice)))?.iter().sum())
    }

    /// What dice such as `2d6+3` come to.
    pub fn throw_sum(&mut self, section: &str, purpose: &str, who: &Id, sum: &DiceSum) -> Result<i64, NotPlayed> {
        let rows = self.roll(&Roll::new(section, purpose).rows(sum.rows(who)))?;
        let total = sum.total(&rows) + sum.constant;
        if rows.iter().map(|row| i64::from(*row)).ne([total]) {
            self.say(Tone::Dice, section, format_args!("{sum} comes to {total}."));
        }
        Ok(total)
    }

    /// Whether dice that need a score, such as `Die::D6.one().at_least(4)`, make it.
    pub fn test(&mut self, section: &str, purpose: &str, who: &Id, dice: Dice) -> Result<bool, NotPlayed> {
        Ok(self.throw(section, purpose, who, dice)? > 0)
    }

    /// The face of each die, for the few rules that need more than a total. Odds take longer.
    pub fn faces(&mut self, section: &str, purpose: &str, who: &Id, dice: Dice) -> Result<Totals, NotPlayed> {
        self.check_breach()?;
        dice.check_count()?;
        let rows = (0..dice.count).map(|_| DiceRow::new(who, dice.die.one()));
        let faces = self.thrower.throw(&Roll::new(section, purpose).rows(rows))?;
        if self.notes.is_some() && !faces.is_empty() {
            self.thrower.take_latest();
            self.say(
                Tone::Dice,
                section,
                DiceRow::new(who, dice.die.times(dice.count)).tell(
                    who.as_str(),
                    purpose,
                    Some(&faces),
                    faces.iter().sum(),
                ),
            );
        }
        Ok(faces)
    }

    /// A choice that cannot be made until dice have been seen; returns its place in `picks`.
    ///
    /// A line gives it as the key `key`, with `:` between the answers to successive choices.
    pub fn choose(
        &mut self,
        section: &str,
        key: ParamName<'static>,
        prompt: &str,
        picks: &[Pick],
    ) -> Result<usize, NotPlayed> {
        self.check_breach()?;
        self.thrower.choose(section, key.as_str(), prompt, picks)
    }

    /// Random numbers that no player rolls, such as a shuffle's. The same `name` gives the same numbers.
    pub fn stream(&self, name: impl Display) -> Stream {
        Stream::new(self.seed, &name.to_string(), 0)
    }

    /// Reports a result, as a field of `last` and to `odds`. A later fact of the same name replaces it.
    pub fn fact(&mut self, name: &'static str, value: impl Into<Value>) {
        let fact = Fact { name: name.into(), value: value.into(), to: self.scope.clone().unwrap_or_default() };
        match self.facts.iter_mut().find(|earlier| earlier.name == name) {
            Some(earlier) => *earlier = fact,
            None => self.facts.push(fact),
        }
    }

    /// Adds to a fact that has an entry for each round.
    pub fn append_fact(&mut self, name: &'static str, value: impl Into<Value>) {
        if self.notes.is_some() {
            let earlier = self.facts.iter().find(|fact| fact.name == name).map_or(&[][..], |fact| fact.value.items());
            self.fact(name, Value::List(earlier.iter().cloned().chain([value.into()]).collect()));
        }
    }

    /// Refuses the line under a rule, unless it has `force=yes`.
    pub fn forbid(&mut self, section: &str, reason: impl Display) -> Result<(), NotPlayed> {
        if !self.thrower.args().forced {
            return Err(Refusal { can_force: true, ..Refusal::under(section, reason) }.into());
        }
        self.warn(section, format_args!("Forced, although {reason}."));
        Ok(())
    }

    /// Forbids a line for a reason that only some may know. Anyone else's goes ahead, and they are told of the breach.
    pub fn forbid_in_secret(
        &mut self,
        knowers: Audience,
        section: &str,
        reason: impl Display,
    ) -> Result<(), NotPlayed> {
        let knows = knowers.includes(self.viewer());
        self.with_audience(knowers, |cx| {
            if knows {
                return cx.forbid(section, reason);
            }
            cx.warn(section, format_args!("Against the rules: {reason}."));
            Ok(())
        })
    }

    /// Logs a sentence. Pass `format_args!`, which costs nothing while odds are being worked out.
    pub fn say(&mut self, tone: Tone, section: &str, text: impl Display) {
        if let Some(notes) = &mut self.notes {
            let to = self.scope.clone().unwrap_or_default();
            notes
                .log
                .push((Entry { text: text.to_string(), section: section.to_owned(), tone, to }, self.scope.is_some()));
        }
    }

    /// Logs a sentence that takes some working out. `words` cannot change the game, so it is skipped if nobody listens.
    pub fn say_with<T: Into<Option<String>>>(
        &mut self,
        tone: Tone,
        section: &str,
        words: impl FnOnce(&World<'a, R>) -> T,
    ) {
        if let Some(text) = self.notes.as_ref().and_then(|_| words(&self.world).into()) {
            self.say(tone, section, text);
        }
    }

    pub fn explain(&mut self, section: &str, text: impl Display) {
        self.say(Tone::Plain, section, text);
    }

    /// Says what to do to the table.
    pub fn instruct(&mut self, section: &str, text: impl Display) {
        self.say(Tone::Do, section, text);
    }

    pub fn remind(&mut self, section: &str, text: impl Display) {
        self.say(Tone::Reminder, section, text);
    }

    /// Notes that the line is out of sequence. The umpire's is carried out all the same, and a player's is refused.
    pub fn warn(&mut self, section: &str, text: impl Display) {
        let may_know = self.scope.as_ref().is_none_or(|scope| scope.includes(self.viewer()));
        if self.held_to_the_rules().is_some() && may_know && self.breach.is_none() {
            self.breach = Some(Refusal::under(section, text.to_string().trim_end_matches('.')));
        }
        self.say(Tone::Warning, section, text);
    }

    /// As [`Cx::warn`], where it takes some working out whether there is anything to warn of.
    pub fn warn_with(&mut self, section: &str, words: impl FnOnce(&World<'a, R>) -> Option<String>) {
        if (self.notes.is_some() || self.held_to_the_rules().is_some())
            && let Some(text) = words(&self.world)
        {
            self.warn(section, text);
        }
    }

    /// Warns of something that is no fault of the line's author, so that a player's line stands.
    pub fn caution(&mut self, section: &str, text: impl Display) {
        self.say(Tone::Warning, section, text);
    }

    /// Says that `what` is a rule of ours, kept in the data file `file`.
    pub fn stand_in(&mut self, what: impl Display, file: &str) {
        self.say(
            Tone::StandIn,
            "",
            format_args!("Galloper's stand-in, not the author's rule: {what}. Change it in {file}."),
        );
    }

    /// Gives the entries and facts of `speak` an audience of their own.
    ///
    /// Others have the line's: whoever may know all the pieces that it names.
    pub fn with_audience<T>(&mut self, audience: Audience, speak: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.replace(audience);
        let result = speak(self);
        self.scope = outer;
        result
    }

    /// As [`Cx::with_audience`], for a caller that cannot pass a closure. It gives back the audience to restore.
    pub fn speak_to(&mut self, audience: Option<Audience>) -> Option<Audience> {
        std::mem::replace(&mut self.scope, audience)
    }

    /// Makes the line itself a secret, though it names no hidden piece.
    pub fn keep_secret(&mut self, audience: &Audience) {
        if let Some(notes) = &mut self.notes {
            notes.to = notes.to.clone().and(audience);
        }
    }

    /// Records that players have seen something that an undo cannot take back.
    pub fn saw(&mut self, seen: Seen) {
        if let Some(notes) = self.notes.as_mut().filter(|notes| !notes.seen.contains(&seen)) {
            notes.seen.push(seen);
        }
    }

    fn note_luck(&mut self, row: &DiceRow, scored: u32) {
        let owner = self.world.piece_or_alias(row.who).and_then(GamePiece::owner);
        if let (Some(notes), Some(player), Some((mean, variance))) = (&mut self.notes, owner, row.expectation()) {
            notes.luck.push(Luck { player: player.clone(), dice: row.count(), scored, mean, variance });
        }
    }
}
