//! All that a student may see of their result. Of hidden cases that is only the score.

use crate::base::{CaseResult, Detail, Earned, Score, Submission, Verdict, smallest};

pub(super) struct Visible<'a> {
    pub score: &'a Score,
    /// The score's parts: its groups, or without any, the hidden cases as one.
    pub parts: Vec<(&'a str, Earned)>,
    /// Why no case ran.
    pub build_error: Option<&'a str>,
    pub cases: Vec<&'a CaseResult>,
}

pub(super) const UNGRADED: &str =
    "This submission couldn't be graded automatically, so it has no score yet.";

impl<'a> Visible<'a> {
    /// `None` if it wasn't graded. The cause may quote a hidden case, so it is for the teacher.
    pub(super) fn of(own: &'a Submission) -> Option<Self> {
        let score = own.score.as_ref()?;
        let (hidden, cases): (Vec<&CaseResult>, Vec<&CaseResult>) =
            own.cases.iter().partition(|case| case.is_hidden());
        let mut parts: Vec<_> =
            score.groups.iter().map(|group| (group.name.as_str(), group.earned)).collect();
        if parts.is_empty() && !hidden.is_empty() {
            let passed = hidden.iter().filter(|case| case.verdict == Verdict::Ac).count();
            let [points, max] = [passed, hidden.len()].map(|cases| (cases as f64).into());
            parts.push(("hidden cases", Earned { points, max: Some(max) }));
        }
        // An interpreter finds out only as it runs, and then the program may have chosen the message.
        let has_run = |case: &CaseResult| case.wall_ms > 0.0;
        let is_from_hidden =
            own.failures().next().is_some_and(|first| first.is_hidden() && has_run(first));
        let build_error = own.build_error.as_deref().filter(|_| !is_from_hidden);
        Some(Self { score, parts, build_error, cases })
    }

    /// The failures that are shown at length, the smallest first.
    pub(super) fn detailed(&self) -> Vec<&'a CaseResult> {
        let all = || self.cases.iter().copied().filter(|case| case.detail.is_some());
        let first = smallest(all());
        first
            .into_iter()
            .chain(all().filter(|case| first.is_none_or(|own| own.name != case.name)))
            .collect()
    }
}

/// The case's detail without its hints, which are about flags that only the teacher can pass.
pub(super) fn detail(case: &CaseResult) -> Option<Detail> {
    let mut detail = (**case.detail.as_ref()?).clone();
    detail.notes.retain(|note| note.label != "hint");
    Some(detail)
}
