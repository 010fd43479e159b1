//! Searches for an input on which the solution and the reference disagree, and shrinks it.
//!
//! Every choice follows from the seed and from the results of earlier batches, and a batch counts up
//! to its first failure. So the result is the same with any number of threads, as long as no time
//! limit decides: the search's own, the share of it that the largest inputs get, or the reference's.

mod case_search;
mod confirm;
mod corpus;
mod growth;
mod largest;
mod reference_budget;
mod rerun;
mod save;
mod search;
mod session;
mod slowest;
mod sources;
mod supply;
mod timings;
mod trial;

use std::time::{Duration, Instant};

pub(crate) use case_search::CaseSearch;
pub(crate) use session::{Goal, Searched, stress};
use trial::{Answers, Find, Trial};

use crate::base::{Growth, Minimality, Result, SlowestInput, Tally, Verdict};
use crate::grade::Start;
use crate::grade::pool::Pool;
use crate::load::Rulebook;
use crate::load::cases::Case;
use crate::toolchain::Program;
use confirm::Confirmed;
use rerun::Rerun;
use search::Search;

struct Stress<'a> {
    trial: Trial<'a>,
    /// The generator with its arguments, in which `{seed}` stands for each run's seed.
    generator: Option<(&'a Program, &'a [String])>,
    rulebook: Rulebook<'a>,
    cases: &'a [Case],
    seed: u64,
    most_runs: Option<u64>,
    duration: Option<Duration>,
    listener: &'a (dyn Fn(Progress) + Sync),
}

enum Progress {
    Searching { runs: u64 },
    Shrinking { bytes: u64 },
    Timing { bytes: u64 },
    Passed { bytes: u64, time: Duration },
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

enum Ending {
    Found(Box<Counterexample>),
    Nothing(Option<SlowestInput>),
}

/// A timeout on more cells than this comes from their number, and isn't shrunk step by step.
const MOST_CELLS_OF_A_HANG: usize = 200;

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
    fn run(&mut self, pool: &mut Pool) -> Result<(Tally, Ending)> {
        let mut search = Search::new(self);
        loop {
            let mut first = search.next_find(self, pool)?;
            if first.is_none() {
                first = search.slowest.rerun_afresh(&self.trial, pool.runner())?;
                // What fails afresh has passed warm, so no warm run can be trusted.
                self.trial.start = Start::Fresh;
            }
            let Some(first) = first else {
                return Ok((search.tally, Ending::Nothing(search.slowest.fresh)));
            };
            if let Some(found) = self.pursue(first, &mut search, pool)? {
                return Ok((search.tally, Ending::Found(found.into())));
            }
            self.trial.start = Start::Fresh;
        }
    }

    /// `None` if it fails only in a warm runtime.
    fn pursue(
        &mut self,
        first: Find,
        search: &mut Search,
        pool: &mut Pool,
    ) -> Result<Option<Counterexample>> {
        let (first_bytes, is_timeout) =
            (first.input.text.len(), first.failure.verdict == Verdict::Tle);
        let growth::Measured { shorter, growth } = match is_timeout
            && !first.input.values.is_empty()
            && self.trial.jury.schema.is_kept_by(&first.input.values)
        {
            true => growth::measure(self, &first, pool.runner())?,
            false => growth::Measured::default(),
        };
        let repeats = match shorter {
            // The shorter input timed out in a fresh process, as the longer one had before it.
            Some(shorter) => Confirmed::Always(shorter),
            // What it shrinks to is confirmed below.
            None if !is_timeout && !first.attempt.is_warm => Confirmed::Always(first),
            None => self.trial.confirm(first, 1)?,
        };
        let Some(found) = Counterexample::of(repeats, Minimality::Unfinished, first_bytes) else {
            return Ok(None);
        };
        let is_too_slow = is_timeout
            && !found.find.input.values.is_empty()
            && (growth.is_some() || found.find.input.cells() > MOST_CELLS_OF_A_HANG);
        let can_shrink = self.trial.jury.schema.is_kept_by(&found.find.input.values);
        if found.minimality == Minimality::Flaky || is_too_slow || !can_shrink {
            return Ok(Some(Counterexample { growth, ..found }));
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
            let confirmed = self.trial.confirm(smallest, confirm::REPEATS)?;
            match Counterexample::of(confirmed, minimality, found.first_bytes) {
                Some(reduced) if reduced.minimality != Minimality::Flaky || !ran_warm => {
                    return Ok(reduced);
                }
                _ => self.trial.start = Start::Fresh,
            }
            while let Some(larger) = finds.pop() {
                if let Confirmed::Always(find) = self.trial.confirm(larger, 1)? {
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
                Vec::from_iter(sources::smaller_find(search, self, first, pool)?),
                Minimality::SmallestFound,
            ));
        }
        let is_quick = solution.starts_quickly()
            && !matches!(answers, Answers::Reference(reference) if !reference.starts_quickly());
        let escapes = match first.failure.verdict {
            Verdict::Tle => 0,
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
