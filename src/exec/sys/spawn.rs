//! Starts a job's process on Linux, more cheaply than `Command` and with a true memory figure.
//!
//! A child that borrows the helper's memory until it executes starts fastest, but the kernel then
//! counts the helper's peak as the child's. So a helper that has grown gives the child a copy instead.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, OsString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::ptr;
use std::sync::atomic::{AtomicI32, Ordering};

use super::sandbox::{Bounds, Sandbox};
use crate::exec::link::Launch;

const STACK: usize = 64 << 10;

/// A helper whose peak is above this no longer lends its memory. The smallest programs take 1 MiB,
/// so no memory figure is off by more than 4 MiB.
const LARGEST_LENDER_KIB: u64 = 5 << 10;

pub(in crate::exec) struct Spawner {
    environment: BTreeMap<OsString, CString>,
    stack: Vec<u128>,
    /// Why the child couldn't execute. This lies in a shared page, so that a child can write it
    /// even if it has its own copy of the helper's memory.
    errno: &'static AtomicI32,
    lends_memory: bool,
    spawned: u64,
    last: Option<Command>,
    sandbox: Option<Sandbox>,
}

/// A job as `execve` takes it.
struct Command {
    words: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    folder: CString,
    bounds: Option<Bounds>,
    /// Keeps alive the strings that the pointers lead to, other than those of the spawner's own
    /// environment.
    _strings: [Vec<CString>; 2],
}

struct ChildSetup<'a> {
    command: &'a Command,
    stdio: [c_int; 3],
    errno: &'a AtomicI32,
}

impl Spawner {
    pub(in crate::exec) fn new() -> io::Result<Self> {
        let (access, sharing) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_ANONYMOUS);
        // SAFETY: a new mapping is aligned and zeroed, and this one is never unmapped.
        let errno = unsafe {
            match libc::mmap(ptr::null_mut(), size_of::<AtomicI32>(), access, sharing, -1, 0) {
                libc::MAP_FAILED => return Err(io::Error::last_os_error()),
                page => AtomicI32::from_ptr(page.cast()),
            }
        };
        let entries =
            std::env::vars_os().map(|(name, value)| Ok((name.clone(), assignment(&name, &value)?)));
        let environment = entries.collect::<io::Result<_>>()?;
        Ok(Self {
            environment,
            stack: vec![0; STACK / size_of::<u128>()],
            errno,
            lends_memory: true,
            spawned: 0,
            last: None,
            sandbox: None,
        })
    }

    /// After this call, the spawner can start only jobs that run in the sandbox.
    pub(in crate::exec) fn enter_sandbox(&mut self) -> io::Result<()> {
        if self.sandbox.is_none() {
            self.sandbox = Some(Sandbox::enter()?);
        }
        Ok(())
    }

    pub(in crate::exec) fn lacks_supervisor(&self) -> bool {
        self.sandbox.as_ref().is_some_and(|sandbox| !sandbox.has_supervisor)
    }

    /// Until this is called, the next job is taken to be the same as the last.
    pub(in crate::exec) fn forget_last_job(&mut self) {
        self.last = None;
    }

    fn prepare(&self, job: &Launch) -> io::Result<Command> {
        let words = job
            .words
            .iter()
            .map(|word| CString::new(word.as_bytes()))
            .collect::<Result<Vec<_>, _>>()?;
        let added = job
            .env
            .iter()
            .map(|(name, value)| assignment(name.as_ref(), value))
            .collect::<io::Result<Vec<_>>>()?;
        let bounds = match (&self.sandbox, &job.access) {
            (Some(sandbox), Some(access)) => Some(sandbox.bounds(access)?),
            (None, None) => None,
            _ => return Err(io::Error::other("its helper is on the wrong side of the sandbox")),
        };
        let inherited = self.environment.iter().filter(|(name, _)| {
            job.access.is_none() && job.env.iter().all(|(added, _)| **name != **added)
        });
        Ok(Command {
            bounds,
            words: pointers(words.iter()),
            environment: pointers(inherited.map(|(_, entry)| entry).chain(&added)),
            folder: CString::new(job.folder.as_os_str().as_bytes())?,
            _strings: [words, added],
        })
    }

    /// The child leads a process group of its own, and dies with the helper.
    pub(in crate::exec) fn spawn(&mut self, job: &Launch, stdio: &[OwnedFd; 3]) -> io::Result<i32> {
        let command = self.last.take().map_or_else(|| self.prepare(job), Ok)?;
        self.spawned += 1;
        if self.spawned.is_power_of_two() {
            self.lends_memory = own_peak_kib().is_some_and(|kib| kib <= LARGEST_LENDER_KIB);
            if !self.lends_memory {
                // The helper may have grown only through code that it needs once, such as the code
                // that enters the sandbox.
                super::shed::shed_memory();
            }
        }
        let command = self.last.insert(command);
        let mut setup = ChildSetup {
            command,
            stdio: stdio.each_ref().map(AsRawFd::as_raw_fd),
            errno: self.errno,
        };
        let flags =
            libc::SIGCHLD | libc::CLONE_VFORK | if self.lends_memory { libc::CLONE_VM } else { 0 };
        // SAFETY: with CLONE_VFORK this thread sleeps until the child has executed or
        // ended, so the setup and the stack outlive their use.
        let pid = unsafe {
            libc::clone(
                execute,
                self.stack.as_mut_ptr_range().end.cast(),
                flags,
                (&raw mut setup).cast(),
            )
        };
        match self.errno.swap(0, Ordering::SeqCst) {
            _ if pid < 0 => Err(io::Error::last_os_error()),
            0 => Ok(pid),
            errno => {
                let _ = rustix::process::wait(rustix::process::WaitOptions::empty());
                Err(io::Error::from_raw_os_error(errno))
            }
        }
    }
}

extern "C" fn execute(setup: *mut c_void) -> c_int {
    // SAFETY: `setup` is the live setup, whose lists end in null. These calls take no lock and allocate
    // nothing. The files are all above 2, since the helper's own stdio is open.
    unsafe {
        let setup = &*setup.cast::<ChildSetup>();
        let Command { words, environment, folder, bounds, .. } = setup.command;
        // Rust ignores SIGPIPE, and an ignored signal would stay so.
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
        let is_wired = (0..).zip(setup.stdio).all(|(target, file)| libc::dup2(file, target) >= 0);
        let is_bound = bounds.as_ref().map_or_else(|| libc::setpgid(0, 0) == 0, Bounds::apply);
        if is_wired && is_bound && libc::chdir(folder.as_ptr()) == 0 {
            libc::execve(words[0], words.as_ptr(), environment.as_ptr());
        }
        setup.errno.store(*libc::__errno_location(), Ordering::SeqCst);
        libc::_exit(127)
    }
}

fn assignment(name: &OsStr, value: &OsStr) -> io::Result<CString> {
    Ok(CString::new([name.as_bytes(), b"=", value.as_bytes()].concat())?)
}

fn pointers<'a>(strings: impl Iterator<Item = &'a CString>) -> Vec<*const c_char> {
    strings.map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}

/// The helper's own peak memory. `getrusage` would give the judge's, which the helper has
/// inherited.
fn own_peak_kib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}
