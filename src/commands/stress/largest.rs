//! When a search tries the largest inputs, and what has come of them.

use std::collections::VecDeque;
use std::time::Duration;

use crate::inputs::Extreme;

/// The largest inputs come after this many runs, and always after a few small inputs, whose faults
/// are easier to read.
pub(super) const RUNS_BEFORE: u64 = 14;
const FIRST_ARRANGEMENTS: [Extreme; 4] =
    [Extreme::Random, Extreme::Ascending, Extreme::Highest, Extreme::Descending];
const LATER_ARRANGEMENTS: [Extreme; 3] = [Extreme::Lowest, Extreme::Alternating, Extreme::Random];

/// Only this many of the largest inputs are tried at once, because each may take hundreds of
/// megabytes.
const AT_ONCE: usize = 2;

#[derive(Default)]
pub(super) struct Schedule {
    due: VecDeque<Extreme>,
    /// The run at which more of the largest inputs become due.
    pub next: u64,
    /// How many of the largest inputs have been made. `valid` counts those that were valid.
    made: u64,
    pub valid: u64,
    /// The size of the shortest rejected input. An input that couldn't be made counts as endless.
    rejected_bytes: Option<u64>,
    pub time: Duration,
}

impl Schedule {
    pub(super) fn after_cases(cases: usize) -> Self {
        Self { next: RUNS_BEFORE.saturating_sub(cases as u64).max(4), ..Self::default() }
    }

    pub(super) fn never() -> Self {
        Self { next: u64::MAX, ..Self::default() }
    }

    /// The largest inputs to try now, each with its number. They may use a fifth of the search's
    /// `duration`, and beyond that only as much time as the other inputs have had.
    pub(super) fn due(
        &mut self,
        run: u64,
        elapsed: Duration,
        duration: Option<Duration>,
    ) -> Vec<(u64, Extreme)> {
        if run >= self.next && self.due.is_empty() {
            self.due.extend(if self.valid == 0 {
                &FIRST_ARRANGEMENTS[..]
            } else {
                &LATER_ARRANGEMENTS
            });
            // If all were rejected, the next ones come sooner, because the search may soon guess
            // the missing rule.
            self.next = if self.made > 0 && self.valid == 0 { 2 } else { 8 } * run.max(48);
        }
        let has_time =
            duration.is_none_or(|all| self.time <= all / 5 + elapsed.saturating_sub(self.time));
        (self.made..)
            .zip(self.due.iter().copied())
            .take(if has_time { AT_ONCE } else { 0 })
            .collect()
    }

    /// Records that the first due input has been tried. `bytes` is its size, if it could be made in
    /// full.
    pub(super) fn note(&mut self, bytes: Option<u64>, is_valid: bool) {
        self.due.pop_front();
        self.made += 1;
        match bytes {
            Some(_) if is_valid => self.valid += 1,
            _ => {
                self.rejected_bytes =
                    self.rejected_bytes.into_iter().chain([bytes.unwrap_or(u64::MAX)]).min()
            }
        }
    }

    /// Whether none of the largest inputs was valid, and no other valid input came near their size.
    pub(super) fn were_missed(&self, largest_valid_bytes: u64) -> bool {
        self.valid == 0 && self.rejected_bytes.is_some_and(|bytes| largest_valid_bytes < bytes / 2)
    }
}
