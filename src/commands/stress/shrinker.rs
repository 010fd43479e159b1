//! Goes through lists of changes, and keeps each change after which the input still fails. The
//! shrinker knows nothing of programs: a [`Predicate`] says what fails.

use crate::base::Result;
use crate::grade::Input;

/// Makes the candidate with this number, unless that change gives no valid and simpler input.
pub(super) type Candidates<'a> = &'a (dyn Fn(usize) -> Option<Input> + Sync);

pub(super) trait Predicate {
    /// The smallest failing input so far.
    fn input(&self) -> &Input;

    /// Takes the first of `count` candidates that fails as its new input, and says which that was.
    fn take_first_failing(&mut self, count: usize, candidates: Candidates)
    -> Result<Option<usize>>;
}

pub(super) struct Shrinker<'a> {
    predicate: &'a mut dyn Predicate,
    /// Large inputs are slow to try. While the input has more cells than this, each try is paid for
    /// from `cells_left`.
    rationed_above: usize,
    cells_left: usize,
}

impl<'a> Shrinker<'a> {
    pub(super) fn new(predicate: &'a mut dyn Predicate) -> Self {
        Self { predicate, rationed_above: usize::MAX, cells_left: 0 }
    }

    pub(super) fn input(&self) -> &Input {
        self.predicate.input()
    }

    pub(super) fn ration(&mut self, above: usize, cells: usize) {
        (self.rationed_above, self.cells_left) = (above, cells);
    }

    pub(super) fn has_run_short(&self) -> bool {
        self.input().cells() > self.rationed_above.max(self.cells_left)
    }

    /// Goes once through the changes that `list` gives for the best input, in the form that `read`
    /// gives it. After a success it goes on from the same place in the new list. True if any succeeded.
    pub(super) fn pass<S: Sync, C: Sync>(
        &mut self,
        read: impl Fn(&Input) -> S,
        list: impl Fn(&S) -> Vec<C>,
        apply: impl Fn(&S, &C) -> Option<Input> + Sync + Copy,
    ) -> Result<bool> {
        let (mut from, mut has_shrunk, mut repeats) = (0, false, 0);
        loop {
            let state = read(self.input());
            let changes = list(&state);
            let Some(at) = self.first(&state, changes.get(from..).unwrap_or_default(), apply)?
            else {
                return Ok(has_shrunk);
            };
            // The same small step may work a billion times in a row, so the pass moves on after
            // three.
            repeats = if at == 0 { repeats + 1 } else { 0 };
            (from, has_shrunk) = (from + at + usize::from(repeats >= 3), true);
        }
    }

    /// Takes the first of the changes that succeeds, and says which it was.
    pub(super) fn first<S: Sync, C: Sync>(
        &mut self,
        state: &S,
        changes: &[C],
        apply: impl Fn(&S, &C) -> Option<Input> + Sync,
    ) -> Result<Option<usize>> {
        let cells = self.input().cells();
        let cost = if cells > self.rationed_above { cells } else { 0 };
        let count = changes.len().min(self.cells_left.checked_div(cost).unwrap_or(usize::MAX));
        let found =
            self.predicate.take_first_failing(count, &|index| apply(state, &changes[index]))?;
        self.cells_left -= cost * found.map_or(count, |at| at + 1);
        Ok(found)
    }
}
