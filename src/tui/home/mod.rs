//! The first screen: continue a game, or start one.

mod characters;
mod files;
mod saves;
mod start;

pub use files::open_files;
use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
pub use saves::open_save;
use start::Start;

use super::board::big_headline;
use super::popups::Menu;
use super::widgets::{Choice, Flow, Targets, fit, framed, wrapped};
use super::{Action, Context, Input, KeyHint, Screen, Theme, builder};
use crate::store::{Listing, ListingKind, SavedGame, ScenarioFile};

const WIDEST: u16 = 110;
const MENU_WIDTH: u16 = 28;
const EXAMPLES_KEY: char = 'm';

/// Something to do besides starting a scenario.
struct MenuItem {
    key: char,
    label: &'static str,
    help: &'static str,
    run: fn(&[SavedGame], &mut Context) -> Action,
}

/// The place in the menu of the one that needs a saved game.
const CONTINUE: usize = 0;
const MENU: [MenuItem; 9] = [
    MenuItem {
        key: 'c',
        label: "Continue",
        help: "",
        run: |games, _| games.first().map_or(Action::Stay, |game| open_save(&game.path)),
    },
    MenuItem {
        key: 'o',
        label: "Open a saved game",
        help: "Every game is saved after every step.",
        run: |games, _| saves::choose("Open a saved game", games, open_save),
    },
    MenuItem {
        key: 'b',
        label: "Build forces",
        help: "Make a scenario of your own from templates.",
        run: |_, cx| builder::open(cx),
    },
    MenuItem {
        key: 'i',
        label: "Import army lists",
        help: "Play with the lists that you have: from a list builder, a spreadsheet, a blog or a mail.",
        run: |_, cx| super::importer::open(cx),
    },
    MenuItem {
        key: 'd',
        label: "Demonstration",
        help: "Watch a finished game being played, step by step.",
        run: |_, _| saves::demonstration(),
    },
    MenuItem {
        key: 'r',
        label: "Replay a save",
        help: "Step through any game, backwards and forwards, without changing it.",
        run: |games, _| saves::choose("Replay a save", games, saves::replay),
    },
    MenuItem {
        key: 'p',
        label: "Report or printout",
        help: "Open the story of a game, or its rosters and cards, in your browser.",
        run: |games, _| saves::choose("Report or printout: of which game?", games, super::pages::offer),
    },
    MenuItem {
        key: 'a',
        label: "Plain characters",
        help: "Choose plainer characters if the screen shows empty boxes, or finer ones if it can draw them.",
        run: |_, cx| characters::choose(cx),
    },
    MenuItem { key: 'q', label: "Quit", help: "", run: |_, _| Action::Quit },
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    Menu(usize),
    Listing(usize),
}

/// A row of the list of games to start.
enum Starter {
    One(Listing),
    /// The worked rules files and their scenarios, which are too many for a row each.
    Examples(Vec<Listing>),
}

const EXAMPLES_HELP: &str = "Command dice, card decks, order dice, hit and save, and more: play one, or copy its \
file and type in your own book's numbers.";

fn starters(listings: Vec<Listing>) -> Vec<Starter> {
    let (examples, others): (Vec<_>, Vec<_>) = listings.into_iter().partition(Listing::is_worked_example);
    let scenarios = others.iter().filter(|listing| listing.kind == ListingKind::Scenario).count();
    let mut starters: Vec<_> = others.into_iter().map(Starter::One).collect();
    starters.insert(scenarios, Starter::Examples(examples));
    starters
}

fn examples(listings: &[Listing]) -> Action {
    let choice = |listing: &Listing| {
        let own_forces = if listing.kind == ListingKind::Scenario { "" } else { ", with your own forces" };
        Choice::new(listing.clone(), format_args!("{}{own_forces}", listing.title), &listing.summary)
    };
    Action::push(Menu::new("Mechanisms that clubs play", listings.iter().map(choice), |listing, cx| {
        start(&listing, cx)
    }))
}

