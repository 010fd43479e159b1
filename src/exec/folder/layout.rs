//! What a private folder holds. It repeats the real paths below a root of its own, so `..` works as usual.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::files::{self, CaseFiles};

/// All paths are those of the real files.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    /// What is in each folder. A folder sorts after its parent.
    pub(super) folders: BTreeMap<PathBuf, HashMap<OsString, Item>>,
    /// The working folder.
    pub(super) start: PathBuf,
    /// The files that are left out on purpose.
    pub(super) hidden: Option<Arc<CaseFiles>>,
    /// The nearest of the neighbours that could be neither copied nor linked.
    pub first_left_out: Option<PathBuf>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Item {
    Folder,
    Copy,
    LinkToReal,
    /// A link to the private folder's own entry for this path.
    LinkWithin(PathBuf),
}

impl Layout {
    pub(crate) fn holds_the_same_as(&self, other: &Self) -> bool {
        (&self.start, &self.folders) == (&other.start, &other.folders)
    }
    /// The user's file that a program means by this path, if the layout had no room for it.
    pub(crate) fn left_out(&self, path: &Path) -> Option<PathBuf> {
        let real = files::absolute(&self.start.join(path));
        let (folder, items) =
            real.ancestors().find_map(|folder| self.folders.get_key_value(folder))?;
        let name = real.strip_prefix(folder).ok()?.iter().next()?;
        let is_hidden = self.hidden.as_ref().is_some_and(|cases| cases.contains(&real));
        (!items.contains_key(name) && !is_hidden && real.exists()).then_some(real)
    }

    /// Adds the item and the folders above it, unless the place is taken or lies behind a link.
    pub(super) fn add(&mut self, path: &Path, item: Item) {
        if let (Some(parent), Some(name)) = (path.parent(), path.file_name()) {
            if !self.folders.contains_key(parent) {
                self.add(parent, Item::Folder);
            }
            let items = self.folders.get_mut(parent).filter(|items| !items.contains_key(name));
            let (Some(items), is_folder) = (items, matches!(item, Item::Folder)) else { return };
            items.insert(name.into(), item);
            if !is_folder {
                return;
            }
        }
        self.folders.entry(path.into()).or_default();
    }

    pub(super) fn has(&self, path: &Path) -> bool {
        let items = path.parent().and_then(|parent| self.folders.get(parent));
        items.zip(path.file_name()).is_some_and(|(items, name)| items.contains_key(name))
    }
}
