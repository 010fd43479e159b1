//! Lays out a temporary working folder so that relative names still lead to the user's files.
//!
//! A copy keeps a program's writes from the real file, but costs time: once to make it, and before each
//! run to see that it is untouched. So the files that the program mentions are copied, some more are
//! copied in case it computes a name, and the rest are links.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ffi::OsString;
use std::fs::{DirEntry, Metadata};
use std::ops::Deref;
use std::os::unix::fs::{DirEntryExt, MetadataExt};
use std::path::{Path, PathBuf};

use super::layout::{Item, Layout};
use super::mentions::{DATA_ENDINGS, Mentions};
use crate::base::files::{self, CaseFiles};
use crate::base::units::MIB;

const FOR_MENTIONED: Budget = Budget { entries: 5000, bytes: 1024 * MIB };
const FOR_OTHERS: Budget = Budget { entries: 48, bytes: 4 * MIB };
/// A stand-in gets more copies, because it is made once and never checked, and because tools such
/// as `find` treat links differently from files.
const FOR_OTHERS_IN_STAND_IN: Budget = Budget { entries: 2000, bytes: 64 * MIB };
const MOST_LINKS_ABOVE: usize = 40;
/// In a suite with more cases or folders than this, the files that accompany each case are left out
/// along with the case.
const LARGE_SUITE: usize = 200;
/// What a working folder is made from.
pub(crate) struct Origin<'a> {
    /// The user's folder that the working folder replaces.
    pub home: Option<&'a Path>,
    /// A program's own file or folder of files, which join those of `home`.
    pub own: Option<&'a Path>,
    pub cases: &'a CaseFiles,
    /// The mentions are worked out on first use, because a small folder is copied whole without
    /// them.
    pub mentions: &'a dyn Deref<Target = Mentions>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// A solution's folder leaves out the case files.
    Solution,
    Tool,
    StandIn,
}

#[derive(Clone, Copy)]
struct Budget {
    entries: usize,
    bytes: u64,
}

impl Budget {
    fn spend(&mut self, bytes: u64) -> bool {
        let fits = self.entries > 0 && bytes <= self.bytes;
        if fits {
            *self = Self { entries: self.entries - 1, bytes: self.bytes - bytes };
        }
        fits
    }
}

struct Planner<'a> {
    origin: &'a Origin<'a>,
    purpose: Purpose,
    layout: Layout,
    for_mentioned: Budget,
    for_others: Budget,
    /// Real folders that are still to be listed, each with its index in the layout.
    queue: VecDeque<(PathBuf, usize)>,
    /// The index of each real folder that is in the layout.
    placed: HashMap<PathBuf, usize>,
}

pub(crate) fn plan(origin: &Origin, purpose: Purpose) -> Layout {
    let mut planner = Planner {
        origin,
        purpose,
        layout: Layout::default(),
        for_mentioned: FOR_MENTIONED,
        for_others: if purpose == Purpose::StandIn { FOR_OTHERS_IN_STAND_IN } else { FOR_OTHERS },
        queue: VecDeque::new(),
        placed: HashMap::new(),
    };
    let home = origin.home.map(|home| home.canonicalize().unwrap_or_else(|_| home.into()));
    let mut start = planner.layout.add_folder(Path::new(""));
    for name in home.iter().flat_map(|home| home.iter().skip(1)) {
        start = planner.add_folder(start, name.into());
    }
    planner.layout.start = planner.layout.folders[start].path.clone();
    if let Some(home) = &home {
        planner.placed.insert(home.clone(), start);
        planner.queue.push_back((home.clone(), start));
    }
    match origin.own {
        Some(own) if own.is_dir() => planner.queue.push_back((own.into(), start)),
        Some(own) => {
            planner.add(start, own.file_name().unwrap_or_default().into(), Item::CopyOf(own.into()))
        }
        None => {}
    }
    planner.fill_queued();
    for (real, index) in home.iter().flat_map(|home| home.ancestors().skip(1)).zip((0..start).rev())
    {
        // A path that climbs further than one folder is spelled out in the code. A command's tools
        // search upwards by themselves.
        if index + 1 == start || purpose == Purpose::StandIn || origin.mentions.has_parent_folder()
        {
            planner.fill_above(real, index);
        }
    }
    planner.fill_queued();
    planner.layout
}

