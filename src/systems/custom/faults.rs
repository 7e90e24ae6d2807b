//! Every mistake that a rules file can hold and still be read, with how to mend it.

use indexmap::IndexSet;

use super::cards::MOST_COPIES;
use super::file::{Called, CardRule, Counted, Cue, Deck, Lifted, OrderOfPlay, Pack, RulesFile, Threshold, Track};
use super::pieces::FIELDS;
use super::{Custom, activation, calling};
use crate::battle::file_rules::{Checker, Feature, Findings, Names, OwnerKind, PhraseContext, STRENGTH, Steps, Weapon};
use crate::battle::{CARD, END, SETUP};
use crate::engine::{DataFault, Id, Rules, text};

/// The most ranks, suits, values or copies that a pack has.
const MOST_IN_A_PACK: u32 = 100;

/// Checks the file, which also resolves the names in its formulas. That is done once.
pub fn of(rules: &RulesFile) -> &Findings {
    rules.findings.get_or_init(|| {
        let names = names(rules);
        let mut check = Checker::new(&names);
        sequence(&mut check, rules);
        turn(&mut check, rules);
        tracks(&mut check, rules);
        markers(&mut check, rules);
        check.weapons("weapons", &rules.weapons);
        check.weapons("lists.weapons", &rules.lists.weapons);
        check.lookups("tables", &rules.tables);
        reminders(&mut check, rules);
        types(&mut check, rules);
        super::lists::check(&mut check, rules);
        check.found
    })
}

fn names(rules: &RulesFile) -> Names {
    let called = calling::rules(rules);
    let own_phases = [Some(END), rules.deck().map(|_| CARD), called.map(|_| CARD), called.map(|_| calling::DEAL)];
    let any_card = |is_such: fn(&CardRule) -> bool| rules.cards().iter().any(is_such);
    let features = [
        (Feature::Turn, true),
        (Feature::Blinds, true),
        (Feature::Goes, rules.has_goes()),
        (Feature::Lead, rules.has_lead()),
        (Feature::Finishing, rules.unit_by_unit().is_some() || activation::picks_freely(rules)),
        (Feature::Bag, any_card(|card| card.one_per.is_some())),
        (Feature::Hands, any_card(|card| card.hand)),
        (Feature::Pool, rules.spend.is_some()),
        (Feature::Pack, rules.pack.is_some()),
    ];
    Names {
        tracks: rules.tracks.iter().map(|track| track.id.clone()).chain([Id::new(STRENGTH)]).collect(),
        keepers: rules.tracks.iter().map(|track| (track.id.clone(), track.owner_kind)).collect(),
        markers: rules.markers.iter().map(|marker| marker.id.clone()).collect(),
        types: rules.types.iter().map(|known| known.id.clone()).collect(),
        tags: rules.all_tags().cloned().collect(),
        weapon_stats: Weapon::stats(rules.all_weapons()).chain(rules.lists.numbers.keys().cloned()).collect(),
        phases: rules.phases().into_iter().cloned().chain(own_phases.into_iter().flatten().map(Id::new)).collect(),
        tables: rules.tables.iter().map(|table| table.id.clone()).collect(),
        cards: rules
            .cards()
            .iter()
            .map(|card| &card.id)
            .chain(called.iter().flat_map(|it| &it.ranks))
            .cloned()
            .collect(),
        orders: rules.orders.iter().cloned().collect(),
        features: features.into_iter().filter(|(_, is_there)| *is_there).map(|(feature, _)| feature).collect(),
        keys: Custom::verbs().iter().filter_map(|verb| verb.spec.key).collect(),
    }
}

fn turn(check: &mut Checker, rules: &RulesFile) {
    check.formula("initiative", &rules.initiative);
    let cause = "`initiative` needs sides that take turns: `Alternate`, `unit_by_unit` or `in_order`";
    check.fault_if(rules.initiative.is_some() && !rules.has_lead(), "initiative", cause);
    check.formula_in("spend", &rules.spend, &mut check.scope(PhraseContext::Piece).naming("spent"));
    if let Some(Pack { values, copies }) = rules.pack {
        check.found.faults.extend(DataFault::outside("pack.values", values, 2..=MOST_IN_A_PACK));
        check.found.faults.extend(DataFault::outside("pack.copies", copies, 1..=MOST_IN_A_PACK));
    }
}

