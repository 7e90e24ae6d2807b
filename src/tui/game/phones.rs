//! Starts the page for phones, and shows its links.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};

use ratatui::text::Line;
use ratatui::widgets::{Clear, Paragraph};
use unicode_width::UnicodeWidthStr;

use crate::engine::Viewer;
use crate::tui::popups::Offer;
use crate::tui::widgets::{cells, framed, wrapped};
use crate::tui::{Action, Context, Input, KeyHint, Screen, Theme};
use crate::web::{Link, Options, Server};

/// These work whatever is open, since the phones do not wait for a dialog.
pub const ALLOW: Input = Input::Ctrl('y');
pub const TURN_DOWN: Input = Input::Ctrl('n');

pub fn open(cx: &Context) -> Action {
    if cx.phones.is_some() {
        return Action::push(Links::default());
    }
    let offer = Offer::new("Phones", "Each player gets a page of his own. It needs no app and no internet.")
        .way('p', "Players give their own moves, from phones on the local network", |cx| start(cx, true, true))
        .way('n', "Players only watch, from phones on the local network", |cx| start(cx, true, false))
        .way('b', "Players give their own moves, from browsers on this machine", |cx| start(cx, false, true))
        .way('m', "Players only watch, from browsers on this machine", |cx| start(cx, false, false));
    Action::push(offer)
}

fn start(cx: &mut Context, lan: bool, may_play: bool) -> Action {
    let Some(open_game) = &cx.open_game else { return Action::Stay };
    let options = Options { lan, play: may_play.then(|| cx.wake.clone()), ..Options::default() };
    match Server::start(&cx.home, open_game.path(), &options) {
        Ok(server) => cx.phones = Some(server),
        Err(error) => return Action::push(Offer::new("Phones", error)),
    }
    Action::push(Links::default())
}

/// The move that waits for the umpire. Its line is left out where it could be a secret.
pub fn waiting(cx: &Context) -> Option<String> {
    let (held, open_game) = (cx.phones.as_ref()?.inbox.as_ref()?.held(), cx.open_game.as_ref()?);
    let (first, more) =
        (held.front()?, if held.len() > 1 { format!(" ({} more)", held.len() - 1) } else { String::new() });
    let may_show = *open_game.viewer() == Viewer::Umpire || *open_game.viewer() == first.by.viewer;
    let what = if may_show { first.lines.iter().join("; ") } else { "a move".to_owned() };
    Some(format!("Ctrl+Y allows, Ctrl+N refuses{more}. {}: {what}", first.name))
}

#[derive(Default)]
struct Links {
    /// The first is everyone's.
    shown: usize,
}

fn links(cx: &Context) -> Vec<Link> {
    cx.phones.as_ref().map(Server::links).unwrap_or_default()
}

impl Links {
    fn revoke(&self, cx: &mut Context) {
        let Some((server, link)) = cx.phones.as_ref().zip(links(cx).into_iter().nth(self.shown)) else { return };
        match link.player.map(|player| server.revoke(&player)) {
            Some(Ok(())) => cx.say(format_args!("The old link of {} is dead. This is the new one.", link.name)),
            Some(Err(why)) => cx.warn(why),
            None => {}
        }
    }
}

impl Screen for Links {
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let Some(link) = links(cx).into_iter().nth(self.shown) else { return };
        frame.render_widget(Clear, area);
        let [heading, url, body] =
            Layout::vertical([Constraint::Length(1), Constraint::Length(2), Constraint::Fill(1)])
                .areas(framed(frame, area, "Phones"));
        let (whose, style) = match link.is_private() {
            true => (format!(" PRIVATE LINK for {}: it shows his side's secrets ", link.name), Theme::BANNER),
            false => ("For everyone: it shows no secrets".to_owned(), Theme::STRONG),
        };
        frame.render_widget(Line::styled(whose, style).centered(), heading);
        frame.render_widget(Paragraph::new(wrapped(&link.url, url.width, Theme::KEY)).centered(), url);
        let code = link.qr_code(cx.theme.is_ascii());
        let size = (cells(code.first().map_or(0, |row| row.width())), cells(code.len()));
        if size.0 <= body.width && size.1 <= body.height {
            let place = body.centered(Constraint::Length(size.0), Constraint::Length(size.1));
            frame.render_widget(Paragraph::new(code.join("\n")).style(Theme::QR_CODE), place);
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
                cx.phones = None;
                cx.say("The pages are no longer served.");
                return Action::Close;
            }
            Input::Char('R') => self.revoke(cx),
            Input::Char('a') => cx.phones.iter_mut().for_each(|server| server.addresses.rotate_left(1)),
            Input::Char('w') => {
                for inbox in cx.phones.iter_mut().filter_map(|server| server.inbox.as_mut()) {
                    inbox.hold_moves(!inbox.holds_moves());
                }
            }
            Input::Tab | Input::Right => self.shown = (self.shown + 1) % links(cx).len().max(1),
            Input::Char(key) => {
                let place = key.to_digit(10).map(|digit| digit as usize).filter(|place| *place < links(cx).len());
                self.shown = place.unwrap_or(0);
            }
            _ => {}
        }
        Action::Stay
    }

    fn keys(&self, cx: &Context) -> Vec<KeyHint> {
        let Some(server) = &cx.phones else { return Vec::new() };
        let mut hints = vec![
            KeyHint::new("Esc", "back").explained("back to the game; the pages go on"),
            KeyHint::new("Tab", "next player"),
        ];
        hints.extend(
            (self.shown > 0).then(|| KeyHint::new('R', "revoke").explained("end this link, and make a new one")),
        );
        hints.extend((server.addresses.len() > 1).then(|| {
            KeyHint::new('a', "other address").explained("if phones cannot reach this address, try this machine's next")
        }));
        hints.extend(server.inbox.as_ref().map(|inbox| {
            KeyHint::new('w', if inbox.holds_moves() { "let moves through" } else { "make moves wait" })
                .explained("whether each move waits for one key from the umpire")
        }));
        hints.push(KeyHint::new("x", "stop"));
        hints
            .into_iter()
            .chain(server.links().iter().zip('0'..='9').map(|(link, key)| KeyHint::new(key, &link.name)))
            .collect()
    }
}
