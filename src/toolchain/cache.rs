//! The build cache: one folder per build, safe to share between judges, and bounded in size.
//!
//! What a build reads besides its source is known only afterwards. So `KEY.deps` lists the files that
//! the last build under that key read, and a build's folder is named by the key and their contents.
//! A folder appears by rename, complete, and never changes. Its users hold a shared lock on it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use crate::base::Result;
use crate::base::files;
use crate::base::units::MIB;

const MOST_BYTES: u64 = 512 * MIB;
const MOST_BUILDS: usize = 1000;
/// The file in a build's folder that holds a hash of all the others.
const SEAL: &str = ".seal";
const UNFINISHED: &str = "unfinished-";

pub(super) struct Cache {
    root: Option<PathBuf>,
}

/// A build's folder, which no judge removes while this lives.
#[derive(Debug)]
pub(super) struct Entry {
    pub folder: PathBuf,
    _lock: File,
    temporary: Option<TempDir>,
}

impl Cache {
    pub(super) fn open() -> Self {
        let root = files::cache_folder().map(|folder| folder.join("builds"));
        Self {
            root: root
                .and_then(|root| fs::create_dir_all(&root).and_then(|()| root.canonicalize()).ok()),
        }
    }

    /// Keeps nothing, and builds among the temporary files.
    pub(super) fn none() -> Self {
        Self { root: None }
    }

    pub(super) fn is_usable(&self) -> bool {
        self.root.is_some()
    }

    /// A build that has been damaged is removed.
    pub(super) fn find(&self, key: &blake3::Hash) -> Option<Entry> {
        let root = self.root.as_ref()?;
        let list = File::open(list_path(root, key)).ok()?;
        let _ = list.set_modified(SystemTime::now());
        let list = fs::read(list_path(root, key)).ok()?;
        let dependencies: Vec<PathBuf> = list
            .split(|&byte| byte == 0)
            .filter(|path| !path.is_empty())
            .map(|path| OsStr::from_bytes(path).into())
            .collect();
        let entry = lock(root.join(entry_name(key, &dependencies)?))?;
        if fs::read(entry.folder.join(SEAL))
            .is_ok_and(|seal| seal == contents_hash(&entry.folder).as_bytes())
        {
            return Some(entry);
        }
        let folder = entry.folder.clone();
        drop(entry);
        remove_unless_in_use(&folder);
        None
    }

    /// An empty folder to build in. Without a usable cache it lies among the temporary files.
    pub(super) fn begin(&self) -> Result<Entry> {
        let mut builder = tempfile::Builder::new();
        let cached =
            self.root.as_ref().and_then(|root| builder.prefix(UNFINISHED).tempdir_in(root).ok());
        let temporary = cached.map_or_else(|| builder.prefix("judge-").tempdir(), Ok)?;
        let lock = File::open(temporary.path())?;
        let _ = lock.lock_shared();
        Ok(Entry {
            folder: temporary.path().canonicalize()?,
            _lock: lock,
            temporary: Some(temporary),
        })
    }

    /// Keeps a finished build for later runs, unless a file that it read has changed since `started`.
    pub(super) fn keep(
        &self,
        mut entry: Entry,
        key: &blake3::Hash,
        dependencies: &[PathBuf],
        started: SystemTime,
    ) -> Entry {
        let (Some(root), Some(name)) = (&self.root, entry_name(key, dependencies)) else {
            return entry;
        };
        let changed_meanwhile = |path: &PathBuf| {
            path.metadata()
                .and_then(|metadata| metadata.modified())
                .is_ok_and(|time| (started..=SystemTime::now()).contains(&time))
        };
        let seal = contents_hash(&entry.folder);
        if dependencies.iter().any(changed_meanwhile)
            || fs::write(entry.folder.join(SEAL), seal.as_bytes()).is_err()
        {
            return entry;
        }
        // If another judge got there first, this build serves this run and is then removed.
        if fs::rename(&entry.folder, root.join(&name)).is_ok() {
            entry.folder = root.join(name);
            let _ = entry.temporary.take().map(TempDir::keep);
        }
        let list: Vec<&[u8]> =
            dependencies.iter().map(|path| path.as_os_str().as_bytes()).collect();
        let _ = files::replace(&list_path(root, key), |out| out.write_all(&list.join(&0)));
        trim(root, MOST_BYTES, MOST_BUILDS);
        entry
    }
}

