//! A search on behalf of `judge generate` or of the mutants, which want only the input.

use std::time::Duration;

use super::doubts::Doubts;
use super::search::Search;
use super::session::USUAL_DURATION;
use super::timeouts::{self, Settled};
use super::trial::{Answers, Trial};
use super::{Numbers, Stress, TIME_FOR_A_GLANCE, TIME_FOR_SHRINKING};
use crate::base::{Error, Minimality, Premise, Result, Rules, Verdict};
use crate::grade::grader::Grader;
use crate::grade::pool::Pool;
use crate::grade::{Input, Start};
use crate::toolchain::Program;

const MOST_RUNS: u64 = 10_000;

#[derive(Clone, Copy)]
pub(crate) enum Effort {
    Thorough,
    /// One search of many, with its most runs and its time. It has no large inputs.
    Brief(u64, Duration),
}

pub(crate) struct CaseSearch<'a> {
    pub grader: &'a Grader<'a>,
    pub solution: &'a Program,
    pub reference: &'a Program,
    /// The generator with its arguments. Without one, inputs come from the grader's declaration.
    pub generator: Option<(&'a Program, &'a [String])>,
    pub rules: Rules,
    pub seed: u64,
    pub effort: Effort,
    pub numbers: Numbers,
}

impl CaseSearch<'_> {
    /// An input on which the solution surely fails, and every time, if one is found.
    pub(crate) fn run(self, pool: &mut Pool) -> Result<Option<Input>> {
        let Self { grader, solution, reference, generator, rules, seed, effort, numbers } = self;
        let (most_runs, duration, is_brief) = match effort {
            Effort::Thorough => (MOST_RUNS, USUAL_DURATION, false),
            Effort::Brief(runs, duration) => (runs, duration, true),
        };
        let doubts = Doubts::new(grader.problem, &grader.jury, generator.is_some());
        let mut stress = Stress {
            trial: Trial::new(
                &grader.jury,
                solution,
                Answers::Reference(reference),
                rules,
                &doubts,
            ),
            generator,
            rulebook: grader.rulebook,
            cases: &[],
            seed,
            most_runs: Some(most_runs),
            duration: Some(duration),
            is_brief,
            time_for_shrinking: if is_brief {
                duration.max(TIME_FOR_A_GLANCE)
            } else {
                TIME_FOR_SHRINKING
            },
            numbers,
            listener: &|_| {},
        };
        let (mut search, mut in_doubt) = (Search::new(&stress), None);
        while let Some(first) = search.next_find(&mut stress, pool)? {
            if let Some(Premise { what, next_step, .. }) = first.premises.first() {
                let cause = format!("an input that it fails on counts only if {what}");
                in_doubt = Some(Error::undecided(cause, next_step));
                search.wants_sure_find = true;
                continue;
            }
            let first = match timeouts::settle(&mut stress, first, &mut search, pool)? {
                Settled::Hang(found) => return Ok(Some(found.find.input)),
                Settled::Failure(find) => find,
                Settled::NoFailure => continue,
            };
            // The shortest input that times out does so only barely, and not on every machine.
            if first.failure.verdict == Verdict::Tle {
                return Ok(Some(first.input));
            }
            match stress.minimise(first, &mut search, pool)? {
                Some(found)
                    if found.minimality != Minimality::Flaky && found.hash_seed.is_none() =>
                {
                    return Ok(Some(found.find.input));
                }
                _ => stress.trial.start = Start::Fresh,
            }
        }
        if is_brief && in_doubt.is_none() && !pool.is_cancelled() {
            search.conclude(&stress)?;
        }
        let differs = (search.tally.differed > 0).then(|| {
            Error::undecided(
                "its answers differ from the reference's, but several may be right",
                "set `checker` in judge.toml; `judge init --checker` starts one",
            )
        });
        in_doubt.or(differs).map_or(Ok(None), Err)
    }
}
