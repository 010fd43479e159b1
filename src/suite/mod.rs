//! Finds the cases under some paths, and reads them.

mod arguments;
mod candidate;
mod markers;
mod new;
mod package;
mod pairing;
mod partner;
mod strays;
mod walk;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub(crate) use new::NewCase;
pub(crate) use package::{discover_package, has_secret_cases, only_samples};
pub(crate) use partner::partner_name;

use crate::files::{self, Blob, FileId, Stamp};
use crate::model::{Error, Result, text};

pub(crate) const LARGEST_CASE_FILE: u64 = 4 << 30;
const LARGEST_ARGUMENTS: u64 = 100 << 10;
const LARGEST_COPIED_INPUT: u64 = 2 << 20;
const LARGEST_COPIED_EXPECTED: u64 = 16 << 10;

#[derive(Debug, Clone)]
pub(crate) struct Case {
    pub name: String,
    pub files: Files,
    /// Holds the solution's command-line arguments. In a case with nothing on stdin, it stands for the input too.
    pub arguments_file: Option<PathBuf>,
}

/// Paths are absolute.
#[derive(Debug, Clone)]
pub(crate) enum Files {
    Pair {
        input: PathBuf,
        expected: PathBuf,
    },
    InputOnly(PathBuf),
    /// It has no files of its own.
    Example {
        statement: PathBuf,
        input: String,
        expected: String,
    },
    /// An expected file alone.
    WithoutInput(PathBuf),
    /// Files that could pair in several ways.
    Broken {
        file: PathBuf,
        error: Box<Error>,
    },
}

impl Case {
    pub(crate) fn new(name: String, files: Files) -> Self {
        Self { name, files, arguments_file: None }
    }

    /// The file that stands for the case in messages and commands.
    pub(crate) fn file(&self) -> &Path {
        match &self.files {
            Files::Pair { input: file, .. }
            | Files::InputOnly(file)
            | Files::WithoutInput(file)
            | Files::Example { statement: file, .. }
            | Files::Broken { file, .. } => file,
        }
    }

    pub(crate) fn expected_file(&self) -> Option<&Path> {
        match &self.files {
            Files::Pair { expected, .. } | Files::Example { statement: expected, .. } => {
                Some(expected)
            }
            _ => None,
        }
    }

    /// The input, the expected file and the arguments. A stray without an input is no part of any case.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        let has_files = matches!(self.files, Files::Pair { .. } | Files::InputOnly(_));
        let others = self.expected_file().into_iter().chain(self.arguments_file.as_deref());
        [self.file()].into_iter().chain(others).filter(move |_| has_files)
    }

    /// The same for cases that are links to the same files.
    pub(crate) fn identity(&self) -> Option<Vec<FileId>> {
        let ids: Option<Vec<_>> = self.paths().map(|path| Some(Stamp::at(path)?.id)).collect();
        ids.filter(|ids| !ids.is_empty())
    }

    pub(crate) fn input(&self, verbatim: bool) -> Result<Blob> {
        match &self.files {
            Files::Broken { error, .. } => return Err((**error).clone()),
            Files::WithoutInput(file) => {
                let next_step = "add its input, or remove it";
                return Err(Error::new("an expected file with no input", next_step).at(file));
            }
            Files::Example { input, .. } => return Ok(input.clone().into()),
            _ if self.arguments_file.as_deref() == Some(self.file()) => return Ok(Blob::default()),
            _ => {}
        }
        // A program could write to the file itself through /dev/stdin.
        let blob = open(self.file(), LARGEST_COPIED_INPUT)?;
        if verbatim {
            Ok(blob)
        } else {
            files::clean(blob).map_err(Error::on("read it", self.file()))
        }
    }

    /// Split as a shell would, though nothing is expanded.
    pub(crate) fn arguments(&self) -> Result<Vec<String>> {
        let Some(path) = &self.arguments_file else { return Ok(Vec::new()) };
        let text = files::read_text(path, LARGEST_ARGUMENTS)?;
        let words = shell_words::split(&text).map_err(|error| error.to_string());
        let words = if text.contains('\0') { Err("it isn't text".into()) } else { words };
        words.map_err(|cause| {
            Error::new(format!("can't read the arguments: {cause}"), "write them as in a shell")
                .at(path)
        })
    }

    pub(crate) fn expected(&self, verbatim: bool) -> Result<Blob> {
        if let Files::Example { expected, .. } = &self.files {
            return Ok(expected.clone().into());
        }
        let Some(path) = self.expected_file() else {
            let next_step = "add one beside it, such as NAME.ans, or let `judge bless` write it";
            return Err(Error::new("no expected file", next_step).at(self.file()));
        };
        let blob = open(path, LARGEST_COPIED_EXPECTED)?;
        if verbatim {
            Ok(blob)
        } else {
            files::decode_utf16(blob).map_err(Error::on("read it", path))
        }
    }
}

/// A small file is read at once, and a larger one as it is needed.
fn open(path: &Path, most_copied: u64) -> Result<Blob> {
    let blob = files::open(path, LARGEST_CASE_FILE)?;
    if blob.len() > most_copied {
        return Ok(blob);
    }
    Ok(Blob::Memory(blob.to_vec().map_err(Error::on("read it", path))?))
}

#[derive(Default)]
pub(crate) struct Suite {
    /// In natural order, each with a name of its own.
    pub cases: Vec<Case>,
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
        let found = discover_one(path, home, &mut suite.warnings)?;
        if found.is_empty() && !may_be_empty {
            let cause = if path.is_dir() { "no cases found" } else { "not a case file" };
            let next_step = "a case is an input and an expected file, such as 1.in and 1.out";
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
    Ok(suite)
}

/// The cases outside the `paths` that lie directly in one of the `others`, or beside a path that is a file.
pub(crate) fn cases_beside(paths: &[PathBuf], mut others: Vec<PathBuf>) -> Vec<Case> {
    others.retain(|folder| !paths.iter().any(|path| folder.starts_with(path)));
    let mut folders: HashSet<&Path> =
        paths.iter().filter(|path| path.is_file()).filter_map(|path| path.parent()).collect();
    folders.extend(others.iter().map(PathBuf::as_path));
    let mut cases = Vec::new();
    for folder in folders {
        let mut files = Vec::new();
        let _ = walk::collect(folder, false, &mut files, &mut Vec::new());
        cases.extend(arguments::pair(folder, files, folder));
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
        || path.extension().is_none_or(|ending| ending == arguments::ENDING)
        || !markers::file_name(text).contains(char::is_alphabetic);
    is_marked
        && !strays::is_leftover(text)
        && !path.iter().any(|part| files::is_clutter(Path::new(part)))
}

fn discover_one(path: &Path, home: Option<&Path>, warnings: &mut Vec<String>) -> Result<Vec<Case>> {
    let is_folder = path.is_dir();
    path.symlink_metadata().map_err(Error::on("open it", path))?;
    let folder = if is_folder { path } else { path.parent().unwrap_or(path) };
    let (top, mirrors) = walk::mirrors(folder);
    let top = home.filter(|home| top.starts_with(home)).unwrap_or(top);

    let mut files = Vec::new();
    for root in mirrors.iter().filter(|root| *root == folder || root.is_dir()) {
        walk::collect(root, is_folder, &mut files, warnings)?;
    }
    let mut cases = arguments::pair(top, files, path);
    cases.retain(|case| {
        [Some(case.file()), case.expected_file(), case.arguments_file.as_deref()]
            .iter()
            .flatten()
            .any(|file| file.starts_with(path))
    });
    Ok(cases)
}

/// Cases that would share a name go by their paths instead.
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
