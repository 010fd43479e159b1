//! One round of a search, with one build of the solution and one declaration. `session` runs up to three.

use std::time::Duration;

use super::doubts::Doubts;
use super::save::save;
use super::search::Search;
use super::trial::{Answers, Trial};
use super::{Counterexample, Numbers, Progress, Stress, TIME_FOR_A_GLANCE, TIME_FOR_SHRINKING};
use crate::base::files::Blob;
use crate::base::units::millis;
use crate::base::{
    Event, Inference, Listener, Result, RunTime, SlowestInput, StressFailure, Tally, Verdict, text,
};
use crate::exec::Cancel;
use crate::grade::grader::Grader;
use crate::grade::pool::Pool;
use crate::grade::{FailedAttempt, is_no_answer};
use crate::load::cases::Case;
use crate::load::{Problem, SEED};
use crate::toolchain::Program;

/// The most bytes of each text in the report.
const LONGEST_TEXT: u64 = crate::inputs::LARGEST_TEXT;

#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub seed: u64,
    pub most_runs: Option<u64>,
    pub duration: Option<Duration>,
    /// False if only crashes and exceeded limits are failures.
    pub checks_answers: bool,
    pub saves: bool,
    pub verbose: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub runs: Option<u64>,
    pub duration: Option<Duration>,
}

impl Budget {
    /// A fifth of it for a later round, or nothing if there is no such round.
    pub(super) fn part(self, is_needed: bool) -> Self {
        Self {
            runs: self.runs.map(|all| all / 5 * u64::from(is_needed)),
            duration: self.duration.map(|all| all / 5 * u32::from(is_needed)),
        }
    }

    pub(super) fn less(self, part: Self) -> Self {
        Self {
            runs: self.runs.map(|all| all - part.runs.unwrap_or(0)),
            duration: self.duration.map(|all| all - part.duration.unwrap_or_default()),
        }
    }
}

/// What all rounds share.
pub(super) struct Session<'a> {
    pub generator: Option<&'a Program>,
    pub answers: Answers<'a>,
    pub numbers: Numbers,
    pub goal: Goal,
    pub listener: Listener<'a>,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

pub(super) struct Outcome {
    pub tally: Tally,
    pub failure: Option<StressFailure>,
    /// The run that failed, for the chart.
    pub last_run: Option<RunTime>,
    pub slowest: Option<SlowestInput>,
    pub inferences: Vec<Inference>,
}

impl Session<'_> {
    /// Only the first round has the `cases`. The others are brief.
    pub(super) fn round(
        &self,
        grader: &Grader,
        solution: &Program,
        cases: Option<&[Case]>,
        budget: Budget,
        pool: &mut Pool,
    ) -> Result<Outcome> {
        let Self { goal, listener, .. } = *self;
        let doubts = Doubts::new(grader.problem, &grader.jury, self.generator.is_some());
        let only_seed = [SEED.to_string()];
        let mut stress = Stress {
            trial: Trial::new(
                &grader.jury,
                solution,
                self.answers,
                grader.rulebook.rules(),
                &doubts,
            ),
            generator: self.generator.map(|program| (program, &only_seed[..])),
            rulebook: grader.rulebook,
            cases: cases.unwrap_or_default(),
            seed: goal.seed,
            most_runs: budget.runs,
            duration: budget.duration,
            is_brief: cases.is_none(),
            time_for_shrinking: TIME_FOR_SHRINKING,
            numbers: self.numbers.clone(),
            listener: self.progress,
        };
        let mut search = Search::new(&stress);
        let searched = stress.run(&mut search, pool).and_then(|mut found| {
            if let Some(Counterexample { find, .. }) = &mut found
                && is_no_answer(&find.expected)
            {
                let time = (!goal.saves || !find.is_sure()).then_some(TIME_FOR_A_GLANCE);
                let answer = stress.trial.answer(&find.input, time, pool.runner())?;
                answer.into_iter().for_each(|answer| find.expected = answer);
            }
            Ok(found)
        });
        listener(Event::Idle);
        grader.check_case_files()?;
        let found = searched?;
        Ok(Outcome {
            last_run: found.as_ref().map(|Counterexample { find, .. }| RunTime {
                bytes: find.input.text.len(),
                cpu_ms: millis(find.attempt.outcome.cpu),
                verdict: find.failure.verdict,
            }),
            inferences: own_inferences(&stress, &search, grader.problem),
            failure: found
                .map(|counterexample| {
                    describe(counterexample, &stress, grader, goal, pool, listener)
                })
                .transpose()?,
            tally: search.tally,
            slowest: search.slowest.fresh,
        })
    }
}

/// What the search has concluded, besides what loading the problem did.
fn own_inferences(stress: &Stress, search: &Search, problem: &Problem) -> Vec<Inference> {
    let Trial { jury, solution, doubts, .. } = stress.trial;
    let writes_text = stress.generator.is_none() && !solution.calling.is_function;
    let shows_layout = writes_text && !problem.is_statement();
    let layout = stress.cases.first().filter(|_| shows_layout).map(|case| {
        ("new inputs are laid out in lines as the cases are", text::path(case.file()), true)
    });
    let source = problem.file.as_ref().unwrap_or(&problem.paths[0]);
    let width =
        doubts.guesses_32_bits().then(|| ("the result fits 32 bits", text::path(source), false));
    let common_rules = jury.validators.first().filter(|_| search.is_starving).map(|(name, _)| {
        ("valid inputs keep common rules, such as being a permutation", name.clone(), false)
    });
    let all = [layout, width, common_rules].into_iter().flatten();
    all.map(|(what, evidence, sure)| Inference { what: what.into(), evidence, sure }).collect()
}

fn describe(
    Counterexample { find, minimality, first_bytes, growth, hash_seed }: Counterexample,
    stress: &Stress,
    grader: &Grader,
    goal: Goal,
    pool: &mut Pool,
    listener: Listener,
) -> Result<StressFailure> {
    let expected = Some(&find.expected).filter(|expected| !is_no_answer(expected));
    let evidence = FailedAttempt {
        program: stress.trial.solution,
        input: &find.input,
        expected,
        attempt: &find.attempt,
        rules: &grader.rulebook.rules(),
    };
    let detail = pool.with_runners(Cancel::never(), |runners| {
        grader.jury.describe(&evidence, goal.verbose, runners[0])
    })?;
    // As a case, an invalid input would fail right solutions.
    let saved = (goal.saves && find.is_sure() && find.failure.verdict != Verdict::Ce)
        .then(|| save(&find, grader.cases, grader, listener))
        .transpose()?;
    let text_of = |blob: &Blob| {
        blob.slice(0, LONGEST_TEXT).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    };
    Ok(StressFailure {
        verdict: find.failure.verdict,
        sure: find.is_sure(),
        depends_on: find.premises,
        input: text_of(&find.input.text)?,
        expected: expected.map(text_of).transpose()?.unwrap_or_default(),
        has_expected: expected.is_some(),
        actual: text_of(&find.attempt.output)?,
        message: find.failure.message,
        minimality: Some(minimality),
        growth,
        hash_seed,
        was_saved_before: saved.as_ref().is_some_and(|(_, before)| *before),
        saved: saved.map(|(path, _)| text::path(&path)),
        first_bytes,
        detail,
    })
}
