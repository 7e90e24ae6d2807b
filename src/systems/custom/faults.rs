//! Every mistake that a rules file can hold and still be read, with how to mend it.

use indexmap::IndexSet;

use super::file::{CardRule, Counted, Cue, Deck, Lifted, OrderOfPlay, RulesFile, Threshold, Track};
use super::pieces::FIELDS;
use crate::battle::file_rules::{Checker, Effect, Names, OwnerKind, PhraseContext, STRENGTH};
use crate::battle::{CARD, END, SETUP};
use crate::engine::{DataFault, Id, text};

const MOST_COPIES: u32 = 100;

pub fn of(rules: &RulesFile) -> Vec<DataFault> {
    let own_phases = [END].into_iter().chain(rules.deck().map(|_| CARD)).map(Id::new);
    let names = Names {
        tracks: rules.tracks.iter().map(|track| track.id.clone()).chain([Id::new(STRENGTH)]).collect(),
        markers: rules.markers.iter().map(|marker| marker.id.clone()).collect(),
        types: rules.types.iter().map(|known| known.id.clone()).collect(),
        phases: rules.phases().into_iter().cloned().chain(own_phases).collect(),
        tables: rules.tables.iter().map(|table| table.id.clone()).collect(),
    };
    let mut check = Checker::new(&names);
    sequence(&mut check, rules);
    tracks(&mut check, rules);
    markers(&mut check, rules);
    check.lookups("tables", &rules.tables);
    reminders(&mut check, rules);
    types(&mut check, rules);
    super::lists::check(&mut check, rules);
    check.faults
}

fn sequence(check: &mut Checker, rules: &RulesFile) {
    match &rules.sequence {
        OrderOfPlay::Alternate { phases: list } | OrderOfPlay::Together { phases: list, .. } => {
            let cause = "a turn needs phases, such as [\"move\", \"shoot\"]";
            check.fault_if(list.is_empty(), "sequence.phases", cause);
            phases(check, list.iter().enumerate().map(|(place, id)| (format!("sequence.phases.{place}"), id)));
            if let Some(phase) = rules.unit_by_unit() {
                check.known("sequence.unit_by_unit", "phase", phase, &list.iter().cloned().collect());
            }
        }
        OrderOfPlay::Deck(deck) | OrderOfPlay::Bag(deck) => {
            let closing = deck.closing.iter().enumerate().map(|(place, id)| (format!("sequence.closing.{place}"), id));
            phases(check, deck.leftovers.iter().map(|id| ("sequence.leftovers".to_owned(), id)).chain(closing));
            let cause = "a deck needs cards, such as (id: \"unit\", for: Unit)";
            check.fault_if(deck.cards.is_empty(), "sequence.cards", cause);
            check.ids("sequence.cards", "cards", deck.cards.iter().map(|rule| &rule.id));
            for (place, rule) in deck.cards.iter().enumerate() {
                card(check, &format!("sequence.cards.{place}"), rule);
            }
            stop_card(check, deck);
        }
    }
}

fn phases<'r>(check: &mut Checker, phases: impl Iterator<Item = (String, &'r Id)>) {
    let mut earlier = IndexSet::new();
    for (path, phase) in phases {
        if let Err(refusal) = Id::typed(phase.as_str()) {
            check.fault(&path, refusal);
        }
        let is_taken = [SETUP, CARD, END].iter().any(|own| phase.is(own));
        check.fault_if(
            is_taken,
            &path,
            format_args!("Galloper has a phase `{phase}` of its own; rename or remove yours"),
        );
        let cause = format_args!("the turn would never end: `{phase}` comes round twice; call this one `{phase}-2`");
        check.fault_if(!earlier.insert(phase), &path, cause);
    }
}

fn card(check: &mut Checker, path: &str, rule: &CardRule) {
    let is_event = rule.owner_kind == OwnerKind::Nobody;
    let mut field =
        |wrong: bool, field: &str, cause: &str| check.fault_if(wrong, format_args!("{path}.{field}"), cause);
    field(!(1..=MOST_COPIES).contains(&rule.copies), "copies", &format!("a card has 1 to {MOST_COPIES} copies"));
    field(rule.one_per.is_some() && rule.owner_kind != OwnerKind::Side, "one_per", "`one_per` needs `for: Side`");
    let per_side = matches!(rule.one_per, Some(OwnerKind::Side | OwnerKind::Nobody));
    field(per_side, "one_per", "`one_per` is Unit, Command or Leader; leave it out for one a side");
    field(is_event && rule.picks > 0, "picks", "an event has no player to pick; add `for: Side`");
    field(is_event && rule.hand, "hand", "an event has no hand to go to; add `for: Side`");
    field(rule.nth == Some(0), "nth", "`nth` is at least 1");
    field(rule.counted == Counted::EachTurn && rule.nth.is_none(), "counted", "`counted: EachTurn` needs an `nth`");
    check.effects(
        &format!("{path}.then"),
        &rule.then,
        if is_event { PhraseContext::Event } else { PhraseContext::Piece },
    );
    if let Some(nth) =
        rule.nth.filter(|nth| rule.counted == Counted::EachTurn && rule.one_per.is_none() && *nth > rule.copies)
    {
        let cause = format!("`{}` can never appear {nth} times in a turn; give it `copies: {nth}`", rule.id);
        check.fault(format_args!("{path}.nth"), cause);
    }
}

