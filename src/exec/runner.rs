//! What the rest of the judge asks of `exec`. Processes provide it in the product, and a fake in tests.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{Cancel, Exit, Job, Log, Outcome, Request, Role, Sink};
use crate::base::Result;
use crate::base::files::Blob;

/// Runs one job at a time. Each worker thread has its own.
pub(crate) trait Runner: Send {
    /// Runs the job to its end. An error is never the job's own doing: it couldn't start, or the judge failed.
    fn run(&mut self, job: &Job, stdin: &Blob, stdout: &mut dyn Sink) -> Result<Finished>;

    /// Has the job's server make one run, and starts it if need be. `None` where only a fresh process can
    /// say how the run ends.
    fn run_warm(
        &mut self,
        job: &Job,
        request: &Request,
        stdout: &mut dyn Sink,
    ) -> Result<Option<Finished>>;

    /// Runs both jobs to their ends. If the interactor ends first, and its exit and stderr say that it
    /// `rejects`, the solution is stopped. `has_crashed` reads the solution's stderr, to
    /// recognise a crash that still gave exit code 0.
    fn converse(
        &mut self,
        solution: &Job,
        interactor: &Job,
        rejects: &dyn Fn(Exit, &Log) -> bool,
        has_crashed: &dyn Fn(&Log) -> bool,
    ) -> Result<Dialogue>;

    /// Where the files go that the judge hands to a job of this role, or takes from it.
    fn files_for(&mut self, role: Role) -> Result<PathBuf>;

    /// The names of the plain files that were written in the last job's folder since it began.
    fn files_just_written(&self) -> Vec<OsString>;

    /// Whether the disk that holds the private folders is full.
    fn is_out_of_space(&self) -> bool;

    fn is_cancelled(&self) -> bool;

    /// The condition that stops this runner's jobs early.
    fn cancel(&mut self) -> &mut Cancel;
}

/// What came of a job.
#[derive(Debug, Default)]
pub(crate) struct Finished {
    pub outcome: Outcome,
    pub stderr: Log,
    /// The files in the order of the job's `writes`, with `None` for a file that the job didn't
    /// write.
    pub written: Vec<Option<Blob>>,
}

/// What came of a solution and an interactor that talked to each other.
pub(crate) struct Dialogue {
    pub solution: Finished,
    pub interactor: Finished,
    /// The interactor ended before it was shown the end of the solution's output.
    pub interactor_ended_first: bool,
    pub solution_was_silent: bool,
    /// The interactor's lines start with `<`, and the solution's with `>`.
    pub transcript: Log,
}
