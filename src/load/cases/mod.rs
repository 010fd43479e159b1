//! Finds the test cases under some paths, and reads them.
//!
//! The rest of `load` and the commands call [`discover`], and `grade` reads each [`Case`]. `walk`
//! lists the files, `markers` and `candidate` tell inputs from expected files by their names,
//! `pairing` pairs them, and `assemble` adds extra files such as `NAME.args`.

mod assemble;
mod candidate;
mod case;
mod extras;
mod markers;
mod new;
mod package;
mod pairing;
mod partner;
mod strays;
mod walk;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub(crate) use case::{Case, Files, LARGEST_CASE_FILE};
pub(crate) use new::NewCase;
pub(crate) use package::{discover_package, has_secret_cases, only_samples};
pub(crate) use partner::partner_name;

use crate::base::files;
use crate::base::{Error, Result, text};

#[derive(Default)]
pub(crate) struct Suite {
    /// The cases in natural order, each with a unique name.
    pub cases: Vec<Case>,
    /// The files among the cases that are part of none.
    pub others: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// `paths` are absolute. Cases under `home`, the settings' cases folder, are named from there.
/// A path that holds no case is an error, unless `may_be_empty`.
pub(crate) fn discover(
    paths: &[PathBuf],
    home: Option<&Path>,
    may_be_empty: bool,
) -> Result<Suite> {
    let mut suite = Suite::default();
    for path in paths {
        let found = discover_one(path, home, &mut suite)?;
        if found.is_empty() && !may_be_empty {
            let cause = if path.is_dir() { "no cases found" } else { "not a case file" };
            let next_step = "name a folder with inputs and expected files, such as 1.in and 1.out";
            return Err(Error::new(cause, next_step).at(path));
        }
        suite.cases.extend(found);
    }
    if paths.len() > 1 {
        let mut seen = HashSet::new();
        suite.cases.retain(|case| seen.insert(case.file().to_owned()));
    }
    make_names_unique(&mut suite.cases);
    suite.cases.sort_by(|a, b| text::natural_order(&a.name, &b.name));
    suite.warnings.extend(partner::typo_warnings(&suite.cases, &suite.others));
    Ok(suite)
}

/// The cases under the paths, or none if a path can't be listed.
pub(crate) fn discover_or_none(paths: &[PathBuf]) -> Vec<Case> {
    discover(paths, None, true).unwrap_or_default().cases
}

/// The cases near `paths` that are not among them: those directly in one of the `others` folders,
/// and those beside a path that is a file.
pub(crate) fn cases_beside(paths: &[PathBuf], mut others: Vec<PathBuf>) -> Vec<Case> {
    others.retain(|folder| !paths.iter().any(|path| folder.starts_with(path)));
    let mut folders: HashSet<&Path> =
        paths.iter().filter(|path| path.is_file()).filter_map(|path| path.parent()).collect();
    folders.extend(others.iter().map(PathBuf::as_path));
    let mut cases = Vec::new();
    for folder in folders {
        let mut files = Vec::new();
        let _ = walk::collect(folder, false, &mut files, &mut Vec::new());
        cases.extend(assemble::pair(folder, files, folder).0);
    }
    cases.retain(|case| {
        case.expected_file().is_some()
            && !case.paths().any(|path| paths.iter().any(|named| named == path))
    });
    cases
}

/// Whether a change to this path, relative to a folder of cases, might change them.
pub(crate) fn may_be_case(path: &Path) -> bool {
    let text = path.to_string_lossy();
    let text = markers::without_neutral_endings(&text);
    let is_marked = !markers::find(text).is_empty()
        || markers::initial(text).is_some()
        || path.extension().is_none()
        || assemble::split(path).is_some()
        || !markers::file_name(text).contains(char::is_alphabetic);
    is_marked
        && !strays::is_leftover(text)
        && !path.iter().any(|part| files::is_clutter(Path::new(part)))
}

fn discover_one(path: &Path, home: Option<&Path>, suite: &mut Suite) -> Result<Vec<Case>> {
    let is_folder = path.is_dir();
    path.symlink_metadata().map_err(Error::on("open it", path))?;
    let folder = if is_folder { path } else { path.parent().unwrap_or(path) };
    let (top, mirrors) = walk::mirrors(folder);
    let top = home.filter(|home| top.starts_with(home)).unwrap_or(top);

    let mut files = Vec::new();
    for root in mirrors.iter().filter(|root| *root == folder || root.is_dir()) {
        walk::collect(root, is_folder, &mut files, &mut suite.warnings)?;
    }
    let (mut cases, others) = assemble::pair(top, files, path);
    suite.others.extend(others.into_iter().filter(|file| {
        is_folder || file.starts_with(path) || file.file_stem() == path.file_stem()
    }));
    cases.retain(|case| {
        [case.file()].into_iter().chain(case.paths()).any(|file| file.starts_with(path))
    });

    Ok(cases)
}

/// Renames cases that share a name after their paths, first without the extension and then with it.
fn make_names_unique(cases: &mut [Case]) {
    let by_stem = |case: &Case| text::path(&case.file().with_extension(""));
    let by_path =
        |case: &Case| text::escape(text::relative(case.file()).as_os_str().as_encoded_bytes());
    for rename in [by_stem, by_path] {
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for case in cases.iter() {
            *uses.entry(&case.name).or_default() += 1;
        }
        let shared: Vec<usize> = (0..cases.len()).filter(|&i| uses[&*cases[i].name] > 1).collect();
        if shared.is_empty() {
            return;
        }
        for i in shared {
            cases[i].name = rename(&cases[i]);
        }
    }
}

/// The functions that the cases call, if the input of each is a call.
pub(crate) fn called_names(cases: &[Case]) -> Vec<String> {
    let name = |case: &Case| {
        let is_small = case.file().metadata().is_ok_and(|metadata| metadata.len() <= 1 << 20);
        let text = is_small.then(|| case.input(false).ok()?.to_vec().ok())??;
        crate::inputs::python::called_name(&files::decode_text(text)).map(String::from)
    };
    let names: Option<std::collections::BTreeSet<String>> = cases.iter().map(name).collect();
    names.into_iter().flatten().collect()
}
