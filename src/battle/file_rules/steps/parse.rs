//! Reads steps, and finds those that could never run.

use itertools::Itertools;
use winnow::Parser;
use winnow::combinator::separated;
use winnow::stream::Stream;

use super::{Action, Branch, Calling, Change, Effect, Local, MOST_REPEATS, Phrase, Rolling, Step, Voice};
use crate::battle::file_rules::formula::input::{
    Input, MINUS, Parsed, fail, nested, note, rest, symbol, takes, takes_symbol, word_at,
};
use crate::battle::file_rules::formula::parse::{band, select, term, throw, tree};
use crate::battle::file_rules::formula::{Band, Called, Feature, Lexicon, PhraseContext, Selector, Tree};
use crate::battle::file_rules::table::OWN_KEYS;
use crate::battle::file_rules::{Flow, STRENGTH, Span};
use crate::engine::{DiceSum, Id, ParamName, text};

/// The most things that one throw counts.
const MOST_BANDS: usize = 20;

const FLOWS: [(&str, Feature, Flow); 8] = [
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
const OPENINGS: [&str; 19] = [
    "let", "if", "else", "repeat", "say", "result", "refuse", "stop", "mark", "unmark", "roll", "destroy", "win",
    "defeat", "order", "spend", "pick", "pool", "discard",
];

/// The names that a line's `let` steps give. They are gathered first, since a name may be used before it is given.
pub fn names_given(line: &str) -> impl Iterator<Item = &str> {
    let lists = line.split([';', ':']).filter_map(|part| {
        let (first, list) = part.trim_start().split_once(char::is_whitespace)?;
        Some(list.split_once('=').filter(|_| first.eq_ignore_ascii_case("let"))?.0)
    });
    lists.flat_map(|list| list.split(',')).map(str::trim).filter(|name| is_a_name(name))
}

fn is_a_name(word: &str) -> bool {
    let is_reserved = ["and", "or", "not", "roll", "draw", "any", "to"].iter().any(|it| word.eq_ignore_ascii_case(it));
    word.starts_with(char::is_alphabetic)
        && word.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
        && Id::typed(word).is_ok()
        && word.parse::<DiceSum>().is_err()
        && !is_reserved
}

/// Reads one line on to the end of the steps so far, to whose last `if` an `else` belongs.
pub fn line(input: &mut Input, steps: &mut Vec<Step>) -> Parsed<()> {
    list(input, steps, true)
}

/// An `if` in place of one that could not be read.
pub fn stand_in_if() -> Step {
    Step::If(vec![Branch { test: Some(Tree::unknown()), body: Vec::new() }])
}

fn list(input: &mut Input, steps: &mut Vec<Step>, is_whole_line: bool) -> Parsed<()> {
    let mut is_first = is_whole_line;
    loop {
        let at = rest(input);
        if matches!(steps.last(), Some(Step::Stop)) {
            note(input, at, |_| "this step can never run: it comes after `stop`".to_owned());
        }
        if !starts_a_change(input, at) && takes(input, "else") {
            otherwise(input, at, steps)?;
        } else {
            steps.push(step(input, is_first)?);
        }
        let Some(after) = rest(input).strip_prefix(';') else { return Ok(()) };
        // An `else` ends the body of its `if`.
        let is_else = word_at(after.trim_start()).eq_ignore_ascii_case("else");
        if is_else && !is_whole_line && !matches!(steps.last(), Some(Step::If(_))) {
            return Ok(());
        }
        (input.input, is_first) = (after, false);
        if rest(input).is_empty() {
            return Ok(());
        }
    }
}

fn body(input: &mut Input, usage: &str) -> Parsed<Vec<Step>> {
    if !takes_symbol(input, ":") {
        let at = rest(input);
        let cause = if at.starts_with(')') { "this `)` closes no bracket" } else { "a colon is missing here" };
        return fail(at, format!("{cause}: write `{usage}: STEP`"));
    }
    let mut steps = Vec::new();
    nested(input, |input| list(input, &mut steps, false))?;
    Ok(steps)
}

fn branch(input: &mut Input, earlier: &[Branch]) -> Parsed<Branch> {
    let at = rest(input);
    let test = tree(input)?;
    let is_repeated = earlier.iter().flat_map(|branch| &branch.test).any(|it| text::same_word(&it.text, &test.text));
    if test.constant() == Some(0) {
        note(input, at, |_| format!("this step can never run: `{}` is never true", test.text));
    } else if is_repeated {
        note(input, at, |_| format!("this step can never run: an `if` before it has taken `{}`", test.text));
    }
    Ok(Branch { test: Some(test), body: body(input, "if FORMULA")? })
}

/// The branches to which an `else` adds: those of the last `if`, or of one that ends its own `else`.
fn open_branches(steps: &mut [Step]) -> Option<&mut Vec<Branch>> {
    let Some(Step::If(branches)) = steps.last_mut() else { return None };
    if branches.last()?.test.is_some() { Some(branches) } else { open_branches(&mut branches.last_mut()?.body) }
}

fn otherwise(input: &mut Input, at: &str, steps: &mut [Step]) -> Parsed<()> {
    let Some(branches) = open_branches(steps) else {
        return fail(at, "this `else` can never run: it must come straight after an `if` that has no `else` yet");
    };
    if let Some(test) = branches.iter().flat_map(|it| &it.test).find(|test| test.constant().is_some_and(|it| it != 0)) {
        note(input, at, |_| format!("this `else` can never run: `{}` is always true", test.text));
    }
    let before = input.input;
    takes_symbol(input, ":");
    let added = if takes(input, "if") {
        branch(input, branches)?
    } else {
        input.input = before;
        Branch { test: None, body: body(input, "else")? }
    };
    branches.push(added);
    Ok(())
}

fn step(input: &mut Input, is_first: bool) -> Parsed<Step> {
    let at = rest(input);
    if starts_a_change(input, at) {
        return effect(input).map(Step::Effect);
    }
    if let Some(voice) = Voice::ALL.iter().find(|voice| takes(input, voice.word())) {
        return Ok(Step::Speak(*voice, phrases(input, is_first)?));
    }
    if takes(input, "let") {
        naming(input)
    } else if takes(input, "if") {
        Ok(Step::If(vec![branch(input, &[])?]))
    } else if takes(input, "repeat") {
        let (at, times) = (rest(input), tree(input)?);
        match times.constant() {
            Some(..=0) => note(input, at, |_| format!("this step can never run: it repeats {} times", times.text)),
            Some(times) if times > MOST_REPEATS => {
                note(input, at, |_| format!("`repeat` runs at most {MOST_REPEATS} times"))
            }
            _ => {}
        }
        Ok(Step::Repeat(times, body(input, "repeat FORMULA")?))
    } else if after_run(input, at).is_some() {
        calling(input, None)
    } else if takes(input, "stop") {
        Ok(Step::Stop)
    } else {
        effect(input).map(Step::Effect)
    }
}

fn starts_a_change(input: &Input, text: &str) -> bool {
    let after = input.state.words.tracks.longest(text).map(|(length, _)| text[length..].trim_start());
    after.is_some_and(|after| after.starts_with(MINUS) || after.starts_with(['+', '=']))
}

fn starts_a_step(input: &Input, text: &str) -> bool {
    let word = word_at(text).to_lowercase();
    let is_flow = FLOWS.iter().any(|(words, ..)| text.to_lowercase().starts_with(words));
    let after_selector = Selector::from_word(&word).and_then(|_| text.get(word.len()..)).map(str::trim_start);
    let is_a_selected_step = |after: &str| Selector::from_word(word_at(after)).is_none() && starts_a_step(input, after);
    OPENINGS.contains(&word.as_str())
        || is_flow
        || runs_a_table(input, text)
        || starts_a_change(input, text)
        || after_selector.is_some_and(is_a_selected_step)
}

/// A text ends at a `;`, except that one which starts its line keeps any that no step follows.
fn phrases(input: &mut Input, is_first: bool) -> Parsed<Vec<Phrase>> {
    let (start, mut phrases) = (rest(input), Vec::new());
    loop {
        let text = input.input;
        let ends_it =
            |(at, sign): &(usize, &str)| *sign != ";" || !is_first || starts_a_step(input, text[at + 1..].trim_start());
        let end = text.match_indices([';', '{', '}']).find(ends_it).map_or(text.len(), |(at, _)| at);
        phrases.extend((end > 0).then(|| Phrase::Words(input.next_slice(end).to_owned())));
        let at = input.input;
        match at.chars().next() {
            Some('}') => return fail(at, "this `}` closes no bracket"),
            Some('{') => input.input = &at[1..],
            _ if phrases.is_empty() => return fail(start, "the text is missing here"),
            _ => return Ok(phrases),
        }
        phrases.push(Phrase::Number(tree(input)?));
        if !takes_symbol(input, "}") {
            return fail(at, "this `{` is never closed, or holds more than one formula");
        }
    }
}

fn local(input: &mut Input) -> Parsed<Local> {
    let at = rest(input);
    let written = at.split([',', '=']).next().unwrap_or_default().trim_end();
    let Some(&slot) = input.state.locals.get(written).filter(|_| is_a_name(written) && at.contains('=')) else {
        return fail(at, "write `let NAME = ...`, where the name is one word of your own that starts with a letter");
    };
    let name = Id::new(input.next_slice(written.len()));
    let has_key = input.state.context == PhraseContext::Roll && !OWN_KEYS.contains(&name.key());
    Ok(Local { key: has_key.then(|| ParamName::new(name.key())), name, slot })
}

fn naming(input: &mut Input) -> Parsed<Step> {
    let start = rest(input);
    let names: Vec<Local> = separated(1.., local, symbol(",")).parse_next(input)?;
    symbol("=").parse_next(input)?;
    if let Some(twice) = names.iter().map(|local| &local.name).duplicates().next() {
        return fail(start, format!("`{twice}` is named twice"));
    }
    let at = rest(input);
    // A marker or a number may be called `run` too.
    let is_known = input.state.words.stats.get("run").is_some() || input.state.locals.get("run").is_some();
    let is_known = is_known || input.state.fallbacks.get("run").is_some();
    if let ([name], true) = (&names[..], runs_a_table(input, at) || (!is_known && after_run(input, at).is_some())) {
        return calling(input, Some(name.clone()));
    }
    let is_dice = ["target roll", "roll", "target draw", "draw"].into_iter().find(|words| takes(input, words));
    let Some(verb) = is_dice else {
        let [name] = <[Local; 1]>::try_from(names).or_else(|_| {
            fail(at, "several names are for the counts of one throw: `let A, B = roll 3d6 count 4+, 6`")
        })?;
        return Ok(Step::Let(name, tree(input)?));
    };
    let is_targets = verb.starts_with("target");
    if is_targets {
        select(input, at, Selector::Target);
    }
    input.state.uses.rolled.extend(names.iter().map(|local| local.slot));
    let (count, dice) = if verb.ends_with("roll") {
        throw(input).map(|(count, dice)| (count, Some(dice)))?
    } else {
        require(input, at, "draw", Feature::Pack);
        let is_counted = rest(input).starts_with(|c: char| c == '(' || c.is_ascii_digit());
        (is_counted.then(|| term(input)).transpose()?, None)
    };
    let at = rest(input);
    let plus = (at.starts_with('+') || at.starts_with(MINUS)).then(|| tree(input)).transpose()?;
    let bands = if takes(input, "count") { bands(input, dice.as_ref())? } else { Vec::new() };
    if !bands.is_empty() && plus.is_some() {
        return fail(
            at,
            "nothing is added to dice that are counted: change the band instead, as in `count (4 - mods)+`",
        );
    }
    if names.len() != bands.len().max(1) {
        let (names, bands) = (text::counted(names.len() as u32, "name", "names"), bands.len());
        return fail(start, format!("this has {names}, and counts {bands}: after `count`, give a band for each name"));
    }
    Ok(Step::Roll(Rolling { names, is_targets, count, dice, bands, plus }))
}

/// What follows `run` or `target run`, if the text starts so.
fn after_run<'t>(input: &Input, text: &'t str) -> Option<&'t str> {
    let after =
        |word: &str, text: &'t str| word_at(text).eq_ignore_ascii_case(word).then(|| text[word.len()..].trim_start());
    let text = after("target", text).unwrap_or(text);
    after("run", text).filter(|_| !starts_a_change(input, text))
}

