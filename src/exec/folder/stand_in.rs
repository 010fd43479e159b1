//! Takes the place of a command's real folder, where that holds case files that it might overwrite.
//!
//! Every other file is a link to the real one, and what the command leaves is moved to the real folder
//! afterwards. Nothing is ever removed from there.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::layout::{Kind, Layout, Sources};
use super::mirror::Mirror;
use crate::files::{self, CaseFiles};
use crate::model::{Error, Result};

#[derive(Debug)]
pub(crate) struct StandIn {
    layout: Layout,
    mirror: Mirror,
    temporary: Mutex<tempfile::TempDir>,
    turn: Mutex<()>,
}

impl StandIn {
    pub(crate) fn new(sources: &Sources) -> Result<Self> {
        let (layout, temporary) =
            (Layout::for_stand_in(sources), tempfile::TempDir::with_prefix("judge-")?);
        let mut mirror = Mirror::new(files::absolute(temporary.path()).join("run"), &layout);
        mirror.restore(&layout)?;
        Ok(Self { layout, mirror, temporary: Mutex::new(temporary), turn: Mutex::default() })
    }

    pub(in crate::exec) fn start(&self) -> PathBuf {
        self.mirror.start(&self.layout)
    }

    /// Runs that use the same file names must take turns.
    pub(in crate::exec) fn wait_for_turn(&self) -> MutexGuard<'_, ()> {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Moves what the commands have written to the real folder, except onto a case file.
    pub(crate) fn hand_over(&self, cases: &CaseFiles) -> Result<()> {
        for folder in self.layout.entries.iter().filter(|entry| matches!(entry.kind, Kind::Folder))
        {
            for entry in
                self.mirror.root().join(&folder.path).read_dir().into_iter().flatten().flatten()
            {
                let path = folder.path.join(entry.file_name());
                let real = Path::new("/").join(&path);
                // By path too: a case that the user has saved meanwhile is a new file.
                if !self.layout.start.starts_with(&path)
                    && !self.layout.cases.contains(&path)
                    && let Err(error) = move_onto(&entry.path(), &real, cases)
                {
                    self.temporary
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .disable_cleanup(true);
                    let next_step =
                        format!("the command's files are still in {}", self.start().display());
                    return Err(Error::new(format!("can't write it: {error}"), next_step).at(&real));
                }
            }
        }
        Ok(())
    }
}

/// A folder is merged with one that is there.
fn move_onto(from: &Path, to: &Path, cases: &CaseFiles) -> io::Result<()> {
    let target = from.read_link().ok();
    if target.as_deref() == Some(to) || cases.contains(to) || fs::rename(from, to).is_ok() {
        return Ok(());
    }
    if let Some(target) = target {
        let _ = fs::remove_file(to);
        std::os::unix::fs::symlink(target, to)
    } else if from.is_dir() {
        fs::create_dir_all(to)?;
        from.read_dir()?
            .flatten()
            .try_for_each(|entry| move_onto(&entry.path(), &to.join(entry.file_name()), cases))
    } else if from.is_file() {
        fs::copy(from, to)?;
        fs::File::open(to)?.set_modified(from.metadata()?.modified()?)?;
        fs::remove_file(from)
    } else {
        Ok(())
    }
}
