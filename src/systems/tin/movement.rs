//! Moving, mounting and dismounting, and what a unit gives up by leaving its ground.

use itertools::Itertools;

use super::orders::{self, Restriction, UNITS_OR_COMMANDS};
use super::pieces::{Arm, DISORDERED, ENGAGED, ENTRENCHED, FIRED, Formation, HALF_MOVED, LIMBERED, MOVED, Unit};
use super::tables::Moves;
use super::{Tin, contacts};
use crate::battle::{heading_arg, kind};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, Id, Inches, NotPlayed, Offer, Outcome, ParamName, PerRow, Refusal, Spec, Suggestion,
    Then, Verb, World, args, text, words,
};

const SECTION: &str = "Pieces";

words! { pub enum Going { Open = "open", Road = "road", Village = "village" } }

/// How a unit means to move.
#[derive(Clone, Copy, Default)]
pub struct March {
    pub going: Going,
    /// It also shoots or charges.
    pub fighting: bool,
    pub back: bool,
    /// It goes too short a way to shake off a gun.
    pub short: bool,
}

impl March {
    fn is_half(self, unit: &Unit) -> bool {
        unit.acts_as() == Arm::Infantry && (self.fighting || unit.has(&FIRED))
    }

    pub fn allowance(self, moves: &Moves, unit: &Unit) -> Inches {
        let mut inches = match unit.acts_as() {
            Arm::Infantry if self.is_half(unit) => moves.infantry_fighting,
            Arm::Infantry => moves.infantry,
            Arm::Cavalry => moves.cavalry,
            Arm::Mg => moves.mg,
            Arm::Gun => *moves.gun.of(unit.calibre),
        };
        if unit.acts_as() == Arm::Infantry && unit.formation == Formation::Column && self.going == Going::Road {
            inches = inches + moves.road_column;
        }
        if self.going == Going::Village { inches.halved() } else { inches }
    }

    pub fn restriction(self, unit: &Unit) -> Restriction {
        match unit.acts_as() {
            _ if unit.has(&ENGAGED) => Some("is engaged, and can leave only by `withdraw`"),
            _ if unit.has(&DISORDERED) && !self.back => Some("is disordered, and may move only with back=yes"),
            Arm::Mg | Arm::Gun if self.fighting || unit.has(&FIRED) => Some("may move or shoot, but not both"),
            Arm::Cavalry if self.fighting => Some("is mounted, and does not shoot"),
            _ => None,
        }
    }
}

args! {
    struct MoveArgs {
        units: Vec<Id> = Arg::piece(UNITS_OR_COMMANDS, "Who moves"),
        going: PerRow<Going> = Arg::key("The ground").optional(),
        shooting: PerRow<bool> = Arg::key("Infantry makes a half move, so as to shoot").optional(),
        back: PerRow<bool> = Arg::key("It moves away from the enemy").optional(),
        short: PerRow<bool> = Arg::key("It goes too short a way to shake off a gun").optional(),
        to: Option<Id> = heading_arg(),
    }
}

impl MoveArgs {
    fn march(&self, row: usize) -> March {
        let is_set = |flags: &PerRow<bool>| flags.row(row) == Some(&true);
        March {
            going: self.going.row(row).copied().unwrap_or_default(),
            fighting: is_set(&self.shooting),
            back: is_set(&self.back),
            short: is_set(&self.short),
        }
    }
}

args! {
    struct SaddleArgs {
        unit: Id = Arg::piece(kind::UNIT, "Who"),
    }
}

pub fn verbs() -> Vec<Verb<Tin>> {
    let spec = |name, help| Spec::new(name, help).section(SECTION).by(Authority::OwnerInGo);
    let move_spec = spec("move", "Spends an order to move units or a command, and says how far they go").key('m');
    let mount_spec = spec("mount", "Mounts cavalry at the end of its move");
    let dismount_spec = spec("dismount", "Dismounts cavalry at the end of its move");
    vec![
        Verb::with_dialog(move_spec, move_units, suggest_move)
            .offered(|world| orders::offer(world, may_move, "nobody is left to move")),
        Verb::with_dialog(mount_spec, |cx, args| saddle(cx, args, true), |dialog, _, _| riders(dialog, true))
            .offered(|world| offer_saddle(world, true)),
        Verb::with_dialog(dismount_spec, |cx, args| saddle(cx, args, false), |dialog, _, _| riders(dialog, false))
            .offered(|world| offer_saddle(world, false)),
    ]
}

pub fn may_move(unit: &Unit) -> bool {
    !unit.has_moved() && March { back: true, ..March::default() }.restriction(unit).is_none()
}

fn move_units(cx: &mut Cx<Tin>, args: &MoveArgs) -> Outcome {
    let (units, rows) = orders::addressed(cx, &args.units, SECTION, |unit, row| args.march(row).restriction(unit))?;
    orders::pay_for(cx, &units)?;
    let mut allowances = Vec::new();
    for (unit, row) in units.iter().zip(rows) {
        let march = args.march(row);
        let inches = march.allowance(&cx.tables().troops.moves, unit);
        let way = if march.back { " away from the enemy" } else { "" };
        cx.instruct(SECTION, format_args!("Move {unit} up to {inches} inches{way}."));
        make_move(cx, unit, march)?;
        cx.head_for(&unit.id, args.to.as_ref(), inches)?;
        allowances.push(inches);
    }
    cx.fact("inches", allowances.into_iter().min().unwrap_or_default());
    Ok(Then::Done)
}

