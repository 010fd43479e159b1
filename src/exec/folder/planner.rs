//! Lays out a private folder, so that relative names lead to the user's files and no write does.
//!
//! Files are copied, the nearest and smallest first, as far as one budget goes. The others are linked where
//! the kernel keeps them read-only, and are otherwise left out.

use std::collections::{HashSet, VecDeque};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::DirEntry;
use walkdir::os::unix::DirEntryExt;

use super::layout::{Item, Layout};
use crate::base::files::{self, CaseFiles, Walk};
use crate::base::units::MIB;
use crate::exec::write_limit::{is_read_only, temporary_folders};

const MOST_COPIES: usize = 256;
const MOST_COPIED_BYTES: u64 = 16 * MIB;

/// What a private folder is made from. All paths are absolute.
#[derive(Default)]
pub(crate) struct Contents {
    /// The user's folder that the working folder replaces.
    pub start: PathBuf,
    /// The file that is run, which is always a copy.
    pub program: Option<PathBuf>,
    /// Files and folders that are never left out.
    pub required: Vec<PathBuf>,
    /// The folders whose other files the program may want, with those below and above them.
    pub neighbourhoods: Vec<PathBuf>,
    /// Further paths, each with the file or folder that it leads to unless the user has one there.
    pub aliases: Vec<(PathBuf, PathBuf)>,
    pub hidden: Option<Arc<CaseFiles>>,
    /// A folder with a file of this name is another problem's, and worth no copy.
    pub settings_name: &'static str,
}

/// How much a program needs a file or a folder.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Required,
    Neighbour,
    /// It lies so far away that it is worth a link, and no copy.
    Distant,
}

struct Planner {
    layout: Layout,
    copies_left: usize,
    bytes_left: u64,
    /// Folders whose entries are still to be placed, nearest first.
    queue: VecDeque<(PathBuf, Need)>,
    listed: HashSet<PathBuf>,
    settings_name: &'static str,
}

pub(crate) fn plan(contents: Contents) -> Layout {
    let mut planner = Planner {
        layout: Layout { hidden: contents.hidden, ..Layout::default() },
        copies_left: MOST_COPIES,
        bytes_left: MOST_COPIED_BYTES,
        queue: VecDeque::new(),
        listed: HashSet::new(),
        settings_name: contents.settings_name,
    };
    planner.layout.start = planner.follow_links(&contents.start);
    let homes: Vec<PathBuf> =
        contents.neighbourhoods.iter().map(|folder| planner.follow_links(folder)).collect();
    for folder in homes.iter().chain([&planner.layout.start.clone()]) {
        planner.layout.add(folder, Item::Folder);
    }
    if let Some(program) = contents.program.map(|path| planner.follow_links(&path)) {
        planner.layout.add(&program, Item::Copy);
    }
    for path in &contents.required {
        let real = planner.follow_links(path);
        planner.place(&real, Need::Required);
    }
    planner.fill(None);
    planner.fill(homes.iter().map(|home| (home.clone(), Need::Neighbour)));
    for home in &homes {
        for (height, above) in home.ancestors().enumerate().skip(1) {
            let is_shared = temporary_folders().iter().any(|folder| folder.starts_with(above));
            let need = if height == 1 && !is_shared { Need::Neighbour } else { Need::Distant };
            let is_useful = above.parent().is_some()
                && (need == Need::Neighbour || is_read_only(&above.join("any")));
            if is_useful && planner.is_small(above) {
                planner.fill([(above.into(), need)]);
            }
        }
    }
    for (alias, target) in contents.aliases {
        let (alias, target) = (planner.follow_links(&alias), planner.follow_links(&target));
        if planner.layout.has(&target) && alias.symlink_metadata().is_err() {
            planner.layout.add(&alias, Item::LinkWithin(target));
        }
    }
    planner.layout
}

impl Planner {
    /// The path without links. The layout repeats those on the way, so both paths lead to the same copy.
    fn follow_links(&mut self, path: &Path) -> PathBuf {
        let mut real = PathBuf::new();
        for name in path {
            real.push(name);
            if let Some(target) = real.is_symlink().then(|| real.canonicalize().ok()).flatten() {
                self.layout.add(&real, Item::LinkWithin(target.clone()));
                real = target;
            }
        }
        real
    }

