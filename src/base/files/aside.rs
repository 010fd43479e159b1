//! Moves a user's files out of the way, while a command uses their names for one case.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::remove_all;
use crate::base::{Error, Result};

static ASIDE_LOCK: RwLock<()> = RwLock::new(());

/// Waits until no file is set aside. Call it before reading a case file, since another thread may
/// have moved that very file away.
pub(crate) fn wait_for_set_aside() -> RwLockReadGuard<'static, ()> {
    ASIDE_LOCK.read().unwrap_or_else(PoisonError::into_inner)
}

/// While this value lives, the user's files at its paths are moved away, and no other thread can
/// set files aside. Dropping it removes whatever is at those paths, and moves the user's files
/// back.
pub(crate) struct SetAside {
    paths: Vec<PathBuf>,
    _lock: RwLockWriteGuard<'static, ()>,
}

impl SetAside {
    pub(crate) fn new(paths: impl Iterator<Item = PathBuf>) -> Result<Self> {
        let _lock = ASIDE_LOCK.write().unwrap_or_else(PoisonError::into_inner);
        let mut own = Self { paths: Vec::new(), _lock };
        for path in paths {
            let aside = aside_path(&path);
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
            let _ = remove_all(path).and_then(|()| fs::rename(aside_path(path), path));
        }
    }
}

fn aside_path(path: &Path) -> PathBuf {
    let mut name = std::ffi::OsString::from(".judge-aside-");
    name.push(path.file_name().unwrap_or_default());
    path.with_file_name(name)
}
