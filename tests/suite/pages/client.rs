//! A plain HTTP client, for servers that the tests start on the loopback address.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

pub struct Reply {
    pub status: u16,
    head: String,
    pub body: String,
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(':'));
        headers.find(|(field, _)| field.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }

    pub fn read(stream: TcpStream) -> Self {
        let (mut input, mut head) = (BufReader::new(stream), String::new());
        while !head.ends_with("\r\n\r\n") {
            assert!(input.read_line(&mut head).unwrap() > 0, "the reply stopped at `{head}`");
        }
        let mut reply = Self { status: head.split(' ').nth(1).unwrap().parse().unwrap(), head, body: String::new() };
        let length = reply.header("Content-Length").map_or(0, |length| length.parse().unwrap());
        input.take(length).read_to_string(&mut reply.body).unwrap();
        reply
    }
}

/// The address and the path of a URL.
pub fn parts(url: &str) -> (SocketAddr, &str) {
    let rest = url.strip_prefix("http://").unwrap();
    let (address, path) = rest.split_at(rest.find('/').unwrap());
    (address.parse().unwrap(), path)
}

/// Connects to the URL's server and sends it these bytes.
pub fn send(url: &str, bytes: &str) -> TcpStream {
    let (address, _) = parts(url);
    assert!(address.ip().is_loopback());
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    stream.write_all(bytes.as_bytes()).unwrap();
    stream
}

/// Sends a request, and leaves its reply to be read.
pub fn ask(method: &str, url: &str, body: &str) -> TcpStream {
    let ((address, path), length) = (parts(url), body.len());
    send(url, &format!("{method} {path} HTTP/1.1\r\nHost: {address}\r\nContent-Length: {length}\r\n\r\n{body}"))
}

/// Sends a tap, with any further header lines, and returns the reply's status.
pub fn post(url: &str, headers: &str, body: &str) -> u16 {
    let ((address, path), length) = (parts(url), body.len());
    let head = format!("POST {path} HTTP/1.1\r\nHost: {address}\r\nContent-Type: application/x-www-form-urlencoded");
    Reply::read(send(url, &format!("{head}\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}")))
        .status
}

pub fn get(url: &str) -> Reply {
    Reply::read(ask("GET", url, ""))
}
