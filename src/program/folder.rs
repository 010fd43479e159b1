//! A program that is a folder: of sources, or with `build` and `run` scripts.

use std::path::{Path, PathBuf};

use super::Unbuilt;
use super::language::{Language, Languages};
use super::recipe::Recipe;
use super::source::Source;
use crate::files;
use crate::model::{Error, Result};

const MOST_FILES: usize = 2000;

pub(super) fn recipe(folder: &Path, languages: &Languages) -> std::result::Result<Recipe, Unbuilt> {
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let entries =
        walk.filter_entry(|entry| entry.depth() == 0 || !files::is_clutter(entry.path())).flatten();
    let paths: Vec<PathBuf> = entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .take(MOST_FILES + 1)
        .collect();
    if paths.len() > MOST_FILES {
        return Err(Error::new(
            format!("a program's folder may hold at most {MOST_FILES} files"),
            "name the source file",
        )
        .at(folder)
        .into());
    }
    if ["build", "run"].iter().any(|script| folder.join(script).is_file()) {
        let mut recipe = Recipe::empty(&Language::scripts(), folder);
        recipe.inputs.push(folder.into());
        recipe.depends_on = paths;
        return Ok(recipe);
    }

    // C sources beside C++ ones are built with them.
    let mut found: Vec<(&Language, &PathBuf)> =
        paths.iter().filter_map(|path| Some((languages.of(path)?, path))).collect();
    let count = |name: &str| found.iter().filter(|(language, _)| language.name == name).count();
    let Some(&(language, _)) =
        found.iter().max_by_key(|(language, _)| (language.name == "cpp", count(&language.name)))
    else {
        let error = Error::new(
            "a folder with no source in a known language",
            "name a source file or an executable",
        );
        return Err(Unbuilt::Unsupported(error.at(folder)));
    };
    found.retain(|(own, _)| {
        own.name == language.name || (own.name == "c" && language.name == "cpp")
    });
    let mut sources =
        found.iter().map(|(_, path)| Source::read(path)).collect::<Result<Vec<_>>>()?;
    let texts: Vec<String> = sources.iter().map(|source| source.text.clone()).collect();
    sources.sort_by_cached_key(|source| {
        let stem = source.path.file_stem().unwrap_or_default().to_ascii_lowercase();
        let has_entry = source.text.contains("__main__") || source.outline().jvm_main().is_some();
        let import = super::source::regex(&format!(
            r"(?mi)^\s*(import|from)\b.*\b{}\b",
            regex_lite::escape(&stem.to_string_lossy())
        ));
        let is_imported = texts.iter().any(|text| import.is_match(text));
        (
            stem != "__main__",
            !(has_entry && stem == "main"),
            stem != "main",
            is_imported,
            !has_entry,
            Some(&*stem) != folder.file_name(),
        )
    });
    Ok(Recipe::new(language, sources))
}
