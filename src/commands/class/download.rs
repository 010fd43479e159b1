//! Lists the files of a folder or a zip file alike, and opens them one by one.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use unicode_normalization::UnicodeNormalization;

use crate::base::files::{self, Walk, Zip};
use crate::base::{Error, Result, text};

pub(super) struct Download {
    /// Sorted by path, and without the contents of hidden folders and similar clutter.
    pub entries: Vec<Entry>,
    zip: Option<Mutex<Zip>>,
}

#[derive(Debug, Clone)]
pub(super) struct Entry {
    /// The names of its folders, and its own. From a zip file they may be anything, even `..`.
    pub parts: Vec<String>,
    pub origin: Origin,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Origin {
    Folder,
    Disk(PathBuf),
    Zipped(usize),
}

/// The name in Unicode's composed form. macOS stores an accented letter, or a Hangul syllable, as
/// several characters.
pub(super) fn composed(name: impl AsRef<OsStr>) -> String {
    text::of_name(name.as_ref().as_encoded_bytes()).nfc().collect()
}

fn is_clutter(name: &str) -> bool {
    name != ".."
        && (files::is_clutter(Path::new(name)) || ["Thumbs.db", "desktop.ini"].contains(&name))
}

impl Download {
    /// Leaves out the `others`, with the entries at the top that hold one of them.
    pub(super) fn open(path: &Path, others: &[PathBuf]) -> Result<Self> {
        if path.is_file() {
            let is_zip = files::archive_stem(&path.to_string_lossy()).is_some();
            let next_step =
                "name the zip file, or the folder that holds a file or a folder for each student";
            return match is_zip || !files::names_in(path).is_empty() {
                true => Zip::open(path).map(Self::of_zip),
                false => Err(Error::new("neither a folder nor a zip file", next_step).at(path)),
            };
        }
        path.read_dir().map_err(Error::on("open it", path))?;
        let is_students = |top: &PathBuf| {
            !files::is_clutter(top) && others.iter().all(|other| !other.starts_with(top))
        };
        let tops = files::list(path).into_iter().filter(is_students);
        Ok(Self::new(tops.flat_map(|top| walk(top, path)).collect(), None))
    }

    pub(super) fn of_zip(zip: Zip) -> Self {
        let entry = |(index, name): (usize, &String)| Entry {
            parts: name.split('/').filter(|part| !["", "."].contains(part)).map(composed).collect(),
            origin: if name.ends_with('/') { Origin::Folder } else { Origin::Zipped(index) },
        };
        Self::new(zip.names.iter().enumerate().map(entry).collect(), Some(Mutex::new(zip)))
    }

    fn new(mut entries: Vec<Entry>, zip: Option<Mutex<Zip>>) -> Self {
        for entry in &mut entries {
            // Clutter is dropped, but the folder around it still counts, since a student may have
            // handed in nothing else.
            if let Some(at) = entry.parts.iter().position(|part| is_clutter(part)) {
                *entry = Entry { parts: entry.parts[..at].into(), origin: Origin::Folder };
            }
        }
        entries.retain(|entry| !entry.parts.is_empty());
        entries.sort_by(|a, b| a.parts.cmp(&b.parts));
        entries.dedup_by(|a, b| a.parts == b.parts && a.origin == b.origin);
        Self { entries, zip }
    }

    /// Hands the entry's content to `take`. Returns `None` for a link that leads out of the folder
    /// at which the entry's parts start.
    pub(super) fn read<T>(
        &self,
        entry: &Entry,
        take: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> io::Result<Option<T>> {
        match (&entry.origin, &self.zip) {
            (Origin::Zipped(index), Some(zip)) => {
                let mut zip = zip.lock().unwrap_or_else(PoisonError::into_inner);
                zip.file(*index)?.map(|mut content| take(&mut content)).transpose()
            }
            (Origin::Disk(path), _) => {
                let top = path.ancestors().nth(entry.parts.len()).unwrap_or(path).canonicalize()?;
                let stays = |real: PathBuf| real.starts_with(&top) && real.is_file();
                if path.is_symlink() && !path.canonicalize().is_ok_and(stays) {
                    return Ok(None);
                }
                // Opening a named pipe would wait for ever. A folder is here only if it can't be listed.
                let kind = path.metadata()?.file_type();
                (kind.is_file() || kind.is_dir()).then(|| take(&mut File::open(path)?)).transpose()
            }
            _ => Ok(None),
        }
    }
}

/// Follows a link only at the top, where the teacher has made it.
fn walk(top: PathBuf, root: &Path) -> Vec<Entry> {
    let entry = |path: &Path, origin| {
        let parts = path.strip_prefix(root).unwrap_or(path).iter().map(composed).collect();
        Entry { parts, origin }
    };
    if !top.is_dir() {
        return vec![entry(&top, Origin::Disk(top.canonicalize().unwrap_or(top.clone())))];
    }
    let inner = Walk::new(&top).keeping_links().results().filter_map(|found| match &found {
        Ok(dir_entry) if dir_entry.file_type().is_dir() => {
            Some(entry(dir_entry.path(), Origin::Folder))
        }
        Ok(dir_entry) => Some(entry(dir_entry.path(), Origin::Disk(dir_entry.path().into()))),
        Err(error) => error.path().map(|path| entry(path, Origin::Disk(path.into()))),
    });
    inner.chain([entry(&top, Origin::Folder)]).collect()
}
