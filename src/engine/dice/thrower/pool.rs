//! One count that stands for all the rows of a roll.

use itertools::Itertools;

use super::{Respondent, Thrower, needs_each};
use crate::engine::dice::refusals::check_count;
use crate::engine::dice::{Answer, AskedRow, Given, KeyedAnswer, Roll};
use crate::engine::{Id, Refusal, Typed};

pub(super) enum Pool {
    Counted(u32),
    /// The rows have to be answered one by one, unless a dialog answers this.
    Open(Option<Box<AskedRow>>),
}

impl Thrower<'_> {
    pub(super) fn pool(&mut self, roll: &Roll) -> Result<Pool, Refusal> {
        let Some(key) = roll.count_key.filter(|_| roll.rows.iter().all(|row| !row.who.is(""))) else {
            return Ok(Pool::Open(None));
        };
        let is_pool = roll.pooled && roll.rows.len() > 1;
        let earlier = self.recall.as_mut().and_then(|recall| recall.take(roll, None));
        let is_asked = !self.ignores_the_line() && matches!(self.respondent, Respondent::Dialog { for_dice: true, .. });
        let total = match (self.counts_left(key), earlier) {
            ([total], _) if is_pool => u32::from_value(total),
            ([], earlier) if self.given.is_empty() && is_asked && is_pool => match self.ask_total(roll, earlier) {
                Pool::Counted(total) => Some(total),
                open => return Ok(open),
            },
            ([], Some(Given::Count(total, _))) if self.given.is_empty() && !is_asked => Some(total),
            _ => None,
        };
        let Some(total) = total else { return Ok(Pool::Open(None)) };
        if !roll.pooled && roll.rows.len() > 1 {
            return Err(needs_each(key, roll));
        }
        check_count(key, total, roll.most(), roll.purpose)?;
        self.has_read_counts = true;
        self.counts.push((key, Some(total)));
        if let Some(rolled) = &mut self.rolled {
            rolled.answers.push(KeyedAnswer::new(&Id::default(), roll, Given::Count(total, Default::default())));
            rolled.latest.extend((roll.rows.len() == 1).then_some(None));
        }
        Ok(Pool::Counted(total))
    }

    fn ask_total(&mut self, roll: &Roll, earlier: Option<Given>) -> Pool {
        let what = roll.pooled_dice();
        let (key, answer) =
            self.look_up(format!("{} {}", roll.rows.iter().map(|row| row.who).join(","), roll.purpose), &what);
        match (answer, earlier.as_ref().and_then(Given::answer)) {
            (Some(Answer::Count(total)), _) | (Some(Answer::Roll), Some(Answer::Count(total))) => Pool::Counted(total),
            _ if roll.rows.iter().filter(|row| row.most() > 0).count() < 2 && earlier.is_none() => Pool::Open(None),
            (_, earlier) => {
                let (who, why, dice, most) = (Id::default(), roll.pooled_reasons(), Vec::new(), roll.most());
                Pool::Open(Some(Box::new(AskedRow { key, who, what, why, dice, least: 0, most, earlier })))
            }
        }
    }
}
