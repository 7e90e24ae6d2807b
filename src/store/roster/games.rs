//! The empty games to which forces can be added.

use std::path::Path;

use itertools::Itertools;

use crate::engine::{Fault, Game, Scenario, Viewer};
use crate::store::{Error, Home, ListingKind, Options, ScenarioFile, full_path};
use crate::systems;

/// A system or a rules file for which forces can be built: its id, and an empty game.
pub type EmptyGame = (String, Box<dyn Game>);

/// Whether a game has forces that players put together, as a campaign has not.
pub fn takes_forces(game: &dyn Game) -> bool {
    game.kinds().iter().any(|kind| kind.name == "unit" && kind.can_be_added) && game.view(&Viewer::Table).map.is_none()
}

/// A scenario with no forces, for a system's id or for a rules file.
pub fn empty_scenario(home: &Home, system: &str) -> Result<Scenario, Fault> {
    let unknown = match systems::find(system) {
        Ok(system) => return Ok(Scenario::empty(system.id)),
        Err(unknown) => Fault::new(format!("--system {system}"), None, unknown),
    };
    let path = full_path(Path::new(system)).ok().filter(|path| path.is_file());
    let found =
        ScenarioFile::find(home, system).map_err(|fault| if path.is_some() { fault } else { unknown })?.scenario;
    // The scenario may be kept anywhere, so a rules file of the player's own is named in full.
    let is_rules_file = found.forces.is_empty() && found.rules.is_some();
    let rules = path.filter(|_| is_rules_file).map(|path| path.display().to_string()).or(found.rules);
    Ok(Scenario { rules, ..Scenario::empty(&found.system) })
}

pub fn tabletop_games(home: &Home) -> Vec<EmptyGame> {
    let rules = home.listings().into_iter().filter(|listing| listing.kind == ListingKind::Rules).map(|it| it.id);
    let games = systems::SYSTEMS.iter().map(|system| system.id.to_owned()).chain(rules).unique().filter_map(|id| {
        let game = game_of(home, &id, &empty_scenario(home, &id).ok()?).ok()?;
        takes_forces(game.as_ref()).then_some((id, game))
    });
    games.collect()
}

pub fn game_of(home: &Home, name: &str, scenario: &Scenario) -> Result<Box<dyn Game>, Error> {
    ScenarioFile::of(name, scenario.clone())?.game(home, &Options::default())
}
