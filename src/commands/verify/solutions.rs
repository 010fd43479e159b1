//! Runs one known solution, and says whether it got what it must.

use super::violation::{Results, Violation};
use super::{PLAN, Verifier};
use crate::base::text::{self, count};
use crate::base::units::show_time;
use crate::base::{CaseResult, CaseTime, Cause, Check, Result, Slowest, Status, Verdict, Wanted};
use crate::grade::pool::Pool;
use crate::grade::score::Stopping;
use crate::grade::{Batch, Plan, Until};
use crate::load::{Expectation, Requirement, Rulebook};
use crate::toolchain::{BuildFailure, Built, Program};

impl Verifier<'_> {
    /// Checks one solution. `timed` has its results if it has already run to infer the time limit.
    /// Whatever goes wrong ends only this check.
    pub(super) fn check(
        &mut self,
        known: &Expectation,
        built: Built,
        timed: Option<Vec<CaseResult>>,
        notes: &mut Vec<String>,
        pool: &mut Pool,
    ) -> Check {
        let is_package = self.grader.problem.package().is_some();
        let built =
            built.map_err(|failure| if is_package { failure.in_package() } else { failure });
        let checked = built.and_then(|program| {
            let results = self.results(known, &program, timed, notes, pool)?;
            let check = self.conclude(known, &results);
            if check.status == Status::Passed {
                notes.extend(self.note_on_lost_points(known, &check));
                self.times.note(known, &program, &results, self.grader, self.cases, pool)?;
            }
            Ok(check)
        });
        let new =
            |status, message: &dyn ToString| Check::new(&known.name, status, message.to_string());
        let check = match checked {
            _ if pool.is_cancelled() => new(Status::Skipped, &"interrupted"),
            Ok(check) => check,
            Err(BuildFailure::Rejected(rejection)) => Check {
                verdict: Some(Verdict::Ce),
                cause: Some(Cause::Build(rejection.to_string())),
                ..new(Status::Failed, &"it doesn't build")
            },
            Err(BuildFailure::Unsupported(error)) if is_package => new(Status::Skipped, &error),
            Err(BuildFailure::Unsupported(error) | BuildFailure::Error(error)) => {
                new(Status::Error, &error)
            }
            Err(BuildFailure::Cancelled) => new(Status::Skipped, &"interrupted"),
        };
        Check { file: known.program.path().map(text::path), wanted: Some(known.wanted()), ..check }
    }

    fn note_on_lost_points(&self, known: &Expectation, check: &Check) -> Option<String> {
        let total = check.score.as_ref()?.total;
        let is_least_best = self.grader.scheme.is_some_and(|scheme| scheme.is_least_best);
        let is_short = Some(total.points) < total.max && !is_least_best;
        (is_short && known.wanted() == Wanted::Accepted)
            .then(|| format!("{} is accepted, but scores only {total}", known.name))
    }

    fn results(
        &self,
        known: &Expectation,
        program: &Program,
        timed: Option<Vec<CaseResult>>,
        notes: &mut Vec<String>,
        pool: &mut Pool,
    ) -> Result<Vec<CaseResult>> {
        let scheme = self.grader.scheme;
        let is_scored = scheme.is_some_and(|scheme| scheme.is_scored);
        // Where failures are wanted, none will be shown. Each further timeout would cost a whole time
        // limit, and change nothing.
        let plan = match known.is_met_by_any_failure() || known.requirements.is_empty() {
            true if is_scored => Plan { stopping: Stopping::Eagerly, ..Plan::default() },
            true => Plan { until: Until::Timeout, ..Plan::default() },
            false if known.has_one_verdict => PLAN,
            false => Plan { stopping: Stopping::Never, ..PLAN },
        };
        let mut grade = |rulebook: Rulebook| {
            Batch { rulebook, ..self.grader.batch(program, self.cases, plan) }.run(pool, &|_| {})
        };
        let results = timed.map_or_else(|| grade(self.grader.rulebook), Ok)?;
        let is_too_slow = matches!(
            Results::new(&results, scheme).violation(known),
            Some(Violation::Forbidden(_, CaseResult { verdict: Verdict::Tle, .. }))
        );
        if let Some(lenient) = self.grader.rulebook.with_safety_margin().filter(|_| is_too_slow) {
            let again = grade(lenient)?;
            if Results::new(&again, scheme).violation(known).is_none() {
                let limit = show_time(lenient.rules().limits.time);
                notes.push(format!("{} holds only with a time limit of {limit}", known.name));
                return Ok(again);
            }
        }
        Ok(results)
    }

    fn conclude(&self, known: &Expectation, results: &[CaseResult]) -> Check {
        let got = Results::new(results, self.grader.scheme);
        let first = got.failure(known);
        let new = |status, message: String| Check::new(&known.name, status, message);
        let shown = |result: &CaseResult| result.detail.clone().map(Cause::Case);
        let unjudged = results.iter().find(|result| result.verdict == Verdict::Je);
        let check = match (unjudged, got.violation(known)) {
            (Some(result), _) => Check { cause: shown(result), ..new(Status::Error, at(result)) },
            (_, None) => {
                let passed = results.iter().filter(|result| result.verdict == Verdict::Ac).count();
                new(
                    Status::Passed,
                    first.map_or_else(|| format!("AC on {}", count(passed, "case")), at),
                )
            }
            (_, Some(_))
                if got.assessed.is_none()
                    && self.has_lost_cases
                    && (known.is_partial || !known.scores.is_empty()) =>
            {
                new(Status::Skipped, "its score can't be known while some cases are invalid".into())
            }
            (_, Some(Violation::Forbidden(rule, result))) => Check {
                cause: shown(result),
                ..new(Status::Failed, forbidden(known, rule, result, results))
            },
            (_, Some(Violation::Missing(_))) if self.has_only_samples => {
                new(Status::Skipped, "the samples alone don't show its fault".into())
            }
            (_, Some(Violation::Missing(rule))) => {
                new(Status::Failed, self.missing(known, rule, &got))
            }
            (_, Some(Violation::Other(message))) => new(Status::Failed, message),
        };
        let ran = results.iter().filter(|result| result.verdict != Verdict::Skip);
        let slowest = ran.max_by(|a, b| {
            let [a, b] = [a, b].map(|case| (case.verdict == Verdict::Tle, case.cpu_ms));
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
        });
        let time = |case: &CaseResult| CaseTime {
            name: case.name.clone(),
            verdict: case.verdict,
            cpu_ms: case.cpu_ms,
            limit_ms: case.limits.time_limit_ms,
        };
        Check {
            cases: results.iter().map(time).collect(),
            verdict: Some(first.map_or(Verdict::Ac, |first| first.verdict)),
            groups: self.columns.verdicts(results),
            score: got
                .assessed
                .filter(|(scheme, _)| scheme.is_scored)
                .map(|(_, assessment)| assessment.score),
            slowest: slowest.map(|result| Slowest {
                case: result.name.clone(),
                cpu_ms: result.cpu_ms,
                timed_out: result.verdict == Verdict::Tle,
            }),
            ..check
        }
    }

    fn missing(&self, known: &Expectation, rule: &Requirement, got: &Results) -> String {
        let mut covered = got.results.iter().filter(|result| rule.covers(&result.name)).peekable();
        let place = rule.group.as_ref().map_or(String::new(), |group| format!(" of {group}"));
        if covered.peek().is_none() {
            return format!("wanted a verdict on the cases{place}, but there are none");
        }
        let first = if known.has_one_verdict {
            got.failure(known)
        } else {
            covered.find(|case| case.verdict.is_failure())
        };
        if first.is_none()
            && known.has_one_verdict
            && got.results.iter().any(|case| case.verdict.is_failure())
        {
            return format!(
                "wanted {}, but the package accepts it in spite of its failures",
                known.wanted()
            );
        }
        match known.program.path().filter(|_| self.grader.problem.package().is_none()) {
            Some(path) if first.is_none() => {
                format!(
                    "it passes every case{place}. To find one that catches it, run\n{}",
                    (self.search_command)(path)
                )
            }
            _ => format!(
                "wanted {} on some case{place}, but it gets {}",
                Verdict::list(&rule.required, " or "),
                first.map_or("AC on all".into(), at)
            ),
        }
    }
}

fn at(result: &CaseResult) -> String {
    let message = text::first_line(result.message.as_deref().unwrap_or_default());
    format!("{} on {}: {message}", result.verdict, result.name)
}

fn forbidden(
    known: &Expectation,
    rule: &Requirement,
    result: &CaseResult,
    results: &[CaseResult],
) -> String {
    let is_alike = |other: &&CaseResult| {
        other.verdict == result.verdict && other.name != result.name && rule.covers(&other.name)
    };
    let others: Vec<&str> =
        results.iter().filter(is_alike).map(|other| other.name.as_str()).collect();
    let also = if others.is_empty() {
        String::new()
    } else {
        format!("\nalso on {}", text::brief(others.join(", "), 1000))
    };
    let permitted = Verdict::list(
        &Vec::from_iter(std::collections::BTreeSet::from_iter(rule.permitted.clone())),
        " or ",
    );
    let wanted = match (&rule.group, known.wanted()) {
        (Some(group), _) => format!("{permitted} in {group}"),
        (None, Wanted::Mixed) => permitted,
        (None, _) if rule.scope.is_some() => permitted,
        (None, wanted) => wanted.to_string(),
    };
    format!("wanted {wanted}, but it gets {}{also}", at(result))
}
