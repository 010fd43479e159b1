//! Finds the settings file that applies to a path.

use std::path::{Path, PathBuf};

use crate::base::Error;
use crate::base::files::upwards;

pub(crate) const FILE_NAME: &str = "judge.toml";

/// The second spelling is accepted because Notepad adds `.txt` to a name, and Explorer hides that.
const SPELLINGS: [&str; 2] = [FILE_NAME, "judge.toml.txt"];

/// Where the cases are if nothing names their folder.
pub(super) const CASE_FOLDERS: [&str; 2] = ["cases", "test"];

pub(super) fn is_settings(file: &Path) -> bool {
    SPELLINGS.iter().any(|name| file.ends_with(name))
}

pub(super) fn another_problem(settings: &Path) -> Error {
    let cause = "these are the settings of another problem, with a solution and rules of its own";
    Error::new(
        cause,
        "name one problem's folder alone; `judge PATH` without -s, -c and --config grades many",
    )
    .at(settings)
}

pub(super) fn nearest(start: &Path) -> Option<PathBuf> {
    upwards(start).find_map(settings_in)
}

/// A folder's own settings, if it has any.
pub(super) fn settings_in(folder: &Path) -> Option<PathBuf> {
    SPELLINGS.map(|name| folder.join(name)).into_iter().find(|path| path.symlink_metadata().is_ok())
}
