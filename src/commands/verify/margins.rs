//! How much room the time limit leaves on either side, and which limit would do.

use std::time::Duration;

use super::Checklist;
use crate::base::units::{millis, show_millis, show_time};
use crate::base::{CaseResult, Check, Result, Status, Verdict};
use crate::grade::grader::Grader;
use crate::grade::pool::Pool;
use crate::grade::{Batch, Plan, Until};
use crate::load::cases::Case;
use crate::load::{Expectation, Margins};
use crate::toolchain::Program;

/// The two times that bound a good time limit. They come from the cases under the usual limit, and
/// from the solutions that got the verdicts they must.
#[derive(Default)]
pub(super) struct Times {
    /// The longest time among the runs that must keep the limit.
    quick: Option<Time>,
    /// The shortest time among the runs that must exceed the limit.
    slow: Option<Time>,
}

struct Time {
    ms: f64,
    solution: String,
    /// The solution was stopped at that time, so its true time is longer.
    is_cut_short: bool,
}

impl Times {
    pub(super) fn note(
        &mut self,
        known: &Expectation,
        program: &Program,
        results: &[CaseResult],
        grader: &Grader,
        cases: &[Case],
        pool: &mut Pool,
    ) -> Result<()> {
        let limit = grader.rulebook.rules().limits.time;
        let usual = || {
            cases
                .iter()
                .zip(results)
                .filter(|(_, result)| result.limits.time_limit_ms == millis(limit))
        };
        let time = |ms, is_cut_short| Time { ms, solution: known.name.clone(), is_cut_short };
        for (_, result) in
            usual().filter(|(_, result)| !matches!(result.verdict, Verdict::Tle | Verdict::Skip))
        {
            if known.must_be_quick_on(&result.name)
                && self.quick.as_ref().is_none_or(|time| time.ms < result.cpu_ms)
            {
                self.quick = Some(time(result.cpu_ms, false));
            }
        }
        // A timeout hides the true time, so those cases run again with the margin as extra time.
        let longer = limit.mul_f64(grader.problem.margins().above);
        for rule in &known.requirements {
            let timeouts = usual().filter(|(_, result)| {
                result.verdict == Verdict::Tle && known.must_be_slow_on(&result.name, rule)
            });
            let timeouts: Vec<Case> = timeouts.map(|(case, _)| case.clone()).collect();
            let batch =
                grader.batch(program, &timeouts, Plan { until: Until::Timeout, ..Plan::default() });
            let again =
                Batch { rulebook: grader.rulebook.with_time_limit(longer), scheme: None, ..batch }
                    .run(pool, &|_| {})?;
            let is_cut_short = again.iter().any(|case| case.verdict == Verdict::Tle);
            // A solution that mostly sleeps has exceeded the limit on wall time, so that time
            // counts.
            let taken = |case: &CaseResult| {
                if case.cpu_ms > case.wall_ms / 4.0 { case.cpu_ms } else { case.wall_ms }
            };
            let ms = if is_cut_short {
                Some(millis(longer))
            } else {
                again.iter().map(taken).reduce(f64::max)
            };
            if let Some(ms) = ms.filter(|ms| self.slow.as_ref().is_none_or(|time| *ms < time.ms)) {
                self.slow = Some(time(ms, is_cut_short));
            }
        }
        Ok(())
    }

    pub(super) fn conclude(mut self, grader: &Grader, list: &mut Checklist) {
        let (margins, limit) = (grader.problem.margins(), grader.rulebook.rules().limits.time);
        // An inferred limit is the proposal already, and was made to keep the lower margin.
        let is_inferred = grader.problem.infers_time_limit();
        self.quick.take_if(|_| is_inferred);
        let faults = self.faults(limit, margins);
        if margins.are_binding && !faults.is_empty() {
            list.checks.push(Check::new("time limit", Status::Failed, faults.join("\n")));
        } else {
            list.notes.extend(faults);
        }
        list.notes.extend(self.proposal(margins));
    }

    fn faults(&self, limit: Duration, margins: Margins) -> Vec<String> {
        let (ms, shown) = (millis(limit), show_time(limit));
        let quick = self.quick.iter().filter(|time| time.ms * margins.below > ms).map(|time| {
            format!(
                "{} takes {}, but the time limit of {shown} should be at least {} times that",
                time.solution,
                show_millis(time.ms),
                margins.below
            )
        });
        let slow =
            self.slow.iter().filter(|time| !time.is_cut_short && time.ms < ms * margins.above).map(
                |time| {
                    format!(
                        "{} takes only {}, but should take at least {} times the limit of {shown}",
                        time.solution,
                        show_millis(time.ms),
                        margins.above
                    )
                },
            );
        quick.chain(slow).collect()
    }

    /// The least limit that keeps both margins, in the coarsest steps that allow one.
    fn proposal(&self, margins: Margins) -> Option<String> {
        let quick = self.quick.as_ref()?;
        let fits = |limit: &Duration| {
            self.slow.as_ref().is_none_or(|time| millis(*limit) * margins.above <= time.ms + 0.001)
        };
        let steps = [margins.resolution, 0.5, 0.1].into_iter().take(if margins.are_binding {
            1
        } else {
            3
        });
        let mut limits =
            steps.map(|resolution| Margins { resolution, ..margins }.limit_for(quick.ms));
        let Some(limit) = limits.find(fits) else {
            return Some("no time limit keeps both margins; add larger cases, or make the accepted solutions faster".into());
        };
        let ratio =
            |more: f64, less: f64| format!("{:.1}", (more / less.max(0.1) * 10.0).floor() / 10.0);
        let above = self.slow.as_ref().map_or(String::new(), |time| {
            let bound = if time.is_cut_short { "at least " } else { "" };
            format!(
                "; {} takes {bound}{} times that limit",
                time.solution,
                ratio(time.ms, millis(limit))
            )
        });
        Some(format!(
            "proposed time limit: {}, which is {} times the {} of {}{above}",
            show_time(limit),
            ratio(millis(limit), quick.ms),
            show_millis(quick.ms),
            quick.solution
        ))
    }
}
