use galloper::harness::engine::{Line, Viewer};
use galloper::harness::store::sample_game;
use itertools::Itertools;

use super::{IN_THE_OPEN, ON_BLINDS, assert_has, assert_lacks, battle, html, markdown, player};
use crate::support::{Program, TestGame, shipped_scenarios};

const TWO_TURNS: &str = r#"next card=rb
fire a b range=5 dice=4,2
note "The Guard opened up."
next to=end
next card=bb
lose a 3
next to=end
finish winner=blue"#;

/// The rows of the table under a heading, without their bars.
fn rows(report: &str, heading: &str) -> Vec<String> {
    let section = report.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let rows = section.lines().filter(|line| line.starts_with('|')).skip(2);
    rows.map(|row| row.replace(['|', '█'], " ").split_whitespace().join(" ")).collect()
}

/// The story's paragraphs, without its headings and notes.
fn story(report: &str) -> String {
    let section = report.split("\n## ").find(|it| it.starts_with("The story") || it.starts_with("The diary")).unwrap();
    section.lines().skip(1).filter(|line| !line.is_empty() && !line.starts_with(['#', '>', '*'])).join(" ")
}

fn sample(id: &str, viewer: &Viewer) -> String {
    markdown(&mut TestGame { game: sample_game(id).unwrap() }, viewer)
}

#[test]
fn it_gives_the_forces_the_losses_and_the_result() {
    let mut table = battle(&[TWO_TURNS]);
    let report = markdown(&mut table, &Viewer::Umpire);
    assert_eq!(rows(&report, "Strength"), ["start 8 10", "1 8 8", "2 5 8"]);
    assert_eq!(rows(&report, "Losses"), ["Red 8 5 3 (38%) 0 of 1", "Blue 10 8 2 (20%) 0 of 1"]);
    for page in [report, html(&mut table, &Viewer::Umpire)] {
        assert_has(&page, &["Victory to Blue", "Red Guard", "A Company", "Losses: Blue 2", "Losses: Red 3"]);
        assert_has(&page, &["unofficial", "Lardies"]);
    }
}

#[test]
fn the_story_has_notes_in_their_place_and_no_dice_or_undone_lines() {
    let mut table = battle(&["next card=rb\nnote Regretted\nundo 2", TWO_TURNS]);
    let report = markdown(&mut table, &Viewer::Umpire);
    let story = report.split_once("## The story").unwrap().1;
    let order = [
        "### Turn 1",
        "A Company fired on Markov's company, which lost 2 of 10",
        "> The Guard opened up.",
        "### Turn 2",
        "A Company lost 3 of 8",
    ];
    assert!(order.map(|words| story.find(words).unwrap()).is_sorted(), "{story}");
    assert_lacks(story, &["Rolled", "Regretted", "Undid", "Setting up"]);
}

#[test]
fn the_story_tells_what_each_step_changed() {
    let lines = "next card=rb\nmove a\nmove a\nfire a b range=5 hits=0\nmark b slowed\nunmark b slowed\nlose a 8\nset b strength=4";
    let report = markdown(&mut battle(&[lines]), &Viewer::Table);
    let expected = "A Company moved and fired on Markov's company, to no effect. Markov's company was marked as slowed and was no longer slowed. \
  A Company was destroyed. The Red Guard was destroyed.";
    assert_eq!(story(&report), expected);
}

#[test]
fn the_story_forgets_a_command_that_is_hidden_again() {
    let mut table = battle(&[ON_BLINDS, "next\nreveal horse\nlose h1 2"]);
    assert_has(
        &markdown(&mut table, &Viewer::Table),
        &["The Cossacks came into sight.", "The Cossacks' squadron lost 2 of 9."],
    );
    table.play("set horse blind=B");
    assert_lacks(&markdown(&mut table, &Viewer::Table), &["Cossacks", "h1"]);
    assert_has(&markdown(&mut table, &player("blue")), &["The Cossacks came into sight."]);
}

#[test]
fn luck_is_measured_against_the_spread_of_chance() {
    // Each of 18 dice hits on 1-4: a mean of 12 and a variance of 4, so chance gives 12 ± 3.92.
    let cases = [(18, "very lucky"), (15, "a little lucky"), (12, "about average"), (9, "a little unlucky")];
    for (hits, verdict) in cases.into_iter().chain([(8, "very unlucky")]) {
        let mut table = battle(&["set a strength=90\nset b strength=90", &format!("fire a b range=5 hits={hits}")]);
        let luck = rows(&markdown(&mut table, &Viewer::Table), "Luck");
        assert_eq!(luck, [format!("Red 18 {hits} 12.0 8 to 16 {verdict}")]);
    }
    let few = markdown(&mut battle(&["fire a b range=5 dice=1,1"]), &Viewer::Table);
    assert_has(&few, &["too few dice to judge"]);
}

