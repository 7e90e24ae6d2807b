//! Playing alone against Galloper, key by key.

use galloper::harness::engine::{DiceMode, Logged, Tone, View, Viewer};
use galloper::harness::store::Reader;

use super::Driver;
use super::budgets::DEPLOYED;

/// Kuban against Galloper's Reds, once they have been put on the table.
fn kuban(dice: DiceMode) -> Driver {
    let mut screen = Driver::home();
    screen.start_with("kuban", &[("opponent", "red")], dice).shows("Galloper deploys Reds").keys("<Esc>");
    screen
}

/// The same with every command in view, after these lines.
fn in_view(dice: DiceMode, lines: &str) -> Driver {
    let mut screen = Driver::home();
    screen.start_with("kuban", &[("positions", "yes")], dice).keys("v0").lines(DEPLOYED).lines(lines);
    screen.keys("v").lines("setting opponent=red");
    screen
}

/// The machine gun R5 and its battalion, with White troops in the open before them.
const FACE_TO_FACE: &str = "at R 60/30; at K 60/20; at G 4/46; at S 12/46; at H 20/46; at B 28/46";

fn steps(screen: &Driver) -> Vec<Logged> {
    screen.table().game().numbered_steps(&Viewer::Umpire).map(|(_, step)| step).collect()
}

fn verb(step: &Logged) -> &str {
    step.line.split(' ').next().unwrap()
}

/// Presses Space until the screen shows this.
#[track_caller]
fn go_on_until<'s>(screen: &'s mut Driver, text: &str) -> &'s mut Driver {
    for _ in 0..30 {
        if !screen.text().contains(text) {
            screen.keys(" ");
        }
    }
    screen.shows(text)
}

#[test]
fn one_key_on_the_first_page_gives_a_side_away_and_two_players_need_none() {
    let mut screen = Driver::home();
    screen.click("Kuban").shows("Alone? Give Galloper a side: 1 Whites or 2 Reds.").keys("<Enter>");
    assert_eq!((screen.table().game().opponent(), screen.steps()), (None, 0));

    let mut screen = Driver::home();
    screen.click("Kuban").keys("2").shows("Galloper plays Reds").keys("<Enter>").shows("Galloper deploys Reds");
    let ground = screen.truth().ground.unwrap();
    let reds = ground.counters.iter().filter(|counter| counter.side == Some("red".into())).collect::<Vec<_>>();
    assert_eq!(reds.len(), 8);
    for blind in reds {
        let row = screen.text().lines().find(|row| row.contains(&format!("│ {} ", blind.label))).unwrap().to_owned();
        assert!(row.contains(&blind.at.to_string()), "{row}");
    }
}

#[test]
fn the_player_sees_his_own_secrets_and_never_gallopers() {
    let mut screen = kuban(DiceMode::App);
    screen.lacks("PRIVATE VIEW").keys("v").shows("Galloper keeps its secrets").keys("0");
    assert_eq!(*screen.table().reader(), Viewer::Player("white".into()));
    assert!(screen.table().view().piece(&"K1".into()).is_some() && screen.table().view().piece(&"R1".into()).is_none());
    for _ in 0..40 {
        let truth = screen.keys(" ").truth();
        let hidden = truth.pieces.iter().filter(|piece| screen.table().view().piece(&piece.id).is_none());
        for piece in hidden.filter(|piece| piece.kind == "command").collect::<Vec<_>>() {
            screen.lacks(&piece.name);
        }
    }
    screen.keys("<Esc>").lines("finish winner=red").keys("v").shows("Whose secrets");
}

#[test]
fn a_game_in_progress_is_given_to_galloper_in_the_settings_and_taken_back() {
    let mut screen = Driver::game("kuban");
    screen.lines("next card=red-blinds").keys(",<Down><Right>").shows("Which side should Galloper play?").keys("2");
    assert_eq!(*screen.table().reader(), Viewer::Player("white".into()));
    screen.shows("Galloper's next step").keys(" ");
    assert_eq!(screen.truth().last.unwrap().by.as_deref(), Some("Reds"));
    screen.keys(",<Down><Right>0");
    assert_eq!(*screen.table().reader(), Viewer::Table);
}

