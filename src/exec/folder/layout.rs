//! Decides what a temporary working folder holds, so that relative names still lead to the user's files.
//!
//! A copy keeps a program's writes from the real file, but costs time: once to make it, and before each
//! run to see that it is untouched. So the files that the program names are copied, a few more are
//! copied in case it computes a name, and the rest are links.

use std::cell::LazyCell;
use std::collections::{HashSet, VecDeque};
use std::ffi::OsStr;
use std::fs::{DirEntry, Metadata};
use std::os::unix::fs::{DirEntryExt, MetadataExt};
use std::path::{Path, PathBuf};

use crate::files::{self, CaseFiles};
use crate::model::units::MIB;

/// For the files and inner folders that the program doesn't name.
const SPARE_ENTRIES: usize = 48;
const SPARE_BYTES: u64 = 4 * MIB;
/// For those that it does.
const LARGEST_COPY: u64 = 256 * MIB;
const LARGEST_FOLDER: usize = 2000;
/// For what lies beside the folders above, which `..` leads to.
const SPARE_LINKS_ABOVE: usize = 40;

/// What a working folder is made from.
pub(crate) struct Sources<'a> {
    /// The user's folder that it takes the place of.
    pub home: Option<&'a Path>,
    /// A program's own file or folder of files, which join those of `home`.
    pub own: Option<&'a Path>,
    pub cases: &'a CaseFiles,
    /// Gives the files in which the program might spell the names of others.
    pub code: &'a dyn Fn() -> Vec<PathBuf>,
}

#[derive(Debug, Default)]
pub(crate) struct Layout {
    /// A folder comes before what is in it.
    pub(super) entries: Vec<Entry>,
    pub(super) paths: HashSet<PathBuf>,
    /// The paths at which the real folder has a case file, for a stand-in.
    pub(super) cases: HashSet<PathBuf>,
    /// Where the program starts.
    pub(super) start: PathBuf,
}

#[derive(Debug)]
pub(super) struct Entry {
    /// Relative. The folders above `home` are there too, so it is the real path without its first slash.
    pub path: PathBuf,
    pub kind: Kind,
}

#[derive(Debug)]
pub(super) enum Kind {
    Folder,
    CopyOf(PathBuf),
    LinkTo(PathBuf),
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Solution,
    Tool,
    StandIn,
}

impl Layout {
    /// Copies of the user's files, without the cases.
    pub(crate) fn for_solution(sources: &Sources) -> Self {
        plan(sources, Purpose::Solution)
    }

    /// Copies of the user's files, cases too.
    pub(crate) fn for_tool(sources: &Sources) -> Self {
        plan(sources, Purpose::Tool)
    }

    /// Links to the user's files, but copies of the cases.
    pub(super) fn for_stand_in(sources: &Sources) -> Self {
        plan(sources, Purpose::StandIn)
    }

    /// The first to claim a path keeps it.
    fn add(&mut self, path: PathBuf, kind: Kind) {
        if self.paths.insert(path.clone()) {
            self.entries.push(Entry { path, kind });
        }
    }
}

struct Planner<'a> {
    layout: Layout,
    cases: &'a CaseFiles,
    purpose: Purpose,
    is_named: &'a dyn Fn(&OsStr) -> bool,
    spare_entries: usize,
    spare_bytes: u64,
    /// Real folders that are still to be listed, each with its path in the layout.
    queue: VecDeque<(PathBuf, PathBuf)>,
    /// The real folders that have been queued, so that a link that leads in a circle ends.
    seen: HashSet<PathBuf>,
}

