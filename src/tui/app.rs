//! The stack of screens, and all that is drawn around them.

use std::time::Duration;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Clear, Paragraph, Wrap};

use super::game::{GameScreen, phones, save_elsewhere, solo};
use super::home::HomeScreen;
use super::widgets::{Targets, cells, entry_lines, fit};
use super::{Action, Context, Input, KeyHint, OpenGame, Screen, Theme, builder, dialog, key_bar};
use crate::engine::{Entry, Viewer, limits, text};
use crate::output::text::{line_and_author, name_of};
use crate::store::{Error, Session};
use crate::web::{Server, Wake};

const LEAST_WIDTH: u16 = 80;
const LEAST_HEIGHT: u16 = 24;

pub struct App {
    cx: Context,
    stack: Vec<Box<dyn Screen>>,
    /// The revision of the open game that the screens have seen.
    revision: Option<u64>,
    key_bar: Targets<Input>,
    /// The players have been told that quitting would lose work.
    is_warned: bool,
}

impl App {
    pub fn new(cx: Context, first: Box<dyn Screen>) -> Self {
        Self { cx, stack: vec![first], revision: None, key_bar: Targets::default(), is_warned: false }
    }

    pub fn at_home(cx: Context) -> Self {
        let home = HomeScreen::new(&cx);
        Self::new(cx, Box::new(home))
    }

    /// The home screen, and over it whatever `first` opens.
    pub fn opening(cx: Context, first: impl FnOnce(&mut Context) -> Action) -> Self {
        let mut app = Self::at_home(cx);
        let action = first(&mut app.cx);
        app.act(action);
        app
    }

    #[cfg(feature = "harness")]
    pub fn context(&self) -> &Context {
        &self.cx
    }

    pub fn is_running(&self) -> bool {
        !self.stack.is_empty()
    }

    pub fn handle(&mut self, input: Input) {
        let input = if let Input::Click(at) = input { self.key_bar.at(at).unwrap_or(input) } else { input };
        if std::mem::take(&mut self.cx.ignores_enter) && input == Input::Enter {
            return;
        }
        let was_warned = std::mem::take(&mut self.is_warned);
        self.cx.notice = None;
        let Some(top) = self.stack.last_mut() else { return };
        let action = match input {
            Input::Ctrl('c')
                if !was_warned && self.cx.open_game.as_ref().is_some_and(|open_game| open_game.fault().is_some()) =>
            {
                self.is_warned = true;
                self.cx.warn("The latest steps are not saved. Ctrl+C again quits without them.");
                save_elsewhere(&self.cx)
            }
            Input::Ctrl('c') => match self.save_work() {
                Err(why) if !was_warned => {
                    self.is_warned = true;
                    self.cx.warn(format_args!("Not saved: {why}. Ctrl+C again quits all the same."));
                    Action::Stay
                }
                _ => Action::Quit,
            },
            phones::ALLOW | phones::TURN_DOWN => {
                self.cx
                    .phones
                    .iter_mut()
                    .filter_map(|server| server.inbox.as_mut())
                    .for_each(|inbox| inbox.decide(input == phones::ALLOW));
                Action::Stay
            }
            Input::Help => Action::push(key_bar::help(top.keys(&self.cx))),
            Input::Char('?') if !top.is_typing() => Action::push(key_bar::help(top.keys(&self.cx))),
            _ => top.handle(input, &mut self.cx),
        };
        self.act(action);
        self.carry_on();
    }

    /// Does what has been waiting for the dialogs to close.
    fn carry_on(&mut self) {
        if let Some(open_game) =
            self.cx.open_game.as_mut().filter(|_| self.stack.last().is_some_and(|top| !top.is_dialog()))
        {
            open_game.stop_amending();
            let next = open_game.take_next().filter(|_| open_game.instruction().is_none());
            self.act(next.map_or(Action::Stay, Action::play));
        }
        if self.stack.last().is_some_and(|top| !top.is_dialog()) {
            let action = solo::take_cue(&mut self.cx);
            self.act(action);
        }
    }

