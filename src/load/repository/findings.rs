//! What a search has found at and under one folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Repository, Target, contents};
use crate::base::Error;

#[derive(Default)]
pub(super) struct Findings {
    pub targets: Vec<Target>,
    /// The folders of the problems, including those that have nothing to grade.
    pub problems: Vec<PathBuf>,
    /// Folders whose solutions are all excluded. Their cases are not reported as lacking a
    /// solution.
    pub excluded_folders: Vec<PathBuf>,
    /// Statements with no solution beside them.
    pub unsolved: Vec<PathBuf>,
    /// Solutions with nothing to grade them on, each with its path. A problem elsewhere may yet name them.
    pub loose_solutions: Vec<(PathBuf, Target)>,
    /// The files of cases that no problem below holds. One elsewhere may yet grade them.
    pub loose_cases: Vec<PathBuf>,
}

impl Findings {
    pub(super) fn problem(folder: &Path, targets: Vec<Target>) -> Self {
        Self { targets, problems: vec![folder.into()], ..Self::default() }
    }

    pub(super) fn failed(folder: &Path, error: Error) -> Self {
        Self::problem(folder, vec![Target::failed(folder, error)])
    }

    pub(super) fn join(mut self, other: Self) -> Self {
        self.targets.extend(other.targets);
        self.problems.extend(other.problems);
        self.excluded_folders.extend(other.excluded_folders);
        self.unsolved.extend(other.unsolved);
        self.loose_solutions.extend(other.loose_solutions);
        self.loose_cases.extend(other.loose_cases);
        self
    }

    pub(super) fn has_problems(&self) -> bool {
        !self.problems.is_empty() || !self.excluded_folders.is_empty()
    }

    /// Ends the search. Each loose solution or folder of cases that no problem uses becomes a
    /// target that fails.
    pub(super) fn into_repository(self) -> Repository {
        let Self { mut targets, unsolved, mut loose_solutions, mut loose_cases, .. } = self;
        if !loose_solutions.is_empty() {
            let named = targets.iter().flat_map(|target| target.named_paths().unwrap_or_default());
            let graded = targets
                .iter()
                .filter(|target| !target.solution.is_empty())
                .map(|target| target.folder.join(&target.solution));
            let named = HashSet::<PathBuf>::from_iter(named.chain(graded));
            let holding =
                HashSet::<&Path>::from_iter(named.iter().flat_map(|path| path.ancestors()));
            loose_solutions.retain(|(path, _)| {
                let is_in_named_folder = path.ancestors().any(|folder| named.contains(folder));
                !holding.contains(path.as_path())
                    && (!is_in_named_folder || contents::is_one_of_several_programs(path))
            });
        }
        if !loose_cases.is_empty() {
            let graded = targets
                .iter()
                .flat_map(|target| &target.request)
                .flat_map(|request| &request.paths);
            let graded = HashSet::<PathBuf>::from_iter(graded.flat_map(|path| path.canonicalize()));
            loose_cases.retain(|file| {
                !file
                    .canonicalize()
                    .is_ok_and(|path| path.ancestors().any(|folder| graded.contains(folder)))
            });
        }
        let mut folders = Vec::from_iter(loose_cases.iter().filter_map(|file| file.parent()));
        folders.sort();
        folders.dedup();
        targets.extend(loose_solutions.into_iter().map(|(_, target)| target));
        targets.extend(
            folders
                .into_iter()
                .map(|folder| Target::failed(folder, contents::without_solution(folder))),
        );
        Repository { targets, unsolved }
    }
}

impl FromIterator<Self> for Findings {
    fn from_iter<T: IntoIterator<Item = Self>>(all: T) -> Self {
        all.into_iter().fold(Self::default(), Self::join)
    }
}
