//! Cases that are links to the same files, under the same rules, share one run.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use crate::base::{CaseResult, Result, Rules, Verdict, digest, text};
use crate::load::Rulebook;
use crate::load::cases::Case;

/// For each case that has the files of another, by index, the result that they share.
#[derive(Default)]
pub(super) struct SharedRuns(HashMap<usize, Arc<Mutex<Option<CaseResult>>>>);

impl SharedRuns {
    pub(super) fn among(cases: &[Case], rulebook: Rulebook) -> Self {
        let mut alike: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, case) in cases.iter().enumerate() {
            let Some(files) = case.identity() else { continue };
            let rules =
                Rules { validator_arguments: BTreeMap::new(), ..rulebook.rules_for(&case.name) };
            alike.entry((files, digest(&rules))).or_default().push(index);
        }
        let mut shared_runs = Self::default();
        for indices in alike.into_values().filter(|indices| indices.len() > 1) {
            let shared = Arc::default();
            shared_runs.0.extend(indices.into_iter().map(|index| (index, Arc::clone(&shared))));
        }
        shared_runs
    }

    /// Grades the case, or takes the result of one with the same files, for which it may have to
    /// wait.
    pub(super) fn result(
        &self,
        index: usize,
        case: &Case,
        grade: impl FnOnce() -> Result<CaseResult>,
    ) -> Result<CaseResult> {
        let Some(shared) = self.0.get(&index) else { return grade() };
        let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
        let result = shared.take().map_or_else(grade, Ok)?;
        // A skip or a JE may be due to this case's place in the suite or to its validators, so neither is
        // shared.
        *shared = Some(result.clone()).filter(|case| {
            !matches!(case.verdict, Verdict::Skip | Verdict::Je) || case.credit.is_some()
        });
        Ok(CaseResult { name: case.name.clone(), file: text::path(case.file()), ..result })
    }
}
