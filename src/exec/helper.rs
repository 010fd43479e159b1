//! The helper process: starts each job, waits for it, and leaves none of its processes behind.
//!
//! It outlives a judge that is killed: the closed socket is its cue to clean up and exit.

use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::process::Resource;

use super::cancel::ENDING_SIGNALS;
use super::link::{Instruction, Launch, LaunchResult, Link, StartError};
use super::meter::Meter;
use super::processes::{ProcessTree, Sample};
use super::sys::{self, Reaped};
use super::watchdog::Watchdog;
use super::{Exit, Outcome, Stop, write_limit};
use crate::base::files;

/// The first argument that turns the binary into a helper.
pub(crate) const ARGUMENT: &str = "--internal-helper";

/// A process stuck in the kernel can't be killed, and mustn't hang the run.
const SWEEP_TIMEOUT: Duration = Duration::from_secs(5);

const SPIN_TIME: Duration = Duration::from_micros(300);

const SERVER_INTERVAL: Duration = Duration::from_millis(100);

struct Helper {
    link: Link,
    /// Readable after a SIGCHLD.
    child_ended: UnixStream,
    tree: ProcessTree,
    was_told_to_quit: bool,
    limits_writes: bool,
    #[cfg(target_os = "linux")]
    spawner: sys::spawn::Spawner,
}

/// Serves jobs from the socket on stdin until it closes.
pub(crate) fn serve() -> io::Result<()> {
    sys::stop_ignoring_signals();
    let (child_ended, notifier) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(signal_hook::consts::SIGCHLD, notifier)?;
    for signal in ENDING_SIGNALS {
        // A handler, unlike ignoring the signal, isn't passed on to the jobs.
        signal_hook::flag::register(signal, Arc::default())?;
    }
    sys::rename_helper();
    sys::set_limit(Resource::Core, 0);
    [Resource::As, Resource::Data, Resource::Cpu, Resource::Fsize]
        .into_iter()
        .for_each(sys::lift_limit);
    let link = Link(io::stdin().as_fd().try_clone_to_owned()?.into());
    let mut helper = Helper {
        link,
        child_ended,
        tree: ProcessTree::new(),
        was_told_to_quit: false,
        limits_writes: false,
        #[cfg(target_os = "linux")]
        spawner: sys::spawn::Spawner::new()?,
    };
    #[cfg(target_os = "linux")]
    sys::shed::shed_memory();
    let mut last = None;
    let ending = helper.serve(&mut last);
    // A reply may have failed before the judge's last message was read.
    while helper.receive().is_ok() {}
    if let Some(scratch) =
        last.and_then(|launch| launch.scratch).filter(|_| !helper.was_told_to_quit)
    {
        files::remove_all(&scratch)?;
    }
    ending
}

impl Helper {
    fn serve(&mut self, last: &mut Option<Launch>) -> io::Result<()> {
        loop {
            let (request, files) = self.receive()?;
            let job = match request {
                Instruction::Start(job) => {
                    sys::set_limit(Resource::Stack, job.limits.stack());
                    #[cfg(target_os = "linux")]
                    self.spawner.forget_last_job();
                    last.insert(job)
                }
                Instruction::Again => last.as_mut().ok_or(io::ErrorKind::InvalidData)?,
                Instruction::Stop(_) | Instruction::Quit => continue,
            };
            let reply: LaunchResult = match job.access.as_ref().map(|_| self.enter_sandbox()) {
                Some(Err(error)) => Err(StartError::NoSandbox(error.to_string())),
                _ => self.run(job, files).map_err(|error| StartError::Other(error.to_string())),
            };
            self.link.send(&reply, &[])?;
            self.stay_awake()?;
        }
    }

    /// Spins for a moment, since the next job mostly comes at once, and waking an idle core takes
    /// longer.
    fn stay_awake(&self) -> io::Result<()> {
        let started = Instant::now();
        while started.elapsed() < SPIN_TIME
            && sys::readable([self.link.as_fd()], Duration::ZERO)? == [false]
        {
            std::thread::yield_now();
        }
        Ok(())
    }

    fn receive(&mut self) -> io::Result<(Instruction, Vec<OwnedFd>)> {
        let (request, files) = self.link.receive()?;
        self.was_told_to_quit |= matches!(request, Instruction::Quit);
        Ok((request, files))
    }

