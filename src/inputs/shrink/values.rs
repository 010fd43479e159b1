//! Shrinks a failing declared input, keeping it valid.

use std::collections::HashSet;

use fastrand::Rng;

use super::changes::{self, HUGE, ShrinkStep};
use super::{MOST_SIMPLIFICATIONS, Predicate, Shrinker};
use crate::base::Result;
use crate::inputs::random::{Goal, MOST_AXES, Odds, Plan, Stream, mutate, rng_for};
use crate::inputs::rank::offset;
use crate::inputs::{Draft, Repair, Schema, SliceEdit, Value};

const MOST_RANDOM_ROUNDS: u64 = 8;
/// A run on one number is cheap, so a scan tries this many numbers for each random try that is allowed.
const SCANNED_PER_RANDOM_TRY: u64 = 4;

/// The most cells that all the runs on a huge input may have together, which take a few seconds. The
/// budget isn't a time, so that a seed shrinks to the same input on every machine.
const HUGE_BUDGET: usize = 10_000_000;
/// An input with more cells than this is large, and has a budget of the same kind.
const LARGE: usize = 500;
const LARGE_BUDGET: usize = 6_000_000;

type Pass = fn(&Schema, &Draft) -> Vec<ShrinkStep>;

/// Returns false if the input stayed so large that not every change was tried. `random_tries` is the most
/// random inputs to try each time that no regular change keeps the failure.
pub(crate) fn values(
    schema: &Schema,
    start: Draft,
    predicate: Predicate<Draft>,
    seed: u64,
    random_tries: u64,
) -> Result<bool> {
    let shrinker = &mut Shrinker::new(start, predicate, Draft::cells);
    let apply = |draft: &Draft, step: &ShrinkStep| {
        apply(schema, draft, step, seed).filter(|changed| is_simpler(schema, changed, draft))
    };
    let pass = |shrinker: &mut Shrinker<Draft>, pass: Pass| {
        shrinker.pass(|draft| pass(schema, draft), apply)
    };
    let is_huge = |shrinker: &Shrinker<Draft>| shrinker.cells() > HUGE;

    shrinker.set_budget(HUGE, HUGE_BUDGET);
    while shrinker.first(&changes::fewer_tests(schema, &shrinker.best), apply)?.is_some() {}
    shrinker.set_budget(usize::MAX, 0);
    if is_huge(shrinker) {
        shrinker.first(&changes::truncations(schema, &shrinker.best), apply)?;
        shrinker.set_budget(HUGE, HUGE_BUDGET);
        for coarse in [changes::trimmings as Pass, changes::flattenings, changes::deletions] {
            while is_huge(shrinker) && pass(shrinker, coarse)? {}
        }
    }
    shrinker.set_budget(LARGE, LARGE_BUDGET);
    let (mut random_rounds, mut simplified) = (0, 0);
    loop {
        if is_huge(shrinker) {
            return Ok(false);
        }
        while pass(shrinker, changes::deletions)? {}
        if simplified == MOST_SIMPLIFICATIONS {
            break;
        }
        simplified += 1;
        let mut has_changed = false;
        for fine in [changes::flattenings as Pass, changes::replacements, changes::cell_changes] {
            has_changed |= pass(shrinker, fine)?;
        }
        if has_changed || pass(shrinker, changes::paired_changes)? {
            continue;
        }
        let tries = if random_rounds < MOST_RANDOM_ROUNDS {
            random_tries.min((shrinker.cells() as u64).pow(2))
        } else {
            0
        };
        let steps: Vec<ShrinkStep> =
            (0..tries).map(|index| ShrinkStep::Random(random_rounds << 32 | index)).collect();
        random_rounds += 1;
        if shrinker.first(&steps, apply)?.is_none() {
            break;
        }
    }
    shrinker.first(
        &changes::scan(schema, &shrinker.best, SCANNED_PER_RANDOM_TRY * random_tries),
        apply,
    )?;
    Ok(!shrinker.is_out_of_budget())
}

/// Simpler means fewer cells, then fewer lists, then smaller ranks. Only simpler inputs are accepted, so
/// shrinking always ends.
fn is_simpler(schema: &Schema, new: &Draft, old: &Draft) -> bool {
    fn parts(value: &Value) -> usize {
        1 + if let Value::Text(text) = value {
            text.chars().count()
        } else {
            value.items().iter().map(parts).sum()
        }
    }
    let size = |rank: &Value| match *rank {
        Value::Float(number) => (
            (number.to_string().len() as u128) << 64 | u128::from(number.abs().to_bits()),
            number < 0.0,
        ),
        _ => rank.as_int().map_or((0, false), |number| (number.unsigned_abs().into(), number < 0)),
    };
    let bulk = |draft: &Draft| (draft.cells(), draft.inputs().iter().map(parts).sum::<usize>());
    let ranks = |draft: &Draft| schema.cells(draft).into_iter().map(|cell| size(&cell.rank));
    bulk(new).cmp(&bulk(old)).then_with(|| ranks(new).cmp(ranks(old))).is_lt()
}

