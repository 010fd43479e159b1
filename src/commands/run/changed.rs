//! Says which problems some changed files can affect, for `--changed` and `--watch`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::base::text;
use crate::load::cases;
use crate::load::repository::Target;
use crate::report;
use crate::toolchain::Builder;

/// For each target, false only if it surely isn't affected. `changes` are real paths.
pub(super) fn affected(targets: &[Target], changes: &[PathBuf]) -> Vec<bool> {
    // The judge's own reports are no changes, unless one is a file of a case.
    let is_of_a_case = |path: &Path| {
        let cases = cases::cases_beside(&[], Vec::from_iter(path.parent().map(PathBuf::from)));
        cases.iter().any(|case| case.paths().any(|other| other == path))
    };
    let changes = Vec::from_iter(
        changes.iter().filter(|path| !report::is_report(path) || is_of_a_case(path)),
    );
    let real = |target: &Target| target.folder.canonicalize().unwrap_or(target.folder.clone());
    let folders = Vec::from_iter(targets.iter().map(real));
    let known: HashSet<&Path> = folders.iter().map(PathBuf::as_path).collect();
    let (mut owners, builder) = (HashSet::new(), Builder::default());
    for path in &changes {
        // A deleted source may affect any problem, since nothing shows any longer who imported it.
        let owner = path
            .ancestors()
            .find(|folder| known.contains(folder))
            .filter(|_| path.exists() || !builder.is_code(path));
        let Some(owner) = owner else {
            log::debug!("every problem is affected by {}", text::path(path));
            return vec![true; targets.len()];
        };
        owners.insert(owner);
    }
    let holding: HashSet<&Path> = changes.iter().flat_map(|path| path.ancestors()).collect();
    let changed: HashSet<&Path> = changes.iter().map(|path| path.as_path()).collect();
    // A submodule changes as a whole.
    let is_touched = |input: &PathBuf| {
        holding.contains(input.as_path())
            || input.ancestors().any(|folder| changed.contains(folder))
    };
    let is_affected = |(target, folder): (&Target, &PathBuf)| {
        folder.ancestors().any(|folder| owners.contains(folder))
            || target.inputs().is_none_or(|all| all.iter().any(is_touched))
    };
    targets.iter().zip(&folders).map(|pair| !changes.is_empty() && is_affected(pair)).collect()
}
