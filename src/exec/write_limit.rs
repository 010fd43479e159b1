//! Which files a job in a private folder can write. `sys/sandbox/writes` has the kernel enforce it.
//!
//! Landlock allows a folder with all that is in it. So the user's files in a temporary folder get no help
//! from the kernel, and the judge treats them as it does on a system without Landlock.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::sys;
use crate::base::files;

/// The real paths of the folders that stay writable. Runtimes and build tools need the user's cache.
pub(super) fn temporary_folders() -> &'static [PathBuf] {
    static FOLDERS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let cache = files::cache_folder().and_then(|path| Some(path.parent()?.into()));
        let fixed = ["/tmp", "/var/tmp", "/dev", "/dev/shm", "/proc"].map(PathBuf::from);
        let all = fixed.into_iter().chain([std::env::temp_dir()]).chain(cache);
        all.map(|folder| folder.canonicalize().unwrap_or(folder)).collect()
    });
    &FOLDERS
}

/// Whether this system can limit writes. A thread tries, since some kernels offer Landlock and then refuse it.
pub(super) fn is_enforced() -> bool {
    static WORKS: LazyLock<bool> = LazyLock::new(|| {
        let trial = std::thread::Builder::new().spawn(|| sys::write_only_in(temporary_folders()));
        let result = trial.and_then(|thread| thread.join().expect("it doesn't panic"));
        result.inspect_err(|error| log::debug!("the kernel can't limit writes: {error}")).is_ok()
    });
    *WORKS
}

/// Whether such a job can write neither to this real path nor below it.
pub(crate) fn is_read_only(real: &Path) -> bool {
    let overlaps = |folder: &PathBuf| real.starts_with(folder) || folder.starts_with(real);
    !temporary_folders().iter().any(overlaps) && is_enforced()
}

pub(super) fn is_read_only_file(file: &File) -> bool {
    let path = std::fs::read_link(format!("/proc/self/fd/{}", file.as_raw_fd()));
    path.is_ok_and(|path| path.is_file() && is_read_only(&path))
}
