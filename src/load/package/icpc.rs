//! An ICPC package in the legacy or the 2025-09 format, or an archive that is laid out like one.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::programs::{entries, is_python_2, programs};
use super::scoring::FolderScoring;
use super::yaml::Yaml;
use super::{
    Additions, DOMJUDGE_FILE, ICPC_FILE, Margins, Package, SchemeSource, Tests, data, find,
    ignored, submissions, unsupported,
};
use crate::base::files;
use crate::base::units::{MIB, Time};
use crate::base::{Error, Limits, ProgramSpec, Protocol, Result, Rules};
use crate::load::{Origin, Problem, Programs};

const UNCHECKED: [&str; 6] = [
    "static_validator",
    "static_validators",
    "answer_validators",
    "data/invalid_input",
    "data/invalid_output",
    "data/valid_output",
];

/// What `problem.yaml` says.
struct Manifest<'a> {
    root: &'a Path,
    yaml: Yaml,
    is_legacy: bool,
    /// The words of its `type` and `validation`.
    kind: Vec<String>,
}

pub(super) fn read(root: &Path) -> Result<Problem> {
    let manifest = Manifest::read(root)?;
    let additions = Additions::read(root, &manifest.yaml)?;
    let data_files = data::files(&root.join("data"), &additions)?;
    manifest.refuse_what_is_unsupported(&data_files)?;

    let mut checkers = manifest.checkers()?;
    let folders = ["input_validators", "input_format_validators", "input_validator"];
    let (scripts, validators): (Vec<PathBuf>, Vec<PathBuf>) =
        folders.iter().flat_map(|name| programs(&root.join(name), false)).partition(|path| {
            path.extension().is_some_and(|ending| ending == "ctd" || ending == "viva")
                || is_python_2(path)
        });
    let stated = stated_time_limit(root, &manifest.yaml.child("limits"))?;
    let rules =
        data::rules(&data_files, manifest.rules(stated)?, &manifest.yaml, checkers.is_empty())?;
    let is_scored = manifest.is("scoring") || manifest.is("score");
    let is_usual = root.join("submissions").is_dir();
    let listed = Yaml::read(
        &root.join(if is_usual { "submissions" } else { "solutions" }).join("submissions.yaml"),
    )?;
    let named = [&scripts[..], &validators].concat();
    let warnings = ignored::all(&manifest.yaml, &manifest.kind, &data_files, &listed, &named);
    let folders = manifest.folders(data_files);
    let (submissions, mut unsupported) =
        submissions::read(root, &listed, manifest.is_legacy, is_scored, folders.is_legacy)?;
    let tests = manifest.tests();
    unsupported.extend(manifest.unchecked(&scripts, &tests));

    let spec = |path: PathBuf| ProgramSpec::in_package(path, root);
    let interactor = manifest.is("interactive").then(|| checkers.drain(..).next()).flatten();
    Ok(Problem {
        file: Some(root.join(ICPC_FILE)),
        folder: root.into(),
        cases: Some(root.join("data")),
        programs: Programs {
            interactor: interactor.map(spec),
            checkers: checkers.into_iter().map(spec).collect(),
            validators: validators.into_iter().map(spec).collect(),
            protocol: Protocol::Kattis,
            ..Programs::default()
        },
        rules: rules[""].clone().into(),
        origin: Origin::Package(Box::new(Package {
            unsupported,
            warnings,
            notes: ignored::in_metadata(&manifest.yaml),
            has_unrun_validator: !scripts.is_empty(),
            tests,
            additions,
            submissions,
            rules,
            scoring: SchemeSource::ByFolder(folders),
            is_scored,
            states_time_limit: stated.is_some(),
            margins: manifest.margins()?,
            gives_extra_time: manifest.is_legacy,
        })),
        ..Problem::default()
    })
}

