//! Moves a user's files out of the way, while a command uses their names for one case.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::remove_all;
use crate::base::{Error, Result};

static NAMES: RwLock<()> = RwLock::new(());

/// Waits until no file is set aside. Such a file may be a case's, which another thread wants to read.
pub(crate) fn wait_for_names() -> RwLockReadGuard<'static, ()> {
    NAMES.read().unwrap_or_else(PoisonError::into_inner)
}

/// While this lives, its paths are free to use, and no other thread has one. Dropping it removes what is at
/// those paths, and brings the user's files back.
pub(crate) struct SetAside {
    paths: Vec<PathBuf>,
    _turn: RwLockWriteGuard<'static, ()>,
}

impl SetAside {
    pub(crate) fn new(paths: impl Iterator<Item = PathBuf>) -> Result<Self> {
        let _turn = NAMES.write().unwrap_or_else(PoisonError::into_inner);
        let mut own = Self { paths: Vec::new(), _turn };
        for path in paths {
            let aside = aside_of(&path);
            if aside.symlink_metadata().is_ok() {
                let cause =
                    "another judge has set your file aside here, and still runs or was killed";
                let name = path.file_name().unwrap_or_default().display();
                return Err(Error::new(cause, format!("rename it back to {name}")).at(&aside));
            }
            if path.symlink_metadata().is_ok() {
                fs::rename(&path, &aside).map_err(Error::on("set it aside", &path))?;
            }
            own.paths.push(path);
        }
        Ok(own)
    }
}

impl Drop for SetAside {
    fn drop(&mut self) {
        for path in &self.paths {
            let _ = remove_all(path).and_then(|()| fs::rename(aside_of(path), path));
        }
    }
}

fn aside_of(path: &Path) -> PathBuf {
    let mut name = std::ffi::OsString::from(".judge-aside-");
    name.push(path.file_name().unwrap_or_default());
    path.with_file_name(name)
}
