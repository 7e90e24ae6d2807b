//! Thirty turns of random legal choices and random battle results.

use std::collections::{BTreeMap, BTreeSet};

use galloper::harness::engine::{Id, Line, Offer, PieceView, Value, View, Viewer};
use itertools::Itertools;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::TestGame;

const TURNS: u32 = 30;
const STARTING_UI: [(&str, i64); 2] = [("allies", 325), ("france", 366)];
/// Far more lines than the largest battle needs.
const PATIENCE: usize = 200;

/// The verbs by which a force enters a place that nobody defends.
const WALKING: [&str; 5] = ["travel", "march", "pursue", "follow", "withdraw"];

struct Campaigner {
    table: TestGame,
    rng: ChaCha8Rng,
    played: BTreeSet<String>,
    /// The victory points that each verb has given, and those that it has taken away.
    points: BTreeMap<String, [i64; 2]>,
}

impl Campaigner {
    fn picks(&self, line: &Line, param: &str) -> Vec<String> {
        let suggestion = self.table.game.suggest(&Viewer::Umpire, line, param);
        suggestion.picks.into_iter().filter(|_| !suggestion.irrelevant).map(|pick| pick.value).collect()
    }

    fn pick(&mut self, line: &Line, param: &str) -> Option<String> {
        self.picks(line, param).choose(&mut self.rng).cloned()
    }

    /// Adds random words, then some of these keys, from what the game suggests.
    fn fill(&mut self, mut line: Line, words: &[&str], keys: &[&str]) -> Line {
        for word in words {
            line.words.extend(self.pick(&line, word));
        }
        for key in keys {
            if let Some(value) = self.pick(&line, key).filter(|_| *key == "to" || self.rng.random_bool(0.6)) {
                line.set(key, value);
            }
        }
        line
    }

    fn attempt(&mut self, line: &Line) {
        if let Ok(step) = self.table.attempt(&Viewer::Umpire, &line.to_string()) {
            self.played.insert(line.verb.clone());
            let awards = step.log.iter().filter(|entry| entry.text.ends_with(" points."));
            let amounts =
                awards.filter_map(|entry| entry.text.split([' ', ':']).find(|word| word.starts_with(['+', '-'])));
            for amount in amounts.map(|amount| amount.parse::<i64>().unwrap()) {
                assert!(amount.abs() == 1 || !WALKING.contains(&line.verb.as_str()), "`{line}` walked into a fortress");
                self.points.entry(line.verb.clone()).or_default()[usize::from(amount < 0)] += amount.abs();
            }
        }
    }

    fn do_all_that_is_due(&mut self) -> View {
        for _ in 0..PATIENCE {
            let view = self.table.view();
            let Some(due) = view.due.choose(&mut self.rng) else { return view };
            let line = due.line.clone();
            let line = match line.verb.as_str() {
                "stand" => self.fill(line, &[], &["support", "flank"]),
                "withdraw" => self.fill(line, &[], &["to", "garrison"]),
                "cross" => self.fill(line, &["choice"], &[]),
                "retreat" | "pursue" => self.fill(line, &["area"], &[]),
                "result" => self.random_result(line),
                _ => line,
            };
            self.attempt(&line);
        }
        panic!("the campaign has stalled on {:?}", self.table.view().due);
    }

    fn random_result(&mut self, line: Line) -> Line {
        let mut line = line.key("winner", ["allies", "france", "draw"].choose(&mut self.rng).unwrap());
        for (key, share) in [("hurt", 0.5), ("broken", 0.15), ("spent", 0.5)] {
            let units = self.picks(&line, key).into_iter().filter(|_| self.rng.random_bool(share)).join(",");
            line.set(key, if units.is_empty() { "none" } else { &units });
        }
        line
    }

    /// Mostly towards the nearest enemy, so that there are battles.
    fn march(&mut self, view: &View, force: &Id) {
        let (map, line) = (view.map.as_ref().unwrap(), Line::new("travel").word(force));
        let at = |id: &Id| map.places.iter().find(|place| place.id == *id).unwrap().at;
        let Some(own) = map.pins.iter().find(|pin| pin.piece == *force) else { return };
        let enemies = map.pins.iter().filter(|pin| pin.holder != own.holder).map(|pin| at(&pin.place)).collect_vec();
        let distance = |area: &&String| {
            let here = at(&Id::new(area));
            enemies.iter().map(|enemy| (enemy.x - here.x).hypot(enemy.y - here.y) as u32).min()
        };
        let areas = self.picks(&line, "area");
        let goal =
            if self.rng.random_bool(0.7) { areas.iter().min_by_key(distance) } else { areas.choose(&mut self.rng) };
        if let Some(goal) = goal {
            self.attempt(&line.word(goal));
        }
    }

    fn activate(&mut self, view: &View) {
        let whims: [(&str, f64, &[&str], &[&str]); 6] = [
            ("play", 0.6, &["card", "on"], &["extra"]),
            ("split", 0.1, &["divisions"], &["leader"]),
            ("merge", 0.3, &["force", "other"], &[]),
            ("garrison", 0.1, &["force"], &[]),
            ("surrender", 0.1, &["force"], &["to"]),
            ("disband", 0.2, &["division"], &["to"]),
        ];
        let offers = self.table.game.verbs(&Viewer::Umpire);
        let offered = offers.iter().filter(|(_, offer)| matches!(offer, Offer::Timely | Offer::Available));
        let offered = offered.map(|(spec, _)| spec.name).collect_vec();
        for (verb, chance, words, keys) in whims {
            if offered.contains(&verb) && self.rng.random_bool(chance) {
                let line = self.fill(Line::new(verb), words, keys);
                self.attempt(&line);
            }
        }
        view.active.iter().for_each(|force| self.march(view, force));
        let attack = self.fill(Line::new("attack"), &["forces", "area"], &["support", "flank"]);
        self.attempt(&attack);
    }
}