pub struct HomeScreen {
    games: Vec<SavedGame>,
    starts: Vec<Starter>,
    cursor: Item,
    targets: Targets<Item>,
}

impl HomeScreen {
    pub fn new(cx: &Context) -> Self {
        let games = cx.home.games();
        let cursor = if games.is_empty() { Item::Listing(0) } else { Item::Menu(CONTINUE) };
        Self { games, starts: starters(cx.home.listings()), cursor, targets: Targets::default() }
    }

    fn take(&mut self, item: Item, cx: &mut Context) -> Action {
        self.cursor = item;
        match item {
            Item::Listing(place) => match self.starts.get(place) {
                Some(Starter::One(listing)) => start(listing, cx),
                Some(Starter::Examples(listings)) => examples(listings),
                None => Action::Stay,
            },
            Item::Menu(place) => MENU.get(place).map_or(Action::Stay, |entry| (entry.run)(&self.games, cx)),
        }
    }

    fn row(&self, page: &mut Flow<Item>, item: Item, key: Option<char>, text: &str, note: &str) {
        let is_here = item == self.cursor;
        let room = usize::from(page.width()).saturating_sub(note.len() + 4);
        let spans = [
            Span::raw(if is_here { "▸" } else { " " }),
            Span::styled(format!("{} ", key.unwrap_or(' ')), Theme::KEY),
            Span::styled(fit(text, room), if is_here { Theme::SELECTED } else { Theme::PLAIN }),
            Span::styled(format!(" {note}"), Theme::FAINT),
        ];
        page.line("");
        page.put(spans, Some(item));
        if is_here {
            page.focus();
        }
    }

    fn menu(&self, width: u16) -> Flow<Item> {
        let mut page = Flow::new(width);
        for (place, MenuItem { key, label, .. }) in MENU.iter().enumerate() {
            match (place, self.games.first()) {
                (CONTINUE, None) => page.line(Line::styled("   No game to continue", Theme::FAINT)),
                (CONTINUE, Some(game)) => {
                    self.row(&mut page, Item::Menu(place), Some(*key), &format!("{label} {}", game.name), "")
                }
                _ => self.row(&mut page, Item::Menu(place), Some(*key), label, ""),
            }
        }
        page
    }

    fn scenarios(&self, width: u16) -> Flow<Item> {
        let mut page = Flow::new(width);
        let mut keys = '1'..='9';
        for (place, starter) in self.starts.iter().enumerate() {
            let Starter::One(listing) = starter else {
                self.row(&mut page, Item::Listing(place), Some(EXAMPLES_KEY), "Mechanisms that clubs play...", "many");
                page.line(Line::styled("   With your own forces:", Theme::FAINT));
                continue;
            };
            let title = if listing.title.is_empty() { &listing.id } else { &listing.title };
            let title = if listing.is_own { format!("{title} (yours)") } else { title.clone() };
            self.row(&mut page, Item::Listing(place), keys.next(), &title, &fit(&listing.system, 10));
        }
        page
    }

    fn explanation(&self) -> String {
        match (self.cursor, self.games.first()) {
            (Item::Menu(CONTINUE), Some(game)) => {
                format!("Last played {}: {}", saves::ago(game.played), game.path.display())
            }
            (Item::Menu(place), _) => MENU.get(place).map_or("", |entry| entry.help).to_owned(),
            (Item::Listing(place), _) => match self.starts.get(place) {
                Some(Starter::One(listing)) => listing.summary.clone(),
                _ => EXAMPLES_HELP.to_owned(),
            },
        }
    }

    fn step(&mut self, input: Input) {
        let first_entry = usize::from(self.games.is_empty());
        self.cursor = match (self.cursor, input, input.rows_down(8)) {
            (Item::Menu(_), Input::Right | Input::Tab, _) => Item::Listing(0),
            (Item::Listing(_), Input::Left | Input::Tab, _) => Item::Menu(first_entry),
            (Item::Menu(place), _, Some(rows)) => {
                Item::Menu(place.saturating_add_signed(rows).clamp(first_entry, MENU.len() - 1))
            }
            (Item::Listing(place), _, Some(rows)) => {
                Item::Listing(place.saturating_add_signed(rows).min(self.starts.len().saturating_sub(1)))
            }
            (item, ..) => item,
        };
    }
}

