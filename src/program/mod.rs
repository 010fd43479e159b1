//! Turns a source file, an executable or a command into something that can be run.

mod backtrace;
mod blame;
mod build;
mod cache;
mod callee;
mod classes;
mod dependencies;
mod driver;
mod embedded;
mod entry;
mod folder;
mod function;
mod glue;
mod imports;
mod lacks;
mod language;
mod makefile;
mod named;
mod outline;
mod precompiled;
mod reach;
mod recipe;
mod runtimes;
mod seed;
mod server;
mod site;
mod source;
mod step;
mod template;
mod tools;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use folder::ProgramFolder;
pub(crate) use function::Calling;
use language::{CPYTHON, Languages, PYPY, Server};
use outline::Outline;
pub(crate) use reach::exposed;
use reach::{Reach, Survey};
use recipe::Recipe;
use runtimes::Runtimes;
use server::ServerBuild;
use source::Source;
use template::Values;
use tools::Tools;

use crate::exec::{Folder, Job, Log, Role, Runner};
use crate::files::{self, Blob};
use crate::model::units::MIB;
use crate::model::{
    Confinement, Error, LanguageSpecs, Limits, ProgramKind, ProgramSpec, Result, Style, text,
};
use crate::schema::{Schema, Signature};

/// What a run in the sandbox may write, on top of its output limit.
pub(crate) const SPARE_DISK: u64 = 64 * MIB;

#[derive(Debug, Default)]
pub(crate) struct Program {
    pub calling: Calling,
    run: Vec<String>,
    server: Option<Server>,
    server_build: ServerBuild,
    env: BTreeMap<String, String>,
    /// `None` for a native program that the judge starts directly.
    runtimes: Option<Arc<Runtimes>>,
    values: Values,
    /// The path of the command's first word.
    executable: PathBuf,
    pub role: Role,
    /// Where it runs. It has no job until it is [`placed`](Self::placed).
    folder: Option<Folder>,
    /// Present if it runs in the sandbox.
    reach: Option<Reach>,
    /// Where its tools are looked up.
    home: PathBuf,
    /// The folder that holds its files, where a `build` script may have changed them.
    pub built_files: Option<PathBuf>,
    /// Its commands know of the limits' placeholders.
    is_from_source: bool,
    /// It is known to be in another language than Python.
    ignores_hash_seed: bool,
    /// Paths of copies in the build folder, each with the path of the user's file.
    aliases: Vec<(String, String)>,
    _build: Option<cache::Entry>,
}

impl Program {
    pub(crate) fn placed(self, role: Role, folder: Folder) -> Self {
        Self { role, folder: Some(folder), ..self }
    }

    pub(crate) fn job(&self, limits: Limits) -> Job {
        self.job_of(&self.run, &self.values, limits)
    }

    /// Whether a run in a search is likely to take a millisecond or two, with no runtime to start.
    pub(crate) fn starts_quickly(&self) -> bool {
        self.server.is_some() || self.is_native()
    }

    /// True for Python, and for a command or a script, which may start Python.
    pub(crate) fn may_depend_on_hash_seed(&self) -> bool {
        !self.ignores_hash_seed && !self.is_native()
    }

    /// The interpreter, if it is one of the two Pythons.
    pub(crate) fn python(&self) -> Option<&str> {
        Some(self.run[0].as_str()).filter(|name| [CPYTHON, PYPY].contains(name))
    }

    fn is_native(&self) -> bool {
        self.run[0] == "{judge}" || (self.run.len() == 1 && files::is_compiled(&self.executable))
    }

    fn job_of(&self, command: &[String], values: &Values, limits: Limits) -> Job {
        let with_limits = self.is_from_source.then(|| values.with_limits(&limits));
        let values = with_limits.as_ref().unwrap_or(values);
        let mut words = values.words(command);
        words[0] = self.executable.clone().into();
        let job = Job::new(
            self.role,
            words,
            self.folder.clone().expect("the grader places every program"),
            limits,
        )
        .with_env(self.runtimes.iter().flat_map(|runtimes| runtimes.env.clone()))
        .with_env(self.env.iter().map(|(name, value)| (name, values.fill(value))));
        self.confine(job)
    }

