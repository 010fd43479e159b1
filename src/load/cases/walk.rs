//! Lists the files that might belong to cases.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::markers;
use crate::base::files::{self, Walk, is_clutter};
use crate::base::{Error, Result, text};

/// Finds the folders that mirror this one, as `out/g1` mirrors `in/g1`. Returns the folder that
/// holds the mirrors, and the list of them. An ordinary folder is returned as its own holder and
/// its only mirror.
pub(super) fn mirrors(folder: &Path) -> (&Path, Vec<PathBuf>) {
    let read = |path: &Path| markers::read_folder(path.file_name()?.to_str()?);
    for marked in folder.ancestors() {
        let (Some((role, rest)), Some(top), Ok(below)) =
            (read(marked), marked.parent(), folder.strip_prefix(marked))
        else {
            continue;
        };
        let mut alike: Vec<_> = files::list(top)
            .into_iter()
            .filter_map(|sibling| {
                Some((
                    read(&sibling).filter(|other| other.1 == rest && sibling.is_dir())?.0,
                    sibling,
                ))
            })
            .collect();
        alike.sort();
        if alike.iter().any(|(other, _)| other.is_input() != role.is_input()) {
            return (top, alike.iter().map(|(_, sibling)| sibling.join(below)).collect());
        }
    }
    (folder, vec![folder.into()])
}

/// Lists the files under `root`, following links. A broken link is listed like a file, so that a
/// case that needs it fails loudly.
pub(super) fn collect(
    root: &Path,
    recurse: bool,
    found: &mut Vec<PathBuf>,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let real_root = root.canonicalize().map_err(Error::on("open it", root))?;
    let leads_up =
        |link: &Path| link.canonicalize().is_ok_and(|target| real_root.starts_with(target));
    let walk = Walk::new(root).depth(if recurse { usize::MAX } else { 1 });
    for entry in walk
        .without(|entry| {
            entry.path_is_symlink() && entry.file_type().is_dir() && leads_up(entry.path())
        })
        .results()
    {
        let error = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => {
                found.push(entry.into_path());
                continue;
            }
            Err(error) => error,
        };
        let path = error.path().unwrap_or(root);
        match error.io_error() {
            _ if error.loop_ancestor().is_some() || (path != root && is_clutter(path)) => {}
            Some(cause) if path.is_symlink() && cause.kind() != ErrorKind::PermissionDenied => {
                warnings.push(format!("{} is a broken link", text::path(path)));
                found.push(path.into());
            }
            Some(cause) => return Err(Error::io("list it", cause).at(path)),
            None => {
                return Err(
                    Error::new(error.to_string(), "check where the folder's links lead").at(path)
                );
            }
        }
    }
    Ok(())
}
