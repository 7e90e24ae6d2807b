//! The first questions: which rules, which period, and who is fighting.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::dialog::{Ask, Next, picker_keys};
use super::draft::ScenarioDraft;
use super::{Builder, form, subject};
use crate::engine::{Game, Scenario, Viewer};
use crate::store::{Home, ListingKind, ScenarioFile, roster};
use crate::tui::widgets::{Choice, Picked, Picker, framed};
use crate::tui::{Action, Context, Input, KeyHint, Screen};

/// The one setting that decides which troops there are.
const PERIOD: &str = "period";

/// Opens the builder from the home screen.
pub fn open(cx: &Context) -> Action {
    Action::push(Start(Picker::new(beginnings(&cx.home))))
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
    let mut builder = Builder::new(ScenarioDraft::new(&cx.home, scenario)?);
    if let Next::Open(question) = first_question(&builder.draft) {
        builder.dialogs.push(question);
    }
    Ok(Action::push(builder))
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

fn first_question(draft: &ScenarioDraft) -> Next {
    let period = subject::settings(draft).into_iter().find(|entry| entry.label == PERIOD);
    match period.filter(|_| !draft.scenario.settings.contains_key(PERIOD)) {
        _ if draft.has_forces() => Next::Stay,
        Some(period) => {
            let target = period.target.clone();
            form::ask(&period, move |draft, value| target.give(draft, value).map(|()| ask_side(draft, 0)))
        }
        None => ask_side(draft, 0),
    }
}

fn ask_side(draft: &ScenarioDraft, place: usize) -> Next {
    let Some(side) = draft.scenario.sides.get(place) else { return Next::Close };
    let title = if place == 0 { "Name of the first side" } else { "Name of the second side" };
    Next::open(Ask::new(title, "Type a name, or press Enter to keep this one.", &side.name, move |draft, name| {
        draft.name_side(place, name).map(|()| ask_side(draft, place + 1))
    }))
}

struct Start(Picker<Scenario>);

impl Screen for Start {
    fn draw(&mut self, frame: &mut Frame, area: Rect, _: &Context) {
        let inside = framed(frame, area, "Build forces: for which rules?");
        self.0.draw(frame, inside);
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        match self.0.handle(input) {
            Picked::Chosen(scenario) => for_scenario(cx, scenario).map(Action::after_closing).unwrap_or_else(|why| {
                cx.warn(why);
                Action::Stay
            }),
            Picked::Cancelled => Action::Close,
            Picked::Pending => Action::Stay,
        }
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        picker_keys()
    }

    fn is_typing(&self) -> bool {
        true
    }
}
