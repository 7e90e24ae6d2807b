//! Which tables attack, how far, and at what odds.

use super::Combat;
use super::by_hand::{ATTACK, USUAL_REACH, guess_fire, guess_melee};
use super::lines::line_for;
use super::troops::stands_for;
use crate::battle::file_rules::lookup::Ask;
use crate::battle::file_rules::modifiers::Aim;
use crate::battle::file_rules::{FileRules, Lookup, OwnerKind, Scene, Weapon};
use crate::battle::{ATTACKER, Battlefield, TARGET, Tactics};
use crate::engine::{Attack, CONTACT, Condition, Exchange, Id, Line, Manner, Toll, Troop, World};

/// In a trial, a range that a table asks for is rounded up to a multiple of this, so that few are run.
const RANGE_STEP: f32 = 6.0;

fn range_of(weapon: &Weapon) -> Option<i64> {
    weapon.numbers.iter().find(|(name, _)| name.is("range"))?.1.constant()
}

impl Lookup {
    pub fn asks_range(&self) -> bool {
        self.asks.iter().any(Ask::is_range)
    }

    /// It asks for the range, and then uses weapons on an enemy.
    fn seems_to_shoot(&self) -> bool {
        let uses = &self.layout().uses;
        self.asks_range()
            && uses.weapon
            && uses.target
            && self.owner_kind == OwnerKind::Unit
            && !self.friendly
            && !self.hidden
    }
}

impl<'a, R: FileRules> World<'a, R> {
    fn says_what_attacks(&self) -> bool {
        R::lookups(self.tables()).iter().any(|table| table.shoots.is_some() || table.fights)
    }

    fn has_weapon_ranges(&self) -> bool {
        R::weapons(self.tables()).any(|weapon| range_of(weapon).is_some())
    }

    pub fn tables_for(&self, combat: Combat) -> impl Iterator<Item = &'a Lookup> + use<'a, R> {
        let goes_by_weapons = !self.says_what_attacks() && self.has_weapon_ranges();
        R::lookups(self.tables()).iter().filter(move |table| match combat {
            Combat::Shooting => table.shoots.is_some() || (goes_by_weapons && table.seems_to_shoot()),
            Combat::Melee => table.fights,
        })
    }

    /// A file that names any table of attack is taken to name them all.
    fn is_by_hand(&self, combat: Combat) -> bool {
        !self.says_what_attacks() && self.tables_for(combat).next().is_none()
    }

    pub fn has_melee(&self) -> bool {
        self.is_by_hand(Combat::Melee) || self.tables_for(Combat::Melee).next().is_some()
    }

    /// Whether this line is an attack by this piece.
    pub fn is_attack_by(&self, line: &Line, piece: &Id) -> bool {
        let mut tables = self.tables_for(Combat::Shooting).chain(self.tables_for(Combat::Melee));
        (line.verb == ATTACK && line.words.first().is_some_and(|word| piece.is(word)))
            || tables.any(|table| table.is_rolled_in(line, piece))
    }

    /// How far a piece can shoot, on one table or by hand.
    fn reach_on(&self, table: Option<&Lookup>, piece: &R::Piece) -> f32 {
        let inches = match table.and_then(|table| table.shoots.as_ref()) {
            Some(formula) => {
                let weapons = self.weapons_of(piece).map(Some).chain([None]);
                let with = |weapon| self.value(formula, &Scene { weapon, ..Scene::of([&piece.id]) }).ok();
                weapons.filter_map(with).max()
            }
            None if R::carried(piece).is_empty() || !self.has_weapon_ranges() => return USUAL_REACH,
            None => self.weapons_of(piece).filter_map(|(weapon, _)| range_of(weapon)).max(),
        };
        inches.unwrap_or(0) as f32
    }

    pub(super) fn shooting_reach(&self, piece: &R::Piece) -> f32 {
        let by_hand = self.is_by_hand(Combat::Shooting).then_some(None);
        let means = self.tables_for(Combat::Shooting).map(Some).chain(by_hand);
        means.map(|table| self.reach_on(table, piece)).fold(0.0, f32::max)
    }

    /// The points on all the tracks that attacks raise.
    pub fn harm_to(&self, piece: &R::Piece) -> i64 {
        let tables = R::lookups(self.tables()).iter().filter(|table| !table.friendly);
        let tracks = tables.flat_map(|table| &table.layout().harms);
        tracks.map(|track| R::level(self, piece, track)).fold(0, i64::saturating_add)
    }
}

fn combat_of(manner: Manner) -> Option<Combat> {
    match manner {
        Manner::Fire | Manner::FireOnTheMove => Some(Combat::Shooting),
        Manner::Melee => Some(Combat::Melee),
        Manner::MeleeUnderFire => None,
    }
}

fn aim_of(attack: Attack, has_moved: bool) -> Aim {
    Aim { range: f64::from(attack.inches).into(), shelter: attack.shelter.unwrap_or(attack.on.shelter), has_moved }
}

/// A single figure for a toll, by which to choose among tables or among those who could act.
pub(super) fn weight(toll: Toll, troop: &Troop) -> f32 {
    toll.lost / troop.strength.max(1) as f32 + 0.15 * toll.shaken + 0.3 * toll.beaten
}