fn listed<'r>(field: &'r str, ids: &'r [Id]) -> impl Iterator<Item = (String, &'r Id)> {
    ids.iter().enumerate().map(move |(place, id)| (format!("sequence.{field}.{place}"), id))
}

fn sequence(check: &mut Checker, rules: &RulesFile) {
    let no_phases = "a turn needs phases, such as [\"move\", \"shoot\"]";
    match &rules.sequence {
        OrderOfPlay::Alternate { phases: list, opening, closing, .. } => {
            check.fault_if(list.is_empty(), "sequence.phases", no_phases);
            phases(check, listed("opening", opening).chain(listed("phases", list)).chain(listed("closing", closing)));
        }
        OrderOfPlay::Together { phases: list, unit_by_unit, in_order, picks } => {
            check.fault_if(list.is_empty(), "sequence.phases", no_phases);
            phases(check, listed("phases", list));
            let known = list.iter().cloned().collect();
            unit_by_unit.iter().for_each(|phase| check.known("sequence.unit_by_unit", "phase", phase, &known));
            for (path, phase) in listed("in_order", in_order) {
                check.known(&path, "phase", phase, &known);
                check.fault_if(
                    unit_by_unit.as_ref() == Some(phase),
                    path,
                    format_args!("`{phase}` is played unit by unit already"),
                );
            }
            check.fault_if(*picks && in_order.is_empty(), "sequence.picks", "`picks` is for the phases of `in_order`");
        }
        OrderOfPlay::Deck(deck) | OrderOfPlay::Bag(deck) => {
            let leftovers = deck.leftovers.iter().map(|id| ("sequence.leftovers".to_owned(), id));
            phases(check, leftovers.chain(listed("closing", &deck.closing)));
            let cause = "a deck needs cards, such as (id: \"unit\", for: Unit)";
            check.fault_if(deck.cards.is_empty(), "sequence.cards", cause);
            check.ids("sequence.cards", "cards", deck.cards.iter().map(|rule| &rule.id));
            for (place, rule) in deck.cards.iter().enumerate() {
                card(check, &format!("sequence.cards.{place}"), rule);
            }
            stop_card(check, deck);
        }
        OrderOfPlay::Hands(called) => hands(check, called),
    }
}

