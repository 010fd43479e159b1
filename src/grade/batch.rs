//! Grades one solution on many cases, and reports progress as events.

use std::sync::{Mutex, PoisonError};

use super::detail::{Claim, DetailQuota, FailedAttempt};
use super::hidden_lock::HiddenLock;
use super::pool::{Pool, Turn};
use super::shared_runs::SharedRuns;
use super::{Failure, Jury, Start, is_no_answer, marking, verdict};
use crate::base::units::millis;
use crate::base::{CaseResult, Event, Listener, Result, Scheme, Verdict, text};
use crate::exec::Runner;
use crate::grade::score::{Stopping, Stops, Worths};
use crate::load::cases::Case;
use crate::load::{Policy, Rulebook};
use crate::toolchain::Program;

pub(crate) struct Batch<'a> {
    pub jury: &'a Jury,
    pub solution: &'a Program,
    pub rulebook: Rulebook<'a>,
    pub cases: &'a [Case],
    pub scheme: Option<&'a Scheme>,
    pub plan: Plan,
    pub policy: &'a Policy,
    /// Present if this batch must share the lock with batches that run at the same time.
    pub hidden_lock: Option<&'a HiddenLock>,
}

/// How far a batch goes, and how much it keeps. By default it runs all cases, for their verdicts alone.
#[derive(Clone, Copy, Default)]
pub(crate) struct Plan {
    pub until: Until,
    pub stopping: Stopping,
    /// How many of the first failures get details, and how many of the smallest. Unless this is 0,
    /// the first and the smallest failure with each verdict get details too.
    pub most_details: usize,
    pub verbose: bool,
    /// Passing cases keep the start of their input.
    pub keeps_inputs: bool,
    /// How often each case runs after its first run.
    pub reruns: usize,
}

#[derive(Clone, Copy, Default)]
pub(crate) enum Until {
    #[default]
    End,
    Failure,
    Timeout,
}

impl Until {
    fn ends_at(self, result: &CaseResult) -> bool {
        match self {
            Self::End => false,
            Self::Failure => result.fails_the_run(),
            Self::Timeout => result.verdict == Verdict::Tle,
        }
    }
}

