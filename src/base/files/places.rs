//! Works out where things are: an absolute path, or an executable on `PATH`.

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
