//! Any size, any keys, any console.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use galloper::harness::store::Characters;
use galloper::harness::store::ListingKind;
use galloper::harness::tui::{App, Input, Theme};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use ratatui::layout::Position;
use ratatui::style::Color;

use super::Driver;

/// The keys that open each screen of a game.
const SCREENS: [&str; 14] =
    ["", "<Tab>", "<Tab><Tab>", "<Down>", "?", "/", ":f", ",", "b", "l", "v", "x", "f<Enter>", "S"];

#[test]
fn every_size_is_survived() {
    let small = (1..=80).step_by(13).flat_map(|width| [1, 2, 3, 12, 23].map(|height| (width, height)));
    let sizes: Vec<_> =
        small.chain([(79, 24), (80, 24), (81, 25), (80, 33), (155, 32), (156, 24), (300, 90)]).collect();
    let mut screen = Driver::home();
    let tour = |screen: &mut Driver| {
        for (width, height) in &sizes {
            let text = screen.resize(*width, *height).text();
            assert_eq!(text.contains("help"), *width >= 80 && *height >= 24, "{width}x{height}:\n{text}");
        }
    };
    tour(&mut screen);
    tour(screen.keys("<Enter>"));
    screen.keys("<Esc>").start("linden-halt", &[]).keys("  ");
    for keys in SCREENS {
        tour(screen.keys(keys));
        screen.keys("<Esc><Esc>");
    }
    screen.resize(60, 20).shows("needs 80x24").shows("60x20");
}

#[test]
fn random_keys_never_panic() {
    // `S` would open a port, and Ctrl+S write files under random names.
    let letters: Vec<_> =
        "abcdefghijklmnoprstuvwxyz      fffmmccttt0112233456ABGKRU,./:!+?\"é漢".chars().map(Input::Char).collect();
    let others = [
        [Input::Enter; 6].as_slice(),
        &[Input::Esc; 4],
        &[Input::Tab, Input::BackTab, Input::Backspace, Input::Delete, Input::Home, Input::End, Input::PageDown],
        &[Input::Up, Input::Down, Input::Left, Input::Right],
    ]
    .concat();
    let listings = Driver::home().app.context().home.listings();
    for (listing, seed) in listings.iter().filter(|listing| listing.kind == ListingKind::Scenario).zip(0..) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut screen = Driver::game(&listing.id);
        for _ in 0..300 {
            let input = match random.random_range(0..10) {
                0 => Input::Click(Position::new(random.random_range(0..80), random.random_range(0..23))),
                1..4 => *others.choose(&mut random).unwrap(),
                _ => *letters.choose(&mut random).unwrap(),
            };
            if screen.app.context().open_game.is_some() {
                screen.press(input);
            }
        }
        assert!(screen.app.is_running(), "{}", listing.id);
    }
}

#[test]
fn a_poor_console_gets_no_colour_and_only_ascii() {
    let mut screen =
        Driver::build(Theme { colour: false, characters: Characters::Ascii, ..Theme::default() }, App::at_home);
    let check = |screen: &mut Driver| {
        assert!(screen.text().is_ascii(), "{}", screen.text());
        assert!(screen.buffer().content.iter().all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset)));
    };
    check(screen.resize(160, 48));
    screen.start("linden-halt", &[]).keys("  ");
    for keys in SCREENS {
        check(screen.keys(keys));
        screen.keys("<Esc><Esc>");
    }
}

#[test]
fn releases_are_ignored_and_altgr_types() {
    let key = |c, held, kind| Input::from_event(&Event::Key(KeyEvent::new_with_kind(KeyCode::Char(c), held, kind)));
    assert_eq!(key(' ', KeyModifiers::NONE, KeyEventKind::Release), None);
    assert_eq!(key('@', KeyModifiers::CONTROL | KeyModifiers::ALT, KeyEventKind::Press), Some(Input::Char('@')));
    assert_eq!(key('c', KeyModifiers::CONTROL, KeyEventKind::Press), Some(Input::Ctrl('c')));
}

#[test]
fn a_game_wants_no_ticks_while_idle() {
    let mut screen = Driver::game("linden-halt");
    for keys in SCREENS {
        assert_eq!(screen.keys(keys).app.tick_interval(), None);
        screen.keys("<Esc><Esc>");
    }
}