    fn enter_sandbox(&mut self) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        if self.tree.adopts_orphans() {
            return self.spawner.enter_sandbox();
        }
        Err(io::Error::other("it isn't Linux, or /proc doesn't list the children of a process"))
    }

    fn run(&mut self, job: &Launch, files: Vec<OwnedFd>) -> io::Result<Outcome> {
        let stdio =
            <[OwnedFd; 3]>::try_from(files).map_err(|_| io::Error::other("too many open files"))?;
        if job.limits_writes && !self.limits_writes {
            sys::limit_writes(write_limit::temporary_folders())?;
            self.limits_writes = true;
        }
        let mut meter = job.access.as_ref().map(|access| Meter::start(access, &stdio[0]));
        let started = Instant::now();
        let leader = self.spawn(job, &stdio)?;
        // In a dialogue, the other side must see the end of a stream that the job has closed.
        let outputs: Vec<OwnedFd> =
            stdio.into_iter().skip(1).filter(|_| job.partner.is_none()).collect();
        let mut outcome = self.supervise(leader, job, &outputs, started, meter.as_mut());
        // The kernel itself ends a job with one file that is too large.
        if meter.is_some() && outcome.exit == Exit::Signal(libc::SIGXFSZ) {
            outcome.stopped.get_or_insert(Stop::Disk);
        }
        #[cfg(target_os = "linux")]
        {
            outcome.could_not_set_modes = self.spawner.lacks_supervisor();
        }
        Ok(outcome)
    }

    fn spawn(&mut self, job: &Launch, stdio: &[OwnedFd; 3]) -> io::Result<i32> {
        #[cfg(target_os = "linux")]
        if self.tree.adopts_orphans() {
            return self.spawner.spawn(job, stdio);
        }
        let [stdin, stdout, stderr] = stdio;
        let mut command = Command::new(&job.words[0]);
        command.args(&job.words[1..]).envs(job.env.iter().map(|(name, value)| (name, value)));
        command
            .current_dir(&job.folder)
            .process_group(0)
            .stdin(stdin.try_clone()?)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        Ok(command.spawn()?.id() as i32)
    }

    fn supervise(
        &mut self,
        leader: i32,
        job: &Launch,
        outputs: &[OwnedFd],
        started: Instant,
        mut meter: Option<&mut Meter>,
    ) -> Outcome {
        self.tree.forget_last_job();
        let mut outcome = Outcome::default();
        // A server is sampled less often: its samples only have to catch runaway memory, and a
        // search runs several servers on each core.
        let interval = if job.is_server { SERVER_INTERVAL } else { self.tree.interval() };
        let mut watchdog = Watchdog::new(job.limits, started, interval);
        let mut ended = None;
        while ended.is_none() && outcome.stopped.is_none() {
            let ready =
                sys::readable([self.child_ended.as_fd(), self.link.as_fd()], watchdog.until_due());
            let [child_ended, request] = ready.unwrap_or_default();
            if child_ended {
                let _ = self.child_ended.read(&mut [0; 256]);
                if !collect(leader, &mut outcome, &mut ended)
                    && ended.is_some()
                    && self.tree.adopts_orphans()
                {
                    return finish(outcome, started, ended, &watchdog);
                }
            }
            if request {
                outcome.stopped = match self.receive() {
                    Ok((Instruction::Stop(reason), _)) => Some(reason),
                    _ => Some(Stop::Cancelled),
                };
            } else if ended.is_none() && watchdog.until_due().is_zero() {
                outcome.stopped = meter.as_mut().and_then(|meter| meter.check());
                if outcome.stopped.is_some() {
                    break;
                }
                let sample = self.tree.take(leader, job.partner);
                // With a full pipe the job waits for the judge, which may have been stopped by Ctrl-Z.
                let is_runnable = sample.is_runnable || outputs.iter().any(sys::is_full);
                outcome.stopped = watchdog.check(Sample { is_runnable, ..sample }, outcome.cpu);
            }
        }
        self.sweep(leader, &mut outcome, &mut ended);
        finish(outcome, started, ended, &watchdog)
    }

    /// Kills whatever is left of the job, and adds its use to the outcome.
    fn sweep(&mut self, leader: i32, outcome: &mut Outcome, ended: &mut Option<Instant>) {
        let deadline = Instant::now() + SWEEP_TIMEOUT;
        loop {
            sys::kill_group(leader);
            self.tree.survivors(leader).into_iter().for_each(sys::kill);
            if !collect(leader, outcome, ended) || Instant::now() > deadline {
                return;
            }
            if let Ok([true]) = sys::readable([self.child_ended.as_fd()], Duration::from_millis(5))
            {
                let _ = self.child_ended.read(&mut [0; 256]);
            }
        }
    }
}

/// Reaps the children that have ended; true if others remain.
fn collect(leader: i32, outcome: &mut Outcome, ended: &mut Option<Instant>) -> bool {
    loop {
        match sys::reap() {
            Reaped::Child { pid, exit, cpu, memory } => {
                outcome.cpu += cpu;
                outcome.memory = outcome.memory.max(memory);
                if pid == leader {
                    outcome.exit = exit;
                    *ended = Some(Instant::now());
                }
            }
            Reaped::StillRunning => return true,
            Reaped::NoChildren => return false,
        }
    }
}

fn finish(
    outcome: Outcome,
    started: Instant,
    ended: Option<Instant>,
    watchdog: &Watchdog,
) -> Outcome {
    Outcome {
        wall: ended.unwrap_or_else(Instant::now) - started,
        cpu: outcome.cpu.max(watchdog.cpu()),
        memory: outcome.memory.max(watchdog.peak_memory()),
        ..outcome
    }
}
