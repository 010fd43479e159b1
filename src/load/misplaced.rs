//! Names the real cause when an argument is in the wrong place, or a file has the wrong ending.

use std::path::{Path, PathBuf};

use crate::base::files;
use crate::base::{Error, Result, text};
use crate::load::cases;
use crate::load::statement;
use crate::toolchain::Builder;

/// Without its extension, a statement would be taken for an input that lacks its expected file.
pub(super) fn refuse_misnamed_statement(paths: &[PathBuf], builder: &Builder) -> Result<()> {
    let is_statement = |path: &PathBuf| {
        !builder.is_source(path)
            && is_unpaired_file(path)
            && files::read_text(path, statement::LARGEST)
                .is_ok_and(|text| statement::has_examples(&text))
    };
    let error = Error::new(
        "this looks like a statement, but its name doesn't say so",
        "rename it to end in .md, .txt or .html",
    );
    match paths {
        [only] if is_statement(only) => Err(error.at(only)),
        _ => Ok(()),
    }
}

/// The error for a source file that was named in place of cases, if one was.
pub(super) fn misplaced_source(paths: &[PathBuf], builder: &Builder) -> Option<Error> {
    let is_source = |path: &&PathBuf| builder.is_source(path) && is_unpaired_file(path);
    let path = paths.iter().find(is_source)?;
    let next_step =
        format!("to grade it, run `judge -s {}`", text::shell_word(text::relative(path)));
    Some(Error::new("a program, not a case file", next_step).at(path))
}

pub(super) fn first_missing(paths: &[PathBuf]) -> Option<Error> {
    let mut files = paths.iter().filter(|path| *path != Path::new("-"));
    files.find_map(|path| path.symlink_metadata().map_err(Error::on("open it", path)).err())
}

/// Whether this is a file, and no part of a whole case.
fn is_unpaired_file(path: &PathBuf) -> bool {
    path.is_file()
        && cases::discover(std::slice::from_ref(path), None, true)
            .is_ok_and(|suite| suite.cases.iter().all(|case| case.expected_file().is_none()))
}
