//! A draft's questions, as groups of buttons. On a phone a value holds for every row.

use itertools::Itertools;

use super::controls::{Button, Group, Tap, Tokens};
use crate::engine::text::{capitalised, is_unsafe, same_word};
use crate::engine::{Id, Kind, Pick, Shown, View};
use crate::host::dialog::{Field, MoveDraft};

/// More picks than this are folded away once one has been taken.
const FEW: usize = 6;

/// Who acts.
pub fn rows(draft: &MoveDraft, tokens: &mut Tokens) -> Option<Group> {
    let (param, ticked) = (draft.rows_param()?, draft.ticked().map(|(_, row)| row.pick.value.as_str()).collect_vec());
    let mut buttons = Vec::new();
    for row in &draft.rows {
        buttons.push(Button { is_on: row.is_ticked, ..tokens.pick(&row.pick, Tap::Tick(row.pick.value.clone())) });
    }
    if ticked.len() > 1 {
        buttons.push(tokens.button("None", Tap::TickNone));
    }
    let is_folded = !ticked.is_empty() && buttons.len() > 2 * FEW && !draft.spec.is_tick_list;
    Some(Group {
        title: param.help.to_string(),
        help: if ticked.len() > 1 { "Tap one to leave it out" } else { "" }.to_owned(),
        value: ticked.join(", "),
        is_missing: ticked.is_empty(),
        is_folded,
        buttons,
        ..Group::default()
    })
}

/// The usual options, and the advanced ones.
pub fn fields(draft: &MoveDraft, view: &View, tokens: &mut Tokens) -> (Vec<Group>, Vec<Group>) {
    let all = draft.ticked().flat_map(|(_, row)| &row.fields).collect_vec();
    let (mut usual, mut advanced) = (Vec::new(), Vec::new());
    for first in all.iter().unique_by(|field| field.name()) {
        let alike = all.iter().copied().filter(|field| field.name() == first.name()).collect_vec();
        let group = group(first, &alike, view, tokens);
        let is_usual = first.param.required || first.param.shown == Shown::Always;
        if !group.buttons.is_empty() || group.input.is_some() {
            if is_usual { &mut usual } else { &mut advanced }.push(group);
        }
    }
    (usual, advanced)
}

fn group(field: &Field, alike: &[&Field], view: &View, tokens: &mut Tokens) -> Group {
    let name = field.name().to_owned();
    let picks = match field.param.kind.item() {
        Kind::NewId => free_ids(view),
        _ => alike.iter().flat_map(|field| &field.picks).unique_by(|pick| &pick.value).cloned().collect(),
    };
    let button = |pick: &Pick| {
        let is_on = alike.iter().all(|field| field.is(&pick.value));
        let clears = is_on && !field.param.required && !field.takes_several();
        let value = if clears { String::new() } else { field.with(&pick.value) };
        Button { is_on, ..tokens.pick(pick, Tap::Set(name.clone(), value)) }
    };
    let buttons = picks.iter().map(button).collect_vec();
    let is_text = matches!(field.param.kind, Kind::Text | Kind::Name);
    let told = |value: &str| {
        buttons.iter().find(|button| same_word(&button.value, value)).map_or(value, |button| &button.label).to_owned()
    };
    let is_missing = alike.iter().any(|field| field.is_missing());
    let is_unset = field.value.is_none() || field.is("no");
    Group {
        title: capitalised(&name.replace('-', " ")),
        help: field.param.help.to_string(),
        value: alike.iter().filter_map(|field| field.value.as_deref()).unique().map(told).join(" or "),
        is_missing,
        is_folded: !is_missing && (buttons.len() > FEW || (is_unset && !field.is_target() && !field.takes_several())),
        input: (is_text || field.is_number()).then(|| tokens.input(!is_text, Tap::Type(name))),
        buttons,
    }
}

/// A phone cannot type an id, since the program keeps every id that it has seen.
fn free_ids(view: &View) -> Vec<Pick> {
    let ids = (1..).map(|number| Id::new(&format!("new{number}")));
    ids.filter(|id| view.piece(id).is_none()).take(2).map(Pick::new).collect()
}

/// The value that a typed text gives a field, if it is fit for one.
pub fn typed_value(field: &Field, text: &str) -> Result<String, String> {
    let text = text.trim();
    match field.is_number() {
        true if text.contains(|it: char| !it.is_ascii_digit() && !".,".contains(it)) => {
            Err("Type a number.".to_owned())
        }
        true => Ok(text.replace(',', ".")),
        false => Ok(text.replace(is_unsafe, " ")),
    }
}
