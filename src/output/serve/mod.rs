//! The game as a page for phones.
//!
//! One thread follows the save and publishes a page for each viewer; others answer the phones from those pages.
//! The game itself only writes its save, so no phone can hold it up.

mod follow;
mod http;
pub mod network;
pub mod page;
mod qr;
mod site;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use rand::RngExt;

use self::follow::Follower;
use self::site::Site;
use crate::engine::{Game, Viewer};
use crate::store::{self, Reader};

/// Tried first, so that the table's link is the same from one evening to the next.
pub const USUAL_PORT: u16 = 8811;

/// 32 letters that are hard to mistake for each other; a key of 24 has 120 bits.
const KEY_LETTERS: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
const KEY_LENGTH: usize = 24;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Listen on the local network, and not on this machine alone.
    pub lan: bool,
    /// `None` is [`USUAL_PORT`], or any other if that is taken.
    pub port: Option<u16>,
    /// `None` or `table` gives every player a private link; a player's id gives one to him alone.
    pub viewer: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Save(#[from] store::Error),
    #[error("the umpire's view is never served: use `--as table` or a player")]
    Umpire,
    #[error("this machine is on no local network: join one, or share a phone's hotspot")]
    NoNetwork,
    #[error("port {0} cannot be used ({1}): choose another with --port")]
    Port(u16, io::Error),
    #[error("the server could not start: {0}")]
    Start(String),
}

/// The address of one viewer's page.
#[derive(Clone, Debug)]
pub struct Link {
    pub viewer: Viewer,
    /// "Everyone", or the player's name.
    pub name: String,
    pub url: String,
}

impl Link {
    pub fn is_private(&self) -> bool {
        self.viewer != Viewer::Table
    }

    /// Its QR code as lines of equal width, to be drawn in white on black.
    pub fn qr_code(&self, ascii: bool) -> Vec<String> {
        qr::lines(&self.url, ascii)
    }
}

/// A running server. Dropping it stops it, and closes every connection.
pub struct Server {
    links: Vec<Link>,
    site: Arc<Site>,
    listener: Option<JoinHandle<()>>,
}

impl Server {
    /// Returns once every page can be fetched.
    pub fn start(save: &Path, options: &Options) -> Result<Self, Error> {
        let (site, pages) = start_following(save, options.viewer.clone())?;
        // From here on, a failure drops the server and so stops the follower.
        let mut server = Self { links: Vec::new(), site: site.clone(), listener: None };
        let host =
            if options.lan { *network::addresses().first().ok_or(Error::NoNetwork)? } else { Ipv4Addr::LOCALHOST };
        let socket = listen(options)?;
        let port = socket.local_addr().map_err(cannot_start)?.port();
        server.links =
            pages.into_iter().map(|link| Link { url: format!("http://{host}:{port}{}", link.url), ..link }).collect();
        server.listener =
            Some(thread::Builder::new().spawn(move || http::serve(&socket, &site)).map_err(cannot_start)?);
        Ok(server)
    }

    /// The table's link first, then the players'.
    pub fn links(&self) -> &[Link] {
        &self.links
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.site.close();
        // The port is free again once this thread has ended.
        if let Some(listener) = self.listener.take() {
            listener.join().ok();
        }
    }
}

fn cannot_start(cause: impl ToString) -> Error {
    Error::Start(cause.to_string())
}

/// A game cannot move between threads, so the thread that follows it also opens it. The links have no host yet.
fn start_following(save: &Path, viewer: Option<String>) -> Result<(Arc<Site>, Vec<Link>), Error> {
    let (save, (report, opened)) = (save.to_owned(), mpsc::channel());
    let open = move || {
        let reader = Reader::open(&save)?;
        let links = links(reader.game(), viewer.as_deref())?;
        let follower = Follower::new(reader, links.clone());
        follower.publish(None).map_err(cannot_start)?;
        Ok((follower, links))
    };
    let follow = move || match open() {
        Ok((follower, links)) => {
            report.send(Ok((follower.site(), links))).ok();
            follower.run();
        }
        Err(error) => drop(report.send(Err(error))),
    };
    thread::Builder::new().spawn(follow).map_err(cannot_start)?;
    opened.recv().map_err(cannot_start)?
}

fn links(game: &dyn Game, viewer: Option<&str>) -> Result<Vec<Link>, Error> {
    let chosen = viewer.map_or(Ok(Viewer::Table), |name| game.viewer(name)).map_err(store::Error::from)?;
    if chosen == Viewer::Umpire {
        return Err(Error::Umpire);
    }
    let view = game.view(&Viewer::Table);
    let players = view.sides().map(|side| Link {
        viewer: Viewer::Player(side.id.clone()),
        name: side.name.clone(),
        url: format!("/{}", new_key()),
    });
    let table = Link { viewer: Viewer::Table, name: "Everyone".to_owned(), url: "/".to_owned() };
    Ok([table].into_iter().chain(players.filter(|link| chosen == Viewer::Table || chosen == link.viewer)).collect())
}

/// From the system's randomness, and never from the game's seed.
fn new_key() -> String {
    let places = (0..KEY_LENGTH).map(|_| rand::rng().random_range(..KEY_LETTERS.len()));
    places.filter_map(|place| KEY_LETTERS.get(place)).map(|letter| char::from(*letter)).collect()
}

fn listen(options: &Options) -> Result<TcpListener, Error> {
    let host = if options.lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
    let bind = |port| TcpListener::bind((host, port)).map_err(|cause| Error::Port(port, cause));
    let socket = options.port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
    socket.set_nonblocking(true).map_err(cannot_start)?;
    Ok(socket)
}
