//! The data files that ship in the program, and the player's own beside them.

use include_dir::{Dir, include_dir};
use itertools::Itertools;
use serde::Deserialize;

use super::Home;
use super::files::{read_source, ron_files, stem_of};
use crate::engine::{Fault, Source, from_record, text};
use crate::systems;

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// The scenario that a new player is offered first.
const FIRST_SCENARIO: &str = "kuban";

/// Something that a game can be started from.
#[derive(Clone, Debug)]
pub struct Listing {
    pub id: String,
    pub kind: ListingKind,
    pub system: String,
    pub title: String,
    /// For a file that cannot be read, what is wrong with it.
    pub summary: String,
    /// It is in the player's own folder.
    pub is_own: bool,
}

impl Listing {
    /// Whether it is one of the worked rules files that ship, or a scenario for one.
    pub fn is_worked_example(&self) -> bool {
        !self.is_own && self.kind != ListingKind::System && self.system == systems::OWN_RULES
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ListingKind {
    Scenario,
    /// A rules file, which gives an empty game.
    Rules,
    /// A system's id, which gives an empty game.
    System,
}

/// What scenarios and rules files both start with.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Heading {
    title: String,
    system: Option<String>,
    summary: String,
}

/// A shipped file, by its name under `assets/`.
pub fn shipped(name: &str) -> Option<&'static str> {
    ASSETS.get_file(name)?.contents_utf8()
}

/// The name of every shipped data file that a player may replace.
pub fn shipped_names() -> Vec<String> {
    let files = ASSETS.dirs().flat_map(Dir::files).map(|file| file.path().to_string_lossy().replace('\\', "/"));
    files.filter(|name| name.ends_with(".ron")).sorted().collect()
}

impl Home {
    /// A data file such as `totw/fire.ron`: the player's copy, or else the shipped one.
    pub(super) fn data_file(&self, name: &str) -> Option<Result<Source, Fault>> {
        let own = self.own_file(name);
        if own.is_file() { Some(read_source(&own)) } else { shipped(name).map(|text| Ok(Source::new(name, text))) }
    }

    /// The ids of the files in `scenarios` or `rules`, and whether each is the player's own.
    pub(super) fn ids_in(&self, folder: &str) -> Vec<(String, bool)> {
        let own = ron_files(&self.config.join(folder)).into_iter().map(|path| (stem_of(&path), true));
        let shipped = ASSETS.get_dir(folder).into_iter().flat_map(Dir::files).map(|file| (stem_of(file.path()), false));
        own.chain(shipped).unique_by(|(id, _)| id.to_lowercase()).collect()
    }

    /// Everything that `new` accepts by id: scenarios first, system by system.
    pub fn listings(&self) -> Vec<Listing> {
        let files = self.files_in("scenarios", ListingKind::Scenario).chain(self.files_in("rules", ListingKind::Rules));
        let empty_games = systems::SYSTEMS.iter().map(|system| Listing {
            id: system.id.to_owned(),
            kind: ListingKind::System,
            system: system.id.to_owned(),
            title: system.title.to_owned(),
            summary: "An empty game, for your own forces".to_owned(),
            is_own: false,
        });
        let rank = |listing: &Listing| systems::SYSTEMS.iter().position(|system| system.id == listing.system);
        let listings = files.chain(empty_games).unique_by(|listing| listing.id.to_lowercase());
        listings
            .sorted_by_key(|listing| {
                (listing.kind, rank(listing).unwrap_or(usize::MAX), listing.id != FIRST_SCENARIO, listing.id.clone())
            })
            .collect()
    }

    fn files_in(&self, folder: &str, kind: ListingKind) -> impl Iterator<Item = Listing> {
        self.ids_in(folder).into_iter().map(move |(id, is_own)| {
            let Heading { title, system, summary } = self.heading(&format!("{folder}/{id}.ron"));
            let system = system.unwrap_or(systems::OWN_RULES.to_owned());
            Listing { id: text::sanitise(&id), kind, system, title, summary, is_own }
        })
    }

    fn heading(&self, name: &str) -> Heading {
        let read = self.data_file(name).map(|source| from_record(source.map_err(|fault| fault.cause)?.text()));
        read.and_then(Result::ok).unwrap_or_else(|| Heading {
            summary: "It has faults: `galloper check` lists them".to_owned(),
            ..Heading::default()
        })
    }
}
