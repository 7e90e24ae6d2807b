//! The first questions: which rules, the setting that decides the troops, and who is fighting.

use super::asking::ask;
use super::draft::ScenarioDraft;
use super::{form, subject};
use crate::engine::{Game, Scenario, Viewer};
use crate::store::{Home, ListingKind, ScenarioFile, roster};
use crate::tui::popups::Menu;
use crate::tui::widgets::Choice;
use crate::tui::{Action, Context};

/// Opens the builder from the home screen.
pub fn open(cx: &Context) -> Action {
    Action::push(Menu::staying("Build forces: for which rules?", beginnings(&cx.home), |scenario, cx| {
        cx.or_warn(for_scenario(cx, scenario).map(Action::after_closing))
    }))
}

/// Opens the builder with the system and settings of a game that has no forces.
pub fn for_game(cx: &Context, game: &dyn Game) -> Result<Action, String> {
    let mut scenario = game.scenario().clone();
    let usual = ScenarioDraft::new(&cx.home, scenario.clone())?.view.about.settings;
    let changed = game.view(&Viewer::Umpire).about.settings.into_iter().filter(|setting| !usual.contains(setting));
    scenario.settings.extend(changed.map(|setting| (setting.name.to_string(), setting.value.to_string())));
    for_scenario(cx, scenario)
}

/// Opens the builder on a scenario, which may have no forces yet.
pub fn for_scenario(cx: &Context, scenario: Scenario) -> Result<Action, String> {
    Ok(Action::Build(Box::new(ScenarioDraft::new(&cx.home, scenario)?)))
}

/// Each empty game, and then each scenario that could be changed.
fn beginnings(home: &Home) -> Vec<Choice<Scenario>> {
    let games = roster::tabletop_games(home);
    let listings = home.listings();
    let empty = games.iter().map(|(id, game)| {
        let rules = listings.iter().find(|listing| listing.kind == ListingKind::Rules && listing.id == *id);
        let title = rules.map_or_else(|| game.view(&Viewer::Table).about.title, |rules| rules.title.clone());
        Choice::new(game.scenario().clone(), title, format!("{id}: your own forces"))
    });
    let scenarios = listings.iter().filter(|it| it.kind == ListingKind::Scenario).filter_map(|listing| {
        let scenario = ScenarioFile::find(home, &listing.id).ok()?.scenario;
        let is_tabletop = games.iter().any(|(_, game)| game.scenario().system == scenario.system);
        let choice = |it| Choice::new(it, &listing.title, format!("{}: change a copy", listing.id));
        is_tabletop.then(|| choice(scenario))
    });
    empty.chain(scenarios).collect()
}

pub fn first_question(draft: &ScenarioDraft) -> Action {
    if draft.has_forces() { Action::Stay } else { ask_setting(draft, 0) }
}

/// Asks for each defining setting, from this place on, that the scenario does not give; and then for the sides.
fn ask_setting(draft: &ScenarioDraft, from: usize) -> Action {
    let mut settings = subject::settings(draft).into_iter().enumerate().skip(from);
    let open = settings.find(|(_, entry)| entry.is_defining && !draft.scenario.settings.contains_key(&entry.label));
    let Some((place, setting)) = open else { return ask_side(draft, 0) };
    let target = setting.target.clone();
    form::ask_for(&setting, move |draft, value| target.give(draft, value).map(|()| ask_setting(draft, place + 1)))
}

fn ask_side(draft: &ScenarioDraft, place: usize) -> Action {
    let Some(side) = draft.scenario.sides.get(place) else { return Action::Stay };
    let title = if place == 0 { "Name of the first side" } else { "Name of the second side" };
    ask(title, "Type a name, or press Enter to keep this one.", &side.name, move |draft, name| {
        draft.name_side(place, name).map(|()| ask_side(draft, place + 1))
    })
}
