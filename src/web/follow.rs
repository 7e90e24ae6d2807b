//! Follows the save, takes the players' taps, and publishes each page when it changes.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use rustc_hash::FxHashMap;
use tokio::sync::oneshot;

use super::page::{Owner, Sight};
use super::seats::{self, Campaigner, Holder};
use super::site::Site;
use super::{Error, Link, Options, Wake, listen, stopped};
use crate::engine::{Id, Viewer};
use crate::host::dialog::Perspective;
use crate::host::phone::{Phone, Seat, Tapped};
use crate::host::{Reply, Request};
use crate::store::{self, Home, Links, Reader};

const LOOK_EVERY: Duration = Duration::from_millis(25);
/// A save that cannot be read is read afresh at each try, which is slower than a look.
const RETRY_EVERY: Duration = Duration::from_millis(500);
/// The cause is left out, since it may quote a secret line of the save.
const UNREADABLE: &str = "The saved game cannot be read just now, so this may be out of date.";

pub type Done = Sender<Result<(), Error>>;
type ToHost = Option<(Sender<Request>, Wake)>;

pub enum Event {
    Tap { player: Id, token: String, text: String, counted: oneshot::Sender<bool> },
    Reply(Id, Reply),
    Saved,
    Follow(PathBuf, Done),
    Revoke(Id, Done),
    Stop,
}

/// A save, and the links that belong to it or to its campaign.
struct Followed {
    reader: Reader,
    campaigners: Vec<Campaigner>,
    links: Links,
}

impl Followed {
    fn open(home: &Home, save: &Path) -> Result<Self, store::Error> {
        let reader = Reader::open(save)?;
        let campaign = reader.campaign();
        let campaigners = campaign.iter().flat_map(|campaign| seats::campaigners(campaign.game())).collect();
        Ok(Self { links: Links::of(home, campaign.as_ref().unwrap_or(&reader))?, campaigners, reader })
    }
}

pub struct Follower {
    home: Home,
    followed: Followed,
    site: Arc<Site>,
    to_host: ToHost,
    /// The only player who has a link, if not all have.
    chosen: Option<Id>,
    holders: Vec<Holder>,
    phones: FxHashMap<Id, Phone>,
    /// What each viewer is shown, which those on one side share.
    sights: FxHashMap<Viewer, Sight>,
    trouble: Option<&'static str>,
}

impl Follower {
    /// Returns the socket to listen on, once every page has been published.
    ///
    /// A game cannot move between threads, so the thread that follows it also opens it.
    pub fn start(
        home: &Home,
        save: &Path,
        options: &Options,
        site: &Arc<Site>,
        events: Receiver<Event>,
        to_host: ToHost,
    ) -> Result<TcpListener, Error> {
        let (home, save, options, site) = (home.clone(), save.to_owned(), options.clone(), site.clone());
        let (report, opened) = mpsc::channel();
        let follow = move || match Self::open(home, &save, &options, site, to_host) {
            Ok((follower, socket)) => {
                report.send(Ok(socket)).ok();
                follower.run(&events);
            }
            Err(error) => drop(report.send(Err(error))),
        };
        thread::Builder::new().spawn(follow).map_err(stopped)?;
        opened.recv().map_err(stopped)?
    }

    fn open(
        home: Home,
        save: &Path,
        options: &Options,
        site: Arc<Site>,
        to_host: ToHost,
    ) -> Result<(Self, TcpListener), Error> {
        let mut followed = Followed::open(&home, save)?;
        let game = followed.reader.game();
        let holders = seats::holders(game, &game.view(&Viewer::Table), &followed.campaigners);
        let chosen = seats::chosen(game, &holders, options.viewer.as_deref())?;
        let socket = listen::bind(options, followed.links.port())?;
        followed.links.keep_port(socket.local_addr().map_err(stopped)?.port());
        let (phones, sights) = Default::default();
        let mut follower = Self { home, followed, site, to_host, chosen, holders, phones, sights, trouble: None };
        follower.look()?;
        follower.publish_all()?;
        Ok((follower, socket))
    }