    fn confine(&self, job: Job) -> Job {
        let Some(reach) = &self.reach else { return job };
        let most_bytes = job.limits.output.saturating_add(SPARE_DISK);
        reach.confine(job, Vec::new(), most_bytes)
    }

    pub(crate) fn is_confined(&self) -> bool {
        self.reach.is_some()
    }

    /// Has its messages say each second text in place of the first.
    pub(crate) fn with_aliases(mut self, aliases: &[(String, String)]) -> Self {
        self.aliases.iter_mut().for_each(|(_, shown)| *shown = text::replacing(shown, aliases));
        self.aliases.extend_from_slice(aliases);
        self
    }

    /// The program's messages, naming the user's file where they name its copy.
    pub(crate) fn translate(&self, log: &Log) -> Log {
        log.replacing(&self.aliases)
    }

    pub(crate) fn translate_text(&self, message: &str) -> String {
        let mut log = Log::default();
        log.push(message.as_bytes());
        text::brief(self.translate(&log).text(), 1000)
    }
}

/// Why there is no program.
#[derive(Debug)]
pub(crate) enum Unbuilt {
    Rejected(Rejection),
    /// No compiler for it is installed, or its language is unknown.
    Unsupported(Error),
    Cancelled,
    Error(Error),
}

/// A build that failed by the fault of its source.
#[derive(Debug)]
pub(crate) struct Rejection {
    /// The compiler's.
    pub message: String,
    /// Roughly how many the compiler reported.
    errors: usize,
    /// For a function: says how the judge calls it.
    pub wanted: Option<String>,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.wanted.iter().try_for_each(|wanted| write!(f, "\n{wanted}"))
    }
}

impl<E: Into<Error>> From<E> for Unbuilt {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

impl Unbuilt {
    fn rejected(message: String) -> Self {
        Self::Rejected(Rejection { message, errors: 1, wanted: None })
    }

    pub(crate) fn reworded(self, reword: impl Fn(&str) -> String) -> Self {
        match self {
            Self::Rejected(own) => {
                Self::Rejected(Rejection { message: reword(&own.message), ..own })
            }
            Self::Unsupported(error) => Self::Unsupported(error.reworded(reword)),
            Self::Error(error) => Self::Error(error.reworded(reword)),
            Self::Cancelled => Self::Cancelled,
        }
    }

    /// In an old archive, a `.py` file with Python 2's syntax is no faulty Python 3.
    pub(crate) fn in_package(self) -> Self {
        match self {
            Self::Rejected(Rejection { message, .. })
                if message.contains("Missing parentheses in call to") =>
            {
                Self::Unsupported(language::python_2())
            }
            other => other,
        }
    }

    /// For a program that must work; `role` is what it is for.
    pub(crate) fn into_error(self, role: &str, spec: &ProgramSpec) -> Error {
        match self {
            Self::Rejected(message) => Error::new(
                format!("the {role} {} doesn't build:\n{message}", spec.label()),
                format!("fix the {role}"),
            ),
            Self::Cancelled => {
                Error::new(format!("interrupted while building the {role}"), "run it again")
            }
            Self::Unsupported(error) | Self::Error(error) => error,
        }
    }
}

pub(crate) type Built = std::result::Result<Program, Unbuilt>;

pub(crate) struct Builder {
    specs: LanguageSpecs,
    languages: OnceLock<Result<Languages>>,
    runtimes: OnceLock<Result<Arc<Runtimes>>>,
    tools: Tools,
}

impl Builder {
    pub(crate) fn new(specs: &LanguageSpecs) -> Result<Self> {
        let builder = Self {
            specs: specs.clone(),
            languages: OnceLock::new(),
            runtimes: OnceLock::new(),
            tools: Tools::default(),
        };
        if !specs.is_empty() {
            builder.languages()?;
        }
        Ok(builder)
    }

