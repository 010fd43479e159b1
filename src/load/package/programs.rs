//! Finds a package's programs among its files, and those that can't be run.

use std::path::{Path, PathBuf};

use crate::base::files;
use crate::base::units::MIB;

/// A folder's entries, sorted and without hidden files.
pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    files::list(folder).into_iter().filter(|path| !files::is_clutter(path)).collect()
}

/// Whether an entry among programs could be one, and isn't a header, a note or a by-product.
pub(super) fn may_be_program(path: &Path) -> bool {
    const OTHER_ENDINGS: [&str; 12] =
        ["h", "hh", "hpp", "md", "txt", "yaml", "yml", "json", "class", "o", "pyc", "pdf"];
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_other = name.split('.').next() == Some("readme")
        || name == "makefile"
        || name.rsplit_once('.').is_some_and(|(_, ending)| OTHER_ENDINGS.contains(&ending));
    if path.is_dir() { entries(path).iter().any(|inner| may_be_program(inner)) } else { !is_other }
}

/// The programs in a folder. With `is_one`, the folder is itself one program, unless it has only
/// subfolders.
pub(super) fn programs(folder: &Path, is_one: bool) -> Vec<PathBuf> {
    let inside: Vec<PathBuf> =
        entries(folder).into_iter().filter(|path| may_be_program(path)).collect();
    let has_script = inside
        .iter()
        .any(|path| path.is_file() && (path.ends_with("build") || path.ends_with("run")));
    if has_script || (is_one && inside.iter().any(|path| path.is_file())) {
        return vec![folder.into()];
    }
    inside.into_iter().filter(|path| !is_binary(path)).collect()
}

/// Whether the file is a compiled program for any system, Windows included.
pub(super) fn is_binary(path: &Path) -> bool {
    let start = files::first_bytes(path, 512);
    let is_for_windows = start.starts_with(b"MZ") && start.contains(&0);
    is_for_windows
        || files::is_compiled(path)
        || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe"))
}

/// The name in the table of languages, for a code in an ICPC package.
pub(super) fn language_of_code(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        "cgmp" => "c",
        "cppgmp" => "cpp",
        "javaalgs4" => "java",
        same => same,
    }
}

/// Whether the program is in Python 2, which old archives also name `.py`. Under Python 3 it would
/// get a wrong verdict. The build catches old syntax, so this looks for what would fail only at run
/// time.
pub(super) fn is_python_2(path: &Path) -> bool {
    if path.is_dir() {
        return entries(path).iter().any(|inner| inner.is_file() && is_python_2(inner));
    }
    let ending = path.extension().unwrap_or_default();
    if ending != "py" {
        return ending == "py2";
    }
    let text =
        String::from_utf8_lossy(&files::read(path, 16 * MIB).unwrap_or_default()).into_owned();
    let has = |pattern: &str| crate::base::text::regex(pattern).is_match(&text);
    let has_signs = has(r"(?m)^[ \t]*print[ \t]*>>|^[^#\n]*\b(raw_input|xrange)(\(|[ \t]*\r?$)")
        && !has(r"\b(raw_input|xrange)\s*=|def (raw_input|xrange)|version_info|NameError");
    has(r"\A#!.*(python|pypy)2") || (has_signs && !has(r"\A#!.*(python|pypy)3"))
}