fn number(piece: &PieceView, field: &str) -> i64 {
    if let Some(Value::Whole(number)) = piece.field(field) { *number } else { 0 }
}

fn alliance(view: &View, piece: &PieceView) -> Option<String> {
    view.piece(piece.side.as_ref()?)?.field("alliance").map(Value::to_string)
}

fn assert_every_ui_is_accounted_for(view: &View) {
    for (side, start) in STARTING_UI {
        let pieces = view.pieces.iter().filter(|it| it.kind != "force" && alliance(view, it).as_deref() == Some(side));
        let sum = |field| pieces.clone().map(|piece| number(piece, field)).sum::<i64>();
        let accounted = sum("ready") + sum("hospital") + sum("recruits") + sum("lost");
        assert_eq!(accounted, start + sum("drafted"), "the {side} in turn {}", view.turn);
    }
}

fn assert_enemies_meet_only_in_sieges(view: &View) {
    let in_the_field = view.pieces.iter().filter(|piece| piece.field("garrison") == Some(&Value::Flag(false)));
    for (area, forces) in in_the_field.into_group_map_by(|force| force.field("area")) {
        assert!(forces.iter().map(|force| alliance(view, force)).all_equal(), "enemies share {area:?}");
    }
}

/// Joseph's troops are known to both French players, and Graham's to the Spanish army that he joins.
fn may_know(truth: &View, player: &Id, id: &Id) -> bool {
    let is_shared = id.as_str().starts_with(if player.as_str().starts_with("france") { "joseph" } else { "graham" });
    let piece = truth.piece(id).unwrap();
    let is_josephs = piece.field("army").is_some_and(|army| army.to_string() == "joseph");
    piece.side.as_ref() == Some(player) || is_shared || (is_josephs && player.as_str().starts_with("france"))
}

fn assert_views_keep_secrets(table: &TestGame, truth: &View) {
    for player in truth.sides().map(|side| &side.id) {
        for piece in table.game.view(&Viewer::Player(player.clone())).pieces {
            let fields = ["strength", "ready", "hand", "lost", "recruits"];
            let tells = piece.strength.is_some() || fields.iter().any(|field| piece.field(field).is_some());
            assert!(!tells || may_know(truth, player, &piece.id), "{player} sees into {}", piece.id);
        }
    }
}

fn assert_logs_keep_secrets(table: &TestGame) {
    let truth = table.view();
    let sentences = |viewer: &Viewer| {
        let steps = table.game.log(viewer);
        steps.flat_map(|step| step.log.into_iter().map(|entry| entry.text).chain([step.line])).collect_vec()
    };
    for side in truth.sides() {
        let log = sentences(&Viewer::Player(side.id.clone()));
        let words = log.iter().flat_map(|text| text.split([' ', ',', '.', '=', ':', '\''])).unique();
        for division in words.filter_map(|word| truth.piece(&Id::new(word))).filter(|it| it.kind == "division") {
            assert!(may_know(&truth, &side.id, &division.id), "{} reads of {}", side.id, division.id);
        }
        let count = |start: &str| log.iter().filter(|text| text.starts_with(start)).count();
        assert_eq!(count("It is ") - count("It is not"), count(&format!("{} draws", side.name)), "{}'s cards", side.id);
    }
    // In public, UI are spoken of only on the recruit cards and as figures go on the table.
    for text in sentences(&Viewer::Table).iter().filter(|text| text.contains(" UI")) {
        assert!(text.contains("d6 UI") || text.contains("infantry"), "everyone reads: {text}");
    }
}

#[test]
fn thirty_turns_never_stall_lose_no_ui_and_keep_every_secret() {
    let mut campaigner = Campaigner {
        table: TestGame::new("peninsular"),
        rng: ChaCha8Rng::seed_from_u64(1811),
        played: BTreeSet::new(),
        points: BTreeMap::new(),
    };
    loop {
        campaigner.table.play("next");
        let mut view = campaigner.do_all_that_is_due();
        if !view.active.is_empty() {
            campaigner.activate(&view);
            view = campaigner.do_all_that_is_due();
        }
        assert_every_ui_is_accounted_for(&view);
        assert_enemies_meet_only_in_sieges(&view);
        if view.phase == "end" {
            assert_views_keep_secrets(&campaigner.table, &view);
            if view.turn == TURNS {
                break;
            }
        }
    }
    assert_logs_keep_secrets(&campaigner.table);
    // A place gives one side what it takes from the other, so only its net points stay in the scores.
    let net = |verbs: &[&str]| {
        verbs.iter().filter_map(|verb| campaigner.points.get(*verb)).map(|[won, lost]| won - lost).sum::<i64>()
    };
    let (walking, fighting) = (net(&WALKING), net(&["result"]));
    println!("Points given and taken away: {:?}", campaigner.points);
    assert!(0 < walking && walking < fighting, "empty places added {walking} points, and battles {fighting}");
    for verb in "travel split merge play attack withdraw stand concentrate result retreat pursue attrition".split(' ') {
        assert!(campaigner.played.contains(verb), "nobody ever played `{verb}`");
    }
}
