//! Section 10: close combat. The procedure fights one round; a draw runs it again.
//!
//! Exact odds run it hundreds of times, so a round walks over no other pieces and builds no text.

mod dialog;
mod dice;
mod result;

use smallvec::SmallVec;

use super::prelude::*;
use super::{losses, movement, spotting};

words! { pub enum Stance { Attacker = "attacker", Defender = "defender" } }
words! { pub enum Armoured { None = "none", Attacker = "attacker", Defender = "defender", Both = "both" } }
words! { pub enum Ground { Open = "open", Bad = "bad" } }

const SIXES: ParamName = ParamName::new("sixes");

args! {
    pub struct MeleeArgs {
        attackers as "attacker": Vec<Id> = Arg::piece(kind::UNIT, "Who charges; the first named leads"),
        defenders as "defender": Vec<Id> = Arg::piece(kind::UNIT, "Who is charged; the first named leads"),
        cover: Option<Cover> = Arg::key("The defender's cover, remembered until it moves").keys(COVER_KEYS),
        going: Option<Ground> = Arg::key("The ground that cavalry charges over; bad if the defender is in cover"),
        flank: bool = Arg::key("The defender is taken in the flank, or in the rear as well as the front"),
        flag: bool = Arg::key("A flag leads the attack").advanced(),
        support: Vec<Id> = Arg::key("Idle units of either side within 3 inches").of(Kind::Piece(kind::UNIT)).advanced(),
        armour: Armoured = Arg::key("Who has armour within 3 inches").optional().advanced(),
        dynamite: bool = Arg::key("Dynamiters throw a charge"),
        from_building as "from-building": bool = Arg::key("The attack is made from a building").advanced(),
        capture: bool = Arg::key("A carriage that is overcome is taken, not destroyed"),
    }
}

impl MeleeArgs {
    fn side(&self, stance: Stance) -> &[Id] {
        if stance == Stance::Attacker { &self.attackers } else { &self.defenders }
    }

    fn names(&self, unit: &Id) -> bool {
        self.attackers.contains(unit) || self.defenders.contains(unit)
    }
}

pub fn verbs() -> Vec<Verb> {
    let spec = Spec::new("melee", "Fights a close combat until one side gives way")
        .section("10")
        .key('c')
        .by(Authority::OwnerInGo)
        .count(SIXES, "The attacker's and the defender's sixes, round by round");
    vec![Verb::with_dialog(spec, melee, dialog::suggest).offered(dialog::offer)]
}

type Units = SmallVec<[Rc<Unit>; 4]>;

/// One side of a combat, as a round begins.
struct Party {
    stance: Stance,
    units: Units,
    lead: Rc<Unit>,
    command: Option<Rc<Command>>,
    training: Training,
}

impl Party {
    fn of(world: &World, args: &MeleeArgs, stance: Stance) -> Result<Self, Refusal> {
        let mut units = Units::new();
        for unit in args.side(stance).iter().filter_map(|id| world.find::<Unit>(id)).filter(|unit| unit.is_active()) {
            // A carriage's passengers fight for it.
            if unit.arm == Arm::Carriage && unit.passengers(world).next().is_some() {
                let unnamed = |rider: &&Rc<Unit>| !args.side(stance).iter().contains(&rider.id);
                units.extend(unit.passengers(world).filter(unnamed).cloned());
            } else {
                units.push(unit);
            }
        }
        let lead =
            units.first().cloned().ok_or_else(|| Refusal::under("10", format!("no {stance} is left to fight")))?;
        let command = lead.command(world);
        Ok(Self { stance, training: lead.counts_as_in(world, command.as_deref()), units, lead, command })
    }

    /// If the leading unit has just lost its last figure, the next one stands for the side in the result.
    fn close_ranks(&mut self, world: &World) {
        let Some(lead) = self.units.iter().find(|unit| world.piece(&unit.id).is_some_and(|now| now.is_active())) else {
            return;
        };
        if lead.id != self.lead.id {
            self.command = lead.command(world);
            self.training = lead.counts_as_in(world, self.command.as_deref());
            self.lead = lead.clone();
        }
    }

    fn strength(&self) -> u32 {
        self.units.iter().fold(0, |strength, unit| strength.saturating_add(unit.strength))
    }

    fn has(&self, world: &World, role: Role) -> bool {
        self.units.iter().any(|unit| unit.is_with(world, role))
    }

    fn is_in_cover(&self) -> bool {
        self.lead.cover != Cover::Open && self.lead.aboard.is_none() && !self.lead.arm.is_on_rails()
    }
}

