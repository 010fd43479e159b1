//! Keeps a build for as long as all its inputs are unchanged.
//!
//! What a build reads besides its sources is known only afterwards. So the entry under a build's key lists
//! the files that the last such build read, and the build itself lies under the key and those files' states.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use blake3::Hash;

use crate::base::digest;
use crate::base::files::{self, Bucket, Entry, Stamp, Walk};

/// The file in a build's folder that holds a hash of all the others.
const CHECKSUM_FILE: &str = ".seal";

/// The system's headers and libraries are many, so they are known by their stamps and not read.
const SYSTEM: [&str; 3] = ["/usr", "/lib", "/lib64"];

pub(super) fn is_of_system(path: &Path) -> bool {
    SYSTEM.iter().any(|folder| path.starts_with(folder))
}

pub(super) fn find(key: &Hash) -> Option<Entry> {
    let list = Bucket::BUILDS.read(key)?;
    let paths = list.split(|&byte| byte == 0).filter(|path| !path.is_empty());
    let inputs: Vec<PathBuf> = paths.map(|path| OsStr::from_bytes(path).into()).collect();
    let Some(entry) = Bucket::BUILDS.find(&key_with(key, &inputs)) else {
        log::debug!(
            "no build is reused: one of the {} files that it read has changed",
            inputs.len()
        );
        return None;
    };
    if fs::read(entry.folder.join(CHECKSUM_FILE))
        .is_ok_and(|bytes| bytes == checksum(&entry.folder).as_bytes())
    {
        log::debug!("the build is reused: the {} files that it read are unchanged", inputs.len());
        return Some(entry);
    }
    entry.discard("the build is damaged");
    None
}

/// Keeps a finished build for later runs, unless one of its inputs has changed since it `started`.
pub(super) fn keep(entry: Entry, key: &Hash, inputs: &[PathBuf], started: SystemTime) -> Entry {
    let whole_key = key_with(key, inputs);
    if let Some(input) = inputs.iter().find(|path| has_changed_since(path, started)) {
        log::debug!("the build isn't kept: {} changed meanwhile", input.display());
        return entry;
    }
    if files::create(&entry.folder.join(CHECKSUM_FILE), &checksum(&entry.folder).as_bytes()[..])
        .is_err()
    {
        return entry;
    }
    let list: Vec<&[u8]> = inputs.iter().map(|path| path.as_os_str().as_bytes()).collect();
    Bucket::BUILDS.write(key, &list.join(&0));
    Bucket::BUILDS.keep(entry, &whole_key)
}

pub(super) fn has_changed_since(path: &Path, time: SystemTime) -> bool {
    Stamp::at(path).is_some_and(|stamp| (time..=SystemTime::now()).contains(&stamp.changed_at()))
}

fn key_with(key: &Hash, inputs: &[PathBuf]) -> Hash {
    let state = |path: &PathBuf| match is_of_system(path) {
        true => (Stamp::at(path), None),
        false => (None, files::hash(path).ok().map(|hash| *hash.as_bytes())),
    };
    digest(&(key.as_bytes(), Vec::from_iter(inputs.iter().map(state))))
}

fn checksum(folder: &Path) -> Hash {
    let part = |path: PathBuf| {
        let name = path.strip_prefix(folder).unwrap_or(&path).as_os_str().to_owned();
        (name, files::is_executable(&path), files::hash(&path).ok().map(|hash| *hash.as_bytes()))
    };
    let walk = Walk::new(folder).keeping_links().with_clutter();
    digest(&Vec::from_iter(
        walk.without(|entry| entry.file_name() == CHECKSUM_FILE).files().map(part),
    ))
}