    fn languages(&self) -> Result<&Languages> {
        self.languages.get_or_init(|| Languages::new(&self.specs)).as_ref().map_err(Error::clone)
    }

    /// A source file that defines the schema's function is built to be called, unless `style` says otherwise.
    pub(crate) fn build(
        &self,
        spec: &ProgramSpec,
        schema: &Schema,
        style: Option<Style>,
        runner: &mut Runner,
    ) -> Built {
        let mut program = match &spec.kind {
            ProgramKind::Command(words) => command(words, &spec.folder)?,
            ProgramKind::File(path) => self.file(path, spec, schema, style, runner)?,
        };
        if style == Some(Style::Function) && !program.calling.is_function {
            return Err(function::no_driver().into());
        }
        if let (Some(confinement), None) = (&spec.confinement, &program.reach) {
            // A command or an executable, which may call on any toolchain.
            let mut survey = Survey::new(confinement, &spec.folder, &self.tools);
            survey.add_all_toolchains(self.languages()?, runner);
            if !program.run[0].is_empty() && !program.run[0].contains(['/', '{']) {
                survey.add_tool(&program.executable);
            }
            let reach = survey.finish()?;
            program.executable = reach.real_tool(&program.run[0]).unwrap_or(program.executable);
            program.reach = Some(reach.with([program.executable.clone()]));
        }
        let runtimes = || self.runtimes.get_or_init(|| Runtimes::new().map(Arc::new)).clone();
        let runtimes = (!program.is_native()).then(runtimes).transpose()?;
        let script = runtimes.as_ref().map(|own| own.script.clone());
        let reach = program.reach.take().map(|reach| reach.with(script));
        Ok(Program { runtimes, reach, home: spec.folder.clone(), ..program })
    }

    /// Fails where no program could be confined, before any solution gets the blame.
    pub(crate) fn try_sandbox(&self, confinement: &Confinement, runner: &mut Runner) -> Result<()> {
        let reach = Survey::new(confinement, Path::new("/"), &self.tools).finish()?;
        let words = ["/bin/sh", "-c", ""].map(Into::into).into();
        let job = Job::new(Role::Build, words, Folder::Real("/".into()), Limits::default());
        runner
            .run(&reach.confine(job, Vec::new(), 0), &Blob::default(), &mut Log::default())
            .map(drop)
    }

    /// A program's label; for a folder, with the file that it starts in.
    pub(crate) fn label(&self, spec: &ProgramSpec) -> String {
        let main_file = |path: &Path| {
            let recipe = self.recipe_of_folder(path, spec)?;
            Some(recipe.sources.first()?.path.strip_prefix(path).ok()?.display().to_string())
        };
        let main_file = spec.path().filter(|path| path.is_dir()).and_then(main_file);
        main_file.map_or_else(|| spec.label(), |file| format!("{} ({file})", spec.label()))
    }

    /// For a folder that holds several programs: says which one is taken.
    pub(crate) fn choice_in(&self, spec: &ProgramSpec) -> Option<String> {
        let folder = spec.path()?;
        let recipe = self.recipe_of_folder(folder, spec).filter(|own| !own.rivals.is_empty())?;
        let name = |path: &PathBuf| path.strip_prefix(folder).unwrap_or(path).display().to_string();
        let rivals = text::brief(Vec::from_iter(recipe.rivals.iter().map(name)).join(", "), 200);
        Some(format!("{} is taken for the program, not {rivals}", name(&recipe.sources[0].path)))
    }

    /// The functions and classes that a source file offers, with the likeliest entry first.
    pub(crate) fn signatures(&self, spec: &ProgramSpec) -> Vec<Signature> {
        self.outline(spec).map(|outline| outline.signatures()).unwrap_or_default()
    }

