//! What a temporary working folder holds.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Debug, Default)]
pub(crate) struct Layout {
    /// Every folder comes after its parent.
    pub(super) folders: Vec<Listing>,
    /// Where the program starts.
    pub(super) start: PathBuf,
    /// The paths at which the real folder has case files, whether or not they are in the layout.
    /// Only a stand-in has any.
    pub(super) cases: HashSet<PathBuf>,
}

#[derive(Debug)]
pub(super) struct Listing {
    /// The folder's real path without its first slash. The layout repeats the folders above the
    /// start too, so that `..` works.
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
    /// Returns the new folder's index in `folders`.
    pub(super) fn add_folder(&mut self, path: &Path) -> usize {
        self.folders.push(Listing { path: path.into(), items: HashMap::new() });
        self.folders.len() - 1
    }
}
