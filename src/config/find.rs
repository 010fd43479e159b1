//! Finds the settings file that applies to a path.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub(crate) const FILE_NAME: &str = "judge.toml";

/// Notepad adds `.txt`, and Explorer hides it.
const SPELLINGS: [&str; 2] = [FILE_NAME, "judge.toml.txt"];

/// Settings name commands to run, so the search doesn't go up into a folder such as /tmp, where
/// anyone could have put them.
pub(super) fn nearest(start: &Path) -> Option<PathBuf> {
    let start = if start.is_dir() { start } else { start.parent()? };
    let is_shared = |folder: &Path| {
        folder.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o1002 == 0o1002)
    };
    let is_current =
        |folder: &Path| folder == start && std::env::current_dir().is_ok_and(|here| here == folder);
    let folders = start.ancestors().take_while(|folder| !is_shared(folder) || is_current(folder));
    folders
        .flat_map(|folder| SPELLINGS.map(|name| folder.join(name)))
        .find(|path| path.symlink_metadata().is_ok())
}