#[test]
fn hidden_units_are_neither_losses_nor_reinforcements() {
    let turns = "next to=end\nnext\nreveal horse\nlose h1 2\nnext to=end\nnext\nset horse blind=B\nlose h1 1";
    let mut table = battle(&[ON_BLINDS, turns]);
    let [umpire, red] = [Viewer::Umpire, player("red")].map(|viewer| markdown(&mut table, &viewer));
    assert_eq!(rows(&umpire, "Strength"), ["start 14 19", "1 14 19", "2 14 17", "3 14 16"]);
    assert_eq!(rows(&red, "Strength"), ["start 14 19", "1 14 19", "2 14 17", "3 14 17"]);
    assert_has(&red, &["as last seen"]);
    assert_eq!(rows(&markdown(&mut table, &Viewer::Table), "Strength")[0], "start 8 19");
}

#[test]
fn a_reinforcement_raises_the_chart_and_hides_no_loss() {
    let mut table = battle(&["next\nlose a 2\nadd unit late in=rb type=infantry strength=6"]);
    let report = markdown(&mut table, &Viewer::Table);
    assert_eq!(rows(&report, "Strength"), ["start 8 10", "1 12 10"]);
    assert_has(&report, &["Losses: Red 2", "Unfinished, in turn 1."]);
}

#[test]
fn writing_it_leaves_the_game_as_it_was() {
    let mut table = battle(&[TWO_TURNS, "undo 2"]);
    let before = (table.view(), table.game.steps());
    html(&mut table, &Viewer::Table);
    assert_eq!((table.view(), table.game.steps()), before);
}

#[test]
fn a_long_game_is_charted_to_its_last_turn() {
    let mut table = battle(&[&"next to=end\n".repeat(249), "lose a 1"]);
    let strength = rows(&markdown(&mut table, &Viewer::Umpire), "Strength");
    assert_eq!((strength.len(), strength.last().unwrap().as_str()), (126, "249 7 10"));
}

#[test]
fn a_note_cannot_become_markdown() {
    let notes = ["- one", "12. two", "[three](four) `five`", "a | *b* <c> &amp;"];
    let mut table = battle(&notes.map(|note| format!("note \"{note}\"")).each_ref().map(String::as_str));
    let escaped = [r"> \- one", r"> 12\. two", r"> \[three\](four) \`five\`", r"> a \| \*b\* &lt;c&gt; &amp;amp;"];
    assert_has(&markdown(&mut table, &Viewer::Umpire), &escaped);
}

#[test]
fn a_campaign_has_a_diary_and_a_map() {
    let mut table = TestGame::new("peninsular");
    table.play("next card=soult\nnote \"Soult stirs.\"");
    assert_has(&html(&mut table, &Viewer::Table), &["The diary", "Soult stirs.", "The campaign map", ">Lisbon</text>"]);
    assert_has(
        &markdown(&mut table, &Viewer::Table),
        &["## The diary", "## The map", "Places held (22): ", " at Lisbon"],
    );
}

#[test]
fn the_subcommand_picks_its_format_and_spares_the_save() {
    let program = Program::new();
    program.game("totw", "game.ron", IN_THE_OPEN);
    assert!(program.ok(&["report", "game.ron"], "").starts_with("# "));
    assert!(program.ok(&["report", "game.ron", "--format", "html"], "").starts_with("<!doctype html>"));
    assert_eq!(program.ok(&["report", "game.ron", "--out", "story.html"], ""), "");
    assert!(program.read("story.html").starts_with(b"<!doctype html>"));
    assert_has(&program.refused(&["report", "game.ron", "--out", "game.ron"], ""), &["never overwritten"]);
    assert_has(&program.refused(&["report", "game.ron", "--as", "green"], ""), &["green"]);
}

#[test]
fn a_campaigns_losses_count_the_dead_and_no_army_that_changes_hands() {
    let losses = rows(&sample("peninsular", &Viewer::Umpire), "Losses");
    assert_eq!(losses[1], "Spain 177 168 9 (5%), 2 in hospital 0 of 14");
    assert_eq!(losses[4], "Army of the Centre 36 36 0 (0%) 0 of 3");
    let mut table = TestGame::new("peninsular");
    let report =
        markdown(table.play("setting skip-set-up=yes\nnext card=end-of-turn\nnext card=joseph"), &Viewer::Umpire);
    assert!(rows(&report, "Strength").iter().all(|row| row.ends_with(" 36")), "{report}");
}

