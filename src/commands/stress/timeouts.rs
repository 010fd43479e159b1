//! Settles a timeout under the search's own short limit, which `trial` derives from the reference's time.
//!
//! An endless loop shows on a small input, so it is shrunk under the short limit and costs the real one only once.

use std::time::{Duration, Instant};

use super::find::Find;
use super::reference_budget::InputSize;
use super::search::Search;
use super::trial::Tried;
use super::{Counterexample, Stress};
use crate::base::{Result, Verdict};
use crate::grade::Start;
use crate::grade::pool::Pool;

const TIME_FOR_SHRINKING: Duration = Duration::from_secs(4);

pub(super) enum Settled {
    /// The input is shrunk, and the solution exceeds the real time limit on it.
    Hang(Counterexample),
    /// A failure under the real limit, which is yet to be confirmed and shrunk.
    Failure(Find),
    /// The solution is only slow, and the search goes on with a longer limit.
    NoFailure,
}

pub(super) fn settle(
    stress: &mut Stress,
    first: Find,
    search: &mut Search,
    pool: &mut Pool,
) -> Result<Settled> {
    let (started, first_bytes) = (Instant::now(), first.input.text.len());
    let smaller = stress.smaller_start(&first, pool)?;
    let start = smaller.as_ref().unwrap_or(&first);
    if !start.is_provisional {
        return Ok(Settled::Failure(smaller.unwrap_or(first)));
    }
    let real = stress.trial.unhurried();
    if InputSize::of(&start.input).is_small() && real.jury.schema.accepts(&start.input.values) {
        let deadline = Instant::now() + TIME_FOR_SHRINKING;
        let (finds, minimality) = stress.reduce(start, deadline, search, pool)?;
        let smallest = finds.last().unwrap_or(start);
        match real.against(
            &smallest.input,
            smallest.expected.share()?,
            Start::Fresh,
            pool.runner(),
        )? {
            Tried::Failed(find) if find.failure.verdict == Verdict::Tle => {
                let (find, growth, hash_seed) = (*find, None, None);
                let found = Counterexample { find, minimality, first_bytes, growth, hash_seed };
                return Ok(Settled::Hang(found));
            }
            Tried::Failed(find) => return Ok(Settled::Failure(*find)),
            _ => {}
        }
    }
    if !first.is_provisional {
        return Ok(Settled::Failure(first));
    }
    let time = match real.run(&first.input, Start::Fresh, pool.runner())? {
        Tried::Failed(find) => return Ok(Settled::Failure(*find)),
        Tried::Unjudged(error) => return Err(error),
        Tried::Passed(pass) => pass.time,
        _ => Duration::ZERO,
    };
    log::debug!("the solution is slow but within its limit, so the search waits longer for it");
    stress.trial.make_room_for(time.max(stress.trial.least_limit.unwrap_or_default() / 4));
    search.time_given_up += started.elapsed();
    Ok(Settled::NoFailure)
}
