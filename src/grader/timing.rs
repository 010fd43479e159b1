//! Infers a package's time limit from the submissions that must keep it.

use std::collections::HashMap;
use std::time::Duration;

use super::Grader;
use crate::config::Expectation;
use crate::engine::pool::Pool;
use crate::engine::{Batch, Plan, Until};
use crate::model::units::{show_millis, show_time};
use crate::model::{CaseResult, Event, Limits, Result, Verdict};
use crate::program::Built;
use crate::suite::{self, Case};

/// The limit while there is none yet.
const MEASURING_LIMIT: Duration = Duration::from_secs(60);

pub(crate) struct Timing {
    pub limit: Duration,
    /// Says where the limit comes from.
    pub note: String,
    /// The results that hold under that limit too, by the solution's index.
    pub results: HashMap<usize, Vec<CaseResult>>,
}

fn is_timed(expectation: &Expectation) -> bool {
    expectation.sets_time_limit
        && expectation
            .requirements
            .iter()
            .any(|requirement| !requirement.permitted.contains(&Verdict::Tle))
}

impl Grader<'_> {
    /// Times a package's submissions, unless a time limit is given.
    pub(crate) fn with_inferred_limit(self, pool: &mut Pool) -> Result<Self> {
        let settings = &self.project.settings;
        if settings.time_inference().is_none() {
            return Ok(self);
        }
        (self.listener)(Event::Activity("inferring the time limit (-t skips this)"));
        let whole = suite::discover_package(
            &settings.cases_folder(),
            std::slice::from_ref(&settings.folder),
        )?;
        let mut expectations = settings.expectations()?;
        expectations.retain(is_timed);
        let specs: Vec<_> = expectations.iter().map(|expectation| &expectation.program).collect();
        let programs = self.solutions(&specs, pool)?;
        let timing = self.time(&expectations, &programs, &whole.cases, Plan::default(), pool)?;
        (self.listener)(Event::Idle);
        let Some(Timing { limit, note, .. }) = timing else { return Ok(self) };
        (self.listener)(Event::Note(&note));
        Ok(self.with_time_limit(limit))
    }

    /// `None` where a time limit is given.
    pub(crate) fn time(
        &self,
        expectations: &[Expectation],
        programs: &[Built],
        cases: &[Case],
        plan: Plan,
        pool: &mut Pool,
    ) -> Result<Option<Timing>> {
        let Some(inference) = self.project.settings.time_inference() else { return Ok(None) };
        let (rulebook, mut known) =
            (self.rulebook.with_time_limit(MEASURING_LIMIT), HashMap::new());
        let mut slowest: Option<(f64, &str)> = None;
        for (index, (expectation, program)) in expectations.iter().zip(programs).enumerate() {
            let Some(program) = program.as_ref().ok().filter(|_| is_timed(expectation)) else {
                continue;
            };
            (self.listener)(Event::Activity(&format!(
                "inferring the time limit (-t skips this): {}",
                expectation.name
            )));
            let until =
                if expectation.ends_at_first_failure { Until::Failure } else { Until::Timeout };
            let batch = Batch { rulebook, ..self.batch(program, cases, Plan { until, ..plan }) };
            let results = batch.run(pool, &|_| {})?;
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
        let holds = |result: &CaseResult| {
            result.verdict == Verdict::Tle
                || result.cpu_ms.max(result.wall_ms / 2.0) <= limit.as_secs_f64() * 1000.0
        };
        let is_whole = |index: usize, results: &[CaseResult]| {
            expectations[index].ends_at_first_failure
                || results.iter().all(|result| result.verdict != Verdict::Skip)
        };
        known.retain(|index, results| results.iter().all(holds) && is_whole(*index, results));
        Ok(Some(Timing {
            limit,
            note: format!("time limit {}, {basis}", show_time(limit)),
            results: known,
        }))
    }
}