    /// Phones keep the last page that could be drawn, so a fault in drawing one ends nothing.
    fn run(mut self, events: &Receiver<Event>) {
        loop {
            let event = events.try_recv().or_else(|_| match self.work_out_chances() {
                true => Err(RecvTimeoutError::Timeout),
                false => events.recv_timeout(if self.trouble.is_some() { RETRY_EVERY } else { LOOK_EVERY }),
            });
            let has_changed = self.catch_up();
            let concerned = match event {
                Ok(Event::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Ok(event) => self.handle(event, has_changed),
                Err(RecvTimeoutError::Timeout) => None,
            };
            match concerned {
                _ if has_changed => drop(self.publish_all()),
                Some(player) => drop(self.publish(&player)),
                None => {}
            }
        }
    }

    /// Returns the player whose page it may have changed.
    fn handle(&mut self, event: Event, has_changed: bool) -> Option<Id> {
        match event {
            Event::Tap { player, token, text, counted } => {
                let tapped = self.with_phone(&player, |phone, seat| {
                    // Its buttons must be those of the game as it now stands.
                    has_changed.then(|| phone.controls(seat));
                    phone.tap(seat, &token, &text)
                });
                let request = match tapped {
                    Some(Tapped::Counted(request)) => Some(request.map(|request| *request)),
                    Some(Tapped::Stale) | None => None,
                };
                let is_counted = request.is_some();
                match request.flatten() {
                    // The host's reply follows at once, and is what he should see next.
                    Some(request) if request.given_up.is_none() => self.send(Some(request)),
                    given_up => {
                        self.send(given_up);
                        self.publish(&player).ok();
                    }
                }
                counted.send(is_counted).ok();
                None
            }
            Event::Reply(player, reply) => {
                let request = self.with_phone(&player, |phone, seat| phone.hear(reply, seat));
                self.send(request.flatten());
                Some(player)
            }
            Event::Follow(save, done) => done.send(self.follow(&save)).ok().and(None),
            Event::Revoke(player, done) => done.send(self.revoke(&player)).ok().and(None),
            Event::Saved | Event::Stop => None,
        }
    }

    fn send(&self, request: Option<Request>) {
        if let Some((request, (requests, wake))) = request.zip(self.to_host.as_ref()) {
            requests.send(request).ok();
            wake();
        }
    }

    fn follow(&mut self, save: &Path) -> Result<(), Error> {
        let followed = Followed::open(&self.home, save)?;
        if !followed.links.is_for_same_game(&self.followed.links) {
            return Err(Error::AnotherGame);
        }
        (self.followed, self.trouble) = (followed, None);
        self.phones.clear();
        self.look()?;
        self.publish_all()
    }

    fn revoke(&mut self, player: &Id) -> Result<(), Error> {
        let given_up = self.with_phone(player, Phone::close);
        self.send(given_up.flatten());
        self.phones.remove(player);
        self.followed.links.revoke(player);
        self.publish_all()
    }

    /// Reads whatever the save has gained, and returns whether the pages may have changed.
    fn catch_up(&mut self) -> bool {
        let changed = self.followed.reader.refresh();
        let earlier = std::mem::replace(&mut self.trouble, changed.is_err().then_some(UNREADABLE));
        (changed.unwrap_or(false) || earlier != self.trouble) && self.look().is_ok()
    }

    /// Works out what each viewer sees, and brings the open dialogs up to date.
    fn look(&mut self) -> Result<(), Error> {
        let game = self.followed.reader.game();
        let public = Sight::of(game, &Viewer::Table).map_err(stopped)?;
        self.holders = seats::holders(game, &public.view, &self.followed.campaigners);
        self.holders.retain(|holder| self.chosen.as_ref().is_none_or(|chosen| *chosen == holder.id));
        self.sights = FxHashMap::from_iter([(Viewer::Table, public)]);
        for viewer in self.holders.iter().filter_map(|holder| Some(&holder.by.as_ref()?.viewer)) {
            if !self.sights.contains_key(viewer) {
                self.sights.insert(viewer.clone(), Sight::of(game, viewer).map_err(stopped)?);
            }
        }
        for player in self.players() {
            self.with_phone(&player, Phone::catch_up);
        }
        Ok(())
    }

    fn players(&self) -> Vec<Id> {
        self.holders.iter().map(|holder| holder.id.clone()).collect()
    }

    /// `None` for a player who may only watch.
    fn with_phone<T>(&mut self, player: &Id, act: impl FnOnce(&mut Phone, &Seat) -> T) -> Option<T> {
        let holder = self.holders.iter().find(|holder| holder.id == *player).filter(|_| self.to_host.is_some())?;
        let (by, reader) = (holder.by.clone()?, &self.followed.reader);
        let sight = self.sights.get(&by.viewer)?;
        let seen = Perspective { game: reader.game(), by, view: &sight.view };
        let phone =
            self.phones.entry(player.clone()).or_insert_with(|| Phone::new(player.clone(), holder.name.clone()));
        Some(act(phone, &Seat { seen, verbs: &sight.verbs, version: &reader.version() }))
    }

    /// For one phone at a time, so that a tap waits for little. Returns whether any needed it.
    fn work_out_chances(&mut self) -> bool {
        let player = self.players().into_iter().find(|player| self.with_phone(player, Phone::idle) == Some(true));
        player.map(|player| self.publish(&player)).is_some()
    }

    fn path_of(&mut self, player: &Id) -> String {
        format!("/{}", self.followed.links.key(player))
    }

    fn publish_all(&mut self) -> Result<(), Error> {
        let mut links = vec![Link { player: None, name: "Everyone".to_owned(), url: "/".to_owned() }];
        for Holder { id, name, .. } in self.holders.clone() {
            self.publish(&id)?;
            links.push(Link { url: self.path_of(&id), player: Some(id), name });
        }
        if let Some(public) = self.sights.get(&Viewer::Table) {
            self.site.publish("/", None, public.page(None, self.trouble).map_err(stopped)?);
        }
        self.site.keep_only(links);
        Ok(self.followed.links.save().map_err(store::Error::from)?)
    }

    fn publish(&mut self, player: &Id) -> Result<(), Error> {
        let (path, controls) = (self.path_of(player), self.with_phone(player, Phone::controls));
        let Some(holder) = self.holders.iter().find(|holder| holder.id == *player) else { return Ok(()) };
        let Some(sight) = self.sights.get(holder.by.as_ref().map_or(&Viewer::Table, |by| &by.viewer)) else {
            return Ok(());
        };
        let is_his = |piece: &Id| holder.by.as_ref().is_some_and(|by| self.followed.reader.game().owns(by, piece));
        let owner = Owner { name: &holder.name, controls: controls.as_ref(), is_his: &is_his };
        let page = sight.page(Some(&owner), self.trouble).map_err(stopped)?;
        self.site.publish(&path, controls.is_some().then(|| player.clone()), page);
        Ok(())
    }
}
