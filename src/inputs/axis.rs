//! Edits a draft along one dimension. Deleting a column of a grid, for example, removes it from every
//! row, lowers the number that states the width, and lowers the numbers that are positions in a row.

use std::collections::BTreeMap;

use super::expression::Expression;
use super::random::{MOST_AXES, Purpose};
use super::shape::{Allowed, Extent, Field, Row, Scalar, Shape};
use super::{Draft, Schema, ShapeId, Value};

/// One dimension of an input, along which items can be added, deleted or moved. It is either a number
/// such as `n`, together with all lists of that length, or a list whose length no other input states.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Axis {
    shape: ShapeId,
    /// An edit applies to every value of `shape` that lies under this path.
    within: Vec<usize>,
    pub len: usize,
    /// Whether lists at two levels have this length, as the rows and columns of a square do.
    pub is_nested: bool,
    /// Whether this length bounds some numbers, which may therefore be positions along the axis.
    pub is_pointed_into: bool,
    /// Whether it counts the blocks of a list, which are the tests of an input.
    pub counts_tests: bool,
}

/// A change to some neighbouring items along an axis.
#[derive(Debug, Clone, Copy)]
pub(crate) enum SliceEdit {
    Delete {
        /// Where the slice starts in the outermost lists, and in the lists inside them. The two
        /// differ only when a square loses one row and a different column.
        starts: [usize; 2],
        count: usize,
        /// Whether numbers that point past the slice are lowered, so that they point at the same items.
        renumbers: bool,
    },
    Repeat {
        start: usize,
        count: usize,
        times: usize,
    },
    Swap(usize, usize),
    Reverse,
}

impl SliceEdit {
    fn apply(self, items: &mut Vec<Value>, is_inner: bool) {
        let slice = |start: usize, count: usize| {
            start.min(items.len())..start.saturating_add(count).min(items.len())
        };
        match self {
            Self::Delete { starts, count, .. } => {
                drop(items.drain(slice(starts[usize::from(is_inner)], count)))
            }
            Self::Repeat { start, count, times } => {
                let range = slice(start, count);
                let copies: Vec<Value> =
                    items[range.clone()].iter().cycle().take(count * times).cloned().collect();
                items.splice(range.start..range.start, copies);
            }
            Self::Swap(a, b) if a.max(b) < items.len() => items.swap(a, b),
            Self::Swap(..) => {}
            Self::Reverse => items.reverse(),
        }
    }

    fn growth(self, len: usize) -> i64 {
        match self {
            Self::Delete { starts, count, .. } => {
                -(count.min(len.saturating_sub(starts[0])) as i64)
            }
            Self::Repeat { count, times, .. } => (count * times) as i64,
            Self::Swap(..) | Self::Reverse => 0,
        }
    }
}

fn size_depends_on(shape: &Shape, axis: ShapeId) -> bool {
    shape
        .list()
        .is_some_and(|list| matches!(&list.size, Extent::Exactly(size) if size.depends_on(axis)))
}

/// The upper bound of an integer's range. If that depends on a length, the integer may be a position in
/// a list.
fn last_position(shape: &Shape) -> Option<&Expression> {
    match shape {
        Shape::Scalar(Scalar { allowed: Allowed::Range([_, most]), base, .. })
            if base.is_integer() =>
        {
            Some(most)
        }
        _ => None,
    }
}

impl Schema {
    /// Lists the draft's axes in the order of the input. Rows may each have their own length, so at
    /// most `most` axes are listed for one shape.
    pub(crate) fn axes(&self, draft: &Draft, most: usize) -> Vec<Axis> {
        let mut axes: Vec<Axis> = Vec::new();
        let mut listed = vec![0; self.purposes.len()];
        self.shape.walk(&mut draft.0.clone(), &mut |shape, value, _, path| {
            let list = shape.list();
            let len = match (shape, list) {
                (Shape::Scalar(scalar), _) if self.purposes[scalar.id] == Purpose::Size => {
                    value.as_int().map(|len| len.max(0) as usize)
                }
                (_, Some(list)) if !matches!(list.size, Extent::Exactly(_)) => value.len(),
                _ => None,
            };
            if let Some((id, len)) = shape.id().zip(len).filter(|(id, _)| listed[*id] < most) {
                listed[id] += 1;
                let axis = |within: &[usize]| Axis {
                    shape: id,
                    within: within.to_vec(),
                    len,
                    is_nested: self.shape.any(&|outer| {
                        (size_depends_on(outer, id) || outer.id() == Some(id))
                            && outer.list().is_some_and(|list| {
                                list.item.any(&|inner| size_depends_on(inner, id))
                            })
                    }),
                    counts_tests: self.shape.any(&|other| {
                        (size_depends_on(other, id) || other.id() == Some(id))
                            && other.holds_tests()
                    }),
                    is_pointed_into: self
                        .shape
                        .any(&|other| last_position(other).is_some_and(|last| last.depends_on(id))),
                };
                let in_a_list = list.is_some()
                    && self
                        .shape
                        .any(&|outer| outer.list().is_some_and(|list| list.item.id() == Some(id)));
                if in_a_list && path.last() == Some(&0) {
                    axes.push(axis(&path[..path.len() - 1]));
                }
                if list.is_none_or(|list| list.rectangle.is_none()) {
                    axes.push(axis(path));
                }
            }
            list.is_none_or(|list| !matches!(*list.item, Shape::Scalar(_)))
        });
        axes
    }

