//! From a key press to saved and redrawn.

use std::fs::OpenOptions;
use std::io::{Read, Sink, Write};
use std::net::TcpStream;
use std::thread;

use galloper::harness::engine::Viewer;
use galloper::harness::store::{Home, ScenarioFile, Session};
use galloper::harness::tui::{Action, App, Context, Input, Theme};
use galloper::harness::web::{Options, Server};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;
use ratatui::{Terminal, TerminalOptions, Viewport};

use crate::{games, timing};

const PRESSES: usize = 1000;
const PAGES: usize = 20;

/// The real app at 160x48. Its escape codes are written, and thrown away.
pub struct Screen {
    pub app: App,
    terminal: Terminal<CrosstermBackend<Sink>>,
}

impl Screen {
    pub fn of(home: &Home, session: Session) -> Self {
        let mut app = App::at_home(Context::new(home.clone(), Theme::default()));
        app.act(Action::open(session));
        let viewport = Viewport::Fixed(Rect::new(0, 0, 160, 48));
        Self {
            app,
            terminal: Terminal::with_options(CrosstermBackend::new(std::io::sink()), TerminalOptions { viewport })
                .unwrap(),
        }
    }

    /// Deals a card, and returns how long it took.
    pub fn press_space(&mut self) -> f64 {
        let before = self.steps();
        let time = timing::once(|| {
            self.app.handle(Input::Char(' '));
            self.terminal.draw(|frame| self.app.draw(frame)).map(drop).unwrap();
        });
        assert_eq!(self.steps(), before + 1);
        time
    }

    fn steps(&self) -> usize {
        self.app.context().open_game.as_ref().unwrap().game().steps().0
    }
}

pub fn summary(times: &[f64]) -> String {
    format!("median {:.2} ms, 99th percentile {:.2} ms", timing::percentile(times, 50), timing::percentile(times, 99))
}

pub fn in_a_long_game(home: &Home) {
    let save = games::long_game(home, 10_000);
    let (mut screen, bare_file) = (Screen::of(home, Session::open(&save).unwrap()), home.new_save("bare"));
    let (mut steps, mut bare) = (Vec::new(), Vec::new());
    for _ in 0..PRESSES {
        let length = save.metadata().unwrap().len();
        steps.push(screen.press_space());
        let record = vec![b'x'; (save.metadata().unwrap().len() - length) as usize];
        bare.push(timing::once(|| {
            let mut file = OpenOptions::new().create(true).append(true).open(&bare_file).unwrap();
            file.write_all(&record).and_then(|()| file.sync_data()).unwrap();
        }));
    }
    println!("A step, 200 units, from step 10,000: {}", summary(&steps));
    println!("  A bare append and sync of as many bytes: {}", summary(&bare));
    println!(
        "  More, at the 99th percentile: {:.2} ms",
        timing::percentile(&steps, 99) - timing::percentile(&bare, 99)
    );
}

pub fn with_pages_open(home: &Home) {
    let session = games::two_hundred_units(home);
    let server = Server::start(home, session.path(), &Options { port: Some(0), ..Options::default() }).unwrap();
    let urls = server.links().into_iter().map(|link| link.url).cycle().take(PAGES);
    let phones: Vec<_> = urls.map(|url| thread::spawn(move || follow(&url))).collect();
    let mut screen = Screen::of(home, session);
    let steps: Vec<f64> = (0..PRESSES).map(|_| screen.press_space()).collect();
    drop(server);
    let fetched: usize = phones.into_iter().map(|phone| phone.join().unwrap()).sum();
    println!("A step, 200 units, with {PAGES} pages open ({fetched} updates fetched): {}", summary(&steps));
}

/// Asks for each new edition of a page, as its script does, until the server stops; returns how many came.
fn follow(url: &str) -> usize {
    let (host, path) = url.trim_start_matches("http://").split_once('/').unwrap();
    let fetch = |edition: &String| {
        let (mut connection, mut reply) = (TcpStream::connect(host).ok()?, String::new());
        write!(connection, "GET /{path}?after={edition} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").ok()?;
        connection.read_to_string(&mut reply).ok()?;
        reply.lines().find_map(|line| line.strip_prefix("edition: ")).map(str::to_owned)
    };
    std::iter::successors(Some(String::new()), fetch).count() - 1
}

pub fn in_a_campaign(home: &Home) {
    let mut screen = Screen::of(home, games::new(home, &ScenarioFile::find(home, "peninsular").unwrap()));
    let with_supply = |_| {
        screen.press_space() + {
            let game = screen.app.context().open_game.as_ref().unwrap().game();
            timing::once(|| game.inspect(&Viewer::Umpire, &"soult".into()))
        }
    };
    let steps: Vec<f64> = (0..PRESSES).map(with_supply).collect();
    println!("A step of the Peninsular campaign, with one force's routes and supply: {}", summary(&steps));
}
