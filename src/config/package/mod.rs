//! An ICPC problem package as a source of settings, in the legacy and the 2025-09 format.
//!
//! Real packages bend the specification, so unknown keys and folders are passed over. What would
//! change a verdict, but isn't supported, is refused or named.

mod groups;
mod submissions;
mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use yaml::Yaml;

use super::{Expectation, Settings};
use crate::files;
use crate::model::units::{MIB, Time};
use crate::model::{Error, Limits, ProgramSpec, Protocol, Result, Rules, groups_of};

pub(super) const FILE_NAME: &str = "problem.yaml";

#[derive(Debug, Clone)]
pub(crate) struct Package {
    /// What `judge verify` can't run, and why.
    pub unsupported: Vec<(String, String)>,
    pub(super) submissions: Vec<Expectation>,
    /// By the name of a case or a group; the empty name is the whole package's.
    rules: BTreeMap<String, Rules>,
    /// `None` where the package states its time limit.
    pub(super) inference: Option<Inference>,
    pub(super) safety_margin: Option<f64>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Inference {
    multiplier: f64,
    resolution: f64,
}

impl Inference {
    pub(crate) fn limit(&self, slowest_seconds: f64) -> Duration {
        let steps = (slowest_seconds * self.multiplier / self.resolution).ceil().max(1.0);
        Duration::from_secs_f64((steps * self.resolution).clamp(0.001, 86_400.0))
    }
}

impl Package {
    /// Those of the case itself, or of the nearest group above it that has any.
    pub(super) fn rules_for(&self, case_name: &str) -> Option<&Rules> {
        let mut names = [case_name].into_iter().chain(groups_of(case_name).rev()).chain([""]);
        names.find_map(|name| self.rules.get(name))
    }
}

pub(super) fn is_package(folder: &Path) -> bool {
    let (has_data, has) = (folder.join("data").is_dir(), |name: &str| folder.join(name).is_file());
    (has(FILE_NAME) && (has_data || !has(super::FILE_NAME)))
        || (has_data && has("domjudge-problem.ini"))
}

/// The packages in a folder that is no problem itself, up to three levels down.
pub(crate) fn packages_under(folder: &Path) -> Vec<PathBuf> {
    if folder.ancestors().any(is_package) || folder.join(super::FILE_NAME).exists() {
        return Vec::new();
    }
    let walk = walkdir::WalkDir::new(folder)
        .follow_links(true)
        .max_depth(3)
        .sort_by_file_name()
        .into_iter();
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || (entry.file_type().is_dir()
                && !files::is_clutter(entry.path())
                && !entry.path().parent().is_some_and(is_package))
    };
    walk.filter_entry(is_wanted)
        .flatten()
        .map(|entry| entry.into_path())
        .filter(|path| is_package(path))
        .collect()
}

pub(super) fn read(root: &Path) -> Result<Settings> {
    let path = root.join(FILE_NAME);
    let yaml = Yaml::read(&path)?;
    let is_legacy = match yaml.words("problem_format_version").unwrap_or_default().concat().as_str()
    {
        "" | "legacy" | "legacy-icpc" => true,
        "2023-07-draft" | "2023-07" | "2025-09" | "2025-09-draft" | "draft" => false,
        other => {
            return Err(Error::new(
                format!("the format version `{other}` isn't supported"),
                "the known ones are legacy and 2025-09",
            )
            .at(&path));
        }
    };
    let kind = [yaml.words("type"), yaml.words("validation")]
        .into_iter()
        .flatten()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ");
    let is = |word: &str| kind.split(' ').any(|own| own == word);
    let has_files = |name: &str| !entries(&root.join(name)).is_empty();
    let refusals = [
        (is("scoring") || is("score"), "scoring problems"),
        (is("multi-pass"), "multi-pass problems"),
        (is("submit-answer"), "submit-answer problems"),
        (has_files("include"), "files in include/"),
        (has_files("graders"), "custom graders"),
    ];
    if let Some((_, what)) = refusals.iter().find(|(is_so, _)| *is_so) {
        return Err(unsupported(what, &path));
    }

    let spec = |path: PathBuf| ProgramSpec::in_package(path, root);
    let mut checkers: Vec<PathBuf> = ["output_validator", "output_validators"]
        .iter()
        .flat_map(|name| programs(&root.join(name), *name == "output_validator"))
        .collect();
    if is_legacy && !is("custom") && !is("interactive") {
        checkers.clear();
    } else if checkers.is_empty() && (is("custom") || is("interactive")) {
        return Err(Error::new(
            "the problem needs an output validator, but the package has none",
            "add it, or correct the type",
        )
        .at(&path));
    }
    if let Some(old) = checkers.iter().find(|checker| submissions::is_python_2(checker)) {
        return Err(unsupported("output validators in Python 2", old));
    }
    let folders = ["input_validators", "input_format_validators", "input_validator"];
    let (scripts, validators): (Vec<PathBuf>, Vec<PathBuf>) =
        folders.iter().flat_map(|name| programs(&root.join(name), false)).partition(|path| {
            path.extension().is_some_and(|ending| ending == "ctd" || ending == "viva")
                || submissions::is_python_2(path)
        });
    if yaml.get("constants").is_some()
        && checkers.iter().chain(&validators).any(|program| uses_constants(program, &yaml))
    {
        return Err(unsupported("constants in validators", &path));
    }

    let limits = yaml.child("limits");
    let stated = stated_time_limit(root, &limits)?;
    let mib = |key: &str, default: f64| {
        Ok::<_, Error>((limits.positive(key)?.unwrap_or(default) * MIB as f64) as u64)
    };
    let base = Rules {
        limits: Limits {
            time: stated.unwrap_or(Limits::default().time),
            memory: mib("memory", 2048.0)?,
            output: mib("output", 8.0)?,
        },
        tool_time: Some(Duration::from_secs_f64(
            limits.positive("validation_time")?.unwrap_or(60.0),
        )),
        ..Rules::default()
    };
    let multiplier = match is_legacy {
        true => limits.positive("time_multiplier")?.unwrap_or(5.0),
        false => limits.child("time_multipliers").positive("ac_to_time_limit")?.unwrap_or(2.0),
    };
    let inference =
        Inference { multiplier, resolution: limits.positive("time_resolution")?.unwrap_or(1.0) };
    let rules = groups::read(
        &root.join("data"),
        base,
        &yaml.words("validator_flags").or(yaml.words("validator")).unwrap_or_default(),
        checkers.is_empty(),
    )?;

    let (submissions, mut unsupported) = submissions::read(root, is_legacy)?;
    let name = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned();
    unsupported.extend(scripts.iter().map(|path| {
        (name(path), "its language needs an interpreter that the judge doesn't run".into())
    }));
    let unchecked =
        ["static_validator", "data/invalid_input", "data/invalid_output", "data/valid_output"];
    unsupported.extend(
        unchecked
            .iter()
            .filter(|name| has_files(name))
            .map(|name| (name.to_string(), "the judge doesn't check this".into())),
    );
    let is_elsewhere = |path: &&PathBuf| {
        let is_known = ["sample", "secret"].iter().any(|name| path.ends_with(name))
            || unchecked.iter().any(|name| path.ends_with(name));
        !is_known && (path.is_dir() || path.extension().is_some_and(|ending| ending == "in"))
    };
    unsupported.extend(
        entries(&root.join("data"))
            .iter()
            .filter(is_elsewhere)
            .map(|path| (name(path), "only data/sample and data/secret hold cases".into())),
    );
    let interactor = is("interactive").then(|| checkers.drain(..).next()).flatten();
    Ok(Settings {
        file: Some(path),
        folder: root.into(),
        cases: Some(root.join("data")),
        interactor: interactor.map(spec),
        checkers: checkers.into_iter().map(spec).collect(),
        validators: validators.into_iter().map(spec).collect(),
        protocol: Protocol::Kattis,
        rules: rules[""].clone(),
        package: Some(Package {
            unsupported,
            submissions,
            rules,
            inference: stated.is_none().then_some(inference),
            safety_margin: is_legacy
                .then_some(limits.positive("time_safety_margin")?.unwrap_or(2.0)),
        }),
        ..Settings::default()
    })
}

