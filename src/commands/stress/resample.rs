//! Looks for a smaller failure among more of a generator's inputs, where none can be made by shrinking.

use super::search::{BATCH, Search};
use super::sources::from_generator;
use super::trial::{Find, Tried};
use super::{Progress, Stress};
use crate::base::{Result, Verdict};
use crate::grade::pool::Pool;

const EXTRA_RUNS: u64 = 300;

/// Runs the generator some more times, and returns the shortest of its inputs that fail in the same
/// way.
pub(super) fn smaller_find(
    search: &mut Search,
    stress: &Stress,
    first: &Find,
    pool: &mut Pool,
) -> Result<Option<Find>> {
    let mut best: Option<Find> = None;
    let mut left = if first.failure.verdict == Verdict::Tle { BATCH / 4 } else { EXTRA_RUNS }
        .min(search.runs_left(stress));
    while left > 0 && !pool.is_cancelled() && !search.is_out_of_time(stress) {
        let (count, bytes) = (left.min(BATCH), best.as_ref().unwrap_or(first).input.text.len());
        (stress.listener)(Progress::Shrinking { bytes });
        let finds = pool.map(count as usize, |turn| {
            let input = from_generator(stress, search.next_index + turn.index as u64, turn.runner)?;
            let Some(input) = input.filter(|input| input.text.len() < bytes) else {
                return Ok(None);
            };
            Ok(match stress.trial.run(&input, stress.trial.start, turn.runner)? {
                Tried::Failed(find) if find.failure.verdict == first.failure.verdict => Some(*find),
                _ => None,
            })
        })?;
        best = finds.into_iter().flatten().min_by_key(|find| find.input.text.len()).or(best);
        search.next_index += count;
        left -= count;
    }
    Ok(best)
}
