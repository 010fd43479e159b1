//! Saves the content of files that a job could overwrite, at little cost even for a huge suite.
//!
//! Small files go into one spool. A large file is only held open under a lease, and is copied when
//! a process tries to write to it. Without a lease it is copied at once, which many file systems do
//! by sharing its blocks.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use super::cancel::POLL_INTERVAL;
use super::sys;
use crate::base::files::{Blob, Spool};

const LARGEST_SMALL_FILE: u64 = 64 << 10;

pub(crate) struct Backup {
    /// In the order of the files.
    saved: Vec<Saved>,
    spool: Blob,
    large: Arc<Mutex<Vec<LargeFile>>>,
}

enum Saved {
    Unreadable,
    Spooled { offset: u64, len: u64 },
    Large(usize),
}

struct LargeFile {
    /// The user's file if it is leased, and else a copy without a name.
    file: File,
    is_leased: bool,
}

impl Backup {
    /// Each file comes with its length.
    pub(crate) fn new(files: &[(&Path, u64)]) -> io::Result<Self> {
        let is_large = |len: u64| len > LARGEST_SMALL_FILE;
        let room = sys::allow_open_files(files.iter().filter(|file| is_large(file.1)).count());
        let (mut saved, mut large, mut spool) = (Vec::new(), Vec::new(), Spool::default());
        let (mut offset, mut buffer) = (0, vec![0; LARGEST_SMALL_FILE as usize]);
        for &(path, len) in files {
            // A named pipe has no length, and opening it would wait.
            let file = (len > 0).then(|| File::open(path)).transpose();
            saved.push(match file {
                Err(_) => Saved::Unreadable,
                Ok(Some(file)) if is_large(len) && large.len() < room => {
                    let is_leased = sys::lease(&file);
                    let file = if is_leased { file } else { nameless_copy(path)? };
                    large.push(LargeFile { file, is_leased });
                    Saved::Large(large.len() - 1)
                }
                Ok(file) => {
                    let mut rest = file.map(|file| file.take(len));
                    let start = offset;
                    while let Some(Ok(read @ 1..)) =
                        rest.as_mut().map(|reader| reader.read(&mut buffer))
                    {
                        spool.write_all(&buffer[..read])?;
                        offset += read as u64;
                    }
                    if offset - start == len {
                        Saved::Spooled { offset: start, len }
                    } else {
                        Saved::Unreadable
                    }
                }
            });
        }
        let leases = large.iter().filter(|file| file.is_leased).count();
        log::debug!("saved {} case files, {leases} of them by a lease", files.len());
        let large = Arc::new(Mutex::new(large));
        if leases > 0 {
            let interval = POLL_INTERVAL + Duration::from_micros(10 * leases as u64);
            let files = Arc::downgrade(&large);
            std::thread::Builder::new().spawn(move || copy_for_writers(&files, interval))?;
        }
        Ok(Self { saved, spool: spool.finish()?, large })
    }

    /// What the file with this index held.
    pub(crate) fn content(&self, index: usize) -> io::Result<Option<Blob>> {
        Ok(match self.saved[index] {
            Saved::Unreadable => None,
            Saved::Spooled { offset, len } => Some(Blob::Memory(self.spool.slice(offset, len)?)),
            Saved::Large(at) => {
                let file = self.large.lock().unwrap_or_else(PoisonError::into_inner)[at]
                    .file
                    .try_clone()?;
                Some(Blob::Disk { len: file.metadata()?.len(), file })
            }
        })
    }
}

fn nameless_copy(path: &Path) -> io::Result<File> {
    let folder = tempfile::TempDir::with_prefix("judge-")?;
    fs::copy(path, folder.path().join("copy"))?;
    File::open(folder.path().join("copy"))
}

/// Replaces each leased file that a writer waits for with a copy, which lets the writer go on.
fn copy_for_writers(files: &Weak<Mutex<Vec<LargeFile>>>, interval: Duration) {
    while let Some(files) = files.upgrade() {
        let mut all = files.lock().unwrap_or_else(PoisonError::into_inner);
        for large_file in
            all.iter_mut().filter(|file| file.is_leased && sys::is_awaited(&file.file))
        {
            let copy = large_file.file.metadata().and_then(|metadata| {
                Blob::Disk { file: large_file.file.try_clone()?, len: metadata.len() }
                    .to_file(&mut None)
            });
            if let Ok(file) = copy {
                *large_file = LargeFile { file, is_leased: false };
            }
        }
        drop(all);
        drop(files);
        std::thread::sleep(interval);
    }
}