fn start(listing: &Listing, cx: &Context) -> Action {
    let file = match ScenarioFile::find(&cx.home, &listing.id) {
        Ok(file) => file,
        Err(fault) => return saves::failed(fault),
    };
    if listing.kind == ListingKind::Scenario {
        Start::new(&cx.home, file).map_or_else(saves::failed, Action::push)
    } else {
        builder::for_scenario(cx, file.scenario).unwrap_or_else(saves::failed)
    }
}

impl Screen for HomeScreen {
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let area = area.centered(Constraint::Max(WIDEST), Constraint::Max(40));
        let rows = [Constraint::Length(4), Constraint::Length(1), Constraint::Fill(1), Constraint::Length(2)];
        let [name, motto, lists, foot] = Layout::vertical(rows).areas(area);
        if !big_headline(frame, name, "Galloper", Theme::KEY, cx.theme) {
            frame.render_widget(
                Line::styled("G A L L O P E R", Theme::KEY).centered(),
                name.centered_vertically(Constraint::Length(1)),
            );
        }
        let words = "An unofficial assistant for the wargames table. You still need the rule books.";
        frame.render_widget(Line::styled(words, Theme::FAINT).centered(), motto);
        let [left, right] = Layout::horizontal([Constraint::Length(MENU_WIDTH), Constraint::Fill(1)]).areas(lists);
        let (left, right) = (framed(frame, left, ""), framed(frame, right, "Start a game"));
        self.targets = self.menu(left.width).draw(frame, left, 0);
        let scenarios = self.scenarios(right.width);
        self.targets.extend(scenarios.draw(frame, right, scenarios.scroll_for(right.height.into())));
        frame.render_widget(Paragraph::new(wrapped(&self.explanation(), foot.width, Theme::PLAIN)).centered(), foot);
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        let item = match input {
            Input::Enter => Some(self.cursor),
            Input::Click(at) => self.targets.at(at),
            Input::Char(key @ '1'..='9') => self
                .starts
                .iter()
                .positions(|it| matches!(it, Starter::One(_)))
                .nth(('1'..key).count())
                .map(Item::Listing),
            Input::Char(EXAMPLES_KEY) => {
                self.starts.iter().position(|it| matches!(it, Starter::Examples(_))).map(Item::Listing)
            }
            Input::Char(key) => MENU.iter().position(|entry| entry.key == key).map(Item::Menu),
            _ => {
                self.step(input);
                None
            }
        };
        let is_shown = |item: &Item| *item != Item::Menu(CONTINUE) || !self.games.is_empty();
        item.filter(is_shown).map_or(Action::Stay, |item| self.take(item, cx))
    }

    fn keys(&self, _: &Context) -> Vec<KeyHint> {
        let shown = [("Enter", "choose"), ("Arrows", "move"), ("1-9", "start a scenario"), ("q", "quit")];
        let menu = MENU
            .iter()
            .filter(|entry| entry.key != 'q')
            .map(|entry| KeyHint::new(entry.key, entry.label.to_lowercase()).minor());
        shown.into_iter().map(|(key, label)| KeyHint::new(key, label)).chain(menu).collect()
    }

    /// Games may have been played since, and scenarios built.
    fn resume(&mut self, cx: &mut Context) -> Action {
        let latest = |games: &[SavedGame]| games.first().map(|game| (game.path.clone(), game.played));
        let fresh = Self::new(cx);
        let cursor = if latest(&fresh.games) == latest(&self.games) { self.cursor } else { fresh.cursor };
        *self = Self { cursor, ..fresh };
        Action::Stay
    }
}