fn stop_card(check: &mut Checker, deck: &Deck) {
    let Some(stop) = &deck.stop else { return };
    let never = "the stop card would never end the turn";
    match deck.cards.iter().find(|rule| rule.id == *stop) {
        Some(rule) => {
            check.fault_if(
                rule.hand,
                "sequence.stop",
                format_args!("{never}: `{stop}` goes to a hand; take `hand` off"),
            );
        }
        None => {
            let cards = deck.cards.iter().map(|rule| rule.id.as_str());
            check.fault("sequence.stop", format_args!("{never}: {}", text::unknown("card", stop.as_str(), cards)));
        }
    }
}

fn sign(check: &mut Checker, path: &str, sign: Option<&String>) {
    let is_wrong = sign.is_some_and(|sign| sign.chars().count() != 1 || sign.trim().is_empty());
    check.fault_if(is_wrong, format_args!("{path}.sign"), "a sign is one character, such as \"P\"");
}

fn tracks(check: &mut Checker, rules: &RulesFile) {
    check.ids("tracks", "tracks", rules.tracks.iter().map(|track| &track.id));
    for (place, track) in rules.tracks.iter().enumerate() {
        let (path, id) = (&format!("tracks.{place}"), &track.id);
        let is_taken = FIELDS.iter().chain(&Effect::WORDS).any(|taken| id.is(taken));
        check.fault_if(is_taken, path, format_args!("`{id}` has a meaning of its own; call the track something else"));
        let cause = "a track is for a Unit, a Command, a Leader or a Side";
        check.fault_if(track.owner_kind == OwnerKind::Nobody, format_args!("{path}.for"), cause);
        sign(check, path, track.sign.as_ref());
        limits(check, path, track);
        let is_second = || rules.tracks.iter().take(place).any(|earlier| earlier.arrivals);
        let is_wrong = track.arrivals && (track.owner_kind != OwnerKind::Side || is_second());
        check.fault_if(is_wrong, format_args!("{path}.arrivals"), "arrivals go by one track, which needs `for: Side`");
        for (place, entry) in track.thresholds.iter().enumerate() {
            threshold(check, &format!("{path}.thresholds.{place}"), rules, track, entry);
        }
    }
}

fn limits(check: &mut Checker, path: &str, track: &Track) {
    let Track { id, start, min, max, .. } = track;
    if id.is(STRENGTH) {
        let is_set = (*start, *min, *max, track.resets, track.owner_kind) != (0, 0, None, false, OwnerKind::Unit);
        check.fault_if(is_set, path, "each unit is given its own strength; this track takes only `thresholds`");
    } else if max.is_some_and(|max| max < *min) {
        check.fault(format_args!("{path}.max"), format_args!("`{id}` has its `max` below its `min`; swap them"));
    } else if !track.limits().contains((*start).into()) {
        let cause =
            format!("`{id}` starts at {start}, outside its limits; try `start: {}`", track.within_limits(*start));
        check.fault(format_args!("{path}.start"), cause);
    }
}

fn threshold(check: &mut Checker, path: &str, rules: &RulesFile, track: &Track, threshold: &Threshold) {
    let Threshold { at, over, percent, mark, text, then } = threshold;
    if let Some(other) = over {
        let kind = track.owner_kind.kind();
        let strength = (track.owner_kind == OwnerKind::Unit).then(|| Id::new(STRENGTH));
        let siblings = rules.tracks_of(kind).map(|other| other.id.clone()).chain(strength).collect();
        check.known(format_args!("{path}.over"), &format!("{kind}'s track"), other, &siblings);
    }
    let cause = "`percent` is of a unit's starting strength, so it is for a unit's track with no `over`";
    check.fault_if(
        *percent && (track.owner_kind != OwnerKind::Unit || over.is_some()),
        format_args!("{path}.percent"),
        cause,
    );
    if over.is_none() && !percent && at.shared(track.limits()).is_none() {
        let cause = format!("`{}` never gets to {at}: it runs {}; change `at` or the limits", track.id, track.limits());
        check.fault(format_args!("{path}.at"), cause);
    }
    if let Some(marker) = mark {
        check.known(format_args!("{path}.mark"), "marker", marker, &check.names.markers);
    }
    let is_idle = mark.is_none() && text.is_empty() && then.is_empty();
    check.fault_if(is_idle, path, "this threshold does nothing; give it `mark`, `text` or `then`");
    check.effects(&format!("{path}.then"), then, PhraseContext::Piece);
}

