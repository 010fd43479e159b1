//! What a temporary working folder holds.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Debug, Default)]
pub(crate) struct Layout {
    /// Each after the folder that it is in.
    pub(super) folders: Vec<Listing>,
    /// Where the program starts.
    pub(super) start: PathBuf,
    /// Where the real folder has case files, whether the layout has them or not. Only for a stand-in.
    pub(super) cases: HashSet<PathBuf>,
}

#[derive(Debug)]
pub(super) struct Listing {
    /// Relative. The folders above the start are there too, so it is the real path without its first slash.
    pub path: PathBuf,
    pub items: HashMap<OsString, Item>,
}

#[derive(Debug)]
pub(super) enum Item {
    Folder,
    CopyOf(PathBuf),
    LinkTo(PathBuf),
}

impl Layout {
    /// Gives its index.
    pub(super) fn add_folder(&mut self, path: &Path) -> usize {
        self.folders.push(Listing { path: path.into(), items: HashMap::new() });
        self.folders.len() - 1
    }
}