fn runs_a_table(input: &Input, text: &str) -> bool {
    after_run(input, text).is_some_and(|after| input.state.words.tables.longest(after).is_some())
}

/// `target run TABLE ASK = FORMULA, ASK = FORMULA`
fn calling(input: &mut Input, name: Option<Local>) -> Parsed<Step> {
    let (at, words) = (rest(input), input.state.words.clone());
    if input.state.context != PhraseContext::Roll {
        return fail(at, "only a table can `run` another; write `roll TABLE`");
    }
    let is_targets = takes(input, "target");
    input.state.uses.target |= is_targets;
    takes(input, "run");
    let table = listed(input, "table", &words.tables)?;
    let answer = |input: &mut Input| {
        let at = rest(input);
        let ask = input.next_slice(word_at(at).len());
        if ask.is_empty() || !takes_symbol(input, "=") {
            return fail(at, "after the table, give its asks as `NAME = FORMULA`, with commas between them");
        }
        Ok((Id::new(ask), tree(input)?))
    };
    let has_asks = !rest(input).is_empty() && !input.input.starts_with(';');
    let asks: Vec<(Id, Tree)> =
        if has_asks { separated(1.., answer, symbol(",")).parse_next(input)? } else { Vec::new() };
    let given = asks.iter().map(|(ask, _)| ask.clone()).collect_vec();
    if let Some(twice) = given.iter().duplicates().next() {
        return fail(at, format!("`{twice}` is named twice"));
    }
    input.state.uses.runs.push(Called { table: table.clone(), asks: given, needs_score: name.is_some() });
    Ok(Step::Run(Calling { table, is_targets, asks, name }))
}

