//! The files that lie among cases without being part of one.

use std::path::Path;

use super::markers::file_name;
use crate::base::files;

/// Copies, archives and by-products: never part of a case, even when they come in pairs.
const LEFTOVER_ENDINGS: &str = "7z actual bak bz2 diff gz identifier md5 new old orig patch pyc rej save sha1 sha256 swo swp \
    tar tgz tmp xz zip";

/// Sources and documents: part of a case only as a clear pair, such as `task.in.c` and `task.out.c`.
const DOCUMENT_ENDINGS: &str = "bat c cc class cmake cpp cs cxx db desc dll doc docx exe gif go h hint hpp hs html ini \
    interaction jar java jpeg jpg js kt log markdown md mjs o pas pc pdf png ps1 py rb rs rst sh so svg swift tex toml ts yaml yml";

const STRAY_NAMES: &str =
    "cmakelists configure gmon license makefile manifest nohup readme requirements";

/// Words that mark an output as somebody's attempt.
const ATTEMPT_WORDS: &str = "actual mine my user your";

fn is_one_of(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| word.eq_ignore_ascii_case(listed))
}

pub(super) fn ending(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, ending)| ending)
}

pub(super) fn is_leftover(path: &str) -> bool {
    is_one_of(ending(path), LEFTOVER_ENDINGS)
}

pub(super) fn is_document(path: &str) -> bool {
    is_one_of(ending(path), DOCUMENT_ENDINGS)
}

pub(super) fn has_stray_name(path: &str) -> bool {
    is_one_of(file_name(path).split('.').next().unwrap_or_default(), STRAY_NAMES)
}

pub(super) fn is_attempt(path: &str) -> bool {
    file_name(path).split(|c: char| !c.is_alphabetic()).any(|word| is_one_of(word, ATTEMPT_WORDS))
}

/// Whether the file is a compiled program. Those are often named like cases: `a.out`, or `sol`
/// beside `sol.out`.
pub(super) fn is_program(path: &Path) -> bool {
    path.extension().is_none_or(|ending| ending == "out") && files::is_compiled(path)
}

pub(super) fn is_not_text(path: &Path) -> bool {
    files::is_executable(path) || files::first_bytes(path, 512).contains(&0)
}
