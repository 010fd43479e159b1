//! What each of an ICPC package's submissions must get.

use std::path::{Path, PathBuf};

use super::KnownSolutions;
use super::programs::{entries, is_binary, is_python_2, language_of_code, may_be_program};
use super::yaml::Yaml;
use crate::base::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};
use crate::base::{ProgramKind, ProgramSpec, Result};
use crate::load::Filter;
use crate::load::expectation::{ANY, Expectation, FAILURES, Requirement, WantedScore};

const PARTIAL: &str = "partially_accepted";

/// Each folder, with the verdicts of which some case must get one.
const FOLDERS: [(&str, &[Verdict]); 6] = [
    ("accepted", &[Ac]),
    ("wrong_answer", &[Wa]),
    ("time_limit_exceeded", &[Tle]),
    ("run_time_error", &Verdict::CRASHES),
    ("rejected", &FAILURES),
    ("brute_force", &[Tle, Re, Mle, Ole]),
];

/// `yaml` is the `submissions.yaml` in the submissions' folder. With `has_one_verdict`, the
/// package's groups give each submission one verdict as a whole.
pub(super) fn read(
    package: &Path,
    yaml: &Yaml,
    is_legacy: bool,
    is_scored: bool,
    has_one_verdict: bool,
) -> Result<KnownSolutions> {
    let root = yaml.path().parent().unwrap_or(package);
    let (mut expectations, mut others) = (Vec::new(), Vec::new());
    for (folder, path) in candidates(root) {
        let name = path.strip_prefix(root).unwrap_or(&path).to_string_lossy().into_owned();
        if !may_be_program(&path) && !yaml.has(&name) {
            continue;
        }
        let is_partial = is_scored && folder == PARTIAL;
        let usual = match FOLDERS.iter().find(|(name, _)| *name == folder) {
            _ if is_partial && has_one_verdict => Some(Requirement::of(&[Ac])),
            _ if is_partial => Some(Requirement::new(&ANY, &ANY)),
            known => known.map(|(_, verdicts)| Requirement::of(verdicts)),
        };
        let mut program = ProgramSpec::in_package(path.clone(), package);
        program.hints.prefers_pypy = true;
        let mut expectation = Expectation {
            is_partial,
            has_one_verdict,
            timing: vec![(None, folder == "accepted" || !is_legacy && !has_one_verdict)],
            ..Expectation::new(name, program, Vec::from_iter(usual))
        };
        adjust(&mut expectation, &path, &folder, yaml)?;
        let is_old = match expectation.program.hints.language.as_deref() {
            Some(language) => language == "python2",
            None => expectation.program.path().is_some_and(is_python_2),
        };
        let is_known = !expectation.requirements.is_empty() || !expectation.scores.is_empty();
        let reason = match () {
            () if is_binary(&path) => "it is a compiled file, not a source",
            () if is_old => "Python 2 isn't supported",
            () if !is_known => "no verdict is known for its folder",
            () => {
                expectations.push(expectation);
                continue;
            }
        };
        others.push((expectation.name, reason.into()));
    }
    for (pattern, _) in yaml.entries() {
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

/// The paths that may be submissions, each with its folder's name. A file directly in `solutions/`
/// is the jury's, and so counts as accepted.
fn candidates(root: &Path) -> Vec<(String, PathBuf)> {
    let mut found = Vec::new();
    for entry in entries(root) {
        let name = entry.file_name().unwrap_or_default().to_string_lossy().into_owned();
        match entry.is_dir() {
            true => found.extend(entries(&entry).into_iter().map(|path| (name.clone(), path))),
            false => found
                .push((if root.ends_with("solutions") { "accepted" } else { "" }.into(), entry)),
        }
    }
    found
}

/// Applies the entries of `submissions.yaml` that match.
fn adjust(expectation: &mut Expectation, path: &Path, folder: &str, yaml: &Yaml) -> Result<()> {
    let has_usual = !expectation.requirements.is_empty();
    let filter = |pattern: &str| {
        Filter::within_folders(pattern).map_err(|error| yaml.refuse(error.to_string()))
    };
    for (pattern, entry) in yaml.entries() {
        if !filter(pattern)?.matches(&expectation.name) {
            continue;
        }
        let program = &mut expectation.program;
        if let Some(code) = entry.text("language") {
            program.hints.language = Some(language_of_code(code).into());
        }
        match entry.text("entrypoint") {
            Some(file) if file.ends_with(".py") && path.join(file).is_file() => {
                program.kind = ProgramKind::File(path.join(file))
            }
            Some(class) => program.hints.main_class = Some(class.trim_end_matches(".java").into()),
            None => {}
        }
        // A key that is the folder's own name changes the folder's rule. Any other adds to it.
        add_requirements(expectation, &entry, None, has_usual && pattern == folder)?;
        for (group, inner) in entry.entries() {
            if group != "authors" && inner.entries().next().is_some() {
                add_requirements(expectation, &inner, Some(filter(group)?), false)?;
            }
        }
    }
    Ok(())
}

fn add_requirements(
    expectation: &mut Expectation,
    table: &Yaml,
    scope: Option<Filter>,
    replaces: bool,
) -> Result<()> {
    let scoped = |requirement| Requirement {
        scope: scope.clone(),
        group: scope.as_ref().map(Filter::to_string),
        ..requirement
    };
    let (permitted, required) = (verdicts(table, "permitted")?, verdicts(table, "required")?);
    let message = table.text("message").map(String::from);
    if permitted.is_some() || required.is_some() || message.is_some() {
        expectation.has_one_verdict = false;
        let all = &mut expectation.requirements;
        let at = if replaces { 0 } else { all.len() };
        all.extend((!replaces).then(|| scoped(Requirement::new(&ANY, &ANY))));
        permitted.into_iter().for_each(|verdicts| all[at].permitted = verdicts);
        required.into_iter().for_each(|verdicts| all[at].required = verdicts);
        all[at].message = message;
    }
    if let Some(word) = table.text("use_for_time_limit").map(str::to_lowercase) {
        expectation.timing.push((scope.clone(), !["false", "no", "off"].contains(&word.as_str())));
        expectation.requirements.extend(match word.as_str() {
            "lower" => Some(scoped(Requirement::new(&[Ac, Wa, Re, Mle, Ole], &ANY))),
            "upper" => Some(scoped(Requirement::new(&ANY, &[Tle]))),
            _ => None,
        });
    }
    let range = match table.numbers("score")?.as_deref() {
        None => return Ok(()),
        Some(&[points]) => [points; 2],
        Some(&[least, most]) => [least, most],
        Some(_) => return Err(table.refuse("`score` is not a number or a list of two".into())),
    };
    expectation.scores.push(WantedScore { groups: scope, range });
    Ok(())
}

fn verdicts(table: &Yaml, key: &str) -> Result<Option<Vec<Verdict>>> {
    let verdicts = |word: &String| match word.as_str() {
        "AC" => Ok(&[Ac][..]),
        "WA" => Ok(&[Wa][..]),
        "TLE" => Ok(&[Tle][..]),
        "RTE" => Ok(&Verdict::CRASHES[..]),
        _ => Err(table.refuse(format!("`{word}` in `{key}` is none of AC, WA, TLE and RTE"))),
    };
    let all =
        |words: Vec<String>| Ok(words.iter().map(verdicts).collect::<Result<Vec<_>>>()?.concat());
    table.words(key).map(all).transpose()
}
