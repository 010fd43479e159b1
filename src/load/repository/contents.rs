//! What one folder holds: its solutions, and the cases or the statement to grade them on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::Target;
use crate::base::files::{self, Walk};
use crate::base::{Error, ProgramSpec, Result, Wanted, text};
use crate::load::cases::{self, Case};
use crate::load::{Exclusion, Problem, Request, find, from_statement};
use crate::toolchain::Builder;

/// Cargo builds each file in this folder as a program of its own.
const BINARIES: &str = "src/bin";

pub(super) struct Contents {
    pub folder: PathBuf,
    pub folders: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
    /// Source files, or the folder itself.
    pub solutions: Vec<PathBuf>,
    /// It has solutions, but all are excluded.
    pub is_excluded: bool,
}

pub(super) fn is_usual_folder(path: &Path) -> bool {
    find::CASE_FOLDERS.iter().chain(&["tests"]).any(|name| path.ends_with(name))
}

/// The cases under a path. A folder that can't be listed is reported when its problem is loaded.
pub(super) fn cases_under(path: &Path) -> Vec<Case> {
    without_code(cases::discover_or_none(&[path.into()]))
}

pub(super) fn cases_directly_in(folder: &Path) -> Vec<Case> {
    without_code(cases::cases_beside(&[], vec![folder.into()]))
}

/// Drops the pairs that are only source files, such as `input.rs` and `answer.rs`, so that they
/// don't make a folder a problem.
fn without_code(mut cases: Vec<Case>) -> Vec<Case> {
    static BUILDER: LazyLock<Builder> = LazyLock::new(Builder::default);
    cases.retain(|case| {
        !case.expected_file().is_some_and(|path| {
            BUILDER.is_source(path) && BUILDER.is_source(case.file()) && !stem(path).contains('.')
        })
    });
    cases
}

pub(super) fn has_cases(path: &Path) -> bool {
    cases_under(path).iter().any(Case::has_answer)
}

impl Contents {
    /// Lists the folder. Solutions are left out if `excluded` or the settings exclude them.
    pub(super) fn of(folder: &Path, settings: &Problem, excluded: &[Exclusion]) -> Result<Self> {
        let (mut folders, mut files) = (Vec::new(), Vec::new());
        for entry in Walk::new(folder).depth(1).keeping_links().results() {
            let entry = entry.map_err(|error| Error::on("list it", folder)(error.into()))?;
            let is_folder =
                entry.file_type().is_dir() || entry.path_is_symlink() && entry.path().is_dir();
            if is_folder { &mut folders } else { &mut files }.push(entry.into_path());
        }
        folders.retain(|folder| !files::is_generated(folder));
        // Most folders of cases are ruled out here, without the table of languages.
        let may_be_source = |path: &&PathBuf| {
            path.extension().is_some_and(|extension| extension != "in" && extension != "out")
        };
        let sources =
            files.iter().filter(may_be_source).filter(|path| settings.builder.is_source(path));
        let mut sources = Vec::from_iter(sources.cloned());
        if !sources.is_empty() {
            let of_cases = cases_directly_in(folder);
            let tools = settings.tools();
            sources.retain(|path| {
                !tools.contains(path)
                    && !of_cases.iter().flat_map(Case::paths).any(|other| other == path)
            });
        }
        let mut solutions = settings.builder.programs_among(folder, sources);
        let count = solutions.len();
        solutions.retain(|path| {
            !excluded.iter().chain(&settings.excluded).any(|exclusion| exclusion.covers(path))
        });
        let is_excluded = count > 0 && solutions.is_empty();
        Ok(Self { folder: folder.into(), folders, files, solutions, is_excluded })
    }

    /// The subfolder named `cases`, `test` or `tests`, if it holds cases.
    pub(super) fn usual_folder(&self) -> Option<&PathBuf> {
        self.folders.iter().find(|folder| is_usual_folder(folder) && has_cases(folder))
    }

