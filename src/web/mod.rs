//! The game on phones.
//!
//! One thread follows the save with a copy of the game, keeps each player's dialog, and publishes the pages. Another
//! answers the phones from those pages. Only a finished move goes to whoever has the save open, so no phone can hold
//! him up, and no page can show a move that is not on disk.

mod follow;
mod listen;
pub mod network;
pub mod page;
mod qr;
mod routes;
mod seats;
mod site;

use std::io;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::{Arc, mpsc};

use self::follow::{Event, Follower};
use self::listen::Listener;
use self::site::Site;
use crate::engine::Id;
use crate::host::Inbox;
use crate::store::{self, Home};

/// Called from another thread when a move has come for the [`Inbox`].
pub type Wake = Arc<dyn Fn() + Send + Sync>;

#[derive(Clone, Default)]
pub struct Options {
    /// Listen on the local network, and not on this machine alone.
    pub lan: bool,
    /// `None` is the port that the game's links last named, or else the usual one, or else any.
    pub port: Option<u16>,
    /// `None` or `table` gives every player a private link; a player's id gives one to him alone.
    pub viewer: Option<String>,
    /// With this, private links can act.
    pub play: Option<Wake>,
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
    #[error("those links belong to another game")]
    AnotherGame,
    #[error("the server is not running: {0}")]
    Stopped(String),
}

fn stopped(cause: impl ToString) -> Error {
    Error::Stopped(cause.to_string())
}

/// The address of one viewer's page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// `None` for the page that everyone may see.
    pub player: Option<Id>,
    /// "Everyone", or the player's name.
    pub name: String,
    pub url: String,
}

impl Link {
    pub fn is_private(&self) -> bool {
        self.player.is_some()
    }

    /// Its QR code as lines of equal width, to be drawn in white on black.
    pub fn qr_code(&self, ascii: bool) -> Vec<String> {
        qr::lines(&self.url, ascii)
    }
}

/// A running server. Dropping it stops it, and closes every connection.
pub struct Server {
    site: Arc<Site>,
    events: mpsc::Sender<Event>,
    /// This machine's addresses. The links name the first.
    pub addresses: Vec<Ipv4Addr>,
    listener: Listener,
    /// The players' moves, if they may make any.
    pub inbox: Option<Inbox>,
}

impl Server {
    /// Returns once every page can be fetched.
    pub fn start(home: &Home, save: &Path, options: &Options) -> Result<Self, Error> {
        let addresses = if options.lan { network::addresses() } else { vec![Ipv4Addr::LOCALHOST] };
        addresses.first().ok_or(Error::NoNetwork)?;
        let (site, (events, heard), (requests, received)) =
            (Arc::new(Site::default()), mpsc::channel(), mpsc::channel());
        let to_host = options.play.clone().map(|wake| (requests, wake));
        let socket = Follower::start(home, save, options, &site, heard, to_host)?;
        let listener = Listener::start(socket, routes::router(site.clone(), events.clone()));
        let listener = listener.inspect_err(|_| drop(events.send(Event::Stop))).map_err(stopped)?;
        let replies = events.clone();
        let inbox = Inbox::new(received, move |player, reply| drop(replies.send(Event::Reply(player, reply))));
        Ok(Self { site, events, addresses, listener, inbox: options.play.is_some().then_some(inbox) })
    }

    /// The table's link first, then the players'.
    pub fn links(&self) -> Vec<Link> {
        let (address, port) = (self.addresses.first().unwrap_or(&Ipv4Addr::LOCALHOST), self.listener.port);
        let whole = |link: Link| Link { url: format!("http://{address}:{port}{}", link.url), ..link };
        self.site.links().into_iter().map(whole).collect()
    }

    /// Says that the save has grown, which would otherwise be noticed a moment later.
    pub fn nudge(&self) {
        self.events.send(Event::Saved).ok();
    }

    /// Goes on to another save of the same game, such as a campaign's battle, with the same links.
    pub fn follow(&self, save: &Path) -> Result<(), Error> {
        self.ask(|done| Event::Follow(save.to_owned(), done))
    }

    /// Ends a player's link, and makes him a new one.
    pub fn revoke(&self, player: &Id) -> Result<(), Error> {
        self.ask(|done| Event::Revoke(player.clone(), done))
    }

    fn ask(&self, event: impl FnOnce(follow::Done) -> Event) -> Result<(), Error> {
        let (done, outcome) = mpsc::channel();
        self.events.send(event(done)).map_err(stopped)?;
        outcome.recv().map_err(stopped)?
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.events.send(Event::Stop).ok();
    }
}
