//! Colours and symbols. Only the terminal's named colours are used, so light and dark schemes both work.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Span;
use ratatui::widgets::{Block, BorderType, Padding};
use unicode_normalization::UnicodeNormalization;

use crate::engine::{Tone, text};
use crate::store::Characters;

/// Screens draw with any symbol and colour; [`Theme::finish`] then takes out what the terminal should not get.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub colour: bool,
    pub characters: Characters,
    /// The dark colours give way to their bright twins.
    pub is_bright: bool,
}

impl Default for Theme {
    fn default() -> Self {
        Self { colour: true, characters: Characters::Full, is_bright: false }
    }
}

impl Theme {
    pub const PLAIN: Style = Style::new();
    pub const STRONG: Style = Style::new().add_modifier(Modifier::BOLD);
    pub const FAINT: Style = Style::new().add_modifier(Modifier::DIM);
    pub const TITLE: Style = Self::STRONG;
    /// A key that can be pressed.
    pub const KEY: Style = Self::STRONG.fg(Color::Cyan);
    /// What the cursor is on.
    pub const SELECTED: Style = Style::new().add_modifier(Modifier::REVERSED);
    pub const GOOD: Style = Style::new().fg(Color::Green);
    pub const WARNING: Style = Self::STRONG.fg(Color::Magenta);
    pub const ERROR: Style = Self::STRONG.fg(Color::Red);
    /// Says that secrets are on the screen.
    pub const BANNER: Style = Self::ERROR.add_modifier(Modifier::REVERSED);

    /// Cameras need this, whatever the terminal's scheme, and even where colour is turned off.
    pub const QR_CODE: Style = Style::new().fg(Color::White).bg(Color::Black);

    /// Honours `NO_COLOR`. With no characters chosen, Windows gets simple ones unless a newer terminal names itself.
    pub fn from_environment(chosen: Option<Characters>) -> Self {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let may_be_old_console = cfg!(windows) && !is_set("WT_SESSION") && !is_set("TERM_PROGRAM");
        let usual = if may_be_old_console { Characters::Simple } else { Characters::Full };
        Self { colour: !is_set("NO_COLOR"), characters: chosen.unwrap_or(usual), is_bright: cfg!(windows) }
    }

    pub fn is_ascii(self) -> bool {
        self.characters == Characters::Ascii
    }

    /// Whether there are braille, quarter blocks and many shapes to draw with.
    pub fn has_every_symbol(self) -> bool {
        self.characters == Characters::Full
    }

    /// The colour of a side or an alliance: the one that its name speaks of, or else one for its place.
    pub fn side(place: usize, name: &str) -> Style {
        const NAMED: [(&str, Color); 4] =
            [("red", Color::Red), ("blue", Color::Blue), ("green", Color::Green), ("white", Color::Cyan)];
        const IN_TURN: [Color; 4] = [Color::Blue, Color::Red, Color::Green, Color::Magenta];
        let name = name.to_lowercase();
        let named = NAMED.iter().find(|(word, _)| name.starts_with(word)).map(|(_, colour)| colour);
        Style::new().fg(named.or(IN_TURN.get(place % IN_TURN.len())).copied().unwrap_or_default())
    }

    /// The sign and style of a log entry.
    pub fn tone(tone: Tone) -> (&'static str, Style) {
        match tone {
            Tone::Plain => (" ", Self::PLAIN),
            Tone::Heading => ("■", Self::STRONG),
            Tone::Dice => (" ", Self::FAINT),
            Tone::Do => ("→", Self::STRONG.fg(Color::Green)),
            Tone::Reminder => ("•", Style::new().fg(Color::Cyan)),
            Tone::Warning => ("!", Self::WARNING),
            Tone::StandIn => ("~", Style::new().fg(Color::Magenta)),
            Tone::Reason => (">", Self::STRONG),
            Tone::Note => ("\"", Style::new().add_modifier(Modifier::ITALIC)),
        }
    }

    /// The border of a dialog or a pane.
    pub fn frame(title: &str) -> Block<'static> {
        let block = Block::bordered().border_type(BorderType::Rounded).padding(Padding::horizontal(1));
        if title.is_empty() { block } else { block.title(Span::styled(format!(" {title} "), Self::TITLE)) }
    }

    /// The last pass over every frame. In ASCII, accents go, but other scripts are kept: they are the players' own.
    pub fn finish(self, buffer: &mut Buffer) {
        for cell in &mut buffer.content {
            if !self.colour && (Some(cell.fg), Some(cell.bg)) != (Self::QR_CODE.fg, Self::QR_CODE.bg) {
                (cell.fg, cell.bg) = (Color::Reset, Color::Reset);
            } else if self.is_bright {
                cell.fg = brightened(cell.fg);
            }
            if cell.symbol().contains(text::is_unsafe) {
                cell.set_char(' ');
            } else if let Some(plain) = cell.symbol().chars().next().and_then(|it| self.stand_in(it)) {
                cell.set_char(plain);
            }
        }
    }

    /// What to draw in place of a symbol that the terminal lacks.
    fn stand_in(self, symbol: char) -> Option<char> {
        match self.characters {
            Characters::Full => None,
            Characters::Simple => in_simple_characters(symbol),
            Characters::Ascii => in_ascii(symbol),
        }
    }
}

/// Dark magenta is the very background of the blue PowerShell window, and dark blue and red can hardly be read on it.
fn brightened(colour: Color) -> Color {
    match colour {
        Color::Magenta => Color::LightMagenta,
        Color::Blue => Color::LightBlue,
        Color::Red => Color::LightRed,
        Color::Green => Color::LightGreen,
        Color::Cyan => Color::LightCyan,
        other => other,
    }
}

/// Consolas and Lucida Console have the symbols of the Windows Glyph List 4, and few besides.
fn in_simple_characters(symbol: char) -> Option<char> {
    const IN_THE_LIST: &str = "←↑→↓↔↕−≠≤≥─│┌┐└┘├┤┬┴┼═║╔╗╚╝╠╣╦╩╬▀▄█▌▐░▒▓■□▪▫▬▲►▼◄◊○●◦";
    Some(match symbol {
        '╭' => '┌',
        '╮' => '┐',
        '╰' => '└',
        '╯' => '┘',
        '━' => '═',
        '┃' => '║',
        '╌' | '┄' => '─',
        '▸' | '▶' => '►',
        '◂' | '◀' => '◄',
        // From the arrows to the last block of shapes. Letters of every script are the players' own.
        '\u{2190}'..='\u{2bff}' if !IN_THE_LIST.contains(symbol) => return in_ascii(symbol),
        _ => return None,
    })
}

fn in_ascii(symbol: char) -> Option<char> {
    Some(match symbol {
        _ if symbol.is_ascii() => return None,
        _ if symbol.is_alphabetic() => return symbol.nfd().next().filter(char::is_ascii),
        '─' | '━' | '╌' | '┄' | '–' | '—' | '−' => '-',
        '═' => '=',
        '│' | '┃' | '║' => '|',
        '\u{2500}'..='\u{257f}' => '+',
        '░' | '·' | '…' | '\u{2801}'..='\u{28ff}' => '.',
        '\u{2580}'..='\u{259f}' | '■' => '#',
        '→' | '▶' | '▸' | '›' | '»' => '>',
        '←' | '◀' | '◂' | '‹' | '«' => '<',
        '↑' | '▲' => '^',
        '↓' | '▼' => 'v',
        '×' => 'x',
        '○' => 'o',
        '‘' | '’' => '\'',
        '“' | '”' | '″' => '"',
        '\u{2800}' | '\u{a0}' => ' ',
        _ => '*',
    })
}
