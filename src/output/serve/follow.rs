//! Follows the save, and publishes each viewer's page when it changes.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::site::Site;
use super::{Link, page};
use crate::store::Reader;

const LOOK_EVERY: Duration = Duration::from_millis(25);
/// A save that cannot be read is read afresh at each try, which is slower than a look.
const RETRY_EVERY: Duration = Duration::from_millis(500);

/// The cause is left out, since it may quote a secret line of the save.
const UNREADABLE: &str = "The saved game cannot be read just now, so this may be out of date.";

pub struct Follower {
    reader: Reader,
    links: Vec<Link>,
    site: Arc<Site>,
}

impl Follower {
    pub fn new(reader: Reader, links: Vec<Link>) -> Self {
        Self { reader, links, site: Arc::default() }
    }

    pub fn site(&self) -> Arc<Site> {
        self.site.clone()
    }

    pub fn publish(&self, trouble: Option<&str>) -> Result<(), minijinja::Error> {
        for link in &self.links {
            self.site.publish(&link.url, page::render(self.reader.game(), &link.viewer, trouble)?);
        }
        Ok(())
    }

    pub fn run(mut self) {
        let mut trouble = None;
        while self.site.is_open() {
            thread::sleep(if trouble.is_some() { RETRY_EVERY } else { LOOK_EVERY });
            let changed = self.reader.refresh();
            let earlier = std::mem::replace(&mut trouble, changed.is_err().then_some(UNREADABLE));
            if changed.unwrap_or(false) || earlier != trouble {
                // Phones keep the last page that could be drawn.
                self.publish(trouble).ok();
            }
        }
    }
}
