//! Selects cases by name.

use std::fmt;
use std::str::FromStr;

use globset::{Glob, GlobMatcher};
use serde::Deserialize;

use crate::model::groups_of;

/// A glob in which `*` also crosses `/`. One that matches a group matches every case in it.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Filter(GlobMatcher);

impl Filter {
    /// One in which `*` stays inside a folder, as in ICPC packages.
    pub(super) fn within_folders(pattern: &str) -> Result<Self, globset::Error> {
        Ok(Self(
            globset::GlobBuilder::new(pattern.trim_end_matches('/'))
                .literal_separator(true)
                .build()?
                .compile_matcher(),
        ))
    }

    pub(crate) fn matches(&self, name: &str) -> bool {
        name == self.0.glob().glob()
            || self.0.is_match(name)
            || groups_of(name).any(|group| self.0.is_match(group))
    }
}

impl FromStr for Filter {
    type Err = globset::Error;

    fn from_str(pattern: &str) -> Result<Self, Self::Err> {
        Ok(Self(Glob::new(pattern.trim_end_matches('/'))?.compile_matcher()))
    }
}

impl TryFrom<String> for Filter {
    type Error = globset::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        pattern.parse()
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.glob().fmt(f)
    }
}
