//! Walks the folders under a path, and says which of them are problems.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::contents::{self, Contents, cases_under};
use super::findings::Findings;
use super::{Target, named, package_of, settings_for};
use crate::base::files::{self, FileId, Stamp};
use crate::base::{Error, Result, Wanted};
use crate::load::cases::Case;
use crate::load::pattern::{Kind, expand};
use crate::load::{Exclusion, Policy, Problem, Request, find, package, settings_file};

pub(super) struct Search<'a> {
    request: &'a Request,
    policy: &'a Policy,
    excluded: &'a [Exclusion],
    seen: HashSet<FileId>,
}

impl<'a> Search<'a> {
    pub(super) fn new(request: &'a Request, policy: &'a Policy, excluded: &'a [Exclusion]) -> Self {
        Self { request, policy, excluded, seen: HashSet::new() }
    }

    /// Searches at and under the path. Returns `None` if it holds no problem, in which case it is
    /// taken as cases or a statement.
    pub(super) fn start_at(mut self, path: &Path) -> Result<Option<Findings>> {
        let settings = settings_for(path)?;
        if !path.is_dir() || package_of(path).is_some_and(|package| package != path) {
            return Ok(None);
        }
        let is_inside = settings.folder != path;
        let is_beside_solutions = || {
            named::solutions_near(path, &settings).is_some_and(|contents| contents.folder != path)
        };
        let suite = match settings.is_declared && is_inside {
            true => Some(settings.suite_folder()),
            false => {
                (contents::is_usual_folder(path) && is_beside_solutions()).then(|| path.into())
            }
        };
        let mut listed = settings.listed_folders()?.filter(|_| is_inside).unwrap_or_default();
        listed.retain(|other| other.starts_with(path));
        let mut found = match &listed[..] {
            [] => self.visit(path, &settings, suite.as_deref()),
            all => all.iter().map(|path| self.visit_listed(path, &settings)).collect(),
        };
        if !found.has_problems() {
            // If there are solutions but no cases at all, the error should name the solutions
            // rather than the folder.
            let has_only_solutions = suite.is_none()
                && !found.loose_solutions.is_empty()
                && cases_under(path).is_empty();
            return Ok(has_only_solutions.then_some(found));
        }
        let inner = &found.problems;
        let is_own = |case: &Case| !inner.iter().any(|path| case.file().starts_with(path));
        if suite.is_some_and(|suite| path.starts_with(suite))
            && cases_under(path).iter().any(is_own)
        {
            let request =
                Request { paths: vec![path.into()], inner: inner.clone(), ..self.request.clone() };
            found.targets.extend(named::targets(&[path.into()], &request, self.policy));
        }
        if settings.is_declared && is_inside {
            found.loose_solutions.retain(|(path, _)| !settings.keeps_solutions_beside(path));
        }
        Ok(Some(found))
    }

    pub(super) fn problems_below(
        mut self,
        contents: &Contents,
        settings: &Problem,
    ) -> Vec<PathBuf> {
        let suite = settings.is_declared.then(|| settings.suite_folder());
        let folders = contents.folders.iter().filter(|folder| !contents::is_usual_folder(folder));
        folders.flat_map(|folder| self.visit(folder, settings, suite.as_deref()).problems).collect()
    }

    fn is_excluded(&self, path: &Path, settings: &Problem) -> bool {
        self.excluded.iter().chain(&settings.excluded).any(|exclusion| exclusion.covers(path))
    }

    fn visit_listed(&mut self, folder: &Path, outer: &Problem) -> Findings {
        let is_new = Stamp::at(folder).is_none_or(|stamp| !self.seen.contains(&stamp.id));
        let found = self.visit(folder, outer, None);
        let has_solutions = found.has_problems() || !found.loose_solutions.is_empty();
        if !is_new || has_solutions || self.is_excluded(folder, outer) {
            return found;
        }
        let error = Error::new(
            "it is among the `problems`, but has no solution",
            "add one, or `exclude` the folder",
        );
        Findings::failed(folder, error.at(folder))
    }

