//! The changes that might make a declared input smaller, in the order in which to try them.

use std::cmp::Reverse;
use std::ops::Range;

use crate::inputs::random::MOST_AXES;
use crate::inputs::rank::{is_within, offset};
use crate::inputs::{Axis, Cell, Draft, Schema, ShapeId, SliceEdit, Value, order, sort};

/// An input with more cells than this is huge. Each run on it is slow, so only large slices are cut from it.
pub(super) const HUGE: usize = 5000;
/// Changes to two places at once are too many to try on an input with more cells than this.
const SMALL: usize = 100;

#[derive(Clone)]
pub(super) enum ShrinkStep {
    Slice(Axis, SliceEdit),
    /// Every list is cut to this length.
    Truncate(usize),
    /// In the cells of these shapes, the first rank of each pair is replaced by the second.
    Replace {
        shapes: Vec<ShapeId>,
        pairs: Vec<(Value, Value)>,
    },
    /// Cells by their number, each with its new rank.
    Set(Vec<(usize, Value)>),
    /// These cells all get their simplest value.
    Flatten(Range<usize>),
    /// Replaces the item in every list that holds it. Without a replacement, each such list loses it once.
    Everywhere {
        item: Value,
        with: Option<Value>,
    },
    /// Takes the step, and makes up for it in the last cell of this shape: the amount by which the sum of
    /// all numbers fell is added there (sign 1) or subtracted (sign -1). So one item can take over the
    /// weight of a deleted one, or a budget can fall with the prices.
    Balanced {
        step: Box<ShrinkStep>,
        shape: ShapeId,
        sign: i64,
    },

    /// A smaller input made at random, for when no other step keeps the failure.
    Random(u64),
}

pub(super) fn halves(len: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(len), |count| Some(count / 2)).take_while(|&count| count > 0)
}

fn delete(axis: &Axis, starts: [usize; 2], count: usize) -> impl Iterator<Item = ShrinkStep> {
    let variants = axis.is_pointed_into.then_some(true).into_iter().chain([false]);
    variants.map(move |renumbers| {
        ShrinkStep::Slice(axis.clone(), SliceEdit::Delete { starts, count, renumbers })
    })
}

/// Deletions of halves, quarters and eighths of the tests. Repeating the first that works is a binary search
/// for the test that fails, and for those before it that leave the state that it needs.
pub(super) fn fewer_tests(schema: &Schema, draft: &Draft) -> Vec<ShrinkStep> {
    let mut steps = Vec::new();
    for axis in schema.axes(draft, 1).iter().filter(|axis| axis.counts_tests && axis.len > 1) {
        let mut counts = [2, 4, 8].map(|parts| axis.len.div_ceil(parts)).to_vec();
        counts.dedup();
        for count in counts {
            let starts = (0..axis.len).step_by(count).rev();
            steps.extend(starts.filter_map(|start| delete(axis, [start; 2], count).next()));
        }
    }
    steps
}

/// Cuts a huge input to ever longer prefixes. They run quickly, and most bugs show on them too.
pub(super) fn truncations(schema: &Schema, draft: &Draft) -> Vec<ShrinkStep> {
    let longest = schema.longest(draft);
    let lengths = (1..16).map(|power| 1 << (2 * power)).take_while(|len| *len < longest);
    lengths.map(ShrinkStep::Truncate).collect()
}

/// For an input of one number, the simplest numbers in order. Halving misses a fault that depends on a remainder.
pub(super) fn scan(schema: &Schema, draft: &Draft, count: u64) -> Vec<ShrinkStep> {
    let cells = schema.cells(draft);
    let free = Vec::from_iter(cells.iter().enumerate().filter(|(_, cell)| !cell.is_size));
    let [(at, cell)] = free[..] else { return Vec::new() };
    let ranks = (0..count as i64)
        .flat_map(|steps| [steps, -steps - 1])
        .map(|steps| offset(&cell.simplest(), steps));
    let simpler =
        ranks.take_while(|rank| *rank != cell.rank).filter(|rank| is_within(rank, &cell.bounds));
    simpler.take(count as usize).map(|rank| ShrinkStep::Set(vec![(at, rank)])).collect()
}

/// Ever smaller slices from both ends, which is a binary search for the part that matters.
pub(super) fn trimmings(schema: &Schema, draft: &Draft) -> Vec<ShrinkStep> {
    let axes = schema.axes(draft, 2);
    let mut steps = Vec::new();
    for (halving, axis) in
        (1..usize::BITS).flat_map(|halving| axes.iter().map(move |axis| (halving, axis)))
    {
        let count = axis.len >> halving;
        let starts = [axis.len - count, 0].into_iter().filter(|_| count > 0);
        steps.extend(starts.filter_map(|start| delete(axis, [start; 2], count).next()));
    }
    steps
}

