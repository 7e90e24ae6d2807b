//! As much HTTP as a read-only page needs: one request a connection, each on a thread of its own.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use super::site::Site;

/// Well under any system's limit on open files, which the game needs for its save.
const MOST_CONNECTIONS: usize = 128;
const LONGEST_REQUEST: u64 = 16 * 1024;
const MOST_HEADERS: usize = 100;
const PATIENCE: Duration = Duration::from_secs(10);
const ACCEPT_EVERY: Duration = Duration::from_millis(10);

/// A private link must stay out of caches, referrers and other sites' frames.
const GUARDS: &str = "Cache-Control: no-store\r\n\
    Referrer-Policy: no-referrer\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Content-Security-Policy: default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; \
    img-src data:; base-uri 'none'; frame-ancestors 'none'\r\n\
    Allow: GET, HEAD\r\n\
    Connection: close\r\n";

#[derive(Clone, Copy)]
pub enum Status {
    Ok,
    Unchanged,
    BadRequest,
    NotFound,
    ReadOnly,
}

pub struct Reply {
    status: Status,
    media: &'static str,
    edition: Option<String>,
    body: String,
}

impl Reply {
    pub fn page(status: Status, body: &str) -> Self {
        Self { status, media: "text/html", edition: None, body: body.to_owned() }
    }

    pub fn script(body: &str) -> Self {
        Self { media: "text/javascript", ..Self::page(Status::Ok, body) }
    }

    pub fn of_edition(self, edition: &str) -> Self {
        Self { edition: Some(edition.to_owned()), ..self }
    }

    fn head(&self) -> String {
        let status = match self.status {
            Status::Ok => "200 OK",
            Status::Unchanged => "204 No Content",
            Status::BadRequest => "400 Bad Request",
            Status::NotFound => "404 Not Found",
            Status::ReadOnly => "405 Method Not Allowed",
        };
        let edition = self.edition.as_ref().map(|edition| format!("Edition: {edition}\r\n")).unwrap_or_default();
        let (media, length) = (self.media, self.body.len());
        format!(
            "HTTP/1.1 {status}\r\nContent-Type: {media}; charset=utf-8\r\nContent-Length: {length}\r\n{edition}{GUARDS}\r\n"
        )
    }

    fn whole(self) -> String {
        self.head() + &self.body
    }
}

/// Answers until the site closes. `socket` must not block, or that would go unnoticed.
pub fn serve(socket: &TcpListener, site: &Arc<Site>) {
    let mut open: VecDeque<Weak<TcpStream>> = VecDeque::new();
    while site.is_open() {
        let Ok((stream, _)) = socket.accept() else {
            thread::sleep(ACCEPT_EVERY);
            continue;
        };
        open.retain(|stream| stream.strong_count() > 0);
        // The oldest gives way, so stalled clients cannot keep others out. A page that is cut off asks again.
        if open.len() >= MOST_CONNECTIONS
            && let Some(oldest) = open.pop_front()
        {
            hang_up(&oldest);
        }
        let (stream, site) = (Arc::new(stream), site.clone());
        open.push_back(Arc::downgrade(&stream));
        thread::Builder::new().spawn(move || converse(stream, &site).ok()).ok();
    }
    open.iter().for_each(hang_up);
}

fn hang_up(stream: &Weak<TcpStream>) {
    if let Some(stream) = stream.upgrade() {
        stream.shutdown(Shutdown::Both).ok();
    }
}

fn converse(stream: Arc<TcpStream>, site: &Site) -> io::Result<()> {
    let mut stream = stream.as_ref();
    stream.set_nonblocking(false)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let reply = match request(stream)? {
        Some((method, target)) if method == "GET" => site.answer(&target).whole(),
        Some((method, target)) if method == "HEAD" => site.answer(&target).head(),
        Some(_) => Reply::page(Status::ReadOnly, "This page is read-only.").whole(),
        None => Reply::page(Status::BadRequest, "That is not a request for a page.").whole(),
    };
    stream.write_all(reply.as_bytes())?;
    // To close with input unread would reset the connection, and the client might lose the reply.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut stream.take(LONGEST_REQUEST), &mut io::sink()).map(drop)
}

/// The method and the target; `None` for what is not HTTP, is cut short or is too long.
fn request(stream: &TcpStream) -> io::Result<Option<(String, String)>> {
    let (mut input, mut received, mut chunk) = (stream.take(LONGEST_REQUEST), Vec::new(), [0; 2048]);
    loop {
        let length = input.read(&mut chunk)?;
        received.extend(chunk.iter().take(length));
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&received) {
            Ok(httparse::Status::Complete(_)) => {
                return Ok(request.method.map(str::to_owned).zip(request.path.map(str::to_owned)));
            }
            Ok(httparse::Status::Partial) if length > 0 => {}
            _ => return Ok(None),
        }
    }
}