fn list_path(root: &Path, key: &blake3::Hash) -> PathBuf {
    root.join(format!("{}.deps", &key.to_hex()[..32]))
}

fn entry_name(key: &blake3::Hash, dependencies: &[PathBuf]) -> Option<String> {
    let mut hasher = blake3::Hasher::new();
    hasher.update(key.as_bytes());
    for path in dependencies {
        let content = if path.is_file() {
            *blake3::hash(&files::read(path, 256 * MIB).ok()?).as_bytes()
        } else {
            [0; 32]
        };
        hasher.update(&content);
    }
    Some(hasher.finalize().to_hex()[..32].into())
}

fn contents_hash(folder: &Path) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    for entry in entries.filter(|entry| entry.file_type().is_file() && entry.file_name() != SEAL) {
        hasher.update(
            format!("{:?}", (entry.relative_path(), files::is_executable(entry.path()))).as_bytes(),
        );
        let _ = File::open(entry.path()).and_then(|file| hasher.update_reader(file).map(drop));
    }
    hasher.finalize()
}

fn lock(folder: PathBuf) -> Option<Entry> {
    let lock = File::open(&folder).ok()?;
    let _ = lock.lock_shared();
    let _ = lock.set_modified(SystemTime::now());
    // The folder may have been removed while this waited for the lock.
    folder.exists().then_some(Entry { folder, _lock: lock, temporary: None })
}

/// Removes the builds that were used longest ago, and those that a killed judge left unfinished.
fn trim(root: &Path, most_bytes: u64, most_builds: usize) {
    let entries = root.read_dir().into_iter().flatten().flatten();
    let mut entries: Vec<(SystemTime, PathBuf)> = entries
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
        .collect();
    entries.sort_by(|a, b| b.cmp(a));
    let (mut bytes, mut builds, mut lists) = (0, 0, 0);
    for (used, path) in entries {
        if !path.is_dir() {
            lists += 1;
            if lists > most_builds {
                let _ = fs::remove_file(path);
            }
            continue;
        }
        let sizes = walkdir::WalkDir::new(&path)
            .into_iter()
            .flatten()
            .filter_map(|entry| entry.metadata().ok());
        bytes += sizes.map(|metadata| metadata.len()).sum::<u64>();
        builds += 1;
        let is_unfinished =
            path.file_name().is_some_and(|name| name.as_bytes().starts_with(UNFINISHED.as_bytes()));
        let is_abandoned =
            is_unfinished && used.elapsed().is_ok_and(|age| age > Duration::from_secs(60));
        if is_abandoned || (!is_unfinished && (bytes > most_bytes || builds > most_builds)) {
            remove_unless_in_use(&path);
        }
    }
}

fn remove_unless_in_use(folder: &Path) {
    let Some(_lock) = File::open(folder).ok().filter(|lock| lock.try_lock().is_ok()) else {
        return;
    };
    // Renamed first, so that a half-removed build is never found.
    let doomed = folder.with_file_name(format!("{UNFINISHED}{:x}", fastrand::u64(..)));
    if fs::rename(folder, &doomed).is_ok() {
        let _ = files::remove_all(&doomed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimming_removes_the_oldest_builds_but_none_in_use() {
        let root = tempfile::tempdir().unwrap();
        for (name, age) in [("new", 0), ("old", 100), ("in-use", 200), ("unfinished-x", 300)] {
            let folder = root.path().join(name);
            fs::create_dir(&folder).unwrap();
            fs::write(folder.join("main"), vec![0; 100_000]).unwrap();
            File::open(folder)
                .unwrap()
                .set_modified(SystemTime::now() - Duration::from_secs(age))
                .unwrap();
        }
        let in_use = File::open(root.path().join("in-use")).unwrap();
        in_use.lock_shared().unwrap();
        trim(root.path(), 150_000, 10);
        let mut left: Vec<_> =
            root.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
        left.sort();
        assert_eq!(left, ["in-use", "new"]);
    }
}
