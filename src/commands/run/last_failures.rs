//! Remembers which cases failed, for `--failed`.

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::files::Bucket;
use crate::base::{CaseResult, Verdict};
use crate::load::cases::Case;

/// Kept in the user's cache for each problem, so that a run leaves the user's folders as they were.
pub(super) struct LastFailures {
    key: blake3::Hash,
    pub files: BTreeSet<String>,
}

impl LastFailures {
    /// `folder` is that of the problem's settings.
    pub(super) fn of(folder: &Path) -> Self {
        let key = blake3::hash(folder.as_os_str().as_encoded_bytes());
        let files = Bucket::FAILURES.read(&key).and_then(|own| serde_json::from_slice(&own).ok());
        Self { key, files: files.unwrap_or_default() }
    }

    /// A case that wasn't run keeps its last result. Failing to remember fails no run.
    pub(super) fn record(mut self, cases: &[Case], results: &[CaseResult]) {
        let mut has_changed = false;
        for (case, result) in cases
            .iter()
            .zip(results)
            .filter(|(_, result)| !matches!(result.verdict, Verdict::Skip | Verdict::Ce))
        {
            let file = case.file().to_string_lossy();
            has_changed |= if result.verdict.is_failure() {
                self.files.insert(file.into())
            } else {
                self.files.remove(&*file)
            };
        }
        if has_changed {
            Bucket::FAILURES.write(&self.key, &serde_json::to_vec(&self.files).unwrap_or_default());
        }
    }
}
