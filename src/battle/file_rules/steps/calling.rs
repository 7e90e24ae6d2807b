//! The step that runs another table's steps at once.

use std::mem::replace;

use super::{Calling, Run};
use crate::battle::file_rules::lookup::MODS;
use crate::battle::file_rules::resolution::Resolution;
use crate::battle::file_rules::table::TableArgs;
use crate::battle::file_rules::{FileRules, Scene};
use crate::engine::{NotPlayed, Refusal};

impl<R: FileRules> Run<'_, '_, R> {
    pub(super) fn call(&mut self, calling: &Calling) -> Result<(), NotPlayed> {
        let table = self.cx.lookup(&calling.table)?;
        table.check_runnable(table.layout())?;
        let mut scene = match (&self.scene.target, calling.is_targets) {
            (Some(target), true) => Scene { target: self.scene.own.first().cloned(), ..Scene::of([target]) },
            (None, true) => return Err(Refusal::new(format!("`target run {}` needs target=", table.id)).into()),
            (target, false) => Scene { target: target.clone(), ..Scene::of(&self.scene.own) },
        };
        for (slot, ask) in (MODS + 1..).zip(&table.asks) {
            let number = match calling.asks.iter().find(|(id, _)| *id == ask.id) {
                Some((_, tree)) => self.explained(tree, ask.id.as_str())?,
                None => ask.default.as_ref().map_or(Ok(0), |default| self.cx.value(default, &scene))?,
            };
            scene.set(slot, number);
        }
        let args = TableArgs::plain(&table.id, scene.own.first());
        let section = if table.section.is_empty() { self.section } else { &table.section };
        let heading = (replace(&mut self.section, section), replace(&mut self.title, table.title()));
        let outer = (replace(&mut self.scene, scene), self.label.take(), std::mem::take(&mut self.modifiers));
        // A `stop` ends only that table's steps.
        let _stopped = Resolution { table, args: &args, ticked: &[], extra: 0 }.parts(self)?;
        let score = table.layout().score().map_or(0, |slot| self.scene.get(slot));
        ((self.section, self.title), (self.scene, self.label, self.modifiers)) = (heading, outer);
        calling.name.iter().for_each(|name| self.scene.set(name.slot, score));
        Ok(())
    }
}
