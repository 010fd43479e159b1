//! What a command works on, before anything is built: its settings and its cases.

use std::path::{Path, PathBuf};

use super::{from_statement, misplaced};
use crate::base::files;
use crate::base::{AnyOrder, Error, Event, Listener, ProgramSpec, Result, Scheme, Setup, text};
use crate::inputs::Call;
use crate::load::cases::{self, Case, Files, Suite};
use crate::load::statement::Depth;
use crate::load::{self, FILE_NAME, Filter, Flags, Rulebook, Settings, Tests};
use crate::toolchain::Builder;

const MOST_WARNINGS: usize = 10;

/// What the user asked for.
#[derive(Clone)]
pub(crate) struct Request {
    /// The paths of cases. If there are none, the settings' cases folder is taken.
    pub paths: Vec<PathBuf>,
    /// Settings to use in place of the nearest.
    pub config: Option<PathBuf>,
    pub flags: Flags,
    pub jobs: usize,
}

pub(crate) struct Grouping {
    pub scheme: Scheme,
    /// The paths lead to every case of the suite, and to no other.
    pub covers_all: bool,
    /// Names the cases that are in no group.
    pub ungrouped: Option<String>,
}

pub(crate) struct Problem {
    pub settings: Settings,
    /// The absolute paths of the cases. There is at least one.
    pub paths: Vec<PathBuf>,
    pub builder: Builder,
    /// What the sandbox must hide besides the problem's own files.
    pub private_paths: Vec<PathBuf>,
    /// What was read, if the path is a statement.
    statement: Option<Statement>,
    pub(crate) is_from_signature: bool,
}

struct Statement {
    cases: Vec<Case>,
    /// The text of a `judge.toml`.
    settings: String,
    notes: Vec<String>,
}

impl Problem {
    fn new(settings: Settings, paths: Vec<PathBuf>, builder: Builder) -> Self {
        let (private_paths, statement, is_from_signature) = Default::default();
        Self { settings, paths, builder, private_paths, statement, is_from_signature }
    }

    /// Opens the project for a command that works on case files, and on the settings as they are written.
    pub(crate) fn open(request: &Request, listener: Listener) -> Result<Self> {
        let own = Self::as_it_is(request)?;
        let Some(copy) = own.completed_copy(request.jobs, listener)? else {
            return Ok(own);
        };
        let moved = |path: &PathBuf| {
            path.strip_prefix(&own.settings.folder)
                .map_or(path.clone(), |rest| files::absolute(&copy.join(rest)))
        };
        let whole = Self::as_it_is(&Request {
            paths: own.paths.iter().map(moved).collect(),
            ..request.clone()
        })?;
        Ok(Self { builder: own.builder, ..whole })
    }

    fn as_it_is(request: &Request) -> Result<Self> {
        let mut paths: Vec<PathBuf> =
            request.paths.iter().map(|path| files::absolute(path)).collect();
        let here = files::absolute(Path::new("."));
        let start = paths.first().unwrap_or(&here);
        let settings = Settings::load(request.config.as_deref(), start, request.flags.clone())?;
        match paths.first_mut() {
            None => paths.push(settings.cases_folder()),
            Some(first) if load::is_archive(first) => first.clone_from(&settings.folder),
            Some(_) => {}
        }
        let builder = Builder::new(&settings.languages)
            .map_err(|error| error.at(settings.file.as_ref().unwrap_or(&here)))?;
        Ok(Self::new(settings, paths, builder))
    }

    /// Like [`Self::open`], but it also takes a statement, and a function that no settings declare.
    pub(crate) fn infer(request: &Request, depth: Depth, listener: Listener) -> Result<Self> {
        // A statement must be named alone, but a word beside it that is no path is the likelier slip.
        let statement = from_statement::statement_among(&request.paths)
            .map_err(|error| misplaced::first_missing(&request.paths).unwrap_or(error))?;
        let Some(statement) = statement else {
            let own = Self::open(request, listener)?;
            misplaced::refuse_misnamed_statement(&own.paths, &own.builder)?;
            return if depth == Depth::Types { own.with_signature() } else { Ok(own) };
        };
        let path = files::absolute(statement);
        let settings =
            Settings::beside_statement(request.config.as_deref(), &path, request.flags.clone())?;
        let builder = Builder::new(&settings.languages)?;
        let reading = from_statement::read_statement(statement, &settings, &builder, depth)?;
        let settings = settings.with_drafted(&reading.settings, &path, true)?;
        let cases = from_statement::as_cases(reading.examples, statement);
        let statement = Some(Statement { cases, settings: reading.settings, notes: reading.notes });
        Ok(Self { statement, ..Self::new(settings, vec![path], builder) })
    }

