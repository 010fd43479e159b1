//! The judge's side of a run: hands a job to a helper, and drains its output.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::time::Duration;

use super::cancel::PATIENCE;
use super::handle::HelperHandle;
use super::resident::Resident;
use super::{Cancel, Job, Log, Outcome, Sink, Stop, sys};
use crate::files::Blob;
use crate::model::Result;

/// What a pipe holds by default.
const PIPE_SIZE: usize = 64 << 10;

/// Runs one job at a time. Each worker thread has its own.
pub(crate) struct Runner {
    cancel: Cancel,
    helpers: Vec<HelperHandle>,
    buffer: Vec<u8>,
    spare_input: Option<std::fs::File>,
    /// By their commands. They end before their scratch folder goes.
    residents: HashMap<Vec<OsString>, Resident>,
    scratch: Option<tempfile::TempDir>,
}

impl Runner {
    pub(crate) fn new(cancel: Cancel) -> Self {
        Self {
            cancel,
            helpers: Vec::new(),
            buffer: vec![0; PIPE_SIZE],
            residents: HashMap::new(),
            spare_input: None,
            scratch: None,
        }
    }

    pub(super) fn take_helper(&mut self) -> Result<HelperHandle> {
        self.helpers.pop().map_or_else(HelperHandle::spawn, Ok)
    }

    pub(super) fn keep_helper(&mut self, helper: HelperHandle) {
        self.helpers.push(helper);
    }

    /// A private folder for files that this runner's jobs read or write. It goes with the runner.
    pub(crate) fn scratch(&mut self) -> Result<std::path::PathBuf> {
        let folder =
            self.scratch.take().map_or_else(|| tempfile::TempDir::with_prefix("judge-"), Ok)?;
        Ok(crate::files::absolute(self.scratch.insert(folder).path()))
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.is_set()
    }

    /// Runs the job to its end, and returns its stderr too. An error is never the job's own doing:
    /// it couldn't start, or the judge failed.
    pub(crate) fn run(
        &mut self,
        job: &Job,
        stdin: &Blob,
        stdout: &mut dyn Sink,
    ) -> Result<(Outcome, Log)> {
        // After an error the helper is dropped, which ends whatever it runs.
        let helper = self.take_helper()?;
        let stdin = stdin.to_file(&mut self.spare_input)?;
        // The writing ends stay open here, so that the end of the job alone ends the loop.
        let ((out, out_writer), (err, err_writer)) = (io::pipe()?, io::pipe()?);
        helper.start(job, [stdin.as_fd(), out_writer.as_fd(), err_writer.as_fd()])?;

        let mut stderr = Log::default();
        let mut stopped = None;
        loop {
            let [has_out, has_err, has_ended] =
                sys::readable([out.as_fd(), err.as_fd(), helper.as_fd()], PATIENCE)?;
            let mut fits = true;
            if has_out {
                fits = self.drain(&out, stdout, has_ended)?;
            }
            if has_err {
                self.drain(&err, &mut stderr, has_ended)?;
            }
            if stopped.is_none() && (!fits || (!has_ended && self.is_cancelled())) {
                helper.stop(*stopped.insert(if fits { Stop::Cancelled } else { Stop::Output }));
            }
            if has_ended {
                break;
            }
        }
        let mut outcome = helper.outcome(job)?;
        self.keep_helper(helper);
        // `poll` looks at the pipes before the helper, so the last bytes may have come in between.
        self.drain(&err, &mut stderr, true)?;
        if !self.drain(&out, stdout, true)? || stopped == Some(Stop::Output) {
            outcome.stopped = Some(Stop::Output);
        }
        Ok((outcome, stderr))
    }

    /// Sends a line to the job's resident process, which is started if need be and then gets `start_up`
    /// longer to answer. `None` if no answer comes in time.
    pub(crate) fn ask(
        &mut self,
        job: Job,
        request: &str,
        patience: Duration,
        start_up: Duration,
    ) -> Result<Option<String>> {
        let key = job.words.clone();
        let (mut resident, patience) = match self.residents.remove(&key) {
            Some(resident) => (resident, patience),
            None => (Resident::start(job)?, patience + start_up),
        };
        let reply = resident.ask(request, patience);
        self.residents.extend(reply.is_some().then_some((key, resident)));
        Ok(reply)
    }

    /// Reads once from a pipe that is ready, or reads `all` that it holds now.
    fn drain(&mut self, mut pipe: &PipeReader, sink: &mut dyn Sink, all: bool) -> io::Result<bool> {
        let mut left = if all { rustix::io::ioctl_fionread(pipe)? as usize } else { 1 };
        let mut fits = true;
        while left > 0 {
            let len = pipe.read(&mut self.buffer)?;
            fits &= sink.take(&self.buffer[..len])?;
            left = left.saturating_sub(len.max(1));
            if len == PIPE_SIZE {
                sys::widen_pipe(pipe);
                self.buffer.resize(4 * PIPE_SIZE, 0);
            }
        }
        Ok(fits)
    }
}
