//! What `add`, `set` and `remove` check and complete.

use crate::systems::totw::cover;
use crate::systems::totw::prelude::*;
use crate::systems::totw::{cards, command, movement, periods, works};

/// What a line has given a piece.
#[derive(Clone, Copy)]
struct Change<'a> {
    given: &'a crate::engine::GivenFields,
    is_new: bool,
}

impl Change<'_> {
    fn gives(self, field: &str) -> bool {
        self.given.has(field)
    }

    fn decides(self, field: &str) -> bool {
        self.is_new || self.gives(field)
    }
}

pub fn edited(cx: &mut Cx, id: &Id, given: &crate::engine::GivenFields, is_new: bool) -> Result<(), NotPlayed> {
    let change = Change { given, is_new };
    match cx.piece(id).cloned() {
        Some(Piece::Side(side)) if is_new => {
            let chief = Leader { base: Base::new(side.chief_id(), Some(id)), role: Role::Chief, ..Leader::default() };
            Ok(cx.insert(chief.into_piece())?)
        }
        Some(Piece::Command(command)) => edit_command(cx, &command, change),
        Some(Piece::Blank(blank)) => edit_blank(cx, &blank, change),
        Some(Piece::Unit(unit)) => edit_unit(cx, &unit, change),
        Some(Piece::Leader(leader)) => edit_leader(cx, &leader, change),
        Some(Piece::Feature(feature)) if is_new && !change.gives("strength") => {
            if let Some(strength) = works::usual_strength(cx.tables(), feature.work) {
                cx.base_mut(id)?.set_strength(strength);
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

fn edit_command(cx: &mut Cx, command: &Command, change: Change) -> Result<(), NotPlayed> {
    if change.decides("officer") {
        appoint_officer(cx, command)?;
    }
    if let Some(card) = command.card.as_ref().filter(|_| change.gives("card")) {
        check_card(cx, command, card)?;
    }
    if change.gives("cover") {
        cover::put_in(cx, &command.id, command.blind.cover)?;
    }
    if command.arrives == Some(0) {
        return refuse("2.2", "`arrives` counts from 1");
    }
    if change.gives("flank-from") && command.flank_from.is_some() {
        periods::require(cx, &[Period::Russia], "a flank march")?;
    }
    if let Some(quarter) = command.quarter.filter(|_| change.gives("quarter")) {
        periods::flank_chance(cx.tables(), quarter)?;
    }
    let is_rescheduled = change.gives("arrives") || change.gives("flank-from");
    if is_rescheduled && (command.arrives.is_some() || command.flank_from.is_some()) {
        cx.base_mut(&command.id)?.sight = Sight::Unseen;
        cx.turn_state_mut().active.retain(|active| *active != command.id);
    } else if is_rescheduled || (change.gives("blind") && command.sight != Sight::Unseen) {
        show_or_hide(cx, &command.id, command.blind.base, change)?;
    }
    Ok(())
}

fn check_card(cx: &Cx, command: &Command, card: &Id) -> Result<(), NotPlayed> {
    if cx.sides().any(|side| cards::is_of_side(card, side)) || card.is("blank") || cx.find::<Leader>(card).is_some() {
        return refuse("2.2", format_args!("`{card}` is another card's id"));
    }
    if commands(cx).any(|other| other.card_id() == card && other.side != command.side) {
        return refuse("2.2", format_args!("the card `{card}` is the enemy's"));
    }
    Ok(())
}

fn appoint_officer(cx: &mut Cx, command: &Command) -> Result<(), NotPlayed> {
    let id = command.officer_id.clone().unwrap_or_else(|| command.id.suffixed("officer"));
    match (command.officer, &command.officer_id) {
        (Officer::None, None) => return Ok(()),
        (Officer::None, Some(_)) => {
            removing(cx, &id)?;
            cx.remove(&id);
            return Ok(());
        }
        (_, None) => {
            let base = Base { parent: Some(command.id.clone()), ..Base::new(id.clone(), command.side.as_ref()) };
            cx.insert(Leader { base, ..Leader::default() }.into_piece())?;
        }
        (_, Some(_)) => {}
    }
    let officer = cx.edit::<Leader>(&id)?;
    (officer.hero, officer.base.status) = (command.officer == Officer::Hero, Status::Active);
    cx.edit::<Command>(&command.id)?.officer_id = Some(id);
    Ok(())
}

fn edit_blank(cx: &mut Cx, blank: &Blank, change: Change) -> Result<(), NotPlayed> {
    if !change.decides("blind") {
        return Ok(());
    }
    if blank.blind.base == BlindBase::None && change.gives("blind") {
        return refuse("6.1", "a blank is a blind of base A, B or C");
    }
    let base = blank.blind.base.max(BlindBase::A);
    edit_blind(cx, &blank.id)?.base = base;
    show_or_hide(cx, &blank.id, base, change)
}

fn show_or_hide(cx: &mut Cx, id: &Id, base: BlindBase, change: Change) -> Result<(), NotPlayed> {
    if base == BlindBase::None {
        let lifted = edit_blind(cx, id)?;
        *lifted = Blind { cover: lifted.cover, ..Blind::default() };
        cx.base_mut(id)?.unmark(&marker::EXPOSED);
        cx.done("reveal", Some(id));
        return Ok(cx.unhide(id)?);
    }
    cx.hide(id)?;
    if !change.gives("impetus") {
        movement::refill_impetus(cx, id)?;
    }
    Ok(())
}

fn edit_unit(cx: &mut Cx, unit: &Unit, change: Change) -> Result<(), NotPlayed> {
    check_period(cx, unit, change)?;
    if let Some(command) = unit.command(cx).filter(|_| change.is_new && !change.gives("cover")) {
        cx.edit::<Unit>(&unit.id)?.cover = command.blind.cover;
    }
    if change.decides("type") {
        equip(cx, &unit.id, change)?;
    }
    if unit.arm == Arm::Gun && unit.gun == Some(Calibre::Mg) {
        return refuse("3", "a gun is light, medium or heavy; an MG platoon is type=mg");
    }
    if change.is_new && !change.gives("strength") {
        let strength = usual_strength(cx, unit)?;
        cx.base_mut(&unit.id)?.set_strength(strength);
    }
    if let Some(train) = unit.command(cx).filter(|command| unit.arm.is_on_rails() && !command.is_train()) {
        let dice = cx.tables().vehicles.trains.speed_dice;
        cx.edit::<Command>(&train.id)?.speed_dice = Some(dice);
    }
    if let Some(building) = unit.inside.as_ref().filter(|_| change.gives("inside")) {
        works::enter(cx, &unit.id, building)?;
    }
    check_links(cx, unit, change)
}

fn check_period(cx: &mut Cx, unit: &Unit, change: Change) -> Result<(), NotPlayed> {
    if change.gives("type") && unit.arm == Arm::Cheka {
        periods::require(cx, &[Period::Russia], "the Cheka")?;
    }
    if change.gives("type") && unit.arm.is_on_rails() {
        periods::require(cx, &[Period::Russia, Period::Germany], "an armoured train")?;
    }
    let russian = [Trait::Cossack, Trait::Bodyguard].into_iter().find(|each| unit.is(*each) && change.gives("traits"));
    russian.map_or(Ok(()), |each| periods::require(cx, &[Period::Russia], &format!("the trait {each}")))
}

/// Gives a unit whatever its type has and the line left out.
fn equip(cx: &mut Cx, id: &Id, change: Change) -> Result<(), Refusal> {
    let weapons = &cx.tables().weapons;
    let unit = cx.edit::<Unit>(id)?;
    let usual = |field, count: &mut u32, usual| *count = if change.gives(field) { *count } else { usual };
    if unit.arm.is_armour() || unit.arm.is_on_rails() {
        unit.armour.get_or_insert_default();
        usual("turrets", &mut unit.turrets, 1);
    }
    match unit.arm {
        Arm::Gun => unit.gun = unit.gun.or(Some(Calibre::Medium)),
        Arm::Mortar => unit.mortar = unit.mortar.or(Some(MortarSize::Light)),
        Arm::Tank => unit.speed = unit.speed.or(Some(Speed::Slow)),
        Arm::Flamethrower => usual("bursts", &mut unit.bursts, weapons.flamethrower.bursts),
        Arm::Aircraft => {
            usual("strafes", &mut unit.strafes, weapons.aircraft.strafes);
            usual("bombs", &mut unit.bombs, weapons.aircraft.bombs);
        }
        _ => {}
    }
    if unit.arm.is_armour() && !change.gives("gun") {
        unit.gun = unit.gun.or(Some(Calibre::Mg));
    }
    Ok(())
}

fn usual_strength(cx: &mut Cx, unit: &Unit) -> Result<u32, NotPlayed> {
    let (weapons, vehicles) = (&cx.tables().weapons, &cx.tables().vehicles);
    Ok(match unit.arm {
        Arm::Infantry | Arm::Cavalry => {
            let reason = format!("{} needs strength=N: its figures", unit.arm);
            return Err(Refusal::under("3", reason).wanting(&["strength"]).into());
        }
        Arm::Mg | Arm::Tchanka => weapons.crews.mg,
        Arm::Gun if unit.training == Training::Regular => weapons.crews.regular_gun,
        Arm::Gun => weapons.crews.gun,
        Arm::Mortar => weapons.mortars.crew,
        Arm::Tank | Arm::Car | Arm::Makeshift => vehicles.hull(unit.armour).strength,
        Arm::Engine => vehicles.trains.engine_strength,
        Arm::Carriage => {
            vehicles.trains.carriage_extra + cx.throw("Trains", "strength", &unit.id, Die::Average.one())?
        }
        Arm::Flamethrower | Arm::Truck | Arm::ArmouredTruck | Arm::Aircraft | Arm::Cheka => 1,
    })
}

fn check_links(cx: &Cx, unit: &Unit, change: Change) -> Result<(), NotPlayed> {
    for (field, link, wanted) in [("aboard", &unit.aboard, Arm::Carriage), ("backed-by", &unit.backed_by, Arm::Cheka)] {
        let Some(other) = link.as_ref().filter(|_| change.gives(field)) else { continue };
        if !unit.arm.is_troops() || *other == unit.id {
            return refuse("", format_args!("{unit} cannot be {field} {other}"));
        }
        if in_play::<Unit>(cx, other)?.arm != wanted {
            return refuse("", format_args!("`{field}` takes a unit of type {wanted}, which {other} is not"));
        }
    }
    Ok(())
}

fn edit_leader(cx: &mut Cx, leader: &Leader, change: Change) -> Result<(), NotPlayed> {
    let is_chief = cx.all::<Side>().any(|side| side.chief_id() == leader.id);
    let is_officer = cx.all::<Command>().any(|command| command.officer_id.as_ref() == Some(&leader.id));
    if (is_chief || is_officer) && (change.gives("role") || change.gives("in")) {
        return refuse("11", format_args!("{leader} keeps his post; add another leader instead"));
    }
    if change.decides("role") {
        match leader.role {
            Role::Officer => {}
            Role::Chief => return refuse("11", "each side has its commander-in-chief from the start"),
            Role::Commissar | Role::Specialist => periods::require(cx, &[Period::Russia], "this role")?,
            Role::Adviser | Role::Dynamiters => periods::require(cx, &[Period::Spain], "this role")?,
            Role::Priest => periods::require(cx, &[Period::Spain, Period::Russia], "this role")?,
        }
        if leader.role == Role::Dynamiters && !change.gives("charges") {
            let charges = cx.tables().periods.spain.charges;
            cx.edit::<Leader>(&leader.id)?.charges = charges;
        }
    }
    if let Some(command) = leader.parent.as_ref().filter(|_| change.gives("in")) {
        strike_off(cx, &leader.id)?;
        cx.edit::<Command>(command)?.staff.push(leader.id.clone());
    }
    Ok(())
}

/// Takes a leader off the books of whichever command has him.
fn strike_off(cx: &mut Cx, leader: &Id) -> Result<(), Refusal> {
    let has_him = |command: &&Rc<Command>| command.staff.iter().chain(&command.officer_id).contains(leader);
    let Some(id) = cx.all::<Command>().find(has_him).map(|command| command.id.clone()) else { return Ok(()) };
    let command = cx.edit::<Command>(&id)?;
    command.staff.retain(|other| other != leader);
    if command.officer_id.take_if(|officer| officer == leader).is_some() {
        command.officer = Officer::None;
    }
    Ok(())
}

pub fn removing(cx: &mut Cx, id: &Id) -> Result<(), NotPlayed> {
    if let Some(leader) = cx.find::<Leader>(id) {
        if leader.role == Role::Chief {
            return refuse("11", "a commander-in-chief cannot be removed; set his status to dead");
        }
        command::detach(cx, id)?;
        return Ok(strike_off(cx, id)?);
    }
    let with_it = cx.all::<Leader>().filter(|leader| leader.with.contains(id)).cloned().collect_vec();
    for leader in with_it {
        cx.edit::<Leader>(&leader.id)?.with.retain(|other| other != id);
    }
    let is_it = |link: &Option<Id>| link.as_ref() == Some(id);
    let unlink = |unit: &mut Unit| {
        for link in [&mut unit.inside, &mut unit.aboard, &mut unit.backed_by] {
            link.take_if(|other| other == id);
        }
    };
    Ok(edit_units(cx, |unit| is_it(&unit.inside) || is_it(&unit.aboard) || is_it(&unit.backed_by), unlink)?)
}
