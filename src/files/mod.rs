//! Bytes on disk: reading within bounds, repairing text, writing atomically.

mod archive;
mod blob;
mod clean;
mod copies;
mod stamp;
mod write;

use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

pub(crate) use archive::{Zip, names_in, unpack};
pub(crate) use blob::{Blob, Spool};
pub(crate) use clean::{clean, clean_bytes, decode_text, decode_utf16};
pub(crate) use copies::{cached_copy, cached_copy_of, files_under};
pub(crate) use stamp::{CaseFiles, FileId, Stamp};
pub(crate) use write::{create, empty, exists_already, overwrite, publish, remove_all, replace};

use crate::model::units::show_bytes;
use crate::model::{Error, Result};

/// Opens a regular file of at most `limit` bytes.
pub(crate) fn open(path: &Path, limit: u64) -> Result<Blob> {
    use rustix::fs::{Mode, OFlags};
    // Without NONBLOCK, opening a named pipe would wait for a writer for ever.
    let file =
        rustix::fs::open(path, OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NONBLOCK, Mode::empty());
    let file = File::from(file.map_err(|errno| Error::on("read it", path)(errno.into()))?);
    let metadata = file.metadata().map_err(Error::on("read it", path))?;
    if !metadata.is_file() {
        return Err(Error::new("not a regular file", "put a plain file there").at(path));
    }
    if metadata.len() > limit {
        return Err(too_large(limit).at(path));
    }
    Ok(Blob::Disk { file, len: metadata.len() })
}

pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    open(path, limit)?.to_vec().map_err(Error::on("read it", path))
}

/// Reads text in whichever encoding it was saved, with LF line ends.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String> {
    Ok(decode_text(clean_bytes(read(path, limit)?)?))
}

/// Up to `len` bytes from the start of a file, or no bytes if the file can't be read.
pub(crate) fn first_bytes(path: &Path, len: u64) -> Vec<u8> {
    open(path, u64::MAX).ok().and_then(|blob| blob.slice(0, len).ok()).unwrap_or_default()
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

/// Whether the file starts as compiled programs do on Linux or macOS.
pub(crate) fn is_compiled(path: &Path) -> bool {
    const MAGIC: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    MAGIC.contains(&&first_bytes(path, 4)[..])
}

/// By its name: an object file, or a library of any language.
pub(crate) fn is_library(path: &Path) -> bool {
    const ENDINGS: [&str; 8] = ["a", "class", "dll", "dylib", "jar", "o", "rlib", "so"];
    path.extension().is_some_and(|own| ENDINGS.iter().any(|ending| own == *ending))
}

pub(crate) fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata()
        .is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}

/// The judge's own folder in the user's cache.
pub(crate) fn cache_folder() -> Option<PathBuf> {
    let in_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    let named =
        std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(named.or_else(|| Some(std::env::home_dir()?.join(in_home)))?.join("judge"))
}

/// Hidden files, editors' backups and tools' own folders.
pub(crate) fn is_clutter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    matches!(
        name,
        [b'.', ..] | [.., b'~'] | [b'#', .., b'#'] | b"__MACOSX" | b"__pycache__" | b"node_modules"
    )
}

/// Clutter, or a folder that a tool has marked as its cache, such as Cargo's `target`.
pub(crate) fn is_generated(folder: &Path) -> bool {
    is_clutter(folder) || folder.join("CACHEDIR.TAG").exists()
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
