//! The table of languages. A row is one `Language`, from `languages.toml` with the changes that the
//! settings make.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::compiler_cache::CompilerCache;
use super::libraries::Libraries;
use super::too_old::TooOld;
use crate::base::units::Time;
use crate::base::{Error, LanguageSpec, LanguageSpecs, Result};

pub(super) const CPYTHON: &str = "python3";
pub(super) const PYPY: &str = "pypy3";
/// The name of the row of Python, when PyPy runs it.
pub(super) const PYPY_NAME: &str = "pypy";
/// Rust's compiler takes only one flag that starts like this.
pub(super) const EDITION: &str = "--edition";

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Language {
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub has_custom_run: bool,
    #[serde(skip)]
    pub has_custom_build: bool,
    #[serde(skip)]
    pub runs_among_built_files: bool,
    /// Flags from the settings may lead the compiler to files that it doesn't list.
    #[serde(skip)]
    pub has_opaque_flags: bool,
    /// Folders from the settings, in which imports are sought.
    #[serde(skip)]
    pub include: Vec<PathBuf>,
    pub extensions: Vec<String>,
    /// Matches the text in which a source names other files. What its group captures is a path;
    /// without one, each word may be a file or a folder.
    pub imports: Option<String>,
    /// An import names a file with its ending.
    pub imports_whole_names: bool,
    /// In a folder that also has sources in the language named here, both kinds are built together, as C is
    /// with C++.
    pub joins: Option<String>,
    /// The compiler finds the classes in neighbouring files by their names.
    pub finds_classes: bool,
    /// Completes "install ...".
    pub install: Option<String>,
    /// Prints the real path of its own first word, which may be a version manager's slow shim.
    pub locate: Vec<String>,
    /// A command that tells the sandbox what to allow. Each line that it prints is the tool's real path, a
    /// folder to read, or NAME=VALUE.
    pub toolchain: Vec<String>,
    pub compiler_cache: Option<CompilerCache>,
    /// A command whose output joins the cache key, since the compiler may hide behind a wrapper that never
    /// changes.
    pub version: Vec<String>,
    /// The name that the compiler needs the source to have.
    pub file_name: Option<String>,
    pub build: Vec<String>,
    /// The build lists the files that it has read on stdout. Otherwise it may list them in `{deps}`.
    pub prints_inputs: bool,
    /// Matches a source whose build reads more than it lists. Such a build isn't reused.
    pub unlisted_inputs: Option<String>,
    /// Variables with which every build may do so.
    pub unlisted_with_env: Vec<String>,
    /// Flags with which the compiler takes comments in any encoding.
    pub any_encoding: Vec<String>,
    pub retries: Vec<Retry>,
    /// Failed builds that are the fault of an old compiler or a missing library.
    pub too_old: Vec<TooOld>,
    pub build_time: Option<Time>,
    pub run: Vec<String>,
    /// The sanitizers, for a site that has them and for `--debug`.
    pub checks: Option<Additions>,
    /// What `--debug` adds besides.
    pub debug: Option<Additions>,
    /// Gives the runtime the whole memory limit as its heap.
    pub whole_heap: Option<Additions>,
    pub libraries: Libraries,
    /// The settings' flags have chosen the standard or the edition.
    #[serde(skip)]
    pub has_custom_standard: bool,
    pub server: Option<Server>,
    /// Programs in this language may run in Python, where the order of a set follows `PYTHONHASHSEED`.
    pub heeds_hash_seed: bool,
    /// Embedded files that go into the build folder.
    pub embedded_files: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// The variable through which a copy of the source still finds the original's neighbours.
    pub import_path: Option<String>,
    /// The runtime heeds the nearest file of this name above a source.
    pub manifest: Option<String>,
    /// The name of the folders of installed packages above a source, and the variable that lists more of them.
    pub packages: Option<(String, String)>,
    pub depends_on_env: Vec<String>,
    /// Written to the build folder.
    pub files: BTreeMap<String, String>,
    /// The JVM class of the code that stands outside any class.
    pub outer_class: String,
    /// The smallest program. A toolchain that can't build it is at fault for any other failure too.
    pub sample: Option<String>,
    /// Takes the place of `sample` for a source whose `main` stands outside any class.
    pub classless_sample: Option<ClasslessSample>,
    /// A header that takes long to compile, and that sources often start with.
    pub slow_header: Option<String>,
    /// The row to use where this one's runtime isn't installed, and that one's is.
    pub otherwise: Option<Box<Language>>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Additions {
    /// For the compiler.
    pub flags: Vec<String>,
    /// For the runtime.
    pub options: Vec<String>,
    pub env: BTreeMap<String, String>,
}

/// A process that runs the program many times.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Server {
    /// Takes the place of the last word of the language's `run`.
    pub run: Vec<String>,
    /// Is built apart from the program, in the folder `{server}`.
    pub compiled: Option<CompiledServer>,
    /// Checkers and validators use it too, and so it takes part in grading.
    pub serves_tools: bool,
    /// It can run its source with a change, so most mutants need no build and no server of their own.
    pub takes_edits: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum CompiledServer {
    Jvm,
    /// A library that is preloaded into the program.
    Native,
}

impl CompiledServer {
    /// The row that builds this server from its embedded files.
    pub(super) fn language(self) -> Language {
        let (sources, build) = match self {
            Self::Jvm => (
                "JudgeServer.java JudgeLoader.java",
                "javac -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -XDstringConcat=inline -d {dir} {sources}",
            ),
            Self::Native => ("judge_server.c", "gcc -O2 -shared -fPIC -o {exe} {sources} -ldl"),
        };
        let words = |line: &str| line.split(' ').map(Into::into).collect();
        Language {
            embedded_files: words(sources),
            build: words(build),
            run: words("{exe}"),
            ..Language::default()
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
pub(super) struct ClasslessSample {
    pub text: String,
    /// The toolchain that such a source needs.
    pub needs: String,
}

/// Flags for another try at a build whose message matches a pattern.
#[derive(Debug, Clone, Deserialize)]
pub(super) struct Retry {
    pub when: String,
    pub flags: Vec<String>,
}

impl Language {
    /// The row for a folder with `build` and `run` scripts. It restores the executable bits, which archives
    /// often lose.
    pub(super) fn scripts() -> Self {
        let build = r#"cp -RL "$1"/. "$2" && cd "$2" && chmod -R u+rwx . && { [ ! -f build ] || ./build; } && chmod u+x run"#;
        Self {
            heeds_hash_seed: true,
            ..Self::in_copy(build, &["sh", "-c", r#"exec ./run "$@""#, "sh"])
        }
    }

    /// A row whose build is this shell text, which gets the user's folder and the build's.
    pub(super) fn in_copy(build: &str, run: &[&str]) -> Self {
        let words = |words: &[&str]| words.iter().map(ToString::to_string).collect();
        Self {
            build: words(&["sh", "-c", build, "sh", "{source}", "{dir}"]),
            run: words(run),
            runs_among_built_files: true,
            ..Self::default()
        }
    }

    fn add_flags(&mut self, LanguageSpec { flags, include, .. }: &LanguageSpec) -> Result<()> {
        let refuse = |cause: &str, next_step| {
            Error::new(format!("[language.{}] {cause}", self.name), next_step)
        };
        if let Some(missing) = include.iter().find(|folder| !folder.is_dir()) {
            let cause = format!(
                "includes {}, but there is no such folder",
                crate::base::text::path(missing)
            );
            return Err(refuse(&cause, "correct `include`").with_missing_path(missing));
        }
        let folders = include.iter().map(|folder| folder.to_string_lossy().into_owned());
        match &self.import_path {
            _ if include.is_empty() => {}
            _ if self.imports_whole_names => {
                self.build.extend(folders.map(|folder| format!("-I{folder}")))
            }
            Some(variable) => {
                let all = Vec::from_iter(folders.chain(std::env::var(variable)));
                self.env.insert(variable.clone(), all.join(":"));
            }
            None => {
                return Err(refuse(
                    "has `include`, which only C, C++ and Python take",
                    "use `flags`",
                ));
            }
        }
        if !flags.is_empty()
            && self.name == "csharp"
            && self.build.first().is_some_and(|text| text == "sh")
        {
            return Err(refuse(
                "has `flags`, which the build with .NET doesn't take",
                "use `build`",
            ));
        }
        self.include.clone_from(include);
        let is_compiled = !self.build.is_empty() && !self.run.iter().any(|word| word == "{source}");
        self.has_opaque_flags =
            is_compiled && flags.iter().any(|flag| !self.prints_inputs || flag.starts_with('@'));
        if flags.iter().any(|flag| flag.starts_with("-std=") || flag.starts_with(EDITION)) {
            self.has_custom_standard = true;
            self.retries.clear();
            self.build.retain(|word| !word.starts_with(EDITION));
        }
        // A linker takes its libraries after the sources, and other tools their flags before them.
        let command = if is_compiled { &mut self.build } else { &mut self.run };
        let before = command.iter().position(|word| word.starts_with("{source"));
        let at = before.filter(|_| !self.imports_whole_names).unwrap_or(command.len());
        command.splice(at..at, flags.iter().cloned());
        Ok(())
    }

    pub(super) fn is_built_in(&self) -> bool {
        !(self.has_custom_build || self.has_custom_run || self.runs_among_built_files)
    }

    /// The server with its whole command. `None` if the settings replace `run`, since nothing is known of
    /// that command.
    pub(super) fn whole_server(&self) -> Option<Server> {
        let server = self.server.as_ref().filter(|_| !self.has_custom_run)?;
        let (_, start) = self.run.split_last()?;
        Some(Server { run: [start, &server.run].concat(), ..server.clone() })
    }

    pub(super) fn is_cpython(&self) -> bool {
        self.run[0] == CPYTHON && self.is_built_in()
    }

    /// This row with PyPy in place of CPython, if it is the built-in Python.
    pub(super) fn with_pypy(&self) -> Option<Self> {
        let mut copy = self.is_cpython().then(|| self.clone())?;
        for command in [&mut copy.locate, &mut copy.toolchain, &mut copy.build, &mut copy.run] {
            command[0] = PYPY.into();
        }
        let install = Some("PyPy (apt install pypy3, or brew install pypy3)".into());
        Some(Self { server: None, too_old: Vec::new(), install, ..copy })
    }

    pub(super) fn build_time(&self) -> Duration {
        self.build_time.map_or(Duration::from_secs(60), |time| time.0)
    }
}

pub(super) fn python_2() -> Error {
    Error::new("Python 2 isn't supported", "port it to Python 3")
}

/// Rows from the settings come first, so that they can take over an extension.
pub(super) struct Languages(Vec<Language>);

impl Languages {
    pub(super) fn new(specs: &LanguageSpecs) -> Result<Self> {
        let mut built_in: BTreeMap<String, Language> =
            toml::from_str(include_str!("languages.toml")).map_err(|error| {
                Error::new(format!("the built-in languages are broken: {error}"), "report this")
            })?;
        for (name, row) in &mut built_in {
            // Two toolchains share no command, so a row that the settings give whole takes nothing from either.
            let is_given_whole =
                specs.get(name).is_some_and(|spec| spec.extensions.is_some() && spec.run.is_some());
            if let Some(other) = row.otherwise.take() {
                let is_installed = |row: &Language| {
                    crate::base::files::find_executable(row.run[0].as_ref(), Path::new("."))
                        .is_some()
                };
                if is_given_whole {
                    *row = Language::default();
                } else if !is_installed(row) && is_installed(&other) {
                    let Language { extensions, sample, .. } = std::mem::take(row);
                    *row = Language { extensions, sample, ..*other };
                }
            }
            row.name.clone_from(name);
        }
        let mut rows = Vec::new();
        for (name, spec) in specs {
            let mut row = built_in.remove(name).unwrap_or_default();
            if let Some(extensions) = &spec.extensions {
                row.extensions = extensions
                    .iter()
                    .map(|extension| extension.trim_start_matches('.').into())
                    .collect();
            }
            if let Some(build) = &spec.build {
                if build.first() != row.build.first() {
                    (row.version, row.install) = Default::default();
                }
                row.build.clone_from(build);
                (row.retries, row.any_encoding, row.prints_inputs) = Default::default();
                row.has_custom_build = true;
            }
            if let Some(run) = &spec.run {
                // Another interpreter may take a syntax that the built-in check doesn't.
                if spec.build.is_none()
                    && row.build.first() == row.run.first()
                    && run.first() != row.run.first()
                {
                    (row.build, row.install) = Default::default();
                }
                row.run.clone_from(run);
                row.has_custom_run = true;
            }
            row.build_time = spec.build_time;
            if row.extensions.is_empty() || row.run.is_empty() {
                let cause = format!(
                    "[language.{name}] in the settings is a new language without `extensions` or `run`"
                );
                let known: Vec<&str> = built_in.keys().map(String::as_str).collect();
                return Err(Error::new(
                    cause,
                    format!("give it both, or change a built-in one: {}", known.join(", ")),
                ));
            }
            if row.name.is_empty() {
                row.name.clone_from(name);
                // Nothing is known of how a new language names other files.
                row.imports = Some(".+".into());
                row.heeds_hash_seed = true;
            }
            row.add_flags(spec)?;
            rows.push(row);
        }
        rows.extend(built_in.into_values());
        Ok(Self(rows))
    }

    pub(super) fn of(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?.to_str()?;
        let with = |extension: &str| {
            self.0.iter().find(|row| row.extensions.iter().any(|known| known == extension))
        };
        with(extension).or_else(|| with(&extension.to_lowercase()))
    }

    pub(super) fn named(&self, name: &str) -> Result<&Language> {
        let unknown = || {
            let mut names = Vec::from_iter(self.0.iter().map(|row| row.name.as_str()));
            names.push(PYPY_NAME);
            names.sort_unstable();
            names.dedup();
            Error::new(
                format!("its language, {name}, isn't known"),
                format!("add [language.{name}] to judge.toml, or use one of {}", names.join(", ")),
            )
        };
        match (self.0.iter().find(|row| row.name == name), name) {
            (Some(row), _) => Ok(row),
            (None, PYPY_NAME) => self.named("python"),
            (None, "python2") => Err(python_2()),
            (None, _) => Err(unknown()),
        }
    }

    pub(super) fn rows(&self) -> &[Language] {
        &self.0
    }

    pub(super) fn all_extensions(&self) -> impl Iterator<Item = &String> {
        self.0.iter().flat_map(|row| &row.extensions)
    }

    pub(super) fn extensions(&self) -> String {
        self.0.iter().map(|row| format!(".{}", row.extensions[0])).collect::<Vec<_>>().join(" ")
    }
}
