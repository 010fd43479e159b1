//! Changes a draft along one dimension: a column goes from every row, and `n` follows.

use super::draft::{Draft, offset};
use crate::schema::{Bound, Extent, Schema, Value};

/// Lists whose lengths change together.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Axis {
    /// All those whose size is this input.
    Named(usize),
    /// One list with a size of its own: its input, and the indices that lead to it.
    Own(usize, Vec<usize>),
    /// All the lists at this level of an input, each with a size of its own.
    Level(usize, usize),
}

/// Whether this input is the size of some list.
pub(super) fn is_a_length(schema: &Schema, index: usize) -> bool {
    schema.inputs.iter().flat_map(|input| &input.sizes).any(|extent| is_named(extent, index))
}

pub(super) fn is_named(extent: &Extent, index: usize) -> bool {
    *extent == Extent::Exactly(Bound::Input(index))
}

/// Each with its length.
pub(super) fn axes(schema: &Schema, draft: &Draft) -> Vec<(Axis, usize)> {
    fn visit(
        value: &Value,
        sizes: &[Extent],
        input: usize,
        path: &mut Vec<usize>,
        found: &mut Vec<(Axis, usize)>,
    ) {
        let Value::List(items) = value else { return };
        if !matches!(sizes[path.len()], Extent::Exactly(_)) {
            let level = Axis::Level(input, path.len());
            if path.last() == Some(&0) && found.iter().all(|(known, _)| *known != level) {
                found.push((level, items.len()));
            }
            found.push((Axis::Own(input, path.clone()), items.len()));
        }
        for (i, item) in items.iter().enumerate() {
            path.push(i);
            visit(item, sizes, input, path, found);
            path.pop();
        }
    }
    let mut found = Vec::new();
    for (index, (input, value)) in schema.inputs.iter().zip(&draft.0).enumerate() {
        found.extend(
            value
                .as_int()
                .filter(|_| is_a_length(schema, index))
                .map(|len| (Axis::Named(index), len as usize)),
        );
        visit(value, &input.sizes, index, &mut Vec::new(), &mut found);
    }
    found
}

/// Applies `change` to every list along the axis. It is told the list's level, and must change each
/// length by `growth`.
pub(super) fn along(
    schema: &Schema,
    draft: &mut Draft,
    axis: &Axis,
    growth: i64,
    change: &impl Fn(&mut Vec<Value>, usize),
) {
    fn visit(
        value: &mut Value,
        path: &mut Vec<usize>,
        is_on_axis: &impl Fn(&[usize]) -> bool,
        change: &impl Fn(&mut Vec<Value>, usize),
    ) {
        let Value::List(items) = value else { return };
        if is_on_axis(path) {
            change(items, path.len());
        }
        for (i, item) in items.iter_mut().enumerate() {
            path.push(i);
            visit(item, path, is_on_axis, change);
            path.pop();
        }
    }
    for (index, (input, value)) in schema.inputs.iter().zip(&mut draft.0).enumerate() {
        if *axis == Axis::Named(index) {
            *value = offset(value, growth);
        }
        let is_on_axis = |path: &[usize]| match axis {
            Axis::Named(named) => is_named(&input.sizes[path.len()], *named),
            Axis::Own(owner, own) => *owner == index && own == path,
            Axis::Level(owner, level) => *owner == index && *level == path.len(),
        };
        visit(value, &mut Vec::new(), &is_on_axis, change);
    }
}

/// `starts` are for the outermost level and for those inside it, which differ only where a square
/// loses one row and another column.
pub(super) fn delete(
    schema: &Schema,
    draft: &mut Draft,
    axis: &Axis,
    starts: [usize; 2],
    count: usize,
) {
    along(schema, draft, axis, -(count as i64), &|items, level| {
        let start = starts[level.min(1)].min(items.len());
        items.drain(start..(start + count).min(items.len()));
    });
}
