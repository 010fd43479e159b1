//! The files, other than its source, on which a finished build depends.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::command_files::{self, CommandPaths};
use super::imports;
use super::language::Languages;
use super::recipe::Recipe;
use crate::base::files;
use crate::base::units::MIB;

fn named_by(recipe: &Recipe, folder: &Path, languages: &Languages) -> CommandPaths {
    let words = recipe.steps.iter().flatten().map(|word| recipe.values.fill_text(word));
    CommandPaths::of(&words.collect::<Vec<_>>(), folder, languages)
}

/// The existing folders that the toolchain's variables name. Those may be relative to `folder`.
pub(super) fn folders_in_env(recipe: &Recipe, folder: &Path) -> Vec<PathBuf> {
    let lists = recipe.language.depends_on_env.iter().filter_map(std::env::var_os);
    let paths = lists.flat_map(|paths| std::env::split_paths(&paths).collect::<Vec<_>>());
    paths.map(|path| files::absolute(&folder.join(path))).filter(|path| path.exists()).collect()
}

/// A command from the settings doesn't say what it reads. So this is all that it might: what it names,
/// the code and libraries in the folders that it searches, what the sources import, and the values of the variables that it uses. `None` if one of
/// those folders is too large.
pub(super) fn of_custom_build(
    recipe: &Recipe,
    folder: &Path,
    languages: &Languages,
) -> Option<(BTreeSet<PathBuf>, BTreeSet<String>)> {
    if !recipe.language.has_custom_build {
        return Some(Default::default());
    }
    let CommandPaths { files, folders, header_folders, is_project, variables, .. } =
        named_by(recipe, folder, languages);
    let searches_libraries =
        recipe.steps.iter().flatten().any(|word| word.starts_with("-l") && word != "-lm");
    let in_env = ["CLASSPATH"]
        .into_iter()
        .chain(searches_libraries.then_some("LIBRARY_PATH"))
        .filter(|name| recipe.language.depends_on_env.iter().any(|own| own == name));
    let in_env: Vec<String> = in_env.filter_map(|name| std::env::var(name).ok()).collect();
    let in_env = CommandPaths::of(&in_env, folder, languages);
    let mut found = &(&files | &header_folders) | &in_env.files;
    for searched in folders
        .iter()
        .chain(&in_env.folders)
        .map(PathBuf::as_path)
        .chain(is_project.then_some(folder))
    {
        found.extend(command_files::code_and_libraries_under(searched, languages)?);
    }
    let own: Vec<PathBuf> = recipe.sources.iter().map(|source| source.path.clone()).collect();
    found.extend(imports::reachable(own.clone(), folder, languages));
    found.retain(|path| !own.contains(path));
    Some((found, variables))
}

/// What the compiler `listed`, the files that the commands name, and every place where an `#include`
/// might lead. Some of those don't exist: a header that appears there later changes the build too.
pub(super) fn of(
    recipe: &Recipe,
    listed: &str,
    folder: &Path,
    languages: &Languages,
) -> Vec<PathBuf> {
    let CommandPaths { files, header_folders, .. } = named_by(recipe, folder, languages);
    let searched: Vec<PathBuf> =
        header_folders.into_iter().chain(folders_in_env(recipe, folder)).collect();

    let include =
        crate::base::text::regex(r#"(?m)(?:^\s*#\s*include|__has_include\s*\()\s*["<]([^">\n]+)"#);
    let mut unread: Vec<PathBuf> =
        files.into_iter().filter(|path| !files::is_compiled(path)).collect();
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
    let word = crate::base::text::regex(r"(?:\\ |[^ ])+");
    let unescape = |found: regex_lite::Match| {
        found.as_str().replace("\\ ", " ").replace("\\#", "#").replace("$$", "$").into()
    };

    lists.flat_map(|list| word.find_iter(list).map(unescape).collect::<Vec<_>>()).collect()
}