    /// Whether a source file is clearly a function or a class to call, even with nothing declared.
    pub(crate) fn is_bare_function(&self, spec: &ProgramSpec) -> bool {
        self.outline(spec).is_some_and(|outline| outline.is_bare_function())
    }

    /// A C function takes lists as pointers with lengths, so its signature says too little.
    fn outline(&self, spec: &ProgramSpec) -> Option<Outline> {
        let ProgramKind::File(path) = &spec.kind else { return None };
        let language = self.languages().ok()?.of(path).filter(|language| language.name != "c")?;
        Some(Source::read(path).ok()?.outline(&language.name))
    }

    fn recipe_of_folder(&self, path: &Path, spec: &ProgramSpec) -> Option<Recipe> {
        ProgramFolder::open(path, &spec.hints, self.languages().ok()?).ok()?.recipe().ok()
    }

    fn carry_out(&self, recipe: Recipe, spec: &ProgramSpec, runner: &mut Runner) -> Built {
        let languages = self.languages()?;
        let mut build = |recipe: Recipe| {
            let mut context = build::Context::plain(&spec.folder, &self.tools, languages);
            context.is_one_of_many = spec.hints.is_handed_in;
            if let Some(confinement) = &spec.confinement {
                let mut survey = Survey::new(confinement, &spec.folder, &self.tools);
                survey.add_language(&recipe.language, languages, runner)?;
                context.reach = Some(survey.finish()?);
            }
            context.build(recipe, runner)
        };
        let recipe = recipe.with_hints(&spec.hints);
        // PyPy lags behind CPython, whose newest syntax it may refuse.
        let by_pypy = recipe.for_pypy().filter(|_| spec.hints.prefers_pypy);
        match by_pypy.map(&mut build) {
            None | Some(Err(Unbuilt::Rejected(_))) => build(recipe),
            Some(built) => built,
        }
    }

    /// A Makefile is a student's own word on the build, and comes first. For any other folder the judge's
    /// flags do, as they are those of the contest sites. Whichever fails gives way to the other.
    fn folder(
        &self,
        folder: &ProgramFolder,
        path: &Path,
        spec: &ProgramSpec,
        runner: &mut Runner,
    ) -> Built {
        let directly = |runner: &mut Runner| self.carry_out(folder.recipe()?, spec, runner);
        let Some(recipe) = makefile::recipe(path, &folder.files).filter(|_| !folder.has_scripts())
        else {
            return directly(runner);
        };
        let by_make = |runner: &mut Runner| {
            makefile::conclude(self.carry_out(recipe.clone(), spec, runner), path)
        };
        let mut ways: [&dyn Fn(&mut Runner) -> Built; 2] = [&directly, &by_make];
        if spec.hints.is_handed_in {
            ways.reverse();
        }
        ways[0](runner).or_else(|first| match (first, ways[1](runner)) {
            (_, Ok(program)) => Ok(program),
            (
                Unbuilt::Rejected(_),
                Err(second @ (Unbuilt::Unsupported(_) | Unbuilt::Cancelled)),
            ) => Err(second),
            // A student's zero needs both ways to reject the code.
            (Unbuilt::Rejected(_), Err(second @ Unbuilt::Error(_))) if spec.hints.is_handed_in => {
                Err(second)
            }
            (first, _) => Err(first),
        })
    }

    /// Whether its ending is that of a known language.
    pub(crate) fn is_source(&self, path: &Path) -> bool {
        self.languages().is_ok_and(|languages| languages.of(path).is_some())
    }

    /// A source, a header, a script or a build file.
    pub(crate) fn is_code(&self, path: &Path) -> bool {
        self.languages().is_ok_and(|languages| named::is_code(path, languages))
    }

