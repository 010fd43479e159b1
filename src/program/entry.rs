//! Finds the one program among a folder's sources, or says that there are several.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::imports;
use super::language::Language;
use super::source::{NAME, Source, regex};
use crate::model::{Error, Result, text};

/// The paths of tests, and of what else lies around a program without being it.
const ASIDE: &str = r"(?x)
    (?i: (^|/) (tests?|__tests__|spec|scripts?|tools?|docs?|examples?|bench(es)?|venv|obj|cmake-build-[^/]*|CMakeFiles) / )
    | (^|/) (test_[^/]*|[^/]*(_test|_tests|\.test|\.spec|Tests?)|conftest|setup) \.\w+$";
const READS_STDIN: &str = r"\b(?:stdin|Stdin|cin|scanf|getchar|gets|[rR]ead[lL]i?ne?|OpenStandardInput|fileinput|fmt\.Scan\w*)\b|\binput\s*[(=]|\b(?:System\.in|Console\.In)\b|\b(?:open|read\w*)\(\s*0";

struct File<'a> {
    language: &'a Language,
    source: Source,
    /// Without comments and strings.
    code: String,
    relative: PathBuf,
}

/// The language, and the sources to build, with the entry point's first.
pub(super) fn program<'a>(
    folder: &Path,
    sources: Vec<(&'a Language, Source)>,
) -> Result<(&'a Language, Vec<Source>)> {
    let file = |(language, source): (&'a Language, Source)| {
        let relative = source.path.strip_prefix(folder).unwrap_or(&source.path).into();
        File { language, code: source.outline().code, relative, source }
    };
    let all: Vec<File> = sources.into_iter().map(file).collect();
    let aside = regex(ASIDE);
    let is_aside = |file: &File| aside.is_match(&file.relative.to_string_lossy());
    let has_entry = |file: &File| {
        file.language.entry.as_ref().is_some_and(|entry| regex(entry).is_match(&file.code))
    };
    let imported: HashSet<PathBuf> = all
        .iter()
        .filter(|file| !is_aside(file))
        .flat_map(|file| imported_by(file, &all, folder))
        .collect();
    let is_imported = |file: &File| imported.contains(&file.source.path);

    let mut candidates: Vec<&File> = all.iter().collect();
    narrow(&mut candidates, |file| {
        file.language.entry.is_none() || has_entry(file) || has_top_level_code(file)
    });
    narrow(&mut candidates, |file| !is_aside(file));
    narrow(&mut candidates, |file| file.relative == Path::new("__main__.py"));
    narrow(&mut candidates, |file| {
        (!is_imported(file) || stem(file) == "main") && stem(file) != "__init__"
    });
    // Programs in folders side by side are likely a class's, among which no name may choose.
    let top_folders: HashSet<_> = candidates
        .iter()
        .map(|file| file.relative.parent().and_then(|inner| inner.iter().next()))
        .collect();
    narrow(&mut candidates, |file| {
        stem(file) == "main" && (top_folders.len() == 1 || file.relative.iter().count() == 1)
    });
    if top_folders.len() == 1 {
        let own_name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        narrow(&mut candidates, |file| stem(file) == own_name);
        let reads_stdin = regex(READS_STDIN);
        narrow(&mut candidates, |file| {
            let is_part = |other: &&File| {
                std::ptr::eq(*other, file)
                    || (is_same_kind(other, file)
                        && (is_imported(other)
                            || other.language.entry.is_some() && !has_entry(other)))
            };
            all.iter().filter(is_part).any(|part| reads_stdin.is_match(&part.code))
        });
    }
    // Without any entry point, the compiler has the best words for that.
    let main = match candidates[..] {
        [one] => one,
        [first, ..]
            if candidates.iter().all(|file| {
                file.language.entry.is_some() && !has_entry(file) && !has_top_level_code(file)
            }) =>
        {
            first
        }
        _ => return Err(several(&candidates).at(folder)),
    };

    let belongs = |file: &&File| {
        let is_needed = match file.language.entry {
            // Such a file is compiled where it is included.
            Some(_) if file.language.imports.is_some() && is_imported(file) => false,
            Some(_) if file.language.finds_classes && is_imported(file) => true,
            Some(_) => !has_entry(file) && !is_aside(file),
            None => is_imported(file) || file.language.imports.is_none(),
        };
        is_needed && is_same_kind(file, main) && !std::ptr::eq(*file, main)
    };
    let parts: Vec<&File> = [main].into_iter().chain(all.iter().filter(belongs)).collect();
    let language = parts.iter().find(|file| file.language.name == "cpp").unwrap_or(&main).language;
    Ok((language, parts.into_iter().map(|file| file.source.clone()).collect()))
}

/// Keeps those that have the quality, unless none has.
fn narrow(candidates: &mut Vec<&File>, quality: impl Fn(&File) -> bool) {
    if candidates.iter().any(|file| quality(file)) {
        candidates.retain(|file| quality(file));
    }
}

fn stem(file: &File) -> String {
    file.relative.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// C sources beside C++ ones are built with them.
fn is_same_kind(a: &File, b: &File) -> bool {
    let kind = |file: &File| {
        if file.language.name == "c" { "cpp".into() } else { file.language.name.clone() }
    };
    kind(a) == kind(b)
}

/// C# may do without `Main`.
fn has_top_level_code(file: &File) -> bool {
    file.language.name == "csharp"
        && regex(r"(?m)^(?:var|int|string|long|Console)\b").is_match(&file.code)
}

fn imported_by(file: &File, all: &[File], folder: &Path) -> Vec<PathBuf> {
    if !file.language.finds_classes {
        let mut found = imports::imported_by(&file.source, file.language, &[folder]);
        found.retain(|path| *path != file.source.path);
        return found;
    }
    let words: HashSet<&str> =
        regex(NAME).find_iter(&file.code).map(|word| word.as_str()).collect();
    let is_used = |other: &&File| {
        let class = other.relative.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
        other.relative.file_name() != file.relative.file_name()
            && words.contains(class)
            && is_same_kind(other, file)
    };
    all.iter().filter(is_used).map(|other| other.source.path.clone()).collect()
}

fn several(candidates: &[&File]) -> Error {
    let names: Vec<_> = candidates.iter().map(|file| file.relative.to_string_lossy()).collect();
    let cause = format!(
        "the folder holds {} programs: {}",
        names.len(),
        text::brief(names.join(", "), 1000)
    );
    Error::new(cause, "name the one to grade")
}
