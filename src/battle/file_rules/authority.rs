//! When a player may roll on a table. The umpire may at any time.

use serde::{Deserialize, Serialize};

use super::table::TableArgs;
use super::{FileRules, Lookup, OwnerKind};
use crate::engine::{GamePiece, Id, Refusal, World};

/// Who has rolled on which table in this step, so that no player rolls twice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Rolls(Vec<(Option<Id>, Id)>);

impl Rolls {
    fn has(&self, roller: Option<&Id>, table: &Id) -> bool {
        self.0.iter().any(|(who, on)| who.as_ref() == roller && on == table)
    }

    pub(super) fn record(&mut self, roller: Option<&Id>, table: &Id) {
        if !self.has(roller, table) {
            self.0.push((roller.cloned(), table.clone()));
        }
    }

    /// Lets a piece roll again.
    pub fn forget(&mut self, roller: &Id) {
        self.0.retain(|(who, _)| who.as_ref() != Some(roller));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// A player rolls what is due, and otherwise once on each table when it is his piece's time.
pub fn check_roll<R: FileRules>(world: &World<R>, table: &Lookup, args: &TableArgs) -> Result<(), Refusal> {
    let refuse = |reason: String| Err(Refusal::under(&table.section, reason));
    let (id, roller) = (&table.id, args.unit.as_ref().and_then(|id| world.piece(id)));
    let target = args.target.as_ref().and_then(|id| world.piece(id));
    if let Some(absent) = roller.into_iter().chain(target).find(|it| it.is_active() && !R::is_present(world, it)) {
        return refuse(format!("{} is not in sight on the table", absent.id));
    }
    if world.is_due(&table.line(), args.unit.as_ref()) {
        return Ok(());
    }
    if table.hidden {
        return refuse(format!("`{id}` is only a part of other tables, and no roll on it is due"));
    }
    let is_nobodys = table.owner_kind == OwnerKind::Nobody;
    if is_nobodys && (roller.is_some() || table.phase.is_none()) {
        return refuse(format!("`{id}` is for nobody, and no roll on it is due"));
    }
    if !is_nobodys && roller.is_none_or(|roller| roller.kind() != table.owner_kind.kind()) {
        return refuse(format!("name the {} that rolls on `{id}`", table.owner_kind.kind()));
    }
    if let Some(first) = R::lookups(world.tables()).iter().find(|first| first.hits_go_to.as_ref() == Some(id)) {
        return refuse(format!("`{id}` takes the hits of `{}`: roll on that", first.id));
    }
    if let Some(phase) = table.phase.as_ref().filter(|phase| !phase.is(&world.turn_state().phase)) {
        return refuse(format!("`{id}` belongs to the {phase} phase"));
    }
    if let Some(roller) = roller {
        R::check_time_to_roll(world, roller, table)?;
    }
    if !table.again && R::rolls(&world.turn_state().own).has(args.unit.as_ref(), id) {
        let who = roller.map_or("somebody", |roller| roller.id.as_str());
        return refuse(format!("{who} has already rolled on `{id}`"));
    }
    Ok(())
}
