//! Makes the job that starts a program's server: a process that stays alive and runs the program many
//! times, as `exec/server.rs` describes.
//!
//! A server that needs compiling has a build of its own, which all programs share through the cache. It
//! is built only when a run first needs it, so grading never pays for it.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use memchr::memmem;

use super::build::Context;
use super::language::{CompiledServer, Languages};
use super::recipe::Recipe;
use super::tools::Tools;
use super::{BuildFailure, Built, Program};
use crate::base::files;
use crate::base::{LanguageSpecs, Limits};
use crate::exec::{Job, Role, Runner};

#[derive(Debug, Default)]
pub(super) struct ServerBuild(Mutex<State>);

#[derive(Debug, Default)]
enum State {
    #[default]
    Untried,
    Impossible,
    Ready(Box<Program>),
}

impl Program {
    pub(crate) fn takes_edits(&self) -> bool {
        self.server.as_ref().is_some_and(|server| server.takes_edits)
    }

    /// Returns `None` if the program can't run in a server.
    pub(crate) fn server_job(&self, limits: Limits, runner: &mut dyn Runner) -> Option<Job> {
        let server = self.server.as_ref()?;
        let is_in_search = self.role.solves() || self.role == Role::Generator;
        if !is_in_search && !server.serves_tools {
            return None;
        }
        let Some(kind) = server.compiled else {
            return Some(self.job_of(&server.run, &self.values, limits));
        };
        let (mut values, folder) = (self.values.clone(), self.server_folder(kind, runner)?);
        values.set("server", &folder);
        let mut job = self.job_of(&server.run, &values, limits);
        job.access.iter_mut().for_each(|access| access.readable.push(folder.clone()));
        Some(match kind {
            CompiledServer::Jvm => job,
            // The loader splits its list at these two, and knows no quoting.
            CompiledServer::Native if folder.to_string_lossy().contains([' ', ':']) => return None,
            // Symbols that are bound in the server needn't be looked up again in every fork.
            CompiledServer::Native => {
                job.with_env([("LD_PRELOAD", folder.join("main"))]).with_env([("LD_BIND_NOW", "1")])
            }
        })
    }

    fn server_folder(&self, kind: CompiledServer, runner: &mut dyn Runner) -> Option<PathBuf> {
        let mut state = self.server_build.0.lock().unwrap_or_else(PoisonError::into_inner);
        if matches!(*state, State::Untried) {
            let is_possible = kind == CompiledServer::Jvm || takes_a_preload(&self.executable);
            *state = match is_possible.then(|| build(kind, &self.home, runner)) {
                Some(Ok(server)) => State::Ready(Box::new(server)),
                Some(Err(BuildFailure::Cancelled)) => State::Untried,
                _ => State::Impossible,
            };
        }
        let State::Ready(server) = &*state else { return None };
        Some(server.values.fill("{dir}").into())
    }
}

fn build(kind: CompiledServer, folder: &Path, runner: &mut dyn Runner) -> Built {
    let language = kind.language();
    let mut recipe = Recipe::empty(&language, Path::new("/"));
    recipe.inputs.extend(language.embedded_files.iter().map(Into::into));
    let languages = &Languages::new(&LanguageSpecs::default())?;
    Context::unconfined(folder, &Tools::default(), languages).build(recipe, runner)
}

/// Whether glibc's loader starts the executable, and the user preloads nothing else. The loader's path
/// comes right after the file's headers.
fn takes_a_preload(executable: &Path) -> bool {
    memmem::find(&files::first_bytes(executable, 4096), b"/ld-linux-").is_some()
        && std::env::var_os("LD_PRELOAD").is_none_or(|list| list.is_empty())
}
