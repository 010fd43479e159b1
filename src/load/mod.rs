//! The settings of a run: `judge.toml` or a package, with the flags on top.

pub(crate) mod cases;
mod expectation;
mod file;
mod filter;
mod find;
mod flags;
mod from_statement;
mod generation;
mod groups;
mod known;
mod misplaced;
mod mistakes;
mod package;
mod problem;
mod rulebook;
pub(crate) mod statement;
mod written;

use std::path::{Path, PathBuf};

pub(crate) use expectation::{Expectation, Requirement};
#[cfg(test)]
pub(crate) use file::Document;
pub(crate) use file::{Adjustment, CompareTable, LimitsTable};
pub(crate) use filter::Filter;
pub(crate) use find::FILE_NAME;
pub(crate) use flags::Flags;
pub(crate) use from_statement::{is_readable_statement, read_statement};
pub(crate) use generation::{Order, SEED, USUAL_FOLDER};
pub(crate) use groups::{GroupSettings, ungrouped};
pub(crate) use package::{
    Additions, Margins, Package, PolygonTest, Tests, is_archive, packages_under,
};
pub(crate) use problem::{Grouping, Problem, Request};
pub(crate) use rulebook::Rulebook;

use crate::base::{
    Crediting, Drafted, Error, LanguageSpecs, NamedFiles, ProgramSpec, Protocol, Result, Rules,
    Scheme, Style, text,
};
use crate::inputs::Schema;

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    /// The file that these settings came from.
    pub file: Option<PathBuf>,
    /// What relative paths start from.
    pub folder: PathBuf,
    cases: Option<PathBuf>,
    pub solution: Option<ProgramSpec>,
    pub reference: Option<ProgramSpec>,
    pub explain: Option<ProgramSpec>,
    pub generator: Option<ProgramSpec>,
    pub validators: Vec<ProgramSpec>,
    /// A package's own validators run only when it is verified or searched.
    pub validates_on_use: bool,
    pub checkers: Vec<ProgramSpec>,
    pub interactor: Option<ProgramSpec>,
    pub protocol: Protocol,
    pub named_files: NamedFiles,
    pub languages: LanguageSpecs,
    /// `None` leaves it to the command.
    pub sandbox: Option<bool>,
    /// Folders of toolchains that the sandbox doesn't find by itself.
    pub readable: Vec<PathBuf>,
    /// Files and folders that join a solution's own, where it gets a copy of those alone.
    pub provided: Vec<PathBuf>,
    pub schema: Schema,
    /// Present if the declaration was drafted from a statement.
    pub drafted: Option<Drafted>,
    /// How the solution is called, if the user has said so.
    pub style: Option<Style>,
    pub groups: Vec<GroupSettings>,
    /// What the groups' points should come to.
    pub total_points: Option<f64>,
    checker_points: Option<f64>,
    generate: Vec<generation::GenerateTable>,
    verify: known::VerifyTable,
    pub package: Option<Package>,
    rules: Rules,
    overrides: Vec<(Filter, Adjustment)>,
    flags: Adjustment,
}

impl Settings {
    /// The settings of a whole command. Nothing changes them afterwards.
    pub(crate) fn load(named: Option<&Path>, start: &Path, flags: Flags) -> Result<Self> {
        let settings = Self::read(named, start, flags.takes_bare_archives)?;
        let settings = flags.apply(settings);
        let NamedFiles { input, output, .. } = &settings.named_files;
        let (cause, next_step) = match settings.interactor {
            Some(_) if settings.named_files.are_used() => (
                "a solution talks to an interactor on stdin and stdout",
                "leave out the input and output file",
            ),
            Some(_) if settings.protocol == Protocol::Cms => (
                "the cms protocol is for checkers, not interactors",
                "give the interactor testlib's or Kattis's protocol",
            ),
            _ if input.is_some() && input == output => {
                ("the input file and the output file have the same name", "give each its own")
            }
            _ => return Ok(settings),
        };
        Err(Error::new(cause, next_step))
    }

    /// A statement has its own settings, so it takes only languages from the nearest file, and
    /// programs from one that is beside it.
    pub(crate) fn beside_statement(
        named: Option<&Path>,
        statement: &Path,
        flags: Flags,
    ) -> Result<Self> {
        let near = Self::read(named, statement, false)?;
        let folder = statement.parent().unwrap_or(statement);
        let is_its_own = named.is_some() || near.folder == folder;
        let [solution, reference] =
            [near.solution, near.reference].map(|spec| spec.filter(|_| is_its_own));
        let own = Self {
            languages: near.languages,
            sandbox: near.sandbox,
            readable: near.readable,
            solution,
            reference,
            folder: folder.into(),
            ..Self::default()
        };
        Ok(flags.apply(own))
    }

    /// With the declaration of settings that the judge has written, and with their limits and
    /// comparison if they come from a statement.
    pub(crate) fn with_drafted(self, text: &str, source: &Path, takes_rules: bool) -> Result<Self> {
        let Self { schema, drafted, rules, .. } = file::parse(text.as_bytes(), source)?;
        Ok(Self { schema, drafted, rules: if takes_rules { rules } else { self.rules }, ..self })
    }

