//! Finds the one program among a folder's sources, or says that there are several.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::imports;
use super::language::Language;
use super::outline::Outline;
use super::recipe::Recipe;
use super::source::Source;
use crate::base::text::regex;
use crate::base::{BuildHints, Error, Result, text};

/// Matches the paths of auxiliary files, such as tests, scripts and examples, in which a program is
/// unlikely to start.
const AUXILIARY: &str = r"(?x)
    (?i: (^|/) (tests?|__tests__|spec|scripts?|tools?|docs?|examples?|bench(es)?|venv|obj|cmake-build-[^/]*|CMakeFiles) / )
    | (^|/) (test_[^/]*|[^/]*(_test|_tests|\.test|\.spec|Tests?)|conftest|setup) \.\w+$";
/// A source without an entry point is built too, unless it lies in such a folder or uses a test framework.
const NOT_BUILT: &str =
    r"(?i)(^|/)(tests?|obj|cmake-build-[^/]*|CMakeFiles)/|_test\.go$|(module|package)-info\.java$";
const TEST_FRAMEWORK: &str = r"\b(?:junit|testng|gtest|catch2|catch\.hpp|doctest|unity\.h|cmocka|Xunit|NUnit|UnitTesting|XCTest|kotlin\.test)\b";

struct File<'a> {
    language: &'a Language,
    source: Source,
    outline: Outline,
    relative: PathBuf,
    can_start: bool,
    is_auxiliary: bool,
    is_imported: bool,
}

impl<'a> File<'a> {
    fn new(language: &'a Language, source: Source, folder: &Path) -> Self {
        let outline = source.outline(&language.name);
        let relative = source.path.strip_prefix(folder).unwrap_or(&source.path).to_path_buf();
        let (can_start, is_auxiliary) = (outline.can_start(), is_auxiliary(&relative));
        Self { language, source, outline, relative, can_start, is_auxiliary, is_imported: false }
    }

    fn is_program(&self) -> bool {
        self.can_start && !self.is_auxiliary && !self.is_imported
    }

    fn stem(&self) -> String {
        self.relative.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// `None` for a file that lies directly in the program's folder.
    fn top_folder(&self) -> Option<&OsStr> {
        self.relative.parent()?.iter().next()
    }

    fn is_built_with(&self, other: &File) -> bool {
        let kind =
            |file: &File| file.language.joins.clone().unwrap_or_else(|| file.language.name.clone());
        kind(self) == kind(other) && self.relative != other.relative
    }

    /// Whether the build of a program that starts in another file needs this one.
    fn is_part(&self) -> bool {
        let is_test = || {
            regex(NOT_BUILT).is_match(&self.relative.to_string_lossy())
                || regex(TEST_FRAMEWORK).is_match(&self.source.text)
        };
        match (self.outline.is_script(), &self.language.imports) {
            (true, imports) => self.is_imported || imports.is_none(),
            // A file that is included is compiled there, but a class that is used must be given.
            (false, imports) if self.is_imported => imports.is_none(),
            (false, _) => !self.can_start && !is_test(),
        }
    }
}

pub(super) fn is_auxiliary(relative: &Path) -> bool {
    regex(AUXILIARY).is_match(&relative.to_string_lossy())
}

fn read<'a>(folder: &Path, sources: Vec<(&'a Language, Source)>) -> Vec<File<'a>> {
    let mut all: Vec<File> =
        sources.into_iter().map(|(language, source)| File::new(language, source, folder)).collect();
    let imported: HashSet<PathBuf> = all
        .iter()
        .filter(|file| !file.is_auxiliary)
        .flat_map(|file| imported_by(file, &all, folder))
        .collect();
    all.iter_mut().for_each(|file| file.is_imported = imported.contains(&file.source.path));
    all
}

/// The file in which each of the folder's programs starts, and whether its name sets the first one apart.
pub(super) fn starts(folder: &Path, sources: Vec<(&Language, Source)>) -> (Vec<PathBuf>, bool) {
    if sources.len() < 2 {
        return (Vec::new(), false);
    }
    let all = read(folder, sources);
    let main = main_file(&all, folder);
    let is_named = main.as_ref().is_ok_and(|file| file.stem().trim_matches('_') == "main");
    let mut starts = main.map_or_else(|candidates| candidates, |main| vec![main]);
    let is_new = |file: &&File| {
        file.is_program() && starts.iter().all(|other| other.relative != file.relative)
    };
    starts.extend(Vec::from_iter(all.iter().filter(is_new)));
    (starts.iter().map(|file| file.relative.clone()).collect(), is_named)
}

