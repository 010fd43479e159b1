//! Infers a package's time limit from the submissions that must keep it.

use std::collections::HashMap;
use std::time::Duration;

use super::Verifier;
use crate::config::Expectation;
use crate::engine::Until;
use crate::model::units::{show_millis, show_time};
use crate::model::{CaseResult, Limits, Result, Verdict};
use crate::program::Built;

/// The limit while there is none yet.
const MEASURING_LIMIT: Duration = Duration::from_secs(60);

pub(super) fn is_timed(expectation: &Expectation) -> bool {
    expectation.sets_time_limit
        && expectation
            .requirements
            .iter()
            .any(|requirement| !requirement.permitted.contains(&Verdict::Tle))
}

impl Verifier<'_> {
    /// Does nothing where a limit is given. Returns the results that hold under the new limit too, by
    /// the solution's index.
    pub(super) fn infer_time_limit(
        &mut self,
        expectations: &[Expectation],
        programs: &[Built],
    ) -> Result<HashMap<usize, Vec<CaseResult>>> {
        let mut known = HashMap::new();
        let Some(inference) = self.settings.time_inference() else { return Ok(known) };
        let measuring = self.settings.with_time_limit(MEASURING_LIMIT);
        let mut slowest: Option<(f64, &str)> = None;
        for (index, (expectation, program)) in expectations.iter().zip(programs).enumerate() {
            let Some(program) = program.as_ref().ok().filter(|_| is_timed(expectation)) else {
                continue;
            };
            (self.listener)(&expectation.name);
            let results = self.grade(
                program,
                Some(&measuring),
                if expectation.ends_at_first_failure { Until::Failure } else { Until::Timeout },
            )?;
            let must_be_quick = |result: &&CaseResult| {
                expectation.requirements.iter().any(|requirement| {
                    requirement.covers(&result.name)
                        && !requirement.permitted.contains(&Verdict::Tle)
                })
            };
            for result in results
                .iter()
                .filter(must_be_quick)
                .filter(|result| !matches!(result.verdict, Verdict::Tle | Verdict::Skip))
            {
                if slowest.is_none_or(|(ms, _)| result.cpu_ms > ms) {
                    slowest = Some((result.cpu_ms, &expectation.name));
                }
            }
            known.insert(index, results);
        }
        let (limit, basis) = match slowest {
            Some((ms, name)) => (
                inference.limit(ms / 1000.0),
                format!("inferred from {} in {name}", show_millis(ms)),
            ),
            None => {
                (Limits::default().time, "the default, since no submission could be timed".into())
            }
        };
        *self.settings = self.settings.with_time_limit(limit);
        self.checklist.notes.push(format!("time limit {}, {basis}", show_time(limit)));
        let holds = |result: &CaseResult| {
            result.verdict == Verdict::Tle
                || result.cpu_ms.max(result.wall_ms / 2.0) <= limit.as_secs_f64() * 1000.0
        };
        let is_whole = |index: usize, results: &[CaseResult]| {
            expectations[index].ends_at_first_failure
                || results.iter().all(|result| result.verdict != Verdict::Skip)
        };
        known.retain(|index, results| results.iter().all(holds) && is_whole(*index, results));
        Ok(known)
    }
}
