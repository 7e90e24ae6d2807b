//! The `:` line.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Span;
use ratatui::widgets::Paragraph;

use super::completion::{Completions, complete};
use crate::engine::Move;
use crate::tui::widgets::{Flow, TextInput, drawer, wrapped};
use crate::tui::{Action, Context, Input, KeyHint, OpenGame, Screen, Theme};

#[derive(Default)]
pub struct CommandLine {
    input: TextInput,
    /// `None` until they are needed again.
    completions: Option<Completions>,
    /// The completion that Tab has put in.
    taken: Option<usize>,
    /// How many lines back Up has gone.
    recalled: usize,
}

impl CommandLine {
    pub fn holding(text: &str) -> Self {
        Self { input: TextInput::new(text), ..Self::default() }
    }

    fn completions(&mut self, open_game: &OpenGame) -> &Completions {
        self.completions.get_or_insert_with(|| complete(open_game, self.input.text()))
    }

    fn edited(&mut self) {
        (self.completions, self.taken) = (None, None);
    }

    fn cycle(&mut self, by: isize, open_game: &OpenGame) {
        let taken = self.taken;
        let Completions { stem, words, .. } = self.completions(open_game);
        let place = taken.map_or(0, |place| (place + words.len()).saturating_add_signed(by)).checked_rem(words.len());
        let Some(word) = place.and_then(|place| words.get(place)) else { return };
        let is_only = words.len() == 1;
        let text =
            format!("{stem}{word}{}", if stem.is_empty() || (is_only && !word.ends_with('=')) { " " } else { "" });
        (self.input, self.taken) = (TextInput::new(&text), place);
        if is_only {
            self.edited();
        }
    }

    fn recall(&mut self, by: isize, open_game: &mut OpenGame) {
        let typed = open_game.typed_lines();
        self.recalled = self.recalled.saturating_add_signed(by).min(typed.len());
        self.input = TextInput::new(typed.get(typed.len() - self.recalled).map_or("", String::as_str));
        self.edited();
    }

    /// A line that is merely miswritten stays, to be put right.
    fn enter(&mut self, cx: &mut Context) -> Action {
        let (text, Some(open_game)) = (self.input.text().trim().to_owned(), &mut cx.open_game) else {
            return Action::Close;
        };
        let typed = open_game.typed_lines();
        if !text.is_empty() && typed.last() != Some(&text) {
            typed.push(text.clone());
        }
        self.recalled = 0;
        let mv = Move::read(&open_game.author(), &text);
        let played = mv.and_then(|mv| crate::tui::dialog::play(mv, cx));
        played.map(Action::after_closing).unwrap_or_else(|refusal| {
            cx.warn(refusal);
            Action::Stay
        })
    }
}

impl Screen for CommandLine {
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let Some(open_game) = &cx.open_game else { return };
        let inside = drawer(frame, area, "Command line", 5);
        let [usage, words, line] = Layout::vertical([2, 2, 1].map(Constraint::Length)).areas(inside);
        let taken = self.taken;
        let completions = self.completions(open_game);
        frame.render_widget(Paragraph::new(wrapped(&completions.usage, usage.width, Theme::FAINT)), usage);
        let mut flow = Flow::<()>::new(words.width);
        for (place, word) in completions.words.iter().enumerate() {
            let is_taken = taken == Some(place);
            flow.put(
                [Span::styled(word.clone(), if is_taken { Theme::SELECTED } else { Theme::PLAIN }), Span::raw("  ")],
                None,
            );
            if is_taken {
                flow.focus();
            }
        }
        flow.draw(frame, words, flow.scroll_for(words.height.into()));
        self.input.draw(frame, line, ": ");
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        let Some(open_game) = &mut cx.open_game else { return Action::Close };
        match input {
            Input::Esc => return Action::Close,
            Input::Enter => return self.enter(cx),
            Input::Tab => self.cycle(1, open_game),
            Input::BackTab => self.cycle(-1, open_game),
            Input::Up => self.recall(1, open_game),
            Input::Down => self.recall(-1, open_game),
            _ if self.input.handle(input) => self.edited(),
            _ => {}
        }
        Action::Stay
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        [("Enter", "play it"), ("Tab", "complete"), ("↑↓", "earlier lines"), ("Ctrl+U", "clear"), ("Esc", "close")]
            .map(|(key, label)| KeyHint::new(key, label))
            .into()
    }

    fn is_dialog(&self) -> bool {
        true
    }

    fn line_break(&self) -> &'static str {
        "; "
    }

    fn is_typing(&self) -> bool {
        true
    }
}
