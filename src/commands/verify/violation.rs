//! Checks a solution's results against the verdicts and the score that it must get.

use crate::base::{Accepts, CaseResult, Points, Scheme, Verdict, Wanted};
use crate::grade::score::Assessment;
use crate::load::{Expectation, Requirement};

/// A way in which a solution's results differ from what it must get.
pub(super) enum Violation<'a> {
    Forbidden(&'a Requirement, &'a CaseResult),
    /// No case has one of the required verdicts.
    Missing(&'a Requirement),
    /// Any other violation, in words.
    Other(String),
}

/// A solution's results, and what the groups make of them, if every case that counts has a verdict.
pub(super) struct Results<'a> {
    pub results: &'a [CaseResult],
    pub assessed: Option<(&'a Scheme, Assessment<'a>)>,
}

impl<'a> Results<'a> {
    pub(super) fn new(results: &'a [CaseResult], scheme: Option<&'a Scheme>) -> Self {
        let assessed =
            scheme.and_then(|scheme| Some((scheme, crate::grade::score::assess(scheme, results)?)));
        Self { results, assessed }
    }

    /// The case that gives the solution its verdict.
    pub(super) fn failure(&self, known: &Expectation) -> Option<&'a CaseResult> {
        match &self.assessed {
            Some((_, assessment)) if known.has_one_verdict => assessment.failure,
            _ => self.results.iter().find(|result| result.verdict.is_failure()),
        }
    }

    pub(super) fn violation(&self, known: &'a Expectation) -> Option<Violation<'a>> {
        let mut counted: Vec<&CaseResult> =
            self.results.iter().filter(|case| case.verdict != Verdict::Skip).collect();
        match self.failure(known) {
            _ if !known.has_one_verdict => {}
            Some(failure) => counted = vec![failure],
            // One group may be enough for AC, but an accepted solution must pass each case that counts.
            None if known.wanted() == Wanted::Accepted && !self.forgives_failures() => {
                counted.retain(|case| self.counts(case))
            }
            None => {
                let unmet =
                    known.requirements.iter().find(|rule| !rule.required.contains(&Verdict::Ac));
                return unmet
                    .map(Violation::Missing)
                    .or_else(|| self.of_score(known).map(Violation::Other));
            }
        }
        let of_verdicts = known.requirements.iter().find_map(|rule| of_requirement(rule, &counted));
        of_verdicts.or_else(|| self.of_score(known).map(Violation::Other))
    }

    /// Whether some group accepts whatever happens, so that only its score counts.
    fn forgives_failures(&self) -> bool {
        let groups = self.assessed.iter().flat_map(|(scheme, _)| scheme.root.with_descendants());
        groups.into_iter().any(|group| group.accepts == Accepts::Always)
    }

    fn counts(&self, result: &CaseResult) -> bool {
        let groups = self.assessed.iter().flat_map(|(scheme, _)| scheme.root.with_descendants());
        !groups
            .filter(|group| group.is_ignored)
            .any(|group| group.cases().any(|(name, _)| name == result.name))
    }

    fn of_score(&self, known: &Expectation) -> Option<String> {
        let Some((scheme, assessment)) =
            self.assessed.as_ref().filter(|(scheme, _)| scheme.is_scored)
        else {
            let is_wanted = known.is_partial || !known.scores.is_empty();
            return is_wanted.then(|| "wanted a score, but it has none, since the problem has no points or a case has no verdict".into());
        };
        let total = assessment.score.total;
        if known.is_partial
            && (assessment.is_best(scheme) || !known.has_one_verdict && total.points == 0.0.into())
        {
            return Some(format!("wanted some of the points, but it scores {total}"));
        }
        let missed = known.scores.iter().find_map(|wanted| {
            let [least, most] = wanted.range.map(Points::from);
            let range =
                if least == most { least.to_string() } else { format!("{least} to {most}") };
            let is_outside = |points: &Points| !(least..=most).contains(points);
            let Some(filter) = &wanted.groups else {
                return is_outside(&total.points)
                    .then(|| format!("wanted a score of {range}, but it scores {total}"));
            };
            let groups = scheme
                .root
                .with_descendants()
                .into_iter()
                .filter(|group| filter.matches_itself(&group.name));
            let got: Vec<_> =
                groups.map(|group| (&group.name, assessment.points_of(group))).collect();
            match got.iter().find(|(_, points)| is_outside(points)) {
                None if got.is_empty() => {
                    Some(format!("wanted a score in `{filter}`, which is no group"))
                }
                found => found.map(|(name, points)| {
                    format!("wanted a score of {range} in {name}, but it scores {points}")
                }),
            }
        });
        missed.or_else(|| assessment.out_of_bounds(scheme))
    }
}

fn of_requirement<'a>(rule: &'a Requirement, counted: &[&'a CaseResult]) -> Option<Violation<'a>> {
    let covered = || counted.iter().filter(|result| rule.covers(&result.name));
    if let Some(result) = covered().find(|result| !rule.permitted.contains(&result.verdict)) {
        return Some(Violation::Forbidden(rule, result));
    }
    if !covered().any(|result| rule.required.contains(&result.verdict)) {
        return Some(Violation::Missing(rule));
    }
    let unsaid = rule
        .message
        .as_ref()
        .filter(|message| !covered().any(|case| case.messages_found.contains(message)))?;
    Some(Violation::Other(format!("the checker never says {unsaid:?} in judgemessage.txt")))
}
