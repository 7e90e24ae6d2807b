//! Reads the steps that change the game.

use winnow::stream::Stream;

use crate::battle::file_rules::formula::input::{Input, MINUS, Parsed, fail, note, rest, takes, word_at};
use crate::battle::file_rules::formula::parse::{band, select, throw, tree};
use crate::battle::file_rules::formula::{Feature, Lexicon, PhraseContext, Selector, Tree};
use crate::battle::file_rules::steps::{Action, Change, Effect};
use crate::battle::file_rules::{Flow, STRENGTH};
use crate::engine::{DiceSum, Id, text};

pub const FLOWS: [(&str, Feature, Flow); 8] = [
    ("go again", Feature::Goes, Flow::GoAgain),
    ("go first", Feature::Lead, Flow::GoFirst),
    ("end go", Feature::Turn, Flow::EndGo),
    ("end turn", Feature::Turn, Flow::EndTurn),
    ("keep die", Feature::Bag, Flow::KeepDie),
    ("return hand", Feature::Hands, Flow::ReturnHand),
    ("shuffle pack", Feature::Pack, Flow::ShufflePack),
    ("reveal", Feature::Blinds, Flow::Reveal),
];

/// The other words with which a step can start.
pub const OPENINGS: [&str; 19] = [
    "let", "if", "else", "repeat", "say", "result", "refuse", "stop", "mark", "unmark", "roll", "destroy", "win",
    "defeat", "order", "spend", "pick", "pool", "discard",
];

pub fn effect(input: &mut Input) -> Parsed<Effect> {
    let at = rest(input);
    let has_selector = !starts_a_change(input, at);
    let selector = Selector::ALL.iter().find(|it| has_selector && takes(input, it.word())).copied().unwrap_or_default();
    if let Some(after) = input.input.strip_prefix('.') {
        input.input = after;
    }
    select(input, at, selector);
    let action = action(input, at)?;
    let text = at[..at.len() - input.input.len()].trim_end().to_owned();
    if matches!(action, Action::Win | Action::Defeat) {
        input.state.uses.victory = true;
        if input.state.context == PhraseContext::Event || selector == Selector::All {
            note(input, at, |_| format!("`{text}` would fall on both sides; put it where one side is meant"));
        }
    }
    Ok(Effect { text, selector, action })
}

fn action(input: &mut Input, start: &str) -> Parsed<Action> {
    let (at, words) = (rest(input), input.state.words.clone());
    if starts_a_change(input, at) {
        return change(input, start);
    }
    if let Some((phrase, feature, flow)) = FLOWS.into_iter().find(|(phrase, ..)| takes(input, phrase)) {
        require(input, at, phrase, feature);
        return Ok(Action::Flow(flow));
    }
    let word = word_at(at).to_lowercase();
    let opening = OPENINGS.into_iter().find(|opening| takes(input, opening));
    Ok(match opening {
        Some("mark") => Action::Mark(listed(input, "marker", &words.markers)?, amount(input)?),
        Some("unmark") => Action::Unmark(listed(input, "marker", &words.markers)?),
        Some("roll") if words.tables.longest(rest(input)).is_none() && is_dice(input.input) => {
            return fail(at, "dice need a name: write `let NAME = roll ...`");
        }
        Some("roll") => Action::Roll(listed(input, "table", &words.tables)?),
        Some("destroy") => {
            input.state.uses.strength = true;
            Action::Destroy
        }
        Some("order") => Action::Flow(Flow::Order(listed(input, "order", &words.orders)?)),
        Some("win") => Action::Win,
        Some("defeat") => Action::Defeat,
        Some("spend") => {
            require(input, at, &word, Feature::Hands);
            Action::Spend(listed(input, "card", &words.cards)?, amount(input)?)
        }
        Some("pick") => {
            require(input, at, &word, Feature::Turn);
            Action::Pick(amount(input)?)
        }
        Some("pool") => {
            require(input, at, &word, Feature::Pool);
            let (count, dice) = throw(input)?;
            let alike = dice.alike().map_or_else(|| fail(at, "a pool's dice are of one kind, such as 5d6"), Ok)?;
            Action::Pool(count.or(Some(i64::from(alike.count).into())), alike.die)
        }
        Some("discard") => {
            require(input, at, &word, Feature::Pool);
            Action::Discard(band(input)?)
        }
        Some(_) => return fail(start, format!("nothing stands before `{word}`")),
        None => change(input, start)?,
    })
}