    fn documents(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|path| {
            let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            let may_be_case = || {
                ending == "txt" && cases::may_be_case(path.file_name().unwrap_or_default().as_ref())
            };
            from_statement::EXTENSIONS.contains(&&*ending) && !may_be_case()
        })
    }

    /// The documents that are statements with examples. A README comes first.
    pub(super) fn statements(&self) -> Vec<PathBuf> {
        let mut all = Vec::from_iter(
            self.documents()
                .filter(|document| from_statement::is_readable_statement(document))
                .cloned(),
        );
        all.sort_by_key(|path| !stem(path).eq_ignore_ascii_case("readme"));
        all
    }

    /// A target for each of the folder's solutions. The list is empty if the folder is not a
    /// problem.
    pub(super) fn targets(
        &self,
        request: &Request,
        settings: &Problem,
        inner: &[PathBuf],
    ) -> Vec<Target> {
        let declared =
            Some(settings).filter(|problem| problem.is_declared && problem.folder == self.folder);
        let solutions = match declared {
            Some(problem) if problem.programs.solution.is_some() => Vec::new(),
            Some(problem) if self.solutions.is_empty() => problem.accepted(),
            None if self.solutions.is_empty() => return Vec::new(),
            _ => self.solutions.clone(),
        };
        let cases_or_statement = match declared {
            Some(Problem { cases: Some(named), .. }) => Some((vec![named.clone()], Vec::new())),
            Some(problem) => {
                self.cases_or_statement(inner).or(Some((vec![problem.cases_folder()], Vec::new())))
            }
            None => self.cases_or_statement(inner),
        };
        let Some((paths, files)) = cases_or_statement else { return Vec::new() };
        let on = |paths: &[PathBuf]| Request {
            paths: paths.into(),
            inner: inner.into(),
            ..request.clone()
        };
        if solutions.is_empty() {
            return vec![Target::of_settings(settings, on(&paths))];
        }
        let binaries = self.with_binaries(&solutions);
        let (solutions, mut by_solution) =
            match self.files_by_solution(&binaries, files).filter(|_| declared.is_none()) {
                Some(by_solution) => (binaries, Some(by_solution)),
                None => (solutions, None),
            };
        let unnamed = by_solution.as_mut().and_then(|map| map.remove(""));
        let target = |solution: &PathBuf| {
            let own = by_solution.as_ref().map_or(Some(&paths), |all| all.get(&stem(solution)));
            Target::new(
                &self.folder,
                solution,
                own.map(|paths| on(paths)).ok_or_else(|| self.nothing_to_grade_on(solution)),
            )
        };
        let unnamed =
            unnamed.map(|paths| Target::failed(&self.folder, without_solution(&paths[0])));
        solutions.iter().map(target).chain(unnamed).collect()
    }

    /// Replaces a Cargo project among the solutions by the files in its `src/bin`, if it has any.
    fn with_binaries(&self, solutions: &[PathBuf]) -> Vec<PathBuf> {
        let mut all = solutions.to_vec();
        let mut binaries = files::list(&self.folder.join(BINARIES));
        binaries.retain(|binary| binary.is_file() && !all.contains(binary));
        if !binaries.is_empty() && all.contains(&self.folder) {
            all.retain(|path| *path != self.folder);
            all.extend(binaries);
        }
        all
    }

    /// Returns the paths to grade on, and the file of each case or statement in them. Complete
    /// cases win over a statement. If `inner` problems lie below the folder, its README and most of
    /// its subfolders belong to those, and are not used.
    fn cases_or_statement(&self, inner: &[PathBuf]) -> Option<(Vec<PathBuf>, Vec<PathBuf>)> {
        let mut usual = self.folders.iter().filter(|folder| is_usual_folder(folder));
        let mut cases = match inner {
            [] => cases_under(&self.folder),
            _ => {
                let in_usual = usual.clone().flat_map(|path| cases_under(path));
                in_usual.chain(cases_directly_in(&self.folder)).collect()
            }
        };
        cases.retain(|case| !inner.iter().any(|path| case.file().starts_with(path)));
        let whole = Vec::from_iter(cases.iter().filter(|case| case.has_answer()).map(Case::file));
        let statements =
            if whole.is_empty() && inner.is_empty() { self.statements() } else { Vec::new() };
        if let Some(first) = statements.first() {
            return Some((vec![first.clone()], statements));
        }
        let files = Vec::from_iter(cases.iter().map(|case| case.file().to_path_buf()));
        let is_in = |folder: &PathBuf| {
            whole.iter().all(|path| path.starts_with(folder))
                && files.iter().any(|file| file.starts_with(folder))
        };
        let paths = match usual.find(|path| is_in(path)) {
            Some(usual) => vec![usual.clone()],
            None if inner.is_empty() => vec![self.folder.clone()],
            None => files.clone(),
        };
        (!files.is_empty()).then_some((paths, files))
    }

    /// Splits the files among the solutions if the folder holds a whole contest, such as `a.py`
    /// with `a.in` and `b.py` with `b1.in`. A file that is named after no solution goes under the
    /// empty name. Solutions with names like `1.py` are ignored, since a short number may just
    /// count attempts.
    fn files_by_solution(
        &self,
        solutions: &[PathBuf],
        files: Vec<PathBuf>,
    ) -> Option<BTreeMap<String, Vec<PathBuf>>> {
        let mut stems = Vec::from_iter(solutions.iter().map(|solution| stem(solution)));
        stems.retain(|stem| stem.len() > 2 || stem.parse::<u8>().is_err());
        stems.sort_by_key(|stem| std::cmp::Reverse(stem.len()));
        let mut by_solution: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
        for file in files.into_iter().take_while(|_| stems.len() > 1) {
            let inner =
                file.strip_prefix(&self.folder).unwrap_or(&file).to_string_lossy().to_lowercase();
            let names = |stem: &&String| {
                let goes_on = |next: char| {
                    next.is_alphabetic() || next.is_numeric() && stem.ends_with(char::is_numeric)
                };
                inner
                    .split('/')
                    .filter_map(|part| part.strip_prefix(&**stem))
                    .any(|rest| !rest.starts_with(goes_on))
            };
            by_solution
                .entry(stems.iter().find(names).cloned().unwrap_or_default())
                .or_default()
                .push(file);
        }
        (by_solution.keys().filter(|key| !key.is_empty()).count() > 1).then_some(by_solution)
    }

    pub(super) fn nothing_to_grade_on(&self, solution: &Path) -> Error {
        let mut cause = "a solution with nothing to grade it on".to_string();
        if let Some(readme) = self
            .documents()
            .find(|document| stem(document) == "readme")
            .filter(|document| !from_statement::is_readable_statement(document))
        {
            cause += &format!(
                ", since {} has no examples",
                text::path(Path::new(readme.file_name().unwrap_or_default()))
            );
        }
        Error::new(
            cause,
            "put cases or its statement beside it, or leave it out with `exclude` or --exclude",
        )
        .at(solution)
    }
}

