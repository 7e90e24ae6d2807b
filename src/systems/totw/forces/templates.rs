//! The period's troops in their usual organisations, for the force builder.

use crate::engine::Template;
use crate::systems::totw::prelude::*;
use crate::systems::totw::tables::{Machines, Organisation, TroopType};

/// Commands deploy on blinds (6.1).
const ON_A_BLIND: &str = " blind=B";

pub fn templates(world: &World) -> Vec<Template> {
    let (tables, period) = (world.tables(), world.settings().period);
    let mut templates = Vec::new();
    for troops in &tables.troops.templates {
        let Some(class) = tables.command.classes.get(&troops.class).filter(|class| class.period == period) else {
            continue;
        };
        let suits = |organisation: &&Organisation| {
            organisation.period == period
                && organisation.arm == troops.arm
                && organisation.wing.is_none_or(|wing| wing == class.wing)
        };
        for training in &troops.training {
            let organisations = tables.troops.organisations.iter().filter(suits);
            templates.extend(organisations.map(|shape| Raising { troops, training: *training, shape }.template()));
        }
    }
    let machines = tables.troops.machines.iter().filter(|machines| machines.periods.contains(&period));
    templates.into_iter().chain(machines.map(of_machines)).collect()
}

fn of_machines(machines: &Machines) -> Template {
    let command = format!("add command {{id}} side={{side}}{}", if machines.in_sight { "" } else { ON_A_BLIND });
    let units =
        (1..).zip(&machines.units).map(|(number, fields)| format!("add unit {{id}}{number} in={{id}} {fields}"));
    Template {
        troops: machines.group.clone(),
        organisation: machines.name.clone(),
        summary: format!("{} (our stand-in)", machines.summary),
        lines: [command].into_iter().chain(units).collect(),
    }
}

/// One kind of troops in one organisation.
struct Raising<'t> {
    troops: &'t TroopType,
    training: Training,
    shape: &'t Organisation,
}

impl Raising<'_> {
    fn template(&self) -> Template {
        let Self { troops, training, shape } = self;
        let count = shape.commands + u32::from(shape.guns + shape.sappers > 0);
        let mut ids = ('a'..='z').map(|letter| if count > 1 { format!("{{id}}{letter}") } else { "{id}".to_owned() });
        let mut lines = Vec::new();
        for (place, id) in (0..shape.commands).zip(ids.by_ref()) {
            lines.extend(self.battalion(&id, place));
        }
        if count > shape.commands {
            lines.extend(ids.next().into_iter().flat_map(|id| self.battery(&id)));
        }
        Template {
            troops: if troops.training.len() > 1 {
                format!("{} ({training})", troops.name)
            } else {
                troops.name.clone()
            },
            organisation: shape.name.clone(),
            summary: self.summary(),
            lines,
        }
    }

    fn battalion(&self, id: &str, place: u32) -> Vec<String> {
        let Self { troops, training, shape } = self;
        let mut command = self.command(id);
        if shape.period == Period::Russia && troops.arm == Arm::Infantry && *training != Training::Militia {
            command += " standard=yes";
        }
        if shape.cards > 0 {
            command += &format!(" card={{id}}-{}", 1 + place * shape.cards / shape.commands.max(1));
        }
        let traits = troops.traits.iter().join(",");
        let traits = if traits.is_empty() { traits } else { format!(" traits={traits}") };
        let company = format!("type={} strength={}{traits}", troops.arm, troops.figures.1);
        self.with_units(command, id, [(shape.companies, company), (shape.mgs, "type=mg".to_owned())])
    }

    fn battery(&self, id: &str) -> Vec<String> {
        let sappers = format!("type=infantry strength={} name=Sappers", self.troops.figures.0);
        self.with_units(self.command(id), id, [(self.shape.guns, "type=gun".to_owned()), (self.shape.sappers, sappers)])
    }

    fn command(&self, id: &str) -> String {
        format!("add command {id} side={{side}} class={}{ON_A_BLIND}", self.troops.class)
    }

    fn with_units(&self, command: String, id: &str, units: [(u32, String); 2]) -> Vec<String> {
        let units = units.into_iter().flat_map(|(count, fields)| std::iter::repeat_n(fields, count as usize));
        let add = |(number, fields)| format!("add unit {id}{number} in={id} {fields} training={}", self.training);
        [command].into_iter().chain((1..).zip(units).map(add)).collect()
    }

    /// "3 x (4 companies of 8, 1 MG), 2 guns; drilled; may be lmf"
    fn summary(&self) -> String {
        let Self { troops, training, shape } = self;
        let some = |count, one, many| (count > 0).then(|| text::counted(count, one, many));
        let (one, many) = if troops.arm == Arm::Cavalry { ("squadron", "squadrons") } else { ("company", "companies") };
        let (least, most) = troops.figures;
        let companies = some(shape.companies, one, many).map(|companies| format!("{companies} of {most}"));
        let each = companies.into_iter().chain(some(shape.mgs, "MG", "MGs")).join(", ");
        let line = match shape.commands {
            0 => None,
            1 => Some(each),
            commands => Some(format!("{commands} x ({each})")),
        };
        let support = [some(shape.guns, "gun", "guns"), some(shape.sappers, "sapper company", "sapper companies")];
        let body = line.into_iter().chain(support.into_iter().flatten()).join(", ");
        if shape.commands == 0 {
            return format!("{body}; {training}");
        }
        let nature = [training.word()].into_iter().chain(troops.traits.iter().map(Trait::word)).join(" ");
        let weaker = (least < most).then(|| format!("as few as {least}"));
        let options = text::listed(weaker.into_iter().chain(troops.maybe.iter().map(|each| each.to_string())), "or");
        if options.is_empty() { format!("{body}; {nature}") } else { format!("{body}; {nature}; may be {options}") }
    }
}
