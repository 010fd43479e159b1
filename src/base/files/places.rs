//! Works with paths: makes them absolute, finds executables on `PATH`, and lists the folders above
//! one.

use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use super::is_executable;

/// An absolute path without `.` or `..`. Links stay, except where a `..` leads out of one.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.into()).components() {
        if part != Component::ParentDir {
            result.push(part);
            continue;
        }
        if result.is_symlink() {
            result = result.canonicalize().unwrap_or(result);
        }
        result.pop();
    }
    result
}

/// An executable as a shell would find it, for a process that runs in `folder`.
pub(crate) fn find_executable(name: &std::ffi::OsStr, folder: &Path) -> Option<PathBuf> {
    if name.as_encoded_bytes().contains(&b'/') {
        return Some(absolute(&folder.join(name))).filter(|path| is_executable(path));
    }
    let search = std::env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    std::env::split_paths(&search)
        .map(|place| folder.join(place).join(name))
        .find(|path| is_executable(path))
}

/// The folders at and above `start`, nearest first. The list stops before a folder that anyone can
/// write to, such as /tmp, because settings and manifests found there could make the judge run a
/// stranger's commands.
pub(crate) fn upwards(start: &Path) -> impl Iterator<Item = &Path> {
    let is_shared = |folder: &Path| {
        folder.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o1002 == 0o1002)
    };
    let is_current = |folder: &Path| std::env::current_dir().is_ok_and(|here| here == folder);
    let folders = start.ancestors().skip(usize::from(!start.is_dir())).enumerate();
    folders
        .take_while(move |&(step, folder)| !is_shared(folder) || (step == 0 && is_current(folder)))
        .map(|(_, folder)| folder)
}
