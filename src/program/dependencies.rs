//! The files, other than its source, on which a finished build depends.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::recipe::Recipe;
use crate::files;
use crate::model::units::MIB;

/// What the compiler `listed`, the files that the commands name, and every place where an `#include`
/// might lead. Some of those don't exist: a header that appears there later changes the build too.
pub(super) fn of(recipe: &Recipe, listed: &str, folder: &Path) -> Vec<PathBuf> {
    let words = recipe
        .steps
        .iter()
        .flat_map(|step| &step[1..])
        .map(|word| recipe.values.fill(word.trim_start_matches("-I")));
    let in_env = recipe.language.depends_on_env.iter().filter_map(std::env::var_os);
    let in_env = in_env.flat_map(|paths| std::env::split_paths(&paths).collect::<Vec<_>>());
    let named: Vec<PathBuf> =
        words.map(PathBuf::from).chain(in_env).map(|path| folder.join(path)).collect();
    let searched: Vec<&PathBuf> = named.iter().filter(|path| path.is_dir()).collect();

    let include =
        super::source::regex(r#"(?m)(?:^\s*#\s*include|__has_include\s*\()\s*["<]([^">\n]+)"#);
    let mut unread: Vec<PathBuf> = named.iter().filter(|path| path.is_file()).cloned().collect();
    unread.extend(recipe.sources.iter().map(|source| source.path.clone()));
    let mut found = BTreeSet::new();
    while let Some(file) = unread.pop() {
        if !found.insert(file.clone()) {
            continue;
        }
        let bytes = files::read(&file, 16 * MIB).unwrap_or_default();
        for header in include.captures_iter(&String::from_utf8_lossy(&bytes)) {
            let places =
                file.parent().into_iter().chain(searched.iter().map(|place| place.as_path()));
            unread.extend(places.map(|place| files::absolute(&place.join(&header[1]))));
        }
    }
    found.extend(make_prerequisites(listed).iter().map(|path| folder.join(path)));
    found.extend(recipe.depends_on.iter().cloned());
    found.into_iter().collect()
}

/// The files after the colons in a makefile, as `gcc -MMD` and `rustc --emit=dep-info` write it.
fn make_prerequisites(makefile: &str) -> Vec<PathBuf> {
    let joined = makefile.replace("\\\n", " ");
    let lists = joined
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| Some(line.split_once(": ")?.1));
    let word = super::source::regex(r"(?:\\ |[^ ])+");
    let unescape = |found: regex_lite::Match| {
        found.as_str().replace("\\ ", " ").replace("\\#", "#").replace("$$", "$").into()
    };

    lists.flat_map(|list| word.find_iter(list).map(unescape).collect::<Vec<_>>()).collect()
}
