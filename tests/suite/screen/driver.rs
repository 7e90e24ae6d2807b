//! Presses keys on the real app, and reads its screen.

use std::path::PathBuf;

use galloper::harness::engine::{DiceMode, Id, PieceView, View, Viewer};
use galloper::harness::store::{Home, Options, ScenarioFile, Session};
use galloper::harness::tui::{Action, App, Context, Input, OpenGame, Screen, Theme};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::layout::Position;
use tempfile::TempDir;
use unicode_width::UnicodeWidthStr;

pub struct Driver {
    pub app: App,
    terminal: Terminal<TestBackend>,
    folder: TempDir,
    /// How many keys have been pressed.
    pub pressed: usize,
}

impl Driver {
    /// The home screen of a new player, at 80x24.
    pub fn home() -> Self {
        Self::build(Theme::default(), App::at_home)
    }

    /// One screen by itself.
    pub fn of<S: Screen + 'static>(screen: impl FnOnce(&Context) -> S) -> Self {
        Self::build(Theme::default(), |cx| {
            let screen = screen(&cx);
            App::new(cx, Box::new(screen))
        })
    }

    pub fn build(theme: Theme, app: impl FnOnce(Context) -> App) -> Self {
        let folder = TempDir::new().unwrap();
        let app = app(Context::new(Home::at(folder.path()), theme));
        let mut driver = Self { app, terminal: Terminal::new(TestBackend::new(80, 24)).unwrap(), folder, pressed: 0 };
        driver.draw();
        driver
    }

    /// A new game of a scenario, with seed 1.
    pub fn game(scenario: &str) -> Self {
        let mut driver = Self::home();
        driver.start(scenario, &[]);
        driver
    }

    /// The same, where the players roll every die.
    pub fn with_real_dice(scenario: &str) -> Self {
        let mut driver = Self::home();
        driver.start_with(scenario, &[], DiceMode::Table);
        driver
    }

    pub fn start(&mut self, scenario: &str, settings: &[(&str, &str)]) -> &mut Self {
        self.start_with(scenario, settings, DiceMode::App)
    }

    pub fn start_with(&mut self, scenario: &str, settings: &[(&str, &str)], dice: DiceMode) -> &mut Self {
        let home = self.app.context().home.clone();
        let settings = settings.iter().map(|(key, value)| ((*key).to_owned(), (*value).to_owned())).collect();
        let options = Options { seed: Some(1), settings, dice };
        let file = ScenarioFile::find(&home, scenario).unwrap();
        let header = file.header(&home, &options).unwrap();
        self.act(Action::open(Session::create(&home.new_save(&file.name), &header).unwrap()))
    }

    pub fn act(&mut self, action: Action) -> &mut Self {
        self.app.act(action);
        self.draw()
    }

    /// Plays command lines to set a scene; each must be accepted at once.
    pub fn lines(&mut self, lines: &str) -> &mut Self {
        for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let before = self.steps();
            self.act(Action::Play(galloper::harness::engine::Line::split(line).unwrap()));
            assert_ne!(self.steps(), before, "`{line}` was not played:\n{}", self.text());
        }
        self
    }

    /// Presses each character, or a key named in angle brackets: `f<Enter>`, `<C-s>`.
    pub fn keys(&mut self, keys: &str) -> &mut Self {
        let mut rest = keys;
        while let Some(first) = rest.chars().next() {
            let name = rest.strip_prefix('<').and_then(|rest| rest.split_once('>'));
            let (input, after) = name
                .and_then(|(name, after)| Some((named(name)?, after)))
                .unwrap_or((Input::Char(first), &rest[first.len_utf8()..]));
            self.press(input);
            rest = after;
        }
        self
    }

    pub fn press(&mut self, input: Input) -> &mut Self {
        self.app.handle(input);
        self.pressed += 1;
        self.draw()
    }

    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.app.paste(text);
        self.draw()
    }

    /// Clicks on the first place where the screen shows `text`.
    pub fn click(&mut self, text: &str) -> &mut Self {
        let screen = self.text();
        let found = screen.lines().zip(0..).find_map(|(line, y)| Some((line[..line.find(text)?].width() as u16, y)));
        let (x, y) = found.unwrap_or_else(|| panic!("`{text}` is not on the screen:\n{screen}"));
        self.press(Input::Click(Position::new(x, y)))
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.terminal.backend_mut().resize(width, height);
        self.draw()
    }

    /// The frame that a player sees if he pauses.
    pub fn draw(&mut self) -> &mut Self {
        self.draw_at_once();
        if self.app.idle() { self.draw() } else { self }
    }

    pub fn draw_at_once(&mut self) -> &mut Self {
        self.terminal.draw(|frame| self.app.draw(frame)).unwrap();
        self
    }

    pub fn buffer(&self) -> &Buffer {
        self.terminal.backend().buffer()
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for row in self.buffer().content.chunks(self.buffer().area.width.max(1).into()) {
            let mut line = String::new();
            for (column, cell) in row.iter().enumerate() {
                // A wide character covers the cell after it.
                if line.width() <= column {
                    line.push_str(cell.symbol());
                }
            }
            text.extend([line.trim_end(), "\n"]);
        }
        text
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        assert!(self.text().contains(text), "`{text}` is not on the screen:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn lacks(&mut self, text: &str) -> &mut Self {
        assert!(!self.text().contains(text), "`{text}` is on the screen:\n{}", self.text());
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn table(&self) -> &OpenGame {
        self.app.context().open_game.as_ref().expect("no game is open")
    }

    /// The game as the umpire knows it, whatever the screen shows.
    pub fn truth(&self) -> View {
        self.table().game().view(&Viewer::Umpire)
    }

    pub fn piece(&self, id: &str) -> PieceView {
        self.truth().piece(&Id::new(id)).unwrap_or_else(|| panic!("there is no `{id}`")).clone()
    }

    pub fn steps(&self) -> usize {
        self.table().game().steps().0
    }

    /// The latest line in force.
    pub fn last_line(&self) -> String {
        self.truth().last.map(|last| last.line).unwrap_or_default()
    }
}

fn named(name: &str) -> Option<Input> {
    Some(match name {
        "Enter" => Input::Enter,
        "Esc" => Input::Esc,
        "Tab" => Input::Tab,
        "BackTab" => Input::BackTab,
        "Backspace" => Input::Backspace,
        "Delete" => Input::Delete,
        "Up" => Input::Up,
        "Down" => Input::Down,
        "Left" => Input::Left,
        "Right" => Input::Right,
        "Home" => Input::Home,
        "End" => Input::End,
        "PageUp" => Input::PageUp,
        "PageDown" => Input::PageDown,
        "Space" => Input::Char(' '),
        _ => Input::Ctrl(name.strip_prefix("C-")?.parse().ok()?),
    })
}
