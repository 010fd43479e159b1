//! One case: which files it has, and how they are read.

use std::path::{Path, PathBuf};

use super::extras::Extras;
use crate::base::files::{self, Blob, FileId, Stamp};
use crate::base::{Error, Result};

pub(crate) const LARGEST_CASE_FILE: u64 = 4 << 30;
const LARGEST_COPIED_INPUT: u64 = 2 << 20;
const LARGEST_COPIED_EXPECTED: u64 = 16 << 10;

#[derive(Debug, Clone)]
pub(crate) struct Case {
    pub name: String,
    pub files: Files,
    pub(super) extras: Option<Box<Extras>>,
}

/// The files of a case. All paths are absolute.
#[derive(Debug, Clone)]
pub(crate) enum Files {
    Pair {
        input: PathBuf,
        expected: PathBuf,
    },
    InputOnly(PathBuf),
    /// An example from a statement, which has no files of its own.
    Example {
        statement: PathBuf,
        input: String,
        expected: String,
    },
    /// An expected file alone.
    WithoutInput(PathBuf),
    /// Files that could pair in several ways.
    Broken {
        file: PathBuf,
        error: Box<Error>,
    },
}

impl Case {
    pub(crate) fn new(name: String, files: Files) -> Self {
        Self { name, files, extras: None }
    }

    pub(crate) fn extras(&self) -> &Extras {
        static NONE: Extras =
            Extras { arguments: None, exit: None, stderr: None, named: Vec::new() };
        self.extras.as_deref().unwrap_or(&NONE)
    }

    /// Whether its files say what an input should give.
    pub(crate) fn has_answer(&self) -> bool {
        self.expected_file().is_some()
            || matches!(self.files, Files::InputOnly(_)) && self.extras().has_exit_or_stderr()
    }

    /// The file that stands for the case in messages and commands.
    pub(crate) fn file(&self) -> &Path {
        match &self.files {
            Files::Pair { input: file, .. }
            | Files::InputOnly(file)
            | Files::WithoutInput(file)
            | Files::Example { statement: file, .. }
            | Files::Broken { file, .. } => file,
        }
    }

    pub(crate) fn expected_file(&self) -> Option<&Path> {
        match &self.files {
            Files::Pair { expected, .. } | Files::Example { statement: expected, .. } => {
                Some(expected)
            }
            _ => None,
        }
    }

    /// The paths of the input, the expected file and the extras. A statement's example, a broken
    /// case and a lone expected file have none.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        let has_files = matches!(self.files, Files::Pair { .. } | Files::InputOnly(_));
        let others = self.expected_file().into_iter().chain(self.extras().paths());
        [self.file()].into_iter().chain(others).filter(move |_| has_files)
    }

    /// Identifies the case by its files, so that cases which are links to the same files compare
    /// equal.
    pub(crate) fn identity(&self) -> Option<Vec<FileId>> {
        let ids: Option<Vec<_>> = self.paths().map(|path| Some(Stamp::at(path)?.id)).collect();
        ids.filter(|ids| !ids.is_empty())
    }

    pub(crate) fn input(&self, verbatim: bool) -> Result<Blob> {
        match &self.files {
            Files::Broken { error, .. } => return Err((**error).clone()),
            Files::WithoutInput(file) => {
                let next_step = "add its input, or remove it";
                return Err(Error::new("an expected file with no input", next_step).at(file));
            }
            Files::Example { input, .. } => return Ok(input.clone().into()),
            _ if self.extras().arguments.as_deref() == Some(self.file()) => {
                return Ok(Blob::default());
            }
            _ => {}
        }
        // A small input is copied, because a program could write to the real file through
        // /dev/stdin.
        let blob = open(self.file(), LARGEST_COPIED_INPUT)?;
        if verbatim {
            Ok(blob)
        } else {
            files::clean(blob).map_err(Error::on("read it", self.file()))
        }
    }

    pub(crate) fn expected(&self, verbatim: bool) -> Result<Blob> {
        if let Files::Example { expected, .. } = &self.files {
            return Ok(expected.clone().into());
        }
        let Some(path) = self.expected_file() else {
            if self.has_answer() {
                return Ok(Blob::default());
            }
            let next_step = "add one beside it, such as NAME.ans, or let `judge bless` write it";
            return Err(Error::new("no expected file", next_step).at(self.file()));
        };
        let blob = open(path, LARGEST_COPIED_EXPECTED)?;
        if verbatim {
            Ok(blob)
        } else {
            files::decode_utf16(blob).map_err(Error::on("read it", path))
        }
    }
}

/// A small file is read at once, and a larger one as it is needed.
fn open(path: &Path, most_copied: u64) -> Result<Blob> {
    let blob = files::open(path, LARGEST_CASE_FILE)?;
    if blob.len() > most_copied {
        return Ok(blob);
    }
    Ok(Blob::Memory(blob.to_vec().map_err(Error::on("read it", path))?))
}