pub fn starts_a_change(input: &Input, text: &str) -> bool {
    let after = input.state.words.tracks.longest(text).map(|(length, _)| text[length..].trim_start());
    after.is_some_and(|after| after.starts_with(MINUS) || after.starts_with(['+', '=']))
}

pub fn require(input: &mut Input, at: &str, words: &str, feature: Feature) {
    if !input.state.words.features.contains(&feature) {
        note(input, at, |_| format!("`{words}` needs {}", feature.needs()));
    }
}

fn is_dice(text: &str) -> bool {
    text.starts_with('(') || DiceSum::take_dice(&mut &*text).is_some()
}

fn amount(input: &mut Input) -> Parsed<Option<Tree>> {
    (!rest(input).is_empty() && !input.input.starts_with(';')).then(|| tree(input)).transpose()
}

/// One of the file's ids.
pub fn listed(input: &mut Input, what: &str, ids: &Lexicon<Id>) -> Parsed<Id> {
    let at = rest(input);
    let written = at.split(|c: char| c.is_whitespace() || c == ';').next().unwrap_or_default();
    if written.is_empty() {
        return fail(at, format!("the name of a {what} is missing here"));
    }
    input.next_slice(written.len());
    Ok(ids.get(written).cloned().unwrap_or_else(|| {
        let hint = if ids.names().next().is_none() { "; none is declared" } else { "" };
        note(input, at, |_| text::unknown(what, written, ids.names()) + hint);
        Id::default()
    }))
}

fn change(input: &mut Input, start: &str) -> Parsed<Action> {
    let (at, words) = (rest(input), input.state.words.clone());
    let found = words.tracks.longest(at);
    let written = input.next_slice(found.map_or(word_at(at).len(), |(length, _)| length));
    let change = match rest(input).chars().next() {
        Some('+') if !written.is_empty() => Change::Raise,
        Some('=') if !written.is_empty() => Change::Set,
        Some(sign) if MINUS.contains(&sign) && !written.is_empty() => Change::Lower,
        _ => return fail(at, not_a_step(start, written, found.is_some())),
    };
    input.next_token();
    if change != Change::Set && input.input.starts_with('=') {
        return fail(at, format!("write `{written} +1` or `{written} -1`, with no `=`"));
    }
    let (track, keeper) = found.map(|(_, track)| track.clone()).unwrap_or_else(|| {
        note(input, at, |scope| match scope.locals.get(written) {
            Some(_) => format!("`{written}` is not a track: to give it a new value, write `let {written} = ...`"),
            None => text::unknown("track", written, words.tracks.names()),
        });
        Default::default()
    });
    input.state.uses.strength |= track.is(STRENGTH);
    Ok(Action::Change { track, keeper, change, amount: tree(input)? })
}

fn not_a_step(start: &str, first: &str, is_track: bool) -> String {
    let whole = start.split(';').next().unwrap_or_default().trim_end();
    if whole.is_empty() {
        return "a step is missing here".to_owned();
    }
    if is_track {
        return format!("`{whole}` is not an effect: write \"{first} +1\", \"{first} -1\" or \"{first} =0\"");
    }
    let known =
        OPENINGS.into_iter().chain(FLOWS.map(|(words, ..)| words)).chain(Selector::ALL.iter().map(|it| it.word()));
    let hint = match first.to_lowercase().as_str() {
        "while" | "for" | "until" | "goto" | "loop" => "the only loop is `repeat FORMULA: STEP`".to_owned(),
        "go" | "end" => "write `go again`, `go first`, `end go` or `end turn`".to_owned(),
        _ => match text::nearest(first, known).filter(|near| strsim::damerau_levenshtein(near, first) <= 2) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "write \"TRACK +1\", \"mark MARKER\", \"let NAME = ...\", \"if FORMULA: STEP\" or \"say TEXT\", \
                     in which a `;` starts another step"
                .to_owned(),
        },
    };
    format!("`{whole}` is not an effect or a step; {hint}")
}
