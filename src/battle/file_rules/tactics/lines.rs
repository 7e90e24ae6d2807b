//! The lines by which Galloper rolls on a table, and the rolls that it makes without weighing them.

use itertools::Itertools;

use super::by_hand::USUAL_REACH;
use crate::battle::file_rules::modifiers::Aim;
use crate::battle::file_rules::{FileRules, Lookup, OwnerKind, Scene};
use crate::battle::{Battlefield, Due, Tactics, Viewpoint};
use crate::engine::{CONTACT, Go, Id, Line, Proposal, Troop, World};

/// No piece rolls on one table more often than this in one step, whatever the file goes on calling for.
const MOST_REPEATS: usize = 12;

/// Galloper lifts its own blind when enemy troops are this near, or half as far if they cannot see it.
const FOUND_WITHIN: f32 = 12.0;

impl Lookup {
    pub fn is_rolled_in(&self, line: &Line, piece: &Id) -> bool {
        line.verb == "table" && matches!(&line.words[..], [table, who, ..] if self.id.is(table) && piece.is(who))
    }

    /// Whether it is rolled on for its own sake, and not to move or to attack.
    pub fn is_remedy(&self) -> bool {
        self.useful.is_some() && self.shoots.is_none() && self.moves.is_none() && !self.fights && !self.spots
    }
}

impl<R: FileRules + Tactics> Viewpoint<'_, R> {
    pub fn times_rolled(&self, table: &Lookup, piece: &Id) -> usize {
        self.seating.played.iter().filter(|line| table.is_rolled_in(line, piece)).count()
    }

    fn is_useful(&self, table: &Lookup, piece: &Id, target: Option<&Id>) -> bool {
        let scene = Scene { target: target.cloned(), ..Scene::of([piece]) };
        table.useful.as_ref().is_some_and(|condition| self.holds(condition, &scene).unwrap_or(false))
    }

    /// Whether a piece that has rolled on a table should do so once more.
    pub fn would_repeat(&self, table: &Lookup, piece: &Id) -> bool {
        table.again
            && (1..MOST_REPEATS).contains(&self.times_rolled(table, piece))
            && self.is_useful(table, piece, None)
    }
}

/// `aim` is how the target stands, and the inches to give a table that asks. Any other ask with no default gets 0.
pub(super) fn line_for<R: FileRules>(
    world: &World<R>,
    table: &Lookup,
    roller: Option<&Id>,
    aim: Option<(Aim, f32)>,
) -> Line {
    let chain = table.chain(R::lookups(world.tables()));
    let ticks = aim.into_iter().flat_map(|(aim, _)| aim.ticks(chain.clone().flat_map(|table| &table.modifiers)));
    let line = roller.into_iter().chain(ticks).fold(Line::new("table").word(&table.id), Line::word);
    chain.flat_map(|table| &table.asks).unique_by(|ask| &ask.id).fold(line, |line, ask| match aim {
        Some((_, inches)) if ask.is_range() => line.key(ask.id.key(), inches.ceil().max(1.0)),
        _ if ask.default.is_none() => line.key(ask.id.key(), 0),
        _ => line,
    })
}

/// A roll with whatever the map says of its target. It names the target only if the table has a use for one.
pub fn roll<R: FileRules>(world: &World<R>, table: &Lookup, roller: Option<&Id>, target: Option<&Id>) -> Line {
    let aim = roller.zip(target).and_then(|(roller, target)| Aim::between(world, roller, target));
    let line = line_for(world, table, roller, aim.map(|aim| (aim, aim.range.into())));
    let has_use = table.chain(R::lookups(world.tables())).any(|table| table.layout().uses.target);
    target.filter(|_| has_use).into_iter().fold(line, |line, target| line.key("target", target))
}

/// The rolls that are due, the blinds that have been found, and the rolls that the file calls `useful`.
pub fn duties<R: FileRules + Tactics>(field: &Battlefield<R>) -> Vec<Proposal> {
    let dues = field.view.turn_state().due.iter().filter_map(|due| due_roll(field, due));
    dues.chain(found_blinds(field)).chain(remedies(&field.view)).collect()
}

fn due_roll<R: FileRules + Tactics>(field: &Battlefield<R>, due: &Due) -> Option<Proposal> {
    let (view, roller) = (&field.view, due.pieces.first());
    let table = R::lookups(view.tables()).iter().find(|table| due.verb == table.line())?;
    let who = match roller {
        Some(id) if view.times_rolled(table, id) >= MOST_REPEATS => return None,
        Some(id) => {
            view.piece(id).filter(|piece| piece.is_of(view.side())).map(|piece| match piece.id == *view.side() {
                true => view.title_of(id),
                false => view.handle_of(id),
            })?
        }
        None if field.outlook.go == Go::Theirs => return None,
        None if view.seating.played.iter().filter(|line| line.verb == "table").count() > MOST_REPEATS => return None,
        None => "Somebody".to_owned(),
    };
    let line = roll(view, table, roller, due.target.as_ref());
    Some(Proposal::new([line]).because(format_args!("{who} must roll on `{}`: it is due.", table.id)))
}

