//! Starts the page for phones, and shows its links.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::Line;
use ratatui::widgets::{Clear, Paragraph};
use unicode_width::UnicodeWidthStr;

use crate::output::serve::{Link, Options, Server};
use crate::tui::popups::Offer;
use crate::tui::widgets::{cells, framed, wrapped};
use crate::tui::{Action, Context, Input, KeyHint, OpenGame, Screen, Theme};

/// Cameras need this, whatever the terminal's scheme.
const CODE: Style = Style::new().fg(Color::White).bg(Color::Black);

pub fn open(open_game: &OpenGame) -> Action {
    if open_game.server.is_some() {
        return Action::push(Links::default());
    }
    let offer =
        Offer::new("Phones", "Players can follow the game on a page that they cannot change. It needs no internet.")
            .way('n', "Serve it to phones on the local network", |cx| start(cx, true))
            .way('m', "Serve it to browsers on this machine only", |cx| start(cx, false));
    Action::push(offer)
}

fn start(cx: &mut Context, lan: bool) -> Action {
    let Some(open_game) = &mut cx.open_game else { return Action::Stay };
    match Server::start(open_game.path(), &Options { lan, ..Options::default() }) {
        Ok(server) => open_game.server = Some(server),
        Err(error) => return Action::push(Offer::new("Phones", error)),
    }
    Action::push(Links::default())
}

#[derive(Default)]
struct Links {
    /// The first is everyone's.
    shown: usize,
}

fn links(cx: &Context) -> &[Link] {
    cx.open_game.as_ref().and_then(|open_game| open_game.server.as_ref()).map_or(&[], Server::links)
}

impl Screen for Links {
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let Some(link) = links(cx).get(self.shown) else { return };
        frame.render_widget(Clear, area);
        let [heading, url, body] =
            Layout::vertical([Constraint::Length(1), Constraint::Length(2), Constraint::Fill(1)])
                .areas(framed(frame, area, "Phones"));
        let (whose, style) = match link.is_private() {
            true => (format!(" PRIVATE LINK for {}: it shows that side's secrets ", link.name), Theme::BANNER),
            false => ("For everyone: it shows no secrets".to_owned(), Theme::STRONG),
        };
        frame.render_widget(Line::styled(whose, style).centered(), heading);
        frame.render_widget(Paragraph::new(wrapped(&link.url, url.width, Theme::KEY)).centered(), url);
        let code = link.qr_code(cx.theme.ascii);
        let size = (cells(code.first().map_or(0, |row| row.width())), cells(code.len()));
        if size.0 <= body.width && size.1 <= body.height {
            let place = body.centered(Constraint::Length(size.0), Constraint::Length(size.1));
            frame.render_widget(Paragraph::new(code.join("\n")).style(CODE), place);
        } else {
            frame.render_widget(
                Line::styled("A larger window has room for the QR code.", Theme::FAINT).centered(),
                body,
            );
        }
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        match input {
            Input::Esc | Input::Enter => return Action::Close,
            Input::Char('x') => {
                if let Some(open_game) = &mut cx.open_game {
                    open_game.server = None;
                }
                cx.say("The page is no longer served.");
                return Action::Close;
            }
            Input::Char(key) => {
                let place = key.to_digit(10).map(|digit| digit as usize).filter(|place| *place < links(cx).len());
                self.shown = place.unwrap_or(0);
            }
            _ => {}
        }
        Action::Stay
    }

    fn keys(&self, cx: &Context) -> Vec<KeyHint> {
        let links = links(cx).iter().zip('0'..='9').map(|(link, key)| KeyHint::new(key, &link.name));
        let back = KeyHint::new("Esc", "back").explained("back to the game; the page goes on");
        [back].into_iter().chain(links).chain([KeyHint::new("x", "stop")]).collect()
    }
}
