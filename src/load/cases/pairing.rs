//! Pairs files by one rule: an input and an expected file belong together when their paths are the
//! same once the markers are taken out.
//!
//! A name may hold a marker word by chance, as `time-out.in` does. So the rule is tried with the most
//! certain markers first, and only the files left over are tried with less certain ones.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::candidate::{CONVENTIONS, Candidate, Convention};
use super::markers::Role;
use super::{Case, Files, strays};
use crate::base::{Error, text};

/// Files whose paths are the same once the markers are taken out.
struct Group {
    convention: Convention,
    members: Vec<(Role, Candidate)>,
}

/// Gives the cases, and the files that are part of none. `named` is the path that the user gave: a file
/// named there is a case if it could be one at all.
pub(super) fn pair(top: &Path, files: Vec<PathBuf>, named: &Path) -> (Vec<Case>, Vec<PathBuf>) {
    let mut others = Vec::new();
    let candidate = |path| Candidate::new(top, path).map_err(|path| others.push(path)).ok();
    let mut left: Vec<Option<Candidate>> = files.into_iter().map(candidate).collect();
    let mut groups = Vec::new();
    for convention in CONVENTIONS {
        for fold_case in [false, true] {
            left.retain(Option::is_some);
            for indices in matches(&left, convention, fold_case) {
                let members = indices
                    .into_iter()
                    .filter_map(|(role, i)| Some((role, left[i].take()?)))
                    .collect();
                groups.push(Group { convention, members });
            }
        }
    }
    let singles = adopt_alternatives(&mut groups, left.into_iter().flatten().collect());

    let styles: HashSet<_> = groups
        .iter()
        .take_while(|_| !singles.is_empty())
        .flat_map(|group| group.members.iter().map(|(_, file)| file.naming_style(group.convention)))
        .collect();
    let mut cases: Vec<Case> = Vec::new();
    for single in singles {
        let Some((role, rest)) = single.as_incomplete_case(&styles, single.path == named) else {
            others.push(single.path);
            continue;
        };
        let files = match role {
            Role::Input => Files::InputOnly(single.path),
            Role::Expected(_) => Files::WithoutInput(single.path),
        };
        cases.push(Case::new(case_name(&rest, top), files));
    }
    cases.extend(groups.into_iter().map(|group| group.into_case(top, &mut others)));
    (cases, others)
}

/// The sets of files whose paths are the same without their markers, and that include both an input
/// and an expected file.
fn matches(
    candidates: &[Option<Candidate>],
    convention: Convention,
    fold_case: bool,
) -> Vec<Vec<(Role, usize)>> {
    let mut sets: HashMap<String, Vec<(Role, usize)>> = HashMap::new();
    for (i, candidate) in candidates.iter().flatten().enumerate() {
        let Some((role, rest)) = candidate.read(convention) else { continue };
        if convention != Convention::BareInput || !strays::is_program(&candidate.path) {
            let key = if fold_case { rest.to_lowercase() } else { rest };
            sets.entry(key).or_insert_with(|| Vec::with_capacity(2)).push((role, i));
        }
    }
    let has =
        |set: &[(Role, usize)], input: bool| set.iter().any(|(role, _)| role.is_input() == input);
    sets.into_values().filter(|set| has(set, true) && has(set, false)).collect()
}

/// Adds lone expected files to the cases that they fit: `expected_output1.txt` joins `input1.txt`
/// and `output1.txt`. Returns the files that are still alone.
fn adopt_alternatives(groups: &mut [Group], mut singles: Vec<Candidate>) -> Vec<Candidate> {
    let loose = |file: &Candidate| {
        file.read(Convention::All).map(|(role, rest)| (role, rest.to_lowercase()))
    };
    if !singles.iter().any(|single| loose(single).is_some_and(|(role, _)| !role.is_input())) {
        return singles;
    }
    let mut owners: HashMap<String, Vec<usize>> = HashMap::new();
    for (i, group) in groups.iter().enumerate() {
        let expected = group.members.iter().find(|(role, _)| !role.is_input());
        if let Some((_, rest)) = expected.and_then(|(_, file)| loose(file)) {
            owners.entry(rest).or_default().push(i);
        }
    }
    singles.retain(|single| {
        let Some((role @ Role::Expected(_), rest)) = loose(single) else { return true };
        let Some(&[owner]) = owners.get(&rest).map(|owners| &owners[..]) else { return true };
        let members = &mut groups[owner].members;
        let is_alternative = members.iter().all(|(other, _)| *other != role);
        members.extend(is_alternative.then(|| (role, single.clone())));
        !is_alternative
    });
    singles
}

impl Group {
    fn into_case(self, top: &Path, others: &mut Vec<PathBuf>) -> Case {
        let mut members = self.members;
        members.sort_by(|a, b| (a.0, &a.1.path).cmp(&(b.0, &b.1.path)));
        let name = case_name(
            &members[0].1.read(self.convention).map(|(_, rest)| rest).unwrap_or_default(),
            top,
        );
        let is_tied = |i: usize| members.get(i + 1).is_some_and(|next| next.0 == members[i].0);
        if let Some((i, what)) =
            [(0, "input"), (1, "expected file")].into_iter().find(|&(i, _)| is_tied(i))
        {
            let [first, second] = [i, i + 1].map(|i| text::path(&members[i].1.path));
            let cause = format!("ambiguous: both {first} and {second} could be this case's {what}");
            let file = members.swap_remove(0).1.path;
            let error = Box::new(Error::new(cause, "remove or rename one").at(&file));
            return Case::new(name, Files::Broken { file, error });
        }
        others.extend(members.drain(2..).map(|(_, outranked)| outranked.path));
        let expected = members.swap_remove(1).1.path;
        Case::new(name, Files::Pair { input: members.swap_remove(0).1.path, expected })
    }
}

/// With a folder per case, nothing is left of the file's name, and the folder names the case.
fn case_name(rest: &str, top: &Path) -> String {
    match rest.trim_end_matches('/') {
        "" => top.file_name().map_or("input".into(), |name| name.to_string_lossy().into_owned()),
        name => name.into(),
    }
}
