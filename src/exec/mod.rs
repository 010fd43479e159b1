//! Runs one process under limits, and says what happened to it.
//!
//! `toolchain`, `grade` and `commands` describe a [`Job`] and hand it to a [`Runner`]. Each runner
//! spawns through a small helper process of its own, because a child inherits its parent's peak
//! memory in the kernel's accounting, and the judge may be large.

mod access;
mod backup;
mod cancel;
mod dialogue;
#[cfg(test)]
pub(crate) mod fake;
mod folder;
mod handle;
pub(crate) mod helper;
mod job;
mod link;
mod machine;
mod meter;
mod process_runner;
mod processes;
mod runner;
mod scratch;
mod server;
mod sink;
#[allow(unsafe_code)]
mod sys;
mod watchdog;
mod write_limit;

use std::fmt;
use std::time::Duration;

pub(crate) use access::{Access, MOST_FILES, MOST_PROCESSES, MOST_THREADS};
pub(crate) use backup::Backup;
pub(crate) use cancel::{Cancel, catch_signals, caught_signal};
pub(crate) use folder::{Contents, Folder, Layout, plan};
pub(crate) use job::{Job, Role};
use link::Partner;
pub(crate) use machine::machine_limit_met;
pub(crate) use process_runner::ProcessRunner;
pub(crate) use runner::{Dialogue, Finished, Runner};
pub(crate) use scratch::{private_path, with_real_paths};
use serde::{Deserialize, Serialize};
pub(crate) use server::{Edit, Request};
pub(crate) use sink::{Capture, Log, Sink};
pub(crate) use sys::{own_binary, unblock_signals};
pub(crate) use write_limit::is_read_only;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub exit: Exit,
    /// Why the judge ended the process, if it did.
    pub stopped: Option<Stop>,
    /// It ran in a sandbox without a supervisor.
    pub could_not_set_modes: bool,
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Exit {
    Code(i32),
    Signal(i32),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    /// Only a job in the sandbox is stopped for `Disk` or `Processes`.
    Disk,
    Processes,
    Cancelled,
}

impl Exit {
    pub(crate) const SUCCESS: Self = Self::Code(0);
}

impl Default for Exit {
    fn default() -> Self {
        Self::SUCCESS
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let signal = match *self {
            Self::Code(code) => return write!(f, "exit code {code}"),
            Self::Signal(signal) => signal,
        };
        let meaning = match signal {
            libc::SIGSEGV => " (segmentation fault)",
            libc::SIGABRT => " (aborted)",
            libc::SIGFPE => " (arithmetic error, such as division by zero)",
            libc::SIGILL | libc::SIGTRAP => " (a failed runtime check, or a missing return)",
            libc::SIGXFSZ => " (a file grew too large)",
            libc::SIGKILL => " (from outside the judge; the machine may be out of memory)",
            _ => "",
        };
        match signal_hook::low_level::signal_name(signal) {
            Some(name) => write!(f, "killed by {name}{meaning}"),
            None => write!(f, "killed by signal {signal}"),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.stopped {
            Some(reason) => write!(f, "stopped by the judge ({reason:?})")?,
            None => write!(f, "{}", self.exit)?,
        }
        write!(f, " after {:.1?} of CPU time", self.cpu)
    }
}
