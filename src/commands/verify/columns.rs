//! The columns of the table of solutions, each of which stands for some cases.

use std::collections::HashSet;

use crate::base::{CaseResult, GroupVerdict, Scheme, Verdict, group_of};
use crate::load::{Problem, Tests};

pub(super) struct Columns<'a> {
    /// The groups that aren't simply folders, each with its cases.
    stated: Vec<(&'a str, HashSet<&'a str>)>,
    /// For a case in none of those groups, this many folders of its name give its column.
    depth: usize,
}

impl<'a> Columns<'a> {
    /// A table of several packages gets only the outermost folders as columns, since most packages share
    /// those.
    pub(super) fn of(problem: &Problem, scheme: Option<&'a Scheme>, is_one_of_many: bool) -> Self {
        let tests = problem.package().map(|package| &package.tests);
        let are_stated = !is_one_of_many && matches!(tests, None | Some(Tests::Polygon(_)));
        let groups = scheme.filter(|_| are_stated).into_iter().flat_map(Scheme::listed_groups);
        Self {
            stated: groups
                .map(|group| (group.name.as_str(), group.cases().map(|(name, _)| name).collect()))
                .collect(),
            depth: if tests.is_some() && !is_one_of_many { 2 } else { 1 },
        }
    }

    /// Each column's verdict, which is that of its first case that isn't AC.
    pub(super) fn verdicts(&self, results: &[CaseResult]) -> Vec<GroupVerdict> {
        let mut groups: Vec<GroupVerdict> = Vec::new();
        for result in results {
            let stated =
                self.stated.iter().filter(|(_, cases)| cases.contains(result.name.as_str()));
            let mut names: Vec<&str> = stated.map(|(name, _)| *name).collect();
            if names.is_empty() {
                names.push(group_of(&result.name, self.depth).unwrap_or("cases"));
            }
            for name in names {
                match groups.iter_mut().rfind(|group| group.name == name) {
                    Some(group) if group.verdict == Verdict::Ac => group.verdict = result.verdict,
                    Some(_) => {}
                    None => {
                        groups.push(GroupVerdict { name: name.into(), verdict: result.verdict })
                    }
                }
            }
        }
        groups
    }
}
