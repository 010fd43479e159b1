//! Folders that the judge makes from a user's files and keeps in its cache, such as an unpacked zip file.
//!
//! A copy never changes. Because its path is stable, the builds of the programs in it are found again too.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::{Blob, Bucket, Entry, create, is_executable, open};
use crate::base::{Error, Result, digest};

/// Returns the copy with this key. If there is none yet, `fill` makes it in an empty folder.
pub(crate) fn cached_copy(
    key: blake3::Hash,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    Bucket::COPIES.find_or_fill(&key, fill)?.into_path()
}

/// A copy in the cache that is removed when this is dropped, unless another judge is using it.
pub(crate) struct TemporaryCopy(Option<Entry>);

impl TemporaryCopy {
    /// Makes the copy as [`cached_copy_of`] does, and returns its path too.
    pub(crate) fn of(
        files: &Files,
        edit: impl Fn(&Path, Blob) -> Result<Blob>,
    ) -> Result<(PathBuf, Self)> {
        let entry = copy_of(files, Path::new(""), edit)?;
        Ok((entry.folder.clone(), Self(Some(entry))))
    }
}

impl Drop for TemporaryCopy {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(|entry| entry.discard("it was needed only once"));
    }
}

/// Maps each relative path in the copy to the file that it is copied from.
type Files = BTreeMap<PathBuf, PathBuf>;

/// A read-only copy of the files. `edit` may change a file's content, given its name. The copy contains
/// `folder` even if that is empty.
pub(crate) fn cached_copy_of(
    files: &Files,
    folder: &Path,
    edit: impl Fn(&Path, Blob) -> Result<Blob>,
) -> Result<PathBuf> {
    copy_of(files, folder, edit)?.into_path()
}

fn copy_of(
    files: &Files,
    folder: &Path,
    edit: impl Fn(&Path, Blob) -> Result<Blob>,
) -> Result<Entry> {
    let content = |name: &Path, original: &Path| edit(name, open(original, u64::MAX)?);
    let mut parts = Vec::new();
    for (name, original) in files {
        let hash = content(name, original)?.hash().map_err(Error::on("read it", original))?;
        parts.push((name.as_os_str(), is_executable(original), *hash.as_bytes()));
    }
    Bucket::COPIES.find_or_fill(&digest(&(folder.as_os_str(), parts)), |root| {
        fs::create_dir_all(root.join(folder))?;
        files.iter().try_for_each(|(name, original)| {
            create(&root.join(name), content(name, original)?.reader(0))?;
            let mode = if is_executable(original) { 0o555 } else { 0o444 };
            Ok(fs::set_permissions(root.join(name), Permissions::from_mode(mode))?)
        })
    })
}
