//! Tests of `totw` that a case file cannot express.

use galloper::harness::engine::{Id, Line, PieceView, Viewer};

use crate::support::TestGame;

fn piece(table: &TestGame, id: &str) -> PieceView {
    table.view().piece(&Id::new(id)).unwrap().clone()
}

fn blind_of(table: &TestGame, id: &str) -> String {
    piece(table, id).alias.unwrap().to_string()
}

fn log_of(table: &TestGame, viewer: &Viewer) -> String {
    table.game.view(viewer).last.unwrap().log.iter().map(|entry| format!("{entry}\n")).collect()
}

#[test]
fn every_template_of_every_period_can_be_raised() {
    for period in ["russia", "spain", "germany"] {
        let mut table = TestGame::new("totw");
        let templates = table.play(&format!("setting period={period}")).game.templates();
        assert!(templates.len() > 20, "{period} has {} templates", templates.len());
        for template in templates {
            let lines = template.lines.join("; ").replace("{id}", "X").replace("{side}", "red");
            table.play(&lines);
            assert!(table.view().pieces.iter().any(|piece| piece.kind == "unit"), "{lines}");
            table.play("undo");
        }
    }
}

#[test]
fn a_white_battalion_is_four_companies_and_an_mg_with_a_standard() {
    let templates = TestGame::new("totw").game.templates();
    let battalion = templates.iter().find(|it| it.troops == "Guards" && it.organisation == "battalion").unwrap();
    assert_eq!(battalion.summary, "4 companies of 9, 1 MG; regular");
    assert_eq!(battalion.lines[0], "add command {id} side={side} class=guard-infantry blind=B standard=yes");
    assert_eq!(battalion.lines[5], "add unit {id}5 in={id} type=mg training=regular");
}

#[test]
fn a_train_is_drawn_as_a_row_of_carriages() {
    let mut table = TestGame::new("tsaritsyn");
    assert_eq!(piece(&table, "Z").sketch.unwrap(), "<6]=[g6]=[m5]=(4+8)");
    table.play("lose Z3 5\nuncouple Z4");
    assert_eq!(piece(&table, "Z").sketch.unwrap(), "<6]=[g6]=[mx] (4U+8)");
}

#[test]
fn in_public_a_move_that_depends_on_a_secret_is_accepted_and_noted_in_private() {
    let mut table = TestGame::new("kuban");
    table.play("next card=white-blinds");
    let white = Viewer::Player(Id::new("white"));
    let (battalion, guns) = (blind_of(&table, "K"), blind_of(&table, "A"));

    // The third point is the commander-in-chief's, who is not with it. A fourth is nobody's.
    let refusal = table.attempt(&white, &format!("move {battalion} open=3")).unwrap_err();
    assert!(refusal.reason.contains("has 2 impetus left, and this takes 3"), "{refusal}");
    let refusal = table.attempt(&Viewer::Table, &format!("move {battalion} open=4")).unwrap_err();
    assert!(refusal.reason.contains("has 2 impetus left, and this takes 4"), "{refusal}");
    table.attempt(&Viewer::Table, &format!("move {battalion} open=3")).unwrap();
    assert!(!log_of(&table, &Viewer::Table).contains("Against the rules"));
    assert!(log_of(&table, &white).contains("Against the rules"));

    table.play("set A blind=B");
    table.attempt(&Viewer::Table, &format!("move {guns} base=C")).unwrap();
    assert!(!log_of(&table, &Viewer::Table).contains("guns"));
    assert!(log_of(&table, &white).contains("only guns"));
}

#[test]
fn a_blank_takes_fire_and_orders_just_as_a_battalion_does() {
    let logs = ["G", "RZ"].map(|hidden| {
        let mut table = TestGame::new("kuban");
        let blind = blind_of(table.play("reveal K\nnext card=K"), hidden);
        let lines = [format!("fire K1 {blind} range=3 dice=1,4"), format!("order red give={blind}:engage dice=1")];
        lines.map(|line| format!("{:?}", table.attempt(&Viewer::Table, &line).unwrap().log).replace(&blind, "?"))
    });
    assert_eq!(logs[0], logs[1]);
    assert!(logs[0][0].contains("slowed 2"), "{}", logs[0][0]);
}

#[test]
fn a_lone_gun_is_pointed_out_in_set_up() {
    let mut table = TestGame::new("totw");
    table.play("add command B side=red\nadd unit B1 in=B type=gun");
    assert_eq!(table.view().warnings, ["A lone gun or vehicle must join another command: B1 (6.1)"]);
    assert!(table.play("add unit B2 in=B type=gun").view().warnings.is_empty());
}

#[test]
fn with_nobody_left_to_move_the_dialog_starts_from_whoever_has_the_go() {
    let mut table = TestGame::new("totw");
    table.play(
        "add command K side=red; add unit K1 in=K strength=8; add command M side=red; add unit M1 in=M strength=8
         next card=M
         move M1",
    );
    let line = Line::new("move");
    let picks = table.game.suggest(&Viewer::Table, &line, "who").picks;
    assert_eq!(Vec::from_iter(picks.iter().map(|pick| &pick.value)), ["M1", "K1"]);
}
