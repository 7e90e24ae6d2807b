//! Tells a paste from typing where the terminal does not: on Windows it arrives as a burst of keys.

use crossterm::event::Event;

use super::Input;

/// Nobody presses so many keys at one instant.
const LEAST_BURST: usize = 3;

/// The text of events that came all at once, if they are a paste.
pub fn burst_text(events: &[Event]) -> Option<String> {
    let letter = |input| match input {
        Input::Char(letter) => Some(letter),
        Input::Enter => Some('\n'),
        Input::Tab => Some('\t'),
        _ => None,
    };
    let letters: Vec<char> = events.iter().filter_map(Input::from_event).filter_map(letter).collect();
    // A short line is caught too, since its Enter is what does harm.
    let is_line = letters.len() > 1 && letters.contains(&'\n');
    (letters.len() >= LEAST_BURST || is_line).then(|| letters.into_iter().collect())
}
