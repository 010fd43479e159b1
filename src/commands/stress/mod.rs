//! Searches for an input on which the solution and the reference disagree, and shrinks it. `cli` calls it
//! for `judge stress`, and `generate` and `mutants` to find the cases that a suite lacks.
//!
//! `doubts` says whether such a find is sure. If it isn't, the search goes on to look for one that is.
//!
//! Every choice follows from the seed and from the results of earlier batches, and a batch counts up
//! to its first failure. So the result is the same with any number of threads, as long as no time
//! limit decides: the search's own, the share of it that the largest inputs get, or the reference's.

mod case_search;
mod confirm;
mod corpus;
mod doubts;
mod find;
mod growth;
mod largest;
mod reference_budget;
mod rerun;
mod round;
mod save;
mod search;
mod session;
mod several;
mod slower;
mod slowest;
mod sources;
mod supply;
mod timeouts;
mod timings;
mod trial;
mod uniqueness;

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

pub(crate) use case_search::{CaseSearch, Effort};
pub(crate) use doubts::Doubts;
use find::Find;
pub(crate) use round::Goal;
pub(crate) use session::stress;
use trial::{Answers, Trial};

use crate::base::{Error, Growth, Minimality, Result, Verdict};
use crate::grade::pool::Pool;
use crate::grade::{Input, Start};
use crate::inputs::{Stream, rng_for, sample};
use crate::load::Rulebook;
use crate::load::cases::Case;
use crate::toolchain::Program;
use confirm::Confirmed;
use reference_budget::InputSize;
use rerun::Rerun;
use search::Search;
pub(crate) use supply::Numbers;
use timeouts::Settled;

struct Stress<'a> {
    trial: Trial<'a>,
    /// The generator with its arguments, in which `{seed}` stands for each run's seed.
    generator: Option<(&'a Program, &'a [String])>,
    rulebook: Rulebook<'a>,
    cases: &'a [Case],
    seed: u64,
    most_runs: Option<u64>,
    duration: Option<Duration>,
    /// It only adds to another search, so it has no large inputs, and needn't test anything.
    is_brief: bool,
    time_for_shrinking: Duration,
    numbers: Numbers,
    listener: &'a (dyn Fn(Progress) + Sync),
}

enum Progress {
    Searching { runs: u64 },
    Shrinking { bytes: u64 },
    Timing { bytes: u64 },
    Passed { bytes: u64, time: Duration, is_warm: bool },
    Warning(String),
}

/// A find once it is confirmed and shrunk.
struct Counterexample {
    find: Find,
    minimality: Minimality,
    first_bytes: u64,
    growth: Option<Growth>,
    /// Present if the input fails only with some values of `PYTHONHASHSEED`, such as this one.
    hash_seed: Option<u32>,
}

const TIME_FOR_SHRINKING: Duration = Duration::from_secs(60);

/// How long the reference gets for an answer that no verdict depends on.
const TIME_FOR_A_GLANCE: Duration = Duration::from_secs(1);

/// How long small inputs are tried in place of a large one that fails.
const TIME_FOR_SMALL_INPUTS: Duration = Duration::from_millis(1500);

/// A solution that takes longer than this on a find gets few runs beyond the regular steps of shrinking.
const SLOW_RUN: Duration = Duration::from_millis(200);

/// So many more inputs are given to a reference that has printed nothing yet, before it is refused.
const SILENT_RUNS: u64 = 50;

impl Counterexample {
    /// `None` if it fails only in a warm runtime.
    fn of(repeats: Confirmed, minimality: Minimality, first_bytes: u64) -> Option<Self> {
        let (find, minimality, hash_seed) = match repeats {
            Confirmed::Always(find) => (find, minimality, None),
            Confirmed::WithHashSeed(find, seed) => (find, minimality, Some(seed)),
            Confirmed::Sometimes(find) => (find, Minimality::Flaky, None),
            Confirmed::OnlyWarm => return None,
        };
        Some(Self { find, minimality, first_bytes, growth: None, hash_seed })
    }
}