impl Planner<'_> {
    fn add(&mut self, folder: usize, name: OsString, item: Item) {
        self.layout.folders[folder].items.insert(name, item);
    }

    fn add_folder(&mut self, parent: usize, name: OsString) -> usize {
        let path = self.layout.folders[parent].path.join(&name);
        self.add(parent, name, Item::Folder);
        self.layout.add_folder(&path)
    }

    fn is_mentioned(&self, entry: &DirEntry) -> bool {
        self.origin.mentions.has(&entry.file_name())
    }

    /// The entries of a real folder that aren't in the layout yet, and aren't hidden from the
    /// program.
    fn entries_for(&self, real: &Path, folder: usize) -> Vec<DirEntry> {
        let device = real.metadata().map_or(0, |metadata| metadata.dev());
        // Most of a large suite is ruled out here, without a system call for each file.
        let is_hidden = |entry: &DirEntry| {
            self.purpose == Purpose::Solution
                && self.origin.cases.files.contains(&(device, entry.ino()))
        };
        let (hidden, mut others): (Vec<DirEntry>, Vec<DirEntry>) = list(real).partition(is_hidden);
        let stem = |entry: &DirEntry| Path::new(&entry.file_name()).with_extension("");
        if hidden.len() > LARGE_SUITE && others.len() > LARGE_SUITE / 2 {
            let stems: HashSet<PathBuf> = hidden.iter().map(stem).collect();
            others.retain(|entry| !stems.contains(&stem(entry)) || self.is_mentioned(entry));
        }
        others.retain(|entry| !self.layout.folders[folder].items.contains_key(&entry.file_name()));
        others
    }

    fn fill_queued(&mut self) {
        while let Some((real, folder)) = self.queue.pop_front() {
            let with_metadata = |entry: DirEntry| (entry.path().metadata().ok(), entry);
            let mut entries: Vec<_> =
                self.entries_for(&real, folder).into_iter().map(with_metadata).collect();
            // Programs are likelier to write data than sources, so that is copied first.
            entries.sort_by_cached_key(|(metadata, entry)| {
                let is_data = entry
                    .path()
                    .extension()
                    .is_none_or(|own| DATA_ENDINGS.iter().any(|ending| own == *ending));
                (
                    metadata.as_ref().map(|metadata| (metadata.is_dir(), !is_data, metadata.len())),
                    entry.file_name(),
                )
            });
            let device = real.metadata().map_or(0, |metadata| metadata.dev());
            let is_case_folder = |entry: &DirEntry| self.must_open(&entry.path());
            let has_folder_per_case =
                entries.iter().filter(|(_, entry)| is_case_folder(entry)).count() > LARGE_SUITE / 4;
            for (metadata, entry) in entries {
                match metadata {
                    Some(metadata) if metadata.is_file() => {
                        self.place_file(&entry, &metadata, folder)
                    }
                    Some(_) if has_folder_per_case && self.must_open(&entry.path()) => {}
                    Some(metadata) if metadata.is_dir() => {
                        self.place_folder(&entry, metadata.dev() == device, folder)
                    }
                    _ => self.add(folder, entry.file_name(), Item::LinkTo(entry.path())),
                }
            }
        }
    }

    /// A case file is never linked, because a write through the link would reach the real file.
    fn place_file(&mut self, entry: &DirEntry, metadata: &Metadata, folder: usize) {
        let (is_case, len) =
            (self.origin.cases.files.contains(&(metadata.dev(), metadata.ino())), metadata.len());
        let is_copied = match self.purpose {
            Purpose::Solution if is_case => false,
            Purpose::StandIn if is_case => {
                self.layout.cases.insert(self.layout.folders[folder].path.join(entry.file_name()));
                // Of a large suite, only what the command mentions is worth the time.
                (self.layout.cases.len() <= LARGE_SUITE || self.is_mentioned(entry))
                    && self.for_mentioned.spend(len)
            }
            _ => {
                self.for_others.spend(len)
                    || (self.is_mentioned(entry) && self.for_mentioned.spend(len))
            }
        };
        if is_copied {
            self.add(folder, entry.file_name(), Item::CopyOf(entry.path()));
        } else if !is_case {
            self.add(folder, entry.file_name(), Item::LinkTo(entry.path()));
        }
    }

    fn place_folder(&mut self, entry: &DirEntry, is_on_same_device: bool, parent: usize) {
        let real = entry.path().canonicalize().unwrap_or_else(|_| entry.path());
        if let Some(&known) = self.placed.get(&real) {
            let up = self.layout.folders[parent].path.iter().map(|_| Path::new(".."));
            let target =
                up.chain([self.layout.folders[known].path.as_path(), Path::new(".")]).collect();
            self.add(parent, entry.file_name(), Item::LinkTo(target));
        } else if self.must_open(&real)
            || (is_on_same_device && self.is_worth_opening(entry, &real))
        {
            let index = self.add_folder(parent, entry.file_name());
            self.placed.insert(real.clone(), index);
            self.queue.push_back((real, index));
        } else {
            self.add(parent, entry.file_name(), Item::LinkTo(entry.path()));
        }
    }

    /// Whether a folder must be laid out entry by entry, because a link to it would show a solution
    /// the cases inside.
    fn must_open(&self, real: &Path) -> bool {
        self.purpose == Purpose::Solution && self.origin.cases.folders.contains(real)
    }

    fn is_worth_opening(&mut self, entry: &DirEntry, real: &Path) -> bool {
        // A stand-in links these folders, because what a command writes there must reach the real
        // folder, and the command must find all the cases in it.
        if self.purpose == Purpose::StandIn
            && (entry.path().is_symlink()
                || self.origin.cases.folders.contains(real)
                || files::is_generated(real))
        {
            return false;
        }
        let fits = |budget: Budget| list(real).nth(budget.entries).is_none();
        (!files::is_generated(real) && fits(self.for_others) && self.for_others.spend(0))
            || (self.is_mentioned(entry) && fits(self.for_mentioned) && self.for_mentioned.spend(0))
    }

    /// Fills a folder above the start with links. An entry is opened only if it holds cases,
    /// because it may be a mount that is slow to answer.
    fn fill_above(&mut self, real: &Path, folder: usize) {
        let entries = self.entries_for(real, folder);
        let is_parent = self.layout.start.parent() == Some(&self.layout.folders[folder].path);
        let takes_all =
            self.purpose == Purpose::StandIn || (is_parent && entries.len() <= MOST_LINKS_ABOVE);
        for entry in
            entries.iter().filter(|entry| takes_all || self.origin.mentions.has(&entry.file_name()))
        {
            if self.must_open(&entry.path()) {
                self.place_folder(entry, true, folder);
            } else {
                self.add(folder, entry.file_name(), Item::LinkTo(entry.path()));
            }
        }
    }
}

/// Lists a folder, without the temporary folders of judges, which hold other runs' files.
fn list(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    let is_temporary =
        std::env::temp_dir().canonicalize().is_ok_and(|temporary| temporary == folder);
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(move |entry| {
        !(is_temporary && entry.file_name().as_encoded_bytes().starts_with(b"judge-"))
    })
}
