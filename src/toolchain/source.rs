//! A source file. Its bytes go to the compiler as they are, and its text serves only to read its outline.

use std::path::{Path, PathBuf};

use super::outline::Outline;
use crate::base::text::regex;
use crate::base::units::MIB;
use crate::base::{Error, Result, files};

const LARGEST_SOURCE: u64 = 16 * MIB;

/// Matches an identifier in any alphabet, whereas `\w` matches only ASCII.
pub(super) const NAME: &str = r"[^\s!-#%-/:-@\[-^`{-~]+";

#[derive(Clone)]
pub(super) struct Source {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub text: String,
    /// It is a text of the judge's own, and isn't on disk.
    pub is_sample: bool,
}

impl Source {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, LARGEST_SOURCE)?;
        let text = files::decode_text(files::clean_bytes(bytes.clone())?);
        Ok(Self { path: path.into(), bytes, text, is_sample: false })
    }

    pub(super) fn sample(text: &str, extension: &str) -> Self {
        let path = Path::new("/sample").with_extension(extension);
        Self { path, bytes: text.into(), text: text.into(), is_sample: true }
    }

    /// `language` is a name in the table of languages.
    pub(super) fn outline(&self, language: &str) -> Outline {
        Outline::new(&self.text, language)
    }

    /// The bytes without UTF-8's byte-order mark, which javac refuses, and which no driver's code may precede.
    pub(super) fn code(&self) -> &[u8] {
        self.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.bytes)
    }

    /// Splits the code at an offset in the text. The two have the same ASCII bytes, other than line ends.
    pub(super) fn split_at(&self, offset: usize) -> (&[u8], &[u8]) {
        let is_shared = |byte: &u8| byte.is_ascii() && !b"\r\n".contains(byte);
        let (head, code) = (&self.text.as_bytes()[..offset], self.code());
        let mut ends = code.iter().zip(1..).filter(|(byte, _)| is_shared(byte)).map(|pair| pair.1);
        let end =
            ends.by_ref().take(head.iter().copied().filter(is_shared).count()).last().unwrap_or(0);
        let is_in_name = head.last().is_some_and(|byte| !byte.is_ascii());
        code.split_at(
            end + code[end..].iter().take_while(|byte| is_in_name && !byte.is_ascii()).count(),
        )
    }

    pub(super) fn is_utf8(&self) -> bool {
        str::from_utf8(&self.bytes).is_ok()
    }

    /// Whether it means the same in every encoding that extends ASCII, in a language with C's comments.
    pub(super) fn is_ascii_outside_comments(&self) -> bool {
        let piece = r#"(//.*|/\*(?s:.*?)\*/)|"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[^\x00-\x7f]"#;
        let text = String::from_utf8_lossy(self.code());
        regex(piece).captures_iter(&text).all(|found| found.get(1).is_some() || found[0].is_ascii())
    }

    pub(super) fn refuse_utf16(&self) -> Result<()> {
        let is_marked = matches!(self.bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        let error =
            Error::new("the file is in UTF-16, which its build can't read", "save it as UTF-8");
        if is_marked { Err(error.at(&self.path)) } else { Ok(()) }
    }
}