fn melee(cx: &mut Cx, args: &MeleeArgs) -> Outcome {
    if cx.is_first_round() {
        let defenders = engage(cx, args)?;
        if overrun(cx, &defenders)? {
            return result::walk_over(cx, &Party::of(cx, args, Stance::Attacker)?, defenders.len());
        }
    }
    let (mut attacker, mut defender) = (Party::of(cx, args, Stance::Attacker)?, Party::of(cx, args, Stance::Defender)?);
    if cx.is_first_round()
        && defender.lead.is(Trait::Lmf)
        && defender.lead.arm.is_troops()
        && is_exposed(&defender.lead)
    {
        return result::flight(cx, &defender);
    }
    // Without dynamite every round is alike. Starting afresh lets odds work each out once, and without the checks.
    if cx.is_first_round() && !args.dynamite {
        return Ok(Then::Again);
    }
    let mut pools = [dice::pool(cx, args, &attacker, &defender), dice::pool(cx, args, &defender, &attacker)];
    if cx.is_first_round() {
        dice::throw_dynamite(cx, [&attacker, &defender], &mut pools)?;
    }
    let [attack, defence] = &pools;
    cx.append_fact("attacker-dice", attack.value);
    cx.append_fact("defender-dice", defence.value);
    let kills_on = signed(cx.tables().melee.kills_on);
    let roll = Roll::new("10", "in close combat")
        .row(
            DiceRow::new(&attacker.lead.id, Die::D6.times(attack.value).at_least(kills_on))
                .why(attack)
                .enough_at(defender.strength()),
        )
        .row(
            DiceRow::new(&defender.lead.id, Die::D6.times(defence.value).at_least(kills_on))
                .why(defence)
                .enough_at(attacker.strength()),
        );
    let sixes = cx.roll(&roll.joint().counted_as(SIXES))?;
    let scored_by = |place: usize| sixes.get(place).copied().unwrap_or(0);
    let attackers = suffer(cx, args, &attacker, scored_by(1))?;
    let defenders = suffer(cx, args, &defender, scored_by(0))?;
    for party in [&mut attacker, &mut defender].into_iter().filter(|party| party.units.len() > 1) {
        party.close_ranks(cx);
    }
    let then = result::decide(cx, args, [(&attacker, attackers), (&defender, defenders)])?;
    // Cavalry may ride on and fight again. The umpire is trusted to know who has fought.
    if then == Then::Done && cx.player().is_some() {
        for unit in attacker.units.iter().filter(|unit| unit.arm != Arm::Cavalry) {
            cx.base_mut(&unit.id)?.mark(&marker::FOUGHT);
        }
    }
    Ok(then)
}

fn is_exposed(unit: &Unit) -> bool {
    unit.cover == Cover::Open && unit.aboard.is_none()
}

/// What a round has cost one side.
#[derive(Clone, Copy)]
struct Toll {
    lost: u32,
    is_wiped_out: bool,
}

fn suffer(cx: &mut Cx, args: &MeleeArgs, party: &Party, sixes: u32) -> Result<Toll, NotPlayed> {
    let mut toll = Toll { lost: 0, is_wiped_out: true };
    for (unit, share) in party.units.iter().zip(losses::in_rotation(&party.units, sixes)) {
        toll.lost += share;
        toll.is_wiped_out &= share == unit.strength;
        if share == unit.strength && unit.arm.is_on_rails() && args.capture {
            cx.base_mut(&unit.id)?.strength = 0;
            losses::remove(cx, "Trains", &unit.id, Status::Captured)?;
        } else {
            losses::casualties(cx, "10", &unit.id, share)?;
        }
    }
    Ok(toll)
}

pub fn cannot_attack(world: &World, unit: &Unit) -> Option<Restriction> {
    Restriction::first([
        (unit.has(&marker::ROUTED), "10", "is routed"),
        (unit.has(&marker::STUNNED), "10", "is stunned"),
        (unit.has(&marker::NO_ADVANCE), "10", "may not advance"),
        (unit.is_ordered_to(world, Order::Consolidate), "11.2", "is consolidating, and may not start a close combat"),
        (unit.arm.is_on_rails(), "Trains", "is part of a train, which never starts a close combat"),
        (unit.arm == Arm::Cheka, "Russia", "is Cheka, and does not fight"),
        (unit.has(&marker::GASSED), "Russia", "is full of fumes"),
    ])
}

