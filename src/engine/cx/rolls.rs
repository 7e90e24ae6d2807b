//! The dice and the choices that a procedure asks for.

use std::fmt::Display;

use itertools::Itertools;

use super::Cx;
use crate::engine::dice::Stream;
use crate::engine::{
    Band, Dice, DiceRow, DiceSum, GamePiece, Id, Luck, NotPlayed, ParamName, Pick, Refusal, Roll, Rules, Tone, Totals,
    limits,
};

impl<R: Rules> Cx<'_, R> {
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
            let all = DiceRow::new(who, dice.die.times(dice.count));
            self.say(Tone::Dice, section, all.tell(who.as_str(), purpose, Some(&faces), faces.iter().sum()));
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

    fn note_luck(&mut self, row: &DiceRow, scored: u32) {
        let owner = self.world.piece_or_alias(row.who).and_then(GamePiece::owner);
        if let (Some(notes), Some(player), Some((mean, variance))) = (&mut self.notes, owner, row.expectation()) {
            notes.luck.push(Luck { player: player.clone(), dice: row.count(), scored, mean, variance });
        }
    }
}