    /// Searches one folder. `suite` is the cases folder of an outer problem, in which a folder is a
    /// problem only if it has settings of its own or is a package.
    fn visit(&mut self, folder: &Path, outer: &Problem, suite: Option<&Path>) -> Findings {
        if self.is_excluded(folder, outer)
            || Stamp::at(folder).is_some_and(|stamp| !self.seen.insert(stamp.id))
        {
            return Findings::default();
        }
        self.try_visit(folder, outer, suite).unwrap_or_else(|error| Findings::failed(folder, error))
    }

    fn try_visit(
        &mut self,
        folder: &Path,
        outer: &Problem,
        suite: Option<&Path>,
    ) -> Result<Findings> {
        let takes_archives = *self.policy == Policy::Verify && self.request.takes_bare_archives();
        if package::is_package(folder) || takes_archives && package::is_bare(folder) {
            return self.package(folder);
        }
        let own = find::settings_in(folder).map(|path| settings_file::read(&path)).transpose()?;
        let settings = own.as_ref().unwrap_or(outer);
        let is_declared = own.is_some() && settings.is_declared;
        let listed = own.as_ref().map(Problem::listed_folders).transpose()?.flatten();
        let is_in_suite = own.is_none() && suite.is_some_and(|path| folder.starts_with(path));
        let own_suite = is_declared.then(|| settings.suite_folder());
        let suite = if own.is_some() { own_suite.as_deref() } else { suite };
        let contents = Contents::of(folder, settings, self.excluded)?;
        let usual = (!contents.solutions.is_empty() && !is_declared && !is_in_suite)
            .then(|| contents.usual_folder())
            .flatten();

        let mut below: Findings = match &listed {
            Some(all) => {
                let others = all.iter().filter(|path| *path != folder);
                others.map(|path| self.visit_listed(path, settings)).collect()
            }
            None => {
                let folders = contents.folders.iter().filter(|folder| Some(*folder) != usual);
                folders.map(|folder| self.visit(folder, settings, suite)).collect()
            }
        };
        for file in contents.files.iter().filter(|_| takes_archives && !is_declared) {
            if package::is_zipped_package(file) {
                below = below.join(self.package(file)?);
            }
        }
        let is_unlisted = listed.as_ref().is_some_and(|all| !all.contains(&folder.into()));
        if is_unlisted && is_declared && !settings.cases_folder().exists() {
            let cause = "these settings have keys that only one problem can have, and no cases";
            let next_step = "keep limits, languages and [compare] here, and move the rest to that problem's judge.toml";
            let error = Error::new(cause, next_step).at(settings.file.as_deref().unwrap_or(folder));
            return Ok(Findings::failed(folder, error).join(below));
        }
        if is_in_suite || is_unlisted && !is_declared {
            return Ok(below);
        }

        let is_left_out =
            contents.is_excluded && !(is_declared && settings.programs.solution.is_some());
        let targets = match is_left_out {
            true => Vec::new(),
            false => self.targets_of(&contents, settings, &below.problems, usual),
        };
        let is_problem = is_declared || !targets.is_empty();
        if listed.is_none() && !below.problems.is_empty() {
            let excluded_folders = if is_problem { &[][..] } else { &below.excluded_folders };
            let loose = self.cases_outside(&contents, settings, &below.problems, excluded_folders);
            below.loose_cases.extend(loose);
        }
        if !is_problem {
            return Ok(self.findings_of_plain_folder(&contents, &below).join(below));
        }
        if is_declared && listed.is_none() {
            // The settings name this problem's solutions, so other sources and statements inside it
            // are not reported, unless they lie beside an inner problem.
            let parents = HashSet::<&Path>::from_iter(
                below.problems.iter().flat_map(|problem| problem.parent()),
            );
            let is_apart = |path: &Path| path.ancestors().any(|folder| parents.contains(folder));
            below.unsolved.retain(|path| is_apart(path));
            below
                .loose_solutions
                .retain(|(path, _)| is_apart(path) && !settings.keeps_solutions_beside(path));
        }
        Ok(Findings::problem(folder, targets).join(below))
    }

