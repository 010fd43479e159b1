//! Makes a new input from an old one.

use fastrand::Rng;

use super::draft::{self, Draft, for_leaves, leaves, offset};
use super::palette::Palette;
use super::{edit, fit};
use crate::schema::{Base, Schema, Value};

const LARGEST: usize = 5000;

pub(super) fn mutate(schema: &Schema, parent: &Draft, rng: &mut Rng) -> Option<Draft> {
    let mut draft = parent.clone();
    for _ in 0..rng.usize(1..=3) {
        if rng.u8(..10) < 4 {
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
    match rng.u8(..8) {
        0 | 1 => edit::delete(schema, draft, &axis, [start; 2], count),
        2..6 => {
            let times = if rng.bool() { 1 } else { rng.usize(2..=8) };
            edit::along(schema, draft, &axis, (count * times) as i64, &|items, _| {
                let range = slice(items);
                let copies: Vec<Value> =
                    items[range.clone()].iter().cycle().take(count * times).cloned().collect();
                items.splice(range.start..range.start, copies);
            });
        }
        6 => {
            let other = rng.usize(..len);
            edit::along(schema, draft, &axis, 0, &|items, _| {
                if start.max(other) < items.len() {
                    items.swap(start, other);
                }
            });
        }
        _ => edit::along(schema, draft, &axis, 0, &|items, _| items.reverse()),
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
    let new = match rng.u8(..10) {
        0..6 if input.ty.dimensions() > 0 => other?,
        0..7 if !is_symbolic => offset(&other?, if rng.bool() { 1 } else { -1 }),
        _ => fresh,
    };
    match rng.u8(..10) {
        0 => for_leaves(value, &mut |leaf| {
            if Some(&*leaf) == old.as_ref() {
                *leaf = new.clone();
            }
        }),
        roll => paint(value, &new, if roll < 7 { 1 } else { 2 }, rng),
    }
    Some(())
}

/// Sets a block of cells, `side` long in every dimension, somewhere in the value.
pub(super) fn paint(value: &mut Value, colour: &Value, side: usize, rng: &mut Rng) {
    fn fill(value: &mut Value, colour: &Value, side: usize, mut corner: Rng) {
        let Value::List(items) = value else { return value.clone_from(colour) };
        let start = (corner.f64() * (items.len().saturating_sub(side) + 1) as f64) as usize;
        items
            .iter_mut()
            .skip(start)
            .take(side)
            .for_each(|item| fill(item, colour, side, corner.clone()));
    }
    fill(value, colour, side, rng.fork());
}