fn plan(sources: &Sources, purpose: Purpose) -> Layout {
    let words = LazyCell::new(|| words_in(&(sources.code)()));
    let mut planner = Planner {
        layout: Layout::default(),
        cases: sources.cases,
        purpose,
        is_named: &|name| split_words(name.as_encoded_bytes()).all(|word| words.contains(word)),
        spare_entries: SPARE_ENTRIES,
        spare_bytes: SPARE_BYTES,
        queue: VecDeque::new(),
        seen: HashSet::new(),
    };
    let home = sources.home.map(|home| home.canonicalize().unwrap_or_else(|_| home.into()));
    let start = home.as_deref().map_or(Path::new(""), inside).to_path_buf();
    for above in start.ancestors().collect::<Vec<_>>().into_iter().rev() {
        planner.layout.add(above.into(), Kind::Folder);
    }
    for folder in home.as_deref().into_iter().chain(sources.own.filter(|own| own.is_dir())) {
        planner.seen.insert(folder.into());
        planner.queue.push_back((folder.into(), start.clone()));
    }
    if let Some((file, name)) =
        sources.own.filter(|own| own.is_file()).and_then(|own| Some((own, own.file_name()?)))
    {
        planner.layout.add(start.join(name), Kind::CopyOf(file.into()));
    }
    planner.fill_queued();
    let mut spare_links = SPARE_LINKS_ABOVE;
    // A path that climbs further than one folder is spelled out in the code.
    let is_in_reach = |&(level, _): &(usize, &Path)| level == 1 || words.contains(&b".."[..]);
    for (_, above) in
        home.iter().flat_map(|home| home.ancestors().enumerate().skip(1)).take_while(is_in_reach)
    {
        planner.fill_above(above, &mut spare_links);
    }
    planner.fill_queued();
    planner.layout.start = start;
    planner.without_empty_case_folders()
}

