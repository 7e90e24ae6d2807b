//! A game that exists only to give the odds of a table, for types of troops that stand in for its pieces.

use super::{Error, Home, Options, ScenarioFile};
use crate::engine::{Author, Fault, Game, Id, Line, Move, NotPlayed, Refusal, Viewer};

/// A game of a rules file or a scenario, with a piece for each type that the last line names as who rolls or as
/// its target. Each piece is called by its type, except that a target of the roller's own type is `TYPE-2`.
pub fn trial(home: &Home, name: &str, lines: &mut [Line]) -> Result<Box<dyn Game>, Error> {
    let mut game = ScenarioFile::find(home, name)?.game(home, &Options { seed: Some(1), ..Options::default() })?;
    if let Some(line) = lines.last_mut().filter(|line| line.verb == "table") {
        muster(game.as_mut(), line).map_err(|refusal| Fault::new(name, None, refusal))?;
    }
    Ok(game)
}

fn muster(game: &mut dyn Game, line: &mut Line) -> Result<(), Refusal> {
    let view = game.view(&Viewer::Umpire);
    let (Some(table), Some(side), Some(enemy)) = (line.words.first(), view.sides().next(), view.sides().nth(1)) else {
        return Ok(());
    };
    let is_type = |word: &&String| view.piece(&Id::new(word)).is_none();
    let kind = roller_kind(game, table, &side.id)?;
    let roller = line.words.get(1).filter(is_type).filter(|_| kind.is_some()).cloned();
    if let Some((kind, roller)) = kind.zip(roller.as_ref()) {
        add(game, kind, (roller, roller), &side.id)?;
    }
    if let Some(target) = line.keys.iter().find(|(key, _)| key == "target").map(|(_, it)| it).filter(is_type).cloned() {
        let is_alike = roller.is_some_and(|roller| Id::new(&roller).is(&target));
        let id = if is_alike { format!("{target}-2") } else { target.clone() };
        add(game, "unit", (&id, &target), &enemy.id)?;
        line.set("target", id);
    }
    Ok(())
}

/// Whether a table is for units or for leaders: its dialog is asked, with one of each on the table for a moment.
fn roller_kind(game: &mut dyn Game, table: &str, side: &Id) -> Result<Option<&'static str>, Refusal> {
    let probe = |kind: &str| Line::new("add").word(kind).word(format!("trial-{kind}")).key("side", side);
    play(game, probe("unit").key("strength", 1))?;
    play(game, probe("leader"))?;
    let rollers = game.suggest(&Viewer::Umpire, &Line::new("table").word(table), "unit");
    play(game, Line::new("undo").word(2))?;
    let is_offered = |kind: &&str| rollers.picks.iter().any(|pick| pick.value == format!("trial-{kind}"));
    Ok(["unit", "leader"].into_iter().find(is_offered).filter(|_| !rollers.irrelevant))
}

fn add(game: &mut dyn Game, kind: &str, (id, troop_type): (&str, &str), side: &Id) -> Result<(), Refusal> {
    play(game, Line::new("add").word(kind).word(id).key("side", side).key("type", troop_type))
}

fn play(game: &mut dyn Game, line: Line) -> Result<(), Refusal> {
    game.play(&Move::new(&Author::UMPIRE, [line])).map(drop).map_err(NotPlayed::into_refusal)
}
