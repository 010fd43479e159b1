//! What the failures of a class have in common.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use crate::base::{CaseResult, Class, Submission, Verdict, smallest};

/// Fewer students with the same wrong answer may just have made the same mistake.
const FEWEST_AGREEING: usize = 3;

/// Students who have the same verdict on every case, and the same answer or cause on the smallest that they fail.
pub(super) struct Alike<'a> {
    pub members: Vec<&'a Submission>,
    pub smallest: &'a CaseResult,
}

/// Groups the students whose programs ran and failed. The largest group comes first.
pub(super) fn alike(class: &Class) -> Vec<Alike<'_>> {
    let mut groups: BTreeMap<(Vec<Verdict>, Option<&str>), Alike> = BTreeMap::new();
    for submission in class.submissions.iter().filter(|submission| submission.has_run()) {
        let Some(smallest) = smallest(submission.failures()) else { continue };
        let key = (
            submission.cases.iter().map(|case| case.verdict).collect(),
            smallest.answer().or(smallest.cause()),
        );
        groups
            .entry(key)
            .or_insert(Alike { members: Vec::new(), smallest })
            .members
            .push(submission);
    }
    let mut groups: Vec<Alike> = groups.into_values().collect();
    groups.sort_by_key(|group| Reverse(group.members.len()));
    groups
}

/// A case that nearly everyone fails with the same answer.
pub(super) struct Suspect<'a> {
    pub case: &'a CaseResult,
    agreeing: usize,
    passing: usize,
}

impl fmt::Display for Suspect<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { case, agreeing, passing } = self;
        write!(
            f,
            "the expected file of {} may be wrong: {agreeing} students answer `{}`, and {passing} pass",
            case.name,
            case.answer().unwrap_or_default()
        )
    }
}

/// The cases whose expected file may be wrong. More than half of the students who answer must
/// agree, and they must be four times as many as those who pass.
pub(super) fn suspects(class: &Class) -> Vec<Suspect<'_>> {
    let suspect = |index: usize| {
        let results =
            || class.submissions.iter().filter_map(move |submission| submission.cases.get(index));
        let passing = results().filter(|case| case.verdict == Verdict::Ac).count();
        let mut by_answer: BTreeMap<&str, Vec<&CaseResult>> = BTreeMap::new();
        for case in results() {
            let answer = case.answer().filter(|answer| !answer.is_empty());
            answer.into_iter().for_each(|answer| by_answer.entry(answer).or_default().push(case));
        }
        let answering = passing + by_answer.values().map(Vec::len).sum::<usize>();
        let most = by_answer.into_values().max_by_key(Vec::len)?;
        let agreeing = most.len();
        (agreeing >= FEWEST_AGREEING.max(passing * 4) && agreeing * 2 > answering)
            .then_some(Suspect { case: most[0], agreeing, passing })
    };
    (0..class.submissions.first().map_or(0, |first| first.cases.len()))
        .filter_map(suspect)
        .collect()
}
