//! Tells a package from any other folder or file.

use std::path::{Path, PathBuf};

use super::programs::entries;
use super::{DOMJUDGE_FILE, ICPC_FILE, POLYGON_FILE};
use crate::base::files;
use crate::base::{Error, Result, text};
use crate::load::find::{FILE_NAME, settings_in};

/// How deep in a zip file its package may lie.
const DEEPEST: usize = 3;

pub(in crate::load) fn is_package(folder: &Path) -> bool {
    is_icpc(folder) || is_polygon(folder)
}

/// The package that the path lies in, unless a `judge.toml` is nearer.
pub(in crate::load) fn package_of(path: &Path) -> Option<&Path> {
    let is_nearest = |folder: &&Path| is_package(folder) || settings_in(folder).is_some();
    files::upwards(path).find(is_nearest).filter(|folder| is_package(folder))
}

pub(super) fn is_icpc(folder: &Path) -> bool {
    let (has_data, has) = (folder.join("data").is_dir(), |name: &str| folder.join(name).is_file());
    (has(ICPC_FILE) && (has_data || !has(FILE_NAME))) || (has_data && has(DOMJUDGE_FILE))
}

/// Other systems have a `problem.xml` too, so its content is checked. A `judge.toml` beside it is
/// the user's own choice, and wins.
pub(super) fn is_polygon(folder: &Path) -> bool {
    let text = files::read(&folder.join(POLYGON_FILE), super::polygon::LARGEST_FILE);
    let has = |text: &[u8], mark: &str| memchr::memmem::find(text, mark.as_bytes()).is_some();
    // Even an empty or truncated file counts, so that a damaged package is refused instead of being
    // graded as a plain folder.
    text.is_ok_and(|text| has(&text, "<judging") || has(&text, " short-name=") || text.is_empty())
        && !folder.join(FILE_NAME).exists()
}

/// Whether the folder is laid out like a package, with cases and solutions, but has no
/// `judge.toml`. Old contest archives are like this, and lack `problem.yaml`.
pub(in crate::load) fn is_bare(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).is_dir();
    has("data")
        && (has("solutions") || has("submissions"))
        && [FILE_NAME, "cases", "test"].iter().all(|text| !folder.join(text).exists())
}

pub(crate) fn is_archive(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    path.is_file() && ["zip", "kpp"].iter().any(|text| ending.eq_ignore_ascii_case(text))
}

/// The folder of the package in a zip file.
pub(in crate::load) fn unpacked(archive: &Path) -> Result<PathBuf> {
    let top = files::unpack(archive)?;
    let is_problem = |path: &Path| is_package(path) || is_bare(path);
    let found = if is_problem(&top) { vec![top] } else { search(&top, DEEPEST, &is_problem) };
    match &found[..] {
        [only] => Ok(only.clone()),
        [] => Err(Error::new(
            format!("it holds no {ICPC_FILE} or {POLYGON_FILE}"),
            format!(
                "if it holds students' work, run `judge class {}`; if it holds cases, unpack it and name the folder",
                text::shell_word(text::relative(archive))
            ),
        )
        .at(archive)),
        many => Err(Error::new(
            format!("it holds {} packages", many.len()),
            "unpack it, and name the folder",
        )
        .at(archive)),
    }
}

/// Whether a file has the name of one that describes a package.
pub(in crate::load) fn is_manifest(path: &Path) -> bool {
    [ICPC_FILE, POLYGON_FILE, DOMJUDGE_FILE].iter().any(|text| path.ends_with(text))
}

pub(in crate::load) fn is_zipped_package(path: &Path) -> bool {
    is_archive(path) && files::names_in(path).iter().any(|name| is_manifest(name.as_ref()))
}

/// Finds the wanted folders and archives down to this depth, without looking inside those that
/// it finds.
fn search(folder: &Path, depth: usize, is_wanted: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut found: Vec<PathBuf> = Vec::new();
    for path in entries(folder) {
        if (path.is_dir() || is_archive(&path)) && is_wanted(&path) {
            found.push(path);
        } else if depth > 1 {
            found.extend(search(&path, depth - 1, is_wanted));
        }
    }
    found
}
