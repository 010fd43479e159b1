//! Follows imports and includes to the user's other files. In doubt it lists a file, since one too many
//! does less harm than one too few.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::classes;
use super::language::{Language, Languages};
use super::source::{NAME, Source};
use crate::base::files;
use crate::base::text::regex;

const MOST_FILES: usize = 2000;
const MOST_BASES: usize = 50;
/// How far up a path is followed that the source works out from its own.
const MOST_STEPS_UP: usize = 3;

/// The files that stand for a folder when that is imported.
const INDEX_NAMES: [&str; 3] = ["__init__", "index", "mod"];

/// The `starts`, and all that they lead to. `folder` is where the program was named.
pub(super) fn reachable(
    starts: Vec<PathBuf>,
    folder: &Path,
    languages: &Languages,
) -> Vec<PathBuf> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    // The search for Java classes follows classes of classes by itself. With several starts, the whole folder
    // is there already.
    let finds_classes =
        |path: &&PathBuf| languages.of(path).is_some_and(|language| language.finds_classes);
    let with_classes: HashSet<&PathBuf> = starts.iter().filter(finds_classes).collect();
    let used = match Vec::from_iter(with_classes)[..] {
        [main] => Source::read(main).map(|source| classes::used_by(&[source])).unwrap_or_default(),
        _ => Vec::new(),
    };
    for start in starts.into_iter().chain(used.into_iter().map(|source| source.path)) {
        let (language, mut unread) = (languages.of(&start), vec![start.clone()]);
        if let Some(name) = language.and_then(|language| language.manifest.as_ref()) {
            let mut above = start.ancestors().skip(1).map(|folder| folder.join(name));
            unread.splice(..0, above.find(|path| path.is_file()));
        }
        while let Some(file) = unread.pop().filter(|_| found.len() < MOST_FILES) {
            if !seen.insert(file.clone()) {
                continue;
            }
            if let Some((language, source)) =
                language.and_then(|language| Some((language, Source::read(&file).ok()?)))
            {
                let roots = [start.parent().unwrap_or(folder), folder];
                unread.extend(imported_by(&source, language, &roots));
            }
            found.push(file);
        }
    }
    found
}

/// The files that this one names itself. They are looked for beside it, and in the `roots`.
pub(super) fn imported_by(source: &Source, language: &Language, roots: &[&Path]) -> Vec<PathBuf> {
    let mut found = candidates(source, language, roots);
    found.retain(|path| path.is_file() && !files::is_compiled(path));
    found
}

/// Every path to which an import of this file may lead, whether or not a file is there.
pub(super) fn candidates(source: &Source, language: &Language, roots: &[&Path]) -> Vec<PathBuf> {
    let Some(pattern) = &language.imports else { return Vec::new() };
    let mut bases: Vec<PathBuf> =
        source.path.parent().iter().chain(roots).map(|base| base.to_path_buf()).collect();
    bases.push(source.path.with_extension(""));
    bases.extend_from_slice(&language.include);
    let in_env = language.import_path.iter().filter_map(std::env::var_os);
    bases.extend(in_env.flat_map(|paths| {
        std::env::split_paths(&paths).map(|path| files::absolute(&path)).collect::<Vec<_>>()
    }));
    bases.dedup();
    bases.retain(|base| base.is_dir());

    let (word, mut found) = (regex(&format!(r"\.\.|{NAME}")), Vec::new());
    let sources_named = |stem: &Path| -> Vec<PathBuf> {
        language.extensions.iter().map(|ending| stem.with_added_extension(ending)).collect()
    };
    let mut tried = HashSet::new();
    for import in regex(pattern).captures_iter(&source.text) {
        let names: Vec<&str> = match import.get(1) {
            Some(path) => vec![path.as_str()],
            None => word.find_iter(&import[0]).map(|word| word.as_str()).collect(),
        };
        if import.get(1).is_none() && import[0].contains("sys.path") {
            bases
                .extend(source.path.ancestors().skip(2).take(MOST_STEPS_UP).map(Path::to_path_buf));
        }
        for name in names {
            for path in bases.clone().iter().map(|base| files::absolute(&base.join(name))) {
                if !tried.insert(path.clone()) {
                    continue;
                }
                if !language.imports_whole_names {
                    found.extend(sources_named(&path));
                }
                if path.is_dir() {
                    found.extend(
                        INDEX_NAMES.iter().flat_map(|index| sources_named(&path.join(index))),
                    );
                    if import.get(1).is_none() && bases.len() < MOST_BASES {
                        bases.push(path);
                    }
                } else if import.get(1).is_some() {
                    found.push(path);
                }
            }
        }
    }
    found
}

/// The folders of the installed packages that an ES module imports, and of those that they depend on. Unlike
/// `require`, `import` looks for them only above the importing file.
pub(super) fn packages_of(code: &[PathBuf], languages: &Languages) -> Vec<PathBuf> {
    let import = regex(r#"\b(?:from|import)\s*\(?\s*['"]((?:@[\w.-]+/)?\w[\w.-]*)"#);
    let (mut found, mut wanted) = (Vec::new(), Vec::new());
    for path in code {
        let Some((holder, _)) = languages.of(path).and_then(|language| language.packages.as_ref())
        else {
            continue;
        };
        let text = Source::read(path).map(|source| source.text).unwrap_or_default();
        wanted.extend(
            import.captures_iter(&text).map(|found| (path.clone(), holder, found[1].to_string())),
        );
    }
    while let Some((user, holder, name)) = wanted.pop() {
        let mut places = user.ancestors().map(|above| above.join(holder).join(&name));
        let Some(package) = places.find(|place| place.is_dir()) else { continue };
        if !found.contains(&package) {
            let real = package.canonicalize().unwrap_or(package.clone());
            let manifest = std::fs::read(package.join("package.json")).unwrap_or_default();
            let manifest: serde_json::Value = serde_json::from_slice(&manifest).unwrap_or_default();
            let names = manifest["dependencies"].as_object().into_iter().flat_map(|map| map.keys());
            wanted.extend(names.map(|name| (real.clone(), holder, name.clone())));
            found.push(package);
        }
    }
    found
}
