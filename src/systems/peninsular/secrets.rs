//! Who may know what, and who may give which orders.
//!
//! Everyone sees each force, its area and its leader. Only its own player knows its divisions, and only he his cards.

use std::fmt::Display;
use std::rc::Rc;

use itertools::Itertools;

use super::data::Alliance;
use super::pieces::{Division, Force, Piece, Player};
use super::{Cx, Theatre, section};
use crate::engine::{Audience, Id, NotPlayed, Refusal, Viewer, text};

/// The players of these armies.
fn players_of<'i>(world: &Theatre, armies: impl IntoIterator<Item = &'i Id>) -> Audience {
    let armies = armies.into_iter().filter_map(|id| world.tables().armies.army(id).ok());
    Audience::Only(armies.flat_map(|army| &army.players).unique().cloned().collect())
}

/// Who may know a force's strength.
pub fn staff(world: &Theatre, force: &Force) -> Audience {
    players_of(world, [&force.army])
}

pub fn audience(world: &Theatre, piece: &Piece) -> Audience {
    if let Piece::Division(division) = piece { division_staff(world, division) } else { Audience::All }
}

/// A division that serves with an ally is known to both players.
pub fn division_staff(world: &Theatre, division: &Division) -> Audience {
    let force = division.parent.as_ref().and_then(|id| world.find::<Force>(id));
    players_of(world, [&division.army].into_iter().chain(force.as_ref().map(|force| &force.army)))
}

/// Refuses a line that depends on secrets, unless its giver may know them. The line is then a secret too.
pub fn in_private(cx: &mut Cx, knowers: &Audience) -> Result<(), Refusal> {
    if !knowers.includes(cx.viewer()) {
        let whose = if let Audience::Only(players) = knowers { players.iter().join(" or ") } else { String::new() };
        return Err(Refusal::new(format!("this depends on secrets: use the view of {whose}, or the umpire's")));
    }
    cx.keep_secret(knowers);
    Ok(())
}

/// Forbids one player to give orders to another's force. At the table anyone may type them in.
pub fn require_command(cx: &mut Cx, force: &Force) -> Result<(), NotPlayed> {
    match cx.viewer() {
        Viewer::Player(player) if !force.is_of(player) => {
            cx.forbid(section::ARMIES, format_args!("{force} takes his orders from {}", cx.title_of(&force.player())))
        }
        _ => Ok(()),
    }
}

/// Forbids a player to make the other side's decision.
pub fn require_side(cx: &mut Cx, alliance: Alliance) -> Result<(), NotPlayed> {
    match cx.viewer() {
        Viewer::Player(id) if cx.find::<Player>(id).is_some_and(|player| player.alliance != alliance) => {
            cx.forbid("Battle", format_args!("that is for the {} to decide", alliance.name()))
        }
        _ => Ok(()),
    }
}

/// Refuses a player's line unless one of these forces is his.
pub fn require_part(cx: &Cx, forces: &[Rc<Force>]) -> Result<(), Refusal> {
    match cx.held_to_the_rules() {
        Some(player) if !forces.iter().any(|force| force.is_of(player)) => {
            let owners = text::listed(forces.iter().map(|force| cx.title_of(&force.player())).unique(), "or");
            Err(Refusal::under("Battle", format!("that is for {owners} to decide")))
        }
        _ => Ok(()),
    }
}

/// Logs something that everyone learns, even from a private line.
pub fn announce(cx: &mut Cx, section: &str, text: impl Display) {
    cx.with_audience(Audience::All, |cx| cx.explain(section, text));
}

/// Logs something that only these may know, even from a public line.
pub fn confide(cx: &mut Cx, knowers: Audience, section: &str, text: impl Display) {
    cx.with_audience(knowers, |cx| cx.explain(section, text));
}