impl Planner<'_> {
    fn fill_queued(&mut self) {
        while let Some((real, path)) = self.queue.pop_front() {
            let device = real.metadata().map_or(0, |metadata| metadata.dev());
            // Most of a large suite is ruled out here, without a system call for each file.
            let is_hidden = |entry: &DirEntry| {
                self.purpose == Purpose::Solution
                    && self.cases.files.contains(&(device, entry.ino()))
            };
            let mut found: Vec<(DirEntry, Option<Metadata>)> = list(&real)
                .filter(|entry| !is_hidden(entry))
                .map(|entry| {
                    let metadata = entry.path().metadata().ok();
                    (entry, metadata)
                })
                .collect();
            found.sort_by_cached_key(|(entry, metadata)| {
                (
                    metadata.as_ref().map(|metadata| (metadata.is_dir(), metadata.len())),
                    entry.file_name(),
                )
            });
            for (entry, metadata) in found {
                let path = path.join(entry.file_name());
                match metadata {
                    _ if self.layout.paths.contains(&path) => {}
                    Some(metadata) if metadata.is_file() => self.add_file(&entry, &metadata, path),
                    Some(metadata) if metadata.is_dir() => {
                        self.add_folder(&entry, metadata.dev() == device, path)
                    }
                    _ => self.layout.add(path, Kind::LinkTo(entry.path())),
                }
            }
        }
    }

    /// A case file is never a link, through which a write would reach it.
    fn add_file(&mut self, entry: &DirEntry, metadata: &Metadata, path: PathBuf) {
        let is_case = self.cases.files.contains(&(metadata.dev(), metadata.ino()));
        let wants_copy = match self.purpose {
            Purpose::Solution => !is_case,
            Purpose::Tool => true,
            Purpose::StandIn => is_case,
        };
        self.layout
            .cases
            .extend((is_case && self.purpose == Purpose::StandIn).then(|| path.clone()));
        let len = metadata.len();
        if wants_copy
            && (self.spend(len) || (len <= LARGEST_COPY && (self.is_named)(&entry.file_name())))
        {
            self.layout.add(path, Kind::CopyOf(entry.path()));
        } else if !is_case {
            self.layout.add(path, Kind::LinkTo(entry.path()));
        }
    }

    fn add_folder(&mut self, entry: &DirEntry, is_on_same_device: bool, path: PathBuf) {
        let real = entry.path().canonicalize().unwrap_or_else(|_| entry.path());
        let is_opened = !self.seen.contains(&real)
            && (self.must_open(&real)
                || (self.purpose != Purpose::StandIn
                    && is_on_same_device
                    && self.is_worth_opening(entry)));
        if is_opened {
            self.seen.insert(real.clone());
            self.queue.push_back((real, path.clone()));
        }
        self.layout.add(path, if is_opened { Kind::Folder } else { Kind::LinkTo(entry.path()) });
    }

    /// A link to a folder of cases would show them all.
    fn must_open(&self, folder: &Path) -> bool {
        self.purpose == Purpose::Solution && self.cases.folders.contains(folder)
    }

    fn is_worth_opening(&mut self, folder: &DirEntry) -> bool {
        let has_at_most = |most: usize| list(&folder.path()).nth(most).is_none();
        (!files::is_generated(&folder.path()) && has_at_most(self.spare_entries) && self.spend(0))
            || ((self.is_named)(&folder.file_name()) && has_at_most(LARGEST_FOLDER))
    }

    fn spend(&mut self, bytes: u64) -> bool {
        let left = self.spare_entries.checked_sub(1).zip(self.spare_bytes.checked_sub(bytes));
        left.map(|left| (self.spare_entries, self.spare_bytes) = left).is_some()
    }

    /// Nothing here is looked into unless it holds cases: it may be a mount that is slow to answer.
    fn fill_above(&mut self, real: &Path, spare_links: &mut usize) {
        let entries: Vec<DirEntry> = list(real).collect();
        let takes_all = entries.len() <= *spare_links;
        *spare_links -= if takes_all { entries.len() } else { 0 };
        let device = real.metadata().map_or(0, |metadata| metadata.dev());
        for entry in entries {
            let path = inside(&entry.path()).to_path_buf();
            if self.layout.paths.contains(&path)
                || !(takes_all || (self.is_named)(&entry.file_name()))
            {
                continue;
            }
            if self.must_open(&entry.path()) {
                self.add_folder(&entry, true, path);
            } else if self.purpose != Purpose::Solution
                || !self.cases.files.contains(&(device, entry.ino()))
            {
                self.layout.add(path, Kind::LinkTo(entry.path()));
            }
        }
    }

    /// A suite with a folder for each case would otherwise leave thousands, to check before every run.
    fn without_empty_case_folders(self) -> Layout {
        let mut layout = self.layout;
        if self.seen.len() > SPARE_ENTRIES {
            let mut needed: HashSet<PathBuf> = HashSet::new();
            for Entry { path, kind } in &layout.entries {
                let is_case_folder = matches!(kind, Kind::Folder)
                    && self.cases.folders.contains(&Path::new("/").join(path));
                needed.extend(path.ancestors().filter(|_| !is_case_folder).map(Path::to_path_buf));
            }
            needed.extend(layout.start.ancestors().map(Path::to_path_buf));
            layout.entries.retain(|entry| needed.contains(&entry.path));
            layout.paths = needed;
        }
        layout
    }
}

fn inside(absolute: &Path) -> &Path {
    absolute.strip_prefix("/").unwrap_or(absolute)
}

/// Without the temporary folders of judges, which hold other runs' files.
fn list(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    let is_temporary =
        std::env::temp_dir().canonicalize().is_ok_and(|temporary| temporary == folder);
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(move |entry| {
        !(is_temporary && entry.file_name().as_encoded_bytes().starts_with(b"judge-"))
    })
}

fn split_words(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_separator =
        |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b"._-".contains(byte);
    bytes.split(is_separator).filter(|word| !word.is_empty())
}

fn words_in(code: &[PathBuf]) -> HashSet<Vec<u8>> {
    let mut words = HashSet::new();
    for bytes in code.iter().filter_map(|path| files::read(path, 16 * MIB).ok()) {
        words.extend(split_words(&bytes).map(<[u8]>::to_vec));
    }
    words
}
