//! Holds one known solution to what it must get.

use super::{PLAN, Verifier};
use crate::config::{Expectation, Rulebook};
use crate::engine::pool::Pool;
use crate::engine::{Batch, Plan, Until};
use crate::model::text::{self, count};
use crate::model::units::show_time;
use crate::model::{CaseResult, Cause, Check, GroupVerdict, Result, Status, Verdict, group_of};
use crate::program::{Built, Unbuilt};

/// What a solution got that it mustn't.
enum Breach<'a> {
    Forbidden(&'a CaseResult),
    /// Which verdicts it lacks.
    Missing(&'a [Verdict]),
    Unsaid(&'a str),
}

fn class(verdict: Verdict) -> Verdict {
    if matches!(verdict, Verdict::Mle | Verdict::Ole) { Verdict::Re } else { verdict }
}

fn breach<'a>(expectation: &'a Expectation, results: &'a [CaseResult]) -> Option<Breach<'a>> {
    expectation.requirements.iter().find_map(|requirement| {
        let covered = || {
            results.iter().filter(|result| {
                result.verdict != Verdict::Skip && requirement.covers(&result.name)
            })
        };
        let forbidden =
            covered().find(|result| !requirement.permitted.contains(&class(result.verdict)));
        let is_met = covered().any(|result| requirement.required.contains(&class(result.verdict)));
        let is_said = |message: &&str| {
            covered()
                .any(|result| result.feedback.as_deref().is_some_and(|said| said.contains(message)))
        };
        let missing = (!is_met).then_some(Breach::Missing(&requirement.required));
        forbidden.map(Breach::Forbidden).or(missing).or(requirement
            .message
            .as_deref()
            .filter(|message| !is_said(message))
            .map(Breach::Unsaid))
    })
}

impl Verifier<'_> {
    /// `known` are its results, if it has run already.
    pub(super) fn check(
        &self,
        expectation: &Expectation,
        built: Built,
        known: Option<Vec<CaseResult>>,
        notes: &mut Vec<String>,
        pool: &mut Pool,
    ) -> Result<Check> {
        let path = expectation.program.path();
        let check = |status, message: String| Check {
            file: path.map(text::path),
            wanted: Some(expectation.wanted()),
            ..Check::new(&expectation.name, status, message)
        };
        let is_package = self.grader.project.settings.package.is_some();
        let program = match built
            .map_err(|unbuilt| if is_package { unbuilt.in_package() } else { unbuilt })
        {
            Ok(program) => program,
            Err(Unbuilt::Rejected(rejection)) => {
                return Ok(Check {
                    verdict: Some(Verdict::Ce),
                    cause: Some(Cause::Build(rejection.to_string())),
                    ..check(Status::Failed, "it doesn't build".into())
                });
            }
            Err(Unbuilt::Unsupported(error)) if is_package => {
                return Ok(check(Status::Skipped, error.to_string()));
            }
            Err(Unbuilt::Unsupported(error) | Unbuilt::Error(error)) => {
                return Ok(check(Status::Error, error.to_string()));
            }
            Err(Unbuilt::Cancelled) => return Ok(check(Status::Skipped, "interrupted".into())),
        };
        let until = match () {
            () if expectation.ends_at_first_failure => Until::Failure,
            // Each further timeout would cost a whole time limit, and change nothing.
            () if expectation.is_met_by_any_failure() => Until::Timeout,
            () => Until::End,
        };
        // Its failures are what is wanted, so none will be shown.
        let most_details = if expectation.is_met_by_any_failure() { 0 } else { PLAN.most_details };
        let mut grade = |rulebook: Rulebook| {
            let batch =
                self.grader.batch(&program, self.cases, Plan { until, most_details, ..PLAN });
            Batch { rulebook, ..batch }.run(pool, &|_| {})
        };
        let mut results = known.map_or_else(|| grade(self.grader.rulebook), Ok)?;
        if let Some(Breach::Forbidden(CaseResult { verdict: Verdict::Tle, .. })) =
            breach(expectation, &results)
            && let Some(lenient) = self.grader.rulebook.with_safety_margin()
        {
            let again = grade(lenient)?;
            if breach(expectation, &again).is_none() {
                notes.push(format!(
                    "{} holds only with a time limit of {}",
                    expectation.name,
                    show_time(lenient.rules().limits.time)
                ));
                results = again;
            }
        }

        let first = results.iter().find(|result| result.verdict.is_failure());
        let at = |result: &CaseResult| {
            format!(
                "{} on {}: {}",
                result.verdict,
                result.name,
                text::first_line(result.message.as_deref().unwrap_or_default())
            )
        };
        let shown = |result: &CaseResult| result.detail.clone().map(Cause::Case);
        let unjudged = results.iter().find(|result| result.verdict == Verdict::Je);
        let outcome = match (unjudged, breach(expectation, &results)) {
            _ if pool.is_cancelled() => check(Status::Skipped, "interrupted".into()),
            (Some(result), _) => Check { cause: shown(result), ..check(Status::Error, at(result)) },
            (_, None) => check(
                Status::Passed,
                first.map_or_else(|| format!("AC on {}", count(results.len(), "case")), at),
            ),
            (_, Some(Breach::Forbidden(result))) => {
                let others = results
                    .iter()
                    .filter(|other| other.verdict == result.verdict && other.name != result.name)
                    .map(|other| other.name.as_str());
                let others = text::brief(others.collect::<Vec<_>>().join(", "), 1000);
                let also =
                    if others.is_empty() { String::new() } else { format!("\nalso on {others}") };
                Check {
                    cause: shown(result),
                    ..check(
                        Status::Failed,
                        format!(
                            "wanted {}, but it gets {}{also}",
                            expectation.wanted(),
                            at(result)
                        ),
                    )
                }
            }
            (_, Some(Breach::Missing(_))) if first.is_none() && !is_package => check(
                Status::Failed,
                format!(
                    "it passes every case. To find one that catches it, run\n{}",
                    path.map(self.close_hole).unwrap_or_default()
                ),
            ),
            (_, Some(Breach::Missing(wanted))) => {
                let wanted: Vec<String> = wanted.iter().map(Verdict::to_string).collect();
                check(
                    Status::Failed,
                    format!(
                        "wanted {} on some case, but it gets {}",
                        wanted.join(" or "),
                        first.map_or("AC on all".into(), at)
                    ),
                )
            }
            (_, Some(Breach::Unsaid(message))) => {
                check(Status::Failed, format!("the checker never says {message:?}"))
            }
        };
        Ok(Check {
            verdict: Some(first.map_or(Verdict::Ac, |first| first.verdict)),
            groups: by_group(&results, self.group_depth),
            ..outcome
        })
    }
}

/// The first failure in each group; AC only if all of it ran.
fn by_group(results: &[CaseResult], depth: usize) -> Vec<GroupVerdict> {
    let mut groups: Vec<GroupVerdict> = Vec::new();
    for result in results {
        let name = group_of(&result.name, depth).unwrap_or("cases").to_string();
        match groups.iter_mut().rfind(|group| group.name == name) {
            Some(group) if group.verdict == Verdict::Ac => group.verdict = result.verdict,
            Some(_) => {}
            None => groups.push(GroupVerdict { name, verdict: result.verdict }),
        }
    }
    groups
}
