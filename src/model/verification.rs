//! The result of checking a suite.

use serde::Serialize;

use super::{FORMAT_VERSION, Summary, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Passed,
    Failed,
    /// It couldn't be checked, so the whole can't be trusted.
    Error,
    /// It wasn't checked, and says why.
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

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Verification {
    pub version: u32,
    pub summary: Summary,
    pub interrupted: bool,
    pub checks: Vec<Check>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Check {
    pub name: String,
    pub status: Status,
    pub message: String,
    pub file: Option<String>,
    pub wall_ms: f64,
    /// For a solution: what it should get, its first failure or AC, and the same for each group.
    pub wanted: Option<String>,
    pub verdict: Option<Verdict>,
    pub groups: Vec<GroupVerdict>,
    /// Shown under the message.
    pub detail: String,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct GroupVerdict {
    pub name: String,
    pub verdict: Verdict,
}

impl Check {
    pub(crate) fn new(name: impl Into<String>, status: Status, message: impl ToString) -> Self {
        let (file, wall_ms, wanted, verdict, groups, detail) = Default::default();
        Self {
            name: name.into(),
            status,
            message: message.to_string(),
            file,
            wall_ms,
            wanted,
            verdict,
            groups,
            detail,
        }
    }
}

impl Verification {
    pub(crate) fn new(checks: Vec<Check>, notes: Vec<String>, interrupted: bool) -> Self {
        let summary = Summary::of(checks.iter().map(|check| check.status));
        Self { version: FORMAT_VERSION, summary, interrupted, checks, notes }
    }
}
