//! Searches for an input on which the solution and the reference disagree, and shrinks it.
//!
//! Every choice follows from the seed and from the results of earlier batches, and a batch counts up
//! to its first failure. So the result is the same with any number of threads.

mod changes;
mod confirm;
mod corpus;
mod generate;
mod growth;
mod mutate;
mod patience;
mod rerun;
mod resample;
mod save;
mod search;
mod session;
mod shrink;
mod shrink_text;
mod shrinker;
mod slowest;
mod sources;
mod supply;
mod timings;
mod trial;

use std::time::Duration;

pub(crate) use session::{Goal, Searched, stress};
use trial::{Answers, Find, Trial};

use crate::config::Rulebook;
use crate::engine::Start;
use crate::engine::pool::Pool;
use crate::model::{Growth, Minimality, Result, SlowestInput, Tally, Verdict};
use crate::program::Program;
use crate::suite::Case;
use confirm::Repeats;
use rerun::Rerun;
use search::Search;
use shrinker::Shrinker;

struct Stress<'a> {
    trial: Trial<'a>,
    generator: Option<&'a Program>,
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
    Warning(String),
}

/// A find once it is confirmed and shrunk.
struct Counterexample {
    find: Find,
    standing: Minimality,
    first_bytes: u64,
    growth: Option<Growth>,
    /// It fails only with some values of `PYTHONHASHSEED`, such as this.
    hash_seed: Option<u32>,
}

enum Outcome {
    Found(Box<Counterexample>),
    Nothing(Option<SlowestInput>),
}

/// A timeout on more cells than this comes from their number, and isn't shrunk step by step.
const MOST_CELLS_OF_A_HANG: usize = 200;

impl Counterexample {
    /// `None` if it fails only in a warm runtime.
    fn of(repeats: Repeats, standing: Minimality, first_bytes: u64) -> Option<Self> {
        let (find, standing, hash_seed) = match repeats {
            Repeats::Always(find) => (find, standing, None),
            Repeats::WithHashSeed(find, seed) => (find, standing, Some(seed)),
            Repeats::Sometimes(find) => (find, Minimality::Flaky, None),
            Repeats::OnlyWarm => return None,
        };
        Some(Self { find, standing, first_bytes, growth: None, hash_seed })
    }
}

impl Stress<'_> {
    fn run(&mut self, pool: &mut Pool) -> Result<(Tally, Outcome)> {
        let mut search = Search::new(self);
        while let Some(first) = search.next_find(self, pool)? {
            if let Some(found) = self.pursue(first, &mut search, pool)? {
                return Ok((search.tally, Outcome::Found(found.into())));
            }
            self.trial.start = Start::Fresh;
        }
        Ok((search.tally, Outcome::Nothing(search.slowest.conclude(&self.trial, pool.runner())?)))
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
        let growth::Measured { shorter, growth } =
            match is_timeout && !first.input.values.is_empty() {
                true => growth::measure(self, &first, pool.runner())?,
                false => growth::Measured::default(),
            };
        let repeats = match shorter {
            // That was its second timeout in a fresh process.
            Some(shorter) => Repeats::Always(shorter),
            // What it shrinks to is confirmed below.
            None if !is_timeout && !first.attempt.is_warm => Repeats::Always(first),
            None => self.trial.confirm(first, 1)?,
        };
        let Some(found) = Counterexample::of(repeats, Minimality::Unfinished, first_bytes) else {
            return Ok(None);
        };
        let is_too_slow = is_timeout
            && !found.find.input.values.is_empty()
            && (growth.is_some() || found.find.input.cells() > MOST_CELLS_OF_A_HANG);
        if found.standing == Minimality::Flaky || is_too_slow {
            return Ok(Some(Counterexample { growth, ..found }));
        }
        loop {
            let (smaller, standing) = self.reduce(&found.find, search, pool)?;
            let repeats =
                self.trial.confirm(smaller.unwrap_or(found.find.share()?), confirm::REPEATS)?;
            match Counterexample::of(repeats, standing, first_bytes) {
                None => self.trial.start = Start::Fresh,
                reduced => return Ok(reduced),
            }
        }
    }

    fn reduce(
        &self,
        first: &Find,
        search: &mut Search,
        pool: &mut Pool,
    ) -> Result<(Option<Find>, Minimality)> {
        let Trial { problem, solution, answers, .. } = self.trial;
        if problem.schema.inputs.is_empty() && !problem.has_validator() {
            return Ok((
                resample::smaller_find(search, self, first, pool)?,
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
        let mut rerun = Rerun::new(self, first, pool);
        let shrinker = &mut Shrinker::new(&mut rerun);
        let is_small = match problem.schema.inputs.is_empty() {
            true => shrink_text::shrink(shrinker).map(|()| true)?,
            false => shrink::shrink(&problem.schema, shrinker, self.seed, escapes)?,
        };
        Ok((
            rerun.best,
            if is_small && !rerun.was_cut_short {
                Minimality::Minimal
            } else {
                Minimality::Unfinished
            },
        ))
    }
}

/// The random numbers of one run.
fn rng_for(seed: u64, stream: u64, index: u64) -> fastrand::Rng {
    let key = blake3::hash(&[seed, stream, index].map(u64::to_le_bytes).concat());
    fastrand::Rng::with_seed(digest(&key))
}

fn digest(hash: &blake3::Hash) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|i| hash.as_bytes()[i]))
}

#[cfg(test)]
mod tests;
