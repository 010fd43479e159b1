//! Walks the folders under a path, and sorts them into problems and strays.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::contents::{self, Contents, cases_under, has_cases};
use super::{Repository, Target, named, package_of, settings_for};
use crate::base::files::{self, FileId, Stamp};
use crate::base::{Error, Result, Wanted};
use crate::load::cases::Case;
use crate::load::pattern::{Kind, expand};
use crate::load::{Exclusion, Policy, Problem, Request, file, find, package};

pub(super) struct Search<'a> {
    request: &'a Request,
    policy: &'a Policy,
    excluded: &'a [Exclusion],
    found: Repository,
    /// Solutions and cases outside all problems, each with its path. A problem elsewhere may yet name them.
    strays: Vec<(PathBuf, Target)>,
    /// The folders of the problems found so far, with those whose solutions are all excluded.
    problems: Vec<PathBuf>,
    seen: HashSet<FileId>,
}

impl<'a> Search<'a> {
    pub(super) fn new(request: &'a Request, policy: &'a Policy, excluded: &'a [Exclusion]) -> Self {
        let (found, strays, problems, seen) = Default::default();
        Self { request, policy, excluded, found, strays, problems, seen }
    }

    /// False if the path holds no problem, and so is cases or a statement.
    pub(super) fn start_at(&mut self, path: &Path) -> Result<bool> {
        let settings = settings_for(path)?;
        if !path.is_dir() || package_of(path).is_some_and(|package| package != path) {
            return Ok(false);
        }
        let is_inside = settings.folder != path;
        let is_beside_solutions =
            || named::solutions_near(path, &settings).is_some_and(|own| own.folder != path);
        let suite = match settings.is_declared && is_inside {
            true => Some(settings.suite_folder()),
            false => {
                (contents::is_usual_folder(path) && is_beside_solutions()).then(|| path.into())
            }
        };
        let (problems, strays) = (self.problems.len(), self.strays.len());
        self.seen.clear();
        let mut listed = settings.listed_folders()?.filter(|_| is_inside).unwrap_or_default();
        listed.retain(|own| own.starts_with(path));
        match &listed[..] {
            [] => self.visit(path, &settings, suite.as_deref()),
            all => all.iter().for_each(|own| self.visit_listed(own, &settings)),
        }
        let inner = self.problems[problems..].to_vec();
        // Solutions with no cases anywhere are named as such, and not as a folder without cases.
        let keeps_strays = suite.is_none()
            && (!inner.is_empty() || self.strays.len() > strays && cases_under(path).is_empty());
        if !keeps_strays {
            self.strays.truncate(strays);
        }
        let is_own = |case: &Case| !inner.iter().any(|own| case.file().starts_with(own));
        if !inner.is_empty()
            && suite.is_some_and(|own| path.starts_with(own))
            && cases_under(path).iter().any(is_own)
        {
            let request =
                Request { paths: vec![path.into()], inner: inner.clone(), ..self.request.clone() };
            self.found.targets.extend(named::targets(&[path.into()], &request, self.policy));
        }
        Ok(keeps_strays || !inner.is_empty())
    }

    pub(super) fn finish(mut self) -> Repository {
        let targets = self.found.targets.iter().filter(|_| !self.strays.is_empty());
        let used: HashSet<PathBuf> =
            targets.flat_map(|own| own.named_paths().unwrap_or_default()).collect();
        let holding: HashSet<&Path> = used.iter().flat_map(|own| own.ancestors()).collect();
        let is_used = |path: &Path| {
            let is_in_used_folder = path.ancestors().any(|own| used.contains(own));
            holding.contains(path)
                || is_in_used_folder && !contents::is_one_of_several_programs(path)
        };
        let strays = self
            .strays
            .into_iter()
            .filter(|(path, _)| !is_used(path) && *self.policy == Policy::Grade);
        self.found.targets.extend(strays.map(|(_, target)| target));
        self.found
    }

    pub(super) fn problems_below(
        mut self,
        contents: &Contents,
        settings: &Problem,
    ) -> Vec<PathBuf> {
        let suite = settings.is_declared.then(|| settings.suite_folder());
        let folders = contents.folders.iter().filter(|own| !contents::is_usual_folder(own));
        folders.for_each(|own| self.visit(own, settings, suite.as_deref()));
        self.problems
    }

