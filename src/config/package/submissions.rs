//! What each of a package's submissions must get.

use std::path::Path;

use super::yaml::Yaml;
use super::{entries, may_be_program};
use crate::config::Filter;
use crate::config::expectation::{ANY, Expectation, FAILURES, Requirement};
use crate::files;
use crate::model::Verdict::{self, Ac, Re, Tle, Wa};
use crate::model::units::MIB;
use crate::model::{ProgramKind, ProgramSpec, Result};

/// Each folder, with the verdicts of which some case must get one.
const FOLDERS: [(&str, &[Verdict]); 6] = [
    ("accepted", &[Ac]),
    ("wrong_answer", &[Wa]),
    ("time_limit_exceeded", &[Tle]),
    ("run_time_error", &[Re]),
    ("rejected", &FAILURES),
    ("brute_force", &[Tle, Re]),
];

/// Those that can be held to something; and the names of the others, each with the reason.
type Sorted = (Vec<Expectation>, Vec<(String, String)>);

pub(super) fn read(package: &Path, is_legacy: bool) -> Result<Sorted> {
    let root = &package.join("submissions");
    let path = root.join("submissions.yaml");
    let yaml = path.is_file().then(|| Yaml::read(&path)).transpose()?;
    let (mut expectations, mut others) = (Vec::new(), Vec::new());
    for folder in entries(root).into_iter().filter(|folder| folder.is_dir()) {
        let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
        let default = FOLDERS
            .iter()
            .find(|(name, _)| *name == folder_name)
            .map(|(_, required)| Requirement::new(&[&[Ac], *required].concat(), required));
        for path in entries(&folder).into_iter().filter(|path| may_be_program(path)) {
            let name =
                format!("{folder_name}/{}", path.file_name().unwrap_or_default().to_string_lossy());
            let requirements = default.iter().cloned().collect();
            let mut expectation = Expectation {
                name,
                program: ProgramSpec::in_package(path.clone(), package),
                requirements,
                ends_at_first_failure: is_legacy,
                sets_time_limit: !is_legacy || folder_name == "accepted",
            };
            if let Some(yaml) = &yaml {
                adjust(&mut expectation, &path, &folder_name, yaml)?;
            }
            let reason = match () {
                () if files::is_compiled(&path) => "it is a compiled file, not a source",
                () if expectation.program.path().is_some_and(is_python_2) => {
                    "Python 2 isn't supported"
                }
                () if expectation.requirements.is_empty() => "no verdict is known for its folder",
                () => {
                    expectations.push(expectation);
                    continue;
                }
            };
            others.push((expectation.name, reason.into()));
        }
    }
    for (pattern, _) in yaml.iter().flat_map(Yaml::entries) {
        let mut names =
            expectations.iter().map(|known| &known.name).chain(others.iter().map(|(name, _)| name));
        if !Filter::within_folders(pattern)
            .is_ok_and(|filter| names.any(|name| filter.matches(name)))
        {
            others
                .push((format!("submissions.yaml: {pattern}"), "it matches no submission".into()));
        }
    }
    Ok((expectations, others))
}

/// A key that is the folder's own name changes the folder's rule. Any other that matches adds to it.
fn adjust(expectation: &mut Expectation, path: &Path, folder: &str, yaml: &Yaml) -> Result<()> {
    let has_default = !expectation.requirements.is_empty();
    for (pattern, entry) in yaml.entries() {
        let filter = |pattern: &str| {
            Filter::within_folders(pattern).map_err(|error| yaml.refuse(error.to_string()))
        };
        if !filter(pattern)?.matches(&expectation.name) {
            continue;
        }
        expectation.sets_time_limit &= entry
            .words("use_for_time_limit")
            .is_none_or(|words| words != ["false"] && words != ["upper"]);
        let entry_point = entry.words("entrypoint").map(|words| path.join(words.concat()));
        if let Some(script) = entry_point
            .filter(|path| path.is_file() && path.extension().is_some_and(|ending| ending == "py"))
        {
            expectation.program.kind = ProgramKind::File(script);
        }
        let groups = entry
            .entries()
            .filter(|(key, inner)| *key != "authors" && inner.entries().next().is_some());
        let scoped = groups
            .map(|(group, inner)| Ok((Some(filter(group)?), inner)))
            .collect::<Result<Vec<_>>>()?;
        for (scope, table) in [(None, entry.clone())].into_iter().chain(scoped) {
            let (permitted, required) =
                (verdicts(&table, "permitted")?, verdicts(&table, "required")?);
            let message =
                table.get("message").and_then(|message| message.as_str()).map(String::from);
            if permitted.is_none() && required.is_none() && message.is_none() {
                continue;
            }
            expectation.ends_at_first_failure = false;
            let at = if scope.is_none() && has_default && pattern == folder {
                0
            } else {
                expectation.requirements.len()
            };
            if at == expectation.requirements.len() {
                expectation
                    .requirements
                    .push(Requirement { scope, ..Requirement::new(&ANY, &ANY) });
            }
            let old = expectation.requirements[at].clone();
            let (permitted, required) =
                (permitted.unwrap_or(old.permitted), required.unwrap_or(old.required));
            expectation.requirements[at] =
                Requirement { permitted, required, message, scope: old.scope };
        }
    }
    Ok(())
}

fn verdicts(table: &Yaml, key: &str) -> Result<Option<Vec<Verdict>>> {
    let verdict = |word: &String| match word.as_str() {
        "AC" => Ok(Ac),
        "WA" => Ok(Wa),
        "TLE" => Ok(Tle),
        "RTE" => Ok(Re),
        _ => Err(table.refuse(format!("`{word}` in `{key}` is none of AC, WA, TLE and RTE"))),
    };
    table.words(key).map(|words| words.iter().map(verdict).collect()).transpose()
}

/// Old archives call both versions `.py`. Run by Python 3, such a file would get a verdict that isn't its own.
/// Old syntax shows when it is built; this finds what would fail only as it runs.
pub(super) fn is_python_2(path: &Path) -> bool {
    if path.is_dir() {
        return entries(path).iter().any(|inner| inner.is_file() && is_python_2(inner));
    }
    let ending = path.extension().unwrap_or_default();
    if ending != "py" {
        return ending == "py2";
    }
    let text =
        String::from_utf8_lossy(&files::read(path, 16 * MIB).unwrap_or_default()).into_owned();
    let has = |pattern: &str| {
        regex_lite::Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(&text))
    };
    let has_signs = has(r"(?m)^[ \t]*print[ \t]*>>|^[^#\n]*\b(raw_input|xrange)\(")
        && !has(r"\b(raw_input|xrange)\s*=|def (raw_input|xrange)|version_info|NameError");
    has(r"\A#!.*(python|pypy)2") || (has_signs && !has(r"\A#!.*(python|pypy)3"))
}
