//! Reads flags, `judge.toml`, case folders, packages and statements into one [`Problem`].
//!
//! `cli` fills in a [`Request`]. A command passes it to [`Problem::load`] once, and hands the
//! result to `grade`. Nothing changes the problem afterwards.
//!
//! Start at `request`, which chooses the source: `settings_file`, `package` or `from_statement`.
//! `suite` then lists the problem's cases, and `rules` gives each case its limits and comparison.

pub(crate) mod cases;
mod expectation;
mod filter;
mod find;
mod from_statement;
mod generation;
mod groups;
mod inherited;
mod known_solutions;
mod misplaced;
mod package;
mod pattern;
pub(crate) mod repository;
mod request;
mod rules;
mod settings_file;
mod site;
pub(crate) mod statement;
mod suite;
mod toml_errors;
mod toml_values;

use std::path::{Path, PathBuf};

use cases::Case;
pub(crate) use expectation::{Expectation, Requirement};
pub(crate) use filter::{Exclusion, Filter};
pub(crate) use find::FILE_NAME;
pub(crate) use from_statement::read_statement;
use generation::GenerateTable;
pub(crate) use generation::{CaseRequest, SEED, USUAL_FOLDER};
pub(crate) use groups::GroupSettings;
use inherited::Inherited;
use known_solutions::VerifyTable;
pub(crate) use package::{Margins, Package, PolygonTest, Tests};
pub(crate) use request::{Flags, Request};
use rules::RuleTable;
pub(crate) use rules::{Adjustment, CompareTable, LimitsTable, Rulebook};
#[cfg(test)]
pub(crate) use settings_file::Document;
use site::SiteChoice;
pub(crate) use suite::Grouping;

use crate::base::{
    Crediting, Drafted, Error, Inference, Inferred, NamedFiles, ProgramKind, ProgramSpec, Protocol,
    Result, Setup, Style, files, text,
};
use crate::inputs::Schema;
use crate::toolchain::Builder;

/// All that is known of a problem before anything is built, whichever source it came from.
#[derive(Default)]
pub(crate) struct Problem {
    pub policy: Policy,
    origin: Origin,
    /// The file that the settings came from.
    pub file: Option<PathBuf>,
    /// What the settings' relative paths start from.
    pub folder: PathBuf,
    /// The folder of cases, if the settings name it.
    cases: Option<PathBuf>,
    /// The absolute paths of the cases that were asked for. There is at least one.
    pub paths: Vec<PathBuf>,
    pub programs: Programs,
    pub interface: Interface,
    rules: RuleTable,
    pub site_choice: SiteChoice,
    /// The solution's language, if its allowance may change the limits.
    language: Option<String>,
    pub scoring: Scoring,
    pub sandbox: Sandbox,
    /// The builder for the problem's languages.
    pub builder: Builder,
    /// What the judge concluded while loading, and the user didn't state.
    pub inferences: Vec<Inference>,
    generate: Vec<GenerateTable>,
    verify: VerifyTable,
    /// Whether the settings describe this one problem, rather than only what several problems
    /// share.
    is_declared: bool,
    /// Nobody named the solution: the judge has found it in the problem's folder.
    pub has_found_solution: bool,
    /// The patterns of the key `problems`, if the settings have it.
    listed: Option<Vec<String>>,
    pub excluded: Vec<Exclusion>,
    /// What the problems below this one's folder inherit.
    passed_down: Inherited,
    /// The folders of other problems, whose cases aren't this one's.
    inner: Vec<PathBuf>,
}

/// What a command does with a problem. It decides how that is loaded, and how solutions are treated.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Policy {
    /// Grades the user's own solution.
    #[default]
    Grade,
    /// Searches for an input on which a solution fails.
    Search,
    /// Marks students' work, from which the sandbox also hides these paths.
    Mark(Vec<PathBuf>),
    Verify,
    /// Runs only the reference, to write expected files.
    Answer,
    Generate,
}

#[derive(Default)]
enum Origin {
    /// Folders of cases, with or without a `judge.toml`.
    #[default]
    Folders,
    Package(Box<Package>),
    Statement {
        examples: Vec<Case>,
        /// The text of a `judge.toml` that grades as the statement does.
        settings: String,
        notes: Vec<String>,
    },
}

/// The programs that the flags or the settings name.
#[derive(Debug, Clone, Default)]
pub(crate) struct Programs {
    pub solution: Option<ProgramSpec>,
    pub reference: Option<ProgramSpec>,
    pub explain: Option<ProgramSpec>,
    pub generator: Option<ProgramSpec>,
    pub validators: Vec<ProgramSpec>,
    pub checkers: Vec<ProgramSpec>,
    pub interactor: Option<ProgramSpec>,
    pub protocol: Protocol,
}