impl Stress<'_> {
    /// Returns a sure counterexample if the search finds one, and else the first one in doubt, if any.
    fn run(&mut self, search: &mut Search, pool: &mut Pool) -> Result<Option<Counterexample>> {
        let mut best = self.next_counterexample(search, pool)?;
        self.refuse_silent_reference(search, best.is_some(), pool)?;
        while best.as_ref().is_some_and(|found| !found.find.is_sure()) {
            log::debug!("the find depends on a guess, so the search goes on for a sure one");
            search.wants_sure_find = true;
            match self.next_counterexample(search, pool) {
                Ok(Some(found)) if found.find.is_sure() => best = Some(found),
                Ok(Some(_)) => search.tally.doubted += 1,
                Ok(None) => break,
                Err(error) => {
                    (self.listener)(Progress::Warning(format!(
                        "the search for a sure find ended: {error}"
                    )));
                    break;
                }
            }
        }
        Ok(best)
    }

    fn next_counterexample(
        &mut self,
        search: &mut Search,
        pool: &mut Pool,
    ) -> Result<Option<Counterexample>> {
        loop {
            let mut first = search.next_find(self, pool)?;
            if first.is_none() {
                first = search.slowest.rerun_afresh(&self.trial, pool.runner())?;
                // What fails afresh has passed warm, so no warm run can be trusted.
                self.trial.start = Start::Fresh;
            }
            let Some(first) = first.or_else(|| search.set_aside.take()) else { return Ok(None) };
            let first_bytes = first.input.text.len();
            let found = match timeouts::settle(self, first, search, pool)? {
                Settled::Hang(found) => Some(found),
                Settled::Failure(find) => self.minimise(find, search, pool)?,
                Settled::NoFailure => continue,
            };
            if let Some(found) = found {
                return Ok(Some(Counterexample { first_bytes, ..found }));
            }
            self.trial.start = Start::Fresh;
        }
    }

    /// A small input that fails like this one, if it is large.
    fn smaller_start(&self, first: &Find, pool: &mut Pool) -> Result<Option<Find>> {
        let size = InputSize::of(&first.input);
        let is_large =
            size.cells > InputSize::SMALL.cells || first.is_provisional && !size.is_small();
        if !is_large
            || first.input.values.is_empty()
            || first.is_sure() && self.trial.doubts.cover_every_input()
        {
            return Ok(None);
        }
        let mut rerun = Rerun::new(self, first, Instant::now() + TIME_FOR_SMALL_INPUTS, pool);
        rerun.try_small_inputs()?;
        Ok(rerun.finds.pop())
    }

    /// A reference that prints nothing would pass a solution that does the same, and fail any other.
    /// An empty answer may be right for some inputs, so the reference is first asked about more.
    fn refuse_silent_reference(
        &self,
        search: &Search,
        has_find: bool,
        pool: &mut Pool,
    ) -> Result<()> {
        let Trial { jury, answers, ref reference_has_printed, .. } = self.trial;
        let is_silent =
            |pool: &Pool| !reference_has_printed.load(Ordering::Relaxed) && !pool.is_cancelled();
        let was_asked = (search.has_checked || has_find) && !self.is_brief;
        if !was_asked || !matches!(answers, Answers::Reference(_)) || jury.has_own_judge() {
            return Ok(());
        }
        let mut has_answered = search.has_checked;
        for run in (0..SILENT_RUNS).map(|number| 4 * number) {
            if !is_silent(pool) {
                break;
            }
            let input = match self.generator {
                Some(_) => sources::from_generator(self, run, pool.runner()).unwrap_or_default(),
                None => {
                    let made =
                        sample(&jury.schema, run, &mut rng_for(self.seed, Stream::Ordinary, run));
                    made.ok().and_then(|made| Some(Input::of(&jury.schema, made.draft?)))
                }
            };
            let Some(input) = input else { continue };
            match self.trial.answer(&input, Some(TIME_FOR_A_GLANCE), pool.runner())? {
                Some(_) => has_answered = true,
                None => break,
            }
        }
        match has_answered && is_silent(pool) {
            true => Err(Error::new(
                "the reference printed nothing on every input",
                "make it print its answer, or name the file that it writes with --output-file",
            )),
            false => Ok(()),
        }
    }

    /// Confirms and shrinks a find. Returns `None` if it fails only in a warm runtime.
    fn minimise(
        &mut self,
        first: Find,
        search: &mut Search,
        pool: &mut Pool,
    ) -> Result<Option<Counterexample>> {
        let (first_bytes, is_timeout) =
            (first.input.text.len(), first.failure.verdict == Verdict::Tle);
        if is_timeout {
            self.trial = self.trial.unhurried();
        }
        let growth::Measured { shorter, growth } = match is_timeout
            && !first.input.values.is_empty()
            && self.trial.jury.schema.accepts(&first.input.values)
        {
            true => growth::measure(self, &first, pool.runner())?,
            false => growth::Measured::default(),
        };
        let repeats = match shorter {
            // The shorter input timed out in a fresh process, as the longer one had before it.
            Some(shorter) if shorter.can_replace(&first) => Confirmed::Always(shorter),
            // What it shrinks to is confirmed below.
            _ if !is_timeout && !first.attempt.is_warm => Confirmed::Always(first),
            _ => self.trial.confirm(first, 1, pool)?,
        };
        let Some(found) = Counterexample::of(repeats, Minimality::Unfinished, first_bytes) else {
            return Ok(None);
        };
        let is_too_slow = is_timeout
            && !found.find.input.values.is_empty()
            && (growth.is_some() || found.find.input.cells() > InputSize::SMALL.cells);
        if found.minimality == Minimality::Flaky || is_too_slow {
            return Ok(Some(Counterexample { growth, ..found }));
        }
        if !self.trial.jury.schema.accepts(&found.find.input.values) {
            return Ok(Some(Counterexample { minimality: Minimality::SmallestFound, ..found }));
        }
        self.shrink_and_confirm(found, search, pool).map(Some)
    }

    /// Near a limit such as the depth of recursion, what fails warm may pass afresh. Shrinking then goes on
    /// in fresh processes, from the smallest find that holds there.
    fn shrink_and_confirm(
        &mut self,
        mut found: Counterexample,
        search: &mut Search,
        pool: &mut Pool,
    ) -> Result<Counterexample> {
        let deadline = rerun::deadline(self, &found.find);
        loop {
            let (mut finds, minimality) = self.reduce(&found.find, deadline, search, pool)?;
            let smallest = finds.pop().map_or_else(|| found.find.share(), Ok)?;
            let ran_warm = smallest.attempt.is_warm;
            let confirmed = self.trial.confirm(smallest, confirm::REPEATS, pool)?;
            match Counterexample::of(confirmed, minimality, found.first_bytes) {
                Some(reduced) if reduced.minimality != Minimality::Flaky || !ran_warm => {
                    return Ok(reduced);
                }
                _ => self.trial.start = Start::Fresh,
            }
            while let Some(larger) = finds.pop() {
                if let Confirmed::Always(find) = self.trial.confirm(larger, 1, pool)? {
                    found.find = find;
                    break;
                }
            }
        }
    }

    /// Gives smaller finds, the smallest last.
    fn reduce(
        &self,
        first: &Find,
        deadline: Instant,
        search: &mut Search,
        pool: &mut Pool,
    ) -> Result<(Vec<Find>, Minimality)> {
        let Trial { jury, solution, answers, .. } = self.trial;
        if jury.schema.inputs.is_empty() && !jury.has_validator() {
            return Ok((
                Vec::from_iter(search.smaller_find(self, first, pool)?),
                Minimality::SmallestFound,
            ));
        }
        // Only an existing case is sure then, and any smaller input would be in doubt.
        if first.is_sure() && self.trial.doubts.cover_every_input() {
            return Ok((Vec::new(), Minimality::SmallestFound));
        }
        let is_quick = solution.starts_quickly()
            && !matches!(answers, Answers::Reference(reference) if !reference.starts_quickly());
        let escapes = match first.failure.verdict {
            Verdict::Tle => 0,
            _ if first.attempt.outcome.cpu > SLOW_RUN => 8,
            _ if is_quick => 300,
            _ => 32,
        };
        let mut rerun = Rerun::new(self, first, deadline, pool);
        let is_small = rerun.shrink(escapes)?;
        Ok((
            rerun.finds,
            if is_small && !rerun.was_cut_short {
                Minimality::Minimal
            } else {
                Minimality::Unfinished
            },
        ))
    }
}

#[cfg(test)]
mod tests;