#[test]
fn an_attack_is_rolled_by_the_player_and_logged_as_gallopers() {
    let mut screen = in_view(DiceMode::Table, &format!("{FACE_TO_FACE}\nnext card=R"));
    screen
        .keys(" ")
        .shows("Galloper: SPOT")
        .keys(">")
        .shows("Galloper: FIRE")
        .shows("inches")
        .keys(" ")
        .shows("Players roll in this game");
    let before = screen.steps();
    screen.keys("000000");
    let step = steps(&screen).into_iter().rev().nth(before).unwrap();
    assert!(step.line.starts_with("fire R") && step.line.contains("hits=0"), "{}", step.line);
    assert_eq!(step.by.as_deref(), Some("Reds"));
}

#[test]
fn all_of_a_long_instruction_is_on_a_small_screen() {
    let mut screen = Driver::home();
    screen.start("linden-halt", &[("opponent", "arvenne")]).keys(" ");
    let mut longest = 0;
    for _ in 0..30 {
        let before = screen.steps();
        let step = screen.keys(" ").truth().last.unwrap();
        let to_do = step.log.iter().filter(|entry| entry.tone == Tone::Do).collect::<Vec<_>>();
        if screen.steps() > before && verb(&step) == "move" && to_do.len() <= 10 {
            to_do.iter().for_each(|entry| _ = screen.shows(entry.text.split(',').next().unwrap()));
            longest = longest.max(to_do.len());
        }
    }
    assert!(longest >= 4, "{longest}");
}

#[test]
fn galloper_thinks_again_when_the_facts_are_put_right() {
    let mut screen = in_view(DiceMode::App, &format!("{FACE_TO_FACE}\nnext card=R"));
    go_on_until(&mut screen, "Galloper: FIRE").keys("rfar<Enter>").shows("`far`").keys("<C-u>3<Enter>");
    let measured = screen.last_line();
    assert!(measured.starts_with("measure R") && measured.ends_with("range=3"), "{measured}");
    screen.shows("Galloper: ").shows(" 3 inches").keys("n");
    let blocked = steps(&screen).into_iter().find(|step| step.line.ends_with("sight=no")).unwrap().line;
    let words = blocked.split(' ').collect::<Vec<_>>();
    screen.lacks(&format!("fire {} {} ", words[1], words[2]));
}

/// R has kept its fire, and K then comes on.
fn interdicted() -> Driver {
    let mut screen = in_view(DiceMode::App, &format!("{FACE_TO_FACE}\nnext card=R\nnext card=K"));
    screen.keys(":move K1,K2,K3 to=R1<Enter>").shows("Galloper: INTERDICT");
    screen
}

#[test]
fn a_reaction_comes_up_by_itself_and_can_be_put_off_or_declined() {
    let mut screen = interdicted();
    let before = screen.steps();
    screen.keys("<Esc>").lacks("Galloper: ").keys("c").shows("Galloper: INTERDICT");
    screen.keys("<Esc> ").shows("Galloper: INTERDICT");
    for _ in 0..10 {
        if screen.text().contains("Galloper: ") {
            screen.keys(">");
        }
    }
    assert_eq!(screen.steps(), before);
    assert!(screen.keys(" ").last_line().starts_with("next"));
}

#[test]
fn what_is_undone_is_not_played_again_until_it_is_asked_for() {
    let mut screen = interdicted();
    let before = screen.steps();
    assert!(screen.keys(" ").last_line().starts_with("interdict"));
    assert_eq!(screen.keys("<Esc>u").lacks("Galloper: ").steps(), before);
    screen.keys(" ").shows("Galloper: INTERDICT");

    let mut screen = kuban(DiceMode::App);
    assert_eq!(screen.keys("u").lacks("Galloper deploys Reds").steps(), 0);
    assert_eq!(screen.keys(" ").shows("Galloper deploys Reds").steps(), 1);
}

#[test]
fn an_amended_step_is_still_gallopers_own() {
    let mut screen = Driver::home();
    screen.start("kuban", &[("positions", "yes")]).keys("v0").lines("reveal R; at R 60/30; at K 60/12\nnext card=R");
    screen.keys("v").lines("setting opponent=red").keys(" ");
    let looked = screen.last_line();
    assert!(looked.starts_with("spot "), "{looked}");
    let failed = looked.split("; ").map(|line| format!("{} dice=1", line.split(" dice=").next().unwrap()));
    screen.lines(&format!("amend 1 line=\"{}\"", failed.collect::<Vec<_>>().join("; "))).keys(" ");
    assert_eq!(steps(&screen).iter().filter(|step| verb(step) == "spot").count(), 1, "{}", screen.text());
}

