//! Letters that are typed as Alt and a number on Windows. The console pastes in the same way those that are on no key.
//!
//! crossterm reports each as the release of a key that was never pressed.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind};
use unicode_normalization::UnicodeNormalization;

#[derive(Default)]
pub struct AltCodes {
    /// The characters whose keys are down.
    held: Vec<char>,
}

impl AltCodes {
    /// The same event, unless it is an Alt code, which becomes a press.
    pub fn as_press(&mut self, event: Event) -> Event {
        let Event::Key(KeyEvent { code: KeyCode::Char(letter), kind, .. }) = event else { return event };
        let place = self.held.iter().position(|held| *held == letter);
        match (kind, place) {
            (KeyEventKind::Release, Some(place)) => _ = self.held.remove(place),
            // A key comes up as another character if Shift was let go first, or if it followed an accent.
            (KeyEventKind::Release, None) if !self.held.is_empty() => _ = self.held.pop(),
            // The release of a key that was pressed in another window must give no order.
            (KeyEventKind::Release, None) if letter.is_ascii() || is_accent(letter) => {}
            (KeyEventKind::Release, None) => return Event::Key(KeyCode::Char(letter).into()),
            (_, None) => self.held.push(letter),
            (_, Some(_)) => {}
        }
        event
    }
}

/// A dead key is released without a press too. Its accent decomposes into a space and a mark, but for the caron.
fn is_accent(letter: char) -> bool {
    letter == 'ˇ' || matches!(letter.nfkd().collect::<Vec<_>>()[..], [' ', _, ..])
}
