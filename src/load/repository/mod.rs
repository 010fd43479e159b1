//! Finds the problems at and under some paths, each with its solutions. `run`, `verify` and `try`
//! call [`find()`] before they load a problem.
//!
//! `search` walks the folders, `contents` says what one of them holds, and `findings` gathers the
//! results. `named` and `source` serve the paths that lie inside a problem, and `inputs` lists the
//! files on which a result depends.

mod contents;
mod findings;
mod inputs;
mod named;
mod search;
mod source;

use std::path::{Path, PathBuf};

use findings::Findings;
use search::Search;

use super::package::package_of;
use super::{Exclusion, Filter, Policy, Problem, Request, find, settings_file};
use crate::base::{Error, ProgramKind, ProgramSpec, Result, files, text};

pub(crate) enum Found {
    One(Box<Request>),
    Many(Repository),
}

#[derive(Default)]
pub(crate) struct Repository {
    /// In the order of their paths.
    pub targets: Vec<Target>,
    /// Statements with no solution beside them.
    pub unsolved: Vec<PathBuf>,
}

/// One solution of one problem.
#[derive(Clone)]
pub(crate) struct Target {
    pub folder: PathBuf,
    /// The solution's name, relative to that folder. It is empty if there is no solution.
    pub solution: String,
    /// An error says why there is nothing to grade.
    pub request: Result<Request>,
}

impl Target {
    /// A target whose solution runs in the problem's folder.
    fn new(folder: &Path, solution: &Path, request: Result<Request>) -> Self {
        Self::of_spec(folder, ProgramSpec::new(ProgramKind::File(solution.into()), folder), request)
    }

    fn of_spec(folder: &Path, spec: ProgramSpec, mut request: Result<Request>) -> Self {
        let solution = name_in(folder, &spec);
        if let Ok(request) = &mut request {
            (request.home, request.flags.solution) = (Some(folder.into()), Some(spec));
        }
        Self { folder: folder.into(), solution, request }
    }

    /// A target for the solution that the settings name, if they name one.
    fn of_settings(settings: &Problem, request: Request) -> Self {
        let folder = settings.folder.clone();
        let solution = settings.programs.solution.as_ref().map(|spec| name_in(&folder, spec));
        let request = Ok(Request { home: Some(folder.clone()), ..request });
        Self { folder, solution: solution.unwrap_or_default(), request }
    }

    fn failed(folder: &Path, error: Error) -> Self {
        Self { folder: folder.into(), solution: String::new(), request: Err(error) }
    }

    /// The problem's path, as the reports give it.
    pub(crate) fn path(&self) -> String {
        text::path(&self.folder)
    }
}

fn name_in(folder: &Path, spec: &ProgramSpec) -> String {
    match spec.path().and_then(|path| path.strip_prefix(folder).ok()) {
        Some(inner) if inner == Path::new("") => ".".into(),
        Some(inner) => inner.to_string_lossy().into(),
        None => spec.label(),
    }
}

/// Reads the nearest settings. If there are none, it returns the defaults.
fn settings_for(path: &Path) -> Result<Problem> {
    find::nearest(path).map_or_else(|| Ok(Problem::default()), |path| settings_file::read(&path))
}

/// The patterns of `--exclude` start from the current folder, and from each of the paths.
pub(crate) fn exclusions(request: &Request, patterns: &[Filter]) -> Vec<Exclusion> {
    let paths = request.paths.iter().map(AsRef::as_ref).chain([Path::new(".")]);
    let from = Vec::from_iter(paths.map(files::absolute));
    patterns
        .iter()
        .map(|pattern| Exclusion { filter: pattern.clone(), from: from.clone() })
        .collect()
}

pub(crate) fn find(request: &Request, policy: &Policy, excluded: &[Exclusion]) -> Result<Found> {
    let one = |request: Request| Found::One(request.into());
    if request.flags.solution.is_some() || request.config.is_some() {
        return Ok(one(named::with_statement(request.clone())));
    }
    let here = files::absolute(Path::new("."));
    if request.paths.is_empty() && !is_repository(&here, policy)? {
        return named::with_only_solution(request.clone(), policy).map(one);
    }
    let (mut found, mut inside) = (Findings::default(), Vec::new());
    for path in request.paths.iter().chain(request.paths.is_empty().then_some(&here)) {
        let whole = files::absolute(path);
        if *policy == Policy::Grade && source::is_solution(&whole)? {
            found.targets.extend(source::targets(&whole, request)?);
        } else if let Some(targets) = Search::new(request, policy, excluded).start_at(&whole)? {
            found = found.join(targets);
        } else {
            inside.push(path.clone());
        }
    }
    let mut repository = match policy {
        Policy::Verify => Repository { targets: found.targets, unsolved: Vec::new() },
        _ => found.into_repository(),
    };
    // A single problem is verified just as it was named, if its settings, its package or
    // `--reference` say what to check the cases with.
    let is_as_named = |target: &Target| {
        target.folder == files::absolute(request.paths.first().unwrap_or(&here))
            && (request.flags.reference.is_some()
                || !target.request.as_ref().is_ok_and(Request::has_found_solution))
    };
    if *policy == Policy::Verify
        && request.paths.len() <= 1
        && repository.targets.iter().all(is_as_named)
    {
        return Ok(one(request.clone()));
    }
    repository.targets.extend(named::targets(&inside, request, policy));
    repository.targets.sort_by(|a, b| text::natural_order(&a.path(), &b.path()));
    repository.targets.dedup_by_key(|target| {
        (
            target.folder.clone(),
            target.solution.clone(),
            target.request.as_ref().ok().map(|request| request.paths.clone()),
        )
    });
    match &repository.targets[..] {
        [] => Err(Error::new("every problem is excluded", "correct `exclude` or --exclude")),
        [only] if repository.unsolved.is_empty() => only.request.clone().map(one),
        _ => Ok(Found::Many(repository)),
    }
}

/// Whether a command without a path covers every problem below this folder. Grading would run the
/// code that it finds there, so it does that only if the folder has its own `judge.toml`.
fn is_repository(here: &Path, policy: &Policy) -> Result<bool> {
    let settings = settings_for(here)?;
    let is_own = settings.file.is_some() && settings.folder == here;
    let has_cases =
        settings.cases_folder().is_dir() && contents::has_cases(&settings.cases_folder());
    Ok(match () {
        () if is_own && settings.listed.is_some() => true,
        () if settings.is_declared || package_of(here).is_some() || has_cases => false,
        () => is_own || *policy == Policy::Verify,
    })
}
