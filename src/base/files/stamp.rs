//! Tells files apart, and tells when one has changed, without reading it.

use std::collections::HashSet;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// The device and the inode, which are the same by whichever link a file is reached.
pub(crate) type FileId = (u64, u64);

/// A file's identity, size and times. Any write changes the stamp, even one that puts the old
/// content and time back.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub(crate) struct Stamp {
    pub id: FileId,
    pub len: u64,
    modified: (i64, i64),
    changed: (i64, i64),
}

impl Stamp {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        Self {
            id: (metadata.dev(), metadata.ino()),
            len: metadata.len(),
            modified: (metadata.mtime(), metadata.mtime_nsec()),
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }

    /// Whether it is the same file with the same size and time, as it still is after a rename.
    pub(crate) fn is_unwritten_since(&self, earlier: &Self) -> bool {
        *self == Self { changed: self.changed, ..*earlier }
    }

    /// When it was last written, renamed or otherwise changed. No program can set this time.
    pub(crate) fn changed_at(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::new(self.changed.0.max(0) as u64, self.changed.1 as u32)
    }

    /// Follows links. `None` if there is no such file.
    pub(crate) fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Self::of)
    }
}

/// The files of a suite, which no program may change.
#[derive(Debug, Default)]
pub(crate) struct CaseFiles {
    pub files: HashSet<FileId>,
    /// The folders that directly contain a case file.
    pub holding: HashSet<PathBuf>,
    /// Every folder that has a case file somewhere below it.
    pub folders: HashSet<PathBuf>,
}

impl CaseFiles {
    pub(crate) fn contains(&self, path: &Path) -> bool {
        Stamp::at(path).is_some_and(|stamp| self.files.contains(&stamp.id))
    }
}