fn trial<R: FileRules + Tactics>(field: &Battlefield<R>, table: &Lookup, attack: Attack) -> Option<Exchange> {
    let view = &field.view;
    let asked = match table.fights {
        true => 1.0,
        false => {
            let reach = view.reach_on(Some(table), stands_for(view, view.piece(&attack.by.id)?)?);
            (reach > 0.0 && attack.inches <= reach)
                .then(|| reach.min((attack.inches / RANGE_STEP).ceil() * RANGE_STEP))?
        }
    };
    let aim = aim_of(attack, attack.manner != Manner::Fire);
    let line = line_for(view, table, Some(&Id::new(ATTACKER)), Some((aim, asked)));
    field.odds_of_line([attack.by, attack.on], line.key("target", TARGET))
}

/// The odds on one table, with the blows that the survivors strike back if it calls for them.
fn odds_on<R: FileRules + Tactics>(field: &Battlefield<R>, table: &Lookup, attack: Attack) -> Option<Exchange> {
    let mut odds = trial(field, table, attack)?;
    let answer = field.view.tables_for(Combat::Melee).find(|answer| table.layout().provokes.contains(&answer.id));
    if let Some(back) = answer.and_then(|it| trial(field, it, Attack::new(attack.on, attack.by, Manner::Melee))) {
        let left = 1.0 - odds.inflicted.lost / attack.on.strength.max(1) as f32;
        odds.suffered.lost += left * back.inflicted.lost;
    }
    Some(odds)
}

fn best_of<'t, R: FileRules + Tactics>(
    field: &Battlefield<R>,
    tables: impl Iterator<Item = &'t Lookup>,
    attack: Attack,
) -> Option<(&'t Lookup, Exchange)> {
    let worth = |(_, odds): &(_, Exchange)| weight(odds.inflicted, attack.on) - weight(odds.suffered, attack.by);
    let tried = tables.filter_map(|table| Some((table, odds_on(field, table, attack)?)));
    tried.max_by(|one, other| worth(one).total_cmp(&worth(other)))
}

/// For [`Tactics::odds`].
pub fn odds<R: FileRules + Tactics>(field: &Battlefield<R>, attack: Attack) -> Option<Exchange> {
    let (view, combat) = (&field.view, combat_of(attack.manner)?);
    let is_upon = |troop: &Troop| troop.is_in_sight() && troop.at.distance(attack.on.at) <= CONTACT;
    let mut friends = field.outlook.troops.iter().filter(|it| it.is_ours == attack.by.is_ours && it.id != attack.by.id);
    // Few rules let troops shoot into a close combat.
    if combat == Combat::Shooting && friends.any(is_upon) && view.has_melee() {
        return None;
    }
    match (view.is_by_hand(combat), combat) {
        (true, Combat::Melee) => Some(guess_melee(attack)),
        (true, _) => guess_fire(attack, view.reach_on(None, stands_for(view, view.piece(&attack.by.id)?)?).max(1.0)),
        (false, _) => best_of(field, view.tables_for(combat), attack).map(|(_, odds)| odds),
    }
}

/// The line of an attack that is made now, and its table unless the players must resolve it.
pub fn attack<'a, R: FileRules + Tactics>(
    field: &Battlefield<'a, R>,
    attack: Attack,
) -> Option<(Line, Option<&'a Lookup>)> {
    let (view, combat) = (&field.view, combat_of(attack.manner)?);
    if view.is_by_hand(combat) {
        return Some((Line::new(ATTACK).word(&attack.by.id).word(&attack.on.id), None));
    }
    let is_timely = |table: &&Lookup| table.phase.as_ref().is_none_or(|phase| phase.is(&view.turn_state().phase));
    let (table, _) = best_of(field, view.tables_for(combat).filter(is_timely), attack)?;
    let aim = aim_of(attack, R::has_moved(view, view.piece(&attack.by.id)?));
    let line = line_for(view, table, Some(&attack.by.id), Some((aim, attack.inches)));
    Some((line.key("target", &attack.on.id), Some(table)))
}

/// For [`Tactics::setback`]. A piece that must take a test is as good as beaten, since no trial goes on to roll it.
pub fn setback<R: FileRules>(after: &World<R>, id: &Id) -> Condition {
    let mut tests = R::lookups(after.tables()).iter().filter(|table| !table.fights && table.shoots.is_none());
    let harm = |world: &World<R>| world.piece(id).map(|piece| world.harm_to(piece));
    if !after.turn_state().due.is_empty() && tests.any(|table| after.is_due(&table.line(), Some(id))) {
        Condition::Beaten
    } else if harm(after) > harm(&after.before()) {
        Condition::Shaken
    } else {
        Condition::Steady
    }
}

/// "R1 charges B1, about 5 inches: the odds are with it."
pub fn tell_charge<R: FileRules + Tactics>(field: &Battlefield<R>, who: &[&Troop], target: &Troop) -> String {
    let is_favoured = |troop: &&Troop| {
        let odds = odds(field, Attack::new(troop, target, Manner::Melee));
        odds.is_some_and(|odds| weight(odds.inflicted, target) > weight(odds.suffered, troop))
    };
    let why = if who.iter().any(is_favoured) { "the odds favour the attack" } else { "it is worth the risk" };
    let inches = who.iter().map(|troop| field.outlook.survey.range(troop.at, target.at) as u32).max().unwrap_or(0);
    let names = crate::engine::text::listed(who.iter().map(|troop| &troop.handle), "and");
    let verb = if who.len() == 1 { "charges" } else { "charge" };
    format!("{names} {verb} {}, about {inches} inches: {why}.", target.handle)
}