    /// Saves whatever the screens have only in memory.
    pub(super) fn save_work(&mut self) -> Result<(), Error> {
        self.stack.iter_mut().try_for_each(|screen| screen.before_quitting(&mut self.cx))
    }

    /// A paste is text where text is being typed, and otherwise nothing: it never presses a key.
    pub fn paste(&mut self, pasted: &str) {
        (self.cx.notice, self.cx.ignores_enter) = (None, false);
        let Some(top) = self.stack.last_mut().filter(|top| top.is_typing()) else {
            return self.cx.warn("A paste is taken only where text is being typed.");
        };
        if pasted.chars().nth(limits::LINE_CHARACTERS).is_some() {
            return self.cx.warn(format_args!("A paste has at most {} characters.", limits::LINE_CHARACTERS));
        }
        let lines = pasted.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
        let text = lines.collect::<Vec<_>>().join(top.line_break()).replace('\t', " ");
        for letter in text.chars().filter(|letter| !text::is_unsafe(*letter)) {
            if !top.is_typing() || !matches!(top.handle(Input::Char(letter), &mut self.cx), Action::Stay) {
                break;
            }
        }
    }

    pub fn act(&mut self, action: Action) {
        self.refresh();
        match action {
            Action::Stay => {}
            Action::Close => self.close_then(Action::Stay),
            Action::CloseThen(action) => self.close_then(*action),
            Action::Push(screen) => self.stack.push(screen),
            Action::Open(session) => self.open(*session),
            Action::Build(draft) => {
                let (builder, question) = builder::begin(*draft, &mut self.cx);
                self.stack.push(builder);
                self.act(question);
            }
            Action::Play(lines) => {
                let action = dialog::play_lines(lines, &mut self.cx);
                self.act(action);
            }
            Action::Dialog(line) => {
                let action = dialog::open(&line, &mut self.cx);
                self.act(action);
            }
            Action::Due(line, alike) => {
                let action = dialog::open_due(&line, &alike, &mut self.cx);
                self.act(action);
            }
            Action::Amend(back) => {
                let action = dialog::reopen(back, &mut self.cx);
                self.refresh();
                self.stack.extend(action);
            }
            Action::Quit => self.stack.clear(),
        }
        self.refresh();
    }

    fn close_then(&mut self, action: Action) {
        self.stack.pop();
        let depth = self.stack.len();
        self.act(action);
        // The action may have covered that screen again, or closed it.
        if self.stack.len() == depth
            && let Some(uncovered) = self.stack.last_mut()
        {
            let action = uncovered.resume(&mut self.cx);
            self.act(action);
        }
    }

    fn open(&mut self, session: Session) {
        self.cx.home.remember(session.path());
        self.cx.open_game = Some(OpenGame::new(session));
        self.stack.truncate(1);
        self.stack.push(Box::new(GameScreen::default()));
        self.revision = None;
        self.cx.bring_phones();
        self.act(self.cx.open_game.as_ref().map_or(Action::Stay, super::game::opening_sheet));
        self.carry_on();
    }

    fn refresh(&mut self) {
        if let Some(news) = self.cx.open_game.as_mut().and_then(OpenGame::take_news) {
            self.cx.warn(news);
        }
        let revision = self.cx.open_game.as_ref().map(OpenGame::revision);
        if std::mem::replace(&mut self.revision, revision) != revision {
            self.cx.phones.iter().for_each(Server::nudge);
            self.stack.iter_mut().for_each(|screen| screen.refresh(&self.cx));
        }
    }

    /// `wake` is called from another thread whenever [`App::serve_phones`] has work.
    pub fn wake_with(&mut self, wake: Wake) {
        self.cx.wake = wake;
    }

    /// Plays the moves that have come from phones, under whatever is open.
    pub fn serve_phones(&mut self) {
        let inbox = self.cx.phones.as_mut().and_then(|server| server.inbox.as_mut());
        let Some((inbox, open_game)) = inbox.zip(self.cx.open_game.as_mut()) else { return };
        if open_game.amending().is_some() || self.stack.iter().any(|screen| screen.holds_up_phones()) {
            return;
        }
        let latest = |open_game: &OpenGame| open_game.game().log(open_game.reader()).next();
        let before = latest(open_game);
        if !open_game.serve(inbox) {
            return;
        }
        // An open dialog covers the log.
        let landed = latest(open_game)
            .filter(|step| before.as_ref() != Some(step) && self.stack.last().is_some_and(|top| top.is_dialog()));
        if let Some(step) = landed.filter(|step| !step.line.is_empty()) {
            self.cx.say(line_and_author(&step));
        }
        self.refresh();
    }