    /// The findings for a folder that is not a problem itself. Its cases are not listed here, since
    /// they may belong to a folder above.
    fn findings_of_plain_folder(&self, contents: &Contents, below: &Findings) -> Findings {
        let Contents { folder, solutions, is_excluded, .. } = contents;
        let loose = |path: &PathBuf| {
            (path.clone(), Target::new(folder, path, Err(contents.nothing_to_grade_on(path))))
        };
        let mut found = Findings::default();
        found.loose_solutions.extend(solutions.iter().map(loose));
        if below.problems.is_empty() && *is_excluded {
            found.excluded_folders.push(folder.clone());
        } else if below.problems.is_empty() && solutions.is_empty() {
            found.unsolved.extend(contents.statements().pop());
        }
        found
    }

    /// The cases in a folder, and in those of its folders that hold none of the `inner` problems.
    fn cases_outside(
        &self,
        contents: &Contents,
        settings: &Problem,
        inner: &[PathBuf],
        excluded_folders: &[PathBuf],
    ) -> Vec<PathBuf> {
        let holding = HashSet::<&Path>::from_iter(inner.iter().flat_map(|path| path.ancestors()));
        let apart = contents.folders.iter().filter(|folder| {
            !holding.contains(folder.as_path()) && !self.is_excluded(folder, settings)
        });
        let cases = apart
            .flat_map(|path| cases_under(path))
            .chain(contents::cases_directly_in(&contents.folder));
        let is_left_out = |file: &Path| {
            let mut inside = file.ancestors().take_while(|folder| *folder != contents.folder);
            self.is_excluded(file, settings)
                || inside.any(|path| {
                    files::is_generated(path) || excluded_folders.iter().any(|other| other == path)
                })
        };
        cases
            .filter(|case| case.has_answer() && !is_left_out(case.file()))
            .map(|case| case.file().into())
            .collect()
    }

    fn targets_of(
        &self,
        contents: &Contents,
        settings: &Problem,
        inner: &[PathBuf],
        usual: Option<&PathBuf>,
    ) -> Vec<Target> {
        // `judge stress --save` keeps a statement's rules among its cases.
        let among_cases =
            usual.and_then(|path| settings_file::read(&find::settings_in(path)?).ok());
        if let Some(settings) = among_cases.filter(|problem| problem.programs.solution.is_some()) {
            let request = Request { paths: vec![settings.folder.clone()], ..self.request.clone() };
            return vec![Target::of_settings(&settings, request)];
        }
        let mut targets = contents.targets(self.request, settings, inner);
        if *self.policy == Policy::Verify {
            let is_declared = settings.is_declared && settings.folder == contents.folder;
            targets.truncate(if is_declared { 1 } else { usize::MAX });
            // Without settings, a solution beside the cases is all that can show them to be right.
            for Request { flags, .. } in targets.iter_mut().flat_map(|target| &mut target.request) {
                flags.solution.take_if(|_| is_declared);
                flags.reference = flags.reference.take().or(flags.solution.clone());
            }
        }
        targets
    }

    /// A package's solutions are its accepted submissions, unless settings in it name one.
    fn package(&self, path: &Path) -> Result<Findings> {
        let request = Request { paths: vec![path.into()], ..self.request.clone() };
        if *self.policy == Policy::Grade {
            let package = request.nearest(path, self.policy)?;
            let mut accepted = package.known_solutions(|wanted| wanted == Wanted::Accepted)?;
            if package.programs.solution.is_none() && !accepted.is_empty() {
                accepted.retain(|spec| {
                    spec.path().is_none_or(|path| !self.is_excluded(path, &package))
                });
                let target = |spec| Target::of_spec(path, spec, Ok(request.clone()));
                return Ok(Findings::problem(path, accepted.into_iter().map(target).collect()));
            }
        }
        let whole = Target { folder: path.into(), solution: String::new(), request: Ok(request) };
        Ok(Findings::problem(path, vec![whole]))
    }
}

impl Problem {
    fn listed_folders(&self) -> Result<Option<Vec<PathBuf>>> {
        let Some(patterns) = &self.listed else { return Ok(None) };
        let all = patterns.iter().map(|pattern| expand(&self.folder, pattern, Kind::Problem));
        let all: Vec<_> =
            all.collect::<Result<_>>().map_err(|error| error.at(self.settings_place()))?;
        let mut folders = all.concat();
        folders.sort();
        folders.dedup();
        folders.retain(|folder| *folder == self.folder || !files::is_generated(folder));
        Ok(Some(folders))
    }
}
