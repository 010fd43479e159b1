//! Forms of values that several tables of `judge.toml` share.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::base::files;
use crate::base::{ProgramKind, ProgramSpec};

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "a program is a file's path in quotes, or a list of a command's words"
)]
pub(super) enum WrittenProgram {
    /// A source file, a folder or an executable.
    File(PathBuf),
    /// The words of a command, in which {judge} stands for the judge itself.
    Command(Vec<String>),
}

impl WrittenProgram {
    /// `folder` is the one that holds the settings file.
    pub(super) fn spec(self, folder: &Path) -> ProgramSpec {
        let kind = match self {
            Self::File(path) => ProgramKind::File(files::absolute(&folder.join(path))),
            Self::Command(words) => ProgramKind::Command(words),
        };
        ProgramSpec::new(kind, folder)
    }
}

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a text in quotes, or a list of them")]
pub(crate) enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

impl<T> OneOrMany<T> {
    pub(super) fn into_vec(self) -> Vec<T> {
        match self {
            Self::One(one) => vec![one],
            Self::Many(many) => many,
        }
    }
}

/// A word of a command, which needs no quotes if it is a whole number.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "an argument is a text in quotes, or a whole number")]
pub(super) enum Argument {
    Text(String),
    Number(i64),
}

impl From<Argument> for String {
    fn from(argument: Argument) -> Self {
        match argument {
            Argument::Text(text) => text,
            Argument::Number(number) => number.to_string(),
        }
    }
}

/// A number of points.
#[derive(Debug, Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "f64")]
pub(super) struct Amount(pub f64);

impl TryFrom<f64> for Amount {
    type Error = &'static str;

    fn try_from(points: f64) -> Result<Self, Self::Error> {
        let is_fit = (0.0..=1e9).contains(&points);
        is_fit.then_some(Self(points)).ok_or("points are a number from 0 to 10^9")
    }
}
