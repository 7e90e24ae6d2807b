//! The chance of each total that dice can show.

use super::Dice;
use super::die::Score;

/// Each possible total, with its probability.
pub fn distribution<'a>(groups: impl Iterator<Item = &'a Dice>) -> Vec<(u32, f64)> {
    let mut totals = vec![1.0];
    for dice in groups.filter(|dice| dice.count > 0) {
        let (one, times) = match dice.score {
            Score::Kept { highest, kept } => (kept_totals(*dice, highest, kept.min(dice.count) as usize), 1),
            Score::TensAndUnits => (equally(66, (1..=6).flat_map(|tens| tens * 10 + 1..=tens * 10 + 6)), dice.throws()),
            Score::Face | Score::Hits { .. } => (equally(dice.most() / dice.count, dice.scores()), dice.count),
        };
        totals.reserve(dice.most() as usize);
        for _ in 0..times {
            totals.resize(totals.len() + one.len() - 1, 0.0);
            // From the top down, so that each total is read before it is overwritten.
            for total in (0..totals.len()).rev() {
                totals[total] = one.iter().zip(totals[..=total].iter().rev()).map(|(die, rest)| die * rest).sum();
            }
        }
    }
    (0..).zip(totals).filter(|(_, chance)| *chance > 0.0).collect()
}

/// The chance of each score up to `most`, when these are equally likely.
fn equally(most: u32, scores: impl Iterator<Item = u32>) -> Vec<f64> {
    let mut chances = vec![0.0; most as usize + 1];
    scores.for_each(|score| chances[score as usize] += 1.0);
    let ways: f64 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= ways);
    chances
}

/// The steps that [`kept_totals`] takes for these dice; 0 if all of them count.
pub fn work_of_keeping(dice: Dice) -> u64 {
    let Score::Kept { kept, .. } = dice.score else { return 0 };
    [kept, kept, dice.most(), dice.die.sides()].into_iter().map(u64::from).fold(1, u64::saturating_mul)
}

/// Goes through the sides from the best, asking how many of the dice that are left show each.
fn kept_totals(dice: Dice, highest: bool, kept: usize) -> Vec<f64> {
    let (sides, size) = (dice.die.sides(), dice.most() as usize + 1);
    let mut totals = vec![0.0; size];
    // The chance of each sum, by how many dice have been kept so far.
    let mut open = vec![vec![0.0; size]; kept];
    open[0][0] = 1.0;
    for left in (1..=sides).rev() {
        let face = dice.die.face(if highest { left - 1 } else { sides - left }) as usize;
        let mut next = vec![vec![0.0; size]; kept];
        for (taken, sums) in open.iter().enumerate() {
            let (wanted, undecided) = (kept - taken, f64::from(dice.count) - taken as f64);
            let (mut exactly, mut enough) = ((1.0 - 1.0 / f64::from(left)).powf(undecided), 1.0);
            for showing in (0..wanted).filter(|_| left > 1) {
                add_shifted(&mut next[taken + showing], sums, showing * face, exactly);
                enough -= exactly;
                exactly *= (undecided - showing as f64) / (showing as f64 + 1.0) / f64::from(left - 1);
            }
            add_shifted(&mut totals, sums, wanted * face, enough.max(0.0));
        }
        open = next;
    }
    totals
}

fn add_shifted(to: &mut [f64], from: &[f64], shift: usize, share: f64) {
    to.iter_mut().skip(shift).zip(from).for_each(|(to, from)| *to += from * share);
}