    /// The greatest length of any axis in the draft.
    pub(crate) fn longest(&self, draft: &Draft) -> usize {
        // One row is enough to tell the length of the others, but the tests of an input each have their
        // own.
        let each = if self.shape.any(&Shape::holds_tests) { MOST_AXES } else { 1 };
        self.axes(draft, each).iter().map(|axis| axis.len).max().unwrap_or(0)
    }

    /// Edits every list along the axis. The draft may then break rules, so call `repaired` next.
    pub(crate) fn edit(&self, draft: &mut Draft, axis: &Axis, edit: SliceEdit) {
        let owner = &axis.within[..axis.within.len().saturating_sub(1)];
        let removal = match edit {
            SliceEdit::Delete { starts, count, renumbers: true } => Some((starts[0], count)),
            _ => None,
        };
        // The paths of the lists that were edited around the current value.
        let mut edited: Vec<Vec<usize>> = Vec::new();
        self.shape.walk(&mut draft.0, &mut |shape, value, scope, path| {
            if !path.starts_with(owner) {
                return owner.starts_with(path);
            }
            let is_it = shape.id() == Some(axis.shape) && path.starts_with(&axis.within);
            let nodes = shape.structure().filter(|structure| structure.has_nodes_along(axis.shape));
            match (nodes, removal, &mut *value) {
                (Some(structure), Some((start, count)), Value::List(items)) => {
                    structure.remove_nodes(items, start..start.saturating_add(count), scope);
                    return false;
                }
                (.., Value::Int(len)) if is_it => {
                    *len = len.saturating_add(edit.growth((*len).max(0) as usize))
                }
                (_, Some((start, count)), Value::Int(number))
                    if last_position(shape).is_some_and(|last| last.depends_on(axis.shape)) =>
                {
                    let start = (start as i64).saturating_add(self.first_position(axis.shape));
                    *number -=
                        number.saturating_sub(start).clamp(0, count.min(i64::MAX as usize) as i64);
                }
                _ if is_it || size_depends_on(shape, axis.shape) => {
                    edited.retain(|outer| path.starts_with(outer));
                    value.edit(|items| edit.apply(items, !edited.is_empty()));
                    edited.push(path.to_vec());
                }
                _ => {}
            }
            let matters = |inner: &Shape| {
                inner.id() == Some(axis.shape)
                    || size_depends_on(inner, axis.shape)
                    || last_position(inner).is_some_and(|last| last.depends_on(axis.shape))
            };
            shape.list().is_none_or(|list| list.item.any(&matters))
        });
    }

    /// Whether positions along the axis count from 0 or from 1.
    fn first_position(&self, axis: ShapeId) -> i64 {
        let starts_at_zero = self.shape.any(&|shape| {
            let Shape::Scalar(Scalar { allowed: Allowed::Range([least, most]), .. }) = shape else {
                return false;
            };
            most.depends_on(axis) && least.kind.span[0] <= 0.0
        });
        i64::from(!starts_at_zero)
    }

    /// Cuts every list to at most `len` items. The draft may then break rules, so call `repaired` next.
    pub(crate) fn truncate(&self, draft: &mut Draft, len: usize) {
        let mut axes = self.axes(draft, 1);
        axes.dedup_by_key(|axis| axis.shape);
        for axis in axes {
            let everywhere = Axis { within: Vec::new(), ..axis };
            let renumbers = self.shape.any(&|shape| {
                shape.structure().is_some_and(|structure| structure.has_nodes_along(axis.shape))
            });
            self.edit(
                draft,
                &everywhere,
                SliceEdit::Delete { starts: [len; 2], count: usize::MAX, renumbers },
            );
        }
    }

    /// The lengths that tell how large an input is, each with a name such as `n` or `len(s)`. Where
    /// several tests each have such a length, the greatest is given.
    pub(crate) fn sizes(&self, values: &[Value]) -> Vec<(String, usize)> {
        self.sizes_in(self.row_of_inputs(), values)
    }

    fn sizes_in(&self, row: &Row, values: &[Value]) -> Vec<(String, usize)> {
        let size = |(field, value): (&Field, &Value)| match field.shape.list() {
            Some(list) if !matches!(list.size, Extent::Exactly(_)) => {
                let nodes = value.items().iter().filter(|item| **item != Value::Null).count();
                Some((
                    format!("len({})", field.name),
                    value.len()?.min(if nodes > 0 { nodes } else { usize::MAX }),
                ))
            }
            None if self.purposes[field.shape.id()?] == Purpose::Size => {
                Some((field.name.clone(), value.as_int()?.try_into().ok()?))
            }
            _ => None,
        };
        let mut in_tests = BTreeMap::<String, usize>::new();
        for (field, tests) in row.fields.iter().zip(values) {
            let Some(Shape::Row(block)) =
                field.shape.list().map(|list| &*list.item).filter(|item| item.is_block())
            else {
                continue;
            };
            for (name, len) in
                tests.items().iter().flat_map(|test| self.sizes_in(block, test.items()))
            {
                let greatest = in_tests.entry(name).or_default();
                *greatest = len.max(*greatest);
            }
        }
        row.fields.iter().zip(values).filter_map(size).chain(in_tests).collect()
    }
}
