//! Finds the settings file that applies to a path.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::base::Error;

pub(crate) const FILE_NAME: &str = "judge.toml";

/// Notepad adds `.txt`, and Explorer hides it.
const SPELLINGS: [&str; 2] = [FILE_NAME, "judge.toml.txt"];

/// Where the cases are if nothing names their folder.
pub(super) const CASE_FOLDERS: [&str; 2] = ["cases", "test"];

pub(super) fn is_settings(file: &Path) -> bool {
    SPELLINGS.iter().any(|name| file.ends_with(name))
}

pub(super) fn another_problem(settings: &Path) -> Error {
    let cause = "these are the settings of another problem, with a solution and rules of its own";
    Error::new(cause, "grade one problem at a time, by naming its folder alone").at(settings)
}

pub(super) fn nearest(start: &Path) -> Option<PathBuf> {
    upwards(start).find_map(settings_in)
}

/// A folder's own settings, if it has any.
pub(super) fn settings_in(folder: &Path) -> Option<PathBuf> {
    SPELLINGS.map(|name| folder.join(name)).into_iter().find(|path| path.symlink_metadata().is_ok())
}

/// The folders at and above `start`. Settings name commands to run, so these end below a folder such
/// as /tmp, where anyone could have put some.
pub(super) fn upwards(start: &Path) -> impl Iterator<Item = &Path> {
    let is_shared = |folder: &Path| {
        folder.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o1002 == 0o1002)
    };
    let is_current = |folder: &Path| std::env::current_dir().is_ok_and(|here| here == folder);
    let folders = start.ancestors().skip(usize::from(!start.is_dir())).enumerate();
    folders
        .take_while(move |&(step, folder)| !is_shared(folder) || (step == 0 && is_current(folder)))
        .map(|(_, folder)| folder)
}