#[test]
fn its_claim_to_an_objective_is_a_question() {
    for (key, holder) in [(" ", "arvenne"), ("n", "ostmark")] {
        let mut screen = Driver::home();
        screen
            .start("linden-halt", &[("opponent", "arvenne")])
            .keys("<Esc>")
            .lines("at G 60/40; at M 66/40; at H 50/44");
        screen.lines("next\nat F1 hill").shows("seems to have passed");
        go_on_until(&mut screen, "Galloper: HOLD").shows("Windmill Hill").keys(key).lacks("Galloper: HOLD");
        assert!(screen.truth().standing.objectives.contains(&("hill".into(), Some(holder.into()))));
    }
}

/// The fewest keys in which two players can make such a step, with the program rolling. See `budgets`.
fn least_keys(step: &Logged) -> usize {
    match verb(step) {
        "next" | "control" | "waver" => 1,
        "fire" | "interdict" | "melee" => 3,
        _ => 2,
    }
}

#[test]
fn a_turn_of_kuban_takes_no_more_keys_than_two_players_need_and_two_for_each_own_move() {
    let mut screen = kuban(DiceMode::App);
    let mut moved_on = Vec::new();
    for turn in 1..=3 {
        let (pressed, before) = (screen.pressed, screen.steps());
        let is_over = |view: View| view.turn == turn && view.phase == "end";
        while !is_over(screen.keys(" ").truth()) && screen.pressed - pressed < 200 {
            let (view, start) = (screen.truth(), screen.steps());
            let may_move = screen.text().contains("m move") && !screen.text().contains("Galloper");
            if view.side == Some("white".into()) && may_move && !moved_on.contains(&(turn, view.card.clone())) {
                moved_on.push((turn, view.card));
                screen.keys("m");
                assert!((0..3).any(|_| screen.keys("<Enter>").steps() > start), "{}", screen.text());
            }
        }
        let played = steps(&screen).into_iter().rev().skip(before).collect::<Vec<_>>();
        let own_moves = played.iter().filter(|step| verb(step) == "move" && step.by.is_none()).count();
        let (alone, together) = (screen.pressed - pressed, played.iter().map(least_keys).sum::<usize>());
        println!("turn {turn}, with {own_moves} moves: {alone} keys alone, and at least {together} for two players");
        assert!(own_moves > 0 && alone <= together + 2 * own_moves, "{}", screen.text());
    }
    assert!(steps(&screen).iter().any(|step| verb(step) == "fire"));
}

fn island_at_a_rising() -> Driver {
    let mut screen = Driver::game("island");
    screen.lines("next\nuprising dice=31");
    screen
}

#[test]
fn galloper_is_offered_the_rebels_when_an_island_battle_opens() {
    let mut screen = island_at_a_rising();
    screen.keys("B").shows("2 Galloper: Brotherhood of Love").keys("2").shows("Galloper deploys").shows("R9");
    assert_eq!(screen.table().game().opponent(), Some("bol".into()));
    go_on_until(screen.keys("<Esc>"), "Galloper's next step");
}

#[test]
fn one_key_resolves_an_island_battle_and_keeps_it() {
    let mut screen = island_at_a_rising();
    let campaign = screen.table().path().to_owned();
    screen.shows("G resolve it").keys("G").shows("island-b1-31");
    let fought = Reader::open(&campaign.with_file_name("island-b1-31.ron")).unwrap().game().view(&Viewer::Umpire);
    let winner = fought.over.unwrap().winner.unwrap();
    assert!(screen.last_line().starts_with(&format!("result b1-31 winner={winner} bounds={}", fought.turn)));
    assert!(screen.truth().battles.is_empty() && screen.table().path() == campaign);
}

#[test]
fn the_battle_subcommand_resolves_one_too() {
    let program = crate::support::Program::new();
    program.game("island", "war.ron", "next\nuprising rules=r2 dice=31");
    assert!(program.ok(&["battle", "war.ron", "--resolve"], "").contains("war-b1-31.ron"));
    let winner = &program.json("war.ron")["pieces"]["b1-31"]["winner"];
    assert!(winner == "bol" || winner == "lg", "{winner}");
    assert!(program.refused(&["battle", "war.ron", "--resolve"], "").contains("no such battle waits"));
}
