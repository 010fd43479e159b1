//! The judge's side of a run: hands a job to a helper, and drains its output.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::Metadata;
use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use super::cancel::PATIENCE;
use super::handle::HelperHandle;
use super::link::Launch;
use super::resident::Resident;
use super::scratch::{Place, Scratch};
use super::{Cancel, Job, Log, Outcome, Role, Sink, Stop, sys};
use crate::files::{self, Blob};
use crate::model::Result;

const HEAD_START: Duration = Duration::from_millis(2);

/// What a pipe holds by default.
const PIPE_SIZE: usize = 64 << 10;

/// Runs one job at a time. Each worker thread has its own.
pub(crate) struct Runner {
    cancel: Cancel,
    helpers: Vec<HelperHandle>,
    buffer: Vec<u8>,
    spare_input: Option<std::fs::File>,
    /// By their roles, commands and folders. They end before their scratch folder goes.
    residents: HashMap<(Role, Vec<OsString>, PathBuf), Resident>,
    scratch: Scratch,
    /// The working folder of the last job, and when that began.
    last_start: (PathBuf, SystemTime),
}

/// What came of a job.
#[derive(Debug, Default)]
pub(crate) struct Finished {
    pub outcome: Outcome,
    pub stderr: Log,
    /// In the order of the job's `writes`; `None` for a file that it didn't write.
    pub written: Vec<Option<Blob>>,
}

impl Runner {
    pub(crate) fn new(cancel: Cancel) -> Self {
        Self {
            cancel,
            helpers: Vec::new(),
            buffer: vec![0; PIPE_SIZE],
            residents: HashMap::new(),
            spare_input: None,
            scratch: Scratch::default(),
            last_start: (PathBuf::new(), SystemTime::UNIX_EPOCH),
        }
    }

    pub(super) fn take_helper(&mut self) -> Result<HelperHandle> {
        self.helpers.pop().map_or_else(HelperHandle::spawn, Ok)
    }

    pub(super) fn keep_helper(&mut self, helper: HelperHandle) {
        self.helpers.push(helper);
    }

    /// Where the files go that the judge hands to a job of this role, or takes from it.
    pub(crate) fn files_for(&mut self, role: Role) -> Result<PathBuf> {
        Ok(self.scratch.files_for(role)?)
    }

    pub(super) fn enter<'a>(&mut self, job: &'a Job) -> Result<Place<'a>> {
        let place = self.scratch.enter(job)?;
        self.last_start = (place.folder.clone(), sys::file_time());
        Ok(place)
    }

    pub(super) fn launch(&self, place: &Place) -> Launch {
        let Job { words, env, limits, .. } = place.job;
        let (words, env, folder) = (words.clone(), env.clone(), place.folder.clone());
        Launch {
            words,
            folder,
            env,
            limits: *limits,
            partner: None,
            scratch: self.scratch.root.clone(),
        }
    }

    /// The names of the plain files that were written in the last job's folder since it began.
    pub(crate) fn files_just_written(&self) -> Vec<OsString> {
        let (folder, started) = &self.last_start;
        let is_new = |entry: &std::fs::DirEntry| {
            let is_recent = |metadata: Metadata| {
                metadata.is_file() && metadata.modified().is_ok_and(|time| time >= *started)
            };
            entry.metadata().is_ok_and(is_recent) && !files::is_executable(&entry.path())
        };
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let mut names: Vec<OsString> =
            entries.filter(is_new).map(|entry| entry.file_name()).collect();
        names.sort();
        names
    }

    /// Whether the disk that holds the private folders is full.
    pub(crate) fn is_out_of_space(&self) -> bool {
        let disk = self.scratch.root.as_ref().and_then(|root| rustix::fs::statvfs(root).ok());
        disk.is_some_and(|disk| disk.f_blocks > 0 && disk.f_bavail == 0)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.is_set()
    }

    /// Runs the job to its end. An error is never the job's own doing: it couldn't start, or the judge failed.
    pub(crate) fn run(
        &mut self,
        job: &Job,
        stdin: &Blob,
        stdout: &mut dyn Sink,
    ) -> Result<Finished> {
        // After an error the helper is dropped, which ends whatever it runs.
        let mut helper = self.take_helper()?;
        let place = self.enter(job)?;
        let stdin = stdin.to_file(&mut self.spare_input)?;
        // The writing ends stay open here, so that the end of the job alone ends the loop.
        let ((out, out_writer), (err, err_writer)) = (io::pipe()?, io::pipe()?);
        helper
            .start(self.launch(&place), [stdin.as_fd(), out_writer.as_fd(), err_writer.as_fd()])?;

        let mut stderr = Log::default();
        let (mut stopped, mut measured) = (None, Instant::now());
        // A short run then wakes the judge once, at its end, and its output waits in the pipe.
        let [mut has_ended] = sys::readable([helper.as_fd()], HEAD_START)?;
        while !has_ended {
            let (has_out, has_err);
            [has_out, has_err, has_ended] =
                sys::readable([out.as_fd(), err.as_fd(), helper.as_fd()], PATIENCE)?;
            let mut fits = true;
            if has_out {
                fits = self.drain(&out, stdout, has_ended)?;
            }
            if has_err {
                self.drain(&err, &mut stderr, has_ended)?;
            }
            if measured.elapsed() >= PATIENCE {
                (fits, measured) = (fits && !place.has_written_too_much(), Instant::now());
            }
            if stopped.is_none() && (!fits || (!has_ended && self.is_cancelled())) {
                helper.stop(*stopped.insert(if fits { Stop::Cancelled } else { Stop::Output }));
            }
        }
        let mut outcome = helper.outcome(job)?;
        self.keep_helper(helper);
        // The last bytes may still be in the pipes.
        self.drain(&err, &mut stderr, true)?;
        if !self.drain(&out, stdout, true)?
            || stopped == Some(Stop::Output)
            || place.has_written_too_much()
        {
            outcome.stopped = Some(Stop::Output);
        }
        Ok(Finished { outcome, stderr, written: place.leave() })
    }

    /// Sends a line to the job's resident process, which is started if need be and then gets `start_up`
    /// longer to answer. `None` if no answer comes in time; else the answer, and the job's `writes`.
    pub(crate) fn ask(
        &mut self,
        job: &Job,
        request: &str,
        patience: Duration,
        start_up: Duration,
    ) -> Result<Option<(String, Vec<Option<Blob>>)>> {
        let place = self.enter(job)?;
        let key = (job.role, job.words.clone(), place.folder.clone());
        let (mut resident, patience) =
            match self.residents.remove(&key).filter(|resident| resident.env == job.env) {
                Some(resident) => (resident, patience),
                None => (Resident::start(self.launch(&place))?, patience + start_up),
            };
        let reply = resident.ask(request, patience);
        if reply.is_some() {
            self.residents.insert(key, resident);
        }
        Ok(reply.filter(|_| !place.has_written_too_much()).map(|reply| (reply, place.leave())))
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
