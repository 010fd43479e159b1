//! The imports in `src/` keep to the table in docs/architecture.md.

use std::collections::{BTreeMap, BTreeSet};

use regex_lite::Regex;

use crate::sandbox::repository;

/// Each source file's code without comments, by its path such as `exec/sys/spawn`. A folder's
/// `mod.rs` has the folder's path.
fn sources() -> BTreeMap<String, String> {
    let comment = Regex::new(r"(?m)^\s*//.*").unwrap();
    let entries = walkdir::WalkDir::new(repository("src")).min_depth(2).into_iter().flatten();
    let source = |entry: walkdir::DirEntry| {
        let name = entry.relative_path().to_str()?.strip_suffix(".rs")?.trim_end_matches("/mod");
        let code = std::fs::read_to_string(entry.path()).unwrap();
        (!name.contains("/drivers/")).then(|| (name.into(), comment.replace_all(&code, "").into()))
    };
    entries.filter_map(source).collect()
}

/// The names that follow `prefix::`, alone or in braces.
fn names_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let path = Regex::new(&format!(r"\b{prefix}::(\w+|\{{[^;]*\}})")).unwrap();
    let name = Regex::new(r"(?:^|[{,])\s*(\w+)").unwrap();
    let names = |list: &str| name.captures_iter(list).map(|found| found[1].into()).collect();
    path.captures_iter(code).flat_map(|found| -> Vec<String> { names(&found[1]) }).collect()
}

/// Each module's row, counted from the top.
fn rows() -> BTreeMap<String, usize> {
    let page = std::fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Module |"));
    let mut rows = BTreeMap::new();
    for (row, line) in table.take_while(|line| line.starts_with('|')).enumerate() {
        let names = line.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
        rows.extend(names.map(|name| (name.to_string(), row)));
    }
    rows
}

#[test]
fn a_module_imports_only_from_the_rows_below_its_own() {
    let (rows, sources) = (rows(), sources());
    let module = |file: &str| file.split('/').next().unwrap().to_string();
    let modules: BTreeSet<String> = sources.keys().map(|file| module(file)).collect();
    assert_eq!(modules, rows.keys().cloned().collect(), "the table lists every module");
    let mut imports = 0;
    for (file, code) in &sources {
        let own = module(file);
        for other in names_after("crate", code).iter().filter(|name| modules.contains(*name)) {
            imports += 1;
            assert!(*other == own || rows[other] > rows[&own], "{file} imports {other}");
            assert!(other != "friends4block" || own == "cli", "{file} knows the bundled problem");
        }
    }
    assert!(imports > sources.len(), "only {imports} imports were seen");
}

/// The files in the same folder that this one names, directly or through what `mod.rs` re-exports.
fn neighbours_used(file: &str, sources: &BTreeMap<String, String>) -> BTreeSet<String> {
    let Some((folder, _)) = file.rsplit_once('/') else { return BTreeSet::new() };
    let used = names_after("super", &sources[file]);
    let is_used = |other: &&String| {
        let Some(name) = other.strip_prefix(&format!("{folder}/")) else { return false };
        used.contains(name)
            || !names_after(&format!("use {name}"), &sources[folder]).is_disjoint(&used)
    };
    sources.keys().filter(is_used).filter(|other| *other != file).cloned().collect()
}

#[test]
#[ignore = "slow"]
fn no_two_files_import_each_other() {
    let sources = sources();
    let uses: BTreeMap<&String, _> =
        sources.keys().map(|file| (file, neighbours_used(file, &sources))).collect();
    assert!(uses[&"exec/runner".to_string()].contains("exec/sink"));
    let pairs = uses.iter().flat_map(|(file, used)| used.iter().map(move |other| (*file, other)));
    let mutual: Vec<_> =
        pairs.filter(|(file, other)| file < other && uses[other].contains(*file)).collect();
    assert_eq!(mutual, []);
}
