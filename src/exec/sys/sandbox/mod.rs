//! Confines the jobs of one helper, without privileges. `spawn` applies it to each job.
//!
//! `paths` has Landlock limit files and signals, for each job anew. `filter` has seccomp refuse the system
//! calls that Landlock doesn't cover, and `supervisor` answers those that are harmless only for the job's own
//! files and processes. Installing a filter takes a tenth as long as a small program runs, so the helper takes it
//! on once, and its children inherit it. Such a helper can start no job outside the sandbox any more.
//!
//! `writes` is the far lighter limit on sources that run outside the sandbox.

mod calls;
mod filter;
mod paths;
mod supervisor;
mod writes;

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::thread::{CapabilitySet, CapabilitySets};

pub(in crate::exec) use paths::write_only_in;
pub(in crate::exec) use writes::limit_writes;

use crate::exec::Access;

pub(in crate::exec) struct Sandbox {
    password: filter::Password,
    writable: supervisor::Writable,
    pub has_supervisor: bool,
}

/// The restrictions that a child applies to itself before it executes a job.
pub(in crate::exec) struct Bounds {
    password: filter::Password,
    ruleset: OwnedFd,
    largest_file: u64,
    signals: Option<filter::SignalFilter>,
}

impl Sandbox {
    /// Confines the calling thread, which can't be undone.
    pub(in crate::exec) fn enter() -> io::Result<Self> {
        let (landlock, password) = (paths::version()?, [fastrand::u32(..), fastrand::u32(..)]);
        let (writable, listeners) = supervisor::start(supervisor::confine)?;
        // Capabilities are dropped because with them root could read the memory and the environment
        // of any process.
        let none = CapabilitySet::empty();
        let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
        rustix::thread::set_capabilities(None, sets)?;
        rustix::thread::set_no_new_privs(true)?;
        let listener = filter::install(password, landlock)?;
        let has_supervisor = listener.is_some();
        listener.map_or(Ok(()), |fd| listeners.send(fd)).map_err(io::Error::other)?;
        Ok(Self { password, writable, has_supervisor })
    }

    /// Makes `access` the rule for the jobs that start from now on.
    pub(in crate::exec) fn bounds(&self, access: &Access) -> io::Result<Bounds> {
        self.writable.set(&access.writable);
        let hard = rustix::process::getrlimit(rustix::process::Resource::Fsize).maximum;
        let largest_file = access.most_bytes.min(hard.unwrap_or(u64::MAX));
        let is_covered = self.has_supervisor || calls::Action::Signal.is_left_to(paths::version()?);
        let signals = (!is_covered).then(filter::SignalFilter::new).transpose()?;
        Ok(Bounds {
            password: self.password,
            ruleset: paths::ruleset(access)?,
            largest_file,
            signals,
        })
    }
}

impl Bounds {
    /// Confines the caller and makes it lead a process group. This runs between `clone` and
    /// `execve`, so it takes no lock and allocates nothing.
    pub(super) fn apply(&self) -> bool {
        let size = self.largest_file as libc::rlim_t;
        let [first, second] = self.password.map(libc::c_ulong::from);
        let this_process: libc::c_ulong = 0;
        // SAFETY: the one pointer is to a live value.
        unsafe {
            libc::syscall(libc::SYS_setpgid, this_process, this_process, first, second) == 0
                && libc::setrlimit(
                    libc::RLIMIT_FSIZE,
                    &libc::rlimit { rlim_cur: size, rlim_max: size },
                ) == 0
                && libc::syscall(libc::SYS_landlock_restrict_self, self.ruleset.as_raw_fd(), 0) == 0
                && self.signals.iter().all(filter::SignalFilter::apply)
        }
    }
}
