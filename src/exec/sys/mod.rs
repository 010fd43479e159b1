//! The system calls that need `unsafe`, or that differ between systems. Only `exec` calls them,
//! apart from the two functions that it re-exports.

mod notice;
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(target_os = "linux")]
pub(super) mod shed;
#[cfg(target_os = "linux")]
pub(super) mod spawn;

use std::ffi::CString;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{Pid, Resource, Rlimit, Signal};

#[cfg(not(target_os = "linux"))]
pub(super) use self::limit_writes as write_only_in;
pub(super) use notice::{FolderWatch, is_awaited, lease};
#[cfg(target_os = "linux")]
pub(super) use sandbox::{limit_writes, write_only_in};

use super::Exit;

#[cfg(not(target_os = "linux"))]
pub(super) fn limit_writes(_writable: &[PathBuf]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(super) enum Reaped {
    Child { pid: i32, exit: Exit, cpu: Duration, memory: u64 },
    StillRunning,
    NoChildren,
}

/// Collects one child that has ended, without waiting.
pub(super) fn reap() -> Reaped {
    let mut status = 0;
    let mut usage = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: both pointers are to live values, and all zeros is a valid `rusage`.
    let (pid, usage) = unsafe {
        (libc::wait4(-1, &mut status, libc::WNOHANG, usage.as_mut_ptr()), usage.assume_init())
    };
    match pid {
        0 => return Reaped::StillRunning,
        ..0 => return Reaped::NoChildren,
        _ => {}
    }
    let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
    let exit = match libc::WIFSIGNALED(status) {
        true => Exit::Signal(libc::WTERMSIG(status)),
        false => Exit::Code(libc::WEXITSTATUS(status)),
    };
    let rss_unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    Reaped::Child {
        pid,
        exit,
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        memory: usage.ru_maxrss as u64 * rss_unit,
    }
}

pub(super) fn is_ignored(signal: i32) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: a null new action only queries, and all zeros is a valid `sigaction`.
    unsafe {
        libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

/// Undoes what the judge's parent may have left: blocked signals, and children that vanish unreaped.
pub(crate) fn unblock_signals() {
    let mut none = MaybeUninit::<libc::sigset_t>::zeroed();
    // SAFETY: the set is live, and is filled before it is read.
    unsafe {
        libc::sigemptyset(none.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, none.as_ptr(), std::ptr::null_mut());
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
    }
}

/// An ignored signal would stay so in every job. Rust itself ignores SIGPIPE, and each job gets that back.
pub(super) fn stop_ignoring_signals() {
    for signal in (1..32).filter(|&signal| signal != libc::SIGPIPE && is_ignored(signal)) {
        // SAFETY: the default action runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

/// The CPU time of a live process, without that of its children.
pub(super) fn own_cpu_time(_pid: i32) -> Option<Duration> {
    #[cfg(target_os = "linux")]
    {
        let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
        // SAFETY: both pointers are to live values.
        let is_read = unsafe {
            libc::clock_getcpuclockid(_pid, &mut clock) == 0
                && libc::clock_gettime(clock, &mut time) == 0
        };
        is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
    #[cfg(not(target_os = "linux"))]
    None
}

/// Whether a writer would have to wait for the reader.
pub(super) fn is_full(pipe: impl AsFd) -> bool {
    let mut polled = [PollFd::new(&pipe, PollFlags::OUT)];
    poll(&mut polled, Duration::ZERO).is_ok() && polled[0].revents().is_empty()
}

pub(super) fn kill(pid: i32) {
    let _ = Pid::from_raw(pid).map(|pid| rustix::process::kill_process(pid, Signal::KILL));
}

pub(super) fn kill_group(leader: i32) {
    let _ = Pid::from_raw(leader).map(|pid| rustix::process::kill_process_group(pid, Signal::KILL));
}

/// Sets a soft limit, clamped to the hard one, for this process and its later children.
pub(super) fn set_limit(resource: Resource, value: u64) {
    let maximum = rustix::process::getrlimit(resource).maximum;
    let current = Some(value.min(maximum.unwrap_or(value)));
    let _ = rustix::process::setrlimit(resource, Rlimit { current, maximum });
}

/// Raises a soft limit to the hard one.
pub(super) fn lift_limit(resource: Resource) {
    let maximum = rustix::process::getrlimit(resource).maximum;
    let _ = rustix::process::setrlimit(resource, Rlimit { current: maximum, maximum });
}

/// Raises the limit on open files by up to this many, and says how many of them the caller may use.
pub(super) fn allow_open_files(wanted: usize) -> usize {
    let limit = || rustix::process::getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    let before = limit();
    set_limit(Resource::Nofile, before.saturating_add(wanted as u64));
    (limit() - before + before / 4) as usize
}

/// Makes orphaned descendants this process's children. False where the system can't.
pub(super) fn adopt_orphans() -> bool {
    #[cfg(target_os = "linux")]
    return rustix::process::set_child_subreaper(Some(rustix::process::getpid())).is_ok();
    #[cfg(not(target_os = "linux"))]
    false
}

/// The running binary, by a path that still works once a rebuild has replaced the file.
pub(crate) fn own_binary() -> io::Result<PathBuf> {
    let link = PathBuf::from("/proc/self/exe");
    match std::env::current_exe() {
        Ok(path) if path.exists() => Ok(path),
        _ if link.exists() => Ok(link),
        other => other,
    }
}

/// The present time by the clock that stamps files, which runs up to a few milliseconds behind the
/// usual one.
pub(super) fn file_time() -> SystemTime {
    #[cfg(target_os = "linux")]
    {
        let now = rustix::time::clock_gettime(rustix::time::ClockId::RealtimeCoarse);
        SystemTime::UNIX_EPOCH + Duration::try_from(now).unwrap_or_default()
    }
    #[cfg(not(target_os = "linux"))]
    SystemTime::now()
}

/// The number under which /proc lists the calling thread.
pub(super) fn thread_id() -> i32 {
    #[cfg(target_os = "linux")]
    return rustix::thread::gettid().as_raw_nonzero().get();
    #[cfg(not(target_os = "linux"))]
    0
}

/// Gives the helper another name, so that `killall -9 judge` leaves it alive to clean up.
pub(super) fn rename_helper() {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::set_name(c"case-runner");
}

pub(super) fn make_named_pipe(path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_encoded_bytes())?;
    // SAFETY: the pointer is to a live string that ends in null.
    match unsafe { libc::mkfifo(path.as_ptr(), 0o600) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// A larger pipe means fewer task switches for a large output.
pub(super) fn widen_pipe(_pipe: impl AsFd) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_pipe, 1 << 20);
}

/// Waits until any of `fds` can be read, a signal comes or the time is up; says which can.
pub(super) fn readable<const N: usize>(
    fds: [BorrowedFd<'_>; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let mut polled = fds.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
    poll(&mut polled, timeout)?;
    Ok(polled.map(|fd| !fd.revents().is_empty()))
}

pub(super) fn poll(fds: &mut [PollFd<'_>], timeout: Duration) -> io::Result<()> {
    match rustix::event::poll(fds, Timespec::try_from(timeout).ok().as_ref()) {
        Ok(_) | Err(rustix::io::Errno::INTR) => Ok(()),
        Err(errno) => Err(errno.into()),
    }
}
