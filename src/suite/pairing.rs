//! Pairs files by one rule: an input and an expected file belong together when their paths are the
//! same once the markers are taken out.
//!
//! A name may hold a marker word by chance, as `time-out.in` does. So the rule is tried with the most
//! certain markers first, and only the files left over are tried with less certain ones.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::markers::{self, Marker, Place, Role};
use super::{Case, Files};
use crate::files;
use crate::model::{Error, text};

/// Which markers are taken out.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Extension,
    ExtensionAndFolder,
    LastWord,
    FirstWord,
    All,
    /// The input has no marker: `01` beside `01.a`.
    BareInput,
}

const READINGS: [Reading; 6] = [
    Reading::Extension,
    Reading::ExtensionAndFolder,
    Reading::LastWord,
    Reading::FirstWord,
    Reading::All,
    Reading::BareInput,
];

struct Candidate {
    path: PathBuf,
    /// Relative to the top folder, without neutral endings.
    text: Box<str>,
}

impl Candidate {
    /// The file's role, and its path without the markers.
    fn read(&self, reading: Reading) -> Option<(Role, String)> {
        let found = markers::find(&self.text);
        let at = |place: Place| found.iter().filter(move |marker| marker.place == place);
        let (extension, folder) = (at(Place::Extension).next_back(), at(Place::Folder).next_back());
        let (first_word, last_word) = (at(Place::Word).next(), at(Place::Word).next_back());
        let taken: Vec<&Marker> = match reading {
            Reading::Extension => extension.into_iter().collect(),
            Reading::ExtensionAndFolder => folder.into_iter().chain(extension).collect(),
            Reading::LastWord => extension.or(last_word).into_iter().collect(),
            Reading::FirstWord => first_word.into_iter().chain(extension).collect(),
            Reading::All => found.iter().collect(),
            Reading::BareInput if found.is_empty() => {
                return Some((Role::Input, self.text.to_string()));
            }
            Reading::BareInput => extension
                .or(last_word)
                .filter(|marker| !marker.role.is_input())
                .into_iter()
                .collect(),
        };
        let decider = extension.filter(|_| !taken.is_empty()).or(taken.first().copied())?;
        Some((decider.role, markers::erase(&self.text, &taken)))
    }

    /// Programs are often named like cases: `a.out`, or `sol` beside `sol.out`.
    fn is_program(&self) -> bool {
        let name = markers::file_name(&self.text);
        (name.ends_with(".out") || !name.contains('.')) && files::is_compiled(&self.path)
    }

    /// Whether a file without a partner is half a case rather than a stray. `habits` holds the ways
    /// in which other files did pair, each with a folder.
    fn looks_like_a_case(&self, habits: &HashSet<(bool, &str)>) -> Option<(Role, String)> {
        let name = markers::file_name(&self.text);
        let folder = &self.text[..self.text.len() - name.len()];
        let found = markers::find(&self.text);
        let has = |place: Place| found.iter().any(|marker| marker.place == place);
        let reading = if has(Place::Extension) || has(Place::Folder) {
            Reading::ExtensionAndFolder
        } else if found.is_empty() {
            Reading::BareInput
        } else {
            Reading::All
        };
        let (role, rest) = self.read(reading)?;
        let is_numbered = !markers::file_name(&rest).contains(char::is_alphabetic);
        let is_likely = match reading {
            Reading::BareInput => {
                is_numbered
                    || (habits.contains(&(true, folder))
                        && name.contains(|c: char| c.is_ascii_digit()))
            }
            Reading::All => {
                is_numbered
                    || rest.ends_with(|c: char| c.is_ascii_digit())
                    || habits.contains(&(false, folder))
            }
            _ => {
                !(name.starts_with("lib") && name.ends_with(".a"))
                    && !(name == "a.out" && self.is_not_text())
            }
        };
        let is_stray =
            markers::has_stray_ending(&rest) || markers::has_stray_name(&rest) || self.is_program();
        (is_likely && !is_stray).then_some((role, rest))
    }

    fn is_not_text(&self) -> bool {
        let start = files::open(&self.path, u64::MAX).ok().and_then(|blob| blob.slice(0, 512).ok());
        files::is_executable(&self.path) || start.is_some_and(|start| start.contains(&0))
    }
}

