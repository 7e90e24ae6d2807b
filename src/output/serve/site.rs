//! The published pages, and the answer to each request for one.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::http::{Reply, Status};
use super::page::Page;
use crate::store;

/// An open page asks for the edition after its own, and is kept waiting for one this long. See `follow.js`.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
const AFTER: &str = "after=";
const SCRIPT: &str = "/follow.js";

#[derive(Default)]
pub struct Site {
    cache: Mutex<PageCache>,
    changed: Condvar,
}

#[derive(Default)]
struct PageCache {
    /// By path. The map's hashing is keyed at random, so the time that a look-up takes gives no key away.
    pages: HashMap<String, Arc<Page>>,
    is_closed: bool,
}

impl Site {
    fn cache(&self) -> MutexGuard<'_, PageCache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn publish(&self, path: &str, page: Page) {
        self.cache().pages.insert(path.to_owned(), Arc::new(page));
        self.changed.notify_all();
    }

    pub fn is_open(&self) -> bool {
        !self.cache().is_closed
    }

    pub fn close(&self) {
        self.cache().is_closed = true;
        self.changed.notify_all();
    }

    /// The reply to a `GET` of `target`.
    pub fn answer(&self, target: &str) -> Reply {
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        if path == SCRIPT {
            return Reply::script(store::shipped("pages/follow.js").unwrap_or_default());
        }
        let shown = query.strip_prefix(AFTER);
        match (self.page_after(path, shown), shown) {
            (None, _) => Reply::page(Status::NotFound, store::shipped("pages/refused.html").unwrap_or_default()),
            (Some(page), None) => Reply::page(Status::Ok, &page.whole),
            (Some(page), Some(shown)) if page.edition == shown => Reply::page(Status::Unchanged, ""),
            (Some(page), Some(_)) => Reply::page(Status::Ok, &page.live).of_edition(&page.edition),
        }
    }

    /// The page at `path`, as soon as it is not the edition `shown` or the wait is over.
    fn page_after(&self, path: &str, shown: Option<&str>) -> Option<Arc<Page>> {
        let is_unchanged = |cache: &mut PageCache| {
            !cache.is_closed && cache.pages.get(path).is_some_and(|page| Some(page.edition.as_str()) == shown)
        };
        let waited = self.changed.wait_timeout_while(self.cache(), LONGEST_WAIT, is_unchanged);
        waited.unwrap_or_else(PoisonError::into_inner).0.pages.get(path).cloned()
    }
}
