//! Folders that the judge makes from a user's files and keeps in its cache, such as an unpacked zip file.
//!
//! Each copy is named by a hash of all that it is made from, appears complete, and never changes.
//! Because its path is stable, the build cache finds the programs in it again too.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::base::{Error, Result};

const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

/// Returns the copy with this key. If there is none yet, `fill` makes it in an empty folder.
pub(crate) fn cached_copy(
    key: blake3::Hash,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let next_step = "set XDG_CACHE_HOME to a folder that you can write";
    let root = super::cache_folder().map(|cache| cache.join("copies"));
    // The path is made canonical because tools print real paths, and the judge must recognise those
    // in their messages.
    let root =
        root.and_then(|root| fs::create_dir_all(&root).and_then(|()| root.canonicalize()).ok());
    let root = root.ok_or_else(|| {
        Error::new("the judge needs to copy files to its cache, and there is none", next_step)
    })?;
    let folder = root.join(&key.to_hex()[..16]);
    if let Ok(kept) = File::open(&folder) {
        let _ = kept.set_modified(SystemTime::now());
        return Ok(folder);
    }
    remove_unused(&root);
    let unfinished = tempfile::tempdir_in(&root).map_err(Error::on("write to it", &root))?;
    fill(unfinished.path())?;
    match fs::rename(unfinished.path(), &folder) {
        // Another judge may have got there first.
        Err(error) if !folder.is_dir() => Err(Error::on("write it", &folder)(error)),
        _ => Ok(folder),
    }
}

/// A cached copy of `files`, which maps each relative name to its source. The copy contains
/// `folder` even if that is empty.
pub(crate) fn cached_copy_of(files: &BTreeMap<PathBuf, PathBuf>, folder: &Path) -> Result<PathBuf> {
    let mut key = blake3::Hasher::new();
    key.update(format!("{folder:?}").as_bytes());
    for (name, path) in files {
        key.update(
            format!("{name:?}{}{}", super::is_executable(path), super::hash(path)?).as_bytes(),
        );
    }
    cached_copy(key.finalize(), |root| {
        fs::create_dir_all(root.join(folder))?;
        files.iter().try_for_each(|(name, path)| {
            let copy = root.join(name);
            let mode = if super::is_executable(path) { 0o555 } else { 0o444 };
            let copied = fs::create_dir_all(copy.parent().unwrap_or(root))
                .and_then(|()| fs::copy(path, &copy))
                .and_then(|_| fs::set_permissions(&copy, fs::Permissions::from_mode(mode)));
            copied.map_err(Error::on("copy it to the cache", path))
        })
    })
}

fn remove_unused(root: &Path) {
    for entry in root.read_dir().into_iter().flatten().flatten() {
        let age = entry
            .metadata()
            .and_then(|own| own.modified())
            .ok()
            .and_then(|used| used.elapsed().ok());
        // Renamed first, so that a half-removed copy is never found.
        let doomed = root.join(format!(".{:x}", fastrand::u64(..)));
        if age > Some(KEPT_FOR) && fs::rename(entry.path(), &doomed).is_ok() {
            let _ = super::remove_all(&doomed);
        }
    }
}
