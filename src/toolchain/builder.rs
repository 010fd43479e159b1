//! Chooses how a file, a folder or a command becomes a program, and answers questions about it without a build.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::folder::{ProgramFolder, holds_scripts};
use super::language::{Language, Languages, PYPY, PYPY_NAME};
use super::outline::Outline;
use super::permissions::PermissionsBuilder;
use super::project::Project;
use super::recipe::Recipe;
use super::runtimes::Runtimes;
use super::second_try::{Change, SecondTry};
use super::source::Source;
use super::template::Placeholders;
use super::tools::Tools;
use super::{
    BuildFailure, Built, Program, build, command_files, entry, function, imports, makefile,
};
use crate::base::files::{self, Blob};
use crate::base::text::regex;
use crate::base::{
    Confinement, Error, LanguageSpecs, Limits, ProgramKind, ProgramSpec, Result, Style,
};
use crate::exec::{Folder, Job, Log, Role, Runner};
use crate::inputs::{Schema, Signature};

/// How a build fails where the sanitizers' runtimes are missing, or where they make it too heavy.
const CHECKS_FAILED: &str =
    r"(?:lib|-l|rt\.)(?:a|ub)san|-fsanitize|the build passed its|relocation truncated";

/// Builds programs. It keeps the table of languages and what it has learnt of the installed tools.
#[derive(Default)]
pub(crate) struct Builder {
    /// What the settings add to the table of languages, or change in it.
    pub specs: LanguageSpecs,
    languages: OnceLock<Result<Languages>>,
    runtimes: OnceLock<Result<Arc<Runtimes>>>,
    tools: Tools,
}

impl Builder {
    pub(crate) fn new(specs: &LanguageSpecs) -> Result<Self> {
        let builder = Self { specs: specs.clone(), ..Self::default() };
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
        runner: &mut dyn Runner,
    ) -> Built {
        let mut program = match &spec.kind {
            ProgramKind::Command(words) => command(words, &spec.folder)?,
            ProgramKind::File(path) => self.file(path, spec, schema, style, runner)?,
        };
        if style == Some(Style::Function) && !program.calling.is_function {
            return Err(function::no_driver().into());
        }
        if let (Some(confinement), None) = (&spec.confinement, &program.permissions) {
            // A command or an executable, which may call on any toolchain.
            let mut allowed = PermissionsBuilder::new(confinement, &spec.folder, &self.tools);
            allowed.add_all_toolchains(self.languages()?, runner);
            if !program.run[0].is_empty() && !program.run[0].contains(['/', '{']) {
                allowed.add_tool(&program.executable);
            }
            let permissions = allowed.finish()?;
            program.executable =
                permissions.real_tool(&program.run[0]).unwrap_or(program.executable);
            program.permissions = Some(permissions.with([program.executable.clone()]));
        }
        let runtimes = || self.runtimes.get_or_init(|| Runtimes::new().map(Arc::new)).clone();
        let runtimes = (!program.is_native()).then(runtimes).transpose()?;
        let script = runtimes.as_ref().map(|runtimes| runtimes.script.clone());
        let permissions = program.permissions.take().map(|permissions| match script {
            None => permissions.for_native(&program.executable),
            script => permissions.with(script),
        });
        Ok(Program { runtimes, permissions, home: spec.folder.clone(), ..program })
    }

