//! What a program is given for one run, whichever way it is started.

use std::ffi::OsString;
use std::path::PathBuf;

use super::Input;
use crate::base::files::{self, Blob};
use crate::base::{Limits, Result};
use crate::exec::{Folder, Job};
use crate::load::cases::LARGEST_CASE_FILE;

pub(crate) struct Invocation<'a> {
    pub input: &'a Input,
    pub arguments: Vec<OsString>,
    pub limits: Limits,
    /// Files that its arguments name, each with its content.
    pub files: Vec<(PathBuf, &'a Blob)>,
    /// The value of `PYTHONHASHSEED`, if it is fixed.
    pub hash_seed: Option<u32>,
}

impl<'a> Invocation<'a> {
    pub(crate) fn new(
        input: &'a Input,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        limits: Limits,
    ) -> Self {
        let arguments = arguments.into_iter().map(Into::into).collect();
        Self { input, arguments, limits, files: Vec::new(), hash_seed: None }
    }

    pub(super) fn with_files(&self, mut job: Job) -> Result<Job> {
        for (name, path) in &self.input.files {
            if !matches!(&job.folder, Folder::Real(folder) if folder.join(name) == *path) {
                job = job.reading(name, files::open(path, LARGEST_CASE_FILE)?);
            }
        }
        self.files
            .iter()
            .try_fold(job, |job, (path, content)| Ok(job.reading(path, content.share()?)))
    }
}
