//! Bends a changed draft back within its declaration.

use std::cmp::Ordering;
use std::collections::HashSet;

use fastrand::Rng;

use super::draft::{self, Draft, clamp, for_leaves, offset, simplest};
use super::palette::Palette;
use crate::schema::{Base, Parameter, Schema, Value};

/// A list is never padded by more than this.
const MOST_ADDED: i64 = 10_000;

/// Cuts or pads lists, clamps numbers, and restores `distinct` and `sorted`, as far as that is possible.
pub(super) fn fit(schema: &Schema, Draft(mut values): Draft, rng: &mut Rng) -> Option<Draft> {
    for (index, input) in schema.inputs.iter().enumerate() {
        let (earlier, [value, ..]) = values.split_at_mut(index) else { return None };
        let bounds = draft::bounds(input, earlier);
        resize(value, input, 0, earlier, &simplest(&bounds))?;
        // Without a range or an alphabet, an existing case may hold more than would be generated.
        if input.range.is_some()
            || input.alphabet.is_some()
            || !matches!(input.ty.base, Base::String | Base::Float)
        {
            for_leaves(value, &mut |leaf| *leaf = clamp(leaf.clone(), &bounds));
        }
        if let Value::List(items) = value {
            if input.distinct {
                make_distinct(items, bounds, rng);
            }
            if input.sorted {
                sort(items);
            }
        }
    }
    Some(Draft(values))
}

pub(super) fn sort(items: &mut [Value]) {
    items.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
}

fn resize(
    value: &mut Value,
    input: &Parameter,
    level: usize,
    earlier: &[Value],
    filler: &Value,
) -> Option<()> {
    let Value::List(items) = value else { return Some(()) };
    let (least, most) = input.sizes[level].resolve(earlier);
    let len = items.len() as i64;
    if most < least.max(0) || least.saturating_sub(len) > MOST_ADDED {
        return None;
    }
    let blank =
        if level + 1 < input.sizes.len() { Value::List(Vec::new()) } else { filler.clone() };
    items.resize(len.clamp(least.max(0), most) as usize, items.last().cloned().unwrap_or(blank));
    items.iter_mut().try_for_each(|item| resize(item, input, level + 1, earlier, filler))
}

/// A repeated number becomes a nearby one, or else the next that is free; a repeated row gets new cells.
fn make_distinct(items: &mut [Value], bounds: [Value; 2], rng: &mut Rng) {
    let any = Palette::any(bounds.clone());
    let mut seen = HashSet::new();
    let (mut cursor, tries) = (simplest(&bounds), items.len() + 20);
    let shuffles = rng.bool();
    let mut has_changed = false;
    for item in items.iter_mut() {
        for attempt in 0..tries {
            if seen.insert(item.to_string()) {
                break;
            }
            has_changed = true;
            match item {
                Value::List(_) if attempt > 20 => return,
                Value::List(_) => draft::paint(item, &any.draw(rng), 1, rng),
                _ if attempt < 2 => *item = clamp(offset(item, rng.i64(-3..=3)), &bounds),
                _ => {
                    *item = cursor.clone();
                    cursor = any.next(&cursor);
                }
            }
        }
    }
    if has_changed && shuffles {
        rng.shuffle(items);
    }
}
