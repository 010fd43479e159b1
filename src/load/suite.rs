//! A problem's cases, and the groups that they form.

use std::path::{Path, PathBuf};

use super::cases::{self, Case, Files, Suite};
use super::{Filter, Origin, PolygonTest, Problem, Tests, find, groups, misplaced, package};
use crate::base::{Error, Event, Listener, ProgramSpec, Result, Scheme, files, text};

const MOST_WARNINGS: usize = 10;
const NAMES_IN_A_LINE: usize = 8;

pub(crate) struct Grouping {
    pub scheme: Scheme,
    /// The paths lead to every case of the suite, and to no other.
    pub covers_all: bool,
    /// Names the cases that are in no group.
    pub ungrouped: Option<String>,
}

impl Problem {
    /// The folder that is graded when no path is given.
    pub(crate) fn cases_folder(&self) -> PathBuf {
        let usual = find::CASE_FOLDERS.map(|name| self.folder.join(name));
        let existing = usual.iter().find(|folder| folder.is_dir());
        self.cases.as_ref().or(existing).unwrap_or(&usual[0]).clone()
    }

    /// The error for a cases folder that isn't there. It blames the settings if they name the folder.
    fn no_cases_folder(&self) -> Error {
        let folder = self.cases_folder();
        let error = match &self.file {
            Some(file) if self.cases.is_some() && self.package().is_none() => {
                let cause =
                    format!("`cases` names {}, but there is no such folder", text::path(&folder));
                Error::new(cause, "correct that key, or create the folder").at(file)
            }
            _ => {
                let next_step =
                    "name the folder that holds the cases, or start one with `judge init`";
                Error::new("no cases: there is no such folder", next_step).at(&folder)
            }
        };
        error.with_missing_path(&folder)
    }

    /// The folder that case names are relative to, if the problem has settings.
    fn home(&self) -> Option<PathBuf> {
        self.file.as_ref().map(|_| self.cases_folder())
    }

    /// The cases under the paths. A path without any case is an error.
    pub(crate) fn cases(&self, listener: Listener) -> Result<Vec<Case>> {
        if let Origin::Statement { examples, .. } = &self.origin {
            return Ok(examples.clone());
        }
        let usual = self.cases_folder();
        if self.paths == [usual.clone()] && usual.symlink_metadata().is_err() {
            return Err(self.no_cases_folder());
        }
        let mut suite = if self.package().is_some() {
            self.whole_suite()?.narrowed_to(&self.paths, &self.folder)
        } else {
            cases::discover(&self.paths, self.home().as_deref(), false).map_err(|error| {
                misplaced::misplaced_source(&self.paths, &self.builder).unwrap_or(error)
            })
        }?;
        let is_own = |path: &Path| !self.inner.iter().any(|folder| path.starts_with(folder));
        suite.cases.retain(|case| is_own(case.file()));
        suite.others.retain(|path| is_own(path));
        if suite.cases.is_empty() {
            return Err(self.no_cases_folder());
        }
        self.refuse_inner_problems(&suite.others)?;
        self.warn_of_ungraded_files(&suite.others, listener);
        self.package()
            .iter()
            .flat_map(|package| &package.warnings)
            .chain(&suite.warnings)
            .take(MOST_WARNINGS)
            .for_each(|warning| listener(Event::Warning(warning)));
        if self.paths == [usual] {
            let matches_nothing =
                |filter: &&Filter| !suite.cases.iter().any(|case| filter.matches(&case.name));
            let mut unused: Vec<String> = self
                .rules
                .overrides
                .iter()
                .map(|(filter, _)| filter)
                .filter(matches_nothing)
                .map(ToString::to_string)
                .collect();
            unused.dedup();
            unused.iter().for_each(|filter| {
                listener(Event::Warning(&format!(
                    "the [[override]] for `{filter}` matches no case"
                )))
            });
        }
        Ok(suite.cases)
    }

    /// Fails if a `judge.toml` or a package lies below the paths. Its cases belong to another
    /// problem, and must not be run with this one's solution.
    fn refuse_inner_problems(&self, others: &[PathBuf]) -> Result<()> {
        let is_inner = |file: &&PathBuf| {
            find::is_settings(file)
                && Some(*file) != self.file.as_ref()
                && !self.paths.iter().any(|path| file.parent() == Some(path))
        };
        let is_package = |folder: &&Path| self.package().is_none() && package::is_package(folder);
        let manifests = others.iter().filter(|file| package::is_manifest(file));
        if let Some(folder) = manifests.filter_map(|file| file.parent()).find(is_package) {
            let format = if folder.join("problem.xml").exists() { "Polygon" } else { "ICPC" };
            let cause = format!("this {format} package has rules of its own");
            return Err(Error::new(cause, "grade it by itself").at(folder));
        }
        others.iter().find(is_inner).map_or(Ok(()), |file| Err(find::another_problem(file)))
    }

