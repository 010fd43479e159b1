//! Arithmetic on ranks. A rank is a value's place among those that its shape allows: a number is its
//! own rank, a letter's is its position in the alphabet, and a bool's is 0 or 1. So one mechanism
//! generates, mutates and shrinks them all: renaming a letter towards the first is pulling it towards zero.

use super::Value;

pub(crate) fn is_within(rank: &Value, [least, most]: &[Value; 2]) -> bool {
    !rank.is_below(least) && !most.is_below(rank)
}

pub(crate) fn clamp(rank: Value, [least, most]: &[Value; 2]) -> Value {
    match rank {
        _ if rank.is_below(least) => least.clone(),
        _ if most.is_below(&rank) => most.clone(),
        _ => rank,
    }
}

/// The allowed rank nearest to zero.
pub(crate) fn simplest(bounds: &[Value; 2]) -> Value {
    let zero = if matches!(bounds[0], Value::Float(_)) { Value::Float(0.0) } else { Value::Int(0) };
    clamp(zero, bounds)
}

/// `rank + steps`, in the rank's own type.
pub(crate) fn offset(rank: &Value, steps: i64) -> Value {
    match rank {
        Value::Int(number) => Value::Int(number.saturating_add(steps)),
        other => Value::Float(other.as_float().unwrap_or(0.0) + steps as f64),
    }
}

/// The rank that lies this far, from 0 to 1, between the least and the greatest.
pub(super) fn part_way(bounds: &[Value; 2], share: f64) -> Value {
    match *bounds {
        [Value::Int(least), Value::Int(most)] => {
            let steps = ((most.abs_diff(least) as f64 + 1.0) * share) as u64;
            Value::Int(least.saturating_add_unsigned(steps).min(most))
        }
        _ => {
            let [least, most] = bounds.each_ref().map(|end| end.as_float().unwrap_or(0.0));
            clamp(Value::Float(least * (1.0 - share) + most * share), bounds)
        }
    }
}
