//! Shrinks a failing declared input, keeping it valid and its verdict the same.

use super::changes::{HUGE, ShrinkStep, cell_changes, deletions, replacements};
use super::dice::Odds;
use super::draft::{Draft, for_leaves, leaves};
use super::edit;
use super::shrinker::Shrinker;
use super::{Find, Minimality, Stress, fit, generate, mutate, rng_for};
use crate::engine::Input;
use crate::engine::pool::Pool;
use crate::model::{Result, Verdict};
use crate::schema::{Schema, Value};

/// An input of so few cells is worth no search for a smaller one.
const TINY: usize = 8;

pub(super) const MOST_SIMPLIFICATIONS: usize = 24;

pub(super) fn shrink(
    stress: &Stress,
    first: &Find,
    pool: &mut Pool,
) -> Result<(Option<Find>, Minimality)> {
    let schema = &stress.trial.problem.schema;
    let mut shrinker = Shrinker::new(stress, first, pool);
    let draft_of = |input: &Input| Draft::of(schema, &input.values);
    let apply = |draft: &Draft, change: &ShrinkStep| {
        let changed = apply(schema, draft, change, stress.seed)
            .filter(|changed| weight(changed) < weight(draft))?;
        Some(stress.trial.problem.input_of(changed.values(schema)?))
    };
    let (mut round, mut simplified) = (0, 0);
    loop {
        while shrinker.pass(draft_of, |draft| deletions(schema, draft), apply)? {}
        if draft_of(shrinker.input()).cells() > HUGE {
            return Ok((shrinker.finish().0, Minimality::Unfinished));
        }
        // Numbers may creep down for ever, as when only their remainder matters.
        if simplified == MOST_SIMPLIFICATIONS {
            return Ok(shrinker.finish());
        }
        simplified += 1;
        let has_renamed = shrinker.pass(draft_of, |draft| replacements(schema, draft), apply)?;
        if shrinker.pass(draft_of, |draft| cell_changes(schema, draft), apply)? || has_renamed {
            continue;
        }
        let tries = match draft_of(shrinker.input()).cells() {
            cells if cells <= TINY || first.failure.verdict == Verdict::Tle || round >= 8 => 0,
            cells
                if stress.trial.solution.starts_quickly()
                    && stress
                        .trial
                        .reference
                        .is_none_or(|reference| reference.starts_quickly()) =>
            {
                (cells as u64 * 8).min(200)
            }
            _ => 32,
        };
        let changes: Vec<ShrinkStep> =
            (0..tries).map(|i| ShrinkStep::Random(round << 32 | i)).collect();
        round += 1;
        if shrinker.first(&draft_of(shrinker.input()), &changes, apply)?.is_none() {
            return Ok(shrinker.finish());
        }
    }
}

/// Fewer cells, then smaller numbers. Every accepted change lowers it, so shrinking ends.
fn weight(draft: &Draft) -> (usize, usize, Vec<(u128, bool)>) {
    fn lists(value: &Value) -> usize {
        if let Value::List(items) = value { 1 + items.iter().map(lists).sum::<usize>() } else { 1 }
    }
    let size = |leaf: &Value| match *leaf {
        Value::Float(number) => (
            (number.to_string().len() as u128) << 64 | u128::from(number.abs().to_bits()),
            number < 0.0,
        ),
        _ => leaf.as_int().map_or((0, false), |number| (number.unsigned_abs().into(), number < 0)),
    };
    (
        draft.cells(),
        draft.0.iter().map(lists).sum(),
        draft.0.iter().flat_map(leaves).map(size).collect(),
    )
}

fn apply(schema: &Schema, draft: &Draft, change: &ShrinkStep, seed: u64) -> Option<Draft> {
    let mut changed = draft.clone();
    match change {
        ShrinkStep::Delete { axis, starts, count } => {
            edit::delete(schema, &mut changed, axis, *starts, *count)
        }
        ShrinkStep::Replace { inputs, pairs } => {
            for &input in inputs {
                for_leaves(&mut changed.0[input], &mut |leaf| {
                    if let Some((_, new)) = pairs.iter().find(|(old, _)| old == leaf) {
                        leaf.clone_from(new);
                    }
                });
            }
        }
        ShrinkStep::Set { input, cell, value } => {
            let mut cells = 0..;
            for_leaves(&mut changed.0[*input], &mut |leaf| {
                if cells.next() == Some(*cell) {
                    leaf.clone_from(value);
                }
            });
        }
        ShrinkStep::Everywhere { item, with } => {
            for value in &mut changed.0 {
                let Value::List(items) = value else { continue };
                match (with, items.iter().position(|own| own == item)) {
                    (Some(new), _) => items
                        .iter_mut()
                        .filter(|own| *own == item)
                        .for_each(|own| own.clone_from(new)),
                    (None, Some(at)) => drop(items.remove(at)),
                    (None, None) => {}
                }
            }
        }
        ShrinkStep::Random(index) => {
            return smaller_at_random(schema, draft, &mut rng_for(seed, 2, *index));
        }
    }
    fit::fit(schema, changed, &mut rng_for(seed, 3, 0))
}

/// A neighbour with a slice less, or a new input that is smaller.
fn smaller_at_random(schema: &Schema, draft: &Draft, rng: &mut fastrand::Rng) -> Option<Draft> {
    const NEW_INPUT: Odds = Odds(1, 3);
    let (cells, is_new) = (draft.cells(), NEW_INPUT.hit(rng));
    let longest = edit::axes(schema, draft).iter().map(|(_, len)| *len as i64).max()?;
    let mut make = || {
        if is_new {
            return generate::draft(
                schema,
                rng.i64(1..=longest.max(1)),
                2 * cells,
                rng.bool(),
                rng,
            );
        }
        let mut changed = mutate::mutate(schema, draft, rng)?;
        let (axis, len) = rng.choice(edit::axes(schema, &changed)).filter(|(_, len)| *len > 0)?;
        edit::delete(schema, &mut changed, &axis, [rng.usize(..len); 2], 1);
        fit::fit(schema, changed, rng)
    };
    (0..20).find_map(|_| make().filter(|made| made.cells() < cells))
}
