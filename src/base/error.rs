//! The error type for failures of the judge itself. A solution's failure is a verdict, never an
//! `Error`.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use super::text;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// The most entries of a folder that are searched for a similar name. A folder may hold 100,000
/// cases, each of which could fail with an error of its own.
const MOST_SIBLINGS: usize = 1000;

/// Lets a caller tell errors apart without reading their messages, which are only for people.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ErrorKind {
    /// The readings of a guess give different results.
    Undecided,
    Interrupted,
    Other,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Error {
    pub kind: ErrorKind,
    /// The file, and the line where one is known.
    place: Option<String>,
    cause: String,
    next_step: String,
    /// A path that wasn't found. A similar one is searched for only when the error is displayed,
    /// since most such errors never are.
    missing: Option<Box<Path>>,
}

impl Error {
    pub(crate) fn new(cause: impl Into<String>, next_step: impl Into<String>) -> Self {
        let (cause, next_step) = (cause.into(), next_step.into());
        Self { kind: ErrorKind::Other, place: None, cause, next_step, missing: None }
    }

    pub(crate) fn undecided(cause: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Undecided, ..Self::new(cause, next_step) }
    }

    /// The error for interrupting a command that writes its files only at the end.
    pub(crate) fn interrupted() -> Self {
        let error = Self::new("interrupted, so nothing was written", "run it again");
        Self { kind: ErrorKind::Interrupted, ..error }
    }

    /// `action` completes "can't ...".
    pub(crate) fn io(action: &str, error: &io::Error) -> Self {
        let next_step = match error.kind() {
            io::ErrorKind::NotFound => "check the path",
            io::ErrorKind::PermissionDenied => "check its permissions",
            io::ErrorKind::StorageFull => "free some disk space",
            io::ErrorKind::IsADirectory => "name a file, not a folder",
            io::ErrorKind::NotADirectory => "check that each folder in the path is one",
            io::ErrorKind::ReadOnlyFilesystem => "choose a place that can be written to",
            _ => "check the path and its disk, and try again",
        };
        Self::new(format!("can't {action}: {error}"), next_step)
    }

    /// Returns a function for `map_err` that describes a failed `action` on this file.
    pub(crate) fn on<'a>(action: &'a str, path: &'a Path) -> impl Fn(io::Error) -> Self + 'a {
        move |error| {
            let located = Self::io(action, &error).at(path);
            if error.kind() == io::ErrorKind::NotFound {
                located.with_missing_path(path)
            } else {
                located
            }
        }
    }

    /// Records that this path is missing, so that the message can suggest a similar one.
    pub(crate) fn with_missing_path(self, path: &Path) -> Self {
        Self { missing: Some(path.into()), ..self }
    }

    pub(crate) fn at(self, path: &Path) -> Self {
        Self { place: Some(text::path(path)), ..self }
    }

    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }

    /// Also names the case that was being made, in front of any other place.
    pub(crate) fn making(self, case_name: &str) -> Self {
        let inner = self.place.map_or(String::new(), |place| format!(", in {place}"));
        Self { place: Some(format!("the case {case_name}{inner}")), ..self }
    }

    pub(crate) fn prefixed(self, start: &str) -> Self {
        Self { cause: format!("{start}{}", self.cause), ..self }
    }

    /// Applies `reword` to the place and the cause. A place that becomes empty is dropped.
    pub(crate) fn reworded(self, reword: impl Fn(&str) -> String) -> Self {
        let place = self.place.map(|place| reword(&place)).filter(|place| !place.is_empty());
        Self { place, cause: reword(&self.cause), ..self }
    }

    pub(crate) fn at_unless_placed(self, path: &Path) -> Self {
        if self.place.is_some() { self } else { self.at(path) }
    }

    pub(crate) fn at_line(self, path: &Path, line: usize) -> Self {
        Self { place: Some(format!("{}, line {line}", text::path(path))), ..self }
    }
}

/// Failures of the judge's own pipes and temporary files, which no user's file is to blame for.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(
            format!("a pipe or temporary file failed: {error}"),
            "check that TMPDIR is writable and has space, or lower --jobs",
        )
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        // A quoted message of several lines reads better with the next step on its own.
        let joint = if self.cause.contains('\n') { "\n" } else { "; " };
        write!(f, "{}{joint}", self.cause.trim_end())?;
        if let Some(meant) = self.missing.as_deref().and_then(close_path) {
            write!(f, "did you mean `{}`? If not, ", text::escape(text::path(&meant)))?;
        }
        f.write_str(&self.next_step)
    }
}

/// An existing path that differs from this one only by a typo in the first name that is missing.
fn close_path(path: &Path) -> Option<PathBuf> {
    let is_missing = |path: &&Path| path.file_name().is_some() && path.symlink_metadata().is_err();
    let first = path.ancestors().take_while(is_missing).last()?;
    let (folder, name) = (first.parent()?, first.file_name()?.to_str()?);
    let rest = path.strip_prefix(first).ok()?;
    // A name that differs only in its numbers is no typo: 7.in and 1.in are different cases.
    let numbers = text::regex(r"\d+");
    let shape = numbers.replace_all(name, "0");
    let entries = Path::new(".").join(folder).read_dir().ok()?.take(MOST_SIBLINGS).flatten();
    let mut siblings: Vec<String> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|sibling| numbers.replace_all(sibling, "0") != shape)
        .collect();
    siblings.sort();
    let mut meant = folder.join(text::closest(name, siblings.iter().map(String::as_str))?);
    meant.extend(rest);
    meant.exists().then_some(meant)
}
