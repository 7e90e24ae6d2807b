//! Makes a game's report or its printout, and opens it in the browser.

use std::error::Error;
use std::path::{Path, PathBuf};

use super::popups::Offer;
use super::{Action, Context};
use crate::engine::Viewer;
use crate::output::print::{self, Origin};
use crate::output::report::{self, Format};
use crate::store::{self, PageKind, Reader};

#[derive(Clone, Copy)]
enum Page {
    Report,
    Printout,
}

impl Page {
    fn name(self) -> &'static str {
        match self {
            Self::Report => "report",
            Self::Printout => "printout",
        }
    }
}

pub fn offer(save: &Path) -> Action {
    let asking_whose = |page| {
        let save = save.to_owned();
        move |cx: &mut Context| cx.or_warn(ask_whose(page, &save).map_err(|error| error.to_string()))
    };
    Action::push(
        Offer::new("Report or printout", "The page is kept beside the save, and opens in your browser.")
            .way('r', "The report: the story, the losses and the luck of the dice", asking_whose(Page::Report))
            .way('p', "The printout: rosters to play from, cards and labels", asking_whose(Page::Printout)),
    )
}

/// The sides and the umpire have the keys of their private views.
fn ask_whose(page: Page, save: &Path) -> Result<Action, store::Error> {
    let view = Reader::open(save)?.game().view(&Viewer::Table);
    let sides = view
        .sides()
        .zip('1'..='9')
        .map(|(side, key)| (key, format!("{}, with that side's secrets", side.name), Viewer::Player(side.id.clone())));
    let everyone = ('e', "Everyone: it shows no secrets".to_owned(), Viewer::Table);
    let umpire = ('0', "The umpire, or everyone once the game is over: it shows all".to_owned(), Viewer::Umpire);
    let mut offer = Offer::new("Report or printout", format!("Whom is the {} for?", page.name()));
    for (key, label, viewer) in [everyone].into_iter().chain(sides).chain([umpire]) {
        let save = save.to_owned();
        offer = offer.way(key, label, move |cx| show(page, &save, &viewer, cx));
    }
    Ok(Action::push(offer))
}

fn show(page: Page, save: &Path, viewer: &Viewer, cx: &mut Context) -> Action {
    match write(page, save, viewer).map(|path| ((cx.browser)(&path), path)) {
        Ok((Ok(()), path)) => cx.say(format_args!("Your browser is opening {}", path.display())),
        Ok((Err(_), path)) => cx.warn(format_args!("No browser could be started. The page is {}", path.display())),
        Err(why) => cx.warn(format_args!("The {} could not be made. {why}", page.name())),
    }
    Action::Stay
}

/// Each viewer's page has a name of its own, so that one with secrets never takes the place of one that is shared.
fn write(page: Page, save: &Path, viewer: &Viewer) -> Result<PathBuf, Box<dyn Error>> {
    let mut game = Reader::open(save)?.into_game();
    let text = match page {
        Page::Report => report::write(game.as_mut(), viewer, Format::Html)?,
        Page::Printout => print::write(game.as_ref(), viewer, Origin::Save)?,
    };
    let name = match viewer {
        Viewer::Table => page.name().to_owned(),
        Viewer::Umpire => format!("{}-umpire", page.name()),
        Viewer::Player(side) => format!("{}-{side}", page.name()),
    };
    let path = store::page_path(&store::full_path(save)?, &name, "html");
    store::write_page(&path, &text, PageKind::Html)?;
    Ok(path)
}
