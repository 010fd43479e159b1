//! Runs a solution and an interactor against each other, with the judge passing on what each writes.
//!
//! Neither program is killed by writing to the other, and each sees the end of its input when the
//! other has closed its stdout. There is one exception: unless the solution has ended well, the
//! interactor sees the end only once it has read everything and waits for more. That lets the judge
//! tell a rejected answer from a rejection that was caused by the end of the input.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};

use super::cancel::POLL_INTERVAL;
use super::handle::HelperHandle;
use super::link::Launch;
use super::scratch::Workspace;
use super::{Cancel, Dialogue, Exit, Finished, Job, Log, Outcome, Partner, Stop, processes, sys};
use crate::base::Result;

const CHUNK: usize = 64 << 10;
/// How long an interactor may go on after the solution has passed a limit.
const GRACE: Duration = Duration::from_secs(1);

/// An interactor that has had nothing to do for this long is waiting for the solution.
const IDLE: Duration = Duration::from_millis(100);

/// One of the two programs, with the judge's ends of its pipes.
struct Side<'a> {
    job: &'a Job,
    workspace: Workspace<'a>,
    helper: HelperHandle,
    mark: &'static [u8],
    stdin: Option<PipeWriter>,
    /// `None` once the program has closed its stdout, or has ended.
    stdout: Option<PipeReader>,
    stderr: PipeReader,
    /// The program's ends of these pipes.
    its_stdin: PipeReader,
    _its_stderr: PipeWriter,
    idle_since: Option<Instant>,
    /// The bytes that the other side has written and that this side's stdin hasn't taken yet.
    pending: Vec<u8>,
    written: u64,
    log: Log,
    outcome: Option<Outcome>,
    stopped: Option<Stop>,
}

