//! A program that is a folder: of sources, or with `build` and `run` scripts.

use std::path::{Path, PathBuf};

use super::language::{Language, Languages};
use super::recipe::Recipe;
use super::source::Source;
use super::{Unbuilt, entry};
use crate::files;
use crate::model::{BuildHints, Error, Result};

const MOST_FILES: usize = 2000;

/// Of the hints, `language` leaves out the sources in others, and `main_class` says which to start in.
pub(super) fn recipe(
    folder: &Path,
    hints: &BuildHints,
    languages: &Languages,
) -> std::result::Result<Recipe, Unbuilt> {
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let entries = walk
        .filter_entry(|entry| entry.depth() == 0 || !files::is_generated(entry.path()))
        .flatten();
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

    let is_wanted = |language: &&Language| {
        hints
            .language
            .as_ref()
            .is_none_or(|name| *name == language.name || Some(name) == language.joins.as_ref())
    };
    let known = paths.iter().filter_map(|path| Some((languages.of(path).filter(is_wanted)?, path)));
    let sources = known
        .map(|(language, path)| Ok((language, Source::read(path)?)))
        .collect::<Result<Vec<_>>>()?;
    if sources.is_empty() {
        let error = Error::new(
            "a folder with no source in a known language",
            "name a source file or an executable",
        );
        return Err(Unbuilt::Unsupported(error.at(folder)));
    }
    let (language, sources) = entry::program(folder, sources, hints.main_class.as_deref())?;
    Ok(Recipe::new(language, sources))
}
