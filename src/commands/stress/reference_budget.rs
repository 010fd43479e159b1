//! How long a search waits for the reference, and which inputs it no longer asks it about. A brute force
//! can't finish a large input, and waiting for it again and again would use up the search.

use std::time::Duration;

use crate::grade::Input;
use crate::inputs::{USUAL_CELLS, Value};

const LEAST_TIME: Duration = Duration::from_secs(2);

/// What makes an input slow: many values, or a large one.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct InputSize {
    pub cells: usize,
    magnitude: u64,
}

#[derive(Clone, Default)]
pub(super) struct ReferenceBudget {
    /// How long to wait for one answer. This is `None` until the reference has first answered, and
    /// until then the reference gets its full limit.
    pub time: Option<Duration>,
    /// The most cells and the largest number that the reference has coped with.
    answered: InputSize,
    /// The reference isn't asked about an input that reaches any of these in both cells and
    /// magnitude.
    ceilings: Vec<InputSize>,
}

impl InputSize {
    const TINY: Self = Self { cells: 8, magnitude: 16 };
    pub(super) const SMALL: Self = Self { cells: 200, magnitude: 1000 };

    pub(super) fn of(input: &Input) -> Self {
        let start = if input.values.is_empty() {
            input.text.slice(0, 4096).unwrap_or_default()
        } else {
            Default::default()
        };
        let words = String::from_utf8_lossy(&start);
        let written = words.split_whitespace().filter_map(|word| word.parse().ok());
        let numbers =
            input.values.iter().flat_map(Value::leaves).filter_map(Value::as_int).chain(written);
        Self { cells: input.cells(), magnitude: numbers.map(i64::unsigned_abs).max().unwrap_or(0) }
    }

    /// Whether the input is so small that even a brute force must answer it.
    pub(super) fn is_tiny(self) -> bool {
        self.cells <= Self::TINY.cells && self.magnitude <= Self::TINY.magnitude
    }

    /// Whether a timeout on it comes from an endless loop more likely than from its size.
    pub(super) fn is_small(self) -> bool {
        self.cells <= Self::SMALL.cells && self.magnitude <= Self::SMALL.magnitude
    }

    pub(super) fn is_large(self) -> bool {
        self.cells > USUAL_CELLS
    }
}

impl ReferenceBudget {
    pub(super) fn covers(&self, size: InputSize) -> bool {
        let reaches = |ceiling: &InputSize| {
            size.cells >= ceiling.cells && size.magnitude >= ceiling.magnitude
        };
        size.is_tiny() || !self.ceilings.iter().any(reaches)
    }

    /// `share` is how long the search can afford to wait for one answer.
    pub(super) fn note_answer(&mut self, size: InputSize, time: Duration, share: Duration) {
        self.time.get_or_insert(share.max(LEAST_TIME).max(4 * time));
        let InputSize { cells, magnitude } = self.answered;
        self.answered =
            InputSize { cells: cells.max(size.cells), magnitude: magnitude.max(size.magnitude) };
    }

    /// Records that the reference was too slow for an input. Whichever measure exceeds what the
    /// reference has coped with gets the blame. The new ceiling is well below the input, because
    /// each timeout costs seconds.
    pub(super) fn give_up_on(&mut self, size: InputSize) {
        let fewer = size.cells / if size.is_large() { 8 } else { 2 };
        // The new bound is halfway, in digits, to the largest number that the reference has coped
        // with.
        let lower = (size.magnitude.isqrt() * self.answered.magnitude.max(1).isqrt())
            .min(size.magnitude / 2);
        let is_long = size.cells > self.answered.cells.max(InputSize::TINY.cells);
        self.ceilings.push(
            match (is_long, size.magnitude > self.answered.magnitude.max(InputSize::TINY.magnitude))
            {
                (true, false) => InputSize { cells: fewer, magnitude: 0 },
                (false, true) => InputSize { cells: 0, magnitude: lower },
                (true, true) => {
                    InputSize { cells: fewer, magnitude: lower.min(self.answered.magnitude + 1) }
                }
                (false, false) => InputSize { cells: fewer, magnitude: lower },
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_new_in_a_slow_input_is_blamed() {
        let size = |cells, magnitude| InputSize { cells, magnitude };
        let mut budget = ReferenceBudget::default();
        budget.note_answer(size(30, 20), Duration::ZERO, Duration::ZERO);
        budget.give_up_on(size(12, 1_000_000_000));
        assert!(budget.covers(size(500, 99)) && !budget.covers(size(2, 1_000_000)));
        budget.give_up_on(size(80, 3));
        assert!(budget.covers(size(39, 99)) && !budget.covers(size(40, 1)));
    }
}
