//! The hand-over between a campaign's save and the saves of its battles.
//!
//! Each half is one write to one file, so a crash between them loses nothing and doubles nothing.

use std::path::Path;

use super::files::{folder_of, numbered_paths, plain_stem, ron_files, stem_of};
use super::reader::header_of;
use super::{Error, Home, Options, Reader, ScenarioFile, Session};
use crate::engine::{
    Author, Battle, Campaign, CommonSettings, Game, Header, Line, Logged, Move, NotPlayed, Refusal, Scenario, Viewer,
};
use crate::opponent::Style;

/// Opens the game of a waiting battle, making its save beside the campaign's if there is none yet.
pub fn open_battle(home: &Home, campaign: &Session, battle: &Battle) -> Result<Session, Error> {
    let save = campaign.path().file_name().unwrap_or_default().into();
    let (stamp, own) = (campaign.header()?.stamp(), battle.scenario.campaign.clone().unwrap_or_default());
    let link = Campaign { save, battle: battle.id.clone(), stamp: Some(stamp), ..own };
    let scenario = Scenario { campaign: Some(link), ..battle.scenario.clone() };
    let name = format!("{}-{}", stem_of(campaign.path()), battle.id);
    // After an undo in the campaign, a different battle may have had this id.
    let is_its_own = |saved: Reader| {
        let fought = saved.game().scenario();
        was_opened_by(campaign, fought) && campaign.game().is_battle(&battle.id, fought)
    };
    let is_free_or_its_own = |path: &Path| !path.exists() || Reader::open(path).map_or(true, is_its_own);
    let path =
        numbered_paths(folder_of(campaign.path()), &name).find(|path| is_free_or_its_own(path)).unwrap_or_default();
    if path.exists() {
        return Session::open(&path);
    }
    let options = Options { dice: campaign.game().dice_mode(), ..Options::default() };
    Session::create(&path, &ScenarioFile::of(&name, scenario)?.header(home, &options)?)
}

/// Has Galloper play both sides of a waiting battle, from wherever it stands to its end, and saves it.
pub fn resolve_battle(home: &Home, campaign: &Session, battle: &Battle) -> Result<Session, Error> {
    if !battle.can_be_resolved {
        return Err(Refusal::new(format!("Galloper cannot play both sides of {}", battle.id)).into());
    }
    let mut fought = open_battle(home, campaign, battle)?;
    let is_over = |fought: &Session| fought.game().view(&Viewer::Table).over.is_some();
    let as_umpire =
        |fought: &mut Session, line| fought.play(&Move::new(&Author::UMPIRE, [line])).map_err(NotPlayed::into_refusal);
    if !is_over(&fought) && !fought.game().keeps_positions() {
        as_umpire(&mut fought, Line::new("setting").key(CommonSettings::POSITIONS, "yes"))?;
    }
    let styles: Vec<_> =
        fought.game().view(&Viewer::Table).sides().map(|side| (side.id.clone(), Style::Best)).collect();
    fought.play_out(&styles, &home.weights()?)?;
    if !is_over(&fought) {
        as_umpire(&mut fought, Line::new("finish").key("winner", "draw"))?;
    }
    fought.save()?;
    Ok(fought)
}

/// Plays a finished battle's result on its campaign, and returns the campaign, saved, with what it logged.
///
/// A second result for one battle is refused with [`Refusal::can_force`]; `correcting` then replaces the first.
pub fn return_result(save: &Path, fought: &dyn Game, correcting: bool) -> Result<(Session, Logged), Error> {
    let link =
        fought.scenario().campaign.as_ref().ok_or_else(|| Refusal::new("this game is not a campaign's battle"))?;
    let view = fought.view(&Viewer::Umpire);
    if view.over.is_none() {
        return Err(Refusal::new("the battle is not over: end it with `finish`").into());
    }
    let mut campaign = Session::open(&folder_of(save).join(&link.save))?;
    if !was_opened_by(&campaign, fought.scenario()) {
        let name = link.save.display();
        return Err(
            Refusal::new(format!("this battle belongs to an earlier campaign that was also saved as {name}")).into()
        );
    }
    if !campaign.game().is_battle(&link.battle, fought.scenario()) {
        let id = &link.battle;
        return Err(
            Refusal::new(format!("the campaign has changed, and this game is no longer its battle {id}")).into()
        );
    }
    let result = Move::new(&Author::UMPIRE, [campaign.game().battle_result(&link.battle, &view)?]);
    let logged = campaign.play(&if correcting { result.forced() } else { result }).map_err(NotPlayed::into_refusal)?;
    campaign.save()?;
    let public = campaign.game().log(&Viewer::Table).next().filter(|_| logged.is_some());
    Ok((campaign, public.unwrap_or_default()))
}

/// A battle of format 1 has no stamp, and so can belong only to a campaign of that format.
fn was_opened_by(campaign: &Session, fought: &Scenario) -> bool {
    let stamp = fought.campaign.as_ref().and_then(|link| link.stamp);
    campaign.header().is_ok_and(|header| stamp.map_or(header.format == 1, |stamp| stamp == header.stamp()))
}

/// The header of a new save, with a stamp that no battle left by an earlier save of that name has.
pub(super) fn with_fresh_stamp(path: &Path, header: &Header) -> Header {
    let stem = plain_stem(&format!("{}-", stem_of(path)));
    let beside = ron_files(folder_of(path)).into_iter().filter(|file| stem_of(file).starts_with(&stem));
    let taken: Vec<u64> = beside.filter_map(|file| header_of(&file)?.scenario.campaign?.stamp).collect();
    let mut header = header.clone();
    while taken.contains(&header.stamp()) {
        header.generation += 1;
    }
    header
}
