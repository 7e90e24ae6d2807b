//! A real browser of a phone's size. It needs `chromium` and `chromedriver` on the PATH.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::client::{Reply, ask};
use super::serve::Running;

/// Driven through the WebDriver protocol.
pub struct Browser {
    session: String,
    _driver: Running,
}

impl Browser {
    pub fn start() -> Self {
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

    pub fn open(&self, url: &str) {
        self.call("url", json!({ "url": url }));
    }

    pub fn run(&self, script: &str) -> Value {
        self.call("execute/sync", json!({ "script": script, "args": [] }))
    }

    /// Waits for an element, and taps it. The script takes a quick second tap on one spot for a bounce, so it pauses.
    pub fn tap(&self, xpath: &str) -> &Self {
        std::thread::sleep(std::time::Duration::from_millis(300));
        let found = self.call("element", json!({ "using": "xpath", "value": xpath }));
        let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.call(&format!("element/{id}/click"), json!({}));
        self
    }

    /// Taps each of these buttons in turn.
    pub fn press(&self, labels: &[&str]) -> &Self {
        labels.iter().fold(self, |browser, label| browser.tap(&format!("//button[bdi='{label}']")))
    }

    /// Waits until the page has such an element, and returns the text of the whole page.
    pub fn once_there_is(&self, xpath: &str) -> String {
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
    json!({ "binary": binary.expect("chromium is not on the PATH"), "args": flags, "mobileEmulation": { "deviceMetrics": { "width": 390, "height": 760, "pixelRatio": 2 } } })
}
