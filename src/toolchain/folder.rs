//! A program that is a folder: of sources, or with `build` and `run` scripts.

use std::path::{Path, PathBuf};

use super::callee::{self, Callee};
use super::language::{Language, Languages};
use super::recipe::Recipe;
use super::source::Source;
use super::{BuildFailure, entry};
use crate::base::files::{self, Walk};
use crate::base::{BuildHints, Error, Result};
use crate::inputs::Schema;

const MOST_FILES: usize = 2000;

pub(super) struct ProgramFolder<'a> {
    path: &'a Path,
    /// All files of the folder, except clutter.
    pub files: Vec<PathBuf>,
    languages: &'a Languages,
    /// Their `language` leaves out sources in other languages, and their `main_class` says which file to
    /// start in.
    hints: &'a BuildHints,
}

impl<'a> ProgramFolder<'a> {
    pub(super) fn open(
        path: &'a Path,
        hints: &'a BuildHints,
        languages: &'a Languages,
    ) -> Result<Self> {
        let walk = Walk::new(path).without(|entry| files::is_generated(entry.path()));
        let files = Vec::from_iter(walk.files().take(MOST_FILES + 1));
        if files.len() > MOST_FILES {
            let cause = format!("a program's folder may hold at most {MOST_FILES} files");
            return Err(Error::new(cause, "name the source file").at(path));
        }
        Ok(Self { path, files, languages, hints })
    }

    /// Whether `build` and `run` scripts build it. A student's are ignored, since they were written for
    /// another machine and know nothing of the judge's rules.
    pub(super) fn has_scripts(&self) -> bool {
        !self.hints.is_submission && holds_scripts(self.path)
    }

    pub(super) fn recipe(&self) -> std::result::Result<Recipe, BuildFailure> {
        if self.has_scripts() {
            return Ok(Recipe::of_files(&Language::scripts(), self.path));
        }
        let sources = self.sources()?;
        if sources.is_empty() {
            let error = Error::new(
                "a folder with no source in a known language",
                "name a source file or an executable",
            );
            return Err(BuildFailure::Unsupported(error.at(self.path)));
        }
        let mut recipe = entry::recipe(self.path, sources, self.hints)?;
        if recipe.language.imports_whole_names && !recipe.language.has_custom_build {
            let flags =
                self.header_folders().into_iter().flat_map(|folder| ["-idirafter".into(), folder]);
            recipe.steps[0].extend(flags);
        }
        if let Some(resources) = self.resources() {
            recipe.add_to_class_path(resources);
        }
        Ok(recipe)
    }

    /// The one source that defines the function, unless another one is a stdin program.
    pub(super) fn function_file(&self, schema: &Schema) -> Result<Option<PathBuf>> {
        let mut defining = self.function_files(schema)?;
        defining.retain(|path| self.hints.main_file.as_ref().is_none_or(|named| path == named));
        if defining.len() > 1 {
            return Err(entry::several(defining.iter().map(PathBuf::as_path)).at(self.path));
        }
        Ok(defining.pop().map(|path| self.path.join(path)))
    }

    /// The sources that define the function, relative to the folder. There are none if another source
    /// is a stdin program.
    fn function_files(&self, schema: &Schema) -> Result<Vec<PathBuf>> {
        if schema.function.is_none() && schema.called.is_empty() || self.has_scripts() {
            return Ok(Vec::new());
        }
        let (mut defining, sources) = (Vec::new(), self.sources()?);
        for (language, source) in &sources {
            let name = source.path.strip_prefix(self.path).unwrap_or(&source.path);
            let outline = source.outline(&language.name);
            let defines = match &schema.function {
                Some(function) => {
                    let callee = Callee::find(&outline, schema, function);
                    callee.is_some() && callee::is_function(&outline, callee.as_ref(), schema)
                }
                None => sources.len() == 1 || callee::defines_called(&outline, schema),
            };
            match entry::is_auxiliary(name) && sources.len() > 1 {
                false if defines => {
                    defining.push((name.into(), callee::defines_called(&outline, schema)))
                }
                false if outline.reads_stdin() => return Ok(Vec::new()),
                _ => {}
            }
        }
        entry::prefer(&mut defining, |(_, has_usual_name)| *has_usual_name);
        Ok(defining.into_iter().map(|pair| pair.0).collect())
    }

    /// The file in which each of its programs starts, and whether the first is likelier than the others.
    pub(super) fn starts(&self, schema: &Schema) -> Result<(Vec<PathBuf>, bool)> {
        Ok(match self.function_files(schema)? {
            none if none.is_empty() => entry::starts(self.path, self.sources()?),
            functions => (functions, false),
        })
    }

    fn sources(&self) -> Result<Vec<(&'a Language, Source)>> {
        let is_wanted = |language: &&Language| {
            let stated = (self.hints.language.as_ref())
                .map(|name| self.languages.named(name).map_or(name, |row| &row.name));
            stated
                .is_none_or(|name| *name == language.name || Some(name) == language.joins.as_ref())
        };
        let known = self
            .files
            .iter()
            .filter_map(|path| Some((self.languages.of(path).filter(is_wanted)?, path)));
        known.map(|(language, path)| Ok((language, Source::read(path)?))).collect()
    }

    /// The folders that hold a header, and those above them, since an include may name a header with
    /// its folders.
    fn header_folders(&self) -> std::collections::BTreeSet<String> {
        let is_header = |path: &&PathBuf| {
            path.extension().is_some_and(|extension| {
                ["h", "hh", "hpp", "hxx"].iter().any(|ending| extension == *ending)
            })
        };
        let above = self.files.iter().filter(is_header).flat_map(|path| path.ancestors().skip(1));
        above
            .filter(|folder| folder.starts_with(self.path))
            .filter_map(|folder| Some(folder.to_str()?.into()))
            .collect()
    }

    /// Where Maven and Gradle keep the files that a program loads from its class path.
    fn resources(&self) -> Option<&Path> {
        let mut above = self.files.iter().flat_map(|path| path.ancestors());
        above.find(|folder| folder.ends_with("src/main/resources") && folder.starts_with(self.path))
    }
}

pub(super) fn holds_scripts(folder: &Path) -> bool {
    ["build", "run"].iter().any(|script| folder.join(script).is_file())
}
