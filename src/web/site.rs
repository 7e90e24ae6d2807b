//! The published pages, by the paths of their links.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::watch;

use super::Link;
use super::page::Page;
use crate::engine::Id;

/// A link may tap this often, after a burst of so many.
const TAP_EVERY: Duration = Duration::from_millis(50);
const BURST: u32 = 40;

#[derive(Default)]
pub struct Site(Mutex<Published>);

#[derive(Default)]
struct Published {
    /// The map's hashing is keyed at random, so the time that a look-up takes gives no key away.
    pages: HashMap<String, Entry>,
    /// With paths for their addresses.
    links: Vec<Link>,
}

struct Entry {
    page: watch::Sender<Arc<Page>>,
    /// Whose moves it may make.
    acts_as: Option<Id>,
    /// When its taps so far will have been paid for.
    paid_by: Instant,
}

pub enum Denied {
    NoSuchLink,
    ReadOnly,
    TooFast,
}

impl Site {
    fn published(&self) -> MutexGuard<'_, Published> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A page that is as it was wakes nobody, so that a private step shows nowhere else.
    pub fn publish(&self, path: &str, acts_as: Option<Id>, page: Page) {
        let (page, mut published) = (Arc::new(page), self.published());
        let new = || Entry { page: watch::Sender::new(page.clone()), acts_as: None, paid_by: Instant::now() };
        let entry = published.pages.entry(path.to_owned()).or_insert_with(new);
        entry.acts_as = acts_as;
        entry.page.send_if_modified(|shown| std::mem::replace(shown, page.clone()).edition != page.edition);
    }

    /// Ends every other link, and the updates that go to it.
    pub fn keep_only(&self, links: Vec<Link>) {
        let mut published = self.published();
        published.pages.retain(|path, _| links.iter().any(|link| link.url == *path));
        published.links = links;
    }

    pub fn links(&self) -> Vec<Link> {
        self.published().links.clone()
    }

    pub fn page(&self, path: &str) -> Option<watch::Receiver<Arc<Page>>> {
        self.published().pages.get(path).map(|entry| entry.page.subscribe())
    }

    /// The player as whom a link may make one more tap.
    pub fn admit_tap(&self, path: &str) -> Result<Id, Denied> {
        let (mut published, now) = (self.published(), Instant::now());
        let entry = published.pages.get_mut(path).ok_or(Denied::NoSuchLink)?;
        let player = entry.acts_as.clone().ok_or(Denied::ReadOnly)?;
        if entry.paid_by > now + TAP_EVERY * BURST {
            return Err(Denied::TooFast);
        }
        entry.paid_by = entry.paid_by.max(now) + TAP_EVERY;
        Ok(player)
    }
}