fn unsupported(what: &str, file: &Path) -> Error {
    Error::new(
        format!("{what} aren't supported, so this package can't be judged"),
        "use problemtools or BAPCtools for it",
    )
    .at(file)
}

/// In problem.yaml, or in one of DOMjudge's files.
fn stated_time_limit(root: &Path, limits: &Yaml) -> Result<Option<Duration>> {
    if let Some(seconds) = limits.positive("time_limit")? {
        return Ok(Some(Duration::from_secs_f64(seconds)));
    }
    for (name, key) in [(".timelimit", ""), ("domjudge-problem.ini", "timelimit")] {
        let path = root.join(name);
        let text = if path.exists() {
            String::from_utf8_lossy(&files::clean_bytes(files::read(&path, MIB)?)?).into_owned()
        } else {
            continue;
        };
        let value = text
            .lines()
            .filter(|line| !line.trim().is_empty())
            .find_map(|line| line.trim().strip_prefix(key));
        if let Some(value) = value.map(|value| value.trim_matches([' ', '\t', '=', '\'', '"'])) {
            return value
                .parse()
                .map(|Time(time)| Some(time))
                .map_err(|cause: String| Error::new(cause, "correct the time limit").at(&path));
        }
    }
    Ok(None)
}

/// Sorted, and without hidden files.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<PathBuf> = paths.filter(|path| !files::is_clutter(path)).collect();
    paths.sort();
    paths
}

/// Whether an entry among programs could be one, and isn't a header, a note or a by-product.
fn may_be_program(path: &Path) -> bool {
    const OTHER_ENDINGS: [&str; 12] =
        ["h", "hh", "hpp", "md", "txt", "yaml", "yml", "json", "class", "o", "pyc", "pdf"];
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_other = name.split('.').next() == Some("readme")
        || name == "makefile"
        || name.rsplit_once('.').is_some_and(|(_, ending)| OTHER_ENDINGS.contains(&ending));
    if path.is_dir() { entries(path).iter().any(|inner| may_be_program(inner)) } else { !is_other }
}

/// The programs in a folder. One that `is_one` program may still hold it a level further down.
fn programs(folder: &Path, is_one: bool) -> Vec<PathBuf> {
    let inside: Vec<PathBuf> =
        entries(folder).into_iter().filter(|path| may_be_program(path)).collect();
    let has_script = inside
        .iter()
        .any(|path| path.is_file() && (path.ends_with("build") || path.ends_with("run")));
    if has_script || (is_one && inside.iter().any(|path| path.is_file())) {
        return vec![folder.into()];
    }
    inside.into_iter().filter(|path| !files::is_compiled(path)).collect()
}

fn uses_constants(program: &Path, yaml: &Yaml) -> bool {
    let names: Vec<String> =
        yaml.child("constants").entries().map(|(name, _)| format!("{{{{{name}")).collect();
    let files = walkdir::WalkDir::new(program)
        .into_iter()
        .flatten()
        .filter_map(|entry| files::read(entry.path(), 16 * MIB).ok());
    files.into_iter().any(|bytes| {
        names.iter().any(|name| memchr::memmem::find(&bytes, name.as_bytes()).is_some())
    })
}
