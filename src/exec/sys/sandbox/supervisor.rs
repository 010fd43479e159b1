//! A thread of the helper that answers the system calls which neither Landlock nor seccomp can decide alone.
//!
//! Seccomp can't see a call's paths. Nor can such calls all be refused, since a linker must make its output
//! executable. So the thread opens the file that a call names, and sees where that lies.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use libc::{c_long, seccomp_notif};
use rustix::fs::{CWD, Mode, OFlags, RenameFlags};
use rustix::io::Errno;
use rustix::process::{Pid, getpgid};

use super::calls::{Action, CALLS, Naming};

pub(super) enum Answer {
    /// The supervisor has done all that is to be done.
    Done,
    /// The kernel goes on with the call.
    Proceed,
}

type Rule = fn(&seccomp_notif, Action, &Writable) -> io::Result<Answer>;

/// The real paths of the folders in which the present job may change files.
#[derive(Clone, Default)]
pub(super) struct Writable(Arc<Mutex<Vec<PathBuf>>>);

impl Writable {
    pub(super) fn set(&self, folders: &[PathBuf]) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) =
            folders.iter().flat_map(|folder| folder.canonicalize()).collect();
    }

    /// Which of the folders holds the file.
    fn holder(&self, file: &Opened) -> io::Result<usize> {
        let real = fs::read_link(file.path())?;
        let folders = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(folders.iter().position(|folder| real.starts_with(folder)).ok_or(Errno::PERM)?)
    }
}

/// A file that stays the same whatever becomes of its name.
struct Opened(OwnedFd);

impl Opened {
    fn new(path: &Path) -> io::Result<Self> {
        Ok(Self(rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?))
    }

    fn path(&self) -> PathBuf {
        format!("/proc/self/fd/{}", self.0.as_raw_fd()).into()
    }
}

/// Starts the thread, which waits until it is sent the filter's listener. Call this before the caller
/// confines itself, or the thread would be confined too.
pub(super) fn start(rule: Rule) -> io::Result<(Writable, mpsc::Sender<OwnedFd>)> {
    let (writable, (sender, listeners)) = (Writable::default(), mpsc::channel());
    let own = writable.clone();
    std::thread::Builder::new()
        .spawn(move || listeners.recv().map(|listener| serve(&listener, rule, &own)))?;
    Ok((writable, sender))
}

fn serve(listener: &OwnedFd, rule: Rule, writable: &Writable) {
    loop {
        let mut request = MaybeUninit::<seccomp_notif>::zeroed();
        // SAFETY: all zeros is a valid request, and the kernel fills no more than one.
        let (result, request) = unsafe {
            let code = libc::SECCOMP_IOCTL_NOTIF_RECV;
            (libc::ioctl(listener.as_raw_fd(), code, request.as_mut_ptr()), request.assume_init())
        };
        if result < 0 {
            match io::Error::last_os_error().raw_os_error() {
                // The caller may have died before its call was taken.
                Some(libc::EINTR | libc::ENOENT) => continue,
                _ => return,
            }
        }
        let call = CALLS.iter().find(|(number, _)| *number == c_long::from(request.data.nr));
        let (error, flags) = match call.map(|(_, action)| rule(&request, *action, writable)) {
            Some(Ok(Answer::Done)) => (0, 0),
            Some(Ok(Answer::Proceed)) => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Some(Err(error)) => (-error.raw_os_error().unwrap_or(libc::EPERM), 0),
            None => (-libc::ENOSYS, 0),
        };
        let reply = libc::seccomp_notif_resp { id: request.id, val: 0, error, flags };
        // SAFETY: the pointer is to a live reply.
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &reply) };
    }
}

/// The rule outside the sandbox, which guards against mistakes. It refuses only what surely changes
/// one of the user's files.
pub(super) fn protect(
    request: &seccomp_notif,
    action: Action,
    writable: &Writable,
) -> io::Result<Answer> {
    let (Action::SetMode(file, _) | Action::SetOwnerOrTimes(file) | Action::SetLength(file, _)) =
        action
    else {
        return Ok(Answer::Proceed);
    };
    let has_name = |file: &Opened| fs::read_link(file.path()).is_ok_and(|real| real.exists());
    let file = named(request, file).and_then(|path| Opened::new(&path)).ok().filter(has_name);
    file.map_or(Ok(0), |file| writable.holder(&file)).map(|_| Answer::Proceed)
}