    /// Warns of the files among the cases that are part of no case, and that the settings don't
    /// name either.
    fn warn_of_ungraded_files(&self, others: &[PathBuf], listener: Listener) {
        let programs = self.programs.solution.iter().chain(self.programs.private());
        let own = Vec::from_iter(
            programs
                .filter_map(ProgramSpec::path)
                .chain(self.sandbox.provided.iter().map(AsRef::as_ref)),
        );
        let is_unknown = |file: &&PathBuf| {
            let is_beside_a_solution =
                self.paths.contains(&self.folder) && self.builder.is_code(file);
            !find::is_settings(file)
                && !own.iter().any(|path| file.starts_with(path))
                && !is_beside_a_solution
        };
        let mut names =
            Vec::from_iter(others.iter().filter(is_unknown).map(|file| text::path(file)));
        names.sort_by(|a, b| text::natural_order(a, b));
        names.dedup();
        for some in names.chunks(NAMES_IN_A_LINE).take(MOST_WARNINGS) {
            listener(Event::Warning(&format!(
                "not graded, as no part of a case: {}",
                some.join(", ")
            )));
        }
        if let Some(rest) =
            names.get(NAMES_IN_A_LINE * MOST_WARNINGS..).filter(|rest| !rest.is_empty())
        {
            listener(Event::Warning(&format!(
                "and {}, which -vv names",
                text::count(rest.len(), "more such file")
            )));
            rest.iter().for_each(|name| log::debug!("no part of a case: {name}"));
        }
    }

    /// All of the problem's cases, whichever paths were named.
    pub(crate) fn whole_suite(&self) -> Result<Suite> {
        let usual = self.cases_folder();
        match self.package().map(|package| &package.tests) {
            Some(&Tests::Icpc { are_generated }) => cases::discover_package(&usual, are_generated),
            Some(Tests::Polygon(tests)) => {
                let case = |test: &PolygonTest| {
                    let (input, expected) = (test.input.clone(), test.answer.clone());
                    Case::new(test.name.clone(), Files::Pair { input, expected })
                };
                Ok(Suite { cases: tests.iter().map(case).collect(), ..Suite::default() })
            }
            _ => cases::discover(std::slice::from_ref(&usual), Some(&usual), false),
        }
    }

    /// The groups of the whole suite, if it has any. `cases` are those under the paths.
    pub(crate) fn grouping(&self, cases: &[Case]) -> Result<Option<Grouping>> {
        let paths = &self.paths;
        if !self.has_scheme() {
            return Ok(None);
        }
        let usual = self.cases_folder();
        let is_all =
            matches!(&paths[..], [only] if *only == usual || only.is_dir() && !usual.exists());
        let whole = if is_all { None } else { Some(self.whole_suite().unwrap_or_default().cases) };
        let names: Vec<&str> =
            whole.as_deref().unwrap_or(cases).iter().map(|case| case.name.as_str()).collect();
        let covers_all = whole
            .as_ref()
            .is_none_or(|whole| whole.iter().map(Case::file).eq(cases.iter().map(Case::file)));
        // A fault in the groups doesn't stand in the way of grading a single case.
        let scheme =
            self.scheme(&names).or_else(|error| if covers_all { Err(error) } else { Ok(None) })?;
        Ok(scheme.map(|scheme| Grouping {
            ungrouped: groups::ungrouped(&scheme, &names),
            scheme,
            covers_all,
        }))
    }

    /// Like [`Self::grouping`], but `None` for a package without scores, whose groups would only hide
    /// failures.
    pub(crate) fn shown_grouping(&self, cases: &[Case]) -> Result<Option<Grouping>> {
        let shows_groups = self.package().is_none() || self.crediting().is_scored;
        if shows_groups { self.grouping(cases) } else { Ok(None) }
    }

    /// Like [`Self::cases`], but finding none is no error, since a search can do without. `is_named` says
    /// that the user gave the path.
    pub(crate) fn cases_if_any(&self, is_named: bool, listener: Listener) -> Result<Vec<Case>> {
        if !is_named && !self.is_statement() && !self.paths[0].exists() {
            return Ok(Vec::new());
        }
        if self.package().is_some() || self.is_statement() {
            self.cases(listener)
        } else {
            Ok(cases::discover(&self.paths, self.home().as_deref(), true)?.cases)
        }
    }

    /// Those of the current folder and the problem's folder, where programs run, that lie inside
    /// the cases folder.
    pub(crate) fn working_folders_in_suite(&self) -> Vec<PathBuf> {
        let folders = [files::absolute(Path::new(".")), self.folder.clone()];
        let is_in_suite =
            |folder: &PathBuf| self.home().is_some_and(|home| folder.starts_with(home));
        folders.into_iter().filter(is_in_suite).collect()
    }

    /// How the cases with these names, which are all of the suite, are grouped and scored.
    pub(crate) fn scheme(&self, case_names: &[&str]) -> Result<Option<Scheme>> {
        let scheme = match self.package() {
            Some(package) => package.scheme(case_names),
            None => groups::scheme(&self.scoring.groups, self.scoring.total_points, case_names),
        };
        self.has_scheme()
            .then_some(scheme)
            .transpose()
            .map_err(|error| error.at_unless_placed(self.settings_place()))
    }

    pub(crate) fn has_scheme(&self) -> bool {
        self.package().is_some() || !self.scoring.groups.is_empty()
    }

    /// Fails for a package. Commands that write cases call it, since their files wouldn't fit the
    /// package's layout and so would never be run.
    pub(crate) fn refuse_packages(&self) -> Result<()> {
        let error = Error::new(
            "the judge doesn't write cases into a package",
            "add them with the package's own tools; in an ICPC package, put X.in and X.ans under data/secret",
        );
        self.package().map_or(Ok(()), |_| Err(error.at(&self.folder)))
    }
}
