//! The changes that might make a declared input smaller, in the order in which to try them.

use super::draft::{self, Draft, leaves, simplest};
use super::edit::{self, Axis};
use super::fit;
use crate::schema::{Base, Schema, Value};

/// An input that still has this many cells after the large deletions is left at that.
pub(super) const HUGE: usize = 5000;

pub(super) enum ShrinkStep {
    Delete {
        axis: Axis,
        starts: [usize; 2],
        count: usize,
    },
    /// Every cell of these inputs that holds a first value gets the second.
    Replace {
        inputs: Vec<usize>,
        pairs: Vec<(Value, Value)>,
    },
    Set {
        input: usize,
        cell: usize,
        value: Value,
    },
    /// In all lists that hold this item: it is replaced, or else one of it goes.
    Everywhere {
        item: Value,
        with: Option<Value>,
    },
    /// Made from random numbers, to get out of a dead end.
    Random(u64),
}

/// Large slices first; the last are all the single rows, columns and elements.
pub(super) fn deletions(schema: &Schema, draft: &Draft) -> Vec<ShrinkStep> {
    let mut changes = Vec::new();
    for (axis, len) in edit::axes(schema, draft) {
        let mut counts: Vec<usize> = std::iter::successors(Some(len), |count| Some(count / 2))
            .take_while(|&count| count > 2)
            .collect();
        counts.extend([2, 1].into_iter().filter(|&count| count <= len));
        // Of a huge list that must stay huge, single items aren't worth a run each.
        counts.retain(|count| count * HUGE / 50 >= len || draft.cells() <= HUGE);
        for count in counts {
            let starts = (0..=len - count).rev().step_by(if count <= 2 { 1 } else { count });
            changes.extend(starts.map(|start| ShrinkStep::Delete {
                axis: axis.clone(),
                starts: [start; 2],
                count,
            }));
        }
        let Axis::Named(named) = axis else { continue };
        let uses = |input: &crate::schema::Parameter| {
            input.sizes.iter().filter(|extent| edit::is_named(extent, named)).count()
        };
        if len <= 10 && schema.inputs.iter().any(|input| uses(input) > 1) {
            let pairs = (0..len).flat_map(|row| (0..len).map(move |column| [row, column]));
            changes.extend(
                pairs.filter(|[row, column]| row != column).map(|starts| ShrinkStep::Delete {
                    axis: axis.clone(),
                    starts,
                    count: 1,
                }),
            );
        }
    }
    changes.sort_by_key(|change| {
        std::cmp::Reverse(if let ShrinkStep::Delete { count, .. } = change {
            count.ilog2()
        } else {
            0
        })
    });
    changes.extend(shared_items(draft));
    changes
}

/// An item that stands in several places often must change in all of them at once.
fn shared_items(draft: &Draft) -> Vec<ShrinkStep> {
    let items: Vec<&Value> = draft
        .0
        .iter()
        .flat_map(|value| if let Value::List(items) = value { &items[..] } else { &[] })
        .take(200)
        .collect();
    let mut changes = Vec::new();
    for (_, &item) in items
        .iter()
        .enumerate()
        .filter(|&(at, item)| !items[..at].contains(item) && items[at + 1..].contains(item))
    {
        changes.push(ShrinkStep::Everywhere { item: item.clone(), with: None });
        if let Value::List(cells) = item {
            let without =
                |skipped: usize| Value::List([&cells[..skipped], &cells[skipped + 1..]].concat());
            changes.extend((0..cells.len().min(20)).map(|skipped| ShrinkStep::Everywhere {
                item: item.clone(),
                with: Some(without(skipped)),
            }));
        }
    }
    changes
}

/// The inputs whose numbers may change freely.
fn free_inputs(schema: &Schema) -> impl Iterator<Item = usize> {
    (0..schema.inputs.len()).filter(|&index| !edit::is_a_length(schema, index))
}