#[test]
fn a_battery_that_shows_itself_by_firing_is_the_firer_and_a_blank_is_a_dummy() {
    for viewer in [Viewer::Table, player("white")] {
        let story = story(&sample("kuban", &viewer));
        assert_has(
            &story,
            &["The Field Battery fired on the Kornilovs' 2nd company", "One Red blind turned out to be a dummy"],
        );
    }
}

#[test]
fn no_shipped_saves_story_has_an_id_a_prompt_or_a_die() {
    for id in shipped_scenarios().map(|listing| listing.id).filter(|id| sample_game(id).is_ok()) {
        let view = sample_game(&id).unwrap().view(&Viewer::Umpire);
        for viewer in [Viewer::Umpire, Viewer::Table] {
            let story = story(&sample(&id, &viewer));
            assert_lacks(&story, &["`", "{", "=", "→", " dice", "Rolled"]);
            let is_id = |word: &&str| {
                word.contains(|c: char| c.is_ascii_digit() || c == '-') && view.piece(&(*word).into()).is_some()
            };
            assert_eq!(story.split([' ', '.', ',']).find(is_id), None, "{story}");
        }
    }
}

#[test]
fn every_phrase_speaks_of_its_verbs_own_parameters() {
    for listing in shipped_scenarios().unique_by(|listing| listing.system.clone()) {
        let game = TestGame::new(&listing.id).game;
        for phrase in game.wording().0.phrases {
            let params = game.params(&Viewer::Umpire, &Line::new(phrase.verb));
            let keys = phrase.text.split('{').skip(1).map(|part| part.split_once('}').unwrap().0);
            let unknown =
                keys.filter(|key| *key != "was" && params.iter().all(|param| param.name != *key)).collect_vec();
            assert!(
                !params.is_empty() && unknown.is_empty(),
                "{}: `{}` has no {unknown:?}",
                listing.system,
                phrase.verb
            );
        }
    }
}

#[test]
fn a_report_that_holds_secrets_says_so_at_the_top() {
    let warns = |table: &mut TestGame, viewer: Viewer| {
        let report = markdown(table, &viewer);
        assert_eq!(report.contains("holds secrets"), html(table, &viewer).contains("holds secrets"));
        report.lines().take(3).any(|line| line.contains("holds secrets"))
    };
    let mut table = battle(&[ON_BLINDS]);
    assert_eq!(
        [Viewer::Umpire, player("red"), Viewer::Table].map(|viewer| warns(&mut table, viewer)),
        [true, true, false]
    );
    assert!(!warns(&mut battle(&[TWO_TURNS]), Viewer::Umpire));
    assert!(warns(&mut battle(&["note Plot private=yes"]), Viewer::Umpire));
}

#[test]
fn the_headline_does_not_give_the_limit_of_losses_as_the_loss() {
    let report = sample("kuban", &Viewer::Table);
    assert_has(&report, &["Reds lost at least 50% of their strength", "(54%)"]);
}

#[test]
fn the_map_names_each_place_that_matters_and_has_a_key() {
    let page = html(&mut TestGame { game: sample_game("peninsular").unwrap() }, &Viewer::Table);
    assert_has(
        &page,
        &[
            ">Astorga</text>",
            ">Benavente</text>",
            ">Tortosa</text>",
            ">Zafra</text>",
            "rough country</li>",
            "fortress</li>",
        ],
    );
}

#[test]
fn a_page_replaces_only_an_earlier_page_and_only_under_an_ending_that_fits() {
    let program = Program::new();
    program.game("kuban", "game.ron", "");
    let others = [
        ("mine.ron", "(system: \"totw\")"),
        ("army.csv", "name,strength"),
        ("notes.md", "# Mine"),
        ("club.html", "<!doctype html>"),
    ];
    for command in [&["report", "game.ron"][..], &["print", "game.ron"], &["dispatch", "game.ron", "--as", "red"]] {
        let to = |file| [command, &["--out", file]].concat();
        for (file, text) in others {
            program.write(file, text);
            assert_has(&program.refused(&to(file), ""), &[file, "not a page that Galloper wrote"]);
            assert_eq!(program.read(file), text.as_bytes());
        }
        assert_has(&program.refused(&to("story.pdf"), ""), &["cannot write .pdf"]);
        assert!(!program.path("story.pdf").exists());
        program.ok(&to("page.HTML"), "");
    }
    assert_has(&program.refused(&["print", "game.ron", "--out", "sheets.md"], ""), &["cannot write .md"]);
}
