//! A layout on disk, which is put right again only where a run has touched it.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};
use std::time::{Duration, SystemTime};

use super::layout::{Item, Layout, Listing};
use crate::base::files::{self, Stamp};

/// Whoever starts a process takes this for writing. A process that started during a copy would hold
/// the file open for a moment, and the kernel refuses to execute such a file.
pub(in crate::exec) static COPYING: RwLock<()> = RwLock::new(());

/// How far copies are dated back. File times move in steps, so without this a write within the same
/// step would go unnoticed.
const AGE: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub(in crate::exec) struct Mirror {
    root: PathBuf,
    /// The folders are in the layout's order. Links have no stamp, because changing a link changes
    /// its folder's stamp.
    folders: Vec<(Stamped, Vec<CopiedFile>)>,
}

/// A path on disk, and how the judge left it.
#[derive(Debug)]
struct Stamped {
    place: PathBuf,
    stamp: Option<Stamp>,
}

#[derive(Debug)]
struct CopiedFile {
    original: PathBuf,
    own: Stamped,
}

impl Stamped {
    fn is_untouched(&self) -> bool {
        self.stamp.is_some() && self.stamp == stamp_of(&self.place)
    }
}

impl Mirror {
    /// Nothing is on disk until the first call of `restore`.
    pub(in crate::exec) fn new(root: PathBuf, layout: &Layout) -> Self {
        let folder = |listing: &Listing| {
            let place = join(&root, &listing.path);
            let copy = |(name, item): (&OsString, &Item)| match item {
                Item::CopyOf(original) => Some(CopiedFile {
                    original: original.clone(),
                    own: Stamped { place: place.join(name), stamp: None },
                }),
                _ => None,
            };
            let copies = listing.items.iter().filter_map(copy).collect();
            (Stamped { place, stamp: None }, copies)
        };
        Self { folders: layout.folders.iter().map(folder).collect(), root }
    }

    pub(in crate::exec) fn root(&self) -> &Path {
        &self.root
    }

    pub(in crate::exec) fn start(&self, layout: &Layout) -> PathBuf {
        join(&self.root, &layout.start)
    }

    /// The copies that no run has changed.
    pub(super) fn untouched(&self) -> HashSet<&Path> {
        let copies = self.folders.iter().flat_map(|(_, copies)| copies);
        copies.filter(|copy| copy.own.is_untouched()).map(|copy| copy.own.place.as_path()).collect()
    }

    /// With `keeps_times`, even a file that has just been saved is copied with its own time, as `make` needs.
    pub(in crate::exec) fn restore(
        &mut self,
        layout: &Layout,
        keeps_times: bool,
    ) -> io::Result<()> {
        for ((folder, copies), listing) in self.folders.iter_mut().zip(&layout.folders) {
            let mut has_changed = !folder.is_untouched();
            if has_changed {
                mend_folder(&folder.place, listing)?;
            }
            for CopiedFile { original, own } in
                copies.iter_mut().filter(|copy| !copy.own.is_untouched())
            {
                files::remove_all(&own.place)?;
                copy(original, &own.place, keeps_times)?;
                (own.stamp, has_changed) = (stamp_of(&own.place), true);
            }
            if has_changed {
                File::open(&folder.place)?.set_modified(SystemTime::now() - AGE)?;
                folder.stamp = stamp_of(&folder.place);
            }
        }
        Ok(())
    }
}

/// Like `Path::join`, but an empty `path` leaves no trailing slash, which would make the kernel
/// follow a link.
fn join(root: &Path, path: &Path) -> PathBuf {
    root.components().chain(path.components()).collect()
}

fn stamp_of(place: &Path) -> Option<Stamp> {
    place.symlink_metadata().ok().as_ref().map(Stamp::of)
}

/// Removes what doesn't belong, and makes the folders and links that are missing.
fn mend_folder(place: &Path, listing: &Listing) -> io::Result<()> {
    if !place.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
        files::remove_all(place)?;
        fs::create_dir(place)?;
    }
    fs::set_permissions(place, Permissions::from_mode(0o755))?;
    let mut present = HashSet::new();
    for entry in place.read_dir()? {
        let entry = entry?;
        let name = entry.file_name();
        let belongs = match listing.items.get(&name) {
            None => false,
            Some(Item::Folder) => entry.file_type()?.is_dir(),
            Some(Item::LinkTo(_)) => entry.file_type()?.is_symlink(),
            Some(Item::CopyOf(_)) => true,
        };
        if belongs {
            present.insert(name);
        } else {
            files::remove_all(&entry.path())?;
        }
    }
    for (name, item) in listing.items.iter().filter(|(name, _)| !present.contains(*name)) {
        match item {
            Item::Folder => fs::create_dir(place.join(name))?,
            Item::LinkTo(target) => symlink(target, place.join(name))?,
            Item::CopyOf(_) => {}
        }
    }
    Ok(())
}

fn copy(original: &Path, place: &Path, keeps_time: bool) -> io::Result<()> {
    // The program couldn't have read the original either.
    let Ok(mut from) = File::open(original) else { return Ok(()) };
    let (metadata, _lock) =
        (from.metadata()?, COPYING.read().unwrap_or_else(PoisonError::into_inner));
    let mut to = File::create_new(place)?;
    io::copy(&mut from, &mut to)?;
    to.set_permissions(Permissions::from_mode(metadata.permissions().mode() & 0o777 | 0o600))?;
    let time = metadata.modified()?;
    to.set_modified(if keeps_time { time } else { time.min(SystemTime::now() - AGE) })
}
