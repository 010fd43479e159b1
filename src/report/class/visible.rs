//! All that a student may see of their result. Of hidden cases that is only the score.

use crate::base::{CaseResult, Detail, Earned, Score, Submission, Verdict, smallest};

pub(super) struct Visible<'a> {
    pub score: &'a Score,
    /// The score's parts: its groups, or without any, the hidden cases as one.
    pub parts: Vec<(&'a str, Earned)>,
    /// Why groups have no points, where their own cases don't show that.
    pub reasons: Vec<String>,
    /// Why no case ran.
    pub build_error: Option<&'a str>,
    pub cases: Vec<&'a CaseResult>,
}

pub(super) const UNGRADED: &str =
    "This submission couldn't be graded automatically, so it has no score yet.";

impl<'a> Visible<'a> {
    /// `None` if the submission wasn't graded. The reason may quote a hidden case, so only the
    /// teacher sees it.
    pub(super) fn of(submission: &'a Submission) -> Option<Self> {
        let score = submission.score.as_ref()?;
        let (hidden, cases): (Vec<&CaseResult>, Vec<&CaseResult>) =
            submission.cases.iter().partition(|case| case.is_hidden());
        let mut parts: Vec<_> =
            score.groups.iter().map(|group| (group.name.as_str(), group.earned)).collect();
        if parts.is_empty() && !hidden.is_empty() {
            let passed = hidden.iter().filter(|case| case.verdict == Verdict::Ac).count();
            let [points, max] = [passed, hidden.len()].map(|cases| (cases as f64).into());
            parts.push(("hidden cases", Earned { points, max: Some(max) }));
        }
        // An interpreter finds a build error only as it runs. On a hidden case, the program could
        // then have put the input into the message.
        let has_run = |case: &CaseResult| case.wall_ms > 0.0;
        let is_from_hidden =
            submission.failures().next().is_some_and(|first| first.is_hidden() && has_run(first));
        let build_error = submission.build_error.as_deref().filter(|_| !is_from_hidden);
        let reasons = score.groups.iter().filter_map(|group| {
            let required = group.unmet_requirement.as_ref()?;
            Some(format!(
                "{} scores 0, since it requires every case of {required} to pass.",
                group.name
            ))
        });
        Some(Self { score, parts, reasons: reasons.collect(), build_error, cases })
    }

    /// The failures that are shown at length, the smallest first.
    pub(super) fn detailed(&self) -> Vec<&'a CaseResult> {
        let all = || self.cases.iter().copied().filter(|case| case.detail.is_some());
        let first = smallest(all());
        first
            .into_iter()
            .chain(all().filter(|case| first.is_none_or(|result| result.name != case.name)))
            .collect()
    }
}

/// What a package's validator has written for the student, if one has judged the case.
fn team_message(case: &CaseResult) -> Option<&str> {
    case.marking.as_ref()?.team_message.as_deref()
}

pub(super) fn message(case: &CaseResult) -> &str {
    team_message(case).or(case.message.as_deref()).unwrap_or_default()
}

/// The case's detail without what is for the teacher: hints about flags, and a validator's messages.
pub(super) fn detail(case: &CaseResult) -> Option<Detail> {
    let mut detail = (**case.detail.as_ref()?).clone();
    let is_private =
        |label: &str| ["checker", "interactor"].contains(&label) && team_message(case).is_some();
    detail.notes.retain(|note| note.label != "hint" && !is_private(&note.label));
    Some(detail)
}
