//! The result of a class. It is also the JSON report, from which every other format is rendered.

use serde::{Deserialize, Serialize};

use super::{CaseResult, Error, FORMAT_VERSION, Inference, Score, Shard, Status, Summary, Verdict};

/// The JSON report of `judge class`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Class {
    pub version: u32,
    /// In the order of the students' names.
    pub submissions: Vec<Submission>,
    /// Remarks on the download or the problem as a whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What the judge concluded of the problem and the download, and the user didn't state.
    #[serde(default)]
    #[cfg_attr(test, schemars(skip_serializing_if = "Vec::is_empty"))]
    pub inferences: Vec<Inference>,
    #[serde(default)]
    pub wall_ms: f64,
    #[serde(default)]
    pub interrupted: bool,
    /// Why nobody could be graded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Present for a shard. Its `cases` then counts the submissions of all shards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Student {
    pub name: String,
    /// The number by which a course system knows them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Submission {
    #[serde(flatten)]
    pub student: Student,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    pub summary: Summary,
    /// There is none if it couldn't be graded, which is not the same as 0.
    pub score: Option<Score>,
    /// Why it has no score, or why no case ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// It is empty, or holds only documents.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_no_program: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What the judge concluded of this submission, such as its main file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inferences: Vec<Inference>,
    /// The compiler's whole message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build_error: Option<String>,
    pub cases: Vec<CaseResult>,
}

impl Student {
    /// The name with the student's number, which tells namesakes apart.
    pub(crate) fn label(&self) -> String {
        self.id.as_ref().map_or(self.name.clone(), |id| format!("{} ({id})", self.name))
    }
}

impl Submission {
    /// Whether it has printed nothing on any case.
    pub(crate) fn is_silent(&self) -> bool {
        self.cases.iter().all(|case| case.verdict == Verdict::Wa && case.answer() == Some(""))
    }

    /// Whether it was built and ran on some case, with no judge error. Even then it may have no
    /// score, if the problem's set-up is in doubt.
    pub(crate) fn has_run(&self) -> bool {
        self.cases.iter().all(|case| !matches!(case.verdict, Verdict::Ce | Verdict::Je))
            && self.cases.iter().any(|case| case.verdict != Verdict::Skip)
    }
    pub(crate) fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.verdict.is_failure())
    }
}

/// The failure with the smallest input. If several tie, it is the first.
pub(crate) fn smallest<'a>(
    failures: impl Iterator<Item = &'a CaseResult>,
) -> Option<&'a CaseResult> {
    failures.min_by_key(|case| case.size())
}

impl Class {
    pub(crate) fn new(submissions: Vec<Submission>) -> Self {
        Self { version: FORMAT_VERSION, submissions, ..Self::default() }
    }

    pub(crate) fn failed(error: &Error) -> Self {
        Self { error: Some(error.to_string()), ..Self::new(Vec::new()) }
    }

    pub(crate) fn ungraded(&self) -> impl Iterator<Item = &Submission> {
        self.submissions.iter().filter(|submission| submission.score.is_none())
    }

    /// Passed if everyone was graded, whatever their scores.
    pub(crate) fn status(&self) -> Status {
        let is_whole = !self.submissions.is_empty() && self.ungraded().next().is_none();
        if is_whole && !self.interrupted && self.error.is_none() {
            Status::Passed
        } else {
            Status::Error
        }
    }
}
