//! The file names that a program's code spells out, whole or in parts.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::base::files;
use crate::base::units::MIB;

pub(super) const DATA_ENDINGS: [&str; 8] = ["ans", "csv", "dat", "in", "log", "out", "tmp", "txt"];

pub(crate) struct Mentions(HashSet<Vec<u8>>);

impl Mentions {
    /// Collects the names in the words of a command, and in these sources or executables.
    pub(crate) fn of(command: &[String], code: &[PathBuf]) -> Self {
        let texts = code.iter().filter_map(|path| files::read(path, 16 * MIB).ok());
        let mut words = HashSet::new();
        for text in texts.chain(command.iter().map(|word| word.clone().into_bytes())) {
            words.extend(split(&text).map(<[u8]>::to_vec));
        }
        // In `$n.out` and `%d.in`, what stands before the ending is no part of any name.
        let endings = DATA_ENDINGS.map(|ending| format!(".{ending}").into_bytes());
        let is_used =
            |ending: &Vec<u8>| words.iter().any(|word| word.ends_with(ending) && word != b"a.out");
        let used: Vec<Vec<u8>> = endings.into_iter().filter(is_used).collect();
        words.extend(used);
        Self(words)
    }

    /// Whether the code mentions this file. A name is often put together, as in `task + ".out"`, so
    /// its stem or its ending alone counts too.
    pub(crate) fn has(&self, name: &OsStr) -> bool {
        let has_all =
            |text: &OsStr| split(text.as_encoded_bytes()).all(|word| self.0.contains(word));
        let (stem, ending) = (Path::new(name).file_stem(), Path::new(name).extension());
        let is_word =
            |stem: &&OsStr| stem.as_encoded_bytes().iter().any(|byte| !byte.is_ascii_digit());
        let has_ending =
            |ending: &OsStr| self.0.contains(&[b".", ending.as_encoded_bytes()].concat());
        has_all(name) || stem.filter(is_word).is_some_and(has_all) || ending.is_some_and(has_ending)
    }

    pub(super) fn has_parent_folder(&self) -> bool {
        self.0.contains(&b".."[..])
    }
}

fn split(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_separator =
        |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b"._-".contains(byte);
    text.split(is_separator).filter(|word| !word.is_empty())
}
