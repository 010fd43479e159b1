//! The judge's one cache, in buckets. It is safe to share between judges, and to delete.
//!
//! An entry is a small file or a folder, named by a hash of all that it is made from. It appears whole, by a
//! rename. Those who use a folder hold a shared lock on it, which keeps it from being evicted.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use blake3::Hash;
use tempfile::TempDir;

use super::{Walk, list, remove_all, replace};
use crate::base::units::MIB;
use crate::base::{Error, Result};

const UNFINISHED: &str = "unfinished-";
/// The most entries in a bucket that has a size limit. Trimming measures every entry, so this
/// bounds its work.
const MOST_ENTRIES: usize = 6000;
const DAY: Duration = Duration::from_secs(24 * 3600);

/// A folder of the cache. Beyond its limits, the entries that were used longest ago are removed.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bucket {
    name: &'static str,
    most_bytes: Option<u64>,
    most_days_unused: u32,
}

/// A locked folder in a bucket, or a temporary folder that is removed when this is dropped.
#[derive(Debug)]
pub(crate) struct Entry {
    /// The real path, which is the one that tools print.
    pub folder: PathBuf,
    _lock: File,
    temporary: Option<TempDir>,
}

impl Bucket {
    pub(crate) const BUILDS: Self = Self::new("builds", Some(512 * MIB), 30);
    pub(crate) const HEADERS: Self = Self::new("headers", Some(400 * MIB), 30);
    pub(crate) const COPIES: Self = Self::new("copies", None, 7);
    /// The build folders of tools that would otherwise fill the user's own.
    pub(crate) const PROJECTS: Self = Self::new("projects", None, 30);
    pub(crate) const RUNTIMES: Self = Self::new("runtimes", None, 30);
    pub(crate) const FAILURES: Self = Self::new("failures", None, 90);
    /// What was found in place of a case file when the judge restored the original.
    pub(crate) const CHANGED: Self = Self::new("changed", None, 30);

    const fn new(name: &'static str, most_bytes: Option<u64>, most_days_unused: u32) -> Self {
        Self { name, most_bytes, most_days_unused }
    }

    /// `None` where the user has no cache.
    pub(crate) fn folder(self) -> Option<PathBuf> {
        let folder = cache_folder()?.join(self.name);
        fs::create_dir_all(&folder).and_then(|()| folder.canonicalize()).ok()
    }

    fn path(self, key: &Hash) -> Option<PathBuf> {
        Some(self.folder()?.join(&key.to_hex()[..32]))
    }

    /// Opens an entry, and updates its modification time so that it counts as recently used.
    fn open(self, key: &Hash) -> Option<(PathBuf, File)> {
        let path = self.path(key)?;
        let file = File::open(&path).ok();
        let answer = if file.is_some() { "has" } else { "doesn't have" };
        log::debug!("the cache {answer} {}", path.display());
        let _ = file.as_ref()?.set_modified(SystemTime::now());
        Some((path, file?))
    }

    pub(crate) fn read(self, key: &Hash) -> Option<Vec<u8>> {
        fs::read(self.open(key)?.0).ok()
    }

    /// Stores a small file. A failure is ignored, since its only effect is that of an eviction.
    pub(crate) fn write(self, key: &Hash, content: &[u8]) {
        let Some(path) = self.path(key) else { return };
        let _ = replace(&path, |out| out.write_all(content));
        // Only old entries are evicted here, since one small file is not worth measuring the
        // bucket.
        Self { most_bytes: None, ..self }.trim(&path);
    }

    pub(crate) fn find(self, key: &Hash) -> Option<Entry> {
        let (folder, lock) = self.open(key)?;
        let _ = lock.lock_shared();
        // It may have been evicted while this waited for the lock.
        folder.exists().then_some(Entry { folder, _lock: lock, temporary: None })
    }

    /// Makes an empty folder, which the caller fills and then passes to [`keep`](Self::keep). If
    /// the user has no cache, it is a temporary folder.
    pub(crate) fn begin(self) -> Result<Entry> {
        let cached =
            self.folder().and_then(|folder| TempDir::with_prefix_in(UNFINISHED, folder).ok());
        cached.map_or_else(Entry::temporary, Entry::of)
    }

    /// Stores a filled folder under the key. If another judge has stored one first, this entry
    /// stays temporary, and is removed when dropped.
    pub(crate) fn keep(self, mut entry: Entry, key: &Hash) -> Entry {
        let Some(path) = self.path(key) else { return entry };
        if fs::rename(&entry.folder, &path).is_ok() {
            log::debug!("the cache keeps {}", path.display());
            let _ = entry.temporary.take().map(TempDir::keep);
            self.trim(&path);
            entry.folder = path;
        }
        entry
    }

