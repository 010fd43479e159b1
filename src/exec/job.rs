//! One run of a program, described in full: what it is, where it runs, and which files it is given.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{Access, Folder, write_limit};
use crate::base::Limits;
use crate::base::files::Blob;

#[derive(Debug)]
pub(crate) struct Job {
    pub role: Role,
    /// The command. Its first word is a path, which is not looked up on `PATH`.
    pub words: Vec<OsString>,
    pub folder: Folder,
    /// `None` outside the sandbox.
    pub access: Option<Access>,
    /// Variables that are added to the judge's own environment. A job in the sandbox gets only
    /// these.
    pub env: Vec<(String, OsString)>,
    pub limits: Limits,
    /// Files that are put in place before the job starts. A relative path is in its working folder.
    pub reads: Vec<(PathBuf, Blob)>,
    /// Files that the job may write for the judge, each with the most bytes allowed. They are
    /// removed before the job starts, so that a file from an earlier run can't pass for this run's.
    pub writes: Vec<(PathBuf, u64)>,
}

/// What a job is for. Jobs of different roles never share the folder in which the judge hands them files.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    #[default]
    Solution,
    Reference,
    /// A compiler, or another part of a toolchain.
    Build,
    Checker,
    Interactor,
    Validator,
    Generator,
    Explainer,
}

impl Role {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Solution => "solution",
            Self::Reference => "reference",
            Self::Build => "build",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Validator => "validator",
            Self::Generator => "generator",
            Self::Explainer => "explainer",
        }
    }

    /// Whether the program answers a case's input, unlike the problem's own tools.
    pub(crate) fn solves(self) -> bool {
        matches!(self, Self::Solution | Self::Reference)
    }
}

impl Job {
    pub(crate) fn new(role: Role, words: Vec<OsString>, folder: Folder, limits: Limits) -> Self {
        let (env, reads, writes) = Default::default();
        Self { role, words, folder, access: None, env, limits, reads, writes }
    }

    pub(crate) fn with(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.words.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub(crate) fn with_env(
        mut self,
        env: impl IntoIterator<Item = (impl Into<String>, impl Into<OsString>)>,
    ) -> Self {
        self.env.extend(env.into_iter().map(|(name, value)| (name.into(), value.into())));
        self
    }

    /// The sandbox has stricter limits of its own.
    pub(super) fn limits_writes(&self) -> bool {
        matches!(self.folder, Folder::Private(_))
            && self.access.is_none()
            && write_limit::is_enforced()
    }

    /// The paths of the files that the job reads and writes.
    pub(super) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.reads.iter().map(|(path, _)| path).chain(self.writes.iter().map(|(path, _)| path))
    }

    pub(crate) fn with_hash_seed(self, seed: Option<u32>) -> Self {
        self.with_env(seed.map(|seed| ("PYTHONHASHSEED", seed.to_string())))
    }

    pub(crate) fn reading(mut self, path: impl Into<PathBuf>, content: Blob) -> Self {
        self.reads.push((path.into(), content));
        self
    }

    pub(crate) fn writing(mut self, path: impl Into<PathBuf>, most_bytes: u64) -> Self {
        self.writes.push((path.into(), most_bytes));
        self
    }
}
