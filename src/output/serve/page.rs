//! What one viewer's phone shows.

use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::Itertools;
use minijinja::{Error, Value, context};

use crate::engine::{Entry, Game, Logged, Tone, Viewer};
use crate::output::html::{self, forces, map, play};

const LATEST_STEPS: usize = 6;

pub struct Page {
    /// The whole document.
    pub whole: String,
    /// The part that an open page swaps in.
    pub live: String,
    /// A digest of that part, so that a step which this viewer may not know does not even wake his phone.
    pub edition: String,
}

pub fn render(game: &dyn Game, viewer: &Viewer, trouble: Option<&str>) -> Result<Page, Error> {
    let view = game.view(viewer);
    let about = html::about(&view);
    let latest = game.log(viewer).filter(|step| !step.log.is_empty()).take(LATEST_STEPS).map(|step| told(&step));
    let parts = context! {
        about => &about,
        trouble,
        state => play::state(&view),
        latest => latest.collect::<Value>(),
        map => map::drawing(&view),
        rosters => forces::rosters(&view),
        scenery => forces::scenery(&view),
    };
    let live = html::render("live.html", parts)?;
    let mut digest = DefaultHasher::new();
    live.hash(&mut digest);
    let edition = format!("{:016x}", digest.finish());
    let parts = context! { about, edition => &edition, live => Value::from_safe_string(live.clone()) };
    Ok(Page { whole: html::render("phone.html", parts)?, live, edition })
}

fn told(step: &Logged) -> Value {
    let entry = |entry: &Entry| {
        let tone = match entry.tone {
            Tone::Heading => "heading",
            Tone::Do => "do",
            Tone::Warning => "warning",
            Tone::Note => "note",
            Tone::Dice | Tone::Reminder | Tone::StandIn => "aside",
            Tone::Plain => "plain",
        };
        context! { tone, text => crate::output::text::entry(entry) }
    };
    step.log.iter().map(entry).collect_vec().into()
}
