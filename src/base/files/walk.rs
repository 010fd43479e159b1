//! Lists folders. By default a walk is sorted by name, follows links, and skips clutter such as
//! hidden files.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::is_clutter;

pub(crate) struct Walk<'a> {
    top: PathBuf,
    depth: usize,
    follows_links: bool,
    takes_clutter: bool,
    skips: Box<dyn Fn(&DirEntry) -> bool + 'a>,
}

impl<'a> Walk<'a> {
    /// A walk over everything below `top`. If `top` is a file, the walk yields only that file.
    pub(crate) fn new(top: &Path) -> Self {
        let (top, skips) = (top.into(), Box::new(|_: &DirEntry| false));
        Self { top, depth: usize::MAX, follows_links: true, takes_clutter: false, skips }
    }

    pub(crate) fn depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    /// Lists each link below the top as an entry, instead of following it.
    pub(crate) fn keeping_links(self) -> Self {
        Self { follows_links: false, ..self }
    }

    pub(crate) fn with_clutter(self) -> Self {
        Self { takes_clutter: true, ..self }
    }

    /// Leaves out these entries, with all that is in them.
    pub(crate) fn without(self, skips: impl Fn(&DirEntry) -> bool + 'a) -> Self {
        Self { skips: Box::new(skips), ..self }
    }

    /// Yields each folder before its contents, and an error for each entry that can't be read.
    pub(crate) fn results(self) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> + 'a {
        let Self { top, depth, follows_links, takes_clutter, skips } = self;
        let walk = WalkDir::new(&top).follow_links(follows_links).max_depth(depth);
        let is_wanted = move |entry: &DirEntry| {
            entry.depth() == 0 || (takes_clutter || !is_clutter(entry.path())) && !skips(entry)
        };
        let walk = walk.min_depth(usize::from(top.is_dir())).sort_by_file_name();
        walk.into_iter().filter_entry(is_wanted)
    }

    /// The entries that can be listed.
    pub(crate) fn entries(self) -> impl Iterator<Item = DirEntry> + 'a {
        self.results().flatten()
    }

    pub(crate) fn files(self) -> impl Iterator<Item = PathBuf> + 'a {
        self.entries().filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path)
    }
}

/// Everything directly in a folder, including clutter and broken links.
pub(crate) fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = Walk::new(folder).depth(1).keeping_links().with_clutter().entries();
    entries.filter(|entry| entry.depth() == 1).map(DirEntry::into_path).collect()
}

/// The files of a walk, as pairs of a relative and a full path. If `top` is a file, it is listed under its
/// name.
pub(crate) fn files_under(top: &Path) -> Vec<(PathBuf, PathBuf)> {
    let start = if top.is_dir() { top } else { top.parent().unwrap_or(top) };
    let named = |path: PathBuf| (path.strip_prefix(start).unwrap_or(&path).into(), path);
    Walk::new(top).files().map(named).collect()
}
