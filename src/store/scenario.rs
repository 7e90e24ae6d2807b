//! Finds a scenario by its id or path, and turns it into a game.

use std::path::{Path, PathBuf};

use super::files::{folder_of, read_source, stem_of, write_new};
use super::{Error, Home, is_save};
use crate::engine::{DiceMode, Fault, Game, Header, NewGame, Scenario, Source, System, TableLoader, text};
use crate::systems;

/// How a new game differs from its scenario.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Drawn at random if there is none.
    pub seed: Option<u64>,
    pub dice: DiceMode,
    pub settings: Vec<(String, String)>,
}

/// A scenario that has been read, but not yet checked.
pub struct ScenarioFile {
    /// Its id, or its file's name: what to call a save of it.
    pub name: String,
    pub scenario: Scenario,
    source: Source,
    /// Where a rules file that it names is looked for first.
    folder: Option<PathBuf>,
}

impl ScenarioFile {
    /// A file, the id of a scenario or a rules file, or a system's id.
    pub fn find(home: &Home, name: &str) -> Result<Self, Fault> {
        let path = Path::new(name);
        if path.is_file() {
            return Self::read(path);
        }
        for folder in ["scenarios", "rules"] {
            let mut ids = home.ids_in(folder).into_iter().map(|(id, _)| id);
            if let Some(id) = ids.find(|id| id.to_lowercase() == name.to_lowercase())
                && let Some(source) = home.data_file(&format!("{folder}/{id}.ron"))
            {
                return Self::parse(id.clone(), source?, &id, Some(home.config.join(folder)));
            }
        }
        match systems::find(name) {
            Ok(system) => Self::of(system.id, Scenario::empty(system.id)),
            Err(_) => Err(Fault::new(
                name,
                None,
                text::unknown("file or scenario", name, home.listings().into_iter().map(|listing| listing.id)),
            )),
        }
    }

    pub fn read(path: &Path) -> Result<Self, Fault> {
        if is_save(path) {
            return Err(Fault::new(path.display(), None, "it is a saved game, not a scenario"));
        }
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        Self::parse(stem_of(path), read_source(path)?, &file_name, Some(folder_of(path).into()))
    }

    /// A scenario that the program has made.
    pub fn of(name: &str, scenario: Scenario) -> Result<Self, Fault> {
        let source = Source::new(name, &scenario.to_ron().map_err(|cause| Fault::new(name, None, cause))?);
        Ok(Self { name: name.to_owned(), scenario, source, folder: None })
    }

    /// A rules file gives an empty scenario, in which `rules_name` finds it again.
    fn parse(name: String, source: Source, rules_name: &str, folder: Option<PathBuf>) -> Result<Self, Fault> {
        let scenario = if is_scenario(&source) {
            source.parse()?
        } else {
            Scenario { rules: Some(rules_name.to_owned()), ..Scenario::empty(systems::OWN_RULES) }
        };
        Ok(Self { name, scenario, source, folder })
    }

    pub fn is_rules_file(&self) -> bool {
        !is_scenario(&self.source)
    }

    pub fn text(&self) -> &str {
        self.source.text()
    }

    /// Writes it to a file that does not exist yet.
    pub fn write(&self, path: &Path) -> Result<(), Fault> {
        write_new(path, self.text().as_bytes())
    }

    /// Checks it, and gives the first record of its save or every fault.
    pub fn header(&self, home: &Home, options: &Options) -> Result<Header, Vec<Fault>> {
        self.check(home, options, |system, new| (system.create)(new))
    }

    fn check<T>(
        &self,
        home: &Home,
        options: &Options,
        make: fn(&System, NewGame) -> Result<T, Vec<Fault>>,
    ) -> Result<T, Vec<Fault>> {
        let system =
            systems::find(&self.scenario.system).map_err(|cause| vec![self.source.fault_at(["system"], cause)])?;
        let house_rules =
            home.data_file(&format!("house-rules/{}.ron", system.id)).transpose().map_err(|fault| vec![fault])?;
        let fetch = |name: &str| self.fetch(home, name);
        make(
            system,
            NewGame {
                scenario: Scenario { system: system.id.to_owned(), ..self.scenario.clone() },
                source: &self.source,
                loader: TableLoader::new(&fetch, house_rules),
                // Small enough for JSON readers that hold numbers as floats.
                seed: options.seed.unwrap_or_else(|| rand::random::<u64>() >> 11),
                dice: options.dice,
                settings: &options.settings,
            },
        )
    }

    /// A game of it that is kept only in memory.
    pub fn game(&self, home: &Home, options: &Options) -> Result<Box<dyn Game>, Error> {
        Ok(self.check(home, options, |system, new| (system.start)(new))?)
    }

    /// The same, from a header that it has given.
    pub fn open(&self, header: Header) -> Result<Box<dyn Game>, Error> {
        Ok(systems::open(header).map_err(|cause| Fault::new(&self.source.name, None, cause))?)
    }

    /// A data file that the system asks for, or the rules file that the scenario names.
    fn fetch(&self, home: &Home, name: &str) -> Result<Source, Fault> {
        let names = [name.to_owned(), format!("rules/{name}"), format!("rules/{name}.ron")];
        let found = self.rules_beside(name).or_else(|| names.iter().find_map(|name| home.data_file(name)));
        found.unwrap_or_else(|| {
            let known = home.ids_in("rules").into_iter().map(|(id, _)| id);
            Err(self.source.fault_at(["rules"], text::unknown("rules file", name, known)))
        })
    }

    fn rules_beside(&self, name: &str) -> Option<Result<Source, Fault>> {
        let folder = self.folder.as_ref().filter(|_| self.scenario.rules.as_deref() == Some(name))?;
        let paths = [folder.join(name), folder.join(format!("{name}.ron"))];
        let mut sources = paths.iter().filter(|path| path.is_file()).map(|path| read_source(path));
        // A scenario may share its name with its rules.
        sources.find(|source| !source.as_ref().is_ok_and(|source| source.has("system")))
    }
}

/// A text that names no system and no forces is a rules file.
fn is_scenario(source: &Source) -> bool {
    source.has("system") || source.has("forces")
}
