//! Fits a game in progress to a rules file that has been edited.

use itertools::Itertools;

use super::file::RulesFile;
use super::pieces::Piece;
use super::{Custom, calling, thresholds, tracks, turn};
use crate::battle::CARD;
use crate::battle::file_rules::Scene;
use crate::engine::{Id, Refusal, World, text};

pub fn fit(world: &mut World<Custom>, earlier: &RulesFile) -> Result<Vec<String>, Refusal> {
    let (rules, phase) = (world.tables(), world.turn_state().phase.clone());
    let is_alike = std::mem::discriminant(&rules.sequence) == std::mem::discriminant(&earlier.sequence);
    let has_phase = [CARD, calling::DEAL].contains(&&*phase) || rules.phases().iter().any(|it| it.is(&phase));
    if !(turn::is_between_turns(world) || is_alike && has_phase) {
        return Err(Refusal::new(format!(
            "the new sequence has no place for this `{phase}` phase: reload between turns"
        )));
    }
    let mut changes = Vec::new();
    for piece in world.pieces().filter(|piece| !matches!(piece, Piece::Seat(_))).cloned().collect_vec() {
        let changed = fit_piece(world, earlier, &piece)?;
        // The log is public.
        if !changed.is_empty() && !world.is_hidden(&piece) {
            changes.push(format!("{}: {}.", piece.id, text::listed(changed, "and")));
        }
    }
    world.drop_lost_tables();
    Ok(changes)
}

/// A piece follows its type in whatever it still had as the type gave it.
fn fit_piece(world: &mut World<Custom>, earlier: &RulesFile, piece: &Piece) -> Result<Vec<String>, Refusal> {
    let (rules, id, old) = (world.tables(), &piece.id, piece.sheet());
    let mut changed = Vec::new();
    let sheet = world.piece_mut(id)?.sheet_mut()?;
    if let Some((was, is)) = earlier.troop_type(old.troop_type.as_ref()).zip(rules.troop_type(old.troop_type.as_ref()))
    {
        if old.weapons == was.weapons {
            sheet.weapons.clone_from(&is.weapons);
        }
        if old.tags == was.tags {
            sheet.tags.clone_from(&is.tags);
        }
    }
    sheet.weapons.retain(|carried| carried.among(rules.all_weapons()).is_some());
    sheet.tags.retain(|tag| rules.all_tags().contains(tag));
    changed.extend((sheet.weapons != old.weapons).then(|| "its weapons have changed".to_owned()));
    changed.extend((sheet.tags != old.tags).then(|| "its tags have changed".to_owned()));
    let kept = tracks::kept(rules, piece);
    sheet.levels.retain(|track: &Id, _| kept.iter().any(|it| it.id == *track));
    for track in kept {
        let old_start =
            earlier.track(&track.id).map(|it| world.value(tracks::start(earlier, piece, it), &Scene::of([id])));
        let (was, old_start) = (old.levels.get(&track.id).copied(), old_start.transpose()?);
        let level = match was.filter(|was| Some(*was) != old_start) {
            Some(moved) => tracks::within_limits(world, id, track, moved)?,
            None => tracks::starting_level(world, piece, track)?,
        };
        world.piece_mut(id)?.sheet_mut()?.levels.insert(track.id.clone(), level);
        changed.extend(was.filter(|was| *was != level).map(|was| format!("{} is now {level}, not {was}", track.id)));
    }
    thresholds::note_standing(world, earlier, id)?;
    Ok(changed)
}
