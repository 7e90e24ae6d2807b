//! Moves from phones, by plain HTTP.

use std::thread::sleep;
use std::time::Duration;

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::client::{get, post};
use super::serve::{once_it_has, serve};
use super::{assert_has, assert_lacks};
use crate::screen::Driver;
use crate::support::{Program, shipped_scenarios};

/// The link that `serve` has printed for a player.
pub fn link_of(said: &str, name: &str) -> String {
    said.lines().find_map(|line| line.strip_prefix(&format!("{name} (private): "))).unwrap().to_owned()
}

/// The token of the first element of a page that starts so and holds these words.
fn find_token(page: &str, start: &str, words: &str) -> Option<String> {
    let element =
        page.split(start).skip(1).find(|element| element.split("</button>").next().unwrap().contains(words))?;
    Some(element.split('"').next().unwrap().to_owned())
}

const BUTTON: &str = r#"<button type="button" data-token=""#;

/// Waits for a button.
pub fn token_of(url: &str, label: &str) -> String {
    let words = format!("<bdi>{label}</bdi>");
    for _ in 0..500 {
        if let Some(token) = find_token(&get(url).body, BUTTON, &words) {
            return token;
        }
        sleep(Duration::from_millis(20));
    }
    panic!("there is no button `{label}` in\n{}", controls(url));
}

