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
    let start = Line::new("table").word(table);
    let is_type = |word: &&String| view.piece(&Id::new(word)).is_none();
    let rollers = |game: &dyn Game| game.suggest(&Viewer::Umpire, &start, "unit");
    let roller = line.words.get(1).filter(is_type).filter(|_| !rollers(game).irrelevant).cloned();
    if let Some(roller) = &roller {
        let as_unit = add(game, "unit", (roller, roller), &side.id);
        // The table may be for leaders, who need no strength.
        if !rollers(game).picks.iter().any(|pick| Id::new(roller).is(&pick.value)) {
            let undone = as_unit.clone().and_then(|()| play(game, Line::new("undo")));
            add(game, "leader", (roller, roller), &side.id)?;
            if !rollers(game).picks.iter().any(|pick| Id::new(roller).is(&pick.value)) {
                undone?;
            }
        }
    }
    if let Some(target) = line.keys.iter().find(|(key, _)| key == "target").map(|(_, it)| it).filter(is_type).cloned() {
        let is_alike = roller.is_some_and(|roller| Id::new(&roller).is(&target));
        let id = if is_alike { format!("{target}-2") } else { target.clone() };
        add(game, "unit", (&id, &target), &enemy.id)?;
        line.set("target", id);
    }
    Ok(())
}

fn add(game: &mut dyn Game, kind: &str, (id, troop_type): (&str, &str), side: &Id) -> Result<(), Refusal> {
    play(game, Line::new("add").word(kind).word(id).key("side", side).key("type", troop_type))
}

fn play(game: &mut dyn Game, line: Line) -> Result<(), Refusal> {
    game.play(&Move::new(&Author::UMPIRE, [line])).map(drop).map_err(NotPlayed::into_refusal)
}
