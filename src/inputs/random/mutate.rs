//! Makes a new input from an old one.

use fastrand::Rng;

use super::{Odds, Palette, weighted};
use crate::inputs::rank::offset;
use crate::inputs::{Cell, Draft, Repair, Schema, SliceEdit};

const LARGEST: usize = 5000;
const NEW_SHAPE: Odds = Odds(4, 10);
const LONG_SLICE: Odds = Odds(1, 2);

/// How many rows of one shape may be picked for a change of length.
pub(in crate::inputs) const MOST_AXES: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    Variety,
    /// Makes one change, which often doubles the size. A single change is the least likely to break a
    /// rule that only a validator knows.
    Growth,
}

/// Where a cell's new value comes from.
#[derive(Clone, Copy)]
enum NewValue {
    OtherCell,
    OtherCellPlusOrMinusOne,
    Fresh,
}

/// Which cells get the new value.
#[derive(Clone, Copy)]
enum Target {
    AllThatAreEqual,
    Block { side: usize },
}

pub(crate) fn mutate(schema: &Schema, parent: &Draft, goal: Goal, rng: &mut Rng) -> Option<Draft> {
    let mut draft = parent.clone();
    for _ in 0..if goal == Goal::Growth { 1 } else { rng.usize(1..=3) } {
        if NEW_SHAPE.hit(rng) || goal == Goal::Growth && rng.bool() {
            reshape(schema, &mut draft, goal, rng)
        } else {
            revalue(schema, &mut draft, rng)
        };
        draft =
            schema.repaired(draft, Repair::Freely, rng).filter(|draft| draft.cells() <= LARGEST)?;
    }
    Some(draft)
}

/// Deletes, repeats, swaps or reverses slices along one dimension.
fn reshape(schema: &Schema, draft: &mut Draft, goal: Goal, rng: &mut Rng) -> Option<()> {
    let axis = rng.choice(schema.axes(draft, MOST_AXES)).filter(|axis| axis.len > 0)?;
    let start = rng.usize(..axis.len);
    let longest = if goal == Goal::Growth && LONG_SLICE.hit(rng) { LARGEST } else { 4 };
    let count = rng.usize(1..=(axis.len - start).min(longest));
    let edits = [
        (2, SliceEdit::Delete { starts: [start; 2], count, renumbers: true }),
        (2, SliceEdit::Repeat { start, count, times: 1 }),
        (2, SliceEdit::Repeat { start, count, times: rng.usize(2..=8) }),
        (1, SliceEdit::Swap(start, rng.usize(..axis.len))),
        (1, SliceEdit::Reverse),
    ];
    schema.edit(draft, &axis, weighted(rng, &edits));
    Some(())
}

/// Changes a cell, a small block of cells, or every cell with one value.
fn revalue(schema: &Schema, draft: &mut Draft, rng: &mut Rng) -> Option<()> {
    let cells = schema.cells(draft);
    let mut shapes: Vec<usize> =
        cells.iter().filter(|cell| !cell.is_size).map(|cell| cell.shape).collect();
    shapes.sort_unstable();
    shapes.dedup();
    let shape = rng.choice(shapes)?;
    let alike: Vec<&Cell> = cells.iter().filter(|cell| cell.shape == shape).collect();
    let (old, other) = (*rng.choice(&alike)?, *rng.choice(&alike)?);
    let [copied, nudged, drawn] = match (alike.len() > 1, old.is_symbolic) {
        (true, true) => [6, 0, 4],
        (true, false) => [6, 1, 3],
        (false, true) => [0, 0, 10],
        (false, false) => [0, 7, 3],
    };
    let sources = [
        (copied, NewValue::OtherCell),
        (nudged, NewValue::OtherCellPlusOrMinusOne),
        (drawn, NewValue::Fresh),
    ];
    let new = match weighted(rng, &sources) {
        NewValue::OtherCell => other.rank.clone(),
        NewValue::OtherCellPlusOrMinusOne => offset(&other.rank, if rng.bool() { 1 } else { -1 }),
        NewValue::Fresh => {
            Palette::new(&old.bounds, old.is_symbolic, false, rng).draw(&old.bounds, rng)
        }
    };
    use Target::*;
    match weighted(rng, &[(1, AllThatAreEqual), (6, Block { side: 1 }), (3, Block { side: 2 })]) {
        AllThatAreEqual => {
            schema.each_cell(draft, |cell| {
                (cell.shape == shape && cell.rank == old.rank).then(|| new.clone())
            });
        }
        Block { side } => schema.fill_block(draft, old, &new, side, rng),
    }
    Some(())
}