    /// Reads `named`, or else the nearest `judge.toml` at or above `start`, if there is one. A package
    /// that is as near has its own settings, and takes only languages and a solution from that file.
    fn read(named: Option<&Path>, start: &Path, takes_bare_archives: bool) -> Result<Self> {
        let path = named
            .map(crate::base::files::absolute)
            .or_else(|| find::upwards(start).find_map(find::settings_in));
        let own = match &path {
            Some(path) => file::read(path)?,
            None => {
                Self { folder: crate::base::files::absolute(Path::new(".")), ..Self::default() }
            }
        };
        let nearest = find::upwards(start)
            .find(|folder| package::is_package(folder) || find::settings_in(folder).is_some());
        let root = match nearest.filter(|folder| package::is_package(folder)) {
            _ if package::is_archive(start) => &package::unpacked(start)?,
            Some(root) => root,
            None if takes_bare_archives && named.is_none() && package::is_bare(start) => start,
            None => return Ok(own),
        };
        let solution = own.solution.filter(|_| own.folder == root || named.is_some());
        let Self { languages, sandbox, readable, .. } = own;
        Ok(Self { languages, sandbox, readable, solution, ..package::read(root)? })
    }

    /// The programs on which a verdict depends.
    pub(crate) fn judging_programs(&self) -> impl Iterator<Item = &ProgramSpec> {
        self.solution.iter().chain(&self.checkers).chain(&self.interactor).chain(&self.validators)
    }

    /// The programs that would give the answers away.
    pub(crate) fn private_programs(&self) -> impl Iterator<Item = &ProgramSpec> {
        let others = [&self.reference, &self.interactor, &self.generator, &self.explain];
        others.into_iter().flatten().chain(&self.checkers).chain(&self.validators)
    }

    /// The solutions whose results are known.
    pub(crate) fn expectations(&self) -> Result<Vec<Expectation>> {
        let Some(package) = &self.package else {
            return self.listed_solutions().map_err(|error| {
                error.at_unless_placed(self.file.as_deref().unwrap_or(&self.folder))
            });
        };
        Ok(package.submissions.clone())
    }

    /// How the cases with these names, which are all of the suite, are grouped and scored.
    pub(crate) fn scheme(&self, case_names: &[&str]) -> Result<Option<Scheme>> {
        let scheme = match &self.package {
            Some(package) => package.scheme(case_names),
            None => groups::scheme(&self.groups, self.total_points, case_names),
        };
        let place = self.file.as_deref().unwrap_or(&self.folder);
        self.has_scheme()
            .then_some(scheme)
            .transpose()
            .map_err(|error| error.at_unless_placed(place))
    }

    pub(crate) fn has_scheme(&self) -> bool {
        self.package.is_some() || !self.groups.is_empty()
    }

    pub(crate) fn crediting(&self) -> Crediting {
        let is_scored =
            self.package.as_ref().map_or(groups::have_points(&self.groups), |own| own.is_scored);
        Crediting { is_scored, full_points: self.checker_points }
    }

    /// What a package wants its checker to say, for some submission or other.
    pub(crate) fn awaited_messages(&self) -> Vec<String> {
        let known = self.package.iter().flat_map(|package| &package.submissions);
        known.flat_map(|own| &own.requirements).filter_map(|rule| rule.message.clone()).collect()
    }

    pub(crate) fn groups_with(&self, case_name: &str) -> impl Iterator<Item = &GroupSettings> {
        self.groups.iter().filter(move |group| group.filter.matches(case_name))
    }

    /// The room that the time limit should leave. Those of a package don't bind a limit that a flag gives.
    pub(crate) fn margins(&self) -> Margins {
        let own = self.package.as_ref().map_or_else(Margins::default, |package| package.margins);
        Margins { are_binding: own.are_binding && self.flags.limits.time.is_none(), ..own }
    }

    /// Whether the time limit comes from the submissions' times, as neither the package nor a flag gives it.
    pub(crate) fn infers_time_limit(&self) -> bool {
        self.package.as_ref().is_some_and(|own| !own.states_time_limit)
            && self.flags.limits.time.is_none()
    }

    /// The folder that is graded when no path is given.
    pub(crate) fn cases_folder(&self) -> PathBuf {
        let usual = ["cases", "test"].map(|name| self.folder.join(name));
        let existing = usual.iter().find(|folder| folder.is_dir());
        self.cases.as_ref().or(existing).unwrap_or(&usual[0]).clone()
    }

    /// The error for a cases folder that isn't there. It blames the settings if they name the folder.
    pub(crate) fn no_cases_folder(&self) -> Error {
        let folder = self.cases_folder();
        let error = match &self.file {
            Some(file) if self.cases.is_some() && self.package.is_none() => {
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
        error.for_lack_of(&folder)
    }

    pub(crate) fn override_filters(&self) -> impl Iterator<Item = &Filter> {
        self.overrides.iter().map(|(filter, _)| filter)
    }
}
