//! Selects cases by name, and files by path.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use globset::{Glob, GlobBuilder, GlobMatcher};
use serde::Deserialize;

use super::toml_values::OneOrMany;
use crate::base::groups_of;

/// Globs in which `*` also crosses `/`. One that matches a group matches every case in it.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "OneOrMany<String>"))]
#[serde(try_from = "OneOrMany<String>")]
pub(crate) struct Filter {
    globs: Vec<GlobMatcher>,
    /// A name matches itself, even if it looks like a glob.
    names: BTreeSet<String>,
}

impl Filter {
    /// A filter in which `*` doesn't cross `/`, as in ICPC packages. Spaces in the pattern are
    /// ignored, since no name in a package has one.
    pub(super) fn within_folders(pattern: &str) -> Result<Self, globset::Error> {
        let tight = pattern.trim_end_matches('/').replace(' ', "");
        let glob =
            GlobBuilder::new(&tight).literal_separator(true).empty_alternates(true).build()?;
        Ok(Self { globs: vec![glob.compile_matcher()], names: [pattern.into()].into() })
    }

    pub(super) fn of_names(names: impl IntoIterator<Item = String>) -> Self {
        Self { globs: Vec::new(), names: names.into_iter().collect() }
    }

    pub(crate) fn matches(&self, name: &str) -> bool {
        self.matches_itself(name) || groups_of(name).any(|group| self.matches_itself(group))
    }

    /// Whether the name itself matches, and not merely a group above it.
    pub(crate) fn matches_itself(&self, name: &str) -> bool {
        self.names.contains(name) || self.globs.iter().any(|glob| glob.is_match(name))
    }
}

/// Patterns of paths to leave out.
#[derive(Debug, Clone)]
pub(crate) struct Exclusion {
    pub filter: Filter,
    /// The folders that the paths may start from.
    pub from: Vec<PathBuf>,
}

impl Exclusion {
    pub(crate) fn covers(&self, path: &Path) -> bool {
        let inner = self.from.iter().flat_map(|folder| path.strip_prefix(folder));
        inner
            .filter(|path| *path != Path::new(""))
            .any(|path| self.filter.matches(&path.to_string_lossy()))
    }
}

impl FromStr for Filter {
    type Err = globset::Error;

    fn from_str(pattern: &str) -> Result<Self, Self::Err> {
        OneOrMany::One(pattern.into()).try_into()
    }
}

impl TryFrom<OneOrMany<String>> for Filter {
    type Error = globset::Error;

    fn try_from(patterns: OneOrMany<String>) -> Result<Self, Self::Error> {
        let names: BTreeSet<String> = patterns
            .into_vec()
            .iter()
            .map(|text| text.trim_start_matches("./").trim_end_matches('/').into())
            .collect();
        let globs = names.iter().map(|name| Ok(Glob::new(name)?.compile_matcher()));
        Ok(Self { globs: globs.collect::<Result<_, _>>()?, names })
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.names.iter().cloned()).join(", "))
    }
}
