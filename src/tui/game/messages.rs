//! Play by message: writing each player's dispatch, and taking in his answer.

use std::path::Path;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Span;

use crate::engine::{Author, Id, Move, NotPlayed, text};
use crate::output::dispatch;
use crate::output::report::Format;
use crate::store::{self, PageKind, Reader};
use crate::tui::popups::Offer;
use crate::tui::widgets::{TextInput, cells, drawer};
use crate::tui::{Action, Context, Input, KeyHint, OpenGame, Screen, Theme};

pub const KEY: char = 'M';
/// The lines of an answer that are in sight at once.
const ROWS: usize = 10;

/// Whether anyone could be playing from home.
pub fn is_offered(open_game: &OpenGame) -> bool {
    open_game.view().map.is_some() || !open_game.view().players.is_empty()
}

fn players(open_game: &OpenGame) -> Vec<(Id, String)> {
    let view = open_game.view();
    let sides = view.sides().filter(|_| view.players.is_empty());
    view.players.iter().chain(sides).map(|player| (player.id.clone(), player.name.clone())).collect()
}

pub fn open(open_game: &OpenGame) -> Action {
    let mut offer = Offer::new("Messages", "An answer is played with only its sender's knowledge and authority.");
    for ((id, name), key) in players(open_game).into_iter().zip('1'..='9') {
        let Ok(by) = open_game.game().player(id.as_str()) else { continue };
        let title = format!("{} answer", text::possessive(&name));
        offer = offer.way(key, format!("Paste {title}"), move |_| Action::push(Answer::new(&title, &by)));
    }
    Action::push(offer.way('w', "Write every player's dispatch, beside the save", |cx| {
        match cx.open_game.as_ref().map(write_dispatches) {
            Some(Err(why)) => cx.warn(why),
            Some(Ok(written)) => cx.say(written),
            None => {}
        }
        Action::Stay
    }))
}

fn write_dispatches(open_game: &OpenGame) -> Result<String, Box<dyn std::error::Error>> {
    let (save, mut names) = (open_game.path(), Vec::new());
    let mut game = Reader::open(save)?.into_game();
    for (id, _) in players(open_game) {
        let (player, path) = (game.player(id.as_str())?, store::page_path(save, id.as_str(), "md"));
        store::write_page(
            &path,
            &dispatch::write(game.as_mut(), &player, Format::Markdown)?,
            PageKind::HtmlOrMarkdown,
        )?;
        names.push(path.file_name().unwrap_or_default().display().to_string());
    }
    let folder = save.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    Ok(format!("Wrote {}, in {}", text::listed(names, "and"), folder.display()))
}

/// A few lines to paste and put right. Enter only starts another, since a paste presses it too.
struct Answer {
    title: String,
    by: Author,
    above: Vec<String>,
    input: TextInput,
    /// The nearest comes last.
    below: Vec<String>,
}

impl Answer {
    fn new(title: &str, by: &Author) -> Self {
        Self {
            title: title.to_owned(),
            by: by.clone(),
            above: Vec::new(),
            input: TextInput::default(),
            below: Vec::new(),
        }
    }

    /// Puts another line under the cursor, and returns the one that was there.
    fn swap(&mut self, line: &str) -> String {
        std::mem::replace(&mut self.input, TextInput::new(line)).text().to_owned()
    }

    /// It stops at a line that is refused, which stays with the later ones to be put right.
    fn play(&mut self, cx: &mut Context) -> Action {
        let Some(open_game) = &mut cx.open_game else { return Action::Close };
        let current = self.swap("");
        self.below.extend([current].into_iter().chain(self.above.drain(..).rev()));
        let mut played = 0;
        while let Some(line) = self.below.pop() {
            match Move::read(&self.by, &line).map_err(NotPlayed::from).and_then(|mv| open_game.play(&mv)) {
                Ok(logged) => played += u32::from(logged.is_some()),
                Err(stop) => {
                    self.swap(&line);
                    cx.warn(format_args!(
                        "Played {}. This one is refused: {}",
                        text::counted(played, "line", "lines"),
                        stop.into_refusal()
                    ));
                    return Action::Stay;
                }
            }
        }
        cx.say(format_args!("Played {} of {}.", text::counted(played, "line", "lines"), self.title));
        Action::Close
    }
}

impl Screen for Answer {
    fn draw(&mut self, frame: &mut Frame, area: Rect, _: &Context) {
        let height = (self.above.len() + 1 + self.below.len()).clamp(3, ROWS);
        let inside = drawer(frame, area, &format!("{}: paste it, and press Ctrl+D", self.title), cells(height));
        let above = self.above.iter().skip((self.above.len() + 1).saturating_sub(inside.height.into())).map(Some);
        for (line, row) in above.chain([None]).chain(self.below.iter().rev().map(Some)).zip(inside.rows()) {
            match line {
                Some(line) => frame.render_widget(Span::styled(format!("  {line}"), Theme::PLAIN), row),
                None => self.input.draw(frame, row, "> "),
            }
        }
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        match input {
            Input::Esc => return Action::Close,
            Input::Ctrl('d') => return self.play(cx),
            // A terminal pastes the end of a line as one or the other.
            Input::Enter | Input::Ctrl('j') => {
                let line = self.swap("");
                self.above.push(line);
            }
            Input::Up if let Some(line) = self.above.pop() => {
                let left = self.swap(&line);
                self.below.push(left);
            }
            Input::Down if let Some(line) = self.below.pop() => {
                let left = self.swap(&line);
                self.above.push(left);
            }
            Input::Tab => _ = self.input.handle(Input::Char(' ')),
            _ => _ = self.input.handle(input),
        }
        Action::Stay
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        [("Ctrl+D", "play them"), ("Enter", "new line"), ("↑↓", "move"), ("Ctrl+U", "clear the line"), ("Esc", "close")]
            .map(|(key, label)| KeyHint::new(key, label))
            .into()
    }

    fn is_dialog(&self) -> bool {
        true
    }

    fn is_typing(&self) -> bool {
        true
    }
}
