//! Generates one named input with features that its shape alone wouldn't give it: a likeness to the
//! inputs before it, a pattern along its longest dimension, and a few flaws in that pattern.

use fastrand::Rng;

use super::{Arrangement, Maker, Odds, Proportions, Purpose, one_of};
use crate::inputs::expression::{Occurrences, Scope};
use crate::inputs::rank::offset;
use crate::inputs::shape::{Field, Shape};
use crate::inputs::{ShapeId, Value};

const PATTERN_ALONG_LONG_SIDE: Odds = Odds(3, 5);
const NEAR_COPY: Odds = Odds(2, 5);
const RELATED_NUMBER: Odds = Odds(4, 10);

/// Makes the next field of a row, which is the one after those in the scope. It may still need a repair.
pub(in crate::inputs) fn field(
    fields: &[Field],
    scope: &Scope,
    maker: &mut Maker,
) -> Option<Value> {
    let shape = &fields[scope.earlier.len()].shape;
    let (lists, lengths): (Vec<ShapeId>, Vec<i64>) =
        dimensions(shape, scope, maker.plan.extra_length).into_iter().unzip();
    if maker.plan.extreme.is_some() {
        if maker.plan.proportions == Proportions::Even {
            maker.longest = lengths.iter().fold(maker.longest, |longest, len| longest.max(*len));
            maker.afford(lengths.iter().map(|len| (*len).max(1) as f64).product())?;
        }
        return shape.generate(scope, maker);
    }
    if let Some(copy) = near_copy(fields, scope.earlier, maker.rng) {
        return maker.spend(&copy).map(|()| copy);
    }
    let long_side =
        Arrangement::long_side(&lengths).filter(|_| PATTERN_ALONG_LONG_SIDE.hit(maker.rng));
    for (level, list) in lists.into_iter().enumerate().filter(|_| long_side.is_some()) {
        let is_along = long_side == Some(level);
        maker.arrangement(list, |rng| {
            if is_along { Arrangement::for_long_side(rng) } else { Arrangement::Runs(0.3) }
        });
    }
    let mut value = shape.generate(scope, maker)?;
    if let Shape::Scalar(scalar) = shape {
        let is_free = scalar.is_number() && maker.purpose(scalar.id) != Purpose::Size;
        return Some(related(scope.earlier, maker.rng).filter(|_| is_free).unwrap_or(value));
    }
    let flaws = match long_side {
        Some(_) => maker.rng.usize(1..=3),
        None => one_of(maker.rng, &[0, 0, 0, 1, 1, 2, 3]),
    };
    for _ in 0..flaws * usize::from(shape.is_flat_or_grid()) {
        let (side, corner, mut new_rank) =
            (one_of(maker.rng, &[1, 2, 2, 2, 3]), maker.rng.fork(), None);
        shape.fill_block(&mut value, scope, side, corner, &mut |scalar, bounds| {
            let draw = || maker.draw(scalar.id, bounds, scalar.is_symbolic());
            Some(new_rank.get_or_insert_with(draw).clone())
        });
    }
    Some(value)
}

/// The nested lists, outermost first, each with the greatest length that it can get.
fn dimensions(shape: &Shape, scope: &Scope, extra_length: i64) -> Vec<(ShapeId, i64)> {
    let Some(list) = shape.list().filter(|list| list.totals.is_empty()) else { return Vec::new() };
    let (least, most) = list.usual_lengths(scope).unwrap_or_default();
    let len = most.min(least.max(2).saturating_add(extra_length)).max(0);
    let occurrences = Occurrences::default();
    let inner = dimensions(&list.item, &scope.item(&[], len as usize, &occurrences), extra_length);
    [vec![(list.id, len)], inner].concat()
}

/// Sometimes returns an earlier list of the same type, perhaps shuffled and with some items left out.
/// Problems often relate two lists in that way, such as the runners of a race and those who finished.
fn near_copy(fields: &[Field], earlier: &[Value], rng: &mut Rng) -> Option<Value> {
    let next = &fields[earlier.len()];
    let is_alike = |other: &Field| other.ty == next.ty && other.shape.is_flat_or_grid();
    let (_, source) = fields.iter().zip(earlier).rfind(|(other, _)| is_alike(other))?;
    let mut copy = Some(source).filter(|_| is_alike(next) && NEAR_COPY.hit(rng))?.clone();
    copy.edit(|items| {
        if rng.bool() {
            rng.shuffle(items);
        }
        for _ in 0..one_of(rng, &[0, 1, 1, 1, 2, items.len() / 2]).min(items.len()).min(50) {
            items.remove(rng.usize(..items.len()));
        }
    })?;
    Some(copy)
}

/// Sometimes returns a number that means something for an earlier input: one of its values, a sum of
/// them, or its length.
fn related(earlier: &[Value], rng: &mut Rng) -> Option<Value> {
    #[derive(Clone, Copy)]
    enum Meaning {
        Length,
        Item,
        SumOfTwo,
        SumOfSlice,
        SumOfAll,
    }
    use Meaning::*;
    let source = rng.choice(earlier).filter(|_| RELATED_NUMBER.hit(rng))?;
    let numbers: Vec<i64> = source.leaves().filter_map(Value::as_int).collect();
    let sum =
        |numbers: &[i64]| numbers.iter().fold(0, |sum: i64, number| sum.saturating_add(*number));
    let number = match one_of(rng, &[Length, Item, SumOfTwo, SumOfSlice, SumOfAll]) {
        Length => source.len()? as i64,
        Item => *rng.choice(&numbers)?,
        SumOfTwo => rng.choice(&numbers)?.saturating_add(*rng.choice(&numbers)?),
        SumOfSlice => {
            let rest = &numbers[rng.usize(..numbers.len().max(1))..];
            sum(&rest[..rng.usize(1..=numbers.len().max(1)).min(rest.len())])
        }
        SumOfAll => sum(&numbers),
    };
    Some(offset(&Value::Int(number), one_of(rng, &[-1, 0, 0, 0, 1])))
}
