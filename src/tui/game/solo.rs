//! Playing against Galloper: giving it a side, and when it speaks.

use itertools::Itertools;
use ratatui::text::{Line as Row, Span};
use unicode_width::UnicodeWidthStr;

use crate::engine::{CommonSettings, Counter, Go, Line, Logged, Tone, View, text};
use crate::opponent::Decision;
use crate::output::text::name_of;
use crate::tui::dialog::Instruction;
use crate::tui::opposition::Cue;
use crate::tui::popups::{Offer, Pager};
use crate::tui::widgets::{fit, wrapped};
use crate::tui::{Action, Context, OpenGame, Theme};

/// Far more secret steps than Galloper plays in a row.
const MOST_SECRET_STEPS: usize = 200;

/// A key for each side, with the side's name and the line that gives it to Galloper.
fn sides_to_give(view: &View) -> impl Iterator<Item = (char, &str, Line)> {
    let line = |side| Line::new("setting").key(CommonSettings::OPPONENT, side);
    view.sides().zip('1'..='9').map(move |(side, key)| (key, side.name.as_str(), line(&side.id)))
}

/// It takes one key, since stepping through the sides would show each one's secrets on the way.
pub fn choose_side(open_game: &OpenGame) -> Action {
    let offer = Offer::new("Opponent", "Which side should Galloper play? The screen then shows the other's view.");
    let nobody = ('0', "Neither", Line::new("setting").key(CommonSettings::OPPONENT, "none"));
    let ways = sides_to_give(open_game.view()).chain([nobody]);
    Action::push(ways.fold(offer, |offer, (key, name, line)| offer.way(key, name, move |_| Action::play(line.clone()))))
}

/// A new battle's sheet, with a key for each side that Galloper could play.
pub fn with_the_offer(sheet: Pager, open_game: &OpenGame) -> Pager {
    let is_open = open_game.game().has_an_opponent() && open_game.game().opponent().is_none();
    let sides = sides_to_give(open_game.view()).filter(|_| is_open);
    sides.fold(sheet, |sheet, (key, name, line)| sheet.way(key, format!("Galloper: {name}"), line))
}

/// Galloper's secret steps go with the step before them, since the player does not know of them.
pub fn undo(open_game: &OpenGame) -> Line {
    let game = open_game.game();
    let latest = game.numbered_steps(open_game.reader()).next().filter(|_| open_game.is_solo());
    match latest.map_or(0, |(number, _)| game.steps().0 - number) {
        0 => Line::new("undo"),
        unseen => Line::new("undo").word(unseen + 1),
    }
}

/// What Galloper says unasked. It says nothing after an undo, which it would otherwise play again at once.
pub fn take_cue(cx: &mut Context) -> Action {
    let Some(open_game) = &mut cx.open_game else { return Action::Stay };
    let (done, all) = open_game.game().steps();
    let Some(cue) = open_game.opposition.cue.take().filter(|_| open_game.game().opponent().is_some()) else {
        return Action::Stay;
    };
    if let Err(why) = open_game.session().weights() {
        cx.warn(format_args!("Galloper cannot play: {why}"));
        return Action::Stay;
    }
    let action = match cue {
        Cue::ThinkAgain => instruct(cx),
        Cue::Answer if done == all => answer(cx),
        Cue::Answer => None,
    };
    // Whatever it has just played is not news to it.
    cx.open_game.iter_mut().for_each(|open_game| open_game.opposition.cue = None);
    action.unwrap_or(Action::Stay)
}

/// Its next instruction, if it has one.
pub fn instruct(cx: &mut Context) -> Option<Action> {
    speak(cx, |_| true)
}

/// The same, but only in a go that is not its own.
pub fn answer(cx: &mut Context) -> Option<Action> {
    speak(cx, |decision| decision.go != Go::Ours)
}

fn speak(cx: &mut Context, is_wanted: fn(&Decision) -> bool) -> Option<Action> {
    for _ in 0..MOST_SECRET_STEPS {
        let open_game = cx.open_game.as_mut()?;
        let decision = open_game.instruction().filter(|decision| is_wanted(decision))?.clone();
        let deploys = decision.mv.lines.iter().all(|line| line.verb == "at");
        if decision.go == Go::Ours {
            open_game.put_off_next();
        }
        if !deploys && !decision.is_secret {
            return Some(Instruction::open(decision, cx));
        }
        if decision.play(|mv| open_game.play(mv)).is_err() {
            // The refusal could name a secret.
            open_game.opposition.decline(&decision.mv.lines);
        } else if deploys {
            return Some(deployment(open_game));
        } else if seen_of_latest(open_game).is_some_and(|step| decision.go == Go::Ours || has_work(&step)) {
            return Some(Action::Stay);
        }
    }
    None
}

/// What the player knows of the latest step, if anything.
fn seen_of_latest(open_game: &OpenGame) -> Option<Logged> {
    let (number, step) = open_game.game().numbered_steps(open_game.reader()).next()?;
    (number == open_game.game().steps().0 && !step.log.is_empty()).then_some(step)
}

fn has_work(step: &Logged) -> bool {
    step.log.iter().any(|entry| entry.tone == Tone::Do)
}

/// Where to put each of its blinds and units.
fn deployment(open_game: &OpenGame) -> Action {
    let (view, side) = (open_game.view(), open_game.game().opponent().unwrap_or_default());
    let counters = view.ground.iter().flat_map(|ground| &ground.counters);
    let row = |counter: &Counter| {
        let piece = view.piece(&counter.piece);
        let what = match piece {
            Some(blind) if counter.is_blind => format!("blind {}", blind.tag),
            _ => piece.map(|unit| unit.tag.clone()).unwrap_or_default(),
        };
        [counter.label.to_string(), what, counter.at.to_string(), counter.whereabouts.clone()]
    };
    let rows = counters.filter(|counter| counter.side.as_ref() == Some(&side)).map(row).collect_vec();
    let title = format!("Galloper deploys {}", name_of(view, &side));
    let lay_out = move |width| {
        let example = rows.first().and_then(|[_, _, spot, _]| Some((spot, spot.split_once('/')?)));
        let key = example.map(|(spot, (east, north))| {
            format!(" {spot} is {east} inches from the west edge and {north} from the south.")
        });
        let mut lines = wrapped(&format!("Put these on the table.{}", key.unwrap_or_default()), width, Theme::PLAIN);
        let cell = |row: &[String; 4], nth: usize, style| {
            let widest = rows.iter().map(|row| row[nth].width()).max().unwrap_or(0);
            Span::styled(fit(&row[nth], widest + 2), style)
        };
        lines.push(Row::default());
        lines.extend(rows.iter().map(|row| {
            // Far from any place, the description only repeats the figures.
            let place = Some(text::capitalised(&row[3])).filter(|place| !place.contains("west edge"));
            let cells = [cell(row, 0, Theme::KEY), cell(row, 1, Theme::PLAIN), cell(row, 2, Theme::STRONG)];
            Row::from_iter(cells.into_iter().chain(place.map(Span::raw)))
        }));
        lines.push(Row::default());
        let next = "Then deploy your own. On the map (g) you can see both sides, and say where yours are.";
        lines.extend(wrapped(next, width, Theme::PLAIN));
        lines
    };
    Action::push(Pager::new(&title, lay_out).passing())
}
