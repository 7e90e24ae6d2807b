//! The mistakes in what a table says that it is for: shooting, close combat, spotting or moving.

use super::{Checker, Feature, Formula, Lookup, OwnerKind, PhraseContext};

impl Checker<'_> {
    pub(super) fn purposes(&mut self, list: &str, tables: &[Lookup]) {
        // A step that could not be read may be the one that names the target.
        let is_read = self.found.faults.is_empty();
        for (place, table) in tables.iter().enumerate() {
            let path = |field: &str| format!("{list}.{place}.{field}");
            let scope = &mut self.scope(PhraseContext::Roll);
            self.formula_in(path("shoots"), &table.shoots, scope);
            let cause = "`shoots` is how far the roller can shoot, so it cannot ask about the target";
            self.fault_if(scope.uses.target, path("shoots"), cause);
            let scope = &mut self.scope(PhraseContext::Roll);
            self.formula_in(path("useful"), &table.useful, scope);
            let cause = "`useful` can ask about the target only in a table that is `friendly`";
            self.fault_if(scope.uses.target && !table.friendly, path("useful"), cause);

            let is_none = table.shoots.as_ref().and_then(Formula::constant).is_some_and(|inches| inches < 1);
            self.fault_if(is_none, path("shoots"), "`shoots` is a range in inches, and at least 1");
            let cause = "a table `shoots` or `fights`, not both; write one table for each";
            self.fault_if(table.shoots.is_some() && table.fights, path("fights"), cause);
            let cause = "in this system a move has dice of its own, so no table `moves`";
            self.fault_if(table.moves.is_some() && !self.names.features.contains(&Feature::Turn), path("moves"), cause);

            let has_target = table.chain(tables).any(|table| table.layout().uses.target);
            let purposes =
                [("shoots", table.shoots.is_some()), ("fights", table.fights), ("moves", table.moves.is_some())];
            for (field, _) in purposes.into_iter().filter(|(_, is_given)| *is_given) {
                let cause = match () {
                    () if table.owner_kind != OwnerKind::Unit => "is `for: Unit`",
                    () if table.hidden => "is rolled on by choice, so it cannot be `hidden`",
                    () if field == "moves" => continue,
                    () if table.friendly => "is aimed at an enemy, so it cannot be `friendly`",
                    () if is_read && !has_target => "must do something to its `target`, such as \"target strength -1\"",
                    () => continue,
                };
                self.fault(path(field), format_args!("a table that `{field}` {cause}"));
            }
        }
    }
}