/// The input with every list cut to this length, if that can be made valid.
pub(crate) fn truncated(schema: &Schema, draft: &Draft, len: usize) -> Option<Draft> {
    apply(schema, draft, &ShrinkStep::Truncate(len), 0)
}

fn apply(schema: &Schema, draft: &Draft, step: &ShrinkStep, seed: u64) -> Option<Draft> {
    match step {
        ShrinkStep::Random(index) => {
            smaller_at_random(schema, draft, &mut rng_for(seed, Stream::Escape, *index))
        }
        _ => {
            let mut changed = draft.clone();
            change(schema, &mut changed, step);
            schema.repaired(changed, Repair::OnlyTakingAway, &mut rng_for(seed, Stream::Repair, 0))
        }
    }
}

fn change(schema: &Schema, draft: &mut Draft, step: &ShrinkStep) {
    let mut numbers = 0..;
    let mut number = || numbers.next().unwrap_or(0);
    match step {
        ShrinkStep::Slice(axis, edit) => schema.edit(draft, axis, *edit),
        ShrinkStep::Truncate(len) => schema.truncate(draft, *len),
        ShrinkStep::Replace { shapes, pairs } => schema.each_cell(draft, |cell| {
            let pair =
                pairs.iter().find(|(old, _)| *old == cell.rank && shapes.contains(&cell.shape));
            pair.map(|(_, new)| new.clone())
        }),
        ShrinkStep::Set(cells) => schema.each_cell(draft, |_| {
            let number = number();
            cells.iter().find(|(at, _)| *at == number).map(|(_, new)| new.clone())
        }),
        ShrinkStep::Flatten(cells) => {
            schema.each_cell(draft, |cell| {
                (cells.contains(&number()) && !cell.is_size).then(|| cell.simplest())
            });
        }
        ShrinkStep::Everywhere { item, with } => {
            for value in draft.inputs_mut() {
                let Value::List(items) = value else { continue };
                match (with, items.iter().position(|value| value == item)) {
                    (Some(new), _) => items
                        .iter_mut()
                        .filter(|value| *value == item)
                        .for_each(|value| value.clone_from(new)),
                    (None, Some(at)) => drop(items.remove(at)),
                    (None, None) => {}
                }
            }
        }
        ShrinkStep::Balanced { step, shape, sign } => {
            let sum = |draft: &Draft| {
                let cells = schema
                    .cells(draft)
                    .into_iter()
                    .filter(|cell| !cell.is_size && !cell.is_symbolic);
                cells.filter_map(|cell| cell.rank.as_int()).fold(0, i64::saturating_add)
            };
            let before = sum(draft);
            change(schema, draft, step);
            let taken = before.saturating_sub(sum(draft)).saturating_mul(*sign);
            let last = schema.cells(draft).iter().rposition(|cell| cell.shape == *shape);
            schema.each_cell(draft, |cell| {
                (Some(number()) == last).then(|| offset(&cell.rank, taken))
            });
        }
        ShrinkStep::Random(_) => {}
    }
}

/// Either a mutation of the input with one slice deleted, or a new, smaller input with as many distinct values.
fn smaller_at_random(schema: &Schema, draft: &Draft, rng: &mut Rng) -> Option<Draft> {
    // A new input seldom has a fault that needs many cells.
    let new_input = if draft.cells() <= 24 { Odds(3, 5) } else { Odds(1, 5) };
    let variety = |draft: &Draft| {
        let values = schema.cells(draft).into_iter().filter(|cell| !cell.is_size);
        values.map(|cell| cell.rank).collect::<HashSet<_>>().len()
    };
    let (cells, is_new, values) = (draft.cells(), new_input.hit(rng), variety(draft));
    let longest = schema.longest(draft).clamp(1, cells) as i64;
    let mut make = || {
        if is_new {
            let plan = Plan::ordinary(rng.i64(1..=longest), 2 * cells, rng.bool());
            let new = schema.make(plan, rng).ok().filter(|new| new.cells() < cells);
            return new.filter(|new| (values.min(2)..=values).contains(&variety(new)));
        }
        let mut changed = mutate(schema, draft, Goal::Variety, rng)?;
        let axis = rng.choice(schema.axes(&changed, MOST_AXES)).filter(|axis| axis.len > 0)?;
        let edit = SliceEdit::Delete {
            starts: [rng.usize(..axis.len); 2],
            count: 1,
            renumbers: rng.bool(),
        };
        schema.edit(&mut changed, &axis, edit);
        schema.repaired(changed, Repair::OnlyTakingAway, rng)
    };
    // The largest candidate is the likeliest to keep the failure.
    let smaller = (0..20).filter_map(|_| make().filter(|made| made.cells() < cells));
    smaller.take(if is_new { 2 } else { 1 }).max_by_key(Draft::cells)
}
