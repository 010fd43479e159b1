//! Remembers which cases failed, for `--failed`.

use std::collections::BTreeSet;

use crate::base::files::Bucket;
use crate::base::{CaseResult, Verdict, digest};
use crate::load::Problem;
use crate::load::cases::{Case, Files};

/// Kept in the user's cache for each problem, so that a run leaves the user's folders as they were.
pub(super) struct LastFailures {
    key: blake3::Hash,
    cases: BTreeSet<String>,
}

fn id(case: &Case) -> String {
    let file = case.file().display();
    if let Files::Example { .. } = case.files {
        format!("{file}#{}", case.name)
    } else {
        file.to_string()
    }
}

impl LastFailures {
    /// The solutions that lie in a problem's folder have a record each, and all that the user names share one.
    pub(super) fn of(problem: &Problem) -> Self {
        let found = problem.programs.solution.as_ref().filter(|_| problem.has_found_solution);
        let key = digest(&(
            problem.folder.as_os_str(),
            found.and_then(|spec| Some(spec.path()?.as_os_str())),
        ));
        let stored =
            Bucket::FAILURES.read(&key).and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self { key, cases: stored.unwrap_or_default() }
    }

    pub(super) fn has(&self, case: &Case) -> bool {
        self.cases.contains(&id(case))
    }

    /// A case that wasn't run keeps its last result. Failing to remember fails no run.
    pub(super) fn record(mut self, cases: &[Case], results: &[CaseResult], is_one_of_many: bool) {
        // A build that fails says nothing of the cases, but among many problems it must be tried again.
        let counts_builds = is_one_of_many && self.cases.is_empty();
        let mut has_changed = false;
        for (case, result) in cases.iter().zip(results) {
            has_changed |= match result.verdict {
                Verdict::Skip => false,
                Verdict::Ce if !counts_builds => false,
                _ if result.fails_the_run() => self.cases.insert(id(case)),
                _ => self.cases.remove(&id(case)),
            };
        }
        if has_changed {
            Bucket::FAILURES.write(&self.key, &serde_json::to_vec(&self.cases).unwrap_or_default());
        }
    }
}
