//! Answers the system calls that change a file's mode, owner or times.
//!
//! Landlock doesn't cover them, and seccomp can't see their paths. Nor can they all be refused, since a
//! linker must make its output executable. So a thread of the helper opens the file that a call names,
//! sees where that lies, and changes that very file itself: the job can't swap the path meanwhile.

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
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

/// A system call, with the positions of its arguments.
pub(super) struct Call {
    pub number: c_long,
    /// The position of the descriptor of the file, or of the folder in which the path starts.
    descriptor: Option<usize>,
    path: Option<usize>,
    /// A call without a mode succeeds but changes nothing, because the judge relies on file times
    /// to tell which files a job wrote.
    mode: Option<usize>,
}

const fn by_path(number: c_long, mode: Option<usize>) -> Call {
    Call { number, descriptor: None, path: Some(0), mode }
}

const fn by_descriptor(number: c_long, mode: Option<usize>) -> Call {
    Call { descriptor: Some(0), path: None, ..by_path(number, mode) }
}

const fn by_both(number: c_long, mode: Option<usize>) -> Call {
    Call { path: Some(1), ..by_descriptor(number, mode) }
}

pub(super) const CALLS: &[Call] = &[
    by_descriptor(libc::SYS_fchmod, Some(1)),
    by_descriptor(libc::SYS_fchown, None),
    by_both(libc::SYS_fchmodat, Some(2)),
    by_both(libc::SYS_fchownat, None),
    by_both(libc::SYS_utimensat, None),
    #[cfg(target_arch = "x86_64")]
    by_both(libc::SYS_futimesat, None),
    #[cfg(target_arch = "x86_64")]
    by_path(libc::SYS_chmod, Some(1)),
    #[cfg(target_arch = "x86_64")]
    by_path(libc::SYS_chown, None),
    #[cfg(target_arch = "x86_64")]
    by_path(libc::SYS_lchown, None),
    #[cfg(target_arch = "x86_64")]
    by_path(libc::SYS_utime, None),
    #[cfg(target_arch = "x86_64")]
    by_path(libc::SYS_utimes, None),
];

/// The real paths of the folders in which the present job may change files.
#[derive(Clone, Default)]
pub(super) struct Writable(Arc<Mutex<Vec<PathBuf>>>);

impl Writable {
    pub(super) fn set(&self, folders: &[PathBuf]) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) =
            folders.iter().flat_map(|folder| folder.canonicalize()).collect();
    }

    fn holds(&self, real: &Path) -> bool {
        let folders = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        folders.iter().any(|folder| real.starts_with(folder))
    }
}

/// Starts the answering thread, which waits until it is sent the filter's listener.
pub(super) fn start() -> io::Result<(Writable, mpsc::Sender<OwnedFd>)> {
    let (writable, (sender, listeners)) = (Writable::default(), mpsc::channel());
    let own = writable.clone();
    std::thread::Builder::new()
        .spawn(move || listeners.recv().map(|listener| serve(&listener, &own)))?;
    Ok((writable, sender))
}

fn serve(listener: &OwnedFd, writable: &Writable) {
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
        let errno = |error: io::Error| -error.raw_os_error().unwrap_or(libc::EPERM);
        let error = carry_out(&request, writable).map_or_else(errno, |()| 0);
        let reply = libc::seccomp_notif_resp { id: request.id, val: 0, error, flags: 0 };
        // SAFETY: the pointer is to a live reply.
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &reply) };
    }
}

fn carry_out(request: &seccomp_notif, writable: &Writable) -> io::Result<()> {
    let is_asked = |call: &&Call| call.number == c_long::from(request.data.nr);
    let call = CALLS.iter().find(is_asked).ok_or(Errno::NOSYS)?;
    let file =
        rustix::fs::open(named(request, call)?, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let link = format!("/proc/self/fd/{}", file.as_raw_fd());
    if !writable.holds(&fs::read_link(&link)?) {
        return Err(Errno::PERM.into());
    }
    let mode = call.mode.map(|at| Mode::from_raw_mode(request.data.args[at] as u32 & 0o777));
    Ok(mode.map_or(Ok(()), |mode| rustix::fs::chmod(&link, mode))?)
}

/// The path by which the helper reaches the file that the caller means.
fn named(request: &seccomp_notif, call: &Call) -> io::Result<PathBuf> {
    let (process, arguments) = (PathBuf::from(format!("/proc/{}", request.pid)), request.data.args);
    let start = match call.descriptor.map(|at| arguments[at] as i32) {
        None | Some(libc::AT_FDCWD) => process.join("cwd"),
        Some(descriptor) => process.join(format!("fd/{descriptor}")),
    };
    let mut bytes = [0; libc::PATH_MAX as usize];
    if let Some(address) = call.path.map(|at| arguments[at]).filter(|&address| address != 0) {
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
