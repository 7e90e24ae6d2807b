//! The phone page in a real browser. They need Chromium, so only `.ci/run` runs them.

use galloper::harness::store::Home;
use galloper::harness::web::{Options, Server};

use super::client::parts;
use super::playing::{link_of, token_of};
use super::serve::{game, serve, start};
use super::webdriver::Browser;
use super::{assert_has, assert_lacks};
use crate::support::Program;

const HIS_GO: &str = "//section[contains(@class, 'go')]/h2[.='Your go']";
const FITS: &str = "return document.documentElement.scrollWidth <= innerWidth && innerWidth === 390";

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn a_browser_follows_the_game_and_is_refused_a_wrong_link() {
    let program = game();
    let (server, browser) = (start(&program, "game.ron"), Browser::start());
    let (table, blue) = (server.links()[0].url.clone(), server.links()[2].url.clone());

    browser.open(&format!("{blue}x"));
    assert_lacks(&browser.once_there_is("//h1[.='Wrong link']"), &["Markov", "Cossacks"]);
    browser.open(&blue);
    let private = browser.once_there_is("//h1[.='Set-up']");
    assert_has(&private, &["Cossacks"]);
    assert_lacks(&private, &["Kronstadt"]);

    browser.open(&table);
    browser.run("window.neverReloaded = true");
    program.ok(&["run", "game.ron"], "set bb name=\"<i>Markov</i>\"; next card=bb");
    assert_has(&browser.once_there_is("//h1[.='<i>Markov</i>']"), &["Turn 1"]);

    // Out of touch, as a sleeping phone is, it misses a card and then catches up by itself.
    drop(server);
    browser.once_there_is("//p[@id='trouble' and not(@hidden)]");
    program.ok(&["run", "game.ron"], "next card=rb");
    let options = Options { port: Some(parts(&table).0.port()), ..Options::default() };
    let _server = Server::start(&Home::at(program.folder()), &program.path("game.ron"), &options).unwrap();
    assert_lacks(&browser.once_there_is("//h1[.='Red Guard']"), &["Trying again", "Cossacks"]);
    assert_eq!(browser.run("return window.neverReloaded"), true);
}

