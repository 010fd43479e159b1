//! Has Linux tell the judge when files are written, so that it needn't check or copy them all. On
//! other systems these functions report that they aren't available.

use std::fs::File;
use std::os::fd::OwnedFd;
use std::path::Path;

/// Notices any change to the entries of some folders.
pub(in crate::exec) struct FolderWatch(OwnedFd);

impl FolderWatch {
    pub(in crate::exec) fn new() -> Option<Self> {
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::inotify::{CreateFlags, init};
            init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok().map(Self)
        }
        #[cfg(not(target_os = "linux"))]
        None
    }

    /// Watches these folders too, and forgets the changes so far. False if the system refuses one.
    pub(in crate::exec) fn cover<'a>(&self, mut folders: impl Iterator<Item = &'a Path>) -> bool {
        self.take_changes();
        folders.all(|_folder| {
            #[cfg(target_os = "linux")]
            {
                use rustix::fs::inotify::{WatchFlags as Event, add_watch};
                let reading = Event::ACCESS | Event::OPEN | Event::CLOSE_NOWRITE;
                add_watch(&self.0, _folder, Event::ALL_EVENTS - reading).is_ok()
            }
            #[cfg(not(target_os = "linux"))]
            false
        })
    }

    /// Whether anything has changed since the last call.
    pub(in crate::exec) fn take_changes(&self) -> bool {
        std::iter::from_fn(|| rustix::io::read(&self.0, &mut [0; 4096]).ok()).count() > 0
    }
}

/// Takes a lease on a file: whoever opens it for writing then waits until `file` is closed, or for at most
/// 45 s. False if the system grants none.
pub(in crate::exec) fn lease(_file: &File) -> bool {
    #[cfg(target_os = "linux")]
    {
        const F_SETSIG: libc::c_int = 10;
        // A writer's arrival is signalled. The usual signal would end the judge, and this one is ignored.
        control(_file, F_SETSIG, libc::SIGURG) == 0
            && control(_file, libc::F_SETLEASE, libc::F_RDLCK) == 0
    }
    #[cfg(not(target_os = "linux"))]
    false
}

/// Whether a writer waits for this leased file.
pub(in crate::exec) fn is_awaited(_file: &File) -> bool {
    #[cfg(target_os = "linux")]
    return control(_file, libc::F_GETLEASE, 0) != libc::F_RDLCK;
    #[cfg(not(target_os = "linux"))]
    false
}

#[cfg(target_os = "linux")]
fn control(file: &File, command: libc::c_int, argument: libc::c_int) -> libc::c_int {
    // SAFETY: these commands take a number, and no pointer.
    unsafe { libc::fcntl(std::os::fd::AsRawFd::as_raw_fd(file), command, argument) }
}