fn found_blinds<R: FileRules + Tactics>(field: &Battlefield<R>) -> Vec<Proposal> {
    let survey = field.outlook.survey;
    let lift = |blind: &Troop| {
        let within = |enemy: &Troop| if survey.sees(enemy.at, blind.at) { FOUND_WITHIN } else { FOUND_WITHIN / 2.0 };
        let finder = field.theirs().find(|it| !it.is_blind && survey.range(it.at, blind.at) <= within(it))?;
        let reason = format!("{} is lifted: {} is too near to miss it.", blind.handle, finder.handle);
        Some(Proposal::new([Line::new("reveal").word(&blind.handle)]).because(reason))
    };
    field.ours().filter(|troop| troop.is_blind && field.outlook.turn > 0).filter_map(lift).collect()
}

fn remedies<R: FileRules + Tactics>(view: &Viewpoint<R>) -> Vec<Proposal> {
    let turn_state = view.turn_state();
    let ours = |kind| view.present(kind).filter(|piece| piece.is_of(view.side()));
    let mut rolls = Vec::new();
    for table in R::lookups(view.tables()).iter().filter(|table| table.is_remedy()) {
        let is_its_time = |piece: &&R::Piece| match &table.phase {
            Some(phase) => phase.is(&turn_state.phase),
            None => view.is_acting(piece) || turn_state.side.as_ref() == Some(&piece.id),
        };
        let most = if table.again { MOST_REPEATS } else { 1 };
        for roller in ours(table.owner_kind).filter(is_its_time).filter(|it| view.times_rolled(table, &it.id) < most) {
            let has_done_more = view.seating.has_named("move", &roller.id)
                || view.seating.played.iter().any(|line| view.is_attack_by(line, &roller.id));
            let friends = ours(OwnerKind::Unit).filter(|unit| table.friendly && unit.id != roller.id);
            let friends = friends.sorted_by_key(|unit| std::cmp::Reverse(view.harm_to(unit))).map(|it| Some(&it.id));
            let mut targets = friends.chain((!table.friendly).then_some(None));
            if let Some(target) = targets.find(|target| !has_done_more && view.is_useful(table, &roller.id, *target)) {
                let whom = target.map(|target| format!(" for {target}")).unwrap_or_default();
                let reason = format!("{} uses `{}`{whom}: that is what is most needed.", roller.id, table.id);
                rolls.push(Proposal::new([roll(view, table, Some(&roller.id), target)]).because(reason));
            }
        }
    }
    rolls
}

/// One try at the nearest enemy blind that a troop can see: why, and the roll for it if a table `spots`.
pub fn spotting<R: FileRules + Tactics>(field: &Battlefield<R>, troop: &Troop) -> Option<(String, Option<Line>)> {
    let (view, survey) = (&field.view, field.outlook.survey);
    let blinds = field.theirs().filter(|enemy| enemy.is_blind && survey.sees(troop.at, enemy.at));
    let blinds = blinds.filter(|blind| survey.range(troop.at, blind.at) <= USUAL_REACH);
    let blind = blinds.min_by_key(|blind| survey.range(troop.at, blind.at) as u32)?;
    let (who, inches) = (&troop.handle, survey.range(troop.at, blind.at));
    let reason = format!("{who} tries to spot {}, about {inches:.0} inches: reveal it if it is seen.", blind.handle);
    let Some(table) = R::lookups(view.tables()).iter().find(|table| table.spots) else { return Some((reason, None)) };
    let roller = if table.owner_kind == OwnerKind::Side { view.side() } else { &troop.id };
    let aim = Aim { range: f64::from(inches).into(), shelter: blind.shelter, has_moved: troop.has_moved };
    (view.times_rolled(table, roller) == 0)
        .then(|| (reason, Some(line_for(view, table, Some(roller), Some((aim, inches))))))
}

/// What `to=` should say for a move that the dice may make longer than it looks: short of an enemy, and not at him.
pub fn short_of<R: FileRules + Tactics>(field: &Battlefield<R>, troop: &Troop, to: &Id) -> String {
    let Some(enemy) = field.theirs().find(|enemy| enemy.handle == *to) else { return to.to_string() };
    let reach = field.view.piece(&troop.id).map_or(0.0, |piece| field.view.shooting_reach(piece));
    let inches = (reach / 2.0).min(enemy.at.distance(troop.at) - troop.pace[0]).max(2.0 * CONTACT);
    enemy.at.towards(troop.at, inches).to_string()
}