fn in_the_log(words: &str) -> String {
    format!("//div[@class='newest'][contains(., \"{words}\")]")
}

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn two_browsers_fight_a_turn_of_kuban_with_blinds() {
    let program = Program::new();
    program.game("kuban", "game.ron", "next card=white-blinds");
    let (_running, said) = serve(&program, &["--play"]);
    let [white, red] = ["Whites", "Reds"].map(|name| {
        let browser = Browser::start();
        browser.open(&link_of(&said, name));
        browser
    });
    assert_lacks(&red.once_there_is("//h2[.='Waiting for the others']"), &["Kornilovs", "Done"]);
    assert_lacks(&white.once_there_is(HIS_GO), &["Sailors"]);

    white.press(&["Spot", "r45", "to 8\""]).tap("//div[@class='thumb']//button[@class='main' or bdi='10']");
    red.once_there_is(&in_the_log("r45 is Red Guard"));
    white.press(&["Reveal", "w65", "Do it"]).once_there_is(&in_the_log("w65 is Kornilovs"));
    let volley = ["Fire", "G1", "to 6\"", "3"];
    white.press(&volley).once_there_is(&in_the_log("Take 3 figures off G1"));
    assert_eq!(program.json("game.ron")["pieces"]["G1"]["strength"], 3);
    white.press(&["Move", "Do it"]).once_there_is(&in_the_log("impetus left"));
    assert_eq!([&white, &red].map(|browser| browser.run(FITS)), [true, true]);

    // The rest of the turn, with each player ending his own goes.
    for _ in 0..20 {
        let before = program.json("game.ron");
        if before["phase"] == "end" {
            return;
        }
        let mover = if before["side"] == "red" { &red } else { &white };
        mover.once_there_is(HIS_GO);
        if before["card"] == "red-blinds" {
            mover.press(&["Move", "Do it"]).once_there_is(&in_the_log("impetus left"));
        }
        mover.tap("//div[contains(@class, 'foot')]/button");
        mover.once_there_is(&format!(
            "//header[p/span[2] != '{} cards left' or not(p/span[2])]",
            before["deck"]["left"]
        ));
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    panic!("the turn did not end");
}

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn a_browser_keeps_its_place_and_its_link_through_updates_and_a_kill() {
    let program = Program::new();
    program.game(
        "kuban",
        "game.ron",
        "next card=white-blinds\nreveal K,G\nadd player dave side=white commands=K name=Dave",
    );
    let ((running, said), browser) = (serve(&program, &["--play"]), Browser::start());
    let (dave, red) = (link_of(&said, "Dave"), link_of(&said, "Reds"));
    browser.open(&dave);
    browser.press(&["Lose"]);
    assert_lacks(&browser.once_there_is("//button[bdi='K1']"), &["G1\n6/6 "]);
    assert_eq!(browser.run("return document.querySelectorAll('[data-value=G1], [data-value=M1]').length"), 0);

    // A half-typed number and the scroll position outlast the enemy's move.
    browser.press(&["K2"]).once_there_is("//input[@name='text']");
    browser.run("document.querySelector('input[name=text]').value = '1'; scrollTo(0, 500)");
    for label in ["Lose", "G2"] {
        assert_eq!(super::client::post(&red, "", &format!("token={}", token_of(&red, label))), 204);
    }
    super::playing::type_in(&red, "2");
    super::playing::press(&red, "Do it");
    browser.once_there_is(&in_the_log("off G2"));
    assert_eq!(browser.run("return document.querySelector('input[name=text]').value"), "1");
    assert_eq!(browser.run("return scrollY > 400"), true);

    // A double tap counts once.
    browser.tap("//button[.='Set']").once_there_is("//button[bdi='Do it']");
    browser.run("const go = document.querySelector('button.main'); go.click(); go.click()");
    browser.once_there_is(&in_the_log("off K2"));

    // The server is killed in the middle of the next move, and the form that it leaves is stale.
    browser.press(&["Fire", "G1"]).once_there_is("//button[bdi='3']");
    let stale = token_of(&dave, "3");
    drop(running);
    browser.once_there_is("//p[@id='trouble' and not(@hidden)]");
    assert_eq!(program.json("game.ron")["pieces"]["K2"]["strength"], 9);
    let port = parts(&dave).0.port().to_string();
    let (_running, said) = super::serve::serve_on(&program, &port, &["--play"]);
    assert_eq!(link_of(&said, "Dave"), dave);
    browser.once_there_is(HIS_GO);
    browser.run(&format!(
        "const stale = document.querySelector('button[data-token]'); stale.dataset.token = '{stale}'; stale.click()"
    ));
    assert_has(&browser.once_there_is("//p[@class='notice']"), &["nothing was done"]);
    assert_eq!(program.json("game.ron")["pieces"]["G1"]["strength"], 6);
}

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn a_browser_plays_a_campaigns_card_and_marches_by_the_map() {
    let program = Program::new();
    program.game("peninsular", "game.ron", "set britain hand=forced-march\nnext card=wellington");
    let ((_running, said), browser) = (serve(&program, &["--play"]), Browser::start());
    browser.open(&link_of(&said, "Britain"));
    assert_eq!(
        browser.run("const map = document.querySelector('.map .scrolls'); return map.scrollWidth <= map.clientWidth"),
        true
    );
    browser
        .run("document.querySelector('.zoom input').click(); document.querySelector('.map .scrolls').scrollLeft = 40");
    browser.run("document.querySelectorAll('details').forEach((fold) => fold.open = true)");
    browser.press(&["Play", "Wellington", "Do it"]).once_there_is(&in_the_log("Forced March"));

    browser.press(&["Travel", "Wellington"]).once_there_is("//button[@data-value='santarem']");
    browser.run("document.querySelector('[data-place=santarem]').scrollIntoView({ block: 'start' }); scrollBy(0, -80)");
    browser.tap("//*[@data-place='santarem']").once_there_is("//p[@id='place'][starts-with(., 'Santarém')]");
    browser.once_there_is("//div[@class='answer']");
    browser.press(&["6"]).once_there_is(HIS_GO);
    assert!(program.json("game.ron")["last"]["line"].as_str().unwrap().starts_with("travel wellington santarem"));
    assert_eq!(browser.run("return document.querySelector('.map .scrolls').scrollLeft"), 40);
    assert_eq!(browser.run(FITS), true);
}
