//! The results of checking a suite and of generating one.

use std::fmt;

use serde::Serialize;

use super::{Detail, FORMAT_VERSION, Mutants, Score, Summary, Verdict};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Passed,
    Failed,
    /// The check couldn't be made, so the whole result can't be trusted.
    Error,
    /// The check was left out, and its message says why.
    #[default]
    Skipped,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Ac => Self::Passed,
            Verdict::Je => Self::Error,
            Verdict::Skip => Self::Skipped,
            _ => Self::Failed,
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Verification {
    pub version: u32,
    pub summary: Summary,
    pub interrupted: bool,
    pub checks: Vec<Check>,
    pub notes: Vec<String>,
    pub mutants: Option<Mutants>,
}

/// The JSON report of `judge generate`.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Generated {
    pub version: u32,
    pub written: usize,
    pub rewritten: usize,
    pub removed: usize,
    pub up_to_date: usize,
    /// Messages about the cases that were left alone, or couldn't be made.
    pub notes: Vec<String>,
    /// Messages about the wrong solutions that no case catches.
    pub not_caught: Vec<String>,
    /// With `--mutants`, how the suite does once it has its new cases.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutants: Option<Mutants>,
}

impl Generated {
    pub(crate) fn status(&self) -> Status {
        let has_wrong_mutant =
            self.mutants.as_ref().is_some_and(|mutants| mutants.wrong_survivors() > 0);
        if self.not_caught.is_empty() && !has_wrong_mutant {
            Status::Passed
        } else {
            Status::Failed
        }
    }
}

#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Check {
    pub name: String,
    /// The problem's path, where several are checked. The name starts with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    pub status: Status,
    pub message: String,
    pub file: Option<String>,
    pub wall_ms: f64,
    /// What a solution should get. `verdict` is its first failure or AC, and `groups` has the same for each
    /// group.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub wanted: Option<Wanted>,
    pub verdict: Option<Verdict>,
    pub groups: Vec<GroupVerdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slowest: Option<Slowest>,
    #[serde(skip)]
    pub cause: Option<Cause>,
    #[serde(skip)]
    pub cases: Vec<CaseTime>,
}

#[derive(Debug, Clone)]
pub(crate) struct CaseTime {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub limit_ms: f64,
}

/// The case on which a solution took longest.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Slowest {
    pub case: String,
    pub cpu_ms: f64,
    pub timed_out: bool,
}

/// What is shown under the message of a failed check.
#[derive(Debug, Clone)]
pub(crate) enum Cause {
    /// The compiler's message.
    Build(String),
    Case(Box<Detail>),
}

/// A summary of the result that a known solution should get.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Wanted {
    Accepted,
    AnyFailure,
    OneOf(Vec<Verdict>),
    /// The wanted verdict differs from group to group.
    Mixed,
    /// Some of the points, but not all.
    Partial,
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Accepted => f.write_str("AC"),
            Self::AnyFailure => f.write_str("fail"),
            Self::Mixed => f.write_str("mixed"),
            Self::Partial => f.write_str("partial"),
            Self::OneOf(all) => f.write_str(&Verdict::list(all, "/")),
        }
    }
}

impl Serialize for Wanted {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct GroupVerdict {
    pub name: String,
    pub verdict: Verdict,
}

impl Check {
    pub(crate) fn new(name: impl Into<String>, status: Status, message: impl ToString) -> Self {
        Self { name: name.into(), status, message: message.to_string(), ..Self::default() }
    }
}

impl Verification {
    pub(crate) fn new(
        checks: Vec<Check>,
        notes: Vec<String>,
        mutants: Option<Mutants>,
        interrupted: bool,
    ) -> Self {
        let summary = Summary::of(checks.iter().map(|check| check.status));
        Self { version: FORMAT_VERSION, summary, interrupted, checks, notes, mutants }
    }

    /// The status of the worst check, or skipped if nothing was checked.
    pub(crate) fn status(&self) -> Status {
        let has = |status: &Status| self.checks.iter().any(|check| check.status == *status);
        [Status::Error, Status::Failed, Status::Passed]
            .into_iter()
            .find(has)
            .unwrap_or(Status::Skipped)
    }
}
