//! Section 6.1: blinds and their impetus.

use super::MoveArgs;
use crate::systems::totw::prelude::*;

pub fn refill_impetus(cx: &mut Cx, id: &Id) -> Result<(), Refusal> {
    let table = &cx.tables().movement.blinds;
    let spur = if is_spurred(cx, id) { table.chief } else { 0 };
    let blind = edit_blind(cx, id)?;
    let impetus = match blind.base {
        BlindBase::None => 0,
        BlindBase::A => table.a,
        BlindBase::B => table.b,
        BlindBase::C => table.c,
    };
    *blind = Blind { base: blind.base, cover: blind.cover, impetus, spur, ..Blind::default() };
    Ok(())
}

/// The blind's commander-in-chief, if he is one who hurries troops along.
fn eager_chief(world: &World, blind: &Id) -> Option<Rc<Leader>> {
    let side = world.find::<Side>(world.piece(blind)?.side.as_ref()?)?;
    side.living_chief(world).filter(|_| side.character != Character::Measured)
}

fn is_spurred(world: &World, blind: &Id) -> bool {
    let is_part = |id: &Id| id == blind || world.piece(id).is_some_and(|piece| piece.is_in(blind));
    eager_chief(world, blind).is_some_and(|chief| chief.with.iter().any(is_part))
}

fn is_one_step(from: BlindBase, to: BlindBase) -> bool {
    (from as u8).abs_diff(to as u8) == 1
}

pub fn move_blind(cx: &mut Cx, piece: &Piece, args: &MoveArgs) -> Result<Inches, NotPlayed> {
    let Some(blind) = piece.blind() else { return refuse("6.1", format_args!("{} is not a blind", piece.handle())) };
    let (open, bad) = (args.open.unwrap_or(0), args.bad.unwrap_or(0));
    let new_base = args.base.filter(|base| *base != blind.base);
    let cost = open + bad + u32::from(new_base.is_some());
    if cost == 0 {
        return refuse("6.1", format_args!("say how {} spends its impetus: open=, bad= or base=", piece.handle()));
    }
    new_base.map_or(Ok(()), |base| check_base(cx, piece, blind, base))?;
    check_points(cx, piece, blind, cost)?;

    let table = &cx.tables().movement.blinds;
    let travelled = blind.travelled + table.open * open + table.bad * bad;
    // `slowed` comes off the go's whole move once, however many lines it takes.
    let net = |inches: Inches| (inches - piece.amount(&marker::SLOWED).into()).max(Inches::ZERO);
    let inches = net(travelled) - net(blind.travelled);
    let after = Blind {
        base: new_base.unwrap_or(blind.base),
        impetus: blind.impetus.saturating_sub(cost),
        overspent: blind.overspent.saturating_add(cost.saturating_sub(blind.impetus)),
        changed_base: blind.changed_base || new_base.is_some(),
        cover: args.cover.unwrap_or(if open + bad > 0 { Cover::Open } else { blind.cover }),
        travelled,
        ..*blind
    };
    let change = new_base.map(|base| format!(" and change its base to {base}")).unwrap_or_default();
    let slowed = if piece.has(&marker::SLOWED) { " (it is slowed)" } else { "" };
    let (name, left) = (piece.handle(), after.impetus);
    cx.instruct("6.1", format_args!("Move {name} {inches}\"{slowed}{change}: {left} impetus left."));
    let cover = after.cover;
    *edit_blind(cx, &piece.id)? = after;
    cx.base_mut(&piece.id)?.mark(&marker::MOVED);
    for id in
        cx.members(&piece.id).filter_map(Unit::of).filter(|it| it.is_active()).map(|it| it.id.clone()).collect_vec()
    {
        let unit = cx.edit::<Unit>(&id)?;
        unit.mark(&marker::MOVED);
        if open + bad > 0 {
            (unit.cover, unit.inside) = (cover, None);
        }
    }
    cx.head_for(&piece.id, args.to.as_ref(), inches)?;
    if let Some(cover) = args.cover.filter(|_| args.to.is_some()) {
        crate::systems::totw::cover::put_in(cx, &piece.id, cover)?;
    }
    Ok(inches)
}

fn check_base(cx: &mut Cx, piece: &Piece, blind: &Blind, base: BlindBase) -> Result<(), NotPlayed> {
    if base == BlindBase::None {
        return refuse("6.1", "a blind's base is A, B or C; `reveal` takes it off");
    }
    let restriction = Restriction::first([
        (!is_one_step(blind.base, base), "6.1", "changes its base one step at a time"),
        (blind.changed_base, "6.1", "has changed its base in this turn"),
    ]);
    enforce(cx, piece, restriction)?;
    let cannot_deploy = |command: Rc<Command>| {
        let mut units = command.units(cx).peekable();
        units.peek().is_some() && units.all(|unit| unit.arm == Arm::Gun || unit.arm.is_vehicle())
    };
    if base == BlindBase::C && cx.find::<Command>(&piece.id).is_some_and(cannot_deploy) {
        let name = piece.handle();
        forbid_for_blind(
            cx,
            &piece.id,
            "6.1",
            format_args!("{name} hides only guns or vehicles, so it cannot take base C"),
        )?;
    }
    Ok(())
}

/// Others cannot know whether the commander-in-chief is with it, so they may spend his point too.
fn check_points(cx: &mut Cx, piece: &Piece, blind: &Blind, cost: u32) -> Result<(), NotPlayed> {
    let spur = if eager_chief(cx, &piece.id).is_some() { cx.tables().movement.blinds.chief } else { 0 };
    let conceivable = Blind { spur, ..*blind }.points();
    let short = |points| format!("{} has {points} impetus left, and this takes {cost}", piece.handle());
    if cost > conceivable.max(blind.points()) {
        cx.forbid("6.1", short(blind.impetus))
    } else if cost > blind.points() {
        forbid_for_blind(cx, &piece.id, "6.1", short(blind.points()))
    } else {
        Ok(())
    }
}
