//! The settings of a run: `judge.toml`, with the flags on top.

mod file;
mod filter;
mod find;

use std::path::{Path, PathBuf};

pub(crate) use file::{Adjustment, CompareTable, LimitsTable};
pub(crate) use filter::Filter;
pub(crate) use find::FILE_NAME;

use crate::model::{LanguageSpecs, ProgramSpec, Protocol, Result, Rules, Style};
use crate::schema::Schema;

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    /// Where these came from.
    pub file: Option<PathBuf>,
    /// What relative paths start from.
    pub folder: PathBuf,
    cases: Option<PathBuf>,
    pub solution: Option<ProgramSpec>,
    pub reference: Option<ProgramSpec>,
    pub explain: Option<ProgramSpec>,
    pub generator: Option<ProgramSpec>,
    pub validator: Option<ProgramSpec>,
    pub protocol: Protocol,
    pub languages: LanguageSpecs,
    pub schema: Schema,
    /// How the solution is called, if the user has said so.
    pub style: Option<Style>,
    rules: Rules,
    overrides: Vec<(Filter, Adjustment)>,
    pub flags: Adjustment,
}

impl Settings {
    /// Reads `named`, or else the nearest `judge.toml` at or above `start`, if there is one.
    pub(crate) fn load(named: Option<&Path>, start: &Path) -> Result<Self> {
        match named.map(crate::files::absolute).or_else(|| find::nearest(start)) {
            Some(path) => file::read(&path),
            None => Ok(Self { folder: crate::files::absolute(Path::new(".")), ..Self::default() }),
        }
    }

    /// The folder that is graded when no path is given.
    pub(crate) fn cases_folder(&self) -> PathBuf {
        let usual = ["cases", "test"].map(|name| self.folder.join(name));
        let existing = usual.iter().find(|folder| folder.is_dir());
        self.cases.as_ref().or(existing).unwrap_or(&usual[0]).clone()
    }

    /// The rules of cases that no override names.
    pub(crate) fn rules(&self) -> Rules {
        self.flags.apply(self.rules.clone())
    }

    /// Later overrides win over earlier ones, and flags over all.
    pub(crate) fn rules_for(&self, case_name: &str) -> Rules {
        let matching = self.overrides.iter().filter(|(filter, _)| filter.matches(case_name));
        self.flags
            .apply(matching.fold(self.rules.clone(), |rules, (_, change)| change.apply(rules)))
    }

    pub(crate) fn override_filters(&self) -> impl Iterator<Item = &Filter> {
        self.overrides.iter().map(|(filter, _)| filter)
    }
}