/// The rule of the sandbox. It changes the opened file itself, so the job can't swap the path meanwhile.
pub(super) fn confine(
    request: &seccomp_notif,
    action: Action,
    writable: &Writable,
) -> io::Result<Answer> {
    let arguments = request.data.args;
    let own_file = |naming| {
        let file = Opened::new(&named(request, naming)?)?;
        writable.holder(&file).map(|_| file)
    };
    match action {
        Action::SetMode(file, mode) => rustix::fs::chmod(
            own_file(file)?.path(),
            Mode::from_raw_mode(arguments[mode] as u32 & 0o777),
        )?,
        // Nothing changes, because the judge relies on file times to tell which files a job wrote.
        Action::SetOwnerOrTimes(file) => drop(own_file(file)?),
        Action::SetLength(file, length) => {
            let flags = OFlags::WRONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
            let file = rustix::fs::open(own_file(file)?.path(), flags, Mode::empty())?;
            rustix::fs::ftruncate(file, arguments[length])?
        }
        Action::Rename(from, to, flags) => {
            let [(from, old), (to, new)] = [entry(request, from)?, entry(request, to)?];
            if writable.holder(&from)? != writable.holder(&to)? {
                return Err(Errno::XDEV.into());
            }
            let flags = RenameFlags::from_bits_retain(flags.map_or(0, |at| arguments[at] as u32));
            let flags = flags & (RenameFlags::NOREPLACE | RenameFlags::EXCHANGE);
            rustix::fs::renameat_with(CWD, from.path().join(old), CWD, to.path().join(new), flags)?
        }
        Action::Signal => return signal(request.pid as i32, arguments[0] as i32),
    }
    Ok(Answer::Done)
}

/// Allows a signal only within the caller's process group, which a job can't leave and so holds
/// just its own processes.
fn signal(caller: i32, target: i32) -> io::Result<Answer> {
    let group = |pid: i32| getpgid(Pid::from_raw(pid)).map(|pid| pid.as_raw_nonzero().get());
    let is_allowed = caller == std::process::id() as i32
        || match target {
            0 => true,
            ..0 => -group(caller)? == target,
            _ => group(caller)? == group(target)?,
        };
    if is_allowed { Ok(Answer::Proceed) } else { Err(Errno::PERM.into()) }
}

/// The folder of the file that the caller means, and the file's name there.
fn entry(request: &seccomp_notif, naming: Naming) -> io::Result<(Opened, PathBuf)> {
    let path = named(request, naming)?;
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(Errno::BUSY)?;
    Ok((Opened::new(folder)?, name.into()))
}

/// The path by which the helper reaches the file that the caller means.
fn named(request: &seccomp_notif, naming: Naming) -> io::Result<PathBuf> {
    let (process, arguments) = (PathBuf::from(format!("/proc/{}", request.pid)), request.data.args);
    let start = match naming.descriptor.map(|at| arguments[at] as i32) {
        None | Some(libc::AT_FDCWD) => process.join("cwd"),
        Some(descriptor) => process.join(format!("fd/{descriptor}")),
    };
    let mut bytes = [0; libc::PATH_MAX as usize];
    if let Some(address) = naming.path.map(|at| arguments[at]).filter(|&address| address != 0) {
        File::open(process.join("mem"))?.read_at(&mut bytes, address)?;
    }
    let path = Path::new(OsStr::from_bytes(
        &bytes[..memchr::memchr(0, &bytes).ok_or(Errno::NAMETOOLONG)?],
    ));
    Ok(match path.strip_prefix("/proc/self") {
        Ok(rest) => process.join(rest),
        Err(_) if path.as_os_str().is_empty() => start,
        Err(_) => start.join(path),
    })
}