impl<'a> Manifest<'a> {
    fn read(root: &'a Path) -> Result<Self> {
        let yaml = Yaml::read(&root.join(ICPC_FILE))?;
        let is_legacy = match yaml.text("problem_format_version").unwrap_or_default() {
            "" | "legacy" | "legacy-icpc" => true,
            "2023-07-draft" | "2023-07" | "2025-09" | "2025-09-draft" | "draft" => false,
            other => {
                let cause = format!("the format version `{other}` isn't supported");
                return Err(
                    Error::new(cause, "set `problem_format_version` to legacy or 2025-09, if the package follows one of them").at(yaml.path())
                );
            }
        };
        let words = ["type", "validation"].into_iter().filter_map(|key| yaml.words(key)).flatten();
        let kind = words.collect::<Vec<_>>().join(" ").split(' ').map(Into::into).collect();
        Ok(Self { root, yaml, is_legacy, kind })
    }

    fn is(&self, word: &str) -> bool {
        self.kind.iter().any(|kind| kind == word)
    }

    fn has_files(&self, folder: &str) -> bool {
        !entries(&self.root.join(folder)).is_empty()
    }

    fn refuse_what_is_unsupported(&self, data_files: &[(String, Yaml)]) -> Result<()> {
        let some_group = |test: fn(&Yaml) -> bool| data_files.iter().any(|(_, yaml)| test(yaml));
        let refusals = [
            (self.is("multi-pass"), "multi-pass problems"),
            (self.is("submit-answer"), "submit-answer problems"),
            (
                self.has_files("graders")
                    || some_group(|node| node.text("grading") == Some("custom")),
                "custom graders",
            ),
            (some_group(|node| node.has("scoring")), "the `scoring` tables of early drafts"),
            (
                self.is("scoring") && some_group(|node| node.has("static_validation_score")),
                "scores from a static validator",
            ),
        ];
        refusals
            .iter()
            .find(|(is_so, _)| *is_so)
            .map_or(Ok(()), |(_, what)| Err(unsupported(what, self.yaml.path())))
    }

    /// The output validators. In an interactive problem, the first of them is the interactor.
    fn checkers(&self) -> Result<Vec<PathBuf>> {
        let checkers: Vec<PathBuf> = ["output_validator", "output_validators"]
            .iter()
            .flat_map(|name| programs(&self.root.join(name), *name == "output_validator"))
            .collect();
        let is_needed = self.is("custom") || self.is("interactive");
        if self.is_legacy && !is_needed && find::is_icpc(self.root) {
            return Ok(Vec::new());
        }
        if is_needed && checkers.is_empty() {
            let cause = "the problem needs an output validator, but the package has none";
            return Err(Error::new(cause, "add it, or correct the type").at(self.yaml.path()));
        }
        match checkers.iter().find(|checker| is_python_2(checker)) {
            Some(old) => Err(unsupported("output validators in Python 2", old)),
            None => Ok(checkers),
        }
    }

    /// The rules of a case for which no file under `data/` says more.
    fn rules(&self, time_limit: Option<Duration>) -> Result<Rules> {
        let limits = self.yaml.child("limits");
        let bytes =
            |key: &str| Ok::<_, Error>(limits.positive(key)?.map(|mib| (mib * MIB as f64) as u64));
        Ok(Rules {
            limits: Limits {
                time: time_limit.unwrap_or(Limits::default().time),
                memory: bytes("memory")?.unwrap_or(2048 * MIB),
                output: bytes("output")?.unwrap_or(8 * MIB),
            },
            tool_time: Some(Duration::from_secs_f64(
                limits.positive("validation_time")?.unwrap_or(60.0),
            )),
            tool_memory: bytes("validation_memory")?,
            counts_stderr: !self.is_legacy,
            ..Rules::default()
        })
    }

