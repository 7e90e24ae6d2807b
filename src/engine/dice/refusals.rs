//! Why dice that players give cannot be taken.

use itertools::Itertools;

use super::{DiceRow, Die, Roll};
use crate::engine::{Refusal, text};

pub fn check_count(key: &str, count: u32, most: u32, what: &str) -> Result<(), Refusal> {
    if count > most {
        return Err(Refusal::new(format!("{key}={count} is impossible: the dice ({what}) can score at most {most}")));
    }
    Ok(())
}

pub fn impossible_face(face: u32, die: Die, what: &str) -> Refusal {
    let (low, high) = (die.face(0), die.face(die.sides() - 1));
    Refusal::new(format!("a {die} cannot show {face}: its faces are {low} to {high} ({what})"))
}

pub fn missing_dice<'r>(roll: &Roll, rows: impl Iterator<Item = &'r DiceRow<'r>>, given: usize) -> Refusal {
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
