//! A layout on disk, which is put right again only where a run has touched it.

use std::collections::HashSet;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};
use std::time::{Duration, SystemTime};

use super::layout::{Entry, Kind, Layout};
use crate::files::{self, Stamp};

/// Whoever starts a process takes this for writing. A process that started during a copy would hold
/// the file open for a moment, and the kernel refuses to execute such a file.
pub(in crate::exec) static COPYING: RwLock<()> = RwLock::new(());

#[derive(Debug)]
pub(in crate::exec) struct Mirror {
    root: PathBuf,
    /// Each folder and copy as it was left, by its entry's index. A link's folder speaks for it.
    stamps: Vec<(usize, PathBuf, Option<Stamp>)>,
}

impl Mirror {
    /// Nothing is on disk until it is first restored.
    pub(in crate::exec) fn new(root: PathBuf, layout: &Layout) -> Self {
        let stamped = layout
            .entries
            .iter()
            .enumerate()
            .filter(|(_, entry)| !matches!(entry.kind, Kind::LinkTo(_)));
        let stamps =
            stamped.map(|(index, entry)| (index, join(&root, &entry.path), None)).collect();
        Self { root, stamps }
    }

    pub(in crate::exec) fn root(&self) -> &Path {
        &self.root
    }

    pub(in crate::exec) fn start(&self, layout: &Layout) -> PathBuf {
        join(&self.root, &layout.start)
    }

    pub(in crate::exec) fn restore(&mut self, layout: &Layout) -> io::Result<()> {
        let mut changed_folders = HashSet::new();
        for (index, place, stamp) in &mut self.stamps {
            if stamp.is_some() && *stamp == stamp_of(place) {
                continue;
            }
            let Entry { path, kind } = &layout.entries[*index];
            if let Kind::CopyOf(original) = kind {
                files::remove_all(place)?;
                copy(original, place)?;
                *stamp = stamp_of(place);
                changed_folders.extend(path.parent());
            } else {
                clear_folder(place, |name| layout.paths.contains(&path.join(name)))?;
                changed_folders.extend([Some(path.as_path()), path.parent()].into_iter().flatten());
            }
        }
        if changed_folders.is_empty() {
            return Ok(());
        }
        let is_in_changed = |entry: &&Entry| {
            entry.path.parent().is_some_and(|folder| changed_folders.contains(folder))
        };
        for Entry { path, kind } in layout.entries.iter().filter(is_in_changed) {
            if let Kind::LinkTo(target) = kind {
                link(target, &self.root.join(path))?;
            }
        }
        for (index, place, stamp) in &mut self.stamps {
            if changed_folders.contains(layout.entries[*index].path.as_path()) {
                File::open(&*place)?.set_modified(long_ago())?;
                *stamp = stamp_of(place);
            }
        }
        Ok(())
    }
}

/// Without the slash that joining an empty path would leave, which makes the kernel follow a link.
fn join(root: &Path, path: &Path) -> PathBuf {
    root.components().chain(path.components()).collect()
}

fn stamp_of(place: &Path) -> Option<Stamp> {
    place.symlink_metadata().ok().as_ref().map(Stamp::of)
}

/// File times move in steps. From an older time, a write shows even within the same step.
fn long_ago() -> SystemTime {
    SystemTime::now() - Duration::from_secs(5)
}

fn clear_folder(place: &Path, is_wanted: impl Fn(&Path) -> bool) -> io::Result<()> {
    if !place.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
        files::remove_all(place)?;
        return fs::create_dir(place);
    }
    fs::set_permissions(place, Permissions::from_mode(0o755))?;
    for entry in place.read_dir()? {
        let entry = entry?;
        if !is_wanted(entry.file_name().as_ref()) {
            files::remove_all(&entry.path())?;
        }
    }
    Ok(())
}

fn copy(original: &Path, place: &Path) -> io::Result<()> {
    // The program couldn't have read the original either.
    let Ok(mut from) = File::open(original) else { return Ok(()) };
    let (metadata, _lock) =
        (from.metadata()?, COPYING.read().unwrap_or_else(PoisonError::into_inner));
    let mut to = File::create_new(place)?;
    io::copy(&mut from, &mut to)?;
    to.set_permissions(Permissions::from_mode(metadata.permissions().mode() & 0o777 | 0o600))?;
    to.set_modified(metadata.modified()?.min(long_ago()))
}

fn link(target: &Path, place: &Path) -> io::Result<()> {
    if symlink(target, place).is_ok() || place.read_link().is_ok_and(|known| known == target) {
        return Ok(());
    }
    files::remove_all(place)?;
    symlink(target, place)
}
