//! Accepts connections, and keeps slow or numerous ones from shutting others out.

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::sync::oneshot;
use tokio::task::AbortHandle;

use super::{Error, Options};

const USUAL_PORT: u16 = 8811;
/// Well under any system's limit on open files, which the game needs for its save.
const MOST_CONNECTIONS: usize = 128;
const LONGEST_HEAD: usize = 16 * 1024;
/// How long a request may take to arrive.
pub const PATIENCE: Duration = Duration::from_secs(10);

/// `earlier` is the port that the game's links last named.
pub fn bind(options: &Options, earlier: Option<u16>) -> Result<TcpListener, Error> {
    let host = if options.lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
    let bind = |port| TcpListener::bind((host, port)).map_err(|cause| Error::Port(port, cause));
    options.port.map_or_else(|| bind(earlier.unwrap_or(USUAL_PORT)).or_else(|_| bind(0)), bind)
}

pub struct Listener {
    pub port: u16,
    /// Dropping the sender ends the thread.
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Listener {
    pub fn start(socket: TcpListener, router: Router) -> io::Result<Self> {
        let (port, (stop, stopped)) = (socket.local_addr()?.port(), oneshot::channel());
        socket.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let socket = runtime.block_on(async { tokio::net::TcpListener::from_std(socket) })?;
        runtime.spawn(accept(socket, router));
        let thread = thread::Builder::new().spawn(move || drop(runtime.block_on(stopped)))?;
        Ok(Self { port, running: Some((stop, thread)) })
    }
}

impl Drop for Listener {
    /// The port is free again once the thread has ended.
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}

/// `axum::serve` would wait for ever for a request that has stalled, and sets no limit on connections.
async fn accept(mut socket: tokio::net::TcpListener, router: Router) {
    let mut open: VecDeque<AbortHandle> = VecDeque::new();
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(LONGEST_HEAD);
    loop {
        let (stream, _) = axum::serve::Listener::accept(&mut socket).await;
        stream.set_nodelay(true).ok();
        open.retain(|connection| !connection.is_finished());
        // The oldest gives way. A page that is cut off connects again by itself.
        if open.len() >= MOST_CONNECTIONS
            && let Some(oldest) = open.pop_front()
        {
            oldest.abort();
        }
        let connection = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        open.push_back(tokio::spawn(connection).abort_handle());
    }
}
