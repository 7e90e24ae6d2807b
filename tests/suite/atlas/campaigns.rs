//! A campaign's own keys, on the real screen at 80x24.

use crate::screen::Driver;

const BATTLE: &str = "set spanish-5th area=zafra\nnext card=soult\nattack soult zafra dice=6\nstand zafra-1\ndeploy zafra-1 dice=3,3,4,2";

fn peninsula(lines: &str) -> Driver {
    let mut driver = Driver::home();
    driver.start("peninsular", &[("skip-set-up", "yes")]).keys("v0").lines(lines).keys("v");
    driver
}

#[test]
fn every_force_is_in_sight_under_one_name_and_the_card_names_its_player() {
    let mut driver = peninsula("next card=spanish-5th");
    for view in ["", "v0"] {
        driver.keys(view).lacks("more rows").lacks("spanish-5th");
        for force in driver.truth().pieces.iter().filter(|piece| piece.kind == "force") {
            driver.shows(&force.name);
        }
    }
    assert_eq!(driver.table().view().headline, "Blake: Spain");
}

#[test]
fn a_pasted_answer_is_played_as_its_senders_up_to_a_line_that_is_refused() {
    let mut driver = peninsula("next card=spanish-5th");
    driver.keys("M2march blake aracena dice=6<Enter>set spain vp=40<Enter>orders blake defend=stand<Enter><C-d>");
    driver.shows("Played 1 line").shows("is for the umpire").shows("orders blake");
    assert_eq!(driver.truth().last.unwrap().by.as_deref(), Some("Spain"));
    driver.keys("<C-u><C-d>").shows("Played 1 line of Spain's answer").lacks("defend=stand");
    assert_eq!(driver.last_line(), "orders blake defend=stand");
}

#[test]
fn one_key_writes_every_dispatch() {
    let mut driver = peninsula("next card=spanish-5th");
    driver.keys("Mw").shows("peninsular-spain.md");
    let message = std::fs::read_to_string(driver.table().path().with_file_name("peninsular-spain.md")).unwrap();
    assert!(message.contains("It is Blake's card"), "{message}");
}

#[test]
fn one_key_deals_on_until_somebody_must_decide() {
    let mut driver = peninsula(
        "orders soult,macdonald,suchet,marmont,joseph,wellington,graham,beresford defend=stand\nnext card=soult",
    );
    driver.keys("P").shows("Spain must move");
    let mut island = Driver::game("island");
    island.keys("P").shows("fight the battle");
}

#[test]
fn a_retreat_shows_its_choices_as_soon_as_it_is_rolled() {
    let mut driver = peninsula(&format!("{BATTLE}\nresult zafra-1 winner=france"));
    driver.keys("r<Enter>").shows("Where does he end?");
}

#[test]
fn a_battle_opens_on_its_sheet_and_has_keys_to_rout_and_finish() {
    let mut driver = peninsula(BATTLE);
    driver
        .keys("B")
        .shows("campaign turn 1")
        .shows("pick the table side")
        .keys("<Esc>")
        .shows("O rout")
        .shows("F finish");
    let quality = driver.piece("A1").name.split(' ').next().unwrap().to_owned();
    driver.shows(&quality).keys("OI2<Enter>");
    assert_eq!(driver.last_line(), "mark I2 routed");
    driver.keys("OI2<Enter>");
    assert_eq!(driver.last_line(), "unmark I2 routed");
    driver.keys("F").shows("draw");
}