impl<'a> Side<'a> {
    fn start(
        (launch, workspace, mut helper): (Launch, Workspace<'a>, HelperHandle),
        other_helper: i32,
        mark: &'static [u8],
    ) -> Result<Self> {
        let ((its_stdin, stdin), (stdout, its_stdout), (stderr, its_stderr)) =
            (io::pipe()?, io::pipe()?, io::pipe()?);
        for pipe in [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()] {
            rustix::io::ioctl_fionbio(pipe, true).map_err(io::Error::from)?;
        }
        let partner = Some(Partner { helper: other_helper, relay: sys::thread_id() });
        helper.start(
            Launch { partner, ..launch },
            [its_stdin.as_fd(), its_stdout.as_fd(), its_stderr.as_fd()],
        )?;
        Ok(Self {
            job: workspace.job,
            workspace,
            helper,
            mark,
            stdin: Some(stdin),
            stdout: Some(stdout),
            stderr,
            its_stdin,
            _its_stderr: its_stderr,
            idle_since: None,
            pending: Vec::new(),
            written: 0,
            log: Log::default(),
            outcome: None,
            stopped: None,
        })
    }

    fn stop(&mut self, reason: Stop) {
        if self.outcome.is_none() && self.stopped.is_none() {
            self.helper.stop(*self.stopped.insert(reason));
        }
    }

    /// Reads what this side has written, and passes it on to `other`. While the queue of `other` is
    /// full, this side has to wait, as it would with a direct pipe.
    fn listen(&mut self, other: &mut Side, transcript: &mut Transcript) -> io::Result<()> {
        self.log.push(&read_available(&self.stderr)?.unwrap_or_default());
        if let Some(stdout) =
            self.stdout.as_ref().filter(|_| other.pending.len() < CHUNK || self.outcome.is_some())
        {
            let bytes = read_available(stdout)?;
            if bytes.is_none() || self.outcome.is_some() {
                self.stdout = None;
            }
            let bytes = bytes.unwrap_or_default();
            transcript.add(self.mark, &bytes);
            self.written += bytes.len() as u64;
            other.pending.extend(bytes);
        }
        if other.outcome.is_some() {
            other.pending.clear();
        }
        if let Some(mut stdin) = other.stdin.as_ref().filter(|_| !other.pending.is_empty()) {
            match stdin.write(&other.pending) {
                Ok(len) => drop(other.pending.drain(..len)),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Whether this side's stdin is still open, although it has been given all that `other` will
    /// ever write.
    fn should_close_stdin(&self, other: &Side) -> bool {
        self.stdin.is_some() && other.stdout.is_none() && self.pending.is_empty()
    }

    fn has_ended_well(&self) -> bool {
        self.outcome
            .is_some_and(|outcome| outcome.exit == Exit::SUCCESS && outcome.stopped.is_none())
    }

    fn is_waiting_for_input(&mut self) -> bool {
        let is_idle = rustix::io::ioctl_fionread(&self.its_stdin) == Ok(0)
            && !processes::is_busy(self.helper.id());
        self.idle_since = is_idle.then(|| self.idle_since.unwrap_or_else(Instant::now));
        self.idle_since.is_some_and(|since| since.elapsed() >= IDLE)
    }

    /// The descriptors to poll for this side. The first one becomes ready when the program has
    /// ended.
    fn awaited(&self, other: &Side) -> Vec<PollFd<'_>> {
        if self.outcome.is_some() {
            return Vec::new();
        }
        let mut fds = vec![
            PollFd::new(&self.helper, PollFlags::IN),
            PollFd::new(&self.stderr, PollFlags::IN),
        ];
        let stdout = self.stdout.as_ref().filter(|_| other.pending.len() < CHUNK);
        fds.extend(stdout.map(|stdout| PollFd::new(stdout, PollFlags::IN)));
        fds.extend(
            self.stdin
                .as_ref()
                .filter(|_| !self.pending.is_empty())
                .map(|stdin| PollFd::new(stdin, PollFlags::OUT)),
        );
        fds
    }
}

/// Reads all that the pipe holds now. Returns `None` once the writer has closed the pipe.
fn read_available(mut pipe: &PipeReader) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = vec![0; (rustix::io::ioctl_fionread(pipe)? as usize).max(1)];
    match pipe.read(&mut bytes) {
        Ok(len) => bytes.truncate(len),
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(Some(Vec::new())),
        Err(error) => return Err(error),
    }
    Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
}

#[derive(Default)]
struct Transcript {
    log: Log,
    /// The mark of the side that is in the middle of a line.
    speaker: Option<&'static [u8]>,
}

impl Transcript {
    fn add(&mut self, mark: &'static [u8], bytes: &[u8]) {
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.speaker != Some(mark) {
                self.log.push(if self.speaker.is_some() { b"\n" } else { b"" });
                self.log.push(mark);
            }
            self.log.push(line);
            self.speaker = (!line.ends_with(b"\n")).then_some(mark);
        }
    }
}

/// Runs both to their ends, as [`super::Runner::converse`] describes, and gives their helpers back.
pub(super) fn run(
    [solution, interactor]: [(Launch, Workspace, HelperHandle); 2],
    rejects: &dyn Fn(Exit, &Log) -> bool,
    has_crashed: &dyn Fn(&Log) -> bool,
    cancel: &Cancel,
    idle_helpers: &mut Vec<HelperHandle>,
) -> Result<Dialogue> {
    let ids = [solution.2.id(), interactor.2.id()];
    let mut interactor = Side::start(interactor, ids[0], b"< ")?;
    let mut solution = Side::start(solution, ids[1], b"> ")?;
    let (mut transcript, mut interactor_ended_first, mut deadline) =
        (Transcript::default(), false, None);

    while solution.outcome.is_none() || interactor.outcome.is_none() {
        let (mut fds, others) = (interactor.awaited(&solution), solution.awaited(&interactor));
        let starts = [
            interactor.outcome.is_none().then_some(0),
            solution.outcome.is_none().then_some(fds.len()),
        ];
        fds.extend(others);
        sys::poll(&mut fds, POLL_INTERVAL)?;
        let [interactor_ended, solution_ended] =
            starts.map(|start| start.is_some_and(|at| !fds[at].revents().is_empty()));
        if interactor_ended {
            interactor_ended_first = interactor.stdin.is_some();
            let outcome = interactor.outcome.insert(interactor.helper.outcome(interactor.job)?);
            interactor.log.push(&read_available(&interactor.stderr)?.unwrap_or_default());
            if interactor_ended_first && rejects(outcome.exit, &interactor.log) {
                solution.stop(Stop::Cancelled);
            }
        }
        if solution_ended {
            let outcome = solution.outcome.insert(solution.helper.outcome(solution.job)?);
            deadline = outcome.stopped.map(|_| Instant::now() + GRACE);
        }
        solution.listen(&mut interactor, &mut transcript)?;
        interactor.listen(&mut solution, &mut transcript)?;
        if solution.should_close_stdin(&interactor) {
            solution.stdin = None;
        }
        if interactor.should_close_stdin(&solution)
            && interactor.outcome.is_none()
            && ((solution.has_ended_well() && !has_crashed(&solution.log))
                || interactor.is_waiting_for_input())
        {
            interactor.stdin = None;
        }
        if solution.written > solution.job.limits.output {
            solution.stop(Stop::Output);
        }
        if cancel.is_set() || deadline.is_some_and(|deadline| Instant::now() > deadline) {
            solution.stop(Stop::Cancelled);
            interactor.stop(Stop::Cancelled);
        }
    }

    let solution_was_silent = solution.written == 0;
    let has_flooded = solution.written > solution.job.limits.output;
    let [mut solution, interactor] = [solution, interactor].map(|side| {
        idle_helpers.push(side.helper);
        Finished {
            outcome: side.outcome.unwrap_or_default(),
            stderr: side.log,
            written: side.workspace.leave(),
        }
    });
    solution.outcome.stopped = has_flooded.then_some(Stop::Output).or(solution.outcome.stopped);
    Ok(Dialogue {
        solution,
        interactor,
        interactor_ended_first,
        solution_was_silent,
        transcript: transcript.log,
    })
}
