//! What a player can do just now, before he has opened a dialog.

use itertools::Itertools;

use super::controls::{Button, Controls, Group, Tap, Tokens};
use crate::engine::text::capitalised;
use crate::engine::{Authority, DueView, Line, Move, NotPlayed, Offer, Spec};
use crate::host::dialog::Perspective;
use crate::output::text::by_name;

/// These have buttons of their own.
const APART: [&str; 2] = ["next", "undo"];

/// Whether the game waits for him to say that his go is over.
pub fn may_go_on(seen: &Perspective) -> bool {
    !matches!(seen.game.preview(&Move::new(&seen.by, [Line::new("next")])), Err(NotPlayed::Refused(_)))
}

/// What is due that he could do.
pub fn his_dues<'v>(seen: &Perspective<'v>, verbs: &[(Spec, Offer)]) -> Vec<&'v DueView> {
    let is_his = |due: &&DueView| {
        let mut pieces = due.line.words.iter().flat_map(|list| list.split(','));
        let is_open = verbs.iter().any(|(spec, _)| spec.name == due.line.verb && spec.authority != Authority::Umpire);
        let is_allowed =
            || !matches!(seen.game.preview(&Move::new(&seen.by, [due.line.clone()])), Err(NotPlayed::Refused(_)));
        is_open && (pieces.any(|piece| seen.owns(piece)) || is_allowed())
    };
    seen.view.due.iter().filter(is_his).collect()
}

/// Whether a verb that belongs to this moment is his to give, rather than another player's.
fn is_for_him(seen: &Perspective, spec: &Spec, is_his_go: bool, dues: &[&DueView]) -> bool {
    let may_act = is_his_go || spec.authority == Authority::Owner;
    let Some(actors) = spec.actors().filter(|_| may_act || !dues.is_empty()) else { return may_act };
    let picks = seen.suggest(spec, &Line::new(spec.name), actors).picks;
    // A campaign's battle is nobody's piece, and is answered by whoever has something due in it.
    let names_a_battle = seen.view.map.is_some()
        && spec.authority == Authority::Anyone
        && spec.params.first().is_some_and(|first| first.name == actors.name);
    match names_a_battle {
        true => dues.iter().any(|due| picks.iter().any(|pick| due.line.words.first() == Some(&pick.value))),
        false => may_act && !picks.is_empty(),
    }
}

pub fn menu(seen: &Perspective, verbs: &[(Spec, Offer)], name: &str, tokens: &mut Tokens) -> Controls {
    let (view, is_his_go, dues) = (seen.view, may_go_on(seen), his_dues(seen, verbs));
    let usable = verbs.iter().filter(|(spec, offer)| {
        !matches!(spec.authority, Authority::Umpire | Authority::Prompted)
            && !APART.contains(&spec.name)
            && matches!(offer, Offer::Timely | Offer::Available)
    });
    let (now, others): (Vec<_>, Vec<_>) =
        usable.partition(|(spec, offer)| *offer == Offer::Timely && is_for_him(seen, spec, is_his_go, &dues));
    let is_open =
        |line: &Line| verbs.iter().any(|(spec, _)| spec.name == line.verb && spec.authority != Authority::Umpire);
    let shortcuts = view.shortcuts.iter().filter(|shortcut| is_open(&shortcut.line));
    let (timely, untimely): (Vec<_>, Vec<_>) = shortcuts.partition(|shortcut| shortcut.is_timely && is_his_go);

    let mut open = |label: &str, detail: &str, line: Line| Button {
        detail: detail.to_owned(),
        ..tokens.button(capitalised(label), Tap::Open(line))
    };
    let label = |due: &DueView| by_name(view, &Line { keys: Vec::new(), ..due.line.clone() }).to_string();
    let due =
        dues.iter().map(|due| Button { is_main: true, ..open(&label(due), &due.why, due.line.clone()) }).collect_vec();
    let mut first = timely.iter().map(|it| open(&it.label, "", it.line.clone())).collect_vec();
    first.extend(now.iter().map(|(spec, _)| open(spec.name, "", Line::new(spec.name))));
    let mut more = untimely.iter().map(|it| open(&it.label, &it.help, it.line.clone())).collect_vec();
    more.extend(others.iter().map(|(spec, _)| open(spec.name, spec.help, Line::new(spec.name))));
    if let Some(last) = view.last.as_ref().filter(|last| last.by.as_deref() == Some(name)) {
        more.insert(0, Button { detail: last.line.clone(), ..tokens.button("Undo", Tap::Play(Line::new("undo"))) });
    }
    let groups = [
        Group { title: "Due".into(), is_missing: true, buttons: due, ..Group::default() },
        Group { buttons: first, ..Group::default() },
        Group { title: "More".into(), is_folded: true, buttons: more, ..Group::default() },
    ];
    let done = match (view.turn, dues.iter().any(|due| due.lapses)) {
        (0, false) if view.side.is_none() => "Begin",
        (_, false) => "Done: go on",
        (_, true) => "Go on without what is due",
    };
    Controls {
        has_the_go: is_his_go || !dues.is_empty(),
        groups: groups.into_iter().filter(|group| !group.buttons.is_empty()).collect(),
        footer: is_his_go.then(|| tokens.button(done, Tap::Play(view.next.clone()))).into_iter().collect(),
        ..Controls::default()
    }
}
