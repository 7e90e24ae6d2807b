//! The phone page in a real browser. It needs `chromium` and `chromedriver` on the PATH.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use galloper::harness::output::serve::{Options, Server};
use serde_json::{Value, json};

use super::client::{Reply, ask, parts};
use super::serve::{Running, game, start};
use super::{assert_has, assert_lacks};

/// Driven through the WebDriver protocol.
struct Browser {
    session: String,
    _driver: Running,
}

impl Browser {
    fn start() -> Self {
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = Running(driver.expect("chromedriver is not on the PATH"));
        let mut said = BufReader::new(driver.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = said.find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', ""))).unwrap();
        let sessions = format!("http://127.0.0.1:{port}/session");
        let wanted = json!({ "goog:chromeOptions": chromium(), "timeouts": { "implicit": 30_000 } });
        let session = post(&sessions, json!({ "capabilities": { "alwaysMatch": wanted } }));
        Self { session: format!("{sessions}/{}", session["sessionId"].as_str().unwrap()), _driver: driver }
    }

    fn call(&self, command: &str, arguments: Value) -> Value {
        post(&format!("{}/{command}", self.session), arguments)
    }

    fn open(&self, url: &str) {
        self.call("url", json!({ "url": url }));
    }

    fn run(&self, script: &str) -> Value {
        self.call("execute/sync", json!({ "script": script, "args": [] }))
    }

    /// Waits until the page has such an element, and returns the text of the whole page.
    fn once_there_is(&self, xpath: &str) -> String {
        self.call("element", json!({ "using": "xpath", "value": xpath }));
        self.run("return document.body.innerText").as_str().unwrap().to_owned()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        Reply::read(ask("DELETE", &self.session, ""));
    }
}

fn post(url: &str, arguments: Value) -> Value {
    let reply = Reply::read(ask("POST", url, &arguments.to_string()));
    assert_eq!(reply.status, 200, "{arguments}: {}", reply.body);
    serde_json::from_str::<Value>(&reply.body).unwrap()["value"].take()
}

fn chromium() -> Value {
    let folders = std::env::var_os("PATH").unwrap();
    let binary = std::env::split_paths(&folders).map(|folder| folder.join("chromium")).find(|path| path.is_file());
    let mut flags = vec![
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-dev-shm-usage",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ];
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout.trim_ascii() == b"0");
    flags.extend(is_root.then_some("--no-sandbox"));
    json!({ "binary": binary.expect("chromium is not on the PATH"), "args": flags })
}

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn a_browser_follows_the_game_and_is_refused_a_wrong_link() {
    let program = game();
    let (server, browser) = (start(&program, "game.ron"), Browser::start());
    let (table, blue) = (server.links()[0].url.clone(), server.links()[2].url.clone());

    browser.open(&format!("{blue}x"));
    assert_lacks(&browser.once_there_is("//h1[.='Wrong link']"), &["Markov", "Cossacks"]);
    browser.open(&blue);
    let private = browser.once_there_is("//h1[.='Set-up']");
    assert_has(&private, &["Cossacks"]);
    assert_lacks(&private, &["Kronstadt"]);

    browser.open(&table);
    browser.run("window.neverReloaded = true");
    program.ok(&["run", "game.ron"], "set bb name=\"<i>Markov</i>\"; next card=bb");
    assert_has(&browser.once_there_is("//h1[.='<i>Markov</i>']"), &["Turn 1"]);

    // Out of touch, as a sleeping phone is, it misses a card and then catches up by itself.
    drop(server);
    browser.once_there_is("//p[@id='trouble' and not(@hidden)]");
    program.ok(&["run", "game.ron"], "next card=rb");
    let options = Options { port: Some(parts(&table).0.port()), ..Options::default() };
    let _server = Server::start(&program.path("game.ron"), &options).unwrap();
    assert_lacks(&browser.once_there_is("//h1[.='Red Guard']"), &["Trying again", "Cossacks"]);
    assert_eq!(browser.run("return window.neverReloaded"), true);
}