    /// Does what can wait for a pause between keys. Returns whether there is anything new to draw.
    pub fn idle(&mut self) -> bool {
        self.stack.last_mut().is_some_and(|top| top.idle(&self.cx))
    }

    pub fn tick_interval(&self) -> Option<Duration> {
        self.stack.last()?.tick_interval()
    }

    /// Returns whether there is anything new to draw.
    pub fn tick(&mut self) -> bool {
        self.stack.last_mut().is_some_and(|top| top.tick())
    }

    pub fn draw(&mut self, frame: &mut Frame) {
        let area = frame.area();
        if area.width < LEAST_WIDTH || area.height < LEAST_HEIGHT {
            let (width, height) = (area.width, area.height);
            let needs = format!("Galloper needs {LEAST_WIDTH}x{LEAST_HEIGHT}; this window is {width}x{height}.");
            frame.render_widget(Paragraph::new(needs).wrap(Wrap { trim: true }), area);
            self.key_bar = Targets::default();
        } else {
            self.draw_stack(frame, area);
        }
        self.cx.theme.finish(frame.buffer_mut());
    }

    fn draw_stack(&mut self, frame: &mut Frame, area: Rect) {
        let banners = [self.cx.open_game.as_ref().and_then(banner), phones::waiting(&self.cx)];
        let banners: Vec<_> = banners
            .into_iter()
            .flatten()
            .map(|text| Line::raw(fit(&text, area.width.into()).trim_end().to_owned()))
            .collect();
        let rows = [Constraint::Length(cells(banners.len())), Constraint::Fill(1), Constraint::Length(1)];
        let [top, body, bar] = Layout::vertical(rows).areas(area);
        frame.render_widget(Paragraph::new(banners).style(Theme::BANNER).centered(), top);

        let notice = self.cx.notice.clone().map(|(tone, text)| Entry { text, tone, ..Entry::default() });
        let notice = notice.map(|notice| entry_lines(&notice, area.width)).unwrap_or_default();
        let [above, foot] = Layout::vertical([Constraint::Fill(1), Constraint::Max(cells(notice.len()))]).areas(body);
        let lowest = self.stack.iter().rposition(|screen| !screen.is_dialog()).unwrap_or(0);
        for screen in self.stack.iter_mut().skip(lowest) {
            screen.draw(frame, if screen.is_dialog() { above } else { body }, &self.cx);
        }
        frame.render_widget(Clear, foot);
        frame.render_widget(Paragraph::new(notice), foot);

        if let Some(screen) = self.stack.last() {
            let help = KeyHint::new(if screen.is_typing() { "F1" } else { "?" }, "help");
            self.key_bar = key_bar::draw(frame, bar, &screen.keys(&self.cx), help);
        }
    }
}

/// What nobody may overlook: that secrets are showing, or that steps are not on disk.
fn banner(open_game: &OpenGame) -> Option<String> {
    let whose = match open_game.reader() {
        Viewer::Table => None,
        _ if open_game.is_solo() => None,
        Viewer::Umpire => Some("the umpire"),
        Viewer::Player(id) => Some(name_of(open_game.view(), id)),
    };
    match (whose, open_game.fault()) {
        (None, None) => {
            open_game.amending().map(|_| "AMENDING: this is the game as it stood then. Esc leaves it be".to_owned())
        }
        (None, Some(_)) => Some("NOT SAVED: the game goes on in memory. Ctrl+S saves it elsewhere".to_owned()),
        (Some(whose), None) => Some(format!("PRIVATE VIEW for {whose}: others look away. v hides it")),
        (Some(whose), Some(_)) => Some(format!("PRIVATE VIEW for {whose}. NOT SAVED: Ctrl+S saves elsewhere")),
    }
}
