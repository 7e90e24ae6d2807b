//! Line charts by turn, laid out for `chart.html` and as rows for Markdown.

use itertools::Itertools;
use minijinja::{Value, context};

use super::tally::Tally;
use crate::engine::View;
use crate::output::html::{Colours, tenths};

/// The plot's width is in percentages and its height in pixels, so its labels keep their size on a phone.
const WIDTH: f64 = 100.0;
const HEIGHT: f64 = 220.0;
const LABEL_HEIGHT: f64 = 14.0;
const MOST_TURN_LABELS: usize = 10;
/// The longest bar in Markdown, in characters.
const BAR: u64 = 16;

struct Series<'a> {
    name: &'a str,
    colour: &'static str,
    values: Vec<u64>,
}

pub fn strength(view: &View, tallies: &[Tally], colours: &Colours) -> Option<Value> {
    if !view.accounts.is_empty() {
        let series = view.accounts.iter().map(|account| Series {
            name: &account.name,
            colour: colours.side(account.side.as_ref()),
            values: tallies.iter().map(|tally| tally.accounts.get(&account.name).copied().unwrap_or(0)).collect(),
        });
        return chart(tallies, series);
    }
    let series = view.sides().map(|side| Series {
        name: &side.name,
        colour: colours.side(Some(&side.id)),
        values: tallies.iter().map(|tally| tally.strength(&side.id)).collect(),
    });
    chart(tallies, series)
}

pub fn holdings(tallies: &[Tally], colours: &Colours) -> Option<Value> {
    let series = colours.holders().map(|(name, colour)| Series {
        name,
        colour,
        values: tallies.iter().map(|tally| tally.places.get(name).map_or(0, |held| *held as u64)).collect(),
    });
    chart(tallies, series)
}

/// `None` if there is nothing to plot, or no turn has been played.
fn chart<'a>(tallies: &[Tally], series: impl Iterator<Item = Series<'a>>) -> Option<Value> {
    let series = series.filter(|series| series.values.iter().any(|value| *value > 0)).collect_vec();
    let highest = *series.iter().flat_map(|series| &series.values).max()?;
    let last_turn = tallies.last().map(|tally| tally.turn).filter(|turn| *turn > 0)?;
    let step = round_step(highest);
    let top = highest.div_ceil(step) * step;
    let x = |tally: &Tally| tenths(WIDTH * f64::from(tally.turn) / f64::from(last_turn));
    let y = |value: u64| tenths(HEIGHT * (1.0 - value as f64 / top as f64));
    let ends = series.iter().map(|series| y(series.values.last().copied().unwrap_or(0))).collect_vec();
    let lines = series.iter().zip(spread(&ends)).map(|(series, label_y)| {
        let points = tallies.iter().zip(&series.values).map(|(tally, value)| {
            context! { x => x(tally), y => y(*value), value => *value, turn => tally.turn }
        });
        context! { name => series.name, colour => series.colour, points => points.collect::<Value>(), label_y }
    });
    let rows = tallies.iter().enumerate().map(|(place, tally)| {
        let values = series.iter().filter_map(|series| series.values.get(place));
        let cells = values.map(|value| format!("{} {value}", "█".repeat((value * BAR).div_ceil(highest) as usize)));
        context! { turn => tally.turn, cells => cells.collect::<Value>() }
    });
    let labelled = tallies.iter().step_by(tallies.len().div_ceil(MOST_TURN_LABELS));
    Some(context! {

        height => HEIGHT,
        levels => (0..=top / step).map(|n| context! { value => n * step, y => y(n * step) }).collect::<Value>(),
        turns => labelled.map(|tally| context! { turn => tally.turn, x => x(tally) }).collect::<Value>(),
        lines => lines.collect::<Value>(),
        rows => rows.collect::<Value>(),
    })
}

/// 1, 2 or 5 times a power of ten, such that six steps reach `highest`.
fn round_step(highest: u64) -> u64 {
    let steps = (0..17).flat_map(|power| [1, 2, 5].map(|lead| lead * 10_u64.pow(power)));
    steps.into_iter().find(|step| step * 6 >= highest).unwrap_or(highest)
}

/// The heights of labels, raised where they would overprint one below.
fn spread(heights: &[f64]) -> Vec<f64> {
    let mut ceiling = f64::INFINITY;
    let lowest_first = heights.iter().enumerate().sorted_by(|a, b| b.1.total_cmp(a.1));
    let raised = lowest_first.map(|(place, height)| {
        ceiling = height.min(ceiling - LABEL_HEIGHT);
        (place, tenths(ceiling))
    });
    raised.sorted_by_key(|(place, _)| *place).map(|(_, height)| height).collect()
}
