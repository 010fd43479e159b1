//! Runs a mutant on a suite's cases until one kills it, with the likeliest killer first.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use crate::base::files::Blob;
use crate::base::{Error, Result, Rules, Verdict};
use crate::exec::{Edit, Runner};
use crate::grade::grader::Grader;
use crate::grade::pool::Pool;
use crate::grade::{Input, Start};
use crate::load::cases::Case;
use crate::toolchain::Program;

/// A mutant is killed if it takes this long, plus so many times a fresh start and the reference's time.
const SHORTEST_LIMIT: Duration = Duration::from_millis(100);
const TIMES_START: u32 = 4;
const TIMES_REFERENCE: u32 = 10;
/// A larger input is read again for each mutant that gets so far, since all of them would fill the memory.
const LARGEST_KEPT: u64 = 256 << 10;
/// So many cases are kept even if all are slow.
const FEWEST_CASES: usize = 5;

pub(super) struct RankedCases {
    cases: Vec<RankedCase>,
    start: Start,
    least_limit: Duration,
}

struct RankedCase {
    case: Case,
    input: Option<Input>,
    expected: Blob,
    rules: Rules,
    /// How long the reference takes.
    time: Duration,
    kills: AtomicUsize,
}

impl RankedCases {
    /// Runs the unchanged copy as the mutants will run, so that nothing but a change can kill one.
    pub(super) fn new(
        grader: &Grader,
        unchanged: &Program,
        cases: &[Case],
        longest: Duration,
        pool: &mut Pool,
    ) -> Result<Self> {
        let jury = &grader.jury;
        let run = |case: &Case, start: Start, runner: &mut dyn Runner| {
            let rules =
                grader.rulebook.for_language(unchanged.language.as_deref()).rules_for(&case.name);
            let (input, expected) =
                (jury.case_input(case, &rules, runner)?, jury.expected(case, &rules)?);
            let attempt = jury.grade(unchanged, &input, &expected, &rules, start, runner)?;
            let time = if attempt.outcome.cpu.is_zero() {
                attempt.outcome.wall
            } else {
                attempt.outcome.cpu
            };
            let input = Some(input).filter(|input| input.text.len() <= LARGEST_KEPT);
            let ranked =
                RankedCase { case: case.clone(), input, expected, rules, time, kills: 0.into() };
            Ok(attempt.failure.map_or(Ok(ranked), |failure| Err((case.name.clone(), failure))))
        };
        let mut run_all = |start: Start| {
            let all = pool.map(cases.len(), |turn| run(&cases[turn.index], start, turn.runner))?;
            Result::Ok(all.into_iter().collect::<std::result::Result<Vec<RankedCase>, _>>())
        };
        let (mut all, start) = match run_all(Start::Warm)? {
            Ok(all) => (all, Start::Warm),
            Err(_) => (
                run_all(Start::Fresh)?.map_err(|(name, failure)| match failure.verdict {
                    Verdict::Skip => Error::interrupted(),
                    verdict => Error::new(
                        format!("the reference gets {verdict} on {name}: {}", failure.message),
                        "mutants need a reference that passes every case",
                    ),
                })?,
                Start::Fresh,
            ),
        };
        all.sort_by_key(|case| case.time);
        all.truncate(all.partition_point(|case| case.time <= longest).max(FEWEST_CASES));
        let fresh =
            all.first().map(|case| run(&case.case, Start::Fresh, pool.runner())).transpose()?;
        let start_up = fresh.and_then(|result| Some(result.ok()?.time)).unwrap_or_default();
        Ok(Self { cases: all, start, least_limit: SHORTEST_LIMIT + TIMES_START * start_up })
    }

    pub(super) fn len(&self) -> usize {
        self.cases.len()
    }

    fn hurried(&self, mut rules: Rules, reference_time: Duration) -> Rules {
        rules.limits.time =
            rules.limits.time.min(self.least_limit + TIMES_REFERENCE * reference_time);
        rules
    }

    /// A find is small, so the reference takes at most a fifth of a second on it.
    pub(super) fn rules_for_finds(&self, grader: &Grader) -> Rules {
        self.hurried(grader.rulebook.rules(), Duration::from_millis(200))
    }

    pub(super) fn kill(
        &self,
        grader: &Grader,
        mutant: &Program,
        runner: &mut dyn Runner,
    ) -> Result<bool> {
        self.until_failure(grader, runner, |input, expected, rules, runner| {
            self.fails(grader, mutant, input, expected, rules, runner).map(Some)
        })
    }

    /// Has the unchanged program's server run the mutant. Where that kills nothing, the mutant must be built.
    pub(super) fn kill_unbuilt(
        &self,
        grader: &Grader,
        unchanged: &Program,
        edit: &Edit,
        runner: &mut dyn Runner,
    ) -> Result<bool> {
        Ok(self.start == Start::Warm
            && self.until_failure(grader, runner, |input, expected, rules, runner| {
                Ok(
                    match grader.jury.verdict_with_edit(
                        unchanged,
                        edit,
                        (input, expected),
                        rules,
                        runner,
                    )? {
                        Some(Verdict::Ac) => Some(false),
                        Some(Verdict::Wa | Verdict::Re) => Some(true),
                        _ => None,
                    },
                )
            })?)
    }

    /// Tries the cases until `fails` returns `Some(true)`. `None` means that it can't tell, and ends the loop.
    fn until_failure(
        &self,
        grader: &Grader,
        runner: &mut dyn Runner,
        fails: impl Fn(&Input, &Blob, &Rules, &mut dyn Runner) -> Result<Option<bool>>,
    ) -> Result<bool> {
        let mut order = Vec::from_iter(&self.cases);
        order.sort_by_cached_key(|case| Reverse(case.kills.load(Ordering::Relaxed)));
        for RankedCase { case, input, expected, rules, time, kills } in order {
            let input = match input {
                Some(kept) => kept,
                None => &grader.jury.case_input(case, rules, runner)?,
            };
            match fails(input, expected, &self.hurried(rules.clone(), *time), runner)? {
                Some(false) => {}
                Some(true) => {
                    kills.fetch_add(1, Ordering::Relaxed);
                    return Ok(true);
                }
                None => break,
            }
        }
        Ok(false)
    }

    /// An answer that may be another right one kills nothing.
    pub(super) fn fails(
        &self,
        grader: &Grader,
        mutant: &Program,
        input: &Input,
        expected: &Blob,
        rules: &Rules,
        runner: &mut dyn Runner,
    ) -> Result<bool> {
        let attempt = grader.jury.grade(mutant, input, expected, rules, self.start, runner)?;
        match attempt.verdict() {
            Verdict::Skip => Err(Error::interrupted()),
            Verdict::Je if attempt.is_undecided || attempt.difference.is_some() => Ok(false),
            Verdict::Je => Err(Error::new(
                attempt.failure.map(|failure| failure.message).unwrap_or_default(),
                "mend that, since it happens on a mutant's output",
            )),
            verdict => Ok(verdict != Verdict::Ac),
        }
    }
}
