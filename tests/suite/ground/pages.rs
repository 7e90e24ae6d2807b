//! The table on phones, on paper, in the report and in JSON.

use galloper::harness::engine::Viewer;
use galloper::harness::output::print::{self, Origin};
use galloper::harness::output::report::{self, Format};
use galloper::harness::web::page::Sight;
use itertools::Itertools;

use super::{FIRST_MOVE, with_positions};
use crate::support::{TestGame, shipped_scenarios};

/// The Markdown report, the report, the printout and the phone's page.
fn pages(table: &mut TestGame, viewer: &Viewer) -> [String; 4] {
    let [markdown, html] = [Format::Markdown, Format::Html].map(|it| report::write(table.game.as_mut(), viewer, it));
    let phone = Sight::of(table.game.as_ref(), viewer).unwrap().page(None, None).unwrap().whole();
    [markdown, html, print::write(table.game.as_ref(), viewer, Origin::Save), phone].map(Result::unwrap)
}

#[test]
fn every_page_draws_the_table_and_the_report_draws_each_turn() {
    let mut table = with_positions("linden-halt");
    table.play("at F1 60/4").play(FIRST_MOVE).play("move F1 to=ahead\nnext to=end\nnext");
    assert_eq!(table.json(&Viewer::Table)["pieces"]["F1"]["at"], serde_json::json!([60, 16]));
    let [markdown, html, printout, phone] = pages(&mut table, &Viewer::Table);
    for page in [&html, &printout, &phone] {
        assert!(page.contains("<title>F1: 2 inches south of the wood</title>"), "{page}");
    }
    // The latest at its head, and then the set-up and two turns.
    assert_eq!((html.matches("aria-label=\"The table\"").count(), html.matches("class=\"trail").count()), (4, 1));
    assert_eq!(markdown.lines().filter(|line| line.starts_with("    ") && line.contains("F1")).count(), 3);
}

#[test]
fn with_positions_off_the_table_is_drawn_with_no_troops() {
    let mut table = TestGame::new("linden-halt");
    assert!(table.json(&Viewer::Umpire)["pieces"]["F1"].get("at").is_none());
    let [_, html, printout, phone] = pages(table.play(FIRST_MOVE), &Viewer::Table);
    assert!([html, printout].iter().all(|page| page.contains("Windmill Hill</text>") && !page.contains("<title>F1")));
    assert!(!phone.contains("aria-label=\"The table\""));
}

#[test]
fn every_viewer_sees_the_same_counters_on_the_same_spots() {
    for listing in shipped_scenarios().filter(|it| TestGame::new(&it.id).view().map.is_none()) {
        let mut table = with_positions(&listing.id);
        for _ in 0..2 {
            let seen = |viewer: &Viewer| {
                let counters = table.game.view(viewer).ground.unwrap().counters;
                counters.into_iter().map(|counter| (counter.label, counter.at, counter.is_blind)).collect_vec()
            };
            let players = table.view().sides().map(|side| Viewer::Player(side.id.clone())).collect_vec();
            for viewer in players.iter().chain([&Viewer::Table]) {
                assert_eq!(seen(viewer), seen(&Viewer::Umpire), "{} as {viewer}", listing.id);
            }
            table.play("next");
        }
    }
}

#[test]
fn a_blank_and_a_battalion_leave_the_same_marks_on_the_map() {
    let secrets = [
        "add blank x side=blue blind=A",
        "add command x side=blue blind=A place=\"the left, far\"\nadd unit x1 in=x strength=9\nadd unit x2 in=x type=mg",
    ];
    let [mut blank, mut battalion] = secrets.map(|secret| {
        let mut table = with_positions("totw");
        table.play("add command r side=red\nadd unit r1 in=r strength=8").play(secret);
        table.play("next card=blue-blinds\nmove x open=2 to=r1");
        table
    });
    for viewer in [Viewer::Table, Viewer::Player("red".into())] {
        assert_eq!(blank.game.view(&viewer).ground, battalion.game.view(&viewer).ground);
        assert_eq!(blank.json(&viewer)["pieces"], battalion.json(&viewer)["pieces"]);
        assert_eq!(pages(&mut blank, &viewer), pages(&mut battalion, &viewer));
    }
    assert!(battalion.json(&Viewer::Player("blue".into()))["pieces"]["x1"]["at"].is_array());
}
