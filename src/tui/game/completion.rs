//! What may come next in a command line that is being typed.

use itertools::Itertools;

use crate::engine::{Line, Offer, Spec, Written};
use crate::tui::OpenGame;

#[derive(Default)]
pub struct Completions {
    /// The text before the word that is being completed.
    pub stem: String,
    pub words: Vec<String>,
    /// How the verb is written.
    pub usage: String,
}

pub fn complete(open_game: &OpenGame, text: &str) -> Completions {
    let (game, viewer) = (open_game.game(), open_game.viewer());
    let (before, word) = split_after(text, &[' ', ';']);
    let (word_stem, begun) = split_after(word, &['=', ',']);
    let line = Line::split(split_after(before, &[';']).1).ok().and_then(|lines| lines.into_iter().next());
    let verbs = open_game.verbs();
    let spec =
        verbs.iter().map(|(spec, _)| spec).find(|spec| line.as_ref().map_or(word, |line| &line.verb) == spec.name);
    let values = |line: &Line, name: &str| {
        game.suggest(viewer, line, name).picks.into_iter().map(|pick| pick.value).collect_vec()
    };

    let words = match (&line, word.split_once('=')) {
        (None, _) => verbs
            .iter()
            .filter(|(_, offer)| *offer != Offer::Hidden)
            .map(|(spec, _)| spec.name.to_owned())
            .sorted()
            .collect(),
        (Some(line), Some((key, _))) => values(line, &key.to_lowercase()),
        (Some(line), None) => {
            let params = game.params(viewer, line);
            let next_word = params.iter().filter(|param| param.place != Written::Key).nth(line.words.len());
            let mut words = next_word.map(|param| values(line, &param.name)).unwrap_or_default();
            if next_word.is_some() && !begun.is_empty() {
                words.extend(
                    open_game.view().pieces.iter().filter(|piece| piece.in_play).map(|piece| piece.id.to_string()),
                );
            }
            let keys = params
                .iter()
                .filter(|param| param.place == Written::Key && !line.keys.iter().any(|(key, _)| *key == param.name));
            let may_give_keys = word_stem.is_empty() && next_word.is_none_or(|param| !param.required);
            words.extend(keys.filter(|_| may_give_keys).map(|param| format!("{}=", param.name)));
            words
        }
    };
    let begun = begun.to_lowercase();
    Completions {
        stem: format!("{before}{word_stem}"),
        words: words.into_iter().filter(|word| word.to_lowercase().starts_with(&begun)).unique().collect(),
        usage: spec.map(Spec::usage).unwrap_or_default(),
    }
}

/// The text up to and with the last of these characters, and the rest.
fn split_after<'t>(text: &'t str, ends: &[char]) -> (&'t str, &'t str) {
    text.split_at_checked(text.rfind(ends).map_or(0, |place| place + 1)).unwrap_or(("", text))
}