    fn margins(&self) -> Result<Margins> {
        let (limits, usual) = (self.yaml.child("limits"), Margins::default());
        let multipliers = limits.child("time_multipliers");
        let (below, above) = match self.is_legacy {
            true => (
                limits.positive("time_multiplier")?.unwrap_or(5.0),
                limits.positive("time_safety_margin")?.unwrap_or(2.0),
            ),
            false => (
                multipliers.positive("ac_to_time_limit")?.unwrap_or(usual.below),
                multipliers.positive("time_limit_to_tle")?.unwrap_or(usual.above),
            ),
        };
        let resolution = limits.positive("time_resolution")?.unwrap_or(usual.resolution);
        Ok(Margins { below, above, resolution, are_binding: !self.is_legacy })
    }

    fn folders(&self, files: Vec<(String, Yaml)>) -> FolderScoring {
        let has = |name: &str| files.iter().any(|(_, yaml)| yaml.path().ends_with(name));
        let is_least = |key: &&str| self.yaml.child(key).text("objective") == Some("min");
        FolderScoring {
            // Some packages state a new format version but still have the legacy files.
            is_legacy: self.is_legacy
                || self.is("scoring") && has(data::LEGACY_FILE) && !has(data::GROUP_FILE),
            has_custom_score: self.is("score"),
            is_least_best: ["grading", "scoring"].iter().any(is_least),
            files,
        }
    }

    fn tests(&self) -> Tests {
        if !find::is_icpc(self.root) {
            return Tests::Loose;
        }
        let listed = Yaml::read(&self.root.join("generators/generators.yaml"));
        let lists_secret =
            |yaml: Yaml| !yaml.child("data").child("secret").child("data").is_empty();
        Tests::Icpc { are_generated: listed.map_or(true, lists_secret) }
    }

    /// What `judge verify` passes over, each with the reason.
    fn unchecked(&self, scripts: &[PathBuf], tests: &Tests) -> Vec<(String, String)> {
        let is_elsewhere = |path: &PathBuf| {
            let is_known =
                ["sample", "secret"].iter().chain(&UNCHECKED).any(|name| path.ends_with(name));
            let may_hold_cases =
                path.is_dir() || path.extension().is_some_and(|ending| ending == "in");
            !is_known && may_hold_cases && !matches!(tests, Tests::Loose)
        };
        let folders =
            UNCHECKED.iter().filter(|name| self.has_files(name)).map(|name| self.root.join(name));
        let is_unused = self.checkers().is_ok_and(|checkers| checkers.is_empty());
        let kinds: [(Vec<PathBuf>, &str); 4] = [
            (
                if is_unused {
                    programs(&self.root.join("output_validators"), false)
                } else {
                    Vec::new()
                },
                "problem.yaml doesn't have `validation: custom`",
            ),
            (scripts.to_vec(), "its language needs an interpreter that the judge doesn't run"),
            (folders.collect(), "the judge doesn't check this"),
            (
                entries(&self.root.join("data")).into_iter().filter(is_elsewhere).collect(),
                "only data/sample and data/secret hold cases",
            ),
        ];
        let name = |path: &Path| {
            path.strip_prefix(self.root).unwrap_or(path).to_string_lossy().into_owned()
        };
        kinds
            .iter()
            .flat_map(|(paths, reason)| paths.iter().map(|path| (name(path), reason.to_string())))
            .collect()
    }
}

/// The time limit that problem.yaml states, or else one of DOMjudge's files.
fn stated_time_limit(root: &Path, limits: &Yaml) -> Result<Option<Duration>> {
    if let Some(seconds) = limits.positive("time_limit")? {
        return Ok(Some(Duration::from_secs_f64(seconds)));
    }
    for (name, key) in [(".timelimit", ""), (DOMJUDGE_FILE, "timelimit")] {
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
            return value.parse().map(|Time(time)| Some(time)).map_err(|cause: String| {
                Error::new(cause, "write the time limit in seconds, such as 2.5").at(&path)
            });
        }
    }
    Ok(None)
}
