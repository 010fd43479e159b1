//! The result of grading many problems. It is also the JSON report of such a run.

use serde::{Deserialize, Serialize};

use super::{FORMAT_VERSION, Run, Shard, Status, Summary, text};

/// The JSON report of `judge` on many problems.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Runs {
    pub version: u32,
    /// Counts the cases of all problems.
    pub summary: Summary,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default)]
    pub wall_ms: f64,
    #[serde(default)]
    pub interrupted: bool,
    /// It counts problems where the shard of one problem counts cases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    pub problems: Vec<ProblemRun>,
}

/// One solution of one problem.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct ProblemRun {
    /// The problem's folder.
    pub path: String,
    /// As it is named in that folder. It is empty if there is none.
    pub solution: String,
    #[serde(flatten)]
    pub run: Run,
}

/// The result of grading one problem, or many.
#[derive(Debug, Clone)]
pub(crate) enum Graded {
    One(Box<Run>),
    Many(Box<Runs>),
}

impl ProblemRun {
    /// A name that tells it from the other solutions of its problem. Unusual spaces become plain
    /// ones, because BaekjoonHub writes each space of a title as U+2005, which would be shown as an
    /// escape.
    pub(crate) fn name(&self) -> String {
        let name = match &*self.solution {
            "" | "." => self.path.clone(),
            solution if self.path == "." => solution.into(),
            solution => format!("{} · {solution}", self.path),
        };
        name.replace(|c: char| c.is_whitespace() && !c.is_control(), " ")
    }
}

impl Runs {
    pub(crate) fn new(problems: Vec<ProblemRun>) -> Self {
        let summary = Summary::of_cases(problems.iter().flat_map(|run| &run.run.cases));
        Self { version: FORMAT_VERSION, summary, problems, ..Self::default() }
    }

    /// The status of the worst problem. An empty list passes, since it means that `--changed` found
    /// no problem to be affected.
    pub(crate) fn status(&self) -> Status {
        let has = |status: &Status| self.count(*status) > 0;
        let worst = [Status::Error, Status::Failed, Status::Skipped].into_iter().find(has);
        if self.interrupted { Status::Error } else { worst.unwrap_or(Status::Passed) }
    }

    fn count(&self, status: Status) -> usize {
        self.problems.iter().filter(|run| run.run.status() == status).count()
    }

    /// Such as "7 solutions: 5 passed, 1 failed, 1 couldn't be judged".
    pub(crate) fn tally(&self) -> String {
        let words = [
            (Status::Passed, "passed"),
            (Status::Failed, "failed"),
            (Status::Error, "couldn't be judged"),
            (Status::Skipped, "didn't run"),
        ];
        let counts = words.map(|(status, word)| (self.count(status), word));
        let parts = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, word)| format!("{count} {word}"));
        let is_one_each = self.problems.windows(2).all(|pair| pair[0].path != pair[1].path);
        match text::count(self.problems.len(), if is_one_each { "problem" } else { "solution" }) {
            _ if self.problems.is_empty() => "No problem to grade".into(),
            all => format!("{all}: {}", Vec::from_iter(parts).join(", ")),
        }
    }

    /// The problems that didn't pass, with those that failed first.
    pub(crate) fn failures(&self) -> Vec<&ProblemRun> {
        let mut all = Vec::from_iter(
            self.problems
                .iter()
                .filter(|run| matches!(run.run.status(), Status::Failed | Status::Error)),
        );
        all.sort_by_key(|run| run.run.status() != Status::Failed);
        all
    }
}

impl Graded {
    pub(crate) fn is_interrupted(&self) -> bool {
        match self {
            Self::One(run) => run.interrupted,
            Self::Many(runs) => runs.interrupted,
        }
    }

    /// Why nothing could be graded.
    pub(crate) fn error(&self) -> Option<&str> {
        if let Self::One(run) = self { run.error.as_deref() } else { None }
    }
}

impl From<Run> for Graded {
    fn from(run: Run) -> Self {
        Self::One(run.into())
    }
}

impl From<Runs> for Graded {
    fn from(runs: Runs) -> Self {
        Self::Many(runs.into())
    }
}
