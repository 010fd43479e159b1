//! Turns a source file, an executable or a command into a [`Program`], which gives the jobs that run
//! it. `grade` builds solutions and checkers with it, and `load` and `commands` also ask it about
//! sources.
//!
//! - `builder` is the way in. It has `function`, `folder`, `makefile` or `project` write a `recipe`,
//!   which `build` carries out or finds in the `cache`.
//! - `language` is the table of languages, and `permissions` says what the sandbox must allow for each.
//! - `outline` reads what a source defines. `callee` finds the function to call there, and `driver` and
//!   `glue` add the code that calls it.

mod backtrace;
mod build;
mod build_failure;
mod builder;
mod cache;
mod callee;
mod classes;
mod command_files;
mod compiler_cache;
mod dependencies;
mod diagnosis;
mod driver;
mod embedded;
mod entry;
mod folder;
mod function;
mod glue;
mod implicit;
mod imports;
mod language;
mod libraries;
mod makefile;
mod mutant;
mod outline;
mod permissions;
mod precompiled;
mod project;
mod recipe;
mod runtimes;
mod second_try;
mod server;
mod source;
mod step;
mod template;
mod too_old;
mod tools;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use build_failure::{BuildFailure, Built, Rejection};
pub(crate) use builder::Builder;
pub(crate) use function::Calling;
use language::{CPYTHON, PYPY, Server};
use libraries::Libraries;
pub(crate) use mutant::Mutation;
use permissions::Permissions;
pub(crate) use permissions::exposed;
use runtimes::Runtimes;
pub(crate) use second_try::Change;
use second_try::SecondTry;
use server::ServerBuild;
use template::Placeholders;

use crate::base::files::{self, Entry};
use crate::base::prompts::Prompts;
use crate::base::units::MIB;
use crate::base::{Error, Limits, text};
use crate::exec::{self, Folder, Job, Layout, Log, Role};

/// What a run in the sandbox may write, on top of its output limit.
pub(crate) const SPARE_DISK: u64 = 64 * MIB;

/// A solution, checker, generator or validator that is ready to run.
#[derive(Debug, Default)]
pub(crate) struct Program {
    pub calling: Calling,
    /// The language's name, which selects its allowance of extra time and memory. A command has none.
    pub language: Option<String>,
    /// What it prints besides its answer, once `grade` has learnt that.
    pub prompts: Arc<Prompts>,
    /// It is a student's C program whose `main` returns nothing, so its exit code is any number.
    pub has_void_main: bool,
    /// It has run-time checks, so a crash is reported with its line.
    pub is_sanitized: bool,
    /// Where its build departs from what was asked for.
    pub note: Option<String>,
    second_try: Option<Box<SecondTry>>,
    libraries: Libraries,
    run: Vec<String>,
    server: Option<Server>,
    server_build: ServerBuild,
    env: BTreeMap<String, String>,
    /// `None` for a native program that the judge starts directly.
    runtimes: Option<Arc<Runtimes>>,
    values: Placeholders,
    /// The path of the command's first word.
    executable: PathBuf,
    pub role: Role,
    /// The folder that it runs in. A program has no job until it is [`placed`](Self::placed).
    folder: Option<Folder>,
    /// Present if it runs in the sandbox.
    permissions: Option<Permissions>,
    /// Where its tools are looked up.
    home: PathBuf,
    /// The folder that holds its files, where a `build` script may have changed them.
    pub built_files: Option<PathBuf>,
    /// The user's script or executable, whose copy in the private folder is run.
    pub file_to_run: Option<PathBuf>,
    /// A folder of the user's on its class path.
    pub resources: Option<PathBuf>,
    /// The judge's own commands build and run it.
    pub is_built_in: bool,
    /// The program was built from a source, so its commands may have placeholders for the limits.
    is_from_source: bool,
    /// The program is known to be in another language than Python.
    ignores_hash_seed: bool,
    /// Paths of copies in the build folder, each with the path of the user's file.
    aliases: Vec<(String, String)>,
    build: Option<Entry>,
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

    fn job_of(&self, command: &[String], values: &Placeholders, limits: Limits) -> Job {
        let with_limits = self.is_from_source.then(|| values.with_limits(&limits));
        let values = with_limits.as_ref().unwrap_or(values);
        let mut words = values.words(command);
        let is_copied = self.file_to_run.as_ref() == Some(&self.executable);
        words[0] = if is_copied {
            exec::private_path(&self.executable)
        } else {
            self.executable.clone().into()
        };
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
        let Some(permissions) = &self.permissions else { return job };
        let most_bytes = job.limits.output.saturating_add(SPARE_DISK);
        permissions.confine(job, Vec::new(), most_bytes)
    }

    /// What its private folder holds. A command has none.
    pub(crate) fn layout(&self) -> Option<&Layout> {
        if let Some(Folder::Private(layout)) = &self.folder { Some(layout) } else { None }
    }

    pub(crate) fn is_confined(&self) -> bool {
        self.permissions.is_some()
    }

    /// Makes the program's messages show the second text of each pair in place of the first.
    pub(crate) fn with_aliases(mut self, aliases: &[(String, String)]) -> Self {
        self.aliases.iter_mut().for_each(|(_, shown)| *shown = text::replacing(shown, aliases));
        self.aliases.extend_from_slice(aliases);
        self.second_try
            .iter_mut()
            .for_each(|second_try| second_try.aliases.extend_from_slice(aliases));
        self
    }

    /// Says how to install the library that a crashed run complains of, if a site has it.
    pub(crate) fn missing_library(&self, complaint: &str) -> Option<Error> {
        self.libraries.missing_in(complaint)
    }

    /// The program's messages, naming the user's file where they name its copy.
    pub(crate) fn translate(&self, log: &Log) -> Log {
        // Debugging information names the build's folder as it was called before the cache kept it.
        let said = log.text();
        let first_name = text::regex(r"/unfinished-\w+/").find(&said).zip(self.build.as_ref());
        let renamed = first_name.map(|(first, build)| {
            let name = build.folder.file_name().unwrap_or_default();
            (first.as_str().into(), format!("/{}/", name.display()))
        });
        exec::with_real_paths(log).replacing(renamed.as_slice()).replacing(&self.aliases)
    }

    pub(crate) fn translate_text(&self, message: &str) -> String {
        let mut log = Log::default();
        log.push(message.as_bytes());
        text::brief(self.translate(&log).text(), 1000)
    }
}
