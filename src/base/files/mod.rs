//! Reads files within size limits, repairs their text, writes them atomically, and keeps the cache.
//!
//! Every module that touches files calls it.

mod archive;
mod aside;
mod blob;
mod cache;
mod clean;
mod copies;
mod kinds;
mod places;
mod stamp;
mod walk;
mod write;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub(crate) use archive::{Extractor, Zip, archive_stem, names_in, unpack};
pub(crate) use aside::{SetAside, wait_for_set_aside};
pub(crate) use blob::{Blob, Spool};
pub(crate) use cache::{Bucket, Entry, cache_folder};
pub(crate) use clean::{clean, clean_bytes, decode_text, decode_utf16};
pub(crate) use copies::{TemporaryCopy, cached_copy, cached_copy_of};
pub(crate) use kinds::{is_clutter, is_compiled, is_executable, is_generated, is_library};
pub(crate) use places::{absolute, find_executable, upwards};
pub(crate) use stamp::{CaseFiles, FileId, Stamp};
pub(crate) use walk::{Walk, files_under, list};
pub(crate) use write::{create, empty, exists_already, overwrite, publish, remove_all, replace};

use crate::base::units::show_bytes;
use crate::base::{Error, Result};

/// Opens a regular file of at most `limit` bytes.
pub(crate) fn open(path: &Path, limit: u64) -> Result<Blob> {
    let _in_place = aside::wait_for_set_aside();
    let blob = open_at_once(path)?;
    if blob.len() > limit { Err(too_large(limit).at(path)) } else { Ok(blob) }
}

/// Opens a regular file without waiting for files that are [`SetAside`] to come back.
pub(crate) fn open_at_once(path: &Path) -> Result<Blob> {
    use rustix::fs::{Mode, OFlags};
    // Without NONBLOCK, opening a named pipe would wait for a writer for ever.
    let file =
        rustix::fs::open(path, OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NONBLOCK, Mode::empty());
    let file = File::from(file.map_err(|errno| Error::on("read it", path)(errno.into()))?);
    let metadata = file.metadata().map_err(Error::on("read it", path))?;
    if !metadata.is_file() {
        return Err(Error::new("not a regular file", "put a plain file there").at(path));
    }
    Ok(Blob::Disk { file, len: metadata.len() })
}

pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    open(path, limit)?.to_vec().map_err(Error::on("read it", path))
}

/// Reads a text file, and converts its line ends to LF. The encoding is UTF-8, unless a byte-order
/// mark names another.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String> {
    Ok(decode_text(clean_bytes(read(path, limit)?)?))
}

/// Up to `len` bytes from the start of a file, or no bytes if the file can't be read.
pub(crate) fn first_bytes(path: &Path, len: u64) -> Vec<u8> {
    let start = || open(path, u64::MAX).ok()?.slice(0, len).ok();
    // Even opening a named pipe would disturb the program at its other end.
    path.is_file().then(start).flatten().unwrap_or_default()
}

pub(crate) fn hash(path: &Path) -> Result<blake3::Hash> {
    open(path, u64::MAX)?.hash().map_err(Error::on("read it", path))
}

/// Reads a stream such as stdin to its end; `name` is for messages.
pub(crate) fn read_stream(stream: impl Read, name: &Path, limit: u64) -> Result<Blob> {
    let mut spool = Spool::default();
    let len = std::io::copy(&mut stream.take(limit + 1), &mut spool)
        .map_err(Error::on("read it", name))?;
    if len > limit {
        return Err(too_large(limit).at(name));
    }
    Ok(spool.finish()?)
}

fn too_large(limit: u64) -> Error {
    let cause = format!("too large: the limit for such a file is {}", show_bytes(limit));
    Error::new(cause, "check that it is the right file, or make it smaller")
}