pub(super) fn without_solution(cases: &Path) -> Error {
    let next_step =
        "put one in a known language beside them, or leave them out with `exclude` or --exclude";
    Error::new("cases with no solution to grade", next_step).at(cases)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Problem {
    /// Where its cases may lie.
    pub(super) fn suite_folder(&self) -> PathBuf {
        Some(self.cases_folder())
            .filter(|path| self.cases.is_some() || path.is_dir())
            .unwrap_or(self.folder.clone())
    }

    pub(super) fn known_solutions(
        &self,
        is_chosen: fn(Wanted) -> bool,
    ) -> Result<Vec<ProgramSpec>> {
        let known = self.expectations()?.into_iter();
        Ok(known
            .filter(|expectation| is_chosen(expectation.wanted()))
            .map(|expectation| expectation.program)
            .collect())
    }

    /// Whether a known solution lies in this source's folder, which then is no problem of its own.
    pub(super) fn keeps_solutions_beside(&self, source: &Path) -> bool {
        let known = self.known_solutions(|_| true).unwrap_or_default();
        known.iter().flat_map(ProgramSpec::path).any(|path| path.parent() == source.parent())
    }

    /// The files that the settings name for some purpose other than being graded: checkers,
    /// generators, wrong solutions and the like.
    fn tools(&self) -> Vec<PathBuf> {
        let failing = self.known_solutions(|wanted| wanted != Wanted::Accepted).unwrap_or_default();
        let all = self.programs.private().cloned().chain(self.generators()).chain(failing);
        let files = all.flat_map(|spec| self.builder.files_of(&spec));
        files.chain(self.sandbox.provided.iter().cloned()).collect()
    }

    /// The solutions that are said to be right.
    fn accepted(&self) -> Vec<PathBuf> {
        let right = self.known_solutions(|wanted| wanted == Wanted::Accepted).unwrap_or_default();
        let all = right.iter().chain(&self.programs.reference);
        all.filter_map(|spec| Some(spec.path()?.into())).collect()
    }
}

pub(super) fn is_one_of_several_programs(source: &Path) -> bool {
    source.parent().is_some_and(|parent| parent.ends_with(BINARIES))
}
