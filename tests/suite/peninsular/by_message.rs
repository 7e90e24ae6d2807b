//! A campaign whose players never see the screen.

use std::collections::BTreeMap;

use galloper::harness::engine::{Id, Viewer};
use galloper::harness::output::dispatch;
use galloper::harness::output::report::Format;
use galloper::harness::store::Options;
use itertools::Itertools;

use crate::support::{Program, TestGame};

/// Each player's first answer. Santocildes is to be asked if he is attacked.
const PLANS: [(&str, &str); 4] = [
    (
        "britain",
        "orders wellington,beresford to=badajoz attack=yes defend=stand support=yes play=siege-artillery\norders graham defend=stand",
    ),
    (
        "spain",
        "orders blake to=zafra defend=stand\norders santocildes to=astorga\norders odonnell,freire to=tortosa defend=withdraw back=valencia",
    ),
    (
        "france-1",
        "orders soult to=sevilla attack=yes defend=stand\norders macdonald to=barcelona attack=yes defend=stand",
    ),
    (
        "france-2",
        "orders suchet to=valencia attack=yes defend=stand\norders marmont to=santiago attack=yes defend=stand",
    ),
];
/// Two screens of a phone, at 45 characters by 30 rows.
const TWO_SCREENS: usize = 2_700;

fn message(table: &mut TestGame, player: &str) -> String {
    let to = table.game.player(player).unwrap();
    dispatch::write(table.game.as_mut(), &to, Format::Markdown).unwrap()
}

/// The first line that is offered for each question under a heading.
fn first_answers(message: &str, heading: &str) -> Vec<String> {
    let section = message.split("\n**").find(|section| section.starts_with(heading)).unwrap_or_default();
    let blocks = section.split("\n\n").filter_map(|block| block.strip_prefix("    "));
    blocks.filter_map(|block| block.lines().next()).map(str::to_owned).collect()
}

struct Club {
    table: TestGame,
    /// How many messages each player has sent in each turn.
    sent: BTreeMap<(u32, &'static str), u32>,
    verbs: Vec<String>,
}

impl Club {
    fn answer(&mut self, turn: u32, player: &'static str, lines: &[String]) {
        let by = self.table.game.player(player).unwrap();
        for line in lines {
            self.table.attempt_by(&by, line).unwrap_or_else(|refusal| panic!("{player}: `{line}`: {refusal}"));
            self.verbs.extend(line.split(' ').next().map(str::to_owned));
        }
        *self.sent.entry((turn, player)).or_default() += u32::from(!lines.is_empty());
    }

    fn read(&mut self, player: &str) -> String {
        let (message, truth) = (message(&mut self.table, player), self.table.view());
        assert!(message.chars().count() <= TWO_SCREENS, "{message}");
        let is_his = |id: &Id, side: &Option<Id>| {
            *side == Some(player.into()) || (id.as_str().starts_with("joseph") && player.starts_with("france"))
        };
        for piece in truth.pieces.iter().filter(|piece| !is_his(&piece.id, &piece.side)) {
            let secret = match piece.kind {
                "division" => format!("{} {}", piece.name, piece.strength.unwrap().left),
                "force" => format!("- {} at", piece.name),
                _ => continue,
            };
            assert!(!message.contains(&secret), "{player} reads `{secret}`:\n{message}");
        }
        let hand = truth.piece(&player.into()).unwrap().field("hand").unwrap().items().iter().unique().count();
        let listed = message.split("\n**").find(|part| part.starts_with("Your hand")).unwrap_or_default();
        assert_eq!(listed.matches("\n- ").count(), hand, "{message}");
        message
    }

    /// The umpire presses one key, sends the dispatches, and types in the results of club nights.
    fn play_turn(&mut self, turn: u32) {
        for (player, plan) in PLANS {
            let wishes = first_answers(&self.read(player), "If you wish");
            let wishes = wishes.into_iter().filter(|line| line.starts_with("orders") || line.starts_with("assign"));
            let lines = wishes.chain(plan.lines().filter(|_| turn == 1).map(str::to_owned)).collect_vec();
            self.answer(turn, player, &lines);
        }
        for _ in 0..100 {
            self.table.attempt(&Viewer::Table, "proceed").unwrap();
            let view = self.table.game.view(&Viewer::Table);
            if view.phase == "end" && view.battles.is_empty() {
                return assert_eq!(view.turn, turn);
            }
            for (player, _) in PLANS {
                let lines = first_answers(&self.read(player), "You must decide");
                self.answer(turn, player, &lines);
            }
            for battle in view.battles {
                self.table.play(&format!("{} winner=france", battle.form));
                self.verbs.push("result".to_owned());
            }
        }
        panic!("turn {turn} has stalled");
    }
}

#[test]
fn three_turns_are_played_by_dispatches_and_answers_alone() {
    let mut club = Club {
        table: TestGame::with("peninsular", &Options { seed: Some(4), ..Options::default() }),
        sent: BTreeMap::new(),
        verbs: Vec::new(),
    };
    club.table.play("setting skip-set-up=yes");
    (1..=3).for_each(|turn| club.play_turn(turn));
    assert!(club.sent.values().all(|messages| *messages <= 3), "{:?}", club.sent);
    for verb in ["orders", "assign", "stand", "result"] {
        assert!(club.verbs.iter().any(|given| given == verb), "nobody gave `{verb}`: {:?}", club.verbs);
    }
}

#[test]
fn a_dispatch_does_not_change_with_anothers_secrets() {
    let mut table = TestGame::new("peninsular");
    table.play("setting skip-set-up=yes\nnext card=spanish-5th");
    let before = message(&mut table, "spain");
    table.play("set france-1 hand=ambush\nset soult-1 strength=3\norders soult to=sevilla attack=yes\norders wellington to=madrid");
    assert_eq!(message(&mut table, "spain"), before);
    assert!(before.contains("It is Blake's card, with 4 dice."), "{before}");
}

#[test]
fn a_dispatch_tells_only_what_has_happened_since_his_last_move() {
    let program = Program::new();
    program.game("albuera", "war.ron", "next card=spanish-3rd\nmarch freire castellon dice=6");
    let read = |args: &[&str]| program.ok(&[&["dispatch", "war.ron", "--as", "spain"], args].concat(), "");
    assert!(read(&[]).contains("Freire marched from Peñíscola to Castellón"));
    program.ok(&["run", "war.ron", "--by", "spain"], "orders freire defend=stand\n");
    let save = program.read("war.ron");
    assert!(!read(&[]).contains("Freire marched") && read(&[]).contains("Orders: hold; stand if attacked."));
    assert!(read(&["--format", "html"]).contains("The campaign map"));
    assert_eq!(program.read("war.ron"), save);
    assert!(program.refused(&["dispatch", "war.ron", "--as", "umpire"], "").contains("there is no player `umpire`"));
}

#[test]
fn a_battles_player_gets_his_own_commands_and_whether_the_go_is_his() {
    let mut table = TestGame::new("kuban");
    table.play("add player dave side=white commands=K\nnext\nreveal K,M\nnext card=K\nlose K2 3");
    let message = message(&mut table, "dave");
    for words in ["Kornilovs' 2nd company lost 3 of 10", "K2 has 7 of 10", "It is your go", "    next"] {
        assert!(message.contains(words), "{message}");
    }
    assert!(!message.contains("M1") && !message.contains("Red Guard"), "{message}");
}
