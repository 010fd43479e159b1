//! A temporary folder that replaces a command's real one, when that holds case files which the
//! command might overwrite.
//!
//! What the command writes there is moved to the real folder afterwards. A file that the command
//! removes stays in the real folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::layout::{Item, Layout};
use super::mirror::Mirror;
use super::planner::{Origin, Purpose, plan};
use crate::base::files::{self, CaseFiles};
use crate::base::{Error, Result};

#[derive(Debug)]
pub(crate) struct StandIn {
    layout: Layout,
    mirror: Mirror,
    temporary: Mutex<tempfile::TempDir>,
    turn: Mutex<()>,
    is_handed_over: AtomicBool,
}

impl StandIn {
    pub(crate) fn new(origin: &Origin) -> Result<Self> {
        let (layout, temporary) =
            (plan(origin, Purpose::StandIn), tempfile::TempDir::with_prefix("judge-")?);
        let mut mirror = Mirror::new(files::absolute(temporary.path()).join("run"), &layout);
        mirror.restore(&layout, true)?;
        Ok(Self {
            layout,
            mirror,
            temporary: Mutex::new(temporary),
            turn: Mutex::default(),
            is_handed_over: AtomicBool::new(false),
        })
    }

    pub(in crate::exec) fn start(&self) -> PathBuf {
        self.mirror.start(&self.layout)
    }

    /// Runs that use the same file names must take turns.
    pub(in crate::exec) fn wait_for_turn(&self) -> MutexGuard<'_, ()> {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Moves what the commands have written to the real folder, except onto a case file. Only the
    /// first call does anything.
    pub(crate) fn hand_over(&self, cases: &CaseFiles) -> Result<()> {
        if self.is_handed_over.swap(true, Ordering::Relaxed) {
            return Ok(());
        }
        let mut written = self.written();
        // A link that was renamed must get its file's content before a new file takes the old name.
        written.sort_by_key(|(place, _)| !place.is_symlink());
        for (place, real) in written {
            if let Err(error) = self.move_onto(&place, &real, cases) {
                self.temporary.lock().unwrap_or_else(PoisonError::into_inner).disable_cleanup(true);
                let next_step =
                    format!("copy the command's files yourself, from {}", self.start().display());
                return Err(Error::new(format!("can't write it: {error}"), next_step).at(&real));
            }
        }
        Ok(())
    }

    /// Each new or changed entry, with its real path.
    fn written(&self) -> Vec<(PathBuf, PathBuf)> {
        let (untouched, mut written) = (self.mirror.untouched(), Vec::new());
        for listing in &self.layout.folders {
            let folder = self.mirror.root().join(&listing.path);
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let (place, path) = (entry.path(), listing.path.join(entry.file_name()));
                let is_as_planned = match listing.items.get(&entry.file_name()) {
                    Some(Item::Folder) => place.is_dir(),
                    Some(Item::LinkTo(target)) => place.read_link().is_ok_and(|own| own == *target),
                    Some(Item::CopyOf(_)) => untouched.contains(place.as_path()),
                    None => false,
                };
                // Cases are recognised by path here, because a case that the user has saved
                // meanwhile has a new inode.
                if !is_as_planned && !self.layout.cases.contains(&path) {
                    written.push((place, Path::new("/").join(path)));
                }
            }
        }
        written
    }

    /// A folder is merged into an existing folder. A file's content is written into an existing
    /// file, so that links to that file keep working.
    fn move_onto(&self, from: &Path, to: &Path, cases: &CaseFiles) -> io::Result<()> {
        if cases.contains(to) {
            return Ok(());
        }
        let is_ours = |target: &PathBuf| {
            let mut items = self.layout.folders.iter().flat_map(|listing| listing.items.values());
            target.is_file() && items.any(|item| matches!(item, Item::LinkTo(own) if own == target))
        };
        match from.read_link() {
            Ok(target) if target == to => Ok(()),
            Ok(target) if is_ours(&target) => copy_with_time(&target, to),
            Ok(target) => {
                let real =
                    target.strip_prefix(self.mirror.root()).map(|path| Path::new("/").join(path));
                let _ = fs::remove_file(to);
                std::os::unix::fs::symlink(real.unwrap_or(target), to)
            }
            Err(_) if !to.exists() && fs::rename(from, to).is_ok() => Ok(()),
            Err(_) if from.is_dir() => {
                fs::create_dir_all(to)?;
                from.read_dir()?.flatten().try_for_each(|entry| {
                    self.move_onto(&entry.path(), &to.join(entry.file_name()), cases)
                })
            }
            Err(_) if from.is_file() => copy_with_time(from, to).or_else(|_| fs::rename(from, to)),
            Err(_) => Ok(()),
        }
    }
}

fn copy_with_time(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    fs::File::open(to)?.set_modified(from.metadata()?.modified()?)
}
