//! The files of a case besides its input and its expected output: `NAME.args`, `NAME.exit`, `NAME.stderr`,
//! and those that its arguments name.

use std::path::{Path, PathBuf};

use crate::base::{Error, Result, files};

const LARGEST_ARGUMENTS: u64 = 100 << 10;

#[derive(Debug, Clone, Default)]
pub(crate) struct Extras {
    /// In a case with nothing on stdin, this also takes the input file's place.
    pub arguments: Option<PathBuf>,
    pub exit: Option<PathBuf>,
    pub stderr: Option<PathBuf>,
    /// The files that the arguments name, each as the name in the argument and the file's path.
    pub named: Vec<(PathBuf, PathBuf)>,
}

impl Extras {
    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        let single = [&self.arguments, &self.exit, &self.stderr].into_iter().flatten();
        single.chain(self.named.iter().map(|(_, path)| path)).map(PathBuf::as_path)
    }

    pub(crate) fn has_exit_or_stderr(&self) -> bool {
        self.exit.is_some() || self.stderr.is_some()
    }

    /// The arguments, split as a shell would split them. Nothing is expanded.
    pub(crate) fn words(&self) -> Result<Vec<String>> {
        let Some(path) = &self.arguments else { return Ok(Vec::new()) };
        let text = files::read_text(path, LARGEST_ARGUMENTS)?;
        let words = shell_words::split(&text).map_err(|error| error.to_string());
        let words = if text.contains('\0') { Err("it isn't text".into()) } else { words };
        words.map_err(|cause| {
            Error::new(format!("can't read the arguments: {cause}"), "write them as in a shell")
                .at(path)
        })
    }

    pub(crate) fn exit_code(&self) -> Result<Option<u8>> {
        let Some(path) = &self.exit else { return Ok(None) };
        let refuse = |_| Error::new("not an exit code", "write one number from 0 to 255").at(path);
        files::read_text(path, LARGEST_ARGUMENTS)?.trim().parse().map(Some).map_err(refuse)
    }
}