fn bands(input: &mut Input, dice: Option<&DiceSum>) -> Parsed<Vec<Band>> {
    let start = rest(input);
    let alike = dice.map(|dice| dice.alike().filter(|it| dice.first().count == it.count).ok_or(())).transpose();
    let alike = alike.or_else(|()| fail(start, "dice that are counted are of one kind, such as 3d6"))?;
    let checked = |input: &mut Input| {
        let (at, band) = (rest(input), band(input)?);
        if let (Ok(span), Some(dice)) = (band.span(|end| end.constant().ok_or(())), alike)
            && span.shared(Span::new(1, dice.die.sides())).is_none()
        {
            note(input, at, |_| format!("no face of a {} is in this band", dice.die));
        }
        Ok(band)
    };
    let bands: Vec<Band> = separated(1.., checked, symbol(",")).parse_next(input)?;
    if bands.len() > MOST_BANDS { fail(start, format!("one throw has at most {MOST_BANDS} bands")) } else { Ok(bands) }
}

fn require(input: &mut Input, at: &str, words: &str, feature: Feature) {
    if !input.state.words.features.contains(&feature) {
        note(input, at, |_| format!("`{words}` needs {}", feature.needs()));
    }
}

fn effect(input: &mut Input) -> Parsed<Effect> {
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

fn is_dice(text: &str) -> bool {
    text.starts_with('(') || DiceSum::take_dice(&mut &*text).is_some()
}

fn amount(input: &mut Input) -> Parsed<Option<Tree>> {
    (!rest(input).is_empty() && !input.input.starts_with(';')).then(|| tree(input)).transpose()
}

/// One of the file's ids.
fn listed(input: &mut Input, what: &str, ids: &Lexicon<Id>) -> Parsed<Id> {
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