/// Whether units have goes of their own, which shared phases do not give them.
fn has_goes(rules: &RulesFile) -> bool {
    !matches!(rules.sequence, OrderOfPlay::Together { unit_by_unit: None, .. })
}

const NO_GOES: &str = "units have no go of their own in this sequence; name a phase instead, or add `unit_by_unit`";

/// The phases that have a beginning: each card has its own.
fn begun_phases(names: &Names) -> IndexSet<Id> {
    names.phases.iter().filter(|phase| !phase.is(CARD)).cloned().collect()
}

fn markers(check: &mut Checker, rules: &RulesFile) {
    let (names, phases) = (check.names, begun_phases(check.names));
    check.ids("markers", "markers", rules.markers.iter().map(|marker| &marker.id));
    for (place, marker) in rules.markers.iter().enumerate() {
        let (path, id) = (&format!("markers.{place}"), &marker.id);
        check.fault_if(
            names.tracks.contains(id),
            path,
            format_args!("`{id}` is both a marker and a track; rename one"),
        );
        sign(check, path, marker.sign.as_ref());
        if let Some(table) = &marker.reaction {
            check.known(format_args!("{path}.reaction"), "table", table, &names.tables);
        }
        let ends = format_args!("{path}.ends");
        match &marker.ends {
            Lifted::Phase(phase) => check.known(ends, "phase", phase, &phases),
            Lifted::Never | Lifted::EndOfTurn => {}
            _ => check.fault_if(!has_goes(rules), ends, NO_GOES),
        }
    }
    for (place, order) in rules.orders.iter().enumerate() {
        check.known(format_args!("orders.{place}"), "marker", order, &names.markers);
    }
}

fn reminders(check: &mut Checker, rules: &RulesFile) {
    let phases = begun_phases(check.names).into_iter().chain([Id::new(SETUP)]).collect();
    let cards = rules.cards().iter().map(|rule| rule.id.clone()).collect();
    for (place, reminder) in rules.reminders.iter().enumerate() {
        let path = &format!("reminders.{place}");
        let at = format_args!("{path}.at");
        match &reminder.at {
            Cue::Phase(phase) if phase.is(SETUP) => {
                check.fault_if(!reminder.then.is_empty(), at, "nothing can happen in `setup`; keep only the `text`");
            }
            Cue::Phase(phase) => check.known(at, "phase", phase, &phases),
            Cue::Card(card) => check.known(at, "card", card, &cards),
            Cue::Go => check.fault_if(!has_goes(rules), at, NO_GOES),
        }
        if let Some(condition) = &reminder.when {
            check.condition(&format!("{path}.when"), condition, PhraseContext::Piece);
        }
        let is_idle = reminder.text.is_empty() && reminder.then.is_empty();
        check.fault_if(is_idle, path, "this reminder does nothing; give it `text` or `then`");
        check.effects(&format!("{path}.then"), &reminder.then, PhraseContext::Piece);
    }
}

fn types(check: &mut Checker, rules: &RulesFile) {
    let names = check.names;
    check.ids("types", "types", rules.types.iter().map(|known| &known.id));
    check.ids("weapons", "weapons", rules.weapons.iter().map(|weapon| &weapon.id));
    check.ids("tags", "tags", &rules.tags);
    let weapons = rules.weapons.iter().map(|weapon| weapon.id.clone()).collect();
    let kept = rules.tracks_of("unit").chain(rules.tracks_of("leader")).map(|track| track.id.clone()).collect();
    for (place, known) in rules.types.iter().enumerate() {
        let path = &format!("types.{place}");
        let cause = format_args!("`{}` is both a type and a track; rename one", known.id);
        check.fault_if(names.tracks.contains(&known.id), path, cause);
        check.fault_if(known.strength == Some(0), format_args!("{path}.strength"), "a strength is at least 1");
        check.ids(&format!("{path}.tags"), "tags", &known.tags);
        check.ids(&format!("{path}.weapons"), "weapons", known.weapons.iter().map(|carried| &carried.weapon));
        for (place, carried) in known.weapons.iter().enumerate() {
            check.known(format_args!("{path}.weapons.{place}"), "weapon", &carried.weapon, &weapons);
        }
        for (id, level) in &known.tracks {
            let path = format_args!("{path}.tracks.{id}");
            check.known(path, "unit's or leader's track", id, &kept);
            if let Some(track) = rules.track(id).filter(|track| track.within_limits(*level) != *level) {
                check.fault(path, format_args!("`{id}` runs {}, so it cannot start at {level}", track.limits()));
            }
        }
    }
    for (place, formation) in rules.formations.iter().enumerate() {
        let path = format_args!("formations.{place}.units");
        check.fault_if(formation.units.is_empty(), path, "a formation needs the type of each of its units");
        for (place, id) in formation.units.iter().enumerate() {
            check.known(format_args!("{path}.{place}"), "type", id, &names.types);
        }
    }
}