    /// Runs an empty command in the sandbox, so that a sandbox that doesn't work is reported before any
    /// solution is blamed.
    pub(crate) fn try_sandbox(
        &self,
        confinement: &Confinement,
        runner: &mut dyn Runner,
    ) -> Result<()> {
        let permissions =
            PermissionsBuilder::new(confinement, Path::new("/"), &self.tools).finish()?;
        let words = ["/bin/sh", "-c", ""].map(Into::into).into();
        let job = Job::new(Role::Build, words, Folder::Real("/".into()), Limits::default());
        runner
            .run(&permissions.confine(job, Vec::new(), 0), &Blob::default(), &mut Log::default())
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

    /// The file in which each of a folder's programs starts, relative to the folder, with the likeliest first.
    pub(crate) fn programs_in(&self, spec: &ProgramSpec) -> Vec<PathBuf> {
        let Some(folder) = spec.path().filter(|path| {
            path.is_dir() && spec.hints.main_class.is_none() && spec.hints.main_file.is_none()
        }) else {
            return Vec::new();
        };
        let Some(recipe) = self.recipe_of_folder(folder, spec) else { return Vec::new() };
        let all =
            recipe.sources.iter().take(1).map(|source| &source.path).chain(&recipe.other_programs);
        all.map(|path| path.strip_prefix(folder).unwrap_or(path).into()).collect()
    }

    /// Like [`Self::programs_in`], but it also lists the files if none is the likeliest. The flag says
    /// whether the first one is.
    pub(crate) fn starts_in(&self, spec: &ProgramSpec, schema: &Schema) -> (Vec<PathBuf>, bool) {
        let starts =
            |path| ProgramFolder::open(path, &spec.hints, self.languages()?)?.starts(schema);
        spec.path().and_then(|path| starts(path).ok()).unwrap_or_default()
    }

    /// Whether a source has no way to get a case but as a function. It may have code that tries the function out.
    pub(crate) fn takes_no_input(&self, spec: &ProgramSpec) -> bool {
        self.outline(spec).is_some_and(|outline| {
            let takes_input = outline.reads_stdin()
                || ["argv", "open", "argparse"].iter().any(|word| outline.mentions(word));
            outline.is_bare_function() || outline.is_script() && !takes_input
        })
    }

    /// Whether `--debug` would build this source file with sanitizers.
    pub(crate) fn has_sanitizers(&self, spec: &ProgramSpec) -> bool {
        self.language_row(spec).is_some_and(|row| row.checks.is_some() && !row.has_custom_build)
    }

    pub(crate) fn evaluates_calls(&self, spec: &ProgramSpec) -> bool {
        let row = self.language_of(spec).and_then(|name| self.languages().ok()?.named(&name).ok());
        row.is_some_and(|row| row.name == function::EVALUATES_CALLS)
    }

    pub(crate) fn reads_stdin(&self, path: &Path) -> bool {
        self.outline_of_file(path).is_some_and(|outline| outline.reads_stdin())
    }

    /// The functions and classes that a source file offers, with the likeliest entry first.
    pub(crate) fn signatures(&self, spec: &ProgramSpec) -> Vec<Signature> {
        self.outline(spec).map(|outline| outline.signatures()).unwrap_or_default()
    }

    /// Whether a source file is clearly a function or a class to call, even with nothing declared.
    pub(crate) fn is_bare_function(&self, spec: &ProgramSpec) -> bool {
        self.outline(spec).is_some_and(|outline| outline.is_bare_function())
    }

    /// Returns `None` for C, whose functions take lists as pointers with lengths, so that a signature
    /// says too little.
    fn outline(&self, spec: &ProgramSpec) -> Option<Outline> {
        let ProgramKind::File(path) = &spec.kind else { return None };
        let language = self.language_row(spec).filter(|language| language.name != "c")?;
        Some(Source::read(path).ok()?.outline(&language.name))
    }

    fn language_row(&self, spec: &ProgramSpec) -> Option<&Language> {
        let languages = self.languages().ok()?;
        let stated = spec.hints.language.as_ref();
        stated.map_or(languages.of(spec.path()?), |name| languages.named(name).ok())
    }

    /// Whether the program's files have an ending of this language. A name that isn't known may fit any.
    pub(crate) fn may_be_in(&self, spec: &ProgramSpec, name: &str) -> bool {
        let row = |name: &str| self.languages().ok()?.named(name).ok();
        let both = self.language_of(spec).and_then(|own_name| row(&own_name)).zip(row(name));
        both.is_none_or(|(language, other)| {
            language.extensions.iter().any(|end| other.extensions.contains(end))
        })
    }

    fn recipe_of_folder(&self, path: &Path, spec: &ProgramSpec) -> Option<Recipe> {
        ProgramFolder::open(path, &spec.hints, self.languages().ok()?).ok()?.recipe().ok()
    }

    fn carry_out(&self, recipe: Recipe, spec: &ProgramSpec, runner: &mut dyn Runner) -> Built {
        let languages = self.languages()?;
        let mut build = |recipe: Recipe| {
            let mut context = build::Context::unconfined(&spec.folder, &self.tools, languages);
            context.is_one_of_many = spec.hints.is_submission;
            if let Some(confinement) = &spec.confinement {
                let mut allowed = PermissionsBuilder::new(confinement, &spec.folder, &self.tools);
                allowed.add_language(&recipe.language, languages, runner)?;
                context.permissions = Some(allowed.finish()?);
            }
            let main = recipe
                .sources
                .first()
                .filter(|_| spec.hints.is_submission && recipe.language.name == "c");
            let has_void_main =
                main.is_some_and(|source| source.outline("c").mentions("void main"));
            Ok(Program { has_void_main, ..context.build(recipe, runner)? })
        };
        let recipe = recipe.with_hints(&spec.hints);
        let (hints, language) = (&spec.hints, &recipe.language);
        let is_pypy = hints.language.as_deref() == Some(PYPY_NAME) && language.name != PYPY_NAME;
        let prefers_pypy =
            hints.prefers_pypy && files::find_executable(PYPY.as_ref(), &spec.folder).is_some();
        match recipe.for_pypy().filter(|_| is_pypy || prefers_pypy).map(&mut build) {
            None if is_pypy => {
                let cause =
                    "the settings replace Python's commands, so PyPy can't take their place";
                return Err(Error::new(cause, "add [language.pypy] to them").into());
            }
            None => {}
            // PyPy lags behind CPython, whose newest syntax it may refuse.
            Some(Err(BuildFailure::Rejected(_))) if !is_pypy => {}
            Some(built) => return Ok(Program { is_sanitized: hints.debug, ..built? }),
        }
        let second_try = |change| {
            Some(SecondTry::new(change, spec, &self.specs, |specs, spec, schema, style, runner| {
                Self::new(specs)?.build(spec, schema, Some(style), runner)
            }))
        };
        let note = match recipe.with_checks(hints).map(&mut build) {
            Some(Ok(program)) => {
                let second_try = second_try(Change::NoChecks);
                return Ok(Program { is_sanitized: true, second_try, ..program });
            }
            Some(Err(BuildFailure::Rejected(rejection)))
                if regex(CHECKS_FAILED).is_match(&rejection.message) =>
            {
                Some(
                    "it doesn't build with the sanitizers here, so undefined behaviour may go unseen; install their runtimes, libasan and libubsan",
                )
            }
            Some(Err(build_failure)) => return Err(build_failure),
            None => (hints.debug && !recipe.is_built_by_judge())
                .then_some("--debug adds no checks to a build of your own"),
        };
        let change = if language.is_cpython() && hints.language.is_none() {
            let site = hints.site.filter(|site| site.has_pypy);
            site.and_then(|site| site.title.as_deref()).map(Change::PyPy)
        } else if hints.debug
            && language.debug.as_ref().is_some_and(|additions| !additions.flags.is_empty())
        {
            Some(Change::NoChecks)
        } else {
            (language.whole_heap.is_some() && !language.has_custom_run).then_some(Change::WholeHeap)
        };
        let (second_try, note) = (change.and_then(second_try), note.map(Into::into));
        Ok(Program { is_sanitized: hints.debug, second_try, note, ..build(recipe)? })
    }

    /// Builds a folder with its own build tool if it has one. The judge's own build replaces a Makefile
    /// that makes no single program. It replaces one that fails only for an isolated program, which may
    /// have been written for another machine.
    fn folder(&self, path: &Path, spec: &ProgramSpec, runner: &mut dyn Runner) -> Built {
        let open = || ProgramFolder::open(path, &spec.hints, self.languages()?);
        let directly = |runner: &mut dyn Runner| self.carry_out(open()?.recipe()?, spec, runner);
        if let Some(project) = self.project(spec) {
            return self.by_project(&project, spec, || open()?.recipe(), directly, runner);
        }
        let folder = open()?;
        if folder.has_scripts() || !makefile::builds(path, &folder.files) {
            return directly(runner);
        }
        let recipe = makefile::recipe(path, is_isolated(spec));
        let made = self.carry_out(recipe, spec, runner).map_err(makefile::with_missing_tool);
        if matches!(made, Err(BuildFailure::Rejected(_))) && !is_isolated(spec) {
            return made;
        }
        made.and_then(|program| makefile::find_program(program, path)).or_else(|first| {
            match (first, directly(runner)) {
                (_, Ok(program)) => Ok(program),
                // The code counts as rejected only if both builds reject it, since that gives a student
                // no marks.
                (
                    BuildFailure::Rejected(_),
                    Err(second @ (BuildFailure::Unsupported(_) | BuildFailure::Cancelled)),
                ) => Err(second),
                (BuildFailure::Rejected(_), Err(second @ BuildFailure::Error(_)))
                    if spec.hints.is_submission =>
                {
                    Err(second)
                }
                (first, _) => Err(first),
            }
        })
    }

    /// The project that the program lies in. Students' work and a package's programs have none, since
    /// the judge's own rules build them.
    fn project(&self, spec: &ProgramSpec) -> Option<Project> {
        let path = spec.path().filter(|_| !spec.hints.is_submission && spec.own_files.is_none())?;
        Project::of(path, self.languages().ok()?).filter(|_| !holds_scripts(path))
    }

    /// The judge's own build comes first for a file that the tool would build no differently. It also serves where
    /// the tool can't run.
    fn by_project(
        &self,
        project: &Project,
        spec: &ProgramSpec,
        plain: impl FnOnce() -> std::result::Result<Recipe, BuildFailure>,
        directly: impl Fn(&mut dyn Runner) -> Built,
        runner: &mut dyn Runner,
    ) -> Built {
        let path = spec.path().expect("a project has files");
        let by_tool = |runner: &mut dyn Runner| {
            if spec.confinement.is_some() {
                let error = Error::new(
                    "it needs its project's own build, which the sandbox doesn't allow",
                    "pass --no-sandbox",
                );
                return Err(BuildFailure::Unsupported(error.at(path)));
            }
            let carry_out = |recipe, runner: &mut dyn Runner| self.carry_out(recipe, spec, runner);
            project.build(path, self.languages()?, plain, carry_out, runner)
        };
        if path.is_file() && !project.may_build_differently(path) {
            return directly(runner).or_else(|failure| by_tool(runner)?.ok_or(failure));
        }
        match by_tool(runner) {
            Ok(Some(program)) => Ok(program),
            Ok(None) => directly(runner),
            Err(missing @ BuildFailure::Unsupported(_)) => directly(runner).or(Err(missing)),
            Err(other) => Err(other),
        }
    }

    /// The folder of all the code that a program's own build tool may use.
    pub(crate) fn project_folder(&self, spec: &ProgramSpec) -> Option<PathBuf> {
        Some(self.project(spec)?.outermost())
    }

    pub(crate) fn code_of_project(&self, spec: &ProgramSpec) -> Vec<PathBuf> {
        let both = self.project(spec).zip(self.languages().ok());
        both.map(|(project, languages)| command_files::code_under(&project.root, languages))
            .unwrap_or_default()
    }

    /// The programs among the files that lie directly in a folder. That is each source which no other imports,
    /// and the folder itself in place of those that are built together.
    pub(crate) fn programs_among(&self, folder: &Path, mut sources: Vec<PathBuf>) -> Vec<PathBuf> {
        let Ok(languages) = self.languages() else { return Vec::new() };
        let project = Project::of(folder, languages).filter(|project| project.root == folder);
        let has_header =
            |path: &PathBuf| ["h", "hpp"].iter().any(|text| path.with_extension(text).is_file());
        let is_c_program = makefile::builds(folder, &sources)
            || sources.len() > 1 && sources.iter().any(has_header);
        let is_part = |path: &PathBuf| {
            languages.of(path).is_some_and(|language| {
                project.as_ref().map_or(is_c_program && language.imports_whole_names, |project| {
                    project.is_in(language)
                })
            })
        };
        let mains = sources.iter().filter(|path| is_part(path) && self.can_start(path));
        if (project.is_some() || is_c_program) && mains.count() <= 1 {
            sources.retain(|path| !is_part(path));
            sources.insert(0, folder.into());
        }
        let is_test = |path: &PathBuf| {
            let name = path.strip_prefix(folder).unwrap_or(path);
            name == Path::new("__init__.py") || entry::is_auxiliary(name) && !self.reads_stdin(path)
        };
        entry::prefer(&mut sources, |path| !is_test(path));
        if sources.len() > 1 {
            let imports =
                |path: &PathBuf| imports::reachable(vec![path.clone()], folder, languages);
            let all = Vec::from_iter(sources.iter().map(|path| (path.clone(), imports(path))));
            // Files that import each other both stay.
            let is_library = |(path, imported): &(PathBuf, Vec<PathBuf>)| {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                let names_it = |user: &PathBuf| {
                    user != path
                        && self
                            .outline_of_file(user)
                            .is_none_or(|outline| outline.names_file(&stem))
                };
                all.iter().any(|(other, theirs)| {
                    theirs.contains(path)
                        && !imported.contains(other)
                        && theirs.iter().any(names_it)
                }) && !self.outline_of_file(path).is_some_and(|outline| outline.is_also_a_program())
            };
            sources =
                all.iter().filter(|pair| !is_library(pair)).map(|(path, _)| path.clone()).collect();
        }
        sources
    }

    /// The whole numbers that are written in a source file.
    pub(crate) fn numbers_in(&self, spec: &ProgramSpec) -> Vec<i64> {
        let outline = spec.path().and_then(|path| self.outline_of_file(path));
        outline.iter().flat_map(Outline::numbers).map(|(_, number)| number).collect()
    }

    pub(crate) fn can_start(&self, path: &Path) -> bool {
        self.outline_of_file(path).is_some_and(|outline| outline.can_start())
    }

    pub(super) fn outline_of_file(&self, path: &Path) -> Option<Outline> {
        Some(Source::read(path).ok()?.outline(&self.languages().ok()?.of(path)?.name))
    }

    /// Whether its ending is that of a known language.
    pub(crate) fn is_source(&self, path: &Path) -> bool {
        self.languages().is_ok_and(|languages| languages.of(path).is_some())
    }

    /// A source, a header, a script or a build file.
    pub(crate) fn is_code(&self, path: &Path) -> bool {
        self.languages().is_ok_and(|languages| command_files::is_code(path, languages))
    }

    /// The name of the program's language in the table of languages.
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
            ProgramKind::Command(words) => {
                command_files::code_in_command(words, &spec.folder, languages)
            }
            ProgramKind::File(path) if path.is_dir() => command_files::code_under(path, languages),
            ProgramKind::File(path) => {
                let custom = languages.of(path).filter(|language| language.has_custom_run);
                let mut words = custom.map(|language| language.run.clone()).unwrap_or_default();
                words.push(path.to_string_lossy().into());
                let named = command_files::code_in_command(&words, &spec.folder, languages);
                [vec![path.clone()], named].concat()
            }
        };
        imports::reachable(starts, &spec.folder, languages)
    }

    /// The files of a program that runs from its sources, with the folders of the packages that it imports.
    pub(crate) fn needed_to_run(&self, spec: &ProgramSpec) -> Vec<PathBuf> {
        let code = self.files_of(spec);
        let packages = self.languages().map(|languages| imports::packages_of(&code, languages));
        [code, packages.unwrap_or_default()].concat()
    }

    fn file(
        &self,
        path: &Path,
        spec: &ProgramSpec,
        schema: &Schema,
        style: Option<Style>,
        runner: &mut dyn Runner,
    ) -> Built {
        let stated = |name| {
            self.languages()?.named(name).map_err(|error| BuildFailure::Unsupported(error.at(path)))
        };
        let stated = spec.hints.language.as_deref().map(stated).transpose()?;
        if path.is_dir() {
            let function_file =
                || ProgramFolder::open(path, &spec.hints, self.languages()?)?.function_file(schema);
            let function = (style != Some(Style::Stdin)).then(function_file);
            return match function.transpose()?.flatten() {
                Some(file) => self.file(&file, spec, schema, style, runner),
                None => self.folder(path, spec, runner),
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
                let directly =
                    |runner: &mut dyn Runner| self.carry_out(recipe.clone(), spec, runner);
                match self.project(spec).filter(|_| !recipe.has_driver) {
                    Some(project) => {
                        self.by_project(&project, spec, || Ok(recipe.clone()), directly, runner)
                    }
                    None => directly(runner),
                }
            }),
            // Archives often give every file the executable bit.
            None if files::is_executable(path)
                && (spec.own_files.is_none() || can_be_started(path)) =>
            {
                Ok(Program {
                    run: vec![String::new()],
                    executable: path.into(),
                    file_to_run: Some(path.into()),
                    ..Program::default()
                })
            }
            None => {
                let cause = format!(
                    "neither an executable nor a source file in a known language ({})",
                    languages.extensions()
                );
                let next_step = "make it executable, add a [language.NAME] table to judge.toml, or use -c 'CMD'";
                Err(BuildFailure::Unsupported(Error::new(cause, next_step).at(path)))
            }
        }
    }
}

/// Whether the program may use only its own folder: it is a student's, a package's, or in the sandbox.
fn is_isolated(spec: &ProgramSpec) -> bool {
    spec.hints.is_submission || spec.confinement.is_some() || spec.own_files.is_some()
}

fn can_be_started(path: &Path) -> bool {
    files::is_compiled(path) || files::first_bytes(path, 2) == b"#!"
}

fn command(words: &[String], folder: &Path) -> Result<Program> {
    let mut values = Placeholders::default();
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