/// Changes that keep equal values equal, across all the inputs of a type.
pub(super) fn replacements(schema: &Schema, draft: &Draft) -> Vec<ShrinkStep> {
    let mut changes = Vec::new();
    for base in [Base::String, Base::Int, Base::Long, Base::Float] {
        let inputs: Vec<usize> =
            free_inputs(schema).filter(|&index| schema.inputs[index].ty.base == base).collect();
        let Some(&last) = inputs.last() else { continue };
        let target = simplest(&draft::bounds(&schema.inputs[last], &draft.0));
        let all: Vec<&Value> = inputs.iter().flat_map(|&index| leaves(&draft.0[index])).collect();
        let mut in_order: Vec<Value> = Vec::new();
        for &value in &all {
            if in_order.len() < 200 && !in_order.contains(value) {
                in_order.push(value.clone());
            }
        }
        let mut by_size = in_order.clone();
        fit::sort(&mut by_size);
        let mut replace = |pairs: Vec<(Value, Value)>| {
            changes.push(ShrinkStep::Replace { inputs: inputs.clone(), pairs })
        };
        for order in [&in_order, &by_size] {
            replace(
                (0..)
                    .zip(order)
                    .map(|(rank, old)| (old.clone(), draft::offset(&target, rank)))
                    .collect(),
            );
        }
        replace(
            by_size
                .iter()
                .filter_map(|old| Some((old.clone(), Value::Int(old.as_int()? / 2))))
                .collect(),
        );
        for old in
            in_order.iter().filter(|old| all.iter().filter(|value| *value == old).nth(1).is_some())
        {
            let letters = (0..old.as_int().unwrap_or(0).min(26)).map(Value::Int).collect();
            for new in if base == Base::String { letters } else { towards(old, &target) } {
                replace(vec![(old.clone(), new)]);
            }
        }
    }
    changes
}

pub(super) fn cell_changes(schema: &Schema, draft: &Draft) -> Vec<ShrinkStep> {
    let mut changes = Vec::new();
    for input in free_inputs(schema) {
        let target = simplest(&draft::bounds(&schema.inputs[input], &draft.0));
        for (cell, old) in leaves(&draft.0[input]).into_iter().enumerate().take(5000) {
            let letters = (0..old.as_int().unwrap_or(0).min(3)).map(Value::Int).collect();
            let values = if schema.inputs[input].ty.base == Base::String {
                letters
            } else {
                towards(old, &target)
            };
            changes.extend(values.into_iter().map(|value| ShrinkStep::Set { input, cell, value }));
        }
    }
    changes
}

/// The target and its neighbours, and then values ever nearer to the old one, as a binary search would try them.
pub(super) fn towards(old: &Value, target: &Value) -> Vec<Value> {
    match (old, target) {
        _ if old == target => Vec::new(),
        (&Value::Int(old), &Value::Int(target)) => {
            let steps = std::iter::successors(Some(i128::from(old) - i128::from(target)), |step| {
                Some(step / 2)
            });
            let nearer =
                steps.take_while(|&step| step != 0).map(|step| (i128::from(old) - step) as i64);
            let by_target = (0..10).map(|step| {
                target.saturating_add(step * (i128::from(old) - i128::from(target)).signum() as i64)
            });
            let by_target = by_target
                .take_while(|&near| near != old)
                .take(if old.abs_diff(target) > 20 { 10 } else { 0 });
            by_target
                .chain(nearer)
                .chain(old.checked_neg().filter(|_| old < 0))
                .map(Value::Int)
                .collect()
        }
        _ => {
            let old = old.as_float().unwrap_or(0.0);
            let rounded = [1.0, 10.0, 100.0, 1e4].map(|scale| (old * scale).trunc() / scale + 0.0);
            let nearer = [2.0, 1.1].map(|divisor| (old / divisor).trunc() + 0.0);
            [target.clone()]
                .into_iter()
                .chain(
                    [1.0, 0.5, 0.1, old.abs()]
                        .into_iter()
                        .chain(rounded)
                        .chain(nearer)
                        .map(Value::Float),
                )
                .collect()
        }
    }
}
