//! From each campaign to a battle and back, by the real screen.

use std::path::{Path, PathBuf};

use galloper::harness::engine::{PieceView, Viewer};
use galloper::harness::store::Reader;
use galloper::harness::tui::{App, Context, open_save};

use crate::screen::Driver;

struct Campaign {
    scenario: &'static str,
    /// The lines that bring on a battle.
    opening: &'static str,
    /// A line that changes that battle while it waits.
    change: &'static str,
    /// The system that it is fought in.
    fought_in: &'static str,
}

const CAMPAIGNS: [Campaign; 2] = [
    Campaign {
        scenario: "peninsular",
        opening: "next card=soult\nset beresford area=caceres\nattack soult caceres dice=6 force=yes\nstand caceres-1\ndeploy caceres-1",
        change: "undo\nlose beresford-1 3\ndeploy caceres-1",
        fought_in: "custom",
    },
    Campaign {
        scenario: "island",
        opening: "next\nuprising dice=31",
        change: "undo\nuprising dice=42,1\nuprising dice=31",
        fought_in: "simon",
    },
];

/// A campaign, and its battle fought to an end on the screen.
struct Evening {
    driver: Driver,
    campaign: PathBuf,
    battle: PathBuf,
}

impl Evening {
    fn of(campaign: &Campaign) -> Self {
        let mut driver = Driver::game(campaign.scenario);
        let save = as_umpire(&mut driver, campaign.opening).table().path().to_owned();
        assert_eq!(driver.keys("B<Esc>").truth().about.system, campaign.fought_in, "{}", driver.text());
        let unit = driver.truth().pieces.into_iter().find(|piece| piece.kind == "unit").unwrap();
        driver.lines(&format!("lose {} {}", unit.id, unit.strength.unwrap().left));
        finish(&mut driver, 0);
        Self { battle: driver.table().path().to_owned(), campaign: save, driver }
    }

    /// The campaign's pieces, as they are on disk.
    fn saved(&self) -> Vec<PieceView> {
        Reader::open(&self.campaign).unwrap().game().view(&Viewer::Umpire).pieces
    }

    /// What the campaign is like once this result has come back without any mishap.
    fn expected(campaign: &Campaign, winner: usize) -> Vec<PieceView> {
        let mut evening = Self::of(campaign);
        finish(evening.driver.keys("u"), winner).keys("B");
        evening.saved()
    }

    /// Drops the app as a crash would, and starts another on a save.
    fn crash_and_open(&mut self, save: &Path) -> &mut Driver {
        let context = Context::new(self.driver.app.context().home.clone(), Default::default());
        self.driver.app = App::at_home(context);
        self.driver.act(open_save(save))
    }
}

/// Plays lines in the umpire's view, and hides it again.
fn as_umpire<'d>(driver: &'d mut Driver, lines: &str) -> &'d mut Driver {
    driver.keys("v0").shows("PRIVATE VIEW").lines(lines).keys("v")
}

fn finish(driver: &mut Driver, winner: usize) -> &mut Driver {
    let winner = driver.truth().sides().nth(winner).unwrap().id.clone();
    driver.lines(&format!("finish winner={winner}"))
}

#[test]
fn one_key_goes_to_the_battle_and_one_brings_it_back() {
    for campaign in &CAMPAIGNS {
        let mut evening = Evening::of(campaign);
        let before = evening.saved();
        evening.driver.keys("B").shows("The result is in");
        assert_eq!(evening.driver.table().path(), evening.campaign);
        assert!(evening.driver.last_line().starts_with("result "));
        assert!(evening.driver.truth().battles.is_empty());
        assert_ne!(evening.saved(), before);
    }
}

#[test]
fn a_battle_that_is_not_over_stays_on_the_table() {
    for campaign in &CAMPAIGNS {
        let mut evening = Evening::of(campaign);
        let before = evening.saved();
        evening.driver.keys("uB").shows("not over");
        assert_eq!(evening.driver.keys("g").table().path(), evening.campaign);
        assert_eq!(evening.saved(), before);
        assert_eq!(evening.driver.keys("B").table().path(), evening.battle);
    }
}

#[test]
fn a_result_is_accepted_once_and_can_be_corrected() {
    for campaign in &CAMPAIGNS {
        let mut evening = Evening::of(campaign);
        evening.driver.keys("B");
        let (once, battle) = (evening.saved(), evening.battle.clone());
        evening.crash_and_open(&battle).keys("B").shows("Correct it");
        assert_eq!(evening.saved(), once);

        finish(evening.driver.keys("<Esc>u"), 1).keys("B");
        assert_eq!(evening.saved(), once, "an undo in the battle must not let a second result in");
        assert_eq!(evening.driver.keys("c").table().path(), evening.campaign);
        assert_ne!(evening.saved(), once);
        assert_eq!(evening.saved(), Evening::expected(campaign, 1));
    }
}

#[test]
fn a_crash_between_the_halves_loses_nothing() {
    for campaign in &CAMPAIGNS {
        let mut evening = Evening::of(campaign);
        let (save, battle) = (evening.campaign.clone(), evening.battle.clone());
        let driver = evening.crash_and_open(&save).keys("B");
        assert_eq!(driver.table().path(), battle);
        driver.keys("B");
        assert_eq!(evening.saved(), Evening::expected(campaign, 0));
    }
}

#[test]
fn a_result_undone_in_the_campaign_comes_back_the_same() {
    for campaign in &CAMPAIGNS {
        let mut evening = Evening::of(campaign);
        let before = evening.saved();
        evening.driver.keys("B");
        let once = evening.saved();
        evening.driver.keys("u");
        assert_eq!(evening.saved(), before);
        assert_eq!(evening.driver.keys("B").table().path(), evening.battle);
        evening.driver.keys("B");
        assert_eq!(evening.saved(), once);
    }
}

#[test]
fn the_result_of_a_battle_that_has_since_changed_is_refused() {
    for campaign in &CAMPAIGNS {
        let mut evening = Evening::of(campaign);
        let (save, battle) = (evening.campaign.clone(), evening.battle.clone());
        let driver = as_umpire(evening.crash_and_open(&save), campaign.change).keys("B<Esc>");
        assert_ne!(driver.table().path(), battle);
        assert_eq!(driver.truth().over, None);
        let (before, new_battle) = (evening.saved(), evening.driver.table().path().to_owned());
        evening.crash_and_open(&battle).keys("B").shows("has changed");
        assert_eq!(evening.saved(), before);

        // Nor may it pass for a correction, once the new battle has a result.
        finish(evening.crash_and_open(&new_battle).keys("<Esc>"), 1).keys("B").shows("The result is in");
        let after = evening.saved();
        evening.crash_and_open(&battle).keys("B").shows("has changed").keys("c");
        assert_eq!(evening.saved(), after);
    }
}
