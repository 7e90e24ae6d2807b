//! How each side's dice did, against the spread that chance alone would give.

use minijinja::{Value, context};

use crate::engine::{Id, Logged, View};
use crate::output::html::{Colours, tenths};

/// Chance stays within this many standard deviations in 19 games out of 20.
const USUAL_DEVIATIONS: f64 = 1.96;
/// The gauge runs this many to either side.
const GAUGE_DEVIATIONS: f64 = 3.5;
/// With less variance than this, a bell curve is a poor guide.
const LEAST_VARIANCE: f64 = 2.0;

#[derive(Default)]
struct Total {
    dice: u64,
    scored: u64,
    mean: f64,
    variance: f64,
}

pub fn of_sides(view: &View, steps: &[(usize, Logged)], colours: &Colours) -> Value {
    let totals = view.sides().map(|side| (side, Total::of(&side.id, steps))).filter(|(_, total)| total.dice > 0);
    let rows = totals.map(|(side, total)| {
        let spread = USUAL_DEVIATIONS * total.variance.sqrt();
        context! {
            name => &side.name,
            colour => colours.side(Some(&side.id)),
            dice => total.dice,
            scored => total.scored,
            expected => format!("{:.1}", total.mean),
            least => (total.mean - spread).round() as u64,
            most => (total.mean + spread).round() as u64,
            verdict => total.verdict(),
            at => (total.variance >= LEAST_VARIANCE).then(|| on_gauge(total.deviations())),
            usual_from => on_gauge(-USUAL_DEVIATIONS),
            usual_to => on_gauge(USUAL_DEVIATIONS),
        }
    });
    rows.collect()
}

/// A percentage of the gauge's width.
fn on_gauge(deviations: f64) -> f64 {
    tenths(50.0 + 50.0 * (deviations / GAUGE_DEVIATIONS).clamp(-1.0, 1.0))
}

impl Total {
    fn of(player: &Id, steps: &[(usize, Logged)]) -> Self {
        let rolls = steps.iter().flat_map(|(_, step)| &step.luck).filter(|luck| luck.player == *player);
        rolls.fold(Self::default(), |total, roll| Self {
            dice: total.dice + u64::from(roll.dice),
            scored: total.scored + u64::from(roll.scored),
            mean: total.mean + f64::from(roll.mean),
            variance: total.variance + f64::from(roll.variance.max(0.0)),
        })
    }

    fn deviations(&self) -> f64 {
        if self.variance > 0.0 { (self.scored as f64 - self.mean) / self.variance.sqrt() } else { 0.0 }
    }

    fn verdict(&self) -> &'static str {
        match self.deviations() {
            _ if self.variance < LEAST_VARIANCE => "too few dice to judge",
            USUAL_DEVIATIONS.. => "very lucky",
            1.0.. => "a little lucky",
            -1.0.. => "about average",
            below if below > -USUAL_DEVIATIONS => "a little unlucky",
            _ => "very unlucky",
        }
    }
}
