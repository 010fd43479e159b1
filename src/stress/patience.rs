//! How long a search waits for the reference, and which inputs it no longer asks it about. A brute force
//! can't finish a large input, and waiting for it again and again would use up the search.

use std::time::Duration;

use super::generate::USUAL_CELLS;
use crate::engine::Input;
use crate::schema::Value;

/// What makes an input slow: many values, or a large one.
#[derive(Debug, Clone, Copy)]
pub(super) struct Bulk {
    cells: usize,
    magnitude: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Patience {
    /// `None` until the reference has shown how quick it is; it then gets its full limit.
    pub time: Option<Duration>,
    /// An input that reaches this in either way goes unchecked.
    ceiling: Bulk,
}

impl Bulk {
    const TINY: Self = Self { cells: 8, magnitude: 16 };

    pub(super) fn of(input: &Input) -> Self {
        let numbers = input.values.iter().flat_map(Value::leaves).filter_map(Value::as_int);
        Self { cells: input.cells(), magnitude: numbers.map(i64::unsigned_abs).max().unwrap_or(0) }
    }

    /// Even a brute force must answer it.
    pub(super) fn is_tiny(self) -> bool {
        self.cells <= Self::TINY.cells && self.magnitude <= Self::TINY.magnitude
    }

    pub(super) fn is_large(self) -> bool {
        self.cells > USUAL_CELLS
    }
}

impl Patience {
    pub(super) const FULL: Self =
        Self { time: None, ceiling: Bulk { cells: usize::MAX, magnitude: u64::MAX } };

    pub(super) fn covers(&self, bulk: Bulk) -> bool {
        bulk.is_tiny() || bulk.cells < self.ceiling.cells && bulk.magnitude < self.ceiling.magnitude
    }

    /// Goes well below the input that the reference couldn't finish, since each such lesson takes seconds.
    pub(super) fn give_up_on(&mut self, Bulk { cells, magnitude }: Bulk) {
        let Bulk { cells: most_cells, magnitude: most_magnitude } = &mut self.ceiling;
        match cells {
            _ if cells > USUAL_CELLS => *most_cells = (*most_cells).min(cells / 8),
            _ if cells > Bulk::TINY.cells => {
                *most_cells = (*most_cells).min(cells / 2).max(Bulk::TINY.cells + 1)
            }
            _ if magnitude > 100_000_000 => {
                *most_magnitude = (*most_magnitude).min(magnitude.isqrt())
            }
            _ => *most_magnitude = (*most_magnitude).min(magnitude / 2),
        }
    }
}
