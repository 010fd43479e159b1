//! A server: a process that stays up, and runs its program once for each request.
//!
//! Its stdin is a file and its stdout and stderr are pipes, as in a fresh run, so the program may reach
//! them in any way. The judge talks to it through two named pipes, `JUDGE_REQUESTS` and `JUDGE_REPLIES`:
//!
//! - Once it is ready, the server sends the microseconds of CPU time that it has spent on work which a
//!   fresh run would do too.
//! - A request is the program's arguments, each followed by a unit separator. For a server that takes edits,
//!   an offset in the source, the text there and its replacement may come first, each followed by a record separator.
//! - A reply is the exit code, the peak memory in bytes, and the microseconds of CPU time. The code is
//!   negative after a signal, and a figure that isn't known is 0.
//!
//! Each is one line, sent in one write. A server that can't vouch for a run exits without a reply.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, PipeReader, Read, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::cancel::POLL_INTERVAL;
use super::handle::HelperHandle;
use super::link::Launch;
use super::scratch::Workspace;
use super::sink::{Drain, HEAD_START};
use super::{Exit, Log, Outcome, Role, Sink, caught_signal, sys};
use crate::base::files::Blob;
use crate::base::{Limits, Result};

/// Every system delivers a write of this size to a pipe in one piece.
const LONGEST_LINE: usize = 512;

/// A change to the program's source, for one run.
pub(crate) struct Edit<'a> {
    /// In bytes, after any byte-order mark.
    pub offset: usize,
    pub from: &'a str,
    pub to: &'a str,
}

/// One run for a server to make.
pub(crate) struct Request<'a> {
    line: String,
    stdin: &'a Blob,
}

impl<'a> Request<'a> {
    /// `None` if the arguments don't fit in a request.
    pub(crate) fn new(
        arguments: &[OsString],
        edit: Option<&Edit>,
        stdin: &'a Blob,
    ) -> Option<Self> {
        let mut line = edit.map_or(String::new(), |Edit { offset, from, to }| {
            format!("{offset}\x1e{from}\x1e{to}\x1e")
        });
        for argument in arguments {
            line.extend([
                argument.to_str().filter(|text| !text.contains(['\0', '\x1e', '\x1f']))?,
                "\x1f",
            ]);
        }
        line.push('\n');
        (line.len() <= LONGEST_LINE).then_some(Self { line, stdin })
    }
}

/// A running server. The job's memory limit applies for as long as the process lives, and dropping
/// this ends the process.
pub(super) struct Server {
    helper: HelperHandle,
    requests: File,
    replies: File,
    /// This file shares its position with the server's stdin, so rewinding it rewinds both.
    stdin: File,
    stdout: PipeReader,
    stderr: PipeReader,
    drain: Drain,
    /// The part of the time limit that every fresh run spends on starting.
    start_up: Duration,
}

impl Server {
    /// Returns `None` if the server doesn't get ready. The named pipes are made in `folder`.
    pub(super) fn start(mut launch: Launch, folder: &Path) -> Result<Option<Self>> {
        const FOR_EVER: Duration = Duration::from_secs(365 * 86_400);
        let timeout = launch.limits.wall();
        launch.limits.time = FOR_EVER;
        launch.is_server = true;
        let names = ["JUDGE_REQUESTS", "JUDGE_REPLIES"];
        let paths = names.map(|name| folder.join(name));
        launch
            .env
            .extend(names.iter().zip(&paths).map(|(name, path)| (name.to_string(), path.into())));
        let [Ok(requests), Ok(replies)] = paths.each_ref().map(|path| named_pipe(path)) else {
            return Ok(None);
        };
        let stdin = Blob::default().to_file(&mut None)?;
        let ((stdout, out_writer), (stderr, err_writer)) = (io::pipe()?, io::pipe()?);
        let mut helper = HelperHandle::spawn()?;
        helper.start(launch, [stdin.as_fd(), out_writer.as_fd(), err_writer.as_fd()])?;
        let (drain, start_up) = Default::default();
        let mut server = Self { helper, requests, replies, stdin, stdout, stderr, drain, start_up };

        let (mut printed, mut warnings) = (Log::default(), Log::default());
        let greeting = server.wait(timeout, &mut printed, &mut warnings, &|| false)?;
        // What an import prints would be part of the output of every fresh run.
        let Some(&[start_up]) = greeting.as_deref().filter(|_| printed.text().is_empty()) else {
            return Ok(None);
        };
        Ok(Some(Self { start_up: Duration::from_micros(start_up.unsigned_abs()), ..server }))
    }

