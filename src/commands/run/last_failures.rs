//! Remembers which cases failed, for `--failed`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::base::files;
use crate::base::{CaseResult, Verdict};
use crate::load::cases::Case;

/// Kept in the user's cache for each problem, so that a run leaves the user's folders as they were.
pub(super) struct LastFailures {
    path: Option<PathBuf>,
    pub files: BTreeSet<String>,
}

impl LastFailures {
    /// `folder` is that of the problem's settings.
    pub(super) fn of(folder: &Path) -> Self {
        let name = blake3::hash(folder.as_os_str().as_encoded_bytes()).to_hex();
        let path = files::cache_folder().map(|folder| folder.join("failures").join(&name[..32]));
        let files =
            path.as_ref().and_then(|path| serde_json::from_slice(&std::fs::read(path).ok()?).ok());
        Self { path, files: files.unwrap_or_default() }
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
        match self.path.filter(|_| has_changed) {
            Some(path) if self.files.is_empty() => drop(std::fs::remove_file(path)),
            Some(path) => {
                drop(files::replace(&path, |out| Ok(serde_json::to_writer(out, &self.files)?)))
            }
            None => {}
        }
    }
}
