//! The files that a build reads besides its sources, where the judge can know them all.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::recipe::Recipe;
use super::source::Source;
use super::{cache, imports};
use crate::base::files;
use crate::base::text::regex;

/// Why the judge can't know all that this build reads, if it can't.
pub(super) fn why_uncacheable(recipe: &Recipe) -> Option<&'static str> {
    let language = &recipe.language;
    let reads_more = |pattern: &String| {
        recipe.sources.iter().any(|source| regex(pattern).is_match(&source.text))
    };
    if language.has_custom_build || language.runs_among_built_files || language.has_opaque_flags {
        Some("a command of the user's may read anything")
    } else if language.unlisted_inputs.iter().any(reads_more) {
        Some("the source asks for something that the compiler doesn't list")
    } else if language.unlisted_with_env.iter().any(|name| std::env::var_os(name).is_some()) {
        Some("a variable leads the compiler to files that it doesn't list")
    } else {
        None
    }
}

/// The user's own code among the files that a build has read.
fn own_code(read: &[PathBuf]) -> impl Iterator<Item = &PathBuf> {
    read.iter().filter(|path| !cache::is_of_system(path) && !files::is_library(path))
}

/// Whether one of the user's files that a build has read asks for something that the compiler doesn't list.
pub(super) fn reads_unlisted_files(read: &[PathBuf], recipe: &Recipe) -> bool {
    let Some(pattern) = &recipe.language.unlisted_inputs else { return false };
    let texts = own_code(read).flat_map(|path| files::read(path, 1 << 20));
    texts.map(files::decode_text).any(|text| regex(pattern).is_match(&text))
}

/// The existing folders that the toolchain's variables name. Those may be relative to `folder`.
pub(super) fn folders_in_env(recipe: &Recipe, folder: &Path) -> Vec<PathBuf> {
    let lists = recipe.language.depends_on_env.iter().filter_map(std::env::var_os);
    let paths = lists.flat_map(|paths| std::env::split_paths(&paths).collect::<Vec<_>>());
    paths.map(|path| files::absolute(&folder.join(path))).filter(|path| path.exists()).collect()
}

/// The files that were `read`, and every other place where the user's includes might lead. A header that
/// appears there later changes the build too.
pub(super) fn with_possible_includes(
    read: Vec<PathBuf>,
    recipe: &Recipe,
    folder: &Path,
) -> Vec<PathBuf> {
    let mut all: BTreeSet<PathBuf> = read.iter().cloned().collect();
    if recipe.language.imports_whole_names {
        let named = recipe.steps[0].iter().map(|word| PathBuf::from(recipe.values.fill(word)));
        let mut searched = folders_in_env(recipe, folder);
        searched.extend(named.filter(|path| path.is_absolute() && path.is_dir()));
        searched.push("/usr/local/include".into());
        let searched: Vec<&Path> = searched.iter().map(PathBuf::as_path).collect();
        let headers: Vec<Source> = own_code(&read).flat_map(|path| Source::read(path)).collect();
        for source in recipe.sources.iter().chain(&headers) {
            all.extend(imports::candidates(source, &recipe.language, &searched));
        }
    }
    all.into_iter().collect()
}

/// The files in a compiler's rules for make, and in a linker's lines of one path each. Relative paths start
/// in `folder`.
pub(super) fn listed_in(list: &[u8], folder: &Path) -> Vec<PathBuf> {
    let mut names: Vec<Vec<u8>> = list.split(|&byte| byte == b'\n').map(Vec::from).collect();
    let (mut word, mut bytes) = (Vec::new(), list.iter().copied().chain([b'\n']).peekable());
    while let Some(byte) = bytes.next() {
        match (byte, bytes.peek()) {
            (b'\\', Some(b' ' | b'#')) | (b'$', Some(b'$')) => word.extend(bytes.next()),
            (b' ' | b'\n', _) => names.push(std::mem::take(&mut word)),
            _ => word.push(byte),
        }
    }
    let paths: BTreeSet<PathBuf> =
        names.iter().map(|name| folder.join(OsStr::from_bytes(name))).collect();
    paths.into_iter().filter(|path| path.is_file()).collect()
}
