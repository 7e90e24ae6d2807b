//! Putting right a step that lies far back.

use galloper::harness::engine::Viewer;
use galloper::harness::store::{Home, Session};

use crate::{games, timing};

const BACK: usize = 200;

pub fn far_back(home: &Home) {
    let mut session = Session::open(&games::long_game(home, 1_000)).unwrap();
    let is_a_shot = |(_, step): &(usize, galloper::harness::engine::Logged)| step.line.starts_with("fire");
    let (number, shot) = session.game().numbered_steps(&Viewer::Umpire).skip(BACK).find(is_a_shot).unwrap();
    let back = session.game().steps().0 + 1 - number;
    let amend = format!("amend {back} line=\"{}\"", shot.line.replace("cover=soft", "cover=hard"));
    let times = (0..15).map(|_| {
        let time = timing::once(|| assert!(games::play(&mut session, &amend) && session.save().is_ok()));
        assert!(games::play(&mut session, "undo"));
        time
    });
    let median = timing::percentile(&Vec::from_iter(times), 50);
    println!("Amending a shot {back} steps back, among 200 units, and saving: {median:.0} ms");
}
