//! The map, the second display, the replay, and the hand-over between a campaign and its battles.

mod campaigns;
mod hand_over;
mod map;
mod replay;
mod watch;

use crate::screen::Driver;

/// Two commands in the open, one of them named in another script, and one on a blind.
const SKIRMISH: &str = r#"
add command K side=red name="Kornilov"
add unit K1 in=K strength=8
add command D side=red name="Дроздовцы"
add unit D1 in=D strength=6
add command Z side=blue name="Zouaves" blind=B
add unit Z1 in=Z strength=7
"#;

/// The app shows a notice in place of anything smaller than 80x24, so its screens are tried either side of that.
fn survives_every_size(driver: &mut Driver, keys: &str) {
    let small = (1..=3).flat_map(|width| (1..=3).map(move |height| (width, height)));
    for (width, height) in small.chain([(79, 24), (80, 23), (80, 24), (81, 37), (300, 24), (80, 100), (157, 33)]) {
        driver.resize(width, height).keys(keys);
        assert!(driver.app.is_running());
        assert_eq!(driver.text().contains("? help"), width >= 80 && height >= 24, "{}", driver.text());
    }
}