/// Deletions of slices, from the largest down to every single row, column and element.
pub(super) fn deletions(schema: &Schema, draft: &Draft) -> Vec<ShrinkStep> {
    let (mut steps, is_huge) = (Vec::new(), draft.cells() > HUGE);
    for axis in schema.axes(draft, if is_huge { 2 } else { HUGE }) {
        let len = axis.len;
        for count in
            halves(len).filter(|&count| count > 2).chain([2, 1]).filter(|&count| count <= len)
        {
            let starts = (0..=len - count).rev().step_by(if count <= 2 { 1 } else { count });
            // A huge list has too many small slices to try each, so only its two ends are tried.
            let is_worth_it = count.saturating_mul(16) >= len || !is_huge && len <= HUGE;
            let starts: Vec<usize> =
                if is_worth_it { starts.collect() } else { vec![len - count, 0] };
            steps.extend(starts.into_iter().flat_map(|start| delete(&axis, [start; 2], count)));
        }
        if axis.is_nested && len <= 10 {
            let pairs = (0..len).flat_map(|row| (0..=len).map(move |column| [row, column]));
            steps.extend(
                pairs
                    .filter(|[row, column]| row != column)
                    .flat_map(|starts| delete(&axis, starts, 1)),
            );
        }
    }
    steps.sort_by_key(|step| match step {
        ShrinkStep::Slice(_, SliceEdit::Delete { count, .. }) => Reverse(count.ilog2()),
        _ => Reverse(0),
    });
    steps.extend(shared_items(draft));
    steps
}

/// An item that stands in several places often must change in all of them at once.
fn shared_items(draft: &Draft) -> Vec<ShrinkStep> {
    let items: Vec<&Value> = draft.inputs().iter().flat_map(Value::items).take(200).collect();
    let is_first_of_several = |&(at, item): &(usize, &&Value)| {
        !items[..at].contains(item) && items[at + 1..].contains(item)
    };
    let mut steps = Vec::new();
    for (_, &item) in items.iter().enumerate().filter(is_first_of_several) {
        let without = |skipped: usize| {
            let mut shorter = item.clone();
            shorter.edit(|parts| parts.remove(skipped));
            Some(shorter)
        };
        let replacements =
            [None].into_iter().chain((0..item.len().unwrap_or(0).min(20)).map(without));
        steps.extend(replacements.map(|with| ShrinkStep::Everywhere { item: item.clone(), with }));
    }
    steps
}

/// Sets ever shorter stretches of cells to their simplest value. In a huge input, the shortest is an eighth.
pub(super) fn flattenings(_: &Schema, draft: &Draft) -> Vec<ShrinkStep> {
    let cells = draft.cells();
    let counts = halves(cells)
        .take_while(|&count| count >= if cells > HUGE { cells / 8 } else { SMALL / 4 });
    let stretches =
        counts.flat_map(|count| (0..cells).step_by(count).map(move |start| start..start + count));
    stretches.map(ShrinkStep::Flatten).collect()
}

