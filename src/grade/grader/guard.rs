//! Notices when a case's files change while programs run.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::base::files::{CaseFiles, Stamp};
use crate::base::{Error, Result, text};
use crate::load::Problem;
use crate::load::cases::{self, Case};

pub(super) struct Guard<'a> {
    cases: &'a [Case],
    /// Cases that weren't asked for, but that lie beside a named one or in a program's folder.
    neighbours: Vec<Case>,
    /// The state of each case's files before the run, in the cases' order.
    stamps: Vec<Option<Stamp>>,
    folders: Vec<(PathBuf, Option<Stamp>)>,
    pub files: CaseFiles,
}

impl<'a> Guard<'a> {
    pub(super) fn new(problem: &Problem, cases: &'a [Case]) -> Self {
        let neighbours = cases::cases_beside(&problem.paths, problem.working_folders_in_suite());
        let paths = || cases.iter().chain(&neighbours).flat_map(Case::paths);
        let stamps: Vec<Option<Stamp>> = paths().map(Stamp::at).collect();
        let mut parents: Vec<&Path> = paths().filter_map(Path::parent).collect();
        parents.dedup_by_key(|parent| parent.as_os_str());
        let parents: HashSet<&Path> = parents.into_iter().collect();
        let mut files = CaseFiles {
            files: stamps.iter().flatten().map(|stamp| stamp.id).collect(),
            ..CaseFiles::default()
        };
        for parent in parents
            .iter()
            .flat_map(|parent| [Some(parent.to_path_buf()), parent.canonicalize().ok()])
            .flatten()
        {
            files.folders.extend(parent.ancestors().map(Path::to_path_buf));
        }
        let folders =
            parents.into_iter().map(|parent| (parent.into(), Stamp::at(parent))).collect();
        Self { cases, neighbours, stamps, folders, files }
    }

    /// The files that have changed or gone, and new ones that have become a case's expected file.
    fn changed(&self, problem: &Problem) -> Vec<PathBuf> {
        let paths = self.cases.iter().chain(&self.neighbours).flat_map(Case::paths);
        let is_changed = |(path, before): &(&Path, &Option<Stamp>)| Stamp::at(path) != **before;
        let mut changed: Vec<PathBuf> =
            paths.zip(&self.stamps).filter(is_changed).map(|(path, _)| path.into()).collect();
        if changed.is_empty()
            && self.folders.iter().any(|(folder, before)| Stamp::at(folder) != *before)
        {
            let before: HashMap<&Path, _> =
                self.cases.iter().map(|case| (case.file(), case.expected_file())).collect();
            for case in problem.cases_if_any(false, &|_| {}).unwrap_or_default() {
                let is_new = |expected: &&Path| {
                    before.get(case.file()).is_some_and(|old| *old != Some(expected))
                };
                changed.extend(case.expected_file().filter(is_new).map(Path::to_path_buf));
            }
        }
        changed
    }

    pub(super) fn check(&self, problem: &Problem) -> Result<()> {
        let changed = self.changed(problem);
        let Some((first, others)) = changed.split_first() else { return Ok(()) };
        let others: Vec<String> = others.iter().map(|path| text::path(path)).collect();
        let also = if others.is_empty() {
            String::new()
        } else {
            format!(", as did {}", text::brief(others.join(", "), 500))
        };
        let cause = format!("this case file changed during the run{also}");
        Err(Error::new(
            cause,
            "check its content, and that no program writes to it; then run again",
        )
        .at(first))
    }
}
