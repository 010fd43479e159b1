//! Reads a source file, in whatever encoding it has.

use std::path::{Path, PathBuf};

use super::outline::Outline;
use crate::base::Result;
use crate::base::files;
use crate::base::units::MIB;

const LARGEST_SOURCE: u64 = 16 * MIB;

const SAMPLE: &str = "/sample";

/// A name in any script, which `\w` isn't.
pub(super) const NAME: &str = r"[^\s!-#%-/:-@\[-^`{-~]+";

#[derive(Clone)]
pub(super) struct Source {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub text: String,
    /// Compilers can't take the file as it is: it isn't UTF-8, or isn't on disk.
    pub needs_copy: bool,
}

impl Source {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, LARGEST_SOURCE)?;
        let needs_copy = str::from_utf8(&bytes).is_err();
        let text = files::decode_text(files::clean_bytes(bytes.clone())?);
        Ok(Self { path: path.into(), bytes, text, needs_copy })
    }

    /// A text of the judge's own.
    pub(super) fn sample(text: &str, extension: &str) -> Self {
        let path = Path::new(SAMPLE).with_extension(extension);
        Self { path, bytes: text.into(), text: text.into(), needs_copy: true }
    }

    pub(super) fn is_sample(&self) -> bool {
        self.path.with_extension("") == Path::new(SAMPLE) && !self.path.exists()
    }

    /// `language` is a name in the table of languages.
    pub(super) fn outline(&self, language: &str) -> Outline {
        Outline::new(&self.text, language)
    }
}