    /// Like [`Self::open`], for work that runs only the reference, which may be an undeclared function.
    pub(crate) fn for_reference(request: &Request, listener: Listener) -> Result<Self> {
        let mut own = Self::open(request, listener)?;
        let Some(reference) = own.settings.reference.clone() else { return Ok(own) };
        let solution = own.settings.solution.replace(reference);
        let style = own.settings.style.take();
        own = own.with_signature()?;
        (own.settings.solution, own.settings.style) = (solution, style);
        Ok(own)
    }

    fn with_signature(mut self) -> Result<Self> {
        if let Some(text) =
            from_statement::from_signature(&self.settings, &self.builder, &self.paths)?
        {
            self.settings = self.settings.with_drafted(&text, &self.paths[0], false)?;
            self.is_from_signature = true;
        }
        Ok(self)
    }

    /// Says what was inferred, where the user might expect something else.
    pub(crate) fn tell_choices(&self, listener: Listener) {
        if let Some(statement) = &self.statement {
            let order = Rulebook::new(&self.settings).rules().compare.any_order;
            let any_order = (order != AnyOrder::No).then_some("the answer may be in any order");
            for note in statement.notes.iter().map(String::as_str).chain(any_order) {
                listener(Event::Note(&format!("note: {note}")));
            }
        }
        let Settings { schema, drafted, .. } = &self.settings;
        let Some(function) = schema.function.as_ref().filter(|_| drafted.is_some()) else { return };
        if self.is_from_signature {
            let inputs: Vec<String> =
                schema.inputs.iter().map(|input| format!("{}: {}", input.name, input.ty)).collect();
            let note = format!(
                "note: the solution is called as a function of ({}); --style stdin runs it as a program",
                inputs.join(", ")
            );
            listener(Event::Note(&note));
        }
        if let Call::Changes { input, .. } = function.call {
            listener(Event::Note(&format!(
                "note: the answer is `{}` after the call",
                schema.inputs[input].name
            )));
        }
    }

    pub(crate) fn is_statement(&self) -> bool {
        self.statement.is_some()
    }

    /// The text of a `judge.toml` that grades as the statement does, if the path is one.
    pub(crate) fn statement_settings(&self) -> Option<&str> {
        self.statement.as_ref().map(|statement| &*statement.settings)
    }

    /// Where the names of cases start, if the settings say.
    fn home(&self) -> Option<PathBuf> {
        self.settings.file.as_ref().map(|_| self.settings.cases_folder())
    }

    /// The cases under the paths. A path without any case is an error.
    pub(crate) fn cases(&self, listener: Listener) -> Result<Vec<Case>> {
        if let Some(statement) = &self.statement {
            return Ok(statement.cases.clone());
        }
        let usual = self.settings.cases_folder();
        if self.paths == [usual.clone()] && usual.symlink_metadata().is_err() {
            return Err(self.settings.no_cases_folder());
        }
        let packages = self
            .paths
            .iter()
            .filter(|_| self.settings.package.is_none())
            .flat_map(|path| load::packages_under(path, false));
        if let Some(package) = packages.into_iter().next() {
            let format = if package.join("problem.xml").exists() { "Polygon" } else { "ICPC" };
            return Err(Error::new(
                format!("this {format} package has rules of its own"),
                "grade it by itself",
            )
            .at(&package));
        }
        let suite = if self.settings.package.is_some() {
            self.whole_suite()?.narrowed_to(&self.paths, &self.settings.folder)
        } else {
            cases::discover(&self.paths, self.home().as_deref(), false).map_err(|error| {
                misplaced::misplaced_source(&self.paths, &self.builder).unwrap_or(error)
            })
        }?;
        self.settings
            .package
            .iter()
            .flat_map(|own| &own.warnings)
            .chain(&suite.warnings)
            .take(MOST_WARNINGS)
            .for_each(|warning| listener(Event::Warning(warning)));
        if self.paths == [usual] {
            let is_idle =
                |filter: &&Filter| !suite.cases.iter().any(|case| filter.matches(&case.name));
            let mut idle: Vec<String> =
                self.settings.override_filters().filter(is_idle).map(ToString::to_string).collect();
            idle.dedup();
            idle.iter().for_each(|filter| {
                listener(Event::Warning(&format!(
                    "the [[override]] for `{filter}` matches no case"
                )))
            });
        }
        Ok(suite.cases)
    }

