//! Lists the smallest inputs of a declaration in order. A search tries them first, and a generated
//! suite includes some.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;

use super::rank::offset;
use super::{Cell, Draft, Plan, Repair, Schema, SliceEdit};

/// Inputs with more cells than this are left out.
const MOST_CELLS: usize = 40;
/// Inputs are ordered by weight. Each cell weighs this much, plus its distance from its simplest value.
const WEIGHT_OF_A_CELL: f64 = 2.0;

impl Schema {
    /// An input of the least lengths in which each cell has the rank that `choose` gives, as far as the rules allow.
    pub(crate) fn shortest(
        &self,
        extra_length: i64,
        choose: impl Fn(&Cell) -> super::Value,
        rng: &mut Rng,
    ) -> Option<Draft> {
        // Rules such as a connected graph may leave no input of the least lengths.
        let plan = |tries: i64| Plan::ordinary(extra_length + tries / 6, 200_000, false);
        let made = (0..60).find_map(|tries| self.make(plan(tries), rng).ok())?;
        let mut chosen = made.clone();
        self.each_cell(&mut chosen, |cell| (!cell.is_size).then(|| choose(cell)));
        self.repaired(chosen, Repair::OnlyTakingAway, rng).or(Some(made))
    }

    /// At most `count` inputs, the lightest first. Each is one step from an earlier one: a list has one more
    /// item, or a value lies one or two further from its simplest.
    pub(crate) fn tiniest(&self, count: usize) -> Vec<Draft> {
        let rng = &mut Rng::with_seed(0);
        // Mending and checking the rules may take long where even the least input is large.
        let least =
            self.without_assumptions().and_then(|schema| schema.shortest(0, Cell::simplest, rng));
        if count == 0 || least.is_none_or(|draft| draft.cells() > MOST_CELLS) {
            return Vec::new();
        }
        // An empty list has no item to repeat, so some starts are longer.
        let starts =
            [0, 1, 1, 1].map(|extra_length| self.shortest(extra_length, Cell::simplest, rng));
        let mut next = Vec::from_iter(starts.into_iter().flatten());
        let (mut open, mut seen, mut all) = (BTreeMap::new(), HashSet::new(), Vec::new());
        while all.len() < count {
            for draft in next {
                if draft.cells() <= MOST_CELLS && seen.insert(draft.0.clone()) {
                    open.insert((self.weight(&draft), seen.len()), draft);
                }
            }
            let Some((_, lightest)) = open.pop_first() else { break };
            let steps = self.steps_from(&lightest).into_iter();
            next = steps.filter_map(|draft| self.repaired(draft, Repair::Freely, rng)).collect();
            all.push(lightest);
        }
        all
    }

    fn weight(&self, draft: &Draft) -> u64 {
        let of_cell = |cell: &Cell| {
            let [now, simplest] = [&cell.rank, &cell.simplest()].map(|value| value.as_float());
            WEIGHT_OF_A_CELL
                + now.zip(simplest).map_or(0.0, |(number, other)| (number - other).abs())
        };
        self.cells(draft).iter().filter(|cell| !cell.is_size).map(of_cell).sum::<f64>() as u64
    }

    /// The drafts that are one step further from the simplest. They may still need a repair.
    fn steps_from(&self, draft: &Draft) -> Vec<Draft> {
        let mut all = Vec::new();
        for (at, _) in self.cells(draft).iter().enumerate().filter(|(_, cell)| !cell.is_size) {
            for step in [1, -1, 2] {
                let (mut changed, mut places) = (draft.clone(), 0..);
                self.each_cell(&mut changed, |cell| {
                    (places.next() == Some(at)).then(|| offset(&cell.rank, step))
                });
                all.push(changed);
            }
        }
        for axis in self.axes(draft, MOST_CELLS).iter().filter(|axis| !axis.counts_tests) {
            for times in [1, 2] {
                let (mut longer, start) = (draft.clone(), axis.len.saturating_sub(1));
                self.edit(&mut longer, axis, SliceEdit::Repeat { start, count: 1, times });
                all.push(longer);
            }
        }
        all
    }
}
