//! Whether cost keeps in proportion to a game's size.

use galloper::harness::engine::Scenario;
use galloper::harness::store::{Home, ScenarioFile};
use galloper::harness::tui::{Action, App, Context, Input, Theme};

use crate::{games, timing};

pub fn with_size(home: &Home) {
    for commands in [40, 1_400] {
        let scenario = Scenario { forces: games::forces(commands), ..Scenario::empty("totw") };
        let file = ScenarioFile::of("big", scenario).unwrap();
        let mut session = games::new(home, &file);
        assert!(games::play(&mut session, "next card=c0"));
        let turn = timing::once(|| assert!(games::play(&mut session, "next to=end")));
        assert!(games::play(&mut session, "undo"));
        let mut app = App::at_home(Context::new(home.clone(), Theme::default()));
        app.act(Action::open(session));
        let enters = (0..9).map(|_| {
            app.handle(Input::Char('f'));
            let time = timing::once(|| app.handle(Input::Enter));
            app.handle(Input::Esc);
            app.handle(Input::Esc);
            time
        });
        let enter = timing::percentile(&Vec::from_iter(enters), 50);
        println!(
            "With {} units: the fire dialog's first Enter {enter:.1} ms, `next to=end` {turn:.1} ms",
            commands * 5
        );
    }
}
