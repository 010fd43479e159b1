//! Makes a new input from an old one.

use fastrand::Rng;

use super::dice::{Odds, weighted};
use super::draft::{self, Draft, for_leaves, leaves, offset, paint};
use super::palette::Palette;
use super::{edit, fit};
use crate::schema::{Base, Schema, Value};

const LARGEST: usize = 5000;
const NEW_SHAPE: Odds = Odds(4, 10);

#[derive(Clone, Copy)]
enum SliceEdit {
    Delete,
    Repeat,
    Swap,
    Reverse,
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

pub(super) fn mutate(schema: &Schema, parent: &Draft, rng: &mut Rng) -> Option<Draft> {
    let mut draft = parent.clone();
    for _ in 0..rng.usize(1..=3) {
        if NEW_SHAPE.hit(rng) {
            reshape(schema, &mut draft, rng)
        } else {
            revalue(schema, &mut draft, rng)
        };
        draft = fit::fit(schema, draft, rng).filter(|draft| draft.cells() <= LARGEST)?;
    }
    Some(draft)
}

/// Deletes, repeats, swaps or reverses slices along one dimension.
fn reshape(schema: &Schema, draft: &mut Draft, rng: &mut Rng) -> Option<()> {
    let (axis, len) = rng.choice(edit::axes(schema, draft)).filter(|(_, len)| *len > 0)?;
    let start = rng.usize(..len);
    let count = rng.usize(1..=(len - start).min(4));
    let slice = |items: &[Value]| start.min(items.len())..(start + count).min(items.len());
    use SliceEdit::*;
    match weighted(rng, &[(2, Delete), (4, Repeat), (1, Swap), (1, Reverse)]) {
        Delete => edit::delete(schema, draft, &axis, [start; 2], count),
        Repeat => {
            let times = if rng.bool() { 1 } else { rng.usize(2..=8) };
            edit::along(schema, draft, &axis, (count * times) as i64, &|items, _| {
                let range = slice(items);
                let copies: Vec<Value> =
                    items[range.clone()].iter().cycle().take(count * times).cloned().collect();
                items.splice(range.start..range.start, copies);
            });
        }
        Swap => {
            let other = rng.usize(..len);
            edit::along(schema, draft, &axis, 0, &|items, _| {
                if start.max(other) < items.len() {
                    items.swap(start, other);
                }
            });
        }
        Reverse => edit::along(schema, draft, &axis, 0, &|items, _| items.reverse()),
    }
    Some(())
}

/// Changes a cell, a small block of cells, or every cell with one value.
fn revalue(schema: &Schema, draft: &mut Draft, rng: &mut Rng) -> Option<()> {
    let free: Vec<usize> =
        (0..draft.0.len()).filter(|&index| !edit::is_a_length(schema, index)).collect();
    let index = rng.choice(free)?;
    let input = &schema.inputs[index];
    let is_symbolic = matches!(input.ty.base, Base::String | Base::Bool);
    let fresh = Palette::new(draft::bounds(input, &draft.0), is_symbolic, false, rng).draw(rng);
    let value = &mut draft.0[index];
    let [old, other] = [(); 2].map(|()| rng.choice(leaves(value)).cloned());
    let [copied, nudged, drawn] = match (input.ty.dimensions() > 0, is_symbolic) {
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
        NewValue::OtherCell => other?,
        NewValue::OtherCellPlusOrMinusOne => offset(&other?, if rng.bool() { 1 } else { -1 }),
        NewValue::Fresh => fresh,
    };
    use Target::*;
    match weighted(rng, &[(1, AllThatAreEqual), (6, Block { side: 1 }), (3, Block { side: 2 })]) {
        AllThatAreEqual => for_leaves(value, &mut |leaf| {
            if Some(&*leaf) == old.as_ref() {
                *leaf = new.clone();
            }
        }),
        Block { side } => paint(value, &new, side, rng),
    }
    Some(())
}
