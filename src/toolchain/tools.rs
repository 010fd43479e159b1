//! Finds compilers and interpreters, and asks each of them a question only once.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::language::Language;
use super::{BuildFailure, Program};
use crate::base::files::{self, Blob};
use crate::base::{Error, Limits};
use crate::exec::{Exit, Finished, Folder, Job, Log, Role, Runner, Stop};

#[derive(Default)]
pub(super) struct Tools {
    answers: Mutex<HashMap<(Vec<String>, PathBuf), String>>,
    /// The builds that hold the seeds of compilers' caches, by language.
    pub seeds: Mutex<HashMap<String, Program>>,
}

impl Tools {
    /// The path of the tool that a command of this language starts with.
    pub(super) fn locate(
        &self,
        name: &str,
        language: &Language,
        folder: &Path,
        runner: &mut dyn Runner,
    ) -> Result<PathBuf, BuildFailure> {
        let path = find(name, language, folder)?;
        let is_real = path.canonicalize().is_ok_and(|real| {
            files::is_compiled(&real)
                && real
                    .file_name()
                    .is_some_and(|real| real.as_encoded_bytes().starts_with(name.as_bytes()))
        });
        if is_real || language.locate.first().is_none_or(|first| first != name) {
            return Ok(path);
        }
        let real = PathBuf::from(self.ask(&language.locate, language, folder, runner)?.trim());
        Ok(if files::is_executable(&real) { real } else { path })
    }

    /// Runs the command once, and returns what it prints. If it fails, the toolchain counts as not
    /// installed.
    pub(super) fn ask(
        &self,
        command: &[String],
        language: &Language,
        folder: &Path,
        runner: &mut dyn Runner,
    ) -> Result<String, BuildFailure> {
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let question = (command.to_vec(), folder.to_path_buf());
        if let Some(answer) = answers.get(&question) {
            return Ok(answer.clone());
        }
        let mut words: Vec<OsString> = command.iter().map(OsString::from).collect();
        words[0] = find(&command[0], language, folder)?.into();
        let job =
            Job::new(Role::Build, words, Folder::Real(folder.into()), Limits::default().generous());
        let mut stdout = Log::default();
        let Finished { outcome, stderr, .. } = runner.run(&job, &Blob::default(), &mut stdout)?;
        if outcome.stopped == Some(Stop::Cancelled) {
            return Err(BuildFailure::Cancelled);
        }
        if outcome.stopped.is_some() {
            return Err(missing(&command[0], "doesn't answer within the judge's limits", language));
        }
        if outcome.exit != Exit::SUCCESS {
            return Err(missing(
                &command[0],
                &format!("doesn't work ({}): {}", outcome.exit, stderr.excerpt((3, 0))),
                language,
            ));
        }
        Ok(answers.entry(question).or_insert(stdout.text()).clone())
    }
}

pub(super) fn find(
    tool: &str,
    language: &Language,
    folder: &Path,
) -> Result<PathBuf, BuildFailure> {
    files::find_executable(OsStr::new(tool), folder)
        .ok_or_else(|| missing(tool, "isn't installed, or isn't on PATH", language))
}

pub(super) fn missing(tool: &str, fault: &str, language: &Language) -> BuildFailure {
    let what = language.install.as_deref().unwrap_or(tool);
    BuildFailure::Unsupported(Error::new(format!("`{tool}` {fault}"), format!("install {what}")))
}
