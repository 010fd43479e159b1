//! The YAML files under `data/`, and the arguments that they give to the programs of each group and case.

use std::collections::BTreeMap;
use std::path::Path;

use super::Additions;
use super::yaml::Yaml;
use crate::base::files::Walk;
use crate::base::units::Tolerance;
use crate::base::{Comparison, Error, Mode, Result, Rules};

pub(super) const LEGACY_FILE: &str = "testdata.yaml";
pub(super) const GROUP_FILE: &str = "test_group.yaml";

/// Reads the YAML files, each with the name of its case or group. A group comes before what is in
/// it.
pub(super) fn files(data: &Path, additions: &Additions) -> Result<Vec<(String, Yaml)>> {
    let mut files = Vec::new();
    let roots = [
        (data.to_path_buf(), 1),
        (data.join("sample"), usize::MAX),
        (data.join("secret"), usize::MAX),
    ];
    for entry in roots.iter().flat_map(|(root, depth)| Walk::new(root).depth(*depth).entries()) {
        let path = entry.path();
        let is_for_a_case = || path.with_extension("in").is_file();
        match path.extension().and_then(|ending| ending.to_str()) {
            Some("files") if is_for_a_case() => {
                return Err(super::unsupported("cases with a .files folder", path));
            }
            Some("yaml") if path.ends_with(LEGACY_FILE) || path.ends_with(GROUP_FILE) => {
                files.push((path.with_file_name(""), entry.into_path()))
            }
            Some("yaml") if is_for_a_case() => {
                files.push((path.with_extension(""), entry.into_path()))
            }
            _ => {}
        }
    }
    files.sort();
    let read = |(owner, file): &(std::path::PathBuf, std::path::PathBuf)| {
        let name = owner.strip_prefix(data).unwrap_or(owner).to_string_lossy();
        let yaml = Yaml::read_with(file, |bytes| additions.with_constants(bytes))?;
        Ok((name.trim_end_matches('/').to_string(), yaml))
    };
    files.iter().map(read).collect()
}

/// The rules of each case or group that has a file, by its name. The output validator gets the
/// flags in `problem` first, and then those of the case or group.
pub(super) fn rules(
    files: &[(String, Yaml)],
    mut base: Rules,
    problem: &Yaml,
    has_default_checker: bool,
) -> Result<BTreeMap<String, Rules>> {
    let flags = problem.words("validator_flags").or(problem.words("validator")).unwrap_or_default();
    let set_flags = |rules: &mut Rules, texts: &[String], file: &Path| {
        rules.checker_arguments = [&flags, texts].concat();
        let given = if has_default_checker { &rules.checker_arguments[..] } else { &[] };
        rules.compare = default_checker(given)
            .map_err(|cause| Error::new(cause, "correct the output validator's flags").at(file))?;
        Ok::<_, Error>(())
    };
    set_flags(&mut base, &[], problem.path())?;
    let mut all = BTreeMap::from([(String::new(), base)]);
    for (name, yaml) in files {
        let inherited = Path::new(name).ancestors().find_map(|above| all.get(above.to_str()?));
        let mut rules = inherited.cloned().unwrap_or_default();
        let for_checker = |key: &&str| yaml.words(key).or_else(|| yaml.child(key).words("flags"));
        if let Some(own) =
            ["output_validator_args", "output_validator_flags"].iter().find_map(for_checker)
        {
            set_flags(&mut rules, &own, yaml.path())?;
        }
        rules.arguments = yaml.words("args").unwrap_or(rules.arguments);
        for key in VALIDATOR_KEYS {
            if yaml.has(key) {
                rules.validator_arguments = validator_arguments(yaml, key);
            }
        }
        all.insert(name.clone(), rules);
    }
    Ok(all)
}

pub(super) const VALIDATOR_KEYS: [&str; 2] = ["input_validator_flags", "input_validator_args"];

/// One list for all validators, or a list for each by its name.
pub(super) fn validator_arguments(yaml: &Yaml, key: &str) -> BTreeMap<String, Vec<String>> {
    let map = yaml.child(key);
    match (yaml.words(key), map.words("flags")) {
        (Some(words), _) => BTreeMap::from([(String::new(), words)]),
        (_, Some(words)) => {
            BTreeMap::from([(map.words("name").unwrap_or_default().concat(), words)])
        }
        _ => map
            .entries()
            .map(|(name, _)| (name.into(), map.words(name).unwrap_or_default()))
            .collect(),
    }
}

/// The comparison that the format's default output validator makes with these flags.
fn default_checker(flags: &[String]) -> std::result::Result<Comparison, String> {
    let mut compare = Comparison {
        mode: Mode::Tokens,
        ignore_case: true,
        verbatim: true,
        ..Comparison::default()
    };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut bound =
            || flags.next().map_or("", String::as_str).parse().map(|Tolerance(bound)| Some(bound));
        match flag.as_str() {
            "case_sensitive" => compare.ignore_case = false,
            "space_change_sensitive" => compare.mode = Mode::Exact,
            "float_absolute_tolerance" => compare.absolute_tolerance = bound()?,
            "float_relative_tolerance" => compare.relative_tolerance = bound()?,
            "float_tolerance" => {
                [compare.absolute_tolerance, compare.relative_tolerance] = [bound()?; 2]
            }
            other => return Err(format!("the default output validator has no flag `{other}`")),
        }
    }
    Ok(compare)
}
