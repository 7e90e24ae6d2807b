//! How quickly Galloper decides, and how many games `balance` plays.

use galloper::harness::engine::Id;
use galloper::harness::opponent::{self, Sort, Style};
use galloper::harness::store::{Contest, Home, Options, ScenarioFile};

use crate::{opening, timing};

const GAMES: u32 = 400;

/// Each game starts with no odds worked out, as one on screen does.
pub fn decisions(home: &Home) {
    let (weights, sides) = (home.weights().unwrap(), ["white", "red"].map(Id::new));
    let mut times = Vec::new();
    for seed in 1..=3 {
        let options =
            Options { seed: Some(seed), settings: vec![("positions".into(), "yes".into())], ..Options::default() };
        let mut game = ScenarioFile::find(home, "tsaritsyn").unwrap().game(home, &options).unwrap();
        loop {
            let decide = |side| {
                let mut decision = None;
                let time = timing::once(|| decision = opponent::decide(game.as_ref(), side, Style::Best, &weights));
                decision.inspect(|_| times.push(time))
            };
            let Some(decision) = sides.iter().filter_map(decide).min_by_key(|it| it.sort == Sort::End) else { break };
            decision.play(|mv| game.play(mv)).unwrap();
        }
    }
    let [median, high, most] = [50, 99, 100].map(|percent| timing::percentile(&times, percent));
    let count = times.len();
    println!("{count} decisions in tsaritsyn: median {median:.1} ms, 99th percentile {high:.1} ms, most {most:.0} ms");
}

pub fn balance(home: &Home) {
    let options = Options { seed: Some(1), ..Options::default() };
    let contest = Contest::new(home, &ScenarioFile::find(home, "kuban").unwrap(), options, &[]).unwrap();
    let [one, two] = [1, 2].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        f64::from(GAMES) * 60_000.0 / timing::once(|| pool.install(|| contest.measure(GAMES, &|| {}).unwrap()))
    });
    let (times, megabytes) = (two / one, opening::peak_kilobytes() / 1000);
    println!("Games of kuban in a minute: {one:.0} on one core, {two:.0} on two ({times:.2} times), in {megabytes} MB");
}