pub(super) fn recipe(
    folder: &Path,
    sources: Vec<(&Language, Source)>,
    hints: &BuildHints,
) -> Result<Recipe> {
    let all = read(folder, sources);
    let stem =
        hints.main_class.as_ref().and_then(|class| class.rsplit('.').next()).map(str::to_lowercase);
    let named = all
        .iter()
        .find(|file| Some(file.stem()) == stem || Some(&file.relative) == hints.main_file.as_ref());
    let main = named.map_or_else(|| main_file(&all, folder), Ok);
    let main = main
        .map_err(|candidates| several(candidates.iter().map(|file| &*file.relative)).at(folder))?;
    let parts: Vec<&File> = [main]
        .into_iter()
        .chain(all.iter().filter(|file| file.is_built_with(main) && file.is_part()))
        .collect();
    let language =
        parts.iter().find(|file| file.language.joins.is_none()).unwrap_or(&main).language;
    let is_other_program = |file: &&File| file.is_program() && file.relative != main.relative;
    Ok(Recipe {
        other_programs: all
            .iter()
            .filter(is_other_program)
            .map(|file| file.source.path.clone())
            .collect(),
        ..Recipe::new(language, parts.into_iter().map(|file| file.source.clone()).collect())
    })
}

/// Chooses the file in which the program starts. If several are equally likely, they are returned as
/// the error.
fn main_file<'a, 'b>(
    all: &'b [File<'a>],
    folder: &Path,
) -> std::result::Result<&'b File<'a>, Vec<&'b File<'a>>> {
    let mut candidates: Vec<&File> = all.iter().collect();
    prefer(&mut candidates, |file| file.can_start);
    prefer(&mut candidates, |file| !file.is_auxiliary);
    prefer(&mut candidates, |file| file.stem() == "__main__" && file.top_folder().is_none());
    prefer(&mut candidates, |file| {
        (!file.is_imported || file.stem() == "main") && file.stem() != "__init__"
    });
    // Programs in folders side by side are likely the work of different students, so a file's name
    // mustn't choose among them.
    let is_in_one_folder =
        candidates.iter().all(|file| file.top_folder() == candidates[0].top_folder());
    prefer(&mut candidates, |file| {
        file.stem() == "main" && (is_in_one_folder || file.top_folder().is_none())
    });
    if is_in_one_folder {
        let own_name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        prefer(&mut candidates, |file| file.stem() == own_name);
        let reads_stdin = |file: &File| file.outline.reads_stdin();
        let readers: Vec<&File> = all
            .iter()
            .filter(|file| (file.is_imported || !file.can_start) && reads_stdin(file))
            .collect();
        prefer(&mut candidates, |file| {
            reads_stdin(file) || readers.iter().any(|part| part.is_built_with(file))
        });
    }
    // If no file has an entry point, the first is built, since the compiler has the best words for that.
    let main = candidates[0];
    if candidates.len() > 1 && main.can_start {
        return Err(candidates);
    }
    // Files of its name in other folders are the work of others too, even if they are broken.
    let is_namesake = |file: &&File| {
        file.top_folder().is_some()
            && file.stem() == main.stem()
            && !file.is_auxiliary
            && !file.is_imported
    };
    let folders: HashSet<_> = all.iter().filter(is_namesake).map(File::top_folder).collect();
    if folders.len() > 1 {
        return Err(all
            .iter()
            .filter(|file| is_namesake(file) || file.relative == main.relative)
            .collect());
    }
    Ok(main)
}

/// Keeps only the candidates that have the quality. If none has it, all stay.
pub(super) fn prefer<T>(candidates: &mut Vec<T>, quality: impl Fn(&T) -> bool) {
    if candidates.iter().any(&quality) {
        candidates.retain(quality);
    }
}

fn imported_by(file: &File, all: &[File], folder: &Path) -> Vec<PathBuf> {
    if !file.language.finds_classes {
        let mut found = imports::imported_by(&file.source, file.language, &[folder]);
        found.retain(|path| *path != file.source.path);
        return found;
    }
    let words: HashSet<&str> = file.outline.words().collect();
    let is_used = |other: &&File| {
        let class = other.relative.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
        other.relative.file_name() != file.relative.file_name()
            && words.contains(class)
            && other.is_built_with(file)
    };
    all.iter().filter(is_used).map(|other| other.source.path.clone()).collect()
}

pub(super) fn several<'a>(files: impl Iterator<Item = &'a Path>) -> Error {
    let names: Vec<_> = files.map(Path::to_string_lossy).collect();
    let cause = format!(
        "the folder holds {} programs: {}",
        names.len(),
        text::brief(names.join(", "), 1000)
    );
    Error::undecided(cause, "leave only one of them there, or name one with -s")
}