/// Changes that keep equal values equal, across the shapes whose values may mean the same.
pub(super) fn replacements(schema: &Schema, draft: &Draft) -> Vec<ShrinkStep> {
    let (cells, mut steps) = (schema.cells(draft), Vec::new());
    for shapes in schema.families(draft) {
        let all: Vec<&Cell> = cells.iter().filter(|cell| shapes.contains(&cell.shape)).collect();
        let mut targets: Vec<Value> = all.iter().map(|cell| cell.simplest()).collect();
        sort(&mut targets);
        let mut in_order: Vec<Value> = Vec::new();
        for cell in &all {
            if in_order.len() < 200 && !in_order.contains(&cell.rank) {
                in_order.push(cell.rank.clone());
            }
        }
        let (Some(target), mut by_size) = (targets.first(), in_order.clone()) else { continue };
        sort(&mut by_size);
        let mut replace = |pairs: Vec<(Value, Value)>| {
            steps.push(ShrinkStep::Replace { shapes: shapes.clone(), pairs })
        };
        for order in [&in_order, &by_size] {
            replace(
                (0..).zip(order).map(|(rank, old)| (old.clone(), offset(target, rank))).collect(),
            );
        }
        let each = |new: &dyn Fn(i64) -> Option<i64>| -> Vec<(Value, Value)> {
            by_size
                .iter()
                .filter_map(|old| Some((old.clone(), Value::Int(new(old.as_int()?)?))))
                .collect()
        };
        replace(each(&|old| Some(old / 2)));
        // Lower all values by the same amount, which keeps the differences between them.
        for lowest in towards(&by_size[0], target)
            .into_iter()
            .filter(|_| !all[0].is_symbolic && by_size.len() > 1)
        {
            replace(each(&|old| {
                old.checked_sub(by_size[0].as_int()?)?.checked_add(lowest.as_int()?)
            }));
        }
        for old in in_order
            .iter()
            .filter(|old| all.iter().filter(|cell| cell.rank == **old).nth(1).is_some())
        {
            simpler(old, target, all[0].is_symbolic.then_some(26))
                .into_iter()
                .for_each(|new| replace(vec![(old.clone(), new)]));
        }
        // Swap two values everywhere, which renames two nodes of a graph and keeps its form.
        for (at, first) in
            in_order.iter().enumerate().filter(|_| all.len() <= SMALL && !all[0].is_symbolic)
        {
            for later in in_order[at + 1..].iter().filter(|later| later.is_below(first)) {
                replace(vec![(first.clone(), later.clone()), (later.clone(), first.clone())]);
            }
        }
    }
    steps
}

/// The ranks to try in place of `old`. For a symbol such as a letter, these are the first `symbols` ranks
/// and then the one just below its own.
fn simpler(old: &Value, target: &Value, symbols: Option<i64>) -> Vec<Value> {
    match symbols {
        Some(most) => {
            let old = old.as_int().unwrap_or(0);
            (0..old.min(most)).chain((old > most).then_some(old - 1)).map(Value::Int).collect()
        }
        None => towards(old, target),
    }
}

pub(super) fn cell_changes(schema: &Schema, draft: &Draft) -> Vec<ShrinkStep> {
    let cells = schema.cells(draft).into_iter().enumerate().filter(|(_, cell)| !cell.is_size);
    let steps = |(at, cell): (usize, Cell)| {
        let ranks = simpler(&cell.rank, &cell.simplest(), cell.is_symbolic.then_some(3));
        ranks.into_iter().map(move |rank| ShrinkStep::Set(vec![(at, rank)]))
    };
    cells.flat_map(steps).collect()
}

/// For a small input at which all single changes have failed: changes to two places at once.
pub(super) fn paired_changes(schema: &Schema, draft: &Draft) -> Vec<ShrinkStep> {
    let cells = schema.cells(draft);
    let is_number =
        |cell: &&Cell| !cell.is_size && !cell.is_symbolic && cell.rank.as_int().is_some();
    let mut shapes: Vec<ShapeId> = cells.iter().filter(is_number).map(|cell| cell.shape).collect();
    if cells.len() > SMALL {
        return Vec::new();
    }
    shapes.sort_unstable();
    shapes.dedup();
    let axes = schema.axes(draft, MOST_AXES);
    let positions =
        || axes.iter().flat_map(|axis| (0..axis.len.min(SMALL)).map(move |at| (axis, at)));
    let flattened = cells
        .iter()
        .enumerate()
        .filter(|(_, cell)| is_number(cell) && cell.rank != cell.simplest());
    let singles: Vec<ShrinkStep> = positions()
        .filter_map(|(axis, at)| delete(axis, [at; 2], 1).next())
        .chain(flattened.map(|(at, _)| ShrinkStep::Flatten(at..at + 1)))
        .collect();
    let mut steps = Vec::new();
    for step in singles {
        for &shape in &shapes {
            let is_alone = cells.iter().filter(|cell| cell.shape == shape).nth(1).is_none();
            steps.push(ShrinkStep::Balanced {
                step: step.clone().into(),
                shape,
                sign: if is_alone { -1 } else { 1 },
            });
        }
    }
    steps.extend(
        positions()
            .skip(1)
            .filter(|(_, at)| *at > 0)
            .map(|(axis, at)| ShrinkStep::Slice(axis.clone(), SliceEdit::Swap(at - 1, at))),
    );
    for (at, pair) in
        cells.windows(2).enumerate().filter(|(_, pair)| pair.iter().all(|cell| is_number(&cell)))
    {
        if order(&pair[0].rank, &pair[1].rank).is_gt() {
            steps.push(ShrinkStep::Set(vec![
                (at, pair[1].rank.clone()),
                (at + 1, pair[0].rank.clone()),
            ]));
        }
    }
    steps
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
