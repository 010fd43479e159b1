//! Makes a counterexample smaller, for `commands/stress`. It knows nothing of programs: a [`Predicate`]
//! says which inputs fail.
//!
//! The shrinker goes through lists of changes, and keeps each change after which the input still fails.
//! `values` and `changes` have the lists for a declared input, and `text` those for any other.

mod changes;
mod text;
mod values;

pub(crate) use text::text;
pub(crate) use values::{truncated, values};

use crate::base::Result;

/// The most rounds of simplifying values. Without a limit, a number could go down by tiny steps for
/// ever, as when only its remainder matters.
const MOST_SIMPLIFICATIONS: usize = 24;

/// Makes the candidate with this number, unless that change gives no valid and simpler input.
pub(crate) type Candidates<'a, T> = &'a (dyn Fn(usize) -> Option<T> + Sync);

/// Returns the first of so many candidates that fails, with its number.
pub(crate) type Predicate<'a, T> =
    &'a mut dyn FnMut(usize, Candidates<T>) -> Result<Option<(usize, T)>>;

struct Shrinker<'a, T> {
    /// The smallest failing input so far.
    best: T,
    predicate: Predicate<'a, T>,
    cells: fn(&T) -> usize,
    /// Large inputs are slow to try. While the input has more cells than this, each try is paid for
    /// from `cells_left`.
    budget_applies_above: usize,
    cells_left: usize,
}

impl<'a, T: Sync> Shrinker<'a, T> {
    fn new(best: T, predicate: Predicate<'a, T>, cells: fn(&T) -> usize) -> Self {
        Self { best, predicate, cells, budget_applies_above: usize::MAX, cells_left: 0 }
    }

    fn cells(&self) -> usize {
        (self.cells)(&self.best)
    }

    fn set_budget(&mut self, above: usize, cells: usize) {
        (self.budget_applies_above, self.cells_left) = (above, cells);
    }

    fn is_out_of_budget(&self) -> bool {
        self.cells() > self.budget_applies_above.max(self.cells_left)
    }

    /// Goes once through the changes that `list` gives for the best input. After a success it goes on
    /// from the same place in the new list. True if any succeeded.
    fn pass<C: Sync>(
        &mut self,
        list: impl Fn(&T) -> Vec<C>,
        apply: impl Fn(&T, &C) -> Option<T> + Sync + Copy,
    ) -> Result<bool> {
        let (mut from, mut has_shrunk, mut repeats) = (0, false, 0);
        loop {
            let changes = list(&self.best);
            let Some(at) = self.first(changes.get(from..).unwrap_or_default(), apply)? else {
                return Ok(has_shrunk);
            };
            // The same small step may work a billion times in a row, so the pass moves on after
            // three.
            repeats = if at == 0 { repeats + 1 } else { 0 };
            (from, has_shrunk) = (from + at + usize::from(repeats >= 3), true);
        }
    }

    /// Takes the first of the changes that succeeds, and says which it was.
    fn first<C: Sync>(
        &mut self,
        changes: &[C],
        apply: impl Fn(&T, &C) -> Option<T> + Sync,
    ) -> Result<Option<usize>> {
        let cells = self.cells();
        let cost = if cells > self.budget_applies_above { cells } else { 0 };
        let count = changes.len().min(self.cells_left.checked_div(cost).unwrap_or(usize::MAX));
        let found = (self.predicate)(count, &|index| apply(&self.best, &changes[index]))?;
        self.cells_left -= cost * found.as_ref().map_or(count, |(at, _)| at + 1);
        Ok(found.map(|(at, smaller)| {
            self.best = smaller;
            at
        }))
    }
}