/// Checks the line and brings its units into contact. Returns the defenders.
fn engage(cx: &mut Cx, args: &MeleeArgs) -> Result<Units, NotPlayed> {
    let fighters = |cx: &Cx, stance: Stance| -> Result<Units, Refusal> {
        args.side(stance).iter().map(|id| in_play(cx, id)).collect()
    };
    let (attackers, defenders) = (fighters(cx, Stance::Attacker)?, fighters(cx, Stance::Defender)?);
    let (Some(lead), Some(foe)) = (attackers.first(), defenders.first()) else {
        return refuse("10", "a close combat needs two sides");
    };
    if attackers.iter().any(|unit| unit.side != lead.side) || defenders.iter().any(|unit| unit.side == lead.side) {
        return refuse("10", "the attackers must all be of one side, and the defenders of the other");
    }
    for unit in attackers.iter().chain(&defenders) {
        if !unit.is_on_the_ground() {
            return refuse("10", format_args!("{unit} cannot be reached for a close combat"));
        }
        spotting::give_away(cx, unit)?;
    }
    for unit in &attackers {
        enforce(cx, unit, cannot_attack(cx, unit))?;
        defenders.iter().try_for_each(|foe| check_match(cx, unit, foe))?;
    }
    check_supports(cx, args)?;
    check_go(cx, lead, &[Phase::Melee]);
    attackers.iter().for_each(|unit| check_charge(cx, unit));
    for unit in &attackers {
        cx.close_with(&unit.id, &foe.id)?;
    }
    if let Some(cover) = args.cover {
        for unit in defenders.iter().filter(|unit| unit.cover != cover) {
            cx.edit::<Unit>(&unit.id)?.cover = cover;
        }
    }
    if lead.arm.is_armour() && foe.arm == Arm::Cavalry {
        cx.remind("6.2", "Cavalry evades charging armour.");
    }
    Ok(defenders)
}

/// Only the players can tell a charge from a fight that the enemy has forced, so these are warnings.
fn check_charge(cx: &mut Cx, unit: &Unit) {
    if unit.has(&marker::FOUGHT) {
        cx.warn("10.3", format_args!("{unit} has already fought in this go, and halted."));
    } else if unit.is_ordered_to(cx, Order::Engage) {
        cx.warn("11.2.1.2", format_args!("{unit} is ordered to engage, which does not let it charge."));
    } else if unit.has(&marker::FIRED) && !unit.fired_moving {
        cx.warn("6.3", format_args!("{unit} has fired at the halt, so it has no move in which to charge."));
    }
}

fn check_match(cx: &mut Cx, unit: &Unit, foe: &Unit) -> Result<(), NotPlayed> {
    let is_indoors = |id: &Id| cx.find::<Feature>(id).is_some_and(|building| building.state == WorkState::Intact);
    let outruns = |train: Rc<Command>| {
        train.speed > 0 && train.pace >= movement::rate(cx, unit, movement::Route::default()).value
    };
    let restriction = Restriction::first([
        (
            unit.arm.is_armour() && foe.inside.as_ref().is_some_and(is_indoors),
            "7",
            "cannot attack troops in a building",
        ),
        (unit.arm == Arm::Cavalry && foe.arm.is_armour(), "7", "is cavalry, and cannot attack armour"),
        (unit.arm.is_troops() && foe.train(cx).is_some_and(outruns), "Trains", "is too slow to catch the train"),
    ]);
    enforce(cx, unit, restriction)
}

fn check_supports(cx: &mut Cx, args: &MeleeArgs) -> Result<(), NotPlayed> {
    let most = cx.tables().melee.most_supports as usize;
    let supports: Units = args.support.iter().map(|id| in_play(cx, id)).collect::<Result<_, _>>()?;
    for unit in &supports {
        if args.names(&unit.id) {
            return refuse("10", format_args!("{unit} is in the fight, so it cannot also support it"));
        }
        spotting::give_away(cx, unit)?;
        let restriction = Restriction::first([
            (
                supports.iter().filter(|other| other.side == unit.side).count() > most,
                "10",
                "is one of too many supports",
            ),
            (unit.is_helpless(), "10", "is in no state to support"),
            (matches!(unit.arm, Arm::Cheka | Arm::Aircraft), "10", "does not fight"),
        ]);
        enforce(cx, unit, restriction)?;
    }
    if !supports.is_empty() {
        cx.remind("10", "A support stands still, does nothing else, and has no close enemy of its own.");
    }
    Ok(())
}

/// Cheka, a gassed tank and an empty open carriage fall without a die. True if no defender is left.
fn overrun(cx: &mut Cx, defenders: &[Rc<Unit>]) -> Result<bool, Refusal> {
    let mut fallen = 0;
    for unit in defenders {
        let status = match unit.arm {
            Arm::Cheka => Status::Destroyed,
            Arm::Carriage if unit.open && unit.passengers(cx).next().is_none() => {
                cx.remind("Trains", format_args!("Whoever holds {unit} for two more turns may destroy it."));
                Status::Captured
            }
            _ if unit.has(&marker::GASSED) => Status::Captured,
            _ => continue,
        };
        losses::remove(cx, "10", &unit.id, status)?;
        fallen += 1;
    }
    Ok(fallen == defenders.len())
}
