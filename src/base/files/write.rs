//! Writes and removes files. `create` and `replace` are atomic, so a reader never sees half a file.

use std::fs::{self, Permissions};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::base::{Error, Result};

/// Writes a new file, and its folders. Never overwrites.
pub(crate) fn create(path: &Path, mut content: impl Read) -> Result<()> {
    let staged = stage(path, |out| io::copy(&mut content, out).map(drop));
    let written =
        staged.and_then(|file| file.persist_noclobber(path).map_err(|failure| failure.error));
    match written {
        Ok(_) => Ok(()),
        Err(_) if path.symlink_metadata().is_ok() => Err(exists_already(path)),
        Err(error) => Err(Error::on("write it", path)(error)),
    }
}

pub(crate) fn exists_already(path: &Path) -> Error {
    Error::new(
        "exists already, and is never overwritten",
        "choose another name or place, or remove it",
    )
    .at(path)
}

/// Writes a file, and its folders, in place of any that is there.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    // Renaming onto a link would cut it, and onto a device would destroy it.
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let written = match target.metadata() {
        Ok(existing) if !existing.is_file() => {
            fs::File::options().write(true).open(&target).and_then(|mut file| write(&mut file))
        }
        existing => stage(&target, write).and_then(|file| {
            if let Ok(existing) = existing {
                file.as_file().set_permissions(existing.permissions())?;
            }
            file.persist(&target).map(drop).map_err(|failure| failure.error)
        }),
    };
    written.map_err(Error::on("write it", path))
}

/// Like [`replace`], but the path may be a named pipe. Writing to one waits for a reader, until
/// `gives_up` returns true.
pub(crate) fn publish(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    gives_up: impl Fn() -> bool,
) -> Result<()> {
    if path.is_file() || !path.exists() {
        return replace(path, write);
    }
    let (mut bytes, target, (done, result)) = (Vec::new(), path.to_path_buf(), mpsc::channel());
    write(&mut bytes)?;
    std::thread::Builder::new()
        .spawn(move || done.send(replace(&target, |out| out.write_all(&bytes))))?;
    loop {
        match result.recv_timeout(Duration::from_millis(200)) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) if !gives_up() => {}
            Err(_) => {
                return Err(Error::new(
                    "nobody has read the report",
                    "start the pipe's reader, or name a plain file",
                )
                .at(path));
            }
        }
    }
}

fn stage(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let permissions = Permissions::from_mode(0o666);
    let file =
        tempfile::Builder::new().prefix(".judge-").permissions(permissions).tempfile_in(folder)?;
    let mut out = BufWriter::new(file);
    write(&mut out)?;
    Ok(out.into_inner()?)
}

/// Rewrites a scratch file in place. If the file were truncated to nothing first, ext4 would flush
/// it to disk each time.
pub(crate) fn overwrite(path: &Path, mut content: impl Read) -> io::Result<()> {
    let mut file = fs::File::options().write(true).create(true).truncate(false).open(path)?;
    let len = io::copy(&mut content, &mut file)?;
    file.set_len(len)
}

/// Removes a file, a link or a whole folder, even one whose permissions a program has taken away.
pub(crate) fn remove_all(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Ok(metadata) if metadata.is_dir() => {
            fs::remove_dir_all(path).or_else(|_| empty(path).and_then(|()| fs::remove_dir(path)))
        }
        _ => fs::remove_file(path),
    }
}

/// Removes all that is in a folder.
pub(crate) fn empty(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))?;
    folder.read_dir()?.try_for_each(|entry| remove_all(&entry?.path()))
}
