//! A scenario's balance, as text and as JSON.

use std::fmt::Write;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::engine::text;
use crate::opponent::{Balance, MOST_TURNS, Share};
use crate::store::Contest;

const CAVEAT: &str =
    "This measures Galloper's own play on an estimated table. Players with a tape measure will do otherwise.";

fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

fn with_margin(share: Share) -> String {
    format!("{} of games, give or take {:.0}", percent(share.fraction()), (share.margin() * 100.0).ceil())
}

/// The findings, a sentence to a line.
pub fn sentences(contest: &Contest, balance: &Balance) -> Vec<String> {
    let mut lines = Vec::new();
    for (nth, (name, (_, style))) in contest.names.iter().zip(&contest.styles).enumerate() {
        let (wins, lost) = (with_margin(balance.wins[nth]), percent(balance.losses[nth]));
        lines.push(format!("{name} ({style}): won {wins}, and lost {lost} of their strength on average."));
    }
    if balance.draws.times > 0 {
        let mut draws = format!("Drawn: {}.", with_margin(balance.draws));
        if balance.unfinished > 0 {
            write!(draws, " That includes {} given up after {MOST_TURNS} turns.", balance.unfinished).ok();
        }
        lines.push(draws);
    }
    lines.push(match balance.turns {
        (least, most) if least == most => format!("Every game lasted {}.", text::counted(most, "turn", "turns")),
        (least, most) => format!("A game lasted {:.1} turns on average, from {least} to {most}.", balance.mean_turns),
    });
    for (objective, (_, held)) in contest.header.scenario.victory.objectives.iter().zip(&balance.objectives) {
        let shares =
            contest.names.iter().zip(held).map(|(name, held)| format!("{name} in {}", percent(held.fraction())));
        lines.push(format!("{} was held at the end by {}.", objective.name, text::listed(shares, "and")));
    }
    lines.push(CAVEAT.to_owned());
    lines
}

pub fn plain(contest: &Contest, balance: &Balance) -> String {
    let (title, games) = (&contest.header.scenario.title, text::counted(balance.games, "game", "games"));
    let title = if title.is_empty() { String::new() } else { format!("{title}: ") };
    format!("{title}{games}, from seed {}.\n{}\n", contest.header.seed, sentences(contest, balance).iter().join("\n"))
}

pub fn json(contest: &Contest, balance: &Balance) -> Value {
    let sides = || contest.styles.iter().map(|(side, _)| side.to_string());
    let results = || sides().zip(&balance.wins).chain([("draw".to_owned(), &balance.draws)]);
    let rounded = |number: f64| json!((number * 10_000.0).round() / 10_000.0);
    let held = |shares: &[Share]| {
        let nobody = balance.games - shares.iter().map(|share| share.times).sum::<u32>();
        let held = sides().zip(shares.iter().map(|share| share.times)).chain([("none".to_owned(), nobody)]);
        Value::Object(held.map(|(side, times)| (side, times.into())).collect())
    };
    json!({
        "games": balance.games,
        "wins": Map::from_iter(results().map(|(side, share)| (side, share.times.into()))),
        "share": Map::from_iter(results().map(|(side, share)| (side, rounded(share.fraction())))),
        "margin": Map::from_iter(results().map(|(side, share)| (side, rounded(share.margin())))),
        "unfinished": balance.unfinished,
        "losses": Map::from_iter(sides().zip(balance.losses.iter().copied().map(rounded))),
        "turns": { "mean": rounded(balance.mean_turns), "least": balance.turns.0, "most": balance.turns.1 },
        "objectives": Map::from_iter(balance.objectives.iter().map(|(id, shares)| (id.to_string(), held(shares)))),
        "plays": Map::from_iter(contest.styles.iter().map(|(side, style)| (side.to_string(), style.word().into()))),
        "seed": contest.header.seed,
        "note": CAVEAT,
    })
}