    /// All of the problem's cases, whichever paths were named.
    pub(crate) fn whole_suite(&self) -> Result<Suite> {
        let usual = self.settings.cases_folder();
        match self.settings.package.as_ref().map(|package| &package.tests) {
            Some(&Tests::Icpc { are_generated }) => cases::discover_package(&usual, are_generated),
            Some(Tests::Polygon(tests)) => {
                let case = |test: &load::PolygonTest| {
                    let (input, expected) = (test.input.clone(), test.answer.clone());
                    Case::new(test.name.clone(), Files::Pair { input, expected })
                };
                Ok(Suite { cases: tests.iter().map(case).collect(), warnings: Vec::new() })
            }
            _ => cases::discover(std::slice::from_ref(&usual), Some(&usual), false),
        }
    }

    /// The groups of the whole suite, if it has any. `cases` are those under the paths.
    pub(crate) fn grouping(&self, cases: &[Case]) -> Result<Option<Grouping>> {
        let Self { settings, paths, .. } = self;
        if !settings.has_scheme() {
            return Ok(None);
        }
        let usual = settings.cases_folder();
        let is_all =
            matches!(&paths[..], [only] if *only == usual || only.is_dir() && !usual.exists());
        let whole = if is_all { None } else { Some(self.whole_suite().unwrap_or_default().cases) };
        let names: Vec<&str> =
            whole.as_deref().unwrap_or(cases).iter().map(|case| case.name.as_str()).collect();
        let covers_all = whole
            .as_ref()
            .is_none_or(|whole| whole.iter().map(Case::file).eq(cases.iter().map(Case::file)));
        // A fault in the groups doesn't stand in the way of grading a single case.
        let scheme = settings
            .scheme(&names)
            .or_else(|error| if covers_all { Err(error) } else { Ok(None) })?;
        Ok(scheme.map(|scheme| Grouping {
            ungrouped: load::ungrouped(&scheme, &names),
            scheme,
            covers_all,
        }))
    }

    /// Like [`Self::grouping`], but `None` for a package without scores, whose groups would only hide
    /// failures.
    pub(crate) fn shown_grouping(&self, cases: &[Case]) -> Result<Option<Grouping>> {
        let shows_groups = self.settings.package.is_none() || self.settings.crediting().is_scored;
        if shows_groups { self.grouping(cases) } else { Ok(None) }
    }

    /// Like [`Self::cases`], but finding none is no error, since a search can do without. `is_named` says
    /// that the user gave the path.
    pub(crate) fn cases_if_any(&self, is_named: bool, listener: Listener) -> Result<Vec<Case>> {
        if !is_named && !self.is_statement() && !self.paths[0].exists() {
            return Ok(Vec::new());
        }
        if self.settings.package.is_some() || self.is_statement() {
            self.cases(listener)
        } else {
            Ok(cases::discover(&self.paths, self.home().as_deref(), true)?.cases)
        }
    }

    /// The folders that programs run in, as far as the settings count them among the cases.
    pub(crate) fn working_folders_in_suite(&self) -> Vec<PathBuf> {
        let folders = [files::absolute(Path::new(".")), self.settings.folder.clone()];
        let is_in_suite =
            |folder: &PathBuf| self.home().is_some_and(|home| folder.starts_with(home));
        folders.into_iter().filter(is_in_suite).collect()
    }

    pub(crate) fn setup(&self, rulebook: Rulebook) -> Result<Setup> {
        Ok(Setup {
            settings: self.settings.file.as_deref().map(text::path),
            solution: self.builder.label(&self.solution()?),
            limits: rulebook.rules().limits.into(),
            ..Setup::default()
        })
    }

    pub(crate) fn solution(&self) -> Result<ProgramSpec> {
        let next_step = format!("pass -s FILE or -c 'CMD', or set `solution` in {FILE_NAME}");
        self.settings.solution.clone().ok_or_else(|| Error::new("no solution to grade", next_step))
    }

    /// A file written outside a package's layout would never be run.
    pub(crate) fn refuse_packages(&self) -> Result<()> {
        let error = Error::new(
            "the judge doesn't write cases into a package",
            "add them with the package's own tools; in an ICPC package, put X.in and X.ans under data/secret",
        );
        self.settings.package.as_ref().map_or(Ok(()), |_| Err(error.at(&self.settings.folder)))
    }
}