/// Records a unit's own move.
pub fn make_move(cx: &mut Cx<Tin>, unit: &Unit, march: March) -> Result<(), NotPlayed> {
    if unit.has_moved() {
        cx.warn(orders::SECTION, format_args!("Out of sequence: {unit} has already moved."));
    }
    cx.base_mut(&unit.id)?.mark(if march.is_half(unit) { &HALF_MOVED } else { &MOVED });
    let inches = if march.short { Inches::ZERO } else { march.allowance(&cx.tables().troops.moves, unit) };
    leave_ground(cx, unit, inches)
}

/// What follows from any move of up to `inches`, willing or not.
pub fn leave_ground(cx: &mut Cx<Tin>, unit: &Unit, inches: Inches) -> Result<(), NotPlayed> {
    if unit.has(&ENTRENCHED) {
        cx.instruct(SECTION, format_args!("Lift {whose} entrenched marker.", whose = text::possessive(&unit)));
    } else if unit.digging > 0 {
        cx.explain(SECTION, format_args!("{unit} abandons its digging."));
    }
    let moved = cx.edit::<Unit>(&unit.id)?;
    moved.unmark(&ENTRENCHED);
    (moved.digging, moved.acquired) = (0, None);
    cx.done("entrench", Some(&unit.id));
    if unit.arm == Arm::Gun && !unit.has(&LIMBERED) {
        cx.place(SECTION, &unit.id, &LIMBERED, 1)?;
    }
    if inches > cx.tables().shooting.shakes_off {
        for gun in guns_laid_on(cx, &unit.id) {
            cx.edit::<Unit>(&gun)?.acquired = None;
            cx.explain(SECTION, format_args!("{gun} must acquire {unit} afresh."));
        }
    }
    contacts::end(cx, |_, contact| contact.involves(&unit.id))
}

fn guns_laid_on(world: &World<Tin>, target: &Id) -> Vec<Id> {
    world.units().filter(|gun| gun.acquired.as_ref() == Some(target)).map(|gun| gun.id.clone()).collect_vec()
}

fn suggest_move(dialog: &DialogCx<Tin>, args: &MoveArgs, param: ParamName) -> Suggestion {
    match (param, dialog.first_unit(&args.units)) {
        (MoveArgs::units, _) => orders::suggest_units(dialog, may_move),
        (MoveArgs::to, _) => dialog.suggest_headings(args.units.first()),
        (MoveArgs::going, Some(unit)) => suggest_going(dialog, &unit, args.to.as_ref()),
        (MoveArgs::shooting, Some(unit)) => {
            Suggestion::relevant_if(unit.acts_as() == Arm::Infantry && !unit.has(&FIRED))
        }
        (MoveArgs::back, Some(unit)) => {
            Suggestion::relevant_if(unit.has(&DISORDERED)).starting_at(unit.has(&DISORDERED).then_some("yes"))
        }
        (MoveArgs::short, Some(unit)) => Suggestion::relevant_if(!guns_laid_on(dialog, &unit.id).is_empty()),
        _ => Suggestion::default(),
    }
}

/// It starts from the ground on the way to where the unit is heading.
pub fn suggest_going(world: &World<Tin>, unit: &Unit, to: Option<&Id>) -> Suggestion {
    let inches = March::default().allowance(&world.tables().troops.moves, unit);
    let going = world.piece(&unit.id).zip(to).and_then(|(piece, to)| {
        let footing = world.footing_to(piece, to, inches)?;
        Some(if world.is_by_road(piece, to, inches) { Going::Road } else { footing.into() })
    });
    Suggestion::default().starting_at(going)
}

fn saddle(cx: &mut Cx<Tin>, args: &SaddleArgs, mounting: bool) -> Outcome {
    let unit = cx.get::<Unit>(&args.unit)?;
    cx.require_active(&unit)?;
    let state = if mounting { "mounted" } else { "on foot" };
    if unit.arm != Arm::Cavalry {
        return Err(Refusal::under(SECTION, format!("{unit} is not cavalry")).into());
    }
    if unit.is_mounted() == mounting {
        return Err(Refusal::under(SECTION, format!("{unit} is already {state}")).into());
    }
    orders::warn_unless_acting(cx, &unit);
    let turn = Some(cx.turn_state().turn);
    if unit.saddled_in == turn {
        cx.warn(SECTION, format_args!("Out of sequence: {unit} has already mounted or dismounted in this move."));
    } else if contacts::is_in_contact(cx, &unit.id) {
        cx.warn(SECTION, format_args!("Out of sequence: {unit} has a melee to fight first."));
    }
    let rider = cx.edit::<Unit>(&unit.id)?;
    (rider.dismounted, rider.saddled_in) = (!mounting, turn);
    // This ends its move, though a squadron that has not ridden may still shoot on foot.
    if !rider.has_moved() {
        rider.mark(&HALF_MOVED);
    }
    cx.instruct(SECTION, format_args!("{unit} ends its move {state}: change its figures."));
    Ok(Then::Done)
}

fn offer_saddle(world: &World<Tin>, mounting: bool) -> Offer {
    Offer::shown_if(world.units().any(|unit| unit.arm == Arm::Cavalry))
        .provided(!riders(world, mounting).picks.is_empty(), "the moving side has no cavalry that could")
}

fn riders(world: &World<Tin>, mounting: bool) -> Suggestion {
    let riders = world.movers().filter(|unit| unit.arm == Arm::Cavalry && unit.is_mounted() != mounting);
    Suggestion::of_pieces(riders.map(|unit| &unit.base))
}
