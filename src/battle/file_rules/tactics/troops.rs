//! Units and blinds, as far as the tables say what they can do.

use itertools::Itertools;

use super::attacks::{odds, weight};
use crate::battle::file_rules::{FileRules, OwnerKind};
use crate::battle::{Base, Battlefield, Tactics, Viewpoint};
use crate::engine::{Attack, CONTACT, GamePiece, Manner, Stream, Troop, TroopKind, World};

/// Troops that move this far are handled as horse, and those that shoot this far as support.
const HORSE_PACE: f32 = 9.0;
const SUPPORT_REACH: f32 = 36.0;

/// The piece itself if it is a unit. A blind is taken for the strongest unit in plain sight.
pub fn stands_for<'w, R: FileRules>(world: &'w World<R>, piece: &'w R::Piece) -> Option<&'w R::Piece> {
    if piece.kind() == "unit" { Some(piece) } else { world.present(OwnerKind::Unit).max_by_key(|unit| unit.strength) }
}

/// Every unit and blind. `finish` says what each may do just now.
pub fn troops<R: FileRules + Tactics>(view: &Viewpoint<R>, finish: impl Fn(&R::Piece, Troop) -> Troop) -> Vec<Troop> {
    let mut troops = Vec::new();
    for (piece, _) in view.placed() {
        let (like, pace) = (stands_for(view, piece), f32::from(R::pace(view, piece)));
        let reach = like.map_or(0.0, |like| view.shooting_reach(like));
        let kind = match () {
            () if Base::alias(piece).is_some() => TroopKind::Foot,
            () if reach >= SUPPORT_REACH => TroopKind::Support,
            () if pace >= HORSE_PACE => TroopKind::Horse,
            () => TroopKind::Foot,
        };
        let Some(troop) = view.troop(piece, kind) else { continue };
        let (strength, full) = like.map_or((1, 1), |like| (like.strength, like.full));
        let troop = Troop {
            strength,
            full,
            pace: [pace; 3],
            is_armed: reach > 0.0,
            can_charge: !troop.is_blind && kind != TroopKind::Support && view.has_melee(),
            has_moved: R::has_moved(view, piece),
            ..troop
        };
        // A unit on a blind of its own is both the blind and what it hides.
        if troop.is_blind && piece.kind() == "unit" {
            troops.push(finish(piece, Troop { is_blind: false, is_hidden: true, ..troop.clone() }));
        }
        troops.push(finish(piece, troop));
    }
    troops
}

/// Whether an enemy unit touches it, in rules that have close combat.
pub fn is_in_contact<R: FileRules + Tactics>(view: &Viewpoint<R>, troop: &Troop) -> bool {
    let enemies = view.present(OwnerKind::Unit).filter(|unit| !unit.is_of(view.side()));
    view.has_melee() && enemies.filter_map(|unit| view.spot_of(unit)).any(|at| at.distance(troop.at) <= CONTACT)
}

/// Those who could be activated, with the best attack first. Among the rest the order is by lot, afresh in each turn.
pub fn by_urgency<'p, R: FileRules + Tactics>(
    field: &Battlefield<R>,
    pieces: impl IntoIterator<Item = &'p R::Piece>,
) -> Vec<(&'p R::Piece, &'static str)> {
    let (outlook, survey) = (&field.outlook, field.outlook.survey);
    let best_attack = |troop: &Troop| {
        let on = |enemy: &Troop| {
            let inches = survey.range(troop.at, enemy.at);
            let can_charge = troop.can_charge && inches <= troop.pace[0] + CONTACT;
            let manners = troop.is_armed.then_some(Manner::Fire).into_iter().chain(can_charge.then_some(Manner::Melee));
            let attacks =
                manners.filter_map(|manner| odds(field, Attack { inches, ..Attack::new(troop, enemy, manner) }));
            attacks.map(|odds| weight(odds.inflicted, enemy) - weight(odds.suffered, troop)).fold(0.0, f32::max)
        };
        field.theirs().filter(|it| !it.is_blind && survey.sees(troop.at, it.at)).map(on).fold(0.0, f32::max)
    };
    let judge = |piece: &'p R::Piece| {
        let troops = field.ours().filter(|it| it.id == piece.id || it.command.as_ref() == Some(&piece.id));
        let units = troops.filter(|troop| !troop.is_blind && !troop.is_hidden).collect_vec();
        let value: f32 = units.iter().map(|troop| best_attack(troop)).sum();
        let lot = Stream::new(outlook.lot, piece.handle().as_str(), outlook.turn.into()).number();
        (piece, value, (units.len(), lot))
    };
    let judged =
        pieces.into_iter().map(judge).sorted_by(|one, other| other.1.total_cmp(&one.1).then(other.2.cmp(&one.2)));
    judged
        .map(|(piece, value, _)| (piece, if value > 0.0 { "it has the best target" } else { "it has yet to act" }))
        .collect()
}
