//! The keys, fonts and colours of other consoles.

use crossterm::event::KeyEventKind::{Press, Release};
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use galloper::harness::store::{Characters, Preferences};
use galloper::harness::tui::{AltCodes, App, Input, Theme};
use ratatui::style::Color;

use super::Driver;

/// What is typed by keys that go down and come up, as on Windows.
fn typed(keys: &[(KeyEventKind, char)]) -> String {
    let mut alt_codes = AltCodes::default();
    let events = keys.iter().map(|(kind, key)| KeyEvent::new_with_kind(KeyCode::Char(*key), KeyModifiers::NONE, *kind));
    let inputs = events.filter_map(|key| Input::from_event(&alt_codes.as_press(Event::Key(key))));
    inputs.map(|input| if let Input::Char(letter) = input { letter } else { panic!("{input:?}") }).collect()
}

#[test]
fn an_alt_code_is_typed_once_and_no_other_release_types_anything() {
    assert_eq!(typed(&[(Press, 'f'), (Press, 'f'), (Release, 'f'), (Release, 'é'), (Release, 'é')]), "fféé");
    assert_eq!(typed(&[(Press, 'é'), (Press, 'à'), (Release, 'é'), (Release, 'à')]), "éà");
    // Shift comes up first on a French keyboard; a dead key; a key that went down in another window.
    assert_eq!(typed(&[(Press, '2'), (Release, 'é'), (Release, '—')]), "2—");
    assert_eq!(typed(&[(Release, '´'), (Press, 'á'), (Release, 'a'), (Release, 'ñ')]), "áñ");
    assert_eq!(typed(&[(Release, 'u'), (Release, ' ')]), "");
}

#[test]
fn alt_space_is_no_key_and_alt_gr_types() {
    let with = |key, held| Input::from_event(&Event::Key(KeyEvent::new(KeyCode::Char(key), held)));
    assert_eq!(with(' ', KeyModifiers::ALT), None);
    assert_eq!(with('@', KeyModifiers::ALT | KeyModifiers::CONTROL), Some(Input::Char('@')));
}

#[test]
fn the_old_windows_console_gets_only_symbols_that_it_has_and_colours_that_show() {
    // Those of code page 437, and the punctuation of Windows-1252.
    const IN_ITS_FONT: &str = "─│┌┐└┘═║▀▄█░■►◄▲▼○←↑→↓•·…–—‘’“”‹›";
    let theme = Theme { characters: Characters::Simple, is_bright: true, ..Theme::default() };
    for (scenario, keys) in [("kuban", " ?<Esc>"), ("peninsular", "g+?<Esc>"), ("island", " g")] {
        let mut screen = Driver::build(theme, App::at_home);
        let check = |screen: &mut Driver| {
            let text = screen.text();
            let missing = text.chars().find(|c| !c.is_ascii() && !c.is_alphabetic() && !IN_ITS_FONT.contains(*c));
            assert_eq!(missing, None, "{text}");
            assert!(screen.buffer().content.iter().all(|cell| ![Color::Magenta, Color::Blue].contains(&cell.fg)));
        };
        check(screen.shows("┌").shows("█"));
        screen.resize(120, 40).start(scenario, &[]);
        for keys in keys.split_inclusive([' ', 'g', '+', '?']) {
            check(screen.keys(keys));
        }
    }
}

#[test]
fn plain_characters_are_chosen_on_screen_and_kept() {
    let mut screen = Driver::home();
    screen.keys("a").shows("on maps (now)").keys("p").shows("remembered");
    assert!(screen.text().is_ascii());
    assert_eq!(Preferences::read(&screen.app.context().home).unwrap().characters, Some(Characters::Ascii));
    screen.keys("af").shows("╭");
}

#[test]
fn a_qr_code_is_white_on_black_even_without_colour() {
    let mut screen = Driver::build(Theme { colour: false, ..Theme::default() }, App::at_home);
    screen.start("kuban", &[]).keys("Sm").shows("█");
    for cell in &screen.buffer().content {
        let colours = (cell.fg, cell.bg);
        assert!(
            colours == (Color::White, Color::Black)
                || (colours == (Color::Reset, Color::Reset) && cell.symbol() != "█")
        );
    }
}
