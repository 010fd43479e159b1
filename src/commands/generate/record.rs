//! The record of the cases that `judge generate` wrote. It alone tells them from the user's own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::files;
use crate::base::units::MIB;
use crate::base::{Error, Result};
use crate::load::cases::NewCase;

/// The record lies in the cases folder. Its name is hidden, so it is never taken for a case.
const FILE_NAME: &str = ".generated.json";
const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    #[serde(skip)]
    path: PathBuf,
    version: u32,
    pub cases: BTreeMap<String, Entry>,
    /// The digests of files that are about to be written. They reach the disk first, so that a run which is
    /// cut short leaves no file that the next one would take for the user's.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pending: BTreeMap<String, [String; 2]>,
}

/// What the record records of one case. Every string is a digest.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    /// `recipe` covers all that the input was made from, and `reference` all that the expected
    /// output was made from.
    pub recipe: String,
    pub reference: String,
    /// The digests of the input and the expected file. A case that would only repeat another has no
    /// files.
    pub files: Option<[String; 2]>,
}

/// Who owns the files that have a case's name.
#[derive(PartialEq)]
pub(super) enum Owner {
    /// The files are as `judge generate` wrote them, or are missing.
    Judge,
    User,
    /// The user has edited files that `judge generate` wrote.
    EditedByUser,
}

pub(super) fn digest(hash: blake3::Hash) -> String {
    hash.to_hex()[..24].into()
}

impl Record {
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        if path.symlink_metadata().is_err() {
            return Ok(Self { path, version: VERSION, ..Self::default() });
        }
        let next_step =
            "restore it; or remove it, after which the cases that it lists count as your own";
        let refuse = |cause: String| Error::new(cause, next_step).at(&path);
        let own: Self = serde_json::from_slice(&files::clean_bytes(files::read(&path, 64 * MIB)?)?)
            .map_err(|error| {
                refuse(format!("the record of generated cases is damaged: {error}"))
            })?;
        if own.version != VERSION {
            return Err(refuse(format!("it has format version {}, not {VERSION}", own.version)));
        }
        let mut own = Self { path, ..own };
        for (name, new) in std::mem::take(&mut own.pending) {
            own.recover(&NewCase::placed(folder, Path::new(&name))?, new);
        }
        Ok(own)
    }

    /// Each of the case's files may be the old or the `new` one. Either way the case is made again.
    fn recover(&mut self, case: &NewCase, new: [String; 2]) {
        let old = self.cases.remove(&case.name).and_then(|entry| entry.files);
        let mut written = old.clone().unwrap_or(new.clone());
        let mut is_known = old.is_some();
        for ((path, new), written) in
            [&case.input, &case.expected].into_iter().zip(new).zip(&mut written)
        {
            if files::hash(path).is_ok_and(|now| digest(now) == new) {
                (*written, is_known) = (new, true);
            }
        }
        let entry = Entry { files: Some(written), ..Entry::default() };
        self.cases.extend(is_known.then(|| (case.name.clone(), entry)));
    }

    /// Call this before any of these files is written.
    pub(super) fn announce<'a>(
        &mut self,
        all: impl Iterator<Item = (&'a str, [String; 2])>,
    ) -> Result<()> {
        let known = self.pending.len();
        self.pending.extend(all.map(|(name, digests)| (name.into(), digests)));
        if self.pending.len() > known { self.write() } else { Ok(()) }
    }

    /// Leaves the file untouched if it is up to date.
    pub(super) fn write(&self) -> Result<()> {
        let text =
            serde_json::to_string_pretty(self).expect("it has only strings and numbers") + "\n";
        if std::fs::read(&self.path)
            .map_or(self.cases.is_empty() && self.pending.is_empty(), |old| old == text.as_bytes())
        {
            return Ok(());
        }
        files::replace(&self.path, |out| out.write_all(text.as_bytes()))
    }

    pub(super) fn owner(&self, case: &NewCase) -> Owner {
        let written = self.cases.get(&case.name).and_then(|entry| entry.files.as_ref());
        let is_as_written = |path: PathBuf| {
            let at = [&case.input, &case.expected].iter().position(|other| **other == path);
            let now = files::hash(&path).ok().map(digest).filter(|_| !path.is_symlink());
            at.zip(written).is_some_and(|(at, written)| now.as_ref() == Some(&written[at]))
        };
        match case.files_in_the_way().all(is_as_written) {
            true => Owner::Judge,
            false if written.is_some() => Owner::EditedByUser,
            false => Owner::User,
        }
    }
}
