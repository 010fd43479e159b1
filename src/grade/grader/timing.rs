//! Infers a package's time limit from the submissions that must keep it.

use std::collections::HashMap;
use std::time::Duration;

use super::Grader;
use crate::base::units::{show_millis, show_time};
use crate::base::{CaseResult, Event, Limits, Result, Verdict};
use crate::grade::pool::Pool;
use crate::grade::score::Stopping;
use crate::grade::{Batch, Plan, Until};
use crate::load::Expectation;
use crate::load::cases::Case;
use crate::toolchain::Built;

/// The time limit under which the submissions are timed.
const MEASURING_LIMIT: Duration = Duration::from_secs(60);

pub(crate) struct Timing {
    pub limit: Duration,
    /// Says where the limit comes from.
    pub note: String,
    /// The results that are also valid under the new limit, by the solution's index.
    pub results: HashMap<usize, Vec<CaseResult>>,
}

impl Grader<'_> {
    /// Times a package's submissions, unless a time limit is given.
    pub(crate) fn with_inferred_limit(self, pool: &mut Pool) -> Result<Self> {
        let problem = self.problem;
        if !problem.infers_time_limit() {
            return Ok(self);
        }
        (self.listener)(Event::Activity("inferring the time limit (-t skips this)"));
        let whole = self.problem.whole_suite()?.cases;
        let mut expectations = problem.expectations()?;
        expectations.retain(|expectation| {
            whole.iter().any(|case| expectation.must_be_quick_on(&case.name))
        });
        let specs: Vec<_> = expectations.iter().map(|expectation| &expectation.program).collect();
        let programs = self.solutions(&specs, pool)?;
        let timing = self.time(&expectations, &programs, &whole, Plan::default(), pool)?;
        (self.listener)(Event::Idle);
        let Some(Timing { limit, note, .. }) = timing else { return Ok(self) };
        (self.listener)(Event::Note(&note));
        Ok(self.with_time_limit(limit))
    }

    /// Times the solutions, and infers a limit from the slowest. Returns `None` if a time limit is
    /// given.
    pub(crate) fn time(
        &self,
        expectations: &[Expectation],
        programs: &[Built],
        cases: &[Case],
        plan: Plan,
        pool: &mut Pool,
    ) -> Result<Option<Timing>> {
        if !self.problem.infers_time_limit() {
            return Ok(None);
        }
        let (rulebook, mut known) =
            (self.rulebook.with_time_limit(MEASURING_LIMIT), HashMap::new());
        let mut slowest: Option<(f64, &str)> = None;
        for (index, (expectation, program)) in expectations.iter().zip(programs).enumerate() {
            let timed: Vec<Case> = cases
                .iter()
                .filter(|case| expectation.must_be_quick_on(&case.name))
                .cloned()
                .collect();
            let Some(program) = program.as_ref().ok().filter(|_| !timed.is_empty()) else {
                continue;
            };
            (self.listener)(Event::Step(&format!(
                "timing {} for the time limit (-t skips this)",
                expectation.name
            )));
            let stopping =
                if expectation.has_one_verdict { Stopping::AsStated } else { Stopping::Never };
            let batch =
                self.batch(program, &timed, Plan { until: Until::Timeout, stopping, ..plan });
            // A solution that can't run gets its error later, when it is checked.
            let Ok(results) = Batch { rulebook, ..batch }.run(pool, &|_| {}) else { continue };
            for result in
                results.iter().filter(|case| !matches!(case.verdict, Verdict::Tle | Verdict::Skip))
            {
                if slowest.is_none_or(|(ms, _)| result.cpu_ms > ms) {
                    slowest = Some((result.cpu_ms, &expectation.name));
                }
            }
            known.insert(index, results);
        }
        let (limit, basis) = match slowest {
            Some((ms, name)) => (
                self.problem.margins().limit_for(ms),
                format!("inferred from {} in {name}", show_millis(ms)),
            ),
            None => {
                (Limits::default().time, "the default, since no submission could be timed".into())
            }
        };
        let holds = |result: &CaseResult| {
            result.verdict != Verdict::Tle
                && result.cpu_ms.max(result.wall_ms / 2.0) <= limit.as_secs_f64() * 1000.0
        };
        known.retain(|_, results| results.len() == cases.len() && results.iter().all(holds));
        Ok(Some(Timing {
            limit,
            note: format!("time limit {}, {basis}", show_time(limit)),
            results: known,
        }))
    }
}