    /// Its name in the table of languages.
    pub(crate) fn language_of(&self, spec: &ProgramSpec) -> Option<String> {
        let (path, languages) = (spec.path()?, self.languages().ok()?);
        spec.hints.language.clone().or_else(|| match path.is_dir() {
            true => Some(self.recipe_of_folder(path, spec)?.language.name),
            false => Some(languages.of(path)?.name.clone()),
        })
    }

    /// The user's files that a program is made of, as far as its text shows. Nothing is built.
    pub(crate) fn files_of(&self, spec: &ProgramSpec) -> Vec<PathBuf> {
        let Ok(languages) = self.languages() else { return Vec::new() };
        let starts = match &spec.kind {
            ProgramKind::Command(words) => named::code_in_command(words, &spec.folder, languages),
            ProgramKind::File(path) if path.is_dir() => named::code_under(path, languages),
            ProgramKind::File(path) => {
                let word = path.to_string_lossy().into_owned();
                [vec![path.clone()], named::code_in_command(&[word], &spec.folder, languages)]
                    .concat()
            }
        };
        imports::reachable(starts, &spec.folder, languages)
    }

    fn file(
        &self,
        path: &Path,
        spec: &ProgramSpec,
        schema: &Schema,
        style: Option<Style>,
        runner: &mut Runner,
    ) -> Built {
        let stated = |name| {
            self.languages()?.named(name).map_err(|error| Unbuilt::Unsupported(error.at(path)))
        };
        let stated = spec.hints.language.as_deref().map(stated).transpose()?;
        if path.is_dir() {
            let folder = ProgramFolder::open(path, &spec.hints, self.languages()?)?;
            let function = folder.function_file(schema);
            return match function.filter(|_| style != Some(Style::Stdin)) {
                Some(file) => self.file(&file, spec, schema, style, runner),
                None => self.folder(&folder, path, spec, runner),
            };
        }
        if let Err(error) = files::open(path, u64::MAX) {
            let looks_like_a_command = !path.exists()
                && path.file_name().is_some_and(|name| name.as_encoded_bytes().contains(&b' '));
            let next_step = "for a command, use -c 'CMD', or a list of words in the settings";
            return Err(if looks_like_a_command {
                Error::new("no such file", next_step).at(path)
            } else {
                error
            }
            .into());
        }
        let languages = self.languages()?;
        match stated.or_else(|| languages.of(path)) {
            Some(language) => function::build(path, language, schema, style, |recipe| {
                self.carry_out(recipe, spec, runner)
            }),
            // Archives often give every file the executable bit.
            None if files::is_executable(path)
                && (spec.own_files.is_none() || can_be_started(path)) =>
            {
                Ok(Program {
                    run: vec![String::new()],
                    executable: path.into(),
                    ..Program::default()
                })
            }
            None => {
                let cause = format!(
                    "neither an executable nor a source file in a known language ({})",
                    languages.extensions()
                );
                let next_step = "make it executable, add a [language.NAME] table to judge.toml, or use -c 'CMD'";
                Err(Unbuilt::Unsupported(Error::new(cause, next_step).at(path)))
            }
        }
    }
}

fn can_be_started(path: &Path) -> bool {
    let start = files::open(path, u64::MAX).ok().and_then(|blob| blob.slice(0, 2).ok());
    files::is_compiled(path) || start.is_some_and(|start| start == b"#!")
}

fn command(words: &[String], folder: &Path) -> Result<Program> {
    let mut values = Values::default();
    values.set("judge", crate::exec::own_binary()?);
    let first =
        words.first().ok_or_else(|| Error::new("a command is empty", "give the program to run"))?;
    let executable = files::find_executable(&values.fill(first), folder).ok_or_else(|| {
        let place =
            if first.contains('/') { "no such executable file" } else { "not found on PATH" };
        let next_step = if first.contains(' ') {
            "give each word of the command by itself"
        } else {
            "check its name, path and permissions"
        };
        Error::new(format!("can't start `{first}`: {place}"), next_step)
    })?;
    Ok(Program { run: words.to_vec(), values, executable, ..Program::default() })
}
