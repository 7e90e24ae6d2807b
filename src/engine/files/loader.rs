//! Where a system gets its tables, and how a player's changes are laid over them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use ron::value::RawValue;
use serde::de::DeserializeOwned;

use super::{Fault, Scenario, Source, from_record, outline, to_record};
use crate::engine::{Rules, text};

/// Something wrong in a system's tables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataFault {
    /// Where, as in `fire.bands.0`. The first part is a field of the tables, and may be a file's name too.
    pub path: String,
    pub cause: String,
    /// In a text, how many characters come before the mistake.
    pub character: Option<usize>,
}

impl DataFault {
    /// A fault if the figure at `path` is not within `range`.
    pub fn outside<T: PartialOrd + Display>(path: impl ToString, figure: T, range: RangeInclusive<T>) -> Option<Self> {
        (!range.contains(&figure))
            .then(|| Self::new(path, format!("{figure} is not from {} to {}", range.start(), range.end())))
    }

    pub fn new(path: impl ToString, cause: impl ToString) -> Self {
        Self { path: path.to_string(), cause: cause.to_string(), character: None }
    }
}

/// Fetches a data file by its name under `assets/`: the player's own copy, or else the shipped one.
type Fetch<'a> = &'a dyn Fn(&str) -> Result<Source, Fault>;

pub struct TableLoader<'a> {
    fetch: Fetch<'a>,
    read: Vec<Source>,
    /// A file of single figures to replace in every game of the system.
    house_rules: Option<Source>,
}

/// One figure to replace, and where that was asked for.
struct Change<'a> {
    path: &'a str,
    value: &'a str,
    source: &'a Source,
    /// The field of that file that holds the changes.
    within: Option<&'a str>,
}

impl Change<'_> {
    /// A fault that this change has caused, as near to its place in the new value as can be found.
    fn place(&self, fault: &DataFault) -> Fault {
        let inner = fault.path.strip_prefix(self.path).and_then(|rest| rest.strip_prefix('.'));
        let path = self.within.into_iter().chain([self.path]).chain(inner.into_iter().flat_map(|rest| rest.split('.')));
        self.source
            .fault_within(path, &DataFault { cause: format!("{}: {}", fault.path, fault.cause), ..fault.clone() })
    }
}

impl<'a> TableLoader<'a> {
    pub fn new(fetch: Fetch<'a>, house_rules: Option<Source>) -> Self {
        Self { fetch, read: Vec::new(), house_rules }
    }

    /// Reads a data file such as `totw/fire.ron`.
    pub fn read<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Fault> {
        let source = (self.fetch)(name)?;
        let parsed = source.parse();
        self.read.push(source);
        parsed
    }

    /// A system's tables, under the house rules and then the scenario's own changes, with any warnings of them.
    pub(in crate::engine) fn tables<R: Rules>(
        mut self,
        scenario: &Scenario,
        source: &Source,
    ) -> Result<(R::Tables, Vec<Fault>), Vec<Fault>> {
        let tables = R::tables(&mut self, scenario).map_err(|fault| vec![fault])?;
        let mut faults: Vec<Fault> = R::faults(&tables).iter().map(|fault| self.place(fault, source)).collect();
        let unchanged = R::warnings(&tables).to_vec();
        let mut warnings: Vec<Fault> = unchanged.iter().map(|warning| self.place(warning, source)).collect();
        let house_rules: BTreeMap<String, Box<RawValue>> =
            self.house_rules.as_ref().map_or(Ok(BTreeMap::new()), Source::parse).map_err(|fault| vec![fault])?;
        let mut changes = Vec::new();
        for (figures, source, within) in self.house_rules.iter().map(|source| (&house_rules, source, None)).chain([(
            &scenario.tables,
            source,
            Some("tables"),
        )]) {
            changes.extend(figures.iter().map(|(path, value)| Change { path, value: value.get_ron(), source, within }));
        }
        if !faults.is_empty() || changes.is_empty() {
            return if faults.is_empty() { Ok((tables, warnings)) } else { Err(faults) };
        }
        let mut ron = to_record(&tables).map_err(|cause| vec![Fault::new(&source.name, None, cause)])?;
        let mut tables = tables;
        for change in &changes {
            match replace(&ron, change).and_then(|changed| Ok((from_record(&changed)?, changed))) {
                Ok(changed) => (tables, ron) = changed,
                Err(cause) => faults.push(change.place(&DataFault::new(change.path, cause))),
            }
        }
        let place = |fault: &DataFault| {
            let shared = |change: &&Change| {
                change.path.split('.').zip(fault.path.split('.')).take_while(|(a, b)| a == b).count()
            };
            Some(changes.iter().max_by_key(shared)?.place(fault))
        };
        faults.extend(R::faults(&tables).iter().filter_map(place));
        let own = R::warnings(&tables).iter().filter(|it| !unchanged.contains(it)).filter_map(place);
        warnings.extend(own);
        if faults.is_empty() { Ok((tables, warnings)) } else { Err(faults) }
    }

    /// The file and line of a fault.
    fn place(&self, fault: &DataFault, scenario: &Source) -> Fault {
        let (first, rest) = fault.path.split_once('.').unwrap_or((&fault.path, ""));
        let by_name =
            self.read.iter().find(|source| source.name.ends_with(&format!("{first}.ron")) && !source.has(&fault.path));
        match (by_name, self.read.iter().find(|source| source.has(first)).or(self.read.last())) {
            (Some(source), _) => source.fault_within(rest.split('.'), fault),
            (None, Some(source)) => source.fault_within(fault.path.split('.'), fault),
            (None, None) => Fault::new(&scenario.name, None, &fault.cause),
        }
    }
}

fn replace(ron: &str, change: &Change) -> Result<String, String> {
    let old = outline::locate(ron, change.path.split('.')).map_err(|(within, lacking)| {
        text::unknown("figure", lacking, outline::children(ron, within).into_iter().map(|(key, _)| key))
    })?;
    let mut ron = ron.to_owned();
    // The line feed ends any comment that trails the value.
    ron.replace_range(old, &format!("{}\n", change.value));
    Ok(ron)
}
