//! A solution whose result is known, and what it must get.

use super::Filter;
use crate::base::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};
use crate::base::{ProgramSpec, Wanted};

/// The verdicts of a solution that ran.
pub(crate) const ANY: [Verdict; 6] = [Ac, Wa, Tle, Re, Mle, Ole];
pub(crate) const FAILURES: [Verdict; 5] = [Wa, Tle, Re, Mle, Ole];

#[derive(Debug, Clone)]
pub(crate) struct Expectation {
    pub name: String,
    pub program: ProgramSpec,
    pub requirements: Vec<Requirement>,
    pub scores: Vec<WantedScore>,
    /// The solution must get some points, but not the best score.
    pub is_partial: bool,
    /// The requirements are about the one verdict that the package's groups give it, not about each case.
    pub has_one_verdict: bool,
    /// Pairs of a set of cases (`None` for all) and whether the solution's times on them count for
    /// the time limit. The last pair that matches a case wins.
    pub timing: Vec<(Option<Filter>, bool)>,
}

#[derive(Debug, Clone)]
pub(crate) struct Requirement {
    /// The cases that it is about; by default all.
    pub scope: Option<Filter>,
    /// The group that the scope stands for.
    pub group: Option<String>,
    /// Every case must get one of these.
    pub permitted: Vec<Verdict>,
    /// Some case must get one of these.
    pub required: Vec<Verdict>,
    /// The checker must say this for some case.
    pub message: Option<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct WantedScore {
    /// Matches the names of groups. Without it, this is about the whole score.
    pub groups: Option<Filter>,
    pub range: [f64; 2],
}

impl Expectation {
    pub(super) fn new(name: String, program: ProgramSpec, requirements: Vec<Requirement>) -> Self {
        let (scores, is_partial, has_one_verdict, timing) = Default::default();
        Self { name, program, requirements, scores, is_partial, has_one_verdict, timing }
    }

    pub(crate) fn of_reference(program: ProgramSpec) -> Self {
        Self::new("reference".into(), program, vec![Requirement::of(&[Ac])])
    }

    pub(crate) fn wanted(&self) -> Wanted {
        let wants_points = self.is_partial || !self.scores.is_empty();
        let Some(whole) = self.requirements.iter().find(|rule| rule.scope.is_none()) else {
            return if wants_points { Wanted::Partial } else { Wanted::Mixed };
        };
        match &whole.required {
            _ if self.is_partial => Wanted::Partial,
            _ if whole.permitted.iter().all(|verdict| *verdict == Ac) => Wanted::Accepted,
            required if required.contains(&Ac) => Wanted::Mixed,
            required if has_all(required, &FAILURES) => Wanted::AnyFailure,
            required => Wanted::OneOf(required.clone()),
        }
    }

    /// Whether one failing case, with any verdict, settles its requirements.
    pub(crate) fn is_met_by_any_failure(&self) -> bool {
        self.requirements.iter().all(|rule| {
            has_all(&rule.permitted, &ANY)
                && rule.required == FAILURES
                && rule.message.is_none()
                && rule.scope.is_none()
        })
    }

    fn is_timed_on(&self, case_name: &str) -> bool {
        let covers =
            |scope: &Option<Filter>| scope.as_ref().is_none_or(|filter| filter.matches(case_name));
        self.timing.iter().rfind(|(scope, _)| covers(scope)).is_none_or(|(_, is_timed)| *is_timed)
    }

    /// Whether the solution must stay safely within the time limit on this case.
    pub(crate) fn must_be_quick_on(&self, case_name: &str) -> bool {
        let forbids = |rule: &Requirement| rule.covers(case_name) && !rule.permitted.contains(&Tle);
        self.is_timed_on(case_name) && self.requirements.iter().any(forbids)
    }

    /// Whether `rule` requires the solution to time out on some case of a set that includes this
    /// one.
    pub(crate) fn must_be_slow_on(&self, case_name: &str, rule: &Requirement) -> bool {
        self.is_timed_on(case_name) && rule.covers(case_name) && rule.required == [Tle]
    }
}

fn has_all(verdicts: &[Verdict], all: &[Verdict]) -> bool {
    all.iter().all(|verdict| verdicts.contains(verdict))
}

impl Requirement {
    pub(super) fn new(permitted: &[Verdict], required: &[Verdict]) -> Self {
        let (scope, group, message) = Default::default();
        Self { scope, group, permitted: permitted.into(), required: required.into(), message }
    }

    /// Requires that some case gets one of these verdicts, and that every other case gets one of
    /// them or AC.
    pub(crate) fn of(verdicts: &[Verdict]) -> Self {
        Self::new(&[&[Ac], verdicts].concat(), verdicts)
    }

    pub(crate) fn covers(&self, case_name: &str) -> bool {
        self.scope.as_ref().is_none_or(|scope| scope.matches(case_name))
    }
}
