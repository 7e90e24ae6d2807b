//! From a tap on one phone to saved, and shown on all twelve.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use galloper::harness::store::Home;
use galloper::harness::tui::Input;

use crate::steps::{Screen, summary};
use crate::{games, opening};

const PHONES: usize = 12;
const MOVES: usize = 300;
/// A link may not tap faster than this for long.
const PAUSE: Duration = Duration::from_millis(30);

pub fn twelve(home: &Home) {
    let mut session = games::two_hundred_units(home);
    for player in 0..PHONES {
        let side = ["red", "blue"][player % 2];
        assert!(games::play(&mut session, &format!("add player p{player} side={side} commands=c{player}")));
    }
    session.save().unwrap();
    let (mut screen, (wake, woken)) = (Screen::of(home, session), mpsc::channel());
    screen.app.wake_with(Arc::new(move || wake.send(()).unwrap()));
    [Input::Char('S'), Input::Char('b'), Input::Esc].into_iter().for_each(|key| screen.app.handle(key));
    let links = screen.app.context().phones.as_ref().unwrap().links();
    let urls: Vec<_> = links.into_iter().filter(|link| link.name.starts_with('p')).map(|link| link.url).collect();
    let (tell, updates) = mpsc::channel();
    for url in urls.clone() {
        let tell = tell.clone();
        thread::spawn(move || follow(&url, &tell));
    }
    let all_updated = || updates.iter().take(PHONES).max().unwrap();
    all_updated();

    let (mut taps, mut steps) = (Vec::new(), Vec::new());
    for (url, _) in urls.iter().cycle().zip(0..MOVES) {
        steps.push(screen.press_space());
        all_updated();
        // A free roll is a move that any player can make at any time.
        for label in ["Roll", "d6"] {
            tap(url, &token(url, label));
        }
        thread::sleep(PAUSE);
        let (go, start) = (token(url, "Roll for me"), Instant::now());
        tap(url, &go);
        woken.recv().unwrap();
        screen.app.serve_phones();
        taps.push((all_updated() - start).as_secs_f64() * 1000.0);
    }
    println!("From a tap to saved and sent to {PHONES} phones, 200 units: {}", summary(&taps));
    println!("  The laptop's own step meanwhile: {}", summary(&steps));
    println!("  Peak memory, with the phones in the same process: {} MB", opening::peak_kilobytes() * 1024 / 1_000_000);
}

fn connect(method: &str, url: &str, body: &str) -> TcpStream {
    let (host, path) = url.trim_start_matches("http://").split_once('/').unwrap();
    let mut connection = TcpStream::connect(host).unwrap();
    let headers = format!("Host: {host}\r\nConnection: close\r\nContent-Type: application/x-www-form-urlencoded");
    let request = format!("{method} /{path} HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    connection.write_all(request.as_bytes()).unwrap();
    connection
}

fn reply(mut connection: TcpStream) -> String {
    let mut reply = String::new();
    connection.read_to_string(&mut reply).unwrap();
    reply
}

fn token(url: &str, label: &str) -> String {
    let find = |page: String| {
        let before = page.split_once(&format!("<bdi>{label}</bdi>"))?.0;
        Some(before.rsplit_once("data-token=\"")?.1.split('"').next()?.to_owned())
    };
    (0..1000).find_map(|_| find(reply(connect("GET", url, "")))).unwrap()
}

fn tap(url: &str, token: &str) {
    assert!(reply(connect("POST", url, &format!("token={token}"))).starts_with("HTTP/1.1 204"));
}

/// Says when each update arrives that has a new step in its log.
fn follow(url: &str, tell: &mpsc::Sender<Instant>) {
    let lines = BufReader::new(connect("GET", &format!("{url}?events"), "")).lines().map_while(Result::ok);
    for _ in lines.filter(|line| line.contains("\"latest\":")) {
        tell.send(Instant::now()).ok();
    }
}
