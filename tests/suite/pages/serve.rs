use std::io::{BufRead, BufReader, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::process::{Child, Stdio};

use galloper::harness::store::Home;
use galloper::harness::web::{Options, Server, network};
use itertools::Itertools;

use super::client::{Reply, ask, get, parts, send};
use super::{IN_THE_OPEN, ON_BLINDS, assert_has, assert_lacks};
use crate::support::Program;

pub fn game() -> Program {
    let program = Program::new();
    program.game("totw", "game.ron", &format!("{IN_THE_OPEN}\n{ON_BLINDS}"));
    program
}

pub fn start(program: &Program, save: &str) -> Server {
    Server::start(&Home::at(program.folder()), &program.path(save), &Options { port: Some(0), ..Options::default() })
        .unwrap()
}

fn urls(server: &Server) -> [String; 3] {
    server.links().into_iter().map(|link| link.url).collect_array().unwrap()
}

fn edition(url: &str) -> String {
    get(&format!("{url}?after=")).header("Edition").unwrap().to_owned()
}

/// The first edition of the page with these words in it.
pub fn once_it_has(url: &str, words: &str) -> String {
    let mut shown = String::new();
    loop {
        let reply = get(&format!("{url}?after={shown}"));
        if reply.body.contains(words) {
            return reply.body;
        }
        shown = reply.header("Edition").unwrap_or_else(|| panic!("`{words}` never came")).to_owned();
    }
}

/// A child process that is ended when dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// Runs `galloper serve`, and returns what it prints.
pub fn serve(program: &Program, flags: &[&str]) -> (Running, String) {
    serve_on(program, "0", flags)
}

pub fn serve_on(program: &Program, port: &str, flags: &[&str]) -> (Running, String) {
    let mut command = program.command(&[&["serve", "game.ron", "--port", port], flags].concat());
    let mut running = Running(command.stdout(Stdio::piped()).spawn().unwrap());
    let lines = BufReader::new(running.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let said = lines.take_while_inclusive(|line| !line.contains("Ctrl+C")).join("\n");
    (running, said)
}

#[test]
fn each_link_shows_its_own_secrets_and_no_others() {
    let program = game();
    let server = start(&program, "game.ron");
    let [table, red, blue] = urls(&server).map(|url| get(&url).body);
    assert_has(&table, &["Red Guard", "Markov"]);
    assert_lacks(&table, &["Kronstadt", "Cossacks", "dummy", "Private"]);
    assert_has(&red, &["Kronstadt", "Private: for <bdi>Red</bdi>"]);
    assert_lacks(&red, &["Cossacks", "dummy"]);
    assert_has(&blue, &["Cossacks", "dummy"]);
    assert_lacks(&blue, &["Kronstadt"]);
}

#[test]
fn private_links_are_long_and_last_until_they_are_revoked() {
    let (program, another) = (game(), Program::new());
    another.game("kuban", "game.ron", "");
    let keys = |server: &Server| urls(server).map(|url| parts(&url).1.to_owned());
    let (first, of_another) = (keys(&start(&program, "game.ron")), keys(&start(&another, "game.ron")));
    assert_eq!(first.iter().chain(&of_another).unique().map(String::len).collect_vec(), [1, 25, 25, 25, 25]);
    assert!(!String::from_utf8(program.read("game.ron")).unwrap().contains(&first[1][1..]));

    let server = start(&program, "game.ron");
    let [_, red, blue] = urls(&server);
    assert_eq!(keys(&server), first);
    server.revoke(&"red".into()).unwrap();
    assert_eq!([&red, &urls(&server)[1], &blue].map(|url| get(url).status), [404, 200, 200]);
    assert_eq!(keys(&start(&program, "game.ron")), keys(&server));
}

#[test]
fn another_sites_name_for_this_machine_is_refused() {
    let program = game();
    let server = start(&program, "game.ron");
    let [table, ..] = &urls(&server);
    let status = |host: &str| Reply::read(send(table, &format!("GET / HTTP/1.1\r\nHost: {host}\r\n\r\n"))).status;
    assert_eq!(
        ["example.org", "127.0.0.1.example.org:80", "localhost:1", "laptop.local", "[::1]:1"].map(status),
        [403, 403, 200, 200, 200]
    );
}

#[test]
fn wrong_links_are_refused() {
    let program = game();
    let server = start(&program, "game.ron");
    let [table, red, _] = &urls(&server);
    let mistyped = [red[..red.len() - 1].to_owned(), format!("{red}a"), format!("{red}a?after=")];
    for url in ["red", "umpire", "game.ron"].map(|path| format!("{table}{path}")).into_iter().chain(mistyped) {
        let reply = get(&url);
        assert_eq!(reply.status, 404, "{url}");
        assert_lacks(&reply.body, &["Markov"]);
    }
    assert_lacks(&get(&format!("{table}?as=umpire")).body, &["Kronstadt", "Cossacks"]);
}

#[test]
fn it_is_read_only_and_leaves_no_trace_of_a_link() {
    let program = game();
    let (before, server) = (program.read("game.ron"), start(&program, "game.ron"));
    let [table, red, _] = &urls(&server);
    assert_eq!(Reply::read(ask("POST", red, "next")).status, 405);
    let head = Reply::read(send(red, &format!("HEAD {} HTTP/1.1\r\nConnection: close\r\n\r\n", parts(red).1)));
    assert_eq!((head.status, head.body.as_str()), (200, ""));
    for url in [red.to_owned(), format!("{red}?after="), format!("{table}wrong"), format!("{table}follow.js")] {
        let reply = get(&url);
        assert_eq!(reply.header("Cache-Control"), Some("no-store"));
        assert_eq!(reply.header("Referrer-Policy"), Some("no-referrer"));
    }
    assert_eq!(program.read("game.ron"), before);
}

#[test]
fn twenty_waiting_pages_all_hear_of_a_dealt_card() {
    let program = game();
    let server = start(&program, "game.ron");
    let [table, ..] = &urls(&server);
    let after = format!("{table}?after={}", edition(table));
    let waiting = (0..20).map(|_| ask("GET", &after, "")).collect_vec();
    program.ok(&["run", "game.ron"], "next card=bb");
    for reply in waiting.into_iter().map(Reply::read) {
        assert_has(&reply.body, &[r#"<h1 id="headline">Markov</h1>"#]);
    }
    // A phone that slept through the card still names the old edition.
    assert_has(&get(&after).body, &[r#"<h1 id="headline">Markov</h1>"#]);
}

#[test]
fn a_secret_step_does_not_change_anyone_elses_page() {
    let program = game();
    let server = start(&program, "game.ron");
    let [table, red, blue] = &urls(&server);
    let before = [table, red].map(|url| edition(url));
    program.ok(&["run", "game.ron"], "set h1 name=Sotnia");
    once_it_has(blue, "Sotnia");
    assert_eq!([table, red].map(|url| edition(url)), before);
}

#[test]
fn stalled_and_broken_clients_keep_nobody_waiting() {
    let program = game();
    let server = start(&program, "game.ron");
    let [table, ..] = &urls(&server);
    let stalled = (0..150).map(|n| send(table, if n % 2 == 0 { "" } else { "GET / HT" })).collect_vec();
    assert_eq!(Reply::read(send(table, "what is this?\r\n\r\n")).status, 400);
    assert_eq!(Reply::read(send(table, &format!("GET /{}", "a".repeat(16_500)))).status, 431);
    assert_eq!(Reply::read(send(table, "POST / HTTP/1.1\r\nContent-Length: 999999999999999\r\n\r\n")).status, 405);
    drop(ask("GET", table, ""));
    program.ok(&["run", "game.ron"], "next card=bb");
    once_it_has(table, r#"<h1 id="headline">Markov</h1>"#);
    drop(stalled);
}

#[test]
fn the_page_outlasts_a_save_that_goes_missing() {
    let program = game();
    let server = start(&program, "game.ron");
    let [table, ..] = &urls(&server);
    std::fs::rename(program.path("game.ron"), program.path("moved.ron")).unwrap();
    assert_has(&once_it_has(table, "cannot be read"), &["Red Guard"]);
    program.ok(&["run", "moved.ron"], "note \"Back again\"");
    std::fs::rename(program.path("moved.ron"), program.path("game.ron")).unwrap();
    assert_lacks(&once_it_has(table, "Back again"), &["cannot be read"]);
}

#[test]
fn a_dropped_server_hangs_up_and_frees_its_port() {
    let program = game();
    let server = start(&program, "game.ron");
    let table = urls(&server)[0].to_owned();
    let mut silent = send(&table, "");
    assert_eq!(get(&table).status, 200);
    drop(server);
    assert_eq!(silent.read(&mut [0]).unwrap(), 0);
    let options = Options { port: Some(parts(&table).0.port()), ..Options::default() };
    assert_eq!(
        urls(&Server::start(&Home::at(program.folder()), &program.path("game.ron"), &options).unwrap())[0],
        table
    );
}

#[test]
fn the_subcommand_prints_loopback_links_and_a_code() {
    let program = game();
    let (_running, said) = serve(&program, &[]);
    assert_has(&said, &["Everyone: http://127.0.0.1:", "Red (private): http://127.0.0.1:", "█", "--lan"]);
    let (_running, said) = serve(&program, &["--as", "blue", "--ascii"]);
    assert!(said.is_ascii() && said.contains("########"));
    let url = said.split_whitespace().filter(|word| word.starts_with("http")).exactly_one().unwrap();
    assert_has(&get(url).body, &["Cossacks"]);
    assert_lacks(&get(&format!("http://{}/", parts(url).0)).body, &["Cossacks"]);
}

#[test]
fn the_subcommand_says_why_it_cannot_start() {
    let program = game();
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    assert_has(&program.refused(&["serve", "game.ron", "--port", &port], ""), &[&port, "--port"]);
    assert_has(&program.refused(&["serve", "game.ron", "--as", "umpire"], ""), &["never served"]);
    assert_has(&program.refused(&["serve", "game.ron", "--as", "bleu"], ""), &["`blue`"]);
    assert_has(&program.refused(&["serve", "none.ron"], ""), &["none.ron"]);
}

#[test]
fn a_private_code_fits_a_small_terminal() {
    let program = game();
    let code = start(&program, "game.ron").links()[1].qr_code(false);
    assert_eq!(code.iter().map(|line| line.chars().count()).collect_vec(), [33; 17]);
    assert!(code[1].starts_with("██ ▄▄▄▄▄ █"), "a finder square, inside its light border");
}

#[test]
fn a_home_routers_address_is_preferred() {
    let interfaces = [
        ("lo", "127.0.0.1", true),
        ("docker0", "172.17.0.1", true),
        ("Ethernet", "192.168.0.5", false),
        ("Ethernet 2", "192.168.56.1", true),
        ("vEthernet (WSL)", "192.168.80.1", true),
        ("eth0", "10.1.2.3", true),
        ("Wi-Fi", "192.168.1.20", true),
    ];
    let ranked = network::likeliest_first(
        interfaces.map(|(name, address, is_up)| (name.into(), address.parse().unwrap(), is_up)),
    );
    assert_eq!(ranked.iter().join(" "), "192.168.1.20 10.1.2.3 192.168.56.1 192.168.80.1 172.17.0.1 192.168.0.5");
}