fn controls(url: &str) -> String {
    get(url).body.split_once(r#"id="controls""#).unwrap().1.to_owned()
}

pub fn press(url: &str, label: &str) {
    assert_eq!(post(url, "", &format!("token={}", token_of(url, label))), 204, "{label}");
}

pub fn type_in(url: &str, text: &str) {
    let token = find_token(&get(url).body, r#"<form data-token=""#, "").unwrap();
    assert_eq!(post(url, "", &format!("token={token}&text={text}")), 204);
}

fn press_each(url: &str, labels: &[&str]) {
    labels.iter().for_each(|label| press(url, label));
}

const IN_VIEW: &str =
    "reveal K,M,G,R\nadd player dave side=white commands=K name=Dave\nadd player erin side=white commands=M name=Erin";

fn kuban(lines: &str) -> Program {
    let program = Program::new();
    program.game("kuban", "game.ron", &format!("{IN_VIEW}\n{lines}"));
    program
}

fn strength(program: &Program, unit: &str) -> u64 {
    program.json("game.ron")["pieces"][unit]["strength"].as_u64().unwrap()
}

#[test]
fn a_volley_takes_four_taps_and_a_second_tap_on_its_count_does_nothing() {
    let program = kuban("next card=K");
    let (_running, said) = serve(&program, &["--play"]);
    let dave = &link_of(&said, "Dave");
    press_each(dave, &["Fire", "R1", "to 6&quot;"]);
    assert_has(&once_it_has(dave, "Chances:"), &["dice need 1-4", "How many hits?"]);
    let count = format!("token={}", token_of(dave, "3"));
    assert_eq!([(); 2].map(|()| post(dave, "", &count)), [204, 409]);
    assert_lacks(&once_it_has(dave, "Take 3 figures off R1"), &["nothing was done"]);
    assert_eq!(strength(&program, "R1"), 5);
    assert_eq!(program.json("game.ron")["last"]["line"], "fire K1,K2,K3,K4,K5 R1 range=6 cover=open hits=3");
}

#[test]
fn a_page_opens_on_its_players_own_commands_with_their_moves_and_markers() {
    let program = kuban("next card=R\nlose M1 3");
    let (_running, said) = serve(&program, &["--play"]);
    let page = get(&link_of(&said, "Erin")).body;
    let places =
        ["Markovs", "Kornilovs", "Red Guard"].map(|name| page.split_once(r#"id="his""#).unwrap().1.find(name).unwrap());
    assert!(places.is_sorted(), "{places:?}");
    assert_has(&page, &["Waiting for the others", "in bad going; fires 2 dice", "<b>suppressed until the end of"]);
}

#[test]
fn two_players_acting_at_once_both_succeed_and_only_with_their_own() {
    let program = Program::new();
    program.game("kuban", "game.ron", &format!("setting sequence=alternate\n{IN_VIEW}\nnext to=fire"));
    let (_running, said) = serve(&program, &["--play"]);
    let [dave, erin] = &["Dave", "Erin"].map(|name| link_of(&said, name));
    press_each(dave, &["Fire", "R1"]);
    press_each(erin, &["Fire", "M1", "G1"]);
    assert_lacks(&controls(erin), &["K1"]);
    let [his, hers] = [dave, erin].map(|url| format!("token={}", token_of(url, "1")));
    assert_eq!(post(erin, "", &his), 409, "another's button");
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(post(dave, "", &his), 204));
        scope.spawn(|| assert_eq!(post(erin, "", &hers), 204));
    });
    once_it_has(dave, "off R1");
    once_it_has(dave, "off G1");
    assert_eq!(["R1", "G1"].map(|unit| strength(&program, unit)), [7, 5]);
}

#[test]
fn only_a_private_link_acts_and_only_from_its_own_page_and_within_limits() {
    let program = kuban("next card=K");
    let (_running, said) = serve(&program, &["--play"]);
    let (dave, before) = (&link_of(&said, "Dave"), program.read("game.ron"));
    let (table, done) = (&dave[..=dave.rfind('/').unwrap()], format!("token={}", token_of(dave, "Done: go on")));
    assert_lacks(&get(table).body, &["data-token"]);
    assert_eq!([table, &format!("{dave}x")].map(|url| post(url, "", &done)), [405, 404]);
    assert_eq!(
        ["Origin: http://example.org\r\n", "Origin: null\r\n"].map(|origin| post(dave, origin, &done)),
        [403, 403]
    );
    assert_eq!(
        [format!("{done}&text={}", "x".repeat(5000)), "next".to_owned()].map(|body| post(dave, "", &body)),
        [413, 422]
    );
    let flood = || (0..400).any(|_| post(dave, "", "token=0") == 429);
    assert!(std::thread::scope(|scope| [(); 8].map(|()| scope.spawn(flood)).into_iter().any(|it| it.join().unwrap())));
    assert_eq!(program.read("game.ron"), before);
}

#[test]
fn a_hidden_move_changes_no_other_page_and_the_program_can_roll_for_players() {
    let program = Program::new();
    program.game("kuban", "game.ron", "setting player-dice=app\nreveal G\nnext card=white-blinds");
    let (_running, said) = serve(&program, &["--play"]);
    let [white, red] = &["Whites", "Reds"].map(|name| link_of(&said, name));
    let before = get(red).body;
    press(white, "Note");
    type_in(white, "%3Cb%3EFeint");
    press_each(white, &["yes", "Do it"]);
    token_of(white, "Undo");
    assert_lacks(&once_it_has(white, "&lt;b&gt;Feint"), &["<b>Feint"]);
    press_each(white, &["Spot", "r55", "to 36&quot;"]);
    assert_lacks(&controls(white), &["Rolled", "what does the"]);
    assert_eq!(get(red).body, before);
    press(white, "Roll for me");
    once_it_has(red, "to spot");
}

#[test]
fn any_button_of_any_system_can_be_pressed() {
    let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(1);
    for scenario in shipped_scenarios().unique_by(|it| it.system.clone()) {
        let program = Program::new();
        program.game(&scenario.id, "game.ron", "");
        let (_running, said) = serve(&program, &["--play"]);
        let links = said.lines().filter_map(|line| line.split_once("(private): ")).map(|(_, url)| url).collect_vec();
        for _ in 0..40 {
            let pages = links.iter().map(|url| (*url, controls(url)));
            let Some((url, page)) = pages.into_iter().find(|(_, page)| page.contains("dock go")) else { break };
            let open = page.split("<details").next().unwrap().to_owned() + page.rsplit("</details>").next().unwrap();
            let open = if random.random_bool(0.4) { page.rsplit("data-name=\"foot\"").next().unwrap() } else { &open };
            let tokens = open.split(BUTTON).skip(1).map(|rest| rest.split('"').next().unwrap()).collect_vec();
            let status = post(url, "", &format!("token={}", tokens.choose(&mut random).unwrap_or(&"0")));
            assert!([204, 409].contains(&status), "{}: {status}", scenario.id);
            sleep(Duration::from_millis(30));
        }
        assert!(program.json("game.ron")["last"]["line"].is_string(), "nothing was played in {}", scenario.id);
    }
}

/// The laptop, serving phones that may play, and the link of one player.
fn laptop(screen: &mut Driver, name: &str) -> String {
    screen.keys("Sb").shows("For everyone").keys("<Esc>");
    screen.app.context().phones.as_ref().unwrap().links().into_iter().find(|link| link.name == name).unwrap().url
}

/// Lets the laptop take the phones' moves, as its loop does, until this holds.
#[track_caller]
fn serve_until(screen: &mut Driver, is_done: impl Fn(&Driver) -> bool) {
    for _ in 0..500 {
        screen.app.serve_phones();
        if is_done(screen.draw()) {
            return;
        }
        sleep(Duration::from_millis(20));
    }
    panic!("it never came:\n{}", screen.text());
}

#[test]
fn a_move_lands_on_the_laptop_under_an_open_dialog_and_a_stale_one_is_refused() {
    let mut screen = Driver::game("kuban");
    screen.keys("v0").lines(IN_VIEW).lines("next card=K").keys("v");
    let dave = &laptop(&mut screen, "Dave");
    screen.keys("xg");
    press_each(dave, &["Fire", "R1", "2"]);
    serve_until(&mut screen, |screen| screen.text().contains("hits=2  (Dave)"));
    assert_eq!(screen.keys("21<Enter>").last_line(), "lose G2 1 cause=fire");

    // His tap crosses with the laptop's own card.
    press(dave, "Done: go on");
    let steps = screen.lines("next card=M").steps();
    serve_until(&mut screen, |_| get(dave).body.contains("nothing was done"));
    assert_eq!(screen.steps(), steps);
}

#[test]
fn the_umpire_can_have_moves_wait_for_his_key() {
    let mut screen = Driver::game("kuban");
    screen.lines("next card=white-blinds");
    let white = &laptop(&mut screen, "Whites");
    screen.keys("Sw<Esc>");
    for (key, steps, words) in [("<C-n>", 1, "turned it down"), ("<C-y>", 2, "impetus left")] {
        press_each(white, if steps == 1 { &["Move", "Do it"] } else { &["Do it"] });
        serve_until(&mut screen, |screen| screen.text().contains("Ctrl+Y allows, Ctrl+N refuses. Whites: a move"));
        once_it_has(white, "It waits for the umpire");
        serve_until(screen.keys(key), |screen| screen.steps() == steps && get(white).body.contains(words));
    }
}

#[test]
fn a_link_follows_a_campaign_into_its_battle_and_back() {
    let mut screen = Driver::game("peninsular");
    screen.keys("v0").lines("next card=soult\nset beresford area=caceres\nattack soult caceres dice=6 force=yes");
    screen.lines("stand caceres-1\ndeploy caceres-1").keys("v");
    let britain = &laptop(&mut screen, "Britain");
    let before = screen.keys("B<Esc>").steps();
    assert_lacks(&get(britain).body, &["The map"]);
    press_each(britain, &["Roll", "d6", "4"]);
    serve_until(&mut screen, |screen| screen.steps() > before);
    assert_eq!(screen.truth().last.unwrap().by.as_deref(), Some("Allies"));
    screen.lines("finish winner=draw").keys("B");
    assert_has(&get(britain).body, &["The map", "<bdi>Britain</bdi> only"]);
}

#[test]
fn a_force_that_goes_by_its_leaders_name_marches_and_only_the_defender_is_asked_to_stand() {
    let program = Program::new();
    program.game("peninsular", "game.ron", "next card=spanish-5th");
    let (_running, said) = serve(&program, &["--play"]);
    press_each(&link_of(&said, "Spain"), &["Travel", "Blake"]);

    let program = Program::new();
    program.game(
        "peninsular",
        "game.ron",
        "next card=soult\nset beresford area=caceres\nattack soult caceres dice=6 force=yes",
    );
    let (_running, said) = serve(&program, &["--play"]);
    let [france, britain] = ["France 1", "Britain"]
        .map(|name| controls(&link_of(&said, name)).split("<details").next().unwrap().to_owned());
    assert_has(&britain, &["Your go", "Stand", "Withdraw"]);
    assert_lacks(&france, &["Stand", "Withdraw"]);
}

#[test]
fn galloper_plays_its_own_goes_without_a_key_at_the_laptop() {
    let program = Program::new();
    program.game("linden-halt", "game.ron", "setting opponent=arvenne");
    let (_running, said) = serve(&program, &["--play"]);
    let player = &link_of(&said, "Ostmark");
    press(player, "Begin");
    once_it_has(player, "Turn 1");
    token_of(player, "Done: go on");
    assert!(String::from_utf8(program.read("game.ron")).unwrap().contains(r#"line:"move "#));
}

#[test]
fn the_side_that_galloper_plays_gets_no_link() {
    let program = Program::new();
    program.game("kuban", "game.ron", "setting opponent=red");
    let (_running, said) = serve(&program, &["--play"]);
    assert_has(&said, &["Whites (private)"]);
    assert_lacks(&said, &["Reds"]);
}
