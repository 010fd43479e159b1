//! What a program is given for one run, whichever way it is started.

use std::ffi::OsString;
use std::path::PathBuf;

use super::Input;
use crate::base::files::Blob;
use crate::base::{Limits, Result};
use crate::exec::Job;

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

    pub(super) fn with_files(&self, job: Job) -> Result<Job> {
        self.files
            .iter()
            .try_fold(job, |job, (path, content)| Ok(job.reading(path, content.share()?)))
    }
}