/// How a solution gets its input and gives its answer.
#[derive(Debug, Clone, Default)]
pub(crate) struct Interface {
    pub schema: Schema,
    /// Present if the declaration was drafted from a statement.
    pub drafted: Option<Drafted>,
    /// Nothing declares the function, so its types come from its signature and the cases.
    pub is_from_signature: bool,
    /// How the solution is called, if the user has said so.
    pub style: Option<Style>,
    pub named_files: NamedFiles,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Scoring {
    pub groups: Vec<GroupSettings>,
    /// What the groups' points should come to.
    pub total_points: Option<f64>,
    checker_points: Option<f64>,
    /// Students see every case, whatever its group says.
    shows_all_cases: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Sandbox {
    /// Whether the user asked for the sandbox. With `None`, the policy decides.
    is_wanted: Option<bool>,
    /// Folders of toolchains that the sandbox doesn't find by itself.
    pub readable: Vec<PathBuf>,
    /// Files and folders that are copied in beside a solution's own.
    pub provided: Vec<PathBuf>,
}

impl Policy {
    pub(crate) fn is_marking(&self) -> bool {
        matches!(self, Self::Mark(_))
    }

    /// What the sandbox must hide besides the problem's own files.
    pub(crate) fn private_paths(&self) -> &[PathBuf] {
        if let Self::Mark(paths) = self { paths } else { &[] }
    }

    /// Whether the command judges a solution whose result isn't known in advance. Only such a
    /// command takes a statement as its path.
    pub(crate) fn judges_a_solution(&self) -> bool {
        matches!(self, Self::Grade | Self::Search | Self::Mark(_))
    }

    /// Whether the command runs a package's validators. The others skip them, since a package's
    /// cases were validated when it was made.
    fn needs_validators_of_packages(&self) -> bool {
        matches!(self, Self::Search | Self::Verify | Self::Generate)
    }
}

impl Programs {
    /// The programs on which a verdict depends.
    pub(crate) fn judging(&self) -> impl Iterator<Item = &ProgramSpec> {
        self.solution.iter().chain(&self.checkers).chain(&self.interactor).chain(&self.validators)
    }

    /// The programs that would give the answers away.
    pub(crate) fn private(&self) -> impl Iterator<Item = &ProgramSpec> {
        let others = [&self.reference, &self.interactor, &self.generator, &self.explain];
        others.into_iter().flatten().chain(&self.checkers).chain(&self.validators)
    }
}

impl Scoring {
    pub(crate) fn groups_with(&self, case_name: &str) -> impl Iterator<Item = &GroupSettings> {
        self.groups.iter().filter(move |group| group.filter.matches(case_name))
    }
}

impl Problem {
    pub(crate) fn load(request: &Request, policy: Policy) -> Result<Self> {
        let mut problem = Self::read(request, policy)?;
        problem.has_found_solution = request.has_found_solution();
        problem.inferences.splice(..0, problem.site_choice.apply(&mut problem.rules.base));
        let solution =
            problem.programs.solution.as_ref().filter(|_| problem.site_choice.has_allowances());
        problem.language = solution.and_then(|spec| problem.builder.language_of(spec));
        // Guesses are listed from the final rules, since a `judge.toml` may add some and the flags
        // may settle some.
        let guesses = Rulebook::new(&problem).rules().guesses;
        problem.inferences.extend(guesses.iter().map(Inferred::listed));
        Ok(problem)
    }

    fn read(request: &Request, policy: Policy) -> Result<Self> {
        if policy.judges_a_solution() || request.home.is_some() {
            // A statement must be named alone. If a path beside it doesn't exist, that is the
            // likelier mistake, and is reported instead.
            let statement = from_statement::statement_among(&request.paths)
                .map_err(|error| misplaced::first_missing(&request.paths).unwrap_or(error))?;
            if let Some(statement) = statement {
                return from_statement::load(statement, request, policy);
            }
        }
        let mut paths: Vec<PathBuf> =
            request.paths.iter().map(|path| files::absolute(path)).collect();
        let written = request.nearest(&request.start(), &policy)?;
        match paths.first_mut() {
            None => paths.push(written.cases_folder()),
            Some(first) if package::is_archive(first) => first.clone_from(&written.folder),
            Some(_) => {}
        }
        let problem = request.over(Self { policy, paths, inner: request.inner.clone(), ..written });
        refuse_conflicts(&problem)?;
        if problem.policy.judges_a_solution() {
            misplaced::refuse_misnamed_statement(&problem.paths, &problem.builder)?;
        }
        from_statement::with_signature(problem)
    }

    /// Returns this problem with its solution and its builder taken from another copy of the
    /// repository, such as an earlier revision. `moved` maps a path to its place in that copy, or
    /// to `None` if it lies outside the repository.
    pub(crate) fn with_solution_from(
        self,
        request: &Request,
        moved: impl Fn(&Path) -> Option<PathBuf>,
    ) -> Result<Self> {
        let outside = || Error::new("the solution isn't in the git repository", "commit it there");
        let mut spec = self.solution()?;
        spec.folder = moved(&spec.folder).ok_or_else(outside)?;
        if let ProgramKind::File(path) = &mut spec.kind {
            *path = moved(path).ok_or_else(outside)?;
        }
        spec.own_files = spec.own_files.as_deref().and_then(&moved);
        let start = self.settings_place().to_path_buf();
        let mut above = files::upwards(&start).map_while(&moved);
        let old = above
            .find_map(|folder| find::settings_in(&folder))
            .map(|path| settings_file::read(&path))
            .transpose()?;
        let Some(old) = old else {
            return Ok(Self {
                programs: Programs { solution: Some(spec), ..self.programs },
                ..self
            });
        };
        let is_named_there =
            request.flags.solution.is_none() && old.file == self.file.as_deref().and_then(&moved);
        let named = old.programs.solution.filter(|_| is_named_there);
        let solution = Some(ProgramSpec { hints: spec.hints.clone(), ..named.unwrap_or(spec) });
        Ok(Self { programs: Programs { solution, ..self.programs }, builder: old.builder, ..self })
    }

    /// The path that an error about the settings names: their file, or else the problem's folder.
    fn settings_place(&self) -> &Path {
        self.file.as_deref().unwrap_or(&self.folder)
    }

    pub(crate) fn package(&self) -> Option<&Package> {
        if let Origin::Package(package) = &self.origin { Some(package) } else { None }
    }

    pub(crate) fn is_statement(&self) -> bool {
        matches!(self.origin, Origin::Statement { .. })
    }

    /// The text of a `judge.toml` that grades as the statement does, if the problem is one.
    pub(crate) fn statement_settings(&self) -> Option<&str> {
        if let Origin::Statement { settings, .. } = &self.origin { Some(settings) } else { None }
    }

    pub(crate) fn uses_sandbox(&self) -> bool {
        self.sandbox.is_wanted.unwrap_or(self.policy.is_marking())
    }

    pub(crate) fn solution(&self) -> Result<ProgramSpec> {
        let next_step = format!("pass -s FILE or -c 'CMD', or set `solution` in {FILE_NAME}");
        self.programs.solution.clone().ok_or_else(|| Error::new("no solution to grade", next_step))
    }

    pub(crate) fn setup(&self, rulebook: Rulebook) -> Result<Setup> {
        Ok(Setup {
            settings: self.file.as_deref().map(text::path),
            site: self.site_choice.title(),
            solution: self.builder.label(&self.solution()?),
            limits: rulebook.rules().limits.into(),
            ..Setup::default()
        })
    }

    pub(crate) fn crediting(&self) -> Crediting {
        let has_points = groups::have_points(&self.scoring.groups);
        let is_scored = self.package().map_or(has_points, |package| package.is_scored);
        Crediting { is_scored, full_points: self.scoring.checker_points }
    }

    /// The messages that the package expects its checker to give for any of its submissions.
    pub(crate) fn expected_messages(&self) -> Vec<String> {
        let known = self.package().into_iter().flat_map(|package| &package.submissions);
        known
            .flat_map(|expectation| &expectation.requirements)
            .filter_map(|rule| rule.message.clone())
            .collect()
    }

    /// How far the time limit should be from the known solutions' times. A package's margins are
    /// not binding if a flag gives the limit.
    pub(crate) fn margins(&self) -> Margins {
        let usual = self.package().map_or_else(Margins::default, |package| package.margins);
        Margins {
            are_binding: usual.are_binding && self.rules.flags.limits.time.is_none(),
            ..usual
        }
    }

    /// Whether the time limit comes from the submissions' times, as neither the package nor a flag gives it.
    pub(crate) fn infers_time_limit(&self) -> bool {
        self.package().is_some_and(|package| !package.states_time_limit)
            && self.rules.flags.limits.time.is_none()
    }
}

fn refuse_conflicts(Problem { programs, interface, .. }: &Problem) -> Result<()> {
    let NamedFiles { input, output, .. } = &interface.named_files;
    let (cause, next_step) = match programs.interactor {
        Some(_) if interface.named_files.are_used() => (
            "a solution talks to an interactor on stdin and stdout",
            "leave out the input and output file",
        ),
        Some(_) if programs.protocol == Protocol::Cms => (
            "the cms protocol is for checkers, not interactors",
            "give the interactor testlib's or Kattis's protocol",
        ),
        _ if input.is_some() && input == output => {
            ("the input file and the output file have the same name", "give each its own")
        }
        _ => return Ok(()),
    };
    Err(Error::new(cause, next_step))
}