    /// Whether the folder has few enough entries to lay out. This must be quick, since a repository
    /// may have thousands of folders and it is asked for each program.
    fn is_small(&self, folder: &Path) -> bool {
        let is_huge = folder.read_dir().is_ok_and(|mut all| all.nth(MOST_COPIES).is_some());
        let hides_some =
            self.layout.hidden.as_ref().is_some_and(|files| files.holding.contains(folder));
        (!is_huge || hides_some) && self.entries(folder).len() <= MOST_COPIES
    }

    /// A folder's entries, without the hidden files and the temporary folders of judges.
    fn entries(&self, folder: &Path) -> Vec<DirEntry> {
        let device = folder.metadata().map_or(0, |metadata| metadata.dev());
        let is_temporary = temporary_folders().iter().any(|path| path == folder);
        // Most of a large suite is ruled out here, without a system call for each file.
        let skips = |entry: &DirEntry| {
            self.layout
                .hidden
                .as_ref()
                .is_some_and(|files| files.files.contains(&(device, entry.ino())))
                || is_temporary && entry.file_name().as_encoded_bytes().starts_with(b"judge-")
        };
        Walk::new(folder).depth(1).keeping_links().with_clutter().without(skips).entries().collect()
    }

    fn fill(&mut self, folders: impl IntoIterator<Item = (PathBuf, Need)>) {
        self.queue.extend(folders);
        while let Some((folder, need)) = self.queue.pop_front() {
            if !self.listed.insert(folder.clone()) {
                continue;
            }
            let mut entries = self.entries(&folder);
            if need != Need::Distant {
                let size = |entry: &DirEntry| entry.metadata().map_or(0, |metadata| metadata.len());
                entries.sort_by_cached_key(|entry| (entry.file_type().is_dir(), size(entry)));
            }
            for entry in entries {
                let is_link = entry.path_is_symlink();
                let real =
                    if is_link { self.follow_links(entry.path()) } else { entry.into_path() };
                self.place(&real, need);
            }
        }
    }

    fn place(&mut self, real: &Path, need: Need) {
        let hidden = self.layout.hidden.clone().unwrap_or_default();
        let is_foreign =
            real.parent().is_none() || temporary_folders().iter().any(|folder| folder == real);
        let Some(metadata) = real.metadata().ok().filter(|_| !is_foreign) else { return };
        let is_open = self.layout.folders.contains_key(real);
        if hidden.files.contains(&(metadata.dev(), metadata.ino()))
            || self.layout.has(real) && !is_open
        {
            return;
        }
        // A link to a folder of cases would show them.
        let may_link = is_read_only(real) && !hidden.folders.contains(real) && !is_open;
        let bytes = if metadata.is_dir() { 0 } else { metadata.len() };
        let fits = need != Need::Distant
            && self.copies_left > 0
            && bytes <= self.bytes_left
            && (!metadata.is_dir() || self.is_worth_opening(real, may_link));
        // A folder that holds cases can't be linked whole, so it is opened, and its other files are
        // linked one by one. The limit keeps that cheap where each case has a folder.
        let hides_links =
            metadata.is_dir() && is_read_only(real) && self.layout.folders.len() < MOST_COPIES;
        let is_forced = !may_link && (need == Need::Required || is_open || hides_links);
        if fits {
            (self.copies_left, self.bytes_left) = (self.copies_left - 1, self.bytes_left - bytes);
        }
        if (fits || is_forced) && metadata.is_dir() {
            self.layout.add(real, Item::Folder);
            self.queue.push_back((real.into(), need));
        } else if (fits || is_forced) && metadata.is_file() {
            self.layout.add(real, Item::Copy);
        } else if may_link {
            self.layout.add(real, Item::LinkToReal);
        } else if real.starts_with(&self.layout.start) && !files::is_generated(real) {
            self.layout.first_left_out.get_or_insert_with(|| real.into());
        }
    }

    /// One link serves better than a part of a large folder, or than the copies of a tool's own files.
    fn is_worth_opening(&self, folder: &Path, may_link: bool) -> bool {
        !files::is_generated(folder)
            && match folder.starts_with(&self.layout.start) {
                true => !may_link || self.entries(folder).len() < self.copies_left,
                false => !may_link && !folder.join(self.settings_name).is_file(),
            }
    }
}