/// `named` is the path that the user gave: a file named there is a case whatever it looks like.
pub(super) fn pair(top: &Path, files: Vec<PathBuf>, named: &Path) -> Vec<Case> {
    let candidate = |path: PathBuf| {
        let relative = path.strip_prefix(top).unwrap_or(&path).as_os_str();
        let relative = relative
            .to_str()
            .map_or_else(|| text::escape(relative.as_encoded_bytes()), String::from);
        let text = markers::without_neutral_endings(&relative);
        let candidate = Candidate { text: text.into(), path };
        let is_stray = markers::has_stray_ending(text)
            || (markers::file_name(text) == "a.out" && candidate.is_program());
        (!is_stray).then_some(candidate)
    };
    let mut left: Vec<Option<Candidate>> = files.into_iter().map(candidate).collect();
    let mut cases = Vec::new();
    let mut habits: Vec<(bool, String)> = Vec::new();
    for reading in READINGS {
        for fold_case in [false, true] {
            left.retain(Option::is_some);
            for group in groups(&left, reading, fold_case) {
                let mut members: Vec<(Role, Candidate)> = group
                    .into_iter()
                    .filter_map(|(role, i)| Some((role, left[i].take()?)))
                    .collect();
                members.sort_by(|a, b| (a.0, &a.1.path).cmp(&(b.0, &b.1.path)));
                let input = &members[0].1;
                if !matches!(reading, Reading::Extension | Reading::ExtensionAndFolder) {
                    let folder =
                        &input.text[..input.text.len() - markers::file_name(&input.text).len()];
                    habits.push((reading == Reading::BareInput, folder.into()));
                }
                let rest = input.read(reading).map(|(_, rest)| rest).unwrap_or_default();
                cases.push(Case { name: case_name(&rest, top), files: choose(members) });
            }
        }
    }
    let habits = habits.iter().map(|(is_bare, folder)| (*is_bare, folder.as_str())).collect();
    let has_pairs = !cases.is_empty();
    for single in left.into_iter().flatten() {
        let is_bare = markers::find(&single.text).is_empty();
        let Some((role, rest)) = single.looks_like_a_case(&habits) else { continue };
        // A file called `2024` is an input only where inputs have no markers.
        if is_bare
            && has_pairs
            && single.path != named
            && !habits.iter().any(|(is_bare, _)| *is_bare)
        {
            continue;
        }
        let files = match role {
            Role::Input => Files::InputOnly(single.path),
            Role::Expected(_) => {
                broken(single.path, "an expected file with no input", "add its input, or remove it")
            }
        };
        cases.push(Case { name: case_name(&rest, top), files });
    }
    cases
}

/// The sets of files that read the same, and that have both roles among them.
fn groups(
    candidates: &[Option<Candidate>],
    reading: Reading,
    fold_case: bool,
) -> Vec<Vec<(Role, usize)>> {
    let mut groups: HashMap<String, Vec<(Role, usize)>> = HashMap::new();
    for (i, candidate) in candidates.iter().flatten().enumerate() {
        let Some((role, rest)) = candidate.read(reading) else { continue };
        if reading != Reading::BareInput || !candidate.is_program() {
            let key = if fold_case { rest.to_lowercase() } else { rest };
            groups.entry(key).or_insert_with(|| Vec::with_capacity(2)).push((role, i));
        }
    }
    let is_whole = |group: &Vec<(Role, usize)>| {
        group.iter().any(|(role, _)| role.is_input())
            && group.iter().any(|(role, _)| !role.is_input())
    };
    groups.into_values().filter(is_whole).collect()
}

/// `members` are sorted by role, and start with an input.
fn choose(mut members: Vec<(Role, Candidate)>) -> Files {
    let rivals = [(0, "input"), (1, "expected file")]
        .into_iter()
        .find(|&(i, _)| members.get(i + 1).is_some_and(|next| next.0 == members[i].0));
    if let Some((i, what)) = rivals {
        let [first, second] = [i, i + 1].map(|i| text::path(&members[i].1.path));
        let cause = format!("ambiguous: both {first} and {second} could be this case's {what}");
        return broken(members.swap_remove(0).1.path, &cause, "remove or rename one");
    }
    let expected = members.swap_remove(1).1.path;
    Files::Pair { input: members.swap_remove(0).1.path, expected }
}

fn broken(file: PathBuf, cause: &str, next_step: &str) -> Files {
    Files::Broken { error: Box::new(Error::new(cause, next_step).at(&file)), file }
}

/// With a folder per case, nothing is left of the file's name, and the folder names the case.
fn case_name(rest: &str, top: &Path) -> String {
    match rest.trim_end_matches('/') {
        "" => top.file_name().map_or("input".into(), |name| name.to_string_lossy().into_owned()),
        name => name.into(),
    }
}