    pub(crate) fn find_or_fill(
        self,
        key: &Hash,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Entry> {
        if let Some(found) = self.find(key) {
            return Ok(found);
        }
        let entry = self.begin()?;
        fill(&entry.folder)?;
        let entry = self.keep(entry, key);
        Ok(entry.temporary.as_ref().and_then(|_| self.find(key)).unwrap_or(entry))
    }

    /// Measuring takes long, so a judge that builds a whole repository does so only now and then.
    fn is_due_for_trimming(self) -> bool {
        static TRIMMED: Mutex<BTreeMap<&str, Instant>> = Mutex::new(BTreeMap::new());
        let mut trimmed = TRIMMED.lock().unwrap_or_else(PoisonError::into_inner);
        let is_due =
            trimmed.get(self.name).is_none_or(|last| last.elapsed() > Duration::from_secs(20));
        trimmed.extend(is_due.then(|| (self.name, Instant::now())));
        is_due
    }

    fn trim(self, newest: &Path) {
        if !self.is_due_for_trimming() {
            return;
        }
        let used = |path: PathBuf| Some((path.metadata().ok()?.modified().ok()?, path));
        let entries = list(newest.parent().unwrap_or(newest)).into_iter().filter_map(used);
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by(|a, b| b.cmp(a));
        let mut bytes = 0;
        for (count, (used, path)) in entries.into_iter().enumerate() {
            let idle = used.elapsed().unwrap_or_default();
            if path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(UNFINISHED)) {
                if idle > Duration::from_secs(60) {
                    evict(&path, "a killed judge left it");
                }
            } else if idle > DAY * self.most_days_unused {
                evict(&path, "it has long been unused");
            } else if let Some(most) = self.most_bytes {
                let files = Walk::new(&path).keeping_links().with_clutter().files();
                bytes += files
                    .flat_map(|file| file.metadata())
                    .map(|metadata| metadata.len())
                    .sum::<u64>();
                if (bytes > most || count >= MOST_ENTRIES) && path != newest {
                    evict(&path, "the bucket is full");
                }
            }
        }
    }
}

impl Entry {
    pub(crate) fn temporary() -> Result<Self> {
        Self::of(TempDir::with_prefix("judge-")?)
    }

    fn of(temporary: TempDir) -> Result<Self> {
        let (folder, lock) = (temporary.path().canonicalize()?, File::open(temporary.path())?);
        let _ = lock.lock_shared();
        Ok(Self { folder, _lock: lock, temporary: Some(temporary) })
    }

    /// Returns the folder and releases the lock on it. Use it only for a bucket without a size
    /// limit, from which a recent entry is never evicted.
    pub(crate) fn into_path(self) -> Result<PathBuf> {
        let cause = "the judge needs to copy files to its cache, and there is none";
        let no_cache = || Error::new(cause, "set XDG_CACHE_HOME to a folder that you can write");
        self.temporary.is_none().then_some(self.folder).ok_or_else(no_cache)
    }

    pub(crate) fn discard(self, reason: &str) {
        drop(self._lock);
        evict(&self.folder, reason);
    }
}

/// Removes an entry, unless it is in use.
fn evict(path: &Path, reason: &str) {
    let Some(_lock) = File::open(path).ok().filter(|lock| lock.try_lock().is_ok()) else { return };
    log::debug!("the cache drops {}: {reason}", path.display());
    // Renamed first, so that a half-removed entry is never found.
    let doomed = path.with_file_name(format!("{UNFINISHED}{:x}", fastrand::u64(..)));
    let _ = fs::rename(path, &doomed).and_then(|()| remove_all(&doomed));
}

/// The judge's own folder in the user's cache.
pub(crate) fn cache_folder() -> Option<PathBuf> {
    let in_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    let named =
        std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(named.or_else(|| Some(std::env::home_dir()?.join(in_home)))?.join("judge"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimming_removes_the_oldest_entries_but_none_in_use() {
        let root = tempfile::tempdir().unwrap();
        for (name, age) in [("new", 0), ("old", 100), ("in-use", 200), ("unfinished-x", 300)] {
            let folder = root.path().join(name);
            fs::create_dir(&folder).unwrap();
            fs::write(folder.join("main"), vec![0; 100_000]).unwrap();
            let used = SystemTime::now() - Duration::from_secs(age);
            File::open(folder).unwrap().set_modified(used).unwrap();
        }
        let in_use = File::open(root.path().join("in-use")).unwrap();
        in_use.lock_shared().unwrap();
        Bucket::new("", Some(150_000), 1).trim(&root.path().join("new"));
        assert_eq!(list(root.path()), ["in-use", "new"].map(|name| root.path().join(name)));
    }
}