fn hands(check: &mut Checker, called: &Called) {
    phases(check, listed("closing", &called.closing));
    for (path, _) in listed("closing", &called.closing).filter(|(_, phase)| phase.is(calling::DEAL)) {
        check.fault(path, "Galloper has a phase `deal` of its own; rename or remove yours");
    }
    for (field, ids) in [("ranks", &called.ranks), ("suits", &called.suits)] {
        let path = format!("sequence.{field}");
        check.ids(&path, field, ids);
        let cause = format_args!("a pack has 1 to {MOST_IN_A_PACK} {field}");
        check.fault_if(!(1..=MOST_IN_A_PACK as usize).contains(&ids.len()), path, cause);
    }
    listed("wild", &called.wild).for_each(|(path, rank)| check.known(path, "rank", rank, &check.names.cards));
    check.formula("sequence.cards", &called.cards);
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
    check.formula(format_args!("{path}.copies"), &rule.copies);
    check.formula(format_args!("{path}.picks"), &rule.picks);
    let copies = rule.copies.constant();
    let mut field =
        |wrong: bool, field: &str, cause: &str| check.fault_if(wrong, format_args!("{path}.{field}"), cause);
    field(rule.blinds && rule.owner_kind != OwnerKind::Side, "blinds", "`blinds` needs `for: Side`");
    field(
        copies.is_some_and(|copies| !(1..=MOST_COPIES).contains(&copies)),
        "copies",
        &format!("a card has 1 to {MOST_COPIES} copies"),
    );
    field(rule.one_per.is_some() && rule.owner_kind != OwnerKind::Side, "one_per", "`one_per` needs `for: Side`");
    let per_side = matches!(rule.one_per, Some(OwnerKind::Side | OwnerKind::Nobody));
    field(per_side, "one_per", "`one_per` is Unit, Command or Leader; leave it out for one a side");
    field(is_event && rule.gives_picks(), "picks", "an event has no player to pick; add `for: Side`");
    field(is_event && rule.hand, "hand", "an event has no hand to go to; add `for: Side`");
    field(rule.nth == Some(0), "nth", "`nth` is at least 1");
    field(rule.counted == Counted::EachTurn && rule.nth.is_none(), "counted", "`counted: EachTurn` needs an `nth`");
    check.steps(
        &format!("{path}.then"),
        &rule.then,
        if is_event { PhraseContext::Event } else { PhraseContext::Piece },
    );
    if let Some(nth) = rule.nth.filter(|nth| {
        rule.counted == Counted::EachTurn
            && rule.one_per.is_none()
            && copies.is_some_and(|copies| copies < (*nth).into())
    }) {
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
        let is_taken = FIELDS.iter().chain(&Steps::WORDS).any(|taken| id.is(taken));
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
    let Track { id, min, .. } = track;
    check.formula(format_args!("{path}.start"), &track.start);
    check.formula(format_args!("{path}.max"), &track.max);
    let (start, limits) = (track.start.constant(), track.limits());
    if id.is(STRENGTH) {
        let is_set = (start, *min, track.max.is_some(), track.resets, track.owner_kind)
            != (Some(0), 0, false, false, OwnerKind::Unit);
        check.fault_if(is_set, path, "each unit is given its own strength; this track takes only `thresholds`");
    } else if limits.high < limits.low {
        check.fault(format_args!("{path}.max"), format_args!("`{id}` has its `max` below its `min`; swap them"));
    } else if let Some(start) = start.filter(|start| !limits.contains(*start)) {
        let cause = format!(
            "`{id}` starts at {start}, outside its limits; try `start: {}`",
            start.clamp(limits.low, limits.high)
        );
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
    check.scores(format_args!("{path}.at"), at, &mut check.scope(PhraseContext::Piece));
    if over.is_none() && !percent && at.fixed().is_some_and(|at| at.shared(track.limits()).is_none()) {
        let cause = format!("`{}` never gets to {at}: it runs {}; change `at` or the limits", track.id, track.limits());
        check.fault(format_args!("{path}.at"), cause);
    }
    if let Some(marker) = mark {
        check.known(format_args!("{path}.mark"), "marker", marker, &check.names.markers);
    }
    let is_idle = mark.is_none() && text.is_empty() && then.is_empty();
    check.fault_if(is_idle, path, "this threshold does nothing; give it `mark`, `text` or `then`");
    check.steps(&format!("{path}.then"), then, PhraseContext::Piece);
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
            Lifted::Turns(turns) => check.fault_if(*turns == 0, ends, "a marker lasts at least 1 turn"),
            Lifted::Never | Lifted::EndOfTurn => {}
            _ => check.fault_if(!rules.has_goes(), ends, NO_GOES),
        }
    }
    for (place, order) in rules.orders.iter().enumerate() {
        check.known(format_args!("orders.{place}"), "marker", order, &names.markers);
    }
}

fn reminders(check: &mut Checker, rules: &RulesFile) {
    let phases = begun_phases(check.names).into_iter().chain([Id::new(SETUP)]).collect();

    for (place, reminder) in rules.reminders.iter().enumerate() {
        let path = &format!("reminders.{place}");
        let at = format_args!("{path}.at");
        match &reminder.at {
            Cue::Phase(phase) if phase.is(SETUP) => {
                check.fault_if(!reminder.then.is_empty(), at, "nothing can happen in `setup`; keep only the `text`");
            }
            Cue::Phase(phase) => check.known(at, "phase", phase, &phases),
            Cue::Card(card) | Cue::Dealt(card) => check.known(at, "card", card, &check.names.cards),
            Cue::Turn => {}
            Cue::Go | Cue::LeaderGo => check.fault_if(!rules.has_goes(), at, NO_GOES),
        }
        check.formula(format_args!("{path}.when"), &reminder.when);
        let is_idle = reminder.text.is_empty() && reminder.then.is_empty();
        check.fault_if(is_idle, path, "this reminder does nothing; give it `text` or `then`");
        check.steps(&format!("{path}.then"), &reminder.then, PhraseContext::Piece);
    }
}

fn types(check: &mut Checker, rules: &RulesFile) {
    let names = check.names;
    check.ids("types", "types", rules.types.iter().map(|known| &known.id));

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
            check.formula(path, level);
            if let Some((track, level)) =
                rules.track(id).zip(level.constant()).filter(|(track, level)| !track.limits().contains(*level))
            {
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
