//! What holds for every page of every system.

use std::path::Path;

use galloper::harness::engine::{Author, Line, Viewer};
use galloper::harness::store::{Home, ListingKind};
use galloper::harness::web::page::Sight;
use itertools::Itertools;

use super::{ON_BLINDS, assert_has, assert_lacks, battle, html, markdown, player, printed};
use crate::support::{RandomPlayer, TestGame};

const MARKUP: &str = r#"<script>"рота"&'*{{7}}</script>"#;

fn pages(table: &mut TestGame, viewer: &Viewer) -> [String; 4] {
    let phone = Sight::of(table.game.as_ref(), viewer).unwrap().page(None, None).unwrap().whole().unwrap();
    [markdown(table, viewer), html(table, viewer), printed(table, viewer), phone]
}

/// Each scenario and empty game that ships, after some random play.
fn played_games() -> impl Iterator<Item = TestGame> {
    Home::at(Path::new("no such folder")).listings().into_iter().map(|listing| {
        println!("{}", listing.id);
        let (mut table, mut player) = (TestGame::new(&listing.id), RandomPlayer::new(1));
        // A printout has no roster for a side with no troops, so an empty game of a rules file is given some.
        if listing.system == "custom" && listing.kind != ListingKind::Scenario {
            table.play("add unit first-unit side=red strength=5");
        }
        let mut play = || {
            let line = player.line(table.game.as_ref(), &Viewer::Table);
            player.play(table.game.as_mut(), &Author::knowing(&Viewer::Table), &[line])
        };
        assert!((0..60).filter(|_| play().is_ok()).count() > 5, "too little was played");
        table
    })
}

#[test]
fn every_system_has_self_contained_pages_on_which_names_stay_text() {
    let quoted = MARKUP.replace('"', "\\\"");
    for mut table in played_games() {
        let view = table.view();
        for piece in view.sides().chain(view.pieces.iter().step_by(5)) {
            if table.game.params(&Viewer::Umpire, &Line::new("set").word(&piece.id)).iter().any(|it| it.name == "name")
            {
                table.play(&format!("set {} name=\"{quoted}\"", piece.id));
            }
        }
        table.play(&format!("note \"{quoted}\""));
        for viewer in [Viewer::Umpire, Viewer::Table, Viewer::Player(view.sides().next().unwrap().id.clone())] {
            let [markdown, report, printout, phone] = pages(&mut table, &viewer);
            assert_has(&markdown, &[r#"&lt;script&gt;"рота"&amp;'\*{{7}}&lt;/script&gt;"#, "unofficial"]);
            for page in [report, printout, phone] {
                assert_has(
                    &page,
                    &["&lt;script&gt;&quot;рота&quot;&amp;&#x27;*{{7}}&lt;&#x2f;script&gt;", "unofficial"],
                );
                let page = page.replace(r#"src="/follow.js""#, "").replace(r#"href="data:,""#, "");
                assert_lacks(&page, &["<script>", "&amp;lt;", "src=", "href=", "url(", "NaN"]);
            }
        }
    }
}

#[test]
fn no_page_names_a_piece_that_its_viewer_may_not_know() {
    let mut hidden_pieces = 0;
    for mut table in played_games() {
        let view = table.view();
        for viewer in [Viewer::Table, Viewer::Player(view.sides().last().unwrap().id.clone())] {
            let (known, before) = (table.game.view(&viewer), pages(&mut table, &viewer));
            let hidden = view.pieces.iter().filter(|piece| known.piece(&piece.id).is_none()).collect_vec();
            // In a campaign a force goes by the name of the hidden division that leads it.
            let field = if view.map.is_some() { "note" } else { "name" };
            for piece in &hidden {
                hidden_pieces +=
                    table.attempt(&Viewer::Umpire, &format!("set {} {field}=Incognito", piece.id)).iter().len();
            }
            assert_eq!(pages(&mut table, &viewer), before);
        }
    }
    assert!(hidden_pieces > 20);
}

#[test]
fn games_that_differ_only_in_secrets_have_the_same_pages() {
    let secrets = ["set h1 strength=9", "set h1 strength=4 name=Sotnia\nadd unit h2 in=horse type=mg strength=2"];
    let [mut one, mut other] = secrets.map(|secret| {
        let mut table = battle(&[ON_BLINDS, secret, "next card=rb\nfire a b range=5\nnext to=end\nnext\nlose h1 1"]);
        table.attempt(&player("blue"), &format!("note \"{}\" private=yes", secret.len())).unwrap();
        table
    });
    for viewer in [Viewer::Table, player("red")] {
        assert_eq!(pages(&mut one, &viewer), pages(&mut other, &viewer));
    }
    for page in pages(&mut other, &player("blue")) {
        assert_has(&page, &["Sotnia"]);
        assert_lacks(&page, &["Kronstadt"]);
    }
}