    fn is_excluded(&self, path: &Path, settings: &Problem) -> bool {
        self.excluded.iter().chain(&settings.excluded).any(|own| own.covers(path))
    }

    fn add(&mut self, folder: &Path, targets: Vec<Target>) {
        self.problems.push(folder.into());
        self.found.targets.extend(targets);
    }

    fn visit_listed(&mut self, folder: &Path, outer: &Problem) {
        let (before, is_new) = (
            (self.problems.len(), self.strays.len()),
            Stamp::at(folder).is_none_or(|own| !self.seen.contains(&own.id)),
        );
        self.visit(folder, outer, None);
        if is_new
            && before == (self.problems.len(), self.strays.len())
            && !self.is_excluded(folder, outer)
        {
            let error = Error::new(
                "it is among the `problems`, but has no solution",
                "add one, or `exclude` the folder",
            );
            self.add(folder, vec![Target::failed(folder, error.at(folder))]);
        }
    }

    /// `suite` is where the cases of an outer problem lie. No folder there is a problem unless it says so.
    fn visit(&mut self, folder: &Path, outer: &Problem, suite: Option<&Path>) {
        if !self.is_excluded(folder, outer)
            && Stamp::at(folder).is_none_or(|own| self.seen.insert(own.id))
            && let Err(error) = self.try_visit(folder, outer, suite)
        {
            self.add(folder, vec![Target::failed(folder, error)]);
        }
    }

    fn try_visit(&mut self, folder: &Path, outer: &Problem, suite: Option<&Path>) -> Result<()> {
        let takes_archives = *self.policy == Policy::Verify && self.request.takes_bare_archives();
        if package::is_package(folder) || takes_archives && package::is_bare(folder) {
            return self.add_package(folder);
        }
        let own = find::settings_in(folder).map(|path| file::read(&path)).transpose()?;
        let (settings, is_declared) =
            (own.as_ref().unwrap_or(outer), own.as_ref().is_some_and(|own| own.is_declared));
        let listed = own.as_ref().map(Problem::listed_folders).transpose()?.flatten();
        let suite = if own.is_some() {
            is_declared.then(|| settings.suite_folder())
        } else {
            suite.map(PathBuf::from)
        };
        let is_in_suite =
            own.is_none() && suite.as_ref().is_some_and(|own| folder.starts_with(own));
        let contents = Contents::of(folder, settings, self.excluded)?;
        let (problems, strays, unsolved) =
            (self.problems.len(), self.strays.len(), self.found.unsolved.len());

        let has_solutions = !contents.solutions.is_empty() || contents.is_excluded;
        let usual = (has_solutions && !is_declared && !is_in_suite)
            .then(|| contents.usual_folder())
            .flatten();
        match &listed {
            Some(all) => all
                .iter()
                .filter(|own| *own != folder)
                .for_each(|own| self.visit_listed(own, settings)),
            None => {
                let folders = contents.folders.iter().filter(|own| Some(*own) != usual);
                folders.for_each(|own| self.visit(own, settings, suite.as_deref()));
            }
        }
        let archives = contents
            .files
            .iter()
            .filter(|own| takes_archives && !is_declared && package::is_zipped_package(own));
        archives.into_iter().try_for_each(|own| self.add_package(own))?;
        if is_in_suite
            || !is_declared && listed.as_ref().is_some_and(|all| !all.contains(&folder.into()))
        {
            return Ok(());
        }

        let inner = self.problems[problems..].to_vec();
        let is_left_out = contents.is_excluded
            && if is_declared {
                settings.programs.solution.is_none()
            } else {
                inner.is_empty() && has_cases(folder)
            };
        let targets = if is_left_out {
            Vec::new()
        } else {
            self.targets_of(&contents, settings, &inner, usual)
        };
        if targets.is_empty() && !is_left_out {
            self.note_strays(&contents, settings, &inner);
        } else {
            if inner.is_empty() || is_declared && listed.is_none() {
                self.found.unsolved.truncate(unsolved);
                self.strays.truncate(strays);
            }
            self.add(folder, targets);
        }
        Ok(())
    }

