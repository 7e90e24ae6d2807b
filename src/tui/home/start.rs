//! A scenario's briefing, and the choices to make before it begins.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use super::saves::failed;
use crate::engine::{CommonSettings, DiceMode, Id, PieceView, View, Viewer, text};
use crate::store::{Error, Home, Options, ScenarioFile, Session};
use crate::tui::game::{Change, SettingList, briefing_lines};
use crate::tui::widgets::{TextInput, drawer, framed, rule};
use crate::tui::{Action, Context, Input, KeyHint, Screen, Theme};

/// The row for [`DiceMode`]. Its space keeps it apart from any house rule's name.
const WHO_ROLLS: &str = "who rolls";
const ROLLERS: [&str; 2] = ["either", "players"];
const WHO_ROLLS_REASON: &str = "Every dialog takes your own dice. With `either`, Enter and Space have the program \
    roll. With `players` it rolls only when you press *.";

const WIDEST_TEXT: u16 = 110;

pub struct Start {
    file: ScenarioFile,
    options: Options,
    view: View,
    list: SettingList,
    has_an_opponent: bool,
    opponent: Option<Id>,
    /// The setting whose value is being typed.
    typing: Option<(String, TextInput)>,
    scroll: usize,
    /// The rows of the briefing that are in sight.
    page: usize,
}

impl Start {
    pub fn new(home: &Home, file: ScenarioFile) -> Result<Self, Error> {
        let (options, view, list) = Default::default();
        let mut start = Self {
            file,
            options,
            view,
            list,
            has_an_opponent: false,
            opponent: None,
            typing: None,
            scroll: 0,
            page: 1,
        };
        start.try_out(home, Options::default())?;
        Ok(start)
    }

    /// Takes these options if a game can be made with them.
    fn try_out(&mut self, home: &Home, options: Options) -> Result<(), Error> {
        let game = self.file.game(home, &options)?;
        self.view = game.view(&Viewer::Table);
        self.list.read(game.as_ref(), &self.view);
        let [either, players] = ROLLERS;
        let roller = if options.dice == DiceMode::App { either } else { players };
        self.list.insert(1, WHO_ROLLS, roller, &ROLLERS, WHO_ROLLS_REASON);
        (self.options, self.has_an_opponent, self.opponent) = (options, game.has_an_opponent(), game.opponent());
        Ok(())
    }

    fn change(&mut self, name: &str, value: &str, cx: &mut Context) {
        let mut options = self.options.clone();
        if name == WHO_ROLLS {
            options.dice = if ROLLERS.first() == Some(&value) { DiceMode::App } else { DiceMode::Table };
        } else {
            options.settings.retain(|(old, _)| old != name);
            options.settings.push((name.to_owned(), value.to_owned()));
        }
        match self.try_out(&cx.home, options) {
            Ok(()) => {}
            Err(Error::Faults(ref faults)) if let Some(fault) = faults.first() => cx.warn(&fault.cause),
            Err(error) => cx.warn(error),
        }
    }

    /// The sides that Galloper could play, with their keys.
    fn sides(&self) -> impl Iterator<Item = (char, &PieceView)> {
        ('1'..='9').zip(self.view.sides()).filter(|_| self.has_an_opponent)
    }

    fn offer_of_a_side(&self) -> String {
        match self.sides().find(|(_, side)| Some(&side.id) == self.opponent.as_ref()) {
            Some((_, side)) => format!("Galloper plays {}. 0 takes that back.", side.name),
            None => {
                let keys = self.sides().map(|(key, side)| format!("{key} {}", side.name));
                format!("Alone? Give Galloper a side: {}.", text::listed(keys, "or"))
            }
        }
    }

    fn begin(&self, home: &Home) -> Result<Session, Error> {
        Session::create(&home.new_save(&self.file.name), &self.file.header(home, &self.options)?)
    }
}

impl Screen for Start {
    fn draw(&mut self, frame: &mut Frame, area: Rect, _: &Context) {
        let inside = framed(frame, area, &self.view.about.title);
        let rows = [
            Constraint::Fill(1),
            Constraint::Length(self.has_an_opponent.into()),
            Constraint::Length(1),
            Constraint::Length(self.list.height().min(inside.height * 2 / 5)),
        ];
        let [briefing, offer, line, list] = Layout::vertical(rows).areas(inside);
        frame.render_widget(Line::styled(self.offer_of_a_side(), Theme::KEY), offer);
        let lines = briefing_lines(&self.view, briefing.width.min(WIDEST_TEXT));
        let hidden = lines.len().saturating_sub(briefing.height.into());
        self.scroll = if self.scroll >= hidden + usize::from(briefing.height) { 0 } else { self.scroll };
        let shown = lines.into_iter().skip(self.scroll.min(hidden)).collect::<Vec<_>>();
        frame.render_widget(Paragraph::new(shown), briefing);
        frame.render_widget(
            rule(if hidden > self.scroll { "Settings (Tab reads on above)" } else { "Settings" }, line.width),
            line,
        );
        self.page = briefing.height.into();
        self.list.draw(frame, list);
        if let Some((name, input)) = &self.typing {
            let inside = drawer(frame, area, name, 1);
            input.draw(frame, inside, "> ");
        }
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        match (input, self.typing.take()) {
            (Input::Esc, Some(_)) => {}
            (Input::Enter, Some((name, typed))) => self.change(&name, typed.text().trim(), cx),
            (_, Some((name, mut typed))) => {
                typed.handle(input);
                self.typing = Some((name, typed));
            }
            (Input::Esc, None) => return Action::Close,
            (Input::Enter, None) => return self.begin(&cx.home).map_or_else(failed, Action::open),
            (Input::Char(digit @ '0'..='9'), None) if self.has_an_opponent => {
                let side = self.sides().find(|(key, _)| *key == digit).map(|(_, side)| side.id.to_string());
                self.change(CommonSettings::OPPONENT, side.as_deref().unwrap_or("none"), cx);
            }
            (Input::Tab | Input::PageDown, None) => self.scroll += self.page,
            (Input::BackTab | Input::PageUp, None) => self.scroll = self.scroll.saturating_sub(self.page),
            (_, None) => match self.list.handle(input) {
                Some(Change::To { name, value }) => self.change(&name, &value, cx),
                Some(Change::Ask { name, value, .. }) => self.typing = Some((name, TextInput::new(&value))),
                None => {}
            },
        }
        Action::Stay
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        if self.typing.is_some() {
            return vec![KeyHint::new("Enter", "done"), KeyHint::new("Esc", "leave it")];
        }
        [("Enter", "begin the game"), ("↑↓", "setting"), ("←→", "change"), ("Tab", "read on"), ("Esc", "back")]
            .map(|(key, label)| KeyHint::new(key, label))
            .into()
    }

    fn is_typing(&self) -> bool {
        self.typing.is_some()
    }
}
