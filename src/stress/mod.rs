//! Searches for an input on which the solution and the reference disagree, and shrinks it.
//!
//! Every choice follows from the seed and from the results of earlier batches, and a batch counts up
//! to its first failure. So the result is the same with any number of threads.

mod changes;
mod confirm;
mod dice;
mod draft;
mod edit;
mod fit;
mod generate;
mod mutate;
mod palette;
mod save;
mod search;
mod session;
mod shrink;
mod shrink_text;
mod shrinker;
mod sources;
mod trial;

use std::time::{Duration, Instant};

pub(crate) use session::{Goal, Searched, stress};
use trial::{Find, Trial};

use crate::config::Rulebook;
use crate::engine::Start;
use crate::engine::pool::Pool;
use crate::model::{Minimality, Result, Tally};
use crate::program::Program;
use crate::suite::Case;
use confirm::Repeats;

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
    Warning(String),
}

/// A find once it is confirmed and shrunk.
struct Counterexample {
    find: Find,
    standing: Minimality,
    first_bytes: u64,
}

impl Stress<'_> {
    fn run(mut self, pool: &mut Pool) -> Result<(Tally, Option<Counterexample>)> {
        let mut search = search::Search::new(Instant::now());
        loop {
            let Some(first) = search.next_find(&self, pool)? else {
                return Ok((search.tally, None));
            };
            let first_bytes = first.input.text.len();
            let (find, standing) = match self.trial.confirm(first)? {
                Repeats::Always(find) => self.reduce(find, &mut search, pool)?,
                Repeats::Sometimes(find) => (find, Minimality::Flaky),
                Repeats::OnlyWarm => {
                    self.trial.start = Start::Fresh;
                    continue;
                }
            };
            return Ok((search.tally, Some(Counterexample { find, standing, first_bytes })));
        }
    }

    fn reduce(
        &mut self,
        first: Find,
        search: &mut search::Search,
        pool: &mut Pool,
    ) -> Result<(Find, Minimality)> {
        let (smaller, standing) = if !self.trial.problem.schema.inputs.is_empty() {
            shrink::shrink(self, &first, pool)?
        } else if self.trial.problem.has_validator() {
            shrink_text::shrink(self, &first, pool)?
        } else {
            (search.smaller_find(self, &first, pool)?, Minimality::SmallestFound)
        };
        Ok(match self.trial.confirm(smaller.unwrap_or(first.share()?))? {
            Repeats::Always(find) => (find, standing),
            Repeats::Sometimes(find) => (find, Minimality::Flaky),
            Repeats::OnlyWarm => {
                self.trial.start = Start::Fresh;
                self.reduce(first, search, pool)?
            }
        })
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
