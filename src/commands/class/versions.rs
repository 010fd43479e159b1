//! Lists all that a student may have meant: each version of their files, and each program in it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::unpack::{self, Unpacked};
use crate::base::text::{self, regex};
use crate::base::{Error, ProgramKind, ProgramSpec, Result, files};
use crate::grade::grader::Grader;

const MOST_PROGRAMS: usize = 12;

/// What a browser, a file manager or a person adds to the name of a copy.
const COPY: &str = r"(?i)\A(.+?)( ?\(\d+\)|[ _.-]+(?:copy|kopie|복사본|old|backup|bak|new|fixed|final|v\d+)(?:[ _(-]*\d+\)?)?)(\.\w+)\z";

pub(super) struct Candidate {
    /// How messages name it.
    pub label: String,
    pub spec: ProgramSpec,
    /// The file that it starts in, if there is a choice.
    pub main_file: Option<PathBuf>,
    /// Its name sets it apart from all the others, as `main` does.
    pub is_likeliest: bool,
}

/// Returns at least one candidate, and the likeliest first.
pub(super) fn candidates(
    unpacked: &Unpacked,
    folder: &Path,
    grader: &Grader,
    notes: &mut Vec<String>,
) -> Result<Vec<Candidate>> {
    let (mut all, versions) = (Vec::new(), versions(unpacked, folder, grader, notes)?);
    for (label, folder) in &versions {
        let programs = programs(folder, Path::new(""), grader).into_iter();
        all.extend(programs.map(|candidate| {
            Candidate {
                label: Vec::from_iter(
                    [&*candidate.label, label].into_iter().filter(|text| !text.is_empty()),
                )
                .join(" with "),
                is_likeliest: candidate.is_likeliest && versions.len() == 1,
                ..candidate
            }
        }));
    }
    if all.len() > MOST_PROGRAMS {
        return Err(Error::new(
            format!("it holds more than {MOST_PROGRAMS} programs"),
            "look at it yourself",
        ));
    }
    Ok(all)
}

/// The folder without the copies of its files, and again with each kind of copy in place of the originals.
fn versions(
    unpacked: &Unpacked,
    folder: &Path,
    grader: &Grader,
    notes: &mut Vec<String>,
) -> Result<Vec<(String, PathBuf)>> {
    let builder = &grader.problem.builder;
    let mut originals = BTreeMap::from_iter(files::files_under(folder));
    let mut copies: BTreeMap<String, Vec<(PathBuf, PathBuf)>> = BTreeMap::new();
    for name in Vec::from_iter(originals.keys().filter(|key| builder.is_code(key)).cloned()) {
        let own_name = name.file_name().unwrap_or_default().to_string_lossy();
        let Some(found) = regex(COPY).captures(&own_name) else { continue };
        let original = name.with_file_name([&found[1], &found[3]].concat());
        let is_used = || {
            unpacked.mentions(&regex_lite::escape(&[&found[1], &found[2]].concat()), &|path| {
                builder.is_code(path) && !path.ends_with(&name)
            })
        };
        if originals.contains_key(&original) && !is_used() {
            originals.remove(&name);
            copies.entry(found[2].to_lowercase()).or_default().push((original, name.clone()));
        }
    }
    if copies.is_empty() {
        return Ok(vec![(String::new(), folder.into())]);
    }
    for (_, old) in copies.extract_if(.., |suffix, _| regex("old|backup|bak").is_match(suffix)) {
        notes.extend(
            old.iter().map(|(_, name)| format!("{} is left out as an old copy", name.display())),
        );
    }
    let listed = |names: Vec<&PathBuf>| {
        Vec::from_iter(names.iter().map(|name| name.to_string_lossy())).join(" and ")
    };
    let replaced = BTreeSet::from_iter(copies.values().flatten().map(|(original, _)| original));
    let mut versions = vec![(listed(Vec::from_iter(replaced)), originals.clone())];
    for kind in copies.values() {
        let mut version = originals.clone();
        version.extend(kind.iter().map(|(original, copy)| (original.clone(), folder.join(copy))));
        versions.push((listed(kind.iter().map(|pair| &pair.1).collect()), version));
    }
    let lay_out = |(number, (label, version)): (usize, (String, BTreeMap<PathBuf, PathBuf>))| {
        let top = unpacked.spare_folder(number).join(folder.file_name().unwrap_or_default());
        for (name, path) in version {
            files::create(&top.join(name), files::open(&path, u64::MAX)?.reader(0))?;
        }
        Ok((label, top))
    };
    versions.into_iter().take(MOST_PROGRAMS + 1).enumerate().map(lay_out).collect()
}

/// Programs in folders side by side are kept apart, so that none is built with another's files.
fn programs(folder: &Path, shown: &Path, grader: &Grader) -> Vec<Candidate> {
    let spec = ProgramSpec::new(ProgramKind::File(folder.into()), &grader.problem.folder);
    let (starts, has_likeliest) = grader.problem.builder.starts_in(&spec, &grader.jury.schema);
    if starts.len() < 2 {
        return vec![Candidate {
            label: shown.display().to_string(),
            spec,
            main_file: None,
            is_likeliest: false,
        }];
    }
    let tops = BTreeSet::from_iter(starts.iter().map(|path| path.parent()?.iter().next()));
    if tops.len() > 1 && !tops.contains(&None) {
        let inner = |top| {
            let inner = unpack::below_wrappers(folder.join(top));
            programs(&inner, &shown.join(inner.strip_prefix(folder).unwrap_or(&inner)), grader)
        };
        let all = tops.into_iter().flatten().flat_map(inner);
        return all.map(|candidate| Candidate { is_likeliest: false, ..candidate }).collect();
    }
    let has_namesake = starts[1..].iter().any(|path| path.file_name() == starts[0].file_name());
    let candidate = |(at, start): (usize, &PathBuf)| {
        let mut spec = spec.clone();
        spec.hints.main_file = Some(start.clone());
        let is_likeliest = at == 0 && has_likeliest && !has_namesake;
        let label = text::escape(shown.join(start).as_os_str().as_encoded_bytes());
        Candidate { label, spec, main_file: Some(folder.join(start)), is_likeliest }
    };
    starts.iter().enumerate().map(candidate).collect()
}