    /// Makes one run. Returns `None` unless the run ends well inside its limits, and after `None`
    /// the server must not be used again. The exit code is negative after a signal.
    pub(super) fn run(
        &mut self,
        workspace: &Workspace,
        request: &Request,
        stdout: &mut dyn Sink,
        stderr: &mut Log,
    ) -> Result<Option<Outcome>> {
        // Anything that is waiting now would be taken for part of this run.
        let idle = [self.replies.as_fd(), self.stdout.as_fd(), self.helper.as_fd()];
        if sys::readable(idle, Duration::ZERO)?.contains(&true) {
            return Ok(None);
        }
        self.set_input(request.stdin)?;
        let Limits { time, memory, .. } = workspace.job.limits;
        // Warm code runs faster than it would in a fresh process, so a warm run is trusted only if
        // it takes less than a quarter of the time.
        let timeout = time.saturating_sub(self.start_up) / 4;
        let started = Instant::now();
        self.requests.write_all(request.line.as_bytes())?;
        let reply = self.wait(timeout, stdout, stderr, &|| workspace.has_written_too_much())?;
        let Some(&[code, peak, cpu]) = reply.as_deref() else { return Ok(None) };
        let outcome = Outcome {
            could_not_set_modes: false,
            exit: Exit::Code(code as i32),
            stopped: None,
            cpu: Duration::from_micros(cpu.unsigned_abs()),
            wall: started.elapsed(),
            memory: peak.unsigned_abs(),
        };
        let is_well_inside = outcome.cpu.max(outcome.wall) < timeout
            && outcome.memory < memory / 4 * 3
            && !workspace.has_written_too_much();
        Ok(is_well_inside.then_some(outcome))
    }

    fn set_input(&mut self, input: &Blob) -> io::Result<()> {
        let mut len = 0;
        input.scan(0, |chunk| {
            self.stdin.write_all_at(chunk, len)?;
            len += chunk.len() as u64;
            Ok(true)
        })?;
        self.stdin.set_len(len)?;
        self.stdin.rewind()
    }

    /// Takes the output until the server's next line comes, and gives the numbers in that line.
    fn wait(
        &mut self,
        timeout: Duration,
        stdout: &mut dyn Sink,
        stderr: &mut Log,
        has_written_too_much: &dyn Fn() -> bool,
    ) -> io::Result<Option<Vec<i64>>> {
        let deadline = Instant::now() + timeout;
        let [mut has_replied] = sys::readable([self.replies.as_fd()], HEAD_START)?;
        while !has_replied {
            let (has_out, has_err, has_died);
            let awaited = [
                self.replies.as_fd(),
                self.stdout.as_fd(),
                self.stderr.as_fd(),
                self.helper.as_fd(),
            ];
            [has_replied, has_out, has_err, has_died] = sys::readable(awaited, POLL_INTERVAL)?;
            let fits = !has_out || self.drain.once(&self.stdout, stdout)?;
            if has_err {
                self.drain.once(&self.stderr, stderr)?;
            }
            // Only a signal cancels the run. If the result is merely no longer needed, the run goes
            // on, because starting a new server would cost more.
            let is_over = has_died || Instant::now() > deadline || caught_signal().is_some();
            if !fits || (!has_replied && (is_over || has_written_too_much())) {
                return Ok(None);
            }
        }
        let mut line = [0; LONGEST_LINE];
        let len = self.replies.read(&mut line)?;
        self.drain.all(&self.stderr, stderr)?;
        if !self.drain.all(&self.stdout, stdout)? {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line[..len]);
        Ok(line.split_whitespace().map(|number| number.parse().ok()).collect())
    }
}

/// Makes a named pipe and opens it at both ends, so that neither side waits for the other to open
/// it.
fn named_pipe(path: &Path) -> io::Result<File> {
    // An earlier server keeps its own pipe, which needs no name any more.
    let _ = fs::remove_file(path);
    sys::make_named_pipe(path)?;
    File::options().read(true).write(true).open(path)
}

/// A server that has made this many runs has paid for its start.
const WORTHWHILE_RUNS: u64 = 4;

/// A runner's servers, keyed by the role, the command and the folder of their jobs.
#[derive(Default)]
pub(super) struct Servers(HashMap<(Role, Vec<OsString>, PathBuf), Slot>);

/// One program's server, if it is running, and how well its servers have paid off so far.
#[derive(Default)]
pub(super) struct Slot {
    server: Option<Server>,
    /// The environment that the present server was started with. `runs` counts that server's runs.
    env: Vec<(String, OsString)>,
    runs: u64,
    /// How many servers in a row didn't pay for their start.
    wasted: u32,
    /// How many runs are left to fresh processes before another server is started.
    pause: u64,
}

impl Servers {
    /// A server that was started with other variables than the job's is ended.
    pub(super) fn slot(&mut self, workspace: &Workspace) -> &mut Slot {
        let job = workspace.job;
        let slot =
            self.0.entry((job.role, job.words.clone(), workspace.folder.clone())).or_default();
        if slot.env != job.env {
            (slot.server, slot.env) = (None, job.env.clone());
        }
        slot
    }
}

impl Slot {
    /// Has the server make a run, and `start`s one if need be. Either closure gives `None` for a server
    /// that has failed. Pauses grow fourfold, so a program that can't run warm costs only a few starts.
    pub(super) fn serve<T>(
        &mut self,
        start: impl FnOnce() -> Result<Option<Server>>,
        run: impl FnOnce(&mut Server) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        if self.pause > 0 {
            self.pause -= 1;
            return Ok(None);
        }
        let mut server = self.server.take();
        if server.is_none() {
            (server, self.runs) = (start()?, 0);
        }
        let result = server.as_mut().map(run).transpose()?.flatten();
        if result.is_some() {
            (self.server, self.runs) = (server, self.runs + 1);
            if self.runs >= WORTHWHILE_RUNS {
                self.wasted = 0;
            }
        } else if self.runs < WORTHWHILE_RUNS {
            self.wasted += 1;
            self.pause = 4u64.saturating_pow(self.wasted);
        }
        Ok(result)
    }
}
