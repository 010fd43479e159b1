//! One run of a program, described in full: what it is, where it runs, and which files it is given.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{Access, Folder};
use crate::files::Blob;
use crate::model::Limits;

#[derive(Debug)]
pub(crate) struct Job {
    pub role: Role,
    /// The first word is a path.
    pub words: Vec<OsString>,
    pub folder: Folder,
    /// `None` outside the sandbox.
    pub access: Option<Access>,
    /// Added to the judge's own environment. In the sandbox it is all that there is.
    pub env: Vec<(String, OsString)>,
    pub limits: Limits,
    /// Files that are put in place before it starts. A relative path is in its working folder.
    pub reads: Vec<(PathBuf, Blob)>,
    /// Files that it may write for the judge, each with the most bytes allowed. None is there when it
    /// starts, so that an earlier run's can't pass for its own.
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

    /// Whether it answers a case's input, unlike the problem's own tools.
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

    /// Of the files that it reads and writes.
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