impl Batch<'_> {
    /// One result for every case, in their order.
    pub(crate) fn run(&self, pool: &mut Pool, emit: Listener) -> Result<Vec<CaseResult>> {
        let quota = Mutex::new(DetailQuota::new(self.plan.most_details));
        let quota = || quota.lock().unwrap_or_else(PoisonError::into_inner);
        let stops = Mutex::new(
            self.scheme.map(|scheme| Stops::new(scheme, self.plan.stopping)).unwrap_or_default(),
        );
        let stops = || stops.lock().unwrap_or_else(PoisonError::into_inner);
        let shared_runs =
            self.scheme.map(|_| SharedRuns::among(self.cases, self.rulebook)).unwrap_or_default();
        let worths = self.scheme.map(Worths::of).unwrap_or_default();
        let is_hidden =
            |case: &Case| self.policy.is_marking() && self.rulebook.is_hidden(&case.name);
        let own_lock = self.cases.iter().any(is_hidden).then(HiddenLock::default);
        let work = |turn: &mut Turn| {
            let (index, case) = (turn.index, &self.cases[turn.index]);
            let is_hidden = is_hidden(case);
            let _permit =
                self.hidden_lock.or(own_lock.as_ref()).map(|lock| lock.acquire(is_hidden));
            let claim = |verdict, bytes| quota().grants(Claim { index, verdict, is_hidden, bytes });
            let grade = || self.repeat(case, claim, turn.runner);
            let is_needed = stops().is_needed(&case.name);
            let mut result = match is_needed {
                true => shared_runs.result(index, case, grade)?,
                false => result_without_run(
                    case,
                    self.rulebook,
                    &Failure::new(Verdict::Skip, Stops::REASON),
                ),
            };
            worths.settle(&mut result);
            stops().note(&result);
            if self.plan.until.ends_at(&result) {
                turn.make_last();
            }
            emit(Event::Progress(result.verdict));
            Ok(result)
        };
        let mut results = Vec::with_capacity(self.cases.len());
        pool.each(self.cases.len(), work, |result| {
            let mut result = stops().apply(result);
            quota().budget.charge(&mut result);
            emit(Event::Case(&result));
            results.push(result);
        })?;
        let reason = if pool.is_cancelled() { "interrupted" } else { "an earlier case failed" };
        let skipped = Failure::new(Verdict::Skip, reason);
        results.extend(
            self.cases[results.len()..]
                .iter()
                .map(|case| result_without_run(case, self.rulebook, &skipped)),
        );
        Ok(results)
    }

    /// Runs the case as often as the plan says, and gives the first of its worst runs.
    fn repeat(
        &self,
        case: &Case,
        wants_detail: impl Fn(Verdict, u64) -> bool,
        runner: &mut dyn Runner,
    ) -> Result<CaseResult> {
        let mut result = self.grade(case, &wants_detail, runner)?;
        let mut verdicts = vec![result.verdict];
        while verdicts.len() <= self.plan.reruns
            && !matches!(result.verdict, Verdict::Je | Verdict::Skip)
        {
            let again = self.grade(
                case,
                |verdict, bytes| verdict > result.verdict && wants_detail(verdict, bytes),
                runner,
            )?;
            verdicts.push(again.verdict);
            if again.verdict > result.verdict {
                result = again;
            }
        }
        let alike = verdicts.iter().filter(|verdict| **verdict == result.verdict).count();
        result.flaky = alike < verdicts.len() && result.verdict != Verdict::Skip;
        let said = result.message.as_deref().unwrap_or_default();
        let message = match &result.known_failure {
            _ if result.flaky => format!(
                "flaky, with {} in {alike} of {} runs: {said}",
                result.verdict,
                verdicts.len()
            ),
            Some(reason) if result.is_known_failure() => {
                format!("known failure ({reason}): {said}")
            }
            Some(reason) if result.verdict == Verdict::Ac => format!(
                "it passes, but is a known failure ({reason}); take it out of that [[override]]"
            ),
            _ => return Ok(result),
        };
        Ok(CaseResult { message: Some(message), ..result })
    }

    fn grade(
        &self,
        case: &Case,
        wants_detail: impl Fn(Verdict, u64) -> bool,
        runner: &mut dyn Runner,
    ) -> Result<CaseResult> {
        let rules = self.rulebook.rules_for(&case.name);
        let read = self
            .jury
            .case_input(case, &rules, runner)
            .and_then(|input| Ok((input, self.jury.expected(case, &rules)?)));
        let (input, expected) = match read {
            Ok(both) => both,
            Err(error) => {
                return Ok(result_without_run(
                    case,
                    self.rulebook,
                    &Failure::new(Verdict::Je, error),
                ));
            }
        };
        let mut attempt =
            self.jury.grade(self.solution, &input, &expected, &rules, Start::Fresh, runner)?;
        if attempt.failure.is_none() {
            attempt =
                self.after_another(case, &input, &expected, &rules, runner)?.unwrap_or(attempt);
        }
        let unchecked = is_no_answer(&expected);
        if unchecked && attempt.failure.is_none() {
            let cause = "it ran within the limits, but the case has no answer to check; write one there, or let `judge bless` do so";
            (attempt.failure, attempt.blames_expected) =
                (Some(Failure::new(Verdict::Je, cause)), true);
        }
        let mut marking = None;
        if self.policy.is_marking() && attempt.verdict().is_failure() {
            marking::excuse_machine_faults(&mut attempt, self.solution);
            marking =
                Some(Box::new(marking::describe(&mut attempt, &input, &expected, &rules.compare)?));
        }
        let verdict = attempt.verdict();
        let evidence = FailedAttempt {
            program: self.solution,
            input: &input,
            expected: Some(&expected),
            attempt: &attempt,
            rules: &rules,
        };
        let detail = match verdict {
            Verdict::Ac if self.plan.verbose => evidence.stderr_alone().map(Ok),
            _ => (verdict.is_failure() && wants_detail(verdict, input.bytes()))
                .then(|| self.jury.describe(&evidence, self.plan.verbose, runner)),
        };
        let shows_input = verdict == Verdict::Ac && self.plan.keeps_inputs;
        let input_start = shows_input.then(|| input.text.excerpt((3, 1)).map(Into::into));
        let limits = attempt.second_try.map_or(rules.limits, |(_, limits)| limits);
        let close_call = verdict::close_call(&attempt.outcome, attempt.output.len(), &limits);
        Ok(CaseResult {
            name: case.name.clone(),
            verdict,
            ran_with: attempt.ran_with().map(Into::into),
            cpu_ms: millis(attempt.outcome.cpu),
            wall_ms: millis(attempt.outcome.wall),
            memory_kib: attempt.outcome.memory / 1024,
            message: attempt.failure.map(|failure| match verdict {
                // A JE gets the name of the file at fault, unless it is undecided and so names its
                // guess.
                Verdict::Je if !attempt.is_undecided => {
                    let culprit = case.expected_file().filter(|_| attempt.blames_expected);
                    format!("{}: {}", text::path(culprit.unwrap_or(case.file())), failure.message)
                }
                _ => failure.message,
            }),
            unchecked,
            known_failure: rules.known_failure.filter(|_| *self.policy == Policy::Grade),
            inexact: attempt.warning.is_some() && verdict == Verdict::Ac,
            warning: attempt.warning.or(close_call).filter(|_| verdict == Verdict::Ac),
            credit: attempt.credit,
            messages_found: attempt.messages_found,
            marking,
            input_bytes: Some(input.bytes()),
            input_start: input_start.transpose()?,
            file: text::path(case.file()),
            limits: limits.into(),
            detail: detail.transpose()?.map(Box::new),
            ..CaseResult::default()
        })
    }
}

/// The result of a case on which the solution never ran.
pub(crate) fn result_without_run(case: &Case, rulebook: Rulebook, failure: &Failure) -> CaseResult {
    CaseResult {
        name: case.name.clone(),
        verdict: failure.verdict,
        message: Some(failure.message.clone()),
        file: text::path(case.file()),
        limits: rulebook.rules_for(&case.name).limits.into(),
        ..CaseResult::default()
    }
}
