//! A layout on disk. After a run, only the parts that the run has touched are made again.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};
use std::time::{Duration, SystemTime};

use super::layout::{Item, Layout};
use crate::base::files::{self, Stamp};
use crate::exec::sys::FolderWatch;

/// Whoever starts a process takes this for writing. A process that started during a copy would hold
/// the file open for a moment, and the kernel refuses to execute such a file.
pub(in crate::exec) static COPYING: RwLock<()> = RwLock::new(());

/// How far copies are dated back. File times move in steps, so without this a write within the same
/// step would go unnoticed.
const AGE: Duration = Duration::from_secs(5);

/// The system allows each user only a few inotify watches, so a runner starts one only after it has
/// checked this many files itself.
const LOOKS_BEFORE_WATCHING: usize = 1000;

pub(in crate::exec) struct PrivateFolder {
    pub root: PathBuf,
    /// The folders and copies, each after its parent. Changing a link changes its folder's stamp.
    parts: Vec<Part>,
    looks: usize,
    watch: Option<FolderWatch>,
}

struct Part {
    real: PathBuf,
    place: PathBuf,
    is_folder: bool,
    /// The file's stamp as the judge left it.
    stamp: Option<Stamp>,
}

impl Part {
    fn present_stamp(&self) -> Option<Stamp> {
        self.place.symlink_metadata().ok().as_ref().map(Stamp::of)
    }

    fn is_touched(&self) -> bool {
        self.stamp.is_none() || self.stamp != self.present_stamp()
    }
}

impl PrivateFolder {
    /// Nothing is on disk until the first call of `restore`.
    pub(in crate::exec) fn new(root: PathBuf, layout: &Layout) -> Self {
        let mut parts = Vec::new();
        let mut add = |real: PathBuf, is_folder| {
            parts.push(Part { place: within(&root, &real), real, is_folder, stamp: None });
        };
        for (folder, items) in &layout.folders {
            add(folder.clone(), true);
            let copies = items.iter().filter(|(_, item)| matches!(item, Item::Copy));
            copies.for_each(|(name, _)| add(folder.join(name), false));
        }
        Self { root, parts, looks: 0, watch: None }
    }

    /// Undoes what the last run did, and gives the working folder.
    pub(in crate::exec) fn restore(&mut self, layout: &Layout) -> io::Result<PathBuf> {
        if self.watch.as_ref().is_none_or(FolderWatch::take_changes) {
            self.mend(layout)?;
            self.looks += self.parts.len();
            if self.looks > LOOKS_BEFORE_WATCHING {
                let folders = self.parts.iter().filter(|part| part.is_folder);
                let watch = self.watch.take().or_else(FolderWatch::new);
                self.watch = watch.filter(|watch| watch.cover(folders.map(|part| &*part.place)));
                if self.watch.is_none() {
                    self.looks = 0;
                }
            }
        }
        Ok(within(&self.root, &layout.start))
    }

    fn mend(&mut self, layout: &Layout) -> io::Result<()> {
        let mut has_mended = false;
        for part in self.parts.iter_mut().filter(|part| part.is_touched()) {
            if part.is_folder {
                mend_folder(part, &layout.folders[&part.real], &self.root)?;
            } else {
                files::remove_all(&part.place)?;
                copy(&part.real, &part.place)?;
                part.stamp = part.present_stamp();
            }
            has_mended = true;
        }
        for part in
            self.parts.iter_mut().filter(|part| has_mended && part.is_folder && part.is_touched())
        {
            File::open(&part.place)?.set_modified(SystemTime::now() - AGE)?;
            part.stamp = part.present_stamp();
        }
        Ok(())
    }
}

/// The place of a real path below `root`. It has no trailing slash, which would make the kernel follow a link.
fn within(root: &Path, real: &Path) -> PathBuf {
    root.components().chain(real.components().skip(1)).collect()
}

/// Removes what doesn't belong, and makes the links that are missing.
fn mend_folder(folder: &Part, items: &HashMap<OsString, Item>, root: &Path) -> io::Result<()> {
    let place = &folder.place;
    if !place.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
        files::remove_all(place)?;
        fs::create_dir(place)?;
    }
    fs::set_permissions(place, Permissions::from_mode(0o755))?;
    let target = |name: &OsStr, item: &Item| match item {
        Item::LinkToReal => Some(folder.real.join(name)),
        Item::LinkWithin(target) => Some(within(root, target)),
        Item::Folder | Item::Copy => None,
    };
    let mut present = HashSet::new();
    for entry in files::Walk::new(place).depth(1).keeping_links().with_clutter().entries() {
        match items.get(entry.file_name()) {
            Some(Item::Folder | Item::Copy) => {}
            Some(item)
                if fs::read_link(entry.path())
                    .is_ok_and(|path| Some(path) == target(entry.file_name(), item)) =>
            {
                present.extend([entry.file_name().to_owned()])
            }
            _ => files::remove_all(entry.path())?,
        }
    }
    for (name, item) in items.iter().filter(|(name, _)| !present.contains(*name)) {
        target(name, item).map_or(Ok(()), |target| symlink(target, place.join(name)))?;
    }
    Ok(())
}

fn copy(original: &Path, place: &Path) -> io::Result<()> {
    // An unreadable file is left out, since the program couldn't have read the original either.
    let Ok(from) = File::open(original) else { return Ok(()) };
    let (metadata, _lock) =
        (from.metadata()?, COPYING.read().unwrap_or_else(PoisonError::into_inner));
    let mut to = File::create_new(place)?;
    // A log may grow as fast as it is copied.
    io::copy(&mut from.take(metadata.len()), &mut to)?;
    to.set_permissions(Permissions::from_mode(metadata.permissions().mode() & 0o777 | 0o600))?;
    to.set_modified(metadata.modified()?.min(SystemTime::now() - AGE))
}