    /// For a folder that is no problem. Without `inner` problems, its cases may be those of a folder above.
    fn note_strays(&mut self, contents: &Contents, settings: &Problem, inner: &[PathBuf]) {
        let folder = &contents.folder;
        for solution in &contents.solutions {
            self.strays.push((
                solution.clone(),
                Target::new(folder, solution, Err(contents.nothing_for(solution))),
            ));
        }
        if inner.is_empty() {
            let is_unsolved = contents.solutions.is_empty() && !contents.is_excluded;
            return self
                .found
                .unsolved
                .extend(is_unsolved.then(|| contents.statements().pop()).flatten());
        }
        let holding: HashSet<&Path> = inner.iter().flat_map(|own| own.ancestors()).collect();
        let apart = contents
            .folders
            .iter()
            .filter(|own| !holding.contains(own.as_path()) && has_cases(own));
        let beside = contents::cases_directly_in(folder).first().map(|case| case.file().into());
        for path in apart.cloned().chain(beside) {
            if !self.is_excluded(&path, settings) {
                let target = Target::failed(
                    if path.is_dir() { &path } else { folder },
                    contents::without_solution(&path),
                );
                self.strays.push((path, target));
            }
        }
    }

    fn targets_of(
        &self,
        contents: &Contents,
        settings: &Problem,
        inner: &[PathBuf],
        usual: Option<&PathBuf>,
    ) -> Vec<Target> {
        // `judge stress --save` keeps a statement's rules among its cases.
        let among_cases = usual.and_then(|own| file::read(&find::settings_in(own)?).ok());
        if let Some(settings) = among_cases.filter(|own| own.programs.solution.is_some()) {
            let request = Request { paths: vec![settings.folder.clone()], ..self.request.clone() };
            return vec![Target::of_settings(&settings, request)];
        }
        let mut targets = contents.targets(self.request, settings, inner);
        if *self.policy == Policy::Verify {
            let is_declared = settings.is_declared && settings.folder == contents.folder;
            targets.truncate(if is_declared { 1 } else { usize::MAX });
            // Without settings, a solution beside the cases is all that can show them to be right.
            for Request { flags, .. } in targets.iter_mut().flat_map(|own| &mut own.request) {
                flags.solution.take_if(|_| is_declared);
                flags.reference = flags.reference.take().or(flags.solution.clone());
            }
        }
        targets
    }

    /// A package's solutions are its accepted submissions, unless settings in it name one.
    fn add_package(&mut self, path: &Path) -> Result<()> {
        let request = Request { paths: vec![path.into()], ..self.request.clone() };
        let mut targets = vec![Target {
            folder: path.into(),
            solution: String::new(),
            request: Ok(request.clone()),
        }];
        if *self.policy == Policy::Grade {
            let package = request.nearest(path, self.policy)?;
            let known =
                package.expectations()?.into_iter().filter(|own| own.wanted() == Wanted::Accepted);
            let mut accepted = Vec::from_iter(known.map(|own| own.program));
            if package.programs.solution.is_none() && !accepted.is_empty() {
                accepted
                    .retain(|spec| spec.path().is_none_or(|own| !self.is_excluded(own, &package)));
                targets = accepted
                    .into_iter()
                    .map(|spec| Target::of_spec(path, spec, Ok(request.clone())))
                    .collect();
            }
        }
        self.add(path, targets);
        Ok(())
    }
}

impl Problem {
    fn listed_folders(&self) -> Result<Option<Vec<PathBuf>>> {
        let Some(patterns) = &self.listed else { return Ok(None) };
        let all = patterns.iter().map(|pattern| expand(&self.folder, pattern, Kind::Problem));
        let all: Vec<_> = all
            .collect::<Result<_>>()
            .map_err(|error| error.at(self.file.as_deref().unwrap_or(&self.folder)))?;
        let mut folders = all.concat();
        folders.sort();
        folders.dedup();
        folders.retain(|own| *own == self.folder || !files::is_generated(own));
        Ok(Some(folders))
    }
}
