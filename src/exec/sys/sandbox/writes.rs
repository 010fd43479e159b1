//! Limits only which files a process changes. This guards against mistakes, not attacks.

use std::io;
use std::path::PathBuf;

use super::{filter, paths, supervisor};

/// Keeps the calling thread and its later children from changing a file outside these folders.
pub(in crate::exec) fn limit_writes(folders: &[PathBuf]) -> io::Result<()> {
    let (writable, listeners) = supervisor::start(supervisor::protect)?;
    writable.set(folders);
    paths::write_only_in(folders)?;
    let listener = filter::install_for_writes(paths::version()?)?;
    listener.map_or(Ok(()), |fd| listeners.send(fd)).map_err(io::Error::other)
}
